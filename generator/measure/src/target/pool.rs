//! Calling a target in worker processes, so that a crash or a hang costs only its own record.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Error, Result, anyhow, ensure};
use model::number::signatures::{Division, Split};

use super::process::{Ending, Fault, Launch, Worker};
use super::{Columns, Conditions, Evaluate, Halted, Lacks, Layout, Watch};
use model::catalog::Implementation;
use model::number::{Row, Type};

/// One target's workers. Each thread has its own, as far as they go round.
pub struct Pool {
    pub launch: Launch,
    slots: Vec<Mutex<Option<Worker>>>,
}

impl Pool {
    pub fn new(launch: Launch) -> Self {
        let slots = (0..launch.most_workers.min(rayon::current_num_threads())).map(|_| Mutex::default()).collect();
        Self { launch, slots }
    }

    /// Starts one if need be.
    pub fn with_worker<T>(&self, look: impl FnOnce(&Worker) -> T) -> Result<T> {
        let mut slot = self.slot();
        let worker = slot.take().map_or_else(|| self.launch.start(), Ok)?;
        Ok(look(slot.insert(worker)))
    }

    fn slot(&self) -> MutexGuard<'_, Option<Worker>> {
        self.slots[rayon::current_thread_index().unwrap_or(0) % self.slots.len()].lock().expect("no panic holds it")
    }
}

/// One function in a pool's workers.
pub struct Remote {
    shared: Arc<Shared>,
    layout: Layout,
    conditions: Conditions,
    /// Whether its workers call it as a C function, and so can set a rounding mode around it.
    is_in_c: bool,
}

/// What all the layouts of a function have in common.
struct Shared {
    pool: Arc<Pool>,
    implementation: Implementation,
    /// What an error calls it.
    label: String,
    other_layouts: &'static [Layout],
    has_failed: AtomicBool,
    halt: Mutex<Option<Halted>>,
    mode_changing_input: Mutex<Option<Row>>,
}

impl Remote {
    pub fn new(
        pool: Arc<Pool>,
        implementation: Implementation,
        label: String,
        other_layouts: &'static [Layout],
    ) -> Self {
        let (has_failed, halt, mode_changing_input) = Default::default();
        let shared = Shared { pool, implementation, label, other_layouts, has_failed, halt, mode_changing_input };
        Self { shared: Arc::new(shared), layout: Layout::Long, conditions: Conditions::default(), is_in_c: false }
    }

    pub fn in_c(self, is_in_c: bool) -> Self {
        Self { is_in_c, ..self }
    }

    pub fn laid_out(&self, layout: Layout) -> Self {
        Self { shared: self.shared.clone(), layout, ..*self }
    }

    /// A worker that has the function ready. One that says that it lacks it is left in the slot.
    fn opened(&self, slot: &mut Option<Worker>) -> Result<Worker> {
        let Shared { pool, implementation, .. } = &*self.shared;
        let mut worker = slot.take().map_or_else(|| pool.launch.start(), Ok)?;
        match worker.open(&pool.launch, implementation) {
            Ok(()) => Ok(worker),
            Err(fault) => {
                *slot = Some(worker).filter(|_| match fault {
                    Fault::Lacks(_) => true,
                    // After an error a GPU's context may be of no more use. A user's interpreter is slow to start again.
                    Fault::Did { ending, .. } => ending == Ending::Reported && pool.launch.opened.is_some(),
                });
                Err(self.error(fault, pool.launch.trial))
            }
        }
    }

    fn error(&self, fault: Fault, place: &str) -> Error {
        match fault {
            Fault::Lacks(lacks) => Error::from(lacks).context(self.shared.label.clone()),
            Fault::Did { what, .. } => anyhow!("{} {what} {place}", self.shared.label),
        }
    }

    fn call(&self, worker: &mut Worker, arguments: &Columns, results: &mut Columns) -> Result<(), Fault> {
        let Shared { pool, implementation, mode_changing_input, .. } = &*self.shared;
        if let Some(row) =
            worker.call(pool.launch.timeout, implementation, (self.layout, self.conditions), arguments, results)?
        {
            let mut least = mode_changing_input.lock().expect("no panic holds it");
            *least = least.iter().copied().chain([arguments.row(row)]).min();
        }
        if pool.launch.answers_on_standard_output {
            // What is printed after a reply shows only in the next.
            let (none, mut no_results) = Columns::for_calls(implementation, 0);
            worker.call(pool.launch.timeout, implementation, (self.layout, self.conditions), &none, &mut no_results)?;
        }
        if self.conditions.watch == Watch::Results {
            drop_unspecified_bits(implementation, arguments, results);
        }
        Ok(())
    }

    fn try_run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        let mut slot = self.shared.pool.slot();
        let mut worker = self.opened(&mut slot)?;
        let outcome = if arguments.is_empty() { Ok(()) } else { self.call(&mut worker, arguments, results) };
        let Err(fault) = outcome else {
            *slot = Some(worker);
            return Ok(());
        };
        drop(worker);

        // This finds the input to blame. A function that was only slow gets through.
        let mut worker = self.opened(&mut slot)?;
        arguments.one_by_one(results, |argument, result| {
            let input = argument.row(0);
            self.call(&mut worker, argument, result).map_err(|fault| {
                let place = format!("on the input {input} ({})", argument.shape.decimals(input));
                let Fault::Did { what, .. } = fault else { return self.error(fault, &place) };
                let halted = Halted { input, message: format!("{} {what} {place}", self.shared.label), what };
                self.shared.halt.lock().expect("no panic holds it").get_or_insert(halted).clone().into()
            })
        })?;
        let place =
            format!("on {} inputs that start at {}, but on none of them alone", arguments.len(), arguments.row(0));
        ensure!(matches!(fault, Fault::Did { ending: Ending::Timeout, .. }), self.error(fault, &place));
        Ok(())
    }
}

/// C leaves open the exponent that `frexp` gives for an infinity or a NaN, and all but three bits of `remquo`'s
/// quotient. They are made what we give.
fn drop_unspecified_bits(called: &Implementation, arguments: &Columns, results: &mut Columns) {
    if called.tier.is_ours() || ![Split.name, Division.name].contains(&called.signature.name) {
        return;
    }
    let (ty, given) = (called.ty, results.clone());
    results.fill(1, |row| match called.signature.name == Split.name {
        true if ty.value(arguments.get(0, row)).is_finite() => given.get(1, row),
        false if !ty.is_nan(given.get(0, row)) => Type::I32.wrap(Type::I32.integer(given.get(1, row)) % 8),
        _ => 0,
    });
}

impl Evaluate for Remote {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        self.try_run(arguments, results).inspect_err(|_| self.shared.has_failed.store(true, Ordering::Relaxed))
    }

    fn batch(&self) -> usize {
        self.shared.pool.launch.batch
    }

    fn lacks(&self) -> Result<Option<Lacks>> {
        let (arguments, mut results) = Columns::for_calls(&self.shared.implementation, 0);
        self.try_run(&arguments, &mut results).map_or_else(|error| error.downcast().map(Some), |()| Ok(None))
    }

    fn other_layouts(&self) -> Vec<(Layout, Box<dyn Evaluate>)> {
        let others = self.shared.other_layouts.iter().filter(|_| self.layout == Layout::Long);
        others.map(|&layout| (layout, Box::new(self.laid_out(layout)) as _)).collect()
    }

    fn under(&self, conditions: Conditions) -> Option<Box<dyn Evaluate>> {
        self.is_in_c.then(|| Box::new(Self { conditions, ..self.laid_out(self.layout) }) as _)
    }

    fn has_failed(&self) -> bool {
        self.shared.has_failed.load(Ordering::Relaxed)
    }

    fn take_halt(&self) -> Option<Halted> {
        let halt = self.shared.halt.lock().expect("no panic holds it").take();
        halt.inspect(|_| self.shared.has_failed.store(false, Ordering::Relaxed))
    }

    fn mode_changing_input(&self) -> Option<Row> {
        *self.shared.mode_changing_input.lock().expect("no panic holds it")
    }

    fn release(&self) {
        let pool = &self.shared.pool;
        pool.slots
            .iter()
            .filter(|_| pool.launch.is_brief)
            .for_each(|slot| *slot.lock().expect("no panic holds it") = None);
    }
}
