//! The instructions of AVX2 and AVX-512 that `fearless_simd` does not offer.

use core::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, f32x4, f32x8, f32x16, f64x2, f64x4, f64x8, mask32x16, mask64x8, u16x8, u16x16};

use super::Isa;
use super::register::{MAX_LANES, Register};

/// `convert` on each `N` elements, of which the last are padded.
#[inline(always)]
fn by_chunks<const N: usize, A: Copy + Default, B: Copy>(from: &[A], to: &mut [B], convert: impl Fn([A; N]) -> [B; N]) {
    let ((from, last_from), (to, last_to)) = (from.as_chunks(), to.as_chunks_mut());
    for (&from, to) in from.iter().zip(to) {
        *to = convert(from);
    }
    if !last_from.is_empty() {
        let mut padded = [A::default(); N];
        padded[..last_from.len()].copy_from_slice(last_from);
        last_to.copy_from_slice(&convert(padded)[..last_from.len()]);
    }
}

macro_rules! memory_operations {
    ($isa:ident $wide:ident $short:ident $widen:ident $narrow:ident) => {
        #[inline(always)]
        fn prefetch(self, address: *const u8) {
            // SAFETY: every x86-64 CPU has SSE, and a prefetch neither faults nor reads for the program.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
        }

        #[inline(always)]
        fn widen_f16(self, values: &[u16], wide: &mut [f32]) {
            fearless_simd::kernel!(
                #[inline(always)]
                fn widen(isa: $isa, values: $short<$isa>) -> $wide<$isa> {
                    $widen(values.into()).simd_into(isa)
                }
            );
            by_chunks::<{ $wide::<$isa>::LEN }, _, _>(
                values,
                wide,
                #[inline(always)]
                |values| widen(self, $short::load_array(self, values)).to_array(),
            );
        }

        #[inline(always)]
        fn narrow_to_f16(self, wide: &[f32], values: &mut [u16]) {
            fearless_simd::kernel!(
                #[inline(always)]
                fn narrow(isa: $isa, wide: $wide<$isa>) -> $short<$isa> {
                    $narrow::<_MM_FROUND_TO_NEAREST_INT>(wide.into()).simd_into(isa)
                }
            );
            by_chunks::<{ $wide::<$isa>::LEN }, _, _>(
                wide,
                values,
                #[inline(always)]
                |wide| narrow(self, $wide::load_array(self, wide)).to_array(),
            );
        }
    };
}

impl Isa for Avx2 {
    const HAS_FMA: bool = true;
    type F32 = f32x8<Self>;
    type F64 = f64x4<Self>;

    memory_operations!(Avx2 f32x8 u16x8 _mm256_cvtph_ps _mm256_cvtps_ph);
}

impl Isa for Avx512 {
    const HAS_FMA: bool = true;
    const HAS_NATIVE_FREXP: bool = true;
    const HAS_FAST_LOOKUP: bool = true;
    type F32 = f32x16<Self>;
    type F64 = f64x8<Self>;

    memory_operations!(Avx512 f32x16 u16x16 _mm512_cvtph_ps _mm512_cvtps_ph);
}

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
        fn native_min(self, limit: Self) -> Option<Self> {
            Some(native!($isa $vector(x = self, limit = limit) $min(limit, x)))
        }

        #[inline(always)]
        fn native_max(self, limit: Self) -> Option<Self> {
            Some(native!($isa $vector(x = self, limit = limit) $max(limit, x)))
        }
    };
}

/// Loads and stores under a mask. `$mask` has the lanes that are below `$end`, where the first is numbered `$first`.
macro_rules! masked {
    ($isa:ident $vector:ident $element:ident, |$first:ident, $end:ident| $mask:expr, $load:expr, $store:ident) => {
        #[inline(always)]
        fn load_partly(self, values: &[$element], first: usize) -> Option<Self> {
            fearless_simd::kernel!(
                #[inline(always)]
                fn load(isa: $isa, others: $vector<$isa>, values: &[$element], $first: usize) -> $vector<$isa> {
                    let $end = values.len().min(MAX_LANES);
                    // SAFETY: the mask leaves out every lane past the slice's end.
                    unsafe { $load(others.into(), $mask, values.as_ptr().wrapping_add($first)) }.simd_into(isa)
                }
            );
            Some(load(self.simd, self, values, first))
        }

        #[inline(always)]
        fn store_partly(self, values: &mut [$element], first: usize) -> Option<()> {
            fearless_simd::kernel!(
                #[inline(always)]
                fn store(_isa: $isa, lanes: $vector<$isa>, values: &mut [$element], $first: usize) {
                    let $end = values.len().min(MAX_LANES);
                    // SAFETY: as above.
                    unsafe { $store(values.as_mut_ptr().wrapping_add($first), $mask, lanes.into()) }
                }
            );
            store(self.simd, self, values, first);
            Some(())
        }
    };
}

/// The same on AVX2, where a store under a mask takes a Zen 3 twelve cycles. So only a vector that straddles the end has one.
macro_rules! masked_on_avx2 {
    ($vector:ident $element:ident, |$len:ident| $mask:expr, $load:expr, $store:ident) => {
        #[inline(always)]
        fn load_partly(self, values: &[$element], first: usize) -> Option<Self> {
            fearless_simd::kernel!(
                #[inline(always)]
                fn load(isa: Avx2, others: $vector<Avx2>, values: &[$element], first: usize) -> $vector<Avx2> {
                    let $len = values.len().min(MAX_LANES) as isize - first as isize;
                    // SAFETY: the mask leaves out every lane past the slice's end.
                    unsafe { $load(others.into(), $mask, values.as_ptr().wrapping_add(first)) }.simd_into(isa)
                }
            );
            Some(load(self.simd, self, values, first))
        }

        #[inline(always)]
        fn store_partly(self, values: &mut [$element], first: usize) -> Option<()> {
            fearless_simd::kernel!(
                #[inline(always)]
                fn store(_isa: Avx2, lanes: $vector<Avx2>, values: &mut [$element]) {
                    let $len = values.len();
                    // SAFETY: as above.
                    unsafe { $store(values.as_mut_ptr(), $mask, lanes.into()) }
                }
            );
            if let Some(whole) = values.get_mut(first..first + Self::LEN) {
                self.store_slice(whole);
            } else if first < values.len() {
                store(self.simd, self, &mut values[first..]);
            }
            Some(())
        }
    };
}

impl Register<Avx2> for f32x8<Avx2> {
    limits!(Avx2 f32x8 _mm256_min_ps _mm256_max_ps);
    masked_on_avx2!(
        f32x8 f32,
        |len| _mm256_cmpgt_epi32(_mm256_set1_epi32(len as i32), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)),
        |others, mask, start| _mm256_blendv_ps(others, _mm256_maskload_ps(start, mask), _mm256_castsi256_ps(mask)),
        _mm256_maskstore_ps
    );

    #[inline(always)]
    fn lookup(self, table: &[f32]) -> Option<Self> {
        if table.len() > Self::LEN {
            return None;
        }
        Some(native!(Avx2 f32x8(index = self, table = repeated(self, table, 0))
            _mm256_permutevar8x32_ps(table, _mm256_castps_si256(index))))
    }

    /// A row is loaded as one `f64`.
    #[inline(always)]
    fn lookup_pair(self, table: &[[f32; 2]]) -> Option<[Self; 2]> {
        let mut rows = [f64x4::splat(self.simd, 0.0); 2];
        for lane in 0..Self::LEN {
            let [low, high] = table[self[lane].to_bits() as usize % table.len()].map(f32::to_bits);
            rows[lane / 2 % 2][lane / 4 * 2 + lane % 2] = f64::from_bits(u64::from(high) << 32 | u64::from(low));
        }
        let (first, second): (Self, Self) = (rows[0].bitcast(), rows[1].bitcast());
        Some([
            native!(Avx2 f32x8(first = first, second = second) _mm256_shuffle_ps::<0b10_00_10_00>(first, second)),
            native!(Avx2 f32x8(first = first, second = second) _mm256_shuffle_ps::<0b11_01_11_01>(first, second)),
        ])
    }

    /// A row is loaded as half of a register, and the halves are transposed.
    #[inline(always)]
    fn lookup_four(self, table: &[[f32; 4]]) -> Option<[Self; 4]> {
        let mut rows = [f32x4::splat(self.simd, 0.0); 8];
        for lane in 0..Self::LEN {
            rows[lane] = f32x4::from_slice(self.simd, &table[self[lane].to_bits() as usize % table.len()]);
        }
        macro_rules! of_two {
            ($shuffle:expr, $a:expr, $b:expr) => {
                native!(Avx2 f32x8(a = $a, b = $b) $shuffle(a, b))
            };
        }
        let [a, b, c, d] =
            [rows[0].combine(rows[4]), rows[1].combine(rows[5]), rows[2].combine(rows[6]), rows[3].combine(rows[7])];
        let (ab_low, ab_high) = (of_two!(_mm256_unpacklo_ps, a, b), of_two!(_mm256_unpackhi_ps, a, b));
        let (cd_low, cd_high) = (of_two!(_mm256_unpacklo_ps, c, d), of_two!(_mm256_unpackhi_ps, c, d));
        Some([
            of_two!(_mm256_shuffle_ps::<0b01_00_01_00>, ab_low, cd_low),
            of_two!(_mm256_shuffle_ps::<0b11_10_11_10>, ab_low, cd_low),
            of_two!(_mm256_shuffle_ps::<0b01_00_01_00>, ab_high, cd_high),
            of_two!(_mm256_shuffle_ps::<0b11_10_11_10>, ab_high, cd_high),
        ])
    }
}

impl Register<Avx2> for f64x4<Avx2> {
    limits!(Avx2 f64x4 _mm256_min_pd _mm256_max_pd);
    masked_on_avx2!(
        f64x4 f64,
        |len| _mm256_cmpgt_epi64(_mm256_set1_epi64x(len as i64), _mm256_setr_epi64x(0, 1, 2, 3)),
        |others, mask, start| _mm256_blendv_pd(others, _mm256_maskload_pd(start, mask), _mm256_castsi256_pd(mask)),
        _mm256_maskstore_pd
    );

    #[inline(always)]
    fn lookup(self, table: &[f64]) -> Option<Self> {
        if table.len() > Self::LEN {
            return None;
        }
        // The only permutation by a register moves halves of entries.
        Some(native!(Avx2 f64x4(index = self, table = repeated(self, table, 0)) {
            let doubled = _mm256_shuffle_epi32::<0b10_10_00_00>(_mm256_slli_epi64::<1>(_mm256_castpd_si256(index)));
            let halves = _mm256_or_si256(doubled, _mm256_set1_epi64x(1 << 32));
            _mm256_castps_pd(_mm256_permutevar8x32_ps(_mm256_castpd_ps(table), halves))
        }))
    }

    /// Half the loads, which are what limits a long polynomial by pieces.
    #[inline(always)]
    fn lookup_pair(self, table: &[[f64; 2]]) -> Option<[Self; 2]> {
        let mut rows = [f64x2::splat(self.simd, 0.0); 4];
        for lane in 0..Self::LEN {
            rows[lane] = f64x2::from_slice(self.simd, &table[self[lane].to_bits() as usize % table.len()]);
        }
        let (even, odd) = (rows[0].combine(rows[2]), rows[1].combine(rows[3]));
        Some([
            native!(Avx2 f64x4(even = even, odd = odd) _mm256_unpacklo_pd(even, odd)),
            native!(Avx2 f64x4(even = even, odd = odd) _mm256_unpackhi_pd(even, odd)),
        ])
    }
}

/// The entries from `first` on. A short table is repeated to fill the register.
#[inline(always)]
fn repeated<S: Simd, V: SimdFloat<S>>(mut register: V, table: &[V::Element], first: usize) -> V {
    for lane in 0..V::LEN {
        register[lane] = table[(first + lane) % table.len()];
    }
    register
}

macro_rules! avx512 {
    ($vector:ident: $min:ident $max:ident $to_bits:ident $permute:ident $permute_two:ident $scale:ident
        $significand:ident $exponent:ident $rsqrt:ident $classify:ident $mask:ident $half:ident
        $element:ident $load:ident $store:ident $range:ident) => {
        impl Register<Avx512> for $vector<Avx512> {
            limits!(Avx512 $vector $min $max);
            masked!(Avx512 $vector $element, |first, end| (_bzhi_u64(!0, end as u32) >> first) as _, $load, $store);

            #[inline(always)]
            fn larger_magnitude(self, other: Self) -> Option<Self> {
                Some(native!(Avx512 $vector(x = self, y = other) $range::<0b10_11>(x, y)))
            }

            /// It is the one class that the instruction cannot name.
            #[inline(always)]
            fn is_positive_normal(self) -> Option<Self::Mask> {
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn is_in_a_class(isa: Avx512, x: $vector<Avx512>) -> $mask<Avx512> {
                        $classify::<0xff>(x.into()).simd_into(isa)
                    }
                );
                Some(!is_in_a_class(self.simd, self))
            }

            /// Each half as on AVX2.
            #[inline(always)]
            fn lookup_pair(self, table: &[[Self::Element; 2]]) -> Option<[Self; 2]> {
                let avx2 = self.simd.level().as_avx2()?;
                let mut columns = [self; 2];
                for start in [0, Self::LEN / 2] {
                    let lanes = start..start + Self::LEN / 2;
                    let found = $half::from_slice(avx2, &self.as_slice()[lanes.clone()]).lookup_pair(table)?;
                    found[0].store_slice(&mut columns[0].as_mut_slice()[lanes.clone()]);
                    found[1].store_slice(&mut columns[1].as_mut_slice()[lanes]);
                }
                Some(columns)
            }

            #[inline(always)]
            fn lookup(self, table: &[Self::Element]) -> Option<Self> {
                let (low, high) = (repeated(self, table, 0), repeated(self, table, Self::LEN));
                match table.len().div_ceil(Self::LEN) {
                    1 => Some(native!(Avx512 $vector(index = self, low = low) $permute($to_bits(index), low))),
                    2 => Some(native!(Avx512 $vector(index = self, low = low, high = high)
                        $permute_two(low, $to_bits(index), high))),
                    _ => None,
                }
            }

            #[inline(always)]
            fn ldexp(self, n: Self) -> Option<Self> {
                Some(native!(Avx512 $vector(x = self, n = n) $scale(x, n)))
            }

            #[inline(always)]
            fn frexp(self) -> Option<(Self, Self)> {
                let m = native!(Avx512 $vector(x = self) $significand::<_MM_MANT_NORM_1_2, _MM_MANT_SIGN_NAN>(x));
                Some((m, native!(Avx512 $vector(x = self) $exponent(x))))
            }

            #[inline(always)]
            fn rsqrt_estimate(self) -> Option<Self> {
                Some(native!(Avx512 $vector(x = self) $rsqrt(x)))
            }
        }
    };
}

avx512!(f32x16: _mm512_min_ps _mm512_max_ps _mm512_castps_si512 _mm512_permutexvar_ps _mm512_permutex2var_ps
    _mm512_scalef_ps _mm512_getmant_ps _mm512_getexp_ps _mm512_rsqrt14_ps _mm512_fpclass_ps_mask mask32x16 f32x8
    f32 _mm512_mask_loadu_ps _mm512_mask_storeu_ps _mm512_range_ps);
avx512!(f64x8: _mm512_min_pd _mm512_max_pd _mm512_castpd_si512 _mm512_permutexvar_pd _mm512_permutex2var_pd
    _mm512_scalef_pd _mm512_getmant_pd _mm512_getexp_pd _mm512_rsqrt14_pd _mm512_fpclass_pd_mask mask64x8 f64x4
    f64 _mm512_mask_loadu_pd _mm512_mask_storeu_pd _mm512_range_pd);
