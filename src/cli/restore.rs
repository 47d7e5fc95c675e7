//! `betimes restore`: a backup into an empty data folder, or in place of a damaged store.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use chrono::Utc;

use super::folders::Whose;
use crate::{
    config::Source,
    mind::{Mind, admin},
    store::{Folder, Restoration, Restored},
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
}

pub fn run(source: &Source, Options { file, old_key, chat }: &Options) -> Result<()> {
    let config = Arc::new(source.load()?);
    let folder = if *chat { Whose::Chat } else { Whose::Bot }.folder(&config.settings);
    let restoration = Restoration {
        folder: &folder,
        old_key: old_key.as_deref(),
        erase: &mut |store, person| {
            // The actions only tell indexes and workers, and there are none.
            let mut mind = Mind::new(config.clone(), rand::random());
            mind.carry_out(store, Utc::now(), move |cx| admin::erase_person(cx, person))?;
            while mind.carry_out(store, Utc::now(), admin::go_on_erasing)?.0 == Some(true) {}
            Ok(())
        },
    };
    let restored = match file {
        Some(file) => restoration.of_file(file),
        None => restoration.of_the_latest(),
    }?;
    Ok(report(&restored, &folder)?)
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
pub(super) fn advice(source: &Source, whose: Whose) -> String {
    let Ok(folder) = source.load().map(|config| whose.folder(&config.settings)) else {
        return "`betimes restore` puts the latest automatic backup in its place.".to_owned();
    };
    let config = source.file.as_deref().map(|file| format!(" --config {}", quoted(file)));
    let flag = if whose == Whose::Chat { " --chat" } else { "" };
    let command = format!("betimes restore{flag}{}", config.unwrap_or_default());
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
