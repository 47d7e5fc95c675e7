//! What is asked of a model.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Media;

/// On the high side for common tokenisers, and one to a Chinese character.
pub const BYTES_A_TOKEN: usize = 3;

/// One system text and the turns after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    pub task: Task,
    pub system: String,
    pub turns: Vec<Turn>,
    /// In tokens. Past these, a built-in model ends with the sentence that it is in.
    pub enough: Option<usize>,
}

impl Prompt {
    /// One question, outside any conversation.
    pub fn single(task: Task, system: String, text: String) -> Self {
        Self { task, system, turns: vec![Turn { role: Role::User, text }], enough: None }
    }

    /// Many chat templates demand turns that are not empty, alternate, and begin with the user's.
    pub fn alternating_turns(&self) -> Vec<Turn> {
        let mut merged: Vec<Turn> = Vec::new();
        for turn in self.turns.iter().filter(|turn| !turn.text.trim().is_empty()) {
            match merged.last_mut() {
                Some(last) if last.role == turn.role => {
                    last.text.push('\n');
                    last.text.push_str(&turn.text);
                }
                _ => merged.push(turn.clone()),
            }
        }
        if merged.first().is_none_or(|first| first.role != Role::User) {
            merged.insert(0, Turn { role: Role::User, text: "…".to_owned() });
        }
        merged
    }
}

/// Who is asked first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Host {
    #[default]
    Provider,
    /// It costs nothing.
    BuiltIn,
}

/// Which of the configured models is meant.
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    Message,
    /// A message, with these shown in the last turn. If one cannot be fetched, the text is added there.
    MessageWithPhotos {
        photos: Vec<Media>,
        if_unopened: String,
    },
    /// The words of a voice note. It has no system text and no turns.
    Transcription(Media),
    /// The text in a file. It needs no model, but waits its turn in the chat as a voice note does.
    File(Media),
    Helper,
    /// For the helper too. Without a schema, the system text alone describes the answer.
    Extraction {
        schema: Option<serde_json::Value>,
    },
    /// The same, for what a turn asks.
    Reading {
        schema: Option<serde_json::Value>,
    },
    /// Without a name, the one that writes messages.
    Opinion {
        model: Option<String>,
        timeout: Duration,
    },
}

impl Task {
    /// Whether the answer is for a person to read.
    pub fn is_message(&self) -> bool {
        matches!(self, Self::Message | Self::MessageWithPhotos { .. })
    }

    pub fn is_reading(&self) -> bool {
        matches!(self, Self::Reading { .. })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    pub role: Role,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    User,
    Assistant,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_alternate_from_the_user_and_none_is_empty() {
        let turn = |role, text: &str| Turn { role, text: text.to_owned() };
        let (user, bot) = (Role::User, Role::Assistant);
        let turns = vec![turn(bot, "hi"), turn(user, "a"), turn(bot, " "), turn(user, "b")];
        let prompt = Prompt { task: Task::Message, system: String::new(), turns, enough: None };
        assert_eq!(
            prompt.alternating_turns(),
            [turn(user, "…"), turn(bot, "hi"), turn(user, "a\nb")]
        );
    }
}
