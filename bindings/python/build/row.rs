//! Softmax and its relatives, which are not in the catalog.

use crate::Ufunc;

const OF_EACH_SCORE: &str = "float32, float64: at most 5 ULP.\nfloat16, bfloat16: at most 0.501 ULP.";
const OF_THE_SUM: &str =
    "It is the largest score plus a term that is within 5 ULP, rounded once. In 16 bits the term is a float32.";

pub fn ufuncs() -> Vec<Ufunc> {
    vec![
        ufunc("softmax", "Row", "exp(x) / sum(exp(x)). A score of -inf gives 0, even if all are -inf.", OF_EACH_SCORE),
        ufunc(
            "log_softmax",
            "Row",
            "x - log(sum(exp(x))). A score of -inf gives -inf, even if all are -inf.",
            OF_EACH_SCORE,
        ),
        ufunc("log_sum_exp", "Reduction", "log(sum(exp(x))). It is -inf for no scores.", OF_THE_SUM),
    ]
}

fn ufunc(name: &'static str, shape: &'static str, summary: &str, promise: &str) -> Ufunc {
    let loops = ["F16", "Bf16", "F32", "F64"].map(|operand| {
        let symbol = format!("ulpwise_c::ulpwise_row_{name}_{}", operand.to_lowercase());
        let body = match shape {
            "Row" => format!("{symbol}(p[0].cast(), p[1].cast(), len)"),
            _ => format!("*p[1].cast() = {symbol}(p[0].cast(), len)"),
        };
        format!("Loop {{ operands: &[Operand::{operand}; 2], arguments: 1, run: |p, len| unsafe {{ {body} }} }}")
    });
    let heading = "Promise\n-------\nThe error is in ULP, units in the last place of the exact result.";
    let doc = format!("{summary}\n\nIt works along the last axis, or that of `axis=`.\n\n{heading}\n\n{promise}");
    Ufunc { name, doc, shape, loops: loops.into() }
}
