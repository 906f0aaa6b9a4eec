// ONNX Runtime's f32 activations on arrays, for `ulpgen bench`: on one thread, with no Python, and into the caller's memory.
#include <onnxruntime_cxx_api.h>

#include <cstring>

// A model of one node, on a vector of any length.
class Operator {
    Ort::Session session;

    static std::vector<Ort::ValueInfo> vector_named(const char *name) {
        const std::vector<std::string> length{"n"};
        const Ort::TensorTypeAndShapeInfo shape(ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, {-1}, &length);
        std::vector<Ort::ValueInfo> values;
        values.emplace_back(name, Ort::TypeInfo::CreateTensorInfo(shape.GetConst()).GetConst());
        return values;
    }

    static Ort::Session open(const char *name, const char *approximate) {
        static auto &environment = *new Ort::Env(ORT_LOGGING_LEVEL_ERROR);
        std::vector<Ort::OpAttr> attributes;
        if (approximate) attributes.emplace_back("approximate", approximate, std::strlen(approximate), ORT_OP_ATTR_STRING);
        Ort::Node node(name, "", name, {"x"}, {"y"}, attributes);
        auto inputs = vector_named("x"), outputs = vector_named("y");
        Ort::Graph graph;
        graph.SetInputs(inputs), graph.SetOutputs(outputs), graph.AddNode(node);
        Ort::Model model({{"", 21}});
        model.AddGraph(graph);
        Ort::SessionOptions options;
        options.SetIntraOpNumThreads(1);
        return {environment, model, options};
    }

  public:
    explicit Operator(const char *name, const char *approximate = nullptr) : session(open(name, approximate)) {}

    void run(float *arguments, float *results, int64_t n) {
        static const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
        auto x = Ort::Value::CreateTensor(memory, arguments, n, &n, 1), y = Ort::Value::CreateTensor(memory, results, n, &n, 1);
        const char *input = "x", *output = "y";
        session.Run(Ort::RunOptions(nullptr), &input, &x, 1, &output, &y, 1);
    }
};

#define DEFINE(name, ...)                                                             \
    extern "C" void array_##name##_f32(float *arguments, float *results, int64_t n) { \
        static auto &it = *new Operator(__VA_ARGS__);                                 \
        it.run(arguments, results, n);                                                \
    }

DEFINE(erf, "Erf") DEFINE(exp, "Exp") DEFINE(gelu, "Gelu") DEFINE(gelu_tanh, "Gelu", "tanh")
DEFINE(sigmoid, "Sigmoid") DEFINE(softplus, "Softplus") DEFINE(tanh, "Tanh")
