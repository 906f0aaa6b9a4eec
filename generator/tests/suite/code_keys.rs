//! A kernel's code key changes with what it computes, and with nothing else. `gate.rs` has what follows from a change.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::sync::LazyLock;

use itertools::Itertools;
use model::support::files;
use ulpgen_source::{BackEnd, Library};
use ulpwise::registry::FUNCTIONS;

use crate::support::{Folder, Run, repository};

fn copy_of_the_library() -> Folder {
    let folder = Folder::new();
    folder.tool("cp", &format!("-r {} src", repository().join("src").display()));
    folder
}

fn edit(folder: &Folder, file: &str, old: &str, new: &str) {
    let (file, source) = (format!("src/{file}"), folder.read(&format!("src/{file}")));
    assert!(source.contains(old), "{file} lacks {old}");
    folder.write(&file, source.replacen(old, new, 1));
}

/// A renamed function, method and variable, a helper in another file, and a comment, all in code that most kernels share.
fn rewrite_without_changing_a_result(folder: &Folder) {
    for path in files::find(&folder.path("src"), 9, "rs").unwrap() {
        let source = fs::read_to_string(&path).unwrap();
        fs::write(
            path,
            source.replace("fast_two_sum", "ordered_sum").replace("horner", "nested").replace("upper", "higher"),
        )
        .unwrap();
    }
    let source = folder.read("src/numeric/polynomial.rs");
    let (rest, helper) = source.split_at(source.find("/// Horner's rule on").unwrap());
    folder.write("src/numeric/polynomial.rs", format!("{rest}use super::moved::nested;\n"));
    folder.write(
        "src/numeric/moved.rs",
        format!("use crate::lanes::Lanes;\n{}", helper.replace("fn nested", "pub fn nested")),
    );
    edit(folder, "numeric/mod.rs", "\nmod ", "\nmod moved;\nmod ");
    edit(folder, "lanes/x86.rs", "\nuse ", "\n// A comment.\nuse ");
    edit(folder, "numeric/double_word.rs", "    /// ", "    /// More. ");
}

/// For each back end, the functions and the methods of the lanes whose hashes differ from today's.
fn changed_source(folder: &Folder) -> impl Fn(BackEnd) -> [Vec<String>; 2] + use<> {
    static TODAY: LazyLock<Library> = LazyLock::new(|| Library::read(&repository().join("src")).unwrap());
    let new = Library::read(&folder.path("src")).unwrap();
    move |back_end| {
        let changed = |old: &BTreeMap<String, [u64; 4]>, new: &BTreeMap<_, [u64; 4]>| {
            let differing = old.iter().filter(|&(name, all)| all[back_end as usize] != new[name][back_end as usize]);
            differing.map(|it| it.0.clone()).collect()
        };
        [changed(&TODAY.functions, &new.functions), changed(&TODAY.methods, &new.methods)]
    }
}

#[test]
fn a_rename_a_moved_helper_and_a_comment_change_no_hash_of_source() {
    let folder = copy_of_the_library();
    rewrite_without_changing_a_result(&folder);
    assert_eq!(changed_source(&folder)(BackEnd::Avx512), [[""; 0]; 2]);
}

#[test]
fn an_edit_to_a_kernel_that_branches_changes_its_own_functions_alone() {
    let changed_by = |file, old, new| {
        let folder = copy_of_the_library();
        edit(&folder, file, old, new);
        changed_source(&folder)(BackEnd::Baseline).concat()
    };
    assert_eq!(changed_by("kernels/complex/large_power.rs", "(0..76)", "(0..75)"), ["cpow"]);
    // Only vectorised kernels use it, and they count by their traces.
    assert_eq!(changed_by("kernels/bessel/pieces.rs", "PAIRS - 3", "PAIRS - 2"), [""; 0]);
}

#[test]
fn an_operation_of_one_back_end_counts_on_that_one_alone() {
    let folder = copy_of_the_library();
    edit(&folder, "lanes/x86.rs", "_mm512_scalef_ps", "_mm512_mul_ps");
    let changed_on = changed_source(&folder);
    let [functions, methods] = changed_on(BackEnd::Avx512);
    assert!(methods.contains(&"ldexp".to_owned()) || functions.contains(&"exp".to_owned()));
    assert_eq!(changed_on(BackEnd::Avx2), [[""; 0]; 2]);
}

#[test]
fn the_slow_path_counts_only_for_the_kernels_that_take_it() {
    for (file, old, new) in [("numeric/ball.rs", "+ 1.5", "+ 0.5"), ("kernels/nearest_f64/slow.rs", "27.3", "27.0")] {
        let folder = copy_of_the_library();
        edit(&folder, file, old, new);
        assert_eq!(changed_source(&folder)(BackEnd::Baseline), [vec![], vec!["patch_one_by_one"]]);
    }
}

#[test]
fn an_operation_of_avx2_counts_on_avx512_only_if_that_calls_it() {
    let counts_on = |old, new| {
        let folder = copy_of_the_library();
        edit(&folder, "lanes/x86.rs", old, new);
        [BackEnd::Baseline, BackEnd::Avx2, BackEnd::Avx512]
            .map(changed_source(&folder))
            .map(|it| !it.concat().is_empty())
    };
    assert_eq!(counts_on("_mm256_min_ps", "_mm256_max_ps"), [false, true, false]);
    assert_eq!(counts_on("_mm256_slli_epi64::<1>", "_mm256_slli_epi64::<2>"), [false, true, false]);
    // AVX-512 looks a pair up in each of its halves.
    assert_eq!(counts_on("_mm256_unpacklo_pd", "_mm256_unpackhi_pd"), [false, true, true]);
}

#[test]
fn each_method_that_a_back_end_has_its_own_way_of_is_one_step_of_a_trace() {
    let read = |file: &str| fs::read_to_string(repository().join("src/lanes").join(file)).unwrap();
    let name = |rest: &str| rest.split(['(', '<']).next().unwrap().to_owned();
    let defined = |source: &str| BTreeSet::from_iter(source.split("fn ").skip(1).map(name));
    let of_trait = |file, start| defined(read(file).split_once(start).unwrap().1.split_once("\n}").unwrap().0);
    let methods = &of_trait("mod.rs", "trait Lanes") | &of_trait("native.rs", "trait NativeLanes");
    let own = defined(&["scalar.rs", "vector.rs", "pair.rs"].map(read).concat());
    let (tracing, own) = (read("tracing.rs"), &own & &methods);
    let lacking = own.iter().filter(|name| !["(", "<"].iter().any(|next| tracing.contains(&format!(" {name}{next}"))));
    assert_eq!((own.len() > 20, lacking.collect_vec()), (true, vec![]));
}

#[test]
#[ignore = "needs cargo, to build an edited copy of the library"]
fn only_the_kernels_that_compute_something_else_get_another_trace() {
    let folder = copy_of_the_library();
    rewrite_without_changing_a_result(&folder);
    edit(&folder, "kernels/power/tables.rs", "0.43944182991981506", "0.43944185972213745");
    edit(&folder, "kernels/bessel/pieces.rs", "PAIRS - 3", "PAIRS - 2");
    for name in ["Cargo.toml", "Cargo.lock", "build.rs", "build", "book", "data", "generator", "libraries", "README.md"]
    {
        symlink(repository().join(name), folder.path(name)).unwrap();
    }
    let program = r#"fn main() {
        for function in ulpwise::registry::FUNCTIONS {
            for kernel in function.implementations {
                kernel.formats.iter().flat_map(|&it| Some(kernel.tracer?(it))).for_each(|it| println!("{}", it.hash));
            }
        }
    }"#;
    folder.write("src/bin/traces.rs", program);
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["run", "--offline", "--locked", "--features=registry-recording", "--bin=traces"])
        .current_dir(folder.path(""));
    cargo.args(["opt-level=0", "debug-assertions=true"].map(|it| format!("--config=profile.dev.package.ulpwise.{it}")));
    let edited = Run::of(cargo.env("CARGO_TARGET_DIR", folder.path("target"))).expect(0, "").stdout;

    let kernels = FUNCTIONS.iter().flat_map(|row| row.implementations.iter().map(|kernel| (row.name, kernel)));
    let traces =
        kernels.flat_map(|(name, kernel)| kernel.formats.iter().flat_map(move |&it| Some((name, kernel.tracer?(it)))));
    let changed = traces.zip_eq(edited.lines()).filter(|((_, trace), edited)| trace.hash.to_string() != *edited);
    assert_eq!(changed.map(|it| it.0.0).sorted().dedup().collect_vec(), ["cbrt", "i0", "i1", "j0", "j1", "y0", "y1"]);
}
