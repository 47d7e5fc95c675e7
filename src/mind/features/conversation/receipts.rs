//! Once a turn has been read and acted on: its receipts, and what becomes of its reply.

use super::{
    exchange::{Burst, Contact, Stage, Timer},
    reply, tool_changes, vetting,
};
use crate::mind::shared::prelude::*;

pub fn on_read(
    cx: &mut Ctx,
    contact: &mut Contact,
    requests: &Requests,
    mut receipts: Receipts,
) -> Result<()> {
    contact.own.exchange.wants_zone |= requests.wants_zone;
    // The rules' own alarm has been answered already.
    let crisis = requests.crisis();
    let mut helped = match crisis {
        Some((kind, By::Model)) => safety::answer_distress(cx, contact, requests.message, kind)?,
        _ => false,
    };
    let is_heavy = requests.by(|act| *act == Act::Heavy) == Some(By::Model);
    observe(cx, contact, requests, is_heavy);

    let ids = Vec::from_iter(requests.said.iter().map(|it| it.id));
    let is_grave =
        crisis.is_some() || requests.includes(&Act::Heavy) || requests.includes(&Act::AiQuestion);
    let is_all_said =
        !receipts.lines.is_empty() && (!requests.says_more || receipts.asks) && !is_grave;
    let is_replied_to = !helped && !is_all_said && bursts(contact, &ids).next().is_some();
    if is_replied_to && receipts.lines.is_empty() {
        contact.own.exchange.asides.append(&mut receipts.asides);
    }
    let has_gone_on =
        || requests.said.iter().any(|it| !safety::adds_nothing(cx, contact, &it.text));
    if !receipts.done.is_empty() || !contact.own.exchange.done_before.is_empty() && has_gone_on() {
        contact.own.exchange.done_before.clone_from(&receipts.done);
    }
    let text = receipts.text();
    if !text.is_empty() {
        let message = Outgoing::plain(contact.place(), text.clone()).answering(requests.message);
        let purpose = if receipts.has_forgotten { Plain::Notice } else { Plain::Confirmation };
        posting::post(
            cx,
            contact,
            Outgoing { buttons: receipts.buttons, moments: receipts.moments, ..message },
            purpose,
        )?;
        // A receipt is no answer to a cry for help, however lately the last was answered.
        if let Some((kind, _)) = crisis.filter(|_| is_replied_to && !receipts.lines.is_empty()) {
            safety::send_help(cx, contact, requests.message, kind)?;
            helped = true;
        }
    }
    if helped {
        return reply::drop_all(cx, contact);
    }
    if is_all_said {
        return reply::leave_out(cx, contact, &ids);
    }
    let mut was_request = false;
    for Burst { known, .. } in bursts(contact, &ids) {
        was_request |= std::mem::take(&mut known.is_request);
        known
            .receipts
            .extend(Some(text.clone()).filter(|text| !text.is_empty() && !receipts.has_forgotten));
        known.done.extend(&receipts.done);
        known.asks_if_human |= requests.includes(&Act::AiQuestion);
        known.is_farewell = requests.includes(&Act::Farewell);
    }
    match !text.is_empty() || is_heavy {
        true => reply::reword(cx, contact, &ids),
        false if was_request => reply::cut_in(cx, contact),
        false => Ok(()),
    }
}

/// No reply is coming for them to go under.
pub fn send_asides(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let lines = std::mem::take(&mut contact.own.exchange.asides);
    if lines.is_empty() {
        return Ok(());
    }
    let message = Outgoing::plain(contact.place(), lines.join("\n"));
    posting::post(cx, contact, message, Plain::Notice)
}

/// What the reading has seen and the word lists have not.
fn observe(cx: &Ctx, contact: &mut Contact, requests: &Requests, is_heavy: bool) {
    if is_heavy {
        contact.member.heavy_at = Some(requests.at);
        contact.own.brief.learn_of_grief(cx.now);
    }
    if requests.by(|act| *act == Act::Farewell) == Some(By::Model) {
        contact.own.brief.learn_of_farewell();
    }
}

/// Those that hold any of these messages.
fn bursts<'a>(
    contact: &'a mut Contact,
    ids: &'a [EpisodeId],
) -> impl Iterator<Item = &'a mut Burst> {
    let exchange = &mut contact.own.exchange;
    let all =
        exchange.answering.iter_mut().map(|reply| &mut reply.burst).chain(&mut exchange.waiting);
    all.filter(|burst| burst.episodes.iter().any(|id| ids.contains(id)))
}

/// Sends the reply that was held, or begins the one that waited.
pub fn go_on(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    match contact.own.exchange.answering.as_ref().map(|reply| (&reply.stage, &reply.burst)) {
        Some((Stage::Held(answer), burst)) if !burst.is_being_read(&contact.member) => {
            vetting::send(cx, contact, answer.clone())
        }
        Some((Stage::Proposing(call), burst)) if !burst.is_being_read(&contact.member) => {
            tool_changes::propose(cx, contact, call.clone())
        }
        None if cx.store.timer(&Timer::Reply(contact.id))?.is_none() => {
            reply::after_burst(cx, contact)
        }
        _ => Ok(()),
    }
}
