//! Everything that the companion says or tells a model in fixed words, and what each may quote.

use serde::Serialize;
use strum::{IntoStaticStr, VariantNames};

/// An entry of `phrases.toml`.
#[derive(Clone, Copy, Serialize, IntoStaticStr, VariantNames)]
#[serde(tag = "entry")]
#[strum(serialize_all = "snake_case")]
pub enum Phrase<'a> {
    Moment {
        weekday: u32,
        day: u32,
        month: u32,
        year: Option<i32>,
        time: &'a str,
        utc: bool,
    },
    Menu {
        command: &'a str,
    },
    Description,

    FirstContact {
        model: bool,
    },
    NotAdmitted {
        list: &'a str,
        id: &'a str,
    },
    AskConsent,
    ButtonYes,
    ButtonNo,
    AskZone,
    DmMeFirst,
    CannotRead,

    NoModel,
    Heard,
    HeardQuestion,
    HeardHeavy,
    HeardPlan {
        subject: &'a str,
    },
    HeardBusy,
    HeardBedtime,
    ModelDown {
        will_retry: bool,
    },
    CapReached {
        lifts: &'a str,
    },
    Paused,
    ModelGaveUp,
    OwnerCallsRefused {
        cause: &'a str,
    },
    ModelObjected,
    OwnerModelGone {
        model: &'a str,
        cause: &'a str,
        on_offer: &'a [String],
    },
    OwnerKeyFailed {
        cause: &'a str,
    },
    OwnerSetAside {
        record: Option<&'a str>,
    },
    SetAside,
    TooManyCommands,
    OwnerCapReached {
        cap: &'a str,
        lifts: &'a str,
    },

    OpenerPlan {
        subject: &'a str,
    },
    OpenerMyQuestion {
        quote: &'a str,
    },
    OpenerTheirQuestion {
        quote: &'a str,
    },
    OpenerPromise {
        quote: &'a str,
    },
    OpenerRecent {
        quote: &'a str,
    },
    OpenerGentle,
    OpenerActivity {
        doing: &'a str,
        today: bool,
    },
    OpenerMood {
        doing: &'a str,
    },
    OpenerOwnPromise {
        quote: &'a str,
    },
    OpenerMemory {
        quote: &'a str,
    },
    OpenerDaydream {
        quote: &'a str,
    },

    Crisis {
        danger: bool,
        contacts: &'a str,
    },
    CrisisGoesOn {
        danger: bool,
        contacts: &'a str,
    },
    ReminderHarmful {
        contacts: &'a str,
    },
    CrisisContacts,
    CrisisReferral {
        danger: bool,
        contacts: &'a str,
    },
    AiReminder,
    NotHuman,
    NoReminderSet,
    SumUnknown,

    Reminder {
        text: &'a str,
        late_from: Option<&'a str>,
    },
    GoodMorning,
    GoodNight,
    GreetingPaused,
    Errand {
        greeting: &'a str,
    },
    ReminderSet {
        text: &'a str,
        when: &'a str,
        days: &'a [u32],
    },
    ReminderLine {
        text: &'a str,
        when: &'a str,
        days: &'a [u32],
        paused: bool,
    },
    ReminderList {
        lines: &'a [String],
    },
    ReminderUnreadable,
    OwnClock {
        time: &'a str,
    },
    ReminderPast,
    ReminderNeedsZone,
    ButtonCancel {
        id: u64,
    },

    Start,
    Help {
        lines: &'a [String],
    },
    Privacy {
        model: bool,
    },
    UnknownCommand,
    OwnersOnly,
    Reachout {
        pace: &'a str,
        in_group: bool,
    },
    ReachoutUsage {
        pace: &'a str,
    },
    Snoozed {
        until: &'a str,
    },
    SnoozeEnded,
    SnoozedInGroup,
    SnoozeUsage,
    QuietHours {
        from: &'a str,
        to: &'a str,
        zone_known: bool,
    },
    QuietOff,
    QuietUsage,
    ZoneSet {
        zone: &'a str,
        now: &'a str,
    },
    ZoneUsage {
        zone: Option<&'a str>,
    },
    LanguageSet,
    LanguageUsage,
    Retrying,
    NothingToRetry,
    FreshStart,
    Remembered,
    RememberUsage,
    TooMany {
        limit: usize,
    },
    TooLong {
        limit: usize,
    },
    Doing {
        state: &'a str,
    },
    Status {
        time: &'a str,
        doing: &'a str,
        feeling: Option<&'a str>,
        done: &'a [String],
        next: Option<&'a str>,
        next_at: Option<&'a str>,
    },

    WhyWrote {
        when: &'a str,
        reason: &'a str,
        source: &'a str,
        quote: &'a str,
        dated: &'a str,
        record: &'a str,
    },
    WhyHeld {
        when: &'a str,
        why: &'a str,
        retry: Option<&'a str>,
    },
    WhyNothing {
        consent: bool,
    },

    Memory {
        lines: &'a [String],
        more: usize,
        messages: usize,
        zone: Option<&'a str>,
        hours: Option<&'a str>,
    },
    MemoryLine {
        kind: &'a str,
        text: &'a str,
        when: &'a str,
    },
    Removed,
    CorrectUsage,
    NoSuchItem,
    Exported {
        part: usize,
        parts: usize,
    },
    ForgetAsk,
    ButtonForget,
    Forgotten,

    Usage {
        calls: u32,
        cap: u32,
        background: u32,
        lifts: &'a str,
        paused: bool,
        styles: &'a [String],
        extraction: Option<&'a str>,
    },
    ExtractionLine {
        answers: u64,
        unreadable: u64,
        kept: u64,
        dropped: u64,
        waiting: usize,
        given_up: usize,
        failure: Option<&'a str>,
    },
    StyleLine {
        style: &'a str,
        replies: u64,
        answered: u64,
        corrected: u64,
        tokens: u64,
    },
    PauseSet {
        paused: bool,
    },
}

/// An entry of `prompts.toml`.
#[derive(Clone, Copy, Serialize, IntoStaticStr, VariantNames)]
#[serde(tag = "entry")]
#[strum(serialize_all = "snake_case")]
pub enum Instruction<'a> {
    System {
        role: Option<&'a str>,
        description: &'a str,
        facts: &'a [&'a str],
        examples: &'a [String],
        person: &'a str,
        in_group: bool,
    },
    Stamp {
        when: &'a str,
        wrote_first: bool,
    },
    Now {
        when: &'a str,
        theirs: bool,
    },
    Pinned {
        text: &'a str,
        when: &'a str,
    },
    Plan {
        subject: &'a str,
        when: &'a str,
        past: bool,
    },
    Promise {
        text: &'a str,
        when: &'a str,
    },
    Quote {
        author: Option<&'a str>,
        pictured: bool,
        text: &'a str,
    },
    Reaction {
        emoji: &'a str,
    },
    Waited {
        when: &'a str,
    },
    Overheard {
        lines: &'a [String],
    },
    Interjection {
        person: &'a str,
    },
    Attachment,
    CutShort,
    Forwarded {
        author: Option<&'a str>,
        text: &'a str,
    },
    File {
        text: &'a str,
    },
    Handover {
        person: &'a str,
        brief: &'a str,
    },
    Day {
        doing: &'a str,
        feeling: Option<&'a str>,
        done: &'a [String],
    },
    Urgency,
    Interests,
    Extraction,
    ExtractionCase {
        lines: &'a [String],
        open: &'a [String],
    },
    Fact {
        sentence: &'a str,
        since: Option<&'a str>,
        until: Option<&'a str>,
        passing: bool,
    },
    Recalled {
        speaker: Option<&'a str>,
        text: &'a str,
        when: &'a str,
    },
    Opinion,
    OpinionCase {
        now: &'a str,
        messages: &'a [String],
        trigger: &'a str,
        candidates: &'a [String],
    },
    Candidate {
        source: &'a str,
        quote: &'a str,
        dated: &'a str,
    },
    Opener {
        person: &'a str,
        source: &'a str,
        quote: &'a str,
        dated: &'a str,
        gentle: bool,
        /// In place of the source's own instruction, for an insight.
        ask: Option<&'a str>,
    },
}
