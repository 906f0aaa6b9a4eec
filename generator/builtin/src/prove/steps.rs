//! What the steps of a recording mean.

use ulpwise::registry::{Operation, Program, Step};

pub fn operands_of(program: &Program, place: usize, wanted: Operation) -> Option<&[usize]> {
    match &program.steps[place].1 {
        Step::Apply(operation, operands) if *operation == wanted => Some(operands),
        _ => None,
    }
}

/// The mask of a selection or a patch, and the steps that it stands for where that is true and false.
pub fn choice(program: &Program, place: usize) -> Option<[usize; 3]> {
    match &program.steps[place].1 {
        Step::Apply(Operation::Select, operands) => operands[..].try_into().ok(),
        &Step::Part { patch, place } => match &program.steps[patch].1 {
            Step::Patch { mask, usual, rare } => Some([*mask, rare[place], usual[place]]),
            _ => None,
        },
        _ => None,
    }
}

/// What an operation on floats gives for these operands, of which it may use fewer.
pub fn operate(operation: Operation, [a, b, c]: [f64; 3]) -> f64 {
    use Operation::*;
    match operation {
        Add => a + b,
        Sub => a - b,
        Mul => a * b,
        Div => a / b,
        MulAdd => a.mul_add(b, c),
        Neg => -a,
        Abs => a.abs(),
        Copysign => a.copysign(b),
        Round => a.round_ties_even(),
        Floor => a.floor(),
        Sqrt => a.sqrt(),
        _ => a,
    }
}
