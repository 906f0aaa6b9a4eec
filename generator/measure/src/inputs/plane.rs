//! The curves and points of the complex plane on which formulas cancel, overflow or change branch.

use itertools::Itertools;
use libm::scalbn;

use super::Random;
use model::number::{Region, Row, Type};

/// Places for a search to start from, and many more inputs along the same curves.
pub fn curves(region: &Region) -> (Vec<Row>, Vec<Row>) {
    let ty = region.shape[0];
    let mut random = Random::seeded("plane");
    let rows = match region.axes.len() {
        2 => points(ty, &mut random).into_iter().map(|point| ty.row(point.map(|part| ty.round(part)))).collect_vec(),
        _ => pairs(region, &mut random),
    };
    (rows.iter().copied().step_by(61).collect(), rows)
}

/// A number a few ULP away, or the same.
fn nudged(ty: Type, value: f64, random: &mut Random) -> f64 {
    ty.value(ty.at(ty.ordinal_near(value) + random.up_to(4) as i64 - 2))
}

fn points(ty: Type, random: &mut Random) -> Vec<[f64; 2]> {
    let least = ty.min_exponent() - ty.fraction_bits() as i32;
    let exponents = (least..=ty.max_exponent()).step_by(1 + ty.max_exponent() as usize / 64).chain(-30..8);
    let mut points = Vec::new();
    for exponent in exponents {
        let size = ty.value(ty.round(scalbn(1.0 + random.up_to(1 << 52) as f64 * f64::EPSILON, exponent)));
        // An axis, a diagonal, and the way in to a branch point from above, from either side and aslant.
        points.extend([[size, 0.0], [size, scalbn(1.0, least)], [size, nudged(ty, size, random)]]);
        points.extend([
            [1.0, size],
            [1.0 + size, 0.0],
            [1.0 - size, 0.0],
            [1.0 + size, size],
            [nudged(ty, 1.0, random), size],
        ]);
        // The circle about -1, where it passes through zero.
        points.push([nudged(ty, -size * size / (1.0 + (1.0 - size * size).max(0.0).sqrt()), random), size]);
    }
    for _ in 0..300 {
        // The unit circle, with the smaller part fitted to the larger, and the same moved left by 1.
        let larger = ty.value(
            ty.round(1.0 - scalbn(random.up_to(1 << 52) as f64 * f64::EPSILON * 0.3, -(random.up_to(3).pow(3) as i32))),
        );
        let smaller = ((1.0 - larger) * (1.0 + larger)).sqrt();
        points.extend([[larger, smaller], [larger - 1.0, smaller]]);
    }
    points.into_iter().flat_map(|[x, y]| [[x, y], [y, x], [-x, y], [y, -x]]).collect()
}

/// Two complex numbers for which a part of the product, or of the quotient, cancels to its last bits.
fn pairs(region: &Region, random: &mut Random) -> Vec<Row> {
    let ty = region.shape[0];
    let mut pair = |index: usize| {
        let row = if index.is_multiple_of(3) { random.by_pattern(region) } else { random.ordinary(region) };
        let [a, b, c] = [0, 1, 2].map(|column| ty.value(row[column]));
        row.with(3, ty.round([c * (a / b), -c * (a / b), c * (b / a), -c * (b / a)][index % 4]))
    };
    (0..6000).map(&mut pair).collect()
}
