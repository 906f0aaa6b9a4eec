//! One row per function: its signature, its other spellings, and what stands behind each tier.
//!
//! The rows yield the public API and the registry. The bounds are in `promise.rs`. The description, the fast tier's
//! range and the special values are in `data/functions/NAME.toml`.

crate::api::catalog! {
    exp:     Unary   ["expf", "__expf"]       { accurate: exp,     fast: fast_exp,     platform: "exp" }
    exp10:   Unary   ["exp10f", "__exp10f"]   { platform: "exp10" }
    expm1:   Unary   ["expm1f"]               { platform: "expm1" }
    log:     Unary   ["logf", "__logf", "ln"] { accurate: log,     fast: fast_log,     platform: "log" }
    log10:   Unary   ["log10f", "__log10f"]   { platform: "log10" }

    cos:     Unary   ["cosf", "__cosf"]       { accurate: cos,     fast: fast_cos,     platform: "cos" }
    sin:     Unary   ["sinf", "__sinf"]       { accurate: sin,     fast: fast_sin,     platform: "sin" }
    sincos:  Pair    ["sincosf", "__sincosf"] { accurate: sincos,  fast: fast_sincos,  platform: "sincos" }

    acosh:   Unary   ["acoshf"]               { platform: "acosh" }
    cosh:    Unary   ["coshf"]                { accurate: cosh,    fast: fast_cosh,    platform: "cosh" }
    sigmoid: Unary   ["expit", "logistic"]    { accurate: sigmoid, fast: fast_sigmoid, }
    sinh:    Unary   ["sinhf"]                { accurate: sinh,    fast: fast_sinh,    platform: "sinh" }
    tanh:    Unary   ["tanhf"]                { accurate: tanh,    fast: fast_tanh,    platform: "tanh" }

    cbrt:    Unary   ["cbrtf"]                { platform: "cbrt" }
    hypot:   Binary  ["hypotf"]               { platform: "hypot" }
    pow:     Binary  ["powf", "__powf"]       { accurate: pow,     fast: fast_pow,     platform: "pow" }

    erfc:    Unary   ["erfcf"]                { platform: "erfc" }
    j0:      Unary   ["j0f"]                  { platform: "j0" }
    lgamma:  Unary   ["lgammaf"]              { platform: "lgamma" }
    tgamma:  Unary   ["tgammaf"]              { platform: "tgamma" }

    cexp:    Complex ["cexpf"]                { accurate: cexp,    platform: "cexp" }
}
