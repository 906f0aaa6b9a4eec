//! How a C library does in each rounding mode, and with its exception flags and `errno`.

use itertools::Itertools;
use model::catalog::Function;
use model::number::Rounding;
use model::records::promises::keeps_in;
use model::records::{Cause, Figures, Record};
use serde::Serialize;

use super::cells::Cells;
use super::known_targets::Column;
use super::table::{Cell, Table};
use crate::{Evidence, words};

#[derive(Serialize)]
pub struct Environment {
    modes: Table,
    /// Only the functions with a fault.
    exceptions: Table,
    /// How many were checked and have none, counted once for each type.
    clean: usize,
}

impl Environment {
    /// `None` if nothing has been measured so.
    pub fn of(cells: Cells, columns: &[Column]) -> Option<Self> {
        let header = ["Function", "Type"]
            .map(String::from)
            .into_iter()
            .chain(Rounding::ALL.map(|it| format!("Rounding {}", it.direction())));
        let exceptions = Table::new("boxed prose", ["Function", "Type", "What it does wrong"]);
        let mut new = Self { modes: Table::new("boxed", header), exceptions, clean: 0 };
        let records = columns.iter().flat_map(|&of| cells.contents.measured.records(of).map(move |it| (of, it)));
        let records = records.filter(|(_, it)| it.record().environment.is_some()).collect_vec();
        for &(of, it) in &records {
            let record = it.record();
            let in_mode = |rounding| match record.modes().find(|mode| mode.rounding == rounding) {
                Some(mode) => figure(it, &record.in_mode(mode), rounding),
                None if rounding == Rounding::Nearest => figure(it, record, rounding),
                None => Cell::text("–"),
            };
            let ty = || Cell::text(record.types()).each((columns.len() > 1).then_some(&of.target.label), Cell::note);
            if record.modes().next().is_some() {
                new.modes.row(cells.function(it.function), [ty()].into_iter().chain(Rounding::ALL.map(in_mode)));
            }
            match faults(it.function, record) {
                text if text.is_empty() => new.clean += usize::from(record.exceptions().is_some()),
                text => new.exceptions.row(cells.function(it.function), [ty(), Cell::text(text)]),
            }
        }
        (!records.is_empty()).then_some(new)
    }
}

/// Inside the contract.
fn figure(Evidence { function, contract, .. }: &Evidence, record: &Record, rounding: Rounding) -> Cell {
    let Some(figures @ Figures { misrounded, wrong_specials, .. }) = record.over(function, &contract.range()) else {
        return Cell::text("–");
    };
    let (shape, worst) = (function.argument_shape(record.ty), figures.deciding_call());
    let cell = Cell::figure(contract.terms.measure.text(worst.map(|it| it.error).unwrap_or_default()))
        .badge(figures.claimed_method());
    let special = figures
        .wrong_special_input
        .map(|it| format!("{} wrong special values, as at {}", words::count(*wrong_specials), shape.decimals(it)));
    cell.each(worst.filter(|_| *misrounded > 0), |cell, call| cell.note(format!("at {}", shape.decimals(call.input))))
        .note(format!("{} misrounded", if *misrounded == 0 { "none".to_owned() } else { words::count(*misrounded) }))
        .each(figures.is_large(record.ulp_type()).then(|| figures.cause.unwrap_or(Cause::Unknown).clause()), Cell::note)
        .each(special, Cell::warning)
        .each(
            (contract.has_limit_in(rounding) && !keeps_in(rounding, contract, record.ulp_type(), figures))
                .then_some("over its limit"),
            Cell::warning,
        )
}

fn faults(function: &Function, record: &Record) -> String {
    let shape = function.argument_shape(record.ty);
    record
        .misreports()
        .map(|it| format!("It {it}, as at {}{}.", shape.decimals(it.input), it.rounding.clause()))
        .join(" ")
}
