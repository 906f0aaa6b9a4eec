//! Each function on a given instruction set.

use super::passes;
use crate::Real;
use crate::dispatch::Columns;
use crate::lanes::{Backend, Isa, IsaTask, Pair, Vector};

/// Defines a function that runs its namesake in [`passes`], on vectors of at least the 8 lanes that its sum needs.
macro_rules! on_backend {
    ($name:ident<$life:lifetime>($row:ty) -> $result:ty) => {
        pub fn $name<$life, T: Real>(backend: Backend, row: $row) -> $result {
            struct Task<$life, T>($row);

            impl<T: Real> IsaTask for Task<'_, T> {
                type Output = $result;

                #[inline(always)]
                fn run<S: Isa>(self, isa: S) -> $result {
                    if const { size_of::<S::F32>() < 32 } {
                        passes::$name::<T, Pair<Pair<Vector<_, S>>>>(isa, self.0)
                    } else {
                        passes::$name::<T, Pair<Vector<_, S>>>(isa, self.0)
                    }
                }
            }

            backend.run(Task(row))
        }
    };
}

on_backend!(softmax<'a>(Columns<'a, T, 1, 1>) -> ());
on_backend!(log_softmax<'a>(Columns<'a, T, 1, 1>) -> ());
on_backend!(log_sum_exp<'a>(&'a [T]) -> T);
