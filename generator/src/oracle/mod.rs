//! The exact value of each function: from MPFR and MPC or, for an integer intrinsic, from its definition bit by bit.

pub mod complex;
mod composed;
mod exact;
mod formula;
mod integer;
mod mpfr;
mod verdict;

use anyhow::{Result, ensure};
use ulpwise::registry::{Column, FUNCTIONS, Signature, Style};

pub use exact::Exact;
pub use verdict::{Metric, Truth, Verdict};

use self::formula::Formula;
use crate::names::named_enum;
use crate::number::{Row, Shape, Type};

/// MPFR rounds correctly at any precision and says whether it was exact, so this only sets how finely an error is known.
pub const PRECISION: u32 = 120;
/// MPFR takes many seconds over a Bessel function of a higher order.
const HIGHEST_ORDER: i128 = 100_000;

named_enum! {
    /// The exact functions that are built in.
    pub enum Oracle ("oracle") {
        Acos = "acos", Acosh = "acosh", Add = "add", Asin = "asin",
        Asinh = "asinh", Atan = "atan", Atan2 = "atan2", Atanh = "atanh",
        Brev = "brev", BytePerm = "byte_perm", Cabs = "cabs", Cacos = "cacos",
        Cacosh = "cacosh", Carg = "carg", Casin = "casin", Casinh = "casinh",
        Catan = "catan", Catanh = "catanh", Cbrt = "cbrt", Ccos = "ccos",
        Ccosh = "ccosh", Cdiv = "cdiv", Ceil = "ceil", Cexp = "cexp",
        Clog = "clog", Clog1p = "clog1p", Clz = "clz", Cmul = "cmul",
        Copysign = "copysign", Cos = "cos", Cosh = "cosh", Cospi = "cospi",
        Cpow = "cpow", Csin = "csin", Csinh = "csinh", Csqrt = "csqrt",
        Ctan = "ctan", Ctanh = "ctanh", Erf = "erf", Erfc = "erfc",
        Erfcinv = "erfcinv", Erfcx = "erfcx", Erfinv = "erfinv", Exp = "exp",
        Exp10 = "exp10", Exp2 = "exp2", Expm1 = "expm1", Fabs = "fabs",
        Fdim = "fdim", Fdivide = "fdivide", Ffs = "ffs", Floor = "floor",
        Fma = "fma", Fmax = "fmax", Fmin = "fmin", Fmod = "fmod",
        Fns = "fns", Frexp = "frexp", FromF64 = "from_f64", FunnelshiftL = "funnelshift_l",
        FunnelshiftLc = "funnelshift_lc", FunnelshiftR = "funnelshift_r", FunnelshiftRc = "funnelshift_rc", Hadd = "hadd",
        Hypot = "hypot", I0 = "i0", I1 = "i1", Ilogb = "ilogb",
        Isfinite = "isfinite", Isinf = "isinf", Isnan = "isnan", J0 = "j0",
        J1 = "j1", Jn = "jn", Ldexp = "ldexp", Lgamma = "lgamma",
        Log = "log", Log10 = "log10", Log1p = "log1p", Log2 = "log2",
        Logb = "logb", Lrint = "lrint", Lround = "lround", Modf = "modf",
        Mul = "mul", Mul24 = "mul24", Mulhi = "mulhi", Nan = "nan",
        Nextafter = "nextafter", Norm = "norm", Norm3d = "norm3d", Norm4d = "norm4d",
        Normcdf = "normcdf", Normcdfinv = "normcdfinv", Popc = "popc", Pow = "pow",
        Powi = "powi", Rcbrt = "rcbrt", Recip = "recip", Remainder = "remainder",
        Remquo = "remquo", Rhadd = "rhadd", Rhypot = "rhypot", Rint = "rint",
        Rnorm = "rnorm", Rnorm3d = "rnorm3d", Rnorm4d = "rnorm4d", Round = "round",
        Rsqrt = "rsqrt", Sad = "sad", Saturate = "saturate", Sigmoid = "sigmoid",
        Signbit = "signbit", Sin = "sin", Sincos = "sincos", Sincospi = "sincospi",
        Sinh = "sinh", Sinpi = "sinpi", Sqrt = "sqrt", Sub = "sub",
        Tan = "tan", Tanh = "tanh", Tanpi = "tanpi", Tgamma = "tgamma",
        Trunc = "trunc", Y0 = "y0", Y1 = "y1", Yn = "yn",
    }
}

/// What a spec's `oracle` says.
#[derive(Clone)]
pub enum Definition {
    Named(Oracle),
    Formula { text: String, formula: Formula },
}

impl Definition {
    pub fn parse(text: &str, signature: Signature, arguments: &[String]) -> Result<Self> {
        let is_plain = signature.results == [Column::Own] && signature.arguments.iter().all(|it| *it == Column::Own);
        let Ok(oracle) = text.parse::<Oracle>() else {
            let formula = Formula::parse(text, arguments)?;
            ensure!(is_plain, "a formula is for a function whose arguments and one result all have its own type");
            return Ok(Self::Formula { text: text.to_owned(), formula });
        };
        let suits = FUNCTIONS.iter().any(|row| (row.name, row.signature) == (oracle.name(), signature));
        ensure!(suits, "the oracle `{oracle}` does not have the signature of this function");
        Ok(Self::Named(oracle))
    }

    pub fn named(&self) -> Option<Oracle> {
        if let Self::Named(oracle) = *self { Some(oracle) } else { None }
    }

    fn takes_an_order(&self) -> bool {
        matches!(self, Self::Named(Oracle::Jn | Oracle::Yn))
    }

    /// Refuses an input that would take too long.
    pub fn check(&self, input: Row) -> Result<()> {
        let is_too_high = self.takes_an_order() && Type::I32.integer(input[0]).abs() > HIGHEST_ORDER;
        ensure!(!is_too_high, "the oracle takes orders up to {HIGHEST_ORDER} in magnitude");
        Ok(())
    }

    pub fn truth(&self, signature: Signature, ty: Type, input: Row) -> Truth {
        let parts = match self {
            Self::Named(oracle) if signature.style == Style::Complex => complex::results(*oracle, ty, input),
            Self::Named(oracle) if ty.is_float() => {
                mpfr::results(*oracle, ty, Shape::new(signature.arguments, ty), input)
            }
            Self::Named(oracle) => [Exact::from_bits(ty, integer::result(*oracle, ty, input)); 2],
            Self::Formula { formula, .. } => {
                let (value, is_inexact) = formula.value(&input.iter().map(|&bits| ty.value(bits)).collect::<Vec<_>>());
                [Exact::new(ty, value, is_inexact); 2]
            }
        };
        let mut truth = Truth::new(signature, ty, input, &parts[..signature.results.len()]);
        truth.has_open_sign =
            self.named() == Some(Oracle::Cpow) || (self.takes_an_order() && ty.value(input[1]).is_infinite());
        truth
    }
}

impl std::fmt::Display for Definition {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Named(oracle) => oracle.fmt(f),
            Self::Formula { text, .. } => text.fmt(f),
        }
    }
}
