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
use ulpwise::registry::{Backend, FUNCTIONS, Form, Format, Function, Signature};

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
const CASES: &[(&str, &[Spread])] = &[
    ("exp", &[TEN]),
    ("log", &[Logarithmic(0.001, 1000.0)]),
    ("sin", &[TEN]),
    ("cos", &[TEN]),
    ("sincos", &[TEN]),
    ("sinh", &[TEN]),
    ("cosh", &[TEN]),
    ("tanh", &[Uniform(-5.0, 5.0)]),
    ("pow", &[Logarithmic(0.01, 100.0), Uniform(-5.0, 5.0)]),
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
            let ours = |kernels: ulpwise::registry::Kernels| -> Contender {
                Box::new(move |arguments, [first, second]| {
                    let arguments = [0, arguments.len() - 1].map(|column| cast_slice(&arguments[column]));
                    let results = &mut [cast_slice_mut(first), cast_slice_mut(second)];
                    let (ins, outs) = (function.signature.arguments(), function.signature.results());
                    kernels.run(format, Form::Slice(backend), &arguments[..ins], &mut results[..outs]);
                })
            };
            let contenders = [
                function.accurate.map(ours),
                function.fast.map(ours),
                Some(sleef_contender(&sleef, function, format)?),
                svml.as_ref().map(|(_, svml)| svml_contender(svml, function, format)).transpose()?,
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

fn address(library: &Library, name: String) -> Result<usize, libloading::Error> {
    // SAFETY: the symbol is only read as an address.
    Ok(*unsafe { library.get::<usize>(name) }?)
}

fn sleef_contender(library: &Library, function: &Function, format: Format) -> Result<Contender<'static>, Box<dyn Error>> {
    let find = |name| address(library, format!("Sleef_{name}{}_u10avx2", if format == Format::F32 { "f8" } else { "d4" }));
    let first = find(if function.signature == Signature::Complex { "exp" } else { function.name })?;
    let sincos = find("sincos")?;
    Ok(match function.signature {
        Signature::Unary | Signature::Binary => Box::new(move |arguments, results| in_registers(first, arguments, results)),
        // SLEEF returns a pair through memory.
        Signature::Pair => Box::new(move |arguments, results| through_memory(sincos, &arguments[0], results)),
        // SLEEF has no cexp, so it is charged for an exp and a sincos, and the two products are free.
        Signature::Complex => Box::new(move |arguments, results| {
            in_registers(first, &arguments[..1], results);
            through_memory(sincos, &arguments[1], results);
        }),
    })
}

fn svml_contender(library: &Library, function: &Function, format: Format) -> Result<Contender<'static>, Box<dyn Error>> {
    let complex = function.signature == Signature::Complex;
    let (suffix, lanes) = if format == Format::F32 { ("f", 8) } else { ("", 4) };
    let lanes = if complex { lanes / 2 } else { lanes };
    let address = address(library, format!("__svml_{}{suffix}{lanes}_ha_l9", function.name))?;
    Ok(Box::new(move |arguments, results| match complex {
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
