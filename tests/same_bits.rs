//! `accurate` gives the same bits as a scalar and on every back end, whatever the length, the lane or the neighbours.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use ulpwise::registry::{Backend, FUNCTIONS, Form, Format, Function, Kernels};
use ulpwise::{bf16, f16};

trait Number: Pod + Default {
    const FORMAT: Format;
    fn near(value: f64) -> Self;
    fn from_low_bits(bits: u64) -> Self;
    /// `None` for any NaN.
    fn bits(self) -> Option<u64>;
}

macro_rules! number {
    ($type:ty, $format:ident, $near:expr) => {
        impl Number for $type {
            const FORMAT: Format = Format::$format;

            fn near(value: f64) -> Self {
                $near(value)
            }

            fn from_low_bits(bits: u64) -> Self {
                Self::from_bits(bits as _)
            }

            fn bits(self) -> Option<u64> {
                (!self.is_nan()).then(|| self.to_bits().into())
            }
        }
    };
}

number!(f16, F16, f16::from_f64);
number!(bf16, Bf16, bf16::from_f64);
number!(f32, F32, |value| value as f32);
number!(f64, F64, |value| value);

macro_rules! in_every_type {
    ($check:ident($($argument:expr),*)) => {
        $check::<f16>($($argument),*);
        $check::<bf16>($($argument),*);
        $check::<f32>($($argument),*);
        $check::<f64>($($argument),*);
    };
}

/// Values that send a vector down a rare path.
const EXTREMES: [f64; 10] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e8, 1e20, -1e300, 1e-42, 1e-310, -0.0, -3.0];
/// Among them are inputs whose last bit has depended on their neighbours in other libraries.
const ORDINARY: [f64; 7] =
    [0.00024450098000686866, 1.1754943508222875e-38, 0.029831252992153168, 0.7, -2.5, 10.3, 86.0];

fn forms() -> Vec<Form> {
    let backends = [Some(Backend::portable()), Backend::avx2(), Backend::avx512()].into_iter().flatten();
    backends.flat_map(|backend| [Form::Scalar(backend), Form::Slice(backend)]).collect()
}

/// One row of results for each pair of arguments. A function of one argument takes the first.
fn run<T: Number>(function: &Function, kernels: Kernels, form: Form, [xs, ys]: [&[T]; 2]) -> Vec<[Option<u64>; 2]> {
    let [mut firsts, mut seconds] = [vec![T::default(); xs.len()], vec![T::default(); xs.len()]];
    let results = &mut [cast_slice_mut(&mut firsts), cast_slice_mut(&mut seconds)][..function.signature.results()];
    kernels.run(T::FORMAT, form, &[cast_slice(xs), cast_slice(ys)][..function.signature.arguments()], results);
    firsts.into_iter().zip(seconds).map(|(first, second)| [first.bits(), second.bits()]).collect()
}

fn assert_same_bits<T: Number>(arguments: [&[T]; 2]) {
    for (function, kernels) in FUNCTIONS.iter().filter_map(|function| Some((function, function.accurate?))) {
        let scalar = run(function, kernels, Form::Scalar(Backend::best()), arguments);
        for form in forms() {
            let found = run(function, kernels, form, arguments);
            if let Some(lane) = (0..scalar.len()).find(|&lane| found[lane] != scalar[lane]) {
                let input = arguments.map(|column| column[lane].bits());
                let (name, format, len) = (function.name, T::FORMAT, scalar.len());
                panic!(
                    "{name} {format:?} {form:?} at {input:x?}, lane {lane} of {len}: {:x?}, not {:x?}",
                    found[lane], scalar[lane]
                );
            }
        }
    }
}

#[test]
fn every_length_from_0_to_70() {
    fn check<T: Number>(len: usize) {
        let pool = || ORDINARY.into_iter().chain(EXTREMES).cycle().map(T::near);
        let (xs, ys): (Vec<T>, Vec<T>) = pool().skip(len).zip(pool().step_by(3)).take(len).unzip();
        assert_same_bits([&xs, &ys]);
    }
    for len in 0..=70 {
        in_every_type!(check(len));
    }
}

#[test]
fn any_lane_beside_any_extreme_neighbour() {
    fn check<T: Number>(lane: usize, extreme: f64) {
        let ordinary: Vec<T> = ORDINARY.into_iter().cycle().take(35).map(T::near).collect();
        let mut one_extreme = ordinary.clone();
        one_extreme[lane] = T::near(extreme);
        let mut one_ordinary = vec![T::near(extreme); ordinary.len()];
        one_ordinary[lane] = ordinary[lane];
        assert_same_bits([&one_extreme, &ordinary]);
        assert_same_bits([&ordinary, &one_extreme]);
        assert_same_bits([&one_ordinary, &one_ordinary]);
    }
    for lane in 0..35 {
        for extreme in EXTREMES {
            in_every_type!(check(lane, extreme));
        }
    }
}

#[test]
fn every_16_bit_input() {
    fn check<T: Number>() {
        let xs: Vec<T> = (0..1 << 16).map(T::from_low_bits).collect();
        let ys: Vec<T> = (0..1 << 16).map(|bits| T::from_low_bits(bits * 40503)).collect();
        assert_same_bits([&xs, &ys]);
    }
    check::<f16>();
    check::<bf16>();
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_bit_patterns(pairs in prop::collection::vec(any::<(u64, u64)>(), 0..300)) {
        fn check<T: Number>(pairs: &[(u64, u64)]) {
            let (xs, ys): (Vec<T>, Vec<T>) = pairs.iter().map(|&(x, y)| (T::from_low_bits(x), T::from_low_bits(y))).unzip();
            assert_same_bits([&xs, &ys]);
            // The fast tier promises only not to panic on these.
            for (function, kernels) in FUNCTIONS.iter().filter_map(|function| Some((function, function.fast?))) {
                for form in forms() {
                    assert_eq!(run(function, kernels, form, [&xs, &ys]).len(), xs.len());
                }
            }
        }
        in_every_type!(check(&pairs));
    }

    #[test]
    fn any_ordinary_values(pairs in prop::collection::vec((-120.0..120.0, -12.0..12.0), 0..100)) {
        fn check<T: Number>(pairs: &[(f64, f64)]) {
            let (xs, ys): (Vec<T>, Vec<T>) = pairs.iter().map(|&(x, y)| (T::near(x), T::near(y))).unzip();
            assert_same_bits([&xs, &ys]);
        }
        in_every_type!(check(&pairs));
    }
}
