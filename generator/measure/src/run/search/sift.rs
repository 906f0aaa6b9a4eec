//! Sifting for the rare inputs at which all the rounding errors of an f64 computation push the same way.
//!
//! Over a few million neighbouring inputs, each step of a computation is all but linear, so its rounding error is a
//! sawtooth. If three inputs `a`, `b` and `c` are near the top of every tooth, `a + b - c` often is too. So a window
//! slides along the inputs, keeps its worst ones, and tries only such sums of them.

use anyhow::Result;

use super::prober::Prober;
use super::{Bracket, longest_run_bits};
use crate::inputs::Random;
use model::number::{Interval, Ordinal, Row, Type};

/// A window of size 1 keeps this many inputs, tries this many at each step, and takes this many steps.
const KEPT: usize = 32;
const TRIES: usize = 1024;
const STEPS: usize = 256;

/// Makes that many walks from around the worst input that the prober has found so far.
pub fn sift(prober: &Prober, random: &mut Random, walks: usize) -> Result<()> {
    let region = prober.region;
    let mut bracket = Bracket { region: region.clone(), best: prober.worst(), run_bits: [0; Row::CAPACITY] };
    for _ in 0..walks {
        let axis = random.float_axis(region.shape);
        let (Some((_, worst)), ty @ Type::F64) = (bracket.best, region.shape[axis]) else { continue };
        let nearby = Interval::around(ty.ordinal(worst[axis]), 1 << (34 + random.up_to(13)));
        let Some(nearby) = nearby.intersect(region.axes[axis]) else { continue };
        let start = worst.with(axis, ty.at(random.ordinal(nearby)));
        bracket.run_bits[axis] = longest_run_bits(ty);
        prober.batches.run(walk(prober, random, &mut bracket, start, axis))?;
    }
    Ok(())
}

async fn walk(prober: &Prober<'_>, random: &mut Random, bracket: &mut Bracket, start: Row, axis: usize) {
    let Some((run, fits)) = prober.fits_around(bracket, start, axis).await else { return };
    // The best size and width differ from one function to the next.
    let size = 1 + random.up_to(1) as usize;
    let (kept_count, tries, steps) = (KEPT * size, TRIES * size * size, (STEPS / size / size) as Ordinal);
    let part = random.up_to(fits.len() as u64 - 1) as usize;
    let width: Ordinal = 1 << (21 + size as u64 + random.up_to(4));
    let (first, stride) = (Type::F64.ordinal(start[axis]), width / 8);

    // Each with its error, times the sign of the first one's.
    let (mut kept, mut sign): (Vec<(f64, Ordinal)>, _) = (Vec::new(), None);
    let mut worst = (0.0, first);
    for step in 0..steps {
        let lo = first + step * stride;
        let Some(front) = (Interval { lo: lo + width / 2, hi: lo + width }).intersect(run) else { break };
        let mut inputs = sums(&kept, front, tries, random);
        inputs.resize_with(if step == 0 { 8 * tries } else { tries }, || random.ordinal(front));
        let screened = prober.screen(start, axis, inputs).await;
        let errors = prober.errors(&screened, &fits[part], part);
        let sign = *sign.get_or_insert_with(|| {
            errors.iter().max_by(|a, b| a.abs().total_cmp(&b.abs())).map_or(1.0, |it| it.signum())
        });

        kept.retain(|&(_, input)| input >= lo);
        let bar = if kept.len() < kept_count { 0.5 * worst.0 } else { kept[kept_count - 1].0 };
        kept.extend(errors.iter().map(|error| error * sign).zip(screened.ordinals).filter(|&(error, _)| error > bar));
        if kept.len() > 4 * kept_count {
            kept.select_nth_unstable_by(4 * kept_count, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            kept.truncate(4 * kept_count);
        }
        kept.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        kept.dedup();
        kept.truncate(kept_count);
        worst = kept.first().copied().filter(|best| best.0 > worst.0).unwrap_or(worst);
    }
    prober.confirm_input(bracket, start.with(axis, Type::F64.at(worst.1))).await
}

/// Up to `count` inputs `a + b - c` that lie in `front`.
fn sums(kept: &[(f64, Ordinal)], front: Interval, count: usize, random: &mut Random) -> Vec<Ordinal> {
    let mut sums = vec![0; count + 1];
    let mut len = 0;
    for _ in (0..8 * count).take_while(|_| !kept.is_empty()) {
        let bits = random.up_to(u64::MAX);
        let [a, b, c] = [0, 16, 32].map(|shift| kept[(usize::from((bits >> shift) as u16) * kept.len()) >> 16].1);
        // Without a branch, which could not be predicted.
        sums[len] = a + (b - c);
        len += usize::from(front.contains(sums[len]));
        if len == count {
            break;
        }
    }
    sums.truncate(len);
    sums
}
