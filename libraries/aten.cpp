// PyTorch's f32 activations on arrays, for `ulpgen bench`: on one thread, with no Python, and into the caller's memory.
#include <ATen/Parallel.h>
#include <ATen/ops/digamma.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/logit.h>
#include <ATen/ops/silu.h>
#include <ATen/ops/softplus.h>

static const bool is_on_one_thread = (at::set_num_threads(1), true);

#define DEFINE(name, call)                                                        \
    extern "C" void array_##name##_f32(float *arguments, float *results, long n) { \
        at::Tensor x = at::from_blob(arguments, {n}), out = at::from_blob(results, {n}); \
        call;                                                                     \
    }

DEFINE(digamma, at::digamma_out(out, x))
DEFINE(gelu, at::gelu_out(out, x))
DEFINE(gelu_tanh, at::gelu_out(out, x, "tanh"))
DEFINE(logit, at::logit_out(out, x))
DEFINE(silu, at::silu_out(out, x))
DEFINE(softplus, at::softplus_out(out, x))
