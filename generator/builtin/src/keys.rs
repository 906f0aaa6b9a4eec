//! The code key of each kernel, which follows what is computed and not how it is written.
//!
//! A vectorised kernel counts by a trace of its operations. What a trace cannot show counts by its source, without its
//! names: the kernels that branch, the way from a call to a kernel, and how each back end runs those operations.

use itertools::Itertools;
use model::catalog::CodeKeys;
use model::number::Type;
use model::support::Hash;
use ulpwise::registry::{Column, Format, Function, Implementation};

use crate::registry;

/// Each list has a hash for every back end, in the order of [`CodeKeys`].
struct SourceHashes {
    whole: u64,
    /// With the back end that records the steps for it.
    emitter: u64,
    functions: &'static [(&'static str, [u64; 4])],
    methods: &'static [(&'static str, [u64; 4])],
}

const HASHES: SourceHashes = include!(concat!(env!("OUT_DIR"), "/source_hashes.rs"));

/// Of all the library's source, without its comments.
pub const SOURCE: Hash = Hash(HASHES.whole);

pub fn of(function: &Function, kernel: &Implementation, ty: Type) -> CodeKeys {
    // An integer argument that the type cannot hold goes through f64.
    let takes_an_integer = function.signature.arguments.iter().any(|column| *column != Column::Own);
    let formats = [registry::format(ty)].into_iter().chain(takes_an_integer.then_some(Format::F64));
    let trace = kernel.tracer.and_then(|trace| formats.map(trace).reduce(|one, other| one.and(other)));
    // An operator is no method of the lanes' traits, and counts with the way to a kernel.
    let find = |all: &[(&str, [u64; 4])], name: &str| all.iter().find(|it| it.0 == name).map(|it| it.1);
    let methods = trace.iter().flat_map(|trace| trace.methods()).filter_map(|name| find(HASHES.methods, name));
    let sources = [find(HASHES.functions, function.name).expect("every row is hashed")].into_iter().chain(methods);
    let sources = sources.collect_vec();
    let mut keys =
        [0, 1, 2, 3].map(|place| sources.iter().map(|all| all[place]).chain(trace.map(|it| it.hash)).collect_vec());
    keys[3].push(HASHES.emitter);
    CodeKeys(keys.map(|parts| Hash::of(parts.iter().flat_map(|part| part.to_le_bytes()).collect_vec())))
}
