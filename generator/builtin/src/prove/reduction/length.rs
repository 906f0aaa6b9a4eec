//! The reduction of `hypot(x, y)`: `t` is `x^2 + y^2` over the square of the power of two that then scales its root.
//!
//! The kernel takes the root of a plain sum, and has a rare path with a sum in two words.

use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use model::number::Interval;
use ulpwise::registry::{Operation, Program, Step, record_root_from_estimate};

use super::cores::{Core, Cores};
use super::cut::{Path, words};
use super::estimate::{self, LARGEST_WRONG_ROOT, SPECIFIED_ERROR};
use super::form::Form;
use super::front::{Front, Undecided};
use super::number::Number;
use super::plane::on_every_patch;
use super::scaling::Scaling;
use super::subject::Subject;
use crate::prove::branches::Branching;
use crate::prove::expression::{Allowance, Words};
use crate::prove::ranges::{Range, Ranges};
use crate::prove::span::{Span, binade, real};
use crate::prove::steps::{choice, operands_of};

/// Its place among a patch's sizes.
const RATIO: usize = 2;

/// The places of some steps of the kernel.
struct Outline {
    is_rare: usize,
    /// That of the usual path, and that of the rare one.
    roots: [usize; 2],
}

pub fn cores(subject: Subject, inputs: Interval) -> Result<Vec<Core>> {
    ensure!(subject.function == "hypot" && subject.test.is_none(), "that reduction is for the error of `hypot`");
    let outline = outline(subject.program).context("it has no root with a rare path")?;

    // A root from the estimate is the recorded one, unless it leads to the rare path, which starts again.
    estimate::prove(&record_root_from_estimate(), SPECIFIED_ERROR)?;
    for [lo, hi] in [[-LARGEST_WRONG_ROOT, LARGEST_WRONG_ROOT], [f64::NAN; 2]] {
        let mut ranges = subject.ranges([[0.0, f64::MAX]; 2]);
        ranges.assume(outline.roots[0], Range::Float(lo, hi));
        ensure!(ranges.mask(outline.is_rare) == Some(true), "a wrong root from the estimate may be kept");
    }

    let cores = on_every_patch(subject, inputs, |front| on_patch(front, &outline))?;
    Ok(Cores::default().with(cores.into_iter().flatten()).into_all().collect())
}

fn outline(program: &Program) -> Option<Outline> {
    let roots = (0..program.steps.len()).filter(|&it| operands_of(program, it, Operation::Sqrt).is_some());
    let (roots, [is_rare, _, usual]) = (roots.collect_array()?, choice(program, program.results[0])?);
    (usual == roots[0]).then_some(Outline { is_rare, roots })
}

fn on_patch(mut front: Front, outline: &Outline) -> Result<Vec<Core>> {
    let program = front.program();
    if front.arguments().iter().all(Number::is_zero) {
        ensure!(front.ranges.constant(program.results[0]) == Some(0), "it is wrong");
        return Ok(Vec::new());
    }
    let larger = larger_argument(&mut front)?;
    let is_rare = takes_rare_path(&mut front, outline.is_rare, larger)?;
    cut_finer(&front, is_rare, larger)?;

    // Interval arithmetic alone loses the sum among the second words.
    let root = outline.roots[usize::from(is_rare)];
    let sum = operands_of(program, root, Operation::Sqrt).expect("it is a root")[0];
    let form = front.form(sum)?;
    let [lo, hi] = front.arithmetic.range(&form)?.ends();
    front.ranges.assume(sum, Range::Float(lo, hi));

    let scaling = Scaling::of_result(&mut front.ranges);
    ensure!(scaling.sign > 0.0, "the result is negated");
    let [x, y] = [0, 1].map(|it| front.arguments()[it].clone().varying().map(|it| &it.form * &it.form));
    let t = (&x? + &y?).scaled(&Span::of(1.0).ldexp(-2 * scaling.exponent()));
    let mut cores = Vec::new();
    for result in possible_results(&mut front.ranges, scaling.value) {
        let cut = Path::to(result, &mut front, &[])?.cut_before(root, sum)?;
        let (numbers, range) = (cut.numbers(&mut front)?, front.arithmetic.range(&t)?);
        let words = words(&front, numbers, &[t.clone(), Form::constant(1.0)], range)?;
        let words = if is_rare { words } else { in_two_binades(words)? };
        cores.extend(scaling.cores(Core::new(cut.core, "sqrt(x)".to_owned(), words))?);
    }
    Ok(cores)
}

/// It also decides each comparison of a magnitude with the other, or with a constant.
fn larger_argument(front: &mut Front) -> Result<usize> {
    let program = front.program();
    let is_plain = |ranges: &mut Ranges, place: usize| match ranges.chosen(place).map(|it| &program.steps[it].1) {
        Some(Step::Apply(Operation::Abs, of)) => matches!(program.steps[of[0]].1, Step::Argument(_)),
        step => matches!(step, Some(Step::Constant(_))),
    };
    for place in 0..program.steps.len() {
        if let Some(sides) = operands_of(program, place, Operation::Lt)
            && sides.iter().all(|&it| is_plain(&mut front.ranges, it))
        {
            front.mask(place)?;
        }
    }
    match (front.arguments().iter().position(Number::is_zero), ratio(front)) {
        (Some(zero), _) => Ok(1 - zero),
        (None, ratio) if ratio.hi <= 1 || ratio.lo >= 1 => Ok(usize::from(ratio.hi > 1)),
        _ => bail!(Undecided::Width { size: RATIO, at: real(1.0) }),
    }
}

fn ratio(front: &Front) -> Span {
    front.arithmetic.region.ratio.clone().expect("a patch has one")
}

/// Near a threshold, both paths are followed.
fn takes_rare_path(front: &mut Front, mask: usize, larger: usize) -> Result<bool> {
    let outcomes = Mutex::new(Vec::new());
    Branching { goal: mask, sliced: &[], narrow: &Ranges::narrowed }.visit(front.ranges.clone(), &|mut it| {
        outcomes.lock().expect("no panic holds it").extend(it.mask(mask));
        Ok(())
    })?;
    let size = &front.arithmetic.region.variables[larger];
    match outcomes.into_inner().expect("no panic holds it").into_iter().all_equal_value() {
        Ok(is_rare) => {
            front.ranges.assume(mask, Range::Mask(is_rare));
            Ok(is_rare)
        }
        _ if size.width() > size.lo.clone() >> 2_u32 => bail!(Undecided::Width { size: larger, at: middle(size) }),
        _ => bail!(Undecided::Comparison { place: mask, difference: Form::default() }),
    }
}

/// A power of two, unless it lies in one binade.
fn middle(size: &Span) -> rug::Float {
    let [lo, hi] = [&size.lo, &size.hi].map(binade);
    if lo < hi { real(1.0) << (lo + (hi - lo + 1) / 2) } else { size.middle() }
}

/// The rare path needs one scale, and a smaller argument that is either scaled exactly or negligible. The usual one's
/// bound depends on the ratio, where that is near 1.
fn cut_finer(front: &Front, is_rare: bool, larger: usize) -> Result<()> {
    let (size, ratio) = (&front.arithmetic.region.variables[larger], ratio(front));
    let has_ratio = !front.arguments().iter().any(Number::is_zero);
    let edges = if is_rare { [-400, 400] } else { [-1, 1] }.map(|it: i32| real(1.0) << it);
    if let Some(at) = edges.iter().find(|&at| has_ratio && ratio.lo < *at && *at < ratio.hi) {
        bail!(Undecided::Width { size: RATIO, at: at.clone() });
    }
    let is_wide = ratio.lo >= 0.5 && ratio.hi <= 2 && ratio.width() > ratio.lo.clone() >> 6_u32;
    ensure!(is_rare || !has_ratio || !is_wide, Undecided::Width { size: RATIO, at: ratio.middle() });
    let has_one_scale = binade(&size.lo) == binade(&size.hi) || size.hi < f64::MIN_POSITIVE;
    ensure!(!is_rare || has_one_scale, Undecided::Width { size: larger, at: middle(size) });
    Ok(())
}

/// The step is one of these, or lies between two of them, as a rounded midpoint does.
fn possible_results(ranges: &mut Ranges, place: usize) -> Vec<usize> {
    let program = ranges.program;
    let pair = |place, operation| <[usize; 2]>::try_from(operands_of(program, place, operation)?).ok();
    let mut ends_of_midpoint = |place| {
        let [near, half] = pair(place, Operation::Add)?;
        let [step, factor] = pair(half, Operation::Mul)?;
        let [far, again] = pair(step, Operation::Sub)?;
        (again == near && ranges.constant(factor)? == 0.5_f64.to_bits()).then_some([near, far])
    };
    match choice(program, place).map(|[_, if_true, if_false]| [if_true, if_false]).or_else(|| ends_of_midpoint(place)) {
        Some(sides) => sides.into_iter().flat_map(|it| possible_results(ranges, it)).unique().collect(),
        None => vec![place],
    }
}

/// For a core that only takes a root. Its error is the same at `4 t` as at `t`, while that is normal.
fn in_two_binades(Words { t, drift, slip }: Words) -> Result<Words> {
    ensure!(t.lo > 1e-300, "the sum may be subnormal");
    let relative = |it: Allowance| {
        let relative = (&Span::at(it.relative) + &Span::at(it.absolute).over(&t)?).hi;
        anyhow::Ok(Allowance { relative, absolute: real(0.0) })
    };
    Ok(Words { drift: relative(drift)?, slip: relative(slip)?, t: Span::of_ends([1.0, 4.0]) })
}
