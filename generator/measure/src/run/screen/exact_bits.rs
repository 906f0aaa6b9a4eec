//! The screens of the exact functions of one `f32`. They work in `f64`, and give the very bits.

use crate::oracle::rint_in;
use crate::run::{Job, vectorised};
use crate::target::Columns;
use model::definition::Oracle;
use model::number::{Rounding, Type};

/// Fills the results for these arguments.
pub type ExactBits = fn(&[f32], &mut Columns);

pub fn exact_bits(job: &Job) -> Option<ExactBits> {
    let (oracle, rounding) =
        (job.function.oracle.named().filter(|_| job.result_type() == job.ty)?, job.function.rounding);
    Some(match if oracle == Oracle::Rint { rint_in(rounding) } else { oracle } {
        Oracle::Lrint if rounding == Rounding::Up => |xs, out| each(xs, out, 0, |x| x.ceil() as i64 as u64),
        Oracle::Lrint if rounding == Rounding::Down => |xs, out| each(xs, out, 0, |x| x.floor() as i64 as u64),
        Oracle::Lrint if rounding == Rounding::Zero => |xs, out| each(xs, out, 0, |x| x as i64 as u64),
        Oracle::Ceil => |xs, out| floats(xs, out, 0, f64::ceil),
        Oracle::Fabs => |xs, out| floats(xs, out, 0, f64::abs),
        Oracle::Floor => |xs, out| floats(xs, out, 0, f64::floor),
        Oracle::Frexp => |xs, out| {
            floats(xs, out, 0, |x| {
                if x.is_normal() { f64::from_bits(x.to_bits() & !(0x7ff << 52) | 1022 << 52) } else { x }
            });
            each(xs, out, 1, |x| if x.is_normal() { (exponent(x) as i32 + 1) as u64 } else { 0 });
        },
        Oracle::Ilogb => {
            |xs, out| each(xs, out, 0, |x| (if x.is_nan() { i32::MIN } else { exponent(x) as i32 }) as u64)
        }
        Oracle::Isfinite => |xs, out| each(xs, out, 0, |x| x.is_finite().into()),
        Oracle::Isinf => |xs, out| each(xs, out, 0, |x| x.is_infinite().into()),
        Oracle::Isnan => |xs, out| each(xs, out, 0, |x| x.is_nan().into()),
        Oracle::Logb => |xs, out| floats(xs, out, 0, exponent),
        Oracle::Lrint => |xs, out| each(xs, out, 0, |x| x.round_ties_even() as i64 as u64),
        Oracle::Lround => |xs, out| each(xs, out, 0, |x| x.round() as i64 as u64),
        Oracle::Modf => |xs, out| {
            floats(xs, out, 0, |x| if x.is_infinite() { 0.0 } else { x.fract() }.copysign(x));
            floats(xs, out, 1, f64::trunc);
        },
        Oracle::Rint => |xs, out| floats(xs, out, 0, f64::round_ties_even),
        Oracle::Round => |xs, out| floats(xs, out, 0, f64::round),
        Oracle::Saturate => |xs, out| floats(xs, out, 0, |x| if x > 0.0 { x.min(1.0) } else { 0.0 }),
        Oracle::Signbit => |xs, out| out.fill(0, |row| xs[row].is_sign_negative().into()),
        Oracle::Trunc => |xs, out| floats(xs, out, 0, f64::trunc),
        _ => return None,
    })
}

/// Every `f32` but zero is a normal `f64`, or is not finite.
#[inline(always)]
fn exponent(x: f64) -> f64 {
    match () {
        () if x == 0.0 => f64::NEG_INFINITY,
        () if !x.is_finite() => x.abs(),
        () => f64::from((x.abs().to_bits() >> 52) as i32 - 1023),
    }
}

#[inline(always)]
fn each(xs: &[f32], out: &mut Columns, column: usize, bits: impl Fn(f64) -> u64) {
    let xs = &xs[..out.len()];
    vectorised(
        #[inline(always)]
        || out.fill(column, |row| bits(xs[row].into())),
    );
}

#[inline(always)]
fn floats(xs: &[f32], out: &mut Columns, column: usize, value: impl Fn(f64) -> f64) {
    each(xs, out, column, |x| Type::F32.canonical((value(x) as f32).to_bits().into()));
}
