//! What a kernel computes on one piece, as a formula in the reduced argument `t` with every rounding in its place.
//!
//! Constants are folded, and powers of two are taken out, so that many pieces have a formula of the same shape.

use rug::Float;

/// A node's value, or what its rounding added to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atom {
    T,
    Value(usize),
    Error(usize),
}

/// A coefficient times up to two atoms.
#[derive(Clone, Debug)]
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

#[derive(Clone, Debug)]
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
