//! Slices of complex numbers. They are deinterleaved a block at a time, since a kernel takes the real and imaginary
//! parts in separate vectors.

use num_complex::Complex;

use super::columns::{BLOCK_LEN, Columns, blocks, rows};
use super::real::Real;
use crate::lanes::Backend;

/// The real parts of a block, then its imaginary parts.
type Planar<T> = [[T; BLOCK_LEN]; 2];

fn deinterleave<'a, T: Real>(backend: Backend, numbers: &[Complex<T>], parts: &'a mut Planar<T>) -> [&'a [T]; 2] {
    let [re, im] = parts.each_mut();
    backend.autovectorise(
        #[inline(always)]
        move || numbers.iter().zip(re).zip(im).for_each(|((z, re), im)| (*re, *im) = (z.re, z.im)),
    );
    parts.each_ref().map(|part| &part[..numbers.len()])
}

fn interleave<T: Real>(backend: Backend, re: &[T], im: &[T], numbers: &mut [Complex<T>]) {
    backend.autovectorise(
        #[inline(always)]
        move || numbers.iter_mut().zip(re).zip(im).for_each(|((z, &re), &im)| *z = Complex::new(re, im)),
    );
}

pub fn map_complex<T: Real, const IN: usize>(
    mut columns: Columns<Complex<T>, IN, 1>,
    map: impl Fn(Backend, [[&[T]; 2]; IN], [&mut [T]; 2]),
) {
    let mut arguments = [[[T::default(); BLOCK_LEN]; 2]; IN];
    let (backend, [re, im]) = (Backend::best(), &mut [[T::default(); BLOCK_LEN]; 2]);
    for block in blocks(columns.len()) {
        let mut numbers = (0..IN).map(|column| &columns.argument(column)[block.clone()]);
        let planar = arguments.each_mut().map(|parts| deinterleave(backend, numbers.next().unwrap_or_default(), parts));
        map(backend, planar, [&mut re[..block.len()], &mut im[..block.len()]]);
        interleave(backend, re, im, &mut columns.result(0)[block]);
    }
}

#[track_caller]
pub fn map_complex_to_real<T: Real>(
    numbers: &[Complex<T>],
    results: &mut [T],
    map: impl Fn(Backend, &[T], &[T], &mut [T]),
) {
    rows([numbers.len(), results.len()]);
    let (backend, mut parts) = (Backend::best(), [[T::default(); BLOCK_LEN]; 2]);
    for (numbers, results) in numbers.chunks(BLOCK_LEN).zip(results.chunks_mut(BLOCK_LEN)) {
        let [re, im] = deinterleave(backend, numbers, &mut parts);
        map(backend, re, im, results);
    }
}
