//! The exception flags and the `errno` that a call must give, and those that it may, by C23's Annex F and POSIX.
//!
//! Where the exact value is beside a threshold, the result that was given decides: an error of an ULP is judged elsewhere.

use model::catalog::Function;
use model::definition::{Kind, Oracle};
use model::number::Signal::{self, DivideByZero, Edom, Erange, Inexact, Invalid, Overflow, Underflow};
use model::number::{Rounding, Row, Signals, Type};

use super::{Exact, Truth};

#[derive(Clone, Copy)]
pub struct Expected {
    pub required: Signals,
    /// Those too.
    pub allowed: Signals,
}

impl Expected {
    const NONE: Self = Self { required: Signals(0), allowed: Signals(0) };
    const ANY: Self = Self { required: Signals(0), allowed: Signals(u8::MAX) };

    fn requiring(self, signal: Signal, holds: bool) -> Self {
        Self { required: self.required.with(signal, holds), allowed: self.allowed.with(signal, holds) }
    }

    fn allowing(self, signal: Signal, holds: bool) -> Self {
        Self { allowed: self.allowed.with(signal, holds), ..self }
    }
}

pub fn expected_signals(function: &Function, truth: &Truth, result: Row) -> Expected {
    let shape = function.argument_shape(truth.ty);
    // C leaves a signalling NaN open, and lets a complex function raise what its steps do.
    if shape.floats().any(|it| shape[it].is_signalling(truth.input[it])) || function.is_complex() || truth.is_undecided
    {
        return Expected::ANY;
    }
    let arguments = shape.floats().map(|it| shape[it].value(truth.input[it])).collect();
    let call = Call { function, oracle: function.oracle.named(), arguments };
    let of_arguments = call.by_arguments(Expected::NONE.allowing(Inexact, true));
    truth.shape.floats().fold(of_arguments, |expected, part| {
        let (ty, exact) = (truth.shape[part], truth.parts()[part]);
        let part = Part { ty, exact, got: ty.value(result[part]).abs(), correct: ty.value(exact.correct).abs() };
        call.underflow(call.overflow(call.domain_or_pole(expected, exact), part), part)
    })
}

struct Call<'a> {
    function: &'a Function,
    oracle: Option<Oracle>,
    /// The floating-point ones.
    arguments: Vec<f64>,
}

/// One floating-point result. `got` and `correct` are magnitudes.
#[derive(Clone, Copy)]
struct Part {
    ty: Type,
    exact: Exact,
    got: f64,
    correct: f64,
}

impl Call<'_> {
    fn has_nan(&self) -> bool {
        self.arguments.iter().any(|it| it.is_nan())
    }

    /// `nextafter` signals by where it lands, though its result is exact.
    fn is_step(&self) -> bool {
        self.oracle == Some(Oracle::Nextafter) && !self.has_nan() && self.arguments[0] != self.arguments[1]
    }

    /// The cases that C lists for one function.
    fn by_arguments(&self, expected: Expected) -> Expected {
        let no_integer = || expected.requiring(Invalid, true).allowing(Edom, true).allowing(Erange, true);
        match (self.oracle, &self.arguments[..]) {
            (Some(Oracle::Ilogb), &[x]) if x == 0.0 || !x.is_finite() => no_integer(),
            (Some(Oracle::Lrint | Oracle::Lround), [x]) if !(i64::MIN as f64..-(i64::MIN as f64)).contains(x) => {
                no_integer()
            }
            (Some(Oracle::Pow), [0.0, f64::NEG_INFINITY]) => {
                expected.allowing(DivideByZero, true).allowing(Erange, true)
            }
            (Some(Oracle::Fma), &[x, y, _]) if (x * y).is_nan() && !x.is_nan() && !y.is_nan() => {
                expected.allowing(Invalid, true).allowing(Edom, true)
            }
            _ => expected,
        }
    }

    fn domain_or_pole(&self, expected: Expected, exact: Exact) -> Expected {
        let is_domain_error = exact.hi.is_nan() && !self.has_nan() && self.oracle != Some(Oracle::Nan);
        let is_pole = exact.hi.is_infinite() && self.arguments.iter().all(|it| it.is_finite()) && !self.is_step();
        expected
            .requiring(Invalid, is_domain_error)
            .requiring(Edom, is_domain_error)
            .requiring(DivideByZero, is_pole)
            .requiring(Erange, is_pole)
    }

    fn overflow(&self, expected: Expected, Part { ty, exact, got, correct }: Part) -> Expected {
        let is_beyond = !exact.is_special() && (exact.exponent > ty.max_exponent() || !correct.is_finite());
        // A directed mode may give the largest finite number. Within 0.1% of the threshold, so may a small error.
        let is_far_beyond = libm::scalbn(exact.hi.abs(), (exact.exponent - ty.max_exponent()).min(3)) > 2.0 * 1.001;
        let is_capped = got == ty.max_finite() && got == correct && is_far_beyond;
        let overflows = (is_beyond && (got.is_infinite() || is_capped))
            || (self.is_step() && self.arguments[0].is_finite() && got.is_infinite());
        let may_overflow = is_beyond
            || (!exact.is_special() && (got.is_infinite() || (got == ty.max_finite() && !is_exact(ty, exact))));
        expected
            .requiring(Overflow, overflows)
            .requiring(Erange, overflows && self.function.rounding == Rounding::Nearest)
            .allowing(Overflow, may_overflow)
            .allowing(Erange, overflows || may_overflow)
    }

    fn underflow(&self, expected: Expected, Part { ty, exact, got, correct }: Part) -> Expected {
        // IEEE 754 defines these, and leaves them no undeserved underflow.
        let is_operation = !matches!(self.function.kind, Kind::Approximated | Kind::Bessel)
            && !matches!(self.oracle, Some(Oracle::Fmod | Oracle::Fdim));
        let is_inexact = !exact.is_special() && !is_exact(ty, exact);
        // Tiny both before rounding and after it.
        let underflows =
            got.max(correct) < ty.min_normal() && (self.is_step() || (is_inexact && (got != 0.0 || correct == 0.0)));
        let is_tiny = got.min(correct) <= ty.min_normal()
            && (self.is_step() || is_inexact || (!is_operation && !exact.is_special()));
        expected
            .requiring(Underflow, underflows)
            .allowing(Underflow, is_tiny || !is_operation)
            .allowing(Erange, is_tiny)
    }
}

fn is_exact(ty: Type, exact: Exact) -> bool {
    exact.lo == 0.0
        && ty.value(exact.correct) != 0.0
        && libm::scalbn(ty.value(exact.correct), -exact.exponent) == exact.hi
}
