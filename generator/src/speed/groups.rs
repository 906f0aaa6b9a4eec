//! The functions that a goal of their own is about, and that are timed for it.

pub const ACTIVATIONS: [&str; 3] = ["gelu", "silu", "softplus"];
pub const GAMMAS: [&str; 2] = ["lgamma", "tgamma"];
pub const INVERSE_ERFS: [&str; 3] = ["erfcinv", "erfinv", "normcdfinv"];
/// Most libraries compute these one element at a time.
pub const BRANCHING: [&str; 10] = ["fmod", "i0", "i1", "j0", "j1", "powi", "remainder", "remquo", "y0", "y1"];
pub const COMPLEX_CIRCULAR: [&str; 12] =
    ["cacos", "cacosh", "casin", "casinh", "catan", "catanh", "ccos", "ccosh", "csin", "csinh", "ctan", "ctanh"];

/// These are timed by default, but not on long slices, since their peers take up to microseconds an element.
pub fn is_timed_only_in_cache(function: &str) -> bool {
    [&INVERSE_ERFS[..], &BRANCHING, &COMPLEX_CIRCULAR].iter().any(|group| group.contains(&function))
}
