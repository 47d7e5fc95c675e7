//! What a person can ask for, and what they are told has come of it.
//!
//! Commands, buttons, the rules and the reading all make these, and `mind/acts/` carries them out.

use super::identity::{Consent, Quiet};
use crate::chat::Moment;
use crate::{
    chat::{Button, ToolCall},
    language::{Area, Claim, ItemKind, Plan, Target, Wish},
    mind::kernel::{
        happening::{ActName, By, Level, Lookup},
        prelude::*,
    },
};

/// A `time` is in words, since what it means may depend on the item or on an answer still to come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    Remind(Wish),
    /// The message that set this reminder has been edited.
    Replace(RecordId, Wish),
    /// A reminder or a plan.
    Move {
        which: Which,
        time: String,
    },
    Reword {
        which: Which,
        errand: String,
    },
    /// A reminder that has just rung. With no time, for a few minutes.
    PutOff {
        which: Which,
        time: String,
    },
    /// They have done what it rang for.
    Finish(RecordId),
    Cancel(Which),
    ListReminders,
    Plan(Plan),

    Away(Absence),
    Back,
    Reachout(Consent),
    /// `None` ends it.
    Snooze(Option<Time>),
    Quiet(Quiet),
    Timezone(Zone),
    Language(Language),
    CallMe(String),

    ForgetLast,
    Forget {
        subject: String,
        is_confirmed: bool,
    },
    ForgetAll,
    /// Empty if they did not name it.
    DropSubject(String),
    /// What is true, in their words, and the fact that the model takes it to contradict.
    Correct {
        truth: String,
        guess: Option<RecordId>,
    },

    /// Their yes to a tool that changes something.
    UseTool(Box<Proposal>),

    /// A button names the change that it belongs to.
    Undo(Option<RecordId>),
    /// They have turned down its question.
    NeverMind(ActName),
    /// Plainly a request, which nothing could read.
    Unread(Area),

    Crisis(Distress),
    Heavy,
    AiQuestion,
    Farewell,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Which {
    Ids(Vec<RecordId>),
    /// They are asked which of these, if any.
    Perhaps(Vec<RecordId>),
    /// With the one that the model takes it for.
    Named {
        target: Target,
        guess: Option<RecordId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Absence {
    Until(Time),
    /// "Watching a film."
    ForNow,
    AsleepUntil(Time),
}

impl Act {
    /// Until its item is found, an act that may be on a reminder or a plan is named for a reminder.
    pub fn name(&self) -> ActName {
        use ActName::*;
        match self {
            Self::Remind(_) | Self::Unread(Area::Reminders) => Remind,
            Self::Move { which, .. } if which.kind() == Some(ItemKind::Plan) => MovePlan,
            Self::Cancel(which) if which.kind() == Some(ItemKind::Plan) => CancelPlan,
            Self::Move { .. } | Self::Reword { .. } | Self::Replace(..) => ChangeReminder,
            Self::PutOff { .. } => SnoozeReminder,
            Self::Finish(_) => FinishReminder,
            Self::Cancel(_) => CancelReminder,
            Self::ListReminders => ListReminders,
            Self::Plan(_) => Plan,
            Self::Away(_) => Away,
            Self::Back => Back,
            Self::Reachout(_) | Self::Unread(Area::Settings) => Reachout,
            Self::Snooze(_) => Snooze,
            Self::Quiet(_) => Quiet,
            Self::Timezone(_) => Timezone,
            Self::Language(_) => Language,
            Self::CallMe(_) => CallMe,
            Self::ForgetLast | Self::Forget { .. } | Self::ForgetAll => Forget,
            Self::Unread(Area::Memory) => Forget,
            Self::DropSubject(_) => DropSubject,
            Self::Correct { .. } => Correct,
            Self::UseTool(_) => UseTool,
            Self::Undo(_) => Undo,
            Self::NeverMind(name) => *name,
            Self::Crisis(_) | Self::Heavy => Distress,
            Self::AiQuestion => AiQuestion,
            Self::Farewell => Farewell,
        }
    }

    pub fn level(&self) -> Option<Level> {
        match self {
            Self::Crisis(_) => Some(Level::Crisis),
            Self::Heavy => Some(Level::Heavy),
            _ => None,
        }
    }

    /// It changes nothing that they could take back.
    pub fn is_observation(&self) -> bool {
        matches!(self, Self::Crisis(_) | Self::Heavy | Self::AiQuestion | Self::Farewell)
    }

    /// They ask for something, as opposed to telling of their life.
    pub fn is_request(&self) -> bool {
        !self.name().is_news() && !self.is_observation()
    }

    pub fn which_mut(&mut self) -> Option<&mut Which> {
        match self {
            Self::Move { which, .. }
            | Self::Reword { which, .. }
            | Self::PutOff { which, .. }
            | Self::Cancel(which) => Some(which),
            _ => None,
        }
    }

    pub fn time_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Remind(Wish { time, .. })
            | Self::Replace(_, Wish { time, .. })
            | Self::Move { time, .. }
            | Self::PutOff { time, .. } => Some(time),
            _ => None,
        }
    }
}

impl Which {
    pub fn named(target: Target) -> Self {
        Self::Named { target, guess: None }
    }

    pub fn kind(&self) -> Option<ItemKind> {
        match self {
            Self::Named { target, .. } => target.kind,
            Self::Ids(_) | Self::Perhaps(_) => None,
        }
    }
}

/// A question of its own, about an act that it could not yet carry out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Asked {
    pub since: Time,
    pub chat: ChatId,
    pub question: Question,
    /// They have since written something else. Only the question of their zone outlasts that.
    pub is_passed_over: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Question {
    /// Whether it may write first.
    Consent,
    /// With the acts that wait for it.
    Zone(Vec<Act>),
    /// With the times that it offered, if the words could mean two.
    When(Act, Vec<Time>),
    Which(Act, Vec<RecordId>),
    /// What it is not to bring up.
    Subject,
    /// Whether all about this subject is to go.
    Forget(String),
    /// Whether a tool may change something.
    Tool(Box<Proposal>),
}

/// A call that the model wants to make, and that waits for their yes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    /// Its buttons name it by this.
    pub number: u64,
    pub call: ToolCall,
    /// The messages that it answers.
    pub episodes: Vec<EpisodeId>,
    pub message: Option<MessageId>,
    /// What has been called for those so far.
    pub earlier: Vec<Called>,
    /// Until it has arrived, an "ok" is to something else.
    pub has_arrived: bool,
    /// The question of their zone, with its acts. It stands again once this one is closed.
    pub displaced: Option<Asked>,
}

/// A call of a tool that has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Called {
    pub call: ToolCall,
    pub outcome: Lookup,
    pub text: String,
}

/// What one turn or command asks for.
#[derive(Default)]
pub struct Requests {
    pub acts: Vec<(Act, By)>,
    /// Its times count from this.
    pub at: Time,
    /// The oldest first. A command leaves none.
    pub said: Vec<Episode>,
    pub message: Option<MessageId>,
    /// There is more in it to answer than the acts.
    pub says_more: bool,
    /// A time was read on the late side for want of their zone.
    pub wants_zone: bool,
}

/// What has come of them.
#[derive(Default)]
pub struct Receipts {
    /// They make a message of their own.
    pub lines: Vec<String>,
    /// Of what was only mentioned, such as a plan. They go under the reply.
    pub asides: Vec<String>,
    pub buttons: Vec<Button>,
    pub moments: Vec<Moment>,
    /// What a reply may truthfully say has been done.
    pub done: Vec<Claim>,
    /// One of the lines is a question.
    pub asks: bool,
    /// The lines quote nothing, and stay out of the history with what was forgotten.
    pub has_forgotten: bool,
}

impl Requests {
    pub fn of_command(act: Act, at: Time) -> Self {
        Self { acts: vec![(act, By::Command)], at, ..Self::default() }
    }

    pub fn by(&self, is_wanted: impl Fn(&Act) -> bool) -> Option<By> {
        self.acts.iter().find(|(act, _)| is_wanted(act)).map(|&(_, by)| by)
    }

    /// The message that holds these words, or else the last.
    pub fn source_of(&self, words: &str) -> Option<&Episode> {
        self.said.iter().rfind(|it| has_word(&it.text, words)).or(self.said.last())
    }

    pub fn includes(&self, wanted: &Act) -> bool {
        self.by(|act| act == wanted).is_some()
    }

    pub fn crisis(&self) -> Option<(Distress, By)> {
        self.acts.iter().find_map(|(act, by)| match act {
            Act::Crisis(kind) => Some((*kind, *by)),
            _ => None,
        })
    }

    /// It needs its receipt, and no reply.
    pub fn is_bare(&self) -> bool {
        !self.says_more && self.by(Act::is_request).is_some()
    }
}

impl Receipts {
    pub fn text(&self) -> String {
        [&self.lines[..], &self.asides].concat().join("\n")
    }
}
