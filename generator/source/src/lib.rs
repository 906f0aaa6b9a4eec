//! Hashes of ulpwise's source that ignore how it is written. They are taken without compiling it.

#[cfg(feature = "by-function")]
mod closure;
#[cfg(feature = "by-function")]
mod items;
#[cfg(feature = "by-function")]
mod library;
#[cfg(feature = "by-function")]
mod scopes;
mod tokens;
#[cfg(feature = "by-function")]
mod variables;
#[cfg(feature = "by-function")]
mod words;

#[cfg(feature = "by-function")]
pub use library::{BackEnd, Library};
pub use tokens::of_folder;
