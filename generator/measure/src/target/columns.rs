//! Many calls' arguments or results, laid out as a target takes them.

use std::ops::Range;

use anyhow::Result;
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use itertools::Itertools;

use model::catalog::Implementation;
use model::number::{Row, Shape};

/// One column of values per argument or result.
#[derive(Clone)]
pub struct Columns {
    pub shape: Shape,
    len: usize,
    /// In 64-bit words, for their alignment.
    storage: Vec<Vec<u64>>,
}

impl Columns {
    pub fn new(shape: Shape, len: usize) -> Self {
        let mut new = Self { shape, len: 0, storage: vec![Vec::new(); shape.len()] };
        new.resize(len);
        new
    }

    /// The arguments and the results of this many calls.
    pub fn for_calls(implementation: &Implementation, len: usize) -> (Self, Self) {
        (Self::new(implementation.argument_shape(), len), Self::new(implementation.result_shape(), len))
    }

    pub fn from_rows(shape: Shape, rows: &[Row]) -> Self {
        let mut new = Self::new(shape, rows.len());
        (0..shape.len()).for_each(|column| new.fill(column, |row| rows[row][column]));
        new
    }

    pub fn resize(&mut self, len: usize) {
        self.len = len;
        for (column, ty) in self.storage.iter_mut().zip(self.shape.iter()) {
            column.resize((len * ty.width() as usize).div_ceil(64), 0);
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn width(&self) -> usize {
        self.storage.len()
    }

    /// `T` is as wide as the column's type.
    #[inline(always)]
    pub fn column<T: Pod>(&self, column: usize) -> &[T] {
        &cast_slice(&self.storage[column])[..self.len]
    }

    #[inline(always)]
    pub fn fill(&mut self, column: usize, mut bits: impl FnMut(usize) -> u64) {
        let (words, len) = (&mut self.storage[column], self.len);
        match self.shape[column].width() {
            8 => cast_slice_mut(words)[..len].iter_mut().enumerate().for_each(|(row, slot)| *slot = bits(row) as u8),
            16 => cast_slice_mut(words)[..len].iter_mut().enumerate().for_each(|(row, slot)| *slot = bits(row) as u16),
            32 => cast_slice_mut(words)[..len].iter_mut().enumerate().for_each(|(row, slot)| *slot = bits(row) as u32),
            _ => words.iter_mut().enumerate().for_each(|(row, slot)| *slot = bits(row)),
        }
    }

    #[inline]
    pub fn get(&self, column: usize, row: usize) -> u64 {
        match self.shape[column].width() {
            8 => self.column::<u8>(column)[row].into(),
            16 => self.column::<u16>(column)[row].into(),
            32 => self.column::<u32>(column)[row].into(),
            _ => self.storage[column][row],
        }
    }

    #[inline]
    pub fn set(&mut self, column: usize, row: usize, bits: u64) {
        let words = &mut self.storage[column];
        match self.shape[column].width() {
            8 => cast_slice_mut(words)[row] = bits as u8,
            16 => cast_slice_mut(words)[row] = bits as u16,
            32 => cast_slice_mut(words)[row] = bits as u32,
            _ => words[row] = bits,
        }
    }

    pub fn row(&self, row: usize) -> Row {
        self.shape.row((0..self.width()).map(|column| self.get(column, row)))
    }

    /// Every row, with all NaNs alike.
    pub fn canonical_rows(&self) -> Vec<Row> {
        (0..self.len).map(|row| self.shape.canonical(self.row(row))).collect()
    }

    pub fn bytes(&self) -> Vec<&[u8]> {
        let columns = self.storage.iter().zip(self.shape.iter());
        columns.map(|(words, ty)| &cast_slice(words)[..self.len * ty.width() as usize / 8]).collect()
    }

    pub fn bytes_mut(&mut self) -> Vec<&mut [u8]> {
        let columns = self.storage.iter_mut().zip(self.shape.iter());
        columns.map(|(words, ty)| &mut cast_slice_mut(words)[..self.len * ty.width() as usize / 8]).collect()
    }

    /// Fills every row from `source`, starting at its row `first`.
    pub fn copy_rows(&mut self, source: &Self, first: usize) {
        for ((ours, theirs), ty) in self.bytes_mut().into_iter().zip(source.bytes()).zip(source.shape.iter()) {
            ours.copy_from_slice(&theirs[first * ty.width() as usize / 8..][..ours.len()]);
        }
    }

    /// Copies `source` into `rows`, and pads the rest of `rows` with its last row.
    pub fn paste(&mut self, source: &Self, rows: Range<usize>) {
        for ((ours, theirs), ty) in self.bytes_mut().into_iter().zip(source.bytes()).zip(source.shape.iter()) {
            let size = ty.width() as usize / 8;
            let (copied, rest) = ours[rows.start * size..rows.end * size].split_at_mut(theirs.len());
            copied.copy_from_slice(theirs);
            rest.chunks_mut(size).for_each(|slot| slot.copy_from_slice(&theirs[theirs.len() - size..]));
        }
    }

    /// With the two parts of each complex number side by side, as C has them. Any other column is as it is.
    pub fn arrays(&self, is_complex: bool) -> Vec<Vec<u8>> {
        let size = self.shape[0].width() as usize / 8;
        let join = |parts: &[&[u8]]| match parts {
            [real, imaginary] => real.chunks(size).interleave(imaginary.chunks(size)).flatten().copied().collect(),
            _ => parts.concat(),
        };
        self.bytes().chunks(1 + usize::from(is_complex)).map(join).collect()
    }

    /// The reverse of [`Columns::arrays`]. The arrays may be longer.
    pub fn set_arrays(&mut self, is_complex: bool, arrays: &[&[u8]]) {
        let (size, width) = (self.shape[0].width() as usize / 8, self.width());
        for (part, column) in self.bytes_mut().into_iter().enumerate() {
            if is_complex {
                let values = arrays[0].chunks(size).skip(part).step_by(width);
                column.chunks_mut(size).zip(values).for_each(|(slot, value)| slot.copy_from_slice(value));
            } else {
                column.copy_from_slice(&arrays[part][..column.len()]);
            }
        }
    }

    /// Fills `results` by giving `call` one row of these arguments at a time.
    pub fn one_by_one(&self, results: &mut Self, mut call: impl FnMut(&Self, &mut Self) -> Result<()>) -> Result<()> {
        let mut result = Self::new(results.shape, 1);
        let mut rows = Vec::new();
        for row in 0..self.len {
            call(&Self::from_rows(self.shape, &[self.row(row)]), &mut result)?;
            rows.push(result.row(0));
        }
        *results = Self::from_rows(results.shape, &rows);
        Ok(())
    }
}
