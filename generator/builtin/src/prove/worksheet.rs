//! A list of quantities, each defined from earlier ones, that is worked out here and then again by Gappa.
//!
//! The ranges that are found here choose the cells, and propose a bound for each rounding error. Gappa proves those, and
//! derives the results anew. It is given only the range of a sum whose terms cancel, as a Newton step's residual does,
//! which intervals cannot show. That is found twice, by a [Taylor model](Taylor) and by a [series](Series), and holds
//! if either is right.

use std::cell::OnceCell;
use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;
use rug::Float;

use super::polynomial::Taylor;
use super::script::{Name, Script};
use super::series::Series;
use super::span::{Span, binade, real};

/// In quantities. Gappa's time grows faster than its script does, so several short ones take a third as long as one.
const SCRIPT_LENGTH: usize = 24;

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
    /// Any number that is no larger than the error of rounding `of` can be. `largest` bounds the magnitude of `of`.
    RoundingError {
        of: Name,
        largest: Float,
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
        let (range, model) = self.range_and_model(&products);
        let is_sharper = |sharp: &Span| sharp.width() << 1 < range.width() && products.len() > 1;
        let first = model.range().meet(&range).filter(is_sharper);
        let confirmed = first.and_then(|first| first.hull(&self.series_of_sum(&products).range()).meet(&range));
        match confirmed.filter(is_sharper) {
            Some(sharp) => self.push(Definition::Cancelling(products), sharp, model),
            None => self.push(Definition::Sum(products), range, model),
        }
    }

    /// For terms that cannot cancel.
    pub fn plain_sum(&mut self, products: Vec<Product>) -> Name {
        let (range, model) = self.range_and_model(&products);
        self.push(Definition::Sum(products), range, model)
    }

    fn range_and_model(&self, products: &[Product]) -> (Span, Taylor) {
        let (mut range, mut model) = (Span::of(0.0), Taylor::default());
        for (coefficient, factors) in products {
            let product = match factors[..] {
                [a, b] if a == b => &self.range(a).abs() * &self.range(a).abs(),
                _ => factors.iter().fold(Span::of(1.0), |product, &it| &product * self.range(it)),
            };
            range = &range + &(&product * coefficient);
            let constant = Taylor::constant(coefficient.clone());
            model =
                model.plus(factors.iter().fold(constant, |product, it| product.times(&self.quantities[it.0].model)));
        }
        (range, model)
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
        let half_ulp = real(1.0) << (last_bit - 1);
        // The largest operand that has this error, so that many roundings share one lemma.
        let largest = if size < half_ulp { size.clone() } else { (half_ulp.clone() << 54) + &half_ulp };
        let range = Span::within(size.min(&half_ulp));
        self.push(Definition::RoundingError { of, largest, least_bit }, range.clone(), Taylor::constant(range))
    }

    fn push(&mut self, definition: Definition, range: Span, model: Taylor) -> Name {
        self.quantities.push(Quantity { definition, range, model, series: OnceCell::new() });
        Name(self.quantities.len() - 1)
    }

    /// The ranges that Gappa proves for these quantities, along with the bound on every rounding error.
    pub fn prove<const N: usize>(&self, wanted: [Name; N]) -> Result<[Span; N]> {
        let mut last_use = vec![0; self.quantities.len()];
        for (place, quantity) in self.quantities.iter().enumerate() {
            quantity.definition.operands().iter().for_each(|operand| last_use[operand.0] = place);
        }
        wanted.iter().for_each(|name| last_use[name.0] = usize::MAX);
        // What one script shows, the later ones assume.
        let mut known = HashMap::new();
        for start in (0..self.quantities.len()).step_by(SCRIPT_LENGTH) {
            let (places, mut script) = (start..self.quantities.len().min(start + SCRIPT_LENGTH), Script::default());
            let operands = places.clone().flat_map(|place| self.quantities[place].definition.operands());
            operands.filter(|it| it.0 < start).unique().for_each(|it| script.assume(it, &known[&it]));
            for name in places.clone().map(Name) {
                let Quantity { definition, range, .. } = &self.quantities[name.0];
                if !definition.is_derived() {
                    script.assume(name, range);
                    known.insert(name, range.clone());
                } else if last_use[name.0] >= places.end {
                    script.ask(name);
                }
                definition.write(name, range, &mut script)?;
                if self.relied_on.contains(&name) {
                    script.require(format_args!("|{name}|"), &self.sizes(name));
                }
            }
            known.extend(script.prove()?);
        }
        Ok(wanted.map(|name| known[&name].clone()))
    }
}

impl Definition {
    /// By Gappa. It is given the range of any other.
    fn is_derived(&self) -> bool {
        matches!(self, Self::Sum(_) | Self::Quotient(..) | Self::Magnitude(_) | Self::Root(_))
    }

    /// Those that Gappa needs.
    fn operands(&self) -> Vec<Name> {
        match *self {
            Self::Given | Self::Variable | Self::Cancelling(_) => Vec::new(),
            Self::Sum(ref products) => products.iter().flat_map(|product| product.1.clone()).collect(),
            Self::Quotient(above, below) => vec![above, below],
            Self::Magnitude(of) | Self::Root(of) | Self::RoundingError { of, .. } => vec![of],
        }
    }

    fn write(&self, name: Name, range: &Span, script: &mut Script) -> Result<()> {
        let formula = match self {
            Self::Given | Self::Variable | Self::Cancelling(_) => return Ok(()),
            Self::RoundingError { of, largest, least_bit } => {
                let format = least_bit.map_or("53".to_owned(), |bit| format!("53, {bit}"));
                let (operands, mut lemma) = (Span::within(largest.clone()), Script::default());
                script.require(of, &operands);
                lemma.assume("x", &operands);
                lemma.require(format_args!("float<{format}, ne>(x) - x"), range);
                return lemma.prove().map(drop);
            }
            Self::Sum(products) if products.is_empty() => "0".to_owned(),
            Self::Sum(products) => products.iter().map(|(by, factors)| script.product(by, factors)).join(" + "),
            Self::Quotient(above, below) => format!("{above} / {below}"),
            Self::Magnitude(of) => format!("|{of}|"),
            Self::Root(of) => format!("sqrt({of})"),
        };
        script.define(name, &formula);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Forty rounded additions of the argument, which take several scripts, with the last rounding error.
    fn long_sum() -> (Worksheet, Name, Name) {
        let (mut sheet, once) = (Worksheet::default(), |name| (Span::of(1.0), vec![name]));
        let x = sheet.variable(&Span::of_ends([1.0, 1.5]));
        let (mut total, mut error) = (x, x);
        for _ in 0..40 {
            let exact = sheet.plain_sum(vec![once(total), once(x)]);
            error = sheet.rounding_error(exact, None);
            total = sheet.plain_sum(vec![once(exact), once(error)]);
        }
        (sheet, total, error)
    }

    #[test]
    #[ignore = "needs Gappa"]
    fn each_script_starts_from_what_gappa_has_shown_and_not_from_an_estimate() {
        let (mut sheet, total, _) = long_sum();
        let estimate = sheet.range(total).clone();
        sheet.quantities.iter_mut().filter(|it| it.definition.is_derived()).for_each(|it| it.range = Span::of(1.0));
        assert_eq!(sheet.prove([total]).unwrap(), [estimate]);
    }

    #[test]
    #[ignore = "needs Gappa"]
    fn a_rounding_error_or_its_operand_cannot_be_understated() {
        for is_operand_halved in [false, true] {
            let (mut sheet, total, error) = long_sum();
            let Quantity { definition, range, .. } = &mut sheet.quantities[error.0];
            let Definition::RoundingError { largest, .. } = definition else { unreachable!() };
            *range = range.ldexp(-1);
            *largest >>= u32::from(is_operand_halved);
            assert!(sheet.prove([total]).unwrap_err().to_string().contains("`gappa` failed"));
        }
    }
}
