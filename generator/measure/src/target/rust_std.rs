//! The methods of Rust's `f32` and `f64`. Most call the C library, and some call Rust's own code.

use anyhow::Result;

use super::{Columns, Evaluate, Lacks, Provider};
use model::catalog::{Identity, Implementation, Target, c_library};
use model::number::Type;

/// From the arguments' bits to the results'.
struct Method(fn(&[u64]) -> [u64; 2]);

pub fn load(target: &Target) -> (Identity, Provider) {
    let (version, c_library) = (env!("RUSTC_VERSION"), c_library::identity());
    let description = format!("The f32 and f64 methods of Rust {version}, over {}", c_library.description);
    let identity = Identity::new(&format!("{} {version} {}", target.name, c_library.name), description)
        .with_version(version, c_library.name.as_str());
    let provider = |&Implementation { function, ty, .. }: &Implementation, _| {
        let method = match ty {
            Type::F32 => of_f32(&function),
            Type::F64 => of_f64(&function),
            _ => return Err(Lacks("stable Rust has no such type".to_owned()).into()),
        };
        Ok(Box::new(method.ok_or(Lacks("stable Rust has no such method".to_owned()))?) as _)
    };
    (identity, Box::new(provider))
}

macro_rules! methods {
    ($finder:ident $T:ident) => {
        fn $finder(name: &str) -> Option<Method> {
            fn x(bits: &[u64], place: usize) -> $T {
                $T::from_bits(bits[place] as _)
            }
            fn bits(value: $T) -> u64 {
                value.to_bits() as _
            }
            let method: fn(&[u64]) -> [u64; 2] = match name {
                "add" => |a| [bits(x(a, 0) + x(a, 1)), 0],
                "sub" => |a| [bits(x(a, 0) - x(a, 1)), 0],
                "mul" => |a| [bits(x(a, 0) * x(a, 1)), 0],
                "fdivide" => |a| [bits(x(a, 0) / x(a, 1)), 0],
                "fmod" => |a| [bits(x(a, 0) % x(a, 1)), 0],
                "fma" => |a| [bits(x(a, 0).mul_add(x(a, 1), x(a, 2))), 0],
                "powi" => |a| [bits(x(a, 0).powi(a[1] as i32)), 0],
                "sincos" => |a| <[$T; 2]>::from(x(a, 0).sin_cos()).map(bits),
                "from_f64" => |a| [bits(f64::from_bits(a[0]) as _), 0],
                "isfinite" => |a| [x(a, 0).is_finite().into(), 0],
                "isinf" => |a| [x(a, 0).is_infinite().into(), 0],
                "isnan" => |a| [x(a, 0).is_nan().into(), 0],
                "signbit" => |a| [x(a, 0).is_sign_negative().into(), 0],
                _ => methods!(@named name
                    [exp exp2 expm1=exp_m1 log=ln log10 log1p=ln_1p log2 acos asin atan cos sin tan acosh asinh atanh
                        cosh sinh tanh cbrt sqrt fabs=abs recip ceil floor rint=round_ties_even round trunc]
                    [atan2 copysign fmax=max fmin=min hypot pow=powf]
                ),
            };
            Some(Method(method))
        }
    };
    (@named $name:ident [$($unary:ident $(= $of_one:ident)?)*] [$($binary:ident $(= $of_two:ident)?)*]) => {
        match $name {
            $(stringify!($unary) => |a| [bits(methods!(@call x(a, 0), (), $($of_one)? $unary)), 0],)*
            $(stringify!($binary) => |a| [bits(methods!(@call x(a, 0), (x(a, 1)), $($of_two)? $binary)), 0],)*
            _ => return None,
        }
    };
    (@call $x:expr, ($($y:expr)?), $method:ident $($name:ident)?) => { $x.$method($($y)?) };
}

methods!(of_f32 f32);
methods!(of_f64 f64);

impl Evaluate for Method {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        let values: Vec<_> = (0..arguments.len()).map(|row| self.0(&arguments.row(row))).collect();
        (0..results.width()).for_each(|column| results.fill(column, |row| values[row][column]));
        Ok(())
    }
}
