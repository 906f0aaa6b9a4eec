//! Files that are built in are reached through the links in `embedded`, since `cargo package` follows a link but takes
//! nothing from outside the package. A new one must rebuild this crate.

fn main() {
    for folder in ["book", "templates"] {
        println!("cargo::rerun-if-changed=embedded/{folder}");
    }
}
