//! The instructions of AVX2 and AVX-512 that `fearless_simd` does not offer.

use core::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, f32x8, f32x16, f64x4, f64x8};

use super::register::Register;

/// Runs intrinsics on the named registers, which all have the type `$vector`, as does the result.
macro_rules! native {
    ($isa:ident $vector:ident($first:ident = $value:expr $(, $name:ident = $more:expr)*) $body:expr) => {{
        fearless_simd::kernel!(
            #[inline(always)]
            fn run(isa: $isa, $first: $vector<$isa> $(, $name: $vector<$isa>)*) -> $vector<$isa> {
                let $first = $first.into();
                $(let $name = $name.into();)*
                $body.simd_into(isa)
            }
        );
        let first = $value;
        run(first.simd, first $(, $more)*)
    }};
}

/// Both instructions return their second operand where the comparison fails, so a NaN in `self` stays.
macro_rules! limits {
    ($isa:ident $vector:ident $min:ident $max:ident) => {
        #[inline(always)]
        fn at_most(self, limit: Self) -> Option<Self> {
            Some(native!($isa $vector(x = self, limit = limit) $min(limit, x)))
        }

        #[inline(always)]
        fn at_least(self, limit: Self) -> Option<Self> {
            Some(native!($isa $vector(x = self, limit = limit) $max(limit, x)))
        }
    };
}

impl Register<Avx2> for f32x8<Avx2> {
    limits!(Avx2 f32x8 _mm256_min_ps _mm256_max_ps);

    #[inline(always)]
    fn lookup(self, table: &[f32]) -> Option<Self> {
        if table.len() != Self::LEN {
            return None;
        }
        Some(native!(Avx2 f32x8(index = self, table = Self::from_slice(self.simd, table))
            _mm256_permutevar8x32_ps(table, _mm256_castps_si256(index))))
    }
}

impl Register<Avx2> for f64x4<Avx2> {
    limits!(Avx2 f64x4 _mm256_min_pd _mm256_max_pd);
}

macro_rules! avx512 {
    ($vector:ident: $min:ident $max:ident $to_bits:ident $permute:ident $permute_two:ident $scale:ident
        $significand:ident $exponent:ident $reduce:ident $reciprocal:ident $rsqrt:ident) => {
        impl Register<Avx512> for $vector<Avx512> {
            limits!(Avx512 $vector $min $max);

            #[inline(always)]
            fn lookup(self, table: &[Self::Element]) -> Option<Self> {
                // A short table is repeated to fill its register.
                let mut entries = [self; 2];
                for lane in 0..2 * Self::LEN {
                    entries[lane / Self::LEN][lane % Self::LEN] = table[lane % table.len()];
                }
                let [low, high] = entries;
                match table.len().div_ceil(Self::LEN) {
                    1 => Some(native!(Avx512 $vector(index = self, low = low) $permute($to_bits(index), low))),
                    2 => Some(native!(Avx512 $vector(index = self, low = low, high = high)
                        $permute_two(low, $to_bits(index), high))),
                    _ => None,
                }
            }

            #[inline(always)]
            fn scale(self, n: Self) -> Option<Self> {
                Some(native!(Avx512 $vector(x = self, n = n) $scale(x, n)))
            }

            #[inline(always)]
            fn split(self) -> Option<(Self, Self)> {
                let m = native!(Avx512 $vector(x = self) $significand::<_MM_MANT_NORM_1_2, _MM_MANT_SIGN_NAN>(x));
                Some((m, native!(Avx512 $vector(x = self) $exponent(x))))
            }

            #[inline(always)]
            fn less_nearest_integer(self) -> Option<Self> {
                Some(native!(Avx512 $vector(x = self) $reduce::<{ _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC }>(x)))
            }

            #[inline(always)]
            fn reciprocal_estimate(self) -> Option<Self> {
                Some(native!(Avx512 $vector(x = self) $reciprocal(x)))
            }

            #[inline(always)]
            fn rsqrt_estimate(self) -> Option<Self> {
                Some(native!(Avx512 $vector(x = self) $rsqrt(x)))
            }
        }
    };
}

avx512!(f32x16: _mm512_min_ps _mm512_max_ps _mm512_castps_si512 _mm512_permutexvar_ps _mm512_permutex2var_ps
    _mm512_scalef_ps _mm512_getmant_ps _mm512_getexp_ps _mm512_reduce_ps _mm512_rcp14_ps _mm512_rsqrt14_ps);
avx512!(f64x8: _mm512_min_pd _mm512_max_pd _mm512_castpd_si512 _mm512_permutexvar_pd _mm512_permutex2var_pd
    _mm512_scalef_pd _mm512_getmant_pd _mm512_getexp_pd _mm512_reduce_pd _mm512_rcp14_pd _mm512_rsqrt14_pd);
