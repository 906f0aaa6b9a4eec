//! The inputs where implementations tend to fail, which samples would miss. They are found from the oracle alone.

use itertools::Itertools;
use rug::Float;
use rug::float::Constant;

use crate::function::Function;
use crate::number::{Ordinal, Row, Type};
use crate::region::{Interval, Region};

/// The most changes of sign that are tracked down along one line. A periodic function has no end of them.
const MOST_ZEROS: usize = 64;

pub struct Landmarks {
    /// Thresholds, zeros, poles and the edges of the domain.
    pub boundaries: Vec<Row>,
    /// Those and their neighbours, special values, the ends of the ranges, and near multiples of `pi / 2`.
    pub inputs: Vec<Row>,
}

pub fn landmarks(function: &Function, region: &Region) -> Landmarks {
    let (ty, typed) = (region.ty, function.of(region.ty));
    let last_axis = region.axes.len() - 1;
    let mut boundaries = Vec::new();
    let mut inputs = special_rows(region);
    for axis in 0..=last_axis {
        for base in anchors(region, axis) {
            for boundary in boundaries_along(function, region, base, axis) {
                boundaries.push(base.with(axis, ty.at(boundary)));
                inputs.extend(neighbourhood(ty, boundary).map(|near| base.with(axis, ty.at(near))));
            }
        }
    }
    let base = anchors(region, last_axis)[0];
    inputs.extend(near_right_angles(ty).into_iter().map(|angle| base.with(last_axis, angle)));
    let stated = typed.stated_regions();
    inputs.extend(stated.filter_map(|stated| stated.intersect(region)).flat_map(|stated| special_rows(&stated)));
    inputs.extend(typed.claims.exact.iter().map(|value| value.input).chain(typed.hard_cases.iter().copied()));
    Landmarks { boundaries, inputs: inputs.into_iter().filter(|&row| region.contains(row)).unique().collect() }
}

/// Every combination of the type's own special values and the region's ends.
pub fn special_rows(region: &Region) -> Vec<Row> {
    let ty = region.ty;
    let min_normal = 1 << ty.fraction_bits();
    let one = ty.round(1.0);
    let magnitudes =
        [0, 1, min_normal - 1, min_normal, one - 1, one, one + 1, ty.infinity() - 1, ty.infinity(), ty.nan()];
    let magnitudes = magnitudes.into_iter().chain([0.5, 2.0, 3.0].map(|value| ty.round(value)));
    let values = magnitudes.flat_map(|bits| [bits, bits | ty.sign()]);
    let on_axis = |axis: &Interval| -> Vec<u64> {
        let inside = values.clone().filter(|&bits| axis.contains(ty.ordinal(bits)));
        inside.chain([ty.at(axis.lo), ty.at(axis.hi)]).unique().collect()
    };
    region.axes.iter().map(on_axis).multi_cartesian_product().map(|values| ty.row(values)).collect()
}

/// Values for the other argument, if there is one, to hold while `axis` varies.
fn anchors(region: &Region, axis: usize) -> Vec<Row> {
    let ty = region.ty;
    let near_one = libm::scalbn(1.0, -(ty.precision() as i32) / 2);
    let values = [0.785, 1.06, 0.97, 1.4, 0.72, 1.0 + near_one, 3.0, -3.0, 10.5, -80.5, 1e-4];
    let row = |value: f64| {
        let held = |other: &Interval| ty.at(ty.ordinal_near(value).clamp(other.lo, other.hi));
        ty.row(region.axes.iter().map(held)).with(axis, 0)
    };
    values.map(row).into_iter().unique().collect()
}

/// What kind of number each correct result is. An implementation changes course where this changes.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    NotANumber,
    Infinite,
    Zero,
    Subnormal,
    One,
    Negative,
    Positive,
}

fn kinds(function: &Function, ty: Type, input: Row) -> Vec<Kind> {
    let kind = |&bits: &u64| match bits & !ty.sign() {
        _ if ty.is_nan(bits) => Kind::NotANumber,
        magnitude if magnitude == ty.infinity() => Kind::Infinite,
        0 => Kind::Zero,
        magnitude if magnitude >> ty.fraction_bits() == 0 => Kind::Subnormal,
        magnitude if magnitude == ty.round(1.0) => Kind::One,
        magnitude if magnitude != bits => Kind::Negative,
        _ => Kind::Positive,
    };
    function.truth(ty, input).correct.iter().map(kind).collect()
}

/// Walks a grid along one axis, and bisects wherever the kind of result changes.
fn boundaries_along(function: &Function, region: &Region, base: Row, axis: usize) -> Vec<Ordinal> {
    let ty = region.ty;
    let Some(line) = region.axes[axis].intersect(Interval::finite(ty)) else { return Vec::new() };
    let kinds_at = |ordinal| kinds(function, ty, base.with(axis, ty.at(ordinal)));
    let is_only_axis = region.axes.len() == 1;
    let powers =
        (-8..=12).chain((-1074..1024).step_by(if is_only_axis { 8 } else { 64 })).map(|e| libm::scalbn(1.3, e));
    let steps = (1..if is_only_axis { 400 } else { 12 }).map(|step| f64::from(step) * 0.0995);
    let grid = powers.chain(steps).flat_map(|value| [value, -value]).map(|value| ty.ordinal_near(value));
    let grid = grid.chain([line.lo, -1, 0, line.hi]).filter(|&point| line.contains(point)).sorted().dedup();

    let mut pending: Vec<_> = grid.map(|point| (point, kinds_at(point))).tuple_windows().collect();
    pending.retain(|(below, above): &(_, _)| below.1 != above.1);
    // Those nearest the origin are taken first, from the end.
    pending.sort_by_key(|(below, _)| std::cmp::Reverse(below.0.unsigned_abs()));
    let is_ordinary = |kinds: &[Kind]| kinds.iter().all(|kind| matches!(kind, Kind::Negative | Kind::Positive));
    let (mut found, mut zeros_left) = (Vec::new(), if is_only_axis { MOST_ZEROS } else { MOST_ZEROS / 16 });
    while let Some((mut below, mut above)) = pending.pop().filter(|_| found.len() < 4 * MOST_ZEROS) {
        if is_ordinary(&below.1) && is_ordinary(&above.1) {
            let Some(fewer) = zeros_left.checked_sub(1) else { continue };
            zeros_left = fewer;
        }
        let end = above.clone();
        while above.0.abs_diff(below.0) > 1 {
            let middle = below.0.midpoint(above.0);
            let middle = (middle, kinds_at(middle));
            if middle.1 == below.1 { below = middle } else { above = middle }
        }
        found.push(above.0);
        // One step of the grid may hold several changes, such as from normal to subnormal to zero.
        if above.1 != end.1 && !is_ordinary(&above.1) {
            pending.push((above, end));
        }
    }
    found
}

/// The nearest few numbers, and others at doubling distances.
fn neighbourhood(ty: Type, centre: Ordinal) -> impl Iterator<Item = Ordinal> {
    let distances = (0..4).chain((2..ty.fraction_bits()).step_by(2).map(|power| 1 << power));
    let all = Interval::all(ty);
    let both_sides =
        distances.flat_map(move |distance| [centre.saturating_add(distance), centre.saturating_sub(1 + distance)]);
    both_sides.filter(move |&near| all.contains(near))
}

/// The numbers nearest to the first multiples of `pi / 2`, and in each binade those nearest to any multiple.
fn near_right_angles(ty: Type) -> Vec<u64> {
    let half_pi = Float::with_val(ty.max_exponent() as u32 + 4 * ty.precision(), Constant::Pi) >> 1_u32;
    let mut angles: Vec<f64> = (1..=64).map(|multiple: u32| (half_pi.clone() * multiple).to_f64()).collect();
    let significands = libm::scalbn(1.0, ty.precision() as i32);
    for ulp_exponent in -(ty.fraction_bits() as i32)..=ty.max_exponent() - ty.fraction_bits() as i32 {
        // q ULP is near a multiple when q is the denominator of a convergent of ULP / (pi / 2).
        let mut rest = Float::with_val(4 * ty.precision(), (half_pi.clone().recip() << ulp_exponent).fract());
        let mut denominators = [0.0, 1.0];
        loop {
            rest.recip_mut();
            let next = rest.clone().floor().to_f64() * denominators[1] + denominators[0];
            if next >= significands {
                break;
            }
            denominators = [denominators[1], next];
            rest.fract_mut();
        }
        angles.extend(denominators.map(|q| libm::scalbn(q, ulp_exponent)));
    }
    angles.into_iter().flat_map(|angle| [ty.round(angle), ty.round(-angle)]).collect()
}
