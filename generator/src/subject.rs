//! One implementation to be measured, and whether a stored record still describes it.

use std::path::Path;

use anyhow::{Context, Result};

use crate::function::{Function, Tier};
use crate::inputs;
use crate::number::{Row, Type};
use crate::record::{Entry, Hash, Method, Record, Unsupported};
use crate::region::{Domain, Interval, Region};
use crate::target::worker::Cell;
use crate::target::{Columns, Evaluate, Identity, Lacks, Target, library};

/// One function in one type and tier, on a target that this machine has.
pub struct Subject<'a> {
    pub function: &'a Function,
    pub ty: Type,
    pub tier: Tier,
    pub target: Identity,
    /// The inputs that its tier is measured on.
    pub domain: Domain,
    pub evaluator: Box<dyn Evaluate>,
    pub library_hash: Option<Hash>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    Fresh,
    /// The outputs are the same, but the spec now asks for other ranges or claims.
    SpecChanged,
    /// Its own outputs are the same, but those of the scalar calls are not. The site judges it by those.
    ScalarChanged,
    OutputsChanged,
}

impl<'a> Subject<'a> {
    pub fn new(function: &'a Function, ty: Type, tier: Tier, target: Identity, evaluator: Box<dyn Evaluate>) -> Self {
        Self { function, ty, tier, target, domain: function.domain_of(ty, tier), evaluator, library_hash: None }
    }

    pub fn in_library(function: &'a Function, ty: Type, target: Identity, path: &Path, symbol: &str) -> Result<Self> {
        let cell = Cell { function: function.catalog, ty: function.check_type(ty)?, tier: Tier::Platform };
        let evaluator = Box::new(library::remote(path, symbol, cell)?);
        let file = std::fs::read(path).with_context(|| format!("cannot read the library {}", path.display()))?;
        Ok(Self { library_hash: Some(Hash::of(file)), ..Self::new(function, ty, Tier::Platform, target, evaluator) })
    }

    pub fn built_in(function: &'a Function, ty: Type, tier: Tier, target: Target) -> Option<Self> {
        Some(Self::new(function, ty, tier, target.identity(tier), target.evaluator(function.catalog, ty, tier)?))
    }

    /// The same kernel as scalar calls, if it is one of ours.
    pub fn as_scalar(&self) -> Option<Self> {
        Self::built_in(self.function, self.ty, self.tier, Target::Scalar)
    }

    pub fn run(&self, inputs: &[Row]) -> Result<Vec<Row>> {
        let results = self.run_columns(inputs)?;
        Ok((0..inputs.len()).map(|row| results.shape.canonical(results.row(row))).collect())
    }

    fn run_columns(&self, inputs: &[Row]) -> Result<Columns> {
        let mut results = Columns::new(self.function.result_shape(self.ty), inputs.len());
        self.evaluator.run(&Columns::from_rows(self.function.argument_shape(self.ty), inputs), &mut results)?;
        Ok(results)
    }

    /// The results that an input may have. In another's vector function, its neighbours can choose the path it takes.
    pub fn results_of(&self, input: Row) -> Result<Vec<Row>> {
        let mut results = self.run(&[input])?;
        if self.tier == Tier::Platform {
            const NEIGHBOURS: [f64; 9] = [0.0, 1e-310, 0.5, 1e2, 1e4, 1e9, 1e20, f64::INFINITY, f64::NAN];
            for value in NEIGHBOURS.into_iter().flat_map(|value| [value, -value]) {
                let near = |ty: Type, axis: Interval| ty.at(ty.ordinal_near(value).clamp(axis.lo, axis.hi));
                results.push(self.run(&[input, self.domain.arguments.row(near)])?[0]);
            }
        }
        Ok(results)
    }

    /// What the target says, if it lacks the function.
    pub fn unsupported(&self) -> Result<Option<Unsupported>> {
        let (function, target, ty, tier) = (self.function.name().to_owned(), self.target.clone(), self.ty, self.tier);
        let lacks = self.evaluator.lacks();
        self.evaluator.rest();
        Ok(lacks?.map(|Lacks(reason)| Unsupported { function, target, ty, tier, reason }))
    }

    pub fn is_described_by(&self, entry: &Entry) -> bool {
        (&*entry.function, entry.record.ty, entry.record.tier) == (self.function.name(), self.ty, self.tier)
            && entry.target.name == self.target.name
    }

    /// A hash of its outputs on a fixed set of inputs within `limit`.
    pub fn fingerprint(&self, limit: &Region) -> Result<Hash> {
        let Some(region) = self.domain.arguments.intersect(limit) else { return Ok(Hash::default()) };
        let results = self.run_columns(&inputs::for_fingerprint(&region))?;
        let values = (0..results.width()).flat_map(|column| (0..results.len()).map(move |row| (column, row)));
        let canonical =
            values.map(|(column, row)| results.shape[column].canonical(results.get(column, row)).to_le_bytes());
        Ok(Hash::of(canonical.collect::<Vec<_>>().as_flattened()))
    }

    pub fn freshness(&self, record: &Record) -> Result<Freshness> {
        let (inputs, results): (Vec<_>, Vec<_>) = record.stored_calls().unzip();
        let mut unchanged = self.fingerprint(&limit_of(self.function, record)?)? == record.fingerprint;
        for ((&input, stored), now) in inputs.iter().zip(results).zip(self.run(&inputs)?) {
            unchanged = unchanged && (now == stored || self.results_of(input)?.contains(&stored));
        }
        self.evaluator.rest();
        if !unchanged {
            return Ok(Freshness::OutputsChanged);
        }
        Ok(match freshness_elsewhere(self.function, record)? {
            Freshness::OutputsChanged => Freshness::ScalarChanged,
            otherwise => otherwise,
        })
    }
}

impl std::fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {} {} on {}", self.function.name(), self.ty, self.tier, self.target.name)
    }
}

/// The freshness of a record that cannot be run here. Our kernels are taken to change when their scalar form does.
pub fn freshness_elsewhere(function: &Function, record: &Record) -> Result<Freshness> {
    let scalar = Subject::built_in(function, record.ty, record.tier, Target::Scalar);
    let now = scalar.map(|scalar| scalar.fingerprint(&limit_of(function, record)?)).transpose()?;
    Ok(if now == record.scalar_fingerprint { spec_freshness(function, record) } else { Freshness::OutputsChanged })
}

fn spec_freshness(function: &Function, record: &Record) -> Freshness {
    match spec_hash(function, record.ty, record.tier, record.all.method) == record.spec_hash {
        true => Freshness::Fresh,
        false => Freshness::SpecChanged,
    }
}

/// The inputs that a record was confined to.
pub fn limit_of(function: &Function, record: &Record) -> Result<Region> {
    let parse = |text| Region::parse(function.argument_shape(record.ty), text);
    record.range.as_deref().map_or(Ok(function.every_input(record.ty)), parse)
}

/// A hash of all in the spec that shapes a record. Its prose does not.
pub fn spec_hash(function: &Function, ty: Type, tier: Tier, method: Method) -> Hash {
    let (typed, domain) = (function.of(ty), function.domain_of(ty, tier));
    let (claims, x, y) = (&typed.claims, function.argument_shape(ty)[0], function.result_shape(ty)[0]);
    let mut lines = vec![function.oracle.to_string()];
    lines.extend(domain.arguments.axes.iter().map(|axis| format!("domain {} {}", axis.lo, axis.hi)));
    lines.extend(domain.result.map(|interval| format!("result {}", interval.text(y))));
    lines.extend(typed.ranges.iter().map(|range| format!("range {} {}", range.name, range.region.text())));
    lines.extend(claims.range.map(|interval| format!("within {}", interval.text(y))));
    lines.extend(claims.symmetry.iter().map(ToString::to_string));
    lines.extend(claims.monotonic.iter().map(|(interval, direction)| format!("{direction} {}", interval.text(x))));
    lines.extend(
        claims.exact.iter().map(|value| format!("{} gives {} {:?}", value.input, value.result, value.open_signs)),
    );
    lines.extend(typed.hard_cases.iter().filter(|_| method != Method::Exhaustive).map(|input| format!("hard {input}")));
    Hash::of(lines.join("\n"))
}
