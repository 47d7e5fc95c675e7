//! Now and then, one of the operator's stickers after a reply that it fits.

use std::collections::HashMap;

use rand::{Rng, seq::IndexedRandom};

use super::exchange::{Burst, Contact};
use crate::{chat::Form, config::Sticker, mind::shared::prelude::*};

/// Of the replies that one fits, one in so many gets it.
const ONE_IN: u32 = 3;
const LEAST_GAP: Duration = Duration::hours(2);
/// For an operator who has only one, and so no other to put between.
const ONLY_ONE_GAP: Duration = Duration::days(1);
/// How far a group's talk is searched for anyone's bad news.
const LINES_HEEDED: usize = 30;
const HEEDED_FOR: Duration = Duration::hours(48);
const UNHAPPY: [Cue; 6] =
    [Cue::Trouble, Cue::Sadness, Cue::Anxiety, Cue::Anger, Cue::Hostility, Cue::Urgency];

#[derive(Clone, Serialize, Deserialize)]
struct LastSticker {
    chat: ChatId,
    id: String,
    at: Time,
}

record! {
    LastSticker as "sticker",
    key: ChatId = |it| it.chat,
    about: |it| match it.chat {
        ChatId::Dm(account) => Some(PersonId::first_met_on(account)),
        _ => None,
    }
}

impl Owned for LastSticker {}

pub fn follow_reply(cx: &mut Ctx, contact: &Contact, burst: &Burst, reply: &str) -> Result<()> {
    let (stickers, place) = (&cx.settings.persona.stickers, contact.place());
    if stickers.is_empty()
        || contact.member.is_after_heavy(cx.now)
        || contact.own.exchange.waiting.is_some()
        || burst.known.asks_if_human
    {
        return Ok(());
    }
    let with_id = |sticker| Some((Sticker::id_on(sticker, place.chat.platform())?, sticker));
    let mut offered = Vec::from_iter(stickers.iter().filter_map(with_id));
    if let Some(last) = cx.store.get::<LastSticker>(place.chat)? {
        let has_others = offered.iter().any(|(id, _)| *id != last.id);
        if (cx.now - last.at).abs() < if has_others { LEAST_GAP } else { ONLY_ONE_GAP } {
            return Ok(());
        }
        offered.retain(|(id, _)| *id != last.id || !has_others);
    }
    let said = burst.read(cx, contact)?;
    let said = Vec::from_iter(said.iter().map(|it| Analysis::of(cx.config, &it.text)));
    offered.retain(|(_, sticker)| fits(sticker, &said, reply));
    let is_unhappy = |it: &Analysis| it.cues().heavy || UNHAPPY.iter().any(|&cue| it.shows(cue));
    if offered.is_empty() || said.iter().any(is_unhappy) || !cx.dice.random_ratio(1, ONE_IN) {
        return Ok(());
    }
    if Analysis::of(cx.config, reply).cues().heavy || is_a_grave_group(cx, contact)? {
        return Ok(());
    }
    let Some((id, _)) = offered.choose(cx.dice).cloned() else { return Ok(()) };
    cx.store.put(&LastSticker { chat: place.chat, id: id.clone(), at: cx.now })?;
    let message = Outgoing { form: Form::Sticker(id), ..Outgoing::plain(place, "") };
    speaking::send_extra(cx, contact.id, message)
}

fn fits(sticker: &Sticker, said: &[Analysis], reply: &str) -> bool {
    let texts = || said.iter().map(Analysis::text).chain([reply]);
    sticker.when.iter().any(|mood| said.iter().any(|it| it.shows(mood.cue())))
        || sticker.words.iter().any(|word| texts().any(|text| has_word(text, word)))
}

/// All of a group see it, also one who has just told of a loss.
fn is_a_grave_group(cx: &Ctx, contact: &Contact) -> Result<bool> {
    if contact.id.chat.is_dm() {
        return Ok(false);
    }
    let mut lines = rooms::of(cx).lines(contact.place().chat, cx.now, LINES_HEEDED);
    let turns = prompt::latest(cx, contact, LINES_HEEDED)?.into_iter();
    lines
        .extend(turns.filter(|it| it.is_theirs() && cx.now - it.at < HEEDED_FOR).map(|it| it.text));
    Ok(lines.iter().any(|line| Analysis::of(cx.config, line).cues().heavy))
}

/// The id of the last sticker that each owner has sent since the start.
#[derive(Default)]
struct OwnersStickers(HashMap<AccountId, String>);

pub fn note_message(cx: &mut Ctx, message: &Message) -> Result<()> {
    if let Some(id) = &message.sticker
        && roll::is_owner(cx, message.from.id)?
    {
        cx.transient_mut::<OwnersStickers>().0.insert(message.from.id, id.clone());
    }
    Ok(())
}

pub fn last_from<'a>(cx: &'a Ctx, owner: AccountId) -> Option<&'a str> {
    cx.transient::<OwnersStickers>()?.0.get(&owner).map(String::as_str)
}
