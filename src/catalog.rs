//! One row per function: its signature, its promise, and what stands behind each tier.
//!
//! The rows yield the public API and the registry. The signatures are in `api/signatures.rs`, the promises in
//! `promise.rs`, and the routes to a kernel in `api/operations.rs`. The description, the fast tier's range and the
//! special values are in `data/functions/NAME.toml`, and the other spellings in `data/names.toml`.
//!
//! `accurate + nearest` serves both tiers with one kernel. Otherwise a `nearest` kernel names the trait of its types. A
//! function with a kernel in two tiers has GPU source, and `with gpu_source` asks for it otherwise. `chain` after a kernel
//! runs it on [more vectors at a time](crate::dispatch::Kernel::IS_CHAIN), where that was found to be faster.

crate::api::catalog! {
    real {
        exp: Unary Faithful { accurate: lanes(exp), nearest: nearest_exp<Real>, fast: fast_exp, platform: "exp" }
        exp10: Unary Faithful
            { accurate: lanes(exp10), nearest: nearest_exp10<Real>, fast: fast_exp10, platform: "exp10" }
        exp10m1: Unary Faithful { accurate: lanes(exp10m1), nearest: nearest_exp10m1<UpToF32>, platform: "exp10m1" }
        exp2: Unary Faithful { accurate: lanes(exp2), nearest: nearest_exp2<Real>, fast: fast_exp2, platform: "exp2" }
        exp2m1: Unary Faithful { accurate: lanes(exp2m1) chain, nearest: nearest_exp2m1<UpToF32>, platform: "exp2m1" }
        expm1: Unary Faithful
            { accurate: lanes(expm1) chain, nearest: nearest_expm1<Real>, fast: fast_expm1, platform: "expm1" }
        log: Unary Faithful { accurate: lanes(log), nearest: nearest_log<Real>, fast: fast_log, platform: "log" }
        log10: Unary Faithful
            { accurate: lanes(log10), nearest: nearest_log10<Real>, fast: fast_log10, platform: "log10" }
        log10p1: Unary Faithful { accurate: lanes(log10p1), nearest: nearest_log10p1<UpToF32>, platform: "log10p1" }
        log1p: Unary Faithful
            { accurate: lanes(log1p) chain, nearest: nearest_log1p<Real>, fast: fast_log1p chain, platform: "log1p" }
        log2: Unary Faithful { accurate: lanes(log2), nearest: nearest_log2<Real>, fast: fast_log2, platform: "log2" }
        log2p1: Unary Faithful { accurate: lanes(log2p1) chain, nearest: nearest_log2p1<UpToF32>, platform: "log2p1" }

        acos: Unary Faithful
            { accurate: lanes(acos) chain, nearest: nearest_acos<Real>, fast: fast_acos, platform: "acos" }
        acospi: Unary Faithful { accurate: lanes(acospi) chain, nearest: nearest_acospi<UpToF32>, platform: "acospi" }
        asin: Unary Faithful
            { accurate: lanes(asin) chain, nearest: nearest_asin<Real>, fast: fast_asin, platform: "asin" }
        asinpi: Unary Faithful { accurate: lanes(asinpi) chain, nearest: nearest_asinpi<UpToF32>, platform: "asinpi" }
        atan: Unary Faithful
            { accurate: lanes(atan) chain, nearest: nearest_atan<Real>, fast: fast_atan chain, platform: "atan" }
        atan2: Angle Faithful
            { accurate: lanes(guarded_atan2, atan2_tiebreak) chain, nearest: nearest_atan2<Real>, fast: guarded_fast_atan2, platform: "atan2" }
        atan2pi: Angle Faithful
            { accurate: lanes(guarded_atan2pi), nearest: nearest_atan2pi<UpToF32>, platform: "atan2pi" }
        atanpi: Unary Faithful { accurate: lanes(atanpi), nearest: nearest_atanpi<UpToF32>, platform: "atanpi" }
        cos: Unary Faithful
            { accurate: lanes(cos) chain, nearest: nearest_cos<Real>, fast: fast_cos chain, platform: "cos" }
        cospi: Unary Faithful
            { accurate: lanes(cospi) chain, nearest: nearest_cospi<UpToF32>, fast: fast_cospi, platform: "cospi" }
        sin: Unary Faithful
            { accurate: lanes(sin) chain, nearest: nearest_sin<Real>, fast: fast_sin chain, platform: "sin" }
        sincos: Pair Faithful
            { accurate: lanes(sincos), nearest: nearest_sincos<Real>, fast: fast_sincos, platform: "sincos" }
        sincospi: Pair Faithful { accurate: lanes(sincospi) }
        sinpi: Unary Faithful
            { accurate: lanes(sinpi), nearest: nearest_sinpi<UpToF32>, fast: fast_sinpi, platform: "sinpi" }
        tan: Unary Faithful
            { accurate: lanes(tan) chain, nearest: nearest_tan<Real>, fast: fast_tan chain, platform: "tan" }
        tanpi: Unary Faithful { accurate: lanes(tanpi), platform: "tanpi" }

        acosh: Unary Faithful
            { accurate: lanes(acosh) chain, nearest: nearest_acosh<Real>, fast: fast_acosh chain, platform: "acosh" }
        asinh: Unary Faithful
            { accurate: lanes(asinh) chain, nearest: nearest_asinh<Real>, fast: fast_asinh chain, platform: "asinh" }
        atanh: Unary Faithful
            { accurate: lanes(atanh) chain, nearest: nearest_atanh<Real>, fast: fast_atanh chain, platform: "atanh" }
        cosh: Unary Faithful
            { accurate: lanes(cosh) chain, nearest: nearest_cosh<Real>, fast: fast_cosh, platform: "cosh" }
        sinh: Unary Faithful
            { accurate: lanes(sinh) chain, nearest: nearest_sinh<Real>, fast: fast_sinh chain, platform: "sinh" }
        tanh: Unary Faithful
            { accurate: lanes(tanh), nearest: nearest_tanh<Real>, fast: fast_tanh chain, platform: "tanh" }

        gelu: Unary Faithful { accurate: lanes(gelu, gate_tiebreak), fast: fast_gelu }
        gelu_tanh: Unary Faithful { accurate: lanes(gelu_tanh, gate_tiebreak), fast: fast_gelu_tanh }
        log_sigmoid: Unary Faithful { accurate: lanes(log_sigmoid), fast: fast_log_sigmoid }
        logaddexp: Binary Faithful { accurate: lanes(logaddexp), with gpu_source }
        logit: Unary Faithful { accurate: lanes(logit), with gpu_source }
        sigmoid: Unary Faithful { accurate: lanes(sigmoid), nearest: nearest_sigmoid<UpToF32>, fast: fast_sigmoid }
        silu: Unary Faithful { accurate: lanes(silu, gate_tiebreak), fast: fast_silu }
        softplus: Unary Faithful { accurate: lanes(softplus), fast: fast_softplus }

        cbrt: Unary Faithful { accurate: lanes(cbrt), nearest: nearest_cbrt<Real>, fast: cbrt, platform: "cbrt" }
        pow: Binary Faithful
            { accurate: lanes(pow) chain, nearest: nearest_pow<Real>, fast: fast_pow chain, platform: "pow" }
        powi: Power Faithful { accurate: lanes(powi) chain }
        rcbrt: Unary Faithful { accurate: lanes(rcbrt) }
        rsqrt: Unary Faithful
            { accurate: lanes(rsqrt), nearest: nearest_rsqrt<UpToF32>, fast: fast_rsqrt, platform: "rsqrt" }
        sqrt: Unary Rounded { accurate + nearest: plain_lanes(sqrt), platform: "sqrt" }

        hypot: Binary Faithful
            { accurate: lanes(hypot, norm_tiebreak), nearest: nearest_hypot<Real>, fast: fast_hypot, platform: "hypot" }
        norm: Vector Faithful { accurate: vector(norm) }
        norm3d: Ternary Faithful { accurate: lanes(norm3d, norm_tiebreak) }
        norm4d: Quaternary Faithful { accurate: lanes(norm4d, norm_tiebreak) }
        rhypot: Binary Faithful { accurate: lanes(rhypot, rnorm_tiebreak) }
        rnorm: Vector Faithful { accurate: vector(rnorm) }
        rnorm3d: Ternary Faithful { accurate: lanes(rnorm3d, rnorm_tiebreak) }
        rnorm4d: Quaternary Faithful { accurate: lanes(rnorm4d, rnorm_tiebreak) }

        digamma: Unary Faithful { accurate: lanes(digamma), with gpu_source }
        erf: Unary Faithful
            { accurate: lanes(erf) chain, nearest: nearest_erf<Real>, fast: fast_erf, platform: "erf" }
        erfc: Unary Faithful
            { accurate: lanes(erfc), nearest: nearest_erfc<Real>, fast: fast_erfc, platform: "erfc" }
        erfcinv: Unary Faithful { accurate: lanes(erfcinv) chain }
        erfcx: Unary Faithful { accurate: lanes(erfcx) }
        erfinv: Unary Faithful { accurate: lanes(erfinv) chain }
        i0: Unary Faithful { accurate: lanes(i0) }
        i1: Unary Faithful { accurate: lanes(i1, i1_tiebreak) }
        j0: Unary Bessel { accurate: lanes_or_scalar(usual_j0, j0), platform: "j0" }
        j1: Unary Bessel { accurate: lanes_or_scalar(usual_j1, j1), platform: "j1" }
        jn: Order Bessel { accurate: scalar(jn), platform: "jn" }
        lgamma: Unary Faithful { accurate: lanes_or_scalar(usual_lgamma, lgamma), platform: "lgamma" }
        normcdf: Unary Faithful { accurate: lanes(normcdf) }
        normcdfinv: Unary Faithful { accurate: lanes(normcdfinv) chain }
        tgamma: Unary Faithful { accurate: lanes_or_scalar(usual_tgamma, tgamma), platform: "tgamma" }
        y0: Unary Bessel { accurate: lanes_or_scalar(usual_y0, y0), platform: "y0" }
        y1: Unary Bessel { accurate: lanes_or_scalar(usual_y1, y1), platform: "y1" }
        yn: Order Bessel { accurate: scalar(yn), platform: "yn" }

        add: Binary Rounded { accurate + nearest: plain_lanes(add) }
        fabs: Unary Exact { accurate + nearest: bits(fabs), platform: "fabs" }
        fdim: Binary Rounded { accurate + nearest: plain_lanes(fdim), platform: "fdim" }
        fdivide: Binary Rounded { accurate + nearest: plain_lanes(fdivide) }
        fma: Ternary Rounded { accurate + nearest: lanes(fma, fma_tiebreak), platform: "fma" }
        fmax: Binary Exact { accurate + nearest: plain_lanes(fmax), platform: "fmax" }
        fmin: Binary Exact { accurate + nearest: plain_lanes(fmin), platform: "fmin" }
        fmod: Binary Exact { accurate + nearest: plain_lanes_or_scalar(guarded_fmod, fmod), platform: "fmod" }
        modf: Parts Exact { accurate + nearest: plain_lanes(modf), platform: "modf" }
        mul: Binary Rounded { accurate + nearest: plain_lanes(mul) }
        recip: Unary Rounded { accurate + nearest: plain_lanes(recip) }
        remainder: Binary Exact
            { accurate + nearest: plain_lanes_or_scalar(usual_remainder, remainder), platform: "remainder" }
        remquo: Division Exact { accurate + nearest: plain_lanes_or_scalar(guarded_remquo, remquo), platform: "remquo" }
        saturate: Unary Exact { accurate + nearest: plain_lanes(saturate) }
        sub: Binary Rounded { accurate + nearest: plain_lanes(sub) }

        ceil: Unary Exact { accurate + nearest: plain_lanes(ceil), platform: "ceil" }
        floor: Unary Exact { accurate + nearest: plain_lanes(floor), platform: "floor" }
        from_f64: FromF64 Rounded { accurate + nearest: bits(from_f64) }
        lrint: ToI64 Exact { accurate + nearest: bits(lrint), platform: "llrint" }
        lround: ToI64 Exact { accurate + nearest: bits(lround), platform: "llround" }
        rint: Unary Exact { accurate + nearest: plain_lanes(rint), platform: "rint" }
        round: Unary Exact { accurate + nearest: plain_lanes(round), platform: "round" }
        trunc: Unary Exact { accurate + nearest: plain_lanes(trunc), platform: "trunc" }

        copysign: Binary Exact { accurate + nearest: bits(copysign), platform: "copysign" }
        frexp: Split Exact { accurate + nearest: bits(frexp), platform: "frexp" }
        ilogb: ToI32 Exact { accurate + nearest: bits(ilogb), platform: "ilogb" }
        ldexp: Power Rounded { accurate + nearest: bits(ldexp), platform: "ldexp" }
        logb: Unary Exact { accurate + nearest: bits(logb), platform: "logb" }
        nextafter: Binary Exact { accurate + nearest: bits(nextafter), platform: "nextafter" }

        isfinite: Test Exact { accurate + nearest: bits(isfinite), platform: "finite" }
        isinf: Test Exact { accurate + nearest: bits(isinf), platform: "isinf" }
        isnan: Test Exact { accurate + nearest: bits(isnan), platform: "isnan" }
        nan: Tag Exact { accurate + nearest: tag(nan), platform: "nan" }
        signbit: Test Exact { accurate + nearest: bits(signbit), platform: "__signbit" }

        cabs: ComplexToReal Faithful { accurate: lanes(cabs, norm_tiebreak), platform: "cabs" }
        cacos: Complex UnderTwo { accurate: lanes_or_scalar(usual_cacos, cacos), platform: "cacos" }
        cacosh: Complex UnderTwo { accurate: lanes_or_scalar(usual_cacosh, cacosh), platform: "cacosh" }
        carg: ComplexToReal Faithful { accurate: lanes(carg, atan2_tiebreak), platform: "carg" }
        casin: Complex UnderTwo { accurate: lanes_or_scalar(usual_casin, casin), platform: "casin" }
        casinh: Complex UnderTwo { accurate: lanes_or_scalar(usual_casinh, casinh), platform: "casinh" }
        catan: Complex UnderTwo { accurate: lanes_or_scalar(usual_catan, catan), platform: "catan" }
        catanh: Complex UnderTwo { accurate: lanes_or_scalar(usual_catanh, catanh), platform: "catanh" }
        ccos: Complex UnderTwo { accurate: lanes_or_scalar(usual_ccos, ccos), platform: "ccos" }
        ccosh: Complex UnderTwo { accurate: lanes_or_scalar(usual_ccosh, ccosh), platform: "ccosh" }
        cdiv: ComplexBinary UnderTwo { accurate: lanes(cdiv) }
        cexp: Complex Faithful { accurate: lanes(cexp), with gpu_source, platform: "cexp" }
        clog: Complex UnderTwo { accurate: lanes(clog), platform: "clog" }
        clog1p: Complex UnderTwo { accurate: scalar(clog1p) }
        cmul: ComplexBinary UnderTwo { accurate: lanes(cmul) }
        cpow: ComplexBinary Normwise { accurate: scalar(cpow), platform: "cpow" }
        csin: Complex UnderTwo { accurate: lanes_or_scalar(usual_csin, csin), platform: "csin" }
        csinh: Complex UnderTwo { accurate: lanes_or_scalar(usual_csinh, csinh), platform: "csinh" }
        csqrt: Complex UnderOne { accurate: lanes(csqrt), platform: "csqrt" }
        ctan: Complex UnderTwo { accurate: lanes_or_scalar(usual_ctan, ctan), platform: "ctan" }
        ctanh: Complex UnderTwo { accurate: lanes_or_scalar(usual_ctanh, ctanh), platform: "ctanh" }
    }

    integer {
        brev<T: Integer>(x: T) -> T, [i32 u32 i64 u64]
        byte_perm(x: u32, y: u32, selector: u32) -> u32, [u32]
        clz<T: Integer>(x: T) -> u32, [i32 u32 i64 u64]
        ffs<T: Integer>(x: T) -> u32, [i32 u32 i64 u64]
        fns<T: Unsigned>(mask: T, base: u32, offset: i32) -> u32, [u32 u64]
        funnelshift_l(lo: u32, hi: u32, shift: u32) -> u32, [u32]
        funnelshift_lc(lo: u32, hi: u32, shift: u32) -> u32, [u32]
        funnelshift_r(lo: u32, hi: u32, shift: u32) -> u32, [u32]
        funnelshift_rc(lo: u32, hi: u32, shift: u32) -> u32, [u32]
        hadd<T: Integer32>(x: T, y: T) -> T, [i32 u32]
        mul24<T: Integer32>(x: T, y: T) -> T, [i32 u32]
        mulhi<T: Integer>(x: T, y: T) -> T, [i32 u32 i64 u64]
        popc<T: Integer>(x: T) -> u32, [i32 u32 i64 u64]
        rhadd<T: Integer32>(x: T, y: T) -> T, [i32 u32]
        sad<T: Integer32>(x: T, y: T, z: u32) -> u32, [i32 u32]
    }
}
