//! Closed intervals of real numbers. Every operation rounds outward.

use std::ops::{Add, Mul, Neg, Sub};

use anyhow::{Result, ensure};
use rug::Float;
use rug::float::Constant;
use rug::float::Round::{Down, Up};

pub const PRECISION: u32 = 256;

pub fn real(value: f64) -> Float {
    Float::with_val(PRECISION, value)
}

/// The result of an operation, which must need no rounding.
pub fn exactly<T>(operation: T) -> Result<Float>
where
    Float: rug::ops::AssignRound<T, Round = rug::float::Round, Ordering = std::cmp::Ordering>,
{
    let (value, direction) = Float::with_val_round(PRECISION, operation, Down);
    ensure!(direction.is_eq(), "a constant has more than {PRECISION} bits");
    Ok(value)
}

/// The exponent of the last bit that is set. That of zero is above every other.
pub fn last_bit(value: &Float) -> i32 {
    let Some(exponent) = value.get_exp() else { return i32::MAX / 4 };
    // SAFETY: it only reads a valid number.
    exponent - unsafe { gmp_mpfr_sys::mpfr::min_prec(value.as_raw()) } as i32
}

/// `floor(log2 |value|)`, for a value that is not zero.
pub fn binade(value: &Float) -> i32 {
    value.get_exp().map_or(i32::MIN / 4, |exponent| exponent - 1)
}

/// Or the negative of one.
pub fn is_power_of_two(value: &Float) -> bool {
    binade(value) == last_bit(value)
}

/// Exact, and as both Gappa and Sollya read it.
pub fn literal(value: &Float) -> String {
    if value.is_zero() {
        return "0".to_owned();
    }
    let (is_negative, digits, exponent) = value.to_sign_string_exp(16, None);
    let sign = if is_negative { "-" } else { "" };
    format!("{sign}0x0.{}p{}", digits.trim_end_matches('0'), 4 * exponent.expect("it is finite"))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub lo: Float,
    pub hi: Float,
}

impl Span {
    pub fn at(value: Float) -> Self {
        Self { lo: value.clone(), hi: value }
    }

    pub fn of(value: f64) -> Self {
        Self::at(real(value))
    }

    pub fn between(a: Float, b: Float) -> Self {
        if a <= b { Self { lo: a, hi: b } } else { Self { lo: b, hi: a } }
    }

    /// From `-radius` to `radius`.
    pub fn within(radius: Float) -> Self {
        Self { lo: -radius.clone(), hi: radius }
    }

    /// The nearest `f64` outside it on each side.
    pub fn ends(&self) -> [f64; 2] {
        [self.lo.to_f64_round(Down), self.hi.to_f64_round(Up)]
    }

    pub fn of_ends([lo, hi]: [f64; 2]) -> Self {
        Self { lo: real(lo), hi: real(hi) }
    }

    /// It holds every number whose nearest `f64` has these ends.
    pub fn rounding_to([lo, hi]: [f64; 2]) -> Self {
        Self { lo: (real(lo) + lo.next_down()) >> 1, hi: (real(hi) + hi.next_up()) >> 1 }
    }

    pub fn pi() -> Self {
        Self::of_constant(Constant::Pi)
    }

    pub fn ln_2() -> Self {
        Self::of_constant(Constant::Log2)
    }

    fn of_constant(constant: Constant) -> Self {
        let end = |direction| Float::with_val_round(PRECISION, constant, direction).0;
        Self { lo: end(Down), hi: end(Up) }
    }

    pub fn hull(mut self, other: &Self) -> Self {
        self.lo.min_mut(&other.lo);
        self.hi.max_mut(&other.hi);
        self
    }

    pub fn meet(&self, other: &Self) -> Option<Self> {
        let (lo, hi) = (self.lo.clone().max(&other.lo), self.hi.clone().min(&other.hi));
        (lo <= hi).then_some(Self { lo, hi })
    }

    pub fn is_point(&self) -> bool {
        self.lo == self.hi
    }

    pub fn is_zero(&self) -> bool {
        self.lo.is_zero() && self.hi.is_zero()
    }

    pub fn holds_zero(&self) -> bool {
        self.lo <= 0 && self.hi >= 0
    }

    pub fn middle(&self) -> Float {
        (self.lo.clone() + &self.hi) >> 1
    }

    /// Its middle, and how far it reaches from there.
    pub fn centred(&self) -> [Self; 2] {
        let middle = Self::at(self.middle());
        let reach = (self - &middle).most();
        [middle, reach]
    }

    /// It is cut at zero if it holds that, and in the middle binade if it has many.
    pub fn halves(&self) -> [Self; 2] {
        let Self { lo, hi } = self.abs();
        let cut = match () {
            _ if self.lo < 0 && self.hi > 0 => real(0.0),
            _ if lo.is_zero() || binade(&hi) - binade(&lo) < 3 => self.middle(),
            _ => (real(1.0) << binade(&lo).midpoint(binade(&hi))).copysign(&self.middle()),
        };
        [Self { lo: self.lo.clone(), hi: cut.clone() }, Self { lo: cut, hi: self.hi.clone() }]
    }

    pub fn width(&self) -> Float {
        self.hi.clone() - &self.lo
    }

    /// The magnitudes of its members.
    pub fn abs(&self) -> Self {
        let ends = Self::between(self.lo.clone().abs(), self.hi.clone().abs());
        if self.lo < 0 && self.hi > 0 { Self { lo: real(0.0), ..ends } } else { ends }
    }

    /// Its largest magnitude.
    pub fn most(&self) -> Self {
        Self::at(self.abs().hi)
    }

    pub fn least(&self) -> Self {
        Self::at(self.abs().lo)
    }

    pub fn ldexp(&self, exponent: i32) -> Self {
        Self { lo: self.lo.clone() << exponent, hi: self.hi.clone() << exponent }
    }

    pub fn over(&self, divisor: &Self) -> Result<Self> {
        ensure!(divisor.lo > 0 || divisor.hi < 0, "a divisor may be zero");
        let inverse = |end: &Float, direction| Float::with_val_round(PRECISION, end.recip_ref(), direction).0;
        Ok(self * &Self { lo: inverse(&divisor.hi, Down), hi: inverse(&divisor.lo, Up) })
    }

    /// The largest magnitude of their quotient.
    pub fn share_of(&self, whole: &Self) -> f64 {
        self.over(whole).map_or(f64::INFINITY, |it| it.most().ends()[1])
    }

    pub fn sqrt(&self) -> Result<Self> {
        ensure!(self.lo > 0, "the number under a root may not be positive");
        let root = |end: &Float, direction| Float::with_val_round(PRECISION, end.sqrt_ref(), direction).0;
        Ok(Self { lo: root(&self.lo, Down), hi: root(&self.hi, Up) })
    }

    pub fn powi(&self, power: i32) -> Result<Self> {
        let product = (0..power.abs()).fold(Self::of(1.0), |product, _| &product * self);
        if power < 0 { Self::of(1.0).over(&product) } else { Ok(product) }
    }
}

impl Add for &Span {
    type Output = Span;

    fn add(self, other: Self) -> Span {
        let sum = |a: &Float, b: &Float, direction| Float::with_val_round(PRECISION, a + b, direction).0;
        Span { lo: sum(&self.lo, &other.lo, Down), hi: sum(&self.hi, &other.hi, Up) }
    }
}

impl Neg for &Span {
    type Output = Span;

    fn neg(self) -> Span {
        Span { lo: -self.hi.clone(), hi: -self.lo.clone() }
    }
}

impl Sub for &Span {
    type Output = Span;

    fn sub(self, other: Self) -> Span {
        self + &-other
    }
}

impl Mul for &Span {
    type Output = Span;

    fn mul(self, other: Self) -> Span {
        let product = |a: &Float, b: &Float, direction| Float::with_val_round(PRECISION, a * b, direction).0;
        // Times a number, the ends keep their order or swap it.
        let times = |factor: &Float| {
            let (lo, hi) = if *factor < 0 { (&self.hi, &self.lo) } else { (&self.lo, &self.hi) };
            Span { lo: product(lo, factor, Down), hi: product(hi, factor, Up) }
        };
        match () {
            _ if other.is_point() => times(&other.lo),
            _ if self.is_point() => other * self,
            _ => times(&other.lo).hull(&times(&other.hi)),
        }
    }
}
