//! Everything that a model is told in fixed words, and what each may quote.
//!
//! The list is laid out by hand, since for one long entry rustfmt spreads out every other.

use serde::Serialize;
use strum::{IntoStaticStr, VariantNames};

/// An entry of `prompts.toml`.
#[rustfmt::skip]
#[derive(Clone, Copy, Serialize, IntoStaticStr, VariantNames)]
#[serde(tag = "entry")]
#[strum(serialize_all = "snake_case")]
pub enum Instruction<'a> {
    System {
        year: i32,
        role: Option<&'a str>,
        description: &'a str,
        facts: &'a [&'a str],
        examples: &'a [String],
        person: &'a str,
        in_group: bool,
        in_character: bool,
        is_story: bool,
    },
    Stamp { when: &'a str, wrote_first: bool },
    Now { when: &'a str, theirs: bool },
    Pinned { text: &'a str, when: &'a str },
    Plan { subject: &'a str, when: &'a str, past: bool },
    Promise { text: &'a str, when: &'a str },
    Quote { author: Option<&'a str>, pictured: bool, text: &'a str },
    Reaction { emoji: &'a str },
    Waited { when: &'a str },
    Overheard { lines: &'a [String] },
    Interjection { person: &'a str, in_character: bool },
    Missed { lines: &'a [String] },
    AskedOfTheGroup { lines: &'a [String] },
    Reported { speaker: &'a str, text: &'a str },
    Exchange { when: &'a str, lines: &'a [String] },
    Attachment,
    CutShort,
    Forwarded { author: Option<&'a str>, text: &'a str },
    File { text: &'a str },
    Page { text: &'a str },
    LinkUnread,
    Extracts,
    FromDocument { is_page: bool, is_new: bool, asks: bool, is_plain: bool },
    Photo { line: &'a str },
    EarlierPhotos { with_new: bool },
    EarlierPhotosGone,
    Captioner,
    Caption { language: &'a str },
    Tools,
    ToolsOutOfReach,
    FromTools,
    ToolCallTooLong { limit: usize },
    ToolResult { tool: &'a str, arguments: &'a [String], outcome: &'a str, text: &'a str },
    Handover { person: &'a str, brief: &'a str },
    Day {
        doing: &'a str,
        feeling: Option<&'a str>,
        done: &'a [String],
        asked: bool,
        in_character: bool,
    },
    Receipts { lines: &'a [String] },
    Truth { asked: bool },
    Greeted { in_character: bool },
    Invited,
    TheirLife,
    WriteIn { language: &'a str },
    ReadingCase {
        reminders: &'a [String],
        plans: &'a [String],
        facts: &'a [String],
        earlier: &'a [String],
        question: Option<&'a str>,
        glossary: &'a [String],
        is_command: bool,
        message: &'a str,
    },
    ReadingItem { id: &'a str, text: &'a str, has_rung: bool, is_latest: bool },
    ReadingLine { theirs: bool, text: &'a str },
    Urgency,
    /// Under the key that operators' word files may already replace.
    #[strum(serialize = "interests")]
    Portrait,
    Extraction,
    GroupExtraction,
    ExtractionCase {
        lines: &'a [String], open: &'a [String], known: &'a [String], language: Option<&'a str>,
        is_story: bool,
    },
    Profile { person: &'a str, lines: &'a [String], dropped: &'a [&'a str] },
    ProfileLine { sentence: &'a str, told: Option<&'a str> },
    TellProfile { lines: &'a [String] },
    Diet { lines: &'a [String] },
    Summaries { lines: &'a [String] },
    Fact { sentence: &'a str, since: Option<&'a str>, until: Option<&'a str>, passing: bool },
    Recalled { speaker: Option<&'a str>, text: &'a str, photo: Option<&'a str>, when: &'a str },
    Opinion,
    OpinionCase {
        now: &'a str,
        messages: &'a [String],
        trigger: &'a str,
        candidates: &'a [String],
    },
    Candidate { source: &'a str, quote: &'a str, dated: &'a str },
    Opener {
        person: &'a str,
        source: &'a str,
        quote: &'a str,
        dated: &'a str,
        gentle: bool,
        /// In place of the source's own instruction, for an insight.
        ask: Option<&'a str>,
        in_character: bool,
    },
    OpenerWish {
        person: &'a str, wish: &'a str, subject: &'a str, when: &'a str, in_character: bool,
    },
    OpenerQuestion { person: &'a str, question: &'a str, in_character: bool },
    OpenerStory { person: &'a str },
    OpenerChoices { since: &'a [String], others: &'a [String] },
}
