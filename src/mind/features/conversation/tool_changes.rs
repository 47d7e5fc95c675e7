//! A tool that changes something: the question, the call after their yes, and its receipt.

use super::{
    exchange::{Burst, Contact, Stage},
    receipts, reply,
    tool_rounds::{self, Called},
};
use crate::{
    chat::{Task, ToolCall},
    language::Claim,
    mind::{
        kernel::happening::Lookup,
        shared::{act::Proposal, prelude::*},
    },
};

/// They are shown all that they say yes to, and it must fit in a message.
const MOST_CHARACTERS: usize = 1500;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Changing {
    ToolChange(Box<Proposal>),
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
    exchange.answering = None;
    cx.global.last_call += 1;
    let (number, tool, server) = (cx.global.last_call, &call.tool.name, &call.tool.server);
    let buttons = [(Phrase::ButtonYes, "yes"), (Phrase::ButtonNo, "no")]
        .map(|(label, word)| voice.button(label, format!("/tool {word} {number}")));
    let question =
        Outgoing::plain(contact.place(), voice.say(Phrase::AskTool { tool, server, lines }));
    let mut question = Outgoing { buttons: buttons.into(), ..question }.answering(message);
    contact.own.exchange.asides.drain(..).for_each(|line| posting::add_footer(&mut question, line));
    posting::post(cx, contact, question, Plain::Confirmation)?;
    questions::note(
        cx,
        contact,
        Question::Tool(Box::new(Proposal { number, call, episodes, message })),
    )
}

/// They have said yes. False if they may no longer use it. The call is no part of a reply, so
/// nothing breaks it off, and a restart does not make it again.
pub fn use_tool(cx: &mut Ctx, contact: &mut Contact, proposal: Proposal) -> Result<bool> {
    if cx.global.paused || !tool_rounds::servers(cx, contact).contains(&proposal.call.tool.server) {
        return Ok(false);
    }
    let prompt = Prompt::bare(Task::Tool(proposal.call.clone().into()));
    calls::ask(cx, contact.asker(cx.now), None, Changing::ToolChange(proposal.into()), prompt)
        .map(|_| true)
}

/// What they asked is answered anew, with the result. The receipt under that is not the model's.
pub fn on_changed(
    cx: &mut Ctx,
    contact: &mut Contact,
    Changing::ToolChange(proposal): Changing,
    answer: Answer,
) -> Result<()> {
    let Proposal { call, episodes, message, .. } = *proposal;
    let called = tool_rounds::note(cx, contact, call, answer)?;
    let (id, outcome) = (&called.call.tool, called.outcome);
    let line = cx.say(
        contact,
        Phrase::ToolEnded { tool: &id.name, server: &id.server, outcome: outcome.into() },
    );
    let mut burst = Burst { episodes, last_message: message, ..Burst::new(cx.now) };
    let is_in_history = |it: &Episode| it.id > contact.member.history_from;
    if outcome == Lookup::Unanswered || !burst.read(cx, contact)?.iter().any(is_in_history) {
        let receipt = Outgoing::plain(contact.place(), line).answering(message);
        return posting::post(cx, contact, receipt, Plain::Confirmation);
    }
    burst.known.done.extend((outcome == Lookup::Done).then_some(Claim::Change));
    burst.rounds.results.push(called);
    contact.own.exchange.asides.push(line);
    contact.own.exchange.add(burst);
    receipts::go_on(cx, contact)
}
