//! What is known of one float of a kernel, on one piece.

use anyhow::Result;
use itertools::Itertools;
use rug::Float;

use super::expression::Line;
use super::span::{binade, exactly, is_power_of_two, last_bit, real};

#[derive(Clone, Debug)]
pub enum Meaning {
    Constant(Float),
    Line(Line),
    /// `factor` times a node, where that is plus or minus a power of two.
    Node {
        place: usize,
        factor: Float,
    },
}

/// A float of the kernel.
#[derive(Clone, Debug)]
pub struct Value {
    pub meaning: Meaning,
    pub magnitudes: [f64; 2],
    /// It is a multiple of `2^last_bit`.
    pub last_bit: i32,
}

impl Value {
    pub fn of_constant(value: f64) -> Self {
        Self { meaning: Meaning::Constant(real(value)), magnitudes: [value.abs(); 2], last_bit: last_bit(&real(value)) }
    }

    pub fn constant(&self) -> Option<&Float> {
        if let Meaning::Constant(value) = &self.meaning { Some(value) } else { None }
    }

    pub fn line(&self) -> Option<&Line> {
        if let Meaning::Line(line) = &self.meaning { Some(line) } else { None }
    }

    pub fn is_power_of_two(&self) -> bool {
        self.constant().is_some_and(is_power_of_two)
    }

    pub fn times(&self, power: &Float) -> Self {
        let meaning = match &self.meaning {
            Meaning::Constant(value) => Meaning::Constant(value.clone() * power),
            Meaning::Line(it) => {
                Meaning::Line(Line { slope: it.slope.clone() * power, intercept: it.intercept.clone() * power })
            }
            Meaning::Node { place, factor } => Meaning::Node { place: *place, factor: factor.clone() * power },
        };
        let magnitudes = self.magnitudes.map(|end| (real(end) * power).abs().to_f64());
        Self { meaning, magnitudes, last_bit: self.last_bit + binade(power) }
    }
}

pub fn is_same(a: &Value, b: &Value) -> bool {
    match (&a.meaning, &b.meaning) {
        (Meaning::Line(a), Meaning::Line(b)) => (&a.slope, &a.intercept) == (&b.slope, &b.intercept),
        (Meaning::Node { place, factor }, Meaning::Node { place: other, factor: its }) => {
            (place, factor) == (other, its)
        }
        _ => false,
    }
}

/// The sum as a line, if no term has a node or a square in it.
pub fn as_line(products: &[Vec<Value>]) -> Result<Option<Line>> {
    let mut sum = Line { slope: real(0.0), intercept: real(0.0) };
    for product in products {
        let factor =
            product.iter().filter_map(Value::constant).try_fold(real(1.0), |it, factor| exactly(&it * factor))?;
        match product.iter().filter(|it| it.constant().is_none()).map(|it| &it.meaning).collect_vec()[..] {
            [] => sum.intercept = exactly(&sum.intercept + &factor)?,
            [Meaning::Line(line)] => {
                sum.slope = exactly(&sum.slope + &exactly(&line.slope * &factor)?)?;
                sum.intercept = exactly(&sum.intercept + &exactly(&line.intercept * &factor)?)?;
            }
            _ => return Ok(None),
        }
    }
    Ok(Some(sum))
}
