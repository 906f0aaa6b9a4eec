//! A formula as a tree.

use crate::definition::named::Oracle;

#[derive(Clone)]
pub enum Node {
    Argument(usize),
    /// A decimal, which is taken exactly.
    Number(String),
    Pi,
    Negated(Box<Self>),
    Call(Oracle, Box<Self>),
    Operation(Operator, Box<[Self; 2]>),
    /// The third if the first is less than the second, or perhaps equal to it, and otherwise the fourth.
    Choice {
        or_equal: bool,
        parts: Box<[Self; 4]>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Max,
    Min,
    Hypot,
    Atan2,
    LogAddExp,
}

impl Node {
    pub fn call(function: Oracle, operand: Self) -> Self {
        Self::Call(function, Box::new(operand))
    }

    pub fn operation(operator: Operator, left: Self, right: Self) -> Self {
        Self::Operation(operator, Box::new([left, right]))
    }

    pub fn number(value: u32) -> Self {
        Self::Number(value.to_string())
    }

    pub fn is_number(&self, value: f64) -> bool {
        // A longer decimal may only round to it.
        matches!(self, Self::Number(text) if text.len() < 10 && text.parse() == Ok(value))
    }

    /// Itself, and all that it is made of.
    pub fn nodes(&self) -> Vec<&Self> {
        let parts = match self {
            Self::Argument(_) | Self::Number(_) | Self::Pi => &[],
            Self::Negated(operand) | Self::Call(_, operand) => std::slice::from_ref(&**operand),
            Self::Operation(_, operands) => &operands[..],
            Self::Choice { parts, .. } => &parts[..],
        };
        parts.iter().flat_map(Self::nodes).chain([self]).collect()
    }
}
