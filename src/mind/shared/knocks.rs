//! Telling the owners that a stranger or a group wants in, with a button that admits them.

use super::{intake::MAX_NAME_CHARACTERS, posting};
use crate::mind::kernel::prelude::*;

/// So that a crowd of strangers cannot flood the owners.
const MOST_A_DAY: usize = 10;

/// Those of the last day, each by a keyed hash of its chat.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Knocks(Vec<(Time, u64)>);

record!(Knocks as "knocks");

/// Returns whether any owner is told.
pub fn pass_on(cx: &mut Ctx, message: &Message) -> Result<bool> {
    let group = message.widest_group();
    let entry = group.map_or(message.from.id.to_string(), |it| format!("group {it}"));
    let (hash, Knocks(mut knocks)) = (cx.global.hash(&entry), cx.store.get_or_default(())?);
    knocks.retain(|&(at, _)| (at..at + Duration::days(1)).contains(&cx.now));
    if knocks.len() >= MOST_A_DAY || knocks.iter().any(|it| it.1 == hash) {
        return Ok(false);
    }
    let who = &excerpt(&message.from.name, MAX_NAME_CHARACTERS);
    let title = group.map(|it| message.title_of(it).unwrap_or_else(|| it.to_string()));
    let told = posting::write_to_owners(cx, |voice, owner| {
        let knock = Phrase::OwnerKnock { who, group: title.as_deref(), id: &entry };
        let buttons = vec![voice.button(Phrase::ButtonAdmit, format!("/admit {entry}"))];
        Outgoing { buttons, ..Outgoing::plain(owner, voice.say(knock)) }
    })?;
    if told > 0 {
        knocks.push((cx.now, hash));
        cx.store.shared().put(&Knocks(knocks))?;
    }
    Ok(told > 0)
}
