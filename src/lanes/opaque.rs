//! A way round a fault in LLVM 22 on AArch64. It turns `a > c || b > c` into `fmaxnm(a, b) > c`, which is false if either is
//! a signalling NaN. One such lane would then keep its neighbour off a rare path.

/// The result of a comparison, with its origin hidden from the compiler. For a vector that costs nothing.
#[inline(always)]
pub(super) fn opaque<Mask: Copy>(mask: Mask) -> Mask {
    cfg_select! {
        all(target_arch = "aarch64", target_feature = "neon") => {{
            use core::arch::{aarch64::uint8x16_t, asm};
            use core::mem::transmute_copy;
            if size_of::<Mask>() != size_of::<uint8x16_t>() {
                return core::hint::black_box(mask);
            }
            // SAFETY: the sizes are equal, and the empty instruction leaves the bits as they were.
            unsafe {
                let mut register: uint8x16_t = transmute_copy(&mask);
                asm!("/* {:v} */", inout(vreg) register, options(pure, nomem, nostack, preserves_flags));
                transmute_copy(&register)
            }
        }}
        _ => mask,
    }
}
