//! Who is timed in a case, and how each one is called.

use itertools::izip;
use ulpwise::registry::Callee;
use ulpwise::{bf16, f16};

use super::complex;
use super::groups::BRANCHING;
use super::record::Mode;
use super::scalar::{self, Float};
use crate::catalog::{
    Backend, Function, Identity, Implementation, TEXTBOOK_FUNCTION, Tier, c_library, textbook_identity,
};
use crate::number::Type;
use crate::target::in_process::{Kernel, in_c_library};

/// From columns of arguments to columns of results. A complex number's parts lie side by side in one column.
pub type Call = Box<dyn Fn(&[&[u8]], &mut [&mut [u8]])>;

pub struct Contender {
    pub target: Identity,
    pub tier: Tier,
    pub call: Call,
}

impl Contender {
    pub fn other(target: Identity, call: Call) -> Self {
        Self { target, tier: Tier::PLATFORM, call }
    }
}

impl Mode {
    /// Of this CPU's slices.
    pub fn widest() -> Self {
        Self::ALL.into_iter().find(|mode| mode.backend() == Backend::best()).expect("each back end has a mode")
    }

    pub(super) fn backend(self) -> Backend {
        match self {
            Self::Avx512 => Backend::Avx512,
            Self::Avx2 => Backend::Avx2,
            Self::Portable => Backend::Portable,
            Self::Throughput | Self::Latency => Backend::Scalar,
        }
    }
}

/// What the mode costs with no function: a copy of the first argument.
pub fn copy(ty: Type, mode: Mode) -> Call {
    match (mode.backend(), ty) {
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
    match (mode.backend(), ty) {
        (Backend::Scalar, Type::F32) => single_calls::<f32>(function, ty, mode),
        (Backend::Scalar, _) => single_calls::<f64>(function, ty, mode),
        // The public slices of complex numbers choose their own back end.
        _ if function.is_complex() && mode != Mode::widest() => Vec::new(),
        (_, Type::F16) if function.is_complex() => vec![ours(mode, Tier::ACCURATE, complex::cexp::<f16>())],
        (_, Type::Bf16) if function.is_complex() => vec![ours(mode, Tier::ACCURATE, complex::cexp::<bf16>())],
        (_, Type::F32) if function.is_complex() => complex_slices::<f32>(function, ty, mode),
        _ if function.is_complex() => complex_slices::<f64>(function, ty, mode),
        (backend, _) => {
            let slices = Tier::ours().filter_map(|tier| {
                let kernel = Kernel::new(&Implementation::new(function, ty, tier), backend)?;
                Some(ours(mode, tier, Box::new(move |arguments, results| kernel.call(arguments, results))))
            });
            slices.chain(c_loop(function, ty).filter(|_| mode == Mode::widest())).collect()
        }
    }
}

/// The C library's function on each element, for those that may have no vector peer.
fn c_loop(function: &Function, ty: Type) -> Option<Contender> {
    let address =
        in_c_library(&c_library::implementation(function, ty)).filter(|_| BRANCHING.contains(&&*function.name))?;
    let (callee, signature) = (Callee { address, after_call: |_| {} }, function.signature);
    // SAFETY: the address is the C library's, in this type.
    let call: Call =
        Box::new(move |arguments, results| unsafe { signature.call_c(callee, ty.format(), arguments, results) });
    Some(Contender::other(c_library::identity(), call))
}

fn ours(mode: Mode, tier: Tier, call: Call) -> Contender {
    Contender { target: mode.backend().identity(), tier, call }
}

fn single_calls<T: Float>(function: &Function, ty: Type, mode: Mode) -> Vec<Contender> {
    let Some(call) = scalar::ours::<T>(&function.name, mode) else { return Vec::new() };
    let address = in_c_library(&c_library::implementation(function, ty));
    // SAFETY: the address is the C library's, in this type, and `ours` has the function.
    let in_c = address.map(|address| unsafe { scalar::in_c::<T>(function.signature, address, mode) });
    [ours(mode, Tier::ACCURATE, call)]
        .into_iter()
        .chain(in_c.map(|call| Contender::other(c_library::identity(), call)))
        .collect()
}

fn complex_slices<T: Float>(function: &Function, ty: Type, mode: Mode) -> Vec<Contender> {
    let own = ours(mode, Tier::ACCURATE, complex::ours::<T>(&function.name));
    let textbook =
        (function.name == TEXTBOOK_FUNCTION).then(|| Contender::other(textbook_identity(), complex::textbook::<T>()));
    let address = in_c_library(&c_library::implementation(function, ty));
    // SAFETY: the address is the C library's, in this type, and each complex function that is timed has one argument.
    let in_c = address.map(|address| Contender::other(c_library::identity(), unsafe { complex::in_c::<T>(address) }));
    [own].into_iter().chain(textbook).chain(in_c).collect()
}
