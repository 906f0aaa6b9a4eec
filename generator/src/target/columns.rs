//! Many calls' arguments or results, laid out as a target takes them.

use anyhow::Result;
use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::number::{Row, Type};

/// One column of values per argument or result.
#[derive(Clone)]
pub struct Columns {
    pub ty: Type,
    len: usize,
    /// In 64-bit words, for their alignment.
    storage: Vec<Vec<u64>>,
}

impl Columns {
    pub fn new(ty: Type, columns: usize, len: usize) -> Self {
        let mut new = Self { ty, len: 0, storage: vec![Vec::new(); columns] };
        new.resize(len);
        new
    }

    pub fn from_rows(ty: Type, columns: usize, rows: &[Row]) -> Self {
        let mut new = Self::new(ty, columns, rows.len());
        (0..columns).for_each(|column| new.fill(column, |row| rows[row][column]));
        new
    }

    pub fn resize(&mut self, len: usize) {
        self.len = len;
        let words = self.bytes_per_column().div_ceil(8);
        self.storage.iter_mut().for_each(|column| column.resize(words, 0));
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn width(&self) -> usize {
        self.storage.len()
    }

    fn bytes_per_column(&self) -> usize {
        self.len * self.ty.width() as usize / 8
    }

    /// `T` is as wide as the columns' type.
    #[inline(always)]
    pub fn column<T: Pod>(&self, column: usize) -> &[T] {
        &cast_slice(&self.storage[column])[..self.len]
    }

    #[inline(always)]
    pub fn fill(&mut self, column: usize, mut bits: impl FnMut(usize) -> u64) {
        let (words, len) = (&mut self.storage[column], self.len);
        match self.ty.width() {
            16 => cast_slice_mut(words)[..len].iter_mut().enumerate().for_each(|(row, slot)| *slot = bits(row) as u16),
            32 => cast_slice_mut(words)[..len].iter_mut().enumerate().for_each(|(row, slot)| *slot = bits(row) as u32),
            _ => words.iter_mut().enumerate().for_each(|(row, slot)| *slot = bits(row)),
        }
    }

    #[inline]
    pub fn get(&self, column: usize, row: usize) -> u64 {
        match self.ty.width() {
            16 => self.column::<u16>(column)[row].into(),
            32 => self.column::<u32>(column)[row].into(),
            _ => self.storage[column][row],
        }
    }

    pub fn row(&self, row: usize) -> Row {
        self.ty.row((0..self.width()).map(|column| self.get(column, row)))
    }

    pub fn bytes(&self) -> Vec<&[u8]> {
        self.storage.iter().map(|words| &cast_slice(words)[..self.bytes_per_column()]).collect()
    }

    pub fn bytes_mut(&mut self) -> Vec<&mut [u8]> {
        let len = self.bytes_per_column();
        self.storage.iter_mut().map(|words| &mut cast_slice_mut(words)[..len]).collect()
    }

    /// Fills `results` by giving `call` one row of these arguments at a time.
    pub fn one_by_one(&self, results: &mut Self, mut call: impl FnMut(&Self, &mut Self) -> Result<()>) -> Result<()> {
        let mut result = Self::new(self.ty, results.width(), 1);
        let mut rows = Vec::new();
        for row in 0..self.len {
            call(&Self::from_rows(self.ty, self.width(), &[self.row(row)]), &mut result)?;
            rows.push(result.row(0));
        }
        *results = Self::from_rows(self.ty, results.width(), &rows);
        Ok(())
    }
}
