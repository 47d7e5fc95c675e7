//! Everything that the operator can set, and its validation.

mod access;
mod awareness;
mod awareness_words;
mod by_language;
mod card;
mod cast;
mod casting;
#[cfg(test)]
mod casting_tests;
mod character;
mod dashboard_words;
mod deliberation;
mod environment;
mod error;
mod fallbacks;
#[cfg(test)]
mod fallbacks_tests;
mod graph;
mod groups;
mod instruction;
#[cfg(test)]
mod language_tests;
mod languages;
mod life;
mod life_words;
mod load;
mod local;
mod memory;
mod model;
mod persona;
mod personas;
mod phrase;
mod phrases;
mod platforms;
pub mod playbook;
mod providers;
mod reading_words;
mod safety;
mod secret_sources;
mod secrets;
mod settings;
mod shared_words;
mod snapshot;
mod speech;
mod stickers;
#[cfg(test)]
mod tests;
mod text;
mod tools;
mod values;
mod web;
mod word_files;
mod words;
mod written;

use std::sync::Arc;

pub use access::{Access, AllowList};
pub use awareness::{AwarenessSettings, MonitorMode, MonitorName, Rule, SignalKind};
pub use awareness_words::{AwarenessWords, Particulars, Pattern, Usage};
pub use card::{Card, Occasion, Recent, Share, Standing};
pub use cast::{Cast, Character};
pub use dashboard_words::DashboardWords;
pub use deliberation::Deliberation;
pub use error::ConfigError;
pub use fallbacks::{FallbackSettings, ModelServer, ServerOrigin};
pub use graph::GraphSettings;
pub use groups::{AdminRight, Groups, RespondTo};
pub use instruction::Instruction;
pub use life::{Category, LifeSettings, Portrait, Pursuit, ReplyDelay, Routine, Sleep, Traits};
pub use life_words::{LifeWords, Pastime, Sociability, Wording};
pub use load::{FILE_NAME, Source};
pub use local::{LocalModel, LocalSettings};
pub use memory::MemorySettings;
pub use model::ModelSettings;
pub use persona::Persona;
pub use personas::Personas;
pub use phrase::Phrase;
pub use phrases::Phrases;
pub use platforms::PlatformSettings;
pub use playbook::{BriefStyle, BriefWords, Playbook};
pub use providers::Provider;
pub use reading_words::{Gloss, Hint, ReadingWords, Tag};
pub use safety::SafetySettings;
pub use secrets::{Address, Secret};
pub use settings::{ConversationSettings, Settings, StyleChoice};
pub use shared_words::SharedWords;
pub use snapshot::Snapshot;
pub use stickers::Sticker;
pub use tools::{McpServer, ToolSettings};
pub use values::host_zone;
pub use web::{AgentWords, Grant, ScopeRule, TokenSettings, WebSettings};

pub use crate::language::{BadValue, Cue, SearchWords, Sign};

/// One character's settings, and the words that they point to.
#[derive(derive_more::Deref)]
pub struct Config {
    pub settings: Settings,
    pub phrases: Phrases,
    pub playbook: Arc<Playbook>,
    pub card: Option<Arc<Card>>,
    pub cast: Cast,
    #[deref(forward)]
    words: Arc<SharedWords>,
}
