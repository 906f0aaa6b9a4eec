//! The identity that a kernel's method rests on, as formulas that are evaluated on intervals.

use anyhow::{Context, Result};
use itertools::Itertools;
use measure::oracle::Evaluable;
use rug::Float;

use super::expression::Line;
use super::span::{PRECISION, Span, real};
use model::definition::Formula;

/// The function at `c + s t`, which is `s (k + t)`, is the sum of these.
pub type Identity = Vec<Part>;

/// A weight times a function of `t`. Both may use `k`, `c` and `s`.
#[derive(Clone)]
pub struct Part {
    pub weight: Enclosed,
    pub base: Enclosed,
}

#[derive(Clone)]
pub struct Enclosed {
    pub text: String,
    pub uses_t: bool,
    formula: Formula,
}

impl Enclosed {
    pub fn parse(text: &str) -> Result<Self> {
        let parse = |names: [&str; 4]| Formula::parse(text, &names.map(String::from));
        let (formula, with_t_last) = (parse(["t", "k", "c", "s"])?, parse(["k", "c", "s", "t"])?);
        Ok(Self { text: text.to_owned(), uses_t: with_t_last.arguments_used() == 4, formula })
    }

    /// The function that a kernel is to compute, as a formula in `x`.
    pub fn of_x(text: String) -> Result<Self> {
        Ok(Self { formula: Formula::parse(&text, &["x".to_owned()])?, uses_t: true, text })
    }

    /// Its values at `c + s t`, which is where this line is `t`.
    pub fn on_line(&self, line: &Line, t: &Span) -> Result<Span> {
        self.on(&(t - &Span::at(line.intercept.clone())).over(&Span::at(line.slope.clone()))?, &[])
    }

    /// With fewer bits, for which MPFR has a far quicker `erfc`.
    pub fn roughly_on(&self, x: &Span) -> Result<Span> {
        let ends = self.formula.enclose(&[[x.lo.clone(), x.hi.clone()]], 176);
        ends.map(|[lo, hi]| Span { lo, hi }).context("a formula has no enclosure")
    }

    pub fn for_sollya(&self) -> Result<String> {
        self.formula.sollya(&["t", "k", "c", "s"])
    }

    /// Whether it is the same function of `t` on both lines.
    pub fn is_same_on(&self, a: &Line, b: &Line) -> bool {
        match self.formula.arguments_used() {
            0 | 1 => true,
            2 => a.intercept == b.intercept,
            _ => a == b,
        }
    }

    pub fn is_constant(&self) -> bool {
        self.formula.arguments_used() == 0
    }

    /// `place` has `k`, `c` and `s`. Its ends may be infinite, or NaN. Each side of zero is taken on its own, since a
    /// function may turn there.
    pub fn on(&self, t: &Span, place: &[Span]) -> Result<Span> {
        if t.lo < 0 && t.hi > 0 && self.uses_t {
            let side = |end: &Float| self.on(&Span::between(end.clone(), real(0.0)), place);
            return Ok(side(&t.lo)?.hull(&side(&t.hi)?));
        }
        let ends = [t].into_iter().chain(place).map(|it| [it.lo.clone(), it.hi.clone()]).collect_vec();
        let [lo, hi] = self.formula.enclose(&ends, PRECISION).context("a formula has no enclosure")?;
        Ok(Span { lo, hi })
    }
}

/// Whether it agrees with `function` to 100 bits, at the end of `x` where `t`, which is this line, is farther from zero.
pub fn fits(identity: &[Part], function: &Enclosed, x: &Span, line: &Line) -> bool {
    let ends = [&x.lo, &x.hi].map(|end| Span::at(end.clone()));
    let x = ends.iter().max_by_key(|end| line.on(end).abs().hi.as_ord().clone()).expect("there are two");
    let agrees = || {
        let (place, t, mut sum) = (line.inverse()?, line.on(x), Span::of(0.0));
        for Part { weight, base } in identity {
            sum = &sum + &(&weight.on(&t, &place)? * &base.on(&t, &place)?);
        }
        let is_sharp = sum.lo.is_finite() && sum.width() << 100 <= sum.abs().lo;
        anyhow::Ok(is_sharp && sum.meet(&function.on(x, &[])?).is_some())
    };
    agrees().unwrap_or(false)
}
