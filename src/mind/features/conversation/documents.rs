//! The links and the PDFs in a burst. They are read as its reply is begun, so that neither a request
//! nor a cry for help waits for them.

use super::{
    exchange::{Burst, Contact, Stage},
    reply,
};
use crate::{
    chat::{Media, Task},
    language::links,
    mind::{kernel::happening::Lookup, shared::prelude::*},
};

/// Links and files together, for one reply.
const MOST_OPENED: usize = 4;
/// In turns: its own, the reply, and two more questions.
pub const JUST_NOW: usize = 5;
const SHOWN_CHARACTERS: usize = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Link(String),
    File(Media),
}

/// With the message that is to hold its text.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fetch {
    Fetch(EpisodeId, Source),
}

/// In its own words and in what it forwards. A link in a file or on a page is not theirs.
pub fn links_in(episode: &Episode) -> Vec<String> {
    let forwards = episode.enclosures.iter().filter(|it| matches!(it, Enclosure::Forward(_)));
    [&*episode.text].into_iter().chain(forwards.map(Enclosure::text)).flat_map(links).collect()
}

/// What these messages bring or point at, and whose text is not there to show.
pub fn unread(burst: &Burst, said: &[Episode]) -> Vec<(EpisodeId, Source)> {
    let enclosed = || said.iter().flat_map(|said| said.enclosures.iter().map(|it| (said.id, it)));
    let files = enclosed().filter_map(|(id, it)| match it {
        Enclosure::Unread(file) => Some((id, Source::File(file.clone()))),
        _ => None,
    });
    let own = said.iter().map(|it| (it.id, links_in(it)));
    // A link that any model wrote could carry what it knows of them to a stranger's server.
    let quote = burst.quote.as_ref().filter(|it| it.author.is_some() && !it.is_by_another_bot);
    let pointed_at = quote.zip(said.last()).map(|(quote, last)| (last.id, links(&quote.text)));
    let is_unread = |link: &String| {
        !enclosed().any(|(_, it)| matches!(it, Enclosure::Page { url, .. } if url == link))
    };
    let each = |(id, links): (_, Vec<_>)| {
        links.into_iter().filter(&is_unread).map(move |url| (id, Source::Link(url)))
    };
    files.chain(own.chain(pointed_at).flat_map(each)).collect()
}

/// False once there is nothing more to read.
pub fn fetch_next(cx: &mut Ctx, contact: &mut Contact, said: &[Episode]) -> Result<bool> {
    let burst = contact.own.exchange.answering.as_ref().map(|it| &it.burst);
    let Some(burst) = burst.filter(|it| !it.is_urgent && it.fetched.len() < MOST_OPENED) else {
        return Ok(false);
    };
    let mut sources = unread(burst, said);
    // "Remind me to read this" got only its receipt, and now they may be asking what it says.
    if sources.is_empty() && said.iter().any(|it| it.text.contains(['?', '？'])) {
        let mut requests = prompt::latest(cx, contact, JUST_NOW)?;
        requests.retain(|it| it.settled && it.is_theirs() && it.person == Some(contact.id.person));
        sources = unread(&Burst::default(), &requests);
    }
    let is_next = |(_, it): &(_, Source)| {
        !burst.fetched.contains(it) && (cx.settings.tools.links || matches!(it, Source::File(_)))
    };
    let Some((episode, source)) = sources.into_iter().find(is_next) else { return Ok(false) };
    // So the caps also limit how much anyone can have fetched and stored.
    if !budget::allows_a_reply(cx, contact.id)? {
        return Ok(false);
    }
    let prompt = Prompt::bare(match source.clone() {
        Source::Link(url) => Task::Link(url),
        Source::File(file) => Task::File(file),
    });
    let call = calls::ask(cx, contact.asker(cx.now), None, Fetch::Fetch(episode, source), prompt)?;
    contact.own.exchange.enter(Stage::Wording(Some(call)));
    Ok(true)
}

pub fn on_fetched(
    cx: &mut Ctx,
    contact: &mut Contact,
    Fetch::Fetch(id, source): Fetch,
    answer: Answer,
) -> Result<()> {
    let Some(burst) = contact.own.exchange.burst_mut() else { return Ok(()) };
    burst.fetched.push(source.clone());
    let Some(episode) = cx.store.get::<Episode>((contact.id.scope(), id))? else {
        return reply::prepare(cx, contact);
    };
    if let Source::Link(url) = &source {
        let outcome = if answer.is_ok() { Lookup::Read } else { Lookup::Failed };
        journal::write(
            cx,
            contact.id,
            Happening::LookedUp { what: excerpt(url, SHOWN_CHARACTERS), outcome },
        )?;
    }
    match answer {
        Ok(text) => history::mark(cx, &episode, |episode| match source {
            Source::Link(url) => episode.enclosures.push(Enclosure::Page { url, text }),
            Source::File(file) => {
                episode.enclosures.retain(|it| !matches!(it, Enclosure::Unread(it) if *it == file));
                episode.enclosures.push(Enclosure::Document(text));
            }
        })?,
        // A small model guesses at what it could not open, whatever it is told.
        Err(_) => {
            let line = cx.say(contact, Phrase::Unread { link: matches!(source, Source::Link(_)) });
            let asides = &mut contact.own.exchange.asides;
            if !asides.contains(&line) {
                asides.push(line);
            }
        }
    }
    reply::prepare(cx, contact)
}

pub fn are_in(burst: &Burst, said: &[Episode]) -> bool {
    said.iter().any(has_any) || !unread(burst, said).is_empty()
}

pub fn has_any(episode: &Episode) -> bool {
    episode.enclosures.iter().any(Enclosure::is_document)
}

/// Whether a question is likely to be about one.
pub fn are_in_view(cx: &Ctx, contact: &Contact) -> Result<bool> {
    Ok(prompt::latest(cx, contact, JUST_NOW)?.iter().any(has_any))
}
