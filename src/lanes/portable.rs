//! The forms that every back end can run, of the operations that some have an instruction for.

use super::{Float, Lanes, Table};

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn ldexp<L: Lanes>(x: L, n: L) -> L {
    // The first product is exact unless the result saturates anyway.
    let limit = f64::from(L::Float::BIAS - 1);
    let last = n.clamp_magnitude(limit);
    let first = (n - last).clamp_magnitude(limit);
    x * first.exp2_of_integer() * last.exp2_of_integer()
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn frexp_any<L: Lanes>(x: L) -> (L, L) {
    let [m, k] = L::patch(
        x.frexp_normal().into(),
        !x.is_positive_normal(),
        #[cfg_attr(not(debug_assertions), inline(always))]
        || {
            let ((m, k), zero, infinite) = (x.frexp_finite_from(1.0), x.eq(0.0), x.eq(f64::INFINITY));
            [
                m.replace_if(zero, 1.0).replace_if(!x.ge(0.0), f64::NAN),
                k.replace_if(zero, f64::NEG_INFINITY).replace_if(infinite, x),
            ]
        },
    );
    (m, k)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_positive_normal<L: Lanes>(x: L) -> L::Mask {
    x.ge(L::Float::MIN_NORMAL) & x.lt(f64::INFINITY)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn lookup_each<L: Lanes>([a, b, c, d]: [Table; 4], index: L::Bits) -> [L; 4] {
    [L::lookup(a, index), L::lookup(b, index), L::lookup(c, index), L::lookup(d, index)]
}
