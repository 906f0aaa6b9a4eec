//! The shapes that a function can have.

/// Calls `$then! { (ARGUMENTS) (RESULTS) REST... }`. `T` is the function's own type.
///
/// These are the columns that a slice form and the registry see. Some signatures look otherwise in public: the complex
/// ones join the parts, `Vector` takes a slice of any length, and `Tag` takes text.
#[rustfmt::skip]
macro_rules! with_signature {
    (Unary      $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T) (results: T) $($rest)* } };
    (Binary     $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T, y: T) (results: T) $($rest)* } };
    (Angle      $then:ident $($rest:tt)*) => { crate::api::$then! { (y: T, x: T) (results: T) $($rest)* } };
    (Ternary    $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T, y: T, z: T) (results: T) $($rest)* } };
    (Quaternary $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T, y: T, z: T, w: T) (results: T) $($rest)* } };
    (Pair       $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T) (firsts: T, seconds: T) $($rest)* } };
    (Parts      $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T) (fractions: T, wholes: T) $($rest)* } };
    (Power      $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T, n: i32) (results: T) $($rest)* } };
    (Order      $then:ident $($rest:tt)*) => { crate::api::$then! { (n: i32, x: T) (results: T) $($rest)* } };
    (Split      $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T) (fractions: T, exponents: i32) $($rest)* } };
    (Division   $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T, y: T) (remainders: T, quotients: i32) $($rest)* } };
    (ToI32      $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T) (results: i32) $($rest)* } };
    (ToI64      $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T) (results: i64) $($rest)* } };
    (Test       $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T) (results: bool) $($rest)* } };
    (FromF64    $then:ident $($rest:tt)*) => { crate::api::$then! { (x: f64) (results: T) $($rest)* } };
    (Complex    $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T, y: T) (re: T, im: T) $($rest)* } };
    (ComplexToReal $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T, y: T) (results: T) $($rest)* } };
    (ComplexBinary $then:ident $($rest:tt)*) => { crate::api::$then! { (a: T, b: T, c: T, d: T) (re: T, im: T) $($rest)* } };
    (Vector     $then:ident $($rest:tt)*) => { crate::api::$then! { (x: T, y: T, z: T, w: T) (results: T) $($rest)* } };
    (Tag        $then:ident $($rest:tt)*) => { crate::api::$then! { (tag: u64) (results: T) $($rest)* } };
}

pub(crate) use with_signature;
