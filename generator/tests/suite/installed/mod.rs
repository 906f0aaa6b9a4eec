//! The tests that need what `scripts/install-targets` installs. `.ci/targets` runs them.

mod cuda;
mod libraries;
mod same_bits;
mod vendor;

use ulpwise_generator::target::connection::Options;
use ulpwise_generator::workspace::{Selection, Workspace};

use crate::support::repository;

fn workspace() -> Workspace {
    Workspace::open(Some(&repository().join("data")), None).unwrap()
}

fn on_targets(names: &[&str]) -> Selection {
    let options = Options { ulpgen: Some(env!("CARGO_BIN_EXE_ulpgen").into()), ..Options::default() };
    Selection { targets: names.iter().map(ToString::to_string).collect(), options, ..Selection::default() }
}
