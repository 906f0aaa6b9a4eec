//! The other libraries whose slices are timed beside ours.

use std::ffi::c_void;
use std::mem::transmute;
use std::path::Path;

use anyhow::{Result, ensure};

use super::call::Call;
use super::contender::{Contender, backend_of, widest};
use crate::keys::SOURCE;
use measure::target::cpu;
use measure::target::shared_object::{SharedObject, first_that_loads};
use measure::target::vendor::VectorLibrary;
use model::catalog::{Function, Identity, Implementation, Target, Tier, Vendor, Width};
use model::speed::record::{Case, DROP_IN, IN_MEMORY, Inputs, Mode};
use model::support::machine;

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
        for (mode, width) in widths() {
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

    /// Likewise, for our own library in libmvec's place, which is called as that is.
    pub fn open_drop_in(&mut self, libmvec: &Target) -> Result<()> {
        let folder = machine::install_folder().join(DROP_IN);
        let is_current = ulpgen_source::of_folder(&folder.join("src")).is_ok_and(|hash| hash == SOURCE.0);
        ensure!(is_current, "it is missing or of other source: run `scripts/install-targets {DROP_IN}`");
        let target = Target { files: vec![folder.join("libulpwise_mvec.so")], ..libmvec.clone() };
        for (mode, width) in widths() {
            let mut library = VectorLibrary::open(&target, Vendor::Libmvec, Some(width))?;
            library.identity = Identity::new(DROP_IN, "ulpwise's accurate tier, through libulpwise_mvec.so");
            self.vendors.push((mode, library));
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

    /// Those with a function `rows_NAME_f32`, of pointers to the scores and to the results, a count of rows and their length.
    pub(super) fn on_rows(&self, case: &Case) -> impl Iterator<Item = Contender> {
        let length = case.length;
        self.with_arrays.iter().filter_map(move |(identity, file)| {
            let address = file.symbol(&format!("rows_{}_f32", case.function)).ok()?;
            // SAFETY: that is its prototype.
            let call =
                unsafe { transmute::<*const c_void, extern "C" fn(*const u8, *mut u8, usize, usize)>(address.0) };
            let call: Call = Box::new(move |arguments, results| {
                call(
                    arguments[0].as_ptr(),
                    results[0].as_mut_ptr(),
                    arguments[0].len() / size_of::<f32>() / length,
                    length,
                )
            });
            Some(Contender::other(identity.clone(), call))
        })
    }
}

/// Those that this CPU has.
fn widths() -> impl Iterator<Item = (Mode, Width)> {
    [(Mode::Avx512, Width::Avx512), (Mode::Avx2, Width::Avx2)]
        .into_iter()
        .filter(|(mode, _)| cpu::has(backend_of(*mode)))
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
