//! The operator's questions about one person, and orders about them.

pub use crate::mind::features::outreach::{
    Pending,
    silence::{Cause, Silence},
};
use crate::mind::{
    features::{
        outreach::{self, OutreachState, silence},
        reminders,
    },
    shared::prelude::*,
};

/// Why it is not writing first in one chat.
pub struct Quietness {
    pub silence: Silence,
    /// As `/why` tells them.
    pub sentence: String,
}

/// `None` for someone who is not known there.
pub fn why_quiet(cx: &Ctx, id: MemberId, language: Language) -> Result<Option<Quietness>> {
    let Some(contact) = load(cx, id)? else { return Ok(None) };
    let (voice, silence) =
        (cx.voice_in(Some(language), contact.person.zone), silence::of(cx, &contact)?);
    Ok(Some(Quietness { silence, sentence: silence.in_words(voice) }))
}

pub fn thoughts(cx: &mut Ctx, id: MemberId) -> Result<Vec<Pending>> {
    load(cx, id)?.map_or(Ok(Vec::new()), |contact| outreach::pending(cx, &contact))
}

fn load(cx: &Ctx, id: MemberId) -> Result<Option<Contact<OutreachState>>> {
    let Some(contact) = Contact::load(&cx.store, id)? else { return Ok(None) };
    let own = contact.state(&cx.store)?;
    Ok(Some(Contact { id, person: contact.person, member: contact.member, own }))
}

/// In these chats, the soonest first, as `/remind` would list them by their own clock.
pub fn reminders(
    cx: &mut Ctx,
    ids: &[MemberId],
    language: Language,
) -> Result<Vec<(ChatId, String)>> {
    let mut all = Vec::new();
    for &id in ids {
        let voice = cx.voice_in(Some(language), Contact::load_or_new(&cx.store, id)?.zone());
        for promise in follow_ups::open(cx, id.in_scope())?.iter().filter_map(FollowUp::promise) {
            let line = reminders::describe(voice, promise, &voice.moment(promise.due));
            all.push((promise.due, id.chat, line));
        }
    }
    all.sort();
    Ok(all.into_iter().map(|(_, chat, line)| (chat, line)).collect())
}

#[derive(Clone, Copy, Default)]
pub struct Restriction {
    pub is_owner: bool,
    pub is_paused: bool,
    pub is_blocked: bool,
    /// So that the dashboard cannot lift it.
    pub is_blocked_in_file: bool,
}

/// This and the next two are for the host.
pub fn restriction(cx: &Ctx, person: PersonId) -> Result<Restriction> {
    let mut all = Restriction::default();
    for account in accounts(cx, person)? {
        let listed = roll::of(cx, account)?;
        all.is_owner |= listed.rank == Some(roll::Rank::Owner);
        all.is_paused |= listed.is_paused;
        all.is_blocked |= listed.is_blocked;
        all.is_blocked_in_file |= cx.settings.access.blocked.contains(&account);
    }
    Ok(all)
}

pub fn pause_person(cx: &mut Ctx, person: PersonId, is_paused: bool) -> Result<()> {
    let pause = |it: &mut roll::Listed| it.is_paused = is_paused;
    accounts(cx, person)?.into_iter().try_for_each(|it| roll::change(cx, it, pause))
}

pub fn block_person(cx: &mut Ctx, person: PersonId, is_blocked: bool) -> Result<()> {
    let block = |it: &mut roll::Listed| it.is_blocked = is_blocked;
    accounts(cx, person)?.into_iter().try_for_each(|it| roll::change(cx, it, block))
}

fn accounts(cx: &Ctx, person: PersonId) -> Result<Vec<AccountId>> {
    Ok(links::selves(&cx.store, person)?.into_iter().map(PersonId::first_account).collect())
}
