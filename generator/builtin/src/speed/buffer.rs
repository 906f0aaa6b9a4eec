//! The memory that contenders read and write.

use model::number::Type;

/// Every buffer starts on a page, so that no contender's speed depends on where the allocator put it.
const PAGE: usize = 4096;

pub struct Buffer {
    storage: Vec<u8>,
    start: usize,
    len: usize,
}

impl Buffer {
    /// `len` bytes of `pattern`, over and over.
    pub fn repeating(pattern: &[u8], len: usize) -> Self {
        let storage = vec![0; len + PAGE];
        let mut new = Self { start: storage.as_ptr().align_offset(PAGE), storage, len };
        new.bytes_mut().chunks_mut(pattern.len()).for_each(|chunk| chunk.copy_from_slice(&pattern[..chunk.len()]));
        new
    }

    pub fn bytes(&self) -> &[u8] {
        &self.storage[self.start..][..self.len]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.storage[self.start..][..self.len]
    }

    pub fn get(&self, ty: Type, index: usize) -> u64 {
        let (size, mut bits) = (ty.width() as usize / 8, [0; 8]);
        bits[..size].copy_from_slice(&self.bytes()[index * size..][..size]);
        u64::from_le_bytes(bits)
    }
}
