//! One call's results, judged against their exact values.

use libm::scalbn;

use model::number::{Signature, Style};

use crate::oracle::Exact;
use model::number::{Figure, Row, Shape, Type};

/// The exact results for one input.
#[derive(Clone, Copy, Debug)]
pub struct Truth {
    pub ty: Type,
    pub input: Row,
    pub correct: Row,
    /// Of the results.
    pub shape: Shape,
    /// Whether no standard fixes the sign of a zero here.
    pub has_open_sign: bool,
    /// Whether the oracle could not tell. Then no result is right or wrong, and none has an error.
    pub is_undecided: bool,
    /// With one result, the second is [another value that it may have](Self::either), or else the same.
    parts: [Exact; Row::MOST_RESULTS],
    is_complex: bool,
}

/// The ways in which an error is sized.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Ulp,
    Absolute,
    /// Only where the exact value is a normal number of the type.
    Relative,
    /// `|result - exact| / |exact|` of a complex number.
    Normwise,
    /// In ULP, of one part of a complex number.
    RealPart,
    ImaginaryPart,
}

impl Metric {
    pub const ALL: [Self; 6] =
        [Self::Ulp, Self::Absolute, Self::Relative, Self::Normwise, Self::RealPart, Self::ImaginaryPart];
    pub const PARTS: [Self; 2] = [Self::RealPart, Self::ImaginaryPart];
}

#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    pub truth: Truth,
    pub result: Row,
    /// Each part's signed error in ULP, or `None` for a wrong special.
    errors: [Option<f64>; Row::MOST_RESULTS],
}

impl Truth {
    pub fn new(signature: Signature, ty: Type, input: Row, parts: &[Exact]) -> Self {
        let shape = Shape::new(signature.results, ty);
        Self {
            ty,
            input,
            correct: shape.row(parts.iter().map(|part| part.correct)),
            shape,
            has_open_sign: false,
            is_undecided: false,
            parts: [parts[0], parts[parts.len() - 1]],
            is_complex: signature.style == Style::Complex && parts.len() == 2,
        }
    }

    /// Only a formula can be, which has one result.
    pub fn undecided(signature: Signature, ty: Type, input: Row) -> Self {
        Self { is_undecided: true, ..Self::new(signature, ty, input, &[Exact::from_f64(ty, f64::NAN)]) }
    }

    /// One result, whose exact value is either of two that differ only in how they round, or in their ULP. An error is
    /// taken from the first, unless the result is the rounding of the second alone.
    pub fn either(signature: Signature, ty: Type, input: Row, sides: [Exact; 2]) -> Self {
        Self { parts: sides, ..Self::new(signature, ty, input, &sides[..1]) }
    }

    pub fn parts(&self) -> &[Exact] {
        &self.parts[..self.correct.len()]
    }

    /// The same, with a part's sign taken from `result`. For the signs that no standard fixes.
    pub fn with_sign_of(mut self, result: Row, part: usize) -> Self {
        let (exact, sign) = (&mut self.parts[part], self.ty.sign());
        if (exact.correct ^ result[part]) & sign != 0 {
            (exact.hi, exact.lo, exact.correct) = (-exact.hi, -exact.lo, exact.correct ^ sign);
            self.correct = self.correct.with(part, exact.correct);
        }
        self
    }

    /// The same, as if `result` were exact. For the results that no standard fixes.
    pub fn replaced_by(self, result: Row) -> Self {
        let part = |part: usize| Exact::from_bits(self.shape[part], result[part]);
        Self { correct: result, parts: [part(0), part(result.len() - 1)], is_undecided: false, ..self }
    }

    pub fn judge(mut self, result: Row) -> Verdict {
        if result.len() == 1 && result != self.correct && result[0] == self.parts[1].correct {
            self.parts.reverse();
            self.correct = result;
        }
        let mut errors = [Some(0.0); Row::MOST_RESULTS];
        for (part, exact) in self.parts().iter().enumerate().filter(|_| !self.is_undecided) {
            errors[part] = exact.error(self.shape[part], result[part]);
        }
        // A NaN's sign and payload are free, so they must not reach a record.
        Verdict { truth: self, result: self.shape.canonical(result), errors }
    }
}

impl Verdict {
    pub fn errors(&self) -> &[Option<f64>] {
        &self.errors[..self.result.len()]
    }

    /// Each part's error in ULP, with a wrong special as infinite.
    pub fn part_sizes(&self) -> [Figure; Row::MOST_RESULTS] {
        self.errors.map(|error| Figure(error.map_or(f64::INFINITY, f64::abs)))
    }

    pub fn is_wrong_special(&self) -> bool {
        self.errors.contains(&None)
    }

    pub fn is_correctly_rounded(&self) -> bool {
        self.result == self.truth.correct
    }

    /// The error of the part that is further off, in ULP. A part that is a wrong special has none.
    pub fn signed_error(&self) -> f64 {
        let [first, second] = self.errors.map(|error| error.unwrap_or(0.0));
        if second.abs() > first.abs() { second } else { first }
    }

    #[inline]
    pub fn size(&self, metric: Metric) -> Option<f64> {
        // A second result of another type is an integer, and has no size to scale.
        let ty = self.truth.shape[0];
        let parts = self.truth.parts().iter().zip(self.errors).zip(self.result.iter());
        let parts = parts.filter_map(|((exact, error), &bits)| Some((*exact, (error?.abs(), bits))));
        // An error too large to count in ULP may be small in another unit.
        let scaled = |exact: Exact, (ulps, bits): (f64, u64), unit: i32| match ulps.is_finite() {
            true => scalbn(ulps, exact.ulp_exponent(ty) - unit),
            false => (scalbn(ty.value(bits), -unit) - scalbn(exact.hi, exact.exponent - unit)).abs().min(f64::INFINITY),
        };
        match metric {
            _ if self.truth.is_undecided => None,
            Metric::Ulp => parts.map(|(_, (ulps, _))| ulps).reduce(f64::max),
            Metric::Absolute => parts.map(|(exact, off)| scaled(exact, off, 0)).reduce(f64::max),
            Metric::Relative => parts
                .filter(|(exact, _)| exact.is_normal(ty))
                .map(|(exact, off)| scaled(exact, off, exact.exponent) / exact.hi.abs())
                .reduce(f64::max),
            Metric::Normwise if self.truth.is_complex && !self.is_wrong_special() => {
                let nonzero = self.truth.parts.into_iter().filter(|exact| exact.hi != 0.0);
                let larger = nonzero.max_by_key(|exact| if exact.is_special() { i32::MAX } else { exact.exponent })?;
                let (error, norm) = parts.fold((0.0, 0.0), |(error, norm), (exact, off)| {
                    let size = scalbn(exact.hi, exact.exponent - larger.exponent);
                    (libm::hypot(error, scaled(exact, off, larger.exponent)), libm::hypot(norm, size))
                });
                larger.is_normal(ty).then_some(error / norm)
            }
            Metric::RealPart if self.truth.is_complex => self.errors[0].map(f64::abs),
            Metric::ImaginaryPart if self.truth.is_complex => self.errors[1].map(f64::abs),
            Metric::Normwise | Metric::RealPart | Metric::ImaginaryPart => None,
        }
    }
}
