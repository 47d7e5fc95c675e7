//! `betimes check`: everything that can be wrong before the first message, each with its cure.

use super::folders::Whose;
use std::{
    io::{self, Write},
    time::Instant,
};

use anyhow::Result;
use chrono::Utc;

use super::{
    restore,
    run::{NO_TOKEN, NOBODY_ADMITTED},
};
use crate::{
    chat::{Prompt, Task},
    config::{ModelSettings, Settings, Source},
    model::{Chat, Embedder, Models},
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
    let settings = source.load()?.settings;
    let mut problems = report(files(source, &settings))?;
    if !options.offline {
        let threads = super::async_runtime()?;
        for adapter in platform::configured(&settings) {
            problems += report(match adapter {
                Ok((_, adapter)) => threads.block_on(adapter.check(&settings.groups)),
                Err(Fatal(problem)) => vec![Finding::Problem(problem)],
            })?;
        }
        let models = Models::new(&settings.model)?;
        if let Some(chat) = models.chat {
            problems += report(vec![threads.block_on(model(&*chat, &settings.model))])?;
        }
        if let Some(embedder) = models.embedder {
            problems += report(vec![threads.block_on(embeddings(&*embedder))])?;
        }
    }
    match problems {
        0 => Ok(()),
        _ => Err(Fatal("fix what is marked above, then check again".to_owned()).into()),
    }
}

/// Returns the number of problems.
fn report(findings: Vec<Finding>) -> io::Result<usize> {
    for finding in &findings {
        let (mark, text) = match finding {
            Finding::Fine(text) => ("ok", text),
            Finding::Warning(text) => ("note", text),
            Finding::Problem(text) => ("FIX", text),
        };
        writeln!(io::stdout(), "{mark:<5}{text}")?;
    }
    Ok(findings.iter().filter(|finding| matches!(finding, Finding::Problem(_))).count())
}

fn files(source: &Source, settings: &Settings) -> Vec<Finding> {
    let persona = &settings.persona;
    let local = crate::chat::Zone::Named(persona.timezone).local(Utc::now()).format("%A %H:%M");
    let folder = Whose::Bot.folder(settings);
    let mut findings = vec![
        Finding::Fine(format!("Configuration: {source}")),
        Finding::Fine(format!("For {} it is {local} ({})", persona.name, persona.timezone.name())),
        store(source, &folder),
    ];
    if let Some(backup) = folder.latest_backup() {
        findings.push(Finding::Fine(format!("Latest automatic backup: {}", backup.display())));
    }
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
    let notes = [
        (settings.discord.token.is_none() && settings.telegram.token.is_none(), NO_TOKEN),
        (settings.access.admits_nobody(), NOBODY_ADMITTED),
        (!settings.model.is_configured(), "[model] is not set, so it speaks in fixed phrases only"),
    ];
    findings.extend(
        notes
            .iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, note)| Finding::Warning(note.to_string())),
    );
    findings
}

fn store(source: &Source, folder: &Folder) -> Finding {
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
            return Finding::Problem(format!("{fault}\n{}", restore::advice(source, Whose::Bot)));
        }
        Err(fault) => return Finding::Problem(fault.to_string()),
    };
    Finding::Fine(format!("Store: in {data_dir}, and the key fits; {state}"))
}

async fn model(chat: &dyn Chat, settings: &ModelSettings) -> Finding {
    let prompt = Prompt::single(Task::Message, "Answer in one word.".into(), "Hello".into());
    let began = Instant::now();
    match chat.ask(&prompt, Vec::new()).await {
        Ok(_) => {
            Finding::Fine(format!("Model: {} answered in {:.1?}", settings.name(), began.elapsed()))
        }
        Err(failure) => Finding::Problem(format!("Model: {failure}")),
    }
}

async fn embeddings(embedder: &dyn Embedder) -> Finding {
    let began = Instant::now();
    match embedder.embed(&["Hello".to_owned()]).await {
        Ok(_) => Finding::Fine(format!("Embeddings: answered in {:.1?}", began.elapsed())),
        Err(failure) => Finding::Problem(format!("Embeddings: {failure}")),
    }
}
