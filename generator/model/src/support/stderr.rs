//! Messages on standard error.

/// As `eprintln!`, which panics if standard error is full or closed. A lost message is no reason to lose a measurement.
#[macro_export]
macro_rules! note {
    ($($format:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($format)*);
    }};
}
pub use note;
