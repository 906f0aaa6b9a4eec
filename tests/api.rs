//! The public functions, as a program calls them.

use std::any::type_name;
use std::array;
use std::fmt::Debug;

use ulpwise::fearless_simd::prelude::*;
use ulpwise::fearless_simd::{Level, dispatch, f32x4, f32x16, f64x4};
use ulpwise::{Complex, Real, accurate, bf16, f16, fast, integer, nearest, platform};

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
fn any_argument_may_be_a_single_value() {
    let ([xs, ys], [mut found, mut cosines]) = (inputs(f32::from), [[0.0; LEN]; 2]);
    accurate::broadcast::pow(&xs, 2.2, &mut found);
    assert_eq!(found, xs.map(|x| accurate::pow(x, 2.2)));
    nearest::broadcast::pow(10.0, &ys.to_vec(), &mut found);
    assert_eq!(found, ys.map(|y| nearest::pow(10.0, y)));
    accurate::broadcast::fma(&xs[..], 3.0, &ys, &mut found);
    assert_eq!(found, array::from_fn(|i| accurate::fma(xs[i], 3.0, ys[i])));
    accurate::broadcast::jn(2, &xs, &mut cosines);
    assert_eq!(cosines, xs.map(|x| accurate::jn(2, x)));

    let (mut values, mut quotients) = (xs, [0; LEN]);
    accurate::broadcast::in_place::remquo(&mut values, 0.25, &mut quotients);
    assert_eq!(array::from_fn(|i| (values[i], quotients[i])), xs.map(|x| accurate::remquo(x, 0.25)));
    let (mut zs, i) = (xs.map(|x| Complex::new(x, 1.0)), Complex::new(0.0, 1.0));
    accurate::broadcast::in_place::cmul(&mut zs, i);
    assert_eq!(zs, xs.map(|x| Complex::new(-1.0, x)));

    let mut words = [0; 2];
    integer::broadcast::funnelshift_l(0x8000_0000, &[1, 2], 1, &mut words);
    assert_eq!(words, [3, 5]);
    fast::broadcast::pow(&[], 2.0_f64, &mut []);
}

#[test]
#[should_panic(expected = "slices differ in length: 3 and 2")]
fn a_slice_beside_a_single_value_has_the_length_of_the_results() {
    accurate::broadcast::pow(&[1.0_f32; 3], 2.0, &mut [0.0; 2]);
}

/// Between them they have two arguments, two results, a choice of method, and a fallback on one lane.
#[inline(always)]
fn assert_lanes_are_scalars<S: Simd, V: SimdFloat<S, Element: Real>>(simd: S) {
    let at = |lane: usize| accurate::from_f64(lane as f64 * 1.37 - 0.75);
    let (x, y) = (V::from_fn(simd, at), V::from_fn(simd, |lane| at(16 - lane)));
    let (sines, cosines) = fast::simd::sincos(x);
    let found = [accurate::simd::hypot(x, y), sines, cosines, fast::simd::rsqrt(y), accurate::simd::tgamma(x)];
    for lane in 0..V::LEN {
        let (x, y) = (x[lane], y[lane]);
        let expected =
            [accurate::hypot(x, y), fast::sincos(x).0, fast::sincos(x).1, fast::rsqrt(y), accurate::tgamma(x)];
        assert_eq!(found.map(|vector| vector[lane]), expected, "lane {lane} of {}", type_name::<V>());
    }
}

#[test]
fn vectors_may_be_narrower_or_wider_than_a_register() {
    #[inline(always)]
    fn in_each_width<S: Simd>(simd: S) {
        assert_lanes_are_scalars::<S, f32x4<S>>(simd);
        assert_lanes_are_scalars::<S, f64x4<S>>(simd);
        assert_lanes_are_scalars::<S, f32x16<S>>(simd);
    }

    let best = Level::new();
    let levels = cfg_select! {
        target_arch = "x86_64" => [best.as_sse4_2().map(Simd::level), best.as_avx2().map(Simd::level), Some(best)],
        _ => [Some(best)],
    };
    for level in levels.into_iter().flatten() {
        dispatch!(level, simd => in_each_width(simd));
    }
}

#[test]
fn generic_code_has_correctly_rounded_arithmetic() {
    fn check<T: Real + Debug + num_traits::Float>(near: fn(f32) -> T) {
        let [xs, ys] = inputs(near);
        for (x, y) in xs.into_iter().zip(ys) {
            let expected = [accurate::add, accurate::sub, accurate::mul, accurate::fdivide, accurate::fmod];
            assert_eq!(operators(x, y), expected.map(|function| function(x, y)));
        }
    }

    fn operators<T: Real>(x: T, y: T) -> [T; 5] {
        let mut product = if x < y { x } else { y };
        product *= if x >= y { x } else { y };
        [x + y, -y + x, product, x / y, x % y]
    }

    check(f16::from_f32);
    check(bf16::from_f32);
    check(f32::from);
    check(f64::from);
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
