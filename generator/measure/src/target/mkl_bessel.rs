//! MKL's `jn` and `yn`, which take one order for a whole array, and so are called on one element at a time.

use std::path::Path;

use anyhow::Result;
use model::catalog::Vendor;

use super::shared_object::{SharedObject, call};
use super::{Columns, Evaluate, Lacks};
use model::catalog::Implementation;
use model::number::Type;

/// The bits of MKL's mode: subnormal numbers are kept, no errors are reported, and its two accuracies.
const VML_FTZDAZ_OFF: i64 = 0x14_0000;
const VML_ERRMODE_IGNORE: i64 = 0x100;
const VML_HA: i64 = 2;
const VML_LA: i64 = 1;

pub struct MklBessel {
    object: SharedObject,
    symbol: String,
    mode: i64,
}

impl MklBessel {
    pub fn serves(vendor: Vendor, wanted: &Implementation) -> bool {
        matches!(vendor, Vendor::MklHa | Vendor::MklLa)
            && matches!(wanted.ty, Type::F32 | Type::F64)
            && ["jn", "yn"].contains(&&*wanted.function)
    }

    /// The error is [`Lacks`] if this version has no such function.
    pub fn open(file: &Path, vendor: Vendor, wanted: &Implementation) -> Result<Self> {
        let (object, prefix) = (SharedObject::open(file)?, if wanted.ty == Type::F32 { "vms" } else { "vmd" });
        let symbol = format!("{prefix}{}n", wanted.function[..1].to_uppercase());
        object.symbol(&symbol).map_err(|error| Lacks(format!("it {error}")))?;
        let accuracy = if vendor == Vendor::MklHa { VML_HA } else { VML_LA };
        Ok(Self { object, symbol, mode: VML_FTZDAZ_OFF | VML_ERRMODE_IGNORE | accuracy })
    }

    fn call<T: Copy>(&self, order: T, x: T) -> Result<T> {
        let mut result = x;
        // SAFETY: this is MKL's prototype, with arrays of one element.
        unsafe { call!(self.object, &self.symbol, (1_usize, &raw const x, order, &raw mut result, self.mode) -> ()) }?;
        Ok(result)
    }
}

impl Evaluate for MklBessel {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        let ty = arguments.shape[1];
        let value = |row| {
            let (order, x) = (Type::I32.value(arguments.get(0, row)), ty.value(arguments.get(1, row)));
            if ty == Type::F32 { self.call(order as f32, x as f32).map(f64::from) } else { self.call(order, x) }
        };
        let values: Vec<_> = (0..arguments.len()).map(value).collect::<Result<_>>()?;
        results.fill(0, |row| ty.round(values[row]));
        Ok(())
    }
}
