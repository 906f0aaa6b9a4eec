//! Findings in C's floating-point environment: in a directed rounding mode, and in flags or `errno`.

use model::number::{Rounding, Signal};
use model::records::promises::{call_by_steps, gravest_call, keeps_in};
use model::records::{Call, Lapse, Misreport, Mode};
use serde::Serialize;

use super::{Finding, Kind, recipes};
use crate::Evidence;

/// What a C program does around its call. `templates/report/environment.c.hbs` uses it.
#[derive(Serialize)]
pub struct Surroundings {
    /// Its macro.
    mode: &'static str,
    /// `None` if only the result is wrong.
    signal: Option<Watched>,
}

#[derive(Serialize)]
struct Watched {
    /// An expression that is true if it has been signalled.
    test: String,
    is_raised_before: bool,
    is_expected: bool,
}

impl<'a> Finding<'a> {
    /// The gravest in any directed mode.
    pub(super) fn directed(figures: &'a [Evidence<'a>]) -> Option<Self> {
        let evidence = Evidence::headline(figures)?;
        let (record, contract) = (evidence.record(), &*evidence.contract);
        let in_mode = |mode: &'a Mode| {
            let inside = record.over_in(mode, evidence.function, &contract.range())?;
            let Call { error, input, result, correct } = gravest_call(contract, inside)?;
            // The size of a call that counts steps is not in ULP.
            let is_counted = call_by_steps(contract, inside).is_some();
            let (got, expected, error) = (Some(result), Some(correct), Some(error).filter(|_| !is_counted));
            let plain = Self::new(Kind::Excess, figures, evidence, input);
            let found =
                Self { figures: inside, rounding: mode.rounding, everyday: None, got, expected, error, ..plain };
            match contract.has_limit_in(mode.rounding) {
                true if keeps_in(mode.rounding, contract, record.ulp_type(), inside) || result == correct => None,
                true => Some(if found.is_narrow() { Self { kind: Kind::NarrowExcess, ..found } } else { found }),
                false => found.is_large().then_some(Self { kind: Kind::Large, ..found }),
            }
        };
        record.modes().filter_map(in_mode).min_by_key(Self::rank)
    }

    /// The first that was found in the usual mode, or else in any.
    pub(super) fn exception(figures: &'a [Evidence<'a>]) -> Option<Self> {
        let evidence @ Evidence { entry, contract, .. } = Evidence::headline(figures)?;
        let is_promised = contract.source.is_none() || recipes::of_identity(&entry.target.name)?.promises_c;
        let promised = entry.record.misreports().filter(|it| contract.exceptions.contains(&it.signal.reporting()));
        let &first = promised.filter(|_| is_promised).min_by_key(|it| it.rounding)?;
        let plain = Self::new(Kind::Exception, figures, evidence, first.input);
        Some(Self { rounding: first.rounding, misreport: Some(first), ..plain })
    }

    /// `None` if the call needs none.
    pub(super) fn surroundings(&self) -> Option<Surroundings> {
        let watched = |Misreport { lapse, signal, .. }| {
            let flag = |name| format!("fetestexcept(FE_{name}) != 0");
            let test = match signal {
                Signal::Edom | Signal::Erange => format!("errno == {signal}"),
                Signal::OtherErrno => "errno != EXDEV && errno != EDOM && errno != ERANGE".to_owned(),
                Signal::DivideByZero => flag("DIVBYZERO".to_owned()),
                _ => flag(signal.to_string().to_uppercase()),
            };
            Watched { test, is_raised_before: lapse == Lapse::Cleared, is_expected: lapse != Lapse::Spurious }
        };
        let mode = ["FE_TONEAREST", "FE_UPWARD", "FE_DOWNWARD", "FE_TOWARDZERO"][self.rounding as usize];
        let signal = self.misreport.map(watched);
        (self.rounding != Rounding::Nearest || signal.is_some()).then_some(Surroundings { mode, signal })
    }
}
