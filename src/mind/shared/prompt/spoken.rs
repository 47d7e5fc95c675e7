//! The model's answer without what it copied from the prompt's form, or wrote in another's name.

use std::sync::LazyLock;

use regex::Regex;

use crate::{
    memory::Episode,
    mind::{
        kernel::Ctx,
        shared::{identity::Contact, rooms},
    },
};

/// What chat templates call the two sides.
const THEIR_ROLES: [&str; 7] = ["user", "{{user}}", "human", "you", "instruction", "用户", "对方"];
const OWN_ROLES: [&str; 3] = ["assistant", "{{char}}", "助手"];
/// A longer line with a colon in it is a sentence.
const ENTRY_BYTES: usize = 40;
const LONGEST_NAME: usize = 64;
const SPEAKERS_FROM_LATEST: usize = 40;

/// `Ana:`, `**Ana:**`, `<b>Ana</b>:`, `[Ana]:`, `### Ana:`, the prompt's own `Ana writes:`, and `Wren's reply:`.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^[\s#>-]*(<b>|[*_\[]{0,2})(?<name>[^:：\n]+?)(</b>|[*_\]]{0,2})( writes| says| replies| responds| answers|['’]s (reply|response|answer)( in [^:\n]+)?|写道|说|的?回复|的?回答)? ?[:：](\*\*|__)?[ \t]*";
    Regex::new(pattern).expect("the pattern is fixed")
});

/// A last line in brackets in which the model steps out of its part.
static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i-u)\n\s*[*_]?[(\[](note:|translation|waiting for|i'm assuming|assuming|this (is a )?(reply|response|message)|in this (reply|response))(?u:[^\n])*[)\]][*_]?$";
    Regex::new(pattern).expect("the pattern is fixed")
});

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Itself,
    Another,
    /// It may be a name, or a heading such as "Step one".
    Unknown,
}

/// `None` if nothing is left.
pub fn spoken(cx: &Ctx, contact: &Contact, answer: &str) -> Option<String> {
    // After a note of its own in mid-answer, a model goes on in the other person's part.
    let mut pieces = answer.split("<note>");
    let first = pieces.next();
    let later = pieces.filter_map(|piece| Some(piece.split_once("</note>")?.1));
    let words = first.into_iter().chain(later).find(|words| !words.trim().is_empty())?;
    let words = own_lines(words.replace("</note>", "").trim(), |name| speaker(cx, contact, name));
    let words = without_label(cx, contact, &words);
    let words = ASIDE.replace(words.trim(), "");
    let words = words.trim();
    let words = unwrapped(words, &['"', '“', '”']).unwrap_or(words);
    // It was stopped before the closing mark.
    let words = words.strip_prefix('"').filter(|it| !it.contains('"')).unwrap_or(words);
    // It has taken the note's tags for a way to write. One word in them may be a mention or an emoji.
    let words = unwrapped(words, &['<', '>'])
        .filter(|it| it.contains(' ') && words.starts_with('<'))
        .unwrap_or(words);
    let words = &without_greeting_itself(
        unsigned(words, &cx.settings.persona.name),
        &cx.settings.persona.name,
    );
    (!words.is_empty()).then(|| cx.config.guards.without_sign_off(words).to_owned())
}

/// With "Bo: …" the model is going on with the group's transcript. A reply points at its message anyway.
fn without_label<'a>(cx: &Ctx, contact: &Contact, words: &'a str) -> &'a str {
    let label = LABEL.captures(words).filter(|_| !contact.id.chat.is_dm() && !words.contains('\n'));
    let label = label.filter(|it| speaker(cx, contact, it["name"].trim()) == Speaker::Another);
    label.map_or(words, |it| &words[it[0].len()..])
}

/// What stands between two of these marks, if they are its only ones.
fn unwrapped<'a>(words: &'a str, marks: &[char]) -> Option<&'a str> {
    Some(words.strip_prefix(marks)?.strip_suffix(marks)?.trim())
        .filter(|inner| !inner.contains(marks))
}

/// "Hi Wren!", from Wren.
fn without_greeting_itself(words: &str, name: &str) -> String {
    let is_greeting = |it: &str| {
        ["hi", "hey", "hello"].contains(&&*it.trim_end_matches([',', ' ']).to_lowercase())
    };
    match words.split_once(name) {
        Some((start, rest)) if is_greeting(start) && rest.starts_with(['!', ',', '.']) => {
            format!("{}{rest}", start.trim_end_matches([',', ' ']))
        }
        _ => words.to_owned(),
    }
}

/// Without its own name after the last sentence, as under a letter.
fn unsigned<'a>(words: &'a str, name: &str) -> &'a str {
    let before = words.strip_suffix(name).map(|it| it.trim_end_matches([' ', '\n', '-', '—']));
    before.filter(|it| it.ends_with(['.', '!', '。', '！', '?', '？'])).unwrap_or(words)
}

fn speaker(cx: &Ctx, contact: &Contact, label: &str) -> Speaker {
    let label = &*label.to_lowercase();
    let label_is = |name: &str| {
        let name = name.to_lowercase();
        label == name || name.split_whitespace().next() == Some(label)
    };
    if label_is(&cx.settings.persona.name) || OWN_ROLES.contains(&label) {
        return Speaker::Itself;
    }
    let chat = contact.place().chat;
    let most = if chat.is_dm() { 0 } else { SPEAKERS_FROM_LATEST };
    let latest = cx.store.scan_back::<Episode>(contact.id.scope()).take(most);
    let is_another = THEIR_ROLES.contains(&label)
        || label_is(&contact.person.name)
        || label_is(contact.name())
        || rooms::of(cx).names(chat).any(label_is)
        || latest.flatten().any(|episode| episode.speaker.name().is_some_and(label_is));
    if is_another { Speaker::Another } else { Speaker::Unknown }
}

/// Of a script for both sides, its own first turn.
fn own_lines(text: &str, speaker: impl Fn(&str) -> Speaker) -> String {
    let mut in_code = false;
    let labelled = |line| {
        in_code ^= str::trim_start(line).starts_with("```");
        let label = LABEL
            .captures(line)
            .filter(|label| !in_code && label["name"].chars().count() <= LONGEST_NAME);
        match label.map(|label| (speaker(label["name"].trim()), label[0].len())) {
            Some((Speaker::Itself, length)) => (Some(Speaker::Itself), &line[length..]),
            label => (label.map(|(speaker, _)| speaker), line),
        }
    };
    let lines: Vec<_> = text.split('\n').map(labelled).collect();
    let next_own =
        |from: usize| (from..lines.len()).find(|&at| lines[at].0 == Some(Speaker::Itself));
    // Alone, a name at the very start is how one addresses someone in a group.
    let start = next_own(0).filter(|_| lines[0].0 == Some(Speaker::Another)).unwrap_or(0);
    let last_own = lines.iter().rposition(|(speaker, _)| *speaker == Some(Speaker::Itself));
    let mut labelled =
        (start + 1..lines.len()).filter(|&at| lines[at].0.is_some_and(|it| it != Speaker::Itself));
    // After a heading or another such line, a name is an entry of a list. It is a script only
    // if the model then takes the word again.
    let heading = lines.iter().position(|(_, words)| words.trim_end().ends_with([':', '：']));
    let is_list = |at: usize| {
        heading.is_some_and(|heading| heading < at)
            || lines[at - 1].0 == Some(Speaker::Unknown) && lines[at - 1].1.len() <= ENTRY_BYTES
    };
    let is_script =
        |&at: &usize| Some(at) < last_own || lines[at].0 == Some(Speaker::Another) && !is_list(at);
    let end = labelled.find(is_script).unwrap_or(lines.len());
    Vec::from_iter(lines[start..end].iter().map(|&(_, words)| words)).join("\n")
}
