//! Running an implementation on a target, which turns input bits into output bits and knows nothing of the oracle.

mod answers;
mod array;
pub mod c_function;
mod c_symbol;
mod code;
mod columns;
mod conditions;
mod connection;
pub mod cpu;
mod every_lane;
mod float_mode;
pub mod gpu;

mod mkl_bessel;
mod opened_files;
mod pool;
mod process;
mod programs;
mod protocol;
#[cfg(target_arch = "x86_64")]
mod registers;
mod runner;
mod rust_std;
mod shared_library;
pub mod shared_object;
mod subject;
mod table;
mod user_library;
pub mod vendor;
mod version;
pub mod worker;

use anyhow::Result;

pub use answers::Answers;
pub use c_symbol::CSymbol;

pub use columns::Columns;
pub use conditions::{Conditions, Watch};
pub use connection::{Connection, Options, can_ask, can_call};
pub use programs::device_name;
pub use subject::Subject;
pub use table::Table;
pub use user_library::UserFunction;

use model::catalog::{Backend, Implementation, Language};
use model::number::Row;
use model::support::Hash;
use model::support::names::named_enum;

named_enum! {
    /// How inputs are given to a function that takes arrays or vectors. An array's end, or one lane, may have its own code.
    pub enum Layout ("layout") {
        /// Together, in an aligned array that is padded so that it has no tail.
        Long = "long",
        /// Each as the last element of an array of odd length.
        Last = "last",
        /// Each at some place in an array of some length.
        Anywhere = "anywhere",
        /// Seven at a time, where an array for each would be too slow.
        Short = "short",
        /// Each in every lane of a vector, for the least of its results, and for the greatest.
        LeastLane = "least-lane",
        GreatestLane = "greatest-lane",
        /// As in a long array, and never run again one by one, so that each result is that of its own lane.
        Trial = "trial",
    }
}

/// In f32, this many rows fit in a socket's buffer.
const BATCH: usize = 1 << 15;
const GPU_BATCH: usize = 1 << 18;

/// One function in one type, somewhere that it can be run.
pub trait Evaluate: Send + Sync {
    /// `results` is as long as `arguments`.
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()>;

    /// Whether it can be run on an input. Results that came in a file are only of some.
    fn has(&self, _: Row) -> bool {
        true
    }

    /// How many rows are worth asking for at once, where there is a choice.
    fn batch(&self) -> usize {
        BATCH
    }

    /// Asks the target whether it has the function.
    fn lacks(&self) -> Result<Option<Lacks>> {
        Ok(None)
    }

    /// The same function with its inputs laid out otherwise, if it takes arrays.
    fn other_layouts(&self) -> Vec<(Layout, Box<dyn Evaluate>)> {
        Vec::new()
    }

    /// The same function in a rounding mode, or with its flags watched. Only a C function has those.
    fn under(&self, _: Conditions) -> Option<Box<dyn Evaluate>> {
        None
    }

    /// Whether a run has crashed, hung or given an error.
    fn has_failed(&self) -> bool {
        false
    }

    /// The input of that failure, if one is to blame. It is then forgotten, for a run that will avoid such inputs.
    fn take_halt(&self) -> Option<Halted> {
        None
    }

    /// The least of the inputs so far whose calls have changed the floating-point mode.
    fn mode_changing_input(&self) -> Option<Row> {
        None
    }

    /// Lets go of what it holds between runs, such as processes.
    fn release(&self) {}
}

/// ulpwise's own kernels, in a build that has them.
pub trait OwnKernels: Sync {
    /// `None` if there is no such kernel, or this CPU lacks the back end.
    fn on(&self, backend: Backend, wanted: &Implementation) -> Option<Box<dyn Evaluate>>;

    /// `cexp` by the textbook's formula.
    fn textbook(&self) -> Box<dyn Evaluate>;

    fn gpu_source(&self, language: Language, wanted: &Implementation) -> Option<GpuSource>;

    /// Of the library's source, which a runner for another architecture must be built from too.
    fn source(&self) -> Hash;
}

pub struct GpuSource {
    /// Of the function that `header` defines.
    pub name: String,
    pub header: String,
    /// Some `f32` functions work in `f64` too.
    pub needs_f64: bool,
}

/// Opens the implementations of a target that has been loaded. An error is [`Lacks`] if the target has no such thing.
type Provider = Box<dyn Fn(&Implementation, Layout) -> Result<Box<dyn Evaluate>>>;

/// A crash, a hang or an exception at one input.
#[derive(Clone, Debug, PartialEq)]
pub struct Halted {
    pub input: Row,
    /// In words that go on from the function's name.
    pub what: String,
    message: String,
}

impl std::fmt::Display for Halted {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&self.message)
    }
}

impl std::error::Error for Halted {}

/// Why a target has no such function. Any other error says nothing about that.
#[derive(Clone, Debug)]
pub struct Lacks(pub String);

impl std::fmt::Display for Lacks {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&self.0)
    }
}

impl std::error::Error for Lacks {}

impl Evaluate for Lacks {
    fn run(&self, _: &Columns, _: &mut Columns) -> Result<()> {
        Err(self.clone().into())
    }

    fn lacks(&self) -> Result<Option<Lacks>> {
        Ok(Some(self.clone()))
    }
}
