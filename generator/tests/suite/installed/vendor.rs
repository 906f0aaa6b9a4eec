//! The library's `vendor` feature, as a user calls it.

use model::support::machine::install_folder;
use ulpwise::vendor::{Error, Library, Vendor, Width};
use ulpwise::{Complex, accurate, bf16};

fn installed(vendor: Vendor, file: &str) -> Library {
    // SAFETY: the install script put that vendor's library there.
    unsafe { Library::open_at(vendor, install_folder().join(file)) }.or_else(|_| Library::open(vendor)).unwrap()
}

fn each_library() -> [Library; 4] {
    [
        Library::open(Vendor::Libmvec).unwrap(),
        installed(Vendor::SleefU10, "sleef/lib/libsleef.so.3"),
        installed(Vendor::SvmlHa, "svml/lib/libsvml.so"),
        installed(Vendor::MklHa, "mkl/lib/libmkl_rt.so.3"),
    ]
}

fn assert_close<T: Into<f64> + Copy>(found: &[T], exact: impl Fn(usize) -> T, tolerance: f64) {
    for (row, &value) in found.iter().enumerate() {
        assert!((value.into() / exact(row).into() - 1.0).abs() < tolerance, "row {row} of {}", found.len());
    }
}

#[test]
#[ignore = "needs SLEEF, SVML and MKL"]
fn each_library_is_called_on_slices_of_every_length() {
    let narrowed = each_library().map(|library| library.with_width(Width::Avx2).unwrap());
    for library in each_library().into_iter().chain(narrowed) {
        for len in 0..50 {
            // One element in from the start, so that nothing is aligned, and one beyond the end that must stay.
            let xs: Vec<f32> = (0..=len).map(|row| 0.1 + row as f32 / 37.0).collect();
            let (xs, mut ys, mut zs) = (&xs[1..], vec![7.0; len + 2], vec![7.0; len + 2]);
            library.sincos(xs, &mut ys[1..=len], &mut zs[1..=len]).unwrap();
            assert_close(&ys[1..=len], |row| accurate::sin(xs[row]), 1e-6);
            assert_close(&zs[1..=len], |row| accurate::cos(xs[row]), 1e-6);
            library.tanh(xs, &mut ys[1..=len]).unwrap();
            assert_close(&ys[1..=len], |row| accurate::tanh(xs[row]), 1e-6);
            assert_eq!([ys[0], ys[len + 1], zs[0], zs[len + 1]], [7.0; 4]);

            let (xs, ys): (Vec<f64>, Vec<f64>) = xs.iter().map(|&x| (f64::from(x), f64::from(3.0 - x))).unzip();
            let mut powers = vec![0.0; len];
            library.pow(&xs, &ys, &mut powers).unwrap();
            assert_close(&powers, |row| accurate::pow(xs[row], ys[row]), 2e-15);
        }
    }
}

#[test]
#[ignore = "needs SLEEF, SVML and MKL"]
fn a_function_that_a_library_lacks_is_a_typed_error() {
    let [libmvec, sleef, svml, mkl] = each_library();
    let (zs, mut ws) = ([Complex::new(0.5_f32, 1.0); 3], [Complex::default(); 3]);
    for library in [&svml, &mkl] {
        library.cexp(&zs, &mut ws).unwrap();
        let exact = accurate::cexp(zs[0]);
        assert_close(&[ws[2].re, ws[2].im], |part| [exact.re, exact.im][part], 1e-6);
        assert!(matches!(library.exp(&[bf16::ONE], &mut [bf16::ZERO]), Err(Error::Lacks { .. })));
    }
    assert!(matches!(sleef.cexp(&zs, &mut ws), Err(Error::Lacks { symbol }) if symbol.starts_with("Sleef_cexp")));
    assert!(libmvec.erfinv(&[0.5], &mut [0.0]).unwrap_err().to_string().contains("no symbol `_ZGV"));
}

#[test]
#[ignore = "needs libmvec"]
#[should_panic = "slices differ in length: 2 and 1"]
fn unequal_lengths_panic_as_in_our_tiers() {
    let _ = Library::open(Vendor::Libmvec).unwrap().exp(&[1.0, 2.0], &mut [0.0]);
}
