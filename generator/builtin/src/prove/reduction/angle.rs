//! The reduction of `atan2(y, x)`. Turned back by `k pi / 4`, the point `(x, |y|)` has the tangent `t`. If it then lies to
//! the right of the origin, its angle is `k pi / 4 + atan t`.

use std::f64::consts::{FRAC_PI_2, PI};

use anyhow::{Context, Result, ensure};
use model::number::{Interval, Type};
use ulpwise::registry::Program;

use super::cut::{Core, Path, words};
use super::form::Form;
use super::front::Front;
use super::number::Number;
use super::plane::on_every_patch;
use crate::prove::identity::Enclosed;
use crate::prove::span::Span;

/// A multiple of the cosine and the sine of each `k pi / 4`.
const DIRECTIONS: [[f64; 2]; 5] = [[1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [-1.0, 1.0], [-1.0, 0.0]];

pub fn cores(program: &Program, function: &str, inputs: Interval) -> Result<Vec<Core>> {
    ensure!(function == "atan2" && inputs == Interval::finite(Type::F64), "that reduction is for all of `atan2`");
    Ok(on_every_patch(program, core)?.into_iter().flatten().collect())
}

/// `None` on an axis, where the result must be the correctly rounded one.
fn core(mut front: Front) -> Result<Option<Core>> {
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
    let (program, numbers) = Path::new(&mut front)?.cut(&mut front)?;
    let [y, x] = [0, 1].map(|it| front.arguments()[it].clone().varying().map(|it| it.form));
    let (y, x) = (y?.scaled(&Span::of(sign)), x?);
    let sum = |[a, b]: [f64; 2]| -> Form { &x.scaled(&Span::of(a)) + &y.scaled(&Span::of(b)) };
    let turned = DIRECTIONS.into_iter().enumerate().filter_map(|(k, [cos, sin])| {
        let t = [sum([-sin, cos]), sum([cos, sin])];
        let range = front.arithmetic.region.of_quotient(&t[0], &t[1]).ok()?;
        let is_right = front.arithmetic.region.range(&t[1]).ok()?.lo > 0;
        Some((k, words(&front, numbers.clone(), &t, range).ok().filter(|_| is_right)?))
    });
    let (k, words) = turned.into_iter().next().context("its reduced argument is no such tangent")?;
    Ok(Some(Core { program, function: Enclosed::of_x(format!("{sign} * ({k} * pi / 4 + atan(x))"))?, words }))
}
