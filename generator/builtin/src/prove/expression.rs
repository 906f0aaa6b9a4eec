//! What a kernel computes on one piece, as a formula in the reduced argument `t` with every rounding in its place.
//!
//! Constants are folded, and powers of two are taken out, so that many pieces have a formula of the same shape.

use anyhow::Result;
use rug::Float;

use super::span::{Span, real};

/// The exponent of the least subnormal number.
pub const LEAST_BIT: i32 = -1074;

/// `slope * x + intercept`.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub slope: Float,
    pub intercept: Float,
}

impl Line {
    pub fn input() -> Self {
        Self { slope: real(1.0), intercept: real(0.0) }
    }

    pub fn on(&self, x: &Span) -> Span {
        &(x * &Span::at(self.slope.clone())) + &Span::at(self.intercept.clone())
    }

    /// `k`, `c` and `s`, where it is `t` at `x = c + s t = s (k + t)`.
    pub fn inverse(&self) -> Result<[Span; 3]> {
        let (slope, k) = (Span::at(self.slope.clone()), Span::at(-self.intercept.clone()));
        Ok([k.clone(), k.over(&slope)?, Span::of(1.0).over(&slope)?])
    }
}

/// A node's value, or what its rounding added to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atom {
    T,
    Value(usize),
    Error(usize),
}

/// A coefficient times up to two atoms.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub coefficient: Float,
    pub factors: Vec<Atom>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Sum,
    /// The sum over an atom.
    Quotient(Atom),
    /// The magnitude of the sum.
    Magnitude,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Exact,
    /// To 53 bits.
    Nearest,
    /// Or else to a subnormal number.
    MayUnderflow,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub terms: Vec<Term>,
    pub form: Form,
    pub rounding: Rounding,
    /// The kernel's own number is `2^scale` times the node's.
    pub scale: i32,
}

/// What two formulas must share for one proof to serve both.
pub type Shape = Vec<(Vec<Vec<Atom>>, Form, Rounding)>;

pub fn shape(nodes: &[Node]) -> Shape {
    let factors = |node: &Node| node.terms.iter().map(|term| term.factors.clone()).collect();
    nodes.iter().map(|node| (factors(node), node.form, node.rounding)).collect()
}

/// Whether each node is one that `value` depends on.
pub fn needed(nodes: &[Node], value: usize) -> Vec<bool> {
    let mut live = vec![false; nodes.len()];
    live[value] = true;
    for (place, node) in nodes.iter().enumerate().rev() {
        let divisor = if let Form::Quotient(divisor) = node.form { Some(divisor) } else { None };
        for atom in node.terms.iter().flat_map(|term| term.factors.iter().copied()).chain(divisor) {
            if let Atom::Value(operand) | Atom::Error(operand) = atom {
                live[operand] |= live[place];
            }
        }
    }
    live
}
