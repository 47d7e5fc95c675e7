//! The `[local]` section: models that run inside the binary.

use std::{
    env, fmt,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use chrono::Duration;
use regex::Regex;
use serde::Deserialize;
use smart_default::SmartDefault;

use super::{BadValue, ModelSettings, values::span};

const MOST_THREADS: u16 = 256;

/// Also as a browser's address bar has it.
static REPOSITORY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u) ^ (?: (?:https?://)? (?:huggingface|hf)\.co/ )?
        (?<name> \w[\w.-]* / \w[\w.-]* ) (?: (?:@|/tree/) (?<revision> \w[\w.-]* ) )? /? $";
    Regex::new(pattern).expect("the pattern is fixed")
});

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct LocalSettings {
    pub chat: Option<LocalModel>,
    pub embeddings: Option<LocalModel>,
    pub reranker: Option<LocalModel>,
    pub transcription: Option<LocalModel>,
    /// After loading, also a service's own. Otherwise it is the hub's usual cache.
    pub dir: Option<PathBuf>,
    /// 0 for all cores.
    pub threads: u16,
    #[serde(deserialize_with = "span")]
    #[default(Duration::minutes(30))]
    pub unload_after: Duration,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum LocalModel {
    Default,
    Hub { repository: String, revision: Option<String> },
    Path(PathBuf),
}

impl TryFrom<String> for LocalModel {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let text = text.trim();
        Ok(match REPOSITORY.captures(text).filter(|_| !text.ends_with(".gguf")) {
            Some(found) => Self::Hub {
                repository: found["name"].to_owned(),
                revision: found.name("revision").map(|it| it.as_str().to_owned()),
            },
            None if text.eq_ignore_ascii_case("default") => Self::Default,
            None if text.is_empty() || text.contains("://") => return Err(FORMS),
            None => Self::Path(text.into()),
        })
    }
}

const FORMS: &str = "write \"default\", a repository such as \"owner/name\", or a file or folder; for none, leave the key out";

impl fmt::Display for LocalModel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Default => f.write_str("built-in"),
            Self::Hub { repository, revision: None } => f.write_str(repository),
            Self::Hub { repository, revision: Some(revision) } => {
                write!(f, "{repository}@{revision}")
            }
            Self::Path(path) => path.display().fmt(f),
        }
    }
}

impl LocalSettings {
    fn models(&self) -> [(&'static str, &Option<LocalModel>); 4] {
        [
            ("chat", &self.chat),
            ("embeddings", &self.embeddings),
            ("reranker", &self.reranker),
            ("transcription", &self.transcription),
        ]
    }

    pub(super) fn make_paths_absolute(
        &mut self,
        data_dir: &Path,
        full_path: impl Fn(&Path) -> PathBuf,
    ) {
        let Self { chat, embeddings, reranker, transcription, dir, .. } = self;
        for model in [chat, embeddings, reranker, transcription].into_iter().flatten() {
            match model {
                LocalModel::Path(path) => *path = full_path(path),
                LocalModel::Hub { repository, revision: None }
                    if full_path(repository.as_ref()).exists() =>
                {
                    *model = LocalModel::Path(full_path(repository.as_ref()));
                }
                _ => {}
            }
        }
        // Root's `models pull` lacks systemd's variable, and must fill the same folder.
        let is_a_service =
            env::var_os("STATE_DIRECTORY").is_some() || data_dir.starts_with("/var/lib/betimes");
        *dir =
            dir.as_deref().map(full_path).or_else(|| is_a_service.then(|| data_dir.join("models")));
    }

    pub(super) fn validate(&self, served: &ModelSettings) -> Result<(), BadValue> {
        for (key, model) in self.models() {
            let is_built = model.is_none() || cfg!(feature = "local");
            BadValue::unless(is_built, key, "this binary was built without the feature `local`")?;
            if let Some(LocalModel::Path(path)) = model {
                BadValue::unless(
                    path.exists(),
                    key,
                    &format!("there is no {}; {FORMS}", path.display()),
                )?;
            }
        }
        let twice = "[model] names one too; keep one";
        BadValue::unless(
            self.embeddings.is_none() || served.embeddings.is_none(),
            "embeddings",
            twice,
        )?;
        BadValue::unless(
            self.transcription.is_none() || served.transcription.is_none(),
            "transcription",
            twice,
        )?;
        BadValue::unless(
            self.threads <= MOST_THREADS,
            "threads",
            &format!("it must be {MOST_THREADS} or less"),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_is_named_as_people_write_it() {
        let hub = |revision: Option<&str>| LocalModel::Hub {
            repository: "Org/Lm-1.5B".into(),
            revision: revision.map(Into::into),
        };
        for (text, expected) in [
            (" Default", LocalModel::Default),
            ("Org/Lm-1.5B", hub(None)),
            ("https://huggingface.co/Org/Lm-1.5B/", hub(None)),
            ("hf.co/Org/Lm-1.5B/tree/v2", hub(Some("v2"))),
            ("Org/Lm-1.5B@0a1b", hub(Some("0a1b"))),
            ("models/lm.gguf", LocalModel::Path("models/lm.gguf".into())),
            ("../lm", LocalModel::Path("../lm".into())),
            ("~/lm", LocalModel::Path("~/lm".into())),
        ] {
            assert_eq!(LocalModel::try_from(text.to_owned()), Ok(expected));
        }
        assert!(
            ["", "http://localhost:8080/v1"]
                .iter()
                .all(|it| LocalModel::try_from(it.to_string()).is_err())
        );
    }
}
