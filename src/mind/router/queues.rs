//! Timers that ring, calls that end and messages that are delivered.

use super::{messages, route::Route, turns};
use crate::chat::ToolCall;
use crate::mind::{
    acts::undo,
    features::{
        awareness,
        conversation::{self, Fetch, ReplyCall, ToolJob},
        day, embedding, erasure, export, extraction, groups, linking, outreach, reminders,
        retention,
    },
    shared::prelude::*,
};

/// While an erasure is at work in a scope.
const CHORES_WAIT: Duration = Duration::seconds(10);

pub fn timer(cx: &mut Ctx) -> Result<()> {
    let key = cx.store.key_of_next_due(cx.now)?;
    let Some((due, timer)) = cx.store.shared().take_due(cx.now)? else { return Ok(()) };
    Route::new(cx, &timer, due)
        .ring(conversation::on_timer)
        .ring(turns::on_timer)
        .ring(reminders::on_timer)
        .ring(outreach::on_timer)
        .ring(groups::on_timer)
        .ring(groups::on_digest)
        .ring(linking::on_timer)
        .ring(linking::on_code_timer)
        .ring(shares::on_timer)
        .ring(day::on_timer)
        .ring(erasure::on_timer)
        .ring(chore)
        .ring(messages::read_deferred)
        .ring(questions::on_timer)
        .ring(undo::on_timer)
        .ring(admission::on_timer)
        .ring(followed::on_timer)
        .ring(rewrite::on_timer)
        .ring(budget::on_timer)
        .end(|| key)
}

fn chore(
    cx: &mut Ctx,
    history::Timer::Memory(scope, chore): history::Timer,
    due: Time,
) -> Result<()> {
    match chore {
        _ if erasure::is_at_work_in(cx, scope) || linking::is_at_work_in(cx, scope)? => {
            chore.at(cx, scope, cx.now + CHORES_WAIT)
        }
        Chore::Extract => extraction::on_chore(cx, scope),
        Chore::Embed => embedding::on_chore(cx, scope),
        Chore::Prune => retention::on_chore(cx, scope, due),
        Chore::Watch => awareness::on_chore(cx, scope),
    }
}

pub fn answered(cx: &mut Ctx, call: &Call, outcome: Answer) -> Result<()> {
    Route::of_call(cx, call, outcome)
        .for_contact(conversation::on_answer)
        .for_contact(conversation::on_appraised)
        .for_contact(conversation::on_fetched)
        .for_contact(conversation::on_result)
        .for_contact(conversation::on_changed)
        .for_member(conversation::on_captioned)
        .for_member(turns::opened)
        .for_member(turns::read)
        .for_contact(outreach::on_answer)
        .for_member(outreach::on_deliberated)
        .to(groups::on_answer)
        .to(groups::on_banter_worded)
        .for_member(groups::on_deliberated)
        .to(extraction::on_answer)
        .to(day::on_answer)
        .for_member(export::on_failed)
        .end(|| key_of(call))
}

/// Only a reply is offered tools, so an opener can call none.
pub fn wants_tools(cx: &mut Ctx, call: &Call, calls: Vec<ToolCall>) -> Result<()> {
    Route::of_call(cx, call, calls)
        .for_contact(conversation::on_calls)
        .or_else(|cx, _| answered(cx, call, Err(ModelFailure::Empty(None))))
}

pub fn recalled(cx: &mut Ctx, call: &Call, outcome: Found) -> Result<()> {
    Route::of_call(cx, call, outcome).for_contact(conversation::on_recalled).end(|| key_of(call))
}

pub fn embedded(cx: &mut Ctx, call: &Call, outcome: ModelResult<Embeddings>) -> Result<()> {
    calls::settle_embedding(cx, call, outcome.as_ref().map(|it| it.bill))?;
    Route::of_call(cx, call, outcome).to(embedding::on_embedded).end(|| key_of(call))
}

pub fn scanned(cx: &mut Ctx, call: &Call, outcome: Vec<ExportFile>) -> Result<()> {
    Route::of_call(cx, call, outcome).for_member(export::on_scanned).end(|| key_of(call))
}

/// Some begin again. For the others it has failed.
pub fn cut_off(cx: &mut Ctx, call: &Call) -> Result<()> {
    Route::of_call(cx, call, ())
        .for_contact(conversation::on_cut_off::<ReplyCall>)
        .for_contact(conversation::on_cut_off::<Fetch>)
        .for_contact(conversation::on_cut_off::<ToolJob>)
        .for_member(turns::cut_off)
        .to(outreach::on_cut_off)
        .to(extraction::on_cut_off)
        .to(embedding::on_cut_off)
        .for_member(export::scan)
        .or_else(|cx, ()| answered(cx, call, Err(ModelFailure::TimedOut)))
}

pub fn delivered(cx: &mut Ctx, id: SendId, outcome: Delivery) -> Result<()> {
    let Some(queued) = outbox::take(cx, id)? else { return Ok(()) };
    let (purpose, delivered) = posting::settle(cx, queued, outcome)?;
    Route::new(cx, &purpose, delivered)
        .to(conversation::on_delivered)
        .to(conversation::on_tool_notice)
        .to(reminders::on_delivered)
        .to(outreach::on_delivered)
        .to(groups::on_delivered)
        .to(groups::on_banter_delivered)
        .to(erasure::on_delivered)
        .to(posting::on_delivered)
        .to(speaking::on_delivered)
        .end(|| QueuedMessage::path(id.0))
}

fn key_of(call: &Call) -> String {
    Call::path(call.id.0)
}
