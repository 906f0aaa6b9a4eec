//! A vectorised kernel as a type, so that the code which runs it can be generic over it.

use core::cmp::Ordering;

use super::result_table::ResultTable;
use crate::lanes::{Backend, NativeLanes};
use crate::numeric::Unrounded;

/// An algorithm with `IN` arguments and `OUT` results.
pub trait Kernel<const IN: usize, const OUT: usize> {
    /// The kernel that `f16` and `bf16` run in its place. For most it is `Self`.
    type For16Bits: Kernel<IN, OUT>;

    const TIES: Ties;
    /// Whether its steps mostly wait for each other, so that four vectors in flight fill AVX-512 better than two.
    const IS_CHAIN: bool;
    /// What takes the arguments that `apply` declines, by giving NaN as its first result.
    const REST: Option<Rest<IN, OUT>>;

    fn apply<L: NativeLanes>(arguments: [L; IN]) -> [L; OUT];

    /// For `f16` and for `bf16`, if looking a result up costs less than computing it.
    fn result_tables() -> Option<&'static [ResultTable<OUT>; 2]>;
}

/// A one-lane kernel.
pub type Rest<const IN: usize, const OUT: usize> = fn(Backend, [f64; IN]) -> [Unrounded; OUT];

/// What to do with an `f32` result that lies midway between two 16-bit numbers.
#[derive(Clone, Copy)]
pub enum Ties {
    /// Round it to even: either that is known to be right, or correct rounding is not promised.
    ToEven,
    /// Compute it again in `f64`. If that lies midway too, this compares the exact magnitude with it, given the
    /// arguments.
    Recompute(fn(&[f64], f64) -> Ordering),
}

/// What a kernel returns: one result, or an array of them.
pub trait Results<L, const OUT: usize> {
    fn into_array(self) -> [L; OUT];
}

impl<L> Results<L, 1> for L {
    #[inline(always)]
    fn into_array(self) -> [L; 1] {
        [self]
    }
}

impl<L> Results<L, 2> for [L; 2] {
    #[inline(always)]
    fn into_array(self) -> Self {
        self
    }
}
