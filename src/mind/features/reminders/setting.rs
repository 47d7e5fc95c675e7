//! Setting a reminder, and keeping it right as things change.

use super::timer::{LABEL, Timer};
use crate::{
    language::{Reader, Reminder, Unscheduled},
    memory::Promise,
    mind::shared::prelude::*,
};

const MOST_REMINDERS: usize = 50;
const MAX_CHARACTERS: usize = 1000;

pub const GREETINGS_UNANSWERED: u8 = 3;

/// Stores what was read from `request`, and returns the line that says what was stored.
pub fn on_act(
    cx: &mut Ctx,
    contact: &mut Contact,
    request: &str,
    read: Result<Reminder, Unscheduled>,
) -> Result<String> {
    let voice = cx.voice(contact);
    let Reminder { errand, due, repeat } = match read {
        Ok(reminder) => reminder,
        Err(_) if let Some(refusal) = safety::refuse_errand(cx, contact, request) => {
            return Ok(refusal);
        }
        Err(Unscheduled::Unreadable) => return Ok(voice.say(Phrase::ReminderUnreadable)),
        Err(Unscheduled::Past) => return Ok(voice.say(Phrase::ReminderPast)),
        Err(Unscheduled::NeedsZone) => {
            let (since, chat, request) = (cx.now, contact.id.chat, Some(request.to_owned()));
            contact.person.awaiting_zone = Some(AwaitingZone { since, chat, request });
            return Ok(voice.say(Phrase::ReminderNeedsZone));
        }
    };
    let text = follow_ups::errand_text(voice, &errand);
    if let Some(refusal) = safety::refuse_errand(cx, contact, &text) {
        return Ok(refusal);
    }
    if text.chars().count() > MAX_CHARACTERS {
        return Ok(voice.say(Phrase::TooLong { limit: MAX_CHARACTERS }));
    }
    if promises(cx, contact)?.len() >= MOST_REMINDERS {
        return Ok(voice.say(Phrase::TooMany { limit: MOST_REMINDERS }));
    }
    let promise = Promise { errand, due, repeat, unanswered: 0 };
    let days = weekdays(&promise);
    follow_ups::begin(cx, contact, None, FollowUpKind::Promise(promise))?;
    let when = &confirmed_time(cx, contact, request, due);
    Ok(voice.say(Phrase::ReminderSet { text: &text, when, days: &days }))
}

/// A group hears the time by the clock that was named in it. Two clocks would give the zone away.
fn confirmed_time(cx: &Ctx, contact: &Contact, request: &str, due: Time) -> String {
    let (voice, zoneless) = (cx.voice(contact), Reader { zone: None, ..cx.reader(contact) });
    match contact.person.zone {
        Some(zone)
            if !contact.id.chat.is_dm()
                && zoneless.request(request) == Err(Unscheduled::NeedsZone) =>
        {
            voice.say(Phrase::OwnClock { time: &zone.local(due).format("%H:%M").to_string() })
        }
        _ => voice.moment(due),
    }
}

fn promises(cx: &mut Ctx, contact: &Contact) -> Result<Vec<(FollowUp, Promise)>> {
    let as_promise = |open: FollowUp| match open.kind.clone() {
        FollowUpKind::Promise(promise) => Some((open, promise)),
        _ => None,
    };
    Ok(follow_ups::open(cx, contact.id.in_scope())?.into_iter().filter_map(as_promise).collect())
}

pub fn save(cx: &mut Ctx, open: FollowUp, promise: Promise) -> Result<()> {
    follow_ups::save(cx, &FollowUp { kind: FollowUpKind::Promise(promise), ..open })
}

fn weekdays(promise: &Promise) -> Vec<u32> {
    let days = promise.repeat.iter().flat_map(|repeat| &repeat.days);
    days.map(|day| day.num_days_from_monday()).collect()
}

pub fn describe(voice: Voice, promise: &Promise) -> String {
    voice.say(Phrase::ReminderLine {
        text: &follow_ups::errand_text(voice, &promise.errand),
        when: &voice.moment(promise.due),
        days: &weekdays(promise),
        paused: promise.unanswered >= GREETINGS_UNANSWERED,
    })
}

/// Greetings that had paused go on.
pub fn on_seen(cx: &mut Ctx, contact: &Contact) -> Result<()> {
    for (open, promise) in promises(cx, contact)? {
        if promise.unanswered > 0 {
            save(cx, open, Promise { unanswered: 0, ..promise })?;
        }
    }
    Ok(())
}

/// Repeating reminders keep to the person's clock when they move.
pub fn on_zone(cx: &mut Ctx, contact: &Contact, zone: Zone) -> Result<()> {
    for (open, promise) in promises(cx, contact)? {
        if let Some(repeat) = &promise.repeat {
            let due = repeat.next_after(cx.now, zone);
            save(cx, open, Promise { due, ..promise })?;
        }
    }
    Ok(())
}

/// Otherwise a clock that was a year ahead for a minute would silence them for that year.
pub fn on_clock_far_back(cx: &mut Ctx) -> Result<()> {
    for (_, Timer::Remind(member, _)) in cx.store.timers(LABEL)? {
        cx.with_contact(member, |cx, contact| {
            on_zone(cx, contact, contact.person.zone.unwrap_or(Zone::UTC))
        })?;
    }
    Ok(())
}
