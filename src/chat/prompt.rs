//! What is asked of a model.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Media, ToolCall, ToolUse};

/// On the high side for common tokenisers, and one to a Chinese character.
pub const BYTES_A_TOKEN: usize = 3;

/// One system text and the turns after it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prompt {
    pub task: Task,
    pub system: String,
    pub turns: Vec<Turn>,
    /// In tokens. Past these, a built-in model ends with the sentence that it is in.
    pub enough: Option<usize>,
    pub tools: ToolUse,
}

impl Prompt {
    /// One question, outside any conversation.
    pub fn single(task: Task, system: String, text: String) -> Self {
        Self { task, system, turns: vec![Turn { role: Role::User, text }], ..Self::default() }
    }

    /// For a task that takes no words.
    pub fn bare(task: Task) -> Self {
        Self { task, ..Self::default() }
    }

    /// Many chat templates demand turns that are not empty, alternate, and begin with the user's.
    /// For a model that takes no tools, the last begins with their results, or with the lack of any.
    pub fn alternating_turns(&self) -> Vec<Turn> {
        let ToolUse { offer, results } = &self.tools;
        let lack = offer.iter().filter(|_| results.is_empty()).map(|it| &it.if_out_of_reach);
        self.with_last_turn_led_by(results.iter().map(|it| &it.text).chain(lack))
    }

    /// The same for a model that is offered tools, whose results follow these.
    pub fn turns_before_tools(&self) -> Vec<Turn> {
        let ToolUse { offer, results } = &self.tools;
        self.with_last_turn_led_by(offer.iter().filter(|_| results.is_empty()).map(|it| &it.nudge))
    }

    fn with_last_turn_led_by<'a>(&self, texts: impl Iterator<Item = &'a String>) -> Vec<Turn> {
        let lead = Vec::from_iter(texts.map(|text| Turn { role: Role::User, text: text.clone() }));
        let answered = self.turns.iter().rposition(|it| it.role == Role::Assistant);
        let (earlier, last) = self.turns.split_at(answered.map_or(0, |it| it + 1));
        let turns = earlier.iter().chain(&lead).chain(last);
        let mut merged: Vec<Turn> = Vec::new();
        for turn in turns.filter(|turn| !turn.text.trim().is_empty()) {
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
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Task {
    #[default]
    Message,
    /// A message, with these shown in the last turn. If one cannot be fetched, the text is added there.
    MessageWithPhotos {
        photos: Vec<Media>,
        if_unopened: String,
    },
    /// The words of a voice note. It has no system text and no turns.
    Transcription(Media),
    /// A line on what these photos show. It fails if no model is shown any.
    Caption(Vec<Media>),
    /// The text in a file. This and the next two need no model.
    File(Media),
    /// The main text of the page at this address.
    Link(String),
    /// It fails as `Refused` if the tool says that it has failed. Any other failure leaves that unknown.
    Tool(Box<ToolCall>),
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

    pub fn needs_no_model(&self) -> bool {
        matches!(self, Self::File(_) | Self::Link(_) | Self::Tool(_))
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
        let prompt = Prompt { turns, ..Prompt::default() };
        assert_eq!(
            prompt.alternating_turns(),
            [turn(user, "…"), turn(bot, "hi"), turn(user, "a\nb")]
        );
    }
}
