// Do not use --use_fast_math or -ftz=true, which flush subnormal numbers. No flag is needed: the arithmetic is in
// intrinsics such as __fmul_rn, which the compiler neither fuses nor approximates.

#ifndef ULPWISE_H
#define ULPWISE_H
