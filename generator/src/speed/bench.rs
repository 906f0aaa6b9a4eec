//! `bench`: which cases are timed, and in what order.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use indicatif::{ProgressBar, ProgressIterator};
use itertools::Itertools;
use ulpwise::registry::{Column, SOURCE_HASH, Style};

use super::contender::{self, Contender, Peers};
use super::record::{Case, IN_CACHE, IN_MEMORY, Inputs, Mode, Run};
use super::trial::Trial;
use crate::function::{Function, Tier};
use crate::number::Type;
use crate::record::FORMAT;
use crate::target::{Identity, textbook};
use crate::workspace::{Selection, Workspace};

pub const LENGTHS: [usize; 4] = [7, 100, IN_CACHE, IN_MEMORY];
/// Beside those with a `fast` tier, these are timed unless others are named.
const ALSO_TIMED: [&str; 3] = ["lgamma", "tgamma", textbook::FUNCTION];
/// The cases of one function take turns for this long, and for at least [`LEAST_ROUNDS`].
const ROUNDS_LAST: Duration = Duration::from_millis(600);
const LEAST_ROUNDS: usize = 5;

pub fn run(workspace: &Workspace, selection: &Selection, lengths: &[usize]) -> Result<Run> {
    ensure!(workspace.project.is_none() && selection.library.is_none(), "bench times ulpwise and its peers alone");
    workspace.check_targets(selection, &[])?;
    let (functions, peers) = (functions(workspace, selection)?, peers(workspace, selection)?);
    let is_wanted = |Contender { target, tier, .. }: &Contender| {
        (selection.tiers.is_empty() || selection.tiers.contains(tier))
            && workspace.wants_target(selection, target, *tier)
    };
    let (mut targets, mut cases): (Vec<Identity>, _) = (Vec::new(), Vec::new());
    for function in functions.iter().progress_with(ProgressBar::new(functions.len() as u64)) {
        let mut plan = plan(function.name(), lengths);
        plan.retain(|case| selection.types.is_empty() || selection.types.contains(&case.ty));
        // A slice that fills the caches would push the others out between their turns.
        for is_long in [false, true] {
            let mut trials = Vec::new();
            for case in plan.iter().filter(|case| is_long == (case.length > IN_CACHE)) {
                let contenders = contenders(function, case, &peers, &is_wanted);
                if !contenders.is_empty() {
                    targets.extend(contenders.iter().map(|contender| contender.target.clone()));
                    trials.push(Trial::new(function, case.clone(), contenders)?);
                }
            }
            take_turns(&mut trials);
            cases.extend(trials.into_iter().map(Trial::finish));
        }
    }
    ensure!(!cases.is_empty(), "nothing that can be timed has those types, tiers and targets");
    Ok(Run {
        format: FORMAT,
        cpu: cpu(),
        source: Some(SOURCE_HASH.to_owned()),
        targets: targets.into_iter().sorted().dedup().collect(),
        cases,
    })
}

fn functions<'a>(workspace: &'a Workspace, selection: &Selection) -> Result<Vec<&'a Function>> {
    if selection.functions.is_empty() {
        let is_usual = |function: &&Function| function.catalog.fast.is_some() || ALSO_TIMED.contains(&function.name());
        return Ok(workspace.functions.iter().filter(is_usual).collect());
    }
    let named = selection.functions.iter().map(|name| {
        let function = workspace.function(name)?;
        let (signature, name) = (function.signature(), function.name());
        let columns = signature.arguments.iter().chain(signature.results);
        let is_real = signature.style == Style::Plain && function.types().all(Type::is_float);
        ensure!(
            name == textbook::FUNCTION || (is_real && columns.into_iter().all(|&column| column == Column::Own)),
            "`{name}` cannot be timed: bench takes cexp, and the functions from real numbers to real numbers"
        );
        Ok(function)
    });
    named.process_results(|named| named.unique_by(|function| function.name()).collect())
}

fn peers(workspace: &Workspace, selection: &Selection) -> Result<Peers> {
    let wanted = workspace.wanted_targets(selection)?.into_iter().filter(|target| target.driver.vendor().is_some());
    let (peers, absent) = Peers::open(&wanted.collect_vec());
    for (name, cause) in absent {
        if !selection.targets.is_empty() {
            bail!("the target {name} is absent: {cause:#}");
        }
        eprintln!("Skipped {name}: {cause:#}");
    }
    Ok(peers)
}

/// The widest vectors get every length and kind of input. The other modes and the 16-bit types get one case each.
fn plan(function: &str, lengths: &[usize]) -> Vec<Case> {
    let (widest, function) = (Mode::widest(), function.to_owned());
    let case = |ty, mode, inputs, length| Case {
        function: function.clone(),
        ty,
        mode,
        inputs,
        length,
        copy: 0.0,
        timings: vec![],
    };
    let narrower = (widest == Mode::Avx512).then_some(Mode::Avx2);
    let mut cases = Vec::from([Type::F16, Type::Bf16].map(|ty| case(ty, widest, Inputs::Ordinary, IN_CACHE)));
    for ty in [Type::F32, Type::F64] {
        cases.extend(lengths.iter().unique().map(|&length| case(ty, widest, Inputs::Ordinary, length)));
        cases.extend([Inputs::Wide, Inputs::Mixed].map(|inputs| case(ty, widest, inputs, IN_CACHE)));
        let modes = narrower.into_iter().chain([Mode::Throughput, Mode::Latency]);
        cases.extend(modes.map(|mode| case(ty, mode, Inputs::Ordinary, IN_CACHE)));
    }
    cases.retain(|case| lengths.contains(&case.length));
    cases
}

/// `fast` is timed only within its range. Ordinary inputs leave it when they are rounded to 16 bits, as onto a pole.
fn contenders(
    function: &Function,
    case: &Case,
    peers: &Peers,
    is_wanted: &impl Fn(&Contender) -> bool,
) -> Vec<Contender> {
    let mut contenders = contender::gather(function, case.ty, case.mode, peers);
    let suits_fast = case.inputs == Inputs::Ordinary && case.ty.width() > 16;
    contenders.retain(|it| is_wanted(it) && (it.tier != Tier::Fast || suits_fast));
    contenders
}

fn take_turns(trials: &mut [Trial]) {
    let (start, mut rounds) = (Instant::now(), 0);
    while !trials.is_empty() && (rounds < LEAST_ROUNDS || start.elapsed() < ROUNDS_LAST) {
        trials.iter_mut().for_each(Trial::run_round);
        rounds += 1;
    }
}

/// A virtual machine may hide the model's name, so its numbers are given too.
fn cpu() -> String {
    cfg_select! {
        target_arch = "x86_64" => {{
            use std::arch::x86_64::__cpuid;
            let leaves = [0x8000_0002, 0x8000_0003, 0x8000_0004].map(__cpuid);
            let bytes = leaves.map(|leaf| [leaf.eax, leaf.ebx, leaf.ecx, leaf.edx].map(u32::to_le_bytes));
            let (name, id) = (String::from_utf8_lossy(bytes.as_flattened().as_flattened()), __cpuid(1).eax);
            let (family, model) = ((id >> 8 & 0xf) + (id >> 20 & 0xff), (id >> 4 & 0xf) | (id >> 12 & 0xf0));
            format!("{} (family {family}, model {model})", name.trim_matches(['\0', ' ']))
        }}
        _ => format!("{} on {}", std::env::consts::ARCH, std::env::consts::OS),
    }
}
