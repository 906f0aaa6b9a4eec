//! How figures, ranges and promises are worded on every page.

use itertools::Itertools;

use crate::function::{Function, Offer};
use crate::number::Type;
use crate::region::{Interval, Region};

/// `4,294,967,296`.
pub fn count(number: u64) -> String {
    let digits = number.to_string().into_bytes();
    digits.rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

pub fn interval(ty: Type, interval: Interval) -> String {
    if interval == Interval::all(ty) {
        return ty.to_string();
    }
    let finite = Interval::finite(ty);
    let end = |ordinal| match ordinal {
        _ if !ty.is_float() => ty.decimal(ty.at(ordinal)),
        _ if ordinal == finite.lo => "-max".to_owned(),
        _ if ordinal == finite.hi => "max".to_owned(),
        _ if ordinal == 1 << ty.fraction_bits() => format!("2^{}", ty.min_exponent()),
        // The shortest decimal for the f16 number 32768 is 32770, which would overstate a range.
        _ => match ty.value(ty.at(ordinal)) {
            value if value.fract() == 0.0 && value.abs() < 1e7 => value.to_string(),
            _ => ty.decimal(ty.at(ordinal)),
        },
    };
    // A true minus sign and a no-break space keep it on one line.
    format!("[{},\u{a0}{}]", end(interval.lo), end(interval.hi)).replace('-', "−")
}

/// `x ∈ [-4, 4], y ∈ [-2, 2]`.
pub fn region(function: &Function, region: &Region) -> String {
    let axes = function.arguments.iter().zip(region.typed_axes());
    axes.map(|(name, (ty, axis))| format!("{name}\u{a0}∈\u{a0}{}", interval(ty, axis))).join(", ")
}

/// The inputs that a promise covers, or `None` if it is all of them.
pub fn promised_range(function: &Function, offer: &Offer) -> Option<String> {
    let typed = function.of(offer.ty);
    if let Some(name) = &offer.promise.as_ref()?.range {
        return typed.ranges.iter().find(|range| range.name == *name).map(|range| region(function, &range.region));
    }
    let domain = function.domain_of(offer.ty, offer.tier);
    if domain.arguments == Region::all(domain.arguments.shape) {
        return None;
    }
    let result = domain.result.map(|result| format!(", result\u{a0}∈\u{a0}{}", interval(offer.ty, result)));
    Some(region(function, &domain.arguments) + &result.unwrap_or_default())
}
