// What CUDA and HIP give to every kernel, for `driver.cpp` to compile one on the CPU.

#define __HIPCC_RTC__
#define __global__
#define __device__

struct Index { unsigned x; } blockIdx, blockDim, threadIdx;

#define FOR_TYPE(T, Bits, f, letter, to_bits, from_bits)                                 \
    extern "C" T fma##f(T, T, T), rint##f(T), floor##f(T), fabs##f(T), copysign##f(T, T); \
    extern "C" T sqrt##f(T), log##f(T), pow##f(T, T);                                     \
    extern "C" void sincos##f(T, T *, T *);                                               \
    struct T##2 { T x, y; };                                                              \
    static T##2 make_##T##2(T x, T y) { return {x, y}; }                                  \
    static bool signbit(T x) { return __builtin_signbit(x); }                             \
    static Bits to_bits(T x) { return __builtin_bit_cast(Bits, x); }                      \
    static T from_bits(Bits bits) { return __builtin_bit_cast(T, bits); }                 \
    static T __##letter##add_rn(T x, T y) { return x + y; }                               \
    static T __##letter##sub_rn(T x, T y) { return x - y; }                               \
    static T __##letter##mul_rn(T x, T y) { return x * y; }                               \
    static T __##letter##div_rn(T x, T y) { return x / y; }                               \
    static T __##letter##sqrt_rn(T x) { return sqrt##f(x); }

FOR_TYPE(float, unsigned, f, f, __float_as_uint, __uint_as_float)
FOR_TYPE(double, long long, , d, __double_as_longlong, __longlong_as_double)
