//! The `[[known_fault]]` entries with which a project would accept what its records show.

use anyhow::Result;
use itertools::Itertools;
use toml::Value;

use super::fault_ranges::Map;
use super::promises::keeps;
use crate::catalog::{Implementation, KnownFault, Promise};
use crate::measure::measured_again;
use crate::number::{Figure, Region, Type};
use crate::records::{Effort, Entry, Figures, Method, Record, Staleness};
use crate::target::Subject;

/// After so many sets of ranges have missed some faulty input, the whole of the promise's range is given.
const MOST_ATTEMPTS: usize = 8;

/// As TOML: the new entries, and those that must grow. Each range is tried as `check` will try it, by measuring again.
pub fn known_fault_entries(
    subject: &Subject,
    implementation: &Implementation,
    stored: &[Entry],
    staleness: &Staleness,
) -> Result<Vec<String>> {
    let Some(promise) = &implementation.promise else { return Ok(Vec::new()) };
    let records = stored.iter().filter(|entry| entry.key() == subject.key()).map(|entry| &entry.record).collect_vec();
    let (listed, without_range): (Vec<_>, Vec<_>) =
        promise.known_faults.iter().cloned().partition(|it| it.inputs.is_some());
    let reason = without_range.first().map_or(String::new(), |fault| fault.reason.clone());
    let mut map = Map::new(subject, promise.bound.max_ulp().unwrap_or(0.0), promise.outside_faults(), &records)?;

    for attempt in 0..=MOST_ATTEMPTS {
        let boxes = if attempt < MOST_ATTEMPTS { map.boxes()? } else { vec![promise.domain.arguments.clone()] };
        let new = boxes.iter().filter_map(|it| it.intersect(&promise.domain.arguments)).map(|inputs| KnownFault {
            inputs: Some(inputs),
            max_ulp: None,
            wrong_specials: 0,
            reason: reason.clone(),
        });
        let tried = Promise { known_faults: listed.iter().cloned().chain(new).collect(), ..promise.clone() };
        let Some(measured) = measured_with(&tried, subject, implementation, &records, stored, staleness, &mut map)?
        else {
            continue;
        };
        let grown = tried
            .known_faults
            .iter()
            .filter_map(|fault| Some(sized(fault, &tried, &measured)).filter(|it| it != fault));
        return Ok(grown.map(|fault| as_toml(implementation, &fault)).collect());
    }
    Ok(Vec::new())
}

/// The records as they would be under another promise. `None` if it is broken outside its faults, which `map` is told.
fn measured_with(
    promise: &Promise,
    subject: &Subject,
    implementation: &Implementation,
    records: &[&Record],
    stored: &[Entry],
    staleness: &Staleness,
    map: &mut Map,
) -> Result<Option<Vec<Record>>> {
    let (mut function, mut measured) = (subject.function.clone(), Vec::new());
    function.measure_faults_apart(&Implementation { promise: Some(promise.clone()), ..implementation.clone() })?;
    let subject = Subject { function: &function, ..subject.clone() };
    // The cheaper efforts show most strays sooner.
    for (effort, &record) in Effort::ALL.into_iter().cartesian_product(records).filter(|(it, own)| *it <= own.effort) {
        let Some(Entry { record: now, .. }) = measured_again(&subject, record, effort, stored, staleness)? else {
            continue;
        };
        let outside = promise.outside_faults().into_iter().filter_map(|region| now.over(&region));
        let strays = outside.flat_map(|figures| {
            [figures.worst_input.filter(|_| !keeps(promise.bound, now.ty, figures)), figures.wrong_special_input]
        });
        let strays = strays.flatten().collect_vec();
        if !strays.is_empty() {
            strays.into_iter().for_each(|input| map.add_stray(input));
            return Ok(None);
        }
        measured.extend((effort == record.effort).then_some(now));
    }
    Ok(Some(measured))
}

/// The fault, made large enough for the records. A sample or a search finds a little more or less each time.
fn sized(fault: &KnownFault, promise: &Promise, records: &[Record]) -> KnownFault {
    let mut fault = fault.clone();
    for record in records {
        let Some(figures) = fault.inputs.as_ref().and_then(|inputs| record.over(inputs)) else { continue };
        let &Figures { method, max_ulp, wrong_specials, .. } = figures;
        let (for_errors, for_counts) = match method {
            Method::Exhaustive => (1.0, 1.0),
            Method::Searched => (1.1, 2.0),
            Method::Sampled => (1.1, 1.1),
        };
        if !keeps(promise.bound, record.ty, figures) && Some(max_ulp.0) > fault.max_ulp {
            fault.max_ulp = Some(max_ulp.0 * for_errors);
        }
        if wrong_specials > fault.wrong_specials {
            fault.wrong_specials = (wrong_specials as f64 * for_counts) as u64;
        }
    }
    fault
}

fn as_toml(implementation: &Implementation, fault: &KnownFault) -> String {
    let Implementation { function, ty, variant, .. } = implementation;
    let lines = [
        Some(format!("[[known_fault]]\nfunction = \"{function}\"\ntype = \"{ty}\"")),
        variant.as_ref().map(|variant| format!("variant = \"{variant}\"")),
        fault.inputs.as_ref().map(|inputs| format!("range = {}", range(inputs))),
        fault.max_ulp.map(|ulp| format!("max_ulp = {}", Figure(ulp))),
        (fault.wrong_specials > 0).then(|| format!("wrong_specials = {}", fault.wrong_specials)),
        Some(format!("reason = {}", Value::from(&*fault.reason))),
    ];
    lines.into_iter().flatten().join("\n")
}

fn range(region: &Region) -> String {
    let end = |ty: Type, text: String| match &*text {
        // TOML's integers have no negative zero, and no room for every u64.
        "-0" => "-0.0".to_owned(),
        _ if ty == Type::U64 => format!("\"{text}\""),
        _ => text,
    };
    let axes = region.typed_axes().map(|(ty, axis)| format!("[{}]", axis.ends(ty).map(|it| end(ty, it)).join(", ")));
    axes.exactly_one().unwrap_or_else(|mut several| format!("[{}]", several.join(", ")))
}
