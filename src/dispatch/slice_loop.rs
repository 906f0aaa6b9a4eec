//! The loop that runs a vectorised kernel over slices, compiled once for each instruction set.

use core::hint::black_box;
use core::marker::PhantomData;

use super::columns::Columns;
use super::declined;
use super::kernel::Kernel;
use crate::lanes::{Backend, Float, Isa, IsaTask, Pair, Vector, VectorLanes};

struct Map<'a, 'b, K, T, const IN: usize, const OUT: usize>(&'a mut Columns<'b, T, IN, OUT>, PhantomData<K>);

impl<K: Kernel<IN, OUT>, T: Float, const IN: usize, const OUT: usize> IsaTask for Map<'_, '_, K, T, IN, OUT> {
    type Output = ();

    /// Four vectors need the 32 registers of AVX-512, and too much stack in a debug build. An emulated multiply-add has
    /// no latency to hide.
    #[inline(always)]
    fn run<S: Isa>(self, isa: S) {
        // By value, so that the compiler knows that storing a result does not move the pointers.
        let columns = self.0.reborrow();
        if const { size_of::<S::F32>() == 64 && K::IS_CHAIN && !cfg!(debug_assertions) } {
            map_vectors::<K, Pair<Pair<Vector<T, S>>>, IN, OUT>(isa, columns);
        } else if const { S::HAS_FMA } {
            map_vectors::<K, Pair<Vector<T, S>>, IN, OUT>(isa, columns);
        } else {
            map_vectors::<K, Vector<T, S>, IN, OUT>(isa, columns);
        }
    }
}

/// A column of up to this size is likely to be in a cache.
const CACHED_BYTES: usize = 1 << 20;

/// A vector that may be the last is loaded and stored in part, around the same copy of the kernel. Its spare lanes
/// repeat the last row, so that they take no rare path of their own.
#[inline(always)]
fn map_vectors<K: Kernel<IN, OUT>, L: VectorLanes, const IN: usize, const OUT: usize>(
    isa: L::Isa,
    mut columns: Columns<L::Float, IN, OUT>,
) {
    align_stack();
    let is_long = columns.len() * size_of::<L::Float>() > CACHED_BYTES;
    while columns.len() > 0 {
        let mut arguments = [L::load_partly(isa, columns.argument(0), 0); IN];
        for (column, argument) in arguments.iter_mut().enumerate().skip(1) {
            *argument = L::load_partly(isa, columns.argument(column), 0);
        }
        let results = loop {
            let results = declined::apply::<K, L, IN, OUT>(isa, arguments);
            if columns.len() < 2 * L::LEN {
                break results;
            }
            for (column, result) in results.iter().enumerate() {
                result.store(&mut columns.result(column)[..L::LEN]);
            }
            columns.advance(L::LEN);
            if is_long {
                columns.prefetch_next_page(isa, L::LEN);
            }
            for (column, argument) in arguments.iter_mut().enumerate() {
                *argument = L::load(isa, &columns.argument(column)[..L::LEN]);
            }
        };
        for (column, result) in results.iter().enumerate() {
            result.store_partly(columns.result(column), 0);
        }
        columns.advance(L::LEN.min(columns.len()));
    }
}

/// LLVM aligns the registers that it spills only in a frame that holds something aligned. Otherwise they straddle cache
/// lines, and one that straddles a page makes a kernel up to three times as slow.
#[inline(always)]
fn align_stack() {
    #[repr(align(64))]
    struct Line(#[expect(dead_code, reason = "an empty type would take no place")] u8);
    black_box(&mut Line(0));
}

/// A trait, since rustc compiles a method with the module of its type. As a plain function, every kernel's loop would be
/// in one codegen unit, and so on one core.
pub trait MapSlices<const IN: usize, const OUT: usize> {
    fn map_slices<T: Float>(backend: Backend, columns: &mut Columns<T, IN, OUT>);
}

impl<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize> MapSlices<IN, OUT> for K {
    #[inline(never)]
    fn map_slices<T: Float>(backend: Backend, columns: &mut Columns<T, IN, OUT>) {
        backend.run(Map::<K, T, IN, OUT>(columns, PhantomData));
    }
}
