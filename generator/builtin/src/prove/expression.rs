//! What a kernel computes on one piece, as a formula in the reduced argument `t` with every rounding in its place.
//!
//! Constants are folded, and powers of two are taken out, so that many pieces have a formula of the same shape.

use anyhow::Result;
use rug::Float;
use serde::Deserialize;

use super::span::{Span, real};

/// The exponent of the least subnormal number.
pub const LEAST_BIT: i32 = -1074;

/// The last bit of a number that is no multiple of any power of two, as far as is known.
pub const NO_BIT: i32 = i32::MIN / 4;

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

/// A bound of `relative * |t| + absolute`.
#[derive(Clone, Debug)]
pub struct Allowance {
    pub relative: Float,
    pub absolute: Float,
}

impl Allowance {
    pub fn on(&self, t: &Span) -> Span {
        Span::within((&(&t.most() * &Span::at(self.relative.clone())) + &Span::at(self.absolute.clone())).hi)
    }

    pub fn widen(&mut self, other: &Self) {
        self.relative.max_mut(&other.relative);
        self.absolute.max_mut(&other.absolute);
    }
}

/// A real number `t`, which a program is given as its two arguments.
#[derive(Clone, Debug)]
pub struct Words {
    pub t: Span,
    /// From `t`, of the number that was rounded to give the first word.
    pub drift: Allowance,
    /// From `t`, of their sum.
    pub slip: Allowance,
}

impl Words {
    /// The ends of the first word.
    pub fn first(&self) -> [f64; 2] {
        let [lo, hi] = [&self.t.lo, &self.t.hi].map(|end| Span::at(end.clone())).map(|it| &it + &self.drift.on(&it));
        [lo.lo.to_f64(), hi.hi.to_f64()]
    }

    /// What `t` may be where the first word has these ends. The drift is under half of `t`, but for its absolute part.
    pub fn t_where(&self, ends: [f64; 2]) -> Span {
        let Span { lo, hi } = Span::rounding_to(ends);
        let [lo, hi] = [lo, hi].map(Span::at).map(|end| &end + &self.drift.on(&end).ldexp(1));
        let t = lo.hull(&hi);
        t.meet(&self.t).unwrap_or(t)
    }

    /// The ends of the second word there.
    pub fn second_where(&self, first: [f64; 2]) -> [f64; 2] {
        let (t, size) = (self.t_where(first), first[0].abs().max(first[1].abs()));
        (&(&self.drift.on(&t) + &self.slip.on(&t)) + &Span::within(real(size.next_up() - size))).ends()
    }
}

/// A claim about a function's value in two words.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tolerance {
    /// The error of their sum is at most these shares of the sum and of the second word, together.
    pub of_sum: f64,
    pub of_second_word: f64,
    /// The largest share of the sum that the second word may be.
    pub second_word: f64,
}

impl Tolerance {
    /// It holds if this is at most 1.
    pub fn share_taken(&self, error: &Span, sum: &Span, second_word: &Span) -> f64 {
        let of = |share: f64, size: &Span| &Span::of(share) * &size.least();
        let allowed = &of(self.of_sum, sum) + &of(self.of_second_word, second_word);
        error.share_of(&allowed).max(second_word.share_of(&of(self.second_word, sum)))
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
    /// Its square root.
    Root,
    /// Any number within the sum of the terms' magnitudes. Like a rounding error, it is no part of the ideal value.
    Deviation,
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
    /// The node's is a multiple of `2^last_bit`.
    pub last_bit: i32,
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
