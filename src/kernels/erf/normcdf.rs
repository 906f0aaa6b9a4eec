//! `normcdf`. The tail beyond `|x|` is `e^(-x^2 / 2) erfcx(|x| / sqrt 2) / 2`, and for a positive `x` the result is 1
//! minus that. The budget is 0.92 ULP.

use super::tail::{complement_of_tail, normal_tail};
use crate::lanes::Lanes;

/// The tail or its complement, with the power of two applied last. Budget: that of [`normal_tail`].
#[inline(always)]
pub fn normcdf<L: Lanes>(x: L) -> L {
    let (tail, n) = normal_tail(x);
    L::select(x.lt(0.0), tail.rounded().ldexp(n), complement_of_tail((tail, n)).rounded())
}
