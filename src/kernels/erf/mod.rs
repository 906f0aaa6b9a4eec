//! The error function, its complement and their inverses, and the normal distribution function.

mod direct;
mod erfc;
mod erfcx;
mod grid;
mod inverse;
mod normcdf;
mod tables;
mod tail;

pub use direct::*;
pub use erfc::*;
pub use erfcx::*;
pub use grid::*;
pub use inverse::*;
pub use normcdf::*;
pub use tables::ROOT_TWO;
pub use tail::*;
