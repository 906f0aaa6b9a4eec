//! What a measurement leaves behind. These types are the stored format: any change but a new optional key needs a new
//! format.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;

use serde::{Deserialize, Serialize};

use super::{Code, Exceptions, Misreport};
use crate::catalog::{Catalog, Function, FunctionName, Identity, Key, NamedRange, Tier};
use crate::number::{Domain, Figure, Region, Rounding, Row, Type};
use crate::support::Hash;

use crate::support::names::named_enum;

/// The histogram's bins end at these errors, each included. One more bin holds the rest.
pub const HISTOGRAM_EDGES: [f64; 11] = [0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 8.0, 64.0, 4096.0];
pub const WRONG_SPECIAL: char = 'x';
pub type Histogram = [u64; HISTOGRAM_EDGES.len() + 1];

named_enum! {
    pub enum Effort ("effort") { Quick = "quick", Search = "search", Full = "full" }
}

named_enum! {
    /// How a figure was obtained. Only an exhaustive one is a bound.
    pub enum Method ("method") { Sampled = "sampled", Searched = "searched", Exhaustive = "exhaustive" }
}

named_enum! {
    pub enum Property ("property") {
        Range = "result range",
        Symmetry = "symmetry",
        Monotonic = "monotonicity",
        ExactValues = "exact values",
        Neighbours = "independence of neighbours",
        FloatMode = "leaving the floating-point mode alone",
    }
}

named_enum! {
    /// Why an error is large, as far as its worst call and the exact function around it show.
    pub enum Cause ("cause") {
        Flushes = "flushes subnormals",
        SubnormalArgument = "fails on a subnormal argument",
        SubnormalResult = "fails on a subnormal result",
        OverflowsEarly = "overflows early",
        UnderflowsEarly = "underflows early",
        MissesOverflow = "does not overflow",
        MissesUnderflow = "does not underflow",
        Reduction = "loses the argument reduction",
        Cancels = "cancels in a tail",
        BesideZero = "is beside a zero of the function",
        SmallPart = "loses the smaller part of a complex result",
        IllConditioned = "is where the function magnifies a rounding error",
        WrongSign = "has the wrong sign",
        ExtremeArgument = "fails where an argument's square leaves the type's range",
        Rough = "is a rough approximation there",
        Unknown = "cause unknown",
    }
}

/// A record, with where it is filed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub function: FunctionName,
    pub target: Identity,
    pub record: Record,
    /// `None` for another's library, whose version is part of its target's name.
    pub code: Option<Code>,
}

/// One function, in one type and tier, on one target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    #[serde(rename = "type")]
    pub ty: Type,
    /// Present if its result has another type than its arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result_type: Option<Type>,
    pub tier: Tier,
    /// The `--range` that it was confined to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<String>,
    pub effort: Effort,
    /// Of the oracle, the inputs that its tier covers, and how it was called and judged.
    pub question: Hash,
    /// Of the spec's hard cases and claims that were tried.
    pub cases: Hash,
    /// The formula that gave the exact values, if it was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub oracle: Option<String>,
    /// Of each file of the user's own inputs that it includes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub input_hashes: Vec<Hash>,
    /// The files that its results were read from, if they were computed elsewhere.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub results_files: Vec<ResultsFile>,
    /// The inputs that set a figure of the records that it replaced, and the user's own that set one of its own. Every
    /// later measurement runs them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept_inputs: Vec<Row>,
    /// Its answer: a hash of the outputs on every input that was judged.
    pub output_hash: Hash,
    /// An exhaustive run hashes its outputs in cells, which end where these regions do. The first is the close-up's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<String>,
    /// Of the outputs on a fixed set of inputs. It tells quickly that the answer has changed.
    pub fingerprint: Hash,
    /// The same of the scalar calls, for a tier that promises their bits on every target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scalar_fingerprint: Option<Hash>,
    /// Present if it could not be run on all its inputs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub halt: Option<Halt>,
    pub all: Figures,
    pub ranges: Vec<RangeFigures>,
    /// The ranges that were asked for and have no figures, since no input that was judged lay in them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub empty_ranges: Vec<String>,
    /// Present if its largest error is large, once this has been looked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usable: Option<Usable>,
    /// Present if its contract names a directed rounding mode, flags or `errno`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environment: Option<Environment>,
    pub properties: Vec<PropertyOutcome>,
    /// Each input in the function's table of special values that gives another result than the table.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missed_values: Vec<MissedValue>,
    /// The same, where a standard allows that other result too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allowed_values: Vec<MissedValue>,
    pub plots: Plots,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RangeFigures {
    pub name: String,
    pub over: String,
    /// The key of the terms on which they were taken, unless those are the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terms: Option<Hash>,
    pub figures: Figures,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResultsFile {
    /// From the folder that holds the data folder.
    pub path: PathBuf,
    pub hash: Hash,
}

/// A crash, a hang or an exception that did not fail the run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Halt {
    /// Only that of a listed library can be, since it fails any other run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_inside_contract: bool,
    pub input: Row,
    /// What it did, in words that go on from its name.
    pub what: String,
    /// The contract's range or a part of it, which is all that the record's figures cover.
    pub within: String,
}

/// What was found in C's floating-point environment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Environment {
    /// Of what the contract asked for.
    pub question: Hash,
    pub effort: Effort,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub modes: Vec<Mode>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exceptions: Option<Exceptions>,
}

/// The figures in one directed rounding mode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mode {
    pub rounding: Rounding,
    pub all: Figures,
    /// Those of its contract and its known faults, where they are not of all inputs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ranges: Vec<RangeFigures>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub empty_ranges: Vec<String>,
}

/// Where a function with a large error can still be used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Usable {
    /// No range was found.
    Nowhere,
    /// The sign of a zero is not judged there. `skips_subnormals` leaves out the arguments under four least normal numbers.
    Within { over: String, skips_subnormals: bool, method: Method, max_ulp: Figure },
}

/// One call, with the size of its error.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub error: Figure,
    pub input: Row,
    pub result: Row,
    pub correct: Row,
}

/// The means, the share and the histogram leave out wrong specials, and the inputs that were chosen for being hard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figures {
    pub method: Method,
    pub inputs: u64,
    /// How many more were left out, since a formula could not decide their exact values.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub undecided: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undecided_input: Option<Row>,
    pub max_ulp: Figure,
    /// Absent only if every result is a wrong special.
    pub worst_input: Option<Row>,
    pub worst_result: Option<Row>,
    pub worst_correct: Option<Row>,
    /// Present if that error is large.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// The worst call by a contract's measure, unless that is ULP.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worst_by_contract: Option<Call>,
    /// How many numbers the furthest result is from the correctly rounded one. An older record lacks it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_steps: Option<u64>,
    /// That call, with its error in ULP, where a power of two makes the two counts differ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worst_by_steps: Option<Call>,
    pub wrong_specials: u64,
    pub wrong_special_input: Option<Row>,
    pub wrong_special_result: Option<Row>,
    /// By IEEE 754 and C, whatever a contract says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrong_special_correct: Option<Row>,
    /// How many results were seen not to be correctly rounded.
    pub misrounded: u64,
    pub correctly_rounded_share: Option<Figure>,
    pub mean_ulp: Option<Figure>,
    /// The mean of `(result - exact) / ulp(exact)`.
    pub bias_ulp: Option<Figure>,
    pub histogram: Histogram,
    pub max_absolute: Option<Figure>,
    pub max_absolute_input: Option<Row>,
    pub max_relative: Option<Figure>,
    pub max_relative_input: Option<Row>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_normwise: Option<Figure>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_normwise_input: Option<Row>,
    /// Of a complex result: where the real part is furthest off, and where the imaginary part is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worst_real: Option<WorstPart>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worst_imaginary: Option<WorstPart>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WorstPart {
    /// Of both parts. A wrong special counts as infinite.
    pub ulp: [Figure; 2],
    pub input: Row,
    pub result: Row,
    pub correct: Row,
}

/// In ULP. See [`Figures::is_large`].
pub fn large_error(ty: Type) -> f64 {
    libm::scalbn(0.25, ty.precision() as i32).min(1000.0)
}

fn is_zero<T: Default + PartialEq>(count: &T) -> bool {
    *count == T::default()
}

impl Figures {
    /// Whether every input that they cover was run and judged.
    pub fn is_bound(&self) -> bool {
        self.method == Method::Exhaustive && self.undecided == 0
    }

    /// The method that they can claim: a run that left some inputs unjudged was no more than a search.
    pub fn claimed_method(&self) -> Method {
        if self.is_bound() { Method::Exhaustive } else { self.method.min(Method::Searched) }
    }

    /// The call with the largest error in ULP.
    pub fn worst_call(&self) -> Option<Call> {
        Some(Call {
            error: self.max_ulp,
            input: self.worst_input?,
            result: self.worst_result?,
            correct: self.worst_correct?,
        })
    }

    /// The worst call in the measure that they were taken in.
    pub fn deciding_call(&self) -> Option<Call> {
        self.worst_by_contract.or(self.worst_call())
    }

    /// The most steps from the correctly rounded result that they show, and whether no input among them can have more.
    pub fn steps(&self, ty: Type) -> (u64, bool) {
        let known = self.max_steps.or((self.max_ulp.0 < 1.0).then_some(self.misrounded.min(1)));
        // An integer beside a float is right, or a wrong special.
        let of_call = |Call { result, correct, .. }| {
            let parts = result.iter().zip(correct.iter()).filter(|&(&a, &b)| a != b && !ty.is_nan(a) && !ty.is_nan(b));
            parts.map(|(&a, &b)| ty.steps_between(a, b) as u64).max()
        };
        (known.or_else(|| of_call(self.worst_call()?)).unwrap_or(0), known.is_some())
    }

    /// Whether the largest error needs explaining: it is over 1,000 ULP, or leaves fewer than two bits right.
    pub fn is_large(&self, ty: Type) -> bool {
        ty.is_float() && self.max_ulp.0 > large_error(ty)
    }

    pub fn worst_parts(&self) -> impl Iterator<Item = WorstPart> + use<> {
        [self.worst_real, self.worst_imaginary].into_iter().flatten()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropertyOutcome {
    pub property: Property,
    pub counter_example: Option<Row>,
    /// How many inputs, or pairs of them, it was tested on. An exhaustive record needs no count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tried: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MissedValue {
    pub input: Row,
    pub result: Row,
}

impl Cause {
    /// As a clause of its own.
    pub fn clause(self) -> String {
        if self == Self::Unknown { self.to_string() } else { format!("it {self}") }
    }
}

impl RangeFigures {
    pub fn new(range: &NamedRange, figures: Figures) -> Self {
        Self { name: range.name.clone(), over: range.region.text(), terms: range.terms.key(), figures }
    }

    pub fn is_of(&self, range: &NamedRange) -> bool {
        self.name == range.name && self.over == range.region.text() && self.terms == range.terms.key()
    }
}

impl PropertyOutcome {
    pub fn blank(property: Property) -> Self {
        Self { property, counter_example: None, tried: None }
    }
}

/// The largest error in each bin of the first floating-point argument, if there is one. A wrong special counts as
/// infinite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plots {
    /// In the bins of `Bins::by_magnitude`.
    pub by_magnitude: Vec<Option<Figure>>,
    pub close_up_over: String,
    /// In the bins of `Bins::close_up`.
    pub close_up: Vec<Option<Figure>>,
    /// For a complex argument, in the bins of `Bins::of_plane`: a line for each imaginary part, and in it a mark for
    /// each real part. A mark is the histogram's bin as a hex digit, [`WRONG_SPECIAL`], or `.` where nothing was run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plane: Vec<String>,
    /// Along each argument, with any other at zero: the first input whose correct result is infinite.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overflows: Vec<Row>,
}

impl Record {
    pub fn modes(&self) -> impl Iterator<Item = &Mode> {
        self.environment.iter().flat_map(|it| &it.modes)
    }

    pub fn exceptions(&self) -> Option<&Exceptions> {
        self.environment.as_ref()?.exceptions.as_ref()
    }

    pub fn misreports(&self) -> impl Iterator<Item = &Misreport> {
        self.exceptions().into_iter().flat_map(|it| &it.faults)
    }

    /// The same, with that mode's figures in the place of its own.
    pub fn in_mode(&self, mode: &Mode) -> Self {
        let Mode { all, ranges, empty_ranges, .. } = mode.clone();
        Self { all, ranges, empty_ranges, environment: None, usable: None, ..self.clone() }
    }

    /// The type in whose ULP its errors are.
    pub fn ulp_type(&self) -> Type {
        self.result_type.unwrap_or(self.ty)
    }

    /// `bf16`, or `bf16 to f32`.
    pub fn types(&self) -> String {
        self.result_type.map_or(self.ty.to_string(), |result| format!("{} to {result}", self.ty))
    }

    pub fn failed_properties(&self) -> impl Iterator<Item = Property> {
        self.properties.iter().filter(|it| it.counter_example.is_some()).map(|it| it.property)
    }

    /// A file holds at most one record with each key.
    pub fn key(&self) -> (Type, Tier, Option<&str>) {
        (self.ty, self.tier, self.range.as_deref())
    }

    /// The effort that it stands for. Nothing beats running every input.
    pub fn strength(&self) -> Effort {
        if self.all.method == Method::Exhaustive { Effort::Full } else { self.effort }
    }

    /// The inputs that it was confined to.
    pub fn region(&self, function: &Function) -> Result<Region> {
        let parse = |text| Region::parse(function.argument_shape(self.ty), text);
        self.range.as_deref().map_or(Ok(function.every_input(self.ty)), parse)
    }

    /// Those of its tier, less any that a halt kept it from.
    pub fn domain(&self, function: &Function) -> Result<Domain> {
        let domain = function.domain_of(self.ty, self.tier);
        let within = self.halt.as_ref().map(|halt| Region::parse(domain.arguments.shape, &halt.within)).transpose()?;
        Ok(Domain { arguments: within.unwrap_or(domain.arguments), ..domain })
    }

    /// Its [region](Self::region), unless that is every input.
    pub fn limit(&self, function: &Function) -> Result<Option<Region>> {
        self.range.as_ref().map(|_| self.region(function)).transpose()
    }

    /// The inputs of its close-up plot. The spec may now have another first range.
    pub fn close_up(&self, function: &Function) -> Result<Region> {
        let (limit, axis) = (self.limit(function)?, function.plotted_axis(self.ty).map_or(0, |(axis, _)| axis));
        let shape = function.argument_shape(self.ty);
        let regions = self.ranges.iter().filter(|_| limit.is_none());
        let mut regions = regions.filter_map(|range| Region::parse_with_nans(shape, &range.over).ok()?.finite_part());
        let plotted = regions.find(|region| region.axes[axis].text(shape[axis]) == self.plots.close_up_over);
        Ok(plotted.unwrap_or_else(|| function.close_up(self.ty, limit.as_ref())))
    }

    pub fn figures(&self) -> impl Iterator<Item = &Figures> {
        [&self.all].into_iter().chain(self.ranges.iter().map(|range| &range.figures))
    }

    /// The figures of just these inputs on these terms, under whatever name.
    pub fn over(&self, function: &Function, range: &NamedRange) -> Option<&Figures> {
        self.choose(function, range, &self.all, &self.ranges)
    }

    /// The same, in one of its directed modes.
    pub fn over_in<'a>(&self, mode: &'a Mode, function: &Function, range: &NamedRange) -> Option<&'a Figures> {
        self.choose(function, range, &mode.all, &mode.ranges)
    }

    fn choose<'a>(
        &self,
        function: &Function,
        range: &NamedRange,
        all: &'a Figures,
        ranges: &'a [RangeFigures],
    ) -> Option<&'a Figures> {
        let (over, terms) = (range.region.text(), range.terms.key());
        let measured = || self.domain(function).ok()?.arguments.intersect(&self.region(function).ok()?);
        if terms.is_none() && measured().is_some_and(|measured| range.region.includes(&measured)) {
            return Some(all);
        }
        ranges.iter().find(|it| (&it.over, it.terms) == (&over, terms)).map(|it| &it.figures)
    }

    /// Those of its directed modes.
    pub fn directed_figures(&self) -> impl Iterator<Item = &Figures> {
        self.modes().flat_map(|it| [&it.all].into_iter().chain(it.ranges.iter().map(|range| &range.figures)))
    }

    /// Those of all its inputs and of each range, each with the key of its terms.
    pub fn figures_by_terms(&self) -> impl Iterator<Item = (Option<Hash>, &Figures)> {
        [(None, &self.all)].into_iter().chain(self.ranges.iter().map(|range| (range.terms, &range.figures)))
    }

    /// Every input that has set a figure of it, or of a record that it replaced.
    pub fn telling_inputs(&self) -> impl Iterator<Item = Row> {
        let others = self.figures().flat_map(|it| {
            [it.max_absolute_input, it.max_relative_input, it.undecided_input, it.worst_by_steps.map(|call| call.input)]
        });
        self.hard_inputs().chain(others.flatten()).chain(self.kept_inputs.iter().copied())
    }

    /// Those that have set a figure in a directed mode, or shown a wrong flag or `errno`.
    pub fn environment_inputs(&self) -> impl Iterator<Item = Row> {
        let worst = self
            .directed_figures()
            .flat_map(|it| [it.worst_input, it.wrong_special_input, it.worst_by_steps.map(|call| call.input)]);
        worst.flatten().chain(self.misreports().map(|it| it.input))
    }

    pub fn counter_examples(&self) -> impl Iterator<Item = Row> {
        self.properties.iter().filter_map(|outcome| outcome.counter_example)
    }

    /// Every input that it has found to be hard, which is worth trying on another implementation too.
    pub fn hard_inputs(&self) -> impl Iterator<Item = Row> {
        let normwise = self.figures().filter_map(|figures| figures.max_normwise_input);
        self.stored_calls().map(|(input, _)| input).chain(normwise).chain(self.counter_examples())
    }

    /// The inputs whose results are stored too, with those results.
    pub fn stored_calls(&self) -> impl Iterator<Item = (Row, Row)> {
        let calls = |figures: &Figures| {
            [
                figures.worst_input.zip(figures.worst_result),
                figures.wrong_special_input.zip(figures.wrong_special_result),
                figures.worst_by_contract.map(|call| (call.input, call.result)),
            ]
        };
        let parts = self.figures().flat_map(Figures::worst_parts).map(|part| (part.input, part.result));
        let missed = self.missed_values.iter().map(|it| (it.input, it.result));
        self.figures().flat_map(calls).flatten().chain(parts).chain(missed)
    }
}

impl Entry {
    /// With the type of result that it was measured in.
    pub fn function_in<'a>(&self, catalog: &'a Catalog) -> Result<&'a Function> {
        Ok(catalog.function(&self.function)?.returning(self.record.result_type))
    }

    /// The same, with the type of result that its library now states, if the catalog has that.
    pub fn function_now<'a>(&self, catalog: &'a Catalog) -> Result<&'a Function> {
        let stated = catalog.implementation_of(self.key()).map(|it| it.signature.result_type());
        Ok(catalog.function(&self.function)?.returning(stated.unwrap_or(self.record.result_type)))
    }

    /// As far as their keys tell.
    pub fn is_of_the_same_code(&self, other: &Self) -> bool {
        self.code == other.code && self.record.result_type == other.record.result_type
    }

    pub fn key(&self) -> Key<'_> {
        Key { function: self.function, ty: self.record.ty, tier: self.record.tier, target: &self.target.name }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Record { tier, range, .. } = &self.record;
        write!(f, "{} {} {tier} on {}", self.function, self.record.types(), self.target.name)?;
        range.iter().try_for_each(|range| write!(f, " over {range}"))
    }
}
