//! An OpenCL device, through the system's loader of drivers.
//!
//! # Safety
//! Each call has the prototype that `CL/cl.h` gives it, and its pointers outlive it.

use std::ffi::CString;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::source::{BUFFERS, ENTRY};
use super::{Device, GROUP, Handle, MOST_ROWS, Opened, call, check, choose, text};
use crate::function::Tier;
use crate::number::Type;
use crate::target::Listed;
use crate::target::shared_object::SharedObject;
use crate::target::worker::Cell;

const NULL: usize = 0;
const BLOCKING: u32 = 1;
const BUILD_FAILURE: i32 = -11;
const READ_WRITE: u64 = 1;
const ANY_DEVICE: u64 = 0xffff_ffff;
const GPU: u64 = 1 << 2;
const SUBNORMALS_AND_EXACT_DIVISION: u64 = 1 | 1 << 7;

const PLATFORM_NAME: u32 = 0x902;
const DEVICE_TYPE: u32 = 0x1000;
const SINGLE_FP_CONFIG: u32 = 0x101b;
const DEVICE_NAME: u32 = 0x102b;
const DRIVER_VERSION: u32 = 0x102d;
const EXTENSIONS: u32 = 0x1030;
const PLATFORM: u32 = 0x1031;
const BUILD_LOG: u32 = 0x1183;

struct Opencl {
    api: SharedObject,
    device: Handle,
    context: Handle,
    queue: Handle,
    buffers: Vec<Handle>,
    extensions: String,
    has_exact_f32: bool,
}

/// Calls a function that returns a handle, and its status through a last argument.
macro_rules! create {
    ($api:expr, $name:literal, ($($argument:expr),*)) => {{
        let mut status = 0_i32;
        call!($api, $name, ($($argument,)* &raw mut status) -> Handle)
            .and_then(|handle| check($name, status).map(|()| handle))
    }};
}

/// The default is the first GPU, or else the first device.
pub fn open(target: &Listed, wanted: Option<&str>) -> Result<Opened> {
    let api = target.first_file(SharedObject::open)?;
    let devices = devices(&api)?;
    let words = |device, key| info(&api, "clGetDeviceInfo", device, key).map(|bytes| text(&bytes));
    let flags = |device, key| {
        info(&api, "clGetDeviceInfo", device, key).map(|bytes| bytemuck::pod_read_unaligned::<u64>(&bytes[..8]))
    };
    let names = devices.iter().map(|&device| words(device, DEVICE_NAME)).collect::<Result<Vec<_>>>()?;
    let first_gpu = devices.iter().position(|&device| flags(device, DEVICE_TYPE).is_ok_and(|ty| ty & GPU != 0));
    let place = choose(&names, wanted, first_gpu.unwrap_or(0))?;

    let device = devices[place];
    let platform = text(&info(&api, "clGetPlatformInfo", flags(device, PLATFORM)? as Handle, PLATFORM_NAME)?);
    let platform =
        platform.replace("Portable Computing Language", "PoCL").replace(" Accelerated Parallel Processing", "");
    let (version, extensions) = (format!("{platform} {}", words(device, DRIVER_VERSION)?), words(device, EXTENSIONS)?);
    let has_exact_f32 = !flags(device, SINGLE_FP_CONFIG)? & SUBNORMALS_AND_EXACT_DIVISION == 0;
    // SAFETY: as the module says.
    unsafe {
        let context = create!(api, "clCreateContext", (NULL, 1_u32, &raw const device, NULL, NULL))?;
        let queue = create!(api, "clCreateCommandQueue", (context, device, 0_u64))?;
        let buffer = |_| create!(api, "clCreateBuffer", (context, READ_WRITE, 8 * MOST_ROWS, NULL));
        let buffers = (0..BUFFERS).map(buffer).collect::<Result<_>>()?;
        let opened = Opencl { api, device, context, queue, buffers, extensions, has_exact_f32 };
        Ok((Arc::new(opened), version, names[place].clone()))
    }
}

fn devices(api: &SharedObject) -> Result<Vec<Handle>> {
    const MOST: u32 = 64;
    let (mut platforms, mut count, mut devices) = ([NULL; MOST as usize], 0_u32, Vec::new());
    // SAFETY: as the module says.
    let status = unsafe { call!(api, "clGetPlatformIDs", (MOST, platforms.as_mut_ptr(), &raw mut count) -> i32) }?;
    ensure!(status == 0, "no OpenCL driver is installed");
    for platform in platforms.into_iter().take(count as usize) {
        let mut found = [NULL; MOST as usize];
        // SAFETY: as the module says.
        if unsafe { call!(api, "clGetDeviceIDs", (platform, ANY_DEVICE, MOST, found.as_mut_ptr(), &raw mut count)) }
            .is_ok()
        {
            devices.extend(found.into_iter().take(count as usize));
        }
    }
    Ok(devices)
}

fn info(api: &SharedObject, query: &str, of: Handle, key: u32) -> Result<Vec<u8>> {
    let mut bytes = vec![0_u8; 1 << 16];
    // SAFETY: as the module says.
    unsafe { call!(api, query, (of, key, bytes.len(), bytes.as_mut_ptr(), NULL)) }?;
    Ok(bytes)
}

impl Device for Opencl {
    fn lacks(&self, cell: Cell) -> Option<String> {
        let uses = |ty| cell.ty == ty || cell.columns(0).0.shape.contains(&ty);
        let needed = [(Type::F16, "cl_khr_fp16"), (Type::F64, "cl_khr_fp64")].into_iter().filter(|&(ty, _)| uses(ty));
        match needed.into_iter().find(|(_, name)| !self.extensions.contains(name)) {
            _ if cell.ty == Type::Bf16 => Some("OpenCL has no such type".to_owned()),
            Some((_, name)) => Some(format!("the device has no {name}")),
            None if cell.ty == Type::F32 && cell.tier != Tier::Platform && !self.has_exact_f32 => {
                Some("the device has no subnormal numbers or no correctly rounded division in f32".to_owned())
            }
            None => None,
        }
    }

    fn build(&self, source: &str, is_exact: bool) -> Result<Result<Handle, String>> {
        let (api, device, source) = (&self.api, self.device, CString::new(source)?);
        let options = if is_exact && self.has_exact_f32 { c"-w -cl-fp32-correctly-rounded-divide-sqrt" } else { c"-w" };
        let sources = [source.as_ptr()];
        // SAFETY: as the module says.
        unsafe {
            let program = create!(api, "clCreateProgramWithSource", (self.context, 1_u32, sources.as_ptr(), NULL))?;
            let status =
                call!(api, "clBuildProgram", (program, 1_u32, &raw const device, options.as_ptr(), NULL, NULL) -> i32)?;
            if status == BUILD_FAILURE {
                let mut log = vec![0_u8; 1 << 20];
                call!(api, "clGetProgramBuildInfo", (program, device, BUILD_LOG, log.len(), log.as_mut_ptr(), NULL))?;
                return Ok(Err(text(&log)));
            }
            check("clBuildProgram", status)?;
            let kernel = create!(api, "clCreateKernel", (program, ENTRY.as_ptr()))?;
            for (place, buffer) in (1_u32..).zip(&self.buffers) {
                call!(api, "clSetKernelArg", (kernel, place, size_of::<Handle>(), &raw const *buffer))?;
            }
            Ok(Ok(kernel))
        }
    }

    fn write(&self, buffer: usize, bytes: &[u8]) -> Result<()> {
        let (queue, buffer, len) = (self.queue, self.buffers[buffer], bytes.len());
        // SAFETY: as the module says.
        unsafe {
            call!(
                self.api,
                "clEnqueueWriteBuffer",
                (queue, buffer, BLOCKING, NULL, len, bytes.as_ptr(), 0_u32, NULL, NULL)
            )
        }
    }

    fn launch(&self, kernel: Handle, rows: usize) -> Result<()> {
        // One size of group, since a driver may compile again for each.
        let (count, all, group) = ([rows as u32], [rows.next_multiple_of(GROUP)], [GROUP]);
        let (all, group) = (all.as_ptr(), group.as_ptr());
        // SAFETY: as the module says.
        unsafe {
            call!(self.api, "clSetKernelArg", (kernel, 0_u32, size_of::<u32>(), count.as_ptr()))?;
            call!(self.api, "clEnqueueNDRangeKernel", (self.queue, kernel, 1_u32, NULL, all, group, 0_u32, NULL, NULL))
        }
    }

    fn read(&self, buffer: usize, bytes: &mut [u8]) -> Result<()> {
        let (queue, buffer, len, start) = (self.queue, self.buffers[buffer], bytes.len(), bytes.as_mut_ptr());
        // SAFETY: as the module says.
        unsafe {
            call!(self.api, "clEnqueueReadBuffer", (queue, buffer, BLOCKING, NULL, len, start, 0_u32, NULL, NULL))
        }
    }
}
