//! From C's pointers to Rust's slices. Those may be neither null nor aliased by a result.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::{ptr, slice};

/// How many elements of an input are copied at a time, where an output overwrites it.
pub const BLOCK_LEN: usize = 512;

/// # Safety
/// `start` points to `len` elements, unless that is 0.
pub unsafe fn array<'a, T>(start: *const T, len: usize) -> &'a [T] {
    // SAFETY: passed on to the caller.
    if len == 0 { &[] } else { unsafe { slice::from_raw_parts(start, len) } }
}

/// A tag that is null or not UTF-8 is no number, and so means what an empty one does.
///
/// # Safety
/// `start` is null or a C string.
pub unsafe fn text<'a>(start: *const c_char) -> &'a str {
    // SAFETY: passed on to the caller.
    if start.is_null() { "" } else { unsafe { CStr::from_ptr(start) }.to_str().unwrap_or_default() }
}

/// An input array, with room to keep a block of it while the results overwrite it.
pub struct Input<T> {
    start: *const T,
    pub is_overwritten: bool,
    copy: MaybeUninit<[T; BLOCK_LEN]>,
}

impl<T> Input<T> {
    #[inline(always)]
    pub fn new(start: *const T, outputs: &[usize]) -> Self {
        Self { start, is_overwritten: outputs.contains(&start.addr()), copy: MaybeUninit::uninit() }
    }

    /// # Safety
    /// The array has these elements. If it is overwritten, they are at most a block.
    #[inline(always)]
    pub unsafe fn part(&mut self, first: usize, len: usize) -> &[T] {
        // SAFETY: passed on to the caller.
        unsafe {
            if !self.is_overwritten {
                return slice::from_raw_parts(self.start.add(first), len);
            }
            ptr::copy_nonoverlapping(self.start.add(first), self.copy.as_mut_ptr().cast(), len);
            slice::from_raw_parts(self.copy.as_ptr().cast(), len)
        }
    }
}

/// Calls a slice function on C's arrays, or its in-place form if there is one and that is what the pointers ask for.
macro_rules! map {
    (($x:ident $(, $more:ident)*) ($y:ident $(, $second:ident)?) $len:ident, $function:path, $in_place:path) => {{
        let (more, outputs) = ([$($more.addr()),*], [$y.addr() $(, $second.addr())?]);
        if $len > 0 && $x == $y.cast_const() && !outputs.iter().any(|output| more.contains(output)) {
            let values = std::slice::from_raw_parts_mut($y, $len);
            $in_place(values $(, array($more, $len))* $(, std::slice::from_raw_parts_mut($second, $len))?);
        } else {
            map!(($x $(, $more)*) ($y $(, $second)?) $len, $function);
        }
    }};
    (($($x:ident),*) ($($y:ident),*) $len:ident, $function:path) => {{
        let outputs = [$($y.addr()),*];
        $(let mut $x = Input::new($x, &outputs);)*
        let (mut first, step) = (0, if $($x.is_overwritten)||* { BLOCK_LEN } else { $len });
        while first < $len {
            let len = step.min($len - first);
            $function($($x.part(first, len),)* $(std::slice::from_raw_parts_mut($y.add(first), len)),*);
            first += len;
        }
    }};
}

pub(crate) use map;
