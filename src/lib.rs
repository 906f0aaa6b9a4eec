//! Vectorised math functions for [`f16`](struct@f16), [`bf16`], `f32` and `f64`, with measured errors.
//!
//! ```
//! use ulpwise::{Complex, accurate, fast};
//!
//! assert_eq!(accurate::tanh(0.5_f32), 0.46211717);
//! let (sin, cos) = accurate::sincos(1e300_f64);
//! assert!((sin * sin + cos * cos - 1.0).abs() < 1e-15);
//! assert!(accurate::cexp(Complex::new(89.0_f32, 0.785)).re.is_finite());
//!
//! let mut xs = [0.0_f32, 1.0, 2.0];
//! let mut ys = [0.0; 3];
//! accurate::slice::cosh(&xs, &mut ys);
//! fast::in_place::exp(&mut xs);
//! assert_eq!((xs[0], ys[0]), (1.0, 1.0));
//! ```
//!
//! # The tiers
//!
//! A tier is a module with the same functions at another accuracy and speed. Each states a limit on its error, called
//! its promise, in ULP (units in the last place): the distance between adjacent floating-point numbers at the exact
//! result.
//!
#![doc = include_str!(concat!(env!("OUT_DIR"), "/tiers.md"))]
//!
//! Exactly specified functions, such as `sqrt`, `fma` and `fmod`, are exact or correctly rounded in every type. The
//! Bessel functions `j0` to `yn` have a looser limit in `f64`, as do most complex functions in `f32` and `f64`.
//! [`integer`] has the integer intrinsics of CUDA and HIP, and [`row`] has softmax and its relatives.
//!
//! A promise is checked on every input for a function of one `f16`, `bf16` or `f32`. For most others there are too many
//! inputs, and it rests on an error analysis and on a search for the worst case. For some `f64` functions of
//! [`accurate`], that analysis is a machine-checked proof.
//!
//! An error in ULP is `|result - exact| / ulp(exact)`, so a correctly rounded result is within 0.5. The promises assume
//! rounding to nearest. With flush-to-zero on, every error limit still holds where no argument and no exact result is
//! subnormal. No function sets `errno` or promises particular exception flags, except as the C library does in
//! `platform`. Each promise is also a constant: see [`Promised`].
//!
//! # Scalars, slices and vectors
//!
//! Each tier has its functions as scalar calls, in `slice` and in `in_place`. Except in `platform`, the slices use
//! the widest SIMD that the CPU has, chosen at run time: AVX-512, AVX2 with FMA, or the target's baseline. No build
//! flag is needed. A few functions, such as `jn` and `cpow`, take one element at a
//! time. A CPU without a fused multiply-add gives the same bits, much more slowly.
//!
//! In `broadcast`, any argument may be a single value in the place of a slice. `simd` has the functions on the vectors
//! of [`fearless_simd`], for your own loops.
//!
//! [`f16`](struct@f16), [`bf16`] and [`Complex`] come from the `half` and `num-complex` crates.
//! This crate's promises do not cover their own arithmetic and conversions.
//!
//! # Features
//!
//! `std`, on by default, brings CPU detection and, on Unix, the `platform` tier. Without it the crate is `no_std`, and
//! uses the SIMD that the build enables. Our kernels never allocate, and need no C library.
//!
//! `vendor` brings the module of that name, on Unix. It opens MKL, SVML, SLEEF or libmvec at run time.

#![no_std]
#![cfg_attr(not(feature = "registry"), warn(missing_docs))]
#![cfg_attr(not(unix), allow(unused_imports, unused_macros, reason = "only Unix has a C library to call"))]

#[cfg(feature = "std")]
extern crate std;

mod api;
#[cfg(all(feature = "std", unix))]
mod c_library;
mod catalog;
mod dispatch;
mod kernels;
mod lanes;
mod numeric;
mod promise;
#[cfg(feature = "registry")]
#[doc(hidden)]
pub mod registry;
pub mod row;
#[cfg(all(feature = "vendor", unix))]
pub mod vendor;

pub use api::Promised;
#[cfg(all(feature = "std", unix))]
pub use catalog::platform;
pub use catalog::{accurate, fast, integer, nearest};
pub use dispatch::{Broadcast, Real, UpToF32};
#[doc(no_inline)]
pub use fearless_simd;
pub use half::{bf16, f16};
pub use num_complex::Complex;
pub use promise::Bound;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../book/src/library.md")]
#[doc = include_str!("../book/src/simd.md")]
#[doc = include_str!("../book/src/citing.md")]
struct ExamplesInTheDocs;
