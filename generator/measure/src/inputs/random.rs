//! Seeded draws from a region.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use model::number::{Interval, Ordinal, Region, Row, Shape, Type};
use model::support::Hash;

/// The draws are spelt out here, since those of `rand` may change between its versions and stored hashes must not.
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn seeded(label: &str) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(Hash::of(label).0))
    }

    /// Another sequence, for a task that runs beside others.
    pub fn fork(&mut self) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(self.0.next_u64()))
    }

    /// From 0 to `most`, both included.
    #[inline]
    pub fn up_to(&mut self, most: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * (u128::from(most) + 1)) >> 64) as u64
    }

    #[inline]
    pub fn ordinal(&mut self, interval: Interval) -> Ordinal {
        interval.nth(self.up_to(interval.span()))
    }

    /// The place of one of the floating-point values.
    pub fn float_axis(&mut self, shape: Shape) -> usize {
        let choice = self.up_to(shape.floats().count() as u64 - 1);
        shape.floats().nth(choice as usize).expect("it is one of them")
    }

    /// Each bit pattern is as likely as any other.
    pub fn by_pattern(&mut self, region: &Region) -> Row {
        region.row(|ty, axis| ty.at(self.ordinal(axis)))
    }

    /// Uniform on the real line, within the region's finite part.
    pub fn by_value(&mut self, region: &Region) -> Row {
        region.row(|ty, axis| {
            let finite = axis.intersect(Interval::finite(ty)).filter(|_| ty.is_float());
            let Some(finite) = finite else { return ty.at(self.ordinal(axis)) };
            let ([lo, hi], t) = (finite.values(ty), self.up_to((1 << 53) - 1) as f64 / (1_u64 << 53) as f64);
            // Rounding leaves the low bits of a small value zero, so they are drawn again.
            let near = ty.ordinal_near(lo * (1.0 - t) + hi * t) ^ self.up_to(7) as Ordinal;
            ty.at(near.clamp(finite.lo, finite.hi))
        })
    }

    /// Magnitudes from 2^-8 to 2^8, or integers up to 64, on the axes that reach them.
    pub fn ordinary(&mut self, region: &Region) -> Row {
        region.row(|ty, axis| {
            let ends = if ty.is_float() { [1.0 / 256.0, 256.0] } else { [0.0, 64.0] };
            let [lo, hi] = ends.map(|end| ty.ordinal_near(end));
            let sides = [
                Interval { lo, hi },
                if ty == Type::U64 { Interval { lo, hi } } else { Interval { lo, hi }.mirrored() },
            ];
            let side = self.up_to(1) as usize;
            ty.at(self.ordinal(axis.intersect(sides[side]).or(axis.intersect(sides[1 - side])).unwrap_or(axis)))
        })
    }

    /// Each value has a few leading bits, and then perhaps one more or less far below them. The floats share an
    /// exponent give or take the precision.
    pub fn sparse(&mut self, region: &Region) -> Row {
        let reach = [8, 30, 160, 1080][self.up_to(3) as usize];
        let shared = self.within(reach);
        region.row(|ty, axis| {
            let bits = if ty.is_float() {
                let spread = [1, u64::from(ty.precision()) + 2, 3 * u64::from(ty.precision())][self.up_to(2) as usize];
                let exponent = (shared % (i64::from(ty.max_exponent()) + 60) + self.within(spread)) as i32;
                let significand = (1 << ty.fraction_bits()) + self.few_bits(ty.fraction_bits());
                let magnitude = libm::scalbn(significand as f64, exponent - ty.fraction_bits() as i32);
                ty.round(magnitude) | (self.up_to(1) * ty.sign())
            } else {
                let width = 1 + self.up_to(u64::from(ty.width()) - 1) as u32;
                ty.wrap(self.few_bits(width) * if self.up_to(3) == 0 { -1 } else { 1 })
            };
            if axis.contains(ty.ordinal(bits)) { bits } else { ty.at(self.ordinal(axis)) }
        })
    }

    fn within(&mut self, reach: u64) -> i64 {
        self.up_to(2 * reach) as i64 - reach as i64
    }

    fn few_bits(&mut self, width: u32) -> i128 {
        let dropped = self.up_to(width.into());
        let leading = i128::from(self.up_to(u64::MAX >> (64 - width))) >> dropped << dropped;
        leading + (i128::from(self.within(1)) << self.up_to(dropped.saturating_sub(1)))
    }

    /// Ordinary, but for the last argument: an integer of up to one bit more than the precision, if the region has it.
    pub fn with_integer(&mut self, region: &Region) -> Row {
        let (ty, row) = (region.shape[0], self.ordinary(region));
        // Few bits are the likeliest, since a large power mostly overflows.
        let most_bits = self.up_to(ty.precision().into());
        let bits = 1 + self.up_to(most_bits);
        let integer = ty.round(self.up_to(1 << bits) as f64) | (self.up_to(1) * ty.sign());
        Some(row.with(row.len() - 1, integer)).filter(|&row| region.contains(row)).unwrap_or(row)
    }

    /// One argument is any number of steps from 1, at every scale alike. The others are ordinary numbers over that gap.
    pub fn near_one(&mut self, region: &Region, axis: usize) -> Row {
        let (ty, ordinary) = (region.shape[axis], self.ordinary(region));
        let radius = 1 << self.up_to(ty.fraction_bits().into());
        let near = ty.at(self.ordinal(Interval::around(ty.ordinal_near(1.0), radius)));
        let gap = libm::scalbn(radius as f64, -(ty.fraction_bits() as i32));
        let scaled = region.typed_axes().zip(ordinary.iter()).enumerate().map(|(place, ((ty, within), &bits))| {
            within.nearest(ty, if place == axis { ty.value(near) } else { ty.value(bits) / gap })
        });
        region.shape.row(scaled)
    }

    /// Ordinary, but for one argument: any number of steps from an end of its range or of the normal numbers.
    pub fn near_an_end(&mut self, region: &Region) -> Row {
        let (ordinary, axis) = (self.ordinary(region), self.up_to(region.axes.len() as u64 - 1) as usize);
        let (ty, within) = (region.shape[axis], region.axes[axis]);
        let (bits, least_normal) = if ty.is_float() { (ty.precision(), 1 << ty.fraction_bits()) } else { (16, 0) };
        let end = [within.lo, within.hi, least_normal, !least_normal][self.up_to(3) as usize];
        let near = Interval::around(end.clamp(within.lo, within.hi), 1 << self.up_to(bits.into()));
        ordinary.with(axis, ty.at(self.ordinal(near.intersect(within).expect("both hold the end"))))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.up_to(last as u64) as usize);
        }
    }
}
