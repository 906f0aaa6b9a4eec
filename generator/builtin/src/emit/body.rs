//! A recorded kernel's statements. A step is printed where it is first needed, so a rare path holds its own work, and
//! what nothing needs is left out.

use std::collections::HashMap;

use itertools::Itertools;
use ulpwise::registry::{Kind, Step};

use super::spelling::{Notation, Spelling};
use super::{Item, Tables};

/// A longer expression gets a name, even if it is used once.
const LONGEST_UNNAMED: usize = 40;

pub struct Body<'a> {
    spelling: Spelling,
    item: &'a Item,
    tables: &'a mut Tables,
    uses: Vec<usize>,
    /// The variables in scope, by step. A patch has several.
    names: HashMap<usize, Vec<String>>,
    variables: usize,
    depth: usize,
    text: String,
}

struct Expression {
    text: String,
    needs_brackets: bool,
}

impl Expression {
    fn plain(text: String) -> Self {
        Self { text, needs_brackets: false }
    }

    fn bracketed(&self) -> String {
        if self.needs_brackets { format!("({})", self.text) } else { self.text.clone() }
    }
}

impl<'a> Body<'a> {
    pub fn new(spelling: Spelling, item: &'a Item, tables: &'a mut Tables) -> Self {
        let mut uses = vec![0; item.program.steps.len()];
        item.program.results.iter().for_each(|&result| uses[result] += 1);
        for (place, (_, step)) in item.program.steps.iter().enumerate().rev() {
            if uses[place] > 0 {
                operands(step).into_iter().for_each(|operand| uses[operand] += 1);
            }
        }
        Self { spelling, item, tables, uses, names: HashMap::new(), variables: 0, depth: 1, text: String::new() }
    }

    /// The statements, and an expression for each result.
    pub fn finish(mut self) -> (String, Vec<String>) {
        let results = self.texts(&self.item.program.results);
        (self.text, results)
    }

    fn texts(&mut self, places: &[usize]) -> Vec<String> {
        places.iter().map(|&place| self.value(place).text).collect()
    }

    fn value(&mut self, place: usize) -> Expression {
        if let Some(names) = self.names.get(&place) {
            return Expression::plain(names[0].clone());
        }
        let (kind, ref step) = self.item.program.steps[place];
        let spelling = self.spelling.of(kind);
        let expression = match *step {
            Step::Argument(index) => return Expression::plain(self.item.arguments[index].clone()),
            Step::Constant(bits) if matches!(kind, Kind::Bits(_)) => return Expression::plain(spelling.word(bits)),
            Step::Constant(bits) => return Expression::plain(spelling.number(bits)),
            Step::Part { patch, place } => return Expression::plain(self.patch(patch)[place].clone()),
            Step::Patch { .. } => unreachable!("only its parts are values"),
            Step::Apply(operation, ref operands) => self.apply(spelling.notation(operation, kind), operands),
            Step::Lookup { ref entries, index } => self.lookup(spelling, entries, index),
        };
        if self.uses[place] == 1 && expression.text.len() <= LONGEST_UNNAMED {
            return expression;
        }
        let name = self.declare("const ", kind, &expression.text);
        self.names.insert(place, vec![name.clone()]);
        Expression::plain(name)
    }

    fn apply(&mut self, notation: Notation, operands: &[usize]) -> Expression {
        let operands = operands.iter().map(|&operand| self.value(operand)).collect_vec();
        let operand = |index: usize| operands[index].bracketed();
        let compound = |text| Expression { text, needs_brackets: true };
        match notation {
            Notation::Call(name) => {
                Expression::plain(format!("{name}({})", operands.iter().map(|it| &it.text).join(", ")))
            }
            Notation::Prefix(sign) if operand(0).starts_with(sign) => {
                Expression::plain(format!("{sign}({})", operand(0)))
            }
            Notation::Prefix(sign) => Expression::plain(format!("{sign}{}", operand(0))),
            Notation::Infix(sign) => compound(format!("{} {sign} {}", operand(0), operand(1))),
            Notation::Conditional => compound(format!("{} ? {} : {}", operand(0), operand(1), operand(2))),
        }
    }

    fn lookup(&mut self, spelling: Spelling, entries: &[u64], index: usize) -> Expression {
        // An infinity has no literal, so a table with one holds bit patterns.
        let is_finite = entries.iter().all(|&bits| spelling.ty.value(bits).is_finite());
        let table = self.table(entries, if is_finite { Kind::Float } else { Kind::Bits }(spelling.ty.width()));
        let entry = format!("{table}[{} & {}]", self.value(index).bracketed(), entries.len() - 1);
        Expression::plain(if is_finite { entry } else { format!("{}({entry})", spelling.with_bits()) })
    }

    fn table(&mut self, entries: &[u64], kind: Kind) -> String {
        if let Some((_, name)) = self.tables.named.iter().find(|(old, _)| old == entries) {
            return name.clone();
        }
        let spelling = self.spelling.of(kind);
        let name = format!("ulpwise_{}_{}_table{}", self.item.function, self.item.ty, self.tables.pending.len() + 1);
        let taken = |name: &String| self.tables.named.iter().any(|(_, old)| old == name);
        let name =
            if taken(&name) { name.replacen("ulpwise", &format!("ulpwise_{}", self.item.tier), 1) } else { name };
        let entry =
            |&bits: &u64| if matches!(kind, Kind::Float(_)) { spelling.number(bits) } else { spelling.word(bits) };
        let lines = entries.chunks(4).map(|line| format!("    {},\n", line.iter().map(entry).join(", "))).join("");
        let head = format!("{} {} {name}[{}]", spelling.table_qualifiers(), spelling.type_of(kind), entries.len());
        self.tables.pending.push(format!("{head} = {{\n{lines}}};\n"));
        self.tables.named.push((entries.to_vec(), name.clone()));
        name
    }

    /// The variables that hold its parts.
    fn patch(&mut self, place: usize) -> Vec<String> {
        if let Some(names) = self.names.get(&place) {
            return names.clone();
        }
        let (kind, Step::Patch { mask, usual, rare }) = &self.item.program.steps[place] else {
            unreachable!("a part's")
        };
        let names = self.texts(usual).iter().map(|usual| self.declare("", *kind, usual)).collect_vec();
        let mask = self.value(*mask).text;
        self.line(&format!("if ({mask}) {{ // The rare path."));
        let outside = self.names.clone();
        self.depth += 1;
        for (name, rare) in names.iter().zip(self.texts(rare)) {
            self.line(&format!("{name} = {rare};"));
        }
        self.depth -= 1;
        self.line("}");
        self.names = outside;
        self.names.insert(place, names.clone());
        names
    }

    fn declare(&mut self, qualifier: &str, kind: Kind, value: &str) -> String {
        self.variables += 1;
        let stem = match kind {
            Kind::Float(_) => "v",
            Kind::Bits(_) => "bits",
            Kind::Mask => "is",
        };
        let name = format!("{stem}{}", self.variables);
        self.line(&format!("{qualifier}{} {name} = {value};", self.spelling.of(kind).type_of(kind)));
        name
    }

    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }
}

fn operands(step: &Step) -> Vec<usize> {
    match step {
        Step::Argument(_) | Step::Constant(_) => Vec::new(),
        Step::Apply(_, operands) => operands.clone(),
        Step::Lookup { index: only, .. } | Step::Part { patch: only, .. } => vec![*only],
        Step::Patch { mask, usual, rare } => [&[*mask][..], usual, rare].concat(),
    }
}
