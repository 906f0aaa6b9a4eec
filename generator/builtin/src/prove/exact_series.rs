//! A function's power series, which is the integral of that of its derivative.

use anyhow::{Result, bail, ensure};
use model::definition::formula::{Node, Operator};
use model::definition::{Formula, Oracle};
use rug::Float;
use rug::float::Round::{Down, Up};

use super::identity::Enclosed;
use super::series::Series;
use super::span::{PRECISION, Span};

pub struct ExactSeries<'a> {
    pub function: &'a Enclosed,
    derivative: Node,
}

impl<'a> ExactSeries<'a> {
    pub fn new(function: &'a Enclosed) -> Result<Self> {
        let derivative = Formula::parse(&format!("derivative({})", function.text), &["x".to_owned()])?.rewritten;
        Ok(Self { function, derivative })
    }

    /// At `centre` plus `rate` times the series' argument.
    pub fn at<const DEGREE: usize>(&self, centre: &Span, rate: &Span) -> Result<Series<DEGREE>> {
        let [first, end] = [centre, &(centre + rate)].map(|x| self.function.roughly_on(x));
        let (first, end) = (first?, end?);
        ensure!([&first, &end].iter().all(|it| it.width().is_finite()), "the function is not finite");
        let slope = value(&self.derivative, &Series::line(centre, rate))?;
        let series = slope.scaled(rate).integral().plus(&Series::constant(&first));
        assert!(series.on(&Span::of(1.0)).meet(&end).is_some(), "the series of {} is wrong", self.function.text);
        Ok(series)
    }
}

fn value<const DEGREE: usize>(node: &Node, x: &Series<DEGREE>) -> Result<Series<DEGREE>> {
    let both = |[a, b]: &[Node; 2]| anyhow::Ok((value(a, x)?, value(b, x)?));
    let root = |square: Series<DEGREE>| square.sqrt(&square.range());
    let sign = |of: &Series<DEGREE>| of.range().over(&of.range().abs()).map(|it| Span::of(it.hi.to_f64().signum()));
    Ok(match node {
        Node::Argument(_) => x.clone(),
        Node::Pi => Series::constant(&Span::pi()),
        Node::Number(text) => {
            let end = |direction| anyhow::Ok(Float::with_val_round(PRECISION, Float::parse(text)?, direction).0);
            Series::constant(&Span { lo: end(Down)?, hi: end(Up)? })
        }
        Node::Negated(operand) => value(operand, x)?.negated(),
        Node::Choice { parts, .. } => {
            let is_less = sign(&value(&parts[0], x)?.plus(&value(&parts[1], x)?.negated()))?.lo < 0;
            value(&parts[if is_less { 2 } else { 3 }], x)?
        }
        Node::Operation(Operator::Power, parts) if parts[1].is_number(2.0) => {
            value(&parts[0], x).map(|it| it.times(&it))?
        }
        Node::Operation(operator, parts) => match (operator, both(parts)?) {
            (Operator::Add, (a, b)) => a.plus(&b),
            (Operator::Subtract, (a, b)) => a.plus(&b.negated()),
            (Operator::Multiply, (a, b)) => a.times(&b),
            (Operator::Divide, (a, b)) => a.over(&b, &b.range())?,
            (Operator::Hypot, (a, b)) => root(a.times(&a).plus(&b.times(&b)))?,
            _ => bail!("an operator in its derivative has no series"),
        },
        Node::Call(function, operand) => match (function, value(operand, x)?) {
            (Oracle::Sqrt, operand) => root(operand)?,
            (Oracle::Rsqrt, operand) => {
                let root = root(operand)?;
                Series::constant(&Span::of(1.0)).over(&root, &root.range())?
            }
            (Oracle::Fabs, operand) => operand.scaled(&sign(&operand)?),
            (_, operand) => operand.passed_to(|order, at| derivative(*function, order, at))?,
        },
        Node::Derivative(..) => unreachable!("derivatives are worked out first"),
    })
}

/// Of a cube root's reciprocal, and of the functions whose derivatives repeat.
fn derivative(function: Oracle, order: usize, at: &Span) -> Result<Span> {
    let exp = |at: &Span| {
        let end = |end: &Float, direction| Float::with_val_round(PRECISION, end.exp_ref(), direction).0;
        Span { lo: end(&at.lo, Down), hi: end(&at.hi, Up) }
    };
    let phase = order + usize::from(matches!(function, Oracle::Cos | Oracle::Cosh));
    let turned = |turns: usize, value: Span| if turns.is_multiple_of(2) { value } else { -&value };
    Ok(match function {
        Oracle::Exp => exp(at),
        Oracle::Rcbrt => {
            let end = |end: &Float, direction| Float::with_val_round(PRECISION, end.cbrt_ref(), direction).0;
            let value = Span::of(1.0).over(&Span { lo: end(&at.lo, Down), hi: end(&at.hi, Up) })?;
            (0..order)
                .try_fold(value, |it, step| (&it * &Span::of(-1.0 - 3.0 * step as f64)).over(&(at * &Span::of(3.0))))?
        }
        Oracle::Sinh | Oracle::Cosh => (&exp(at) - &turned(phase, exp(&-at))).ldexp(-1),
        Oracle::Sin | Oracle::Cos if !at.is_point() => Span::of_ends([-1.0, 1.0]),
        Oracle::Sin | Oracle::Cos => {
            let end = |direction| match phase % 2 {
                0 => Float::with_val_round(PRECISION, at.lo.sin_ref(), direction).0,
                _ => Float::with_val_round(PRECISION, at.lo.cos_ref(), direction).0,
            };
            turned(phase / 2, Span { lo: end(Down), hi: end(Up) })
        }
        _ => bail!("`{function}` in its derivative has no series"),
    })
}
