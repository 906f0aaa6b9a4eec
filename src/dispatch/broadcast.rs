//! Single values among the slices of a call. Each is repeated to fill one block, which then serves every block.

use core::ops::Range;

use super::columns::{BLOCK_LEN, rows};

/// An argument of a `broadcast` function: one `T` for every element, or a reference to a slice, array or `Vec` of `T`.
///
/// No other type can implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a `{T}` nor a reference to a slice, array or `Vec` of them",
    note = "pass any other container as `&values[..]`"
)]
pub trait Broadcast<T>: Source<T> {}

impl<T, A: Source<T>> Broadcast<T> for A {}

/// The part of [`Broadcast`] that users cannot name.
pub trait Source<T> {
    /// Panics if it is a slice of another length.
    #[track_caller]
    fn column_of(argument: &Self, len: usize) -> Column<'_, T>;
}

pub enum Column<'a, T> {
    Repeated([T; BLOCK_LEN]),
    Slice(&'a [T]),
}

impl<T> Column<'_, T> {
    #[inline]
    pub fn block(&self, block: &Range<usize>) -> &[T] {
        match self {
            Self::Repeated(values) => &values[..block.len()],
            Self::Slice(values) => &values[block.clone()],
        }
    }
}

impl<T: Copy> Source<T> for T {
    #[inline]
    fn column_of(value: &T, _: usize) -> Column<'_, T> {
        Column::Repeated([*value; BLOCK_LEN])
    }
}

macro_rules! slices {
    ($($slice:ty $(, const $len:ident)?);*) => {$(
        impl<T $(, const $len: usize)?> Source<T> for $slice {
            #[inline]
            fn column_of(values: &Self, len: usize) -> Column<'_, T> {
                Column::Slice(&values[rows([values.len(), len])])
            }
        }
    )*};
}

slices!(&[T]; &mut [T]; &[T; N], const N);
#[cfg(feature = "std")]
slices!(&std::vec::Vec<T>);
