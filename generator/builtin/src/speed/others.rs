//! The other libraries whose slices are timed beside ours.

use std::ffi::c_void;
use std::mem::transmute;
use std::path::Path;

use anyhow::Result;

use super::call::Call;
use super::contender::{Contender, backend_of, widest};
use measure::target::cpu;
use measure::target::shared_object::{SharedObject, first_that_loads};
use measure::target::vendor::VectorLibrary;
use model::catalog::{Function, Identity, Implementation, Target, Tier, Vendor, Width};
use model::speed::record::{Case, IN_MEMORY, Inputs, Mode};

/// Those that this machine has.
#[derive(Default)]
pub struct Others {
    /// At each width.
    vendors: Vec<(Mode, VectorLibrary)>,
    /// Each has functions `array_NAME_TYPE`, of pointers to the arguments and to the results, and a length.
    with_arrays: Vec<(Identity, SharedObject)>,
}

impl Others {
    /// The error says why the machine lacks it.
    pub fn open_vendor(&mut self, target: &Target, vendor: Vendor) -> Result<()> {
        let widths = [(Mode::Avx512, Width::Avx512), (Mode::Avx2, Width::Avx2)];
        for (mode, width) in widths.into_iter().filter(|(mode, _)| cpu::has(backend_of(*mode))) {
            match VectorLibrary::open(target, vendor, Some(width)) {
                // One that picks its own instructions has one identity, and counts as the widest.
                Ok(new) if self.vendors.iter().all(|(_, old)| old.identity != new.identity) => {
                    self.vendors.push((mode, new))
                }
                Err(cause) if mode == widest() => return Err(cause),
                _ => {}
            }
        }
        Ok(())
    }

    /// Likewise, for the `timed` file of a target.
    pub fn open_arrays(&mut self, identity: Identity, file: &Path) -> Result<()> {
        self.with_arrays.push((identity, first_that_loads(&[file.to_owned()], SharedObject::open_alone)?));
        Ok(())
    }

    pub(super) fn contenders(&self, function: &Function, case: &Case) -> Vec<Contender> {
        let wanted = Implementation::new(function, case.ty, Tier::Platform);
        let vendors = self.vendors.iter().filter(|(mode, _)| *mode == case.mode).filter_map(|(_, library)| {
            let vector = library.function(&wanted).ok()?;
            let call: Call = Box::new(move |arguments, results| vector.call(arguments, results));
            Some(Contender::other(library.identity.clone(), call))
        });
        // Some are scalar code, which would take most of a run's time in the other cases.
        let is_plain = (case.mode, case.inputs) == (widest(), Inputs::Ordinary) && case.length < IN_MEMORY;
        let arrays = self.with_arrays.iter().filter(|_| is_plain);
        vendors
            .chain(arrays.filter_map(|(it, file)| Some(Contender::other(it.clone(), on_arrays(file, &wanted)?))))
            .collect()
    }
}

fn on_arrays(file: &SharedObject, &Implementation { function, ty, .. }: &Implementation) -> Option<Call> {
    let address = file.symbol(&format!("array_{function}_{ty}")).ok()?;
    // SAFETY: `targets.toml` says that it takes these pointers and a length, and it ignores the registers after them.
    let call =
        unsafe { transmute::<*const c_void, extern "C" fn(usize, usize, usize, usize, usize, usize)>(address.0) };
    Some(Box::new(move |arguments, results| {
        let length = arguments[0].len() / ty.bytes();
        let (inputs, outputs) = (arguments.iter().map(|it| it.as_ptr()), results.iter_mut().map(|it| it.as_mut_ptr()));
        let mut words = inputs.map(|it| it as usize).chain(outputs.map(|it| it as usize)).chain([length]);
        let [a, b, c, d, e, f] = std::array::from_fn(|_| words.next().unwrap_or(0));
        call(a, b, c, d, e, f);
    }))
}
