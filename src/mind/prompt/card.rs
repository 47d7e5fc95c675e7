//! What the character card gives one chat.

use super::{history, room, voice};
use crate::{
    chat::Zone,
    config::{Card, Occasion, Recent, Share, Standing},
    memory::Episode,
    mind::{Step, contact::Contact},
    store::Result,
};

/// A card may repeat their name a hundred times.
const NAME_BYTES: usize = 48;

/// The tokens of a prompt that are kept for it.
pub fn reserved(step: &Step, contact: &Contact) -> usize {
    let share = step.config.card.as_ref().map(|card| share(step, contact, card));
    share.map_or(0, |share| share.standing + share.lore)
}

/// Its chances fall the same way at every turn, so that providers can cache the system text.
pub fn for_system(step: &Step, contact: &Contact) -> Option<Standing> {
    let (card, occasion) = (step.config.card.as_ref()?, occasion(step, contact));
    Some(card.standing(
        &Occasion { turn_seed: occasion.chat_seed, ..occasion },
        share(step, contact, card),
    ))
}

pub fn post_history(step: &Step, contact: &Contact) -> Option<String> {
    let card = step.config.card.as_ref()?;
    card.standing(&occasion(step, contact), share(step, contact, card)).post_history
}

pub fn lore(step: &Step, contact: &Contact, pending: &[Episode]) -> Result<Vec<String>> {
    let Some(card) = &step.config.card else { return Ok(Vec::new()) };
    let most = card.lore_depth() + pending.len();
    let mut earlier = history::latest(step, contact, most)?;
    let is_whole_chat = earlier.len() < most;
    earlier.retain(|episode| pending.iter().all(|it| it.id != episode.id));
    let replies = is_whole_chat.then(|| earlier.iter().filter(|it| !it.is_theirs()).count());
    let said = pending.iter().map(|episode| episode.text.as_str()).collect::<Vec<_>>().join("\n");
    let messages = [said].into_iter().chain(earlier.into_iter().rev().map(|it| it.text)).collect();
    Ok(card.lore(
        &Recent { messages, replies },
        &occasion(step, contact),
        share(step, contact, card),
    ))
}

/// In Markdown.
pub fn greeting(step: &Step, contact: &Contact) -> Option<String> {
    step.config.card.as_ref()?.greeting(&occasion(step, contact))
}

fn share(step: &Step, contact: &Contact, card: &Card) -> Share {
    card.share(room(step, contact))
}

fn occasion<'a>(step: &Step, contact: &'a Contact) -> Occasion<'a> {
    let (voice, name) = (voice(step, contact), &contact.person.name);
    Occasion {
        user: &name[..name.floor_char_boundary(NAME_BYTES)],
        local_time: voice.zone.unwrap_or(Zone::UTC).local(step.now),
        chat_seed: step.world.hash(&format!("card for {}", contact.id.person)),
        turn_seed: step.world.hash(&format!("card at {} {}", step.now, step.world.last_id)),
    }
}
