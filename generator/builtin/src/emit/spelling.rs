//! How a language writes each operation and constant.

use ulpwise::registry::{Kind, Operation};

use model::catalog::Language;
use model::number::Type;

#[derive(Clone, Copy)]
pub struct Spelling {
    pub language: Language,
    pub ty: Type,
}

pub enum Notation {
    Call(String),
    Prefix(&'static str),
    Infix(&'static str),
    Conditional,
}

impl Spelling {
    fn by_type<T>(self, f32: T, f64: T) -> T {
        if self.ty == Type::F32 { f32 } else { f64 }
    }

    fn by_language<T>(self, opencl: T, others: T) -> T {
        if self.language == Language::Opencl { opencl } else { others }
    }

    /// For a step of this kind, which may be wider than its function's type.
    pub fn of(self, kind: Kind) -> Self {
        match kind {
            Kind::Float(64) | Kind::Bits(64) => Self { ty: Type::F64, ..self },
            Kind::Float(_) | Kind::Bits(_) => Self { ty: Type::F32, ..self },
            Kind::Mask => self,
        }
    }

    pub fn float(self) -> &'static str {
        self.by_type("float", "double")
    }

    pub fn type_of(self, kind: Kind) -> &'static str {
        match kind {
            Kind::Float(_) => self.float(),
            Kind::Bits(_) => {
                self.by_language(self.by_type("uint", "ulong"), self.by_type("unsigned", "unsigned long long"))
            }
            Kind::Mask => "bool",
        }
    }

    pub fn function_qualifiers(self) -> &'static str {
        self.by_language("static inline", "static __device__ inline")
    }

    pub fn table_qualifiers(self) -> &'static str {
        self.by_language("static __constant", "static __device__ const")
    }

    pub fn pair(self, parts: &str) -> String {
        let float = self.float();
        self.by_language(format!("({float}2)({parts})"), format!("make_{float}2({parts})"))
    }

    /// `kind` is that of the result.
    pub fn notation(self, operation: Operation, kind: Kind) -> Notation {
        use Notation::{Call, Conditional, Infix, Prefix};
        let math = |name: &str| Call(format!("{name}{}", self.by_language("", self.by_type("f", ""))));
        // CUDA has no pragma against fusing, so there each step is an intrinsic that rounds once.
        let rounded = |name: &str, otherwise| match (self.language, kind) {
            (Language::Cuda, Kind::Float(_)) => Call(format!("__{}{name}_rn", self.by_type("f", "d"))),
            _ => otherwise,
        };
        match operation {
            Operation::Add => rounded("add", Infix("+")),
            Operation::Sub => rounded("sub", Infix("-")),
            Operation::Mul => rounded("mul", Infix("*")),
            Operation::Div => rounded("div", Infix("/")),
            Operation::Sqrt => rounded("sqrt", math("sqrt")),
            Operation::Neg => Prefix("-"),
            Operation::MulAdd => math("fma"),
            Operation::Round => math("rint"),
            Operation::Floor => math("floor"),
            Operation::Abs => math("fabs"),
            Operation::Copysign => math("copysign"),
            Operation::BitAnd => Infix(if kind == Kind::Mask { "&&" } else { "&" }),
            Operation::BitOr => Infix(if kind == Kind::Mask { "||" } else { "|" }),
            Operation::BitXor => Infix("^"),
            Operation::Not => Prefix("!"),
            Operation::Shl => Infix("<<"),
            Operation::Shr => Infix(">>"),
            Operation::ToBits => Call(self.to_bits().to_owned()),
            Operation::FromBits => Call(self.with_bits().to_owned()),
            Operation::Convert => Prefix(self.by_type("(float)", "(double)")),
            Operation::Lt => Infix("<"),
            Operation::Le => Infix("<="),
            Operation::Eq => Infix("=="),
            Operation::IsSignNegative => Call("signbit".to_owned()),
            Operation::Select => Conditional,
        }
    }

    fn to_bits(self) -> &'static str {
        let others = self.by_type("__float_as_uint", "(unsigned long long)__double_as_longlong");
        self.by_language(self.by_type("as_uint", "as_ulong"), others)
    }

    pub fn with_bits(self) -> &'static str {
        self.by_language(self.by_type("as_float", "as_double"), self.by_type("__uint_as_float", "__longlong_as_double"))
    }

    pub fn word(self, bits: u64) -> String {
        let suffix = self.by_type("u", self.by_language("ul", "ull"));
        if bits < 64 { format!("{bits}{suffix}") } else { format!("{bits:#x}{suffix}") }
    }

    /// A decimal where a short one is exact, and otherwise a hex float.
    pub fn number(self, bits: u64) -> String {
        let (value, suffix) = (self.ty.value(bits), self.by_type("f", ""));
        if !value.is_finite() {
            return format!("{}({})", self.with_bits(), self.word(bits));
        }
        if value.abs() < 1e5 && (value * 64.0).fract() == 0.0 {
            return format!("{value:?}{suffix}");
        }
        let (half, exponent) = libm::frexp(value.abs());
        let fraction = format!(".{:013x}", half.to_bits() & ((1 << 52) - 1));
        let (sign, fraction) =
            (if value < 0.0 { "-" } else { "" }, fraction.trim_end_matches('0').trim_end_matches('.'));
        format!("{sign}0x1{fraction}p{}{suffix}", exponent - 1)
    }
}
