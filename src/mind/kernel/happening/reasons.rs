//! The reasons that the journal gives.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(test, derive(strum::VariantNames))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Reason {
    Bored,
    /// It has just finished something.
    Finished,
    /// A daydream drifted to them.
    Daydream,
    /// Something that they mentioned has now happened.
    Happened,
    /// They have been away longer than is usual for them.
    Away,
    /// A monitor has noticed something.
    Noticed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(test, derive(strum::VariantNames))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
    SecondOpinion,
    TheyWrote,
    Undelivered,
    Expired,
}

/// Why the local decision is unsure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Trigger {
    Heavy,
    Stale,
    Disagreement,
}

/// Why a request brought no verdict. It then counts as `wait`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum NoVerdict {
    /// It was malformed, or named a topic that was not offered.
    Unreadable,
    /// It was late, or the call failed.
    NoAnswer,
    /// The person wrote while the question was out.
    Overtaken,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CallPurpose {
    Reply,
    Opener,
    Interjection,
    Transcription,
    Deliberation,
    Urgency,
    Interests,
    Extraction,
    Embedding,
}
