// ggml's operators on arrays: array_silu_f32 computes a graph of one ggml_silu on one thread of the CPU.
#include <ggml-cpu.h>
#include <ggml.h>

#include <map>
#include <string>
#include <vector>

using Build = ggml_tensor *(*)(ggml_context *, ggml_tensor *, ggml_tensor *);

// A graph is made for one length, and its tensors point at the caller's arrays.
class Graph {
    ggml_context *context = ggml_init({4 * ggml_tensor_overhead() + ggml_graph_overhead_custom(4, false), nullptr, true});
    ggml_tensor *first, *second, *result;
    ggml_cgraph *graph = ggml_new_graph_custom(context, 4, false);
    ggml_cplan plan;
    std::vector<uint8_t> work;
    // The gradient that a backward operator is given.
    std::vector<float> ones;
    std::vector<ggml_fp16_t> narrow_ones;

  public:
    Graph(Build build, ggml_type type, std::size_t n) : ones(n, 1), narrow_ones(n, ggml_fp32_to_fp16(1)) {
        ggml_cpu_init();
        first = ggml_new_tensor_1d(context, type, n), second = ggml_new_tensor_1d(context, type, n);
        second->data = type == GGML_TYPE_F32 ? static_cast<void *>(ones.data()) : narrow_ones.data();
        result = build(context, first, second);
        ggml_build_forward_expand(graph, result);
        auto threads = ggml_threadpool_params_default(1);
        plan = ggml_graph_plan(graph, 1, ggml_threadpool_new(&threads));
        work.resize(plan.work_size);
        plan.work_data = work.data();
    }

    void run(void *x, void *y, void *out) {
        first->data = x, result->data = out;
        if (y) second->data = y;
        ggml_graph_compute(graph, &plan);
    }
};

#define DEFINE(symbol, type, value, other, ...)                                                 \
    extern "C" void symbol(__VA_ARGS__, void *out, std::size_t n) {                             \
        static std::map<std::size_t, Graph> graphs;                                             \
        const Build build = [](ggml_context *c, ggml_tensor *a, ggml_tensor *b) { return value; }; \
        graphs.try_emplace(n, build, GGML_TYPE_##type, n).first->second.run(x, other, out);     \
    }
#define WIDE(name, ...) DEFINE(array_##name##_f32, F32, __VA_ARGS__) DEFINE(array_##name##_f16, F16, __VA_ARGS__)
#define ALL(name, ...) WIDE(name, __VA_ARGS__) DEFINE(array_##name##_bf16, BF16, __VA_ARGS__)
#define NAMED(types, name, call) types(name, ggml_##call(c, a), nullptr, void *x)
#define UNARY(name) NAMED(ALL, name, name)
#define BINARY(name, call) ALL(name, ggml_##call(c, a, b), y, void *x, void *y)

UNARY(exp) UNARY(expm1) UNARY(log) UNARY(sin) UNARY(cos) UNARY(tanh) UNARY(sigmoid) UNARY(elu) UNARY(hardswish)
UNARY(softplus) UNARY(sqrt) UNARY(ceil) UNARY(floor) UNARY(round) UNARY(trunc) NAMED(ALL, fabs, abs)
NAMED(WIDE, gelu, gelu_erf) NAMED(WIDE, gelu_tanh, gelu) NAMED(WIDE, silu, silu)
WIDE(silu_backward, ggml_silu_back(c, b, a), nullptr, void *x)
BINARY(add, add) BINARY(sub, sub) BINARY(mul, mul) BINARY(fdivide, div)

extern "C" const char *ggml_version_and_features() {
    const char *features = ggml_cpu_has_avx512() ? "AVX512" : ggml_cpu_has_avx2() ? "AVX2" : "baseline";
    static const std::string version = std::string(ggml_version()) + ", " + features;
    return version.c_str();
}
