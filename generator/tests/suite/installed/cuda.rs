//! CUDA and HIP, with no GPU. NVRTC compiles what would run, and a stand-in for the drivers runs it on the CPU.

use itertools::Itertools;
use measure::target::gpu::rtc::Compiler;
use measure::target::gpu::source;
use model::catalog::{Implementation, Language, Tier};
use model::support::machine::install_folder;
use rayon::prelude::*;
use serde_json::Value;

use crate::support::{CATALOG, Folder, Run, repository, store};

fn nvrtc(source: &str, options: &[&str]) -> Result<Vec<u8>, String> {
    static CUDA: std::sync::LazyLock<Compiler> =
        std::sync::LazyLock::new(|| Compiler::open(CATALOG.optional_target("cuda").unwrap()).unwrap());
    CUDA.compile(source, &[&["-arch=sm_80"], options].concat()).unwrap()
}

#[test]
#[ignore = "needs NVRTC"]
fn the_header_compiles_and_no_flag_makes_it_fuse_or_approximate() {
    let emitted = Folder::new().json("emit --language cuda");
    let kernel = |name: &Value| {
        let name = name.as_str().unwrap();
        let ty = if name.ends_with("f32") { "float" } else { "double" };
        let (_, rest) = emitted["source"].as_str().unwrap().split_once(&format!(" {name}(")).unwrap();
        let has_two = rest.split_once(')').unwrap().0.contains(',');
        let call = format!("{name}({})", if has_two { "x[0], x[1]" } else { "x[0]" });
        format!("extern \"C\" __global__ void run_{name}({ty} *x) {{ *(decltype({call}) *)x = {call}; }}\n")
    };
    let kernels = emitted["functions"].as_array().unwrap().iter().map(kernel).join("");
    let source = format!("{}{kernels}", emitted["source"].as_str().unwrap());
    let flags =
        [["-fmad=false", "-prec-div=true", "-prec-sqrt=true"], ["-fmad=true", "-prec-div=false", "-prec-sqrt=false"]];
    let code: Vec<_> = flags.par_iter().map(|flags| nvrtc(&source, flags).unwrap()).collect();
    // The file also notes its flags.
    let [strict, loose] = [&code[0], &code[1]].map(|cubin| instructions(cubin));
    assert!(strict.len() >= 126 && strict == loose);
}

/// The executable sections of an ELF file.
fn instructions(elf: &[u8]) -> Vec<&[u8]> {
    let number =
        |at: usize, len: usize| elf[at..at + len].iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
    let headers = (0..number(0x3c, 2)).map(|section| number(0x28, 8) + section * number(0x3a, 2));
    let executable = headers.filter(|header| number(header + 8, 8) & 4 != 0);
    executable.map(|header| &elf[number(header + 0x18, 8)..][..number(header + 0x20, 8)]).collect()
}

#[test]
#[ignore = "needs NVRTC"]
fn every_built_in_and_intrinsic_compiles() {
    let typed = CATALOG.functions.iter().flat_map(|function| function.types().map(move |ty| (function, ty)));
    let drivers = ["cuda", "cuda-intrinsics"].map(|name| name.parse().unwrap());
    let programs = typed.cartesian_product(drivers).filter_map(|((function, ty), driver)| {
        let wanted = Implementation::new(function, ty, Tier::Platform);
        Some((ty, source::program(driver, Language::Cuda, &wanted, None).ok()?))
    });
    let programs = programs.collect_vec();
    assert!(programs.len() > 280);
    // One program for each type, since the headers of the 16-bit types are slow to read.
    programs.into_iter().into_group_map_by(|&(ty, _)| ty).into_par_iter().for_each(|(ty, programs)| {
        let renamed =
            programs.iter().enumerate().map(|(place, (_, text))| text.replace(" run(", &format!(" run{place}(")));
        nvrtc(&renamed.collect::<String>(), &[]).unwrap_or_else(|log| panic!("{ty}: {log}"));
    });
}

#[test]
#[ignore = "needs g++ and CUDA's headers"]
fn the_runners_work_against_a_stand_in_for_the_drivers() {
    for (target, driver) in [("cuda", "libcuda.so.1"), ("hip", "libamdhip64.so")] {
        let (folder, mock) = (Folder::new(), repository().join("generator/tests/data/gpu"));
        let headers = install_folder().join("nvrtc/nvidia");
        let (mock, headers) = (mock.display(), headers.display());
        let includes = format!("-I{headers}/cuda_runtime/include -I{headers}/cuda_nvrtc/include -DMOCK=\"{mock}\"");
        folder.tool("g++", &format!("-shared -fPIC {includes} -o {driver} {mock}/driver.cpp -ldl"));
        let entry = format!("name = '{target}'\ndescription = 'A stand-in'\ndriver = '{target}'\nfiles = ['{driver}']");
        folder.write("data/targets.toml", format!("[[target]]\n{entry}"));
        let run = |arguments: &str| Run::of(folder.command(arguments).env("LD_LIBRARY_PATH", folder.path("")));

        let selection =
            format!("--target {target},host --function log,sincos,pow,rsqrt --type f32,f64 --device second");
        let found = run(&format!("measure {selection} --tier accurate,platform --json")).expect(0, "").json();
        let (theirs, ours): (Vec<_>, Vec<_>) =
            found.as_array().unwrap().iter().partition(|record| record["target"].as_str().unwrap().starts_with(target));
        assert_eq!(theirs.len(), 14);
        for record in theirs {
            assert!(record["target"].as_str().unwrap().ends_with("-second-device"));
            let is_twin = |other: &&Value| {
                ["function", "type", "tier", "output_hash"].iter().all(|key| other[key] == record[key])
            };
            assert!(ours.iter().any(is_twin), "{record}");
        }
        let mut gaps = store(&folder.path("data")).unsupported().unwrap();
        gaps.retain(|gap| gap.target.name.as_str().starts_with(target));
        assert!(
            gaps.len() == 2
                && gaps.iter().all(|gap| gap.function == "rsqrt" && gap.reason.contains("does not compile"))
        );
        run(&format!("eval exp 1 --type bf16 --tier platform --target {target}")).expect(2, "even an empty kernel");
        let mut refused = folder.command(&format!("eval exp 1 --target {target}"));
        refused.env("LD_LIBRARY_PATH", folder.path("")).env("REFUSE_OPTIONS", "1");
        Run::of(&mut refused).expect(2, "the stand-in's reason");

        if target == "cuda" {
            // A newer compiler, which has dropped the device.
            folder.tool("g++", &format!("-shared -fPIC {includes} -DCAPABILITY=90 -o newer.so {mock}/driver.cpp -ldl"));
            let with_files = |files: &str| {
                let entry = entry.replace(&format!("['{driver}']"), files);
                folder.write("data/targets.toml", format!("[[target]]\n{entry}"));
                run("eval exp 1 --target cuda")
            };
            with_files("['newer.so', 'libcuda.so.1']").expect(0, "on cuda-8.0-");
            with_files("['newer.so']").expect(2, "NVRTC 9.0 cannot compile for this device, which is sm_80");
        }
    }
}
