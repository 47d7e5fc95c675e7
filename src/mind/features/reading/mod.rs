//! What a message says about a person's time. It notes what needs no word, and returns the rest as acts.

use crate::{
    language::{Reminder, Unscheduled},
    mind::shared::{Busy, prelude::*},
};

/// Nobody is "watching a film" for longer.
const OPEN_ENDED_BUSY: Duration = Duration::hours(3);
/// For this long after it asks, a bare "Berlin" is taken for the answer.
const ZONE_ANSWER_WITHIN: Duration = Duration::minutes(15);
/// A message sooner than this is part of saying goodbye.
const LEAVING: Duration = Duration::minutes(15);

/// Something that they ask for in words, and are told has been done.
pub enum Act {
    SetZone(Zone),
    StopWriting,
    Snooze { until: Time },
    Remind { request: String, read: Result<Reminder, Unscheduled> },
}

pub struct Understood {
    pub acts: Vec<Act>,
    /// A time was read on the late side for want of their zone.
    pub wants_zone: bool,
}

pub fn on_heard(
    cx: &mut Ctx,
    contact: &mut Contact,
    Heard { episode, analysis }: Heard,
) -> Result<Understood> {
    follow_ups::close_spoken_of(cx, contact, episode)?;
    if let Some(zone) = answered_zone(cx, contact, &episode.text) {
        return Ok(Understood { acts: vec![Act::SetZone(zone)], wants_zone: false });
    }
    let at = episode.at;
    contact
        .person
        .busy
        .take_if(|busy| busy.until <= at || !busy.stated && at - busy.since > LEAVING);
    let reader = cx.reader(contact).as_of(at);
    let reading = reader.message(analysis);

    let busy = |until: Time, stated| Some(Busy { since: at, until, stated });
    let mut acts = Vec::new();
    for statement in reading.statements {
        match statement {
            Statement::Busy { until: Some(until) } => contact.person.busy = busy(until, true),
            // Vaguer words do not cut short an end that they named.
            Statement::Busy { .. } if contact.person.busy.is_some_and(|busy| busy.stated) => {}
            Statement::Busy { until: None } => {
                contact.person.busy = busy(at + OPEN_ENDED_BUSY, false)
            }
            Statement::GoingToBed { until } => {
                let longer = contact.person.busy.filter(|busy| busy.until > until);
                contact.person.busy = longer.or(busy(until, false));
            }
            Statement::Free => contact.person.busy = None,
            Statement::Plan(plan) => follow_ups::note_plan(cx, contact, episode, &plan)?,
            Statement::CalledOff => follow_ups::close_where(cx, contact.id, |open| {
                let named = |subject| reader.mentions(&episode.text, subject);
                open.episode != Some(episode.id) && follow_ups::subject(open).is_some_and(named)
            })?,
            Statement::StopWriting => acts.push(Act::StopWriting),
            Statement::Snooze { until } => acts.push(Act::Snooze { until }),
            Statement::Remind(read) => {
                acts.push(Act::Remind { request: episode.text.clone(), read })
            }
        }
    }
    Ok(Understood { acts, wants_zone: reading.wants_zone })
}

/// Takes an ordinary message for a zone, if one was just asked for in this chat.
fn answered_zone(cx: &Ctx, contact: &Contact, text: &str) -> Option<Zone> {
    let asked = contact.person.awaiting_zone.as_ref();
    let asked = asked
        .filter(|asked| asked.chat == contact.id.chat && cx.now - asked.since < ZONE_ANSWER_WITHIN);
    // A bare number is more likely an answer to something else than an offset.
    let named = asked.filter(|_| text.chars().any(|c| !c.is_ascii_digit()));
    named.and_then(|_| cx.reader(contact).zone(text))
}

/// Their plans were read on the late side while the zone was unknown.
pub fn on_zone_known(cx: &mut Ctx, contact: &Contact) -> Result<()> {
    for open in follow_ups::open(cx, contact.id.in_scope())? {
        let (Some(subject), Some(id)) = (follow_ups::pending_subject(&open), open.episode) else {
            continue;
        };
        let Some(episode) = cx.store.get::<Episode>((open.scope, id))? else { continue };
        for statement in cx.statements_in(contact, &episode) {
            if let Statement::Plan(plan) = statement
                && plan.subject == subject
            {
                follow_ups::close(cx, &open);
                follow_ups::note_plan(cx, contact, &episode, &plan)?;
            }
        }
    }
    Ok(())
}
