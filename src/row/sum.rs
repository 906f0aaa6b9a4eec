//! A sum of many numbers, in an order that is the same on every back end.

use super::vectors::to_array;
use crate::lanes::{Float, Lanes, MAX_LANES, Scalar, Vector, VectorLanes};
use crate::numeric::DoubleWord;

type Wide<L> = Vector<f64, <L as VectorLanes>::Isa>;

/// Numbers of `f32` are summed in `f64`, and those of `f64` in two words. The error is far under `u`.
pub struct Sum<L: VectorLanes> {
    /// As many are in use as hold [`Sum::PARTS`] lanes.
    vectors: [DoubleWord<Wide<L>>; 4],
    isa: L::Isa,
}

impl<L: VectorLanes> Sum<L> {
    /// Element `i` of the row goes to the partial sum `i % PARTS`.
    const PARTS: usize = 8;

    #[inline(always)]
    pub fn new(isa: L::Isa) -> Self {
        assert!(L::LEN.is_multiple_of(Self::PARTS));
        Self { vectors: [DoubleWord::exact(Wide::<L>::load(isa, &[0.0; MAX_LANES][..Wide::<L>::LEN])); 4], isa }
    }

    #[inline(always)]
    pub fn add(&mut self, terms: L) {
        let (terms, width, mut wide) = (to_array(terms), Wide::<L>::LEN, [0.0; MAX_LANES]);
        for lane in 0..L::LEN {
            wide[lane] = terms[lane].to_f64();
        }
        for place in 0..L::LEN / width {
            let sum = &mut self.vectors[place % (Self::PARTS / width)];
            *sum = Self::plus(*sum, Wide::<L>::load(self.isa, &wide[place * width..][..width]));
        }
    }

    /// `lo` is zero for `f32`.
    #[inline(always)]
    pub fn total(self) -> DoubleWord<Scalar<f64, L::Isa>> {
        let (width, mut parts) = (Wide::<L>::LEN, [DoubleWord::exact(Scalar(0.0, self.isa)); 8]);
        for (part, sum) in parts.iter_mut().enumerate() {
            let (DoubleWord { hi, lo }, lane) = (self.vectors[part / width], part % width);
            (sum.hi.0, sum.lo.0) = (to_array(hi)[lane], to_array(lo)[lane]);
        }
        for half in [4, 2, 1] {
            for part in 0..half {
                let (sum, other) = (parts[part], parts[part + half]);
                parts[part] = Self::plus(DoubleWord { lo: sum.lo + other.lo, ..sum }, other.hi);
            }
        }
        if L::Float::WIDTH == 32 { parts[0] } else { parts[0].normalised() }
    }

    #[inline(always)]
    fn plus<W: Lanes>(sum: DoubleWord<W>, term: W) -> DoubleWord<W> {
        let DoubleWord { hi, lo } = DoubleWord::two_sum(sum.hi, term);
        DoubleWord { hi, lo: if L::Float::WIDTH == 32 { sum.lo } else { sum.lo + lo } }
    }
}
