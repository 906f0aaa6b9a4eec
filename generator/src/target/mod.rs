//! Targets turn input bits into output bits. They know nothing of the oracle.

mod c_library;
mod columns;
pub mod connection;
mod float_mode;
pub mod gpu;
pub mod library;
pub mod listed;
mod pool;
mod rust_std;
mod shared_object;
pub mod textbook;
pub mod vendor;
mod version;
pub mod worker;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use ulpwise::registry::{self, Address, Backend, Form, Runners};

pub use columns::Columns;
pub use listed::Listed;

use crate::function::Tier;
use crate::names::named_enum;
use crate::number::Type;

/// One function in one type, somewhere that it can be run.
pub trait Evaluate: Send + Sync {
    /// `results` is as long as `arguments`.
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()>;

    /// Asks the target whether it has the function.
    fn lacks(&self) -> Result<Option<Lacks>> {
        Ok(None)
    }

    /// Whether a run has crashed, hung or given an error.
    fn has_failed(&self) -> bool {
        false
    }

    /// Lets go of what it holds between runs, such as processes.
    fn rest(&self) {}
}

/// Why a target has no such function. Any other error says nothing about that.
#[derive(Debug)]
pub struct Lacks(pub String);

impl std::fmt::Display for Lacks {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&self.0)
    }
}

impl std::error::Error for Lacks {}

/// What a record is filed under. It includes whatever changes the results.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Identity {
    pub name: TargetName,
    pub description: String,
    /// The emulator that ran it, if no hardware did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub emulated: Option<String>,
}

impl Identity {
    pub fn new(words: &str, description: impl Into<String>) -> Self {
        Self { name: TargetName::from_words(words), description: description.into(), emulated: None }
    }
}

/// A name that is safe as a folder's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct TargetName(String);

impl TargetName {
    const LONGEST: usize = 60;

    pub fn from_words(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_alphanumeric() && !"._".contains(c)).filter(|word| !word.is_empty());
        let joined: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(Self::LONGEST).collect();
        let name = joined.trim_matches(['.', '-']);
        Self(if name.is_empty() { "library" } else { name }.to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for TargetName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Some(Self::from_words(&text)).filter(|name| name.0 == text).ok_or(format!("`{text}` is not a target's name"))
    }
}

impl std::fmt::Display for TargetName {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&self.0)
    }
}

named_enum! {
    /// The targets that are built in.
    pub enum Target ("target") { Host = "host", Scalar = "scalar", Avx2 = "avx2", Avx512 = "avx512", Portable = "portable" }
}

impl Target {
    pub fn description(self) -> &'static str {
        match self {
            Self::Host => "This CPU's best back end or, for the platform tier, its C library",
            Self::Scalar => "Our scalar calls",
            Self::Avx2 => "Our slices on AVX2 with FMA",
            Self::Avx512 => "Our slices on AVX-512",
            Self::Portable => "Our slices on the architecture's baseline instruction set",
        }
    }

    /// How to get it, if this machine lacks it.
    pub fn lacks(self) -> Option<&'static str> {
        self.form().is_none().then_some(match self {
            Self::Avx512 => "run on an x86-64 CPU with the AVX-512 of Ice Lake, Zen 4 or later",
            _ => "run on an x86-64 CPU with AVX2 and FMA",
        })
    }

    /// The back end that `host` stands for.
    pub fn resolved(self) -> Self {
        let best = [Self::Avx512, Self::Avx2].into_iter().find(|target| target.form().is_some());
        if self == Self::Host { best.unwrap_or(Self::Portable) } else { self }
    }

    fn form(self) -> Option<Form> {
        match self {
            Self::Host => Some(Form::Slice(Backend::best())),
            Self::Scalar => Some(Form::Scalar(Backend::best())),
            Self::Avx2 => Backend::avx2().map(Form::Slice),
            Self::Avx512 => Backend::avx512().map(Form::Slice),
            Self::Portable => Some(Form::Slice(Backend::portable())),
        }
    }

    pub fn identity(self, tier: Tier) -> Identity {
        if (self, tier) == (Self::Host, Tier::Platform) {
            return c_library::identity();
        }
        let backend = self.resolved();
        Identity::new(backend.name(), backend.description())
    }

    /// `None` if this machine lacks the target, or the target lacks the function.
    pub fn evaluator(self, function: &'static registry::Function, ty: Type, tier: Tier) -> Option<Box<dyn Evaluate>> {
        Some(match tier {
            Tier::Accurate => Box::new(Ours { runners: function.accurate, ty, form: self.form()? }),
            Tier::Fast => Box::new(Ours { runners: function.fast?, ty, form: self.form()? }),
            Tier::Platform if self == Self::Host => {
                Box::new(CFunction { address: function.platform(ty.format())?, function, ty })
            }
            Tier::Platform => return None,
        })
    }
}

struct Ours {
    runners: Runners<Form>,
    ty: Type,
    form: Form,
}

impl Evaluate for Ours {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        self.runners.run(self.ty.format(), self.form, &arguments.bytes(), &mut results.bytes_mut());
        Ok(())
    }
}

/// A C function in this process.
struct CFunction {
    address: Address,
    function: &'static registry::Function,
    ty: Type,
}

impl Evaluate for CFunction {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        let format = self.ty.format();
        // SAFETY: the address is the C library's, with its standard prototype, or it is a user's and this is a worker
        // process that exists to crash in our place.
        unsafe { self.function.run_c(self.address, format, &arguments.bytes(), &mut results.bytes_mut()) };
        Ok(())
    }
}
