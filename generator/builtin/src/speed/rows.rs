//! Softmax and its relatives, on as many rows as fill a tensor.

use bytemuck::{cast_slice, cast_slice_mut};
use measure::inputs::Random;
use model::catalog::Tier;
use model::number::Type;
use model::speed::plan::PLAN;
use model::speed::record::{Case, Inputs, ROW_LENGTHS, TENSOR};
use ulpwise::row;

use super::contender::{self, Contender};
use super::inputs;

pub fn cases() -> impl Iterator<Item = Case> {
    let case = |function, length| Case::new(function, Type::F32, contender::widest(), Inputs::Ordinary, length);
    PLAN.groups["row"].functions.iter().flat_map(move |&function| ROW_LENGTHS.map(|length| case(function, length)))
}

pub fn scores(case: &Case) -> Vec<f32> {
    let (mut random, spread) = (Random::seeded(&case.function), PLAN.ordinary_inputs(case.function, 0));
    (0..TENSOR / case.length * case.length).map(|_| inputs::ordinary(spread, &mut random) as f32).collect()
}

/// One call for each row.
pub fn ours(case: &Case) -> Contender {
    let length = case.length;
    let each = |function: fn(&[f32], &mut [f32]), results_per_row: usize| {
        let call = move |arguments: &[&[u8]], results: &mut [&mut [u8]]| {
            let rows =
                cast_slice(arguments[0]).chunks(length).zip(cast_slice_mut(results[0]).chunks_mut(results_per_row));
            rows.for_each(|(scores, results)| function(scores, results));
        };
        contender::ours(case.mode, Tier::Accurate, Box::new(call))
    };
    match &*case.function {
        "softmax" => each(row::softmax, length),
        "log_softmax" => each(row::log_softmax, length),
        "log_sum_exp" => each(|scores, result| result[0] = row::log_sum_exp(scores), 1),
        other => unreachable!("`{other}` is in the group of row functions"),
    }
}
