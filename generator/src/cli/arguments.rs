//! The commands and their flags, with the text of `--help`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use itertools::Itertools;

use crate::catalog::{Callable, Form, Language, SiteAddress, Tier, Width};
use crate::measure::shard::Shard;
use crate::number::Type;
use crate::publish::Release;
use crate::records::Effort;
use crate::speed::bench::LENGTHS;
use crate::target::Options;

/// Measures the error of math functions against MPFR, and writes a Math API site with the results.
///
/// Errors are in ULP (units in the last place): the distance between adjacent floating-point numbers at the exact
/// result. Each measurement is stored as a record in the data folder. A record is stale once the function's results
/// change.
#[derive(Parser)]
#[command(name = "ulpgen", version, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub shared: Shared,
}

const EXIT_STATUS: &str = "Exit status: 0 for success; 1 if an error exceeds its promised limit, a record is stale, \
                           missing or cannot be reproduced, or a proof fails; 2 for bad usage, or if something could \
                           not be measured.";

#[derive(Subcommand)]
pub enum Command {
    /// Measure whatever has no up-to-date record on this machine's targets, then build the site
    Generate {
        #[command(flatten)]
        depth: Depth,
        #[command(flatten)]
        site: Site,
    },
    /// Measure whatever has no up-to-date record, and store the results
    Measure {
        #[command(flatten)]
        depth: Depth,
        /// Do only part I of N, counting from 1, and leave the results for `merge`
        #[arg(long, value_name = "I/N")]
        shard: Option<Shard>,
    },
    /// Build the site from the stored records, without measuring
    Site(Site),
    /// List the implementations whose error is small enough on your inputs, fastest first
    Pick(Pick),
    /// Print a measured error, a proved bound or a promised limit as a sentence to cite, or as BibTeX
    Cite(Cite),
    /// Fail if an error exceeds its promised limit, or if a record or a proof is stale or missing
    Check,
    /// Run each record's worst inputs again, and confirm their errors with MPFR
    Verify,
    /// Prove the error bounds of ulpwise's f64 functions with Gappa and Sollya, and store the proofs
    Prove {
        /// Run only the proofs whose kernel or hints have changed since this git revision
        #[arg(long, value_name = "REVISION")]
        changed_since: Option<String>,
    },
    /// Call a function on one input, or on those of --inputs, and show its result, the correct result and the error
    Eval {
        #[arg(id = "name", value_name = "FUNCTION")]
        function: String,
        /// Decimals (1.5 or 1.5f), hex floats (0x1.8p3), inf, nan, or bit patterns of the type's full width
        arguments: Vec<String>,
        /// Call nothing, and show the error of these results, which you got elsewhere
        #[arg(long, num_args = 1.., value_name = "BITS")]
        got: Vec<String>,
    },
    /// List the functions
    List,
    /// List the targets (back ends, devices and other libraries), and how to get each one that this machine lacks
    Targets,
    /// Print ulpwise's functions as a header of GPU source code
    Emit {
        /// opencl, cuda or hip
        #[arg(long)]
        language: Language,
    },
    /// Combine the results of `measure --shard` runs, and store the records
    Merge {
        /// Shard files, or folders that hold them [default: `shards` in the data folder]
        places: Vec<PathBuf>,
    },
    /// Time ulpwise beside the other libraries that are installed, and store the timings
    Bench {
        /// The numbers of elements in a slice
        #[arg(long = "length", value_name = "N", value_delimiter = ',', default_values_t = LENGTHS, value_parser = length())]
        lengths: Vec<usize>,
    },
    /// Compare the accuracy, or the speed, of two sets of records
    Diff(Diff),
    /// Write a project file: for every function that --library exports or the module --python has, or else an example
    Init,
    /// Serve a target, or one function of a shared library, to the ulpgen that started this one
    #[command(hide = true)]
    Worker {
        /// Say in the greeting whether the function returns a vector of more than 128 bits
        #[arg(long)]
        width_of_result: bool,
    },
}

impl Command {
    /// The function that it names, apart from `--function`.
    pub fn function(&self) -> Option<&str> {
        match self {
            Self::Cite(Cite { function, .. }) | Self::Pick(Pick { function, .. }) | Self::Eval { function, .. } => {
                Some(function)
            }
            _ => None,
        }
    }
}

#[derive(Args)]
pub struct Depth {
    /// quick: random samples. search: also a search for the largest error. full: every input if there are at most 2^32,
    /// and otherwise a longer search
    #[arg(long, default_value = "quick")]
    pub effort: Effort,
    /// Only these inputs. For several arguments, give one range for all, or one each with commas between
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true)]
    pub range: Vec<String>,
    /// Measure again even if a record is up to date, or its file cannot be read
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Site {
    #[command(flatten)]
    pub published: Published,
    /// Open the site in a browser
    #[arg(long)]
    pub open: bool,
}

#[derive(Args)]
pub struct Published {
    /// The address of the published site, for the links in citations
    #[arg(long)]
    pub url: Option<SiteAddress>,
    /// The release that the records describe, such as v1.2.0. Its site goes in a folder of that name, and never changes
    #[arg(long, value_name = "NAME")]
    pub release: Option<Release>,
}

#[derive(Args)]
pub struct Pick {
    #[arg(id = "name", value_name = "FUNCTION")]
    pub function: String,
    /// The largest error that you can accept
    #[arg(long, value_name = "ULP", value_parser = error_budget)]
    pub max_ulp: f64,
    /// Your inputs. For several arguments, give one range for all, or one each with commas between [default: all]
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true)]
    pub range: Vec<String>,
    /// Order by the stored timings of the CPU whose name contains this text [default: the first]
    #[arg(long, value_name = "WORDS")]
    pub cpu: Option<String>,
}

#[derive(Args)]
pub struct Cite {
    #[arg(id = "name", value_name = "FUNCTION")]
    pub function: String,
    /// A test range's name, or a LO..HI that has been measured [default: all the inputs that the tier covers]
    #[arg(long, allow_hyphen_values = true)]
    pub range: Option<String>,
    /// Cite the promised limit, and not a measurement
    #[arg(long, conflicts_with = "range")]
    pub promise: bool,
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    pub format: CitationFormat,
    #[command(flatten)]
    pub published: Published,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum CitationFormat {
    Text,
    Bibtex,
    Json,
}

#[derive(Args)]
pub struct Diff {
    /// A data folder, a git revision of the data folder, or a file of timings
    pub old: String,
    /// The same [default: the data folder as it is now]
    pub new: Option<String>,
    /// Compare the timings, and not the errors
    #[arg(long)]
    pub speed: bool,
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    pub format: TableFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TableFormat {
    Text,
    Markdown,
    Json,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// Only these functions, by name (exp) or by C spelling (expf)
    #[arg(long = "function", global = true, value_delimiter = ',', value_name = "NAME")]
    pub functions: Vec<String>,
    /// Only these types: f16, bf16, f32, f64 or, for an integer intrinsic, i32, u32, i64, u64
    #[arg(long = "type", global = true, value_delimiter = ',', value_name = "TYPE")]
    pub types: Vec<Type>,
    #[arg(long = "tier", global = true, value_delimiter = ',', value_name = "TIER", help = tier_help())]
    pub tiers: Vec<Tier>,
    /// Only these targets: see `ulpgen targets`
    #[arg(long = "target", global = true, value_delimiter = ',', value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Leave out these targets. `all` leaves only this CPU's back ends and its C library [default: $ULPGEN_SKIP]
    #[arg(long, global = true, value_delimiter = ',', value_name = "TARGET|all")]
    skip: Option<Vec<String>>,
    /// The GPU, by its number or by part of its name [default: the first]
    #[arg(long, global = true)]
    device: Option<String>,
    /// Call other vector libraries with avx2 or avx512 registers [default: the widest]
    #[arg(long, global = true)]
    width: Option<Width>,
    /// A shared library that holds the C function to measure
    #[arg(long, global = true, value_name = "PATH")]
    pub library: Option<PathBuf>,
    /// That function's name in the library
    #[arg(long, global = true, value_name = "NAME")]
    pub symbol: Option<String>,
    /// How it takes its numbers: scalar, array for void f(const T *x, T *out, size_t n), or vector128, vector256 or
    /// vector512 [default: scalar]
    #[arg(long, global = true)]
    pub form: Option<Form>,
    /// A Python function on whole arrays to measure, such as numpy.tanh. The interpreter is $ULPGEN_PYTHON, or python3
    #[arg(long, global = true, value_name = "MODULE.FUNCTION")]
    pub python: Option<String>,
    /// A JavaScript function to measure under Node, such as Math.exp
    #[arg(long, global = true, value_name = "EXPRESSION")]
    javascript: Option<String>,
    /// A program to measure, which speaks ulpgen's protocol on its standard input and output. No shell runs it
    #[arg(id = "program", long = "command", global = true, value_name = "PROGRAM ARGS")]
    command: Option<String>,
    /// Define the one --function by a formula in x, y and z, such as 'x * normcdf(x)'
    #[arg(long, global = true, value_name = "FORMULA", allow_hyphen_values = true)]
    pub oracle: Option<String>,
    /// Run these inputs too, with one call on each line. - is standard input
    #[arg(long, global = true, value_name = "FILE")]
    pub inputs: Vec<PathBuf>,
    /// A project file, which lists your own library's functions [default: ulpgen.toml, if there is one]
    #[arg(long, global = true, value_name = "FILE")]
    pub project: Option<PathBuf>,
    /// The data folder, where the records are kept [default: data]
    #[arg(long, global = true, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// Where the site is written [default: target/site, or site for a project]
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Print only JSON on standard output
    #[arg(long, global = true)]
    pub json: bool,
}

impl Shared {
    /// The user's own function, if the flags name one.
    pub fn callable(&self) -> Result<Option<Callable>> {
        ensure!(self.library.is_some() == self.symbol.is_some(), "--library and --symbol go together");
        ensure!(self.library.is_some() || self.form.is_none(), "--form needs --library and --symbol");
        let in_c = self.library.clone().zip(self.symbol.as_deref());
        let named = [
            in_c.map(|(file, symbol)| Callable::c(file, symbol, self.form.unwrap_or_default())),
            self.python.as_deref().map(Callable::python),
            self.javascript.as_deref().map(Callable::javascript),
            self.command.as_deref().map(Callable::command),
        ];
        let one = named.into_iter().flatten().at_most_one().ok().filter(|one| one.is_none() || self.project.is_none());
        one.context("give only one of --library, --python, --javascript, --command and --project")?.transpose()
    }

    pub fn skipped(&self) -> Vec<String> {
        let from_environment =
            || std::env::var("ULPGEN_SKIP").unwrap_or_default().split(',').map(String::from).collect();
        self.skip.clone().unwrap_or_else(from_environment)
    }

    pub fn options(&self, data: &Path) -> Result<Options> {
        let ulpgen = std::env::current_exe().context("cannot find ulpgen's own program")?;
        Ok(Options { data: data.to_owned(), device: self.device.clone(), width: self.width, ulpgen, cache: None })
    }
}

fn tier_help() -> String {
    format!("Only these tiers: ulpwise's {}, or {} for any other library", Tier::ours().join(", "), Tier::PLATFORM)
}

fn length() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=100_000_000)
}

fn error_budget(text: &str) -> Result<f64> {
    let ulp = text.trim().parse().ok().filter(|ulp: &f64| ulp.is_finite() && *ulp >= 0.0);
    ulp.context("write a number of ULP, such as 1.5")
}

/// clap would take `-inf` or `-0x1p3` for a flag. A space in front hides the dash, and `eval` trims it.
pub fn shield_negative_number(argument: OsString) -> OsString {
    let is_number = |rest: &str| {
        let word = ["inf", "infinity", "nan", "pi"].iter().any(|word| rest.eq_ignore_ascii_case(word));
        word || rest.starts_with(|first: char| first.is_ascii_digit() || first == '.')
    };
    match argument.to_str() {
        Some(text) if text.strip_prefix('-').is_some_and(is_number) => format!(" {text}").into(),
        _ => argument,
    }
}
