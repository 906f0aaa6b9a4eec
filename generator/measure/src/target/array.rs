//! C functions on arrays, such as `void f(const T *x, T *out, size_t n)`.
//!
//! An input's length, offset and place depend on its bits alone. So its result does not depend on the batch that it
//! came in, and can be had again.

use super::shared_object::Address;
use anyhow::{Result, ensure};
use itertools::Itertools;
use model::number::Style;

use super::{Columns, Evaluate, Layout};
use model::catalog::Implementation;
use model::support::Hash;

/// A long array has a multiple of this many elements, which no unrolled loop should leave a tail of.
const BLOCK: usize = 256;
const ALIGNMENT: usize = 64;
/// The most elements in a short array, and before it.
const LONGEST_SHORT: usize = 70;
const OFFSETS: usize = 16;
/// What is around the results, and in their place before the call. In a float it is a NaN.
const UNWRITTEN: u8 = 0xff;

pub struct ArrayFunction {
    address: Address,
    layout: Layout,
    is_complex: bool,
    /// An ordinary element of each argument, to stand beside the input.
    fillers: Vec<Vec<u8>>,
    /// The bytes in an element of each result.
    result_sizes: Vec<usize>,
}

/// An aligned array, with room on both sides.
struct Buffer {
    bytes: Vec<u8>,
    start: usize,
    /// Of an element.
    size: usize,
}

impl Buffer {
    fn of_copies(element: &[u8], len: usize) -> Self {
        let mut bytes = vec![UNWRITTEN; len * element.len() + 3 * ALIGNMENT];
        let start = ALIGNMENT + bytes.as_ptr().align_offset(ALIGNMENT);
        bytes[start..][..len * element.len()].copy_from_slice(&element.repeat(len));
        Self { bytes, start, size: element.len() }
    }

    fn elements(&mut self, first: usize, len: usize) -> &mut [u8] {
        &mut self.bytes[self.start + first * self.size..][..len * self.size]
    }

    /// Whether the elements on each side of these are as they were.
    fn is_clear_around(&self, first: usize, len: usize) -> bool {
        let (start, end) = (self.start + first * self.size, self.start + (first + len) * self.size);
        self.bytes[start - self.size..start]
            .iter()
            .chain(&self.bytes[end..end + self.size])
            .all(|&byte| byte == UNWRITTEN)
    }
}

impl ArrayFunction {
    pub fn new(wanted: &Implementation, address: Address, layout: Layout) -> Self {
        let (is_complex, (mut ordinary, results)) =
            (wanted.signature.style == Style::Complex, Columns::for_calls(wanted, 1));
        wanted.argument_shape().iter().enumerate().for_each(|(column, ty)| ordinary.fill(column, |_| ty.round(0.75)));
        let result_sizes = results.arrays(is_complex).iter().map(Vec::len).collect();
        Self { address, layout, is_complex, fillers: ordinary.arrays(is_complex), result_sizes }
    }

    fn blank_results(&self, len: usize) -> Vec<Buffer> {
        self.result_sizes.iter().map(|&size| Buffer::of_copies(&vec![UNWRITTEN; size], len)).collect()
    }

    /// `offsets` are those of the arguments and of the results.
    fn call(&self, [inputs, outputs]: [&mut [Buffer]; 2], offsets: [usize; 2], len: usize) -> Result<()> {
        let start = |buffer: &mut Buffer, offset| buffer.elements(offset, len).as_mut_ptr() as usize;
        let pointers =
            inputs.iter_mut().map(|it| start(it, offsets[0])).chain(outputs.iter_mut().map(|it| start(it, offsets[1])));
        let mut words = [0; 6];
        words.iter_mut().zip(pointers.chain([len])).for_each(|(word, value)| *word = value);
        type Function = extern "C" fn(usize, usize, usize, usize, usize, usize);
        // SAFETY: the user says that it takes these pointers and a length, and it ignores the registers after them. This
        // is a worker process, which exists to crash in our place.
        let function = unsafe { std::mem::transmute::<*const std::ffi::c_void, Function>(self.address.0) };
        function(words[0], words[1], words[2], words[3], words[4], words[5]);
        let is_within = outputs.iter().all(|buffer| buffer.is_clear_around(offsets[1], len));
        ensure!(is_within, "it wrote outside an array of {len} element(s)");
        Ok(())
    }

    fn run_long(&self, arguments: &[Vec<u8>], rows: usize) -> Result<Vec<Buffer>> {
        let len = rows.next_multiple_of(BLOCK);
        let padded = |array: &Vec<u8>| {
            let mut buffer = Buffer::of_copies(&array[array.len() - array.len() / rows..], len);
            buffer.elements(0, rows).copy_from_slice(array);
            buffer
        };
        let (mut inputs, mut outputs) = (arguments.iter().map(padded).collect_vec(), self.blank_results(len));
        self.call([&mut inputs, &mut outputs], [0, 0], len).map(|()| outputs)
    }

    fn run_short(&self, arguments: &[Vec<u8>], rows: usize) -> Result<Vec<Buffer>> {
        let room = LONGEST_SHORT + OFFSETS;
        let mut inputs = self.fillers.iter().map(|filler| Buffer::of_copies(filler, room)).collect_vec();
        let (mut outputs, mut results) = (self.blank_results(room), self.blank_results(rows));
        for row in 0..rows {
            let elements =
                || arguments.iter().zip(&self.fillers).map(|(array, it)| &array[row * it.len()..][..it.len()]);
            let dice = elements().fold(0, |sum: u64, element| sum.rotate_left(1) ^ Hash::of(element).0).to_le_bytes();
            let [len, place, offset, result_offset] = [0, 1, 2, 3].map(|die| usize::from(dice[die]));
            let (len, offsets) = (len % LONGEST_SHORT, [offset % OFFSETS, result_offset % OFFSETS]);
            let (len, place) =
                if self.layout == Layout::Last { (len & !1 | 1, len & !1) } else { (len + 1, place % (len + 1)) };

            inputs
                .iter_mut()
                .zip(elements())
                .for_each(|(it, element)| it.elements(offsets[0] + place, 1).copy_from_slice(element));
            self.call([&mut inputs, &mut outputs], offsets, len)?;
            for (output, result) in outputs.iter_mut().zip(&mut results) {
                result.elements(row, 1).copy_from_slice(output.elements(offsets[1] + place, 1));
                output.elements(offsets[1], len).fill(UNWRITTEN);
            }
            inputs
                .iter_mut()
                .zip(&self.fillers)
                .for_each(|(it, filler)| it.elements(offsets[0] + place, 1).copy_from_slice(filler));
        }
        Ok(results)
    }
}

impl Evaluate for ArrayFunction {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        let (arrays, rows) = (arguments.arrays(self.is_complex), arguments.len());
        if rows > 0 {
            let run = if self.layout == Layout::Long { Self::run_long } else { Self::run_short };
            let mut found = run(self, &arrays, rows)?;
            results.set_arrays(self.is_complex, &found.iter_mut().map(|it| &*it.elements(0, rows)).collect_vec());
        }
        Ok(())
    }
}
