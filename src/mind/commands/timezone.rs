//! `/timezone`: a person's zone, and all that moves with it.

use crate::language::Statement;
use chrono::Duration;

use crate::{
    chat::Zone,
    config::Phrase,
    memory::Episode,
    mind::{
        Ctx,
        contact::{AwaitingZone, Contact},
        loops, reminders,
    },
    store::Result,
};

/// For this long after it asks, a bare "Berlin" is taken for the answer.
const ZONE_ANSWER_WITHIN: Duration = Duration::minutes(15);
const REQUEST_KEPT: Duration = Duration::days(1);

pub fn run(cx: &mut Ctx, contact: &mut Contact, argument: &str) -> Result<String> {
    if let Some(zone) = cx.reader(contact).zone(argument) {
        return set_zone(cx, contact, zone);
    }
    let zone = contact.person.zone.map(|zone| zone.to_string());
    Ok(cx.say(contact, Phrase::ZoneUsage { zone: zone.as_deref() }))
}

/// Takes an ordinary message for a zone, if one was just asked for in this chat.
pub fn from_answer(cx: &mut Ctx, contact: &mut Contact, text: &str) -> Result<Option<String>> {
    let asked = contact.person.awaiting_zone.as_ref();
    let asked = asked
        .filter(|asked| asked.chat == contact.id.chat && cx.now - asked.since < ZONE_ANSWER_WITHIN);
    // A bare number is more likely an answer to something else than an offset.
    let named = asked.filter(|_| text.chars().any(|c| !c.is_ascii_digit()));
    let zone = named.and_then(|_| cx.reader(contact).zone(text));
    zone.map(|zone| set_zone(cx, contact, zone)).transpose()
}

fn set_zone(cx: &mut Ctx, contact: &mut Contact, zone: Zone) -> Result<String> {
    let before = contact.person.zone.replace(zone);
    let voice = cx.private_voice(contact);
    let mut lines =
        vec![voice.say(Phrase::ZoneSet { zone: &zone.to_string(), now: &voice.moment(cx.now) })];
    let asked =
        contact.person.awaiting_zone.take().filter(|asked| cx.now - asked.since < REQUEST_KEPT);
    cx.in_each_chat(contact, |cx, contact| {
        match before {
            Some(before) => {
                contact.tie.approach.habit.move_clock(zone.offset(cx.now) - before.offset(cx.now))
            }
            None => read_plans_again(cx, contact)?,
        }
        reminders::follow_zone(cx, contact, zone)?;
        if let Some(AwaitingZone { since, chat, request: Some(request) }) = &asked
            && *chat == contact.id.chat
        {
            let read = cx.reader(contact).as_of(*since).request(request);
            lines.push(reminders::promise(cx, contact, request, read)?);
        }
        Ok(())
    })?;
    Ok(lines.join("\n"))
}

/// They were read on the late side while the zone was unknown.
fn read_plans_again(cx: &mut Ctx, contact: &Contact) -> Result<()> {
    for open in loops::open(cx, contact.id)? {
        let (Some(subject), Some(id)) = (loops::pending_subject(&open), open.episode) else {
            continue;
        };
        let Some(episode) = cx.store.get::<Episode>((open.scope, id))? else { continue };
        for statement in cx
            .reader(contact)
            .as_of(episode.at)
            .message(&crate::language::Analysis::of(cx.config, &episode.text))
            .statements
        {
            if let Statement::Plan(plan) = statement
                && plan.subject == subject
            {
                loops::close(cx, &open)?;
                loops::note_plan(cx, contact, &episode, &plan)?;
            }
        }
    }
    Ok(())
}
