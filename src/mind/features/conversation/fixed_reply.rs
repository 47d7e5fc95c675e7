//! A short answer when there is no model to word one.

use super::{
    exchange::{Burst, Contact},
    failure, parts,
};
use crate::{config::Usage, mind::shared::prelude::*};

pub fn send(cx: &mut Ctx, contact: &mut Contact, burst: &Burst) -> Result<()> {
    if failure::repeat_help(cx, contact)? {
        return failure::give_up(cx, contact);
    }
    let said = burst.read(cx, contact)?;
    let reader = cx.reader(contact);

    let statements: Vec<_> = said.iter().flat_map(|it| cx.statements_in(contact, it)).collect();
    let understood = statements.iter().rev().find_map(|statement| match statement {
        Statement::Plan(plan) => Some(Phrase::HeardPlan { subject: &plan.subject }),
        Statement::Busy { .. } => Some(Phrase::HeardBusy),
        Statement::GoingToBed { .. } => Some(Phrase::HeardBedtime),
        _ => None,
    });
    let last = said.last().map_or("", |episode| &episode.text);
    let shows = |cue| said.iter().any(|it| Analysis::of(cx.config, &it.text).shows(cue));
    let mut text = match understood {
        _ if cx.config.guards.asks_if_human(&contact.own.exchange.being_answered(cx, contact)?) => {
            cx.say(contact, Phrase::NotHuman)
        }
        _ if shows(Cue::Heavy) => cx.say(contact, Phrase::HeardHeavy),
        None if burst.unopened && said.iter().flat_map(Episode::texts).all(str::is_empty) => {
            cx.say(contact, Phrase::CannotRead)
        }
        Some(phrase) => cx.say(contact, phrase),
        None if shows(Cue::AboutCompanion) && cx.config.playbook.is_casual() => {
            day_words::status(cx, cx.voice(contact))
        }
        None if reader.closing_question(last).is_some() => cx.say(contact, Phrase::HeardQuestion),
        None => cx.say(contact, Phrase::Heard),
    };
    let offered =
        contact.member.offered.map(|id| follow_ups::find(cx, contact.id, id)).transpose()?;
    let offered = offered.flatten().filter(|open| !open.is_paused_at(cx.now));
    if let Some(subject) = offered.as_ref().and_then(follow_ups::subject) {
        let is_painful = Analysis::of(cx.config, subject).shows(Cue::Heavy);
        let asks = if is_painful { Phrase::OpenerGentle } else { Phrase::OpenerPlan { subject } };
        text = format!("{text}\n{}", cx.say(contact, asks));
    }
    let raises = contact.own.exchange.answering.as_ref().and_then(|reply| reply.brief.raises());
    if let Some(remark) = insights::words_for(cx, contact, raises, Usage::Say)? {
        text = format!("{text}\n{remark}");
    }
    parts::begin(cx, contact, &text, Markup::Plain)
}
