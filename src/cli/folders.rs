//! Where the stores lie.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{
    chat::PersonaId,
    config::{Config, ConfigError, Settings},
    runtime::blame,
    store::{Folder, Store},
};

/// Each has a store of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Whose {
    Bot,
    Chat,
}

impl Whose {
    /// That of the default character, which holds those of the others.
    pub fn folder(self, settings: &Settings) -> Folder {
        let data_dir = match self {
            Self::Bot => settings.data_dir.clone(),
            Self::Chat => settings.data_dir.join("chat"),
        };
        Folder { data_dir, key_file: settings.key_file.clone() }
    }
}

pub fn open_or_create(main: &Folder, who: &PersonaId) -> Result<Store> {
    main.of_persona(who).open_or_create().map_err(|fault| blame(who, fault))
}

/// Those who have a store, and have left the configuration.
pub fn without_a_character(main: &Folder, config: &Config) -> Vec<PersonaId> {
    main.personas().into_iter().filter(|id| config.cast.get(id).is_none()).collect()
}

/// A line on each of them.
pub fn left_behind(main: &Folder, config: &Config) -> impl Iterator<Item = String> {
    let first = match config.settings.graph.url {
        Some(_) => "run `betimes graph sync`, which removes its copy in Neo4j, and ",
        None => "",
    };
    without_a_character(main, config).into_iter().map(move |id| {
        let folder = main.of_persona(&id).data_dir;
        format!(
            "{} belongs to no character, so /forget does not reach it; {first}delete it, or add [personas.{id}] again",
            folder.display()
        )
    })
}

/// By key or name. A store whose character has left the configuration goes by its key.
pub fn persona_named(main: &Folder, config: &Config, meant: &str) -> Result<PersonaId> {
    let left_behind = main.personas().into_iter().find(|id| id.0.eq_ignore_ascii_case(meant));
    let id = left_behind.map_or_else(|| config.character(meant).map(|it| it.id.clone()), Ok);
    Ok(id.map_err(|unknown| ConfigError::new("--persona", unknown))?)
}

/// A character's file beside the default one's: `all.backup` and `all.vlad.backup`.
pub fn file_of(who: &PersonaId, main: &Path) -> PathBuf {
    match main.extension() {
        _ if *who == PersonaId::default() => main.to_owned(),
        Some(kind) => main.with_extension(&who.0).with_added_extension(kind),
        None => main.with_added_extension(&who.0),
    }
}

/// Whether it is named as an export of that character is, or lies among its automatic backups.
pub fn may_be_of(who: &PersonaId, file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let backups = Path::new("personas").join(&who.0).join("backups");
    name.split('.').skip(1).any(|part| part == who.0)
        || file.parent().is_some_and(|folder| folder.ends_with(backups))
}
