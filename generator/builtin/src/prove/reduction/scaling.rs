//! A result that is a core's times powers of two. That changes no error in ULP while it is normal, so one core serves
//! every such scale. An infinite result counts as `2^1024`, and so is no further off than what has overflowed.

use anyhow::{Result, ensure};
use itertools::Itertools;
use ulpwise::registry::Operation;

use super::cores::{Core, Edge};
use crate::prove::expression::Words;
use crate::prove::identity::Enclosed;
use crate::prove::ranges::Ranges;
use crate::prove::span::{Span, binade, is_power_of_two, real};
use crate::prove::steps::operands_of;

/// A core that is within an ULP of its function is far within this share of it.
const NEAR: f64 = 1e-12;

pub struct Scaling {
    /// The step that is scaled.
    pub value: usize,
    /// 1, or -1 if it is negated too.
    pub sign: f64,
    /// In their order.
    factors: Vec<f64>,
}

impl Scaling {
    pub fn of_result(ranges: &mut Ranges) -> Self {
        let program = ranges.program;
        let mut scaling = Self { value: program.results[0], sign: 1.0, factors: Vec::new() };
        loop {
            let value = ranges.chosen(scaling.value).unwrap_or(scaling.value);
            let product = operands_of(program, value, Operation::Mul).and_then(|operands| {
                let factor = ranges.constant(operands[1]).map(f64::from_bits)?;
                (factor.is_normal() && is_power_of_two(&real(factor))).then_some((operands[0], factor))
            });
            let Some((source, factor)) = product.or_else(|| ranges.flipped(value)) else {
                return Self { value, ..scaling };
            };
            (scaling.value, scaling.sign) = (source, scaling.sign * factor.signum());
            scaling.factors.splice(..0, Some(factor.abs()).filter(|&it| it != 1.0));
        }
    }

    pub fn exponent(&self) -> i32 {
        self.factors.iter().map(|&it| binade(&real(it))).sum()
    }

    /// Whether these values, and any near them, are scaled with no rounding and no overflow.
    pub fn is_exact(&self, values: &Span) -> bool {
        self.products(values).iter().all(is_normal)
    }

    /// The range of each, from the value itself on, where that is near these.
    fn products(&self, values: &Span) -> Vec<Span> {
        let mut products = vec![values * &Span::of_ends([1.0 - NEAR, 1.0 + NEAR])];
        self.factors.iter().for_each(|&it| products.push(&products[products.len() - 1] * &Span::of(it)));
        products
    }

    /// The kernel is as accurate as these, where this core gives the value that it scales.
    pub fn cores(&self, core: Core) -> Result<Vec<Core>> {
        let function = Enclosed::of_x(core.function.clone())?;
        let mut products = self.products(&function.on(&core.words.t, &[])?);
        let last = products.pop().expect("the value is there");
        ensure!(products.iter().all(is_normal), "a product before the last may be rounded");
        if last.lo < f64::MIN_POSITIVE {
            return Ok(vec![Core { edge: Some(Edge::Underflow), ..core }]);
        }
        let top_binade = 1023 - self.exponent();
        let past_overflow = Span::of_ends([1.0, 1.0 + NEAR]).ldexp(top_binade + 1);
        let top = where_within(&function, &core.words.t, &past_overflow)?.map(|t| Core {
            words: Words { t, ..core.words.clone() },
            edge: Some(Edge::Overflow { top_binade }),
            ..core.clone()
        });
        Ok([core].into_iter().chain(top).collect())
    }
}

fn is_normal(values: &Span) -> bool {
    values.lo >= f64::MIN_POSITIVE && values.hi <= f64::MAX
}

/// It holds every `t` of these at which the function has one of those values, and little more.
fn where_within(function: &Enclosed, t: &Span, values: &Span) -> Result<Option<Span>> {
    let own = function.on(t, &[])?;
    if own.meet(values).is_none() || own.width() < values.width() {
        return Ok(own.meet(values).map(|_| t.clone()));
    }
    let sides: Vec<_> = t.halves().iter().map(|half| where_within(function, half, values)).try_collect()?;
    Ok(sides.into_iter().flatten().reduce(|all, side| all.hull(&side)))
}
