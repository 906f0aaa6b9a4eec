//! The seeded inputs that a function is timed on.

use measure::inputs::Random;
use model::catalog::Function;
use model::number::{Row, Type};
use model::speed::plan::{PLAN, Spread};
use model::speed::record::Inputs;

use crate::registry::accurate_results;

pub fn draw(function: &Function, ty: Type, inputs: Inputs, count: usize) -> Vec<Row> {
    let (shape, mut random) = (function.argument_shape(ty), Random::seeded(&function.name));
    if inputs == Inputs::Wide {
        return wide(function, ty, count, &mut random);
    }
    let mut rows = Vec::new();
    for _ in 0..count {
        rows.push(shape.row((0..shape.len()).map(|argument| {
            let value = ordinary(PLAN.ordinary_inputs(function.name, argument), &mut random);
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
    rows
}

pub fn ordinary(spread: Spread, random: &mut Random) -> f64 {
    let share = random.up_to((1 << 53) - 1) as f64 / (1_u64 << 53) as f64;
    match spread {
        Spread::Uniform(lo, hi) => lo + share * (hi - lo),
        Spread::Logarithmic(lo, hi) => lo * libm::pow(hi / lo, share),
    }
}

/// Every finite bit pattern in the domain is as likely as any other.
fn wide(function: &Function, ty: Type, count: usize, random: &mut Random) -> Vec<Row> {
    let finite = function.every_input(ty).finite_part().expect("some inputs are finite");
    let mut rows = Vec::new();
    while rows.len() < count {
        let drawn: Vec<Row> = (0..count).map(|_| random.by_pattern(&finite)).collect();
        let results = accurate_results(function, ty, &drawn);
        rows.extend(drawn.into_iter().zip(results).filter(|(_, result)| !ty.is_nan(result[0])).map(|(row, _)| row));
    }
    rows.truncate(count);
    rows
}
