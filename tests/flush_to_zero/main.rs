//! With flush-to-zero and denormals-are-zero on, every error limit holds where no argument or result is subnormal.
//!
//! A result that is the same as in the default mode has that mode's evidence. Any other is judged by a reference.
#![cfg(target_arch = "x86_64")]

mod inputs;
mod subject;

use std::f64::consts::PI;

use subject::{Call, Subject, binade, min_normal, ulp};
use ulpwise::registry::{Backend, FUNCTIONS, Form, Format, Function, Style};
use ulpwise::{Bound, Promised, fast};

/// The error of `found` in ULP, where it is not the default mode's result and something else can tell.
fn error(subject: Subject, call: Call, found: f64, wide: f64) -> Option<f64> {
    const PI_LOW: f64 = 1.2246467991473532e-16;
    match subject.function.name {
        _ if subject.format != Format::F64 => Some((found - wide).abs() / ulp(wide, subject.format)),
        // The tangent at zero, scaled to where two words hold it.
        "sinpi" | "sincospi" if call[0].abs() < 1e-200 => {
            let [x, found] = [call[0], found].map(|value| value * binade(500));
            Some(x.mul_add(PI_LOW, x.mul_add(PI, -found)).abs() / ulp(x * PI, Format::F64))
        }
        _ => None,
    }
}

/// The results are those of the default mode, of flush-to-zero, and of `accurate` in `f64`.
fn keeps_its_limit(subject: Subject, call: Call, [usual, found, exact]: [f64; 3]) -> bool {
    // In `f64` the reference is rounded, and the smallest normal number may stand for a little less.
    let least = min_normal(subject.format).max(f64::MIN_POSITIVE.next_up());
    let is_subnormal = |value: f64| value != 0.0 && value.abs() < least;
    if usual.to_bits() == found.to_bits() || usual.is_nan() && found.is_nan() || is_subnormal(exact) {
        return true;
    }
    match subject.kernel.promise.bound(8 * subject.format.bytes() as u32) {
        Bound::Exact | Bound::CorrectlyRounded | Bound::Normwise => false,
        Bound::Under(limit) => error(subject, call, found, exact).is_some_and(|error| error < limit),
        Bound::AtMost(limit) => error(subject, call, found, exact).is_some_and(|error| error <= limit),
    }
}

fn fast_promise(subject: Subject) -> Promised {
    macro_rules! of_any {
        ($($name:ident)*) => {
            match (subject.function.name, subject.format) {
                $((stringify!($name), Format::F64) => fast::promise::$name::F64,
                (stringify!($name), Format::F32) => fast::promise::$name::F32,
                (stringify!($name), _) => fast::promise::$name::BF16,)*
                _ => panic!("{subject} is missing from this list"),
            }
        };
    }
    of_any!(
        exp exp10 exp2 expm1 log log10 log1p log2 acos asin atan atan2 cos cospi sin sincos sinpi tan acosh asinh
        atanh cosh sinh tanh gelu gelu_tanh log_sigmoid sigmoid silu softplus cbrt pow rsqrt hypot erf erfc
    )
}

/// The first call that breaks the limit, in any form.
fn failure(subject: Subject, calls: &[Call]) -> Option<String> {
    let wide = Subject::accurate(subject.function, Format::F64).run(Form::Slice(Backend::best()), calls);
    let range = (subject.kernel.tier == "fast").then(|| fast_promise(subject));
    let backends = [Some(Backend::portable()), Backend::avx2(), Backend::avx512()].into_iter().flatten();
    backends.flat_map(|backend| [Form::Scalar(backend), Form::Slice(backend)]).find_map(|form| {
        let (usual, found) = (subject.run(form, calls), subject.run_flushing(form, calls));
        calls.iter().enumerate().find_map(|(row, &call)| {
            let results = [usual[row], found[row], wide[row]];
            let holds = range.as_ref().is_some_and(|range| !range.covers(&call, wide[row][0]))
                || (0..2).all(|part| keeps_its_limit(subject, call, results.map(|it| it[part])));
            (!holds).then(|| format!("{subject} {form:?} at {call:?}: {:?}, not {:?}", found[row], usual[row]))
        })
    })
}

fn assert_no_failure(failures: impl Iterator<Item = String>) {
    let failures = Vec::from_iter(failures);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn every_function_keeps_its_limit(format: Format) {
    let subjects = FUNCTIONS.iter().filter(|function| function.signature.style != Style::Tag);
    let subjects = Vec::from_iter(subjects.flat_map(|function| Subject::all_of(function, format)));
    assert!(subjects.len() > 200, "the catalog has more functions than that");
    assert_no_failure(subjects.into_iter().filter_map(|subject| failure(subject, &inputs::of(subject))));
}

#[test]
fn every_function_in_f16() {
    every_function_keeps_its_limit(Format::F16);
}

#[test]
fn every_function_in_bf16() {
    every_function_keeps_its_limit(Format::Bf16);
}

#[test]
fn every_function_in_f32() {
    every_function_keeps_its_limit(Format::F32);
}

#[test]
fn every_function_in_f64() {
    every_function_keeps_its_limit(Format::F64);
}

#[test]
fn inputs_with_a_subnormal_step_in_the_plain_method() {
    use Format::{F32, F64};
    let cases = [
        ("rsqrt", F32, [1e38, 0.0]),
        ("cbrt", F32, [6e-36, 0.0]),
        ("cbrt", F64, [-9.654321526427788e-306, 0.0]),
        ("hypot", F32, [-4.440938155917133e-16, 8.51089070401346e-16]),
        ("hypot", F32, [1.1e-18, 1e-19]),
        ("hypot", F64, [1.2102656568321483e-154, -2.6094948732732025e-148]),
        ("hypot", F64, [-4.068594924676275e-150, -2.4790233039260627e-150]),
        ("cabs", F64, [1.2102656568321483e-154, -2.6094948732732025e-148]),
        ("fmod", F32, [1.2742360197843224e-35, 4.701977963808536e-38]),
        ("fmod", F64, [1.2526052250835395e-293, 4.450147717024144e-308]),
        ("remquo", F32, [3.3859354377527803e-33, 2.3386197203596727e-38]),
        ("atan2", F32, [7.4858153175526836e-37, 0.12499932199716568]),
        ("atan2", F64, [-8.622161201715405e-308, 0.968788242602678]),
        ("atan2", F64, [0.0, -0.0]),
        ("carg", F32, [1.7014070682384355e38, 4152951.25]),
        ("clog", F64, [0.8997434083699642, 2.7578655803199644e-307]),
    ];
    assert_no_failure(cases.into_iter().flat_map(|(name, format, [x, y])| {
        let subjects = Subject::all_of(Function::named(name).unwrap(), format);
        subjects.filter_map(move |subject| failure(subject, &[subject.rounded([x, y, 0.0, 0.0])]))
    }));
}

#[test]
fn the_smaller_part_of_a_complex_power_needs_no_subnormal_phase() {
    let cpow = Subject::accurate(Function::named("cpow").unwrap(), Format::F64);
    // The squares are exact.
    let calls = [[binade(400), 3.0 * binade(-630), 2.0, 0.0], [binade(500), -5.0 * binade(-1000), 2.0, 0.0]];
    let squares = calls.map(|[x, y, ..]| [x * x, 2.0 * x * y]);
    for found in [Subject::run, Subject::run_flushing].map(|run| run(cpow, Form::Slice(Backend::best()), &calls)) {
        assert_eq!(found, squares);
    }
}

#[test]
fn the_smallest_normal_number_is_not_flushed() {
    let (least, form) = (f64::MIN_POSITIVE, Form::Slice(Backend::best()));
    let cases = [
        ("exp2", -1022.0, 0.0),
        ("pow", 0.5, 1022.0),
        ("powi", 2.0, -1022.0),
        ("ldexp", 1.0, -1022.0),
        ("hypot", least, 0.0),
        ("rhypot", 1.0 / least, 0.0),
        ("fmod", 3.0 * least, 2.0 * least),
        ("asin", least, 0.0),
        ("expm1", least, 0.0),
        ("sinh", least, 0.0),
        ("tan", least, 0.0),
    ];
    for (name, x, y) in cases {
        let subject = Subject::accurate(Function::named(name).unwrap(), Format::F64);
        assert_eq!(subject.run_flushing(form, &[[x, y, 0.0, 0.0]]), [[least; 2]], "{name}");
    }
}

/// Or the other tests would compare the default mode with itself.
#[test]
fn the_mode_reaches_the_kernels() {
    let mul = Subject::accurate(Function::named("mul").unwrap(), Format::F64);
    let (form, calls) = (Form::Slice(Backend::best()), [[1e-300, 1e-10, 0.0, 0.0], [1e-310, 1e10, 0.0, 0.0]]);
    assert_eq!(mul.run_flushing(form, &calls), [[0.0; 2]; 2]);
    assert!(mul.run(form, &calls).iter().all(|results| results[0] > 0.0));
}
