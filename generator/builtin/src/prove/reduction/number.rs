//! What is known of one float of a reduction.

use anyhow::{Result, bail};

use super::form::Form;
use crate::prove::span::{Span, last_bit, real};

#[derive(Clone)]
pub enum Number {
    Constant(f64),
    Varying(Varying),
}

#[derive(Clone)]
pub struct Varying {
    pub form: Form,
    /// What was rounded to give it, which may be itself.
    pub unrounded: Form,
    /// It is a multiple of `2^last_bit`.
    pub last_bit: i32,
}

impl Varying {
    pub fn exact(form: Form, last_bit: i32) -> Self {
        Self { unrounded: form.clone(), form, last_bit }
    }

    pub fn signed(&self, sign: f64) -> Self {
        let [form, unrounded] = [&self.form, &self.unrounded].map(|it| it.scaled(&Span::of(sign)));
        Self { form, unrounded, last_bit: self.last_bit }
    }
}

impl Number {
    pub fn varying(self) -> Result<Varying> {
        match self {
            Self::Varying(it) => Ok(it),
            Self::Constant(value) if value.is_finite() => {
                Ok(Varying::exact(Form::constant(value), last_bit(&real(value))))
            }
            Self::Constant(_) => bail!("a step is not finite"),
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Constant(value) if *value == 0.0)
    }
}
