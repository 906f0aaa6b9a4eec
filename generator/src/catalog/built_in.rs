//! The libraries that ulpgen knows without a project file: ours, the C library, and one for each optional target.

use itertools::Itertools;

use super::{Backend, Driver, Function, Identity, Implementation, Library, Promise, Target, Tier, c_library};
use crate::number::Type;

/// Of ulpwise and ulpgen alike.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The target that computes [`TEXTBOOK_FUNCTION`] by the textbook's formula, to show what our kernel repairs.
pub const TEXTBOOK: &str = "textbook";
pub const TEXTBOOK_FUNCTION: &str = "cexp";

pub fn textbook_identity() -> Identity {
    Identity::new(TEXTBOOK, "exp(x) times sincos(y), from our accurate tier, with each step rounded to the type")
}

/// Ours comes first.
pub fn libraries(functions: &[Function], optional: Vec<Target>) -> (Vec<Library>, Vec<Target>) {
    let mut targets = Vec::from(Backend::ALL.map(Backend::target));
    targets.push(Target::built_in(c_library::identity(), Driver::HostCLibrary));
    targets.push(Target::built_in(textbook_identity(), Driver::Textbook));
    targets.extend(optional);

    let others = targets.iter().filter(|target| target.driver.has_own_library());
    let others = others.map(|target| library_of(target, functions));
    ([ulpwise(functions, &targets)].into_iter().chain(others).collect(), targets)
}

fn ulpwise(functions: &[Function], targets: &[Target]) -> Library {
    let implementations = in_every_type(functions).flat_map(|(function, ty)| {
        function.kernels.iter().filter(move |kernel| kernel.runners.formats().contains(&ty.format())).map(
            move |kernel| {
                let tier = Tier::named(kernel.tier);
                let (bound, domain) = (kernel.promise.bound(ty.width()), function.domain_of(ty, tier));
                let promise = Some(Promise { bound, domain, range: None, known_faults: Vec::new() });
                Implementation { promise, ..Implementation::new(function, ty, tier) }
            },
        )
    });
    let targets = targets.iter().filter(|target| target.driver.runs_our_kernels()).map(|target| target.name.clone());
    let mut library = Library::new("ulpwise", targets.collect(), implementations.collect());
    library.version = Some(VERSION.to_owned());
    library.site = env!("CARGO_PKG_HOMEPAGE").parse().ok();
    library.is_checked = true;
    library
}

/// All that a target's own library might have. The target is asked about each one before it is measured.
fn library_of(target: &Target, functions: &[Function]) -> Library {
    let implementations = in_every_type(functions).map(|(function, ty)| match target.driver {
        Driver::HostCLibrary => c_library::implementation(function, ty),
        _ => Implementation::new(function, ty, Tier::PLATFORM),
    });
    Library::new(target.name.as_str(), vec![target.name.clone()], implementations.collect())
}

fn in_every_type(functions: &[Function]) -> impl Iterator<Item = (&Function, Type)> {
    functions.iter().flat_map(|function| function.types().map(move |ty| (function, ty)))
}
