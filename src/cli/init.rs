//! `betimes init`: the commented example, with the operator's answers filled in.

use std::{
    io::{self, IsTerminal, Write},
    path::PathBuf,
};

use anyhow::{Context, Result};
use rustyline::DefaultEditor;

use super::interview::{Draft, ask, provider};
use crate::{
    chat::{Language, Tz},
    config::{ConfigError, FILE_NAME, host_zone},
};

pub fn run(path: Option<PathBuf>) -> Result<()> {
    let option = path.as_ref().map(|it| format!(" --config {}", it.display())).unwrap_or_default();
    let path = path.unwrap_or(FILE_NAME.into());
    if path.exists() {
        return Err(
            ConfigError::new(path.display(), "it already exists, and is left as it is").into()
        );
    }
    let mut draft = Draft::new();
    if io::stdin().is_terminal() {
        interview(&mut DefaultEditor::new()?, &mut draft).context("nothing was written")?;
    }
    draft.write_new(&path)?;
    Ok(writeln!(
        io::stdout(),
        "Wrote {}. Put your token and any API key in it, then run `betimes check{option}`.",
        path.display()
    )?)
}

fn interview(editor: &mut DefaultEditor, draft: &mut Draft) -> Result<()> {
    let language = ask(editor, "Language (en, zh, es, fr, de, pt)", "en", str::parse::<Language>)?;
    draft.set("persona", "language", language.code());
    let zone = ask(editor, "The companion's time zone", host_zone().name(), str::parse::<Tz>)?;
    draft.set("persona", "timezone", zone.name());
    let platforms = ask(editor, "Platform (discord, telegram, both)", "discord", |it| match &*it
        .to_lowercase()
    {
        "discord" => Ok(vec!["discord"]),
        "telegram" => Ok(vec!["telegram"]),
        "both" => Ok(vec!["discord", "telegram"]),
        _ => Err("answer discord, telegram or both".to_owned()),
    })?;
    platforms.iter().for_each(|platform| draft.set(platform, "token", ""));
    let question = "Model (none, built-in, ollama, openai, openrouter, deepseek, or a URL)";
    let source = |it: &str| match &*it.to_lowercase() {
        "none" => Ok(ModelSource::None),
        "built-in" | "builtin" | "local" => Ok(ModelSource::BuiltIn),
        _ => provider(it).map(ModelSource::Provider),
    };
    match ask(editor, question, "none", source)? {
        ModelSource::None => {}
        ModelSource::BuiltIn => {
            ["chat", "embeddings", "reranker", "transcription"]
                .iter()
                .for_each(|key| draft.set("local", key, "default"));
        }
        ModelSource::Provider(provider) => {
            draft.ask_for_model(editor, provider)?;
            draft.set("model", "api_key", "");
        }
    }
    Ok(())
}

enum ModelSource {
    None,
    BuiltIn,
    Provider((String, &'static str)),
}
