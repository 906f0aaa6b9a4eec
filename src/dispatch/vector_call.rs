//! A vectorised kernel on the caller's own vectors, which may be wider or narrower than a register.

use core::marker::PhantomData;

use fearless_simd::prelude::*;

use super::declined;
use super::kernel::Kernel;
use super::real::{Element, Real};
use crate::lanes::{Isa, IsaTask, MAX_LANES, Pair, Vector, VectorLanes, run_inline};

#[inline(always)]
pub fn call_on_vectors<
    K: Kernel<IN, OUT>,
    S: Simd,
    V: SimdFloat<S, Element: Real>,
    const IN: usize,
    const OUT: usize,
>(
    arguments: [V; IN],
) -> [V; OUT] {
    run_inline::<S, V, _>(arguments[0].token(), Call::<K, S, V, IN, OUT>(arguments, PhantomData))
}

struct Call<K, S, V, const IN: usize, const OUT: usize>([V; IN], PhantomData<(K, S)>);

impl<K: Kernel<IN, OUT>, S: Simd, V: SimdFloat<S, Element: Real>, const IN: usize, const OUT: usize> IsaTask
    for Call<K, S, V, IN, OUT>
{
    type Output = [V; OUT];

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> [V; OUT] {
        if const { I::HAS_FMA && size_of::<V>() > size_of::<I::F32>() } {
            self.in_parts::<Pair<Vector<_, I>>>(isa)
        } else {
            self.in_parts::<Vector<_, I>>(isa)
        }
    }
}

impl<K: Kernel<IN, OUT>, S: Simd, V: SimdFloat<S, Element: Real>, const IN: usize, const OUT: usize>
    Call<K, S, V, IN, OUT>
{
    /// A narrow vector is repeated to fill the lanes, so that the spare ones take no rare path of their own.
    #[inline(always)]
    fn in_parts<L: VectorLanes<Float = <V::Element as Element>::Working>>(self, isa: L::Isa) -> [V; OUT] {
        let (mut results, staged) = ([self.0[0]; OUT], &mut [Default::default(); MAX_LANES][..L::LEN]);
        for part in 0..V::LEN.div_ceil(L::LEN) {
            let (first, mut arguments) = (part * L::LEN, [L::load(isa, staged); IN]);
            for (column, argument) in arguments.iter_mut().enumerate() {
                for (lane, value) in staged.iter_mut().enumerate() {
                    *value = self.0[column][(first + lane) % V::LEN].widen();
                }
                *argument = L::load(isa, staged);
            }
            let found = declined::apply::<K, L, IN, OUT>(isa, arguments);
            for column in 0..OUT {
                found[column].store(staged);
                for lane in 0..L::LEN.min(V::LEN) {
                    results[column][first + lane] = Element::narrow(staged[lane]);
                }
            }
        }
        results
    }
}
