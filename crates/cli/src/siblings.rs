//! The files that a script may import: those that lie beside it.

use std::path::{Path, PathBuf};

use crate::input;

/// The folder of a script, with links followed, as Python finds it.
pub struct Siblings {
    folder: PathBuf,
    /// The same folder as the user wrote it, for messages.
    written: PathBuf,
}

impl Siblings {
    /// Standard input has none.
    pub fn of(script: &Path) -> Option<Self> {
        let real = script
            .canonicalize()
            .ok()
            .filter(|real| script != "-" && real.is_file())?;
        let folder = real.parent()?.to_owned();
        let written = match script.is_symlink() {
            true => folder.clone(),
            false => script.parent()?.to_owned(),
        };
        Some(Self { folder, written })
    }

    /// The name and the text of a module's file, if there is one, or why it can't be read.
    pub fn find(&self, module: &str) -> Option<Result<(String, String), String>> {
        // A module's name is identifiers and dots, so only a dot could lead to another folder.
        let file = (!module.contains('.')).then(|| format!("{module}.py"))?;
        let real = self
            .folder
            .join(&file)
            .canonicalize()
            .ok()
            .filter(|real| real.is_file() && self.lists(&file))?;
        let shown = self.written.join(file);
        let name = input::name_of(&shown);
        if real.parent() != Some(&self.folder) {
            return Some(Err(format!(
                "{name} is a link to a file outside the script's folder"
            )));
        }
        let text = input::read_text(&real).map_err(|error| error.to_string());
        Some(text.map(|text| (name, text)))
    }

    /// Python matches a module's name exactly, even where the file system ignores case.
    fn lists(&self, file: &str) -> bool {
        let entries = self.folder.read_dir().into_iter().flatten();
        entries.flatten().any(|entry| entry.file_name() == file)
    }
}
