//! Floating-point arithmetic on [forms](Form). A rounding adds a new error, unless one of the
//! [lemmas](crate::prove::lemmas) shows the exact result to be a float.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::form::{Form, Powers, Region, Symbol};
use super::number::{Number, Varying};
use crate::prove::expression::LEAST_BIT;
use crate::prove::lemmas::has_few_bits;
use crate::prove::span::{Span, binade, is_power_of_two, last_bit, real};

#[derive(Clone)]
pub struct Arithmetic {
    pub region: Region,
    /// The arguments in order, and then forms that are known to be floats.
    pub floats: Vec<Number>,
    /// Each step that was rounded to an integer, with the error of that.
    pub integers: Vec<(Symbol, Form)>,
}

impl Arithmetic {
    pub fn range(&self, form: &Form) -> Result<Span> {
        let plain = self.region.range(form)?;
        let informed = self.region.known.is_some().then(|| self.region.range(&self.region.informed(form)?));
        Ok(informed.transpose()?.and_then(|it| it.meet(&plain)).unwrap_or(plain))
    }

    pub fn sum(&mut self, a: Number, b: Number) -> Result<Number> {
        if a.is_zero() || b.is_zero() {
            return Ok(if a.is_zero() { b } else { a });
        }
        let (a, b) = (a.varying()?, b.varying()?);
        let (exact, last_bit) = (&a.form + &b.form, a.last_bit.min(b.last_bit));
        let ratio = self.region.of_quotient(&a.form, &b.form).ok();
        // By `near_difference`.
        if ratio.as_ref().is_some_and(|it| it.lo >= -2 && it.hi <= -0.5) && !exact.is_zero() {
            return Ok(self.keep(Varying::exact(exact, last_bit)));
        }
        let sum = self.round(exact.clone(), last_bit)?;
        // By `exact_sum`.
        if let Number::Varying(Varying { form, .. }) = &sum {
            self.keep(Varying::exact(form - &exact, last_bit));
            for (own, other) in [(&a, &b), (&b, &a)] {
                let is_larger = self.region.of_quotient(&other.form, &own.form).is_ok_and(|it| it.abs().hi <= 1);
                if is_larger || own.last_bit >= binade(&self.range(&other.form)?.abs().hi) - 52 {
                    self.keep(Varying::exact(form - &own.form, last_bit));
                }
            }
        }
        Ok(sum)
    }

    /// Of the first two, plus any third.
    pub fn product(&mut self, numbers: Vec<Number>) -> Result<Number> {
        let power =
            |it: &Number| if let &Number::Constant(it) = it { Some(real(it)).filter(is_power_of_two) } else { None };
        let power = numbers[..2].iter().find_map(power);
        let mut factors = numbers[..2].iter().map(|it| it.clone().varying());
        let (a, b) = (factors.next().expect("there are two")?, factors.next().expect("there are two")?);
        let (exact, last_bit) = (&a.form * &b.form, a.last_bit + b.last_bit);
        let size = self.range(&exact)?.abs();
        let is_kept = |power: rug::Float| power.abs() >= 1 || last_bit >= LEAST_BIT || size.lo >= f64::MIN_POSITIVE;
        let addend = numbers.get(2).filter(|it| !it.is_zero()).cloned();
        match addend {
            // A float times a power of two is one too, unless it loses bits to underflow.
            _ if power.is_some_and(is_kept) && size.hi <= f64::MAX => {
                let scaled = self.known_float(&exact).unwrap_or(Varying::exact(exact, last_bit));
                let scaled = self.keep(scaled);
                self.sum(scaled, addend.unwrap_or(Number::Constant(0.0)))
            }
            Some(addend) => {
                let addend = addend.varying()?;
                let (sum, last_bit) = (&exact + &addend.form, last_bit.min(addend.last_bit));
                match numbers[1] {
                    Number::Constant(step) if a.last_bit >= 0 && self.is_short_remainder(&sum, step)? => {
                        Ok(self.keep(Varying::exact(sum, last_bit)))
                    }
                    _ => self.round(sum, last_bit),
                }
            }
            None => {
                let product = self.round(exact.clone(), last_bit)?;
                // By `exact_product`.
                if last_bit >= LEAST_BIT {
                    self.keep(Varying::exact(&product.clone().varying()?.form - &exact, last_bit));
                }
                Ok(product)
            }
        }
    }

    /// By `few_bits`, for a float plus a multiple of `step`. Let that sum be under `2^e`. A float under `2^(e - 1)` is too
    /// small to have had any multiple added, and the others are multiples of `2^(e - 53)`.
    fn is_short_remainder(&self, sum: &Form, step: f64) -> Result<bool> {
        let size = self.range(sum)?.most();
        let reach = &size + &Span::of(1.0).ldexp(binade(&size.hi));
        Ok(reach.hi < step.abs() && has_few_bits(&size.hi, last_bit(&real(step))))
    }

    /// By `few_bits`, for a sum of multiples of two variables that are normal floats. One's ULP is at least the other's
    /// times the power of two below their ratio.
    fn is_short_combination(&self, sum: &Form) -> bool {
        let Region { variables, ratio, .. } = &self.region;
        let (units, terms) = ([[1, 0], [0, 1]], sum.main_terms().collect_vec());
        let is_combination = !sum.has_errors() && terms.iter().all(|it| units.contains(&it.0) && it.1.is_point());
        let is_short = |unit: Powers| {
            let last_bits = terms.iter().map(|(own, coefficient)| {
                let ratio = self.region.of_powers([own[0] - unit[0], own[1] - unit[1]]).ok()?;
                Some(last_bit(&coefficient.lo) + binade(&ratio.abs().lo))
            });
            Some(self.region.over_powers(sum, unit).ok()?.abs().hi <= real(1.0) << last_bits.min().flatten()?)
        };
        let are_floats = ratio.is_some() && variables.iter().all(|it| it.lo >= f64::MIN_POSITIVE);
        are_floats && is_combination && units.into_iter().any(|unit| is_short(unit) == Some(true))
    }

    /// `exact` is a multiple of `2^last_bit`.
    pub fn round(&mut self, exact: Form, last_bit: i32) -> Result<Number> {
        if exact.is_zero() {
            return Ok(Number::Constant(0.0));
        }
        if let Some(known) = self.known_float(&exact) {
            return Ok(Number::Varying(known));
        }
        let size = self.range(&exact)?.abs();
        ensure!(size.hi <= f64::MAX, "a step may overflow");
        if last_bit >= LEAST_BIT && (has_few_bits(&size.hi, last_bit) || self.is_short_combination(&exact)) {
            return Ok(self.keep(Varying::exact(exact, last_bit)));
        }
        let [least_bit, most_bit] = [&size.lo, &size.hi].map(|end| (binade(end) - 52).max(LEAST_BIT));
        if [least_bit, most_bit] == [0; 2] {
            return Ok(self.integer_near(exact, last_bit));
        }
        let mut shares =
            self.shares(&exact)?.into_iter().map(|(powers, share)| (powers, share.ldexp(-53))).collect_vec();
        if last_bit < LEAST_BIT && size.lo < f64::MIN_POSITIVE {
            shares.push(([0; 2], Span::of(1.0).ldexp(LEAST_BIT - 1)));
        }
        let form = shares.into_iter().fold(exact.clone(), |form, (powers, bound)| {
            &form + &(&Form::of(self.region.new_error(bound.hi)) * &Form::term(Span::of(1.0), powers))
        });
        Ok(self.keep(Varying { form, unrounded: exact, last_bit: last_bit.max(least_bit) }))
    }

    /// The form's magnitude is at most the sum of each share times the magnitude of those powers of the variables.
    fn shares(&self, form: &Form) -> Result<Vec<(Powers, Span)>> {
        let mut shares: Vec<(Powers, Span)> = Vec::new();
        for (own, part) in self.region.informed(form)?.parts() {
            let is_alike = |other: Powers| {
                let ratio = self.region.of_powers([own[0] - other[0], own[1] - other[1]]);
                ratio.is_ok_and(|it| it.lo >= 0.25 && it.hi <= 4)
            };
            match shares.iter_mut().find(|it| is_alike(it.0)) {
                Some((powers, share)) => *share = &*share + &self.region.over_powers(&part, *powers)?,
                None => shares.push((own, self.region.over_powers(&part, own)?)),
            }
        }
        Ok(shares.into_iter().map(|(powers, share)| (powers, share.most())).collect())
    }

    pub fn integer_near(&mut self, exact: Form, last_bit: i32) -> Number {
        let error = self.region.new_error(real(0.5));
        let form = &exact + &Form::of(error);
        self.integers.push((error, form.clone()));
        self.keep(Varying::exact(form, last_bit.max(0)))
    }

    fn known_float(&self, form: &Form) -> Option<Varying> {
        let floats = self.floats.iter().filter_map(|it| if let Number::Varying(it) = it { Some(it) } else { None });
        let signed = [(1.0, form.clone()), (-1.0, -form)];
        floats
            .cartesian_product(&signed)
            .find(|(it, (_, form))| it.form.equals(form))
            .map(|(it, (sign, _))| it.signed(*sign))
    }

    pub fn keep(&mut self, float: Varying) -> Number {
        let number = if float.form.is_zero() { Number::Constant(0.0) } else { Number::Varying(float) };
        self.floats.push(number.clone());
        number
    }
}
