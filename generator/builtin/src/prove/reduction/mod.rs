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
//! | `plane`, `angle` | Regions of two arguments, and the reduction of `atan2` on each |

mod angle;
mod arithmetic;
mod closest;
mod cores;
mod counter;
mod cut;
mod form;
mod front;
mod number;
mod plane;
mod quarter_turns;
#[cfg(test)]
mod replay_test;
mod subject;

use anyhow::Result;
use model::number::Interval;
use serde::Deserialize;

pub use cores::Core;
pub use subject::Subject;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reduction {
    /// `t` is `|x|` less a multiple of `pi / 2`, or of a table's share of that.
    QuarterTurns,
    /// `t` is the tangent of the point's angle less a multiple of `pi / 4`, or less an angle from a table.
    Angle,
}

impl Reduction {
    /// Wherever it is given these inputs, the kernel is as accurate as one of them, or takes its slow path.
    pub fn cores(self, subject: Subject, inputs: Interval) -> Result<Vec<Core>> {
        match self {
            Self::QuarterTurns => quarter_turns::cores(subject, inputs),
            Self::Angle => angle::cores(subject, inputs),
        }
    }
}
