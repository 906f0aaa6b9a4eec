//! Correct rounding where it is hardest, and results that people compare with literals.

use builtin::prove::Kernel;
use itertools::{Itertools, iproduct};
use measure::oracle::Judge;
use ulpwise::registry::{Operation, Step};

use model::catalog::{Backend, Function, Tier};
use model::number::Row;
use model::number::Type::{self, Bf16, F16, F32, F64};

use crate::support::{accurate, function, our_functions, our_implementations, row};

const NEAREST: Tier = Tier::Nearest;
const FLOATS: [Type; 4] = [F16, Bf16, F32, F64];

#[track_caller]
fn assert_correctly_rounded(function: &Function, ty: Type, tier: Tier, inputs: &[Row]) {
    assert!(!inputs.is_empty(), "{} in {ty} was given no input", function.name);
    let correct = inputs.iter().map(|&input| function.truth(ty, input).correct).collect_vec();
    for subject in Backend::ALL.iter().filter_map(|&backend| crate::support::kernel(function, ty, tier, backend)) {
        for ((input, found), correct) in inputs.iter().zip(subject.run(inputs).unwrap()).zip(&correct) {
            assert!(found == *correct, "{subject} at {input} gives {found}, not {correct}");
        }
    }
}

fn rounded<const N: usize>(ty: Type, calls: impl IntoIterator<Item = [f64; N]>) -> Vec<Row> {
    calls.into_iter().map(|call| ty.row(call.map(|argument| ty.round(argument)))).collect()
}

/// Each function has one here that the vector path misrounds, unless the rounding test sends it down the slow one.
#[test]
fn the_published_worst_cases_in_f64() {
    let cases = [
        ("exp", "0x1.9e9cbbfd6080bp-31 0x1.fffffffffffffp-53 0x1.83d4bcdebb3f4p+2 -0x1.ed318efb627eap-27 0x1p-53"),
        ("exp2", "0x1.e4596526bf94dp-10 0x1.bfbbde44edfc5p-25 0x1.71547652b82fep-53 0x1.71547652b82ffp-53"),
        ("exp10", "0x1.a83b1cf77989p-26 0x1.bcb7b1526e50ep-55 0x1.bcb7b1526e50fp-55 23"),
        ("log", "0x1.62a88613629b6p+678 0x1.9476e304cd7c7p-384 0x1.fd15daa6ce332p+732 0x1.ffffffffffffep-1"),
        ("log2", "0x1.61555f75885b4p+512 0x1.61555f75885b4p+513 0x1.61555f75885b4p-513 0x1.b4ebe40c95a01p+0"),
        ("log10", "0x1.e12d66744ff81p+429 0x1.365116686b078p-765 0x1.ce41d8fa665fap+4"),
    ];
    for (name, inputs) in cases {
        assert_correctly_rounded(function(name), F64, NEAREST, &inputs.split(' ').map(|it| row(F64, it)).collect_vec());
    }
}

/// The vector path misrounds each of these, so each fails unless the rounding test sends it down the slow path.
#[test]
fn inputs_that_only_the_slow_path_rounds_correctly() {
    let cases = [
        ("acos", "0.9999985355161111 0.9999982808800465"),
        ("acosh", "20.560178683530424 35.175859058692474"),
        ("asin", "0.0018621684487787186 0.0018806496297439344"),
        ("asinh", "0.8632235805483064 -0.020423592516083763"),
        ("atan", "0.0018291939996243464 0.0017373359612540872"),
        ("atan2", "0.001839692954745884,0.9830105109634554 0.0018305942745677993,0.9976632412735638"),
        ("atanh", "0.3461356656206111 -0.6111422206013385"),
        ("cbrt", "0x1.00000087c3b67p+0"),
        ("cos", "-2.1522159372436995 -6.180854126053796"),
        ("cosh", "-7.298136576371286 -2.6126859738284027"),
        ("erf", "-0.10195200464030475"),
        ("erfc", "7.836899761881609 7.491966032562431"),
        ("expm1", "-0.062223748022639476 4.1330090948291085"),
        ("log1p", "3.1091355908118503 3.1422377274778595"),
        ("pow", "0.016533767444906994,3.881007328995448 6.1307380220988135,3.148519147059528"),
        ("sin", "-2.8775270365675456 -8.756608150026455"),
        ("sincos", "-2.8775270365675456 2.153500064345632"),
        ("sinh", "-9.413047516160798 9.654850336290428"),
        ("tan", "6.741686988355362 -0.006042748569932261"),
        ("tanh", "-0.03386848119888878 -0.03694698990981034"),
    ];
    for (name, inputs) in cases {
        let call = |text: &str| F64.row(text.split(',').map(|it| row(F64, it)[0]).collect_vec());
        let inputs = inputs.split(' ').map(call).collect_vec();
        assert_correctly_rounded(function(name), F64, NEAREST, &inputs);
        for input in inputs {
            let correct = function(name).truth(F64, input).correct;
            assert_ne!(without_slow_path(name, input), correct, "{name} needs no rounding test at {input}");
        }
    }
}

/// In a recording, the slow path is a choice of NaN.
fn without_slow_path(name: &str, input: Row) -> Row {
    let mut kernel = Kernel::new(function(name).name, NEAREST).unwrap();
    let is_nan = |step: &Step| matches!(step, &Step::Constant(bits) if f64::from_bits(bits).is_nan());
    let nans = kernel.program.steps.iter().positions(|(_, step)| is_nan(step)).collect_vec();
    for (_, step) in &mut kernel.program.steps {
        if let Step::Apply(Operation::Select, operands) = step
            && nans.contains(&operands[1])
        {
            operands[1] = operands[2];
        }
    }
    let results = kernel.program.results.clone().into_iter().map(|place| {
        kernel.program.results = vec![place];
        kernel.result(&input).filter(|it| it.is_finite()).unwrap().to_bits()
    });
    F64.row(results.collect_vec())
}

/// The vector path leaves these to the slow one, however far they are from a midpoint.
#[test]
fn the_ends_of_the_range_in_f64() {
    let between = |lo: f64, hi: f64| (0..300).map(move |step| lo + (hi - lo) * f64::from(step) / 299.0);
    let tiny = || between(-1074.0, -890.0).map(|exponent| [exponent.exp2()]);
    let cases = [
        ("expm1", rounded(F64, between(707.0, 711.0).map(|x| [x]))),
        ("sinh", rounded(F64, between(-711.0, -707.0).map(|x| [x]))),
        ("cosh", rounded(F64, between(707.0, 711.0).map(|x| [x]))),
        ("atanh", rounded(F64, between(1.0 - 2e-15, 1.0).map(|x| [x]))),
        ("erfc", rounded(F64, between(26.0, 28.0).map(|x| [x]))),
        ("erf", rounded(F64, tiny())),
        ("cbrt", rounded(F64, tiny())),
        ("atan2", rounded(F64, tiny().flat_map(|[y]| [[y, 3e-310], [y, -1e-290], [y, 7.0], [1e300, 0.1 / y]]))),
        ("pow", rounded(F64, between(640.0, 685.0).flat_map(|y| [[3.0, y], [3.0, -y], [1e-310, y / 700.0]]))),
    ];
    cases.into_iter().for_each(|(name, inputs)| assert_correctly_rounded(function(name), F64, NEAREST, &inputs));
}

/// Of a million inputs, the few hundred whose results are the nearest to a midpoint.
#[test]
fn results_that_are_nearly_ties_in_f32() {
    let has_own_kernel = |it: &&Function| {
        let promise = |tier| our_implementations(it).iter().find(|own| own.tier == tier && own.ty == F32)?.promise();
        promise(NEAREST).is_some_and(|nearest| nearest.limits != promise(Tier::Accurate).unwrap().limits)
    };
    let functions = our_functions().filter(has_own_kernel).collect_vec();
    assert!(functions.len() >= 39);
    for function in functions {
        // From 2^-12 to 16, with the bits in no order.
        let argument = |seed: u32| f64::from(f32::from_bits(0x3980_0000 + seed.wrapping_mul(0x9e37_79b1) % (16 << 23)));
        let count = function.argument_shape(F32).len();
        let call =
            |ty: Type, seed: u32| ty.row([seed, seed * 7 + 3].map(|it| ty.round(argument(it)))[..count].to_vec());
        let wide = accurate(function, F64).run(&(0..1 << 20).map(|seed| call(F64, seed)).collect_vec()).unwrap();
        let is_near_tie = |result: &Row| (result[0] % (1 << 29)).abs_diff(1 << 28) < 1 << 16;
        let hard = wide.iter().positions(is_near_tie).map(|seed| call(F32, seed as u32)).collect_vec();
        assert_correctly_rounded(function, F32, NEAREST, &hard);
    }
}

/// Each sits where a margin, a tiebreak or the choice of a table point decides the result.
#[test]
fn the_hardest_inputs_that_exhaustive_runs_have_found() {
    let cases = [
        ("asinh", "0x3d787871"),
        ("atan", "0x3f0b0fa9"),
        ("atanh", "0x3cf83e03"),
        ("atanpi", "0x3f0be5b8"),
        ("cosh", "0x3d609528"),
        ("erf", "0x3be2d74e"),
        ("erfc", "0xb76c9f62"),
        ("log1p", "0x3d7ffff9"),
    ];
    for (name, input) in cases {
        assert_correctly_rounded(function(name), F32, NEAREST, &[row(F32, input)]);
    }
}

#[test]
fn exact_ties_go_to_the_even_number() {
    // These squares, cubes and hypotenuses are odd numbers of 25 bits.
    let squares = (4097..4400).step_by(2).map(|base| [f64::from(base), 2.0]);
    let cubes = (257..322).step_by(2).map(f64::from).flat_map(|base| [[-base, 3.0], [base * base, 1.5]]);
    let subnormal = [[2.0, -150.0], [0.25, 75.0], [3.0 * 2_f64.powi(-75), 2.0]];
    assert_correctly_rounded(function("pow"), F32, NEAREST, &rounded(F32, squares.chain(cubes).chain(subnormal)));
    let legs = (1000..1400).step_by(2).map(f64::from).map(|n| [4001.0 * 4001.0 - n * n, 2.0 * 4001.0 * n]);
    assert_correctly_rounded(function("hypot"), F32, NEAREST, &rounded(F32, legs));
    let tiny_quotients = (1..40).step_by(2).map(|odd| [f64::from(odd) * 2_f64.powi(-149), 2.0]);
    assert_correctly_rounded(function("atan2"), F32, NEAREST, &rounded(F32, tiny_quotients));
}

#[test]
fn exact_ties_go_to_the_even_number_in_f64() {
    // These squares, cubes and 34th powers are odd numbers of 54 bits.
    let squares = (94_906_267..94_906_500).step_by(2).map(|base| [f64::from(base), 2.0]);
    let cubes = (208_065..208_300).step_by(2).map(f64::from).flat_map(|base| [[-base, 3.0], [base * base, 1.5]]);
    let others = [[3.0, 34.0], [6561.0, 4.25], [2.0, -1075.0], [16.0, -268.75], [3.0 * 2_f64.powi(-215), 5.0]];
    assert_correctly_rounded(function("pow"), F64, NEAREST, &rounded(F64, squares.chain(cubes).chain(others)));
    let tiny_quotients = (1..40).step_by(2).map(|odd| [f64::from_bits(odd), 2.0]);
    assert_correctly_rounded(function("atan2"), F64, NEAREST, &rounded(F64, tiny_quotients));
}

#[test]
fn accurate_exp10_of_an_integer_is_its_literal_and_log10_returns() {
    for ty in FLOATS {
        let exponents = rounded(ty, (-330..=310).map(|n| [f64::from(n)]));
        assert_correctly_rounded(function("exp10"), ty, Tier::Accurate, &exponents);
        let powers = accurate(function("exp10"), ty).run(&exponents).unwrap().into_iter();
        let returns = |&power: &Row| ty.value(function("log10").truth(ty, power).correct[0]).fract() == 0.0;
        assert_correctly_rounded(function("log10"), ty, Tier::Accurate, &powers.filter(returns).collect_vec());
    }
    assert_eq!((ulpwise::accurate::exp10(-5.0_f64), ulpwise::accurate::log10(1e-5_f64)), (1e-5, -5.0));
}

#[test]
fn accurate_returns_a_representable_result_exactly() {
    let integers = |range: std::ops::RangeInclusive<i32>| range.map(f64::from);
    for ty in FLOATS {
        let cubes = iproduct!(integers(-300..=300), [-330.0, -45.0, -3.0, 0.0, 30.0, 300.0]);
        let cases = [
            ("exp2", rounded(ty, integers(-1074..=1023).map(|n| [n]))),
            ("log2", rounded(ty, integers(-1074..=1023).map(|n| [n.exp2()]))),
            ("cbrt", rounded(ty, cubes.map(|(root, scale)| [(root * f64::exp2(scale)).powi(3)]))),
            ("tgamma", rounded(ty, integers(1..=23).map(|n| [n]))),
            ("pow", rounded(ty, iproduct!(integers(-100..=100), integers(-8..=60)).map(|(x, y)| [x / 4.0, y / 2.0]))),
        ];
        for (name, mut inputs) in cases {
            let function = function(name);
            inputs.retain(|&input| {
                let truth = function.truth(ty, input);
                ty.value(truth.correct[0]).is_finite() && function.judge(truth, truth.correct).part_sizes()[0].0 == 0.0
            });
            assert!(inputs.len() >= 7, "{name} in {ty}");
            assert_correctly_rounded(function, ty, Tier::Accurate, &inputs);
        }
    }
}
