//! `betimes export`: a backup, taken from the running bot or from the store itself.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::folders::{self, Whose};
use crate::{
    chat::PersonaId,
    config::Source,
    memory::{Collected, graphiti},
    mind::{GlobalState, mirror},
    runtime::{blame, control},
    store::{self, Folder, Steadily},
};

#[derive(clap::Args)]
pub struct Options {
    /// Where to write it. Only you can read the file. Further characters go beside it, as in all.vlad.backup
    file: PathBuf,
    /// Write it unencrypted, in this format [default: a backup, sealed with the store's key]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Only this character, into FILE itself
    #[arg(long, value_name = "NAME")]
    persona: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Every record, which `betimes restore` takes without the key
    Jsonl,
    /// What the playbook's goals have collected, one JSON object a line
    Collected,
    /// Episodes, entities and facts, as a script for Neo4j in Graphiti's schema
    Cypher,
}

pub fn run(source: &Source, Options { file, format, persona }: &Options) -> Result<()> {
    let config = source.load()?;
    let main = Whose::Bot.folder(&config.settings);
    let files = match persona {
        Some(meant) => vec![(folders::persona_named(&main, &config, meant)?, file.clone())],
        None => {
            let all = [PersonaId::default()].into_iter().chain(main.personas());
            all.map(|id| (id.clone(), folders::file_of(&id, file))).collect()
        }
    };
    files.iter().try_for_each(|(_, file)| refuse_if_needed(file, &main, source))?;
    // One store that is damaged must not cost the others their backups.
    let mut faults = Vec::new();
    for (id, file) in &files {
        let name = config.cast.get(id).map_or(&id.0, |it| &it.name);
        match write(&main.of_persona(id), (id, name), file, *format) {
            Ok(records) => {
                writeln!(io::stdout(), "Wrote {records} records to {}.", file.display())?
            }
            Err(fault) => faults.push(blame(id, fault)),
        }
    }
    super::fail_with_all(faults)
}

fn refuse_if_needed(file: &Path, main: &Folder, source: &Source) -> Result<()> {
    let Ok(target) = file.canonicalize() else { return Ok(()) };
    let stores = main.personas().into_iter().map(|id| main.of_persona(&id).store_path());
    let needed =
        stores.chain([main.key_file.clone(), main.store_path()]).chain(source.file.clone());
    ensure!(
        !needed.filter_map(|it| it.canonicalize().ok()).any(|it| target.starts_with(it)),
        "{} is the key, the store or the configuration; name another file",
        file.display()
    );
    Ok(())
}

/// Returns the number of records.
fn write(
    folder: &Folder,
    who: (&PersonaId, &str),
    file: &Path,
    format: Option<Format>,
) -> Result<usize> {
    let place = || file.display().to_string();
    let beside = file.parent().unwrap_or(Path::new("."));
    // An earlier backup is replaced only by a whole one.
    let draft = NamedTempFile::new_in(beside).with_context(place)?;
    let out = Steadily::onto(draft.as_file());
    let records = match format {
        None => {
            let mut sealing = folder.seal_into(out)?;
            let records = export(folder, &mut sealing, file)?;
            sealing.finish().map(|()| records)
        }
        Some(Format::Jsonl) => Ok(export(folder, out, file)?),
        Some(part) => {
            let whole = NamedTempFile::new_in(beside).with_context(place)?;
            export(folder, Steadily::onto(whole.as_file()), file)?;
            match part {
                Format::Cypher => write_cypher(&whole.reopen()?, who, out),
                _ => write_collected(&whole.reopen()?, out),
            }
        }
    }
    .with_context(place)?;
    draft.as_file().sync_all().with_context(place)?;
    draft.persist(file).with_context(place)?;
    Ok(records)
}

fn write_cypher(
    backup: &File,
    (id, name): (&PersonaId, &str),
    out: impl Write,
) -> io::Result<usize> {
    let global = store::records_in::<GlobalState>(backup)?.next().transpose()?.unwrap_or_default();
    graphiti::script::write(backup, &mirror::names(&global, id), name, global.changed, out)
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
