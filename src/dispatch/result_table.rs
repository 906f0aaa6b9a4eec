//! Every result of a function of one 16-bit number, which makes a slice one look-up an element.
//!
//! A table is static, and takes no memory until it is filled. That happens once the function has been given as many
//! elements as the table has, so filling it at most doubles the time spent until then. No thread waits for another.

use core::cell::UnsafeCell;
use core::hint::black_box;
use core::mem::{MaybeUninit, transmute};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::columns::Columns;

const ENTRIES: usize = 1 << 16;
const FILLING: usize = usize::MAX - 1;
const FULL: usize = usize::MAX;

pub struct ResultTable<const OUT: usize> {
    /// How many elements have been computed without it, or [`FILLING`] or [`FULL`].
    state: AtomicUsize,
    results: UnsafeCell<MaybeUninit<[[u16; ENTRIES]; OUT]>>,
}

// SAFETY: only the thread that sets `FILLING` writes the results, and they are read only after it has set `FULL`.
unsafe impl<const OUT: usize> Sync for ResultTable<OUT> {}

impl<const OUT: usize> ResultTable<OUT> {
    pub const fn empty() -> Self {
        Self { state: AtomicUsize::new(0), results: UnsafeCell::new(MaybeUninit::uninit()) }
    }

    /// Does what `compute` does, which takes one argument.
    pub fn map<const IN: usize>(&self, columns: Columns<u16, IN, OUT>, compute: &dyn Fn(Columns<u16, IN, OUT>)) {
        if self.state.load(Acquire) != FULL {
            if !self.is_for_this_thread_to_fill(columns.len()) {
                return compute(columns);
            }
            // SAFETY: this thread alone has set `FILLING`, and any bits are valid entries.
            let results = unsafe {
                self.results.get().write_bytes(0, 1);
                (*self.results.get()).assume_init_mut()
            };
            (0..=u16::MAX).for_each(|bits| results[0][usize::from(bits)] = bits);
            compute(Columns::over(results.each_mut().map(|column| &mut column[..])));
            self.state.store(FULL, Release);
        }
        // SAFETY: it is full, and is never written again.
        look_up(unsafe { (*self.results.get()).assume_init_ref() }, columns);
    }

    fn is_for_this_thread_to_fill(&self, elements: usize) -> bool {
        let mut fills = false;
        let counted = |count: usize| {
            let count = (count < FILLING).then(|| count.saturating_add(elements).min(ENTRIES))?;
            fills = count == ENTRIES && is_in_default_mode();
            Some(if fills { FILLING } else { count })
        };
        cfg_select! {
            target_has_atomic = "ptr" => self.state.try_update(Relaxed, Relaxed, counted).is_ok() && fills,
            _ => false,
        }
    }
}

/// Results that were flushed to zero, or rounded another way, must not reach other callers.
fn is_in_default_mode() -> bool {
    let [one, small, subnormal] = black_box([1.0_f32, 1e-10, 1e-40]);
    black_box(one + small) == black_box(one - small) && (subnormal * one).to_bits() != 0
}

/// Loads are what limits it, so four arguments are loaded as one word.
fn look_up<const IN: usize, const OUT: usize>(tables: &[[u16; ENTRIES]; OUT], mut columns: Columns<u16, IN, OUT>) {
    const STEP: usize = 16;
    while columns.len() >= STEP {
        for first in (0..STEP).step_by(4) {
            let arguments: [u16; 4] = columns.argument(0)[first..first + 4].try_into().expect("there are four");
            // SAFETY: the sizes are equal, and any bits make a word.
            let word: u64 = unsafe { transmute(arguments) };
            for (column, table) in tables.iter().enumerate() {
                for i in 0..4 {
                    let place = if cfg!(target_endian = "little") { i } else { 3 - i };
                    columns.result(column)[first + i] = table[usize::from((word >> (16 * place)) as u16)];
                }
            }
        }
        columns.advance(STEP);
    }
    for row in 0..columns.len() {
        let argument = usize::from(columns.argument(0)[row]);
        tables.iter().enumerate().for_each(|(column, table)| columns.result(column)[row] = table[argument]);
    }
}
