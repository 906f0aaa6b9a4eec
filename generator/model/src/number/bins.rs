//! The bins that plots are stored in. Records rely on these edges, so changing them changes the format.

use super::{Interval, Ordinal, Type};

/// Single binades around 1, and ever wider groups away from it.
const EXPONENTS: [i32; 47] = [
    -1022, -512, -256, -126, -96, -64, -48, -32, -24, -20, -16, -14, -12, -10, -8, -7, -6, -5, -4, -3, -2, -1, 0, 1, 2,
    3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 512, 768,
];
/// Fewer, since the plane has their square. They include where the exponential overflows in each type.
const PLANE_EXPONENTS: [i32; 21] =
    [-1022, -512, -126, -64, -24, -14, -8, -4, -2, -1, 0, 1, 3, 4, 6, 7, 10, 24, 64, 128, 512];
const CLOSE_UP_BINS: u32 = 80;

/// Consecutive intervals of finite numbers.
#[derive(Default)]
pub struct Bins(pub Vec<Interval>);

impl Bins {
    pub fn by_magnitude(ty: Type) -> Self {
        Self::from_exponents(ty, &EXPONENTS)
    }

    /// For either part of a complex number.
    pub fn of_plane(ty: Type) -> Self {
        Self::from_exponents(ty, &PLANE_EXPONENTS)
    }

    fn from_exponents(ty: Type, exponents: &[i32]) -> Self {
        let exponents = exponents.iter().copied().filter(|e| (ty.min_exponent()..=ty.max_exponent()).contains(e));
        let powers = exponents.map(|exponent| ty.ordinal_near(libm::scalbn(1.0, exponent)));
        Self(Interval::finite(ty).cut(powers.chain([0]).flat_map(|start| [start, -start])))
    }

    /// Equal steps across a finite interval, or equal ratios if it spans many magnitudes.
    pub fn close_up(ty: Type, interval: Interval) -> Self {
        let [lo, hi] = interval.values(ty);
        let edges =
            (1..CLOSE_UP_BINS).map(|step| f64::from(step) / f64::from(CLOSE_UP_BINS)).map(
                |t| match Self::is_logarithmic(lo, hi) {
                    true => libm::pow(lo, 1.0 - t) * libm::pow(hi, t),
                    false => lo * (1.0 - t) + hi * t,
                },
            );
        Self(interval.cut(edges.map(|edge| ty.ordinal_near(edge))))
    }

    pub fn is_logarithmic(lo: f64, hi: f64) -> bool {
        lo > 0.0 && hi > 1000.0 * lo
    }

    #[inline]
    pub fn index(&self, ordinal: Ordinal) -> Option<usize> {
        let index = self.0.partition_point(|bin| bin.hi < ordinal);
        self.0.get(index).filter(|bin| bin.contains(ordinal)).map(|_| index)
    }

    pub fn edges(&self) -> impl Iterator<Item = Ordinal> {
        self.0.iter().flat_map(|bin| bin.edges())
    }
}
