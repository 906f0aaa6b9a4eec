//! Each real function in terms of MPFR's.

use std::cmp::Ordering::{self, Equal};

use rug::float::Round::Zero;
use rug::ops::{
    AddAssignRound, AssignRound, DivAssignRound, MulAssignRound, PowAssignRound, RemAssignRound, SubAssignRound,
};
use rug::{Assign, Float};

use super::{activations, composed};
use crate::oracle::{Exact, PRECISION};
use model::definition::Oracle;
use model::number::{Rounding, Row, Shape, Type};

/// It replaces its argument by the result, rounded toward zero, and says whether that is exact.
pub type Unary = fn(&mut Float) -> Ordering;

/// The function that `rint` is in a rounding mode.
pub fn rint_in(rounding: Rounding) -> Oracle {
    match rounding {
        Rounding::Nearest => Oracle::Rint,
        Rounding::Up => Oracle::Ceil,
        Rounding::Down => Oracle::Floor,
        Rounding::Zero => Oracle::Trunc,
    }
}

/// The functions from one float to one float.
pub fn unary(oracle: Oracle) -> Option<Unary> {
    use Oracle::*;
    Some(match oracle {
        Acos => |x| x.acos_round(Zero),
        Acosh => |x| x.acosh_round(Zero),
        Acospi => |x| x.acos_pi_round(Zero),
        Asin => |x| x.asin_round(Zero),
        Asinh => |x| x.asinh_round(Zero),
        Asinpi => |x| x.asin_pi_round(Zero),
        Atan => |x| x.atan_round(Zero),
        Atanh => |x| x.atanh_round(Zero),
        Atanpi => |x| x.atan_pi_round(Zero),
        Cbrt => |x| x.cbrt_round(Zero),
        Ceil => |x| exactly(x, Float::ceil_mut),
        Cos => |x| x.cos_round(Zero),
        Cosh => |x| x.cosh_round(Zero),
        Cospi => |x| x.cos_pi_round(Zero),
        Digamma => |x| x.digamma_round(Zero),
        Erf => |x| x.erf_round(Zero),
        Erfc => |x| x.erfc_round(Zero),
        Erfcinv => composed::erfcinv,
        Erfcx => composed::erfcx,
        Erfinv => composed::erfinv,
        Exp => |x| x.exp_round(Zero),
        Exp10 => |x| x.exp10_round(Zero),
        Exp10m1 => |x| x.exp10_m1_round(Zero),
        Exp2 => |x| x.exp2_round(Zero),
        Exp2m1 => |x| x.exp2_m1_round(Zero),
        Expm1 => |x| x.exp_m1_round(Zero),
        Fabs => |x| exactly(x, Float::abs_mut),
        Floor => |x| exactly(x, Float::floor_mut),
        FromF64 => |_| Equal,
        Gelu => activations::gelu,
        GeluTanh => activations::gelu_tanh,
        I0 => |x| composed::modified_bessel(0, x),
        I1 => |x| composed::modified_bessel(1, x),
        J0 => |x| x.j0_round(Zero),
        J1 => |x| x.j1_round(Zero),
        Lgamma => |x| x.ln_abs_gamma_round(Zero).1,
        Log => |x| x.ln_round(Zero),
        Log10 => |x| x.log10_round(Zero),
        Log10p1 => |x| x.log10_1p_round(Zero),
        Log1p => |x| x.ln_1p_round(Zero),
        Log2 => |x| x.log2_round(Zero),
        Log2p1 => |x| x.log2_1p_round(Zero),
        LogSigmoid => activations::log_sigmoid,
        Logb => |x| exactly(x, logb),
        Logit => activations::logit,
        Normcdf => composed::normcdf,
        Normcdfinv => composed::normcdfinv,
        Rcbrt => |x| x.root_i_round(-3, Zero),
        Recip => |x| x.recip_round(Zero),
        Rint => |x| exactly(x, Float::round_even_mut),
        Round => |x| exactly(x, Float::round_mut),
        // MPFR's own gives +inf for -0, where IEEE 754 has -inf.
        Rsqrt => |x| if x.is_zero() { x.recip_round(Zero) } else { x.recip_sqrt_round(Zero) },
        Saturate => |x| exactly(x, |x| if *x > 0 { x.clamp_mut(&0, &1) } else { x.assign(0) }),
        Sigmoid => activations::sigmoid,
        Silu => activations::silu,
        Sin => |x| x.sin_round(Zero),
        Sinh => |x| x.sinh_round(Zero),
        Sinpi => |x| x.sin_pi_round(Zero),
        Softplus => activations::softplus,
        Sqrt => |x| x.sqrt_round(Zero),
        Tan => |x| x.tan_round(Zero),
        Tanh => |x| x.tanh_round(Zero),
        Tanpi => |x| x.tan_pi_round(Zero),
        Tgamma => |x| x.gamma_round(Zero),
        Trunc => |x| exactly(x, Float::trunc_mut),
        Y0 => |x| x.y0_round(Zero),
        Y1 => |x| x.y1_round(Zero),
        _ => return None,
    })
}

fn exactly(x: &mut Float, change: impl FnOnce(&mut Float)) -> Ordering {
    change(x);
    Equal
}

fn logb(x: &mut Float) {
    match x.get_exp() {
        Some(exponent) => x.assign(exponent - 1),
        None => x.assign(x.clone().abs().log2()),
    }
}

/// As [`results`], in a rounding mode.
pub fn rounded_results(
    oracle: Oracle,
    rounding: Rounding,
    [arguments, shape]: [Shape; 2],
    ty: Type,
    input: Row,
) -> [Exact; Row::MOST_RESULTS] {
    use Oracle::*;
    let to_integer = rint_in(rounding);
    let mut parts = match oracle {
        _ if rounding == Rounding::Nearest => return results(oracle, ty, arguments, input),
        Rint => results(to_integer, ty, arguments, input),
        Lrint => {
            let whole = Type::F64.value(results(to_integer, Type::F64, arguments, input)[0].correct);
            [Exact::from_bits(Type::I64, Type::I64.round(whole)); 2]
        }
        _ => results(oracle, ty, arguments, input),
    };
    // Downward, a sum that is exactly zero is -0 unless both terms are +0: the mirror image of every other mode.
    if rounding == Rounding::Down && matches!(oracle, Add | Sub | Fma) && parts[0].hi == 0.0 {
        let negated = [0, input.len() - 1]
            .into_iter()
            .fold(input, |row, term| row.with(term, row[term] ^ arguments[term].sign()));
        parts[0] = Exact::from_f64(ty, -results(oracle, ty, arguments, negated)[0].hi);
    }
    shape.iter().zip(&mut parts).for_each(|(&ty, part)| *part = part.rounded(ty, rounding));
    parts
}

/// In the type `ty`. A function with one result gives it twice.
pub fn results(oracle: Oracle, ty: Type, arguments: Shape, input: Row) -> [Exact; Row::MOST_RESULTS] {
    use Oracle::*;
    let argument = |column: usize| Float::with_val(PRECISION, arguments[column].value(input[column]));
    let order = |column: usize| Type::I32.integer(input[column]) as i32;
    let exact = |value, direction: Ordering| Exact::new(ty, value, direction.is_ne());
    let of = |oracle| results(oracle, ty, arguments, input)[0];
    let whole = |ty: Type, value: f64| Exact::from_bits(ty, ty.round(value));
    let flag = |value: bool| [Exact::from_bits(Type::Bool, value.into()); 2];

    let mut x = argument(0);
    let direction = match oracle {
        Add => x.add_assign_round(argument(1), Zero),
        Atan2 => x.atan2_round(&argument(1), Zero),
        Atan2pi => x.atan2_pi_round(&argument(1), Zero),
        Copysign => exactly(&mut x, |x| {
            x.copysign_mut(&Float::with_val(2, if input[1] < arguments[1].sign() { 1 } else { -1 }))
        }),
        Fdim => x.positive_diff_round(&argument(1), Zero),
        Fdivide => x.div_assign_round(argument(1), Zero),
        Fma => x.mul_add_round(&argument(1), &argument(2), Zero),
        Fmax => x.max_round(&argument(1), Zero),
        Fmin => x.min_round(&argument(1), Zero),
        Fmod => x.rem_assign_round(argument(1), Zero),
        Hypot => x.hypot_round(&argument(1), Zero),
        Jn | Yn => {
            x = argument(1);
            composed::bessel(oracle == Yn, order(0), &mut x)
        }
        Ldexp => exactly(&mut x, |x| *x <<= order(1).clamp(-100_000, 100_000)),
        Logaddexp => activations::logaddexp(&mut x, &argument(1)),
        Mul => x.mul_assign_round(argument(1), Zero),
        Nan => exactly(&mut x, |x| x.assign(f64::NAN)),
        Norm | Norm3d | Norm4d => x.assign_round(sum_of_squares((0..input.len()).map(argument)).sqrt_ref(), Zero),
        Pow | Powi => x.pow_assign_round(&argument(1), Zero),
        Remainder => x.remainder_round(&argument(1), Zero),
        Rhypot | Rnorm | Rnorm3d | Rnorm4d => {
            x.assign_round(sum_of_squares((0..input.len()).map(argument)).recip_sqrt_ref(), Zero)
        }
        Sub => x.sub_assign_round(argument(1), Zero),

        Frexp => {
            let exponent = x.get_exp().unwrap_or(0);
            return [exact(x >> exponent, Equal), whole(Type::I32, exponent.into())];
        }
        Modf => return [exact(x.fract(), Equal), of(Trunc)],
        Remquo => {
            let (rest, quotient) = x.remainder_quo31(&argument(1));
            let last_bits = if rest.is_nan() { 0 } else { quotient % 8 };
            return [exact(rest, Equal), whole(Type::I32, last_bits.into())];
        }
        Sincos => return [of(Sin), of(Cos)],
        Sincospi => return [of(Sinpi), of(Cospi)],

        Ilogb if x.is_nan() => return [whole(Type::I32, f64::NEG_INFINITY); 2],
        Ilogb => return [whole(Type::I32, Type::F64.value(results(Logb, Type::F64, arguments, input)[0].correct)); 2],
        Lrint => return [whole(Type::I64, x.round_even().to_f64()); 2],
        Lround => return [whole(Type::I64, x.round().to_f64()); 2],
        Nextafter => return [Exact::from_bits(ty, next_after(ty, input[0], input[1])); 2],
        Isfinite => return flag(x.is_finite()),
        Isinf => return flag(x.is_infinite()),
        Isnan => return flag(x.is_nan()),
        Signbit => return flag(input[0] >= ty.sign()),
        _ => unary(oracle).expect("every other oracle is unary")(&mut x),
    };
    [exact(x, direction); 2]
}

/// Exactly. An infinite component wins over a NaN.
pub fn sum_of_squares(components: impl Iterator<Item = Float> + Clone) -> Float {
    if components.clone().any(|component| component.is_infinite()) {
        return Float::with_val(PRECISION, f64::INFINITY);
    }
    let exponents = || components.clone().filter_map(|component| component.get_exp());
    let spread = exponents().max().zip(exponents().min()).map_or(0, |(most, least)| most.abs_diff(least));
    components.fold(Float::new(2 * (spread + PRECISION)), |sum, component| sum + component.square())
}

/// The neighbour in the order of all values, where the two zeros count as one.
fn next_after(ty: Type, from: u64, to: u64) -> u64 {
    let step = match ty.value(to).partial_cmp(&ty.value(from)) {
        None => return ty.nan(),
        Some(Equal) => return to,
        Some(direction) => direction as i64,
    };
    let neighbours = [1, 2].map(|steps| ty.at(ty.ordinal(from) + steps * step));
    neighbours[usize::from(ty.value(neighbours[0]) == ty.value(from))]
}
