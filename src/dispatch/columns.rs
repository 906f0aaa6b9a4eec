//! The slices of one call, seen as a table: a column for each argument and result, and a row for each element.

use core::marker::PhantomData;
use core::ops::Range;
use core::slice;

use crate::lanes::Isa;

/// How many rows are copied to the stack at a time, where a kernel cannot work on the slices themselves.
pub const BLOCK_LEN: usize = 256;

/// Arguments and results of equal length. A result may overwrite an argument, which slices cannot express.
pub struct Columns<'a, T, const IN: usize, const OUT: usize> {
    arguments: [*const T; IN],
    results: [*mut T; OUT],
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T: Copy, const IN: usize, const OUT: usize> Columns<'a, T, IN, OUT> {
    #[inline]
    #[track_caller]
    pub fn new(arguments: [&'a [T]; IN], results: [&'a mut [T]; OUT]) -> Self {
        let len = arguments[0].len();
        for column in arguments.into_iter().chain(results.iter().map(|column| &**column)) {
            assert_same_len(len, column.len());
        }
        let (arguments, results) = (arguments.map(<[T]>::as_ptr), results.map(<[T]>::as_mut_ptr));
        Self { arguments, results, len, borrow: PhantomData }
    }

    /// `values` is both the first argument and the first result.
    #[inline]
    #[track_caller]
    pub fn in_place<const MORE_IN: usize, const MORE_OUT: usize>(
        values: &'a mut [T],
        more_arguments: [&'a [T]; MORE_IN],
        more_results: [&'a mut [T]; MORE_OUT],
    ) -> Self {
        const { assert!(MORE_IN + 1 == IN && MORE_OUT + 1 == OUT) };
        let (len, start) = (values.len(), values.as_mut_ptr());
        let (mut arguments, mut results) = ([start.cast_const(); IN], [start; OUT]);
        for (pointer, column) in arguments[1..].iter_mut().zip(more_arguments) {
            assert_same_len(len, column.len());
            *pointer = column.as_ptr();
        }
        for (pointer, column) in results[1..].iter_mut().zip(more_results) {
            assert_same_len(len, column.len());
            *pointer = column.as_mut_ptr();
        }
        Self { arguments, results, len, borrow: PhantomData }
    }

    /// The first of `results` is every argument too.
    #[inline]
    pub(super) fn over(results: [&'a mut [T]; OUT]) -> Self {
        let len = rows(results.each_ref().map(|column| column.len())).end;
        let results = results.map(<[T]>::as_mut_ptr);
        Self { arguments: [results[0].cast_const(); IN], results, len, borrow: PhantomData }
    }

    /// # Safety
    /// `T` is a transparent wrapper of `U`, and takes all its values.
    #[inline]
    pub unsafe fn cast<U>(self) -> Columns<'a, U, IN, OUT> {
        let (arguments, results) = (self.arguments.map(<*const T>::cast), self.results.map(<*mut T>::cast));
        Columns { arguments, results, len: self.len, borrow: PhantomData }
    }

    #[inline(always)]
    pub(super) fn reborrow(&mut self) -> Columns<'_, T, IN, OUT> {
        Columns { ..*self }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The rows of `block`, which must be `len` in number.
    #[inline]
    fn part(&mut self, block: Range<usize>, len: usize) -> Columns<'_, T, IN, OUT> {
        assert!(block.len() == len && block.end <= self.len);
        let mut part = self.reborrow();
        part.advance(block.start);
        Columns { len, ..part }
    }

    /// Leaves out the first rows.
    #[inline(always)]
    pub(super) fn advance(&mut self, rows: usize) {
        self.len = self.len.checked_sub(rows).expect("there are that many rows");
        self.arguments = self.arguments.map(|column| column.wrapping_add(rows));
        self.results = self.results.map(|column| column.wrapping_add(rows));
    }

    /// Prefetches what lies a page after the first rows, since a CPU's own prefetching stops at the end of each page.
    #[inline(always)]
    pub(super) fn prefetch_next_page(&self, isa: impl Isa, count: usize) {
        const PAGE: usize = 4096;
        const LINE: usize = 64;
        for line in 0..(count * size_of::<T>()).div_ceil(LINE) {
            let ahead = PAGE + line * LINE;
            for column in self.arguments {
                isa.prefetch(column.cast::<u8>().wrapping_add(ahead));
            }
            for column in self.results {
                isa.prefetch(column.cast::<u8>().wrapping_add(ahead));
            }
        }
    }

    #[inline(always)]
    pub fn argument(&self, column: usize) -> &[T] {
        // SAFETY: the pointer came from a slice of `len` elements that `self` borrows, and writing needs `&mut self`.
        unsafe { slice::from_raw_parts(self.arguments[column], self.len) }
    }

    #[inline(always)]
    pub fn result(&mut self, column: usize) -> &mut [T] {
        // SAFETY: the pointer came from a `&mut` slice of `len` elements, and `&mut self` excludes every other view.
        unsafe { slice::from_raw_parts_mut(self.results[column], self.len) }
    }
}

impl<T: Copy> Columns<'_, T, 1, 1> {
    /// Some of the rows, with a second argument.
    #[inline]
    pub(super) fn with_argument<'b>(&'b mut self, block: Range<usize>, second: &'b [T]) -> Columns<'b, T, 2, 1> {
        let part = self.part(block, second.len());
        Columns {
            arguments: [part.arguments[0], second.as_ptr()],
            results: part.results,
            len: part.len,
            borrow: PhantomData,
        }
    }
}

impl<T: Copy> Columns<'_, T, 2, 1> {
    /// Some of the rows, with a second result.
    #[inline]
    pub(super) fn with_result<'b>(&'b mut self, block: Range<usize>, second: &'b mut [T]) -> Columns<'b, T, 2, 2> {
        let part = self.part(block, second.len());
        Columns {
            arguments: part.arguments,
            results: [part.results[0], second.as_mut_ptr()],
            len: part.len,
            borrow: PhantomData,
        }
    }
}

/// The indices of slices with these lengths, which must be equal.
#[inline]
#[track_caller]
pub fn rows<const N: usize>(lengths: [usize; N]) -> Range<usize> {
    for len in lengths {
        assert_same_len(lengths[0], len);
    }
    0..lengths[0]
}

/// The indices below `len`, at most [`BLOCK_LEN`] at a time.
#[inline]
pub fn blocks(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(BLOCK_LEN).map(move |start| start..len.min(start + BLOCK_LEN))
}

#[inline]
#[track_caller]
fn assert_same_len(len: usize, other: usize) {
    assert!(len == other, "slices differ in length: {len} and {other}");
}
