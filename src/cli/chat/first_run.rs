//! The one question that a newcomer is asked: which model to talk with.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use betimes_inference::{Choice, Offer, Role, gigabytes};
use serde::{Deserialize, Serialize};

use crate::{
    cli::{
        interview::{Draft, Interview},
        models::library,
        providers::{self, Server},
    },
    config::{Config, LocalModel, Settings, Source},
    model::local,
    store::{Store, record},
};

/// A terminal has no voice notes.
const ROLES: [Role; 3] = [Role::Chat, Role::Embeddings, Role::Reranker];

/// It is the chat's own, so that the bot never downloads or loads anything because of it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Answer {
    BuiltIn,
    Provider,
    NoModel,
}

record!(Answer as "model_answer");

pub fn choose_model(
    source: &Source,
    configs: &mut Vec<Config>,
    store: &mut Store,
    is_told_local: bool,
) -> Result<()> {
    let settings = &configs[0].settings;
    if settings.has_model() && !is_told_local {
        return Ok(());
    }
    let answer = match remembered(settings, store)? {
        _ if is_told_local => Answer::BuiltIn,
        Some(answer) => answer,
        None if io::stdin().is_terminal() && io::stdout().is_terminal() => {
            ask_which(source, settings)?
        }
        None => return Ok(()),
    };
    store.put(&answer)?;
    store.commit()?;
    match answer {
        Answer::BuiltIn => {
            configs.iter_mut().for_each(|it| take_built_in(&mut it.settings, is_told_local))
        }
        Answer::Provider => *configs = Source::find(source.file.clone()).load_all()?,
        Answer::NoModel => {}
    }
    Ok(())
}

/// If the model is gone, or never came, they are asked again before gigabytes are fetched.
fn remembered(settings: &Settings, store: &Store) -> Result<Option<Answer>> {
    let answer = store.get::<Answer>(())?;
    let is_gone = answer == Some(Answer::BuiltIn)
        && !library(&settings.local)?.is_ready(&Choice::default_for(Role::Chat));
    Ok(answer.filter(|_| !is_gone))
}

/// Where `[local]` names a chat model, what it leaves out is meant to be absent.
fn take_built_in(Settings { model, local, .. }: &mut Settings, leaves_servers_out: bool) {
    if leaves_servers_out {
        (model.speech, model.voice, model.speech_url, model.speech_key) = Default::default();
        (model.base_url, model.api_key, model.embeddings, model.transcription) = Default::default();
    }
    if local.chat.is_none() {
        local.chat = Some(LocalModel::Default);
        local.reranker.get_or_insert(LocalModel::Default);
        if model.embeddings.is_none() {
            local.embeddings.get_or_insert(LocalModel::Default);
        }
    }
}

fn ask_which(source: &Source, settings: &Settings) -> Result<Answer> {
    let offers = ROLES.map(Offer::of);
    let total = |bytes: fn(&Offer) -> u64| gigabytes(offers.iter().map(bytes).sum());
    let mut out = io::stdout();
    writeln!(
        out,
        "To converse, {} needs a language model. These run here, free, and nothing you say leaves this machine:\n",
        settings.persona.name
    )?;
    for Offer { repository, licence, download, .. } in &offers {
        writeln!(out, "  {:>6}  {repository} ({licence})", gigabytes(*download))?;
    }
    writeln!(
        out,
        "\nThat is {} to download from Hugging Face. They then take {} in {}, and up to {} of memory.\n",
        total(|it| it.download),
        total(|it| it.disk),
        local::dir(&settings.local)?.display(),
        total(|it| it.memory),
    )?;
    let read = |it: &str| match &*it.to_lowercase() {
        "y" | "yes" | "built-in" | "local" => Ok(Answer::BuiltIn),
        "p" | "provider" => Ok(Answer::Provider),
        "n" | "no" | "none" => Ok(Answer::NoModel),
        _ => Err("answer yes, provider or none".to_owned()),
    };
    let interview = &mut Interview::begin()?;
    let answer = interview
        .ask("Use the built-in models? (yes, provider, none)", "yes", read)
        .context("nothing was chosen")?;
    match (answer, &source.file) {
        (Answer::Provider, None) => set_up_provider(interview)?,
        (Answer::Provider, Some(file)) => {
            anyhow::bail!(
                "set model.base_url, model.name and model.api_key in {}, then start again",
                file.display()
            );
        }
        (Answer::NoModel, _) => writeln!(out, "`betimes chat --local` takes them later.")?,
        (Answer::BuiltIn, _) => {}
    }
    Ok(answer)
}

fn set_up_provider(interview: &mut Interview) -> Result<()> {
    let (mut draft, path) = (Draft::new(), Source::of_user());
    let question = format!("Provider ({}, or a URL)", providers::names());
    while !interview.ask(&question, "ollama", Server::named)?.set_up(interview, &mut draft)? {}
    draft.write_new(&path, 0o600)?;
    Ok(writeln!(io::stdout(), "Wrote {}.", path.display())?)
}
