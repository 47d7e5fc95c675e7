//! What the bot and a model's process say to each other, as one line of JSON each.
//!
//! The first line is a [`Setup`]. Each later one is a [`Job`], which interrupts the job before it.
//! Every job ends in exactly one [`Report`] that [is its last](Report::is_last).

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::library::Choice;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Chat,
    Embeddings,
    Reranker,
    Transcription,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Chat => "chat",
            Self::Embeddings => "embeddings",
            Self::Reranker => "reranker",
            Self::Transcription => "transcription",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub choice: Choice,
    /// The library's folder.
    pub dir: PathBuf,
    /// The tokens of a prompt and its answer together.
    pub window: usize,
}

impl Setup {
    /// The variables to start its process with.
    pub fn environment(&self, threads: usize) -> Vec<(&'static str, String)> {
        // candle has two pools of threads, which hinder each other. A search's models use rayon's.
        let uses_rayon = matches!(self.choice.role, Role::Embeddings | Role::Reranker);
        let of_candle = if uses_rayon { 1 } else { threads };
        let mut variables = vec![
            ("CANDLE_NUM_THREADS", of_candle.to_string()),
            ("RAYON_NUM_THREADS", threads.to_string()),
        ];
        if self.choice.role == Role::Chat {
            // Without huge pages, jemalloc has the kernel zero each buffer, and a prompt takes a fifth longer.
            variables
                .push(("_RJEM_MALLOC_CONF", "thp:always,narenas:1,dirty_decay_ms:1000".to_owned()));
        }
        variables
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Job {
    /// Gets the model's files. No other job uses the network.
    Fetch,
    Write(Writing),
    Embed {
        texts: Vec<String>,
        purpose: Purpose,
    },
    Rerank {
        query: String,
        texts: Vec<String>,
    },
    /// The bytes of a sound file, in base64.
    Transcribe(String),
    /// Only interrupts.
    Rest,
}

/// Some embedding models are told which of the two a text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Query,
    Passage,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Writing {
    pub messages: Vec<Message>,
    pub most_tokens: usize,
    /// Past these it ends with the sentence that it is in.
    pub enough_tokens: Option<usize>,
    /// The answer is then compact JSON that fits it, even if it runs out of tokens.
    pub schema: Option<serde_json::Value>,
    /// With none it takes the likeliest token each time.
    pub temperature: Option<f32>,
    /// All but the last message is the same for everyone and holds nobody's words, so what the
    /// model makes of it may be kept on disk.
    pub has_public_prefix: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub role: Speaker,
    pub content: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    System,
    User,
    Assistant,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Report {
    /// Sent about once a second during long work.
    Working,
    /// More of the text that is being written.
    Piece(String),
    Written(Written),
    Vectors(Vec<Vec<f32>>),
    /// One for each text, as the logarithm of the odds that it answers the query.
    Scores(Vec<f32>),
    Heard(String),
    Done,
    Interrupted,
    /// The prompt leaves no room in the window.
    TooLong(String),
    /// This job cannot be done, though another may be.
    Refused(String),
    /// The model is not on disk, or cannot be loaded.
    Unusable(String),
}

impl Report {
    pub fn is_last(&self) -> bool {
        !matches!(self, Self::Working | Self::Piece(_))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Written {
    pub text: String,
    pub is_cut_off: bool,
    pub prompt_tokens: usize,
    /// Those of the prompt that it had already worked through.
    pub cached_tokens: usize,
    pub answer_tokens: usize,
}
