//! The library's registry in the generator's terms, and calling its kernels.

use anyhow::Result;
use measure::target::{Columns, Evaluate};
use model::catalog::{Backend, Bound, Function, FunctionName, Tier};
use model::number::{Row, Type};
use ulpwise::registry::{self, Form, Format, Runner};

const FORMATS: [(Type, Format); 9] = [
    (Type::F16, Format::F16),
    (Type::Bf16, Format::Bf16),
    (Type::F32, Format::F32),
    (Type::F64, Format::F64),
    (Type::I32, Format::I32),
    (Type::U32, Format::U32),
    (Type::I64, Format::I64),
    (Type::U64, Format::U64),
    (Type::Bool, Format::Bool),
];

pub fn format(ty: Type) -> Format {
    FORMATS.iter().find(|it| it.0 == ty).expect("each type has a format").1
}

pub fn ty(format: Format) -> Type {
    FORMATS.iter().find(|it| it.1 == format).expect("each format has a type").0
}

pub fn bound(bound: registry::Bound) -> Bound {
    match bound {
        registry::Bound::Exact => Bound::Exact,
        registry::Bound::CorrectlyRounded => Bound::CorrectlyRounded,
        registry::Bound::Under(ulp) => Bound::Under(ulp),
        registry::Bound::AtMost(ulp) => Bound::AtMost(ulp),
        registry::Bound::Normwise => Bound::Normwise,
    }
}

/// `None` unless the library has the function in that type and tier.
pub fn find(function: FunctionName, ty: Type, tier: Tier) -> Option<&'static registry::Implementation> {
    registry::Function::named(&function)?.in_tier(tier.name()).filter(|it| it.formats.contains(&format(ty)))
}

/// One kernel on one back end.
pub struct Call {
    runner: Runner,
    form: Form,
}

impl Call {
    /// `None` if there is no such kernel, or this CPU lacks the back end.
    pub fn new(function: FunctionName, ty: Type, tier: Tier, backend: Backend) -> Option<Self> {
        let form = match backend {
            Backend::Scalar => Form::Scalar(registry::Backend::best()),
            Backend::Avx2 => Form::Slice(registry::Backend::avx2()?),
            Backend::Avx512 => Form::Slice(registry::Backend::avx512()?),
            Backend::Portable => Form::Slice(registry::Backend::portable()),
        };
        Some(Self { runner: find(function, ty, tier)?.runners.in_format(format(ty)), form })
    }

    /// From columns of arguments to columns of results.
    #[inline]
    pub fn on_bytes(&self, arguments: &[&[u8]], results: &mut [&mut [u8]]) {
        (self.runner)(self.form, arguments, results);
    }
}

impl Evaluate for Call {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        self.on_bytes(&arguments.bytes(), &mut results.bytes_mut());
        Ok(())
    }
}

/// By the scalar calls of `accurate`, which has every function.
pub fn accurate_results(function: &Function, ty: Type, inputs: &[Row]) -> Vec<Row> {
    let call = Call::new(function.name, ty, Tier::Accurate, Backend::Scalar).expect("the library has the function");
    let (arguments, shape) = (Columns::from_rows(function.argument_shape(ty), inputs), function.result_shape(ty));
    let mut results = Columns::new(shape, inputs.len());
    call.on_bytes(&arguments.bytes(), &mut results.bytes_mut());
    (0..inputs.len()).map(|row| shape.canonical(results.row(row))).collect()
}
