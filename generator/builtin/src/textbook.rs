//! `cexp` as textbooks write it, `e^x (cos y + i sin y)`, from our own real functions. It shows what the repair is for.

use anyhow::Result;
use measure::target::{Columns, Evaluate, cpu};

use crate::registry::Call;
use model::catalog::Tier;

pub struct Textbook;

impl Evaluate for Textbook {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        let call = |name: &str, inputs: &[&[u8]], outputs: &mut [&mut [u8]]| {
            let kernel =
                name.parse().ok().and_then(|name| Call::new(name, arguments.shape[0], Tier::Accurate, cpu::best()));
            kernel.expect("the library has it").on_bytes(inputs, outputs);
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
