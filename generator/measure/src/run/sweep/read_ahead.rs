//! Running a subject on several chunks at a time, since a request to a worker costs as much as thousands of calls.

use anyhow::Result;
use model::number::{Interval, Ordinal, Region};

use crate::run::screen::Chunk;
use crate::target::{Columns, Subject};

pub struct ReadAhead<'a> {
    subject: &'a Subject<'a>,
    /// The cell's greatest last argument.
    end: Ordinal,
    /// What `arguments` and `results` are of.
    held: Option<Chunk>,
    arguments: Columns,
    results: Columns,
}

impl<'a> ReadAhead<'a> {
    pub fn new(subject: &'a Subject, cell: &Region) -> Self {
        Self {
            subject,
            end: cell.axes[cell.axes.len() - 1].hi,
            held: None,
            arguments: Columns::new(cell.shape, 0),
            results: Columns::new(subject.function.result_shape(subject.ty), 0),
        }
    }

    /// It runs further than the chunk only while the chunks follow one another.
    pub fn run(&mut self, chunk: &Chunk, results: &mut Columns) -> Result<()> {
        let Interval { lo, hi } = chunk.run;
        let held = self.held.filter(|held| held.base == chunk.base).map(|held| held.run);
        let first = match held {
            Some(held) if held.lo <= lo && hi <= held.hi => held.lo,
            _ => {
                let follows = held.is_some_and(|held| held.contains(lo - 1));
                let last = self.end.min(lo + self.subject.evaluator.batch() as Ordinal - 1);
                let longer = chunk.up_to(if follows { last.max(hi) } else { hi });
                longer.write_inputs(&mut self.arguments);
                self.results.resize(longer.len());
                self.subject.evaluator.run(&self.arguments, &mut self.results)?;
                self.held = Some(longer);
                lo
            }
        };
        results.resize(chunk.len());
        results.copy_rows(&self.results, (lo - first) as usize);
        Ok(())
    }
}
