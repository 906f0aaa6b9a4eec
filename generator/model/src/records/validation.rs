//! What the shape of the JSON cannot say: that every value in a record suits its type and function.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::{Record, Usable};
use crate::catalog::Function;
use crate::number::{Interval, Region, Row, Shape};
use crate::support::files::Source;

pub fn validate(record: &Record, function: &Function, source: &Source) -> Result<()> {
    let ty = record.ty;
    let has_type = function.has_type(ty);
    ensure!(has_type, source.blame_text(&format!("\"{ty}\""), format!("`{}` has no type {ty}", function.name)));
    let result_type = function.check_result_type(ty, record.result_type);
    let function = function.returning(result_type.map_err(|cause| source.blame_text("\"result_type\"", cause))?);
    let (arguments, results) = (function.argument_shape(ty), function.result_shape(ty));
    let fits = |row: Option<Row>, shape: Shape| match row {
        Some(row) if !row.fits(shape) => {
            let (len, types) = (shape.len(), shape.iter().dedup().join(", "));
            Err(source.blame_text(&row.hex()[0], format!("expected {len} bit pattern(s) of {types}, found {row}")))
        }
        _ => Ok(()),
    };
    record.misreports().try_for_each(|it| fits(Some(it.input), arguments))?;
    for it in record.figures().chain(record.directed_figures()) {
        let inputs = [it.worst_input, it.wrong_special_input, it.max_absolute_input, it.max_relative_input];
        inputs
            .into_iter()
            .chain([it.max_normwise_input, it.undecided_input])
            .try_for_each(|row| fits(row, arguments))?;
        let outputs = [it.worst_result, it.worst_correct, it.wrong_special_result, it.wrong_special_correct];
        outputs.into_iter().try_for_each(|row| fits(row, results))?;
        for part in it.worst_parts() {
            fits(Some(part.input), arguments)
                .and(fits(Some(part.result), results))
                .and(fits(Some(part.correct), results))?;
        }
        if let Some(call) = it.worst_by_contract {
            fits(Some(call.input), arguments)
                .and(fits(Some(call.result), results))
                .and(fits(Some(call.correct), results))?;
        }
        let is_an_error = it.max_ulp.0 >= 0.0;
        ensure!(is_an_error, source.blame_text("\"max_ulp\"", format!("a `max_ulp` of {ty} is {}", it.max_ulp.0)));
    }
    record.properties.iter().try_for_each(|outcome| fits(outcome.counter_example, arguments))?;
    record
        .missed_values
        .iter()
        .chain(&record.allowed_values)
        .try_for_each(|it| fits(Some(it.input), arguments).and(fits(Some(it.result), results)))?;
    record.kept_inputs.iter().chain(&record.plots.overflows).try_for_each(|&input| fits(Some(input), arguments))?;
    fits(record.halt.as_ref().map(|halt| halt.input), arguments)?;
    let usable = if let Some(Usable::Within { over, .. }) = &record.usable { Some(over) } else { None };
    let others = record.halt.iter().map(|halt| &halt.within).chain(usable);
    for text in
        record.range.iter().chain(&record.cuts).chain(others).chain(record.ranges.iter().map(|range| &range.over))
    {
        Region::parse_with_nans(arguments, text).map_err(|cause| source.blame_text(text, cause))?;
    }
    let close_up = &record.plots.close_up_over;
    let plotted = arguments[arguments.floats().next().unwrap_or(0)];
    Interval::parse(plotted, close_up).map(drop).map_err(|cause| source.blame_text(close_up, cause))
}
