//! A person's own limits and settings, and whether they can talk.

use super::{deed::Deed, undo::Reversal};
use crate::mind::shared::Limits;
use crate::mind::{
    features::{outreach, reading, reminders},
    shared::{Busy, Quiet, act::Absence, prelude::*},
};

/// Nobody is "watching a film" for longer.
const OPEN_ENDED_BUSY: Duration = Duration::hours(3);

/// Only an end that they named gets a receipt. "Brb" and "good night" lapse when they next write.
pub fn away(cx: &Ctx, contact: &mut Contact, absence: Absence, at: Time) -> Deed {
    let (before, busy) =
        (contact.person.busy, |until, stated| Some(Busy { since: at, until, stated }));
    contact.person.busy = match absence {
        Absence::Until(until) => busy(until, true),
        // Vaguer words do not cut short an end that they named.
        Absence::ForNow => before.filter(|it| it.stated).or(busy(at + OPEN_ENDED_BUSY, false)),
        Absence::AsleepUntil(until) => before.filter(|it| it.until > until).or(busy(until, false)),
    };
    let Absence::Until(until) = absence else { return Deed::silent() };
    let voice = cx.voice(contact);
    let until = &voice.zone.map(|_| voice.moment(until)).unwrap_or_default();
    Deed::done(voice.say(Phrase::Away { until }), [Reversal::Busy(before)])
}

pub fn back(cx: &Ctx, contact: &mut Contact) -> Deed {
    match contact.person.busy.take().filter(|busy| busy.stated) {
        Some(before) => Deed::done(cx.say(contact, Phrase::Back), [Reversal::Busy(Some(before))]),
        None => Deed::silent(),
    }
}

/// A yes holds for the chat that it is given in. A no in a DM holds everywhere.
pub fn reachout(cx: &mut Ctx, contact: &mut Contact, consent: Consent) -> Result<Deed> {
    let mut reversals = Vec::new();
    let mut apply = |cx: &mut Ctx, contact: &mut Contact| {
        reversals.push(Reversal::Consent(contact.id.chat, set_consent(cx, contact, consent)));
        Ok(())
    };
    let in_group = !contact.id.chat.is_dm();
    match consent {
        Consent::Off if !in_group => cx.in_each_chat(contact, apply)?,
        _ => apply(cx, contact)?,
    }
    if questions::open(contact).is_some_and(|it| matches!(it.question, Question::Consent)) {
        questions::close(cx, contact)?;
    }
    Ok(Deed::done(cx.say(contact, Phrase::Reachout { pace: consent.into(), in_group }), reversals))
}

/// Where it has leave already, "you can text me again" can only mean that a snooze is over.
/// Otherwise the snooze holds, and the receipt says so.
pub fn write_again(cx: &mut Ctx, contact: &mut Contact) -> Result<Deed> {
    let snoozed_until = contact.person.snoozed_until.filter(|&until| until > cx.now);
    if snoozed_until.is_none() || !contact.id.chat.is_dm() {
        return reachout(cx, contact, Consent::On);
    }
    if contact.member.consent.is_given() {
        return Ok(snooze(cx, contact, None));
    }
    Ok(reachout(cx, contact, Consent::On)?.and(snooze(cx, contact, snoozed_until)))
}

/// Returns what it was.
pub fn set_consent(cx: &mut Ctx, contact: &mut Contact, consent: Consent) -> Consent {
    let before = std::mem::replace(&mut contact.member.consent, consent);
    contact.member.owes_consent = false;
    if before.is_given() && !consent.is_given() {
        cx.store.shared().back_up_soon();
    }
    cx.broadcast(Broadcast::ConsentChanged(contact.id));
    before
}

pub fn snooze(cx: &Ctx, contact: &mut Contact, until: Option<Time>) -> Deed {
    let (before, voice) =
        (std::mem::replace(&mut contact.person.snoozed_until, until), cx.voice(contact));
    let line = match (until, contact.id.chat) {
        (None, _) => voice.say(Phrase::SnoozeEnded),
        (Some(until), ChatId::Dm(_)) => voice.say(Phrase::Snoozed { until: &voice.moment(until) }),
        // When their Monday begins says where they live.
        (Some(_), _) => voice.say(Phrase::SnoozedInGroup),
    };
    Deed::done(line, [Reversal::Snooze(before)])
}

pub fn quiet(cx: &Ctx, contact: &mut Contact, quiet: Quiet) -> Deed {
    let before = std::mem::replace(&mut contact.person.quiet, quiet);
    let line = match quiet {
        Quiet::Hours(from, to) => {
            let [from, to] = &[from, to].map(|time| time.format("%H:%M").to_string());
            cx.say(
                contact,
                Phrase::QuietHours { from, to, zone_known: contact.person.zone.is_some() },
            )
        }
        Quiet::Never | Quiet::Usual => cx.say(contact, Phrase::QuietOff),
    };
    Deed::done(line, [Reversal::Quiet(before)])
}

pub fn timezone(cx: &mut Ctx, contact: &mut Contact, zone: Zone) -> Result<Deed> {
    let before = set_zone(cx, contact, Some(zone))?;
    let voice = cx.private_voice(contact);
    let line = voice.say(Phrase::ZoneSet { zone: &zone.to_string(), now: &voice.moment(cx.now) });
    Ok(Deed::done(line, [Reversal::Zone(before)]))
}

/// Moves all that goes by their clock, and returns what it was.
pub fn set_zone(cx: &mut Ctx, contact: &mut Contact, zone: Option<Zone>) -> Result<Option<Zone>> {
    let before = std::mem::replace(&mut contact.person.zone, zone);
    let Some(zone) = zone else { return Ok(before) };
    cx.in_each_chat(contact, |cx, contact| {
        match before {
            Some(before) => {
                let ahead = zone.offset(cx.now) - before.offset(cx.now);
                contact.with(cx, |_, it| outreach::on_zone_moved(it, ahead))?;
            }
            None => reading::on_zone_known(cx, contact)?,
        }
        reminders::on_zone(cx, contact, zone)
    })?;
    Ok(before)
}

/// Takes over what they have set on their other account, or with another character.
pub fn follow_limits(cx: &mut Ctx, person: PersonId) -> Result<()> {
    let Some(newest) = Limits::newest(cx, person)? else { return Ok(()) };
    for person in links::selves(&cx.store, person)? {
        let Some(&(id, _)) = ChatMember::all_of(&cx.store, person)?.first() else { continue };
        cx.with_contact(id, |cx, contact| {
            if contact.person.limits().revision < newest.revision {
                if contact.person.zone != newest.zone {
                    set_zone(cx, contact, newest.zone)?;
                }
                contact.person.set_limits(newest.clone());
            }
            Ok(())
        })?;
    }
    Ok(())
}

pub fn language(cx: &Ctx, contact: &mut Contact, language: Language) -> Deed {
    let before = contact.person.chosen_language.replace(language);
    let receipt = Phrase::LanguageSet { language: cx.config.own_name_of(language) };
    Deed::done(cx.say(contact, receipt), [Reversal::Language(before)])
}

pub fn call_me(cx: &Ctx, contact: &mut Contact, name: &str) -> Deed {
    let called = excerpt(name, intake::MAX_NAME_CHARACTERS);
    let line = cx.say(contact, Phrase::CallMe { called: &called });
    contact.member.is_called_on_second = contact.origin() != contact.id.chat;
    Deed::done(line, [Reversal::Name(contact.member.called.replace(called))])
}
