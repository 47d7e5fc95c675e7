//! A call's way past servers that fail: what the mind says of it beforehand, and learns afterwards.

use serde::{Deserialize, Serialize};

use super::{Bill, Completion, Host, ModelFailure, ModelResult, Task, Time};

/// Each has models of its own, so a server may fail at one and be well at the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Duty {
    Writing,
    Helping,
    /// The second opinion.
    Judging,
}

impl Duty {
    /// `None` for work that no chat model does, and which therefore has no fallback.
    pub fn of(task: &Task) -> Option<Self> {
        match task {
            Task::Message | Task::MessageWithPhotos { .. } | Task::Caption(_) => {
                Some(Self::Writing)
            }
            Task::Helper | Task::Extraction { .. } | Task::Reading { .. } => Some(Self::Helping),
            Task::Opinion { .. } => Some(Self::Judging),
            Task::Transcription(_) | Task::File(_) | Task::Link(_) | Task::Tool(_) => None,
        }
    }
}

/// How far the mind has come with a prompt that a server may refuse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Attempt {
    /// A refusal comes back to the mind, which has a smaller prompt to try.
    #[default]
    First,
    /// That smaller prompt. It is for the server that refused, since another would take more.
    Smaller,
    /// There is nothing left to mend, so a refusal goes on to the next server.
    Last,
}

/// All that decides where a call goes.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    pub host: Host,
    pub attempt: Attempt,
    /// By the mind's clock, which in a simulation is not the real one.
    pub asked: Time,
}

/// It comes with every answer to a call that had more than one server to choose from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Detour {
    /// The tries on which a provider's model may have worked.
    pub paid: u32,
    /// What was counted for those of them that brought no answer.
    pub wasted: Option<Bill>,
    /// The place of the server that calls now go to. It is past the last if all are down.
    pub in_use: usize,
    pub is_answered_by_fallback: bool,
    /// Of the first server.
    pub outage: Option<Outage>,
    /// How the providers failed, if the built-in model answered in their place.
    pub stood_in_for: Option<ModelFailure>,
    /// Only one call bears each, however many calls and characters meet it.
    pub change: Option<ServerChange>,
}

impl Detour {
    pub fn attach_to(self, answer: ModelResult) -> ModelResult {
        match answer {
            Ok(answer) => Ok(Completion { detour: Some(Box::new(self)), ..answer }),
            Err(failure) => Err(ModelFailure::AfterDetour(Box::new((failure, self)))),
        }
    }

    pub fn part_from(answer: ModelResult) -> (ModelResult, Option<Self>) {
        match answer {
            Ok(mut answer) => {
                let detour = answer.detour.take().map(|it| *it);
                (Ok(answer), detour)
            }
            Err(ModelFailure::AfterDetour(both)) => (Err(both.0), Some(both.1)),
            Err(failure) => (Err(failure), None),
        }
    }
}

/// A server is out of order as a whole, and not for one model or one prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outage {
    /// When it is next tried.
    pub until: Time,
    /// It keeps a caller waiting before it fails.
    pub is_slow: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerChange {
    pub duty: Duty,
    /// Those ahead of the one in use, each by its label. None if that is the first again.
    pub failing: Vec<(String, ModelFailure)>,
    /// `None` if all are down.
    pub in_use: Option<String>,
}
