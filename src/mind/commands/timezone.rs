//! `/timezone`: a person's zone, and all that moves with it.

use crate::mind::{
    features::{outreach, reading, reminders},
    shared::prelude::*,
};

const REQUEST_KEPT: Duration = Duration::days(1);

pub fn run(cx: &mut Ctx, contact: &mut Contact, argument: &str) -> Result<String> {
    if let Some(zone) = cx.reader(contact).zone(argument) {
        return set_zone(cx, contact, zone);
    }
    let zone = contact.person.zone.map(|zone| zone.to_string());
    Ok(cx.say(contact, Phrase::ZoneUsage { zone: zone.as_deref() }))
}

pub fn set_zone(cx: &mut Ctx, contact: &mut Contact, zone: Zone) -> Result<String> {
    let before = contact.person.zone.replace(zone);
    let voice = cx.private_voice(contact);
    let mut lines =
        vec![voice.say(Phrase::ZoneSet { zone: &zone.to_string(), now: &voice.moment(cx.now) })];
    let asked =
        contact.person.awaiting_zone.take().filter(|asked| cx.now - asked.since < REQUEST_KEPT);
    cx.in_each_chat(contact, |cx, contact| {
        match before {
            Some(before) => {
                let ahead = zone.offset(cx.now) - before.offset(cx.now);
                contact.with(cx, |_, it| outreach::on_zone_moved(it, ahead))?;
            }
            None => reading::on_zone_known(cx, contact)?,
        }
        reminders::on_zone(cx, contact, zone)?;
        if let Some(AwaitingZone { since, chat, request: Some(request) }) = &asked
            && *chat == contact.id.chat
        {
            let read = cx.reader(contact).as_of(*since).request(request);
            lines.push(reminders::on_act(cx, contact, request, read)?);
        }
        Ok(())
    })?;
    Ok(lines.join("\n"))
}
