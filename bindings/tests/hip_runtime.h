// What our HIP header takes from ROCm's, for Clang to check it where ROCm is not installed.

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))

struct float2 { float x, y; };
__device__ float2 make_float2(float, float);
__device__ unsigned __float_as_uint(float);
__device__ float __uint_as_float(unsigned), fabsf(float), floorf(float), fmaf(float, float, float), rintf(float);
__device__ bool signbit(float);
