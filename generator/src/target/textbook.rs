//! `cexp` as textbooks write it, `e^x (cos y + i sin y)`, from our own real functions. It shows what the repair is for.

use anyhow::Result;
use ulpwise::registry::{Backend, FUNCTIONS, Form};

use super::{Columns, Evaluate, Identity};

pub const NAME: &str = "textbook";
pub const FUNCTION: &str = "cexp";

pub struct Textbook;

pub fn identity() -> Identity {
    Identity::new(NAME, "exp(x) times sincos(y), from our accurate tier, with each step rounded to the type")
}

impl Evaluate for Textbook {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        let call = |name: &str, inputs: &[&[u8]], outputs: &mut [&mut [u8]]| {
            let function = FUNCTIONS.iter().find(|function| function.name == name).expect("it is in the catalog");
            function.accurate.run(arguments.shape[0].format(), Form::Slice(Backend::best()), inputs, outputs);
        };
        let (parts, mut size, mut wave) = (arguments.bytes(), results.clone(), results.clone());
        call("exp", &parts[..1], &mut size.bytes_mut()[..1]);
        call("sincos", &parts[1..], &mut wave.bytes_mut());
        for (factor, result) in wave.bytes().into_iter().rev().zip(results.bytes_mut()) {
            call("mul", &[size.bytes()[0], factor], &mut [result]);
        }
        Ok(())
    }
}
