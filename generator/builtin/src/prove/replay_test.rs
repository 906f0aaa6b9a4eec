//! A piece's formula, worked out exactly, must give the bits of its kernel.

use std::path::Path;

use itertools::Itertools;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use rug::Float;

use super::expression::{Atom, Form, Rounding};
use super::goal::Goal;
use super::identity::Enclosed;
use super::piece::{End, Piece};
use super::ranges::is_constant;
use super::span::real;
use super::{Hints, Kernel, Method};
use model::catalog::{Catalog, Tier, spec};
use model::number::{Interval, Ordinal, Type};

/// The piece's value at `x`, with the roundings that it says there are. Every other step must need none.
fn replay(piece: &Piece, x: f64) -> Float {
    let exact = |value: &Float| Float::with_val(4500, value);
    let (t, mut values, mut errors) = (exact(&real(x)) * &piece.line.slope + &piece.line.intercept, vec![], vec![]);
    for (place, node) in piece.nodes.iter().enumerate() {
        let of = |atom: &Atom| match *atom {
            Atom::T => &t,
            Atom::Value(place) => &values[place],
            Atom::Error(place) => &errors[place],
        };
        let products = node.terms.iter().map(|it| it.factors.iter().map(of).fold(exact(&it.coefficient), |a, b| a * b));
        let sum = products.fold(exact(&real(0.0)), |a, b| a + b);
        let unrounded = match &node.form {
            Form::Sum => sum,
            Form::Quotient(divisor) => sum / of(divisor),
            Form::Magnitude => sum.abs(),
            Form::Root => sum.sqrt(),
            Form::Deviation => unreachable!("only a core has one"),
        };
        let rounded = exact(&real((unrounded.clone() << node.scale).to_f64())) >> node.scale;
        let is_a_step = place != piece.value && !matches!(piece.end, End::Test { margin, .. } if margin == place);
        match node.rounding {
            Rounding::Exact => assert!(!is_a_step || rounded == unrounded, "node {place} is rounded at {x:e}"),
            Rounding::Nearest => assert_eq!(rounded, Float::with_val(53, &unrounded), "it underflows at {x:e}"),
            Rounding::MayUnderflow => {}
        }
        let value = if node.rounding == Rounding::Exact { unrounded.clone() } else { rounded };
        errors.push(value.clone() - unrounded);
        values.push(value);
    }
    values.swap_remove(piece.value) * &piece.factor
}

/// As much of the piece as is within a 64th of a binade. It widens by steps, since that may hold many pieces.
fn piece_around(goal: &Goal, ordinal: Ordinal) -> Interval {
    let mut piece = goal.inputs;
    for radius in [34, 37, 40, 43, 46] {
        let around = Interval::around(ordinal, 1 << radius).intersect(goal.inputs).unwrap();
        piece = goal.pieces(around).unwrap().into_iter().find(|it| it.contains(ordinal)).unwrap();
        if around.lo < piece.lo && piece.hi < around.hi {
            break;
        }
    }
    piece
}

#[test]
fn each_formula_gives_the_bits_of_its_kernel() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data");
    let functions = spec::load(&data).unwrap();
    let kernels = crate::describe(&functions, &[]).unwrap();
    let catalog = Catalog::built_in(functions, &data, Some(&kernels)).unwrap();
    let (mut random, mut replayed) = (SplitMix64::seed_from_u64(1), 0);
    for (name, hints) in Hints::all(&catalog, &data).unwrap() {
        // One of two arguments is replayed with its reduction, and one of two results has no formula.
        let Ok(function) = Enclosed::of_x(format!("{name}(x)")) else { continue };
        for (kernel, round) in Kernel::all_of(name, &hints).collect_vec().iter().cartesian_product(0..400) {
            let share = random.next_u64() as i64 as f64 / i64::MAX as f64;
            let any = f64::from_bits(hints.inputs.nearest(Type::F64, f64::from_bits(random.next_u64() >> 1)));
            let x = [share, share * 20.0, share * 1100.0, share.powi(9) + 1.0, any.copysign(share)][round % 5];
            let ordinal = Type::F64.ordinal_near(x);
            let Some((case, own)) = hints.cases.iter().find(|it| it.0.inputs.contains(ordinal)) else { continue };
            let mut goals = Goal::rounding_tests(&kernel.program, &function, case.inputs, kernel.has_slow_path);
            let (goal, method) = match own {
                Method::Reduction(_) => continue,
                _ if kernel.has_slow_path => (goals.remove(0), &Method::Series),
                _ if kernel.tier == Tier::Nearest => (goals.remove(round % 2), own),
                _ => (Goal::result(&kernel.program, &function, case.inputs), own),
            };
            let inputs = piece_around(&goal, ordinal);
            let mut ranges = goal.ranges(inputs);
            if is_constant(ranges.float(kernel.program.results[0]).unwrap()) || goal.is_left_to_another(&mut ranges) {
                continue;
            }
            let piece = Piece::new(&goal, inputs, |x, line| method.suits(&function, x, line)).unwrap();
            let (replayed_bits, input) = (replay(&piece, x).to_f64().to_bits(), [x.to_bits()]);
            let is_left = kernel.has_slow_path && kernel.result(&input).unwrap().is_nan();
            assert!(is_left || kernel.gives(&input, replayed_bits), "{kernel} at {x:e}");
            replayed += 1;
        }
    }
    assert!(replayed > 4000, "{replayed}");
}
