//! What is timed.

/// From columns of arguments to columns of results. A complex number's parts lie side by side in one column.
pub type Call = Box<dyn Fn(&[&[u8]], &mut [&mut [u8]])>;
