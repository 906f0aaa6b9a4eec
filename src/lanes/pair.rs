//! Two vectors in flight. A kernel is one long chain of dependent steps, and a second chain fills the gaps in it.

use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use super::vector::patch_if_any;
use super::{Bits, Isa, Lanes, NativeLanes, Operand, PairTable, Table, VectorLanes};

/// Of lanes, of their bits, or of their masks.
#[derive(Clone, Copy)]
pub struct Pair<T>(pub(super) T, pub(super) T);

macro_rules! operators {
    (pairs: $($trait:ident $method:ident),*) => {$(
        impl<T: $trait<Output = T>> $trait for Pair<T> {
            type Output = Self;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )*};
    (unary: $($trait:ident $method:ident),*) => {$(
        impl<T: $trait<Output = T>> $trait for Pair<T> {
            type Output = Self;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self) -> Self {
                Self(self.0.$method(), self.1.$method())
            }
        }
    )*};
    ($constant:ty: $($trait:ident $method:ident),*) => {$(
        impl<T: $trait<$constant, Output = T>> $trait<$constant> for Pair<T> {
            type Output = Self;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self, constant: $constant) -> Self {
                Self(self.0.$method(constant), self.1.$method(constant))
            }
        }
    )*};
}

operators!(pairs: Add add, Sub sub, Mul mul, Div div, BitAnd bitand, BitOr bitor, BitXor bitxor);
operators!(unary: Neg neg, Not not);
operators!(f64: Add add, Sub sub, Mul mul, Div div);
operators!(u32: Shl shl, Shr shr);

impl<B: Bits> Bits for Pair<B> {}

/// Methods that act on each half, with operands that may be constants.
macro_rules! on_each_half {
    ($($method:ident($($operand:ident),*) -> $result:ty;)*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self $(, $operand: impl Operand<Self>)*) -> $result {
            $(let $operand = $operand.to_lanes(self);)*
            Pair(self.0.$method($($operand.0),*), self.1.$method($($operand.1),*))
        }
    )*};
}

impl<L: VectorLanes> Lanes for Pair<L> {
    type Float = L::Float;
    type Bits = Pair<L::Bits>;
    type Mask = Pair<L::Mask>;
    type Wide = L::Wide;

    const HAS_NATIVE_FREXP: bool = L::HAS_NATIVE_FREXP;

    on_each_half! {
        to_bits() -> Self::Bits;
        mul_add(factor, term) -> Self;
        rint() -> Self;
        floor() -> Self;
        sqrt() -> Self;
        lt(other) -> Self::Mask;
        le(other) -> Self::Mask;
        eq(other) -> Self::Mask;
        is_sign_negative() -> Self::Mask;
        is_positive_normal() -> Self::Mask;
        min(limit) -> Self;
        max(limit) -> Self;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn splat(self, value: f64) -> Self {
        Self(self.0.splat(value), self.0.splat(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn splat_bits(self, bits: u64) -> Self::Bits {
        Pair(self.0.splat_bits(bits), self.0.splat_bits(bits))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_bits(bits: Self::Bits) -> Self {
        Self(L::from_bits(bits.0), L::from_bits(bits.1))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self {
        Self(L::select(mask.0, if_true.0, if_false.0), L::select(mask.1, if_true.1, if_false.1))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lookup(table: Table, index: Self::Bits) -> Self {
        Self(L::lookup(table, index.0), L::lookup(table, index.1))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lookup_pair(table: PairTable, index: Self::Bits) -> [Self; 2] {
        let (first, second) = (L::lookup_pair(table, index.0), L::lookup_pair(table, index.1));
        [Self(first[0], second[0]), Self(first[1], second[1])]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lookup_two_tables(tables: [Table; 2], paired: PairTable, index: Self::Bits) -> [Self; 2] {
        let (first, second) =
            (L::lookup_two_tables(tables, paired, index.0), L::lookup_two_tables(tables, paired, index.1));
        [Self(first[0], second[0]), Self(first[1], second[1])]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lookup_four_tables(tables: [Table; 4], rows: &[[f32; 4]], index: Self::Bits) -> [Self; 4] {
        let (a, b) = (L::lookup_four_tables(tables, rows, index.0), L::lookup_four_tables(tables, rows, index.1));
        [Self(a[0], b[0]), Self(a[1], b[1]), Self(a[2], b[2]), Self(a[3], b[3])]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn patch<const N: usize>(usual: [Self; N], mask: Self::Mask, rare: impl FnOnce() -> [Self; N]) -> [Self; N] {
        patch_if_any(usual, mask, rare)
    }

    /// One comparison serves both halves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn patch_beyond<const N: usize>(
        usual: [Self; N],
        x: Self,
        limit: f64,
        rare: impl FnOnce() -> [Self; N],
    ) -> [Self; N] {
        if !x.0.may_be_beyond(x.1, limit) {
            return usual;
        }
        core::hint::cold_path();
        patch_if_any(usual, x.abs().gt(limit), rare)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn patch_one_by_one<const IN: usize>(
        self,
        mask: Self::Mask,
        arguments: [Self; IN],
        slow: fn([f64; IN]) -> f64,
    ) -> Self {
        if Self::any(mask) {
            core::hint::cold_path();
            let mut halves = [[self.0; IN]; 2];
            for i in 0..IN {
                Pair(halves[0][i], halves[1][i]) = arguments[i];
            }
            return Self(
                self.0.patch_one_by_one(mask.0, halves[0], slow),
                self.1.patch_one_by_one(mask.1, halves[1], slow),
            );
        }
        self
    }

    /// One half after the other, since each is two vectors of `f64` already.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn in_f64<const IN: usize, const OUT: usize>(
        arguments: [Self; IN],
        kernel: impl Fn([Self::Wide; IN]) -> [Self::Wide; OUT],
    ) -> [Self; OUT] {
        let mut halves = [[arguments[0].0; IN]; 2];
        for i in 0..IN {
            Pair(halves[0][i], halves[1][i]) = arguments[i];
        }
        let mut found = [[arguments[0].0; OUT]; 2];
        for half in 0..2 {
            found[half] = L::in_f64(
                halves[half],
                #[cfg_attr(not(debug_assertions), inline(always))]
                #[expect(clippy::redundant_closure, reason = "a call through a reference would not be inlined")]
                |wide| kernel(wide),
            );
        }
        let mut results = [arguments[0]; OUT];
        for i in 0..OUT {
            results[i] = Pair(found[0][i], found[1][i]);
        }
        results
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ldexp(self, n: Self) -> Self {
        Self(self.0.ldexp(n.0), self.1.ldexp(n.1))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ldexp_normal(self, n: Self, power: Self) -> Self {
        Self(self.0.ldexp_normal(n.0, power.0), self.1.ldexp_normal(n.1, power.1))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn frexp_normal(self) -> (Self, Self) {
        let (first, second) = (self.0.frexp_normal(), self.1.frexp_normal());
        (Self(first.0, second.0), Self(first.1, second.1))
    }
}

impl<L: VectorLanes> NativeLanes for Pair<L> {
    const HAS_FAST_LOOKUP: bool = L::Isa::HAS_FAST_LOOKUP;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn alternate_with(self, other: Self) -> Self {
        Self(self.0, other.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rsqrt_estimate(self) -> Option<Self> {
        self.native_rsqrt_estimate()
    }
}

impl<L: VectorLanes> VectorLanes for Pair<L> {
    type Isa = L::Isa;

    const LEN: usize = 2 * L::LEN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load(isa: L::Isa, values: &[L::Float]) -> Self {
        Self(L::load(isa, &values[..L::LEN]), L::load(isa, &values[L::LEN..]))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(self, values: &mut [L::Float]) {
        self.0.store(&mut values[..L::LEN]);
        self.1.store(&mut values[L::LEN..]);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load_partly(isa: L::Isa, values: &[L::Float], first: usize) -> Self {
        Self(L::load_partly(isa, values, first), L::load_partly(isa, values, first + L::LEN))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_partly(self, values: &mut [L::Float], first: usize) {
        self.0.store_partly(values, first);
        self.1.store_partly(values, first + L::LEN);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn any(mask: Self::Mask) -> bool {
        L::any(mask.0 | mask.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn may_be_beyond(self, other: Self, limit: f64) -> bool {
        self.0.may_be_beyond(self.1, limit) | other.0.may_be_beyond(other.1, limit)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn native_rsqrt_estimate(self) -> Option<Self> {
        Some(Self(self.0.native_rsqrt_estimate()?, self.1.native_rsqrt_estimate()?))
    }
}
