//! A run against the project's goals for speed. Every ratio is turned so that more is better.

use itertools::Itertools;
use serde::Serialize;

use super::groups::{ACTIVATIONS, BRANCHING, COMPLEX_CIRCULAR, GAMMAS, INVERSE_ERFS, is_timed_only_in_cache};
use super::record::{Case, IN_CACHE, IN_MEMORY, Inputs, Mode, Run, SHORT, TENSOR, Timing};
use crate::catalog::{FunctionName, TEXTBOOK_FUNCTION, Tier};
use crate::number::Type;

const FAST: Tier = Tier::named("fast");
const NEAREST: Tier = Tier::named("nearest");
const C_LIBRARY: [&str; 1] = ["glibc"];

/// Which goal a [`Headline`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    Accurate,
    Fast,
    AccurateOnAvx2,
    FastOnAvx2,
    Scalar,
    Short,
    FastOverAccurate,
    Mixed,
    Long,
    Gamma,
    CexpOverGlibc,
    CexpOverSvml,
    ShortCexp,
    Nearest,
    NearestOverCoreMath,
    Activations,
    FastActivations,
    AccurateOverSvmlAndSleef,
    AccurateOverMkl,
    Uncommon,
    InverseErf,
    Branching,
    ComplexCircular,
    ShortSlice,
}

/// One goal in one type.
#[derive(Clone, Debug, Serialize)]
pub struct Headline {
    pub goal: Goal,
    pub label: &'static str,
    #[serde(rename = "type")]
    pub ty: Type,
    pub functions: usize,
    /// The geometric mean of their ratios.
    pub mean: f64,
    pub worst_function: FunctionName,
    pub worst_ratio: f64,
    pub wanted_mean: Option<f64>,
    pub wanted_each: f64,
    pub is_met: bool,
    #[serde(skip)]
    pub ratios: Vec<(FunctionName, f64)>,
}

/// The peers that promise about as much as a tier does.
pub fn peers_of(tier: Tier) -> &'static [&'static str] {
    let promised = tier.row().and_then(|tier| tier.usual_promise.bound(32).max_ulp());
    match promised {
        Some(..=0.5) => &["svml-cr"],
        Some(..=1.0) | None => &["mkl-ha", "svml-ha", "sleef-u10"],
        Some(_) => &["mkl-la", "svml-la", "sleef-u35", "libmvec"],
    }
}

/// The fastest peer of that tier's class in a case: on slices a vector library, and in single calls the C library.
pub fn rival(case: &Case, tier: Tier) -> Option<&Timing> {
    case.fastest(if matches!(case.mode, Mode::Throughput | Mode::Latency) { &C_LIBRARY } else { peers_of(tier) })
}

/// Those that the run has timings for.
pub fn headlines(run: &Run) -> Vec<Headline> {
    let Some(widest) = run.cases.iter().map(|case| case.mode).min() else { return Vec::new() };
    let (names, mut headlines) = (run.cases.iter().map(|case| case.function).unique().collect_vec(), Vec::new());
    for (goal, ty) in Goal::ALL.into_iter().cartesian_product(Type::FLOATS) {
        let ratios = names.iter().filter_map(|&function| Some((function, goal.ratio(run, function, ty, widest)?)));
        let ratios = ratios.collect_vec();
        let Some(&(worst, worst_ratio)) = ratios.iter().min_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
        let mean = (ratios.iter().map(|(_, ratio)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        let (label, wanted_mean, wanted_each) = goal.terms(ty);
        headlines.push(Headline {
            goal,
            label,
            ty,
            functions: ratios.len(),
            mean,
            worst_function: worst,
            worst_ratio,
            wanted_mean,
            wanted_each,
            is_met: worst_ratio >= wanted_each && wanted_mean.is_none_or(|wanted| mean >= wanted),
            ratios,
        });
    }
    headlines
}

impl Goal {
    const ALL: [Self; 24] = {
        use Goal::*;
        [
            Accurate,
            Fast,
            AccurateOnAvx2,
            FastOnAvx2,
            Scalar,
            Short,
            FastOverAccurate,
            Mixed,
            Long,
            Gamma,
            CexpOverGlibc,
            CexpOverSvml,
            ShortCexp,
            Nearest,
            NearestOverCoreMath,
            Activations,
            FastActivations,
            AccurateOverSvmlAndSleef,
            AccurateOverMkl,
            Uncommon,
            InverseErf,
            Branching,
            ComplexCircular,
            ShortSlice,
        ]
    };

    /// The one that compares a tier with the other libraries of its class, if there is one.
    pub fn of_tier(tier: Tier) -> Option<Self> {
        [(Tier::ACCURATE, Self::Accurate), (NEAREST, Self::Nearest), (FAST, Self::Fast)]
            .into_iter()
            .find_map(|(own, goal)| (own == tier).then_some(goal))
    }

    /// What is compared, the least mean, and the least ratio of any one function.
    fn terms(self, ty: Type) -> (&'static str, Option<f64>, f64) {
        match self {
            Self::Accurate => ("accurate, against MKL HA, SVML HA and SLEEF u10", Some(1.15), 1.0),
            Self::Fast => ("fast, against MKL LA, SVML LA, SLEEF u35 and libmvec", Some(1.15), 1.0),
            Self::AccurateOnAvx2 => ("accurate on AVX2, against its peers on AVX2", Some(1.0), 0.7),
            Self::FastOnAvx2 => ("fast on AVX2, against its peers on AVX2", Some(1.0), 0.7),
            Self::Scalar => ("accurate in single calls, against glibc", Some(1.0), 0.8),
            Self::Short => ("accurate in 16 bits, against our f32", Some(1.0), 0.7),
            Self::FastOverAccurate => ("fast, against accurate", None, 1.0),
            Self::Mixed => ("accurate on mixed inputs, against ordinary ones", None, 1.0 / 3.0),
            Self::Long => ("10 million elements, against the slower of the cached case and a plain loop", None, 0.8),
            Self::Gamma => ("lgamma and tgamma, against MKL HA and SLEEF", None, 1.0),
            Self::CexpOverGlibc => ("cexp, against glibc", None, 8.0),
            Self::CexpOverSvml => ("cexp, against MKL HA and SVML HA", None, 1.0),
            Self::ShortCexp => ("cexp in 16 bits, against our f32", None, 1.0 / 1.5),
            Self::Nearest => ("nearest, against SVML CR", Some(1.8), 1.0),
            Self::NearestOverCoreMath => ("nearest, against the scalar CORE-MATH", Some(4.0), 2.0),
            Self::Activations => ("accurate gelu, silu and softplus, against PyTorch", None, 1.0),
            Self::FastActivations => ("fast gelu, silu and softplus, against PyTorch", None, 1.5),
            Self::AccurateOverSvmlAndSleef => {
                ("accurate, against SVML HA and SLEEF u10", Some(if ty == Type::F32 { 1.5 } else { 1.45 }), 1.0)
            }
            Self::AccurateOverMkl => ("accurate on an Intel CPU, against MKL HA", Some(1.3), 1.0),
            Self::Uncommon => {
                ("accurate's functions with no fast tier, against MKL HA, SVML HA and SLEEF u10", None, 1.0)
            }
            Self::InverseErf => ("erfinv, erfcinv and normcdfinv, against SVML HA", None, 1.0),
            Self::Branching => {
                ("Bessel, powi, remainders and negative gamma, against a vector peer or 4 times glibc", None, 1.0)
            }
            Self::ComplexCircular => ("complex circular and hyperbolic functions, against glibc", None, 4.0),
            Self::ShortSlice => ("40 elements, against 4,096", None, 1.0 / 3.0),
        }
    }

    /// `None` if the goal is not about this function and type, or a timing is missing.
    fn ratio(self, run: &Run, function: FunctionName, ty: Type, widest: Mode) -> Option<f64> {
        let find =
            |ty, mode, inputs, length| run.cases.iter().find(|case| case.key() == (function, ty, mode, inputs, length));
        let usual = |ty, mode| find(ty, mode, Inputs::Ordinary, IN_CACHE);
        let case = usual(ty, widest)?;
        let (accurate, fast) = (case.ours(Tier::ACCURATE)?.ns, case.ours(FAST));
        let against_rival = |mode, tier| {
            let case = usual(ty, mode)?;
            Some(rival(case, tier)?.ns / case.ours(tier)?.ns)
        };
        let against_torch = |tier| {
            let ratio = |case: &Case| Some(case.fastest(&["torch"])?.ns / case.ours(tier)?.ns);
            Some(ratio(case)?.min(ratio(find(ty, widest, Inputs::Ordinary, TENSOR)?)?))
        };
        let is_in_scope = match self {
            Self::Nearest | Self::NearestOverCoreMath => true,
            Self::Activations | Self::FastActivations => ACTIVATIONS.contains(&&*function),
            Self::Gamma => GAMMAS.contains(&&*function),
            Self::InverseErf => INVERSE_ERFS.contains(&&*function),
            Self::Branching => BRANCHING.contains(&&*function) || GAMMAS.contains(&&*function),
            Self::ComplexCircular => COMPLEX_CIRCULAR.contains(&&*function),
            Self::Uncommon => fast.is_none() && !is_timed_only_in_cache(&function),
            Self::AccurateOverMkl => fast.is_some() && run.cpu.contains("Intel"),
            Self::CexpOverSvml => function == TEXTBOOK_FUNCTION && ty == Type::F32,
            Self::CexpOverGlibc | Self::ShortCexp => function == TEXTBOOK_FUNCTION,
            Self::AccurateOnAvx2 | Self::FastOnAvx2 => fast.is_some() && widest == Mode::Avx512,
            Self::Short => usual(Type::F32, widest)?.ours(FAST).is_some(),
            _ => fast.is_some(),
        };
        if !is_in_scope || matches!(self, Self::Short | Self::ShortCexp) != (ty.width() == 16) {
            return None;
        }
        match self {
            Self::Accurate | Self::Uncommon => against_rival(widest, Tier::ACCURATE),
            Self::Fast => against_rival(widest, FAST),
            Self::AccurateOnAvx2 => against_rival(Mode::Avx2, Tier::ACCURATE),
            Self::FastOnAvx2 => against_rival(Mode::Avx2, FAST),
            Self::Scalar => against_rival(Mode::Throughput, Tier::ACCURATE),
            Self::Short | Self::ShortCexp => Some(usual(Type::F32, widest)?.ours(Tier::ACCURATE)?.ns / accurate),
            Self::FastOverAccurate => Some(accurate / fast?.ns),
            Self::Mixed => Some(accurate / find(ty, widest, Inputs::Mixed, IN_CACHE)?.ours(Tier::ACCURATE)?.ns),
            Self::Long => {
                let long = find(ty, widest, Inputs::Ordinary, IN_MEMORY)?;
                let ratio =
                    |tier| Some(case.ours(tier)?.ns.max(long.plain_loop.unwrap_or(long.copy)) / long.ours(tier)?.ns);
                Some(ratio(Tier::ACCURATE)?.min(ratio(FAST)?))
            }
            Self::Gamma => Some(case.fastest(&["mkl-ha", "sleef"])?.ns / accurate),
            Self::CexpOverGlibc | Self::ComplexCircular => Some(case.fastest(&C_LIBRARY)?.ns / accurate),
            Self::CexpOverSvml => Some(case.fastest(&["mkl-ha", "svml-ha"])?.ns / accurate),
            Self::Nearest => against_rival(widest, NEAREST),
            Self::NearestOverCoreMath => Some(case.fastest(&["core-math"])?.ns / case.ours(NEAREST)?.ns),
            Self::Activations => against_torch(Tier::ACCURATE),
            Self::FastActivations => against_torch(FAST),
            Self::AccurateOverSvmlAndSleef => Some(case.fastest(&["svml-ha", "sleef-u10"])?.ns / accurate),
            Self::AccurateOverMkl => Some(case.fastest(&["mkl-ha"])?.ns / accurate),
            Self::InverseErf => Some(case.fastest(&["svml-ha"])?.ns / accurate),
            Self::Branching => {
                let is_gamma = GAMMAS.contains(&&*function);
                let case = if is_gamma { find(ty, widest, Inputs::Negative, IN_CACHE)? } else { case };
                let peer = rival(case, Tier::ACCURATE).map(|it| it.ns);
                Some(peer.or_else(|| Some(case.fastest(&C_LIBRARY)?.ns / 4.0))? / case.ours(Tier::ACCURATE)?.ns)
            }
            Self::ShortSlice => Some(accurate / find(ty, widest, Inputs::Ordinary, SHORT)?.ours(Tier::ACCURATE)?.ns),
        }
    }
}
