//! Which model is meant, which are ours by default, and which families can be run.

use std::{fmt, path::PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::protocol::Role;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub role: Role,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    /// Without a revision, it stays at the one that was first fetched.
    Hub {
        repository: String,
        revision: Option<String>,
    },
    Path(PathBuf),
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Hub { repository, .. } => f.write_str(repository),
            Self::Path(path) => path.display().fmt(f),
        }
    }
}

/// A default model, with what someone should know before they agree to it. Sizes are in bytes.
pub struct Offer {
    pub repository: &'static str,
    revision: &'static str,
    pub licence: &'static str,
    pub download: u64,
    pub disk: u64,
    pub memory: u64,
}

const MB: u64 = 1_000_000;

impl Offer {
    pub fn of(role: Role) -> Self {
        let (repository, revision, licence, [download, disk, memory]) = match role {
            Role::Chat => (
                "HuggingFaceTB/SmolLM3-3B",
                "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
                "Apache-2.0",
                [6168, 2040, 2800],
            ),
            Role::Embeddings => (
                "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
                "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
                "Apache-2.0",
                [480, 480, 800],
            ),
            Role::Reranker => (
                "cross-encoder/ms-marco-MiniLM-L6-v2",
                "233902d25c440f23af6f7d6e94d2946bac0bee0a",
                "Apache-2.0",
                [92, 92, 150],
            ),
            Role::Transcription => (
                "openai/whisper-base",
                "e37978b90ca9030d5170a5c07aadb050351a65bb",
                "Apache-2.0",
                [293, 293, 700],
            ),
        };
        Self {
            repository,
            revision,
            licence,
            download: download * MB,
            disk: disk * MB,
            memory: memory * MB,
        }
    }
}

impl Choice {
    pub fn default_for(role: Role) -> Self {
        let Offer { repository, revision, .. } = Offer::of(role);
        Self {
            role,
            source: Source::Hub {
                repository: repository.to_owned(),
                revision: Some(revision.to_owned()),
            },
        }
    }
}

/// `family` is the `model_type` of a `config.json`, or a GGUF file's architecture.
pub fn check_family(role: Role, family: &str) -> Result<()> {
    let known: &[&str] = match role {
        Role::Chat => &["smollm3", "llama"],
        Role::Embeddings | Role::Reranker => &["bert"],
        Role::Transcription => &["whisper"],
    };
    ensure!(
        known.contains(&family),
        "it is of the family {family:?}, and for {} Betimes runs {}",
        role.name(),
        known.join(" and ")
    );
    Ok(())
}
