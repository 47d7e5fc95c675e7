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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Documents {
    /// Those that have not been tried yet, each with its message.
    pub files: Vec<(EpisodeId, Media)>,
    files_tried: usize,
    links_tried: Vec<String>,
}

impl Documents {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.tried() == 0
    }

    fn tried(&self) -> usize {
        self.files_tried + self.links_tried.len()
    }

    pub fn absorb(&mut self, later: Self) {
        self.files.extend(later.files);
        // One more than can be opened shows that some were not.
        self.files.truncate(MOST_OPENED + 1);
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fetch {
    Link(EpisodeId, String),
    Document(EpisodeId),
}

/// In its own words and in what it forwards. A link in a file or on a page is not theirs.
pub fn links_in(episode: &Episode) -> Vec<String> {
    let forwards = episode.enclosures.iter().filter(|it| matches!(it, Enclosure::Forward(_)));
    [&*episode.text].into_iter().chain(forwards.map(Enclosure::text)).flat_map(links).collect()
}

/// Those whose page is not there to show, each with the message that is to hold it.
pub fn unread_links(burst: &Burst, said: &[Episode]) -> Vec<(EpisodeId, String)> {
    let own = said.iter().flat_map(|it| links_in(it).into_iter().map(|url| (it.id, url)));
    // A model's own link could carry what it knows of them to a stranger's server.
    let quote = burst.quote.as_ref().filter(|it| it.author.is_some()).zip(said.last());
    let pointed_at = quote
        .into_iter()
        .flat_map(|(it, last)| links(&it.text).into_iter().map(|url| (last.id, url)));
    let is_read = |link: &str| {
        let mut all = said.iter().flat_map(|it| &it.enclosures);
        all.any(|it| matches!(it, Enclosure::Page { url, .. } if url == link))
    };
    own.chain(pointed_at).filter(|(_, url)| !is_read(url)).collect()
}

/// False once there is nothing more to read.
pub fn fetch_next(cx: &mut Ctx, contact: &mut Contact, said: &[Episode]) -> Result<bool> {
    let Some(burst) = contact.own.exchange.answering.as_ref().map(|it| &it.burst) else {
        return Ok(false);
    };
    let Documents { files, links_tried, .. } = &burst.documents;
    let link = || unread_links(burst, said).into_iter().find(|(_, url)| !links_tried.contains(url));
    let (job, task) = match files.first() {
        _ if burst.is_urgent || burst.documents.tried() >= MOST_OPENED => return Ok(false),
        Some((episode, file)) => (Fetch::Document(*episode), Task::File(file.clone())),
        None => match link().filter(|_| cx.settings.tools.links) {
            Some((episode, url)) => (Fetch::Link(episode, url.clone()), Task::Link(url)),
            None => return Ok(false),
        },
    };
    // So the caps also limit how much anyone can have fetched and stored.
    if !budget::allows_a_reply(cx, contact.id)? {
        return Ok(false);
    }
    let call = calls::ask(cx, contact.asker(cx.now), None, job, Prompt::bare(task))?;
    contact.own.exchange.enter(Stage::Wording(Some(call)));
    Ok(true)
}

pub fn on_fetched(cx: &mut Ctx, contact: &mut Contact, job: Fetch, answer: Answer) -> Result<()> {
    let Some(burst) = contact.own.exchange.burst_mut() else { return Ok(()) };
    let (is_link, text) = (matches!(job, Fetch::Link(..)), answer.ok());
    let (episode, enclosure) = match job {
        Fetch::Document(episode) => {
            burst.documents.files.drain(..burst.documents.files.len().min(1));
            burst.documents.files_tried += 1;
            burst.unopened |= text.is_none();
            (episode, text.map(Enclosure::Document))
        }
        Fetch::Link(episode, url) => {
            burst.documents.links_tried.push(url.clone());
            let outcome = if text.is_some() { Lookup::Read } else { Lookup::Failed };
            let what = excerpt(&url, SHOWN_CHARACTERS);
            journal::write(cx, contact.id, Happening::LookedUp { what, outcome })?;
            (episode, text.map(|text| Enclosure::Page { url, text }))
        }
    };
    match (enclosure, cx.store.get::<Episode>((contact.id.scope(), episode))?) {
        (Some(enclosure), Some(episode)) => {
            history::mark(cx, &episode, |it| it.enclosures.push(enclosure))?
        }
        // A small model guesses at what it could not open, whatever it is told.
        (None, Some(_)) => {
            let line = cx.say(contact, Phrase::Unread { link: is_link });
            let asides = &mut contact.own.exchange.asides;
            if !asides.contains(&line) {
                asides.push(line);
            }
        }
        (_, None) => {}
    }
    reply::prepare(cx, contact)
}

pub fn are_in(burst: &Burst, said: &[Episode]) -> bool {
    !burst.documents.is_empty() || said.iter().any(|it| has_any(it) || !links_in(it).is_empty())
}

pub fn has_any(episode: &Episode) -> bool {
    episode.enclosures.iter().any(Enclosure::is_document)
}

/// Whether a question is likely to be about one.
pub fn are_in_view(cx: &Ctx, contact: &Contact) -> Result<bool> {
    Ok(prompt::latest(cx, contact, JUST_NOW)?.iter().any(has_any))
}
