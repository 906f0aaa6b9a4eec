//! The arguments and results of a function.

use super::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    /// Two signatures with the same columns may differ in their C prototypes, as those of `sincos` and `modf` do.
    pub name: &'static str,
    pub style: Style,
    pub arguments: &'static [Column],
    pub results: &'static [Column],
}

/// How a caller passes the columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// Two columns make one complex number.
    Complex,
    /// As one array, which may have any length.
    Vector,
    /// As text.
    Tag,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// In the type that the function is asked for.
    Own,
    Always(Type),
}

impl Column {
    #[inline]
    pub fn ty(self, own: Type) -> Type {
        if let Self::Always(ty) = self { ty } else { own }
    }
}

macro_rules! signatures {
    ($($name:ident: $style:ident ($($argument:ident)*) -> ($($result:ident)*),)*) => {
        #[allow(non_upper_case_globals, reason = "they are matched as variants are")]
        pub mod signatures {
            use super::{Column, Signature, Style, Type};

            $(pub const $name: Signature = Signature {
                name: stringify!($name),
                style: Style::$style,
                arguments: &[$(signatures!(@column $argument)),*],
                results: &[$(signatures!(@column $result)),*],
            };)*
        }
    };
    (@column T) => { Column::Own };
    (@column $type:ident) => { Column::Always(Type::$type) };
}

signatures! {
    Unary: Plain (T) -> (T),
    Binary: Plain (T T) -> (T),
    Ternary: Plain (T T T) -> (T),
    Quaternary: Plain (T T T T) -> (T),
    Pair: Plain (T) -> (T T),
    Parts: Plain (T) -> (T T),
    Power: Plain (T I32) -> (T),
    Order: Plain (I32 T) -> (T),
    Split: Plain (T) -> (T I32),
    Division: Plain (T T) -> (T I32),
    ToI32: Plain (T) -> (I32),
    ToI64: Plain (T) -> (I64),
    Test: Plain (T) -> (Bool),
    FromF64: Plain (F64) -> (T),
    Complex: Complex (T T) -> (T T),
    ComplexToReal: Complex (T T) -> (T),
    ComplexBinary: Complex (T T T T) -> (T T),
    Vector: Vector (T T T T) -> (T),
    Tag: Tag (U64) -> (T),
    IntegerUnary: Plain (T) -> (T),
    IntegerBinary: Plain (T T) -> (T),
    BitCount: Plain (T) -> (U32),
    BitSearch: Plain (T U32 I32) -> (U32),
    ThreeWords: Plain (U32 U32 U32) -> (U32),
    DifferenceSum: Plain (T T U32) -> (U32),
}
