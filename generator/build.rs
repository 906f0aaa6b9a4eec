//! Files that are built into the binary are reached through the links in `embedded`, since `cargo package` follows a
//! link but takes nothing from outside the package. A new file in one of these folders must rebuild it.

fn main() {
    for folder in ["data/functions", "templates", "book"] {
        println!("cargo::rerun-if-changed=embedded/{folder}");
    }
}
