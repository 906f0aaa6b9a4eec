// A function with one result has the name and the prototype that ulpwise.h gives it, so a file may include both headers.
// Device code then calls this one's function, and host code the C library's.
#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define ULPWISE_DEFINE(prototype, call) static __device__ inline prototype { return call; }
#elif defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define ULPWISE_DEFINE(prototype, call) extern "C" __host__ __device__ inline prototype { return call; }
#else
#define ULPWISE_DEFINE(prototype, call) extern "C" __host__ __device__ prototype;
#endif
