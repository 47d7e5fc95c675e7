//! Which model is meant, which are ours by default, and which families can be run.

use std::{fmt, path::PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::room::COPIES_OF_CHAT_WEIGHTS;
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
    /// The SHA-256 of each file of weights, by which it is known under another revision.
    pub(super) weights: &'static [&'static str],
    pub licence: &'static str,
    pub download: u64,
    pub disk: u64,
    pub memory: u64,
}

const MB: u64 = 1_000_000;

impl Offer {
    pub fn of(role: Role) -> Self {
        match role {
            Role::Chat => Self {
                repository: "HuggingFaceTB/SmolLM3-3B",
                revision: "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
                weights: &[
                    "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd",
                    "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43",
                ],
                licence: "Apache-2.0",
                download: 6168 * MB,
                disk: 2040 * MB,
                memory: (1950 * COPIES_OF_CHAT_WEIGHTS + 950) * MB,
            },
            Role::Embeddings => Self {
                repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
                revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
                weights: &["eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"],
                licence: "Apache-2.0",
                download: 480 * MB,
                disk: 480 * MB,
                memory: 1100 * MB,
            },
            Role::Reranker => Self {
                repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
                revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
                weights: &["821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"],
                licence: "Apache-2.0",
                download: 92 * MB,
                disk: 92 * MB,
                memory: 200 * MB,
            },
            Role::Transcription => Self {
                repository: "openai/whisper-base",
                revision: "e37978b90ca9030d5170a5c07aadb050351a65bb",
                weights: &["07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"],
                licence: "Apache-2.0",
                download: 293 * MB,
                disk: 293 * MB,
                memory: 600 * MB,
            },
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
