//! The kernel whose reduction is proved.

use ulpwise::registry::Program;

use crate::prove::ranges::{Range, Ranges};
use crate::prove::rounding_test::RoundingTest;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a Program,
    /// The function's name, which a formula can call.
    pub function: &'a str,
    /// If the proof is of that. Then a NaN result stands for the slow path.
    pub test: Option<RoundingTest>,
}

impl<'a> Subject<'a> {
    /// On the path where its test passes.
    pub fn ranges(&self, arguments: [[f64; 2]; 2]) -> Ranges<'a> {
        let mut ranges = Ranges::new(self.program, arguments);
        self.test.inspect(|test| ranges.assume(test.comparison, Range::Mask(test.passes)));
        ranges
    }
}
