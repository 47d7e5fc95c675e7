//! Journal entries as lines for a person to read.

use serde::Serialize;

use crate::{
    chat::{SentAs, Time, Zone},
    mind::journal::Happening,
};

pub fn stamp(zone: Zone, at: Time) -> String {
    zone.local(at).format("%a %d %b %H:%M").to_string()
}

/// `whom` is the person that it concerns, if any.
pub fn describe(happening: &Happening, whom: &str, zone: Zone) -> String {
    let clock = |at: &Time| zone.local(*at).format("%H:%M");
    match happening {
        Happening::Sent { text, reason: Some(reason), topic: Some(topic), .. } => {
            let (reason, source) = (words(reason), words(topic.source));
            format!(
                "★ to {whom}: {}  [writes first; reason: {reason}, topic: {source}]",
                indented(text)
            )
        }
        Happening::Sent { text, sent_as: SentAs::Notice, .. } => {
            format!("  to {whom}: ({})", indented(text))
        }
        Happening::Sent { text, sent_as: SentAs::Interjection, .. } => {
            format!("★ to {whom}: {}  [joins in]", indented(text))
        }
        Happening::Sent { text, .. } => format!("  to {whom}: {}", indented(text)),
        Happening::Held { why, retry_at, .. } => {
            let next = retry_at
                .map_or("lets it go".to_owned(), |at| format!("looks again {}", stamp(zone, at)));
            format!("· thinks of {whom}, holds back ({}), {next}", words(why))
        }
        Happening::Activity { title, start, end, .. } => {
            format!("· {}–{} {title}", clock(start), clock(end))
        }
        Happening::Plan { category, change, reason } => {
            format!("· its {} is {} ({})", words(category), words(change), words(reason))
        }
        Happening::Daydream { start, end } => {
            format!("· {}–{} daydreaming", clock(start), clock(end))
        }
        Happening::Deliberation { trigger, verdict, cause, applied } => {
            let cause = cause.map(|it| format!("{}, so ", words(it))).unwrap_or_default();
            let effect = if *applied { "" } else { ", without effect" };
            format!("· second opinion on {whom} ({}): {cause}{verdict}{effect}", words(trigger))
        }
        Happening::Sleep { start, end } => format!("· {}–{} asleep", clock(start), clock(end)),
        Happening::Brief(brief) => {
            indented(&format!("· brief for {whom}:\n{}", brief.to_string().trim_end()))
        }
        Happening::Collected { goal, words } => {
            format!("· collects {goal} from {whom}: {}", indented(words))
        }
        Happening::Insight { monitor, pattern, .. } => {
            let with = if whom.is_empty() { "" } else { " with " };
            format!("· notices{with}{whom}: {} ({monitor})", words(pattern))
        }
        Happening::InsightRaised { monitor, .. } => {
            format!("· has raised with {whom} what it noticed ({monitor})")
        }
        Happening::ReplyFailed { why, retry_at } => {
            let next =
                retry_at.map_or("gives up".to_owned(), |at| format!("tries again {}", clock(&at)));
            format!("· its reply to {whom} fails ({}), {next}", words(why))
        }
        Happening::Reacted { emoji } => format!("→ {whom} (reaction): {emoji}"),
        Happening::Unanswered { messages } => {
            format!("· too busy to answer {whom} ({messages} messages)")
        }
        Happening::Act { act, by, outcome, .. } => {
            format!("· {} for {whom}, by {by}: {outcome}", words(act))
        }
        Happening::LookedUp { what, outcome } => {
            format!("· looks up for {whom}: {what} ({outcome})")
        }
        Happening::ModelCall { purpose } => format!("· asks the model ({purpose})"),
    }
}

pub fn indented(text: &str) -> String {
    text.replace('\n', "\n                      ")
}

/// An enum's name, as the JSON has it.
fn words(name: impl Serialize) -> String {
    serde_json::json!(name).as_str().unwrap_or_default().replace('_', " ")
}
