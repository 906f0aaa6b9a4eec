//! `sin`, `cos` and `sincos`. The first two reduce `|x|` modulo `pi` to `r` in two words, and take one polynomial for
//! `sin r`, with a budget of 0.9 ULP. `sincos` reduces modulo `pi / 2`, evaluates the polynomials for both `sin r` and `cos
//! r`, and lets the quadrant choose and sign them, at 0.8 ULP. It is the others' rare path, for huge arguments.
//! `sin.proof.toml` and `cos.proof.toml` have the bounds on a part of the domain.
//!
//! The fast tier reduces to one word, with no path for huge arguments. Its `sin` and `cos` have a budget of
//! 2.5 ULP, and its `sincos` of 2.8.
//!
//! The `nearest` tier has the fast tier's method in `f64`, with a polynomial of 43 bits. What that leaves in doubt, and
//! a huge argument, goes to the accurate kernel in `f64`, and a tie to Taylor's series in two words.

use super::reduction::{
    CODY_WAITE_LIMIT, ROUGH_LIMIT, cody_waite, reduce_half_pi, subtract_multiple, subtract_precise_multiple,
    subtract_rough_multiple,
};
use super::tables::{COS, FAST_SIN, HALF_PI, LONG_COS, LONG_SIN, ROUGH_SIN, SIN, TWO_OVER_PI, WIDE_SIN};
use crate::lanes::{Lanes, in_f64, patch};
use crate::numeric::{DoubleWord, bit_as_sign, break_f32_tie, is_near_f32_midpoint, nearest_integer, polynomial};

/// `hi + hi^3 P(hi^2) + lo (1 - hi^2 / 2)`.
///
/// Budget, in ULP: the cubic term's roundings 0.24, `P` 0.06, the last sum 0.5. Total 0.8.
#[inline(always)]
pub(super) fn sin_of_reduced<L: Lanes>(DoubleWord { hi, lo }: DoubleWord<L>) -> L {
    let z = hi * hi;
    hi + (hi * z).mul_add(polynomial(z, SIN.of::<L>()), (z * -0.5).mul_add(lo, lo))
}

/// As [`sin_of_reduced`], with the cubic term in two words too: a relative error of `0.1 u`.
#[inline(always)]
pub(super) fn precise_sin_of_reduced<L: Lanes>(DoubleWord { hi, lo }: DoubleWord<L>) -> DoubleWord<L> {
    let coefficients = SIN.of::<L>();
    let square = DoubleWord::two_product(hi, hi);
    let cube = DoubleWord::two_product(hi, square.hi);
    let leading = DoubleWord::fast_two_fma(cube.hi, hi.splat(coefficients[0]), hi);
    let small = hi.mul_add(square.lo, cube.lo).mul_add(coefficients[0], (square.hi * -0.5).mul_add(lo, lo));
    let tail = (cube.hi * square.hi).mul_add(polynomial(square.hi, &coefficients[1..]), small + leading.lo);
    DoubleWord { hi: leading.hi, lo: tail }
}

/// `1 - hi^2 / 2` in two words, `+ hi^4 P(hi^2) - hi lo`: a relative error of `0.16 u`, so 0.62 ULP once rounded.
#[inline(always)]
pub(super) fn cos_of_reduced<L: Lanes>(DoubleWord { hi, lo }: DoubleWord<L>) -> DoubleWord<L> {
    let z = hi * hi;
    let leading = DoubleWord::fast_two_fma(hi * -0.5, hi, hi.splat(1.0));
    DoubleWord { hi: leading.hi, lo: (z * z).mul_add(polynomial(z, COS.of::<L>()), (-hi).mul_add(lo, leading.lo)) }
}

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

#[inline(always)]
pub fn sincos<L: Lanes>(x: L) -> [L; 2] {
    let (r, quadrant) = reduce_half_pi(x.abs());
    apply_quadrant(x, quadrant, sin_of_reduced(r), cos_of_reduced(r).rounded())
}

/// `sin(hi + lo)` up to `pi / 2`. `1 - hi^2 / 8` is kept in two words, and is within 9% of `sin(hi) / hi`.
///
/// Budget, in ULP: the rest of that factor 0.33, the slope for `lo` 0.07, the last step 0.5. Total 0.9.
#[inline(always)]
fn sin_of_half_turn<L: Lanes>(DoubleWord { hi, lo }: DoubleWord<L>) -> L {
    let (leading, z) = (DoubleWord::fast_two_fma(hi * -0.125, hi, hi.splat(1.0)), hi * hi);
    let rest = z.mul_add(polynomial(z, WIDE_SIN.of::<L>()), leading.lo);
    hi.mul_add(leading.hi, hi.mul_add(rest, lo * z.mul_add(-0.425, 1.0)))
}

#[inline(always)]
pub fn sin<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let (n, half_turns) = nearest_integer(a, TWO_OVER_PI.of::<L>() / 2.0, 0);
    let sign = L::from_bits(bit_as_sign::<L>(half_turns, 0).to_bits() ^ x.to_bits());
    let usual = sin_of_half_turn(subtract_precise_multiple(a, n, 2.0)).mulsign(sign);
    patch!(usual, |a| > CODY_WAITE_LIMIT.of::<L>(), sincos(x)[0])
}

/// `cos a = (-1)^n sin(a - (n - 1/2) pi)`. Below 1, taking away the first term of `pi / 2` would round, so `a` gives its
/// last bits to the second word.
#[inline(always)]
pub fn cos<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let (n, half_turns) = nearest_integer(a.mul_add(TWO_OVER_PI.of::<L>() / 2.0, 0.5), 1.0, 0);
    let (multiple, first) = (n - 0.5, 2.0 * HALF_PI.of::<L>()[0]);
    let lost = a - multiple.mul_add(first, multiple.mul_add(-first, a));
    let r = subtract_precise_multiple(a, multiple, 2.0);
    let usual = sin_of_half_turn(DoubleWord { hi: r.hi, lo: r.lo + lost }).mulsign(bit_as_sign(half_turns, 0));
    patch!(usual, |a| > CODY_WAITE_LIMIT.of::<L>(), sincos(x)[1])
}

/// The sine and cosine in two words, to a relative `0.16 u`, or NaN for a huge `x`.
#[inline(always)]
pub fn precise_sincos<L: Lanes>(x: L) -> [DoubleWord<L>; 2] {
    let [hi, lo, quadrant] = cody_waite(x.abs().replace_if(x.abs().gt(CODY_WAITE_LIMIT.of::<L>()), f64::NAN));
    let r = DoubleWord { hi, lo };
    in_quadrant(x, quadrant.to_bits(), precise_sin_of_reduced(r).normalised(), cos_of_reduced(r).normalised())
}

/// [`apply_quadrant`] in two words.
#[inline(always)]
fn in_quadrant<L: Lanes>(x: L, quadrant: L::Bits, sin: DoubleWord<L>, cos: DoubleWord<L>) -> [DoubleWord<L>; 2] {
    let (hi, lo) = (apply_quadrant(x, quadrant, sin.hi, cos.hi), apply_quadrant(x, quadrant, sin.lo, cos.lo));
    [DoubleWord { hi: hi[0], lo: lo[0] }, DoubleWord { hi: hi[1], lo: lo[1] }]
}

/// `factor` times the sine and the cosine, each from two words that are good to a relative `0.16 u`, and rounded once.
#[inline(always)]
pub fn sincos_times<L: Lanes>(x: L, factor: DoubleWord<L>) -> [L; 2] {
    let (r, quadrant) = reduce_half_pi(x.abs());
    scaled_sincos_of_reduced(x, r, quadrant, factor)
}

/// The same, where `|x| = quadrant * pi / 2 + r`.
#[inline(always)]
pub fn scaled_sincos_of_reduced<L: Lanes>(x: L, r: DoubleWord<L>, quadrant: L::Bits, factor: DoubleWord<L>) -> [L; 2] {
    let (sin, cos) = (precise_sin_of_reduced(r).normalised(), cos_of_reduced(r).normalised());
    apply_quadrant(x, quadrant, factor.mul_rounded(sin), factor.mul_rounded(cos))
}

/// One polynomial on `[-pi / 2, pi / 2]`, clamped to `[-1, 1]` since callers go on to take `acos` or a root of `1 -
/// s^2`.
///
/// Budget, in ULP: `r` 1.8 or the cubic term 2, never both; the last step 0.5.
#[inline(always)]
fn fast_sin_of_reduced<L: Lanes>(r: L) -> L {
    let z = r * r;
    (r * z).mul_add(polynomial(z, FAST_SIN.of::<L>()), r).clamp_magnitude(1.0)
}

#[inline(always)]
pub fn fast_sin<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let (n, half_turns) = nearest_integer(a, TWO_OVER_PI.of::<L>() / 2.0, 0);
    let sign = L::from_bits(bit_as_sign::<L>(half_turns, 0).to_bits() ^ x.to_bits());
    fast_sin_of_reduced(subtract_multiple(a, n, 2.0)).mulsign(sign)
}

#[inline(always)]
pub fn fast_cos<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let (n, half_turns) = nearest_integer(a.mul_add(TWO_OVER_PI.of::<L>() / 2.0, 0.5), 1.0, 0);
    fast_sin_of_reduced(subtract_multiple(a, n - 0.5, 2.0)).mulsign(bit_as_sign(half_turns, 0))
}

/// The accurate tier's polynomials on a one-word `r`. Budget, in ULP: `r` 1.8, the polynomials 0.5, the last step 0.5.
#[inline(always)]
pub fn fast_sincos<L: Lanes>(x: L) -> [L; 2] {
    let a = x.abs();
    let (n, quadrant) = nearest_integer(a, TWO_OVER_PI.of::<L>(), 0);
    let r = subtract_multiple(a, n, 1.0);
    let z = r * r;
    let sin = (r * z).mul_add(polynomial(z, SIN.of::<L>()), r);
    let cos = z.mul_add(z.mul_add(polynomial(z, COS.of::<L>()), -0.5), 1.0);
    apply_quadrant(x, quadrant, sin, cos)
}

/// The sine and cosine of `x` to a relative `2^-102`, where `|x| = quadrant * pi / 2 + r`.
#[inline(always)]
pub fn long_sincos_of_reduced<W: Lanes<Float = f64>>(x: W, r: DoubleWord<W>, quadrant: W::Bits) -> [DoubleWord<W>; 2] {
    let square = r * r;
    in_quadrant(x, quadrant, LONG_SIN.eval(square) * r, LONG_COS.eval(square))
}

#[inline(always)]
pub(super) fn long_sincos<W: Lanes<Float = f64>>(x: W) -> [DoubleWord<W>; 2] {
    let (r, quadrant) = reduce_half_pi(x.abs());
    long_sincos_of_reduced(x, r, quadrant)
}

/// The good bits of [`rough_sin_of_reduced`].
const ROUGH_BITS: u32 = 42;

/// `(-1)^half_turns sin r`, for `|r| <= pi / 2`.
#[inline(always)]
fn rough_sin_of_reduced<W: Lanes<Float = f64>>(r: W, half_turns: W::Bits) -> W {
    let z = r * r;
    W::from_bits(r.to_bits() ^ (half_turns << 63)) * z.mul_add(polynomial(z, ROUGH_SIN), 1.0)
}

#[inline(always)]
fn rough_sin<W: Lanes<Float = f64>>(x: W) -> W {
    let (n, half_turns) = nearest_integer(x, TWO_OVER_PI.f64 / 2.0, 0);
    rough_sin_of_reduced(subtract_rough_multiple(x, n, 2.0), half_turns)
}

#[inline(always)]
fn rough_cos<W: Lanes<Float = f64>>(x: W) -> W {
    let (n, half_turns) = nearest_integer(x.mul_add(TWO_OVER_PI.f64 / 2.0, 0.5), 1.0, 0);
    rough_sin_of_reduced(subtract_rough_multiple(x, n - 0.5, 2.0), half_turns)
}

#[inline(always)]
fn is_in_doubt<W: Lanes<Float = f64>>(x: W, rough: W) -> W::Mask {
    is_near_f32_midpoint(rough, ROUGH_BITS) | x.abs().gt(ROUGH_LIMIT)
}

/// The sine for `part` 0, and the cosine for 1.
#[inline(always)]
fn slow_sincos<W: Lanes<Float = f64>>(x: W, part: usize) -> W {
    break_f32_tie!(sincos(x)[part], by(long_sincos(x)[part]))
}

#[inline(always)]
pub fn nearest_sin<L: Lanes>(x: L) -> L {
    in_f64!(|x| {
        let sin = rough_sin(x);
        patch!(sin, is_in_doubt(x, sin), slow_sincos(x, 0))
    })
}

#[inline(always)]
pub fn nearest_cos<L: Lanes>(x: L) -> L {
    in_f64!(|x| {
        let cos = rough_cos(x);
        patch!(cos, is_in_doubt(x, cos), slow_sincos(x, 1))
    })
}

#[inline(always)]
pub fn nearest_sincos<L: Lanes>(x: L) -> [L; 2] {
    L::in_f64(
        [x],
        #[inline(always)]
        |[x]| {
            let (sin, cos) = (rough_sin(x), rough_cos(x));
            Lanes::patch(
                [sin, cos],
                is_in_doubt(x, sin) | is_near_f32_midpoint(cos, ROUGH_BITS),
                #[inline(always)]
                || [slow_sincos(x, 0), slow_sincos(x, 1)],
            )
        },
    )
}
