//! The forms that every back end can run, of the operations that some have an instruction for.

use super::{Float, Lanes, Table, power_of_two};

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn ldexp<L: Lanes>(x: L, n: L) -> L {
    // The first product is exact unless the result saturates anyway.
    let limit = f64::from(L::Float::BIAS - 1);
    let last = n.clamp_magnitude(limit);
    let first = (n - last).clamp_magnitude(limit);
    x * first.exp2_of_integer() * last.exp2_of_integer()
}

/// `m`, and `k` plus [`exponent_offset`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn split<L: Lanes>(x: L, lowest: f64) -> (L, L) {
    let lowest = x.splat(lowest).to_bits();
    let shifted = x.to_bits() + (x.splat(1.0).to_bits() - lowest);
    let fraction = shifted & x.splat_bits((1 << L::Float::FRACTION_BITS) - 1);
    let biased = (shifted >> L::Float::FRACTION_BITS) | x.splat(L::Float::SHIFTER).to_bits();
    (L::from_bits(fraction + lowest), L::from_bits(biased))
}

#[inline(always)]
pub fn exponent_offset<L: Lanes>() -> f64 {
    L::Float::SHIFTER + f64::from(L::Float::BIAS)
}

/// The rare path comes first, so that one lane need not move its bits between registers again after it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn frexp_any<L: Lanes>(x: L) -> (L, L) {
    let [normal, offset] = L::patch(
        [x, x.splat(exponent_offset::<L>())],
        !x.is_positive_normal(),
        #[cfg_attr(not(debug_assertions), inline(always))]
        || {
            let is_subnormal = x.gt(0.0) & x.lt(1.0);
            let offset = x.splat(f64::NAN).replace_if(x.eq(0.0), f64::INFINITY).replace_if(x.gt(1.0), -x);
            [
                x.splat(1.0).replace_if(is_subnormal, x * power_of_two(64)),
                offset.replace_if(is_subnormal, exponent_offset::<L>() + 64.0),
            ]
        },
    );
    let (m, k) = split(normal, 1.0);
    (m, k - offset)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_positive_normal<L: Lanes>(x: L) -> L::Mask {
    x.ge(L::Float::MIN_NORMAL) & x.lt(f64::INFINITY)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn lookup_each<L: Lanes>([a, b, c, d]: [Table; 4], index: L::Bits) -> [L; 4] {
    [L::lookup(a, index), L::lookup(b, index), L::lookup(c, index), L::lookup(d, index)]
}
