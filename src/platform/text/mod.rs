//! An outgoing message as styled text, cut into pages that fit a platform.
//!
//! Styles travel beside the text, so a cut can never leave markup open.

mod emphasis;
mod literal;
mod markdown;
mod masked;
mod moments;
mod split;
mod spoken;
#[cfg(test)]
pub mod tests;

use std::collections::HashSet;

pub use self::spoken::aloud;
use crate::chat::{AccountId, Form, Markup, Moment, Outgoing, Ping, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub text: String,
    pub style: Style,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Style {
    Prose(Emphasis),
    Code,
    CodeBlock { language: String },
    SmallPrint,
    Ping(AccountId),
    Moment { at: Time, is_small: bool },
}

impl Style {
    pub const PLAIN: Self = Self::Prose(Emphasis { bold: false, italic: false, struck: false });
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Emphasis {
    pub bold: bool,
    pub italic: bool,
    pub struck: bool,
}

/// As much text as one message of the platform holds.
#[derive(Debug)]
pub struct Page {
    pub runs: Vec<Run>,
    /// The first page carries the reference to the message it answers.
    pub is_first: bool,
    /// The last page carries the buttons.
    pub is_last: bool,
}

/// How much of a platform's limit text takes up, at most. Lengths are in UTF-16 units.
pub struct Measure {
    pub limit: usize,
    /// Whether the platform can show an instant by each reader's own clock.
    pub shows_moments: bool,
    /// What a character costs beyond its own length.
    pub per_char: fn(char) -> usize,
    /// What a run costs on each page that it touches.
    pub per_run: fn(&Style) -> usize,
}

pub fn pages(message: &Outgoing, measure: &Measure) -> Vec<Page> {
    let moments = if measure.shows_moments { &message.moments[..] } else { &[] };
    let cut = match message.form {
        // A voice message takes the place of whole pages.
        Form::Voice => [words(message, moments), with_footer(Vec::new(), message, moments)]
            .iter()
            .flat_map(|runs| split::split(runs, measure))
            .collect(),
        _ => split::split(&runs(message, moments), measure),
    };
    let count = cut.len();
    let page = |(index, runs)| Page { runs, is_first: index == 0, is_last: index + 1 == count };
    cut.into_iter().enumerate().map(page).collect()
}

pub fn utf16_len(text: &str) -> usize {
    text.encode_utf16().count()
}

/// For labels and descriptions, which the platforms refuse when they are too long.
pub fn shortened(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// Each once. An account on another platform would be a stranger's number on this one.
pub fn pinged(message: &Outgoing) -> impl Iterator<Item = &Ping> {
    let (platform, mut seen) = (message.place.chat.platform(), HashSet::new());
    let here = message.pings.iter().filter(move |ping| ping.person.platform == platform);
    here.filter(move |ping| seen.insert(ping.person))
}

/// Without its pings and its footer.
pub fn body(message: &Outgoing) -> Vec<Run> {
    match message.markup {
        Markup::Plain => vec![Run { text: message.text.clone(), style: Style::PLAIN }],
        Markup::Markdown => markdown::read(&message.text),
    }
}

fn runs(message: &Outgoing, moments: &[Moment]) -> Vec<Run> {
    with_footer(words(message, moments), message, moments)
}

fn words(message: &Outgoing, moments: &[Moment]) -> Vec<Run> {
    let mut runs = Vec::new();
    for ping in pinged(message) {
        let name = Some(ping.name.trim()).filter(|name| !name.is_empty()).unwrap_or("@");
        push(&mut runs, name, Style::Ping(ping.person));
        push(&mut runs, " ", Style::PLAIN);
    }
    for run in body(message) {
        match message.markup {
            Markup::Plain => moments::push_marked(&mut runs, &run.text, &run.style, moments),
            Markup::Markdown => push(&mut runs, &run.text, run.style),
        }
    }
    runs
}

fn with_footer(mut runs: Vec<Run>, message: &Outgoing, moments: &[Moment]) -> Vec<Run> {
    for (index, line) in message.footer.iter().flat_map(|footer| footer.lines()).enumerate() {
        push(&mut runs, if index == 0 { "\n\n" } else { "\n" }, Style::PLAIN);
        moments::push_marked(&mut runs, line.trim(), &Style::SmallPrint, moments);
    }
    runs
}

/// Neighbours in one style become one run.
fn push(runs: &mut Vec<Run>, text: &str, style: Style) {
    match runs.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.style == style => last.text.push_str(text),
        _ => runs.push(Run { text: text.to_owned(), style }),
    }
}
