//! The contracts of the listed libraries.

use model::catalog::{Concessions, Identity, Tier};
use model::number::Type;
use model::records::Effort;
use model::records::promises::keeps;

use crate::support::{CATALOG, Folder, function, measure_subject, subject};

/// Whether a target's documented limit would be exceeded by `f` on a range. `None` if it documents none, or none there.
fn exceeds(
    target: &Identity,
    name: &str,
    ty: Type,
    range: &str,
    f: impl Fn(f64) -> f64 + Send + Sync + 'static,
) -> Option<bool> {
    let contract = CATALOG.contract(function(name), ty, Tier::Platform, target);
    let subject = subject(name, ty, move |xs, lane| f(xs[lane])).under(std::slice::from_ref(contract.promise()?));
    let record = measure_subject(subject, Effort::Quick, Some(range));
    Some(!keeps(&contract, ty, record.over(function(name), &contract.range())?))
}

fn exp_off_by(target: &Identity, steps: u32) -> Option<bool> {
    exceeds(target, "exp", Type::F32, "1..1.001", move |x| f32::from_bits((x.exp() as f32).to_bits() + steps).into())
}

#[test]
fn every_built_in_document_is_valid_and_every_listed_library_has_one() {
    CATALOG.documents.all().for_each(|document| document.check(&CATALOG.functions).unwrap());
    for target in CATALOG.optional_targets().filter(|target| target.driver.has_own_library()) {
        assert!(CATALOG.document_of(&target.plain_identity()).is_some(), "{}", target.name);
    }
}

#[test]
fn a_documented_limit_is_exceeded_only_by_its_own_measure() {
    let off_by = |target: &str, steps: [u32; 2]| steps.map(|steps| exp_off_by(&Identity::new(target, ""), steps));
    // CUDA counts whole steps from the rounded result, and OpenCL counts ULP from the exact one.
    assert_eq!(off_by("cuda 12.9 a gpu", [2, 3]), [Some(false), Some(true)]);
    assert_eq!(off_by("opencl a device", [2, 3]), [Some(false), Some(true)]);
    assert_eq!(off_by("cuda-intrinsics 12.9", [3, 4]), [Some(false), Some(true)]);
    assert_eq!((off_by("opencl-half a device", [3, 4]), off_by("musl 1.2.3", [3, 4])), ([Some(false); 2], [None; 2]));
}

#[test]
fn a_limit_may_leave_out_some_inputs_or_allow_a_tiny_error() {
    let sleef = &Identity::new("sleef-u10-3.9.0-avx2", "");
    let cosh = |range| exceeds(sleef, "cosh", Type::F32, range, |_| 1.0);
    assert_eq!([cosh("88..88.1"), cosh("89..89.1")], [Some(true), None]);
    let erfc = |result: f64| exceeds(sleef, "erfc", Type::F32, "9.3..9.31", move |_| result);
    assert_eq!([erfc(3e-38), erfc(0.0)], [Some(true), Some(false)]);
}

#[test]
fn an_opencl_limit_is_as_loose_as_the_device_may_be() {
    let device = |concessions| Identity { concessions, ..Identity::new("opencl a device", "") };
    for (ty, range, least) in [(Type::F32, "-100..-90", 2e-38), (Type::F16, "-16..-11", 7e-5)] {
        let flushing = [vec![], vec![ty], vec![Type::F64]].map(|flushes| {
            let flushed = move |x: f64| if x.exp() < least { 0.0 } else { x.exp() };
            exceeds(&device(Concessions { flushes, ..Concessions::default() }), "exp", ty, range, flushed)
        });
        assert_eq!(flushing, [true, false, true].map(Some));
    }
    let embedded = device(Concessions { is_embedded: true, ..Concessions::default() });
    assert_eq!([3, 4].map(|steps| exp_off_by(&embedded, steps)), [false, true].map(Some));
}

#[test]
fn a_users_listed_library_may_have_a_document_which_is_reported_and_never_gated() {
    let folder = Folder::new();
    folder.compile("libother.so", "#include <math.h>\nfloat other_expf(float x) { return x > 5 ? 0 : exp(x); }");
    let entry = "name = 'other'\ndescription = 'A test'\nfiles = ['../libother.so']\nsymbols.f32 = 'other_{}f'";
    folder.write("data/targets.toml", format!("[[target]]\n{entry}"));
    let document = |entry: &str| format!("source = 'its README'\nabout = 'A test.'\n[[function]]\n{entry}");
    let measure = "measure --target other --function exp --type f32";
    folder.write("data/contracts/other.toml", document("name = 'exp'\nmax_ulp = 1\nrange = [-5, 5]"));
    folder.run(measure).expect(0, "on the terms of its contract, for x in [-5, 5]; without the contract it has");
    folder.write("data/contracts/other.toml", document("name = 'exp'\nmax_ulp = 1\nrange = [-5, 6]"));
    folder.run(measure).expect(0, "e7 ULP");

    for (entry, error) in [
        ("name = 'epx'", "other.toml:4: unknown function `epx`: did you mean `exp`?"),
        ("name = 'exp'\nmax_ulps = 1", "other.toml:5: unknown field `max_ulps`"),
        ("name = 'exp'\n[[function]]\nname = 'exp'\ntype = 'f32'", "`exp` has two entries in f32"),
        ("name = 'exp'\nspecial_values = ['1 2 -> 3']", "other.toml:5: expected 1 argument(s), found 2"),
    ] {
        folder.write("data/contracts/other.toml", document(entry));
        folder.run(measure).expect(2, error);
    }
}
