//! Holding a record to a contract.

use itertools::Itertools;

use super::{Call, Entry, Figures, Misreport, Property, Record, Standing};
use crate::catalog::{Bound, Catalog, Contract, Function, KnownFault, NamedRange, Role};
use crate::number::{Figure, Rounding, Row, Shape, Type};

/// Some of the inputs that a promise covers.
struct Part<'a> {
    figures: &'a Figures,
    /// The fault that excuses them.
    known: Option<&'a KnownFault>,
}

type Parts = for<'a> fn(&Function, &'a Contract, &'a Record) -> Vec<Part<'a>>;

fn promises_of<'a>(catalog: &'a Catalog, entry: &Entry) -> Vec<(&'a Function, Contract)> {
    let Ok(function) = entry.function_in(catalog) else { return Vec::new() };
    let contracts = catalog.contracts(function, entry.record.ty, entry.record.tier, &entry.target).into_iter();
    contracts.filter(|it| it.is_gated()).map(|it| (function, it)).collect()
}

/// A record with no figures for the contract's range cannot be held to it.
fn whole<'a>(function: &Function, contract: &'a Contract, record: &'a Record) -> Vec<Part<'a>> {
    Vec::from_iter(record.over(function, &contract.range()).map(|figures| Part { figures, known: None }))
}

/// A fault excuses nothing in a record that was measured without its range.
fn by_faults<'a>(function: &Function, contract: &'a Contract, record: &'a Record) -> Vec<Part<'a>> {
    let ranges = contract.fault_ranges();
    let is_lacking = |range: &&NamedRange| record.over(function, range).is_none();
    if ranges.is_empty() || Standing::missing_ranges(function, record, &ranges).iter().any(is_lacking) {
        return whole(function, contract, record);
    }
    let excuses = contract.known_faults.iter().filter(|fault| fault.inputs.is_some()).map(Some);
    let parts = ranges.iter().zip(excuses.chain(std::iter::repeat(None)));
    let outside_first = parts.sorted_by_key(|(range, _)| range.role == Role::Fault);
    outside_first.filter_map(|(range, known)| Some(Part { figures: record.over(function, range)?, known })).collect()
}

/// Whether no error among figures that were taken on its terms is over its limit. Wrong specials are another matter.
/// `ty` is that of the results.
pub fn keeps(contract: &Contract, ty: Type, figures: &Figures) -> bool {
    keeps_in(Rounding::Nearest, contract, ty, figures)
}

/// The same, for figures that were taken in any rounding mode.
pub fn keeps_in(rounding: Rounding, contract: &Contract, ty: Type, figures: &Figures) -> bool {
    let size = figures.deciding_call().map_or(0.0, |call| call.error.0);
    match contract.limits.bound() {
        Some(Bound::Exact | Bound::CorrectlyRounded) if figures.misrounded > 0 => false,
        // In a directed mode, a correctly rounded result may be all but 1 ULP off.
        Some(Bound::CorrectlyRounded) if rounding != Rounding::Nearest => figures.steps(ty).0 == 0,
        Some(Bound::Normwise) => {
            figures.max_normwise.is_none_or(|error| error.0 < libm::scalbn(2.0, -(ty.precision() as i32)))
        }
        Some(Bound::Under(limit)) => size < limit,
        Some(Bound::Steps(limit)) => figures.steps(ty).0 as f64 <= limit,
        _ => contract.limits.most().is_none_or(|limit| size <= limit),
    }
}

/// The call that comes nearest to breaking the limit, or goes furthest beyond it.
pub fn gravest_call(contract: &Contract, figures: &Figures) -> Option<Call> {
    call_by_steps(contract, figures).or(figures.deciding_call())
}

/// The same, if it is so by its count of steps and not by its error.
pub fn call_by_steps(contract: &Contract, figures: &Figures) -> Option<Call> {
    figures
        .worst_by_steps
        .filter(|_| matches!(contract.limits.bound(), Some(Bound::Steps(_) | Bound::CorrectlyRounded)))
}

/// A message for each way in which the record breaks its promise, whether or not that is known.
pub fn broken_promises(catalog: &Catalog, entry: &Entry) -> Vec<String> {
    faults(catalog, entry, whole)
}

/// The same, less what the project lists as a known fault.
pub fn new_faults(catalog: &Catalog, entry: &Entry) -> Vec<String> {
    faults(catalog, entry, by_faults)
}

/// The same, for a contract that no catalog has.
pub fn faults_under(function: &Function, contract: &Contract, record: &Record) -> Vec<String> {
    by_faults(function, contract, record)
        .into_iter()
        .flat_map(|part| faults_of_part(function, contract, (record.ty, Rounding::Nearest), part))
        .collect()
}

/// A message for each known fault of which some no longer shows.
pub fn mended_faults(catalog: &Catalog, entry: &Entry) -> Vec<String> {
    let mended = |contract: &Contract, Part { figures, known }: Part| {
        let (known, inputs): (&KnownFault, _) = known.and_then(|it| Some((it, it.inputs.as_ref()?.text())))?;
        let (is_small, has_no_special) =
            (keeps(contract, entry.record.ulp_type(), figures), figures.wrong_specials == 0);
        let what = match () {
            () if is_small && has_no_special => "its known fault is gone, so remove".to_owned(),
            () if is_small && known.size.is_some() => {
                format!("its known large error is gone, so remove `{}` from", contract.terms.measure.key())
            }
            () if has_no_special && known.wrong_specials > 0 => {
                "its known wrong special values are gone, so remove `wrong_specials` from".to_owned()
            }
            () => return None,
        };
        Some(format!("{entry}: {what} the [[known_fault]] for {inputs}"))
    };
    let of_promise = |(function, contract): (_, Contract)| {
        // A fault may show in one mode alone, or only in the flags.
        let is_plain = contract.rounding == [Rounding::Nearest];
        let parts = by_faults(function, &contract, &entry.record)
            .into_iter()
            .filter(|it| is_plain && !it.known.is_some_and(|it| it.exceptions));
        parts.filter_map(|it| mended(&contract, it)).collect_vec()
    };
    promises_of(catalog, entry).into_iter().filter(|_| entry.record.range.is_none()).flat_map(of_promise).collect()
}

/// How one part breaks the limit, or its own fault's size.
fn faults_of_part(
    function: &Function,
    contract: &Contract,
    (ty, rounding): (Type, Rounding),
    Part { figures, known }: Part,
) -> Vec<String> {
    let (shape, measure, limits) = (contract.domain.arguments.shape, &contract.terms.measure, &contract.limits);
    let beyond =
        |size: Option<String>| size.map_or(String::new(), |size| format!(", which is worse than the known {size}"));
    let outcome = |results: Option<(Row, Row)>| {
        let decimals = results.map(|(got, expected)| [expected, got].map(|it| function.result_shape(ty).decimals(it)));
        decimals.map_or(String::new(), |[expected, got]| format!(": expected {expected}, got {got}"))
    };
    let mut faults = Vec::new();
    let known_size = known.and_then(|fault| fault.size);
    let size = figures.deciding_call().map_or(Figure(0.0), |call| call.error);
    if !keeps_in(rounding, contract, function.result_type(ty), figures) && known_size.is_none_or(|most| size.0 > most) {
        let call = gravest_call(contract, figures);
        let (found, input) = match (limits.bound(), figures.max_normwise, call.map(|call| call.input)) {
            (Some(Bound::Normwise), Some(error), _) => (error.scientific(2), figures.max_normwise_input),
            (.., input) if call_by_steps(contract, figures).is_some() && known_size.is_none() => {
                let steps = figures.steps(function.result_type(ty)).0;
                (format!("{steps} step{}", if steps == 1 { "" } else { "s" }), input)
            }
            _ => (measure.text(size), figures.deciding_call().map(|call| call.input)),
        };
        let cause =
            figures.cause.filter(|_| input == figures.worst_input).map(|cause| format!(" ({})", cause.clause()));
        let (cause, beyond) = (cause.unwrap_or_default(), beyond(known_size.map(|size| measure.text(Figure(size)))));
        let outcome = outcome(call.filter(|it| Some(it.input) == input).map(|it| (it.result, it.correct)));
        faults.push(format!("it is to be {limits}, but is {found} off{}{cause}{beyond}{outcome}", at(shape, input)));
    }
    let known_specials = known.map_or(0, |fault| fault.wrong_specials);
    if figures.wrong_specials > known_specials {
        let stated = figures.wrong_special_input.and_then(|input| contract.terms.stated_result(input));
        faults.push(format!(
            "{} wrong special value(s), one of them{}{}{}",
            figures.wrong_specials,
            at(shape, figures.wrong_special_input),
            beyond((known_specials > 0).then(|| known_specials.to_string())),
            outcome(figures.wrong_special_result.zip(stated.or(figures.wrong_special_correct)))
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

/// `does not raise the invalid flag at -1, rounding upward, and in 12 more calls`.
pub fn misreport(shape: Shape, fault: &Misreport) -> String {
    let more = (fault.calls > 1).then(|| format!(", and in {} more call(s)", fault.calls - 1));
    format!("{fault}{}{}{}", at(shape, Some(fault.input)), fault.rounding.clause(), more.unwrap_or_default())
}

fn at(shape: Shape, input: Option<Row>) -> String {
    input.map_or(String::new(), |input| format!(" at {input} ({})", shape.decimals(input)))
}

fn faults(catalog: &Catalog, entry: &Entry, parts: Parts) -> Vec<String> {
    let (record, promises) = (&entry.record, promises_of(catalog, entry));
    let Some(shape) = promises.first().map(|(function, _)| function.argument_shape(record.ty)) else {
        return Vec::new();
    };
    let mut faults = Vec::new();
    let in_one_mode = |function, contract: &Contract, record: &Record, rounding| {
        let unheld = (record.range.is_none() && record.has_none_in(&contract.range()))
            .then(|| "no input that was tried is inside its contract, so nothing was held to the limit".to_owned());
        let parts = parts(function, contract, record).into_iter();
        unheld
            .into_iter()
            .chain(parts.flat_map(|part| faults_of_part(function, contract, (record.ty, rounding), part)))
            .collect_vec()
    };
    for (function, contract) in &promises {
        if contract.has_limit_in(Rounding::Nearest) {
            faults.extend(in_one_mode(function, contract, record, Rounding::Nearest));
        }
        for mode in record.modes().filter(|it| contract.has_limit_in(it.rounding)) {
            let found = in_one_mode(function, contract, &record.in_mode(mode), mode.rounding).into_iter();
            faults.extend(found.map(|fault| format!("rounding {}, {fault}", mode.rounding.direction())));
        }
        let promised = record.misreports().filter(|it| contract.exceptions.contains(&it.signal.reporting()));
        faults.extend(promised.map(|it| format!("it {}", misreport(shape, it))));
    }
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
