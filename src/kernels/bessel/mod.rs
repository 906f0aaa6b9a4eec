//! Bessel functions of integer order.

mod any_order;
mod low_order;
mod modified;
mod near_zero;
mod pieces;
mod recurrence;
mod tables;
mod usual;

pub use any_order::*;
pub use modified::*;
pub use usual::*;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// `J`.
    First,
    /// `Y`.
    Second,
}
