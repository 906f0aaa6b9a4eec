//! The ways to reach a kernel, beside the plain one in `slice`.

use core::marker::PhantomData;

use num_complex::Complex;

use crate::lanes::{Backend, Isa, OnIsa, OneLane, Scalar};
use crate::numeric::{Format, Unrounded};
use crate::real::{BLOCK, Real};
use crate::slice::Columns;

/// An algorithm that branches on its data. Every type goes through it in `f64`, one element at a time.
pub trait ScalarKernel<const IN: usize> {
    fn apply<L: OneLane>(arguments: [L; IN]) -> Unrounded;
}

/// What a [`ScalarKernel`] can take, since an `f64` holds it exactly.
pub trait Argument {
    fn into_f64(self) -> f64;
}

impl<T: Format> Argument for T {
    #[inline]
    fn into_f64(self) -> f64 {
        T::as_double(self)
    }
}

impl Argument for i32 {
    #[inline]
    fn into_f64(self) -> f64 {
        self.into()
    }
}

#[inline]
pub fn call_scalar<K: ScalarKernel<IN>, const IN: usize>(backend: Backend, arguments: [f64; IN]) -> Unrounded {
    struct Call<K, const IN: usize>([f64; IN], PhantomData<K>);

    impl<K: ScalarKernel<IN>, const IN: usize> OnIsa for Call<K, IN> {
        type Output = Unrounded;

        #[inline(always)]
        fn run<S: Isa>(self, isa: S) -> Unrounded {
            K::apply(self.0.map(|argument| Scalar(argument, isa)))
        }
    }

    backend.run_scalar(Call::<K, IN>(arguments, PhantomData))
}

/// An algorithm on a whole vector of any length, in `f64`.
pub trait VectorKernel {
    /// `like` only names the back end.
    fn apply<L: OneLane, T: Format>(like: L, vector: &[T]) -> Unrounded;
}

#[inline]
pub fn call_on_vector<K: VectorKernel, T: Format>(backend: Backend, vector: &[T]) -> T {
    struct Call<'a, K, T>(&'a [T], PhantomData<K>);

    impl<K: VectorKernel, T: Format> OnIsa for Call<'_, K, T> {
        type Output = Unrounded;

        #[inline(always)]
        fn run<S: Isa>(self, isa: S) -> Unrounded {
            K::apply(Scalar(0.0, isa), self.0)
        }
    }

    backend.run_scalar(Call::<K, T>(vector, PhantomData)).round()
}

/// Parts the real and imaginary halves a block at a time, since a kernel wants each in lanes of its own.
pub fn map_complex<T: Real>(mut columns: Columns<Complex<T>, 1, 1>, map: impl Fn([&[T]; 2], [&mut [T]; 2])) {
    let [mut re, mut im, mut new_re, mut new_im] = [[T::default(); BLOCK]; 4];
    for start in (0..columns.len()).step_by(BLOCK) {
        let len = BLOCK.min(columns.len() - start);
        for (row, z) in columns.argument(0)[start..][..len].iter().enumerate() {
            (re[row], im[row]) = (z.re, z.im);
        }
        map([&re[..len], &im[..len]], [&mut new_re[..len], &mut new_im[..len]]);
        for (row, z) in columns.result(0)[start..][..len].iter_mut().enumerate() {
            *z = Complex::new(new_re[row], new_im[row]);
        }
    }
}
