"""The C library, as programs that are built with pkg-config see it."""

import re

import pytest
from support import PREFIX, REPOSITORY, ROWS, cases, example, exports, pkg_config, prototypes, run

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
COMPILERS = {"c": ["cc", "-std=c99"], "cpp": ["c++", "-std=c++11"]}
# Enough copies of a case's rows to span several of the blocks that an overwritten input is copied in.
COPIES = 31

PRELUDE = f"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ulpwise.h>

enum {{ ROWS = {ROWS}, COPIES = {COPIES}, LEN = ROWS * COPIES }};

static void *next_array(size_t size) {{
    char *array = (char *)malloc(LEN * size);
    if (fread(array, size, ROWS, stdin) != ROWS) exit(3);
    for (int copy = 1; copy < COPIES; copy++) memcpy(array + copy * ROWS * size, array, ROWS * size);
    return array;
}}

static void *copy_of(const void *array, size_t size) {{ return memcpy(malloc(LEN * size), array, LEN * size); }}

static void print(const void *array, size_t size) {{
    for (size_t byte = 0; byte < ROWS * size; byte++) printf("%02x", ((const unsigned char *)array)[byte]);
    puts("");
}}

static void expect_same(const void *found, const void *expected, size_t size, const char *name) {{
    if (memcmp(found, expected, LEN * size)) fprintf(stderr, "%s differs in place\\n", name), exit(4);
}}
"""


def scalar_call(case):
    """One statement, for the row `i`."""
    returned, parameters = prototypes()[case.symbol]
    if parameters[0] == "size_t n":
        return f"y0[i] = {case.symbol}(4, x0 + 4 * i);"
    if parameters[0] == "const char *tag":
        return f'{{ char tag[24]; sprintf(tag, "%d", (int)x0[i]); y0[i] = {case.symbol}(tag); }}'
    stored = [f"&y{place}[i]" for place in range(returned != "void", len(case.results))]
    call = f"{case.symbol}({', '.join([f'x{place}[i]' for place in range(len(case.arguments))] + stored)});"
    return call if returned == "void" else f"y0[i] = {call}"


def statements(case):
    """They read the arguments, and print the results of the scalar form and then of the slice form."""
    xs, ys = [f"x{place}" for place in range(len(case.arguments))], [f"y{place}" for place in range(len(case.results))]
    types = dict(zip(xs + ys, [array.c_type for array in case.arguments + case.results]))
    for x, array in zip(xs, case.arguments):
        yield f"{types[x]} *{x} = ({types[x]} *)next_array({array.bits[0].nbytes});"
    yield from (f"{types[y]} *{y} = ({types[y]} *)calloc(LEN, sizeof *{y});" for y in ys)
    printed = [f"print({y}, sizeof *{y});" for y in ys]
    if case.symbol in prototypes():
        yield from [f"for (int i = 0; i < ROWS; i++) {scalar_call(case)}", *printed]
    if (function := f"{case.symbol}_slice") in prototypes():
        yield f"{function}({'NULL, ' * len(types)}0);"
        yield from [f"{function}({', '.join(xs + ys)}, LEN);", *printed]
        for x, y in [(x, y) for x in xs for y in ys if types[x] == types[y]]:
            arrays = ", ".join("both" if name in [x, y] else name for name in xs + ys)
            yield f"{{ {types[x]} *both = ({types[x]} *)copy_of({x}, sizeof *{x}); {function}({arrays}, LEN);"
            yield f'expect_same(both, {y}, sizeof *{y}, "{function}"); free(both); }}'
    yield from (f"free({name});" for name in types)


def compile_program(folder, language, source, *flags):
    (folder / f"main.{language}").write_text(source)
    run(*COMPILERS[language], *WARNINGS, f"main.{language}", *flags, "-o", "main", cwd=folder)
    return folder / "main"


@pytest.mark.parametrize(("language", "linking"), [("c", "shared"), ("cpp", "shared"), ("c", "static")])
def test_every_function_has_the_bits_of_ulpgen(tmp_path, language, linking):
    functions = [
        f"static void case{at}(void) {{\n" + "\n".join(statements(case)) + "\n}\n" for at, case in enumerate(cases())
    ]
    main = "int main(void) {\n" + "".join(f"case{at}();\n" for at in range(len(functions))) + "return 0;\n}\n"
    flags = pkg_config("--cflags", "--libs", "ulpwise", *["--static"] * (linking == "static"))
    source = PRELUDE + "".join(functions) + main
    program = compile_program(tmp_path, language, source, *flags, *["-static"] * (linking == "static"))
    (tmp_path / "inputs").write_bytes(b"".join(array.bits.tobytes() for case in cases() for array in case.arguments))
    with (tmp_path / "inputs").open("rb") as inputs:
        lines = iter(run(program, stdin=inputs).split())

    called = set()
    for case in cases():
        for symbol, results in [(case.symbol, case.scalar_results), (f"{case.symbol}_slice", case.results)]:
            if symbol in prototypes():
                assert all(expected.matches(bytes.fromhex(next(lines))) for expected in results), symbol
                called.add(symbol)
        assert case.symbol in called or case.type in ["f16", "bf16"]
    assert called == {name for name in prototypes() if "_row_" not in name} and next(lines, None) is None


def test_only_our_names_are_exported():
    assert exports(PREFIX / "lib/libulpwise.so", "--dynamic") == set(prototypes())
    assert exports(PREFIX / "lib/libulpwise.a") == set(prototypes())


def test_edge_cases_and_a_small_static_program(tmp_path):
    source = """
    #include <stdio.h>
    #include <ulpwise.h>
    int main(void) {
        double x[] = {2, 3};
        ulpwise_accurate_pow_f64_slice(x, x, x, 2);
        printf("%g %g %g ", x[0], x[1], ulpwise_accurate_norm_f64(0, NULL));
        printf("%g %g", ulpwise_accurate_nan_f64(NULL), ulpwise_accurate_nan_f64("\\xff"));
        return 0;
    }
    """
    flags = [*pkg_config("--cflags", "ulpwise"), PREFIX / "lib/libulpwise.a", "-Wl,--gc-sections", "-s"]
    program = compile_program(tmp_path, "c", source, *flags)
    assert run(program) == "4 27 0 nan nan"
    assert program.stat().st_size < (PREFIX / "lib/libulpwise.so").stat().st_size / 8


def test_functions_of_a_row_work_in_place_and_on_nothing(tmp_path):
    source = """
    #include <math.h>
    #include <stdio.h>
    #include <ulpwise.h>
    static double x[1025], logs[1025];
    int main(void) {
        for (int i = 0; i < 1024; i++) x[i] = 1000;
        x[1024] = -INFINITY;
        ulpwise_row_log_softmax_f64(x, logs, 1025);
        printf("%.6f %g %.6f ", logs[0], logs[1024], ulpwise_row_log_sum_exp_f64(x, 1025));
        ulpwise_row_softmax_f64(x, x, 1025);
        ulpwise_row_softmax_f32(NULL, NULL, 0);
        ulpwise_f16 ones[] = {0x3c00, 0x3c00};
        ulpwise_row_softmax_f16(ones, ones, 2);
        printf("%g %g %g %g ", 1 / x[0], 1 / x[1023], x[1024], ulpwise_row_log_sum_exp_f32(NULL, 0));
        printf("%x %x", ones[1], ulpwise_row_log_sum_exp_f16(ones, 1));
        return 0;
    }
    """
    program = compile_program(tmp_path, "c", source, *pkg_config("--cflags", "--libs", "ulpwise"))
    assert run(program) == "-6.931472 -inf 1006.931472 1024 1024 0 -inf 3800 3800"


def test_the_header_states_each_promise():
    header = (PREFIX / "include/ulpwise.h").read_text()
    comments = dict(re.findall(r"^/// (\w+ \w+): .*\n((?:///.*\n)+)", header, re.MULTILINE))
    assert set(comments) == {f"{case.tier} {case.function}" for case in cases()}
    assert "f32, f64: under 1 ULP, on every input." in comments["accurate tanh"]
    assert "f64: under 4 ULP, for -128 ≤ n ≤ 128" in comments["accurate jn"]
    assert "f16, bf16, f32: correctly rounded" in comments["nearest sinpi"]
    assert (
        "f32: at most 3.5 ULP, for x in [-87, 88].\n/// f64: at most 3.5 ULP, for x in [-708, 709]."
        in comments["fast exp"]
    )


def test_a_staged_install_names_its_final_place(tmp_path):
    prefix = "/opt/my #1 libs"
    run("make", "-C", REPOSITORY / "bindings/c", "install", f"PREFIX={prefix}", f"DESTDIR={tmp_path}")
    (tmp_path / "ulpwise.pc").symlink_to(f"{tmp_path}{prefix}/lib/pkgconfig/ulpwise.pc")
    flags = pkg_config("--cflags", "--libs", f"{tmp_path}/ulpwise.pc")
    assert flags == [f"-I{prefix}/include", f"-L{prefix}/lib", "-lulpwise"]


@pytest.mark.parametrize("target", ["ulpwise", "static", "mvec", "mvec_nearest"])
def test_cmake_finds_an_install_that_has_been_moved(tmp_path, target):
    run("make", "-C", REPOSITORY / "bindings/c", "install", "PREFIX=/opt/x", f"DESTDIR={tmp_path}")
    prefix = (tmp_path / "opt/x").rename(tmp_path / "my libs")
    (tmp_path / "main.c").write_text(example("book/src/c.md", "c"))
    refusal = 'find_package(ulpwise 99 QUIET)\nif(ulpwise_FOUND)\nmessage(FATAL_ERROR "99")\nendif()\n'
    lines = example("book/src/c.md", "cmake").replace("ulpwise::ulpwise", f"ulpwise::{target}")
    (tmp_path / "CMakeLists.txt").write_text(f"cmake_minimum_required(VERSION 3.16)\nproject(p C)\n{refusal}{lines}")
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path / "build")
    run(tmp_path / "build/main", env={})


def test_the_example_in_the_manual(tmp_path):
    run(compile_program(tmp_path, "c", example("book/src/c.md", "c"), *pkg_config("--cflags", "--libs", "ulpwise")))
