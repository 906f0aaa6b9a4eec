//! One function in a user's shared library, which can be called in any type and form.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use super::pool::{Pool, Remote};
use super::process::Launch;
use super::{Layout, Subject};
use model::catalog::{Form, Function, Identity, Implementation, Tier};
use model::number::Type;

#[derive(Clone)]
pub struct CSymbol {
    pub file: PathBuf,
    pub name: String,
    /// The program that serves as a worker.
    pub ulpgen: PathBuf,
}

impl CSymbol {
    pub(super) fn launch(&self, form: Form) -> Launch {
        // An absolute path keeps the loader from searching the system's folders for a bare file name.
        let file = self.file.canonicalize().unwrap_or(self.file.clone());
        let flags = [format!("--symbol={}", self.name), format!("--form={form}"), "--library".to_owned()];
        let flags = flags.map(OsString::from).into_iter().chain([file.clone().into()]);
        Launch { is_brief: true, ..Launch::of_ulpgen(&self.ulpgen, file.display().to_string(), flags) }
    }

    /// It is only to be tried, and gets no record.
    pub fn on_trial<'a>(&self, function: &'a Function, ty: Type, form: Form) -> Subject<'a> {
        let (pool, wanted) = (Pool::new(self.launch(form)), Implementation::new(function, ty, Tier::Platform));
        let remote = Remote::new(Arc::new(pool), wanted, self.name.clone(), &[]).laid_out(Layout::Trial);
        Subject::new(function, ty, Tier::Platform, Identity::new("trial", ""), Box::new(remote))
    }

    /// Whether a function on vectors returns one of more than 128 bits, whatever its upper lanes hold.
    pub fn returns_a_wide_vector(&self) -> bool {
        let mut launch = self.launch(Form::Vector128);
        launch.command.push("--width-of-result".into());
        launch.start().is_ok_and(|worker| worker.greeting.returns_a_wide_vector)
    }
}
