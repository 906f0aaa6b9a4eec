//! Who is timed in a case, and how each one is called.

use itertools::izip;

use ulpwise::{bf16, f16};

use super::call::Call;
use super::complex;
use super::scalar::{self, Float};
use crate::registry;
use measure::target::c_function::{CFunction, in_c_library};
use measure::target::cpu;
use model::catalog::{Backend, Function, Identity, TEXTBOOK_FUNCTION, Tier, c_library, textbook_identity};
use model::number::Type;
use model::speed::plan::PLAN;
use model::speed::record::Mode;

pub struct Contender {
    pub target: Identity,
    pub tier: Tier,
    pub call: Call,
}

impl Contender {
    pub fn other(target: Identity, call: Call) -> Self {
        Self { target, tier: Tier::Platform, call }
    }
}

/// Of this CPU's slices.
pub fn widest() -> Mode {
    Mode::ALL.into_iter().find(|&mode| backend_of(mode) == cpu::best()).expect("each back end has a mode")
}

pub fn backend_of(mode: Mode) -> Backend {
    match mode {
        Mode::Avx512 => Backend::Avx512,
        Mode::Avx2 => Backend::Avx2,
        Mode::Portable => Backend::Portable,
        Mode::Throughput | Mode::Latency => Backend::Scalar,
    }
}

/// What the mode costs with no function: a copy of the first argument.
pub fn copy(ty: Type, mode: Mode) -> Call {
    match (backend_of(mode), ty) {
        (Backend::Scalar, Type::F32) => scalar::copy::<f32>(mode),
        (Backend::Scalar, _) => scalar::copy::<f64>(mode),
        _ => Box::new(|arguments, results| results[0].copy_from_slice(arguments[0])),
    }
}

/// The least that any function costs on these arrays: one pass, with ordinary stores.
pub fn plain_loop() -> Call {
    Box::new(|arguments, results| {
        let (xs, ys) = (arguments[0], arguments[arguments.len() - 1]);
        match results {
            [firsts, seconds] => {
                izip!(&mut **firsts, &mut **seconds, xs).for_each(|(first, second, &x)| (*first, *second) = (!x, x ^ 1))
            }
            _ if arguments.len() == 1 => izip!(&mut *results[0], xs).for_each(|(result, &x)| *result = !x),
            _ => izip!(&mut *results[0], xs, ys).for_each(|(result, &x, &y)| *result = x ^ y),
        }
    })
}

/// Those that need no optional target, with ours first. There are none if the function is not timed in that mode.
pub fn built_in(function: &Function, ty: Type, mode: Mode) -> Vec<Contender> {
    match (backend_of(mode), ty) {
        (Backend::Scalar, Type::F32) => single_calls::<f32>(function, ty, mode),
        (Backend::Scalar, _) => single_calls::<f64>(function, ty, mode),
        // The public slices of complex numbers choose their own back end.
        _ if function.is_complex() && mode != widest() => Vec::new(),
        (_, Type::F16) if function.is_complex() => vec![ours(mode, Tier::Accurate, complex::cexp::<f16>())],
        (_, Type::Bf16) if function.is_complex() => vec![ours(mode, Tier::Accurate, complex::cexp::<bf16>())],
        (_, Type::F32) if function.is_complex() => complex_slices::<f32>(function, ty, mode),
        _ if function.is_complex() => complex_slices::<f64>(function, ty, mode),
        (backend, _) => {
            let slices = Tier::OURS.into_iter().filter_map(|tier| {
                let kernel = registry::Call::new(function.name, ty, tier, backend)?;
                Some(ours(mode, tier, Box::new(move |arguments, results| kernel.on_bytes(arguments, results))))
            });
            slices.chain(c_loop(function, ty).filter(|_| mode == widest())).collect()
        }
    }
}

/// The C library's function on each element, for those that may have no vector peer.
fn c_loop(function: &Function, ty: Type) -> Option<Contender> {
    let wanted = PLAN.has(function.name, |group| group.has_c_loop).then(|| c_library::implementation(function, ty))?;
    let in_c = CFunction::in_c_library(&wanted)?;
    Some(Contender::other(c_library::identity(), Box::new(move |arguments, results| in_c.call(arguments, results))))
}

pub fn ours(mode: Mode, tier: Tier, call: Call) -> Contender {
    Contender { target: backend_of(mode).identity(), tier, call }
}

fn single_calls<T: Float>(function: &Function, ty: Type, mode: Mode) -> Vec<Contender> {
    let Some(call) = scalar::ours::<T>(&function.name, mode) else { return Vec::new() };
    let address = in_c_library(&c_library::implementation(function, ty));
    // SAFETY: the address is the C library's, in this type, and `ours` has the function.
    let in_c = address.map(|address| unsafe { scalar::in_c::<T>(function.signature, address, mode) });
    [ours(mode, Tier::Accurate, call)]
        .into_iter()
        .chain(in_c.map(|call| Contender::other(c_library::identity(), call)))
        .collect()
}

fn complex_slices<T: Float>(function: &Function, ty: Type, mode: Mode) -> Vec<Contender> {
    let own = ours(mode, Tier::Accurate, complex::ours::<T>(&function.name));
    let textbook =
        (function.name == TEXTBOOK_FUNCTION).then(|| Contender::other(textbook_identity(), complex::textbook::<T>()));
    let address = in_c_library(&c_library::implementation(function, ty));
    // SAFETY: the address is the C library's, in this type, and each complex function that is timed has one argument.
    let in_c = address.map(|address| Contender::other(c_library::identity(), unsafe { complex::in_c::<T>(address) }));
    [own].into_iter().chain(textbook).chain(in_c).collect()
}
