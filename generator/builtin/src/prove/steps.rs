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

/// The steps that one reads. A patch is read only through a [choice].
pub fn operands(step: &Step) -> &[usize] {
    match step {
        Step::Apply(_, operands) => operands,
        Step::Lookup { index, .. } => std::slice::from_ref(index),
        _ => &[],
    }
}

/// Whether the result depends on each step. `taken` gives the outcome of a mask, if only one counts.
pub fn read_steps(program: &Program, mut taken: impl FnMut(usize) -> Option<bool>) -> Vec<bool> {
    let mut is_read = vec![false; program.steps.len()];
    is_read[program.results[0]] = true;
    for (place, (_, step)) in program.steps.iter().enumerate().rev() {
        match choice(program, place) {
            _ if !is_read[place] => {}
            Some([mask, if_true, if_false]) => {
                let outcome = taken(mask);
                is_read[mask] = true;
                is_read[if_true] |= outcome != Some(false);
                is_read[if_false] |= outcome != Some(true);
            }
            None => operands(step).iter().for_each(|&it| is_read[it] = true),
        }
    }
    is_read
}

/// Its results with each operand at either end of its range.
pub fn corners(operation: Operation, ranges: &[[f64; 2]]) -> [f64; 8] {
    let end = |corner: usize, operand: usize| ranges.get(operand).map_or(0.0, |ends| ends[corner >> operand & 1]);
    std::array::from_fn(|corner| operate(operation, [0, 1, 2].map(|operand| end(corner, operand))))
}
