//! The back end that hashes what a kernel computes, by which ulpgen knows whether a record is still of this code.
//!
//! Each value is a hash of its operation and its operands. So names, helpers, unused steps and the order of independent
//! steps do not count. Every method that some back end implements in its own way is one operation here, with all its
//! operands, whatever its default does with them. A test enforces that.

use core::marker::PhantomData;
use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Bits, Float, Lanes, NativeLanes, Operand, PairTable, Table};

macro_rules! methods {
    ($($method:ident)*) => {
        /// Hashes take in a method's place and not its name, so a new one goes last.
        #[allow(non_camel_case_types, reason = "each is named after its method")]
        #[derive(Clone, Copy)]
        enum Method { $($method),* }

        const METHODS: &[&str] = &[$(stringify!($method)),*];
    };
}

methods!(
    add sub mul div neg bitand bitor bitxor not shl shr splat splat_bits to_bits from_bits mul_add rint floor sqrt lt le
    eq is_sign_negative is_positive_normal select lookup lookup_pair lookup_two_tables lookup_four_tables patch
    patch_beyond in_f64 min max ldexp ldexp_normal frexp_normal frexp_any rsqrt_estimate alternate_with patch_one_by_one
);

const _: () = assert!(METHODS.len() <= u64::BITS as usize);

/// How a value is computed.
#[derive(Clone, Copy)]
pub struct Trace {
    pub hash: u64,
    /// A bit for each method that it takes.
    methods: u64,
}

impl Trace {
    /// Those of the back end that the value depends on.
    pub fn methods(self) -> impl Iterator<Item = &'static str> {
        METHODS.iter().zip(0..).filter(move |(_, place)| self.methods >> place & 1 == 1).map(|(name, _)| *name)
    }

    /// Of two values, in this order.
    #[inline(never)]
    pub fn and(self, other: Self) -> Self {
        Self { hash: xxh3_64_with_seed(&other.hash.to_le_bytes(), self.hash), methods: self.methods | other.methods }
    }

    pub(crate) fn constant(bits: u64) -> Self {
        Self { hash: bits, methods: 0 }
    }

    pub(crate) fn of<T, const IS_NATIVE: bool, const N: usize>(values: [Traced<T, IS_NATIVE>; N]) -> Self {
        values.iter().fold(Self::constant(N as u64), |all, value| all.and(value.0))
    }

    fn of_table<T: bytemuck::Pod>(entries: &[T]) -> Self {
        Self::constant(xxh3_64_with_seed(bytemuck::cast_slice(entries), 0))
    }
}

#[inline(never)]
fn apply(method: Method, operands: &[Trace]) -> Trace {
    operands.iter().fold(Trace { hash: method as u64, methods: 1 << method as u32 }, |all, &operand| all.and(operand))
}

/// With `IS_NATIVE`, it offers all that [`NativeLanes`] can.
#[derive(Clone, Copy)]
pub struct Traced<T, const IS_NATIVE: bool>(Trace, PhantomData<T>);

impl<T: Float, const IS_NATIVE: bool> Traced<T, IS_NATIVE> {
    pub(crate) fn arguments<const N: usize>() -> [Self; N] {
        Self::parts(Trace::constant(T::WIDTH.into()))
    }

    fn of(method: Method, operands: &[Trace]) -> Self {
        Self(apply(method, operands), PhantomData)
    }

    /// The several results of one operation.
    #[inline(never)]
    fn parts<const N: usize>(whole: Trace) -> [Self; N] {
        core::array::from_fn(|place| Self(whole.and(Trace::constant(place as u64)), PhantomData))
    }

    fn table(table: Table) -> Trace {
        if T::WIDTH == 32 { Trace::of_table(table.f32) } else { Trace::of_table(table.f64) }
    }

    fn pairs(table: PairTable) -> Trace {
        if T::WIDTH == 32 { Trace::of_table(table.f32) } else { Trace::of_table(table.f64) }
    }
}

/// Methods whose further operands may be constants.
macro_rules! on_lanes {
    ($($method:ident($($operand:ident),*) -> $result:ident;)*) => {$(
        #[inline(never)]
        fn $method(self $(, $operand: impl Operand<Self>)*) -> on_lanes!(@type $result) {
            on_lanes!(@value $result apply(Method::$method, &[self.0 $(, $operand.to_lanes(self).0)*]))
        }
    )*};
    (@type Lanes) => { Self };
    (@type Trace) => { Trace };
    (@value Lanes $trace:expr) => { Self($trace, PhantomData) };
    (@value Trace $trace:expr) => { $trace };
}

impl<T: Float, const IS_NATIVE: bool> Lanes for Traced<T, IS_NATIVE> {
    type Float = T;
    type Bits = Trace;
    type Mask = Trace;
    type Wide = Traced<f64, IS_NATIVE>;

    const HAS_NATIVE_FREXP: bool = IS_NATIVE;

    on_lanes! {
        to_bits() -> Trace;
        mul_add(factor, term) -> Lanes;
        rint() -> Lanes;
        floor() -> Lanes;
        sqrt() -> Lanes;
        lt(other) -> Trace;
        le(other) -> Trace;
        eq(other) -> Trace;
        is_sign_negative() -> Trace;
        is_positive_normal() -> Trace;
        min(limit) -> Lanes;
        max(limit) -> Lanes;
    }

    #[inline(never)]
    fn splat(self, value: f64) -> Self {
        Self::of(Method::splat, &[Trace::constant(T::from_f64(value).to_bits_u64())])
    }

    #[inline(never)]
    fn splat_bits(self, bits: u64) -> Trace {
        apply(Method::splat_bits, &[Trace::constant(bits), Trace::constant(T::WIDTH.into())])
    }

    fn from_bits(bits: Trace) -> Self {
        Self::of(Method::from_bits, &[bits])
    }

    #[inline(never)]
    fn select(mask: Trace, if_true: Self, if_false: Self) -> Self {
        Self::of(Method::select, &[mask, if_true.0, if_false.0])
    }

    #[inline(never)]
    fn lookup(table: Table, index: Trace) -> Self {
        Self::of(Method::lookup, &[Self::table(table), index])
    }

    #[inline(never)]
    fn lookup_pair(table: PairTable, index: Trace) -> [Self; 2] {
        Self::parts(apply(Method::lookup_pair, &[Self::pairs(table), index]))
    }

    #[inline(never)]
    fn lookup_two_tables(tables: [Table; 2], paired: PairTable, index: Trace) -> [Self; 2] {
        let [first, second] = tables.map(Self::table);
        Self::parts(apply(Method::lookup_two_tables, &[first, second, Self::pairs(paired), index]))
    }

    #[inline(never)]
    fn lookup_four_tables(tables: [Table; 4], rows: &[[f32; 4]], index: Trace) -> [Self; 4] {
        let columns = apply(Method::lookup_four_tables, &tables.map(Self::table));
        Self::parts(columns.and(Trace::of_table(rows)).and(index))
    }

    fn patch<const N: usize>(usual: [Self; N], mask: Trace, rare: impl FnOnce() -> [Self; N]) -> [Self; N] {
        Self::parts(apply(Method::patch, &[Trace::of(usual), mask, Trace::of(rare())]))
    }

    /// The source of every such function counts with this method, and one result tells which of them it is.
    fn patch_one_by_one<const IN: usize>(self, mask: Trace, arguments: [Self; IN], slow: fn([f64; IN]) -> f64) -> Self {
        let sample = Trace::constant(slow([0.75; IN]).to_bits() ^ slow([1.5; IN]).to_bits().rotate_left(1));
        Self::of(Method::patch_one_by_one, &[self.0, mask, Trace::of(arguments), sample])
    }

    fn patch_beyond<const N: usize>(
        usual: [Self; N],
        x: Self,
        limit: f64,
        rare: impl FnOnce() -> [Self; N],
    ) -> [Self; N] {
        let limit = Trace::constant(limit.to_bits());
        Self::parts(apply(Method::patch_beyond, &[Trace::of(usual), x.0, limit, Trace::of(rare())]))
    }

    fn in_f64<const IN: usize, const OUT: usize>(
        arguments: [Self; IN],
        kernel: impl Fn([Self::Wide; IN]) -> [Self::Wide; OUT],
    ) -> [Self; OUT] {
        let wide = Traced::parts(apply(Method::in_f64, &[Trace::of(arguments)]));
        Self::parts(apply(Method::in_f64, &[Trace::of(arguments), Trace::of(kernel(wide))]))
    }

    fn ldexp(self, n: Self) -> Self {
        Self::of(Method::ldexp, &[self.0, n.0])
    }

    fn ldexp_normal(self, n: Self, power: Self) -> Self {
        Self::of(Method::ldexp_normal, &[self.0, n.0, power.0])
    }

    fn frexp_normal(self) -> (Self, Self) {
        Self::parts(apply(Method::frexp_normal, &[self.0])).into()
    }

    fn frexp_any(self) -> (Self, Self) {
        Self::parts(apply(Method::frexp_any, &[self.0])).into()
    }
}

impl<T: Float, const IS_NATIVE: bool> NativeLanes for Traced<T, IS_NATIVE> {
    const HAS_FAST_LOOKUP: bool = IS_NATIVE;

    fn rsqrt_estimate(self) -> Option<Self> {
        IS_NATIVE.then(|| Self::of(Method::rsqrt_estimate, &[self.0]))
    }

    fn alternate_with(self, other: Self) -> Self {
        Self::of(Method::alternate_with, &[self.0, other.0])
    }
}

macro_rules! operators {
    (Lanes: $($trait:ident $method:ident),*) => {$(
        impl<T: Float, const IS_NATIVE: bool, Other: Operand<Self>> $trait<Other> for Traced<T, IS_NATIVE> {
            type Output = Self;
            #[inline(never)]
            fn $method(self, other: Other) -> Self {
                Self::of(Method::$method, &[self.0, other.to_lanes(self).0])
            }
        }
    )*};
    ($other:ty, $as_trace:expr; $($trait:ident $method:ident),*) => {$(
        impl $trait<$other> for Trace {
            type Output = Self;
            #[inline(never)]
            fn $method(self, other: $other) -> Self {
                apply(Method::$method, &[self, $as_trace(other)])
            }
        }
    )*};
}

operators!(Lanes: Add add, Sub sub, Mul mul, Div div);
operators!(Trace, core::convert::identity; Add add, Sub sub, BitAnd bitand, BitOr bitor, BitXor bitxor);
operators!(u32, |count: u32| Trace::constant(count.into()); Shl shl, Shr shr);

impl Bits for Trace {}

impl<T: Float, const IS_NATIVE: bool> Neg for Traced<T, IS_NATIVE> {
    type Output = Self;
    fn neg(self) -> Self {
        Self::of(Method::neg, &[self.0])
    }
}

impl Not for Trace {
    type Output = Self;
    fn not(self) -> Self {
        apply(Method::not, &[self])
    }
}
