//! The files of `config/`: compiled in, unless the host's own folder has one of the same name.

use std::collections::BTreeMap;

use crate::engine::ConfigFile;

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The host's files, by name.
    own: BTreeMap<&'static str, String>,
}

impl Config {
    pub fn text(&self, file: ConfigFile) -> &str {
        self.own.get(file.name).map_or(file.built_in, String::as_str)
    }
}
