//! An oracle that is written as a formula, such as `x * normcdf(x)`, so that a new function needs no code here.
//!
//! It is evaluated in interval arithmetic, at a precision that doubles until the interval decides the result.

mod elementary;
mod enclosure;
mod estimate;
mod latex;
mod parser;
mod rewrite;
mod sollya;

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use itertools::Itertools;
use rug::Float;
use rug::float::{Constant, Round};

use self::enclosure::Enclosure;
use super::Oracle;
use crate::number::{Exact, PRECISION, Type};

const FIRST_PRECISION: u32 = 192;
/// An interval must be this many bits narrower than its ends, so that an error's digits do not depend on the precision.
const TIGHT: u32 = 150;
/// A value this many bits under the least subnormal number is as good as an underflow, whatever its digits.
const VANISHING: i32 = 100;
/// From this exponent on, the error of any finite result counts as infinite.
const OVERFLOWING: i32 = 2200;

/// Enough for the fourth power of the least subnormal number to count beside 1: in f64, and in the other types.
const DOUBLINGS: [u32; 2] = [5, 3];

static EVALUATIONS: AtomicU64 = AtomicU64::new(0);

#[derive(Clone)]
pub struct Formula {
    written: Node,
    /// The same function, in a form that is easier to decide.
    rewritten: Node,
}

#[derive(Clone)]
enum Node {
    Argument(usize),
    /// A decimal, which is taken exactly.
    Number(String),
    Pi,
    Negated(Box<Self>),
    Call(Oracle, Box<Self>),
    Operation(Operator, Box<[Self; 2]>),
    /// The third if the first is less than the second, or perhaps equal to it, and otherwise the fourth.
    Choice {
        or_equal: bool,
        parts: Box<[Self; 4]>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Max,
    Min,
    Hypot,
    Atan2,
    LogAddExp,
}

impl Formula {
    /// Raise it after mending a fault in how formulas are evaluated, so that their records are measured again.
    pub const REVISION: u32 = 1;

    pub fn parse(text: &str, arguments: &[String]) -> Result<Self> {
        let written = parser::parse(text, arguments)?;
        Ok(Self { rewritten: rewrite::rewrite(&written), written })
    }

    /// One more than the place of the last argument that it uses.
    pub fn arguments_used(&self) -> usize {
        let used = |node: &Node| if let Node::Argument(index) = node { index + 1 } else { 0 };
        self.written.nodes().into_iter().map(used).max().unwrap_or(0)
    }

    /// Whether it may swing too often for any polynomial to follow it.
    pub fn is_periodic(&self) -> bool {
        use Oracle::*;
        let swings = |node: &Node| matches!(node, Node::Call(Sin | Cos | Tan | Sinpi | Cospi | Tanpi | J0 | J1, _));
        self.written.nodes().into_iter().any(swings)
    }

    pub fn latex(&self, arguments: &[String]) -> String {
        latex::latex(&self.written, arguments)
    }

    pub fn sollya(&self, arguments: &[&str]) -> Result<String> {
        sollya::sollya(&self.written, arguments)
    }

    /// How many values this process has asked of any formula.
    pub fn evaluations() -> u64 {
        EVALUATIONS.load(Ordering::Relaxed)
    }

    /// Its value to a relative `tolerance`, if f64 arithmetic can give that. It is quick, and not rigorous.
    pub fn estimate(&self, arguments: &[f64], tolerance: f64) -> Option<f64> {
        estimate::estimate(&self.rewritten, arguments, tolerance)
    }

    /// Its exact value, twice. Where no precision tells which side of a tie, a power of two or zero it lies on, the two
    /// are those sides, the one nearer zero first.
    ///
    /// `None` if it has no value, as `0 / 0` has not, or if no precision gives a narrow interval.
    pub fn value(&self, ty: Type, arguments: &[f64]) -> Option<[Exact; 2]> {
        EVALUATIONS.fetch_add(1, Ordering::Relaxed);
        let mut narrowest = None;
        for enclosure in self.enclosures(ty, arguments) {
            narrowest = sides(ty, &enclosure).or(narrowest);
            let alike = |[a, b]: &[Exact; 2]| (a.correct, a.ulp_exponent(ty)) == (b.correct, b.ulp_exponent(ty));
            if let Some([value, _]) = narrowest.filter(alike) {
                let other = (value.hi == 0.0).then(|| self.zero_by_convention(ty, arguments)).flatten();
                return Some([value, other.map_or(value, |zero| Exact::from_f64(ty, zero))]);
            }
        }
        narrowest
    }

    /// At ever higher precisions.
    fn enclosures(&self, ty: Type, arguments: &[f64]) -> impl Iterator<Item = Enclosure> {
        let enclosures = (0..=DOUBLINGS[usize::from(ty != Type::F64)]).map(|doubling| {
            let precision = FIRST_PRECISION << doubling;
            self.rewritten.at(&|index| Enclosure::Exactly(Float::with_val(precision, arguments[index])), precision)
        });
        enclosures.take_while(|it| !matches!(it, Enclosure::Indeterminate))
    }

    /// The sign that C would give an exact zero of this function, however it was written: +0 at a root, and at an
    /// argument of ±0 the sign of the values on that side, or else the argument's own.
    fn zero_by_convention(&self, ty: Type, arguments: &[f64]) -> Option<f64> {
        arguments.iter().all(|it| it.is_finite()).then_some(())?;
        let Some(place) = arguments.iter().positions(|&it| it == 0.0).at_most_one().ok()? else { return Some(0.0) };
        let mut beside = arguments.to_vec();
        beside[place] = ty.value(1).copysign(arguments[place]);
        let sign = |enclosure: Enclosure| {
            let (lo, hi) = enclosure.ends().filter(|_| !enclosure.straddles_zero())?;
            Some(if *lo < 0 {
                -1.0
            } else if *hi > 0 {
                1.0
            } else {
                arguments[place]
            })
        };
        Some(0_f64.copysign(self.enclosures(ty, &beside).find_map(sign).unwrap_or(arguments[place])))
    }

    /// The ends of an interval that holds its values while each argument is between two ends. That takes in the ends
    /// themselves wherever it is continuous.
    pub fn enclose(&self, arguments: &[[Float; 2]], precision: u32) -> Option<[Float; 2]> {
        let argument = |index: usize| match arguments[index].clone() {
            [lo, hi] if lo == hi => Enclosure::Exactly(lo),
            [lo, hi] => Enclosure::between(lo, hi),
        };
        self.written.at(&argument, precision).ends().map(|(lo, hi)| [lo.clone(), hi.clone()])
    }
}

/// The two ends of an enclosure, the one nearer zero first, if it is too narrow for an error to tell them apart.
fn sides(ty: Type, enclosure: &Enclosure) -> Option<[Exact; 2]> {
    let (lo, hi) = enclosure.ends()?;
    let cut = |value: &Float, is_inexact: bool| {
        let (short, direction) = Float::with_val_round(PRECISION, value, Round::Zero);
        Exact::new(ty, short, is_inexact || direction.is_ne())
    };
    let (near, far) = if hi.is_sign_negative() { (hi, lo) } else { (lo, hi) };
    let least = ty.min_exponent() - ty.fraction_bits() as i32;
    let vanishes = |end: &Float| end.get_exp().is_some_and(|exponent| exponent < least - VANISHING);
    let underflowed = |end: &Float| cut(&Float::new(PRECISION).copysign(end), true);
    match enclosure {
        _ if enclosure.straddles_zero() => (vanishes(lo) && vanishes(hi)).then(|| [hi, lo].map(underflowed)),
        _ if vanishes(far) => Some([underflowed(far); 2]),
        Enclosure::Exactly(value) => Some([cut(value, false); 2]),
        _ if near.get_exp() > Some(OVERFLOWING) => Some([cut(near, true); 2]),
        _ if (far.clone() - near).abs() > near.clone().abs() >> TIGHT => None,
        _ => {
            // The end itself is not among the values.
            let mut inside = far.clone();
            inside.next_toward(near);
            Some([near, &inside].map(|end| cut(end, true)))
        }
    }
}

impl Node {
    fn call(function: Oracle, operand: Self) -> Self {
        Self::Call(function, Box::new(operand))
    }

    fn operation(operator: Operator, left: Self, right: Self) -> Self {
        Self::Operation(operator, Box::new([left, right]))
    }

    fn number(value: u32) -> Self {
        Self::Number(value.to_string())
    }

    fn is_number(&self, value: f64) -> bool {
        // A longer decimal may only round to it.
        matches!(self, Self::Number(text) if text.len() < 10 && text.parse() == Ok(value))
    }

    /// Itself, and all that it is made of.
    fn nodes(&self) -> Vec<&Self> {
        let parts = match self {
            Self::Argument(_) | Self::Number(_) | Self::Pi => &[],
            Self::Negated(operand) | Self::Call(_, operand) => std::slice::from_ref(&**operand),
            Self::Operation(_, operands) => &operands[..],
            Self::Choice { parts, .. } => &parts[..],
        };
        parts.iter().flat_map(Self::nodes).chain([self]).collect()
    }

    fn at(&self, argument: &dyn Fn(usize) -> Enclosure, precision: u32) -> Enclosure {
        let of = |node: &Self| node.at(argument, precision);
        match self {
            Self::Argument(index) => argument(*index),
            Self::Number(text) => {
                let decimal = Float::parse(text).expect("the parser has read it");
                Enclosure::of_rounded(Float::with_val_round(precision, decimal, Round::Zero))
            }
            Self::Pi => Enclosure::of_rounded(Float::with_val_round(precision, Constant::Pi, Round::Zero)),
            Self::Negated(operand) => -of(operand),
            Self::Call(function, operand) => elementary::call(*function, of(operand)),
            Self::Operation(operator, operands) => elementary::operate(*operator, of(&operands[0]), of(&operands[1])),
            Self::Choice { or_equal, parts } => match of(&parts[0]).precedes(of(&parts[1]), *or_equal) {
                Ok(is_less) => of(&parts[if is_less { 2 } else { 3 }]),
                Err(doubt) => doubt,
            },
        }
    }
}
