//! The tests that need other targets. `.ci/targets` installs those.

mod cuda;
mod languages;
mod libraries;
mod reports;
mod same_bits;
mod vendor;
