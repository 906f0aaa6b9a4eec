//! The tables as JSON and CSV. Each column is defined once, for the files and for the page that documents them.

mod contracts;

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::contents::{Contents, Status};
use super::known_targets;
use super::pages::Pages;
use super::table::{Cell, Table};
use crate::cite::Claim;
use crate::{Evidence, Proved, SCHEMA, words};
use model::catalog::c_library::is_rounded_from_f32;
use model::catalog::{Function, NamedRange, Special, VERSION};
use model::number::{Interval, Region, Row, Type};
use model::records::Usable;
use model::records::proofs::Case as ProvedCase;
use model::speed::record::{Case, Run, Timing};
use model::speed::score::{self, Headline};

/// A name, its meaning, and its value in a row.
type Column<'a, R> = (&'static str, &'static str, &'a dyn Fn(&R) -> Value);

/// Writes each table, and gathers its documentation.
struct Writer<'a> {
    contents: &'a Contents<'a>,
    pages: &'a Pages,
    documented: Vec<Documented>,
}

#[derive(Serialize)]
struct DownloadsPage {
    schema: u32,
    tables: Vec<Documented>,
}

#[derive(Serialize)]
struct Documented {
    name: &'static str,
    about: &'static str,
    /// The path of its files, without the extension.
    stem: String,
    columns: Table,
}

const FUNCTION: &str = "The function's name";
const TYPE: &str = "Its type or, for a complex function, that of the parts";
const TIER: &str = "One of ulpwise's tiers, or platform for any other library";
const TARGET: &str = "The name that the target's records are stored under";
const ROUNDED: &str =
    "Whether the library lacks this type, so that ulpgen calls its f32 function and rounds the result";
const LINK: &str = "Its anchor in this site";

pub fn write(contents: &Contents, pages: &Pages) -> Result<()> {
    let mut writer = Writer { contents, pages, documented: Vec::new() };
    writer.errors()?;
    writer.promises()?;
    writer.ranges()?;
    writer.support()?;
    writer.targets()?;
    writer.special_values()?;
    if contents.survey.is_some() {
        writer.speed()?;
        writer.speed_goals()?;
        writer.proofs()?;
        writer.contracts()?;
    }
    pages.render("downloads.md", "downloads.md", &DownloadsPage { schema: SCHEMA, tables: writer.documented })
}

fn value(value: impl Serialize) -> Value {
    json!(value)
}

fn bits(row: Option<Row>) -> Value {
    value(row.map(|row| row.to_string()))
}

fn interval(ty: Type, interval: Interval) -> String {
    let text = interval.text(ty);
    text.split_once("..").map_or(text.clone(), |(lo, hi)| format!("[{lo}, {hi}]"))
}

fn region_text(region: &Region) -> String {
    region.typed_axes().map(|(ty, axis)| interval(ty, axis)).join(" x ")
}

fn region(region: &Region) -> Value {
    value(region_text(region))
}

fn in_words(words: Option<String>) -> Value {
    value(words.as_deref().map(words::plain))
}

/// The inputs of its record's usable range, and the largest error there.
fn usable(evidence: &Evidence) -> Option<(Value, Value)> {
    let Usable::Within { over, max_ulp, .. } = evidence.record().usable.as_ref()? else { return None };
    Some((region(&Region::parse(evidence.covered.arguments.shape, over).ok()?), value(max_ulp)))
}

impl<'a> Writer<'a> {
    #[rustfmt::skip]
    fn errors(&mut self) -> Result<()> {
        let contents = self.contents;
        let cells = contents.functions().iter().flat_map(|function| contents.cells(function).map(move |cell| (function, cell)));
        let rows = cells.flat_map(|(function, (ty, of, _))| contents.evidence(function, ty, of).iter().map(move |it| (it, of)));
        let limit = |(it, _): &(&Evidence, known_targets::Column)| it.contract.limit_text().filter(|_| it.contract.source.is_some());
        self.table("errors", "Every measured figure: one row for each function, type, tier, target and range.", rows, &[
            ("function", FUNCTION, &|(it, _)| value(it.function.name)),
            ("family", "Its family", &|(it, _)| value(&it.function.family)),
            ("type", TYPE, &|(it, _)| value(it.record().ty)),
            ("tier", TIER, &|(it, _)| value(it.record().tier)),
            ("target", TARGET, &|(it, _)| value(&it.entry.target.name)),
            ("emulated", "The emulator that ran it, if any", &|(it, _)| value(&it.entry.target.emulated)),
            ("range", "contract for the figures inside the library's contract, everyday, tails, or a test range's name. It is empty for a whole run", &|(it, _)| value(it.name())),
            ("arguments", "The inputs that the figure covers", &|(it, _)| region(&it.covered.arguments)),
            ("result_range", "Where the correct result must lie too, if that is limited", &|(it, _)| value(it.covered.result.map(|result| interval(it.record().ty, result)))),
            ("method", "exhaustive, searched or sampled", &|(it, _)| value(it.figures.claimed_method())),
            ("claim", "bound, or largest error found", &|(it, _)| value(Claim::of(it.figures.claimed_method()))),
            ("inputs", "How many calls were judged", &|(it, _)| value(it.figures.inputs)),
            ("max_ulp", "The largest error in ULP, not rounded", &|(it, _)| value(it.figures.max_ulp)),
            ("worst_input", "Where it is, as bit patterns", &|(it, _)| bits(it.figures.worst_input)),
            ("worst_result", "What was returned there", &|(it, _)| bits(it.figures.worst_result)),
            ("worst_correct", "The correctly rounded result there", &|(it, _)| bits(it.figures.worst_correct)),
            ("wrong_specials", "How many results were a wrong NaN, pole, sign of zero or integer", &|(it, _)| value(it.figures.wrong_specials)),
            ("wrong_special_input", "One such input", &|(it, _)| bits(it.figures.wrong_special_input)),
            ("mean_ulp", "The mean error", &|(it, _)| value(it.figures.mean_ulp)),
            ("bias_ulp", "The mean error with its sign", &|(it, _)| value(it.figures.bias_ulp)),
            ("correctly_rounded_share", "From 0 to 1. Unless the method is exhaustive, this, the means and the histogram are of the random samples alone", &|(it, _)| value(it.figures.correctly_rounded_share)),
            ("max_absolute", "The largest absolute error", &|(it, _)| value(it.figures.max_absolute)),
            ("max_relative", "The largest relative error", &|(it, _)| value(it.figures.max_relative)),
            ("max_normwise", "The largest normwise relative error of a complex result, as a plain ratio. The pages give it in epsilons", &|(it, _)| value(it.figures.max_normwise)),
            ("histogram", "Counts of errors up to 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 8, 64 and 4096 ULP, and beyond", &|(it, _)| value(it.figures.histogram)),
            ("failed_properties", "The properties that the record refutes, in any range", &|(it, _)| value(it.record().failed_properties().join("; "))),
            ("documented_limit", "What the target documents for itself", &|row| value(limit(row))),
            ("exceeds_documented", "Whether the worst input breaks that limit", &|row| value(limit(row).map(|_| row.0.exceeds_limit()))),
            ("link", LINK, &|(it, _)| value(contents.edition.link(&it.function.name, &it.anchor()))),
            ("is_rounded_from_f32", ROUNDED, &|(it, _)| value(is_rounded_from_f32(&it.entry.target.name, it.record().ty))),
            ("undecided", "How many more inputs were left out, since a formula could not decide their exact values", &|(it, _)| value(it.figures.undecided)),
            ("cause", "Why max_ulp is large, if it is over 1,000 or leaves fewer than two bits right", &|(it, _)| value(it.cause())),
            ("is_worst_outside_contract", "Whether worst_input is one that the contract does not cover", &|(it, _)| value(it.is_worst_outside_contract())),
            ("subnormals", "How the row was judged: kept, or flushed", &|(it, _)| value(it.terms.subnormals)),
            ("specials", "The same: ieee, or unspecified", &|(it, _)| value(it.terms.specials)),
            ("covers", "The row's inputs in words, with all that it leaves out or allows", &|(it, _)| in_words(Some(it.inputs()))),
            ("measure", "That of a contract, in a row on its terms: ULP, absolute, relative or times the limit. Otherwise ULP", &|(it, _)| value(it.terms.measure.unit())),
            ("max_in_measure", "The largest error in that measure", &|(it, _)| value(it.figures.deciding_call().map(|call| call.error))),
            ("worst_input_in_measure", "Where that is", &|(it, _)| bits(it.figures.deciding_call().map(|call| call.input))),
            ("max_normwise_epsilons", "max_normwise in epsilons of the type", &|(it, _)| value(it.figures.max_normwise.map(|error| it.record().ty.in_epsilons(error)))),
            ("usable", "In words, where a record with a large error can still be used, if that was looked for", &|(it, _)| in_words(words::usable(it.function, it.record()))),
            ("usable_arguments", "Those inputs. The words say if subnormal ones are left out", &|(it, _)| value(usable(it).map(|(inputs, _)| inputs))),
            ("usable_max_ulp", "The largest error found among them", &|(it, _)| value(usable(it).map(|(_, error)| error))),
            ("halt", "A crash or a hang, which kept the record from other inputs", &|(it, _)| in_words(words::halt(it.function, it.record()))),
            ("result_type", "That of the results, in whose ULP the errors are", &|(it, _)| value(it.record().ulp_type())),
            ("overflow", "How the row was judged: ieee, or saturates", &|(it, _)| value(it.terms.overflow)),
        ])
    }

    #[rustfmt::skip]
    fn proofs(&mut self) -> Result<()> {
        let contents = self.contents;
        let rows = contents.proofs().iter().flat_map(|it| it.proof.cases().iter().map(move |case| (it, case)));
        self.table::<(&Proved, &ProvedCase)>("proofs", "Every proved bound: one row for each case of each proof.", rows, &[
            ("function", FUNCTION, &|(it, _)| value(it.function.name)),
            ("type", TYPE, &|_| value(Type::F64)),
            ("tier", TIER, &|(it, _)| value(it.proof.tier)),
            ("arguments", "The inputs that the bound covers", &|(it, case)| region(&it.region(case.inputs))),
            ("proved_ulp", "The error is at most this", &|(_, case)| value(case.ulp)),
            ("found_ulp", "The largest error that a record has among those inputs, if any has one", &|(it, case)| value(it.found_in(case.inputs))),
            ("kernel_hash", "The hash of the kernel that was proved", &|(it, _)| value(it.proof.kernel_hash)),
            ("link", LINK, &|(it, _)| value(contents.edition.link(&it.function.name, &it.anchor()))),
        ])
    }

    #[rustfmt::skip]
    fn ranges(&mut self) -> Result<()> {
        let contents = self.contents;
        let typed = contents.functions().iter().flat_map(|function| contents.catalog.types_of(function).map(move |ty| (function, ty)));
        let rows = typed.flat_map(|(function, ty)| function.of(ty).ranges.iter().chain([&function.of(ty).everyday]).chain(&function.of(ty).tails).map(move |range| (function, ty, range)));
        self.table::<(&Function, Type, &NamedRange)>("ranges", "The named test ranges, and the everyday one.", rows, &[
            ("function", FUNCTION, &|(function, ..)| value(function.name)),
            ("type", TYPE, &|(_, ty, _)| value(ty)),
            ("range", "The range's name", &|(.., range)| value(&range.name)),
            ("arguments", "Its inputs", &|(.., range)| region(&range.region)),
            ("terms", "What else an input must satisfy to count, in words", &|(function, _, range)| value(words::terms(function, &range.terms, Some(range.role)).strip_prefix(", "))),
        ])
    }

    #[rustfmt::skip]
    fn support(&mut self) -> Result<()> {
        let contents = self.contents;
        let rows = contents.functions().iter().flat_map(|function| contents.cells(function).map(move |cell| (function, cell)));
        self.table("support", "Whether each function is measured in each type and tier on each target.", rows, &[
            ("function", FUNCTION, &|(function, _)| value(function.name)),
            ("type", TYPE, &|(_, (ty, ..))| value(ty)),
            ("tier", TIER, &|(_, (_, of, _))| value(of.tier)),
            ("target", TARGET, &|(_, (_, of, _))| value(of.target.name())),
            ("status", "measured, unsupported or not measured", &|(_, (.., status))| value(status.name())),
            ("reason", "What the target answered if it is unsupported, or why ulpgen cannot ask it", &|(_, (.., status))| if let Status::Unsupported(reason) | Status::NotAsked(reason) = status { value(reason) } else { Value::Null }),
            ("documented_limit", "What the target documents for itself", &|(function, (ty, of, _))| value(contents.documented(function, *ty, *of).and_then(|it| it.limit_text()))),
            ("is_rounded_from_f32", ROUNDED, &|(_, (ty, of, _))| value(is_rounded_from_f32(of.target.name(), *ty))),
            ("library_status", "The status on whichever target of the same library has answered, as the pages show it", &|(function, (ty, of, _))| value(contents.library_status(function, *ty, *of).map(|it| it.name()))),
        ])
    }

    #[rustfmt::skip]
    fn targets(&mut self) -> Result<()> {
        self.table("targets", "The targets.", self.contents.targets.iter(), &[
            ("target", TARGET, &|target| value(target.name())),
            ("description", "What it is", &|target| value(&target.identity.description)),
            ("emulated", "The emulator that ran any of its records", &|target| value(&target.identity.emulated)),
            ("label", "What the site's pages call it", &|target| value(&target.label)),
            ("library", "The name of its own library, which its other targets share", &|target| value(&target.library)),
        ])
    }

    #[rustfmt::skip]
    fn special_values(&mut self) -> Result<()> {
        let rows = self.contents.functions().iter().flat_map(|function| function.specials.iter().map(move |row| (function, row)));
        self.table::<(&Function, &Special)>("special-values", "The correct result of each function at its special values, which a library may not return.", rows, &[
            ("function", FUNCTION, &|(function, _)| value(function.name)),
            ("when", "The inputs, in words", &|(_, row)| value(&row.when)),
            ("result", "The result, in words", &|(_, row)| value(&row.result)),
        ])
    }

    #[rustfmt::skip]
    fn speed(&mut self) -> Result<()> {
        let cases = self.contents.runs().iter().flat_map(|run| run.cases.iter().enumerate().map(move |case| (run, case)));
        let rows = cases.flat_map(|(run, (place, case))| case.timings.iter().map(move |timing| (run, place, case, timing)));
        self.table::<(&Run, usize, &Case, &Timing)>("speed", "Every timing. Only those of one case make a fair ratio.", rows, &[
            ("cpu", "The CPU", &|(run, ..)| value(&run.cpu)),
            ("case", "A number shared by the timings that were taken in turn on the same inputs", &|(_, place, ..)| value(place)),
            ("function", FUNCTION, &|(.., case, _)| value(case.function)),
            ("type", TYPE, &|(.., case, _)| value(case.ty)),
            ("mode", "The vectors of a slice, or throughput or latency for scalar calls", &|(.., case, _)| value(case.mode)),
            ("inputs", "ordinary, wide or mixed", &|(.., case, _)| value(case.inputs)),
            ("length", "How many elements", &|(.., case, _)| value(case.length)),
            ("tier", TIER, &|(.., timing)| value(timing.tier)),
            ("target", TARGET, &|(.., timing)| value(&timing.target)),
            ("ns", "Nanoseconds per element, in the best round", &|(.., timing)| value(timing.ns)),
            ("spread", "How much slower the median round was, as a share of the best", &|(.., timing)| value(timing.spread)),
            ("copy_ns", "The same for a plain copy", &|(.., case, _)| value(case.copy)),
            ("off_by", "Its largest error on these inputs, if that is over 1e-5, which keeps it out of every ratio. It is absolute, and relative above 1", &|(.., timing)| value(timing.off_by)),
        ])
    }

    #[rustfmt::skip]
    fn speed_goals(&mut self) -> Result<()> {
        let rows = self.contents.runs().iter().flat_map(|run| score::headlines(run).into_iter().map(move |it| (run, it)));
        self.table::<(&Run, Headline)>("speed-goals", "The goals for speed, as ratios in which more is better.", rows, &[
            ("cpu", "The CPU", &|(run, _)| value(&run.cpu)),
            ("goal", "Its name", &|(_, it)| value(it.goal)),
            ("label", "What is compared", &|(_, it)| value(it.label)),
            ("type", TYPE, &|(_, it)| value(it.ty)),
            ("functions", "How many functions count", &|(_, it)| value(it.functions)),
            ("mean", "The geometric mean of their ratios", &|(_, it)| value(it.mean)),
            ("wanted_mean", "The goal for the mean, if there is one", &|(_, it)| value(it.wanted_mean)),
            ("worst_function", "The function with the least ratio", &|(_, it)| value(it.worst_function)),
            ("worst_ratio", "That ratio", &|(_, it)| value(it.worst_ratio)),
            ("wanted_each", "The goal for each ratio", &|(_, it)| value(it.wanted_each)),
            ("is_met", "Whether both goals are met", &|(_, it)| value(it.is_met)),
        ])
    }

    fn table<R>(
        &mut self,
        name: &'static str,
        about: &'static str,
        rows: impl Iterator<Item = R>,
        columns: &[Column<R>],
    ) -> Result<()> {
        let edition = self.contents.edition;
        let head = json!({
            "schema": SCHEMA,
            "table": name,
            "library": edition.name,
            "version": edition.version(),
            "is_release": edition.release.is_some(),
            "generator": VERSION,
        });
        let stem = format!("downloads/v{SCHEMA}/{name}");
        let mut json = self.pages.create(&format!("{stem}.json"))?;
        let mut csv = csv::Writer::from_writer(self.pages.create(&format!("{stem}.csv"))?);
        writeln!(json, "{},\"rows\":[", head.to_string().trim_end_matches('}'))?;
        csv.write_record(columns.iter().map(|(name, ..)| name))?;
        for (place, row) in rows.enumerate() {
            let object: Map<_, _> = columns.iter().map(|(name, _, value)| (name.to_string(), value(&row))).collect();
            csv.write_record(object.values().map(|value| csv_field(value).into_owned()))?;
            write!(json, "{}{}", if place == 0 { "" } else { ",\n" }, serde_json::to_string(&object)?)?;
        }
        writeln!(json, "\n]}}")?;
        json.flush().and(csv.flush())?;

        let mut table = Table::new("plain", ["Column", "Holds"]);
        columns.iter().for_each(|(name, meaning, _)| table.row(Cell::default().code(name), [Cell::text(meaning)]));
        self.documented.push(Documented { name, about, stem, columns: table });
        Ok(())
    }
}

/// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
fn csv_field(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}").into(),
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().join(" ").into(),
        other => other.to_string().into(),
    }
}
