//! Running Gappa and Sollya.

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use model::support::Hash;
use rug::Float;
use rug::float::Round::{Down, Up};

use super::span::{PRECISION, Span};

/// What Gappa prints, if it proves every goal of its script.
#[derive(Clone)]
pub struct Enclosures(String);

/// All that the program prints for this script.
fn run(program: &str, arguments: &[&str], script: &str) -> Result<String> {
    let mut input = tempfile::tempfile()?;
    input.write_all(script.as_bytes())?;
    input.rewind()?;
    let output = Command::new(program).args(arguments).stdin(input).output();
    let output =
        output.with_context(|| format!("cannot run `{program}`, which proofs need: Debian's package has that name"))?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.success(), "`{program}` failed: {}", printed.trim());
    Ok(printed)
}

/// A script runs only once, which makes `cos` cheap after `sin`.
pub fn gappa(script: &str) -> Result<Enclosures> {
    static PROVED: Mutex<BTreeMap<Hash, Enclosures>> = Mutex::new(BTreeMap::new());
    let (proved, hash) = (|| PROVED.lock().expect("nothing panics with it"), Hash::of(script));
    if let Some(enclosures) = proved().get(&hash) {
        return Ok(enclosures.clone());
    }
    let printed = run("gappa", &["-Eno-auto-dichotomy", "-Eprecision=160", "-Echange-threshold=0"], script)?;
    // Gappa only warns of a rewriting hint that is false, and of hypotheses that contradict each other.
    ensure!(!printed.contains("are not trivially equal") && !printed.contains("pointless"), "{}", printed.trim());
    Ok(proved().entry(hash).or_insert(Enclosures(printed)).clone())
}

/// The number that the script prints.
pub fn sollya(script: &str) -> Result<Span> {
    let script = format!("prec = 400!; verbosity = 0!; display = dyadic!;\n{script}\nquit;\n");
    dyadic(run("sollya", &["--noprompt"], &script)?.trim())
}

/// Such as `Gappa 1.4.1` and `Sollya 8.0`.
pub fn versions() -> Result<[String; 2]> {
    let version = |program: &str, name: &str| {
        let printed = run(program, &["--version"], "")?;
        let number = printed.split_whitespace().find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        anyhow::Ok(format!("{name} {}", number.with_context(|| format!("`{program}` does not say its version"))?))
    };
    Ok([version("gappa", "Gappa")?, version("sollya", "Sollya")?])
}

impl Enclosures {
    /// For the goal `NAME in ?`.
    pub fn of(&self, name: &str) -> Result<Span> {
        let line = self.0.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" in ["));
        let ends = line.with_context(|| format!("Gappa found no bound for `{name}`: {}", self.0))?;
        // A comment in braces follows each end, and has a comma of its own.
        let ends: String = ends.split(['{', '}']).step_by(2).collect();
        let (lo, hi) = ends.trim_end_matches(']').split_once(',').context("an interval has two ends")?;
        Ok(dyadic(lo.trim())?.hull(&dyadic(hi.trim())?))
    }
}

/// Both print `MbE` for `M * 2^E`, and a short number in decimal.
fn dyadic(text: &str) -> Result<Span> {
    let (digits, exponent) = text.split_once('b').unwrap_or((text, "0"));
    let digits = || Float::parse(digits).with_context(|| format!("`{text}` is not a number"));
    let end = |direction| anyhow::Ok(Float::with_val_round(PRECISION, digits()?, direction).0);
    let value = Span { lo: end(Down)?, hi: end(Up)? };
    ensure!(value.lo.is_finite(), "`{text}` is not finite");
    Ok(value.ldexp(exponent.parse()?))
}
