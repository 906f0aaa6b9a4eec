//! `cabs` and `carg`, which are the real `hypot` and `atan2`, and have their budgets.

use crate::kernels::{guarded_atan2, hypot};
use crate::lanes::{Lanes, NativeLanes};

#[inline(always)]
pub fn cabs<L: NativeLanes>(x: L, y: L) -> L {
    hypot(x, y)
}

#[inline(always)]
pub fn carg<L: Lanes>(x: L, y: L) -> L {
    guarded_atan2(y, x)
}
