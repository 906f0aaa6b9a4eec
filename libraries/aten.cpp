// PyTorch's f32 activations on arrays, for `ulpgen bench`: on one thread, with no Python, and into the caller's memory.
#include <ATen/Functions.h>
#include <ATen/Parallel.h>

static const bool is_on_one_thread = (at::set_num_threads(1), true);

#define DEFINE(name, call)                                                               \
    extern "C" void array_##name##_f32(float *arguments, float *results, long n) {       \
        at::Tensor x = at::from_blob(arguments, {n}), out = at::from_blob(results, {n}); \
        call;                                                                            \
    }

DEFINE(digamma, at::digamma_out(out, x))
DEFINE(erf, at::erf_out(out, x))
DEFINE(exp, at::exp_out(out, x))
DEFINE(gelu, at::gelu_out(out, x))
DEFINE(gelu_tanh, at::gelu_out(out, x, "tanh"))
DEFINE(logit, at::logit_out(out, x))
DEFINE(sigmoid, at::sigmoid_out(out, x))
DEFINE(silu, at::silu_out(out, x))
DEFINE(softplus, at::softplus_out(out, x))
DEFINE(tanh, at::tanh_out(out, x))

// All the rows in one call, as a model would make it.
#define DEFINE_ON_ROWS(name, result_shape, call)                                                                   \
    extern "C" void rows_##name##_f32(float *arguments, float *results, long rows, long length) {                  \
        at::Tensor x = at::from_blob(arguments, {rows, length}), out = at::from_blob(results, at::IntArrayRef result_shape); \
        call;                                                                                                      \
    }

DEFINE_ON_ROWS(log_softmax, ({rows, length}), at::_log_softmax_out(out, x, 1, false))
DEFINE_ON_ROWS(log_sum_exp, ({rows}), at::logsumexp_out(out, x, {1}))
DEFINE_ON_ROWS(softmax, ({rows, length}), at::_softmax_out(out, x, 1, false))
