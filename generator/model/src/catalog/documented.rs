//! The limits that other libraries document for their own functions, from `data/limits.tsv`.

use std::sync::LazyLock;

use itertools::Itertools;

use super::{BuiltIns, Concessions, Driver, Identity, Language, Vendor};
use crate::number::{Interval, Row, Type};

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// Such as "3 ULP", or "2 steps".
    pub text: &'static str,
    /// The document that states it.
    pub source: &'static str,
    driver: Driver,
    is_embedded: bool,
    /// Whether a call with a subnormal argument or result is exempt.
    may_flush: bool,
    /// Whether an error no larger than the smallest normal number is exempt.
    allows_tiny_error: bool,
    function: &'static str,
    ty: Type,
    most: f64,
    /// How fast it grows with the first argument.
    slope: f64,
    /// It holds for the first arguments that lie inside this, or for those outside.
    interval: Interval,
    holds_inside: bool,
}

static LIMITS: LazyLock<Vec<Limit>> = LazyLock::new(|| {
    let rows = include_str!("../../embedded/limits.tsv").lines().filter(|line| !line.starts_with('#'));
    let parse = |row| Limit::parse(row).unwrap_or_else(|| panic!("data/limits.tsv has the bad row {row:?}"));
    rows.flat_map(parse).collect()
});

/// What a target documents for its own function, which is its `platform` tier.
pub fn limit(function: &str, ty: Type, target: &Identity) -> Option<Limit> {
    let driver = Driver::of_target(target.name.as_str())?;
    let Concessions { is_embedded, flushes, truncates } = &target.concessions;
    let rows = LIMITS.iter().filter(|limit| (limit.driver, limit.function, limit.ty) == (driver, function, ty));
    let mut limit = *rows.filter(|limit| limit.is_embedded <= *is_embedded).max_by_key(|limit| limit.is_embedded)?;
    limit.may_flush |= flushes.contains(&ty);
    if *is_embedded {
        limit.source = "the OpenCL C specification, embedded profile";
    }
    // There, a correctly rounded result may be all but 1 ULP off.
    if truncates.contains(&ty) && limit.most == 0.5 {
        limit.most = 1.0;
    }
    Some(limit)
}

impl Limit {
    /// One for each function and type that the row lists.
    fn parse(row: &'static str) -> Option<Vec<Self>> {
        let (driver, functions, types, most, slope, scope, text) = row.split('\t').collect_tuple()?;
        let is_embedded = driver == "opencl-embedded";
        let driver = driver.trim_end_matches("-embedded").parse().ok()?;
        let (excluded, with_floor) = (scope.strip_prefix("not "), most.strip_suffix(" or min"));
        let limit = |(function, ty): (&'static str, &str)| {
            let ty = ty.parse().ok()?;
            Some(Self {
                text,
                source: source(driver),
                driver,
                is_embedded,
                may_flush: driver == Driver::Gpu(Language::Opencl, BuiltIns::Half),
                allows_tiny_error: with_floor.is_some(),
                function,
                ty,
                most: with_floor.unwrap_or(most).parse().ok()?,
                slope: slope.parse().ok()?,
                interval: Interval::parse(ty, excluded.unwrap_or(scope)).ok()?,
                holds_inside: excluded.is_none(),
            })
        };
        functions.split(' ').cartesian_product(types.split(' ')).map(limit).collect()
    }

    /// Whether a call that is `ulp` off breaks it. An input that the limit does not cover shows nothing.
    pub fn is_exceeded_by(&self, input: Row, result: Row, correct: Row, ulp: f64) -> bool {
        let ty = self.ty;
        let is_subnormal = |&bits: &u64| (1..1 << ty.fraction_bits()).contains(&(bits & !ty.sign()));
        let may_flush = self.may_flush && input.iter().chain(correct.iter()).any(is_subnormal);
        let min_normal = ty.value(1 << ty.fraction_bits());
        let is_tiny_error = |(&a, &b): (&u64, &u64)| a != b && (ty.value(a) - ty.value(b)).abs() <= min_normal;
        let is_exempt = may_flush || (self.allows_tiny_error && result.iter().zip(correct.iter()).any(is_tiny_error));
        if is_exempt || self.interval.contains(ty.ordinal(input[0])) != self.holds_inside {
            return false;
        }
        let steps = result.iter().zip(correct.iter()).map(|(&a, &b)| ty.ordinal(a).abs_diff(ty.ordinal(b)) as f64);
        let error = if counts_steps(self.driver) { steps.fold(0.0, f64::max) } else { ulp };
        let growth = if self.slope > 0.0 { (self.slope * ty.value(input[0])).abs().floor() } else { 0.0 };
        error > self.most + growth
    }
}

fn source(driver: Driver) -> &'static str {
    match driver {
        Driver::Vendor(Vendor::SleefU10 | Vendor::SleefU35) => "SLEEF's math library reference",
        Driver::Vendor(Vendor::SvmlHa | Vendor::SvmlLa) => "Intel's compiler guide, for high and medium precision",
        Driver::Vendor(Vendor::MklHa | Vendor::MklLa) => "Intel's accuracy data for oneMKL's vector mathematics",
        Driver::Vendor(_) => "glibc's wiki page on libmvec, which says that it was tested to this limit by sampling",
        _ if counts_steps(driver) => {
            "the CUDA C++ Programming Guide 13.0, in whole steps from the correctly rounded result"
        }
        _ => "the OpenCL C specification, full profile",
    }
}

fn counts_steps(driver: Driver) -> bool {
    matches!(driver, Driver::Gpu(Language::Cuda, _))
}
