//! One row per function: its signature, its promise, its other spellings, and what stands behind each tier.
//!
//! The rows yield the public API and the registry. The signatures are in `api/signatures.rs`, the promises in
//! `promise.rs`, and the routes to a kernel in `api/operations.rs`. The description, the fast tier's range and the
//! special values are in `data/functions/NAME.toml`.
//!
//! `accurate + nearest` serves both tiers with one kernel. Otherwise a `nearest` kernel names the trait of its types. A
//! function with a kernel in two tiers has GPU source, and `with gpu_source` asks for it otherwise. `chain` after a kernel
//! runs it on [more vectors at a time](crate::dispatch::Kernel::IS_CHAIN), where that was found to be faster.

crate::api::catalog! {
    real {
        exp: Unary Faithful ["expf", "__expf"]
            { accurate: lanes(exp), nearest: nearest_exp<Real>, fast: fast_exp, platform: "exp" }
        exp10: Unary Faithful ["exp10f", "__exp10f"]
            { accurate: lanes(exp10), nearest: nearest_exp10<Real>, fast: fast_exp10, platform: "exp10" }
        exp10m1: Unary Faithful ["exp10m1f"]
            { accurate: lanes(exp10m1), nearest: nearest_exp10m1<UpToF32>, platform: "exp10m1" }
        exp2: Unary Faithful ["exp2f"]
            { accurate: lanes(exp2), nearest: nearest_exp2<Real>, fast: fast_exp2, platform: "exp2" }
        exp2m1: Unary Faithful ["exp2m1f"]
            { accurate: lanes(exp2m1) chain, nearest: nearest_exp2m1<UpToF32>, platform: "exp2m1" }
        expm1: Unary Faithful ["expm1f"]
            { accurate: lanes(expm1) chain, nearest: nearest_expm1<UpToF32>, fast: fast_expm1, platform: "expm1" }
        log: Unary Faithful ["logf", "__logf", "ln"]
            { accurate: lanes(log), nearest: nearest_log<Real>, fast: fast_log, platform: "log" }
        log10: Unary Faithful ["log10f", "__log10f"]
            { accurate: lanes(log10), nearest: nearest_log10<Real>, fast: fast_log10, platform: "log10" }
        log10p1: Unary Faithful ["log10p1f"]
            { accurate: lanes(log10p1), nearest: nearest_log10p1<UpToF32>, platform: "log10p1" }
        log1p: Unary Faithful ["log1pf"]
            { accurate: lanes(log1p) chain, nearest: nearest_log1p<UpToF32>, fast: fast_log1p chain, platform: "log1p" }
        log2: Unary Faithful ["log2f", "__log2f"]
            { accurate: lanes(log2), nearest: nearest_log2<Real>, fast: fast_log2, platform: "log2" }
        log2p1: Unary Faithful ["log2p1f"]
            { accurate: lanes(log2p1) chain, nearest: nearest_log2p1<UpToF32>, platform: "log2p1" }

        acos: Unary Faithful ["acosf"]
            { accurate: lanes(acos) chain, nearest: nearest_acos<UpToF32>, fast: fast_acos, platform: "acos" }
        acospi: Unary Faithful ["acospif"]
            { accurate: lanes(acospi) chain, nearest: nearest_acospi<UpToF32>, platform: "acospi" }
        asin: Unary Faithful ["asinf"]
            { accurate: lanes(asin) chain, nearest: nearest_asin<UpToF32>, fast: fast_asin, platform: "asin" }
        asinpi: Unary Faithful ["asinpif"]
            { accurate: lanes(asinpi) chain, nearest: nearest_asinpi<UpToF32>, platform: "asinpi" }
        atan: Unary Faithful ["atanf"]
            { accurate: lanes(atan) chain, nearest: nearest_atan<UpToF32>, fast: fast_atan chain, platform: "atan" }
        atan2: Angle Faithful ["atan2f"]
            { accurate: lanes(guarded_atan2, atan2_tiebreak) chain, nearest: nearest_atan2<UpToF32>,
              fast: guarded_fast_atan2, platform: "atan2" }
        atan2pi: Angle Faithful ["atan2pif"]
            { accurate: lanes(guarded_atan2pi), nearest: nearest_atan2pi<UpToF32>, platform: "atan2pi" }
        atanpi: Unary Faithful ["atanpif"]
            { accurate: lanes(atanpi), nearest: nearest_atanpi<UpToF32>, platform: "atanpi" }
        cos: Unary Faithful ["cosf", "__cosf"]
            { accurate: lanes(cos) chain, nearest: nearest_cos<UpToF32>, fast: fast_cos chain, platform: "cos" }
        cospi: Unary Faithful ["cospif"]
            { accurate: lanes(cospi) chain, nearest: nearest_cospi<UpToF32>, fast: fast_cospi, platform: "cospi" }
        sin: Unary Faithful ["sinf", "__sinf"]
            { accurate: lanes(sin) chain, nearest: nearest_sin<UpToF32>, fast: fast_sin chain, platform: "sin" }
        sincos: Pair Faithful ["sincosf", "__sincosf"]
            { accurate: lanes(sincos), nearest: nearest_sincos<UpToF32>, fast: fast_sincos, platform: "sincos" }
        sincospi: Pair  Faithful ["sincospif"]            { accurate: lanes(sincospi) }
        sinpi: Unary Faithful ["sinpif"]
            { accurate: lanes(sinpi), nearest: nearest_sinpi<UpToF32>, fast: fast_sinpi, platform: "sinpi" }
        tan: Unary Faithful ["tanf", "__tanf"]
            { accurate: lanes(tan) chain, nearest: nearest_tan<UpToF32>, fast: fast_tan chain, platform: "tan" }
        tanpi:    Unary Faithful ["tanpif"]               { accurate: lanes(tanpi),  platform: "tanpi" }

        acosh: Unary Faithful ["acoshf"]
            { accurate: lanes(acosh) chain, nearest: nearest_acosh<UpToF32>, fast: fast_acosh chain, platform: "acosh" }
        asinh: Unary Faithful ["asinhf"]
            { accurate: lanes(asinh) chain, nearest: nearest_asinh<UpToF32>, fast: fast_asinh chain, platform: "asinh" }
        atanh: Unary Faithful ["atanhf"]
            { accurate: lanes(atanh) chain, nearest: nearest_atanh<UpToF32>, fast: fast_atanh chain, platform: "atanh" }
        cosh: Unary Faithful ["coshf"]
            { accurate: lanes(cosh) chain, nearest: nearest_cosh<UpToF32>, fast: fast_cosh, platform: "cosh" }
        sinh: Unary Faithful ["sinhf"]
            { accurate: lanes(sinh) chain, nearest: nearest_sinh<UpToF32>, fast: fast_sinh chain, platform: "sinh" }
        tanh: Unary Faithful ["tanhf"]
            { accurate: lanes(tanh), nearest: nearest_tanh<UpToF32>, fast: fast_tanh chain, platform: "tanh" }

        gelu: Unary Faithful [] { accurate: lanes(gelu, gate_tiebreak), fast: fast_gelu }
        gelu_tanh: Unary Faithful [] { accurate: lanes(gelu_tanh, gate_tiebreak), fast: fast_gelu_tanh }
        log_sigmoid: Unary Faithful ["logsigmoid", "log_expit"]
            { accurate: lanes(log_sigmoid), fast: fast_log_sigmoid }
        logaddexp: Binary Faithful [] { accurate: lanes(logaddexp), with gpu_source }
        logit: Unary Faithful [] { accurate: lanes(logit), with gpu_source }
        sigmoid: Unary Faithful ["expit", "logistic"]
            { accurate: lanes(sigmoid), nearest: nearest_sigmoid<UpToF32>, fast: fast_sigmoid }
        silu: Unary Faithful ["swish"] { accurate: lanes(silu, gate_tiebreak), fast: fast_silu }
        softplus: Unary Faithful [] { accurate: lanes(softplus), fast: fast_softplus }

        cbrt: Unary Faithful ["cbrtf"]
            { accurate: lanes(cbrt), nearest: nearest_cbrt<UpToF32>, fast: cbrt, platform: "cbrt" }
        pow: Binary Faithful ["powf", "__powf"]
            { accurate: lanes(pow) chain, nearest: nearest_pow<UpToF32>, fast: fast_pow chain, platform: "pow" }
        powi:  Power  Faithful ["powif"]                 { accurate: lanes(powi) chain }
        rcbrt: Unary  Faithful ["rcbrtf"]                { accurate: lanes(rcbrt) }
        rsqrt: Unary Faithful ["rsqrtf", "__frsqrt_rn"]
            { accurate: lanes(rsqrt), nearest: nearest_rsqrt<UpToF32>, fast: fast_rsqrt, platform: "rsqrt" }
        sqrt:  Unary  Rounded  ["sqrtf", "__fsqrt_rn", "__dsqrt_rn"] { accurate + nearest: plain_lanes(sqrt), platform: "sqrt" }

        hypot: Binary Faithful ["hypotf"]
            { accurate: lanes(hypot, norm_tiebreak), nearest: nearest_hypot<Real>, fast: fast_hypot, platform: "hypot" }
        norm:    Vector     Faithful ["normf"]    { accurate: vector(norm) }
        norm3d:  Ternary    Faithful ["norm3df"]  { accurate: lanes(norm3d, norm_tiebreak) }
        norm4d:  Quaternary Faithful ["norm4df"]  { accurate: lanes(norm4d, norm_tiebreak) }
        rhypot:  Binary     Faithful ["rhypotf"]  { accurate: lanes(rhypot, rnorm_tiebreak) }
        rnorm:   Vector     Faithful ["rnormf"]   { accurate: vector(rnorm) }
        rnorm3d: Ternary    Faithful ["rnorm3df"] { accurate: lanes(rnorm3d, rnorm_tiebreak) }
        rnorm4d: Quaternary Faithful ["rnorm4df"] { accurate: lanes(rnorm4d, rnorm_tiebreak) }

        digamma: Unary Faithful ["psi"] { accurate: lanes(digamma), with gpu_source }
        erf: Unary Faithful ["erff"]
            { accurate: lanes(erf) chain, nearest: nearest_erf<UpToF32>, fast: fast_erf, platform: "erf" }
        erfc: Unary Faithful ["erfcf"]
            { accurate: lanes(erfc), nearest: nearest_erfc<UpToF32>, fast: fast_erfc, platform: "erfc" }
        erfcinv:    Unary Faithful ["erfcinvf"]    { accurate: lanes(erfcinv) chain }
        erfcx:      Unary Faithful ["erfcxf"]      { accurate: lanes(erfcx) }
        erfinv:     Unary Faithful ["erfinvf"]     { accurate: lanes(erfinv) chain }
        i0:         Unary Faithful ["cyl_bessel_i0f", "cyl_bessel_i0"] { accurate: lanes(i0) }
        i1:         Unary Faithful ["cyl_bessel_i1f", "cyl_bessel_i1"] { accurate: lanes(i1, i1_tiebreak) }
        j0:         Unary Bessel   ["j0f"]         { accurate: lanes_or_scalar(usual_j0, j0), platform: "j0" }
        j1:         Unary Bessel   ["j1f"]         { accurate: lanes_or_scalar(usual_j1, j1), platform: "j1" }
        jn:         Order Bessel   ["jnf"]         { accurate: scalar(jn),     platform: "jn" }
        lgamma:     Unary Faithful ["lgammaf"]     { accurate: lanes_or_scalar(usual_lgamma, lgamma), platform: "lgamma" }
        normcdf:    Unary Faithful ["normcdff"]    { accurate: lanes(normcdf) }
        normcdfinv: Unary Faithful ["normcdfinvf"] { accurate: lanes(normcdfinv) chain }
        tgamma:     Unary Faithful ["tgammaf"]     { accurate: lanes_or_scalar(usual_tgamma, tgamma), platform: "tgamma" }
        y0:         Unary Bessel   ["y0f"]         { accurate: lanes_or_scalar(usual_y0, y0), platform: "y0" }
        y1:         Unary Bessel   ["y1f"]         { accurate: lanes_or_scalar(usual_y1, y1), platform: "y1" }
        yn:         Order Bessel   ["ynf"]         { accurate: scalar(yn),     platform: "yn" }

        add:       Binary   Rounded ["__fadd_rn", "__dadd_rn"]             { accurate + nearest: plain_lanes(add) }
        fabs:      Unary    Exact   ["fabsf", "abs"]                       { accurate + nearest: bits(fabs),        platform: "fabs" }
        fdim:      Binary   Rounded ["fdimf"]                              { accurate + nearest: plain_lanes(fdim), platform: "fdim" }
        fdivide:   Binary   Rounded ["fdividef", "__fdiv_rn", "__ddiv_rn"] { accurate + nearest: plain_lanes(fdivide) }
        fma:       Ternary  Rounded ["fmaf", "__fmaf_rn", "__fma_rn"]      { accurate + nearest: lanes(fma, fma_tiebreak), platform: "fma" }
        fmax:      Binary   Exact   ["fmaxf"]                              { accurate + nearest: plain_lanes(fmax), platform: "fmax" }
        fmin:      Binary   Exact   ["fminf"]                              { accurate + nearest: plain_lanes(fmin), platform: "fmin" }
        fmod:      Binary   Exact   ["fmodf"]
            { accurate + nearest: plain_lanes_or_scalar(guarded_fmod, fmod), platform: "fmod" }
        modf:      Parts    Exact   ["modff"]                              { accurate + nearest: plain_lanes(modf), platform: "modf" }
        mul:       Binary   Rounded ["__fmul_rn", "__dmul_rn"]             { accurate + nearest: plain_lanes(mul) }
        recip:     Unary    Rounded ["__frcp_rn", "__drcp_rn"]             { accurate + nearest: plain_lanes(recip) }
        remainder: Binary   Exact   ["remainderf"]
            { accurate + nearest: plain_lanes_or_scalar(usual_remainder, remainder), platform: "remainder" }
        remquo:    Division Exact   ["remquof"]
            { accurate + nearest: plain_lanes_or_scalar(guarded_remquo, remquo), platform: "remquo" }
        saturate:  Unary    Exact   ["__saturatef"]                        { accurate + nearest: plain_lanes(saturate) }
        sub:       Binary   Rounded ["__fsub_rn", "__dsub_rn"]             { accurate + nearest: plain_lanes(sub) }

        ceil:     Unary   Exact   ["ceilf"]                            { accurate + nearest: plain_lanes(ceil),  platform: "ceil" }
        floor:    Unary   Exact   ["floorf"]                           { accurate + nearest: plain_lanes(floor), platform: "floor" }
        from_f64: FromF64 Rounded []                                   { accurate + nearest: bits(from_f64) }
        lrint:    ToI64   Exact   ["lrintf", "llrintf", "llrint"]      { accurate + nearest: bits(lrint),        platform: "llrint" }
        lround:   ToI64   Exact   ["lroundf", "llroundf", "llround"]   { accurate + nearest: bits(lround),       platform: "llround" }
        rint:     Unary   Exact   ["rintf", "nearbyintf", "nearbyint"] { accurate + nearest: plain_lanes(rint),  platform: "rint" }
        round:    Unary   Exact   ["roundf"]                           { accurate + nearest: plain_lanes(round), platform: "round" }
        trunc:    Unary   Exact   ["truncf"]                           { accurate + nearest: plain_lanes(trunc), platform: "trunc" }

        copysign:  Binary Exact   ["copysignf"]  { accurate + nearest: bits(copysign),  platform: "copysign" }
        frexp:     Split  Exact   ["frexpf"]     { accurate + nearest: bits(frexp),     platform: "frexp" }
        ilogb:     ToI32  Exact   ["ilogbf"]     { accurate + nearest: bits(ilogb),     platform: "ilogb" }
        ldexp:     Power  Rounded ["ldexpf", "scalbnf", "scalbn", "scalblnf", "scalbln"]
                                                 { accurate + nearest: bits(ldexp),     platform: "ldexp" }
        logb:      Unary  Exact   ["logbf"]      { accurate + nearest: bits(logb),      platform: "logb" }
        nextafter: Binary Exact   ["nextafterf"] { accurate + nearest: bits(nextafter), platform: "nextafter" }

        isfinite: Test Exact []       { accurate + nearest: bits(isfinite), platform: "finite" }
        isinf:    Test Exact []       { accurate + nearest: bits(isinf),    platform: "isinf" }
        isnan:    Test Exact []       { accurate + nearest: bits(isnan),    platform: "isnan" }
        nan:      Tag  Exact ["nanf"] { accurate + nearest: tag(nan),       platform: "nan" }
        signbit:  Test Exact []       { accurate + nearest: bits(signbit),  platform: "__signbit" }

        cabs:   ComplexToReal Faithful ["cabsf"]   { accurate: lanes(cabs, norm_tiebreak), platform: "cabs" }
        cacos:  Complex       UnderTwo ["cacosf"]  { accurate: lanes_or_scalar(usual_cacos, cacos), platform: "cacos" }
        cacosh: Complex       UnderTwo ["cacoshf"] { accurate: lanes_or_scalar(usual_cacosh, cacosh), platform: "cacosh" }
        carg:   ComplexToReal Faithful ["cargf"]   { accurate: lanes(carg, atan2_tiebreak), platform: "carg" }
        casin:  Complex       UnderTwo ["casinf"]  { accurate: lanes_or_scalar(usual_casin, casin), platform: "casin" }
        casinh: Complex       UnderTwo ["casinhf"] { accurate: lanes_or_scalar(usual_casinh, casinh), platform: "casinh" }
        catan:  Complex       UnderTwo ["catanf"]  { accurate: lanes_or_scalar(usual_catan, catan), platform: "catan" }
        catanh: Complex       UnderTwo ["catanhf"] { accurate: lanes_or_scalar(usual_catanh, catanh), platform: "catanh" }
        ccos:   Complex       UnderTwo ["ccosf"]   { accurate: lanes_or_scalar(usual_ccos, ccos), platform: "ccos" }
        ccosh:  Complex       UnderTwo ["ccoshf"]  { accurate: lanes_or_scalar(usual_ccosh, ccosh), platform: "ccosh" }
        cdiv:   ComplexBinary UnderTwo []          { accurate: lanes(cdiv) }
        cexp:   Complex       Faithful ["cexpf"]   { accurate: lanes(cexp), with gpu_source, platform: "cexp" }
        clog:   Complex       UnderTwo ["clogf"]   { accurate: lanes(clog), platform: "clog" }
        clog1p: Complex       UnderTwo []          { accurate: scalar(clog1p) }
        cmul:   ComplexBinary UnderTwo []          { accurate: lanes(cmul) }
        cpow:   ComplexBinary Normwise ["cpowf"]   { accurate: scalar(cpow), platform: "cpow" }
        csin:   Complex       UnderTwo ["csinf"]   { accurate: lanes_or_scalar(usual_csin, csin), platform: "csin" }
        csinh:  Complex       UnderTwo ["csinhf"]  { accurate: lanes_or_scalar(usual_csinh, csinh), platform: "csinh" }
        csqrt:  Complex       UnderOne ["csqrtf"]  { accurate: lanes(csqrt), platform: "csqrt" }
        ctan:   Complex       UnderTwo ["ctanf"]   { accurate: lanes_or_scalar(usual_ctan, ctan), platform: "ctan" }
        ctanh:  Complex       UnderTwo ["ctanhf"]  { accurate: lanes_or_scalar(usual_ctanh, ctanh), platform: "ctanh" }
    }

    integer {
        brev<T: Integer>(x: T) -> T,                               [i32 u32 i64 u64] ["__brev", "__brevll"]
        byte_perm(x: u32, y: u32, selector: u32) -> u32,           [u32]             ["__byte_perm"]
        clz<T: Integer>(x: T) -> u32,                              [i32 u32 i64 u64] ["__clz", "__clzll"]
        ffs<T: Integer>(x: T) -> u32,                              [i32 u32 i64 u64] ["__ffs", "__ffsll"]
        fns<T: Unsigned>(mask: T, base: u32, offset: i32) -> u32,  [u32 u64]         ["__fns32", "__fns64", "__fns"]
        funnelshift_l(lo: u32, hi: u32, shift: u32) -> u32,        [u32]             ["__funnelshift_l"]
        funnelshift_lc(lo: u32, hi: u32, shift: u32) -> u32,       [u32]             ["__funnelshift_lc"]
        funnelshift_r(lo: u32, hi: u32, shift: u32) -> u32,        [u32]             ["__funnelshift_r"]
        funnelshift_rc(lo: u32, hi: u32, shift: u32) -> u32,       [u32]             ["__funnelshift_rc"]
        hadd<T: Integer32>(x: T, y: T) -> T,                       [i32 u32]         ["__hadd", "__uhadd"]
        mul24<T: Integer32>(x: T, y: T) -> T,                      [i32 u32]         ["__mul24", "__umul24"]
        mulhi<T: Integer>(x: T, y: T) -> T, [i32 u32 i64 u64] ["__mulhi", "__umulhi", "__mul64hi", "__umul64hi"]
        popc<T: Integer>(x: T) -> u32,                             [i32 u32 i64 u64] ["__popc", "__popcll"]
        rhadd<T: Integer32>(x: T, y: T) -> T,                      [i32 u32]         ["__rhadd", "__urhadd"]
        sad<T: Integer32>(x: T, y: T, z: u32) -> u32,              [i32 u32]         ["__sad", "__usad"]
    }
}
