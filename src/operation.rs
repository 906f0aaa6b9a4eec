//! One function in one tier, as the public API and the registry call it.

use core::marker::PhantomData;

use num_complex::Complex;

use crate::lanes::Backend;
use crate::real::{BLOCK, Real};
use crate::slice::{Columns, Kernel};

/// A complex number counts as two arguments or results.
pub trait Operation<const IN: usize, const OUT: usize> {
    fn call<T: Real>(backend: Backend, arguments: [T; IN]) -> [T; OUT];
    fn map<T: Real>(backend: Backend, columns: Columns<T, IN, OUT>);
}

/// A type that stands for one function in one tier.
pub trait Marker {
    type Operation;
}

/// One of our kernels.
pub struct Ours<K>(PhantomData<K>);

impl<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize> Operation<IN, OUT> for Ours<K> {
    #[inline]
    fn call<T: Real>(backend: Backend, arguments: [T; IN]) -> [T; OUT] {
        T::call::<K, IN, OUT>(backend, arguments)
    }

    #[inline]
    fn map<T: Real>(backend: Backend, columns: Columns<T, IN, OUT>) {
        T::map::<K, IN, OUT>(backend, columns);
    }
}

/// Parts the real and imaginary halves a block at a time, since a kernel wants each in lanes of its own.
pub fn map_complex<O: Operation<2, 2>, T: Real>(backend: Backend, mut columns: Columns<Complex<T>, 1, 1>) {
    let [mut re, mut im] = [[T::default(); BLOCK]; 2];
    for start in (0..columns.len()).step_by(BLOCK) {
        let len = BLOCK.min(columns.len() - start);
        let (re, im) = (&mut re[..len], &mut im[..len]);
        for (row, z) in columns.argument(0)[start..][..len].iter().enumerate() {
            (re[row], im[row]) = (z.re, z.im);
        }
        O::map(backend, Columns::overwriting([re, im]));
        for (row, z) in columns.result(0)[start..][..len].iter_mut().enumerate() {
            *z = Complex::new(re[row], im[row]);
        }
    }
}
