//! From NumPy's strided arrays to the C library's contiguous ones.

use std::mem::MaybeUninit;
use std::ptr;

use pyo3::PyResult;

use crate::operand::Operand;

const MOST_OPERANDS: usize = 5;
/// How many elements are copied at a time, where an array is not contiguous.
const BLOCK_LEN: usize = 512;

/// One function in one set of types.
pub struct Loop {
    /// The arguments, then the results.
    pub operands: &'static [Operand],
    pub arguments: usize,
    /// Takes a contiguous array of this length for each operand. A result's may be an argument's.
    pub run: unsafe fn(&[*mut u8; MOST_OPERANDS], usize),
}

/// One of the arrays that NumPy hands to a loop. It is aligned for its type.
#[derive(Clone, Copy, PartialEq)]
pub struct Strided {
    pub start: *mut u8,
    /// In bytes.
    pub stride: isize,
}

// SAFETY: it is only an address, and all that reads or writes there is unsafe.
unsafe impl Send for Strided {}

#[repr(align(64))]
struct Block(#[expect(dead_code, reason = "it is reached through pointers")] [u8; 16 * BLOCK_LEN]);

impl Strided {
    fn at(self, row: usize) -> *mut u8 {
        self.start.wrapping_offset(row as isize * self.stride)
    }

    fn overlaps(self, other: Self, len: usize) -> bool {
        self.start < other.at(len) && other.start < self.at(len)
    }
}

impl Loop {
    /// Contiguous arrays are used where they are. The others go through a block on the stack.
    ///
    /// # Safety
    /// `array(place)` is the operand at that place, with `len` elements, as NumPy passes them.
    pub unsafe fn map(&self, array: impl Fn(usize) -> Strided, len: usize) -> PyResult<()> {
        let (arguments, results) = (0..self.arguments, self.arguments..self.operands.len());
        let (mut blocks, mut is_copied) =
            ([const { MaybeUninit::<Block>::uninit() }; MOST_OPERANDS], [false; MOST_OPERANDS]);
        for (place, operand) in self.operands.iter().enumerate() {
            // NumPy lets a result trail the argument that it overwrites, which the C functions do not.
            let is_trailed = |result| array(result) != array(place) && array(result).overlaps(array(place), len);
            is_copied[place] = operand.is_converted()
                || array(place).stride != operand.size() as isize
                || (arguments.contains(&place) && results.clone().any(is_trailed));
        }
        // In `reduce` and `accumulate`, each result is the next first argument.
        let is_recurrence =
            self.arguments == 2 && array(0).at(1) == array(2).start && array(0).stride == array(2).stride;
        let step = match is_copied.contains(&true) {
            _ if is_recurrence => 1,
            true => BLOCK_LEN,
            false => len.max(1),
        };

        let mut pointers = [ptr::null_mut(); MOST_OPERANDS];
        for first in (0..len).step_by(step) {
            let count = step.min(len - first);
            for (place, operand) in self.operands.iter().enumerate() {
                let (array, block) = (array(place), blocks[place].as_mut_ptr().cast());
                pointers[place] = if is_copied[place] { block } else { array.at(first) };
                let is_still_there = array.stride == 0 && first > 0 && !is_recurrence;
                if is_copied[place] && arguments.contains(&place) && !is_still_there {
                    // SAFETY: the array has these elements, and they fit a block.
                    unsafe { operand.gather(array.at(first), array.stride, block, count)? };
                }
            }
            // SAFETY: each pointer has `count` contiguous elements, and no two overlap in part.
            unsafe { (self.run)(&pointers, count) };
            for place in results.clone().filter(|&place| is_copied[place]) {
                let (operand, array) = (self.operands[place], array(place));
                // SAFETY: as for the arguments.
                unsafe { operand.copy(pointers[place], operand.size() as isize, array.at(first), array.stride, count) };
            }
        }
        Ok(())
    }

    /// Runs on each of `count` vectors, whose `len` components are `stride` bytes apart. With a `result_stride`, each gives
    /// a vector, and otherwise one number.
    ///
    /// # Safety
    /// The arrays have those elements.
    pub unsafe fn on_axis(
        &self,
        [vectors, results]: [Strided; 2],
        count: usize,
        len: usize,
        stride: isize,
        result_stride: Option<isize>,
    ) {
        let (operand, size, mut pointers) =
            (self.operands[0], self.operands[0].size() as isize, [ptr::null_mut(); MOST_OPERANDS]);
        let (is_gathered, scattered) = (stride != size, result_stride.filter(|&stride| stride != size));
        // No component is larger than a word.
        let mut room = vec![0_u64; if is_gathered || scattered.is_some() { len } else { 0 }];
        let room = room.as_mut_ptr().cast();
        for row in 0..count {
            pointers[0] = if is_gathered { room } else { vectors.at(row) };
            pointers[1] = if scattered.is_some() { room } else { results.at(row) };
            // SAFETY: passed on to the caller.
            unsafe {
                if is_gathered {
                    operand.copy(vectors.at(row), stride, room, size, len);
                }
                (self.run)(&pointers, len);
                if let Some(stride) = scattered {
                    operand.copy(room, size, results.at(row), stride, len);
                }
            }
        }
    }
}
