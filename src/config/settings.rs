//! `config.toml` as a whole.

use std::{path::PathBuf, time::Duration};

use serde::Deserialize;
use smart_default::SmartDefault;

use super::{
    Access, AwarenessSettings, BadValue, Deliberation, GraphSettings, Groups, LifeSettings,
    LocalModel, LocalSettings, MemorySettings, ModelSettings, Persona, Personas, PlatformSettings,
    SafetySettings, ToolSettings, WebSettings,
    values::{choice, millis},
};

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[default(dirs::data_dir().unwrap_or_default().join("betimes"))]
    pub data_dir: PathBuf,
    #[default(user_config_dir().join("store.key"))]
    pub key_file: PathBuf,
    pub words_dir: Option<PathBuf>,
    pub persona: Persona,
    /// Only the default character's settings hold these.
    pub personas: Personas,
    pub access: Access,
    pub discord: PlatformSettings,
    pub telegram: PlatformSettings,
    pub model: ModelSettings,
    pub local: LocalSettings,
    pub conversation: ConversationSettings,
    pub life: LifeSettings,
    pub groups: Groups,
    pub semantic_deliberation: Deliberation,
    pub safety: SafetySettings,
    pub memory: MemorySettings,
    pub graph: GraphSettings,
    pub awareness: AwarenessSettings,
    pub tools: ToolSettings,
    pub web: WebSettings,
}

pub(super) fn user_config_dir() -> PathBuf {
    dirs::config_dir().unwrap_or_default().join("betimes")
}

impl Settings {
    pub(super) fn validate(&self) -> Result<(), BadValue> {
        self.persona.validate()?;
        self.access.validate()?;
        self.validate_language()?;
        self.life.validate(&self.persona)?;
        self.semantic_deliberation
            .validate(self.has_model())
            .map_err(|bad| bad.within("semantic_deliberation"))?;
        self.safety.validate()?;
        self.awareness.validate()?;
        self.graph.validate().map_err(|bad| bad.within("graph"))?;
        self.tools.validate().map_err(|bad| bad.within("tools"))?;
        let has_words = self.words_dir.as_ref().is_none_or(|folder| folder.is_dir());
        BadValue::unless(has_words, "words_dir", "there is no such folder")?;
        let is_short = self.conversation.debounce <= ConversationSettings::LONGEST_BURST;
        BadValue::unless(is_short, "conversation.debounce_ms", "it must be 8000 or less")?;
        self.local.validate(&self.model).map_err(|bad| bad.within("local"))?;
        self.model.validate().map_err(|bad| bad.within("model"))
    }

    /// Whether anything writes and reads, on a server or built in.
    pub fn has_model(&self) -> bool {
        self.model.is_configured() || self.local.chat.is_some()
    }

    /// The built-in model, unless it is only the fallback.
    pub fn built_in_writer(&self) -> Option<&LocalModel> {
        self.local.chat.as_ref().filter(|_| !self.model.is_configured())
    }

    pub fn writer_name(&self) -> String {
        self.built_in_writer().map_or_else(|| self.model.name().to_owned(), LocalModel::to_string)
    }

    /// It is stored with each vector, so that a change of model shows.
    pub fn embedder_name(&self) -> Option<String> {
        self.model
            .embeddings
            .clone()
            .or_else(|| self.local.embeddings.as_ref().map(LocalModel::to_string))
    }

    pub fn makes_one_call_at_a_time(&self) -> bool {
        self.built_in_writer().is_some() || self.model.concurrency.get() == 1
    }

    /// For a chat in which someone tries it out, and which is never mirrored.
    pub fn answer_at_once(&mut self) {
        self.conversation.debounce = Duration::ZERO;
        self.conversation.typing_pace = false;
        self.life.reply_delay = super::ReplyDelay::None;
        self.graph = Default::default();
        // Its calls are made one after another.
        self.model.concurrency = std::num::NonZeroU32::MIN;
    }

    /// Keeps what only a restart can change as it is in `running`, and says what differed.
    pub(super) fn keep_fixed_keys(&mut self, running: &Self) -> Vec<String> {
        fn keep<T: Clone + PartialEq>(new: &mut T, old: &T) -> bool {
            std::mem::replace(new, old.clone()) != *old
        }
        let differed = [
            ("data_dir", keep(&mut self.data_dir, &running.data_dir)),
            ("key_file", keep(&mut self.key_file, &running.key_file)),
            ("[discord]", keep(&mut self.discord, &running.discord)),
            ("[telegram]", keep(&mut self.telegram, &running.telegram)),
            ("[web]", self.web.keep_fixed_keys(&running.web)),
            ("[graph]", keep(&mut self.graph, &running.graph)),
        ];
        let changes =
            differed.into_iter().filter(|it| it.1).map(|(key, _)| format!("the change to {key}"));
        changes.chain(self.personas.keep_the_cast(&running.personas)).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct ConversationSettings {
    #[serde(rename = "debounce_ms", deserialize_with = "millis")]
    #[default(Duration::from_millis(1500))]
    pub debounce: Duration,
    #[default(true)]
    pub typing_pace: bool,
    #[default(true)]
    pub read: bool,
    #[serde(deserialize_with = "choice")]
    #[default(StyleChoice::Judgement)]
    pub brief_style: StyleChoice,
}

impl ConversationSettings {
    /// However they keep writing, a reply is begun this long after a burst's first message.
    pub const LONGEST_BURST: Duration = Duration::from_secs(8);
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StyleChoice {
    #[serde(alias = "judgment")]
    Judgement,
    Readings,
    /// Each person keeps to one, so that the two can be compared.
    Both,
}
