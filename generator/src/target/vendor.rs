//! The vector libraries, through the library's `vendor` feature. A worker measures them, and the benchmark calls them in
//! its own process. MKL picks its own instructions, whatever the width.

use anyhow::{Result, anyhow};
use itertools::Itertools;
use ulpwise::registry::{Function, Style};
use ulpwise::vendor::{self, Element, Library, Routine, Vendor};

use super::listed::Width;
use super::shared_object::SharedObject;
use super::worker::Cell;
use super::{Columns, Evaluate, Identity, Lacks, Listed};
use crate::function::Tier;
use crate::number::{Shape, Type};

pub struct Peer {
    pub identity: Identity,
    library: Library,
    vendor: Vendor,
}

impl Peer {
    /// With no `width`, the widest that the CPU has.
    pub fn open(target: &Listed, width: Option<Width>) -> Result<Self> {
        let vendor = target.driver.vendor().ok_or(anyhow!("`{}` is no vector library", target.name()))?;
        let (library, file) = target.first_file(|file| {
            // SAFETY: `targets.toml` says that this file is that vendor's library.
            let library = unsafe { Library::open_at(vendor, file) }?;
            Ok((library, SharedObject::open(file)?.path))
        })?;
        let library = if let Some(width) = width { library.with_width(width.into())? } else { library };
        let width = if library.width() == vendor::Width::Avx2 { Width::Avx2 } else { Width::Avx512 };
        let path = match vendor {
            Vendor::MklHa | Vendor::MklLa => format!("{} path, {}", mkl_path(&library)?, cpu_maker()),
            // SLEEF uses no hardware estimates.
            Vendor::SleefU10 | Vendor::SleefU35 => width.name().to_uppercase(),
            _ => code_path(width),
        };
        Ok(Self { identity: target.identity(&target.version_of(&file)?, &path), library, vendor })
    }

    /// The error is [`Lacks`] if it has no such function.
    pub fn function(&self, function: &'static Function, ty: Type) -> Result<VectorFunction> {
        let (cell, name) = (Cell { function, ty, tier: Tier::Platform }, function.name);
        let element = match ty {
            Type::F16 => Element::F16,
            Type::Bf16 => Element::Bf16,
            Type::F32 => Element::F32,
            Type::F64 => Element::F64,
            _ => return Err(Lacks("it has no integer functions".to_owned()).into()),
        };
        let routine = self.library.routine(name, element).map_err(|error| match error {
            vendor::Error::Lacks { .. } if ty.width() == 16 => Lacks("it has no such symbol in 16 bits".to_owned()),
            error => Lacks(error.to_string()),
        })?;
        anyhow::ensure!(can_call(self.vendor, cell), "`{name}` has a prototype that ulpgen cannot call");
        let swaps_results = matches!(self.vendor, Vendor::MklHa | Vendor::MklLa) && name == "modf";
        Ok(VectorFunction { swaps_results, ..VectorFunction::new(routine, cell) })
    }
}

/// MKL's Bessel functions take one order for a whole array, and 16-bit numbers share no register layout with integers.
pub(super) fn can_call(vendor: Vendor, Cell { function, ty, .. }: Cell) -> bool {
    match vendor {
        Vendor::MklHa | Vendor::MklLa => !["jn", "yn"].contains(&function.name),
        Vendor::SvmlHa | Vendor::SvmlLa => ty != Type::F16 || !["ldexp", "powi"].contains(&function.name),
        _ => true,
    }
}

/// AMD's and Intel's reciprocal estimates differ, and so do the results of a library that uses them.
pub fn code_path(width: Width) -> String {
    format!("{}, {}", width.name().to_uppercase(), cpu_maker())
}

fn cpu_maker() -> String {
    let name = cfg_select! {
        target_arch = "x86_64" => {{
            let leaf = std::arch::x86_64::__cpuid(0);
            String::from_utf8_lossy([leaf.ebx, leaf.edx, leaf.ecx].map(u32::to_le_bytes).as_flattened()).into_owned()
        }}
        _ => std::env::consts::ARCH.to_owned(),
    };
    name.replace("Authentic", "").replace("Genuine", "")
}

/// MKL loads a file of kernels at its first call, and that file's name says which.
fn mkl_path(library: &Library) -> Result<String> {
    library.exp(&[1.0_f32], &mut [0.0])?;
    let maps = std::fs::read_to_string("/proc/self/maps")?;
    let name = maps.split_once("/libmkl_vml_").and_then(|(_, rest)| rest.split_once('.'));
    Ok(name.ok_or(anyhow!("cannot tell which kernels MKL has chosen"))?.0.to_owned())
}

pub struct VectorFunction {
    routine: Routine,
    /// The bytes of a row in each argument, and in each result.
    sizes: [Vec<usize>; 2],
    is_complex: bool,
    swaps_results: bool,
}

impl VectorFunction {
    pub(super) fn new(routine: Routine, Cell { function, ty, .. }: Cell) -> Self {
        let is_complex = function.signature.style == Style::Complex;
        let sizes = [function.signature.arguments, function.signature.results].map(|columns| {
            let shape = Shape::new(columns, ty);
            shape.chunks(1 + usize::from(is_complex)).map(|parts| parts.len() * parts[0].width() as usize / 8).collect()
        });
        Self { routine, sizes, is_complex, swaps_results: false }
    }

    /// # Panics
    /// If the columns are not the function's, or differ in their rows.
    pub fn call(&self, arguments: &[&[u8]], results: &mut [&mut [u8]]) {
        let rows = arguments[0].len() / self.sizes[0][0];
        let wanted = |side: usize| self.sizes[side].iter().map(move |size| rows * size);
        assert!(wanted(0).eq(arguments.iter().map(|it| it.len())) && wanted(1).eq(results.iter().map(|it| it.len())));
        if self.swaps_results {
            results.reverse();
        }
        // SAFETY: the columns were just held against the function's signature.
        unsafe { self.routine.run(rows, arguments, results) };
    }
}

impl Evaluate for VectorFunction {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        if !self.is_complex {
            self.call(&arguments.bytes(), &mut results.bytes_mut());
            return Ok(());
        }
        let (size, rows) = (arguments.shape[0].width() as usize / 8, arguments.len());
        let join =
            |parts: &[&[u8]]| parts[0].chunks(size).interleave(parts[1].chunks(size)).flatten().copied().collect();
        let joined: Vec<Vec<u8>> = arguments.bytes().chunks(2).map(join).collect();
        let mut numbers = vec![0; rows * self.sizes[1][0]];
        self.call(&joined.iter().map(Vec::as_slice).collect_vec(), &mut [&mut numbers]);
        let parts = results.width();
        for (part, column) in results.bytes_mut().into_iter().enumerate() {
            let values = numbers.chunks(size).skip(part).step_by(parts);
            column.chunks_mut(size).zip(values).for_each(|(slot, value)| slot.copy_from_slice(value));
        }
        Ok(())
    }
}

impl From<Width> for vendor::Width {
    fn from(width: Width) -> Self {
        if width == Width::Avx2 { Self::Avx2 } else { Self::Avx512 }
    }
}
