//! Times `cexp` on slices of `Complex`, with parts in [-10, 10], against the C library's and the textbook formula, and
//! against SVML's if `SVML` is the path of `libsvml.so`. The contenders take turns, and each one's best round counts.

use std::hint::black_box;
use std::time::Instant;

use ulpwise::{Complex, Real, accurate, bf16, f16, platform};

const ELEMENTS: usize = 4096;
const ROUNDS: usize = 2000;
const BLOCK: usize = 256;

type Contender = (String, Box<dyn FnMut()>);

fn contender<T: Real>(name: &str, function: impl Fn(&[Complex<T>], &mut [Complex<T>]) + 'static) -> Contender {
    // Steps of an irrational size fill the square evenly, and in no order that a branch predictor could learn.
    let part = |index: usize, step: f64| accurate::from_f64(20.0 * (index as f64 * step).fract() - 10.0);
    let inputs: Vec<_> =
        (0..ELEMENTS).map(|i| Complex::new(part(i * i, 0.754877666), part(i * i, 0.569840291))).collect();
    let mut results = inputs.clone();
    let label = format!("{name} | {}", std::any::type_name::<T>().rsplit("::").next().unwrap_or_default());
    (label, Box::new(move || function(black_box(&inputs), black_box(&mut results))))
}

/// `e^x (cos y + i sin y)`, a block at a time, from our own vectorised real functions.
fn textbook<T: Real + std::ops::Mul<Output = T>>(numbers: &[Complex<T>], results: &mut [Complex<T>]) {
    let [mut sizes, mut sines, mut cosines] = [[T::default(); BLOCK]; 3];
    for (numbers, results) in numbers.as_chunks::<BLOCK>().0.iter().zip(results.as_chunks_mut::<BLOCK>().0) {
        (0..BLOCK).for_each(|i| (sizes[i], sines[i]) = (numbers[i].re, numbers[i].im));
        accurate::in_place::exp(&mut sizes);
        accurate::in_place::sincos(&mut sines, &mut cosines);
        (0..BLOCK).for_each(|i| results[i] = Complex::new(sizes[i] * cosines[i], sizes[i] * sines[i]));
    }
}

#[cfg(target_arch = "x86_64")]
fn svml() -> Option<Contender> {
    use std::arch::x86_64::{__m256, _mm256_loadu_ps, _mm256_storeu_ps};

    use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};

    #[allow(improper_ctypes_definitions, reason = "SVML takes and returns whole registers")]
    type Function = extern "C" fn(__m256) -> __m256;

    #[target_feature(enable = "avx2")]
    fn each(function: Function, numbers: &[Complex<f32>], results: &mut [Complex<f32>]) {
        for (numbers, results) in numbers.as_chunks::<4>().0.iter().zip(results.as_chunks_mut::<4>().0) {
            // SAFETY: four complex numbers fill one register.
            unsafe {
                _mm256_storeu_ps(results.as_mut_ptr().cast(), function(_mm256_loadu_ps(numbers.as_ptr().cast())))
            };
        }
    }

    let path = std::path::PathBuf::from(std::env::var_os("SVML").filter(|_| is_x86_feature_detected!("avx2"))?);
    // SAFETY: the user names SVML, which stays loaded, and this is the prototype of its symbol.
    let function = unsafe {
        let open = |path| Box::leak(Box::new(Library::open(Some(path), RTLD_NOW | RTLD_GLOBAL).expect("SVML loads")));
        open(path.with_file_name("libintlc.so.5"));
        *open(path).get::<Function>("__svml_cexpf4_ha_l9").expect("SVML has cexp")
    };
    // SAFETY: the CPU has AVX2.
    Some(contender("SVML, high accuracy, AVX2", move |numbers, results| unsafe { each(function, numbers, results) }))
}

#[cfg(not(target_arch = "x86_64"))]
fn svml() -> Option<Contender> {
    None
}

fn main() {
    let narrow = [
        contender::<f32>("`accurate`", accurate::slice::cexp),
        contender::<f16>("`accurate`", accurate::slice::cexp),
        contender::<bf16>("`accurate`", accurate::slice::cexp),
        contender::<f32>("The textbook formula", textbook),
        contender::<f32>("The C library", platform::slice::cexp),
    ];
    let wide = [
        contender::<f64>("`accurate`", accurate::slice::cexp),
        contender::<f64>("The textbook formula", textbook),
        contender::<f64>("The C library", platform::slice::cexp),
    ];
    let mut groups = [narrow.into_iter().chain(svml()).collect::<Vec<_>>(), wide.into()];
    let mut best = groups.each_ref().map(|group| vec![f64::INFINITY; group.len()]);
    for _ in 0..ROUNDS {
        for ((_, run), best) in groups.iter_mut().flatten().zip(best.iter_mut().flatten()) {
            let start = Instant::now();
            run();
            *best = best.min(start.elapsed().as_secs_f64() * 1e9 / ELEMENTS as f64);
        }
    }
    println!("| `cexp` | Type | ns | Time over that of `accurate` in f32, or in f64 |\n|---|---|--:|--:|");
    for (group, best) in groups.iter().zip(best) {
        group
            .iter()
            .zip(&best)
            .for_each(|((label, _), time)| println!("| {label} | {time:.2} | {:.2} |", time / best[0]));
    }
}
