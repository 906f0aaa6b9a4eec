//! These folders are built into the binary, and a new file in one must rebuild it.

fn main() {
    for folder in ["data/functions", "templates", "book"] {
        println!("cargo::rerun-if-changed=../{folder}");
    }
}
