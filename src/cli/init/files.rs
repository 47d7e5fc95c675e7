//! Where `init` writes, and what it must leave alone.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};

use crate::{
    cli::{folders::Whose, interview::Draft},
    config::{ConfigError, FILE_NAME, Secret},
};

const OF_THE_SERVICE: &str = "/etc/betimes/config.toml";
/// What the package installs. Until it is edited, nothing of the operator's is in it.
const PACKAGED: &str = include_str!("../../../systemd/config.toml");

pub struct Files {
    pub config: PathBuf,
    is_named: bool,
    for_service: bool,
}

impl Files {
    pub fn vacant(named: Option<PathBuf>, for_service: bool) -> Result<Self> {
        let usual = if for_service { OF_THE_SERVICE } else { FILE_NAME };
        let files =
            Self { is_named: named.is_some(), config: named.unwrap_or(usual.into()), for_service };
        let refusal = |problem: String| ConfigError::new(files.config.display(), problem);
        if files.config.exists() && !files.is_as_packaged() {
            return Err(refusal("it already exists, and is left as it is".to_owned()).into());
        }
        // Found out now, and not after all the questions.
        let folder = files.folder()?;
        let tried = fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
        tried.map_err(|cause| refusal(format!("its folder cannot be written to: {cause}")))?;
        Ok(files)
    }

    /// For a later command that is to find the file.
    pub fn option(&self) -> String {
        match self.is_named || self.for_service {
            true => format!(" --config {}", self.config.display()),
            false => String::new(),
        }
    }

    pub fn draft(&self) -> Draft {
        let mut draft = Draft::new();
        if self.for_service {
            draft.set("", "data_dir", "/var/lib/betimes");
            draft.set("", "key_file", "secrets/store.key");
        }
        draft
    }

    /// One that was saved before `init` ran.
    pub fn secret(&self, name: &str) -> Option<Secret> {
        let text = fs::read_to_string(self.folder().ok()?.join("secrets").join(name)).ok()?;
        Some(Secret::from(text)).filter(|it| !it.expose().is_empty())
    }

    pub fn write(&self, draft: &Draft) -> Result<()> {
        if !self.for_service {
            return draft.write_new(&self.config, 0o600);
        }
        // The service can neither write here nor read what is root's alone.
        let mut folder = Whose::Bot.folder(&draft.settings()?);
        folder.key_file = self.folder()?.join(&folder.key_file);
        folder.make_key()?;
        if self.is_as_packaged() {
            fs::remove_file(&self.config)?;
        }
        draft.write_new(&self.config, 0o644)
    }

    fn is_as_packaged(&self) -> bool {
        self.for_service && fs::read(&self.config).is_ok_and(|it| it == PACKAGED.as_bytes())
    }

    fn folder(&self) -> Result<PathBuf> {
        let file = std::path::absolute(&self.config)?;
        file.parent().map(PathBuf::from).context("--config must name a file")
    }
}
