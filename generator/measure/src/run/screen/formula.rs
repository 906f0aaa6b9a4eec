//! Screens from the `libm` crate's f64 functions, where no polynomial will do. f64 has bits to spare for a narrow type.

use std::sync::LazyLock;

use super::{UNKNOWN, Values};
use model::definition::Oracle;
use model::number::Type;

/// Overflow in f64 is not a pole, and underflow is not an exact zero.
const HUGE: f64 = 1e300;
const TINY: f64 = 1e-300;

pub type Unary = fn(f64) -> Values;

/// For the binade of `x`, if the function has a zero or a pole every few numbers there.
pub fn unary(oracle: Oracle, x: f64) -> Option<Unary> {
    // From 2^24 on, every f32 is an even integer.
    let (is_among_poles, is_among_turns) = (x.is_finite() && x <= -16.0, (4.0..16_777_216.0).contains(&x.abs()));
    Some(match oracle {
        Oracle::Digamma if is_among_poles && x > -16_777_216.0 => |x| [reflected_digamma(x), 0.0],
        Oracle::Lgamma if is_among_poles => |x| [libm::lgamma(x), 0.0],
        Oracle::Tgamma if is_among_poles => |x| match libm::tgamma(x) {
            value if value.abs() < TINY => [TINY.copysign(if x.floor() % 2.0 == 0.0 { 1.0 } else { -1.0 }), 0.0],
            value => [value, 0.0],
        },
        Oracle::Sinpi if is_among_turns => |x| [sinpi(x), 0.0],
        Oracle::Cospi if is_among_turns => |x| [cospi(x), 0.0],
        Oracle::Sincospi if is_among_turns => |x| [sinpi(x), cospi(x)],
        Oracle::Tanpi if is_among_turns => |x| [sinpi(x) / cospi(x), 0.0],
        _ => return None,
    })
}

/// For an `f32` from 4 on, so that every sum here is exact.
fn sinpi(x: f64) -> f64 {
    let whole = (x.abs() + 0.5) as i64;
    let sin = libm::sin(std::f64::consts::PI * (x.abs() - whole as f64));
    (if whole % 2 == 0 { sin } else { 0.0 - sin }) * x.signum()
}

fn cospi(x: f64) -> f64 {
    sinpi(x.abs() + 0.5)
}

/// `digamma(1 - x) - pi cot(pi x)`, with the asymptotic series for the first term. Near a zero the two cancel.
fn reflected_digamma(x: f64) -> f64 {
    let (y, sin) = (1.0 - x, sinpi(x));
    let series = [132.0, -240.0, 252.0, -120.0, 12.0].iter().fold(0.0, |sum, divisor| (sum + 1.0 / divisor) / (y * y));
    let smooth = libm::log(y) - 0.5 / y - series;
    match smooth - std::f64::consts::PI * cospi(x) / sin {
        _ if sin == 0.0 => f64::NAN,
        value if value.abs() < smooth / 128.0 => UNKNOWN,
        value => value,
    }
}

/// A 16-bit number, with the functions of it that the formulas need.
struct Prepared {
    value: f64,
    log: f64,
    exp: f64,
    sin: f64,
    cos: f64,
}

/// A function of two 16-bit arguments.
pub struct Binary {
    numbers: &'static [Prepared],
    formula: fn(&Prepared, &Prepared) -> Values,
}

impl Binary {
    #[inline]
    pub fn at(&self, x: u64, y: u64) -> Values {
        (self.formula)(&self.numbers[x as usize], &self.numbers[y as usize])
    }
}

fn binary_formula(oracle: Oracle) -> Option<fn(&Prepared, &Prepared) -> Values> {
    Some(match oracle {
        Oracle::Atan2 => atan2,
        Oracle::Atan2pi => |y, x| [atan2(y, x)[0] / std::f64::consts::PI, 0.0],
        Oracle::Cexp => cexp,
        Oracle::Hypot => hypot,
        Oracle::Pow => pow,
        Oracle::Rhypot => |x, y| [1.0 / hypot(x, y)[0], 0.0],
        _ => return None,
    })
}

pub fn has_binary_formula(oracle: Oracle) -> bool {
    binary_formula(oracle).is_some()
}

pub fn binary(oracle: Oracle, ty: Type) -> Option<Binary> {
    static F16: LazyLock<Vec<Prepared>> = LazyLock::new(|| prepare(Type::F16));
    static BF16: LazyLock<Vec<Prepared>> = LazyLock::new(|| prepare(Type::Bf16));
    Some(Binary { formula: binary_formula(oracle)?, numbers: if ty == Type::F16 { &F16 } else { &BF16 } })
}

fn prepare(ty: Type) -> Vec<Prepared> {
    let prepared = |value: f64| {
        let exp = if value.is_finite() { libm::exp(value).clamp(TINY * 1e40, HUGE) } else { libm::exp(value) };
        Prepared { value, log: libm::log(value.abs()), exp, sin: libm::sin(value), cos: libm::cos(value) }
    };
    (0..1 << 16).map(|bits| prepared(ty.value(bits))).collect()
}

fn atan2(y: &Prepared, x: &Prepared) -> Values {
    [libm::atan2(y.value, x.value), 0.0]
}

fn hypot(x: &Prepared, y: &Prepared) -> Values {
    let (x, y) = (x.value, y.value);
    [if x.is_infinite() || y.is_infinite() { f64::INFINITY } else { (x * x + y * y).sqrt() }, 0.0]
}

fn pow(x: &Prepared, y: &Prepared) -> Values {
    if !x.log.is_finite() || !y.value.is_finite() {
        return [libm::pow(x.value, y.value), 0.0];
    }
    // Every 16-bit number from 2^11 on is an even integer.
    let whole = y.value.clamp(-2048.0, 2048.0) as i32;
    let sign = match x.value > 0.0 {
        true => 1.0,
        false if y.value.abs() < 2048.0 && f64::from(whole) != y.value => return [f64::NAN, 0.0],
        false => f64::from(1 - 2 * (whole & 1)),
    };
    let magnitude = match y.value * x.log {
        exponent if exponent > 690.0 => HUGE,
        exponent if exponent < -690.0 => TINY,
        // The product's rounding would cost too much here.
        exponent if exponent.abs() > 200.0 => libm::pow(x.value.abs(), y.value),
        exponent => libm::exp(exponent),
    };
    [sign * magnitude, 0.0]
}

fn cexp(x: &Prepared, y: &Prepared) -> Values {
    match (x.value, y.value) {
        (_, 0.0) => [x.exp, y.value],
        (_, angle) if angle.is_finite() => [x.exp * y.cos, x.exp * y.sin],
        (size, _) if size.is_infinite() => [UNKNOWN; 2],
        _ => [f64::NAN; 2],
    }
}
