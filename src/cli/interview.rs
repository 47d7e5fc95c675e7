//! Questions on the terminal, and the configuration that their answers make.

use std::{
    collections::BTreeMap,
    fs::{self, DirBuilder, Permissions},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, PermissionsExt},
    path::Path,
};

use anyhow::{Context, Result};
use console::Term;
use rustyline::DefaultEditor;
use tempfile::NamedTempFile;
use tokio::runtime::Runtime;

use crate::config::{ConfigError, Secret, Settings};

pub struct Interview {
    editor: DefaultEditor,
    /// For trying out an answer.
    pub threads: Runtime,
}

impl Interview {
    pub fn begin() -> Result<Self> {
        Ok(Self { editor: DefaultEditor::new()?, threads: super::threads::start()? })
    }

    pub fn ask<T>(
        &mut self,
        question: &str,
        usual: &str,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T> {
        loop {
            let hint = if usual.is_empty() { String::new() } else { format!(" [{usual}]") };
            let answer = self.editor.readline(&format!("{question}{hint}: "))?;
            match read(Some(answer.trim()).filter(|answer| !answer.is_empty()).unwrap_or(usual)) {
                Ok(value) => return Ok(value),
                Err(problem) => writeln!(io::stdout(), "  {problem}")?,
            }
        }
    }

    /// The first is the usual one, and a beginning does for each.
    pub fn choose<const N: usize>(
        &mut self,
        question: &str,
        all: [&'static str; N],
    ) -> Result<&'static str> {
        let listed = all.join(", ");
        self.ask(&format!("{question} ({listed})"), all[0], |answer| {
            let meant = all.into_iter().find(|it| it.starts_with(&answer.to_lowercase()));
            meant.ok_or_else(|| format!("answer one of: {listed}"))
        })
    }

    /// After an answer has failed its try, perhaps only because the network is down.
    pub fn keeps_it(&mut self) -> Result<bool> {
        Ok(self.choose("Try again, or keep it as it is?", ["again", "keep"])? == "keep")
    }

    /// `None` for an empty answer.
    pub fn ask_secret(&mut self, question: &str) -> Result<Option<Secret>> {
        let terminal = [Term::stderr(), Term::stdout()].into_iter().find(Term::is_term);
        let terminal = terminal.context("there is no terminal to ask on")?;
        terminal.write_str(&format!("{question} (it will not show): "))?;
        let secret =
            Secret::from(terminal.read_secure_line()?.trim().trim_matches(['"', '\'']).to_owned());
        Ok(Some(secret).filter(|it| !it.expose().is_empty()))
    }
}

/// The commented example, with answers filled in. Each secret goes in a file of its own.
#[derive(Clone)]
pub struct Draft {
    text: String,
    /// By the file's name, with its section and its key.
    secrets: BTreeMap<&'static str, (&'static str, &'static str, Secret)>,
}

impl Draft {
    pub fn new() -> Self {
        Self {
            text: include_str!("../../config.example.toml").to_owned(),
            secrets: BTreeMap::new(),
        }
    }

    /// Replaces the key's commented line. The keys before any section have none.
    pub fn set(&mut self, section: &str, key: &str, value: impl Into<toml::Value>) {
        let find = |from: usize, text: &str| self.text[from..].find(text).map(|at| from + at);
        if let Some(section) =
            if section.is_empty() { Some(0) } else { find(0, &format!("\n[{section}]")) }
            && let Some(start) = find(section, &format!("\n#{key} = "))
            && let Some(end) = find(start + 1, "\n")
        {
            self.text.replace_range(start + 1..end, &format!("{key} = {}", value.into()));
        }
    }

    pub fn set_secret(
        &mut self,
        section: &'static str,
        key: &'static str,
        file: &'static str,
        secret: Secret,
    ) {
        self.secrets.insert(file, (section, key, secret));
    }

    /// As the bot would have them, with the environment's overrides.
    pub fn settings(&self) -> Result<Settings, ConfigError> {
        let mut whole = self.clone();
        self.secrets.values().for_each(|(section, key, it)| whole.set(section, key, it.expose()));
        Settings::of_draft(&whole.text)
    }

    pub fn write_new(&self, path: &Path, mode: u32) -> Result<()> {
        let write = || {
            let (mut whole, file) = (self.clone(), std::path::absolute(path)?);
            let folder = file.parent().unwrap_or(&file);
            fs::create_dir_all(folder)?;
            for (name, (section, key, secret)) in &self.secrets {
                let secrets = folder.join("secrets");
                DirBuilder::new().recursive(true).mode(0o700).create(&secrets)?;
                let name = save_secret(&secrets, name, secret)?;
                whole.set(section, &format!("{key}_file"), format!("secrets/{name}"));
            }
            let config = private_file(folder, &whole.text)?;
            config.as_file().set_permissions(Permissions::from_mode(mode))?;
            io::Result::Ok(config.persist_noclobber(&file)?)
        };
        write().map(drop).with_context(|| path.display().to_string())
    }
}

/// Returns the file's name. Another secret under the usual one may belong to another bot.
fn save_secret(folder: &Path, usual: &str, secret: &Secret) -> io::Result<String> {
    let (mut name, mut number) = (usual.to_owned(), 1);
    while folder.join(&name).exists() {
        if fs::read_to_string(folder.join(&name)).is_ok_and(|it| Secret::from(it) == *secret) {
            return Ok(name);
        }
        number += 1;
        name = format!("{usual}-{number}");
    }
    private_file(folder, &format!("{}\n", secret.expose()))?
        .persist_noclobber(folder.join(&name))?;
    Ok(name)
}

fn private_file(folder: &Path, text: &str) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all().map(|()| file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_bot_in_the_folder_leaves_the_secrets_of_the_first_alone() {
        let folder = tempfile::tempdir().unwrap();
        let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
        for (file, token) in [("a.toml", "first"), ("b.toml", "second"), ("c.toml", "first")] {
            let mut draft = Draft::new();
            draft.set_secret("telegram", "token", "telegram", Secret::from(token.to_owned()));
            draft.write_new(&folder.path().join(file), 0o600).unwrap();
            let Settings { telegram, .. } = toml::from_str(&read(file)).unwrap();
            assert_eq!(read(telegram.token_file.unwrap().to_str().unwrap()).trim(), token);
        }
        assert_eq!(read("secrets/telegram").trim(), "first");
    }

    #[test]
    fn an_answer_is_set_in_its_own_section() {
        let mut draft = Draft::new();
        draft.set("model", "base_url", "http://127.0.0.1:1/v1");
        draft.set("model", "name", "a \"quoted\" one");
        let Settings { persona, model, .. } = toml::from_str(&draft.text).unwrap();
        assert_eq!((&*persona.name, model.name()), ("Wren", "a \"quoted\" one"));
    }
}
