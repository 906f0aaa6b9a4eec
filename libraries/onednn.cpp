// oneDNN's element-wise primitive on arrays of floats: array_gelu_f32 runs eltwise_gelu_erf on one thread of the CPU.
#include <omp.h>

#include <map>
#include <oneapi/dnnl/dnnl.hpp>
#include <string>
#include <vector>

using dnnl::algorithm, dnnl::memory, dnnl::prop_kind;

struct Operation {
    algorithm kind;
    float alpha, beta;
    bool is_backward;
};

// A primitive is made for one length.
class Kernel {
    dnnl::engine engine{dnnl::engine::kind::cpu, 0};
    dnnl::stream stream{engine};
    std::vector<float> ones;
    memory source, result;
    dnnl::primitive primitive;
    std::unordered_map<int, memory> arguments;

  public:
    Kernel(Operation it, std::size_t n) {
        omp_set_num_threads(1);
        const memory::desc shape({memory::dim(n)}, memory::data_type::f32, memory::format_tag::a);
        source = memory(shape, engine, nullptr), result = memory(shape, engine, nullptr);
        const auto purpose = it.is_backward ? prop_kind::forward_training : prop_kind::forward_inference;
        const dnnl::eltwise_forward::primitive_desc forward(engine, purpose, it.kind, shape, shape, it.alpha, it.beta);
        if (it.is_backward) {
            ones.assign(n, 1);
            primitive = dnnl::eltwise_backward({engine, it.kind, shape, shape, shape, it.alpha, it.beta, forward});
            arguments = {{DNNL_ARG_SRC, source}, {DNNL_ARG_DIFF_DST, {shape, engine, ones.data()}}, {DNNL_ARG_DIFF_SRC, result}};
        } else {
            primitive = dnnl::eltwise_forward(forward);
            arguments = {{DNNL_ARG_SRC, source}, {DNNL_ARG_DST, result}};
        }
    }

    void run(float *x, float *out) {
        source.set_data_handle(x), result.set_data_handle(out);
        primitive.execute(stream, arguments);
        stream.wait();
    }
};

#define DEFINE(name, kind, ...)                                                                      \
    extern "C" void array_##name##_f32(float *x, float *out, std::size_t n) {                        \
        static auto &kernels = *new std::map<std::size_t, Kernel>;                                   \
        kernels.try_emplace(n, Operation{algorithm::eltwise_##kind, __VA_ARGS__}, n).first->second.run(x, out); \
    }
#define FORWARD(name, kind) DEFINE(name, kind, 0, 0, false)
#define BOTH(name, kind, alpha, beta) DEFINE(name, kind, alpha, beta, false) DEFINE(name##_backward, kind, alpha, beta, true)

FORWARD(exp, exp) FORWARD(log, log) FORWARD(sqrt, sqrt) FORWARD(fabs, abs) FORWARD(rint, round)
BOTH(tanh, tanh, 0, 0) BOTH(sigmoid, logistic, 0, 0) BOTH(gelu, gelu_erf, 0, 0) BOTH(gelu_tanh, gelu_tanh, 0, 0)
BOTH(silu, swish, 1, 0) BOTH(softplus, soft_relu, 1, 0) BOTH(elu, elu, 1, 0) BOTH(mish, mish, 0, 0)
BOTH(hardswish, hardswish, 1.0f / 6, 0.5f) DEFINE(log_sigmoid, soft_relu, -1, 0, false)

extern "C" const char *onednn_version() {
    const auto has = [](dnnl::cpu_isa isa) { return (unsigned(dnnl::get_effective_cpu_isa()) & unsigned(isa)) == unsigned(isa); };
    const char *features = has(dnnl::cpu_isa::avx512_core) ? "AVX512" : has(dnnl::cpu_isa::avx2) ? "AVX2" : "baseline";
    const auto &it = *dnnl::version();
    static const std::string version =
        std::to_string(it.major) + "." + std::to_string(it.minor) + "." + std::to_string(it.patch) + ", " + features;
    return version.c_str();
}
