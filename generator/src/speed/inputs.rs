//! The seeded inputs that a function is timed on.

use anyhow::Result;

use super::record::Inputs;
use crate::catalog::{Backend, Function, Tier};
use crate::inputs::Random;
use crate::number::{Row, Type};
use crate::target::Subject;

#[derive(Clone, Copy)]
enum Spread {
    Uniform(f64, f64),
    Logarithmic(f64, f64),
}

use Spread::{Logarithmic, Uniform};

fn ordinary_spread(function: &str, argument: usize) -> Spread {
    match (function, argument) {
        ("log" | "log2" | "log10" | "rsqrt" | "sqrt", _) => Logarithmic(0.001, 1000.0),
        ("pow", 0) => Logarithmic(0.01, 100.0),
        ("pow" | "expm1" | "exp2m1" | "exp10m1" | "tanh", _) => Uniform(-5.0, 5.0),
        ("log1p" | "log2p1" | "log10p1", _) => Uniform(-0.9, 10.0),
        ("asin" | "acos" | "asinpi" | "acospi" | "atanh" | "erfinv", _) => Uniform(-1.0, 1.0),
        ("erfcinv" | "normcdfinv" | "logit", _) => Uniform(0.0, 1.0),
        ("acosh", _) => Uniform(1.0, 100.0),
        ("cbrt", _) => Uniform(-1000.0, 1000.0),
        ("hypot", _) => Uniform(-100.0, 100.0),
        ("erf", _) => Uniform(-4.0, 4.0),
        ("erfc", _) => Uniform(-4.0, 8.0),
        ("digamma" | "lgamma" | "tgamma" | "y0" | "y1", _) => Uniform(0.1, 30.0),
        _ => Uniform(-10.0, 10.0),
    }
}

pub fn draw(function: &Function, ty: Type, inputs: Inputs, count: usize) -> Result<Vec<Row>> {
    let (shape, mut random) = (function.argument_shape(ty), Random::seeded(&function.name));
    if inputs == Inputs::Wide {
        return wide(function, ty, count, &mut random);
    }
    let mut rows = Vec::new();
    for _ in 0..count {
        rows.push(shape.row((0..shape.len()).map(|argument| {
            let share = random.up_to((1 << 53) - 1) as f64 / (1_u64 << 53) as f64;
            let value = match ordinary_spread(&function.name, argument) {
                Uniform(lo, hi) => lo + share * (hi - lo),
                Logarithmic(lo, hi) => lo * libm::pow(hi / lo, share),
            };
            let value = if inputs == Inputs::Negative { -value } else { value };
            if shape[argument].is_float() { ty.round(value) } else { u64::from(value.round() as i32 as u32) }
        })));
    }
    if inputs == Inputs::Mixed {
        let (huge, subnormal) = (ty.infinity() - (1 << ty.precision()), 1 << (ty.fraction_bits() / 2));
        let specials = [ty.nan(), ty.infinity(), huge, 0, ty.infinity() | ty.sign(), huge | ty.sign(), subnormal];
        for (index, row) in rows.iter_mut().step_by(100).enumerate() {
            *row = row.with(index % shape.len(), specials[index % specials.len()]);
        }
        random.shuffle(&mut rows);
    }
    Ok(rows)
}

/// Every finite bit pattern in the domain is as likely as any other.
fn wide(function: &Function, ty: Type, count: usize, random: &mut Random) -> Result<Vec<Row>> {
    let finite = function.every_input(ty).finite_part().expect("some inputs are finite");
    let mut rows = Vec::new();
    while rows.len() < count {
        let drawn: Vec<Row> = (0..count).map(|_| random.by_pattern(&finite)).collect();
        let results = accurate_results(function, ty, &drawn)?;
        rows.extend(drawn.into_iter().zip(results).filter(|(_, result)| !ty.is_nan(result[0])).map(|(row, _)| row));
    }
    rows.truncate(count);
    Ok(rows)
}

pub fn accurate_results(function: &Function, ty: Type, rows: &[Row]) -> Result<Vec<Row>> {
    Subject::of_kernel(function, ty, Tier::ACCURATE, Backend::Scalar).expect("only our functions are timed").run(rows)
}
