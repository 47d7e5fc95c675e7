//! `betimes restore`: a backup into an empty data folder, or in place of a damaged store.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use chrono::Utc;

use super::folders::{self, Whose};
use crate::{
    chat::PersonaId,
    config::{Character, Config, ConfigError, Source},
    mind::{Mind, admin},
    runtime::blame,
    store::{Folder, OpenError, Restoration, Restored},
};

#[derive(clap::Args)]
pub struct Options {
    /// What `betimes export` wrote [default: the latest automatic backup]
    file: Option<PathBuf>,
    /// The key that the backup was sealed with, if the new store is to have another
    #[arg(long, value_name = "FILE")]
    old_key: Option<PathBuf>,
    /// Restore the store of `betimes chat`, and not the bot's
    #[arg(long)]
    chat: bool,
    /// Only this character, from FILE itself [default: each that has no whole store]
    #[arg(long, value_name = "NAME")]
    persona: Option<String>,
}

pub fn run(source: &Source, options: &Options) -> Result<()> {
    let Options { file, old_key, chat, persona } = options;
    let configs = Vec::from_iter(source.load_all()?.into_iter().map(Arc::new));
    let main = if *chat { Whose::Chat } else { Whose::Bot }.folder(&configs[0].settings);
    main.can_take_a_new_store()?;
    let wanted = match persona {
        Some(meant) => vec![(folders::persona_named(&main, &configs[0], meant)?, file.clone())],
        None => all_that_have_a_backup(&main, &configs[0], file.as_deref())?,
    };
    let (mut faults, mut whole) = (Vec::new(), Vec::new());
    for (id, file) in &wanted {
        let config = configs.iter().find(|it| it.cast.me == *id).unwrap_or(&configs[0]);
        let folder = main.of_persona(id);
        match restore(config, &folder, file.as_deref(), old_key.as_deref()) {
            Ok(restored) => report(&restored, &folder)?,
            Err(OpenError::Occupied(store)) => whole.push(store),
            Err(fault) => faults.push(blame(id, fault)),
        }
    }
    if let Some(store) = whole.first().filter(|_| whole.len() == wanted.len()) {
        return Err(OpenError::Occupied(store.clone()).into());
    }
    for store in whole {
        writeln!(io::stdout(), "Left {} as it is, since it shows no damage.", store.display())?;
    }
    super::fail_with_all(faults)
}

/// Each with its file, unless it is to have its latest automatic backup.
fn all_that_have_a_backup(
    main: &Folder,
    config: &Config,
    file: Option<&Path>,
) -> Result<Vec<(PersonaId, Option<PathBuf>)>> {
    let mut all = vec![(PersonaId::default(), file.map(Path::to_owned))];
    let Some(file) = file else {
        all.extend(main.personas().into_iter().map(|id| (id, None)));
        return Ok(all);
    };
    for Character { id, name, .. } in config.cast.characters.iter().skip(1) {
        // A backup does not say whose it is, and this one would become the default one's memory.
        if folders::may_be_of(id, file) {
            let problem = format!("it looks like {name}'s; say whose it is, as in --persona={id}");
            return Err(ConfigError::new(file.display(), problem).into());
        }
        match folders::file_of(id, file) {
            own if own.exists() => all.push((id.clone(), Some(own))),
            own => {
                writeln!(io::stdout(), "There is no {}, so {name} is not restored.", own.display())?
            }
        }
    }
    Ok(all)
}

fn restore(
    config: &Arc<Config>,
    folder: &Folder,
    file: Option<&Path>,
    old_key: Option<&Path>,
) -> Result<Restored, OpenError> {
    let restoration = Restoration {
        folder,
        old_key,
        erase: &mut |store, person| {
            // The actions only tell indexes and workers, and there are none.
            let mut mind = Mind::new(config.clone(), rand::random());
            mind.carry_out(store, Utc::now(), move |cx| admin::erase_person(cx, person))?;
            while mind.carry_out(store, Utc::now(), admin::go_on_erasing)?.0 == Some(true) {}
            Ok(())
        },
    };
    match file {
        Some(file) => restoration.of_file(file),
        None => restoration.of_the_latest(),
    }
}

fn report(restored: &Restored, folder: &Folder) -> io::Result<()> {
    let (Restored { from, records, erased_again, passed_over, aside }, out) =
        (restored, &mut io::stdout());
    for backup in passed_over {
        writeln!(out, "Passed over {}, which is damaged.", backup.display())?;
    }
    let (into, from) = (folder.data_dir.display(), from.display());
    writeln!(out, "Restored {records} records into {into}, from {from}.")?;
    if *erased_again > 0 {
        writeln!(out, "People who were erased after that backup, and now again: {erased_again}.")?;
    }
    if let Some(aside) = aside {
        writeln!(
            out,
            "What was there before is in {}. It is deleted after the next erasure, or in 7 days.",
            aside.display()
        )?;
    }
    Ok(())
}

/// What to do about a damaged store.
pub(super) fn advice(source: &Source, whose: Whose, who: &PersonaId) -> String {
    let Ok(folder) = source.load().map(|config| whose.folder(&config.settings).of_persona(who))
    else {
        return "`betimes restore` puts the latest automatic backup in its place.".to_owned();
    };
    let config = source.file.as_deref().map(|file| format!(" --config {}", quoted(file)));
    let flag = if whose == Whose::Chat { " --chat" } else { "" };
    let persona = (*who != PersonaId::default()).then(|| format!(" --persona={who}"));
    let command = format!(
        "betimes restore{flag}{}{}",
        persona.unwrap_or_default(),
        config.unwrap_or_default()
    );
    let Some(backup) = folder.latest_backup() else {
        return format!(
            "{} holds no automatic backup. To restore one that `betimes export` wrote, run\n  {command} FILE",
            folder.data_dir.display()
        );
    };
    let backup = backup.display();
    match folder.has_store() {
        true => format!("To set it aside and restore {backup}, run\n  {command}"),
        false => format!(
            "To start with an empty one, move {} away. To restore {backup}, run\n  {command}",
            folder.backups_path().display()
        ),
    }
}

/// For a shell.
fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    match text.chars().all(|it| it.is_alphanumeric() || "/._-".contains(it)) {
        true => text,
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
