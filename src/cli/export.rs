//! `betimes export`: a backup, taken from the running bot or from the store itself.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::folders::Whose;
use crate::{
    config::Source,
    memory::{Collected, cypher},
    runtime::control,
    store::{self, Folder, Steadily},
};

#[derive(clap::Args)]
pub struct Options {
    /// Where to write it. Only you can read the file
    file: PathBuf,
    /// Write it unencrypted, in this format [default: a backup, sealed with the store's key]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Every record, which `betimes restore` takes without the key
    Jsonl,
    /// What the playbook's goals have collected, one JSON object a line
    Collected,
    /// Episodes, entities and facts, as a script for Neo4j
    Cypher,
}

pub fn run(source: &Source, Options { file, format }: &Options) -> Result<()> {
    let settings = source.load()?.settings;
    let (folder, place) = (Whose::Bot.folder(&settings), || file.display().to_string());
    if let Ok(target) = file.canonicalize() {
        let needed =
            [Some(folder.key_file.clone()), Some(folder.store_path()), source.file.clone()];
        let mut needed = needed.into_iter().flatten().filter_map(|it| it.canonicalize().ok());
        ensure!(
            !needed.any(|it| target.starts_with(it)),
            "{} is the key, the store or the configuration; name another file",
            place()
        );
    }
    let beside = file.parent().unwrap_or(Path::new("."));
    // An earlier backup is replaced only by a whole one.
    let draft = NamedTempFile::new_in(beside).with_context(place)?;
    let out = Steadily::onto(draft.as_file());
    let records = match format {
        None => {
            let mut sealing = folder.seal_into(out)?;
            let records = export(&folder, &mut sealing, file)?;
            sealing.finish().map(|()| records)
        }
        Some(Format::Jsonl) => Ok(export(&folder, out, file)?),
        Some(part) => {
            let whole = NamedTempFile::new_in(beside).with_context(place)?;
            export(&folder, Steadily::onto(whole.as_file()), file)?;
            match part {
                Format::Cypher => cypher::write(&whole.reopen()?, &settings.persona.name, out),
                _ => write_collected(&whole.reopen()?, out),
            }
        }
    }
    .with_context(place)?;
    draft.as_file().sync_all().with_context(place)?;
    draft.persist(file).with_context(place)?;
    Ok(writeln!(io::stdout(), "Wrote {records} records to {}.", file.display())?)
}

fn write_collected(backup: &File, mut out: impl Write) -> io::Result<usize> {
    let mut records = 0;
    for record in store::records_in::<Collected>(backup)? {
        writeln!(out, "{}", serde_json::to_string(&record?)?)?;
        records += 1;
    }
    out.flush().map(|()| records)
}

/// Every record as JSON Lines, on its way to `file`.
fn export(folder: &Folder, out: impl Write, file: &Path) -> Result<usize> {
    let exported = match control::request_export(folder) {
        Some(bot) => control::receive_export(bot, out),
        None => folder.open_to_read()?.export(out),
    };
    exported.with_context(|| format!("{} was not written", file.display()))
}
