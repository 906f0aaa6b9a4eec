//! What the benchmark is to time, what it leaves behind, and how that meets the project's goals.

pub mod cpu_names;
pub mod goals;
pub mod plan;
pub mod record;
pub mod score;
