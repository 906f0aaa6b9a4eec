//! The loop that runs a vectorised kernel over slices, compiled once for each instruction set.

use core::hint::black_box;
use core::marker::PhantomData;

use super::columns::Columns;
use super::kernel::Kernel;
use super::storage::{MAX_LANES, Storage};
use crate::lanes::{Backend, Isa, IsaTask, Pair, Vector, VectorLanes};

#[inline]
pub fn map<K: Kernel<IN, OUT>, E: Storage, const IN: usize, const OUT: usize>(
    backend: Backend,
    storage: E,
    columns: Columns<E::Stored, IN, OUT>,
) {
    backend.run(Map::<K, E, IN, OUT>(storage, columns, PhantomData));
}

struct Map<'a, K, E: Storage, const IN: usize, const OUT: usize>(E, Columns<'a, E::Stored, IN, OUT>, PhantomData<K>);

impl<K: Kernel<IN, OUT>, E: Storage, const IN: usize, const OUT: usize> IsaTask for Map<'_, K, E, IN, OUT> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) {
        // An emulated multiply-add has no latency to hide.
        if const { S::HAS_FMA } {
            map_vectors::<K, E, Pair<Vector<E::Working, S>>, IN, OUT>(isa, self.0, self.1);
        } else {
            map_vectors::<K, E, Vector<E::Working, S>, IN, OUT>(isa, self.0, self.1);
        }
    }
}

/// A column of up to this size is likely to be in a cache.
const CACHED_BYTES: usize = 1 << 20;

/// The whole vectors, then the rest through padded copies. Both passes share one copy of the kernel.
#[inline(always)]
fn map_vectors<
    K: Kernel<IN, OUT>,
    E: Storage,
    L: VectorLanes<Float = E::Working>,
    const IN: usize,
    const OUT: usize,
>(
    isa: L::Isa,
    storage: E,
    mut columns: Columns<E::Stored, IN, OUT>,
) {
    let rest = columns.len() % L::LEN;
    let whole = columns.len() - rest;
    if whole > 0 {
        K::map_whole_vectors::<E, L>(isa, storage, &mut columns);
    }
    if rest > 0 {
        let padding = [storage.padding(); MAX_LANES];
        let (mut arguments, mut results) = ([padding; IN], [padding; OUT]);
        for (column, padded) in arguments.iter_mut().enumerate() {
            padded[..rest].copy_from_slice(&columns.argument(column)[whole..]);
        }
        let mut padded = Columns::new(
            arguments.each_ref().map(|column| &column[..L::LEN]),
            results.each_mut().map(|column| &mut column[..L::LEN]),
        );
        K::map_whole_vectors::<E, L>(isa, storage, &mut padded);
        for (column, padded) in results.iter().enumerate() {
            columns.result(column)[whole..].copy_from_slice(&padded[..rest]);
        }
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
trait WholeVectors<const IN: usize, const OUT: usize> {
    fn map_whole_vectors<E: Storage, L: VectorLanes<Float = E::Working>>(
        isa: L::Isa,
        storage: E,
        columns: &mut Columns<E::Stored, IN, OUT>,
    );
}

impl<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize> WholeVectors<IN, OUT> for K {
    #[inline(never)]
    fn map_whole_vectors<E: Storage, L: VectorLanes<Float = E::Working>>(
        isa: L::Isa,
        storage: E,
        columns: &mut Columns<E::Stored, IN, OUT>,
    ) {
        fearless_simd::Simd::vectorize(
            isa,
            #[inline(always)]
            move || {
                align_stack();
                // By value, so that the compiler knows that storing a result does not move the pointers.
                let mut columns = columns.reborrow();
                let is_long = columns.len() * size_of::<E::Stored>() > CACHED_BYTES;
                for vector in 0..columns.len() / L::LEN {
                    let lanes = vector * L::LEN..(vector + 1) * L::LEN;
                    if is_long {
                        columns.prefetch_next_page(isa, lanes.start, L::LEN);
                    }
                    let mut arguments = [storage.load::<L>(isa, &columns.argument(0)[lanes.clone()]); IN];
                    for (column, argument) in arguments.iter_mut().enumerate().skip(1) {
                        *argument = storage.load(isa, &columns.argument(column)[lanes.clone()]);
                    }
                    for (column, &result) in storage.apply::<K, L, IN, OUT>(isa, arguments).iter().enumerate() {
                        storage.store(isa, result, K::TIES, &mut columns.result(column)[lanes.clone()]);
                    }
                }
            },
        );
    }
}
