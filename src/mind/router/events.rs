//! What comes from outside the mind.

use super::{household, queues};
use crate::mind::{
    event::Event,
    features::{awareness, day, extraction, groups, mirror, reminders},
    shared::prelude::*,
};

pub fn event(cx: &mut Ctx, event: Event) -> Result<()> {
    day::catch_up(cx)?;
    match event {
        Event::Started => {
            deferred::on_started(cx)?;
            reminders::on_started(cx)?;
            household::read_notes(cx)?;
            household::follow_host(cx)?;
            groups::on_started(cx)?;
            mirror::on_started(cx)?;
            settings(cx)
        }
        Event::Reconfigured(_) => settings(cx),
        Event::Incoming(incoming) => household::incoming(cx, incoming),
        Event::Relayed(news) => household::relayed(cx, news),
        Event::Wake => queues::timer(cx),
        Event::Answered { call, answer } => {
            let (answer, detour) = provider::take_detour(cx, answer);
            ended(cx, call, |cx, call| {
                calls::settle(cx, call, &answer, detour.as_ref())?;
                match answer {
                    Ok(it) if !it.calls.is_empty() => queues::wants_tools(cx, call, it.calls),
                    _ => queues::answered(cx, call, answer.map(|it| it.text)),
                }
            })
        }
        Event::Recalled { call, found } => {
            recall::book(cx, found.bill)?;
            ended(cx, call, |cx, call| queues::recalled(cx, call, found))
        }
        Event::Embedded { call, answer } => {
            ended(cx, call, |cx, call| queues::embedded(cx, call, answer))
        }
        Event::Scanned { call, files } => {
            ended(cx, call, |cx, call| queues::scanned(cx, call, files))
        }
        Event::Unanswered(call) => ended(cx, call, queues::cut_off),
        Event::Interrupted(call) => calls::on_interrupted(cx, call),
        Event::Surveyed(report) => awareness::on_report(cx, report),
        Event::Rewritten => rewrite::on_done(cx),
        Event::Voiced { send, outcome } => speaking::on_voiced(cx, send, outcome),
        Event::PartsSent { send, parts, unconfirmed } => {
            outbox::parts_sent(cx, send, parts, unconfirmed)
        }
        Event::Delivered { outcome: Delivery::Postponed, .. } => Ok(()),
        Event::Delivered { send, outcome } => queues::delivered(cx, send, outcome),
        Event::Unsent(send) => match outbox::send_again(cx, send)? {
            true => Ok(()),
            false => queues::delivered(cx, send, Delivery::Unknown),
        },
    }
}

fn ended(cx: &mut Ctx, id: CallId, then: impl FnOnce(&mut Ctx, &Call) -> Result<()>) -> Result<()> {
    calls::take(cx, id)?.map_or(Ok(()), |call| then(cx, &call))
}

fn settings(cx: &mut Ctx) -> Result<()> {
    provider::trust_again(cx);
    followed::follow(cx, false)?;
    extraction::on_settings(cx)?;
    awareness::on_settings(cx)?;
    day::on_settings(cx)
}
