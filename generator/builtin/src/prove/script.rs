//! One script for Gappa: some formulas, the ranges that it may assume, and what it is to show.

use std::fmt::{self, Display};

use anyhow::Result;
use itertools::Itertools;

use super::span::{Span, literal};
use super::tools;

/// A numbered quantity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name(pub usize);

impl Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "q{}", self.0)
    }
}

#[derive(Default)]
pub struct Script {
    definitions: Vec<String>,
    hypotheses: Vec<String>,
    goals: Vec<String>,
    asked: Vec<Name>,
}

impl Script {
    pub fn define(&mut self, name: impl Display, formula: &str) {
        self.definitions.push(format!("{name} = {formula};"));
    }

    pub fn assume(&mut self, name: impl Display, range: &Span) {
        self.hypotheses.push(within(name, range));
    }

    pub fn require(&mut self, formula: impl Display, range: &Span) {
        self.goals.push(within(formula, range));
    }

    /// For the narrowest range that Gappa can show.
    pub fn ask(&mut self, name: Name) {
        self.asked.push(name);
    }

    /// As a formula. A coefficient that is not one number becomes a variable.
    pub fn product(&mut self, coefficient: &Span, factors: &[Name]) -> String {
        let names = factors.iter().join(" * ");
        let coefficient = match coefficient {
            _ if *coefficient == Span::of(1.0) && !factors.is_empty() => return format!("({names})"),
            _ if coefficient.is_point() => format!("({})", literal(&coefficient.lo)),
            _ => {
                let name = format!("c{}", self.hypotheses.len());
                self.assume(&name, coefficient);
                name
            }
        };
        if factors.is_empty() { coefficient } else { format!("{coefficient} * ({names})") }
    }

    /// Proves all that is required, and returns the ranges that were asked for.
    pub fn prove(mut self) -> Result<Vec<(Name, Span)>> {
        // Gappa knows an expression by one name only, so each result is made unlike all the others.
        for name in self.asked.clone() {
            self.assume(format_args!("zero_{name}"), &Span::of(0.0));
            self.define(format_args!("result_{name}"), &format!("{name} + zero_{name}"));
            self.goals.push(format!("result_{name} in ?"));
        }
        let Self { definitions, hypotheses, goals, asked } = self;
        if goals.is_empty() {
            return Ok(Vec::new());
        }
        let statement = [hypotheses, goals].iter().filter(|it| !it.is_empty()).map(|it| it.join(" /\\ ")).join(" -> ");
        let proved = tools::gappa(&format!("{}\n{{ {statement} }}\n", definitions.join("\n")))?;
        asked.into_iter().map(|name| Ok((name, proved.of(&format!("result_{name}"))?))).collect()
    }
}

fn within(formula: impl Display, range: &Span) -> String {
    format!("{formula} in [{}, {}]", literal(&range.lo), literal(&range.hi))
}
