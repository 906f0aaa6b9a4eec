//! The vector libraries, called as ulpwise's `vendor` feature calls them. A worker measures them, and the benchmark calls them
//! in its own process. MKL picks its own instructions, whatever the width.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use bytemuck::{cast_slice, cast_slice_mut};
use itertools::Itertools;
use model::number::Style;
use ulpwise_vendor::{self as vendor, Element, Loaded, Routine};

use super::mkl_bessel::MklBessel;
use super::shared_object::{SharedObject, first_that_loads};
use super::{Columns, Evaluate, Lacks, version};
use model::catalog::{Identity, Implementation, Target, Vendor, Width};
use model::number::Type;
use model::support::machine::cpu_maker;

pub struct VectorLibrary {
    pub identity: Identity,
    library: Loaded,
    vendor: Vendor,
    file: PathBuf,
}

impl VectorLibrary {
    /// With no `width`, the widest that the CPU has.
    pub fn open(target: &Target, vendor: Vendor, width: Option<Width>) -> Result<Self> {
        let (library, file) = first_that_loads(&target.files, |file| {
            // SAFETY: `targets.toml` says that this file is that vendor's library.
            let library = unsafe { Loaded::open_at(to_load(vendor), file) }?;
            Ok((library, SharedObject::open(file)?.path))
        })?;
        let library = if let Some(width) = width { library.with_width(to_call(width))? } else { library };
        let width = if library.width == vendor::Width::Avx2 { Width::Avx2 } else { Width::Avx512 };
        let path = match vendor {
            Vendor::MklHa | Vendor::MklLa => format!("{} path, {}", mkl_path(&library)?, cpu_maker()),
            // SLEEF uses no hardware estimates.
            Vendor::SleefU10 | Vendor::SleefU35 => width.name().to_uppercase(),
            _ => code_path(width),
        };
        Ok(Self { identity: target.identity(&version::of(&file, target)?, &path), library, vendor, file })
    }

    /// The error is [`Lacks`] if it has no such function.
    pub(super) fn evaluator(&self, wanted: &Implementation) -> Result<Box<dyn Evaluate>> {
        Ok(match MklBessel::serves(self.vendor, wanted) {
            true => Box::new(MklBessel::open(&self.file, self.vendor, wanted)?),
            false => Box::new(self.function(wanted)?),
        })
    }

    /// The same, for a function that takes whole columns.
    pub fn function(&self, wanted: &Implementation) -> Result<VectorFunction> {
        let (name, ty) = (&*wanted.function, wanted.ty);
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
        let is_callable = can_call(self.vendor, wanted) && !MklBessel::serves(self.vendor, wanted);
        anyhow::ensure!(is_callable, "`{name}` has a prototype that ulpgen cannot call");
        let swaps_results = matches!(self.vendor, Vendor::MklHa | Vendor::MklLa) && name == "modf";
        Ok(VectorFunction { swaps_results, ..VectorFunction::new(routine, wanted) })
    }
}

/// 16-bit numbers share no register layout with integers. A CPU without AVX512-FP16 lacks those functions anyway.
pub(super) fn can_call(vendor: Vendor, Implementation { function, ty, .. }: &Implementation) -> bool {
    let has_f16_vectors = cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("avx512fp16"),
        _ => false,
    };
    let mixes_widths = *ty == Type::F16 && ["ldexp", "powi"].contains(&&**function);
    !(matches!(vendor, Vendor::SvmlHa | Vendor::SvmlLa) && mixes_widths && has_f16_vectors)
}

/// AMD's and Intel's reciprocal estimates differ, and so do the results of a library that uses them.
pub fn code_path(width: Width) -> String {
    format!("{}, {}", width.name().to_uppercase(), cpu_maker())
}

/// MKL loads a file of kernels at its first call, and that file's name says which.
fn mkl_path(library: &Loaded) -> Result<String> {
    let (argument, mut result) = ([1.0_f32], [0.0_f32]);
    // SAFETY: `exp` has one argument and one result.
    unsafe {
        library.routine("exp", Element::F32)?.run(1, &[cast_slice(&argument)], &mut [cast_slice_mut(&mut result)])
    };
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
    pub(super) fn new(routine: Routine, wanted: &Implementation) -> Self {
        let is_complex = wanted.signature.style == Style::Complex;
        let sizes = [wanted.argument_shape(), wanted.result_shape()].map(|shape| {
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
        let (joined, mut numbers) = (arguments.arrays(true), vec![0; arguments.len() * self.sizes[1][0]]);
        self.call(&joined.iter().map(Vec::as_slice).collect_vec(), &mut [&mut numbers]);
        results.set_arrays(true, &[&numbers]);
        Ok(())
    }
}

pub(super) fn to_call(width: Width) -> vendor::Width {
    if width == Width::Avx2 { vendor::Width::Avx2 } else { vendor::Width::Avx512 }
}

fn to_load(vendor: Vendor) -> vendor::Vendor {
    match vendor {
        Vendor::Libmvec => vendor::Vendor::Libmvec,
        Vendor::SleefU10 => vendor::Vendor::SleefU10,
        Vendor::SleefU35 => vendor::Vendor::SleefU35,
        Vendor::SvmlHa => vendor::Vendor::SvmlHa,
        Vendor::SvmlLa => vendor::Vendor::SvmlLa,
        Vendor::SvmlCr => vendor::Vendor::SvmlCr,
        Vendor::MklHa => vendor::Vendor::MklHa,
        Vendor::MklLa => vendor::Vendor::MklLa,
    }
}
