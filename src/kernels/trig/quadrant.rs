//! From the sine and cosine of a reduced argument to those of the whole: the quadrant swaps them and gives their signs.

use crate::lanes::Lanes;
use crate::numeric::{DoubleWord, bit_as_sign};

/// The sine and cosine of `x`, from those of `r`, where `|x| = quadrant * pi / 2 + r`.
#[inline(always)]
pub fn apply_quadrant<L: Lanes>(x: L, quadrant: L::Bits, sin: L, cos: L) -> [L; 2] {
    let odd = bit_as_sign::<L>(quadrant, 0);
    let opposite = bit_as_sign::<L>(quadrant, 1);
    let swap = odd.is_sign_negative();
    [
        L::select(swap, cos, sin).mulsign(L::from_bits(opposite.to_bits() ^ x.to_bits())),
        L::select(swap, sin, cos).mulsign(L::from_bits(opposite.to_bits() ^ odd.to_bits())),
    ]
}

/// [`apply_quadrant`] in two words.
#[inline(always)]
pub(super) fn in_quadrant<L: Lanes>(
    x: L,
    quadrant: L::Bits,
    sin: DoubleWord<L>,
    cos: DoubleWord<L>,
) -> [DoubleWord<L>; 2] {
    let (hi, lo) = (apply_quadrant(x, quadrant, sin.hi, cos.hi), apply_quadrant(x, quadrant, sin.lo, cos.lo));
    [DoubleWord { hi: hi[0], lo: lo[0] }, DoubleWord { hi: hi[1], lo: lo[1] }]
}
