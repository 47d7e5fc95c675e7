//! What comes with a message, or is pointed at by it: photos, a voice note, a file of text.

use crate::chat::excerpt;
use serde::{Deserialize, Serialize};

use super::{Burst, hearing};
use crate::{
    chat::{Forward, Media, MediaKind, Message, Prompt, Quote, Task},
    memory::{Enclosure, Episode, EpisodeId},
    mind::{
        Ctx, Priority, budget,
        calls::{self, Job},
        contact::Contact,
        intake, remembering,
    },
    store::Result,
};

/// A whole Telegram message.
const QUOTE_CHARACTERS: usize = 4096;

/// A stored message, while what came with it is being opened.
#[derive(Clone, Serialize, Deserialize)]
pub struct Heard {
    episode: EpisodeId,
    burst: Burst,
    /// Something else came too, which stays closed.
    #[serde(default)]
    more: bool,
}

/// Understands the message once its voice note or its file has been read, if it has one.
pub fn open(
    cx: &mut Ctx,
    contact: &mut Contact,
    message: &Message,
    episode: &Episode,
    mut burst: Burst,
) -> Result<()> {
    let (model, quote) = (&cx.settings.model, message.quote.as_ref());
    let quoted = quote.map_or(&[][..], |quote| &quote.media);
    let all = || message.media.iter().chain(quoted);
    let is_shown = |media: &&_| model.vision && is(MediaKind::Photo)(media);
    burst.photos = all().filter(is_shown).cloned().collect();
    burst.quote = quote.map(|quote| Quote {
        author: quote.author.clone(),
        text: excerpt(&quote.text, QUOTE_CHARACTERS),
        media: quoted.iter().filter(is_shown).cloned().collect(),
    });
    let closed = all().count() - burst.photos.len();
    burst.unopened = closed > 0;

    let own_voice = message.media.iter().find(is(MediaKind::Voice));
    let heard = |burst| Box::new(Heard { episode: episode.id, burst, more: closed > 1 });
    let (job, task) = if let Some(note) = own_voice.or(quoted.iter().find(is(MediaKind::Voice)))
        && model.transcription.is_some()
        && cx.has_model()
        && budget::spend(cx, Some(contact.id), Priority::Reply)?.is_none()
    {
        let is_their_own = own_voice.is_some() && message.forward.is_none();
        let job = if is_their_own { Job::Transcription } else { Job::PassedOnVoice };
        (job(heard(burst)), Task::Transcription(note.clone()))
    } else if let Some(file) = all().find(is(MediaKind::Text)) {
        (Job::File(heard(burst)), Task::File(file.clone()))
    } else {
        return hearing::understand(cx, contact, episode, burst);
    };
    let prompt = Prompt { task, system: String::new(), turns: Vec::new() };
    calls::ask(cx, Some(contact), job, prompt).map(drop)
}

fn is(kind: MediaKind) -> impl Fn(&&Media) -> bool {
    move |media| media.kind == kind
}

/// What an attachment turned out to say.
pub enum Contents {
    /// Their own voice note, which is read as if it had been typed.
    Spoken(String),
    Enclosed(Enclosure),
}

/// `None` if it could not be opened.
pub fn opened(
    cx: &mut Ctx,
    contact: &mut Contact,
    heard: Heard,
    contents: Option<Contents>,
) -> Result<()> {
    let Heard { episode, mut burst, more } = heard;
    let Some(mut episode) = cx.store.get::<Episode>((contact.id.chat.into(), episode))? else {
        return Ok(());
    };
    if let Some(contents) = contents {
        match contents {
            Contents::Spoken(words) => {
                episode.text = format!("{}\n{words}", episode.text).trim().to_owned();
            }
            Contents::Enclosed(enclosure) => episode.enclosures.push(enclosure),
        }
        burst.unopened = more;
        episode.has_attachment &= more || !burst.photos.is_empty();
        remembering::keep(cx, &episode)?;
    }
    hearing::understand(cx, contact, &episode, burst)
}

impl Contents {
    pub fn file(text: String) -> Self {
        let start = intake::within_limit(&text);
        let cut = if start.len() < text.len() { "…" } else { "" };
        Self::Enclosed(Enclosure::File(format!("{}{cut}", start.trim())))
    }

    pub fn passed_on(text: String) -> Self {
        Self::Enclosed(Enclosure::Forward(Forward { author: None, text }))
    }
}
