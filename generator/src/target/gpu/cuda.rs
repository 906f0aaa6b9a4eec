//! A CUDA or HIP device, and its run-time compiler. The two have the same functions under other names.
//!
//! # Safety
//! Each call has the prototype that `cuda.h` and `nvrtc.h` give it, or `hip_runtime_api.h` and `hiprtc.h`, and its
//! pointers outlive it.

use std::ffi::{CString, c_void};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::source::{BUFFERS, ENTRY};
use super::{Device, GROUP, Handle, MOST_ROWS, Opened, call, check, choose, text};
use crate::emit::Language;
use crate::target::Listed;
use crate::target::listed::first_that_loads;
use crate::target::shared_object::SharedObject;
use crate::target::worker::Cell;

const NULL: usize = 0;
const COMPILATION_FAILED: i32 = 6;
const COMPUTE_CAPABILITY: [i32; 2] = [75, 76];

/// NVRTC or hipRTC. It needs no device.
pub struct Compiler {
    api: SharedObject,
    is_hip: bool,
}

impl Compiler {
    pub fn open(target: &Listed) -> Result<Self> {
        let is_hip = target.driver.language() == Some(Language::Hip);
        Ok(Self { api: target.first_file(SharedObject::open)?, is_hip })
    }

    fn name(&self, rest: &str) -> String {
        format!("{}{rest}", if self.is_hip { "hiprtc" } else { "nvrtc" })
    }

    fn version(&self) -> Result<String> {
        let (mut major, mut minor) = (0_i32, 0_i32);
        // SAFETY: as the module says.
        unsafe { call!(self.api, &self.name("Version"), (&raw mut major, &raw mut minor)) }?;
        Ok(format!("{major}.{minor}"))
    }

    /// Where a toolkit, PyPI's packages or a distribution keeps the headers of the 16-bit types.
    fn include_folders(&self) -> impl Iterator<Item = PathBuf> {
        let beside = |folder: &Path| [folder.join("include"), folder.join("cuda_runtime/include")];
        let has_headers =
            |folder: &PathBuf| ["cuda_fp16.h", "hip/hip_bf16.h"].iter().any(|it| folder.join(it).exists());
        self.api.path.ancestors().skip(1).take(3).flat_map(beside).filter(has_headers)
    }

    /// Machine code, or the log if the source is at fault.
    pub fn compile(&self, source: &str, options: &[String]) -> Result<Result<Vec<u8>, String>> {
        let includes = self.include_folders().map(|folder| format!("-I{}", folder.display()));
        let options: Vec<_> = options.iter().cloned().chain(includes).map(CString::new).try_collect()?;
        let (api, source, mut program) = (&self.api, CString::new(source)?, NULL);
        let options = options.iter().map(|option| option.as_ptr()).collect_vec();
        // SAFETY: as the module says.
        unsafe {
            let arguments = (source.as_ptr(), c"run.cu".as_ptr());
            call!(api, &self.name("CreateProgram"), (&raw mut program, arguments.0, arguments.1, 0_i32, NULL, NULL))?;
            let fetch = |what: &str| {
                let mut len = 0_usize;
                call!(api, &self.name(&format!("Get{what}Size")), (program, &raw mut len))?;
                let mut bytes = vec![0_u8; len + 1];
                call!(api, &self.name(&format!("Get{what}")), (program, bytes.as_mut_ptr())).map(|()| bytes)
            };
            let compile = self.name("CompileProgram");
            let outcome = match call!(api, &compile, (program, options.len() as i32, options.as_ptr()) -> i32)? {
                COMPILATION_FAILED => Err(text(&fetch("ProgramLog")?)),
                status => Ok(check(&compile, status).and_then(|()| fetch(if self.is_hip { "Code" } else { "CUBIN" }))?),
            };
            call!(api, &self.name("DestroyProgram"), (&raw mut program))?;
            Ok(outcome)
        }
    }
}

struct Gpu {
    api: SharedObject,
    compiler: Compiler,
    /// hipRTC finds it out for itself.
    architecture: Option<String>,
    buffers: [Handle; BUFFERS],
}

pub(super) fn open(target: &Listed, wanted: Option<&str>) -> Result<Opened> {
    let is_hip = target.driver.language() == Some(Language::Hip);
    let files: &[&str] = match is_hip {
        true => &["libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6", "/opt/rocm/lib/libamdhip64.so"],
        false => &["libcuda.so.1"],
    };
    let api = first_that_loads(files.iter().map(PathBuf::from), SharedObject::open)?;
    let mut gpu = Gpu { api, compiler: Compiler::open(target)?, architecture: None, buffers: [NULL; BUFFERS] };
    let (api, mut count, mut version) = (&gpu.api, 0_i32, 0_i32);
    // SAFETY: as the module says.
    unsafe {
        let status = call!(api, gpu.name("cuInit", "hipInit"), (0_u32) -> i32)?;
        ensure!(status == 0, "its driver finds no device (error {status})");
        call!(api, gpu.name("cuDeviceGetCount", "hipGetDeviceCount"), (&raw mut count))?;
        let describe = |place: i32| {
            let (mut device, mut name) = (0_i32, [0_u8; 256]);
            call!(api, gpu.name("cuDeviceGet", "hipDeviceGet"), (&raw mut device, place))?;
            call!(api, gpu.name("cuDeviceGetName", "hipDeviceGetName"), (name.as_mut_ptr(), 256_i32, device))?;
            anyhow::Ok((device, text(&name)))
        };
        let (devices, names): (Vec<_>, Vec<_>) = (0..count).map(describe).collect::<Result<_>>()?;
        let place = choose(&names, wanted, 0)?;
        let device = devices[place];

        // The compiler holds the functions, and for HIP only the run time says which release that is.
        let version = if is_hip {
            call!(api, "hipSetDevice", (device))?;
            call!(api, "hipRuntimeGetVersion", (&raw mut version))?;
            format!("{}.{}", version / 10_000_000, version / 100_000 % 100)
        } else {
            let (mut context, mut capability) = (NULL, [0_i32; 2]);
            call!(api, "cuDevicePrimaryCtxRetain", (&raw mut context, device))?;
            call!(api, "cuCtxSetCurrent", (context))?;
            for (digits, key) in capability.iter_mut().zip(COMPUTE_CAPABILITY) {
                call!(api, "cuDeviceGetAttribute", (&raw mut *digits, key, device))?;
            }
            gpu.architecture = Some(format!("-arch=sm_{}{}", capability[0], capability[1]));
            gpu.compiler.version()?
        };
        let allocate = gpu.name("cuMemAlloc_v2", "hipMalloc");
        for buffer in &mut gpu.buffers {
            call!(api, allocate, (&raw mut *buffer, 8 * MOST_ROWS))?;
        }
        Ok((Arc::new(gpu), version, names[place].clone()))
    }
}

impl Gpu {
    fn name(&self, cuda: &'static str, hip: &'static str) -> &'static str {
        if self.compiler.is_hip { hip } else { cuda }
    }
}

impl Device for Gpu {
    fn lacks(&self, _: Cell) -> Option<String> {
        None
    }

    fn build(&self, source: &str, is_exact: bool) -> Result<Result<Handle, String>> {
        let exact = is_exact.then(|| self.name("-fmad=false", "-ffp-contract=off").to_owned());
        let code = match self.compiler.compile(source, &self.architecture.iter().cloned().chain(exact).collect_vec())? {
            Ok(code) => code,
            Err(log) => return Ok(Err(log)),
        };
        // HIP may read the code until the kernel's first launch.
        let (code, mut module, mut kernel) = (code.leak(), NULL, NULL);
        let find = self.name("cuModuleGetFunction", "hipModuleGetFunction");
        // SAFETY: as the module says.
        unsafe {
            call!(self.api, self.name("cuModuleLoadData", "hipModuleLoadData"), (&raw mut module, code.as_ptr()))?;
            call!(self.api, find, (&raw mut kernel, module, ENTRY.as_ptr()))?;
        }
        Ok(Ok(kernel))
    }

    fn write(&self, buffer: usize, bytes: &[u8]) -> Result<()> {
        let name = self.name("cuMemcpyHtoD_v2", "hipMemcpyHtoD");
        // SAFETY: as the module says.
        unsafe { call!(self.api, name, (self.buffers[buffer], bytes.as_ptr(), bytes.len())) }
    }

    fn launch(&self, kernel: Handle, rows: usize) -> Result<()> {
        let (groups, group, rows, one) = (rows.div_ceil(GROUP) as u32, GROUP as u32, rows as u32, 1_u32);
        let buffers = self.buffers.iter().map(|buffer| (&raw const *buffer).cast());
        let arguments: Vec<*const c_void> = [(&raw const rows).cast()].into_iter().chain(buffers).collect();
        let name = self.name("cuLaunchKernel", "hipModuleLaunchKernel");
        // SAFETY: as the module says.
        unsafe {
            call!(self.api, name, (kernel, groups, one, one, group, one, one, 0_u32, NULL, arguments.as_ptr(), NULL))
        }
    }

    fn read(&self, buffer: usize, bytes: &mut [u8]) -> Result<()> {
        let name = self.name("cuMemcpyDtoH_v2", "hipMemcpyDtoH");
        // SAFETY: as the module says.
        unsafe { call!(self.api, name, (bytes.as_mut_ptr(), self.buffers[buffer], bytes.len())) }
    }
}
