//! What may be published from the records, and its forms: the site, citations and shortlists. Nothing here stores a
//! record.

pub mod cite;
mod edition;
mod evidence;
pub mod pick;
mod proved;
pub mod site;
pub mod words;

pub use edition::{Edition, Release};
pub use evidence::{Evidence, LeftOut, Scope, promise_anchor, publishable};
pub use proved::Proved;
