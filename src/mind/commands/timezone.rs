//! `/timezone`: a person's zone, and all that moves with it.

use chrono::Duration;

use crate::{
    chat::Zone,
    config::Phrase,
    memory::Episode,
    mind::{
        Step,
        contact::{AwaitingZone, Contact},
        loops,
        reading::Statement,
        reminders,
    },
    store::Result,
};

/// For this long after it asks, a bare "Berlin" is taken for the answer.
const ZONE_ANSWER_WITHIN: Duration = Duration::minutes(15);
const REQUEST_KEPT: Duration = Duration::days(1);

pub fn run(step: &mut Step, contact: &mut Contact, argument: &str) -> Result<String> {
    if let Some(zone) = step.reader(contact).zone(argument) {
        return set_zone(step, contact, zone);
    }
    let zone = contact.person.zone.map(|zone| zone.to_string());
    Ok(step.say(contact, Phrase::ZoneUsage { zone: zone.as_deref() }))
}

/// Takes an ordinary message for a zone, if one was just asked for in this chat.
pub fn from_answer(step: &mut Step, contact: &mut Contact, text: &str) -> Result<Option<String>> {
    let asked = contact.person.awaiting_zone.as_ref();
    let asked = asked.filter(|asked| {
        asked.chat == contact.id.chat && step.now - asked.since < ZONE_ANSWER_WITHIN
    });
    // A bare number is more likely an answer to something else than an offset.
    let named = asked.filter(|_| text.chars().any(|c| !c.is_ascii_digit()));
    let zone = named.and_then(|_| step.reader(contact).zone(text));
    zone.map(|zone| set_zone(step, contact, zone)).transpose()
}

fn set_zone(step: &mut Step, contact: &mut Contact, zone: Zone) -> Result<String> {
    let before = contact.person.zone.replace(zone);
    let voice = step.private_voice(contact);
    let mut lines =
        vec![voice.say(Phrase::ZoneSet { zone: &zone.to_string(), now: &voice.moment(step.now) })];
    let asked =
        contact.person.awaiting_zone.take().filter(|asked| step.now - asked.since < REQUEST_KEPT);
    step.in_each_chat(contact, |step, contact| {
        match before {
            Some(before) => contact
                .tie
                .approach
                .habit
                .move_clock(zone.offset(step.now) - before.offset(step.now)),
            None => read_plans_again(step, contact)?,
        }
        reminders::follow_zone(step, contact, zone)?;
        if let Some(AwaitingZone { since, chat, request: Some(request) }) = &asked
            && *chat == contact.id.chat
        {
            let read = step.reader(contact).as_of(*since).request(request);
            lines.push(reminders::promise(step, contact, request, read)?);
        }
        Ok(())
    })?;
    Ok(lines.join("\n"))
}

/// They were read on the late side while the zone was unknown.
fn read_plans_again(step: &mut Step, contact: &Contact) -> Result<()> {
    for open in loops::open(step, contact.id)? {
        let (Some(subject), Some(id)) = (loops::pending_subject(&open), open.episode) else {
            continue;
        };
        let Some(episode) = step.store.get::<Episode>((open.scope, id))? else { continue };
        for statement in step.reader(contact).as_of(episode.at).message(&episode.text).statements {
            if let Statement::Plan(plan) = statement
                && plan.subject == subject
            {
                loops::close(step, &open)?;
                loops::note_plan(step, contact, &episode, &plan)?;
            }
        }
    }
    Ok(())
}
