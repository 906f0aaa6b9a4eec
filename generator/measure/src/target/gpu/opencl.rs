//! An OpenCL device, through `opencl3`, which loads the system's loader of drivers at run time.

use std::ptr;

use anyhow::{Result, ensure};
use itertools::Itertools;
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{
    CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, CL_FP_DENORM, CL_FP_ROUND_TO_NEAREST,
};
use opencl3::error_codes::{CL_BUILD_PROGRAM_FAILURE, ClError};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::platform::{Platform, get_platforms};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

use super::source::{BUFFERS, ENTRY};
use super::{BUFFER_BYTES, Compiled, Device, Opened, THREADS_PER_GROUP, choose};
use model::catalog::{Concessions, Implementation, Target};

use crate::target::shared_object::{SharedObject, first_that_loads};
use model::number::Type;

pub struct Opencl {
    context: Context,
    queue: CommandQueue,
    buffers: Vec<Buffer<u8>>,
    extensions: String,
    has_exact_f32: bool,
    concessions: Concessions,
}

/// The default is the first GPU, or else the first device.
pub fn open(target: &Target, wanted: Option<&str>) -> Result<Opened<Opencl>> {
    let loader = first_that_loads(&target.files, SharedObject::open)?;
    // SAFETY: no other thread of a worker reads the environment. This variable is how `opencl3` is told which file to
    // load.
    unsafe { std::env::set_var("OPENCL_DYLIB_PATH", &loader.path) };
    let platforms = get_platforms().unwrap_or_default();
    ensure!(!platforms.is_empty(), "no OpenCL driver is installed");
    let devices = platforms.iter().flat_map(|platform| platform.get_devices(CL_DEVICE_TYPE_ALL)).flatten();
    let devices = devices.map(opencl3::device::Device::new).collect_vec();
    let names: Vec<_> = devices.iter().map(|device| device.name().map(|name| name.trim().to_owned())).try_collect()?;
    let first_gpu = devices.iter().position(|device| device.dev_type().is_ok_and(|ty| ty & CL_DEVICE_TYPE_GPU != 0));
    let place = choose(&names, wanted, first_gpu.unwrap_or(0))?;

    let device = devices[place];
    let platform = Platform::new(device.platform()?).name()?;
    let platform =
        platform.trim().replace("Portable Computing Language", "PoCL").replace(" Accelerated Parallel Processing", "");
    let version = format!("{platform} {}", device.driver_version()?.trim());
    let has_exact_f32 = !device.single_fp_config()? & (CL_FP_DENORM | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) == 0;
    // A device may fail the question about a type that it lacks.
    let abilities = [
        (Type::F16, device.half_fp_config().unwrap_or(0)),
        (Type::F32, device.single_fp_config()?),
        (Type::F64, device.double_fp_config().unwrap_or(0)),
    ];
    let without =
        |ability| abilities.iter().filter(|&&(_, has)| has != 0 && has & ability == 0).map(|&(ty, _)| ty).collect();
    let concessions = Concessions {
        is_embedded: device.profile()?.trim() == "EMBEDDED_PROFILE",
        flushes: without(CL_FP_DENORM),
        truncates: without(CL_FP_ROUND_TO_NEAREST),
    };
    let context = Context::from_device(&device)?;
    let queue = CommandQueue::create_default(&context, 0)?;
    // SAFETY: no host memory is given.
    let buffer = |_| unsafe { Buffer::create(&context, CL_MEM_READ_WRITE, BUFFER_BYTES, ptr::null_mut()) };
    let buffers = (0..BUFFERS).map(buffer).try_collect()?;
    let device = Opencl { context, queue, buffers, extensions: device.extensions()?, has_exact_f32, concessions };
    Ok(Opened { device, version, name: names[place].clone() })
}

impl Device for Opencl {
    type Kernel = Kernel;

    fn lacks(&self, wanted: &Implementation, has_f64_steps: bool) -> Option<String> {
        let uses = |ty| wanted.ty == ty || wanted.argument_shape().contains(&ty) || (ty == Type::F64 && has_f64_steps);
        let needed = [(Type::F16, "cl_khr_fp16"), (Type::F64, "cl_khr_fp64")].into_iter().filter(|&(ty, _)| uses(ty));
        match needed.into_iter().find(|(_, name)| !self.extensions.contains(name)) {
            _ if wanted.ty == Type::Bf16 => Some("OpenCL has no such type".to_owned()),
            Some((_, name)) => Some(format!("the device has no {name}")),
            None if wanted.ty == Type::F32 && wanted.tier.is_ours() && !self.has_exact_f32 => {
                Some("the device has no subnormal numbers or no correctly rounded division in f32".to_owned())
            }
            None => None,
        }
    }

    fn concessions(&self) -> Concessions {
        self.concessions.clone()
    }

    fn build(&self, source: &str, is_exact: bool) -> Result<Compiled<Kernel>> {
        let options = if is_exact && self.has_exact_f32 { "-w -cl-fp32-correctly-rounded-divide-sqrt" } else { "-w" };
        let mut program = Program::create_from_source(&self.context, source)?;
        match program.build(self.context.devices(), options) {
            Ok(()) => Ok(Ok(Kernel::create(&program, ENTRY.to_str()?)?)),
            Err(ClError(CL_BUILD_PROGRAM_FAILURE)) => Ok(Err(program.get_build_log(self.context.default_device())?)),
            Err(error) => Err(error.into()),
        }
    }

    fn write(&mut self, buffer: usize, bytes: &[u8]) -> Result<()> {
        // SAFETY: the call blocks, so the bytes outlive it.
        unsafe { self.queue.enqueue_write_buffer(&mut self.buffers[buffer], CL_BLOCKING, 0, bytes, &[]) }?;
        Ok(())
    }

    fn launch(&self, kernel: &Kernel, rows: usize) -> Result<()> {
        let mut launch = ExecuteKernel::new(kernel);
        // One size of group, since a driver may compile again for each.
        launch.set_global_work_size(rows.next_multiple_of(THREADS_PER_GROUP)).set_local_work_size(THREADS_PER_GROUP);
        // SAFETY: these are the arguments of every kernel that `source` writes.
        unsafe {
            launch.set_arg(&(rows as u32));
            for buffer in &self.buffers {
                launch.set_arg(buffer);
            }
            launch.enqueue_nd_range(&self.queue)?;
        }
        Ok(())
    }

    fn read(&self, buffer: usize, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: as for `write`.
        unsafe { self.queue.enqueue_read_buffer(&self.buffers[buffer], CL_BLOCKING, 0, bytes, &[]) }?;
        Ok(())
    }
}
