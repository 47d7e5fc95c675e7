//! What a model answers, and the ways in which it can fail to.

use std::time::Duration;

use super::{Bill, Detour, ToolCall};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub text: String,
    /// The tools that it wants called before it answers. With any, the text may be empty.
    pub calls: Vec<ToolCall>,
    pub ending: Ending,
    /// `None` unless the provider has counted the tokens.
    pub bill: Option<Bill>,
    /// `None` if there was only one server to ask.
    pub detour: Option<Box<Detour>>,
}

impl Completion {
    /// A whole answer, of which nothing else is known.
    pub fn of(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            calls: Vec::new(),
            ending: Ending::Finished,
            bill: None,
            detour: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    TokenLimit,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelFailure {
    #[error("the model is unavailable: {cause}")]
    Unavailable { cause: String, retry_after: Option<Duration> },
    #[error("no answer within timeout_ms; raise it for a slow model")]
    TimedOut,
    #[error("the provider rejected the key: {0}; check model.api_key and the account's credit")]
    KeyRejected(String),
    #[error("the provider does not serve {name}: {cause}; {}", offer(on_offer))]
    NoSuchModel { name: String, cause: String, on_offer: Vec<String> },
    #[error(
        "the request is too large for the model: {0}; is model.context_tokens within its window?"
    )]
    TooLarge(String),
    #[error("the provider objects to what was said: {0}")]
    Objected(String),
    #[error("the model refused the request: {0}")]
    Refused(String),
    /// It is paid for all the same.
    #[error("the answer was empty or all reasoning; raise model.max_reply_tokens")]
    Empty(Option<Bill>),
    /// The mind parts the two at once, so no feature meets this.
    #[error("{}", .0.0)]
    AfterDetour(Box<(ModelFailure, Detour)>),
}

fn offer(names: &[String]) -> String {
    match names {
        [] => "check model.name and model.base_url".to_owned(),
        _ => format!("set model.name or the like to one that it offers: {}", names.join(", ")),
    }
}

impl ModelFailure {
    /// What went wrong, without advice that presumes which server it was.
    pub fn cause(&self) -> String {
        use ModelFailure::*;
        match self {
            Unavailable { cause, .. } | NoSuchModel { cause, .. } => cause.clone(),
            KeyRejected(cause) | TooLarge(cause) | Objected(cause) | Refused(cause) => {
                cause.clone()
            }
            TimedOut | Empty(_) | AfterDetour(_) => self.to_string(),
        }
    }

    pub fn bill(&self) -> Option<Bill> {
        match self {
            Self::Empty(bill) => *bill,
            _ => None,
        }
    }

    /// It is the provider that is out of order, so another model may well answer.
    pub fn is_outage(&self) -> bool {
        use ModelFailure::*;
        matches!(self, Unavailable { .. } | TimedOut | KeyRejected(_) | NoSuchModel { .. })
    }

    /// No model worked on the call. A filter's objection may come after one has.
    pub fn cost_nothing(&self) -> bool {
        use ModelFailure::*;
        matches!(
            self,
            Unavailable { .. } | KeyRejected(_) | NoSuchModel { .. } | TooLarge(_) | Refused(_)
        )
    }
}

pub type ModelResult<T = Completion> = Result<T, ModelFailure>;
