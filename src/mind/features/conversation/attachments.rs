//! What comes with a message, or is pointed at by it: photos, a voice note, files.

use super::{
    exchange::{Burst, Contact},
    hearing::Arrival,
};
use crate::{
    chat::{Media, MediaKind, Quote, Task},
    mind::shared::prelude::*,
};

/// A whole Telegram message.
const QUOTE_CHARACTERS: usize = 4096;

/// A stored message, while what came with it is being opened.
#[derive(Clone, Serialize, Deserialize)]
pub struct Unopened {
    episode: EpisodeId,
    burst: Burst,
    /// Something else came too, which stays closed.
    #[serde(default)]
    more: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Opening {
    Transcription(Box<Unopened>),
    /// The transcription of a voice note that they forward or reply to.
    PassedOnVoice(Box<Unopened>),
    /// Fetching a file of text.
    File(Box<Unopened>),
}

/// `None` while its voice note or its file is being read.
pub fn open(
    cx: &mut Ctx,
    contact: &mut Contact,
    message: &Message,
    mut episode: Episode,
    mut burst: Burst,
) -> Result<Option<Arrival>> {
    let (model, quote) = (&cx.settings.model, message.quote.as_ref());
    let quoted = quote.map_or(&[][..], |quote| &quote.media);
    let all = || message.media.iter().chain(quoted);
    let is_shown = |media: &&_| model.any_sees() && is(MediaKind::Photo)(media);
    burst.photos = all().filter(is_shown).cloned().collect();
    burst.quote = quote.map(|quote| Quote {
        account: None,
        author: quote.author.clone(),
        is_by_another_bot: quote.is_by_another_bot,
        text: excerpt(&quote.text, QUOTE_CHARACTERS),
        media: quoted.iter().filter(is_shown).cloned().collect(),
    });
    // A long paste comes as a file, and may be a cry for help. Other files wait for the reply.
    let paste = all().position(|it| it.kind == MediaKind::Text);
    let is_for_later = |&(place, it): &(usize, &Media)| {
        matches!(it.kind, MediaKind::Pdf | MediaKind::Text) && Some(place) != paste
    };
    let files = all().enumerate().filter(is_for_later);
    let mut kept = Vec::from_iter(files.map(|(_, file)| Enclosure::Unread(file.clone())));
    let closed = all().count() - burst.photos.len() - kept.len();
    if !burst.photos.is_empty() {
        kept.push(Enclosure::Photos { media: burst.photos.clone(), line: String::new() });
    }
    if !kept.is_empty() {
        episode.enclosures.append(&mut kept);
        history::mark(cx, &episode, |it| it.enclosures.clone_from(&episode.enclosures))?;
    }
    burst.unopened = closed > 0;

    let own_voice = message.media.iter().find(is(MediaKind::Voice));
    let unopened = |burst| Box::new(Unopened { episode: episode.id, burst, more: closed > 1 });
    let (job, task) = if let Some(note) = own_voice.or(quoted.iter().find(is(MediaKind::Voice)))
        && (model.transcription.is_some() || cx.settings.local.transcription.is_some())
        && budget::spend_on_transcription(cx, contact.id)?.is_none()
    {
        let is_their_own = own_voice.is_some() && message.forward.is_none();
        let job = if is_their_own { Opening::Transcription } else { Opening::PassedOnVoice };
        (job(unopened(burst)), Task::Transcription(note.clone()))
    } else if let Some(file) = all().find(is(MediaKind::Text)) {
        (Opening::File(unopened(burst)), Task::File(file.clone()))
    } else {
        return Ok(Some(Arrival { episode, burst }));
    };
    let purpose = matches!(task, Task::Transcription(_)).then_some(CallPurpose::Transcription);
    calls::ask(cx, contact.asker(cx.now), purpose, job, Prompt::bare(task)).map(|_| None)
}

fn is(kind: MediaKind) -> impl Fn(&&Media) -> bool {
    move |media| media.kind == kind
}

/// `None` if the message has gone meanwhile.
pub fn on_opened(
    cx: &mut Ctx,
    member: MemberId,
    opening: Opening,
    answer: Answer,
) -> Result<Option<Arrival>> {
    let (Opening::Transcription(unopened)
    | Opening::PassedOnVoice(unopened)
    | Opening::File(unopened)) = &opening;
    let Unopened { episode, mut burst, more } = (**unopened).clone();

    let Some(mut episode) = cx.store.get::<Episode>((member.scope(), episode))? else {
        return Ok(None);
    };
    if let Ok(text) = answer {
        match opening {
            // Their own voice note is read as if it had been typed.
            Opening::Transcription(_) => {
                episode.text = format!("{}\n{text}", episode.text).trim().to_owned()
            }
            Opening::PassedOnVoice(_) => {
                episode.enclosures.push(Enclosure::Forward(Forward { author: None, text }))
            }
            Opening::File(_) => episode.enclosures.push(Enclosure::File(text)),
        }
        burst.unopened = more;
        episode.has_attachment &= more || !burst.photos.is_empty();
        history::keep(cx, &episode)?;
    }
    Ok(Some(Arrival { episode, burst }))
}
