//! Holding a record to its library's promise, and to a limit that a vendor documents.

use itertools::Itertools;

use super::{Entry, Figures, Property, Record, Standing};
use crate::catalog::documented::Limit;
use crate::catalog::{Bound, Catalog, Function, KnownFault, Promise};
use crate::number::{Figure, Row, Shape, Type};

/// Whether the worst input that was found breaks the limit.
pub fn exceeds_limit(limit: Limit, figures: &Figures) -> bool {
    let call = figures.worst_input.zip(figures.worst_result).zip(figures.worst_correct);
    call.is_some_and(|((input, result), correct)| limit.is_exceeded_by(input, result, correct, figures.max_ulp.0))
}

/// Some of the inputs that a promise covers.
struct Part<'a> {
    figures: &'a Figures,
    /// The fault that excuses them.
    known: Option<&'a KnownFault>,
}

fn promise_of<'a>(catalog: &'a Catalog, entry: &Entry) -> Option<&'a Promise> {
    catalog.implementation_of(entry.key())?.promise.as_ref()
}

/// A record with no figures for the promise's range cannot be held to it.
fn whole<'a>(promise: &'a Promise, record: &'a Record) -> Vec<Part<'a>> {
    let figures = if promise.range.is_some() { record.over(&promise.domain.arguments) } else { Some(&record.all) };
    Vec::from_iter(figures.map(|figures| Part { figures, known: None }))
}

/// A fault excuses nothing in a record that was measured without its range.
fn by_faults<'a>(function: &Function, promise: &'a Promise, entry: &'a Entry) -> Vec<Part<'a>> {
    let record = &entry.record;
    let excused =
        promise.known_faults.iter().filter_map(|fault| Some((fault.inputs.clone()?, Some(fault)))).collect_vec();
    if excused.is_empty() || Standing::missing_ranges(function, entry).iter().any(|range| range.role.is_of_faults()) {
        return whole(promise, record);
    }
    let regions = promise.outside_faults().into_iter().map(|region| (region, None)).chain(excused);
    regions.filter_map(|(region, known)| Some(Part { figures: record.over(&region)?, known })).collect()
}

pub fn keeps(bound: Bound, ty: Type, figures: &Figures) -> bool {
    match bound {
        Bound::Exact => figures.misrounded == 0 && figures.max_ulp.0 == 0.0,
        Bound::CorrectlyRounded => figures.misrounded == 0 && figures.max_ulp.0 <= 0.5,
        Bound::Normwise => {
            figures.max_normwise.is_none_or(|error| error.0 < libm::scalbn(2.0, -(ty.precision() as i32)))
        }
        Bound::Under(limit) => figures.max_ulp.0 < limit,
        Bound::AtMost(limit) => figures.max_ulp.0 <= limit,
    }
}

/// A message for each way in which the record breaks its promise, whether or not that is known.
pub fn broken_promises(catalog: &Catalog, entry: &Entry) -> Vec<String> {
    faults(catalog, entry, |_, promise, entry| whole(promise, &entry.record))
}

/// The same, less what the project lists as a known fault.
pub fn new_faults(catalog: &Catalog, entry: &Entry) -> Vec<String> {
    faults(catalog, entry, by_faults)
}

/// A message for each known fault of which some no longer shows.
pub fn mended_faults(catalog: &Catalog, entry: &Entry) -> Vec<String> {
    let (Some(promise), Ok(function), None) =
        (promise_of(catalog, entry), catalog.function(&entry.function), &entry.record.range)
    else {
        return Vec::new();
    };
    let mended = |Part { figures, known }| {
        let (known, inputs): (&KnownFault, _) = known.and_then(|it| Some((it, it.inputs.as_ref()?.text())))?;
        let (is_small, has_no_special) = (keeps(promise.bound, entry.record.ty, figures), figures.wrong_specials == 0);
        let what = match () {
            () if is_small && has_no_special => "its known fault is gone, so remove",
            () if is_small && known.max_ulp.is_some() => "its known large error is gone, so remove `max_ulp` from",
            () if has_no_special && known.wrong_specials > 0 => {
                "its known wrong special values are gone, so remove `wrong_specials` from"
            }
            () => return None,
        };
        Some(format!("{entry}: {what} the [[known_fault]] for {inputs}"))
    };
    by_faults(function, promise, entry).into_iter().filter_map(mended).collect()
}

/// How one part breaks the bound, or its own fault's size.
fn faults_of_part(bound: Bound, ty: Type, shape: Shape, Part { figures, known }: Part) -> Vec<String> {
    let beyond =
        |size: Option<String>| size.map_or(String::new(), |size| format!(", which is worse than the known {size}"));
    let mut faults = Vec::new();
    let known_ulp = known.and_then(|fault| fault.max_ulp);
    if !keeps(bound, ty, figures) && known_ulp.is_none_or(|most| figures.max_ulp.0 > most) {
        let found = match figures.max_normwise.filter(|_| bound == Bound::Normwise) {
            Some(error) => format!("{} off{}", error.scientific(2), at(shape, figures.max_normwise_input)),
            None => format!("{} ULP off{}", figures.max_ulp, at(shape, figures.worst_input)),
        };
        let beyond = beyond(known_ulp.map(|ulp| format!("{} ULP", Figure(ulp))));
        faults.push(format!("it is to be {bound}, but is {found}{beyond}"));
    }
    let known_specials = known.map_or(0, |fault| fault.wrong_specials);
    if figures.wrong_specials > known_specials {
        faults.push(format!(
            "{} wrong special value(s), one of them{}{}",
            figures.wrong_specials,
            at(shape, figures.wrong_special_input),
            beyond((known_specials > 0).then(|| known_specials.to_string()))
        ));
    }
    if figures.undecided > 0 {
        faults.push(format!(
            "{} result(s) were not judged, since the formula gives no exact value, as{}. Give it one with `where`, or \
             leave such inputs out of the promise's `range`",
            figures.undecided,
            at(shape, figures.undecided_input)
        ));
    }
    faults
}

fn at(shape: Shape, input: Option<Row>) -> String {
    input.map_or(String::new(), |input| format!(" at {input} ({})", shape.decimals(input)))
}

fn faults(
    catalog: &Catalog,
    entry: &Entry,
    parts: for<'a> fn(&Function, &'a Promise, &'a Entry) -> Vec<Part<'a>>,
) -> Vec<String> {
    let (Some(promise), Ok(function)) = (promise_of(catalog, entry), catalog.function(&entry.function)) else {
        return Vec::new();
    };
    let (record, shape) = (&entry.record, function.argument_shape(entry.record.ty));
    let parts = parts(function, promise, entry).into_iter();
    let mut faults = parts.flat_map(|part| faults_of_part(promise.bound, record.ty, shape, part)).collect_vec();
    if record.tier.is_strict() {
        // A result under 1 ULP may step back by one ULP, so monotonicity is reported and not promised.
        let promised = record.properties.iter().filter(|outcome| outcome.property != Property::Monotonic);
        let refuted = promised.filter(|outcome| outcome.counter_example.is_some());
        faults
            .extend(refuted.map(|outcome| format!("{} fails{}", outcome.property, at(shape, outcome.counter_example))));
        if record.scalar_fingerprint != Some(record.fingerprint) {
            faults.push("its bits are not those of the scalar calls".to_owned());
        }
    }
    faults.into_iter().map(|fault| format!("broken promise: {entry}: {fault}")).collect()
}
