//! What the program of `debug_build.rs` is made of, apart from its list of calls.

use ulpwise::accurate::from_f64;
use ulpwise::fearless_simd::prelude::*;
use ulpwise::{Complex, accurate, bf16, f16, fast, integer, nearest};

const STACK_BYTES: usize = 128_000 / 4096 * 4096;

/// Ordinary values, those of the rare paths, and hard cases: `pow(4097, 2)` is a tie, and `digamma(-0.504)` cancels.
#[rustfmt::skip]
const VALUES: [f64; 32] = [
    0.7, -2.5, 10.3, 4097.0, 0.029831252992153168, 1.5, -0.504, 0.99, -0.69, -17.25, 2.0, 0.125, 1e-3, 3.0, 40.5, 1.0,
    f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e8, 1e20, -1e300, 1e-42, 1e-310, -0.0, -100.0, -740.0,
    f64::EPSILON / 2.0, 1.0 + f64::EPSILON, f32::EPSILON as f64 / 2.0, 0.007297515869140625, 1.0 - f64::EPSILON,
];

trait Sample: Copy {
    fn at(index: usize) -> Self;
}

macro_rules! samples {
    ($($type:ty),* => $from:expr) => {$(
        impl Sample for $type {
            fn at(index: usize) -> Self {
                $from(VALUES[index % VALUES.len()])
            }
        }
    )*};
}

samples!(f16, bf16, f32, f64 => from_f64);
samples!(i32, u32, i64, u64 => |value| value as i8 as _);
samples!(bool => |_| false);

impl<T: Sample> Sample for Complex<T> {
    fn at(index: usize) -> Self {
        Self::new(T::at(index), T::at(5 * index + 1))
    }
}

/// Each column has the values in another order.
fn column<T: Sample>(place: usize) -> Vec<T> {
    (0..VALUES.len()).map(|row| T::at(row * (2 * place + 1) + place)).collect()
}

/// An overflow ends the program with the thread's name.
fn within_stack(name: &str, call: fn()) {
    std::thread::Builder::new().name(name.to_owned()).stack_size(STACK_BYTES).spawn(call).unwrap().join().unwrap();
}

/// On the native vectors of `$simd`, each lane must have the results of the scalar call, wherever a promise covers it.
macro_rules! on_vectors {
    ($simd:expr, $tier:ident $name:ident $type:ident $promise:ident, [$($x:ident)*] $arguments:tt => $results:pat, $ys:expr) => {{
        fn check<S: Simd>(simd: S) {
            type Vector<S> = <$type as SimdFloatElement>::Native<S>;
            let (mut places, mut compared) = (0.., 0);
            $(let $x: Vec<$type> = column(places.next().unwrap());)*
            for first in (0..VALUES.len()).step_by(Vector::<S>::LEN) {
                $(let $x = Vector::<S>::from_slice(simd, &$x[first..][..Vector::<S>::LEN]);)*
                let $results = $tier::simd::$name $arguments;
                let found = $ys;
                for lane in 0..Vector::<S>::LEN {
                    $(let $x = $x[lane];)*
                    let $results = accurate::$name $arguments;
                    if $tier::promise::$name::$promise.covers(&[$($x.into()),*], $ys[0].into()) {
                        let $results = $tier::$name $arguments;
                        // A number's text tells its bits, except for a NaN's.
                        assert_eq!(format!("{:?}", found.map(|it| it[lane])), format!("{:?}", $ys), "at {:?}", [$($x),*]);
                        compared += 1;
                    }
                }
            }
            assert!(compared > 3);
        }
        check($simd);
    }};
}
