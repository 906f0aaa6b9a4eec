//! A vectorised kernel, with its one-lane kernel for the lanes that it declines.

use super::kernel::{Kernel, Rest};
use crate::lanes::{Backend, Float, MAX_LANES, VectorLanes};

/// `K`'s results in every lane.
#[inline(always)]
pub fn apply<K: Kernel<IN, OUT>, L: VectorLanes, const IN: usize, const OUT: usize>(
    isa: L::Isa,
    arguments: [L; IN],
) -> [L; OUT] {
    let mut results = K::apply(arguments);
    if let Some(rest) = const { K::REST }
        && L::any(results[0].is_nan())
    {
        core::hint::cold_path();
        let mut columns = to_arrays(results);
        replace_declined(Backend::of(isa), rest, L::LEN, &to_arrays(arguments), &mut columns);
        for i in 0..OUT {
            results[i] = L::load(isa, &columns[i][..L::LEN]);
        }
    }
    results
}

#[inline(always)]
fn to_arrays<L: VectorLanes, const N: usize>(vectors: [L; N]) -> [[L::Float; MAX_LANES]; N] {
    let mut columns = [[L::Float::from_f64(0.0); MAX_LANES]; N];
    for i in 0..N {
        vectors[i].store(&mut columns[i][..L::LEN]);
    }
    columns
}

/// A lane that repeats the one before it, as the spare ones of a last vector do, takes its results.
#[inline(never)]
fn replace_declined<T: Float, const IN: usize, const OUT: usize>(
    backend: Backend,
    rest: Rest<IN, OUT>,
    lanes: usize,
    arguments: &[[T; MAX_LANES]; IN],
    results: &mut [[T; MAX_LANES]; OUT],
) {
    for lane in 0..lanes {
        if results[0][lane].to_f64().is_nan() {
            let repeats = lane > 0 && arguments.iter().all(|it| it[lane].to_bits_u64() == it[lane - 1].to_bits_u64());
            let found = if repeats {
                results.each_ref().map(|column| column[lane - 1])
            } else {
                call(backend, rest, arguments.each_ref().map(|column| column[lane]))
            };
            results.iter_mut().zip(found).for_each(|(column, result)| column[lane] = result);
        }
    }
}

#[cold]
pub fn call<T: Float, const IN: usize, const OUT: usize>(
    backend: Backend,
    rest: Rest<IN, OUT>,
    arguments: [T; IN],
) -> [T; OUT] {
    let results = rest(backend, arguments.map(T::to_f64));
    results.map(|result| T::from_f64(if T::WIDTH == 32 { result.round::<f32>().into() } else { result.round() }))
}
