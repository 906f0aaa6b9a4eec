//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};

use super::{pick, publish};
use crate::emit::Language;
use crate::function::Tier;
use crate::measure::shard::Shard;
use crate::number::Type;
use crate::record::Effort;
use crate::speed::bench::LENGTHS;
use crate::target::connection::Options;
use crate::target::listed::Width;
use crate::workspace::Selection;

/// Measures the error of math functions against MPFR, and writes a Math API site.
#[derive(Parser)]
#[command(name = "ulpgen", version, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub shared: Shared,
}

const EXIT_STATUS: &str =
    "Exit status: 0 fine, 1 a promise is broken or a record does not reproduce, 2 bad usage or could not measure.";

#[derive(Subcommand)]
pub enum Command {
    /// Measure what is missing or stale on this machine's targets, then build the site
    Generate {
        #[command(flatten)]
        depth: Depth,
        #[command(flatten)]
        home: publish::Home,
        /// Open the site in a browser
        #[arg(long)]
        open: bool,
    },
    /// Measure what is missing or stale, and store the records
    Measure {
        #[command(flatten)]
        depth: Depth,
        /// Do only part I of N, counting from 1, and leave it for `merge`
        #[arg(long, value_name = "I/N")]
        shard: Option<Shard>,
    },
    /// Build the site from the stored records alone
    Site {
        #[command(flatten)]
        home: publish::Home,
        /// Open the site in a browser
        #[arg(long)]
        open: bool,
    },
    /// List the implementations that meet an error budget on a range, fastest first
    Pick(pick::Request),
    /// Print a figure or a promise as a sentence, or as BibTeX
    Cite(publish::Request),
    /// Fail on a broken promise, or on a stale or missing record
    Check,
    /// Run every stored worst input again, against MPFR
    Verify,
    /// Show one input's result, correct result and error
    Eval {
        #[arg(id = "name", value_name = "FUNCTION")]
        function: String,
        /// Decimals, hex floats (0x1.8p3), inf, nan, or bit patterns of the type's full width
        #[arg(required = true)]
        arguments: Vec<String>,
        /// Judge these results, which came from elsewhere
        #[arg(long, num_args = 1.., value_name = "BITS")]
        got: Vec<String>,
    },
    /// List the functions
    List,
    /// List the targets, with how to enable each one that is absent
    Targets,
    /// Print our kernels as a header for GPUs
    Emit {
        /// opencl, cuda or hip
        #[arg(long)]
        language: Language,
    },
    /// Store the records that finished shards add up to
    Merge {
        /// Shard files, or folders that hold them [default: the data folder]
        places: Vec<PathBuf>,
    },
    /// Time our tiers and every peer that is present, and store the timings
    Bench {
        /// The lengths of the slices
        #[arg(long = "length", value_name = "N", value_delimiter = ',', default_values_t = LENGTHS, value_parser = length())]
        lengths: Vec<usize>,
    },
    /// Compare accuracy, or speed, before and after
    Diff {
        /// A data folder, a git revision of the data folder, or a file of timings
        old: String,
        /// The same [default: the data folder as it is now]
        new: Option<String>,
        /// Compare the timings
        #[arg(long)]
        speed: bool,
        #[arg(long, value_enum, ignore_case = true, default_value = "text")]
        format: Format,
    },
    /// Write a commented project file, for measuring your own library
    Init,
    /// Serve a target, or one function of a shared library, to the ulpgen that started this one
    #[command(hide = true)]
    Worker,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Markdown,
    Json,
}

#[derive(Args)]
pub struct Depth {
    /// quick: samples. search: a search for the worst case too. full: every input of 32 bits, or a deeper search
    #[arg(long, default_value = "quick")]
    pub effort: Effort,
    /// Only these inputs. For several arguments, one range for all, or one each with commas between
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true)]
    pub range: Vec<String>,
    /// Measure even what is fresh
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// Only these functions
    #[arg(long = "function", global = true, value_delimiter = ',', value_name = "NAME")]
    pub functions: Vec<String>,
    /// Only these of f16, bf16, f32 and f64 or, for an integer intrinsic, of i32, u32, i64 and u64
    #[arg(long = "type", global = true, value_delimiter = ',', value_name = "TYPE")]
    pub types: Vec<Type>,
    /// Only these of accurate, fast and platform
    #[arg(long = "tier", global = true, value_delimiter = ',', value_name = "TIER")]
    pub tiers: Vec<Tier>,
    /// Only these targets: see `ulpgen targets`
    #[arg(long = "target", global = true, value_delimiter = ',', value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Leave out these targets, or all but the built-in ones [default: $ULPGEN_SKIP]
    #[arg(long, global = true, value_delimiter = ',', value_name = "TARGET|all")]
    pub skip: Option<Vec<String>>,
    /// The GPU, by its number or by part of its name [default: the first]
    #[arg(long, global = true)]
    pub device: Option<String>,
    /// Call the vector libraries with avx2 or avx512 [default: the widest]
    #[arg(long, global = true)]
    pub width: Option<Width>,
    /// A shared library that holds the C function to measure
    #[arg(long, global = true, value_name = "PATH", requires = "symbol")]
    pub library: Option<PathBuf>,
    /// That function's name in the library
    #[arg(long, global = true, value_name = "NAME", requires = "library")]
    pub symbol: Option<String>,
    /// A project file [default: ulpgen.toml, if there is one]
    #[arg(long, global = true, value_name = "FILE", conflicts_with = "library")]
    pub project: Option<PathBuf>,
    /// Where the records are kept [default: data]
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
    pub fn selection(&self) -> Selection {
        Selection {
            functions: self.functions.clone(),
            types: self.types.clone(),
            tiers: self.tiers.clone(),
            targets: self.targets.clone(),
            library: self.library.clone().zip(self.symbol.clone()),
            options: Options { device: self.device.clone(), width: self.width, ulpgen: None },
            skipped: self.skip.clone().unwrap_or_else(|| {
                std::env::var("ULPGEN_SKIP").iter().flat_map(|names| names.split(',')).map(String::from).collect()
            }),
        }
    }
}

fn length() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=100_000_000)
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
