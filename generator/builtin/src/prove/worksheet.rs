//! A list of quantities, each defined from earlier ones, that is worked out here and then again by Gappa.
//!
//! The ranges that are found here choose the cells, and propose a bound for each rounding error. Gappa proves those, and
//! derives the results anew. It is given only the range of a sum whose terms cancel, as a Newton step's residual does,
//! which intervals cannot show. That is found twice, by a [Taylor model](Taylor) and by a [series](Series), and holds
//! if either is right.

use std::cell::OnceCell;

use anyhow::Result;
use itertools::Itertools;

use super::polynomial::Taylor;
use super::series::Series;
use super::span::{Span, binade, literal, real};
use super::tools;

/// A quantity's place in its worksheet.
#[derive(Clone, Copy)]
pub struct Name(usize);

/// A coefficient times some quantities.
pub type Product = (Span, Vec<Name>);

enum Definition {
    /// Any number in its range.
    Given,
    /// The argument, which is any too.
    Variable,
    Sum(Vec<Product>),
    /// A sum whose range Gappa is given.
    Cancelling(Vec<Product>),
    Quotient(Name, Name),
    Magnitude(Name),
    Root(Name),
    /// Any number that is no larger than the error of rounding `of` can be.
    RoundingError {
        of: Name,
        least_bit: Option<i32>,
    },
}

struct Quantity {
    definition: Definition,
    range: Span,
    model: Taylor,
    /// It is worked out only where a sum cancels.
    series: OnceCell<Series<4>>,
}

#[derive(Default)]
pub struct Worksheet {
    quantities: Vec<Quantity>,
    /// Those whose [`Worksheet::sizes`] Gappa must confirm.
    relied_on: Vec<Name>,
}

impl Worksheet {
    /// The argument, which comes first.
    pub fn variable(&mut self, range: &Span) -> Name {
        self.push(Definition::Variable, range.clone(), Taylor::variable(range))
    }

    pub fn given(&mut self, range: Span) -> Name {
        self.push(Definition::Given, range.clone(), Taylor::constant(range))
    }

    pub fn range(&self, name: Name) -> &Span {
        &self.quantities[name.0].range
    }

    /// Its magnitudes, with room for Gappa's range to be a little wider.
    pub fn sizes(&self, name: Name) -> Span {
        &self.range(name).abs() * &(&Span::of(1.0) + &Span::within(real(1.0) >> 70))
    }

    pub fn rely_on_sizes(&mut self, name: Name) {
        self.relied_on.push(name);
    }

    pub fn sum(&mut self, products: Vec<Product>) -> Name {
        let products = self.without_opposites(&products).unwrap_or(products);
        if let [(coefficient, factors)] = &products[..]
            && let ([only], true) = (&factors[..], *coefficient == Span::of(1.0))
        {
            return *only;
        }
        let (mut range, mut model) = (Span::of(0.0), Taylor::default());
        for (coefficient, factors) in &products {
            let product = match factors[..] {
                [a, b] if a.0 == b.0 => &self.range(a).abs() * &self.range(a).abs(),
                _ => factors.iter().fold(Span::of(1.0), |product, &it| &product * self.range(it)),
            };
            range = &range + &(&product * coefficient);
            let constant = Taylor::constant(coefficient.clone());
            model =
                model.plus(factors.iter().fold(constant, |product, it| product.times(&self.quantities[it.0].model)));
        }
        let is_sharper = |sharp: &Span| sharp.width() << 1 < range.width() && products.len() > 1;
        let first = model.range().meet(&range).filter(is_sharper);
        let confirmed = first.and_then(|first| first.hull(&self.series_of_sum(&products).range()).meet(&range));
        match confirmed.filter(is_sharper) {
            Some(sharp) => self.push(Definition::Cancelling(products), sharp, model),
            None => self.push(Definition::Sum(products), range, model),
        }
    }

    /// With the sums in it written out, the latest first, if some of their terms then cancel.
    fn without_opposites(&self, products: &[Product]) -> Option<Vec<Product>> {
        let single = |product: &Product| product.1.iter().exactly_one().ok().map(|name| name.0);
        let (mut open, mut kept, mut flat) = (products.to_vec(), Vec::new(), None);
        while let Some(latest) = open.iter().filter_map(single).max().filter(|_| products.len() > 1) {
            let terms = open.extract_if(.., |it| single(it) == Some(latest));
            let coefficient = terms.fold(Span::of(0.0), |sum, term| &sum + &term.0);
            match &self.quantities[latest].definition {
                _ if coefficient.is_zero() => flat = Some([&open[..], &kept].concat()),
                Definition::Sum(terms) | Definition::Cancelling(terms) => {
                    open.extend(terms.iter().map(|(own, factors)| (own * &coefficient, factors.clone())));
                }
                _ => kept.push((coefficient, vec![Name(latest)])),
            }
        }
        flat
    }

    fn series_of_sum(&self, products: &[Product]) -> Series<4> {
        let product = |(coefficient, factors): &Product| {
            factors.iter().fold(Series::constant(coefficient), |product, &it| product.times(self.series(it)))
        };
        products.iter().map(product).fold(Series::constant(&Span::of(0.0)), |sum, product| sum.plus(&product))
    }

    fn series(&self, name: Name) -> &Series<4> {
        let Quantity { definition, range, series, .. } = &self.quantities[name.0];
        series.get_or_init(|| {
            let series = match *definition {
                Definition::Variable => Some(range.centred()).map(|[middle, reach]| Series::line(&middle, &reach)),
                Definition::Sum(ref products) | Definition::Cancelling(ref products) => {
                    Some(self.series_of_sum(products))
                }
                Definition::Quotient(above, below) => {
                    self.series(above).over(self.series(below), self.range(below)).ok()
                }
                Definition::Root(square) => self.series(square).sqrt(self.range(square)).ok(),
                Definition::Given | Definition::Magnitude(_) | Definition::RoundingError { .. } => None,
            };
            series.unwrap_or_else(|| Series::constant(range))
        })
    }

    pub fn quotient(&mut self, dividend: Name, divisor: Name) -> Result<Name> {
        let (above, below) = (&self.quantities[dividend.0], &self.quantities[divisor.0]);
        let (range, model) =
            (above.range.over(&below.range)?, above.model.times(&below.model.reciprocal(&below.range)?));
        Ok(self.push(Definition::Quotient(dividend, divisor), range, model))
    }

    pub fn root(&mut self, square: Name) -> Result<Name> {
        let Quantity { range, model, .. } = &self.quantities[square.0];
        Ok(self.push(Definition::Root(square), range.sqrt()?, model.sqrt(range)?))
    }

    pub fn magnitude(&mut self, of: Name) -> Name {
        let range = self.range(of).abs();
        self.push(Definition::Magnitude(of), range.clone(), Taylor::constant(range))
    }

    /// Rounding is to 53 bits, and to a multiple of `2^least_bit` if that is given.
    pub fn rounding_error(&mut self, of: Name, least_bit: Option<i32>) -> Name {
        let size = self.sizes(of).hi;
        // What is barely above a power of two rounds to it, by no more than a number below it would.
        let last_bit = (binade(&(size.clone() - (size.clone() >> 55))) - 52).max(least_bit.unwrap_or(i32::MIN));
        let range = Span::within(size.min(&(real(1.0) << (last_bit - 1))));
        self.push(Definition::RoundingError { of, least_bit }, range.clone(), Taylor::constant(range))
    }

    fn push(&mut self, definition: Definition, range: Span, model: Taylor) -> Name {
        self.quantities.push(Quantity { definition, range, model, series: OnceCell::new() });
        Name(self.quantities.len() - 1)
    }

    /// The ranges that Gappa proves for these quantities, along with the bound on every rounding error.
    pub fn prove<const N: usize>(&self, wanted: [Name; N]) -> Result<[Span; N]> {
        let mut script = Script::default();
        for (place, Quantity { definition, range, .. }) in self.quantities.iter().enumerate() {
            let name = format!("q{place}");
            let formula = match definition {
                Definition::Given | Definition::Variable | Definition::Cancelling(_) => {
                    script.assume(&name, range);
                    continue;
                }
                &Definition::RoundingError { of: Name(of), least_bit } => {
                    script.assume(&name, range);
                    let format = least_bit.map_or("53".to_owned(), |bit| format!("53, {bit}"));
                    script.goals.push(format!("float<{format}, ne>(q{of}) - q{of} in {}", text(range)));
                    continue;
                }
                Definition::Sum(products) if products.is_empty() => "0".to_owned(),
                Definition::Sum(products) => products.iter().map(|product| script.product(product)).join(" + "),
                Definition::Quotient(Name(above), Name(below)) => format!("q{above} / q{below}"),
                Definition::Magnitude(Name(of)) => format!("|q{of}|"),
                Definition::Root(Name(of)) => format!("sqrt(q{of})"),
            };
            script.definitions.push(format!("{name} = {formula};"));
        }
        script.goals.extend(self.relied_on.iter().map(|&name| format!("|q{}| in {}", name.0, text(&self.sizes(name)))));
        // Gappa knows an expression by one name only, so each result is made unlike all the others.
        for (index, Name(place)) in wanted.iter().enumerate() {
            script.assume(&format!("zero{index}"), &Span::of(0.0));
            script.definitions.push(format!("result{index} = q{place} + zero{index};"));
            script.goals.push(format!("result{index} in ?"));
        }
        let Script { definitions, hypotheses, goals } = script;
        let (hypotheses, goals) = (hypotheses.join(" /\\ "), goals.join(" /\\ "));
        let proved = tools::gappa(&format!("{}\n{{ {hypotheses} -> {goals} }}\n", definitions.join("\n")))?;
        let ranges: Vec<_> = (0..N).map(|index| proved.of(&format!("result{index}"))).try_collect()?;
        Ok(ranges.try_into().expect("there is one for each"))
    }
}

#[derive(Default)]
struct Script {
    definitions: Vec<String>,
    hypotheses: Vec<String>,
    goals: Vec<String>,
}

impl Script {
    fn assume(&mut self, name: &str, range: &Span) {
        self.hypotheses.push(format!("{name} in {}", text(range)));
    }

    fn product(&mut self, (coefficient, factors): &Product) -> String {
        let names = factors.iter().map(|name| format!("q{}", name.0)).join(" * ");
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
}

fn text(range: &Span) -> String {
    format!("[{}, {}]", literal(&range.lo), literal(&range.hi))
}
