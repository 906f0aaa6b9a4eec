//! On any input, a kernel must be one of its cores, with words that are as near to the true `t` as was proved.

use itertools::Itertools;
use model::number::{Interval, Type};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use rug::Float;
use rug::float::Constant;
use ulpwise::registry::{Function, Program};

use super::{Core, Reduction, Subject};
use crate::prove::expression::Tolerance;
use crate::prove::identity::Enclosed;
use crate::prove::ranges::Ranges;
use crate::prove::rounding_test::RoundingTest;
use crate::prove::span::{Span, binade, real};

fn recording(name: &str, tier: &str) -> Program {
    Function::named(name).unwrap().in_tier(tier).unwrap().vector_recorder.unwrap()()
}

fn subject<'a>(program: &'a Program, function: &'a str) -> Subject<'a> {
    Subject { program, function, test: RoundingTest::all(program).pop() }
}

fn long(value: f64) -> Float {
    Float::with_val(2400, value)
}

fn ranges(program: &Program, arguments: [f64; 2]) -> Ranges<'_> {
    Ranges::new(program, arguments.map(|it| [it; 2]))
}

fn is_a_core(kernel: &Program, arguments: [f64; 2], exact: &Float, reduced: &[Float], cores: &[Core]) -> bool {
    is_a_scaled_core(kernel, arguments, exact, reduced, cores, 0)
}

/// With one of these values of `t`, and two of the kernel's own floats for its words. Its result is times `2^scale`.
fn is_a_scaled_core(
    kernel: &Program,
    arguments: [f64; 2],
    exact: &Float,
    reduced: &[Float],
    cores: &[Core],
    scale: i32,
) -> bool {
    let exact = &(exact.clone() >> scale);
    let mut run = subject(kernel, "").ranges(arguments.map(|it| [it; 2]));
    let floats = (0..kernel.steps.len()).filter_map(|place| Some(run.float(place)?[0])).filter(|it| it.is_finite());
    let (floats, result) = (floats.chain([0.0]).collect_vec(), run.float(kernel.results[0]).unwrap()[0]);
    cores.iter().cartesian_product(reduced).any(|(Core { program, function, words, .. }, t)| {
        let at = Span::at(real(0.0) + t);
        let is_the_function =
            || (Enclosed::of_x(function.clone()).unwrap().on(&at, &[]).unwrap().middle() / exact - 1_u8).abs() < 1e-40;
        let (unrounded, slip) = (&at + &words.drift.on(&at), words.slip.on(&at).hi);
        let [lo, hi] = [unrounded.lo, unrounded.hi].map(|end| end.to_f64());
        let firsts = floats.iter().filter(|&&it| (lo..=hi).contains(&it));
        let mut pairs = firsts.cartesian_product(&floats).filter(|(a, b)| (long(**a) + **b - t).abs() <= slip);
        let gives = |(&a, &b): (&f64, &f64)| {
            let own = ranges(program, [a, b]).float(program.results[0]);
            own.is_some_and(|[own, _]| (long(own) << scale).to_f64().to_bits() == result.to_bits())
        };
        words.t.meet(&at).is_some() && pairs.any(gives) && is_the_function()
    })
}

#[test]
fn sin_is_one_of_its_cores_even_beside_a_multiple_of_a_right_angle() {
    let mut random = SplitMix64::seed_from_u64(1);
    let closest = [45.553_093_477_052, 14_461_176.670_278_38, 6_381_956_970_095_103.0 * 2_f64.powi(797)];
    let centres = closest.into_iter().chain([-3.0, -5e10, 1e20, 1e300]);
    for (centre, (tier, halvings)) in centres.cartesian_product([("accurate", 1_u32), ("nearest", 8)]) {
        let (kernel, step) = (recording("sin", tier), Float::with_val(2400, Constant::Pi) >> halvings);
        let inputs = Interval::around(Type::F64.ordinal_near(centre), 1 << 51);
        let cores = Reduction::QuarterTurns.prove(subject(&kernel, "sin"), inputs).unwrap().cores;
        let others = (0..30).map(|_| f64::from_bits(Type::F64.at(inputs.nth(random.next_u64() % inputs.span()))));
        for x in others.chain([centre]) {
            let nearest = (long(x.abs()) / &step).round();
            let reduced = [-1, 0, 1].map(|more| long(x.abs()) - (nearest.clone() + more) * &step);
            assert!(is_a_core(&kernel, [x; 2], &long(x).sin(), &reduced, &cores), "{tier} at {x:e}");
        }
    }
}

#[test]
fn atan2_with_a_table_is_one_of_its_cores_even_between_two_entries() {
    let (kernel, mut random) = (recording("atan2", "nearest"), SplitMix64::seed_from_u64(1));
    let cores = Reduction::Angle.prove(subject(&kernel, "atan2"), Interval::finite(Type::F64)).unwrap().cores;
    for round in 0..64 {
        let large = f64::from_bits(random.next_u64() >> 12 | (700 + round * 12) << 52);
        let entry = [0, 1, 254, 255, random.next_u64() % 255][round as usize % 5] as f64;
        let small = large * ((entry + 0.5) / 256.0);
        let [y, x] = [[small, large], [large, small], [-small, -large], [large, -small]][round as usize % 4];
        let tangent = |c: f64| (long(small) - long(large) * c) / (long(large) + long(small) * c);
        let turned = [entry, entry + 1.0].map(|it| tangent(it / 256.0));
        assert!(is_a_core(&kernel, [y, x], &long(y).atan2(&long(x)), &turned, &cores), "{y:e}, {x:e}");
    }
}

#[test]
fn atan2_is_one_of_its_cores_at_every_scale() {
    let (kernel, mut random) = (recording("atan2", "accurate"), SplitMix64::seed_from_u64(1));
    let cores = Reduction::Angle.prove(subject(&kernel, "atan2"), Interval::finite(Type::F64)).unwrap().cores;
    for round in 0..400 {
        let mut number = |exponent: u64| f64::from_bits(random.next_u64() & !(0x7ff << 52) | exponent.min(2046) << 52);
        let [low, high] =
            [[round * 5, round * 5 + round % 3], [round % 120, round * 5], [round * 7 % 2047, 2046 - round % 70]]
                [round as usize % 3];
        let [y, x] = if round % 2 == 0 { [low, high] } else { [high, low] }.map(&mut number);
        let turned = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0]]
            .map(|[cos, sin]| (long(y.abs()) * cos - long(x) * sin) / (long(x) * cos + long(y.abs()) * sin));
        assert!(is_a_core(&kernel, [y, x], &long(y).atan2(&long(x)), &turned, &cores), "{y:e}, {x:e}");
    }
}

fn between(lo: f64, hi: f64) -> Interval {
    Interval { lo: Type::F64.ordinal_near(lo), hi: Type::F64.ordinal_near(hi) }
}

#[test]
fn hypot_is_one_of_its_cores_where_it_overflows_or_is_subnormal() {
    let (kernel, mut random) = (recording("hypot", "accurate"), SplitMix64::seed_from_u64(1));
    let mut share = || random.next_u64() as f64 / u64::MAX as f64;
    for [lo, hi] in [[1e307, f64::MAX], [1e-309, 1e-307]] {
        let cores = Reduction::Length.prove(subject(&kernel, "hypot"), between(lo, hi)).unwrap().cores;
        for round in 0..100 {
            let x = lo + share() * (hi - lo);
            let y = -x * share().powi(round % 5 * 20 + 1);
            let (exact, scale) = (long(x).hypot(&long(y)), binade(&real(x)).clamp(-1022, 1022));
            let reduced = [exact.clone().square() >> (2 * scale)];
            assert!(is_a_scaled_core(&kernel, [x, y], &exact, &reduced, &cores, scale), "{x:e}, {y:e}");
        }
    }
}

#[test]
fn pow_is_one_of_its_cores_for_every_size_of_result() {
    let (kernel, mut random) = (recording("pow", "accurate"), SplitMix64::seed_from_u64(1));
    let mut share = || random.next_u64() as f64 / u64::MAX as f64;
    // The logarithm is furthest off near the end of the table's first interval.
    let tolerance = Tolerance { of_sum: 3.2e-20, of_second_word: 0.0, second_word: 8.5e-5 };
    let cores = Reduction::Power(tolerance).prove(subject(&kernel, "pow"), between(1.03, 1.032)).unwrap().cores;
    for round in 0..200 {
        let x = 1.03 + 0.002 * share();
        let exponent = [1400.0 * share() - 700.0, 705.0 + 4.7 * share(), -705.0 - 39.0 * share(), share().powi(30)];
        let y = exponent[round % 4] / x.ln();
        let exact = (long(x).ln() * y).exp();
        let is_it = |(core, scale): (&Core, i32)| {
            let entry = Enclosed::of_x(core.function.clone()).unwrap().on(&Span::of(0.0), &[]).unwrap().middle();
            let reduced = (real(0.0) + (exact.clone() >> scale) / entry).ln();
            core.words.t.meet(&Span::at(reduced.clone())).is_some()
                && is_a_scaled_core(&kernel, [x, y], &exact, &[reduced], std::slice::from_ref(core), scale)
        };
        assert!(cores.iter().cartesian_product([binade(&exact), binade(&exact) + 1]).any(is_it), "{x:e}, {y:e}");
    }
}
