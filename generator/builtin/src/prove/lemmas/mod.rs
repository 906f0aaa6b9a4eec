//! When a sum needs no rounding. Gappa proves each lemma once, from its file here, and these functions say where it applies.
//!
//! A sum is given as its products, each of one or two floats.

use anyhow::{Context, Result};
use itertools::Itertools;
use rug::Float;

use super::expression::{Atom, LEAST_BIT, Node, Term};
use super::span::{Span, binade, real};
use super::tools;
use super::value::{Value, is_same};

macro_rules! scripts {
    ($($name:literal),*) => { [$(($name, include_str!(concat!($name, ".gappa")))),*] };
}

const SCRIPTS: [(&str, &str); 5] = scripts!("absorption", "exact_product", "exact_sum", "few_bits", "near_difference");

/// What the lemmas say of a rounded node.
#[derive(Clone, Default)]
pub struct Facts {
    /// Its rounding error is a float.
    pub has_exact_error: bool,
    /// The addends whose difference from it is a float.
    pub near: Vec<Vec<Term>>,
}

pub fn prove() -> Result<()> {
    let prove = |(name, script)| tools::gappa(script).map(drop).with_context(|| format!("the lemma `{name}` fails"));
    SCRIPTS.into_iter().try_for_each(prove)
}

/// By `few_bits`, for a multiple of `2^last_bit`.
pub fn has_few_bits(magnitude: &Float, last_bit: i32) -> bool {
    binade(magnitude) < last_bit + 53
}

/// By `exact_sum`, or by `exact_product` where nothing underflows.
pub fn has_exact_error(products: &[Vec<Value>], last_bit: i32) -> bool {
    products.iter().all(|product| product.len() == 1) || products.len() == 1 && last_bit >= LEAST_BIT
}

/// The addends whose difference from the rounded sum is a float, by `exact_sum` or `near_difference`.
pub fn near_addends(products: &[Vec<Value>]) -> impl Iterator<Item = &Vec<Value>> {
    let is_near = |&(own, other): &(&Vec<Value>, &Vec<Value>)| {
        let [addend] = &own[..] else { return false };
        let most = other.iter().fold(Span::of(1.0), |it, factor| &it * &Span::of(factor.magnitudes[1])).hi;
        let is_multiple = addend.last_bit >= binade(&most) - 52 || most <= addend.magnitudes[0];
        let is_small_share = |(same, share): (&Value, &Value)| is_same(same, addend) && share.magnitudes[1] <= 0.5;
        match &other[..] {
            [p, q] => most << 1 <= addend.magnitudes[0] || [(p, q), (q, p)].into_iter().any(is_small_share),
            _ => is_multiple,
        }
    };
    products.iter().tuple_combinations().flat_map(|(a, b)| [(a, b), (b, a)]).filter(is_near).map(|it| it.0)
}

/// Whether a sum is one that the facts show to be a float. It is `flat` once its operands' own terms have cancelled.
pub fn is_exact(terms: &[Term], flat: Option<&[Term]>, nodes: &[Node], facts: &[Facts]) -> bool {
    // Plus or minus the kernel's own number.
    let is_unit = |coefficient: &Float, place: usize| *coefficient.as_abs() == real(1.0) << nodes[place].scale;
    if let Some([Term { coefficient, factors }]) = flat
        && let [Atom::Error(place)] = factors[..]
    {
        return facts[place].has_exact_error && is_unit(coefficient, place);
    }
    terms.iter().enumerate().any(|(index, term)| {
        let &[Atom::Value(place)] = &term.factors[..] else { return false };
        let sign = if term.coefficient < 0 { 1 } else { -1 };
        let rest = terms.iter().enumerate().filter(|it| it.0 != index);
        let rest = rest.map(|(_, it)| Term { coefficient: it.coefficient.clone() * sign, factors: it.factors.clone() });
        let is_rest = |addend: &Vec<Term>| rest.clone().eq(addend.iter().cloned());
        is_unit(&term.coefficient, place) && facts[place].near.iter().any(is_rest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs Gappa"]
    fn each_lemma_is_proved_and_fails_with_a_weaker_hypothesis() {
        prove().unwrap();
        let weakenings = [
            ("0x0.7f", "0x0.8f"),
            ("|a| <= 1b53", "|a| <= 1b55"),
            ("@FIX(a, 0)", "@FIX(a, -1)"),
            ("|z| <= 1b53", "|z| <= 1b54"),
            ("-0.5, 0.5", "-0.5, 1.5"),
        ];
        for ((name, script), (strong, weak)) in SCRIPTS.into_iter().zip(weakenings) {
            assert!(tools::gappa(&script.replace(strong, weak)).is_err(), "{name}");
        }
    }

    #[test]
    #[ignore = "needs Gappa"]
    fn a_false_hint_or_a_contradiction_proves_nothing() {
        assert!(tools::gappa("{ x in [1, 2] -> x * 2 - x in ? } x * 2 - x -> x + 1;").is_err());
        assert!(tools::gappa("{ x in [1, 2] /\\ x in [3, 4] -> x * 2 in ? }").is_err());
    }
}
