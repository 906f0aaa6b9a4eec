//! The functions that IEEE 754 or C specifies exactly.

mod arithmetic;
mod classification;
mod manipulation;
mod remainders;
mod rounding;

pub use arithmetic::*;
pub use classification::*;
pub use manipulation::*;
pub use remainders::*;
pub use rounding::*;
