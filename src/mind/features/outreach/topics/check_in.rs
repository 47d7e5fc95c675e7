//! A question about their life, for when it knows of nothing of theirs to ask after.

use super::{
    merits::{self, Merits},
    their_talk,
};
use crate::mind::{
    features::outreach::state::Contact, kernel::happening::Source, shared::prelude::*,
};

/// With a plan of theirs this near, "anything coming up?" would show that it had not listened.
const NEAR: Duration = Duration::days(5);
/// So would "what has made you laugh?" this soon after "I can't cope".
const STRAIN_LASTS: Duration = Duration::days(2);

/// It rests on the last thing that passed between them, or failing that on the last that it did.
pub fn topic(cx: &mut Ctx, contact: &Contact, remarks: &[Episode]) -> Result<Option<Topic>> {
    let latest = remarks.first().filter(|it| cx.now - it.at < STRAIN_LASTS);
    if latest.is_some_and(|it| their_talk::shows_strain(&Analysis::of(cx.config, &it.text))) {
        return Ok(None);
    }
    let soon = cx.now..cx.now + NEAR;
    let is_near = |it: &FollowUp| matches!(it.kind, FollowUpKind::Plan { starts, .. } if soon.contains(&starts));
    if follow_ups::mentionable(cx, contact.id.in_scope())?.iter().any(is_near) {
        return Ok(None);
    }
    let last = prompt::latest(cx, contact, 1)?.pop().map(|it| (Evidence::Episode(it.id), it.at));
    let done =
        cx.day.life().timeline().last().map(|it| (Evidence::Timeline(it.number), it.span.end));
    let first = cx.global.hash(&format!("questions for {}", contact.id.person)) as u32;
    let voice =
        Voice { choice: u64::from(first) + contact.own.raised.questions, ..cx.voice(contact) };
    let merits = Merits::timeless(0.6, 0.35);
    Ok(last.or(done).map(|(evidence, dated)| {
        merits::topic(Source::CheckIn, evidence, dated, &voice.say(Phrase::OpenerQuestion), merits)
    }))
}
