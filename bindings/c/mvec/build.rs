//! Writes the vector functions, their header and their scalar companions from the catalog.

use itertools::Itertools;
use ulpwise_interface::{Call, FUNCTIONS, Format, Promise, Style, TIERS, type_name, write};

/// An instruction set of the x86-64 vector function ABI.
struct Isa {
    letter: char,
    feature: &'static str,
    bits: usize,
    /// The width of the registers that carry pointers.
    pointer_bits: usize,
}

const ISAS: [Isa; 4] = [
    Isa { letter: 'b', feature: "sse2", bits: 128, pointer_bits: 128 },
    Isa { letter: 'c', feature: "avx", bits: 256, pointer_bits: 128 },
    Isa { letter: 'd', feature: "avx2", bits: 256, pointer_bits: 256 },
    Isa { letter: 'e', feature: "avx512f", bits: 512, pointer_bits: 512 },
];

fn main() {
    println!("cargo::rerun-if-changed=ulpwise_mvec.h.in");
    let (tier, library) =
        if cfg!(feature = "nearest") { ("nearest", "ulpwise_mvec_nearest") } else { ("accurate", "ulpwise_mvec") };
    let tier = TIERS.iter().find(|it| it.name == tier).expect("a tier of the catalog");
    let calls = FUNCTIONS.iter().flat_map(|function| Call::all_of(function, tier)).filter(is_wanted).collect_vec();
    write("exports.rs", &String::from_iter(calls.iter().map(|&call| exports(call))));

    // GCC turns `sincos` into a complex exponential, and never calls its vector forms.
    let declared = calls.iter().copied().filter(|call| call.results().len() == 1);
    let declarations = String::from_iter(declared.map(|call| format!("ULPWISE_VECTORISED({});\n", prototype(call))));
    let header = include_str!("ulpwise_mvec.h.in").replace("@GUARD@", &format!("{}_H", library.to_uppercase()));
    write(&format!("{library}.h"), &header.replace("@FUNCTIONS@\n", &declarations));
    let scalars = String::from_iter(calls.iter().map(|&call| scalar(call)));
    write(&format!("{library}_scalars.c"), &format!("#include \"ulpwise.h\"\n{scalars}"));
}

/// The common real functions of `<math.h>` that are approximated. They take in all of libmvec's.
fn is_wanted(call: &Call) -> bool {
    let accurate = &call.function.implementations[0];
    let is_real = call.style() == Style::Plain && matches!(call.format, Format::F32 | Format::F64);
    accurate.has_gpu_source && is_real && call.function.c_name.is_some() && accurate.promise == Promise::Faithful
}

fn c_name(call: Call) -> String {
    call.function.c_name.expect("it is wanted").to_owned() + if call.format == Format::F32 { "f" } else { "" }
}

fn prototype(call: Call) -> String {
    let ty = if call.format == Format::F32 { "float" } else { "double" };
    let arguments = call.arguments().iter().map(|argument| format!("{ty} {}", argument.name)).join(", ");
    match call.results().len() {
        1 => format!("{ty} {}({arguments})", c_name(call)),
        _ => format!("void {}({arguments}, {ty} *first, {ty} *second)", c_name(call)),
    }
}

fn scalar(call: Call) -> String {
    let arguments = call.arguments().iter().map(|argument| argument.name).join(", ");
    let (keyword, stored) = if call.results().len() == 1 { ("return ", "") } else { ("", ", first, second") };
    format!("{} {{ {keyword}{}({arguments}{stored}); }}\n", prototype(call), call.symbol())
}

fn exports(call: Call) -> String {
    let (name, arguments, results) = (c_name(call), call.arguments(), call.results().len());
    let (names, ty) = (arguments.iter().map(|argument| argument.name).join(" "), type_name(call.format));
    let kernel = format!("kernel!({name}, {}, {ty}, ({names}) -> {results});\n", call.path("simd::"));

    let export = |&Isa { letter, feature, bits, pointer_bits }: &Isa| {
        let (lanes, each) =
            (bits / 8 / call.format.bytes(), "v".repeat(if results == 1 { arguments.len() } else { 3 }));
        let head = format!("_ZGV{letter}N{lanes}{each}_{name}, {feature:?}, {name}, __m{bits}");
        let registers = |result| (0..64 * lanes / pointer_bits).map(|place| format!("{result}{place}")).join(" ");
        match results {
            1 => format!("export!({head}, ({names}));\n"),
            _ => format!(
                "export!({head}, {ty}, __m{pointer_bits}, ({}) ({}));\n",
                registers("first"),
                registers("second")
            ),
        }
    };
    kernel + &String::from_iter(ISAS.iter().map(export))
}
