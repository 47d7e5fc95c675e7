//! A photo after its own turn: in view for a few more, and then a line that says what it showed.

use super::exchange::{Burst, Contact, Extent, MOST_PHOTOS};
use crate::{
    chat::{Host, Media, Task},
    mind::shared::prelude::*,
};

/// The replies that see a photo, after the one that answers it.
const FURTHER_REPLIES: usize = 3;
/// Discord's address for a photo lapses after a day.
const IN_VIEW_FOR: Duration = Duration::hours(12);
const LINE_CHARACTERS: usize = 300;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Captioning {
    Caption(EpisodeId),
}

fn of(episode: &Episode) -> impl DoubleEndedIterator<Item = &Media> {
    episode.enclosures.iter().flat_map(|it| match it {
        Enclosure::Photos { media, .. } => &media[..],
        _ => &[],
    })
}

/// Those that are still in view and not the burst's own, the oldest first.
pub fn earlier(cx: &Ctx, contact: &Contact, burst: &Burst) -> Result<Vec<Media>> {
    let (mut photos, mut replies) = (Vec::new(), 0);
    if !cx.settings.model.vision {
        return Ok(photos);
    }
    let platform = contact.place().chat.platform();
    for episode in turns::backwards(cx, contact, contact.member.history_from).take(2 * MOST_PHOTOS)
    {
        let episode = episode?;
        replies += usize::from(!episode.is_theirs());
        if replies > FURTHER_REPLIES || cx.now - episode.at > IN_VIEW_FOR {
            break;
        }
        // Only the platform that it came by can hand it over.
        if episode.place.map_or(contact.id.chat, |it| it.chat).platform() == platform {
            let is_new = |it: &&Media| !burst.photos.contains(it) && !photos.contains(*it);
            photos.extend(Vec::from_iter(of(&episode).rev().filter(is_new).cloned()));
        }
    }
    photos.truncate(MOST_PHOTOS.saturating_sub(burst.photos.len()));
    photos.reverse();
    Ok(photos)
}

/// The burst has had its answer.
pub fn on_answered(cx: &mut Ctx, contact: &Contact, burst: &Burst) -> Result<()> {
    // A fallback that sees gets no photo while the first model is well.
    if burst.photos.is_empty() || !cx.settings.model.vision {
        return Ok(());
    }
    let mut pictured = burst.read(cx, contact)?;
    pictured.retain(|it| of(it).next().is_some());
    // The provider would not have them, and would refuse the next replies too.
    if burst.extent != Extent::Whole {
        let put_away =
            |it: &mut Episode| it.enclosures.retain(|it| !matches!(it, Enclosure::Photos { .. }));
        return pictured.iter().try_for_each(|it| history::mark(cx, it, put_away));
    }
    let Some(episode) = pictured.last().filter(|it| it.photo_line().is_none()) else {
        return Ok(());
    };
    if budget::spend(cx, Some(contact.id), Priority::Background)?.is_some()
        || budget::granted_host(cx) == Host::BuiltIn
    {
        return Ok(());
    }
    let voice = prompt::voice(cx, contact);
    let wish = voice.instruct(Instruction::Caption { language: cx.config.name_of(voice.language) });
    let task = Task::Caption(pictured.iter().flat_map(of).take(MOST_PHOTOS).cloned().collect());
    let (job, prompt) = (
        Captioning::Caption(episode.id),
        Prompt::single(task, voice.instruct(Instruction::Captioner), wish),
    );
    calls::ask(cx, contact.asker(cx.now), CallPurpose::Caption, job, prompt).map(drop)
}

pub fn on_captioned(
    cx: &mut Ctx,
    member: MemberId,
    Captioning::Caption(id): Captioning,
    answer: Answer,
) -> Result<()> {
    let (Ok(words), Some(mut episode)) = (answer, cx.store.get::<Episode>((member.scope(), id))?)
    else {
        return Ok(());
    };
    for enclosure in &mut episode.enclosures {
        if let Enclosure::Photos { line, .. } = enclosure {
            *line = excerpt(&words, LINE_CHARACTERS);
        }
    }
    history::keep_and_extract_if(cx, &episode, false)
}
