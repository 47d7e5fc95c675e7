//! `betimes check`: everything that can be wrong before the first message, each with its cure.

use anyhow::Result;
use chrono::Utc;

use super::{
    check_tools,
    findings::{hello_prompt, report, timed, try_provider},
    folders::{self, Whose},
    restore,
    run::{self, NO_TOKEN, NOBODY_ADMITTED},
};
use crate::{
    chat::PersonaId,
    config::{Config, ModelSettings, Settings, Source},
    model::{Models, TextKind},
    platform::{self, Fatal, Finding},
    store::{Folder, OpenError, Sign},
    web,
};

#[derive(clap::Args)]
pub struct Options {
    /// Check the files only, and contact nobody
    #[arg(long)]
    offline: bool,
}

pub fn run(source: &Source, options: &Options) -> Result<()> {
    let configs = source.load_all()?;
    let mut problems = report(&files(source, &configs))?;
    #[cfg(feature = "local")]
    let built_in_ready = {
        let findings = built_in(&configs[0].settings.local)?;
        let are_all_fine = findings.iter().all(|it| matches!(it, Finding::Fine(_)));
        problems += report(&findings)?;
        are_all_fine
    };
    #[cfg(not(feature = "local"))]
    let built_in_ready = true;
    if !options.offline {
        let threads = crate::cli::threads::start()?;
        for (place, config) in configs.iter().enumerate() {
            let (settings, mut say) =
                (&config.settings, |it| report(&of(config, it)).map(|it| problems += it));
            for adapter in platform::configured(settings).filter(|_| config.is_host()) {
                say(match adapter {
                    Ok((_, adapter)) => threads.block_on(adapter.check(&settings.groups)),
                    Err(Fatal(problem)) => vec![Finding::Problem(problem)],
                })?;
            }
            // Each call costs something, so a model that several share is tried once.
            let usual =
                |it: &Config| ModelSettings { context_tokens: None, ..it.settings.model.clone() };
            if configs[..place].iter().all(|earlier| usual(earlier) != usual(config)) {
                say(threads
                    .block_on(ask_models(settings, built_in_ready && config.is_default()))?)?;
            }
        }
        problems += report(&Vec::from_iter(super::graph::finding(&configs[0].settings.graph)))?;
        problems += report(&threads.block_on(check_tools::findings(&configs[0].settings)))?;
    }
    match problems {
        0 => Ok(()),
        _ => Err(Fatal("fix what is marked above, then check again".to_owned()).into()),
    }
}

/// Says whose they are, unless they are the default character's.
fn of(config: &Config, mut findings: Vec<Finding>) -> Vec<Finding> {
    for finding in findings.iter_mut().filter(|_| !config.is_default()) {
        let (Finding::Fine(text) | Finding::Warning(text) | Finding::Problem(text)) = finding;
        text.insert_str(0, &format!("[personas.{}] ", config.cast.me));
    }
    findings
}

fn files(source: &Source, configs: &[Config]) -> Vec<Finding> {
    let settings = &configs[0].settings;
    let folder = Whose::Bot.folder(settings);
    let mut findings = vec![Finding::Fine(format!("Configuration: {source}"))];
    findings.extend(configs.iter().flat_map(|it| of(it, character(source, it, &folder))));
    if let Some(address) = settings.web.listen {
        findings.push(Finding::Fine(match web::token(&settings.web, &folder) {
            Ok(token) => format!(
                "Dashboard, and the token for the API: {}",
                web::sign_in_link(address, &token)
            ),
            Err(_) => {
                format!(
                    "Dashboard: http://{address}; check again after the first run for the token"
                )
            }
        }));
    }
    let clash = web::token(&settings.web, &folder).map(|it| web::check_tokens(&settings.web, &it));
    if let Ok(Err(fault)) = clash {
        findings.push(Finding::Problem(fault.to_string()));
    }
    if let Some(code) = &settings.access.owner_code {
        findings.push(Finding::Fine(format!(
            "Owner code, to DM the bot unless it has been used already: {}",
            code.expose()
        )));
    }
    let notes = [
        (!run::has_a_token(configs), NO_TOKEN),
        (settings.access.admits_nobody() && settings.access.owner_code.is_none(), NOBODY_ADMITTED),
        (
            !settings.has_model(),
            "Neither [model] nor local.chat is set, so it speaks in fixed phrases only",
        ),
    ];
    findings.extend(
        notes
            .iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, note)| Finding::Warning(note.to_string())),
    );
    let strays = run::unreached(configs).chain(folders::left_behind(&folder, &configs[0]));
    findings.extend(strays.map(Finding::Warning));
    findings
}

fn character(
    source: &Source,
    Config { settings, cast, .. }: &Config,
    main: &Folder,
) -> Vec<Finding> {
    let (persona, folder) = (&settings.persona, main.of_persona(&cast.me));
    let local = crate::chat::Zone::Named(persona.timezone).local(Utc::now()).format("%A %H:%M");
    let mut findings = vec![
        Finding::Fine(format!("For {} it is {local} ({})", persona.name, persona.timezone.name())),
        store(source, &cast.me, &folder),
    ];
    if let Some(backup) = folder.latest_backup() {
        findings.push(Finding::Fine(format!("Latest automatic backup: {}", backup.display())));
    }
    findings
}

fn store(source: &Source, who: &PersonaId, folder: &Folder) -> Finding {
    let data_dir = folder.data_dir.display();
    let state = match folder.open_to_read() {
        Ok(_) => "every record is whole",
        Err(OpenError::InUse(_)) => "the running bot checks its records at each backup",
        Err(OpenError::NoStore(_)) => {
            return Finding::Fine(format!(
                "Store: none yet; the first run makes one in {data_dir}"
            ));
        }
        Err(fault) if Sign::behind(&fault).is_some() => {
            return Finding::Problem(format!(
                "{fault}\n{}",
                restore::advice(source, Whose::Bot, who)
            ));
        }
        Err(fault) => return Finding::Problem(fault.to_string()),
    };
    Finding::Fine(format!("Store: in {data_dir}, and the key fits; {state}"))
}

#[cfg(feature = "local")]
fn built_in(settings: &crate::config::LocalSettings) -> Result<Vec<Finding>> {
    let finding = |choice: betimes_inference::Choice| {
        let name = format!("local.{}: {}", choice.role.name(), choice.source);
        Ok(match super::models::library(settings)?.is_ready(&choice) {
            true => Finding::Fine(format!("{name} is on disk")),
            false => Finding::Warning(format!(
                "{name} is not on disk; `betimes models pull` or the first run fetches it"
            )),
        })
    };
    crate::model::local::choices(settings).into_iter().map(finding).collect()
}

/// A check downloads nothing, so the built-in models are tried only if they are all there.
async fn ask_models(settings: &Settings, with_built_in: bool) -> Result<Vec<Finding>> {
    let local = if with_built_in { settings.local.clone() } else { Default::default() };
    let (models, mut findings) =
        (Models::new(&Settings { local, ..settings.clone() })?, Vec::new());
    let prompt = hello_prompt();
    let hello = &["Hello".to_owned()];
    findings.extend(try_provider(&models, &settings.model).await);
    findings.extend(super::check_fallbacks::ask_each(&settings.model, &prompt).await?);
    if let Some(chat) = &models.built_in {
        findings.push(timed("Built-in model", "", chat.ask(&prompt, Vec::new(), &|_| ())).await);
    }
    if let Some(speaker) = &models.speaker {
        findings.push(match speaker.speak("Hello there.").await {
            Ok(recording) => Finding::Fine(format!("Speech: it made {recording:?}")),
            Err(failure) => Finding::Problem(format!("Speech: {failure}")),
        });
    }
    if let Some(embedder) = &models.embedder {
        findings.push(timed("Embeddings", "", embedder.embed(hello, TextKind::Query)).await);
    }
    if let Some(reranker) = &models.reranker {
        findings.push(timed("Reranker", "", reranker.score("Hi", hello)).await);
    }
    Ok(findings)
}
