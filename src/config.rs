//! The files of `config/`: compiled in, unless the host's own folder has one of the same name.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, bail};

use crate::battle::Rules;
use crate::deck::table::{Cards, STOCK};
use crate::engine::words::any_of;
use crate::engine::{About, ConfigFile, Refusal, Setup, Values, ensure, refuse, roster};
use crate::render::message::limit;
use crate::{map, systems};

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The host's files, by name.
    own: BTreeMap<&'static str, String>,
}

impl Config {
    /// With the folder that `GALLOPER_CONFIG` names, if it names one.
    pub fn from_env() -> anyhow::Result<Self> {
        match std::env::var_os("GALLOPER_CONFIG").filter(|folder| !folder.is_empty()) {
            Some(folder) => Self::load(Path::new(&folder)).context("GALLOPER_CONFIG"),
            None => Ok(Self::default()),
        }
    }

    /// Checks every file now, so that a fault stops the host and not somebody's game.
    pub fn load(folder: &Path) -> anyhow::Result<Self> {
        let listed = folder.read_dir();
        listed.with_context(|| format!("cannot read the folder {}", folder.display()))?;
        let mut config = Self::default();
        for file in files() {
            let path = folder.join(file.name);
            let text = match std::fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                bytes => bytes.map_err(anyhow::Error::from).and_then(|it| Ok(roster::decode(&it)?)),
            };
            let text = text.with_context(|| path.display().to_string())?;
            config.own.insert(file.name, text.replace("\r\n", "\n").replace('\r', "\n"));
        }
        if let Some((file, fault)) = config.first_fault() {
            bail!("{}: {fault}", folder.join(file.name).display());
        }
        if let Some(stray) = first_stray(folder) {
            let names = any_of(files().map(|file| file.name));
            bail!("{}: no file has this name. It can be {names}.", folder.join(stray).display());
        }
        Ok(config)
    }

    pub fn text(&self, file: ConfigFile) -> &str {
        self.own.get(file.name).map_or(file.built_in, String::as_str)
    }

    /// These armies, with every option and table as a lobby opens.
    pub fn setup(&self, about: &About, armies: &str) -> Result<Setup, Refusal> {
        let options = about.options.iter().map(|option| {
            let value = match option.values {
                Values::Table { file, .. } => self.text(file),
                _ => option.built_in(),
            };
            (option.name.to_owned(), value.to_owned())
        });
        Ok(Setup { roster: roster::read(armies, about.traits)?, options: options.collect() })
    }

    pub fn add_sample_map(&self, about: &About, setup: &mut Setup) -> Result<(), Refusal> {
        let Some(sample) = map::sample(about.id) else {
            refuse!("{} has no sample battlefield. /map new makes one.", about.title)
        };
        let field = map::Battlefield::read(self.text(sample), self.map_tables()?)?;
        setup.options.insert(Setup::BATTLEFIELD.to_owned(), field.saved().to_string());
        Ok(())
    }

    pub fn map_tables(&self) -> Result<map::Tables, Refusal> {
        map::Tables::read(self.text(map::tables::KINDS), self.text(map::tables::ALLOWANCES))
    }

    fn first_fault(&self) -> Option<(ConfigFile, Refusal)> {
        let deck = |name| Cards::read(name, &|pack| self.text(pack).to_owned());
        let mut decks = STOCK.iter().filter_map(|it| Some((it.file, deck(it.name).err()?)));
        (decks.next())
            .or_else(|| systems::ALL.iter().find_map(|rules| self.fault_of(*rules)))
            .or_else(|| map::first_fault(|file| self.text(file)))
    }

    /// The tables come first, since the armies are checked against them.
    fn fault_of(&self, rules: &dyn Rules) -> Option<(ConfigFile, Refusal)> {
        let about = rules.about();
        for option in about.options {
            if let Values::Table { file, check } = option.values
                && let Err(fault) = fits_a_form(self.text(file)).and(check(self.text(file)))
            {
                return Some((file, fault));
            }
        }
        let seats = self.setup(about, self.text(about.sample)).and_then(|it| rules.seats(&it));
        Some((about.sample, seats.err()?))
    }
}

fn fits_a_form(table: &str) -> Result<(), Refusal> {
    let (length, most) = (table.chars().count(), limit::FORM_TEXT);
    ensure!(length <= most, "That table has {length} characters, and the limit is {most}.");
    Ok(())
}

/// Every file that a folder can override.
fn files() -> impl Iterator<Item = ConfigFile> {
    let of_systems = systems::ALL.iter().map(|rules| rules.about()).flat_map(|about| {
        let tables = about.options.iter().filter_map(|option| match option.values {
            Values::Table { file, .. } => Some(file),
            _ => None,
        });
        tables.chain([about.sample])
    });
    of_systems.chain(STOCK.iter().map(|stock| stock.file)).chain(map::files())
}

/// A file that looks meant for us but is misnamed, and so would be passed over in silence.
fn first_stray(folder: &Path) -> Option<String> {
    let names_in = |folder: &Path| -> Vec<String> {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        names.filter(|name| !name.starts_with('.')).collect()
    };
    let paths = names_in(folder).into_iter().flat_map(|inner| {
        names_in(&folder.join(&inner)).into_iter().map(move |name| format!("{inner}/{name}"))
    });
    let is_data = |path: &String| [".txt", ".csv", ".toml"].iter().any(|end| path.ends_with(end));
    let misnamed = paths.filter(is_data).filter(|path| files().all(|file| file.name != path));
    let is_loose = |name: &String| files().any(|file| file.name.ends_with(&format!("/{name}")));
    misnamed.chain(names_in(folder).into_iter().filter(is_loose)).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(name: &str, bytes: impl AsRef<[u8]>) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
        folder
    }

    fn fault(folder: &Path) -> String {
        format!("{:#}", Config::load(folder).unwrap_err())
    }

    #[test]
    fn a_folder_overrides_only_the_files_that_it_has() {
        let folder = folder_with("decks/52.txt", b"Murat\r\nL\xe9ger\r\n");
        let config = Config::load(folder.path()).unwrap();
        assert_eq!(config.text(STOCK[0].file), "Murat\nLéger\n");
        assert_eq!(config.text(STOCK[1].file), STOCK[1].file.built_in);
    }

    #[test]
    fn the_shipped_folder_holds_no_stray_and_no_fault() {
        Config::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("config")).unwrap();
    }

    #[test]
    fn a_fault_in_any_file_is_named_with_that_file() {
        for file in files() {
            let fault = fault(folder_with(file.name, "0x").path());
            assert!(fault.contains(&format!("{}: ", file.name)), "{}: {fault}", file.name);
        }
    }

    #[test]
    fn a_misnamed_file_or_a_missing_folder_is_not_passed_over() {
        let folder = folder_with("deck/52.txt", "a, b");
        assert!(fault(folder.path()).contains("deck/52.txt: no file has this name"));
        assert!(fault(folder_with("52.txt", "a, b").path()).contains("no file has this name"));
        assert!(
            fault(folder_with("decks/54.txt", "pack 52, Joker").path()).contains("its own cards")
        );
        assert!(fault(&folder.path().join("nowhere")).contains("cannot read the folder"));
    }
}
