//! The public functions, as a program calls them.

use std::array;

use ulpwise::{Complex, Real, accurate, bf16, f16, fast, nearest, platform};

/// Longer than a staging block, and no multiple of a vector.
const LEN: usize = 301;

fn inputs<T: Real>(near: fn(f32) -> T) -> [[T; LEN]; 2] {
    [array::from_fn(|i| near(0.01 + i as f32 * 0.013)), array::from_fn(|i| near(2.0 - i as f32 * 0.011))]
}

macro_rules! assert_forms_agree {
    ($tier:ident, $near:expr) => {{
        let [xs, ys] = inputs($near);
        let [mut firsts, mut seconds] = [ys; 2];

        $tier::slice::tanh(&xs, &mut firsts);
        assert_eq!(firsts, xs.map($tier::tanh));
        let mut values = xs;
        $tier::in_place::tanh(&mut values);
        assert_eq!(values, firsts);

        $tier::slice::pow(&xs, &ys, &mut firsts);
        assert_eq!(firsts, array::from_fn(|i| $tier::pow(xs[i], ys[i])));
        let mut values = xs;
        $tier::in_place::pow(&mut values, &ys);
        assert_eq!(values, firsts);

        $tier::slice::sincos(&xs, &mut firsts, &mut seconds);
        assert_eq!(array::from_fn(|i| (firsts[i], seconds[i])), xs.map($tier::sincos));
        let [mut values, mut cosines] = [xs; 2];
        $tier::in_place::sincos(&mut values, &mut cosines);
        assert_eq!((values, cosines), (firsts, seconds));
    }};
}

macro_rules! assert_complex_forms_agree {
    ($tier:ident, $near:expr) => {{
        let [xs, ys] = inputs($near);
        let mut zs: [_; LEN] = array::from_fn(|i| Complex::new(xs[i], ys[i]));
        let mut results = zs;
        $tier::slice::cexp(&zs, &mut results);
        assert_eq!(results, zs.map($tier::cexp));
        $tier::in_place::cexp(&mut zs);
        assert_eq!(zs, results);

        let (ws, mut angles) = (zs.map(|z| Complex::new(z.im, z.re)), xs);
        $tier::slice::carg(&zs, &mut angles);
        assert_eq!(angles, zs.map($tier::carg));
        $tier::slice::cpow(&zs, &ws, &mut results);
        let expected = array::from_fn::<_, LEN, _>(|i| $tier::cpow(zs[i], ws[i]));
        $tier::in_place::cpow(&mut zs, &ws);
        assert_eq!([format!("{results:?}"), format!("{zs:?}")], [(); 2].map(|()| format!("{expected:?}")));
    }};
}

#[test]
fn scalar_slice_and_in_place_forms_agree() {
    macro_rules! in_every_tier {
        ($($near:expr),*) => {$(
            assert_forms_agree!(accurate, $near);
            assert_forms_agree!(fast, $near);
            assert_forms_agree!(platform, $near);
            assert_complex_forms_agree!(accurate, $near);
            assert_complex_forms_agree!(platform, $near);
        )*};
    }
    in_every_tier!(f16::from_f32, bf16::from_f32, f32::from, f64::from);
    assert_forms_agree!(nearest, f16::from_f32);
    assert_forms_agree!(nearest, f32::from);
}

#[test]
fn fast_functions_can_be_fed_a_mask() {
    assert_eq!([-200.0, f32::NEG_INFINITY, f32::MIN, 200.0].map(fast::exp), [0.0, 0.0, 0.0, f32::INFINITY]);
    assert_eq!([-1000.0, f64::NEG_INFINITY, f64::INFINITY].map(fast::sigmoid), [0.0, 0.0, 1.0]);
    assert_eq!([-1e30, f32::NEG_INFINITY, f32::INFINITY].map(fast::gelu), [0.0, 0.0, f32::INFINITY]);
    assert!(fast::exp(f32::NAN).is_nan() && fast::tanh(f64::NAN).is_nan());
}

#[test]
#[should_panic(expected = "slices differ in length: 3 and 2")]
fn a_short_result_panics() {
    accurate::slice::exp(&[1.0_f32; 3], &mut [0.0; 2]);
}

#[test]
#[should_panic(expected = "slices differ in length: 3 and 4")]
fn a_long_second_argument_panics() {
    fast::in_place::pow(&mut [1.0_f64; 3], &[1.0; 4]);
}

#[test]
fn huge_arguments_are_reduced_exactly() {
    // sin(1e300) is -0.8178819121159085970..., between these two.
    assert!((-0.8178819121159087..=-0.8178819121159085).contains(&accurate::sin(1e300_f64)));
}

#[test]
fn nothing_overflows_before_its_exact_result() {
    assert!(accurate::cosh(89.41_f32).is_finite() && accurate::sinh(-89.41_f32).is_finite());
    assert_eq!((accurate::cosh(89.42_f32), accurate::sinh(-89.42_f32)), (f32::INFINITY, f32::NEG_INFINITY));
    assert!(accurate::cosh(710.47_f64).is_finite());
    let w = accurate::cexp(Complex::new(89.0_f32, 0.785));
    assert!(w.re.is_finite() && w.im.is_finite());
    assert_eq!(accurate::cexp(Complex::new(501.0_f32, 0.0)), Complex::new(f32::INFINITY, 0.0));
    assert!(accurate::cexp(Complex::new(1400.0_f64, 5e-324)).im.is_finite());
}

#[test]
fn sixteen_bit_results_are_rounded_once() {
    // Its f32 result is a midpoint of two f16, and ties to even would give 0x3c08.
    assert_eq!(accurate::exp(f16::from_bits(0x1f79)).to_bits(), 0x3c07);
    // 63^2 = 3969 is a true tie.
    assert_eq!(accurate::pow(f16::from_f32(63.0), f16::from_f32(2.0)).to_f32(), 3968.0);
}

#[test]
fn platform_is_the_c_library_and_not_rusts_own() {
    // SAFETY: this is the C library, and the prototype of its cbrt.
    let expected = unsafe {
        let library = libloading::Library::new("libm.so.6").unwrap();
        let cbrt = library.get::<extern "C" fn(f64) -> f64>("cbrt").unwrap();
        array::from_fn::<_, 200, _>(|i| cbrt(i as f64).to_bits())
    };
    assert_eq!(array::from_fn(|i| platform::cbrt(i as f64).to_bits()), expected);
}
