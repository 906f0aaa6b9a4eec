"""The header of `ulpgen emit` beside the C header, in one file. The device's code is compiled and not run."""

import sysconfig
from pathlib import Path

import pytest
from support import REPOSITORY, pkg_config, prototypes, run, ulpgen

CUDA = Path(sysconfig.get_path("purelib")) / "nvidia/cu13"
NVCC = [CUDA / "bin/nvcc", "--Werror", "all-warnings", f"-L{CUDA}/lib"]
ORDERS = [["ulpwise.h", "gpu.h"], ["gpu.h", "ulpwise.h"]]
SOME = ["--function", "exp10,pow,sincos,cexp", "--tier", "accurate", "--type", "f32"]

ON_THE_DEVICE = """
__global__ void kernel(float *x) {
    x[0] = ulpwise_accurate_exp10_f32(x[0]) + ulpwise_accurate_pow_f32(x[0], x[1]);
    x[1] = ulpwise_accurate_sincos_f32(x[1]).y + ulpwise_accurate_cexp_f32(x[0], x[1]).x;
}
__device__ float (*pointer)(float) = ulpwise_accurate_exp10_f32;
"""
ON_BOTH = """
__host__ __device__ float twice(float x) { return 2 * ulpwise_accurate_exp10_f32(x); }
__global__ void doubling(float *x) { *x = twice(*x); }
int main() {
    float sine, cosine;
    ulpwise_accurate_sincos_f32(0, &sine, &cosine);
    return twice(2) != 200 || cosine != 1 || ulpwise_accurate_pow_f32(2, 3) != 8;
}
"""


def write(folder, language, selection, headers, source):
    (folder / "gpu.h").write_text(ulpgen("emit", "--language", language, *selection)["source"])
    (folder / "main.cu").write_text("".join(f'#include "{header}"\n' for header in headers) + source)


@pytest.mark.parametrize("headers", ORDERS)
def test_nvcc_calls_each_header_on_its_own_side(tmp_path, headers):
    write(tmp_path, "cuda", SOME, headers, ON_THE_DEVICE + ON_BOTH)
    run(*NVCC, "main.cu", *pkg_config("--cflags", "--libs", "ulpwise"), "-o", "main", cwd=tmp_path)
    run(tmp_path / "main")


def test_the_gpu_header_alone_needs_no_library(tmp_path):
    write(tmp_path, "cuda", SOME, ["gpu.h"], ON_THE_DEVICE + "int main() {}")
    (tmp_path / "second.cu").write_text(
        '#include "gpu.h"\n__device__ float f(float x) { return ulpwise_accurate_exp10_f32(x); }'
    )
    for flags in [[], ["-rdc=true"]]:
        run(*NVCC, *flags, "main.cu", "second.cu", "-o", "main", cwd=tmp_path)


def test_the_two_headers_agree_on_every_function(tmp_path):
    write(tmp_path, "cuda", [], ORDERS[0], "")
    run(*NVCC, "--ptx", "main.cu", *pkg_config("--cflags", "ulpwise"), cwd=tmp_path)
    assert set(ulpgen("emit", "--language", "cuda")["functions"]) <= set(prototypes())


@pytest.mark.parametrize("headers", ORDERS)
def test_clang_takes_both_as_hip(tmp_path, headers):
    """ROCm's header is stood in for by the declarations that ours needs."""
    (tmp_path / "hip").mkdir()
    (tmp_path / "hip/hip_runtime.h").write_text((REPOSITORY / "bindings/tests/hip_runtime.h").read_text())
    write(tmp_path, "hip", SOME, headers, ON_THE_DEVICE + ON_BOTH)
    flags = ["-x", "hip", "--offload-arch=gfx908", "-nogpuinc", "-nogpulib", "-fsyntax-only", "-Werror", "-I."]
    run("clang++", *flags, "main.cu", *pkg_config("--cflags", "ulpwise"), cwd=tmp_path)
