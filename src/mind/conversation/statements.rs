//! Acting on what a message says about a person's time.

use crate::language::Statement;
use chrono::Duration;

use crate::{
    chat::Time,
    memory::Episode,
    mind::{
        Ctx,
        commands::settings,
        contact::{Busy, Contact},
        loops,
        outreach::Consent,
        reminders,
    },
    store::Result,
};

/// Nobody is "watching a film" for longer.
const OPEN_ENDED_BUSY: Duration = Duration::hours(3);
/// A message sooner than this is part of saying goodbye.
const LEAVING: Duration = Duration::minutes(15);

/// Returns a confirming line for each plain request.
pub fn act_on(cx: &mut Ctx, contact: &mut Contact, episode: &Episode) -> Result<Vec<String>> {
    let at = episode.at;
    contact
        .person
        .busy
        .take_if(|busy| busy.until <= at || !busy.stated && at - busy.since > LEAVING);
    let reader = cx.reader(contact).as_of(at);
    let reading = reader.message(&crate::language::Analysis::of(cx.config, &episode.text));
    contact.tie.exchange.wants_zone |= reading.wants_zone;
    let busy = |until: Time, stated| Some(Busy { since: at, until, stated });
    let mut lines = Vec::new();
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
            Statement::Plan(plan) => loops::note_plan(cx, contact, episode, &plan)?,
            Statement::CalledOff => loops::close_where(cx, contact.id, |open| {
                let named = |subject| reader.mentions(&episode.text, subject);
                open.episode != Some(episode.id) && loops::subject(open).is_some_and(named)
            })?,
            Statement::StopWriting => lines.push(settings::set_consent(cx, contact, Consent::Off)?),
            Statement::Snooze { until } => lines.push(settings::set_snooze(cx, contact, until)),
            Statement::Remind(read) => {
                lines.push(reminders::promise(cx, contact, &episode.text, read)?)
            }
        }
    }
    Ok(lines)
}
