//! C functions in someone's shared library: one by its symbol, or all that a pattern in `targets.toml` names.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use ulpwise::vendor::Routine;

use super::pool::{Launch, Pool, Remote};
use super::shared_object::SharedObject;
use super::vendor::{self, VectorFunction};
use super::worker::{Cell, Provider};
use super::{CFunction, Identity, Lacks, Listed};
use crate::number::Type;

pub fn check_type(ty: Type) -> Result<()> {
    ensure!(
        matches!(ty, Type::F32 | Type::F64),
        "a C function takes float or double, so its type is f32 or f64, not {ty}"
    );
    Ok(())
}

/// One symbol, in workers of its own.
pub fn remote(path: &Path, symbol: &str, cell: Cell) -> Result<Remote> {
    check_type(cell.ty)?;
    // An absolute path keeps the loader from searching the system's folders for a bare file name.
    let path = path.canonicalize().with_context(|| format!("cannot find the library {}", path.display()))?;
    let flags: [OsString; 3] = [format!("--symbol={symbol}").into(), "--library".into(), path.clone().into()];
    let pool = Pool::new(Launch::own(path.display().to_string(), flags)?);
    Ok(Remote::new(Arc::new(pool), cell, format!("`{symbol}`")))
}

/// The worker's side of [`remote`].
pub fn load_symbol(path: &Path, symbol: &str) -> Result<Provider> {
    let address = SharedObject::open_apart(path)?.symbol(symbol);
    let address = address.map_err(|cause| anyhow!("{} {cause}", path.display()))?;
    Ok(Box::new(move |Cell { function, ty, .. }| Ok(Box::new(CFunction { address, function, ty }))))
}

pub fn load(target: &Listed) -> Result<(Identity, Provider)> {
    let object = target.first_file(SharedObject::open_apart)?;
    let (symbols, width) = (target.symbols.clone(), target.width);
    if let Some(width) = width {
        Routine::on_vectors(std::ptr::null(), width.into())?;
    }
    let path = width.map_or(std::env::consts::ARCH.to_owned(), vendor::code_path);
    let identity = target.identity(&target.version_of(&object.path)?, &path);
    let provider = move |cell @ Cell { function, ty, .. }| {
        let pattern = symbols.get(&ty).ok_or(Lacks("it has no functions in this type".to_owned()))?;
        let symbol = object.symbol(&pattern.replace("{}", function.name));
        let address = symbol.map_err(|cause| Lacks(format!("it {cause}")))?;
        Ok(match width {
            Some(width) => Box::new(VectorFunction::new(Routine::on_vectors(address.0, width.into())?, cell)) as _,
            None => Box::new(CFunction { address, function, ty }) as _,
        })
    };
    Ok((identity, Box::new(provider)))
}
