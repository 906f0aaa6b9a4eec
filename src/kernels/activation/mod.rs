//! The activation functions of neural networks, and their relatives in log-probabilities.

mod gelu;
mod logaddexp;
mod logistic;
mod logit;
mod sigmoid;
mod silu;
mod softplus;
mod tables;

pub use gelu::*;
pub use logaddexp::*;
pub use logit::*;
pub use sigmoid::*;
pub use silu::*;
pub use softplus::*;
