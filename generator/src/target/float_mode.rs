//! Keeping a library that sets flush-to-zero, or another rounding, from spoiling later calls.

use std::hint::black_box;

use anyhow::Result;

use super::{Columns, Evaluate};

/// C's `fenv_t`, with room to spare.
#[repr(C, align(16))]
pub struct FloatMode([u8; 128]);

unsafe extern "C" {
    fn fegetenv(mode: &mut FloatMode) -> i32;
    fn fesetenv(mode: &FloatMode) -> i32;
}

impl FloatMode {
    pub fn current() -> Self {
        let mut mode = Self([0; 128]);
        // SAFETY: the buffer is larger than any `fenv_t`.
        unsafe { fegetenv(&mut mode) };
        mode
    }

    /// Runs a function with every call starting in this mode.
    pub fn run(&self, function: &dyn Evaluate, arguments: &Columns, results: &mut Columns) -> Result<()> {
        self.restore();
        function.run(arguments, results)?;
        if is_default() {
            return Ok(());
        }
        // One call has spoilt the later ones, so make each again from a clean start.
        arguments.one_by_one(results, |argument, result| {
            self.restore();
            function.run(argument, result)
        })
    }

    fn restore(&self) {
        // SAFETY: `fegetenv` filled it.
        unsafe { fesetenv(self) };
    }
}

/// Whether subnormal numbers survive, and sums round to nearest.
fn is_default() -> bool {
    let sum = |a: f64, b: f64| black_box(black_box(a) + black_box(b)).to_bits();
    let one = 1_f64.to_bits();
    sum(f64::from_bits(1), f64::from_bits(1)) == 2
        && sum(1.0, 0.25 * f64::EPSILON) == one
        && sum(1.0, 0.75 * f64::EPSILON) == one + 1
}
