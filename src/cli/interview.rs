//! Questions on the terminal, and the configuration that their answers make.

use std::{
    fs::OpenOptions,
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

use anyhow::{Context, Result};
use rustyline::DefaultEditor;

use crate::config::{Address, Provider};

/// Its address, and its usual model if it has one.
pub fn provider(answer: &str) -> Result<(String, &'static str), String> {
    match Provider::ALL.iter().find(|it| it.name.eq_ignore_ascii_case(answer)) {
        Some(provider) => Ok((provider.url.to_owned(), provider.model)),
        None => Ok((Address::try_from(answer.to_owned())?.as_str().to_owned(), "")),
    }
}

pub fn ask<T>(
    editor: &mut DefaultEditor,
    question: &str,
    usual: &str,
    read: impl Fn(&str) -> Result<T, String>,
) -> Result<T> {
    loop {
        let answer = editor.readline(&format!("{question} [{usual}]: "))?;
        match read(Some(answer.trim()).filter(|answer| !answer.is_empty()).unwrap_or(usual)) {
            Ok(value) => return Ok(value),
            Err(problem) => writeln!(io::stdout(), "  {problem}")?,
        }
    }
}

/// The commented example, with answers filled in.
pub struct Draft(String);

impl Draft {
    pub fn new() -> Self {
        Self(include_str!("../../config.example.toml").to_owned())
    }

    pub fn ask_for_model(
        &mut self,
        editor: &mut DefaultEditor,
        (url, usual): (String, &str),
    ) -> Result<()> {
        let named = |it: &str| {
            if it.is_empty() { Err("a name is needed".to_owned()) } else { Ok(it.to_owned()) }
        };
        self.set("model", "base_url", &url);
        self.set("model", "name", &ask(editor, "Model name", usual, named)?);
        Ok(())
    }

    /// It will hold tokens, so only its owner can read it.
    pub fn write_new(&self, path: &Path) -> Result<()> {
        let file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(path);
        file.and_then(|mut file| file.write_all(self.0.as_bytes()))
            .with_context(|| path.display().to_string())
    }

    /// Replaces the key's commented line.
    pub fn set(&mut self, section: &str, key: &str, value: &str) {
        let find = |from: usize, text: &str| self.0[from..].find(text).map(|at| from + at);
        if let Some(section) = find(0, &format!("\n[{section}]"))
            && let Some(start) = find(section, &format!("\n#{key} = "))
            && let Some(end) = find(start + 1, "\n")
        {
            self.0.replace_range(start + 1..end, &format!("{key} = {}", toml::Value::from(value)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Settings;

    #[test]
    fn an_answer_is_set_in_its_own_section() {
        let mut draft = Draft::new();
        draft.set("model", "base_url", "http://127.0.0.1:1/v1");
        draft.set("model", "name", "a \"quoted\" one");
        let Settings { persona, model, .. } = toml::from_str(&draft.0).unwrap();
        assert_eq!((&*persona.name, model.name()), ("Wren", "a \"quoted\" one"));
    }
}
