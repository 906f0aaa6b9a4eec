//! Running Gappa and Sollya.

use std::io::{Seek, Write};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rug::Float;
use rug::float::Round::{Down, Up};

use super::span::{PRECISION, Span};

/// All that the program prints for this script.
fn run(program: &str, arguments: &[&str], script: &str) -> Result<String> {
    let mut input = tempfile::tempfile()?;
    input.write_all(script.as_bytes())?;
    input.rewind()?;
    let output = Command::new(program).args(arguments).stdin(input).output();
    let output =
        output.with_context(|| format!("cannot run `{program}`, which proofs need: Debian's package has that name"))?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.success(), "`{program}` failed: {printed}");
    Ok(printed)
}

pub fn gappa(script: &str) -> Result<String> {
    run("gappa", &["-Eno-auto-dichotomy", "-Echange-threshold=0.001", "-Wno-unbound-variable"], script)
}

pub fn sollya(script: &str) -> Result<String> {
    run("sollya", &["--noprompt"], &format!("{script}\nquit;\n"))
}

/// Both print `MbE` for `M * 2^E`, and a short number in decimal.
pub fn dyadic(text: &str) -> Result<Span> {
    let (digits, exponent) = text.split_once('b').unwrap_or((text, "0"));
    let end = |direction| anyhow::Ok(Float::with_val_round(PRECISION, Float::parse(digits)?, direction).0);
    let value = Span { lo: end(Down)?, hi: end(Up)? };
    ensure!(value.lo.is_finite(), "`{text}` is not finite");
    Ok(value.ldexp(exponent.parse()?))
}
