//! The exact value of each function, from MPFR and MPC.

mod exact;
mod verdict;

use std::cmp::Ordering;

use rug::float::Round;
use rug::ops::PowAssignRound;
use rug::{Complex, Float};
use ulpwise::registry::Signature;

pub use exact::Exact;
pub use verdict::{Metric, Truth, Verdict};

use crate::names::named_enum;
use crate::number::{Row, Type};

/// MPFR rounds correctly at any precision and says whether it was exact, so this only sets how finely an error is known.
pub const PRECISION: u32 = 120;

macro_rules! oracles {
    ($($variant:ident = $name:literal $method:ident,)*) => {
        named_enum! {
            /// What a spec's `oracle` may name.
            pub enum Oracle ("oracle") {
                $($variant = $name,)*
                Cexp = "cexp", Hypot = "hypot", Lgamma = "lgamma", Pow = "pow", Sigmoid = "sigmoid", Sincos = "sincos",
            }
        }

        impl Oracle {
            /// The MPFR function, if this is one with a single argument and result.
            fn plain(self) -> Option<fn(&mut Float, Round) -> Ordering> {
                match self {
                    $(Self::$variant => Some(Float::$method),)*
                    _ => None,
                }
            }
        }
    };
}

oracles! {
    Acos = "acos" acos_round,
    Acosh = "acosh" acosh_round,
    Asin = "asin" asin_round,
    Asinh = "asinh" asinh_round,
    Atan = "atan" atan_round,
    Atanh = "atanh" atanh_round,
    Cbrt = "cbrt" cbrt_round,
    Cos = "cos" cos_round,
    Cosh = "cosh" cosh_round,
    Erf = "erf" erf_round,
    Erfc = "erfc" erfc_round,
    Exp = "exp" exp_round,
    Exp10 = "exp10" exp10_round,
    Exp2 = "exp2" exp2_round,
    Expm1 = "expm1" exp_m1_round,
    J0 = "j0" j0_round,
    Log = "log" ln_round,
    Log10 = "log10" log10_round,
    Log1p = "log1p" ln_1p_round,
    Log2 = "log2" log2_round,
    Sin = "sin" sin_round,
    Sinh = "sinh" sinh_round,
    Sqrt = "sqrt" sqrt_round,
    Tan = "tan" tan_round,
    Tanh = "tanh" tanh_round,
    Tgamma = "tgamma" gamma_round,
}

impl Oracle {
    pub fn signature(self) -> Signature {
        match self {
            Self::Hypot | Self::Pow => Signature::Binary,
            Self::Sincos => Signature::Pair,
            Self::Cexp => Signature::Complex,
            _ => Signature::Unary,
        }
    }

    pub fn truth(self, ty: Type, input: Row) -> Truth {
        let argument = |column: usize| Float::with_val(PRECISION, ty.value(input[column]));
        let exact = |value, direction: Ordering| Exact::new(ty, value, direction.is_ne());
        let mut x = argument(0);
        let direction = match self {
            Self::Sincos => {
                let mut cos = Float::new(PRECISION);
                let (sin_direction, cos_direction) = x.sin_cos_round(&mut cos, Round::Zero);
                return Truth::new(ty, input, &[exact(x, sin_direction), exact(cos, cos_direction)]);
            }
            Self::Cexp => {
                // Past this the parts overflow or vanish in every type, and MPC would leave its exponent range.
                let x = if x.is_finite() { x.clamp(&-1e5, &1e5) } else { x };
                let mut z = Complex::from((x, argument(1)));
                let (re_direction, im_direction) = z.exp_round((Round::Zero, Round::Zero));
                let (re, im) = z.into_real_imag();
                return Truth::new(ty, input, &[exact(re, re_direction), exact(im, im_direction)]).complex();
            }
            Self::Hypot => x.hypot_round(&argument(1), Round::Zero),
            Self::Pow => x.pow_assign_round(&argument(1), Round::Zero),
            Self::Lgamma => x.ln_abs_gamma_round(Round::Zero).1,
            Self::Sigmoid => sigmoid(&mut x),
            plain => plain.plain().expect("every other oracle is plain")(&mut x, Round::Zero),
        };
        Truth::new(ty, input, &[exact(x, direction)])
    }
}

/// `1 / (1 + e^-x)`, which cannot cancel. The precision rises until a lower and an upper bound round alike.
fn sigmoid(x: &mut Float) -> Ordering {
    let is_exact = !x.is_normal();
    // Past these the result is the same in every type, and deciding it would take as many bits as `x` is large.
    let minus_x = -if is_exact { x.clone() } else { x.clone().clamp(&-1e5, &1e3) };
    let mut precision = PRECISION + 32;
    loop {
        let [below, above] = [(Round::Up, Round::Down), (Round::Down, Round::Up)].map(|(inner, outer)| {
            let exp = Float::with_val_round(precision, minus_x.exp_ref(), inner).0;
            let mut bound = Float::with_val_round(precision, &exp + 1, inner).0;
            bound.recip_round(outer);
            if !is_exact && outer == Round::Up {
                // The true value is irrational, so it lies strictly below.
                bound.next_down();
            }
            Float::with_val_round(PRECISION, bound, Round::Zero).0
        });
        if is_exact || below == above {
            *x = below;
            return if is_exact { Ordering::Equal } else { Ordering::Less };
        }
        precision *= 2;
    }
}
