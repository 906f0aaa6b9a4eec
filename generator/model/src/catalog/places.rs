//! Where a command finds its project file and its data folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::project;

pub struct Places {
    pub project_file: Option<PathBuf>,
    pub data: PathBuf,
}

impl Places {
    /// What is not given has its default. `looks_for_a_project` allows one in the current folder.
    pub fn new(project_file: Option<&Path>, data: Option<&Path>, looks_for_a_project: bool) -> Result<Self> {
        let default = Some(Path::new(project::FILE_NAME)).filter(|file| looks_for_a_project && file.exists());
        let project_file = project_file.or(default);
        let beside_project = project_file.and_then(Path::parent).unwrap_or(Path::new("")).join("data");
        let data = data.map_or(beside_project, Path::to_owned);
        ensure!(!data.exists() || data.is_dir(), "the data folder {} is not a folder", data.display());
        Ok(Self { project_file: project_file.map(Path::to_owned), data })
    }
}
