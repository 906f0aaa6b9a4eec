//! The oracle's work on a run, kept so that the searches of a job's subjects share it. They have the same seeds, and
//! so ask for many of the same runs.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use libm::scalbn;
use model::number::{Interval, Row, Type};

use crate::run::Job;
use crate::run::fit::{Fit, Nodes};

/// How closely a fit must follow MPFR, in ULP.
pub const FIT_ULP: f64 = 1.0 / 512.0;
/// It bounds the memory of a long search. Later runs are fitted for each subject.
const MOST_KEPT: usize = 1 << 15;

/// The other arguments, the axis and the run along it.
pub type Run = (Row, usize, Interval);

pub struct Fitted {
    pub nodes: Nodes,
    fits: OnceLock<Option<Arc<[Fit]>>>,
}

impl Fitted {
    /// One for each result, if polynomials follow the function.
    pub fn fits(&self, result: Type) -> Option<Arc<[Fit]>> {
        let tolerance = scalbn(FIT_ULP, -(result.precision() as i32));
        self.fits.get_or_init(|| self.nodes.fits(tolerance).map(Arc::from)).clone()
    }
}

#[derive(Default)]
pub struct FittedRuns(Mutex<HashMap<Run, Arc<Fitted>>>);

impl FittedRuns {
    pub(super) fn get(&self, job: &Job, run @ (base, axis, along): Run) -> Arc<Fitted> {
        if let Some(known) = self.kept().get(&run) {
            return known.clone();
        }
        let new =
            Arc::new(Fitted { nodes: Nodes::new(job.function, job.ty, base, axis, along), fits: OnceLock::new() });
        let mut kept = self.kept();
        if job.subjects.len() > 1 && kept.len() < MOST_KEPT {
            kept.insert(run, new.clone());
        }
        new
    }

    pub fn clear(&self) {
        *self.kept() = HashMap::new();
    }

    fn kept(&self) -> MutexGuard<'_, HashMap<Run, Arc<Fitted>>> {
        self.0.lock().expect("no panic holds it")
    }
}
