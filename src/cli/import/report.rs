//! What `betimes import` prints: the authors, the chats, and what became of the messages.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    io::{self, Write},
};

use crate::{
    chat::AccountId,
    import::{Export, Kind, Route},
    mind::admin::Outcome,
};

const AUTHORS_LISTED: usize = 50;

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whom `--person` or `--author` could name.
pub fn authors(out: &mut impl Write, exports: &[Export], route: &Route) -> io::Result<()> {
    let (accounts, names) = (accounts(exports), names(exports));
    if accounts.is_empty() && names.is_empty() {
        return writeln!(out, "No person wrote in these chats, so there is nothing to import.");
    }
    write!(out, "Nothing was imported. ")?;
    list(out, "Say whose history this is, with --person and one of:", &accounts)?;
    let flags = match route.scope(Kind::WhatsApp) {
        Some(_) => "Say which author is the person, with",
        None => {
            "Say whose WhatsApp history this is, with --person and their id on Telegram or Discord, --timezone, and"
        }
    };
    list(out, &format!("{flags} one of:"), &names)
}

fn list(out: &mut impl Write, title: &str, lines: &[String]) -> io::Result<()> {
    if !lines.is_empty() {
        writeln!(out, "{title}")?;
    }
    lines.iter().take(AUTHORS_LISTED).try_for_each(|line| writeln!(out, "  {line}"))?;
    match lines.len().saturating_sub(AUTHORS_LISTED) {
        0 => Ok(()),
        more => writeln!(out, "  and {more} more"),
    }
}

/// Those who wrote most come first. Each is quoted so that it can be pasted into a shell.
fn names(exports: &[Export]) -> Vec<String> {
    let mut names = BTreeMap::<&str, usize>::new();
    for (name, messages) in exports.iter().flat_map(|it| &it.survey.chats).flat_map(|it| &it.names)
    {
        *names.entry(name).or_default() += messages;
    }
    let mut names = Vec::from_iter(names);
    names.sort_by_key(|&(_, messages)| Reverse(messages));
    let line = |(name, messages): (&str, _)| {
        format!("--author '{}'  {}", name.replace('\'', r"'\''"), counted(messages, "message"))
    };
    names.into_iter().map(line).collect()
}

/// The account's owner first, then those who wrote most.
fn accounts(exports: &[Export]) -> Vec<String> {
    let mut authors = BTreeMap::<AccountId, (&str, usize)>::new();
    for Export { survey, .. } in exports {
        let Some(platform) = survey.kind.platform() else { continue };
        for (&number, (name, messages)) in survey.chats.iter().flat_map(|chat| &chat.authors) {
            let author = authors.entry(AccountId::new(platform, number)).or_default();
            *author = (if name.is_empty() { author.0 } else { name }, author.1 + messages);
        }
    }
    let owners: Vec<_> = exports.iter().filter_map(|export| export.survey.owner).collect();
    let mut authors = Vec::from_iter(authors);
    authors.sort_by_key(|(id, (_, messages))| Reverse((owners.contains(id), *messages)));
    let line = |(id, (name, messages)): (_, (&str, _))| {
        let name = if name.is_empty() { "(no name)" } else { name };
        let owner = if owners.contains(&id) { " (the account's owner)" } else { "" };
        format!("{id}  {name}{owner}: {}", counted(messages, "message"))
    };
    authors.into_iter().map(line).collect()
}

/// Each chat that is taken, by name. Transcripts are many and nameless, so they are summed.
pub fn chats(out: &mut impl Write, exports: &[Export], route: &Route) -> io::Result<()> {
    let (mut left_out, mut passed_over) = (0, 0);
    let mut files = BTreeMap::<Option<String>, (usize, usize)>::new();
    for Export { name, survey, .. } in exports {
        if survey.kind == Kind::WhatsApp && !route.is_enough_for(survey.kind) {
            writeln!(out, "Left out: {name}, a WhatsApp chat, which needs --person and --author.")?;
            continue;
        }
        let scope = route.scope(survey.kind);
        for census in &survey.chats {
            if !route.takes(survey.kind, census) {
                left_out += 1;
                continue;
            }
            passed_over += census.passed_over;
            survey.notes.iter().try_for_each(|note| writeln!(out, "{name}: {note}."))?;
            if survey.kind.platform().is_some() || survey.kind == Kind::WhatsApp {
                let name = if survey.kind == Kind::WhatsApp { name } else { &census.chat.name };
                let name = Some(&**name).filter(|it| !it.is_empty());
                let (name, scope) = (name.unwrap_or("no name"), scope.as_deref().unwrap_or(""));
                writeln!(
                    out,
                    "Chat \"{name}\": {}, into {scope}",
                    counted(census.messages, "message")
                )?;
            } else {
                let (files, messages) = files.entry(scope.clone()).or_default();
                (*files, *messages) = (*files + 1, *messages + census.messages);
            }
        }
    }
    for (scope, (files, messages)) in files {
        let scope = scope.as_deref().unwrap_or("each line's group_id");
        writeln!(
            out,
            "{}: {}, into {scope}",
            counted(files, "file"),
            counted(messages, "message")
        )?;
    }
    if left_out > 0 {
        writeln!(out, "Left out: {} in which they did not write.", counted(left_out, "chat"))?;
    }
    if passed_over > 0 {
        writeln!(out, "Left out: {} without text, or automatic.", counted(passed_over, "message"))?;
    }
    Ok(())
}

#[derive(Default)]
pub struct Tally {
    added: usize,
    /// By the reason.
    not_added: BTreeMap<&'static str, usize>,
}

impl Tally {
    pub fn add(&mut self, outcomes: &[Outcome]) {
        for outcome in outcomes {
            let reason = match outcome {
                Outcome::Added(_) => {
                    self.added += 1;
                    continue;
                }
                Outcome::Known(_) => "Already there",
                Outcome::Erased => "From before their /forget, or removed",
                Outcome::Expired => "Older than memory.retention",
                Outcome::Misdated => "Dated before 1970, or in the future",
            };
            *self.not_added.entry(reason).or_default() += 1;
        }
    }

    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "Added {}.", counted(self.added, "message"))?;
        self.not_added.iter().try_for_each(|(reason, count)| write!(out, " {reason}: {count}."))?;
        writeln!(out)
    }
}
