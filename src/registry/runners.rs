//! Calling any kernel. Values cross as columns of bytes, aligned for their type: one column per argument and result,
//! two if complex.

use super::Format;
pub use crate::lanes::Backend;

/// How a kernel is called.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// One element at a time, as the scalar functions do.
    Scalar(Backend),
    Slice(Backend),
}

pub type Runner = fn(Form, &[&[u8]], &mut [&mut [u8]]);

/// One function in one tier, in each of its types.
#[derive(Clone, Copy)]
pub struct Runners(pub(crate) &'static [(Format, Runner)]);

impl Runners {
    pub fn run(&self, format: Format, form: Form, arguments: &[&[u8]], results: &mut [&mut [u8]]) {
        self.in_format(format)(form, arguments, results);
    }

    pub fn in_format(&self, format: Format) -> Runner {
        self.0.iter().find(|(own, _)| *own == format).expect("the function has this type").1
    }
}

/// The functions of [`row`](crate::row) on one back end: the softmax, the log-softmax and the log-sum-exp.
pub fn on_row<T: crate::Real>(backend: Backend, scores: &[T], [weights, logs]: [&mut [T]; 2]) -> T {
    use crate::dispatch::Columns;
    use crate::row::on_backend;

    on_backend::softmax(backend, Columns::new([scores], [weights]));
    on_backend::log_softmax(backend, Columns::new([scores], [logs]));
    on_backend::log_sum_exp(backend, scores)
}

/// For each type, a function that gives `$body` its columns as typed slices, and that type as `T`.
macro_rules! runners {
    ([$($type:ident)*] $form:ident $arguments:tt $results:tt $body:expr) => {
        crate::registry::Runners(&[$(crate::registry::runners!(@one $type $form $arguments $results $body)),*])
    };
    (@one $type:ident $form:ident ($($x:ident: $X:tt),*) ($($y:ident: $Y:tt),*) $body:expr) => {
        (crate::registry::describe!(@format $type), #[allow(unused, reason = "not every row needs `T`")] |$form, arguments, results| {
            use crate::{bf16, f16};
            type T = $type;
            let (&[$($x),*], [$($y),*]) = (arguments, results) else { panic!("one column per argument and result") };
            $(let $x: &[$X] = bytemuck::cast_slice($x);)*
            $(let $y: &mut [$Y] = bytemuck::checked::cast_slice_mut($y);)*
            $body
        })
    };
}

pub(crate) use runners;
