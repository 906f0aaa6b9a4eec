//! `bench`: which cases are timed, and in what order.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use itertools::Itertools;
use model::number::{Column, Style};
use model::speed::plan::PLAN;

use super::contender::{self, Contender};
use super::others::Others;
use super::rows;
use super::trial::Trial;
use crate::keys::SOURCE;
use crate::registry;
use model::catalog::{Function, FunctionName, Identity, Key, Tier};
use model::number::Type;
use model::speed::record::{Case, FORMAT, IN_CACHE, Inputs, Mode, ROW_LENGTHS, Run, TENSOR};

use model::support::machine;

/// The cases of one function take turns for this long.
const ROUNDS_LAST: Duration = Duration::from_millis(150);
/// Those that fit in the cache do so this many times, with all the other functions between. A shared machine is slow for
/// seconds at a time.
const PASSES: usize = 5;
const LONG_ROUNDS: usize = 5;

pub struct Bench<'a> {
    /// Each is one that [`can_time`] allows.
    pub functions: Vec<&'a Function>,
    /// Whether softmax and its relatives are timed too.
    pub has_rows: bool,
    pub lengths: &'a [usize],
    pub others: Others,
    /// Whether to time one implementation on one target.
    pub is_wanted: &'a dyn Fn(Key) -> bool,
}

pub fn is_timed_by_default(function: &Function) -> bool {
    // The tiers that promise the same share a kernel.
    let kernels = Tier::OURS.into_iter().filter_map(|tier| registry::find(function.name, Type::F32, tier));
    let has_several_kernels = !kernels.map(|kernel| kernel.promise.bound(32)).all_equal();
    can_time(function) && (has_several_kernels || PLAN.has(function.name, |_| true))
}

pub fn can_time(function: &Function) -> bool {
    let signature = function.signature;
    let is_real = signature.style == Style::Plain
        && function.types().all(Type::is_float)
        && signature.arguments.iter().chain(signature.results).all(|&column| column == Column::Own);
    let is_ours = function.is_built_in && registry::find(function.name, Type::F32, Tier::Accurate).is_some();
    is_ours && (is_real || PLAN.has(function.name, |_| true))
}

impl Bench<'_> {
    pub fn run(&self) -> Result<Run> {
        let mut targets: Vec<Identity> = Vec::new();
        let mut on_rows: Vec<_> =
            rows::cases().filter_map(|case| self.trial_on_rows(case, &mut targets)).try_collect()?;
        let mut trials_of = |function: &Function, is_long: bool| {
            let plan = plan(function.name, self.lengths).into_iter().filter(|case| is_long == (case.length > TENSOR));
            let timed = plan.map(|case| (self.contenders(function, &case), case)).filter(|it| !it.0.is_empty());
            let trials = timed.map(|(contenders, case)| {
                targets.extend(contenders.iter().map(|contender| contender.target.clone()));
                Trial::new(function, case, contenders)
            });
            trials.collect::<Result<Vec<_>>>()
        };
        let mut short: Vec<_> = self.functions.iter().map(|function| trials_of(function, false)).try_collect()?;
        let (mut cases, progress) = (Vec::new(), ProgressBar::new(((PASSES + 1) * short.len()) as u64));
        for _ in 0..PASSES {
            progress.wrap_iter(short.iter_mut()).for_each(|trials| take_turns(trials));
            on_rows.chunks_mut(ROW_LENGTHS.len()).for_each(take_turns);
        }
        // A slice that fills the caches would push the others out between their turns.
        for (function, short) in progress.wrap_iter(self.functions.iter().zip(short)) {
            let mut long = trials_of(function, true)?;
            (0..LONG_ROUNDS).for_each(|_| long.iter_mut().for_each(Trial::run_round));
            cases.extend(short.into_iter().chain(long).map(Trial::finish));
        }
        cases.extend(on_rows.into_iter().map(Trial::finish));
        ensure!(!cases.is_empty(), "nothing that can be timed has those types, tiers and targets");
        let targets = targets.into_iter().sorted().dedup().collect();
        Ok(Run { format: FORMAT, cpu: machine::cpu(), source: Some(SOURCE), targets, cases })
    }

    fn trial_on_rows(&self, case: Case, targets: &mut Vec<Identity>) -> Option<Result<Trial>> {
        let ours = Some(rows::ours(&case)).filter(|ours| self.has_rows && self.includes(&case, ours))?;
        let contenders = [ours].into_iter().chain(self.others.on_rows(&case).filter(|it| self.includes(&case, it)));
        let (contenders, scores) = (contenders.collect_vec(), rows::scores(&case));
        targets.extend(contenders.iter().map(|contender| contender.target.clone()));
        Some(Trial::of_rows(case, contenders, &scores))
    }

    fn includes(&self, case: &Case, Contender { target, tier, .. }: &Contender) -> bool {
        (self.is_wanted)(Key { function: case.function, ty: case.ty, tier: *tier, target: &target.name })
    }

    /// A tier with a range is timed only within it.
    fn contenders(&self, function: &Function, case: &Case) -> Vec<Contender> {
        let mut contenders = contender::built_in(function, case.ty, case.mode);
        if !contenders.is_empty() {
            contenders.extend(self.others.contenders(function, case));
        }
        contenders.retain(|it| self.includes(case, it) && (case.inputs == Inputs::Ordinary || !it.tier.has_range()));
        contenders
    }
}

/// The widest vectors get every length and kind of input. The other modes and the 16-bit types get one case each.
fn plan(function: FunctionName, lengths: &[usize]) -> Vec<Case> {
    let widest = contender::widest();
    let case = |ty, mode, inputs, length| Case::new(function, ty, mode, inputs, length);
    let narrower = (widest == Mode::Avx512).then_some(Mode::Avx2);
    let mut cases = Vec::from([Type::F16, Type::Bf16].map(|ty| case(ty, widest, Inputs::Ordinary, IN_CACHE)));
    for ty in [Type::F32, Type::F64] {
        cases.extend(lengths.iter().unique().map(|&length| case(ty, widest, Inputs::Ordinary, length)));
        cases.extend([Inputs::Wide, Inputs::Mixed].map(|inputs| case(ty, widest, inputs, IN_CACHE)));
        let modes = narrower.into_iter().chain([Mode::Throughput, Mode::Latency]);
        cases.extend(modes.map(|mode| case(ty, mode, Inputs::Ordinary, IN_CACHE)));
    }
    if PLAN.has(function, |group| group.is_only_in_cache) {
        cases.retain(|case| case.ty.width() > 16 && case.inputs == Inputs::Ordinary && case.length <= IN_CACHE);
    }
    if PLAN.has(function, |group| group.has_negative_inputs) {
        cases.extend([Type::F32, Type::F64].map(|ty| case(ty, widest, Inputs::Negative, IN_CACHE)));
    }
    cases.retain(|case| lengths.contains(&case.length));
    if PLAN.has(function, |group| group.has_tensor) && lengths.contains(&IN_CACHE) && !lengths.contains(&TENSOR) {
        cases.push(case(Type::F32, widest, Inputs::Ordinary, TENSOR));
    }
    cases
}

fn take_turns(trials: &mut [Trial]) {
    let start = Instant::now();
    while !trials.is_empty() && start.elapsed() < ROUNDS_LAST {
        trials.iter_mut().for_each(Trial::run_round);
    }
}
