//! What a person supplies for a function's proofs: the file `NAME.proof.toml` beside its kernel.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rug::Float;
use serde::Deserialize;
use toml::Spanned;

use super::span::{Line, PRECISION, Span, real};
use crate::number::{Interval, Type};
use crate::oracle::Formula;
use crate::support::files::Source;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    inputs: Option<Spanned<String>>,
    identity: Vec<[Spanned<String>; 2]>,
    case: Vec<CaseEntry>,
    rounding_test: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseEntry {
    inputs: Spanned<String>,
    ulp: f64,
}

pub struct Hints {
    /// Every finite number, unless the file names fewer.
    pub inputs: Interval,
    /// The function at `c + s t`, which is `s (k + t)`, is the sum of these.
    pub identity: Vec<Part>,
    /// In order, and with no gap.
    pub cases: Vec<Case>,
    /// The inputs whose `nearest` result rests on the first rounding test.
    pub rounding_test: Option<Interval>,
}

/// A weight, which may use `k`, `c` and `s`, times a function of `t`, which may too.
pub struct Part {
    pub weight: Enclosed,
    pub base: Enclosed,
    /// As Sollya reads it too.
    pub base_text: String,
}

#[derive(Clone, Copy)]
pub struct Case {
    pub inputs: Interval,
    /// What is claimed of them.
    pub ulp: f64,
}

/// A formula in `t`, `k`, `c` and `s`, which is evaluated on intervals.
pub struct Enclosed(Formula);

impl Enclosed {
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self(Formula::parse(text, &["t", "k", "c", "s"].map(String::from))?))
    }

    /// Whether it is the same function of `t` on both lines.
    pub fn is_same_on(&self, a: &Line, b: &Line) -> bool {
        match self.0.arguments_used() {
            0 | 1 => true,
            2 => a.intercept == b.intercept,
            _ => a == b,
        }
    }

    pub fn is_constant(&self) -> bool {
        self.0.arguments_used() == 0
    }

    /// Its ends may be infinite, or NaN. Each side of zero is taken on its own, since a function may turn there.
    pub fn on(&self, arguments: &[&Span]) -> Result<Span> {
        if let [t, others @ ..] = arguments
            && t.lo < 0
            && t.hi > 0
        {
            let side = |end: &Float| self.on(&[&[&Span::between(end.clone(), real(0.0))], others].concat());
            return Ok(side(&t.lo)?.hull(&side(&t.hi)?));
        }
        let ends = arguments.iter().map(|it| [it.lo.clone(), it.hi.clone()]).collect_vec();
        let [lo, hi] = self.0.enclose(&ends, PRECISION).context("a formula has no enclosure")?;
        Ok(Span { lo, hi })
    }
}

impl Hints {
    /// Whether the identity agrees with `function` at both ends of `x`, where `t` is this line.
    pub fn identity_fits(&self, function: &Enclosed, x: &Span, line: &Line) -> bool {
        let fits_at = |x: Span| {
            let ([k, c, s], t) = (line.inverse()?, line.on(&x));
            let add = |sum: Span, part: &Part| {
                anyhow::Ok(&sum + &(&part.weight.on(&[&t, &k, &c, &s])? * &part.base.on(&[&t, &k, &c, &s])?))
            };
            let sum = self.identity.iter().try_fold(Span::of(0.0), add)?;
            anyhow::Ok(sum.lo.is_finite() && sum.hi.is_finite() && sum.meet(&function.on(&[&x])?).is_some())
        };
        [&x.lo, &x.hi].into_iter().all(|end| fits_at(Span::at(end.clone())).unwrap_or(false))
    }

    pub fn parse(source: &Source) -> Result<Self> {
        let file: File = source.toml()?;
        let interval = |text| source.convert(text, |text: &String| Interval::parse(Type::F64, text));
        let formula = |text| source.convert(text, |text: &String| Enclosed::parse(text));
        let finite = Interval::finite(Type::F64);
        let within_finite = |text| interval(text)?.intersect(finite).context("a range has no finite number");
        let inputs = file.inputs.as_ref().map_or(Ok(finite), within_finite)?;

        let (mut cases, mut next) = (Vec::new(), inputs.lo);
        for entry in &file.case {
            let own = within_finite(&entry.inputs)?;
            if own.lo > next {
                let gap = Interval { lo: next, hi: own.lo - 1 }.text(Type::F64);
                return Err(source.blame(entry.inputs.span(), format!("no case before this one covers {gap}")));
            }
            cases.extend(own.intersect(Interval { lo: next, ..inputs }).map(|inputs| Case { inputs, ulp: entry.ulp }));
            next = next.max(own.hi + 1);
        }
        ensure!(
            next > inputs.hi,
            "{}: no case covers {}",
            source.name,
            Interval { lo: next, ..inputs }.text(Type::F64)
        );

        let parts = file.identity.iter().map(|[weight, base]| {
            anyhow::Ok(Part { weight: formula(weight)?, base: formula(base)?, base_text: base.get_ref().clone() })
        });
        let rounding_test = file.rounding_test.as_ref().map(within_finite).transpose()?;
        Ok(Self { inputs, identity: parts.try_collect()?, cases, rounding_test })
    }
}
