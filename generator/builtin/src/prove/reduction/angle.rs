//! The reduction of `atan2(y, x)`. Turned back by some angle, the point `(x, |y|)` has the tangent `t`. If it then lies to
//! the right of the origin, its own angle is that one plus `atan t`. A kernel may compute `-t` instead.

use std::f64::consts::{FRAC_PI_2, PI};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use model::number::Interval;
use ulpwise::registry::{Operation, Step};

use super::cores::{Core, Cores};
use super::cut::{Path, words};
use super::form::Form;
use super::front::{Front, Undecided};
use super::number::Number;
use super::plane::{has_one_entry, on_every_patch};
use super::subject::Subject;
use crate::prove::span::Span;
use crate::prove::steps::operands_of;

pub fn cores(subject: Subject, inputs: Interval) -> Result<Vec<Core>> {
    ensure!(subject.function == "atan2", "that reduction is for `atan2`");
    Ok(Cores::default().with(on_every_patch(subject, inputs, core)?.into_iter().flatten()).into_all().collect())
}

/// `None` on the slow path, and on an axis, where the result must be the correctly rounded one.
fn core(mut front: Front) -> Result<Option<Core>> {
    if front.is_declined()? {
        return Ok(None);
    }
    let [y, x] = [0, 1].map(|it| front.sign_of(&front.arguments()[it]));
    let (sign, is_left) = (y?, x? < 0.0);
    let on_axis = match front.arguments() {
        [Number::Constant(_), _] => Some(if is_left { PI } else { 0.0 }),
        [_, Number::Constant(_)] => Some(FRAC_PI_2),
        _ => None,
    };
    if let Some(angle) = on_axis {
        let result = front.number(front.program().results[0])?;
        ensure!(
            matches!(result, Number::Constant(it) if it.to_bits() == angle.copysign(sign).to_bits()),
            "it is wrong"
        );
        return Ok(None);
    }
    let tangents = tangent_in_table(&mut front)?.map_or(vec![0.0, 1.0], |it| vec![it]).into_iter();
    let cut = Path::new(&mut front)?.with_constants(&mut front)?.cut()?;
    let numbers = cut.numbers(&mut front)?;
    let [y, x] = [0, 1].map(|it| front.arguments()[it].clone().varying().map(|it| it.form));
    let (y, x) = (y?.scaled(&Span::of(sign)), x?);
    let sum = |[a, b]: [f64; 2]| -> Form { &x.scaled(&Span::of(a)) + &y.scaled(&Span::of(b)) };
    // Each is a multiple of an angle's cosine and sine, with the angle.
    let directions = tangents.flat_map(|c| {
        let angle = |right_angles: u8, sign: char| format!("{right_angles} * pi / 2 {sign} atan({c})");
        [([1.0, c], angle(0, '+')), ([c, 1.0], angle(1, '-')), ([-c, 1.0], angle(1, '+')), ([-1.0, c], angle(2, '-'))]
    });
    let mut turned = directions.cartesian_product([1.0, -1.0]).filter_map(|(([cos, sin], angle), sense)| {
        let t = [sum([-sin * sense, cos * sense]), sum([cos, sin])];
        front.arithmetic.region.range(&t[1]).ok().filter(|run| run.lo > 0)?;
        let range = front.arithmetic.region.of_quotient(&t[0], &t[1]).ok().filter(|it| it.abs().hi < 1)?;
        Some((format!("{sign} * ({angle} + {sense} * atan(x))"), words(&front, numbers.clone(), &t, range).ok()?))
    });
    let (function, words) = turned.next().context("its reduced argument is no such tangent")?;
    Ok(Some(Core::new(cut.core, function, words)))
}

/// A table's entries are for evenly spaced tangents, from 0 on. The kernel's first quotient chooses one.
fn tangent_in_table(front: &mut Front) -> Result<Option<f64>> {
    let program = front.program();
    let table = program.steps.iter().find_map(|(_, step)| match step {
        Step::Lookup { entries, index } => Some((entries.len() as u64, *index)),
        _ => None,
    });
    let Some((count, index)) = table else { return Ok(None) };
    if !has_one_entry(&mut front.ranges) {
        let is_quotient = |&place: &usize| operands_of(program, place, Operation::Div).is_some();
        let place = (0..index).find(is_quotient).context("no quotient chooses the table's entry")?;
        let quotient = front.number(place)?.varying()?.unrounded;
        let powers = [[-1, 1], [1, -1]].into_iter().find(|&it| quotient.equals(&Form::term(Span::of(1.0), it)));
        bail!(Undecided::Quotient { place, powers: powers.context("that quotient is not the arguments'")? });
    }
    front.fix(operands_of(program, index, Operation::ToBits).context("the table's index is no float")?[0])?;
    Ok(front.ranges.constant(index).map(|bits| (bits % count) as f64 / count as f64))
}
