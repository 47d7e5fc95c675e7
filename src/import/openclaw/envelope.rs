//! What OpenClaw itself writes around a message, or in the place of one.

use regex::regex;
use serde::Deserialize;

use crate::import::json::Id;

pub const HEARTBEAT_OK: &str = "HEARTBEAT_OK";
const NO_REPLY: &str = "NO_REPLY";
const MOST_WRAPPERS: usize = 32;
/// How the prompts begin that it logs as the user's.
const PROMPTS: [&str; 12] = [
    "[OpenClaw ",
    "[cron:",
    "[Inter-session message]",
    "[Subagent Context]",
    "[System Message]",
    "Read HEARTBEAT.md",
    "A scheduled reminder has been triggered",
    "A scheduled cron event was triggered",
    "A cron job \"",
    "An async command you ran earlier",
    "A new session was started via",
    "Pre-compaction memory flush",
];
/// The last line of a heartbeat's or a cron job's prompt, whatever the operator wrote above it.
const CLOCK_LINE: &str = "Current time: ";

#[derive(Default)]
pub struct Opened<'a> {
    /// The sender's own words.
    pub text: &'a str,
    pub forward: Option<Forward<'a>>,
    pub sender: Sender,
    pub in_group: bool,
}

#[derive(Default, Deserialize)]
pub struct Forward<'a> {
    #[serde(rename = "from")]
    pub author: Option<String>,
    #[serde(skip)]
    pub text: &'a str,
}

#[derive(Default, Deserialize)]
pub struct Sender {
    pub id: Option<Id>,
    pub name: Option<String>,
}

#[derive(Deserialize)]
struct Conversation {
    sender_id: Option<Id>,
    sender: Option<serde_json::Value>,
    is_group_chat: Option<bool>,
    group_subject: Option<String>,
}

/// Takes the wrappers off a user's turn.
pub fn open(whole: &str) -> Opened<'_> {
    let wrappers = regex!(
        r"(?x) \A \s* (?:
            # A labelled block of context: fenced JSON, or prose up to a blank line.
            (?<label> [^\n]*? ) \x20 (?: \(untrusted [^)\n]* \): | ⟦openclaw:ctx⟧ ) \r?\n
                (?: ```json (?<json> (?s:.*?) ) \n``` | (?: [^\r\n]+ \r?\n )* )
            # Events that were waiting for the next turn.
            | System (?: \x20\(untrusted\) )? : \x20 \[ [^\n]* (?: \nSystem [^\n]* )*
            | \[media\x20attached [^\n]* \]
            # The time, perhaps after the channel and the sender.
            | \[ [^\]\n]* [0-9]{4}-[0-9]{2}-[0-9]{2} [\x20T] [0-9]{2}:[0-9]{2} [^\]\n]* \]
        )"
    );
    let mut opened = Opened { text: whole, ..Opened::default() };
    for _ in 0..MOST_WRAPPERS {
        let Some(wrapper) = wrappers.captures(opened.text) else { break };
        // A forward's mark may hold a time too.
        if wrapper[0].trim_start().starts_with("[Forwarded ") {
            break;
        }
        opened.text = &opened.text[wrapper[0].len()..];
        if let Some((label, json)) = wrapper.name("label").zip(wrapper.name("json")) {
            opened.note(label.as_str().trim_end_matches(':'), json.as_str());
        }
    }
    let text = opened.text.trim();
    let tagged = text.rsplit_once("\n[message_id: ").filter(|(_, id)| !id.contains('\n'));
    let text = tagged.map_or(text, |(text, _)| text);
    // The message that a turn answers, which is put at its end.
    let quote = regex!(r"(?s)\n\[(?:Replying to|Quoting) .*\[/(?:Replying|Quoting)\]");
    opened.take_words(quote.find(text).map_or(text, |quote| &text[..quote.start()]).trim_end());
    opened
}

impl<'a> Opened<'a> {
    fn take_words(&mut self, text: &'a str) {
        // What follows it was passed on. On Discord, the sender's own words may come before it.
        let mark = regex!(
            r"\[Forwarded(?: message)?(?: from @?(?<author>[^\]\n]*?))?(?: at [0-9][^\]\s]*)?\]"
        );
        if let Some(mark) = mark.captures(text) {
            let (own, passed_on) = text.split_once(&mark[0]).unwrap_or_default();
            let author = mark.name("author").map(|name| name.as_str().to_owned());
            self.forward = Some(Forward { author, text: passed_on.trim_start() });
            self.text = own.trim_end();
        } else if let Some(forward) = &mut self.forward {
            (self.text, forward.text) = ("", text);
        } else {
            self.text = text;
        }
    }

    /// A block of another shape costs only the sender's name.
    fn note(&mut self, label: &str, json: &str) -> Option<()> {
        let Sender { id, name } = match label {
            "Sender" => serde_json::from_str(json).ok()?,
            "Conversation info" => {
                let info: Conversation = serde_json::from_str(json).ok()?;
                self.in_group = info.is_group_chat.unwrap_or(info.group_subject.is_some());
                match info.sender {
                    Some(sender) if sender.is_object() => serde_json::from_value(sender).ok()?,
                    sender => {
                        let name = sender.and_then(|it| it.as_str().map(str::to_owned));
                        Sender { id: info.sender_id, name }
                    }
                }
            }
            "Forwarded message context" => {
                self.forward = Some(serde_json::from_str(json).unwrap_or_default());
                return None;
            }
            _ => return None,
        };
        let known = std::mem::take(&mut self.sender);
        self.sender = Sender { id: id.or(known.id), name: name.or(known.name) };
        Some(())
    }
}

/// `text` is what is left of `whole` once it is opened.
pub fn is_automatic(whole: &str, text: &str) -> bool {
    let only_events = text.is_empty() && whole.trim_start().starts_with("System");
    only_events
        || PROMPTS.iter().any(|prompt| whole.starts_with(prompt) || text.starts_with(prompt))
        || text.rsplit_once('\n').is_some_and(|(_, last)| last.starts_with(CLOCK_LINE))
}

/// An assistant's turn without the tokens that are meant for OpenClaw.
pub fn spoken(whole: &str) -> &str {
    let text = whole.trim();
    let tagged = text.strip_prefix("[[reply_to").and_then(|rest| rest.split_once("]]"));
    match tagged.map_or(text, |(_, text)| text.trim_start()) {
        HEARTBEAT_OK | NO_REPLY => "",
        text => text,
    }
}
