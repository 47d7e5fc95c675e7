//! The built-in models. Each runs in a child process of this binary, which therefore cannot take
//! the bot down, and gives all its memory back by ending.

mod jobs;
mod process;
mod worker;

pub use betimes_inference::Role;
use betimes_inference::{Choice, Library, Source};
pub use jobs::Writer;
pub use process::SUBCOMMAND;
pub use worker::Worker;

use crate::config::{ConfigError, LocalModel, LocalSettings};

/// The models that the settings name.
pub fn choices(settings: &LocalSettings) -> Vec<Choice> {
    let named = [
        (Role::Chat, &settings.chat),
        (Role::Embeddings, &settings.embeddings),
        (Role::Reranker, &settings.reranker),
        (Role::Transcription, &settings.transcription),
    ];
    let choice = |(role, model): (Role, &Option<LocalModel>)| {
        Some(match model.clone()? {
            LocalModel::Default => Choice::default_for(role),
            LocalModel::Hub { repository, revision } => {
                Choice { role, source: Source::Hub { repository, revision } }
            }
            LocalModel::Path(path) => Choice { role, source: Source::Path(path) },
        })
    };
    named.into_iter().filter_map(choice).collect()
}

pub fn dir(settings: &LocalSettings) -> Result<std::path::PathBuf, ConfigError> {
    let dir = settings.dir.clone().or_else(Library::usual_dir);
    dir.ok_or_else(|| ConfigError::new("local.dir", "there is no home folder, so it must be set"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored vectors bear this name, and those of another model would be taken for its own.
    #[test]
    fn another_default_for_embeddings_needs_another_name() {
        let default = Choice::default_for(Role::Embeddings).source.to_string();
        assert_eq!(
            (&*LocalModel::Default.to_string(), &*default),
            ("built-in", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
        );
    }
}
