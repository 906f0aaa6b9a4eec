//! A HIP device. It is bound by hand, since the crates for HIP need ROCm at build time.
//!
//! # Safety
//! Each call has the prototype that `hip_runtime_api.h` gives it, and its pointers outlive it.

use std::ffi::c_void;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::rtc::Compiler;
use super::source::{BUFFERS, ENTRY};
use super::{BUFFER_BYTES, Compiled, Device, Opened, THREADS_PER_GROUP, choose};
use crate::target::shared_object::{SharedObject, c_text, call, first_that_loads};
use model::catalog::Target;

const FILES: [&str; 4] = ["libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6", "/opt/rocm/lib/libamdhip64.so"];
const NULL: Handle = 0;

/// A pointer that only the driver follows.
type Handle = usize;

pub struct Hip {
    api: SharedObject,
    compiler: Compiler,
    buffers: [Handle; BUFFERS],
}

pub fn open(target: &Target, wanted: Option<&str>) -> Result<Opened<Hip>> {
    let (api, compiler) = (first_that_loads(&FILES.map(PathBuf::from), SharedObject::open)?, Compiler::open(target)?);
    let (mut count, mut version, mut buffers) = (0_i32, 0_i32, [NULL; BUFFERS]);
    // SAFETY: as the module says.
    unsafe {
        call!(api, "hipInit", (0_u32)).context("its driver finds no device")?;
        call!(api, "hipGetDeviceCount", (&raw mut count))?;
        let describe = |place: i32| {
            let (mut device, mut name) = (0_i32, [0_u8; 256]);
            call!(api, "hipDeviceGet", (&raw mut device, place))?;
            call!(api, "hipDeviceGetName", (name.as_mut_ptr(), 256_i32, device))?;
            anyhow::Ok((device, c_text(&name)))
        };
        let (devices, names): (Vec<_>, Vec<_>) = (0..count).map(describe).collect::<Result<_>>()?;
        let place = choose(&names, wanted, 0)?;
        call!(api, "hipSetDevice", (devices[place]))?;
        // The compiler holds the math functions, but only the run time says which release that is.
        call!(api, "hipRuntimeGetVersion", (&raw mut version))?;
        for buffer in &mut buffers {
            call!(api, "hipMalloc", (&raw mut *buffer, BUFFER_BYTES))?;
        }
        let version = format!("{}.{}", version / 10_000_000, version / 100_000 % 100);
        Ok(Opened { device: Hip { api, compiler, buffers }, version, name: names[place].clone() })
    }
}

impl Device for Hip {
    type Kernel = Handle;

    fn build(&self, source: &str, is_exact: bool) -> Result<Compiled<Handle>> {
        let code = match self.compiler.compile(source, is_exact.then_some("-ffp-contract=off").as_slice())? {
            Ok(code) => code,
            Err(log) => return Ok(Err(log)),
        };
        // HIP may read the code until the kernel's first launch.
        let (code, mut module, mut kernel) = (code.leak(), NULL, NULL);
        // SAFETY: as the module says.
        unsafe {
            call!(self.api, "hipModuleLoadData", (&raw mut module, code.as_ptr()))?;
            call!(self.api, "hipModuleGetFunction", (&raw mut kernel, module, ENTRY.as_ptr()))?;
        }
        Ok(Ok(kernel))
    }

    fn write(&mut self, buffer: usize, bytes: &[u8]) -> Result<()> {
        // SAFETY: as the module says.
        unsafe { call!(self.api, "hipMemcpyHtoD", (self.buffers[buffer], bytes.as_ptr(), bytes.len())) }
    }

    fn launch(&self, &kernel: &Handle, rows: usize) -> Result<()> {
        let (groups, size) = (rows.div_ceil(THREADS_PER_GROUP) as u32, THREADS_PER_GROUP as u32);
        let (rows, one) = (rows as u32, 1_u32);
        let buffers = self.buffers.iter().map(|buffer| (&raw const *buffer).cast());
        let arguments: Vec<*const c_void> = [(&raw const rows).cast()].into_iter().chain(buffers).collect();
        let (api, arguments) = (&self.api, arguments.as_ptr());
        // SAFETY: as the module says.
        unsafe {
            call!(
                api,
                "hipModuleLaunchKernel",
                (kernel, groups, one, one, size, one, one, 0_u32, NULL, arguments, NULL)
            )
        }
    }

    fn read(&self, buffer: usize, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: as the module says.
        unsafe { call!(self.api, "hipMemcpyDtoH", (bytes.as_mut_ptr(), self.buffers[buffer], bytes.len())) }
    }
}
