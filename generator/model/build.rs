//! Files that are built in are reached through the links in `embedded`, since `cargo package` follows a link but takes
//! nothing from outside the package. A new spec must rebuild this crate.

fn main() {
    println!("cargo::rerun-if-changed=embedded/functions");
}
