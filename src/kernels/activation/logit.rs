//! `logit p = ln(p / (1 - p))`. With `a = min(p, 1 - p)`, which is exact, its magnitude is `ln(1 + y)` for
//! `y = (1 - 2a) / a`, so nothing cancels near 1/2.
//!
//! The residual of the division corrects the logarithm, so the budget is that of `log1p`: 0.85 ULP. A rare path gives
//! `-ln a` for a tiny `a`, and the special values.

use crate::kernels::{log, log1p_plus};
use crate::lanes::{Lanes, patch};
use crate::numeric::{DoubleWord, TINY};

/// `log1p` of the quotient, corrected by its residual. Budget: 0.85 ULP.
#[inline(always)]
pub fn logit<L: Lanes>(p: L) -> L {
    let a = p.min(-p + 1.0);
    let excess = DoubleWord::fast_two_sum(p.splat(1.0), a * -2.0);
    let y = excess.hi / a;
    let residual = (-y).mul_add(a, excess.hi) + excess.lo;
    patch!(log1p_plus(y, residual / (-a + 1.0)), !a.gt(TINY), -log(a)).mulsign(p - 0.5)
}
