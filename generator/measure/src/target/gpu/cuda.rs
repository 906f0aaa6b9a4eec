//! A CUDA device, through `cudarc`, which loads the driver at run time.

use std::ffi::c_void;

use anyhow::{Context, Result, ensure};
use cudarc::driver::result::{self as cuda, device};
use cudarc::driver::sys::CUdevice_attribute::{
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
};
use cudarc::driver::sys::{self, CUdeviceptr, CUfunction};
use itertools::Itertools;

use super::rtc::Compiler;
use super::source::{BUFFERS, ENTRY};
use super::{BUFFER_BYTES, Compiled, Device, Opened, THREADS_PER_GROUP, choose};
use model::catalog::Target;

pub struct Cuda {
    compiler: Compiler,
    architecture: String,
    buffers: Vec<CUdeviceptr>,
}

pub struct Kernel(CUfunction);

// SAFETY: the handle belongs to the context, and not to a thread.
unsafe impl Send for Kernel {}

pub fn open(target: &Target, wanted: Option<&str>) -> Result<Opened<Cuda>> {
    // SAFETY: this loads NVIDIA's driver, which is what the user has asked for.
    ensure!(unsafe { sys::is_culib_present() }, "there is no libcuda.so.1");
    cuda::init().context("its driver finds no device")?;
    let devices: Vec<_> = (0..device::get_count()?).map(device::get).try_collect()?;
    let names: Vec<_> = devices.iter().copied().map(device::get_name).try_collect()?;
    let place = choose(&names, wanted, 0)?;
    // SAFETY: the device is one that the driver gave, and its context is kept until the process ends.
    unsafe {
        cuda::ctx::set_current(cuda::primary_ctx::retain(devices[place])?)?;
        let [major, minor] =
            [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR]
                .map(|key| device::get_attribute(devices[place], key));
        let buffers = (0..BUFFERS).map(|_| cuda::malloc_sync(BUFFER_BYTES)).try_collect()?;
        let capability = 10 * major? + minor?;
        let compiler = Compiler::open_for(target, capability)?;
        // The compiler holds the math functions, so its version is the one that counts.
        let version = compiler.version()?;
        let device = Cuda { compiler, architecture: format!("-arch=sm_{capability}"), buffers };
        Ok(Opened { device, version, name: names[place].trim().to_owned() })
    }
}

impl Device for Cuda {
    type Kernel = Kernel;

    fn build(&self, source: &str, is_exact: bool) -> Result<Compiled<Kernel>> {
        let options = [&*self.architecture].into_iter().chain(is_exact.then_some("-fmad=false")).collect_vec();
        let code = match self.compiler.compile(source, &options)? {
            Ok(code) => code,
            Err(log) => return Ok(Err(log)),
        };
        // SAFETY: the code is the compiler's, and its module is never unloaded.
        let function =
            unsafe { cuda::module::get_function(cuda::module::load_data(code.as_ptr().cast())?, ENTRY.into()) };
        Ok(Ok(Kernel(function?)))
    }

    fn write(&mut self, buffer: usize, bytes: &[u8]) -> Result<()> {
        // SAFETY: no launch has more bytes in a column than a buffer holds.
        Ok(unsafe { cuda::memcpy_htod_sync(self.buffers[buffer], bytes) }?)
    }

    fn launch(&self, kernel: &Kernel, rows: usize) -> Result<()> {
        let (grid, group) = ((rows.div_ceil(THREADS_PER_GROUP) as u32, 1, 1), (THREADS_PER_GROUP as u32, 1, 1));
        let rows = rows as u32;
        let buffers = self.buffers.iter().map(|buffer| &raw const *buffer as *mut c_void);
        let mut arguments = [&raw const rows as *mut c_void].into_iter().chain(buffers).collect_vec();
        // SAFETY: those are the arguments of every kernel that `source` writes.
        Ok(unsafe { cuda::launch_kernel(kernel.0, grid, group, 0, cuda::stream::null(), &mut arguments) }?)
    }

    fn read(&self, buffer: usize, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: as for `write`.
        Ok(unsafe { cuda::memcpy_dtoh_sync(bytes, self.buffers[buffer]) }?)
    }
}
