//! A tool that changes something: the question, the call after their yes, and its receipt.

use super::{
    exchange::{Burst, Contact, Stage},
    receipts, reply, tool_rounds,
};
use crate::{
    chat::{Task, ToolCall},
    language::Claim,
    mind::{
        kernel::happening::Lookup,
        shared::{
            act::{Called, Proposal},
            prelude::*,
        },
    },
};

/// They are shown all that they say yes to, and it must fit in a message.
const MOST_CHARACTERS: usize = 1500;
const RECEIPT_CHARACTERS: usize = 120;
/// Of the calls for one request, so many are remembered from one yes to the next.
const MOST_EARLIER: usize = 20;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Changing {
    ToolChange(Box<Proposal>),
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolNotice {
    ToolQuestion(u64),
    ToolReceipt,
}

impl Purpose for ToolNotice {
    fn handling(&self) -> Handling {
        Handling::of(SentAs::Reply)
    }
}

/// The question takes the place of the reply.
pub fn propose(cx: &mut Ctx, contact: &mut Contact, call: ToolCall) -> Result<()> {
    let (voice, lines) = (cx.voice(contact), &call.argument_lines());
    let exchange = &mut contact.own.exchange;
    let Some(reply) = &mut exchange.answering else { return Ok(()) };
    if lines.iter().map(|it| it.chars().count()).sum::<usize>() > MOST_CHARACTERS {
        let text = voice.instruct(Instruction::ToolCallTooLong { limit: MOST_CHARACTERS });
        reply.burst.rounds.results.push(Called { call, outcome: Lookup::Failed, text });
        return reply::prepare(cx, contact);
    }
    if reply.burst.is_being_read(&contact.member) {
        reply.stage = Stage::Proposing(call);
        let took = cx.now - reply.burst.asked;
        cx.broadcast(Broadcast::ReplyHeld { member: contact.id, took });
        return Ok(());
    }
    // A reply to what they have written since would come between the question and their yes.
    if exchange.waiting.is_some() {
        exchange.put_back();
        return reply::after_burst(cx, contact);
    }
    let (episodes, message) = (reply.burst.episodes.clone(), reply.burst.last_message);
    let mut earlier = std::mem::take(&mut reply.burst.rounds.results);
    earlier.drain(..earlier.len().saturating_sub(MOST_EARLIER));
    exchange.answering = None;
    cx.global.last_call += 1;
    let (number, tool, server) = (cx.global.last_call, &call.tool.name, &call.tool.server);
    let buttons = [(Phrase::ButtonYes, "yes"), (Phrase::ButtonNo, "no")]
        .map(|(label, word)| voice.button(label, format!("/tool {word} {number}")));
    let question =
        Outgoing::plain(contact.place(), voice.say(Phrase::AskTool { tool, server, lines }));
    let mut question = Outgoing { buttons: buttons.into(), ..question }.answering(message);
    contact.own.exchange.asides.drain(..).for_each(|line| posting::add_footer(&mut question, line));
    posting::post(cx, contact, question, ToolNotice::ToolQuestion(number))?;
    let (has_arrived, displaced) = (false, questions::make_room(cx, contact)?);
    let proposal = Proposal { number, call, episodes, message, earlier, has_arrived, displaced };
    questions::note(cx, contact, Question::Tool(Box::new(proposal)))
}

pub fn on_tool_notice(cx: &mut Ctx, notice: ToolNotice, delivered: Delivered) -> Result<()> {
    delivered.journal(cx)?;
    if !delivered.arrived {
        return Ok(());
    }
    cx.with_contact(delivered.member, |cx, contact| {
        if let Some(Asked { question: Question::Tool(proposal), since, .. }) =
            &mut contact.person.asked
            && matches!(notice, ToolNotice::ToolQuestion(number) if number == proposal.number)
        {
            (proposal.has_arrived, *since) = (true, cx.now);
        }
        delivered.keep_as_notice(cx)
    })
}

/// They have said yes. False if they may no longer use it. The call is no part of a reply, so
/// nothing breaks it off, and a restart does not make it again.
pub fn use_tool(cx: &mut Ctx, contact: &mut Contact, proposal: Proposal) -> Result<bool> {
    if roll::is_paused(cx, Some(contact.id.person))?
        || !tool_rounds::servers(cx, contact).contains(&proposal.call.tool.server)
    {
        return Ok(false);
    }
    let prompt = Prompt::bare(Task::Tool(proposal.call.clone().into()));
    calls::ask(cx, contact.asker(cx.now), None, Changing::ToolChange(proposal.into()), prompt)
        .map(|_| true)
}

/// The receipt is not left to the model, which then answers what they asked anew, with the result.
pub fn on_changed(
    cx: &mut Ctx,
    contact: &mut Contact,
    Changing::ToolChange(proposal): Changing,
    answer: Answer,
) -> Result<()> {
    let Proposal { call, episodes, message, earlier, .. } = *proposal;
    let called = tool_rounds::note(cx, contact, call, answer)?;
    let (what, outcome) = (&excerpt(&called.call.to_string(), RECEIPT_CHARACTERS), called.outcome);
    let line = cx.say(
        contact,
        Phrase::ToolEnded { what, server: &called.call.tool.server, outcome: outcome.into() },
    );
    let receipt = Outgoing::plain(contact.place(), line).answering(message);
    posting::post(cx, contact, receipt, ToolNotice::ToolReceipt)?;

    let mut burst = Burst { episodes, last_message: message, ..Burst::new(cx.now) };
    let has_moved_on = questions::proposal(contact).is_some()
        || contact.member.distress_at(cx.now).is_some()
        || burst.episodes.iter().all(|&id| id <= contact.member.history_from);
    if outcome == Lookup::Unanswered || has_moved_on {
        return Ok(());
    }
    // A calendar sets reminders of its own.
    if outcome == Lookup::Done {
        burst.known.done.extend([Claim::Change, Claim::Reminder]);
    }
    burst.rounds.results = earlier.into_iter().chain([called]).collect();
    contact.own.exchange.add(burst);
    receipts::go_on(cx, contact)
}
