//! Softmax and its relatives, which are not in the catalog.

use ulpwise::{bf16, f16, row};

use crate::pointers::array;

/// The results may be the scores themselves. Blocks would not do here, since each result depends on the whole row.
macro_rules! of_each_score {
    ($symbol:ident, $type:ty, $function:ident) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $symbol(x: *const $type, results: *mut $type, len: usize) {
            if len > 0 {
                // SAFETY: both have `len` elements, and are either the same or apart.
                unsafe {
                    let is_in_place = x == results.cast_const();
                    let results = std::slice::from_raw_parts_mut(results, len);
                    if is_in_place { row::in_place::$function(results) } else { row::$function(array(x, len), results) }
                }
            }
        }
    };
}

macro_rules! exports {
    ($type:ty: $softmax:ident $log_softmax:ident $log_sum_exp:ident) => {
        of_each_score!($softmax, $type, softmax);
        of_each_score!($log_softmax, $type, log_softmax);

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $log_sum_exp(x: *const $type, len: usize) -> $type {
            // SAFETY: it has `len` elements.
            row::log_sum_exp(unsafe { array(x, len) })
        }
    };
}

exports!(f16: ulpwise_row_softmax_f16 ulpwise_row_log_softmax_f16 ulpwise_row_log_sum_exp_f16);
exports!(bf16: ulpwise_row_softmax_bf16 ulpwise_row_log_softmax_bf16 ulpwise_row_log_sum_exp_bf16);
exports!(f32: ulpwise_row_softmax_f32 ulpwise_row_log_softmax_f32 ulpwise_row_log_sum_exp_f32);
exports!(f64: ulpwise_row_softmax_f64 ulpwise_row_log_softmax_f64 ulpwise_row_log_sum_exp_f64);
