//! Times our slices against SLEEF's and SVML's 1-ULP functions, all on AVX2, in one process.
//!
//! `SLEEF` names `libsleef.so`, and `SVML` names `libsvml.so` if it is to be timed too. The book's chapter on speed says
//! where to get them.

cfg_select! {
    all(unix, target_arch = "x86_64") => {
        mod avx2;
        use avx2::main as run;
    }
    _ => {
        fn run() -> Result<(), Box<dyn std::error::Error>> {
            Err("the peers are timed on x86-64 Unix only".into())
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    run()
}
