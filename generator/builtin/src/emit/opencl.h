// Build with -cl-fp32-correctly-rounded-divide-sqrt, on a device that keeps subnormal numbers. Do not use
// -cl-denorms-are-zero, -cl-mad-enable, -cl-no-signed-zeros or -cl-unsafe-math-optimizations.

#ifndef ULPWISE_H
#define ULPWISE_H

#if defined(__FAST_RELAXED_MATH__) || __FINITE_MATH_ONLY__
#error "ulpwise needs IEEE arithmetic: drop -cl-fast-relaxed-math and -cl-finite-math-only"
#endif

#pragma OPENCL FP_CONTRACT OFF
