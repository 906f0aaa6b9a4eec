//! What is measured: one implementation, on a target that this machine has.

use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};

use super::code::UserCode;
use super::{Columns, Conditions, Evaluate, Layout, UserFunction, Watch};
use crate::inputs::{self, Spread};
use crate::oracle::Judging;
use model::catalog::{Backend, Contract, Function, Identity, Key, NamedRange, Role, Terms, Tier};
use model::number::{Domain, Interval, Region, Rounding, Row, Type};
use model::records::{Code, Entry, Halt};
use model::support::{Hash, machine};

#[derive(Clone)]
pub struct Subject<'a> {
    pub function: &'a Function,
    pub ty: Type,
    pub tier: Tier,
    pub target: Identity,
    /// The inputs that its tier is measured on.
    pub domain: Domain,
    /// Present if those are only the inputs of its contract, since it cannot be run on the others.
    pub halt: Option<Halt>,
    /// Those that its records have figures for. The function's test ranges come first, and its own contract's is there.
    pub ranges: Arc<[NamedRange]>,
    /// Its own comes first.
    pub contracts: Arc<[Contract]>,
    pub evaluator: Arc<dyn Evaluate>,
    /// Any but [`Layout::Long`] makes it a further pass over the inputs of another subject, whose record it shares.
    pub layout: Layout,
    /// `None` unless it is in a user's library.
    pub users: Option<UserFunction>,
    /// The code of one of ours on this target, and the same kernel as scalar calls.
    pub kernel: Option<Code>,
    pub scalar_calls: Option<Arc<dyn Evaluate>>,
    /// Whether it is another library's function on vectors.
    pub has_lanes: bool,
    /// It changes whenever the code that runs it may have. `None` if that cannot be told.
    pub stamp: Option<Hash>,
}

impl<'a> Subject<'a> {
    pub fn new(function: &'a Function, ty: Type, tier: Tier, target: Identity, evaluator: Box<dyn Evaluate>) -> Self {
        let domain = function.domain_of(ty, tier);
        Self {
            function,
            ty,
            tier,
            target,
            halt: None,
            ranges: function.ranges_under(ty, [&Contract::none(domain.clone())]).into(),
            contracts: [].into(),
            domain,
            evaluator: evaluator.into(),
            layout: Layout::Long,
            users: None,
            kernel: None,
            scalar_calls: None,
            has_lanes: false,
            stamp: None,
        }
    }

    /// Its own contract comes first.
    pub fn under(self, contracts: &[Contract]) -> Self {
        Self { ranges: self.function.ranges_under(self.ty, contracts).into(), contracts: contracts.into(), ..self }
    }

    /// The same, called in the rounding mode of `function`, which is its own in that mode.
    pub fn rounded<'f>(&self, function: &'f Function) -> Result<Subject<'f>>
    where
        'a: 'f,
    {
        Ok(Subject { function, evaluator: self.watched(function.rounding, Watch::Results)?.into(), ..self.clone() })
    }

    pub fn watched(&self, rounding: Rounding, watch: Watch) -> Result<Box<dyn Evaluate>> {
        self.evaluator
            .under(Conditions { rounding, watch })
            .context("only a C function has a rounding mode, flags and errno")
    }

    pub fn contract_range(&self) -> Option<&NamedRange> {
        self.ranges.iter().find(|range| range.role == Role::Contract)
    }

    pub fn judging<'s>(&'s self, terms: &'s Terms) -> Judging<'s> {
        Judging { function: self.function, tier: self.tier, terms }
    }

    /// The least box around its everyday inputs and its first test ranges that leaves out this input.
    pub fn usual_inputs_without(&self, input: Row, test_ranges: usize) -> Region {
        let typed = self.function.of(self.ty);
        typed.ranges.iter().take(test_ranges).fold(typed.everyday.region.clone(), |hull, range| {
            let axes = hull.axes.iter().zip(&range.region.axes).map(|(a, b)| a.hull(*b)).collect();
            Some(Region { axes, ..hull.clone() }).filter(|wider| !wider.contains(input)).unwrap_or(hull)
        })
    }

    /// The same, kept from the inputs beyond a halt.
    pub fn short_of(&self, halt: Option<&Halt>) -> Result<Self> {
        let mut subject = Self { halt: halt.cloned(), ..self.clone() };
        if let Some(Halt { within, .. }) = halt {
            subject.domain.arguments = Region::parse(self.domain.arguments.shape, within)?;
        }
        Ok(subject)
    }

    pub(super) fn stamp_in_process() -> Option<Hash> {
        static STAMP: LazyLock<Option<Hash>> =
            LazyLock::new(|| machine::loaded_by(std::process::id()).as_deref().map(machine::stamp_of_code));
        *STAMP
    }

    /// Whether the record is of a former kernel of ulpwise, on a target that the machine of that change may have lacked.
    pub fn has_left_behind(&self, entry: &Entry) -> bool {
        let [then, now] = [&entry.code, &self.kernel].map(|code| code.as_ref().and_then(|code| code.on_avx2));
        entry.code != self.kernel && then != now
    }

    pub fn key(&self) -> Key<'_> {
        Key { function: self.function.name, ty: self.ty, tier: self.tier, target: &self.target.name }
    }

    /// `None` unless it is ours or a user's.
    pub fn code(&self) -> Option<Code> {
        self.users
            .as_ref()
            .map(|users| users.code.as_ref().map_or(Code::with_key(Code::UNKNOWN), UserCode::at_first))
            .or(self.kernel.clone())
    }

    /// The same, for a record of the calls that have been made.
    pub fn code_that_ran(&self) -> Option<Code> {
        let is_covered =
            self.users.as_ref().and_then(|users| users.code.as_ref()).is_none_or(UserCode::covers_what_ran);
        if is_covered { self.code() } else { Some(Code::with_key(Code::UNKNOWN)) }
    }

    /// The same kernel as scalar calls, if it is one of ours.
    pub fn as_scalar(&self) -> Option<Self> {
        let (evaluator, target) = (self.scalar_calls.clone()?, Backend::Scalar.identity());
        Some(Self { evaluator, target, stamp: Self::stamp_in_process(), kernel: None, ..self.clone() })
    }

    /// The same function on short arrays, if it takes arrays.
    pub fn other_layouts(&self) -> impl Iterator<Item = Self> {
        let others = self.evaluator.other_layouts().into_iter();
        others.map(|(layout, evaluator)| Self { layout, evaluator: evaluator.into(), ..self.clone() })
    }

    /// Those of them to measure. Short arrays are slow, so in Python or a listed library they must be seen to give other results.
    pub fn further_passes(&self) -> Vec<Self> {
        let differs = |other: &Self| {
            let region = &self.domain.arguments;
            let inputs = [inputs::special_rows(region), inputs::samples(region, Spread::Ordinary)].concat();
            // A failure is reported when it is measured.
            self.run(&inputs).and_then(|ours| Ok(ours != other.run(&inputs)?)).unwrap_or(true)
        };
        let is_always_run = |layout| layout != Layout::Short && (self.users.is_some() || self.has_lanes);
        self.other_layouts().filter(|other| is_always_run(other.layout) || differs(other)).collect()
    }

    /// An input's result in a long array, and then in each kind of short one.
    pub fn results_in_each_layout(&self, input: Row) -> Result<Vec<Row>> {
        [self.clone()].into_iter().chain(self.other_layouts()).map(|it| Ok(it.run(&[input])?[0])).collect()
    }

    pub fn run(&self, inputs: &[Row]) -> Result<Vec<Row>> {
        Ok(self.run_columns(inputs)?.canonical_rows())
    }

    fn run_columns(&self, inputs: &[Row]) -> Result<Columns> {
        let mut results = Columns::new(self.function.result_shape(self.ty), inputs.len());
        self.evaluator.run(&Columns::from_rows(self.function.argument_shape(self.ty), inputs), &mut results)?;
        Ok(results)
    }

    /// The results that an input may have. In another's vector function, its neighbours can choose the path it takes.
    pub fn results_of(&self, input: Row) -> Result<Vec<Row>> {
        let mut results = self.results_in_each_layout(input)?;
        // Each place in a short array may have code of its own.
        for short in self.other_layouts().filter(|other| other.layout == Layout::Short) {
            results.extend(short.run(&[input; 16])?);
        }
        if self.has_lanes {
            results.extend(self.run(&[input; 32])?);
        }
        if self.scalar_calls.is_none() {
            const NEIGHBOURS: [f64; 9] = [0.0, 1e-310, 0.5, 1e2, 1e4, 1e9, 1e20, f64::INFINITY, f64::NAN];
            for value in NEIGHBOURS.into_iter().flat_map(|value| [value, -value]) {
                let neighbour = self.domain.arguments.row(|ty, axis: Interval| axis.nearest(ty, value));
                results.push(self.run(&[input, neighbour])?[0]);
            }
        }
        Ok(results)
    }

    /// A hash of its outputs on a fixed set of inputs within `limit`. It is zero if those cannot be had.
    pub fn fingerprint(&self, limit: &Region) -> Result<Hash> {
        let Some(region) = self.domain.arguments.intersect(limit) else { return Ok(Hash::default()) };
        let inputs = match self.target.is_from_files {
            // Whatever `ulpgen inputs` writes has these.
            true => inputs::samples(limit, Spread::Ordinary),
            false => inputs::for_fingerprint(&region),
        };
        if !inputs.iter().all(|&input| self.evaluator.has(input)) {
            return Ok(Hash::default());
        }
        let results = self.run_columns(&inputs)?;
        let values = (0..results.width()).flat_map(|column| (0..results.len()).map(move |row| (column, row)));
        let canonical =
            values.map(|(column, row)| results.shape[column].canonical(results.get(column, row)).to_le_bytes());
        Ok(Hash::of(canonical.collect::<Vec<_>>().as_flattened()))
    }
}

impl std::fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {} {} on {}", self.function.name, self.ty, self.tier, self.target.name)
    }
}
