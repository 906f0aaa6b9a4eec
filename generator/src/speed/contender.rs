//! Who is timed in a case, and how each one is called.

use ulpwise::registry::{Backend, Form};
use ulpwise::{bf16, f16};

use super::complex;
use super::record::Mode;
use super::scalar::{self, Float};
use crate::function::{Function, Tier};
use crate::number::Type;
use crate::target::listed::Width;
use crate::target::vendor::Peer;
use crate::target::{Identity, Listed, Target, textbook};

/// From columns of arguments to columns of results. A complex number's parts lie side by side in one column.
pub type Call = Box<dyn Fn(&[&[u8]], &mut [&mut [u8]])>;

pub struct Contender {
    pub target: Identity,
    pub tier: Tier,
    pub call: Call,
}

/// The vector libraries that this machine has, at each width.
pub struct Peers(Vec<(Mode, Peer)>);

impl Peers {
    /// Says which are absent.
    pub fn open(listed: &[&Listed]) -> (Self, Vec<(String, anyhow::Error)>) {
        let (mut peers, mut absent) = (Vec::new(), Vec::new());
        for target in listed {
            for (mode, width) in [(Mode::Avx512, Width::Avx512), (Mode::Avx2, Width::Avx2)] {
                match mode.backend().map(|_| Peer::open(target, Some(width))) {
                    // One that picks its own instructions has one identity, and counts as the widest.
                    Some(Ok(peer)) if peers.iter().all(|(_, old): &(_, Peer)| old.identity != peer.identity) => {
                        peers.push((mode, peer));
                    }
                    Some(Err(error)) if mode == Mode::widest() => absent.push((target.name().to_owned(), error)),
                    _ => {}
                }
            }
        }
        (Self(peers), absent)
    }
}

impl Mode {
    /// Of this CPU's slices.
    pub fn widest() -> Self {
        [Self::Avx512, Self::Avx2].into_iter().find(|mode| mode.backend().is_some()).unwrap_or(Self::Portable)
    }

    /// `None` for single calls, and where the CPU lacks it.
    pub fn backend(self) -> Option<Backend> {
        match self {
            Self::Avx512 => Backend::avx512(),
            Self::Avx2 => Backend::avx2(),
            Self::Portable => Some(Backend::portable()),
            Self::Throughput | Self::Latency => None,
        }
    }

    fn target(self) -> Target {
        match self {
            Self::Avx512 => Target::Avx512,
            Self::Avx2 => Target::Avx2,
            Self::Portable => Target::Portable,
            Self::Throughput | Self::Latency => Target::Scalar,
        }
    }
}

/// What the mode costs with no function: a copy of the first argument.
pub fn copy(ty: Type, mode: Mode) -> Call {
    match (mode.backend(), ty) {
        (Some(_), _) => Box::new(|arguments, results| results[0].copy_from_slice(arguments[0])),
        (None, Type::F32) => scalar::copy::<f32>(mode),
        (None, _) => scalar::copy::<f64>(mode),
    }
}

/// Ours come first. There are none if the function is not timed in that mode.
pub fn gather(function: &Function, ty: Type, mode: Mode, peers: &Peers) -> Vec<Contender> {
    let ours = |tier, call| Contender { target: mode.target().identity(tier), tier, call };
    let mut contenders = match (mode.backend(), ty) {
        (None, Type::F32) => return single_calls::<f32>(function, ty, mode),
        (None, _) => return single_calls::<f64>(function, ty, mode),
        // The public slices of complex numbers choose their own back end.
        _ if function.is_complex() && mode != Mode::widest() => return Vec::new(),
        (_, Type::F16) if function.is_complex() => vec![ours(Tier::Accurate, complex::ours::<f16>())],
        (_, Type::Bf16) if function.is_complex() => vec![ours(Tier::Accurate, complex::ours::<bf16>())],
        (_, Type::F32) if function.is_complex() => complex_slices::<f32>(function, ty, mode),
        _ if function.is_complex() => complex_slices::<f64>(function, ty, mode),
        (Some(backend), _) => {
            let tiers = [(Tier::Accurate, Some(function.catalog.accurate)), (Tier::Fast, function.catalog.fast)];
            let slices = tiers.into_iter().filter_map(|(tier, runners)| {
                let (runners, form) = (runners?, Form::Slice(backend));
                Some(ours(tier, Box::new(move |arguments, results| runners.run(ty.format(), form, arguments, results))))
            });
            slices.collect()
        }
    };
    for (_, peer) in peers.0.iter().filter(|(own, _)| *own == mode) {
        if let Ok(vector) = peer.function(function.catalog, ty) {
            let call: Call = Box::new(move |arguments, results| vector.call(arguments, results));
            contenders.push(Contender { target: peer.identity.clone(), tier: Tier::Platform, call });
        }
    }
    contenders
}

fn of_c_library(call: Call) -> Contender {
    Contender { target: Target::Host.identity(Tier::Platform), tier: Tier::Platform, call }
}

fn single_calls<T: Float>(function: &Function, ty: Type, mode: Mode) -> Vec<Contender> {
    let Some(call) = scalar::ours::<T>(function.name(), mode) else { return Vec::new() };
    let ours = Contender { target: mode.target().identity(Tier::Accurate), tier: Tier::Accurate, call };
    let address = function.catalog.platform(ty.format());
    // SAFETY: the address is the C library's, in this type, and `ours` has the function.
    let in_c = address.map(|address| of_c_library(unsafe { scalar::in_c::<T>(function.catalog, address, mode) }));
    [ours].into_iter().chain(in_c).collect()
}

fn complex_slices<T: Float>(function: &Function, ty: Type, mode: Mode) -> Vec<Contender> {
    let ours =
        Contender { target: mode.target().identity(Tier::Accurate), tier: Tier::Accurate, call: complex::ours::<T>() };
    let formula = Contender { target: textbook::identity(), tier: Tier::Platform, call: complex::textbook::<T>() };
    // SAFETY: the address is the C library's, in this type, and `cexp` is the only complex function that is timed.
    let in_c =
        function.catalog.platform(ty.format()).map(|address| of_c_library(unsafe { complex::in_c::<T>(address) }));
    [ours, formula].into_iter().chain(in_c).collect()
}
