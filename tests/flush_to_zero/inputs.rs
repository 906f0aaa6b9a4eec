//! Seeded arguments that are not subnormal, and dense where a step or the result could be.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use ulpwise::registry::{Backend, Form, Format};

use crate::subject::{Call, Subject, binade, min_normal, shape, value};

const CALLS_PER_ARGUMENT: usize = 2000;

pub fn of(subject: Subject) -> Vec<Call> {
    let (formats, random) = (subject.arguments(), &mut TestRng::deterministic_rng(RngAlgorithm::XorShift));
    let mut calls = match formats[..] {
        [format @ (Format::F16 | Format::Bf16)] => (0..1 << 16).map(|bits| [value(bits, format); 4]).collect(),
        _ => {
            let calls = Vec::from_iter((0..CALLS_PER_ARGUMENT * formats.len()).map(|_| call(subject, random)));
            [toward_underflow(subject, &calls[..calls.len() / 4], random), calls].concat()
        }
    };
    calls.retain(|call| !call.iter().zip(&formats).any(|(&it, &format)| it != 0.0 && it.abs() < min_normal(format)));
    calls
}

fn call(subject: Subject, random: &mut TestRng) -> Call {
    let (mut call, mut last) = ([0.0; 4], 1.0);
    for (argument, format) in call.iter_mut().zip(subject.arguments()) {
        last =
            if format == Format::I32 { random.random_range(-128..=128).into() } else { number(format, last, random) };
        *argument = last;
    }
    if subject.function.name == "cpow" {
        // A larger exponent has no promise, and is slow.
        call[2..].iter_mut().for_each(|part| *part = part.clamp(-1e30, 1e30) % 1000.0);
    }
    subject.rounded(call)
}

/// Many are a multiple of the `last` argument, so that two meet in a sum or have a quotient of some chosen size.
fn number(format: Format, last: f64, random: &mut TestRng) -> f64 {
    let (lowest, precision) = shape(format);
    let fraction = random.random::<f64>() * binade(-random.random_range(-2 * precision..precision).max(0));
    let significand = if random.random() { 1.0 + fraction } else { 2.0 - fraction };
    let (unit, exponents) = match random.random_range(0..10) {
        0 => return f64::from(random.random_range(-2..=2)),
        1 | 2 => (1.0, lowest..2 - lowest),
        3 | 4 => (1.0, lowest..lowest + 2 * precision),
        5 => (1.0, -lowest - 4..2 - lowest),
        6 => (1.0, lowest / 2 - precision..lowest / 2 + precision),
        7 => (1.0, -4..11),
        8 => (last, -2..2),
        _ => (last, -precision..2),
    };
    unit * significand * binade(random.random_range(exponents)) * if random.random() { 1.0 } else { -1.0 }
}

/// One argument of a call, on its way to where one result crosses a small normal number.
struct Bisection {
    ends: [Call; 2],
    argument: usize,
    result: usize,
    goal: f64,
}

impl Bisection {
    fn middle(&self, subject: Subject) -> Call {
        let ([first, second], mut call) = (self.ends.map(|end| end[self.argument].to_bits()), self.ends[0]);
        call[self.argument] = f64::from_bits(first.midpoint(second));
        subject.rounded(call)
    }
}

/// Calls whose results are in the lowest binades of the normal numbers, if the function has any.
fn toward_underflow(subject: Subject, starts: &[Call], random: &mut TestRng) -> Vec<Call> {
    let (lowest, precision) = shape(subject.format);
    let run = |calls: Vec<Call>| subject.run(Form::Slice(Backend::best()), &calls);
    let searches = Vec::from_iter(starts.iter().map(|&start| {
        let (argument, mut end) = (random.random_range(0..subject.arguments().len()), start);
        end[argument] = call(subject, random)[argument].copysign(start[argument]);
        let goal = binade(lowest) * (random.random::<f64>().powi(2) * f64::from(precision + 8)).exp2();
        Bisection { ends: [start, end], argument, result: random.random_range(0..2), goal }
    }));
    let [firsts, seconds] = [0, 1].map(|end| run(searches.iter().map(|it| it.ends[end]).collect()));
    let mut searches = Vec::from_iter(searches.into_iter().enumerate().filter_map(|(row, mut search)| {
        let is_above = [firsts[row], seconds[row]].map(|results| results[search.result].abs() >= search.goal);
        // From here on, the second end is the one above the goal.
        search.ends.rotate_left(is_above[0].into());
        (is_above[0] != is_above[1]).then_some(search)
    }));
    for _ in 0..precision + 11 {
        let results = run(searches.iter().map(|search| search.middle(subject)).collect());
        for (search, results) in searches.iter_mut().zip(results) {
            search.ends[usize::from(results[search.result].abs() >= search.goal)] = search.middle(subject);
        }
    }
    searches.iter().map(|search| search.ends[1]).collect()
}
