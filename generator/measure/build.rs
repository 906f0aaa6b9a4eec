//! The `rust-std` target is the standard library that ulpgen is built with.

use std::env;
use std::process::Command;

fn main() {
    let banner = Command::new(env::var_os("RUSTC").expect("cargo sets it")).arg("--version").output();
    let banner = String::from_utf8(banner.expect("rustc runs").stdout).expect("it prints text");
    println!("cargo::rustc-env=RUSTC_VERSION={}", banner.split(' ').nth(1).expect("it names its version"));
}
