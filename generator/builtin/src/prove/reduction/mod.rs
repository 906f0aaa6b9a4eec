//! Proves a kernel's argument reduction once, for a whole region of arguments.
//!
//! The reduction gives a real number `t` in two words. What follows it is a *core*: a program of those words alone, which
//! is then proved as a function of `t`.
//!
//! | Module | Job |
//! |---|---|
//! | `subject`, `cores` | The kernel, and what is left of it to prove |
//! | `form` | Polynomials in the arguments and the rounding errors, and their ranges |
//! | `number`, `arithmetic` | A float as such a polynomial, and what rounding adds to it |
//! | `front` | Follows the steps of a reduction |
//! | `cut` | Finds the two words, and the core |
//! | `counter`, `closest`, `quarter_turns` | The reduction by fractions of a turn: how many, and how small it can leave `t` |
//! | `scaling` | A core whose result is then scaled, and may overflow or underflow |
//! | `plane`, `angle` | Regions of two arguments, and the reduction of `atan2` on each |
//! | `estimate`, `length` | A root from the CPU's estimate, and the reduction of `hypot` |
//! | `power` | The reduction of `pow` |

mod angle;
mod arithmetic;
mod closest;
mod cores;
mod counter;
mod cut;
mod estimate;
mod form;
mod front;
mod length;
mod number;
mod plane;
mod power;
mod quarter_turns;
#[cfg(test)]
mod replay_test;
mod scaling;
mod subject;

use anyhow::Result;
use model::number::Interval;
use serde::Deserialize;

use super::expression::Tolerance;
pub use cores::{Core, Premise, Premises, Rest};
pub use subject::Subject;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reduction {
    /// `t` is `|x|` less a multiple of `pi / 2`, or of a table's share of that.
    QuarterTurns,
    /// `t` is the tangent of the point's angle less a multiple of `pi / 4`, or less an angle from a table.
    Angle,
    /// `t` is the sum of the arguments' squares, over a power of 4.
    Length,
    /// `t` is `y ln x` less the logarithm of a power of two, times any table entry. The tolerance is of `ln(x) / 2`.
    Power(Tolerance),
}

impl Reduction {
    /// If what is left holds, the kernel is as accurate on these inputs as one of its cores, or takes its slow path.
    pub fn prove(self, subject: Subject, inputs: Interval) -> Result<Rest> {
        match self {
            Self::QuarterTurns => quarter_turns::cores(subject, inputs).map(Rest::of),
            Self::Angle => angle::cores(subject, inputs).map(Rest::of),
            Self::Length => length::cores(subject, inputs).map(Rest::of),
            Self::Power(tolerance) => power::prove(subject, inputs, tolerance),
        }
    }
}
