//! The inputs where implementations tend to fail, which samples would miss. They are found from the oracle alone.

use crate::oracle::Judge;
use itertools::Itertools;
use rug::Float;
use rug::float::Constant;

use super::plane;
use model::catalog::Function;
use model::definition::Kind;
use model::number::{Interval, Ordinal, Region, Row, Type};

/// The most changes of sign that are tracked down along one line. A periodic function has no end of them.
const MOST_ZEROS: usize = 64;

pub struct Landmarks {
    /// Thresholds, zeros, poles and the edges of the domain.
    pub boundaries: Vec<Row>,
    /// Those and their neighbours, special values, the ends of the ranges, and near multiples of `pi / 2`.
    pub inputs: Vec<Row>,
}

pub fn landmarks(function: &Function, ty: Type, region: &Region) -> Landmarks {
    let (typed, is_bessel) = (function.of(ty), function.kind == Kind::Bessel);
    let mut boundaries = Vec::new();
    let mut inputs = special_rows(region);
    // An exact function of several arguments changes course too often for any one place to matter.
    let axes = region.shape.floats().filter(|_| function.kind != Kind::Exact || region.axes.len() == 1);
    for axis in axes.clone() {
        let along = region.shape[axis];
        for base in anchors(region, axis) {
            let line = Line { function, ty, base, axis, along };
            let far_zeros = line.far_zeros().filter(|_| is_bessel);
            for boundary in line.boundaries(region).into_iter().chain(far_zeros.filter_map(|pair| line.change(pair))) {
                boundaries.push(base.with(axis, along.at(boundary)));
                inputs.extend(neighbourhood(along, boundary).map(|near| base.with(axis, along.at(near))));
            }
        }
    }
    // Either part of a complex number can be an angle.
    let is_angle = |axis: usize| {
        if function.is_complex() { region.axes.len() == 2 } else { Some(axis) == region.shape.floats().last() }
    };
    for axis in axes.filter(|&axis| function.kind != Kind::Exact && is_angle(axis)) {
        let (base, along) = (anchors(region, axis)[0], region.shape[axis]);
        // Far out, the zeros of a Bessel function are the odd multiples of `pi / 4`.
        let factors: &[f64] = if is_bessel { &[1.0, 0.5, 1.5] } else { &[1.0] };
        let angles = near_right_angles(along).into_iter().cartesian_product(factors);
        inputs.extend(angles.map(|(angle, factor)| base.with(axis, along.round(angle * factor))));
    }
    if function.is_complex() {
        let (starts, along) = plane::curves(region);
        boundaries.extend(starts);
        inputs.extend(along);
    }
    let stated = typed.stated_regions();
    inputs.extend(stated.filter_map(|stated| stated.intersect(region)).flat_map(|stated| special_rows(&stated)));
    inputs.extend(typed.claims.exact.iter().map(|value| value.input).chain(typed.hard_cases.iter().copied()));
    Landmarks { boundaries, inputs: inputs.into_iter().filter(|&row| region.contains(row)).unique().collect() }
}

/// Every combination of each type's own special values and the region's ends.
pub fn special_rows(region: &Region) -> Vec<Row> {
    let on_axis = |(ty, axis): (Type, Interval)| -> Vec<u64> {
        let inside = special_values(ty, region.axes.len()).into_iter().filter(|&bits| axis.contains(ty.ordinal(bits)));
        inside.chain([ty.at(axis.lo), ty.at(axis.hi)]).unique().collect()
    };
    region.typed_axes().map(on_axis).multi_cartesian_product().map(|values| region.shape.row(values)).collect()
}

fn special_values(ty: Type, arguments: usize) -> Vec<u64> {
    if !ty.is_float() {
        let magnitudes =
            [0, 1, 2, 3, 31, 32, 33, 63, 64, 1 << 23, (1 << 24) + 1, i128::from(ty.sign() - 1), ty.sign().into()];
        return magnitudes.into_iter().flat_map(|value| [value, -value]).map(|value| ty.wrap(value)).collect();
    }
    let (min_normal, one) = (1 << ty.fraction_bits(), ty.round(1.0));
    if arguments > 3 {
        return vec![0, ty.sign(), 1, one, ty.round(-3.0), ty.infinity() - 1, ty.infinity() | ty.sign()];
    }
    let magnitudes =
        [0, 1, min_normal - 1, min_normal, one - 1, one, one + 1, ty.infinity() - 1, ty.infinity(), ty.nan()];
    let magnitudes = magnitudes.into_iter().chain([0.5, 2.0, 3.0].map(|value| ty.round(value)));
    magnitudes.flat_map(|bits| [bits, bits | ty.sign()]).collect()
}

/// Values for the other arguments, if there are any, to hold while `axis` varies.
fn anchors(region: &Region, axis: usize) -> Vec<Row> {
    let near_one = libm::scalbn(1.0, -(region.shape[axis].precision() as i32) / 2);
    let values = [0.785, 1.06, 0.97, 1.4, 0.72, 1.0 + near_one, 3.0, -3.0, 10.5, -80.5, 1e-4];
    let row = |value: f64| region.row(|ty, other| other.nearest(ty, value)).with(axis, 0);
    values.map(row).into_iter().unique().collect()
}

/// What kind of number each correct result is. An implementation changes course where this changes.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    NotANumber,
    Infinite,
    Zero,
    Subnormal,
    One,
    Negative,
    Positive,
}

/// The inputs that differ from `base` in one floating-point argument.
struct Line<'a> {
    function: &'a Function,
    ty: Type,
    base: Row,
    axis: usize,
    along: Type,
}

type Point = (Ordinal, Vec<Outcome>);

impl Line<'_> {
    fn point(&self, ordinal: Ordinal) -> Point {
        let truth = self.function.truth(self.ty, self.base.with(self.axis, self.along.at(ordinal)));
        let kind = |(ty, &bits): (&Type, &u64)| match ty.value(bits) {
            value if value.is_nan() => Outcome::NotANumber,
            value if value.is_infinite() => Outcome::Infinite,
            0.0 => Outcome::Zero,
            value if ty.is_float() && libm::ilogb(value) < ty.min_exponent() => Outcome::Subnormal,
            1.0 | -1.0 => Outcome::One,
            ..0.0 => Outcome::Negative,
            _ => Outcome::Positive,
        };
        (ordinal, truth.shape.iter().zip(truth.correct.iter()).map(kind).collect())
    }

    /// The first point of another kind than `below`, by bisection.
    fn bisect(&self, mut below: Point, mut above: Point) -> Point {
        while above.0.abs_diff(below.0) > 1 {
            let middle = self.point(below.0.midpoint(above.0));
            if middle.1 == below.1 { below = middle } else { above = middle }
        }
        above
    }

    /// Steps of nearly half a wave, in ever higher binades.
    fn far_zeros(&self) -> impl Iterator<Item = [Ordinal; 2]> {
        let starts = (4..self.along.fraction_bits() as i32).step_by(2).map(|exponent| libm::scalbn(1.4, exponent));
        starts.map(|start| [start, start + 3.0].map(|end| self.along.ordinal_near(end)))
    }

    fn change(&self, ends: [Ordinal; 2]) -> Option<Ordinal> {
        let [below, above] = ends.map(|end| self.point(end));
        (below.1 != above.1).then(|| self.bisect(below, above).0)
    }

    /// Walks a grid, and bisects wherever the kind of result changes.
    fn boundaries(&self, region: &Region) -> Vec<Ordinal> {
        let ty = self.along;
        let Some(line) = region.axes[self.axis].intersect(Interval::finite(ty)) else { return Vec::new() };
        let is_only_axis = region.axes.len() == 1;
        let powers =
            (-8..=12).chain((-1074..1024).step_by(if is_only_axis { 8 } else { 64 })).map(|e| libm::scalbn(1.3, e));
        let steps = (1..if is_only_axis { 400 } else { 12 }).map(|step| f64::from(step) * 0.0995);
        let grid = powers.chain(steps).flat_map(|value| [value, -value]).map(|value| ty.ordinal_near(value));
        let grid = grid.chain([line.lo, -1, 0, line.hi]).filter(|&point| line.contains(point)).sorted().dedup();

        let mut pending: Vec<(Point, Point)> = grid.map(|point| self.point(point)).tuple_windows().collect();
        pending.retain(|(below, above)| below.1 != above.1);
        // Those nearest the origin are taken first, from the end.
        pending.sort_by_key(|(below, _)| std::cmp::Reverse(below.0.unsigned_abs()));
        let is_ordinary =
            |kinds: &[Outcome]| kinds.iter().all(|kind| matches!(kind, Outcome::Negative | Outcome::Positive));
        let (mut found, mut zeros_left) = (Vec::new(), if is_only_axis { MOST_ZEROS } else { MOST_ZEROS / 16 });
        while let Some((below, end)) = pending.pop().filter(|_| found.len() < 4 * MOST_ZEROS) {
            if is_ordinary(&below.1) && is_ordinary(&end.1) {
                let Some(fewer) = zeros_left.checked_sub(1) else { continue };
                zeros_left = fewer;
            }
            let above = self.bisect(below, end.clone());
            found.push(above.0);
            // One step of the grid may hold several changes, such as from normal to subnormal to zero.
            if above.1 != end.1 && !is_ordinary(&above.1) {
                pending.push((above, end));
            }
        }
        found
    }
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
fn near_right_angles(ty: Type) -> Vec<f64> {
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
    angles.into_iter().flat_map(|angle| [angle, -angle]).collect()
}
