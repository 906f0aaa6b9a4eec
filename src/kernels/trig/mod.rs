//! Trigonometric functions.

mod reduction;
mod sin_cos;
mod tables;

pub use sin_cos::*;
