//! One function in one tier and type, called on `f64` values in either floating-point mode.

use std::arch::asm;
use std::fmt;

use bytemuck::{cast_slice, cast_slice_mut};
use ulpwise::accurate::from_f64;
use ulpwise::registry::{Column, Form, Format, Function, Implementation};
use ulpwise::{bf16, f16};

/// One call's arguments. A function takes as many as it needs.
pub type Call = [f64; 4];

const DEFAULT_MODE: u32 = 0x1f80;
/// Flush-to-zero, and denormals-are-zero.
const FLUSHING_MODE: u32 = DEFAULT_MODE | 0x8040;

#[derive(Clone, Copy)]
pub struct Subject {
    pub function: &'static Function,
    pub kernel: &'static Implementation,
    pub format: Format,
}

impl Subject {
    pub fn all_of(function: &'static Function, format: Format) -> impl Iterator<Item = Self> {
        let kernels =
            function.implementations.iter().filter(move |it| it.formats.iter().copied().any(|own| own == format));
        kernels.map(move |kernel| Self { function, kernel, format })
    }

    pub fn accurate(function: &'static Function, format: Format) -> Self {
        Self { function, kernel: function.in_tier("accurate").unwrap(), format }
    }

    pub fn arguments(self) -> Vec<Format> {
        self.formats(self.function.signature.arguments)
    }

    /// To the types of the arguments.
    pub fn rounded(self, mut call: Call) -> Call {
        call.iter_mut().zip(self.arguments()).for_each(|(it, format)| *it = value(bits(*it, format), format));
        call
    }

    /// The first result and the last of each call.
    pub fn run(self, form: Form, calls: &[Call]) -> Vec<[f64; 2]> {
        self.run_in(DEFAULT_MODE, form, calls)
    }

    pub fn run_flushing(self, form: Form, calls: &[Call]) -> Vec<[f64; 2]> {
        self.run_in(FLUSHING_MODE, form, calls)
    }

    fn run_in(self, mode: u32, form: Form, calls: &[Call]) -> Vec<[f64; 2]> {
        let (arguments, results, len) = (self.arguments(), self.formats(self.function.signature.results), calls.len());
        // Words, for their alignment.
        let [mut inputs, mut outputs] = [&arguments, &results].map(|columns| vec![vec![0_u64; len]; columns.len()]);
        for (place, (words, &format)) in inputs.iter_mut().zip(&arguments).enumerate() {
            for (slot, call) in cast_slice_mut::<_, u8>(words).chunks_mut(format.bytes()).zip(calls) {
                slot.copy_from_slice(&bits(call[place], format).to_le_bytes()[..format.bytes()]);
            }
        }
        let inputs = inputs.iter().zip(arguments).map(|(words, it)| &cast_slice(words)[..len * it.bytes()]);
        let outputs =
            outputs.iter_mut().zip(&results).map(|(words, it)| &mut cast_slice_mut(words)[..len * it.bytes()]);
        let (inputs, mut outputs) = (Vec::from_iter(inputs), Vec::from_iter(outputs));
        set_mode(mode);
        self.kernel.runners.run(self.format, form, &inputs, &mut outputs);
        set_mode(DEFAULT_MODE);
        let read = |row: usize, place: usize| {
            let bytes = &outputs[place][row * results[place].bytes()..][..results[place].bytes()];
            value(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)), results[place])
        };
        (0..len).map(|row| [read(row, 0), read(row, results.len() - 1)]).collect()
    }

    fn formats(self, columns: &[Column]) -> Vec<Format> {
        columns.iter().map(|column| column.format(self.format)).collect()
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}::{} in {:?}", self.kernel.tier, self.function.name, self.format)
    }
}

fn set_mode(mode: u32) {
    // SAFETY: only this thread's mode changes, around a call through a pointer that the compiler cannot see into.
    unsafe { asm!("ldmxcsr [{}]", in(reg) &mode, options(nostack)) };
}

fn bits(value: f64, format: Format) -> u64 {
    match format {
        Format::F16 => from_f64::<f16>(value).to_bits().into(),
        Format::Bf16 => from_f64::<bf16>(value).to_bits().into(),
        Format::F32 => (value as f32).to_bits().into(),
        Format::F64 => value.to_bits(),
        _ => value as i32 as u64,
    }
}

pub fn value(bits: u64, format: Format) -> f64 {
    match format {
        Format::F16 => f16::from_bits(bits as u16).into(),
        Format::Bf16 => bf16::from_bits(bits as u16).into(),
        Format::F32 => f32::from_bits(bits as u32).into(),
        Format::F64 => f64::from_bits(bits),
        Format::I32 => (bits as i32).into(),
        _ => bits as i64 as f64,
    }
}

/// The exponent of the smallest normal number, and the bits of precision.
pub fn shape(format: Format) -> (i32, i32) {
    match format {
        Format::F16 => (-14, 11),
        Format::Bf16 => (-126, 8),
        Format::F32 => (-126, 24),
        _ => (-1022, 53),
    }
}

/// `2^n`, for a normal exponent.
pub fn binade(n: i32) -> f64 {
    f64::from_bits(((n + 1023) as u64) << 52)
}

pub fn min_normal(format: Format) -> f64 {
    binade(shape(format).0)
}

/// At a normal `value`.
pub fn ulp(value: f64, format: Format) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits()) * binade(1 - shape(format).1)
}
