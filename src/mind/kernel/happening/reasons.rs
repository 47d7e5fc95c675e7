//! The reasons that the journal gives.

use crate::chat::{Label, ModelFailure};

#[apply(Label!)]
pub enum Reason {
    Bored,
    /// It has just finished something.
    Finished,
    /// A daydream drifted to them.
    Daydream,
    /// Something that they mentioned has now happened.
    Happened,
    /// Something that matters to them is about to.
    Upcoming,
    Birthday,
    /// They have been away longer than is usual for them.
    Away,
    /// A monitor has noticed something.
    Noticed,
}

#[apply(Label!)]
pub enum Hold {
    NoConsent,
    NotAdmitted,
    Unreachable,
    Paused,
    Snoozed,
    QuietHours,
    /// They set quiet hours, which cannot be kept without their zone.
    ZoneUnknown,
    Unanswered,
    TooSoon,
    DailyLimit,
    WeeklyLimit,
    Asleep,
    AboutToSleep,
    JustAwake,
    Withdrawn,
    HandsFull,
    InConversation,
    JustWrote,
    JustOpened,
    Busy,
    Friction,
    TheirNight,
    BetterHour,
    NothingToSay,
    /// The writer found none of the topics worth sending.
    Declined,
    SecondOpinion,
    TheyWrote,
    Undelivered,
    Expired,
}

/// Why the local decision is unsure.
#[apply(Label!)]
pub enum Trigger {
    Heavy,
    Stale,
    Disagreement,
}

/// Why a request brought no verdict. It then counts as `wait`.
#[apply(Label!)]
pub enum NoVerdict {
    /// It was malformed, or named a topic that was not offered.
    Unreadable,
    /// It was late, or the call failed.
    NoAnswer,
    /// The person wrote while the question was out.
    Overtaken,
}

#[apply(Label!)]
pub enum CallPurpose {
    Reply,
    Reading,
    Opener,
    Interjection,
    Transcription,
    Speech,
    Deliberation,
    Urgency,
    Interests,
    Extraction,
    Embedding,
    Caption,
    /// The operator is trying a character on the dashboard.
    Sandbox,
}

/// What came of a link, or of a call of a tool.
#[apply(Label!)]
pub enum Lookup {
    Read,
    /// A tool has changed something, with their leave.
    Done,
    Failed,
    /// The tool's server hung, died or could not be reached.
    Unanswered,
}

/// Why a reply did not reach them.
#[apply(Label!)]
pub enum Setback {
    Unavailable,
    TimedOut,
    KeyRejected,
    NoSuchModel,
    Refused,
    Empty,
    Paused,
    Cap,
    Undelivered,
}

impl From<&ModelFailure> for Setback {
    fn from(failure: &ModelFailure) -> Self {
        use ModelFailure::*;
        match failure {
            Unavailable { .. } | AfterDetour(_) => Self::Unavailable,
            TimedOut => Self::TimedOut,
            KeyRejected(_) => Self::KeyRejected,
            NoSuchModel { .. } => Self::NoSuchModel,
            TooLarge(_) | Objected(_) | Refused(_) => Self::Refused,
            Empty(_) => Self::Empty,
        }
    }
}
