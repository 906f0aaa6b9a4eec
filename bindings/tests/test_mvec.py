"""The drop-in vector libraries, under loops that GCC has vectorised."""

import functools
import re
from pathlib import Path

import pytest
from support import ENVIRONMENT, PREFIX, exports, pkg_config, run

NAMES = {"accurate": "ulpwise_mvec", "nearest": "ulpwise_mvec_nearest"}
LIBRARIES = {tier: PREFIX / f"lib/lib{name}.so" for tier, name in NAMES.items()}
LIBRARY = LIBRARIES["accurate"]
# The flags that make GCC call each instruction set's functions, and a CPU feature that they need.
ISAS = {
    "b": (["-msse2"], "sse2"),
    "c": (["-mavx", "-mprefer-vector-width=256"], "avx"),
    "d": (["-mavx2", "-mprefer-vector-width=256"], "avx2"),
    "e": (["-mavx512f", "-mprefer-vector-width=512"], "avx512f"),
}
OF_THIS_CPU = [isa for isa, (_, feature) in ISAS.items() if feature in Path("/proc/cpuinfo").read_text().split()]

# It prints the number of results that differ from those of the scalar functions.
PROGRAM = """
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <ulpwise.h>

#define CHECK(T, vectorised, scalar) {                                                          \\
        static T xs[LEN], ys[LEN], found[LEN], seconds[LEN];                                    \\
        for (int i = 0; i < LEN; i++) xs[i] = (i %% 97 - 20) / (i %% 3 ? 80.0 : 7.0), ys[i] = i %% 13 / 3.0 - 1; \\
        __asm__ volatile("" : : "r"(xs), "r"(ys), "r"(found), "r"(seconds) : "memory");         \\
        _Pragma("omp simd") for (int i = 0; i < LEN; i++) { T x = xs[i], y = ys[i]; vectorised; } \\
        for (int i = 0; i < LEN; i++) {                                                         \\
            T x = xs[i], y = ys[i], expected, second = 0;                                       \\
            scalar;                                                                             \\
            differ += !(expected != expected && found[i] != found[i]) && memcmp(&expected, &found[i], sizeof x); \\
            differ += second != seconds[i];                                                     \\
        }                                                                                       \\
    }

// GCC would turn `sincos` itself into a complex exponential.
__attribute__((simd("notinbranch"))) void pair_f32(float, float *, float *) __asm__("sincosf");
__attribute__((simd("notinbranch"))) void pair_f64(double, double *, double *) __asm__("sincos");

int main(void) {
    int differ = 0;
    %s
    printf("%%d", differ);
    return 0;
}
"""


@functools.cache
def checks(tier):
    """For each C name that the library has vector forms of."""
    found = {}
    for lanes, arguments, name in re.findall(r"_ZGVbN(\d)(v+)_(\w+)", " ".join(exports(LIBRARIES[tier], "--dynamic"))):
        c_type, ty, function = ("float", "f32", name[:-1]) if lanes == "4" else ("double", "f64", name)
        ours, passed = f"ulpwise_{tier}_{function}_{ty}", "x, y" if arguments == "vv" else "x"
        found[name] = f"CHECK({c_type}, found[i] = {name}({passed}), expected = {ours}({passed}))"
        if arguments == "vvv":
            found[name] = f"CHECK({c_type}, pair_{ty}(x, &found[i], &seconds[i]), {ours}(x, &expected, &second))"
    return found


def build(folder, names, length, flags, libraries, compiler="gcc", tier="accurate"):
    """The program, and the vector functions that it calls."""
    (folder / "main.c").write_text(PROGRAM % "\n".join(checks(tier)[name] for name in names))
    flags = ["-O2", "-fopenmp-simd", f"-DLEN={length}", *flags, *pkg_config("--cflags", "ulpwise-mvec")]
    run(compiler, "-c", "main.c", *flags, cwd=folder)
    run(compiler, "main.o", *libraries, "-lm", "-o", "main", cwd=folder)
    return folder / "main", set(re.findall(r"_ZGV\w+", run("nm", "main.o", cwd=folder)))


@pytest.mark.parametrize("tier", NAMES)
def test_it_has_every_name_of_libmvec_and_no_other_kind(tier):
    theirs = {name.split("@")[0] for name in exports(run("gcc", "-print-file-name=libmvec.so.1").strip(), "--dynamic")}
    ours = exports(LIBRARIES[tier], "--dynamic")
    assert len(theirs) > 40 and {name for name in theirs if name.startswith("_ZGV")} <= ours
    assert all(name.startswith("_ZGV") for name in ours)


@pytest.mark.parametrize("isa", OF_THIS_CPU)
@pytest.mark.parametrize("tier", NAMES)
def test_every_loop_has_our_bits_to_its_last_element(tmp_path, isa, tier):
    flags = [*ISAS[isa][0], "-fno-math-errno", "-include", f"{NAMES[tier]}.h"]
    libraries = pkg_config("--libs", NAMES[tier].replace("_", "-"))
    program, called = build(tmp_path, checks(tier), 1003, flags, libraries, tier=tier)
    exported = exports(LIBRARIES[tier], "--dynamic")
    assert {name for name in exported if name[4] == isa} - called <= {"_ZGVcN8vvv_sincosf"}
    assert run(program) == "0"
    if isa in "bc":
        assert run("qemu-x86_64", "-cpu", "SandyBridge", program) == "0", "a CPU without FMA"


def test_a_program_that_is_linked_already_can_be_given_correct_rounding(tmp_path):
    libraries = pkg_config("--libs", "ulpwise")
    program, _ = build(tmp_path, ["sin", "pow", "tanf"], 1024, ["-ffast-math"], libraries, tier="nearest")
    differing = {tier: run(program, env={**ENVIRONMENT, "LD_PRELOAD": str(LIBRARIES[tier])}) for tier in NAMES}
    assert differing["nearest"] == "0" and differing["accurate"] != "0"


def test_the_one_function_that_gcc_never_calls_takes_its_arguments_as_libmvec_does(tmp_path):
    (tmp_path / "main.c").write_text("""
    #include <immintrin.h>
    #include <stdio.h>
    typedef __m128i P;
    void _ZGVcN8vvv_sincosf(__m256, P, P, P, P, P, P, P, P);
    static float results[16];
    static P two(int at) { return _mm_set_epi64x((long)&results[at + 1], (long)&results[at]); }
    int main(void) {
        __m256 x = _mm256_set_ps(8, 7, 6, 5, 4, 3, 2, 1);
        _ZGVcN8vvv_sincosf(x, two(0), two(2), two(4), two(6), two(8), two(10), two(12), two(14));
        for (int at = 0; at < 16; at++) printf("%.3f ", results[at]);
    }
    """)
    run("gcc", "-mavx", "main.c", LIBRARY, "-o", "ours", cwd=tmp_path)
    run("gcc", "-mavx", "main.c", "-lmvec", "-o", "theirs", cwd=tmp_path)
    assert run(tmp_path / "ours") == run(tmp_path / "theirs")


def test_a_link_flag_is_all_that_a_fast_math_loop_needs(tmp_path):
    ours = pkg_config("--libs", "ulpwise")
    program, called = build(tmp_path, ["expf"], 1024, ["-ffast-math"], [*ours, "-lulpwise_mvec"])
    assert called == {"_ZGVbN4v_expf"} and run(program) == "0"

    program, _ = build(tmp_path, ["expf"], 1024, ["-ffast-math"], ours)
    assert run(program) != "0", "glibc's libmvec has other bits"
    assert run(program, env={**ENVIRONMENT, "LD_PRELOAD": str(LIBRARY)}) == "0"


@pytest.mark.parametrize("compiler", ["gcc -std=c99", "gcc -std=gnu17", "g++ -std=c++98", "g++ -std=c++20", "clang"])
@pytest.mark.parametrize("mode", ["-fno-math-errno", "-ffast-math"])
def test_the_header_leaves_a_file_its_own_feature_macros(tmp_path, compiler, mode):
    (tmp_path / "main.c").write_text("""
    #ifndef _GNU_SOURCE
    #define _GNU_SOURCE
    #endif
    #define _FILE_OFFSET_BITS 64
    #include <math.h>
    #include <sched.h>
    #include <stdio.h>
    float xs[64];
    int main(void) {
        cpu_set_t cpus;
        CPU_ZERO(&cpus);
        for (int i = 0; i < 64; i++) xs[i] = exp10f(xs[i]) + M_PIf;
        return sched_getcpu() + !tmpfile();
    }
    """)
    flags = ["-O3", mode, "-Wall", "-Wextra", "-Werror", "-include", "ulpwise_mvec.h"]
    run(*compiler.split(), "-c", "main.c", *flags, *pkg_config("--cflags", "ulpwise-mvec"), cwd=tmp_path)
    called = run("nm", "main.o", cwd=tmp_path).split()
    assert "tmpfile64" in called and (compiler == "clang" or "_ZGVbN4v_exp10f" in called)


def test_a_program_that_flushes_to_zero_gets_its_normal_results(tmp_path):
    (tmp_path / "main.c").write_text("""
    #include <math.h>
    #include <stdio.h>
    volatile float tiny = 6e-36f;
    float xs[64];
    int main(void) {
        for (int i = 0; i < 64; i++) xs[i] = tiny;
        for (int i = 0; i < 64; i++) xs[i] = cbrtf(xs[i]);
        printf("%g %.6e", tiny * 1e-4f, xs[0]);
    }
    """)
    run("gcc", "-O3", "-ffast-math", "main.c", *pkg_config("--libs", "ulpwise-mvec"), "-lm", "-o", "main", cwd=tmp_path)
    assert run(tmp_path / "main") == f"0 {6e-36 ** (1 / 3):.6e}"


def test_the_header_serves_cpp(tmp_path):
    flags = ["-fno-math-errno", "-include", "ulpwise_mvec.h"]
    program, called = build(tmp_path, ["pow", "sinpif"], 1003, flags, pkg_config("--libs", "ulpwise-mvec"), "g++")
    assert called == {"_ZGVbN2vv_pow", "_ZGVbN4v_sinpif"} and run(program) == "0"
