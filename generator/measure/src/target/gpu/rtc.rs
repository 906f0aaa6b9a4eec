//! NVRTC and hipRTC, the run-time compilers, which have the same functions under other names. They need no device.
//!
//! `cudarc` binds NVRTC too, but searches for the file itself, and `targets.toml` must be able to say which one is
//! used.
//!
//! # Safety
//! Each call has the prototype that `nvrtc.h` or `hiprtc.h` gives it, and its pointers outlive it.

use std::ffi::CString;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;

use super::Compiled;
use crate::target::shared_object::{SharedObject, c_text, call, first_that_loads};
use model::catalog::{Driver, Language, Target};

const NULL: usize = 0;
const COMPILATION_FAILED: i32 = 6;

pub struct Compiler {
    api: SharedObject,
    prefix: &'static str,
    /// What its functions call machine code.
    code: &'static str,
}

impl Compiler {
    pub fn open(target: &Target) -> Result<Self> {
        first_that_loads(&target.files, |file| Self::load(target, file))
    }

    /// The first NVRTC that can compile for a compute capability, such as 75 for 7.5. Newer ones drop old devices.
    pub fn open_for(target: &Target, capability: i32) -> Result<Self> {
        first_that_loads(&target.files, |file| {
            let compiler = Self::load(target, file)?;
            let (known, version) = (compiler.capabilities()?, compiler.version()?);
            ensure!(
                known.contains(&capability),
                "NVRTC {version} cannot compile for this device, which is sm_{capability}: install one that can"
            );
            Ok(compiler)
        })
    }

    fn load(target: &Target, file: &Path) -> Result<Self> {
        let is_hip = matches!(target.driver, Driver::Gpu(Language::Hip, _));
        let (prefix, code) = if is_hip { ("hiprtc", "Code") } else { ("nvrtc", "CUBIN") };
        Ok(Self { api: SharedObject::open(file)?, prefix, code })
    }

    fn capabilities(&self) -> Result<Vec<i32>> {
        let mut count = 0_i32;
        // SAFETY: as the module says.
        unsafe {
            call!(self.api, "nvrtcGetNumSupportedArchs", (&raw mut count))?;
            let mut capabilities = vec![0; count.try_into()?];
            call!(self.api, "nvrtcGetSupportedArchs", (capabilities.as_mut_ptr())).map(|()| capabilities)
        }
    }

    pub(super) fn version(&self) -> Result<String> {
        let (mut major, mut minor) = (0_i32, 0_i32);
        // SAFETY: as the module says.
        unsafe { call!(self.api, &self.name("Version"), (&raw mut major, &raw mut minor)) }?;
        Ok(format!("{major}.{minor}"))
    }

    /// Machine code.
    pub fn compile(&self, source: &str, options: &[&str]) -> Result<Compiled<Vec<u8>>> {
        let includes = self.include_folders().map(|folder| format!("-I{}", folder.display()));
        let options: Vec<_> =
            options.iter().map(ToString::to_string).chain(includes).map(CString::new).try_collect()?;
        let (api, source, mut program) = (&self.api, CString::new(source)?, NULL);
        let options = options.iter().map(|option| option.as_ptr()).collect_vec();
        // SAFETY: as the module says.
        unsafe {
            let (source, file) = (source.as_ptr(), c"run.cu".as_ptr());
            call!(api, &self.name("CreateProgram"), (&raw mut program, source, file, 0_i32, NULL, NULL))?;
            let fetch = |what: &str| {
                let mut len = 0_usize;
                call!(api, &self.name(&format!("Get{what}Size")), (program, &raw mut len))?;
                let mut bytes = vec![0_u8; len + 1];
                call!(api, &self.name(&format!("Get{what}")), (program, bytes.as_mut_ptr())).map(|()| bytes)
            };
            let compile = self.name("CompileProgram");
            let status = call!(api, &compile, (program, options.len() as i32, options.as_ptr()) -> i32)?;
            let log = c_text(&fetch("ProgramLog").unwrap_or_default());
            let outcome = match status {
                0 => fetch(self.code).map(Ok),
                COMPILATION_FAILED => Ok(Err(log)),
                _ => Err(anyhow!("`{compile}` gave the error {status}: {log}")),
            };
            call!(api, &self.name("DestroyProgram"), (&raw mut program))?;
            outcome
        }
    }

    fn name(&self, rest: &str) -> String {
        format!("{}{rest}", self.prefix)
    }

    /// Where a toolkit, PyPI's packages or a distribution keeps the headers of the 16-bit types.
    fn include_folders(&self) -> impl Iterator<Item = PathBuf> {
        let beside = |folder: &Path| [folder.join("include"), folder.join("cuda_runtime/include")];
        let has_headers =
            |folder: &PathBuf| ["cuda_fp16.h", "hip/hip_bf16.h"].iter().any(|it| folder.join(it).exists());
        self.api.path.ancestors().skip(1).take(3).flat_map(beside).filter(has_headers)
    }
}
