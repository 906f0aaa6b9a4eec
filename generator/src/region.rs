//! Sets of inputs: an interval for each argument.

use anyhow::{Context, Result, ensure};

use crate::number::{Ordinal, Row, Type};

/// The numbers from `lo` to `hi`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub lo: Ordinal,
    pub hi: Ordinal,
}

impl Interval {
    /// Every bit pattern, NaNs included.
    pub fn all(ty: Type) -> Self {
        let hi = (ty.sign() - 1) as Ordinal;
        Self { lo: !hi, hi }
    }

    pub fn finite(ty: Type) -> Self {
        let hi = ty.infinity() as Ordinal - 1;
        Self { lo: !hi, hi }
    }

    pub fn around(ordinal: Ordinal, radius: Ordinal) -> Self {
        Self { lo: ordinal.saturating_sub(radius), hi: ordinal.saturating_add(radius) }
    }

    /// `LO..HI`. Each end becomes the nearest number of the type, but does not overflow or vanish in doing so.
    pub fn parse(ty: Type, text: &str) -> Result<Self> {
        let text = text.trim();
        let (lo, hi) = text.split_once("..").with_context(|| format!("`{text}` is not a range: write LO..HI"))?;
        ensure!(!hi.starts_with('.'), "`{text}` is ambiguous: write LO..HI with two dots, and 0.5 for .5");
        let end = |text: &str| -> Result<Ordinal> {
            let bits = match ty.parse_pattern(text)? {
                Some(bits) => bits,
                None => match ty.parse_exact(text)? {
                    exact if exact.is_special() => exact.correct,
                    exact => exact.correct & ty.sign() | (exact.correct & !ty.sign()).clamp(1, ty.infinity() - 1),
                },
            };
            ensure!(!ty.is_nan(bits), "a range cannot end at NaN");
            Ok(ty.ordinal(bits))
        };
        let interval = Self { lo: end(lo.trim())?, hi: end(hi.trim())? };
        ensure!(interval.lo <= interval.hi, "the range `{text}` is empty: the lower end comes first");
        Ok(interval)
    }

    #[inline]
    pub fn contains(self, ordinal: Ordinal) -> bool {
        (self.lo..=self.hi).contains(&ordinal)
    }

    /// One less than the number of its members, which always fits.
    pub fn span(self) -> u64 {
        self.hi.abs_diff(self.lo)
    }

    pub fn nth(self, index: u64) -> Ordinal {
        self.lo.wrapping_add_unsigned(index)
    }

    pub fn intersect(self, other: Self) -> Option<Self> {
        Some(Self { lo: self.lo.max(other.lo), hi: self.hi.min(other.hi) }).filter(|both| both.lo <= both.hi)
    }

    /// The negatives of its members.
    pub fn mirrored(self) -> Self {
        Self { lo: !self.hi, hi: !self.lo }
    }

    /// Two halves, if it has two members.
    pub fn halves(self) -> Option<[Self; 2]> {
        let middle = self.nth(self.span() / 2);
        (self.lo < self.hi).then(|| [Self { hi: middle, ..self }, Self { lo: middle + 1, ..self }])
    }

    /// Cut so that each of `starts` that lies inside begins a piece.
    pub fn cut(self, starts: impl IntoIterator<Item = Ordinal>) -> Vec<Self> {
        let mut starts: Vec<_> = starts.into_iter().filter(|&start| self.contains(start)).chain([self.lo]).collect();
        starts.sort_unstable();
        starts.dedup();
        let ends = starts[1..].iter().map(|next| next - 1).chain([self.hi]);
        starts.iter().zip(ends).map(|(&lo, hi)| Self { lo, hi }).collect()
    }

    /// The cuts that set it apart.
    pub fn edges(self) -> [Ordinal; 2] {
        [self.lo, self.hi.saturating_add(1)]
    }

    pub fn values(self, ty: Type) -> [f64; 2] {
        [self.lo, self.hi].map(|end| ty.value(ty.at(end)))
    }

    pub fn text(self, ty: Type) -> String {
        format!("{}..{}", ty.decimal(ty.at(self.lo)), ty.decimal(ty.at(self.hi)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    pub ty: Type,
    pub axes: Vec<Interval>,
}

impl Region {
    pub fn all(ty: Type, arguments: usize) -> Self {
        Self { ty, axes: vec![Interval::all(ty); arguments] }
    }

    /// One interval per argument, with commas between, or one for them all.
    pub fn parse(ty: Type, arguments: usize, text: &str) -> Result<Self> {
        let axes = text.split(',').map(|part| Interval::parse(ty, part)).collect::<Result<Vec<_>>>()?;
        ensure!(
            axes.len() == 1 || axes.len() == arguments,
            "`{text}` has {} ranges, for a function of {arguments} argument(s)",
            axes.len()
        );
        Ok(Self { ty, axes: axes.into_iter().cycle().take(arguments).collect() })
    }

    pub fn contains(&self, row: Row) -> bool {
        self.axes.iter().zip(row.iter()).all(|(axis, &bits)| axis.contains(self.ty.ordinal(bits)))
    }

    pub fn intersect(&self, other: &Self) -> Option<Self> {
        let axes = self.axes.iter().zip(&other.axes).map(|(a, b)| a.intersect(*b)).collect::<Option<_>>()?;
        Some(Self { ty: self.ty, axes })
    }

    pub fn finite_part(&self) -> Option<Self> {
        self.intersect(&Self { ty: self.ty, axes: vec![Interval::finite(self.ty); self.axes.len()] })
    }

    /// The number of its members, or `u64::MAX` if that is less.
    pub fn count(&self) -> u64 {
        self.axes.iter().fold(1, |count, axis| count.saturating_mul(axis.span().saturating_add(1)))
    }

    pub fn nth(&self, mut index: u64) -> Row {
        self.ty.row(self.axes.iter().map(|axis| {
            let len = axis.span().saturating_add(1);
            let place = index % len;
            index /= len;
            self.ty.at(axis.nth(place))
        }))
    }

    pub fn with(&self, axis: usize, interval: Interval) -> Self {
        let mut region = self.clone();
        region.axes[axis] = interval;
        region
    }

    /// Every box that the cuts along each axis make.
    pub fn cut<I: IntoIterator<Item = Ordinal>>(&self, starts: impl Fn(usize) -> I) -> Vec<Self> {
        use itertools::Itertools;
        let pieces = self.axes.iter().enumerate().map(|(axis, interval)| interval.cut(starts(axis)));
        pieces.multi_cartesian_product().map(|axes| Self { ty: self.ty, axes }).collect()
    }

    /// As [`Region::parse`] reads it.
    pub fn text(&self) -> String {
        self.axes.iter().map(|axis| axis.text(self.ty)).collect::<Vec<_>>().join(", ")
    }
}

/// Where a promise applies: the arguments lie in a region and, for some functions, the correct result in an interval.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Domain {
    pub arguments: Region,
    pub result: Option<Interval>,
}

impl Domain {
    pub fn admits(&self, input: Row, correct: Row) -> bool {
        let ty = self.arguments.ty;
        self.arguments.contains(input)
            && self.result.is_none_or(|interval| correct.iter().all(|&bits| interval.contains(ty.ordinal(bits))))
    }
}
