//! Promises to write at a set time. They are no openers: nothing holds them back.

use crate::chat::Errand;
use crate::language::{Reader, Reminder, Unscheduled};
use chrono::Duration;

use super::{
    Ctx, LateWording, admission,
    contact::{AwaitingZone, Contact},
    letters::{self, Purpose},
    loops, safety,
    voice::Voice,
};
use crate::{
    chat::{Outgoing, Ping, Place, Time, Zone},
    config::Phrase,
    memory::{EpisodeId, FollowUp, FollowUpKind, Promise, RecordId},
    store::Result,
};

const MOST_REMINDERS: usize = 50;
const MAX_CHARACTERS: usize = 1000;
pub const LATE_AFTER: Duration = Duration::minutes(2);
/// A good morning in the afternoon is worse than none.
const GREETING_STALE_AFTER: Duration = Duration::hours(2);
const GREETINGS_UNANSWERED: u8 = 3;

/// Stores what was read from `request`, and returns the line that says what was stored.
pub fn promise(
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
    let text = errand_text(voice, &errand);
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
    loops::begin(cx, contact, None, FollowUpKind::Promise(promise))?;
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
    Ok(loops::open(cx, contact.id)?.into_iter().filter_map(as_promise).collect())
}

fn save(cx: &mut Ctx, open: FollowUp, promise: Promise) -> Result<()> {
    loops::save(cx, &FollowUp { kind: FollowUpKind::Promise(promise), ..open })
}

pub fn errand_text(voice: Voice, errand: &Errand) -> String {
    match errand {
        Errand::Text(text) => text.clone(),
        Errand::GoodMorning => voice.say(Phrase::Errand { greeting: "good_morning" }),
        Errand::GoodNight => voice.say(Phrase::Errand { greeting: "good_night" }),
    }
}

fn weekdays(promise: &Promise) -> Vec<u32> {
    let days = promise.repeat.iter().flat_map(|repeat| &repeat.days);
    days.map(|day| day.num_days_from_monday()).collect()
}

pub fn describe(voice: Voice, promise: &Promise) -> String {
    voice.say(Phrase::ReminderLine {
        text: &errand_text(voice, &promise.errand),
        when: &voice.moment(promise.due),
        days: &weekdays(promise),
        paused: promise.unanswered >= GREETINGS_UNANSWERED,
    })
}

pub fn deliver(cx: &mut Ctx, contact: &mut Contact, id: RecordId) -> Result<()> {
    let Some(open) = loops::find(cx, contact.id, id)? else { return Ok(()) };
    let FollowUpKind::Promise(mut promise) = open.kind.clone() else { return Ok(()) };
    let welcome =
        !contact.tie.unreachable && admission::admits(cx, contact.id, &contact.tie.within)?;
    if welcome && let Some(mut message) = wording(cx, contact, &mut promise) {
        message.place = Place { chat: contact.id.chat, thread: open.thread };
        if !contact.id.chat.is_dm() {
            message.ping =
                Some(Ping { person: contact.id.person, name: contact.person.name.clone() });
        }
        let ask_after = match (&promise.errand, &promise.repeat) {
            (Errand::Text(text), None) if !text.is_empty() => Some(text.clone()),
            _ => None,
        };
        let late = late_wording(cx.voice(contact), &promise);
        letters::post(cx, contact, message, Purpose::Reminder { ask_after, late })?;
    }
    let Some(repeat) = &promise.repeat else { return loops::close(cx, &open) };
    // Counted from now, so that a week offline brings one reminder and not seven.
    promise.due = repeat.next_after(cx.now, contact.person.zone.unwrap_or(Zone::UTC));
    save(cx, open, promise)
}

fn wording(cx: &Ctx, contact: &Contact, promise: &mut Promise) -> Option<Outgoing> {
    let voice = cx.voice(contact);
    let late_by = cx.now - promise.due;
    let greeting = match &promise.errand {
        Errand::GoodMorning => Phrase::GoodMorning,
        Errand::GoodNight => Phrase::GoodNight,
        Errand::Text(text) => {
            let late_from = (late_by > LATE_AFTER).then(|| voice.moment(promise.due));
            let text = voice.say(Phrase::Reminder { text, late_from: late_from.as_deref() });
            return Some(Outgoing::plain(contact.place(), text));
        }
    };
    if late_by > GREETING_STALE_AFTER || promise.unanswered >= GREETINGS_UNANSWERED {
        return None;
    }
    promise.unanswered += 1;
    let mut message = Outgoing::plain(contact.place(), voice.say(greeting));
    if promise.unanswered == GREETINGS_UNANSWERED {
        letters::add_footer(&mut message, voice.say(Phrase::GreetingPaused));
    }
    Some(message)
}

fn late_wording(voice: Voice, promise: &Promise) -> Option<LateWording> {
    let Errand::Text(text) = &promise.errand else { return None };
    let text = voice.say(Phrase::Reminder { text, late_from: Some(&voice.moment(promise.due)) });
    Some(LateWording { from: promise.due + LATE_AFTER, text })
}

/// The latest reminder that was sent may be asked after.
pub fn kept(cx: &mut Ctx, contact: &Contact, text: String, episode: EpisodeId) -> Result<()> {
    loops::close_where(cx, contact.id, |open| matches!(open.kind, FollowUpKind::Kept { .. }))?;
    loops::begin(cx, contact, Some(episode), FollowUpKind::Kept { text }).map(drop)
}

pub fn resume_greetings(cx: &mut Ctx, contact: &Contact) -> Result<()> {
    for (open, promise) in promises(cx, contact)? {
        if promise.unanswered > 0 {
            save(cx, open, Promise { unanswered: 0, ..promise })?;
        }
    }
    Ok(())
}

/// Repeating reminders keep to the person's clock when they move.
pub fn follow_zone(cx: &mut Ctx, contact: &Contact, zone: Zone) -> Result<()> {
    for (open, promise) in promises(cx, contact)? {
        if let Some(repeat) = &promise.repeat {
            let due = repeat.next_after(cx.now, zone);
            save(cx, open, Promise { due, ..promise })?;
        }
    }
    Ok(())
}
