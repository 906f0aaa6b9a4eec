//! The runner greets with a hash of the library's source, by which ulpgen knows that it has the same kernels.

fn main() {
    println!("cargo::rerun-if-changed=../../src");
    let hash = ulpgen_source::of_folder("../../src".as_ref()).expect("the library's source is there");
    println!("cargo::rustc-env=SOURCE_HASH={hash:016x}");
}
