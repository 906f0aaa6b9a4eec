// The compiler's defaults suit it. Do not use -ffast-math, -ffp-contract=fast, -fgpu-flush-denormals-to-zero or
// -fno-hip-fp32-correctly-rounded-divide-sqrt.

#ifndef ULPWISE_H
#define ULPWISE_H

#ifndef __HIPCC_RTC__
#include <hip/hip_runtime.h>
#endif

#ifdef __FAST_MATH__
#error "ulpwise needs IEEE arithmetic: drop -ffast-math"
#endif
