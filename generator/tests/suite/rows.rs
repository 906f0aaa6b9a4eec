//! Softmax and its relatives against MPFR, and on every back end.

use itertools::Itertools;
use model::number::Type;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rug::Float;
use ulpwise::registry::{Backend, on_row};
use ulpwise::{Real, accurate, bf16, f16, row};

const MASK: f64 = f64::NEG_INFINITY;

/// Of the softmax, the log-softmax and the log-sum-exp.
type Results = (Vec<f64>, Vec<f64>, f64);

/// The scores as the type holds them, and the results. Every back end, and each form, must give the same bits.
fn run<T: Real + Into<f64>>(scores: &[f64]) -> (Vec<f64>, Results) {
    let scores = scores.iter().map(|&it| accurate::from_f64::<T>(it)).collect_vec();
    let wide = |values: &[T]| values.iter().map(|&it| it.into()).collect_vec();
    let (mut weights, mut logs) = (scores.clone(), scores.clone());
    row::in_place::softmax(&mut weights);
    row::in_place::log_softmax(&mut logs);
    let found = (wide(&weights), wide(&logs), row::log_sum_exp(&scores).into());
    for backend in [Some(Backend::portable()), Backend::avx2(), Backend::avx512()].into_iter().flatten() {
        let total: f64 = on_row(backend, &scores, [&mut weights, &mut logs]).into();
        assert_eq!(format!("{:?}", (wide(&weights), wide(&logs), total)), format!("{found:?}"), "{backend:?}");
    }
    (wide(&scores), found)
}

fn in_type(ty: Type, scores: &[f64]) -> (Vec<f64>, Results) {
    match ty {
        Type::F16 => run::<f16>(scores),
        Type::Bf16 => run::<bf16>(scores),
        Type::F32 => run::<f32>(scores),
        _ => run::<f64>(scores),
    }
}

fn ulp(ty: Type, exact: &Float) -> Float {
    let least = 2 - (1 << (ty.width() - ty.precision() - 1));
    let exponent = exact.get_exp().map_or(least, |it| least.max(it - 1));
    Float::with_val(2, 1) << (exponent - ty.fraction_bits() as i32)
}

/// In ULP: the largest error of each of the three. The last is beyond its own rounding, and in ULP of the added term.
fn errors(ty: Type, scores: &[f64]) -> [f64; 3] {
    let (scores, (weights, logs, total)) = in_type(ty, scores);
    let precise = |value: f64| Float::with_val(192, value);
    let top = scores.iter().position_max_by(|a, b| a.total_cmp(b)).unwrap();
    let gaps = scores.iter().map(|&it| precise(it) - scores[top]).collect_vec();
    let terms = gaps.iter().map(|it| it.clone().exp()).collect_vec();
    let rest = Float::with_val(192, Float::sum(terms[..top].iter().chain(&terms[top + 1..])));
    let (excess, sum): (Float, Float) = (rest.clone().ln_1p(), rest + 1);
    let off = |found: f64, exact: Float| match found.is_infinite() && ty.value(ty.round(exact.to_f64())) == found {
        true => 0.0,
        false => ((precise(found) - &exact).abs() / ulp(ty, &exact)).to_f64(),
    };
    let worst = |errors: Vec<f64>| errors.into_iter().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap();
    let exact_total = excess.clone() + scores[top];
    let rounding: Float = ulp(ty, &precise(total)) / 2;
    [
        worst(weights.into_iter().zip(terms).map(|(found, term)| off(found, term / &sum)).collect()),
        worst(logs.into_iter().zip(gaps).map(|(found, gap)| off(found, gap - &excess)).collect()),
        (((precise(total) - exact_total).abs() - rounding) / ulp(ty.max(Type::F32), &excess)).to_f64(),
    ]
}

fn assert_within_limits(ty: Type, scores: &[f64]) {
    let ([weights, logs, total], limit) = (errors(ty, scores), if ty.width() == 16 { 0.501 } else { row::MAX_ULP });
    assert!(weights <= limit && logs <= limit && total <= row::MAX_ULP, "{ty}: {weights}, {logs} and {total} ULP");
}

const TYPES: [Type; 4] = [Type::F16, Type::Bf16, Type::F32, Type::F64];

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// The centres lie on both sides of where the largest score is first subtracted, and the spreads reach past underflow.
    #[test]
    fn every_result_is_within_its_limit(
        centre in prop::sample::select(vec![0.0, -3.0, 90.0, -250.0, 260.0, 1500.0, -1600.0, 3e4]),
        spread in prop::sample::select(vec![1e-6, 0.5, 4.0, 30.0, 110.0, 800.0]),
        shares in prop::collection::vec(prop_oneof![8 => -1.0..0.0, 1 => Just(0.0), 1 => Just(MASK)], 0..70),
        is_short: bool,
    ) {
        let shares = shares.iter().take(if is_short { 2 } else { usize::MAX }).chain(&[0.013]);
        let scores = shares.map(|share| centre + spread * share).collect_vec();
        TYPES.into_iter().for_each(|ty| assert_within_limits(ty, &scores));
    }
}

#[test]
fn a_long_row_loses_nothing_in_its_sum() {
    // Equal terms all round the same way, and the second row's are subnormal beside the first.
    for (rest, ty) in [(-0.3, Type::F32), (-0.3, Type::F64), (-106.0, Type::F32), (-747.0, Type::F64)] {
        assert_within_limits(ty, &[vec![0.1], vec![rest; 50_001]].concat());
    }
}

#[test]
fn the_largest_numbers_overflow_only_where_the_result_does() {
    for ty in TYPES {
        let largest = ty.value(ty.infinity() - 1);
        assert_within_limits(ty, &[largest, -largest, largest, 0.0]);
        assert_within_limits(ty, &[-largest, -largest, MASK]);
    }
}

#[test]
fn masks_and_special_values() {
    let (infinity, nan) = (f64::INFINITY, f64::NAN);
    let cases: [(&[f64], Results); 7] = [
        (&[], (vec![], vec![], MASK)),
        (&[MASK, MASK], (vec![0.0; 2], vec![MASK; 2], MASK)),
        (&[MASK, 2.5], (vec![0.0, 1.0], vec![MASK, 0.0], 2.5)),
        (&[infinity, 1.0], (vec![nan; 2], vec![nan; 2], infinity)),
        (&[1.0, nan], (vec![nan; 2], vec![nan; 2], nan)),
        (&[nan, MASK], (vec![nan; 2], vec![nan; 2], nan)),
        (&[infinity, nan], (vec![nan; 2], vec![nan; 2], nan)),
    ];
    for ((scores, expected), ty) in cases.iter().cartesian_product(TYPES) {
        assert_eq!(format!("{:?}", in_type(ty, scores).1), format!("{expected:?}"), "{scores:?} in {ty}");
    }
}

#[test]
fn equal_scores_share_exactly() {
    for (score, ty) in (0..200).map(|it| f64::from(it) * 0.37 - 30.0).cartesian_product(TYPES) {
        assert_eq!(in_type(ty, &[score]).1.0, [1.0]);
        assert_eq!(in_type(ty, &[score; 64]).1.0, [1.0 / 64.0; 64]);
    }
}

#[test]
#[should_panic = "slices differ in length: 2 and 3"]
fn the_results_need_the_length_of_the_scores() {
    row::softmax(&[0.0_f32; 2], &mut [0.0; 3]);
}
