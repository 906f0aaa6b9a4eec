//! A function on vectors, with each input in every lane at once. In a long array an input meets only one lane.

use anyhow::Result;

use super::{Columns, Evaluate};

pub struct EveryLane {
    pub function: Box<dyn Evaluate>,
    pub lanes: usize,
    /// Where the lanes disagree, the largest error is in the greatest result or in the least. A NaN is the greatest.
    pub takes_greatest: bool,
}

impl Evaluate for EveryLane {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        let (lanes, ty) = (self.lanes, results.shape[0]);
        let [mut vectors, mut found] =
            [arguments.shape, results.shape].map(|it| Columns::new(it, lanes * arguments.len()));
        (0..arguments.width()).for_each(|column| vectors.fill(column, |row| arguments.get(column, row / lanes)));
        self.function.run(&vectors, &mut found)?;
        let bytes = found.bytes()[0];
        let size = ty.width() as usize / 8;
        results.fill(0, |row| {
            let vector = &bytes[row * lanes * size..][..lanes * size];
            if vector[size..] == vector[..vector.len() - size] {
                return found.get(0, row * lanes);
            }
            let all = (0..lanes).map(|lane| ty.canonical(found.get(0, row * lanes + lane)));
            let rank = |&bits: &u64| ty.ordinal(bits);
            if self.takes_greatest { all.max_by_key(rank) } else { all.min_by_key(rank) }.expect("it has lanes")
        });
        Ok(())
    }
}
