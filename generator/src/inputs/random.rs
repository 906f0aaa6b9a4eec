//! Seeded draws from a region.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::number::{Ordinal, Row};
use crate::record::Hash;
use crate::region::{Interval, Region};

/// The draws are spelt out here, since those of `rand` may change between its versions and stored hashes must not.
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn seeded(label: &str) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(Hash::of(label).0))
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

    /// Each bit pattern is as likely as any other.
    pub fn by_pattern(&mut self, region: &Region) -> Row {
        region.ty.row(region.axes.iter().map(|&axis| region.ty.at(self.ordinal(axis))))
    }

    /// Uniform on the real line, within the region's finite part.
    pub fn by_value(&mut self, region: &Region) -> Row {
        let ty = region.ty;
        ty.row(region.axes.iter().map(|&axis| {
            let Some(finite) = axis.intersect(Interval::finite(ty)) else { return ty.at(self.ordinal(axis)) };
            let ([lo, hi], t) = (finite.values(ty), self.up_to((1 << 53) - 1) as f64 / (1_u64 << 53) as f64);
            // Rounding leaves the low bits of a small value zero, so they are drawn again.
            let near = ty.ordinal_near(lo * (1.0 - t) + hi * t) ^ self.up_to(7) as Ordinal;
            ty.at(near.clamp(finite.lo, finite.hi))
        }))
    }

    /// Magnitudes from 2^-8 to 2^8, on the axes that reach them.
    pub fn ordinary(&mut self, region: &Region) -> Row {
        let ty = region.ty;
        let power = |exponent: i32| Ordinal::from(exponent + ty.max_exponent()) << ty.fraction_bits();
        let positive = Interval { lo: power(-8), hi: power(8) };
        let sides = [positive, positive.mirrored()];
        ty.row(region.axes.iter().map(|&axis| {
            let side = self.up_to(1) as usize;
            ty.at(self.ordinal(axis.intersect(sides[side]).or(axis.intersect(sides[1 - side])).unwrap_or(axis)))
        }))
    }

    /// Ordinary, but for the last argument: an integer of up to one bit more than the precision, if the region has it.
    pub fn with_integer(&mut self, region: &Region) -> Row {
        let (ty, row) = (region.ty, self.ordinary(region));
        // Few bits are the likeliest, since a large power mostly overflows.
        let most_bits = self.up_to(ty.precision().into());
        let bits = 1 + self.up_to(most_bits);
        let integer = ty.round(self.up_to(1 << bits) as f64) | (self.up_to(1) * ty.sign());
        Some(row.with(row.len() - 1, integer)).filter(|&row| region.contains(row)).unwrap_or(row)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.up_to(last as u64) as usize);
        }
    }
}
