//! C functions in someone's shared library, as a worker calls them.

use std::path::Path;

use anyhow::{Result, anyhow};
use ulpwise_vendor::Routine;

use super::array::ArrayFunction;
use super::c_function::{CFunction, spellings};
use super::every_lane::EveryLane;
use super::shared_object::{Address, SharedObject, first_that_loads};
use super::vendor::{self, VectorFunction};
use super::{Evaluate, Lacks, Layout, Provider, version};
use model::catalog::{Form, FunctionName, Identity, Implementation, Names, Target, Width, c_library};

/// How often the floating-point mode is checked. A check can cost as much as a cheap call, but a check after each batch
/// misses a change that a later call undoes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Guard {
    EachCall,
    EachBatch,
}

/// One symbol of a user's library.
pub fn load_symbol(path: &Path, symbol: &str, form: Form) -> Result<(Address, Provider)> {
    let address = SharedObject::open_apart(path)?.symbol(symbol);
    let address = address.map_err(|cause| anyhow!("{} {cause}", path.display()))?;
    Ok((
        address,
        Box::new(move |implementation, layout| evaluator(implementation, address, form, layout, Guard::EachCall)),
    ))
}

/// A library of `targets.toml`, which may lack any symbol.
pub fn load(target: &Target) -> Result<(Identity, Provider)> {
    let (object, form) = (first_that_loads(&target.files, SharedObject::open_apart)?, target.form);
    // It is then the C library of this process, which has some of its functions outside libm.
    let is_own_libc = target.loader.is_some();
    if let Some(width) = width_of(form) {
        Routine::on_vectors(std::ptr::null(), vendor::to_call(width))?;
    }
    let scalar_path = if is_own_libc { c_library::identity().variant } else { std::env::consts::ARCH.to_owned() };
    let path = width_of(form).map_or(scalar_path, vendor::code_path);
    let identity = version::identity(target, &version::of_library(&object, target)?, &path);
    let patterns = target.symbols.clone();
    let provider = move |implementation: &Implementation, layout| {
        let pattern = patterns.get(&implementation.ty).ok_or(Lacks("it has no functions in this type".to_owned()))?;
        let symbol = |name: &str| if is_own_libc { object.symbol_or_dependency(name) } else { object.symbol(name) };
        let address = find(symbol, pattern, implementation.function).map_err(|cause| Lacks(format!("it {cause}")))?;
        form.check(implementation.signature, implementation.ty)?;
        evaluator(implementation, address, form, layout, Guard::EachBatch)
    };
    Ok((identity, Box::new(provider)))
}

fn width_of(form: Form) -> Option<Width> {
    [(Form::Vector256, Width::Avx2), (Form::Vector512, Width::Avx512)]
        .into_iter()
        .find_map(|(own, width)| (own == form).then_some(width))
}

fn evaluator(
    wanted: &Implementation,
    address: Address,
    form: Form,
    layout: Layout,
    guard: Guard,
) -> Result<Box<dyn Evaluate>> {
    Ok(match form {
        _ if let (Some(lanes), Layout::LeastLane | Layout::GreatestLane) = (form.lanes(wanted.ty), layout) => {
            let function = evaluator(wanted, address, form, Layout::Long, guard)?;
            Box::new(EveryLane { function, lanes, takes_greatest: layout == Layout::GreatestLane })
        }
        _ if let Some(width) = width_of(form) => {
            Box::new(VectorFunction::new(Routine::on_vectors(address.0, vendor::to_call(width))?, wanted))
        }
        Form::Array => Box::new(ArrayFunction::new(wanted, address, layout)),
        Form::Scalar if wanted.ty.width() > 16 && wanted.signature.result_type().is_none() => {
            // SAFETY: this is a worker.
            let function = unsafe { CFunction::new(wanted, address) };
            Box::new(if guard == Guard::EachCall { function.guarded() } else { function })
        }
        #[cfg(target_arch = "x86_64")]
        Form::Scalar => Box::new(super::registers::InRegisters::new(wanted, address)),
        #[cfg(target_arch = "x86_64")]
        Form::Vector128 => Box::new(super::registers::Vector128(address)),
        _ => anyhow::bail!("ulpgen calls the form `{form}` in {} only on x86-64: use the form `array`", wanted.ty),
    })
}

/// By the function's own name or, failing that, by one that C libraries give it, such as `__signbit`.
fn find(symbol: impl Fn(&str) -> Result<Address>, pattern: &str, function: FunctionName) -> Result<Address> {
    let symbol = |name: &str| symbol(&pattern.replace("{}", name));
    let mut in_c = Names::listed(function).and_then(|(_, names)| names.c.as_deref()).into_iter().flat_map(spellings);
    symbol(&function).or_else(|error| in_c.find_map(|name| symbol(&name).ok()).ok_or(error))
}
