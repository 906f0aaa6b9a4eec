//! The contenders, the inputs and the timing.

use std::arch::asm;
use std::arch::x86_64::__m256;
use std::env;
use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use bytemuck::{cast_slice, cast_slice_mut};
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
use ulpwise::registry::{Backend, FUNCTIONS, Form, Format, Function, Runners, Style};

const ELEMENTS: usize = 4096;
const ROUNDS: usize = 1000;

/// How an argument is spread over an interval.
#[derive(Clone, Copy)]
enum Spread {
    Uniform(f64, f64),
    Logarithmic(f64, f64),
}

use Spread::{Logarithmic, Uniform};

const TEN: Spread = Uniform(-10.0, 10.0);
const UNIT: Spread = Uniform(-1.0, 1.0);
const POSITIVE: Spread = Logarithmic(0.001, 1000.0);
const CASES: &[(&str, &[Spread])] = &[
    ("exp", &[TEN]),
    ("exp2", &[TEN]),
    ("exp10", &[TEN]),
    ("expm1", &[TEN]),
    ("log", &[POSITIVE]),
    ("log2", &[POSITIVE]),
    ("log10", &[POSITIVE]),
    ("log1p", &[POSITIVE]),
    ("sin", &[TEN]),
    ("cos", &[TEN]),
    ("sincos", &[TEN]),
    ("tan", &[TEN]),
    ("sinpi", &[TEN]),
    ("cospi", &[TEN]),
    ("asin", &[UNIT]),
    ("acos", &[UNIT]),
    ("atan", &[TEN]),
    ("atan2", &[TEN, TEN]),
    ("sinh", &[TEN]),
    ("cosh", &[TEN]),
    ("tanh", &[Uniform(-5.0, 5.0)]),
    ("asinh", &[TEN]),
    ("acosh", &[Uniform(1.0, 100.0)]),
    ("atanh", &[UNIT]),
    ("pow", &[Logarithmic(0.01, 100.0), Uniform(-5.0, 5.0)]),
    ("cbrt", &[TEN]),
    ("rsqrt", &[POSITIVE]),
    ("hypot", &[TEN, TEN]),
    ("erf", &[Uniform(-4.0, 4.0)]),
    ("erfc", &[Uniform(-4.0, 8.0)]),
    ("cexp", &[TEN, TEN]),
];

/// One register's worth of either type.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Register([u8; 32]);

// SAFETY: it is 32 plain bytes.
unsafe impl bytemuck::Zeroable for Register {}
// SAFETY: as above, with no padding.
unsafe impl bytemuck::Pod for Register {}

type Column = Vec<Register>;
type Contender<'a> = Box<dyn Fn(&[Column], &mut [Column; 2]) + 'a>;

pub fn main() -> Result<(), Box<dyn Error>> {
    let backend = Backend::avx2().ok_or("this CPU lacks AVX2")?;
    let sleef = open(env::var("SLEEF").map_err(|_| "set SLEEF to the path of libsleef.so")?.as_ref())?;
    let svml = match env::var("SVML") {
        Ok(path) => Some((open(&Path::new(&path).with_file_name("libintlc.so.5"))?, open(path.as_ref())?)),
        Err(_) => None,
    };

    println!("| Function | Type | `accurate`, ns | `fast`, ns | SLEEF / `accurate` | SVML / `accurate` |");
    println!("|---|---|--:|--:|--:|--:|");
    let mut ratios = [Vec::new(), Vec::new()];
    for (format, type_name) in [(Format::F32, "f32"), (Format::F64, "f64")] {
        for &(name, spreads) in CASES {
            let function = FUNCTIONS.iter().find(|function| function.name == name).expect("a catalog name");
            let ours = |kernels: Runners<Form>| -> Contender {
                Box::new(move |arguments, [first, second]| {
                    let arguments = [0, arguments.len() - 1].map(|column| cast_slice(&arguments[column]));
                    let results = &mut [cast_slice_mut(first), cast_slice_mut(second)];
                    let (ins, outs) = (function.signature.arguments.len(), function.signature.results.len());
                    kernels.run(format, Form::Slice(backend), &arguments[..ins], &mut results[..outs]);
                })
            };
            let contenders = [
                Some(ours(function.accurate)),
                function.fast.map(ours),
                sleef_contender(&sleef, function, format),
                svml.as_ref().and_then(|(_, svml)| svml_contender(svml, function, format)),
            ];
            let [accurate, fast, sleef, svml] = time(&contenders, &arguments(spreads, format));
            let speedups = [sleef, svml].map(|peer| Some(peer? / accurate?));
            ratios.iter_mut().zip(speedups).for_each(|(all, speedup)| all.extend(speedup));
            println!("| {name} | {type_name} | {} |", [accurate, fast, speedups[0], speedups[1]].map(cell).join(" | "));
        }
    }
    println!("| **Geometric mean** | | | | {} |", ratios.map(|all| cell(geometric_mean(&all))).join(" | "));
    Ok(())
}

fn open(path: &Path) -> Result<Library, libloading::Error> {
    // SAFETY: the user names a math library.
    unsafe { Library::open(Some(path), RTLD_NOW | RTLD_GLOBAL) }
}

fn address(library: &Library, name: String) -> Option<usize> {
    // SAFETY: the symbol is only read as an address.
    Some(*unsafe { library.get::<usize>(name) }.ok()?)
}

fn sleef_contender(library: &Library, function: &Function, format: Format) -> Option<Contender<'static>> {
    let vector = if format == Format::F32 { "f8" } else { "d4" };
    // A few functions have no 1-ULP form, but one of 0.5 or 1.5.
    let find = |name| ["10", "05", "15"].into_iter().find_map(|ulp| address(library, format!("Sleef_{name}{vector}_u{ulp}avx2")));
    let first = find(if function.signature.style == Style::Complex { "exp" } else { function.name })?;
    let sincos = find("sincos")?;
    Some(match (function.signature.style, function.signature.results.len()) {
        (_, 1) => Box::new(move |arguments, results| in_registers(first, arguments, results)),
        // SLEEF returns a pair through memory.
        (Style::Plain, _) => Box::new(move |arguments, results| through_memory(sincos, &arguments[0], results)),
        // SLEEF has no cexp, so it is charged for an exp and a sincos, and the two products are free.
        _ => Box::new(move |arguments, results| {
            in_registers(first, &arguments[..1], results);
            through_memory(sincos, &arguments[1], results);
        }),
    })
}

fn svml_contender(library: &Library, function: &Function, format: Format) -> Option<Contender<'static>> {
    let complex = function.signature.style == Style::Complex;
    let (suffix, lanes) = if format == Format::F32 { ("f", 8) } else { ("", 4) };
    let lanes = if complex { lanes / 2 } else { lanes };
    let name = function.name.replace("rsqrt", "invsqrt");
    let address = address(library, format!("__svml_{name}{suffix}{lanes}_ha_l9"))?;
    Some(Box::new(move |arguments, results| match complex {
        // Its complex numbers are interleaved, so each column holds half of them.
        true => arguments.chunks(1).for_each(|column| in_registers(address, column, results)),
        false => in_registers(address, arguments, results),
    }))
}

fn in_registers(address: usize, arguments: &[Column], results: &mut [Column; 2]) {
    // SAFETY: `main` found AVX2, and the address is a peer's function on whole registers.
    unsafe { call_each::<false>(address, &arguments[0], &arguments[arguments.len() - 1], results) }
}

fn through_memory(address: usize, argument: &Column, results: &mut [Column; 2]) {
    // SAFETY: as in `in_registers`.
    unsafe { call_each::<true>(address, argument, argument, results) }
}

/// Assembly, since Rust has no way to name a second result in `ymm1`.
#[target_feature(enable = "avx2")]
unsafe fn call_each<const THROUGH_MEMORY: bool>(address: usize, xs: &Column, ys: &Column, results: &mut [Column; 2]) {
    let [firsts, seconds] = results;
    for ((x, y), (first, second)) in xs.iter().zip(ys).zip(firsts.iter_mut().zip(seconds)) {
        let mut registers: [__m256; 2] = bytemuck::cast([*x, *y]);
        let mut memory = std::mem::MaybeUninit::<[__m256; 2]>::uninit();
        // SAFETY: the caller vouches for the function, and one that returns through memory fills it.
        unsafe {
            asm!("call {}", in(reg) address, in("rdi") memory.as_mut_ptr(), inout("ymm0") registers[0],
                inout("ymm1") registers[1], clobber_abi("C"));
            [*first, *second] = bytemuck::cast(if THROUGH_MEMORY { memory.assume_init() } else { registers });
        }
    }
}

/// Low-discrepancy sequences, so that every run times the same inputs.
fn arguments(spreads: &[Spread], format: Format) -> Vec<Column> {
    let column = |(spread, step): (&Spread, f64)| {
        let values = (0..ELEMENTS).map(|i| (i as f64 * step).fract()).map(|t| match *spread {
            Uniform(lo, hi) => lo + t * (hi - lo),
            Logarithmic(lo, hi) => lo * (hi / lo).powf(t),
        });
        let bytes: Vec<u8> = match format {
            Format::F32 => values.flat_map(|value| (value as f32).to_ne_bytes()).collect(),
            _ => values.flat_map(f64::to_ne_bytes).collect(),
        };
        bytes.as_chunks().0.iter().map(|&bytes| Register(bytes)).collect()
    };
    spreads.iter().zip([2_f64.sqrt(), 3_f64.sqrt()]).map(column).collect()
}

/// Nanoseconds per element: the least over many interleaved rounds, which shuts out a noisy machine.
fn time<const N: usize>(contenders: &[Option<Contender>; N], arguments: &[Column]) -> [Option<f64>; N] {
    let mut results = [arguments[0].clone(), arguments[0].clone()];
    let mut best = [None; N];
    for _ in 0..ROUNDS {
        for (contender, best) in contenders.iter().zip(&mut best) {
            let Some(contender) = contender else { continue };
            let start = Instant::now();
            contender(black_box(arguments), black_box(&mut results));
            let nanoseconds = start.elapsed().as_secs_f64() * 1e9 / ELEMENTS as f64;
            *best = Some(nanoseconds.min(best.unwrap_or(f64::INFINITY)));
        }
    }
    best
}

fn geometric_mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().product::<f64>().powf(1.0 / values.len() as f64))
}

fn cell(value: Option<f64>) -> String {
    value.map_or("–".into(), |value| format!("{value:.2}"))
}
