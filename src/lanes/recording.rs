//! The back end that computes nothing. It writes each operation down, so that a kernel can be printed as GPU source.

use core::cell::RefCell;
use core::marker::PhantomData;
use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};
use std::vec::Vec;

use super::{Bits, Float, Lanes, NativeLanes, Operand, PairTable, Table};

/// A kernel as a graph. A step names earlier ones by their place, no two are alike, and some may be unused.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub steps: Vec<(Kind, Step)>,
    pub results: Vec<usize>,
}

/// What a step gives. The number is a width in bits, which is 64 wherever an `f32` kernel works in `f64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Float(u32),
    /// An unsigned integer.
    Bits(u32),
    Mask,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Argument(usize),
    /// A bit pattern.
    Constant(u64),
    Apply(Operation, Vec<usize>),
    /// The entries are bit patterns.
    Lookup {
        entries: Vec<u64>,
        index: usize,
    },
    /// The values `rare` if `mask` holds, and otherwise `usual`. Only a [`Step::Part`] names it.
    Patch {
        mask: usize,
        usual: Vec<usize>,
        rare: Vec<usize>,
    },
    Part {
        patch: usize,
        place: usize,
    },
}

/// As in [`Lanes`] and the operators.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Operation {
    Add, Sub, Mul, Div, Neg, MulAdd, Round, Floor, Sqrt, Abs, Copysign,
    BitAnd, BitOr, BitXor, Not, Shl, Shr, ToBits, FromBits, Convert,
    Lt, Le, Eq, IsSignNegative, Select,
}

impl Program {
    /// What `kernel` does to its arguments.
    pub(crate) fn of<T: Float, const IN: usize, const OUT: usize>(
        kernel: impl for<'a> FnOnce([Recorded<'a, T>; IN]) -> [Recorded<'a, T>; OUT],
    ) -> Self {
        let tape = Tape::default();
        let arguments =
            core::array::from_fn(|place| Recorded::new(tape.write(Kind::Float(T::WIDTH), Step::Argument(place))));
        let results = places(&kernel(arguments));
        Self { steps: tape.0.take(), results }
    }
}

#[derive(Default)]
struct Tape(RefCell<Vec<(Kind, Step)>>);

impl Tape {
    fn write(&self, kind: Kind, step: Step) -> Value<'_> {
        let (mut steps, new) = (self.0.borrow_mut(), (kind, step));
        let place = steps.iter().position(|old| *old == new).unwrap_or_else(|| {
            steps.push(new);
            steps.len() - 1
        });
        Value { tape: self, place }
    }
}

#[derive(Clone, Copy)]
struct Value<'a> {
    tape: &'a Tape,
    place: usize,
}

impl Value<'_> {
    fn kind(self) -> Kind {
        self.tape.0.borrow()[self.place].0
    }
}

#[inline(never)]
fn apply<'a>(kind: Kind, operation: Operation, operands: &[Value<'a>]) -> Value<'a> {
    operands[0].tape.write(kind, Step::Apply(operation, operands.iter().map(|value| value.place).collect()))
}

fn places<T>(values: &[Recorded<T>]) -> Vec<usize> {
    values.iter().map(|value| value.0.place).collect()
}

#[derive(Clone, Copy)]
pub struct Recorded<'a, T>(Value<'a>, PhantomData<T>);

#[derive(Clone, Copy)]
pub struct RecordedBits<'a>(Value<'a>);

#[derive(Clone, Copy)]
pub struct RecordedMask<'a>(Value<'a>);

impl<'a, T: Float> Recorded<'a, T> {
    fn new(value: Value<'a>) -> Self {
        Self(value, PhantomData)
    }

    fn of(operation: Operation, operands: &[Value<'a>]) -> Self {
        Self::new(apply(Kind::Float(T::WIDTH), operation, operands))
    }
}

impl<T: Float> NativeLanes for Recorded<'_, T> {}

impl<'a, T: Float> Lanes for Recorded<'a, T> {
    type Float = T;
    type Bits = RecordedBits<'a>;
    type Mask = RecordedMask<'a>;
    type Wide = Recorded<'a, f64>;

    #[inline(never)]
    fn splat(self, value: f64) -> Self {
        Self::new(self.0.tape.write(Kind::Float(T::WIDTH), Step::Constant(T::from_f64(value).to_bits_u64())))
    }

    #[inline(never)]
    fn splat_bits(self, bits: u64) -> Self::Bits {
        RecordedBits(self.0.tape.write(Kind::Bits(T::WIDTH), Step::Constant(T::from_bits_u64(bits).to_bits_u64())))
    }

    #[inline(never)]
    fn to_bits(self) -> Self::Bits {
        let step = self.0.tape.0.borrow()[self.0.place].1.clone();
        match step {
            Step::Constant(bits) => self.splat_bits(bits),
            Step::Apply(Operation::FromBits, bits) => RecordedBits(Value { place: bits[0], ..self.0 }),
            _ => RecordedBits(apply(Kind::Bits(T::WIDTH), Operation::ToBits, &[self.0])),
        }
    }

    fn from_bits(bits: Self::Bits) -> Self {
        Self::of(Operation::FromBits, &[bits.0])
    }

    fn mul_add(self, factor: impl Operand<Self>, term: impl Operand<Self>) -> Self {
        Self::of(Operation::MulAdd, &[self.0, factor.to_lanes(self).0, term.to_lanes(self).0])
    }

    fn rint(self) -> Self {
        Self::of(Operation::Round, &[self.0])
    }

    fn floor(self) -> Self {
        Self::of(Operation::Floor, &[self.0])
    }

    fn sqrt(self) -> Self {
        Self::of(Operation::Sqrt, &[self.0])
    }

    fn abs(self) -> Self {
        Self::of(Operation::Abs, &[self.0])
    }

    fn copysign(self, other: Self) -> Self {
        Self::of(Operation::Copysign, &[self.0, other.0])
    }

    fn lt(self, other: impl Operand<Self>) -> Self::Mask {
        RecordedMask(apply(Kind::Mask, Operation::Lt, &[self.0, other.to_lanes(self).0]))
    }

    fn le(self, other: impl Operand<Self>) -> Self::Mask {
        RecordedMask(apply(Kind::Mask, Operation::Le, &[self.0, other.to_lanes(self).0]))
    }

    fn eq(self, other: impl Operand<Self>) -> Self::Mask {
        RecordedMask(apply(Kind::Mask, Operation::Eq, &[self.0, other.to_lanes(self).0]))
    }

    fn is_sign_negative(self) -> Self::Mask {
        RecordedMask(apply(Kind::Mask, Operation::IsSignNegative, &[self.0]))
    }

    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self {
        Self::of(Operation::Select, &[mask.0, if_true.0, if_false.0])
    }

    #[inline(never)]
    fn lookup(table: Table, RecordedBits(index): Self::Bits) -> Self {
        let entries = T::entries(table).iter().map(|entry| entry.to_bits_u64()).collect();
        Self::new(index.tape.write(Kind::Float(T::WIDTH), Step::Lookup { entries, index: index.place }))
    }

    fn lookup_pair(table: PairTable, RecordedBits(index): Self::Bits) -> [Self; 2] {
        [0, 1].map(|column| {
            let entries = T::pairs(table).iter().map(|row| row[column].to_bits_u64()).collect();
            Self::new(index.tape.write(Kind::Float(T::WIDTH), Step::Lookup { entries, index: index.place }))
        })
    }

    fn patch<const N: usize>(usual: [Self; N], mask: Self::Mask, rare: impl FnOnce() -> [Self; N]) -> [Self; N] {
        let Value { tape, place: mask } = mask.0;
        let patch =
            tape.write(Kind::Float(T::WIDTH), Step::Patch { mask, usual: places(&usual), rare: places(&rare()) }).place;
        core::array::from_fn(|place| Self::new(tape.write(Kind::Float(T::WIDTH), Step::Part { patch, place })))
    }

    fn in_f64<const IN: usize, const OUT: usize>(
        arguments: [Self; IN],
        kernel: impl Fn([Self::Wide; IN]) -> [Self::Wide; OUT],
    ) -> [Self; OUT] {
        let results = kernel(arguments.map(|argument| Recorded::of(Operation::Convert, &[argument.0])));
        results.map(|result| Self::of(Operation::Convert, &[result.0]))
    }
}

macro_rules! operators {
    (Float: $($trait:ident $method:ident),*) => {$(
        impl<T: Float> $trait for Recorded<'_, T> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self::of(Operation::$trait, &[self.0, other.0])
            }
        }

        impl<T: Float> $trait<f64> for Recorded<'_, T> {
            type Output = Self;
            fn $method(self, constant: f64) -> Self {
                self.$method(self.splat(constant))
            }
        }
    )*};
    (Shift: $($trait:ident $method:ident),*) => {$(
        impl $trait<u32> for RecordedBits<'_> {
            type Output = Self;
            fn $method(self, count: u32) -> Self {
                let count = self.0.tape.write(self.0.kind(), Step::Constant(count.into()));
                Self(apply(self.0.kind(), Operation::$trait, &[self.0, count]))
            }
        }
    )*};
    ($type:ident: $($trait:ident $method:ident),*) => {$(
        impl $trait for $type<'_> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self(apply(self.0.kind(), Operation::$trait, &[self.0, other.0]))
            }
        }
    )*};
}

operators!(Float: Add add, Sub sub, Mul mul, Div div);
operators!(Shift: Shl shl, Shr shr);
operators!(RecordedBits: Add add, Sub sub, BitAnd bitand, BitOr bitor, BitXor bitxor);
operators!(RecordedMask: BitAnd bitand, BitOr bitor);

impl Bits for RecordedBits<'_> {}

impl<T: Float> Neg for Recorded<'_, T> {
    type Output = Self;
    fn neg(self) -> Self {
        Self::of(Operation::Neg, &[self.0])
    }
}

impl Not for RecordedMask<'_> {
    type Output = Self;
    fn not(self) -> Self {
        Self(apply(Kind::Mask, Operation::Not, &[self.0]))
    }
}
