//! `eval --inputs`: many calls, printed as they are judged.

use std::io::{BufWriter, Write};

use anyhow::Result;
use itertools::Itertools;
use measure::oracle::Judge;
use rayon::prelude::*;

use crate::output::Status;
use crate::verdicts::{as_json, as_text, worst};
use measure::oracle::Verdict;
use measure::target::Subject;
use model::catalog::{Function, Tier};
use model::number::list::List;
use model::number::{Row, Type};

/// The calls that are held at once, and those that one thread takes.
const BATCH: usize = 1 << 14;
const CHUNK: usize = 1 << 11;

pub enum Results<'a> {
    Of(Box<Subject<'a>>),
    /// Those in the files with these names, judged as that tier's.
    Given(Tier, String),
}

pub fn eval_list(function: &Function, ty: Type, lists: &[List], results: &Results, json: bool) -> Result<Status> {
    lists.iter().flat_map(|list| &list.inputs).try_for_each(|&input| function.check_input(input))?;
    let (subject, title) = match results {
        Results::Of(subject) => (Some(&**subject), subject.to_string()),
        Results::Given(_, files) => (None, format!("{} {ty}, the results in {files}", function.name)),
    };
    let passes = subject.iter().flat_map(|&it| [it.clone()].into_iter().chain(it.further_passes())).collect_vec();
    let judge = |inputs: &[Row], given: &[Row]| -> Result<Vec<Verdict>> {
        let run: Vec<_> = passes.iter().map(|pass| pass.run(inputs)).try_collect()?;
        let verdict = |(row, &input): (usize, _)| match results {
            Results::Of(subject) => worst(subject, function.truth(ty, input), run.iter().map(|it| it[row])),
            Results::Given(tier, _) => function.verdict(*tier, function.truth(ty, input), given[row]),
        };
        Ok(inputs.iter().enumerate().map(verdict).collect())
    };

    let (mut out, mut widths) = (BufWriter::new(std::io::stdout().lock()), None);
    let batches = lists.iter().flat_map(|list| (0..list.inputs.len()).step_by(BATCH).map(move |first| (list, first)));
    for (place, (list, first)) in batches.enumerate() {
        let chunks = list.inputs[first..].par_chunks(CHUNK).take(BATCH / CHUNK).enumerate();
        let given = |index: usize| list.results.get(first + index * CHUNK..).unwrap_or_default();
        let verdicts = chunks.map(|(index, inputs)| judge(inputs, given(index))).collect::<Result<Vec<_>>>()?.concat();
        if json {
            let lines: Vec<_> = verdicts.par_iter().map(|it| as_json(function, subject, it).to_string()).collect();
            write!(out, "{}\n {}", if place == 0 { "[" } else { "," }, lines.join(",\n "))?;
            continue;
        }
        let rows: Vec<_> = verdicts.par_iter().map(|verdict| as_text(function, verdict)).collect();
        let header = (place == 0).then(|| ["input", "result", "correct", "error"].map(String::from));
        // The first batch sets the columns.
        let widest = |column: usize| header.iter().chain(&rows).map(|row| row[column].len()).max().unwrap_or(0);
        let [a, b, c] = *widths.get_or_insert_with(|| [0, 1, 2].map(widest));
        header.iter().try_for_each(|_| writeln!(out, "{title}"))?;
        for [input, result, correct, error] in header.iter().chain(&rows) {
            writeln!(out, "{input:a$}  {result:b$}  {correct:c$}  {error}")?;
        }
    }
    out.write_all(if json { b"\n]\n" } else { b"" })?;
    Ok(out.flush().map(|()| Status::Success)?)
}
