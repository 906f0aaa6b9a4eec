//! Joining the calls of many tasks into a few long ones.
//!
//! A search may ask for results a hundred thousand times, often of one input, and a request to a Python library can
//! take most of a millisecond however short it is. So each probe or climber is a future, which waits for its results
//! while the others go on. They take their turns in a fixed order, on one thread.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use anyhow::Result;
use itertools::Itertools;
use model::number::Row;

use crate::target::{Columns, Subject};

/// No task goes on while this many inputs are waiting.
const FULL: usize = 1 << 14;
/// Each call starts a new vector, since the inputs in the other lanes can choose the path that a function takes.
const MOST_LANES: usize = 32;

struct Call {
    arguments: Columns,
    results: Cell<Option<Columns>>,
}

pub struct Batches<'a> {
    pub subject: &'a Subject<'a>,
    waiting: RefCell<Vec<Rc<Call>>>,
    /// How many inputs the waiting calls have, with their padding.
    rows: Cell<usize>,
}

impl<'a> Batches<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        Self { subject, waiting: RefCell::default(), rows: Cell::new(0) }
    }

    /// For a task of [`Batches::run_all`].
    pub async fn call(&self, arguments: Columns) -> Columns {
        if arguments.is_empty() {
            return self.blank_results(0);
        }
        self.rows.update(|rows| rows + padded(&arguments));
        let call = Rc::new(Call { arguments, results: Cell::new(None) });
        self.waiting.borrow_mut().push(call.clone());
        poll_fn(|_| call.results.take().map_or(Poll::Pending, Poll::Ready)).await
    }

    pub async fn call_rows(&self, inputs: &[Row]) -> Vec<Row> {
        self.call(Columns::from_rows(self.subject.domain.arguments.shape, inputs)).await.canonical_rows()
    }

    /// Returns what each task gave, in their order.
    pub fn run_all<T, F: Future<Output = T>>(&self, tasks: impl IntoIterator<Item = F>) -> Result<Vec<T>> {
        let (mut unstarted, mut started, mut outputs) = (tasks.into_iter(), Vec::new(), Vec::new());
        let goes_on = |(place, task): &mut (usize, Pin<Box<F>>), outputs: &mut Vec<Option<T>>| {
            if let Poll::Ready(output) = task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                outputs[*place] = Some(output);
            }
            outputs[*place].is_none()
        };
        loop {
            started.retain_mut(|task| self.rows.get() >= FULL || goes_on(task, &mut outputs));
            while self.rows.get() < FULL
                && let Some(task) = unstarted.next()
            {
                let mut task = (outputs.len(), Box::pin(task));
                outputs.push(None);
                if goes_on(&mut task, &mut outputs) {
                    started.push(task);
                }
            }
            if started.is_empty() {
                return Ok(outputs.into_iter().flatten().collect());
            }
            self.answer()?;
        }
    }

    pub fn run<T>(&self, task: impl Future<Output = T>) -> Result<T> {
        Ok(self.run_all([task])?.remove(0))
    }

    fn answer(&self) -> Result<()> {
        let (calls, rows) = (self.waiting.take(), self.rows.take());
        if let [call] = &calls[..] {
            let mut results = self.blank_results(call.arguments.len());
            self.subject.evaluator.run(&call.arguments, &mut results)?;
            call.results.set(Some(results));
            return Ok(());
        }
        let starts = calls.iter().scan(0, |next, call| Some(std::mem::replace(next, *next + padded(&call.arguments))));
        let placed = calls.iter().zip(starts).collect_vec();
        let mut arguments = Columns::new(self.subject.domain.arguments.shape, rows);
        for &(call, start) in &placed {
            arguments.paste(&call.arguments, start..start + padded(&call.arguments));
        }
        let mut results = self.blank_results(rows);
        self.subject.evaluator.run(&arguments, &mut results)?;
        for (call, start) in placed {
            let mut own = self.blank_results(call.arguments.len());
            own.copy_rows(&results, start);
            call.results.set(Some(own));
        }
        Ok(())
    }

    fn blank_results(&self, rows: usize) -> Columns {
        Columns::new(self.subject.function.result_shape(self.subject.ty), rows)
    }
}

fn padded(arguments: &Columns) -> usize {
    arguments.len().next_multiple_of(MOST_LANES)
}
