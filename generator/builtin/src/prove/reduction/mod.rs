//! Proves a kernel's argument reduction once, for a whole region of arguments.
//!
//! The reduction gives a real number `t` in two words. What follows it is a *core*: a program of those words alone, which
//! is then proved as a function of `t`.
//!
//! | Module | Job |
//! |---|---|
//! | `form` | Polynomials in the arguments and the rounding errors, and their ranges |
//! | `number`, `arithmetic` | A float as such a polynomial, and what rounding adds to it |
//! | `front` | Follows the steps of a reduction |
//! | `cut` | Finds the two words, and the core |
//! | `quarter_turns`, `closest` | The reduction by multiples of `pi / 2`, and how small it can leave `t` |
//! | `plane`, `angle` | Regions of two arguments, and the reduction of `atan2` on each |

mod angle;
mod arithmetic;
mod closest;
mod cut;
mod form;
mod front;
mod number;
mod plane;
mod quarter_turns;
#[cfg(test)]
mod replay_test;

use anyhow::Result;
use model::number::Interval;
use serde::Deserialize;
use ulpwise::registry::Program;

pub use cut::Core;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reduction {
    /// `t` is `|x|` less a multiple of `pi / 2`.
    QuarterTurns,
    /// `t` is the tangent of the point's angle less a multiple of `pi / 4`.
    Angle,
}

impl Reduction {
    /// Wherever it is given these inputs, the kernel is as accurate as one of them. Alike ones are joined.
    pub fn cores(self, program: &Program, function: &str, inputs: Interval) -> Result<Vec<Core>> {
        let mut joined: Vec<Core> = Vec::new();
        let cores = match self {
            Self::QuarterTurns => quarter_turns::cores(program, function, inputs)?,
            Self::Angle => angle::cores(program, function, inputs)?,
        };
        for core in cores {
            match joined.iter_mut().find(|it| it.is_like(&core)) {
                Some(like) => like.join(&core),
                None => joined.push(core),
            }
        }
        Ok(joined)
    }
}
