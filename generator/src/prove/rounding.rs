//! Asks Gappa how far the roundings can take a value from its ideal one, which has none.
//!
//! The difference is exactly the sum of each rounding error times a weight, by the rule `ab - AB = (a - A) b + A (b - B)`.
//! In that form an error that a later step makes up for has a weight near zero.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::expression::{Atom, Form, Node, Rounding};
use super::piece::{End, Piece, coefficient};
use super::span::{Span, literal, real};
use super::tools;

/// In the units of the pieces' value.
pub struct Bounds {
    pub ideal: Span,
    /// Of the value from the ideal one, before any last rounding.
    pub error: Span,
    /// What is left of a rounding test's margin.
    pub margin: Option<Span>,
}

/// For pieces of one shape, on a part of their `t`.
pub fn bound(pieces: &[&Piece], t: &Span) -> Result<Bounds> {
    let mut script = Script { pieces, nodes: &pieces[0].nodes, parameters: Vec::new(), text: String::new() };
    let printed = tools::gappa(&script.write(t)?)?;
    let enclosure = |name: &str| {
        let line = printed.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" in ["));
        let ends = line.with_context(|| format!("Gappa found no bound for `{name}`: {printed}"))?;
        // A comment in braces follows each end, and has a comma of its own.
        let ends: String = ends.split(['{', '}']).step_by(2).collect();
        let (lo, hi) = ends.trim_end_matches(']').split_once(',').context("an interval has two ends")?;
        anyhow::Ok(tools::dyadic(lo.trim())?.hull(&tools::dyadic(hi.trim())?))
    };
    let margin = (pieces[0].end != End::Result).then(|| enclosure("margin")).transpose()?;
    Ok(Bounds { ideal: enclosure("ideal")?, error: enclosure("error")?, margin })
}

struct Script<'a> {
    pieces: &'a [&'a Piece],
    nodes: &'a [Node],
    /// The range of each constant that differs between the pieces.
    parameters: Vec<Span>,
    text: String,
}

impl Script<'_> {
    fn write(&mut self, t: &Span) -> Result<String> {
        let (piece, nodes) = (self.pieces[0], self.nodes);
        let coefficients = (0..nodes.len()).map(|place| self.coefficients(place)).collect_vec();
        self.text += "@rnd = float<53, ne>;\n";
        let live = needed(nodes, piece.value);
        for (place, node) in nodes.iter().enumerate() {
            let exact = sum(node, &coefficients[place], &|atom| Some(computed(atom)));
            match node.rounding {
                Rounding::Exact => writeln!(self.text, "v{place} = {exact};")?,
                _ if place == piece.value && piece.end == End::Result => writeln!(self.text, "v{place} = {exact};")?,
                Rounding::Nearest => writeln!(
                    self.text,
                    "z{place} = {exact};\nv{place} = rnd(z{place});\ne{place} = v{place} - z{place};"
                )?,
                Rounding::MayUnderflow => {
                    let least =
                        real(1.0) >> (1074 + self.pieces.iter().map(|it| it.nodes[place].scale).min().unwrap_or(0));
                    let lost = self.parameter(Span::between(-least.clone(), least));
                    writeln!(
                        self.text,
                        "z{place} = {exact};\nv{place} = rnd(z{place}) + {lost};\ne{place} = (rnd(z{place}) - z{place}) + {lost};"
                    )?;
                }
            }
            if live[place] {
                writeln!(self.text, "i{place} = {};", sum(node, &coefficients[place], &ideal))?;
            }
        }
        let errors = self.weighted_errors(&coefficients, &live)?;
        let value = piece.value;
        writeln!(self.text, "ideal = i{value} + 0;\nerror = {errors};")?;
        let mut goals = "ideal in ? /\\ error in ?".to_owned();
        if let End::Test { margin, inner } = piece.end {
            let in_units = |script: &mut Self, place: usize| {
                let units = script
                    .pieces
                    .iter()
                    .map(|it| Span::at(real(1.0) << (it.nodes[place].scale - it.nodes[value].scale)));
                script.parameter(units.reduce(|all, it| all.hull(&it)).expect("there is a piece"))
            };
            let whole = format!("{} * v{margin}", in_units(self, margin));
            let lost =
                inner.into_iter().flatten().map(|place| format!(" - {} * |e{place}|", in_units(self, place))).join("");
            writeln!(self.text, "margin = {whole}{lost};")?;
            goals += " /\\ margin in ?";
        }
        let range = |name: &str, span: &Span| format!("{name} in [{}, {}]", literal(&span.lo), literal(&span.hi));
        let parameters = self.parameters.iter().enumerate().map(|(index, span)| range(&format!("p{index}"), span));
        let hypotheses = [range("t", t)].into_iter().chain(parameters).join(" /\\ ");
        Ok(format!("{}{{ {hypotheses} -> {goals} }}\n", self.text))
    }

    fn parameter(&mut self, span: Span) -> String {
        if span.is_point() {
            return format!("({})", literal(&span.lo));
        }
        self.parameters.push(span);
        format!("p{}", self.parameters.len() - 1)
    }

    fn coefficients(&mut self, place: usize) -> Vec<String> {
        (0..self.nodes[place].terms.len()).map(|term| self.parameter(coefficient(self.pieces, place, term))).collect()
    }

    /// From the value backward, each node hands its weight on to its operands.
    fn weighted_errors(&mut self, coefficients: &[Vec<String>], live: &[bool]) -> Result<String> {
        let value = self.pieces[0].value;
        let mut shares: HashMap<Atom, Vec<String>> = HashMap::from([(Atom::Value(value), vec!["1".to_owned()])]);
        let mut errors = Vec::new();
        for (place, node) in self.nodes.iter().enumerate().rev().filter(|it| live[it.0]) {
            let own = shares.remove(&Atom::Value(place)).unwrap_or_default();
            writeln!(self.text, "w{place} = {};", if own.is_empty() { "0".to_owned() } else { own.join(" + ") })?;
            if node.rounding != Rounding::Exact && (place != value || self.pieces[0].end != End::Result) {
                let by_name = shares.remove(&Atom::Error(place)).unwrap_or_default();
                errors.push(format!("e{place} * ({})", [format!("w{place}")].into_iter().chain(by_name).join(" + ")));
            }
            let mut weight = format!("w{place}");
            if let Form::Quotient(divisor) = node.form {
                weight = format!("({weight} / {})", computed(divisor));
                shares.entry(divisor).or_default().push(format!("(-i{place} * {weight})"));
            }
            for (term, coefficient) in node.terms.iter().zip(&coefficients[place]) {
                for (index, &atom) in term.factors.iter().enumerate() {
                    let earlier = term.factors[..index].iter().map(|&it| ideal(it).unwrap_or_else(|| "0".to_owned()));
                    let others = earlier.chain(term.factors[index + 1..].iter().map(|&it| computed(it)));
                    shares
                        .entry(atom)
                        .or_default()
                        .push([weight.clone(), coefficient.clone()].into_iter().chain(others).join(" * "));
                }
            }
        }
        Ok(if errors.is_empty() { "t * 0".to_owned() } else { errors.join(" + ") })
    }
}

/// The nodes that `value` depends on.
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

fn computed(atom: Atom) -> String {
    match atom {
        Atom::T => "t".to_owned(),
        Atom::Value(place) => format!("v{place}"),
        Atom::Error(place) => format!("e{place}"),
    }
}

/// `None` for zero.
fn ideal(atom: Atom) -> Option<String> {
    match atom {
        Atom::T => Some("t".to_owned()),
        Atom::Value(place) => Some(format!("i{place}")),
        Atom::Error(_) => None,
    }
}

fn sum(node: &Node, coefficients: &[String], name: &dyn Fn(Atom) -> Option<String>) -> String {
    let products = node.terms.iter().zip(coefficients).filter_map(|(term, coefficient)| {
        let factors: Vec<_> = term.factors.iter().map(|&atom| name(atom)).collect::<Option<_>>()?;
        Some(if factors.is_empty() {
            coefficient.clone()
        } else {
            format!("{coefficient} * ({})", factors.join(" * "))
        })
    });
    let sum = Some(products.format(" + ").to_string()).filter(|it| !it.is_empty()).unwrap_or_else(|| "0".to_owned());
    match node.form {
        Form::Sum => sum,
        Form::Quotient(divisor) => format!("({sum}) / {}", name(divisor).unwrap_or_else(|| "0".to_owned())),
        Form::Magnitude => format!("|{sum}|"),
    }
}
