//! The tools that the model calls on its way to a reply. Those that only read are called at once.

use std::collections::VecDeque;

use super::{
    exchange::{Burst, Contact, Extent, Stage},
    failure,
    reply::{self, ReplyCall},
    tool_changes,
};
use crate::{
    chat::{Effect, Host, Task, ToolCall, ToolOffer, ToolResult, ToolUse},
    mind::{
        kernel::happening::Lookup,
        shared::{act::Called, prelude::*},
    },
};

const MOST_ROUNDS: u8 = 4;
const MOST_IN_A_ROUND: usize = 4;
const SHOWN_CHARACTERS: usize = 300;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Rounds {
    count: u8,
    /// What is left of the latest.
    queue: VecDeque<ToolCall>,
    pub results: Vec<Called>,
}

impl Rounds {
    pub fn is_empty(&self) -> bool {
        self.count == 0 && self.results.is_empty()
    }

    pub fn absorb(&mut self, later: Self) {
        self.results.extend(later.results);
    }

    /// The model is to answer with what it has.
    pub fn end(&mut self) {
        (self.count, self.queue) = (MOST_ROUNDS, VecDeque::new());
    }

    /// They have ended with nothing to show, so the model would guess.
    pub fn came_to_nothing(&self) -> bool {
        self.count >= MOST_ROUNDS && self.results.is_empty()
    }

    /// Something that they may quote is gone. What was changed is still known, or it would be
    /// proposed again.
    pub fn forget_results(&mut self) {
        self.results.retain(|it| it.call.effect == Effect::Changes);
        self.results.iter_mut().for_each(|it| it.text.clear());
    }

    pub fn texts(&self) -> String {
        Vec::from_iter(self.results.iter().map(|it| &*it.text)).join("\n")
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolJob {
    ToolResult(Box<ToolCall>),
}

pub fn servers(cx: &Ctx, contact: &Contact) -> Vec<String> {
    cx.settings.tools.servers_for(contact.there().account())
}

/// The results get `room` tokens between them.
pub fn for_prompt(
    cx: &Ctx,
    contact: &Contact,
    burst: &Burst,
    question: &str,
    room: usize,
) -> ToolUse {
    let (voice, servers) = (prompt::voice(cx, contact), servers(cx, contact));
    let may_call = !servers.is_empty()
        && burst.rounds.count < MOST_ROUNDS
        && burst.extent == Extent::Whole
        && contact.member.distress_at(cx.now).is_none()
        && budget::granted_host(cx) == Host::Provider;
    let offer = may_call.then(|| ToolOffer {
        servers,
        tools: Vec::new(),
        guidance: voice.instruct(Instruction::Tools),
        nudge: prompt::note(&voice.instruct(Instruction::ToolNudge)),
        if_out_of_reach: prompt::note(&voice.instruct(Instruction::ToolsOutOfReach)),
    });
    let mut results = burst.rounds.results.clone();
    let mut texts = Vec::from_iter(results.iter_mut().map(|it| &mut it.text));
    // The provider may have objected to one.
    let room = if burst.extent == Extent::Alone { 0 } else { room };
    extracts::share(&cx.config.search_words, &mut texts, question, room);
    let quoted = |Called { call, outcome, text }| {
        let arguments =
            &Vec::from_iter(call.argument_lines().iter().map(|it| excerpt(it, SHOWN_CHARACTERS)));
        let (tool, outcome) = (&call.tool.name, outcome.into());
        let text = prompt::note(&voice.instruct(Instruction::ToolResult {
            tool,
            arguments,
            outcome,
            text: &text,
        }));
        ToolResult { call, text }
    };
    ToolUse { offer, results: results.into_iter().map(quoted).collect() }
}

/// The model wants these before it answers.
pub fn on_calls(
    cx: &mut Ctx,
    contact: &mut Contact,
    _: ReplyCall,
    calls: Vec<ToolCall>,
) -> Result<()> {
    let allowed = servers(cx, contact);
    let Some(Burst { rounds, .. }) = contact.own.exchange.burst_mut() else { return Ok(()) };
    if rounds.count >= MOST_ROUNDS {
        return failure::failed(cx, contact, &ModelFailure::Empty(None));
    }
    rounds.queue.clear();
    for call in calls.into_iter().filter(|it| allowed.contains(&it.tool.server)) {
        let mut earlier = rounds.results.iter().map(|it| &it.call).chain(&rounds.queue);
        if !earlier.any(|it| it.repeats(&call)) && rounds.queue.len() < MOST_IN_A_ROUND {
            rounds.queue.push_back(call);
        }
    }
    // It is going round in circles, and is to answer with what it has.
    rounds.count = if rounds.queue.is_empty() { MOST_ROUNDS } else { rounds.count + 1 };
    // What it would change, it can propose again once it has seen what it has asked for.
    if rounds.queue.iter().any(|it| it.effect == Effect::Reads) {
        rounds.queue.retain(|it| it.effect == Effect::Reads);
    }
    call_next(cx, contact)
}

fn call_next(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    match contact.own.exchange.burst_mut().and_then(|it| it.rounds.queue.pop_front()) {
        None => reply::prepare(cx, contact),
        Some(call) if call.effect == Effect::Changes => tool_changes::propose(cx, contact, call),
        Some(call) => {
            let (job, task) = (ToolJob::ToolResult(call.clone().into()), Task::Tool(call.into()));
            let id = calls::ask(cx, contact.asker(cx.now), None, job, Prompt::bare(task))?;
            contact.own.exchange.enter(Stage::Wording(Some(id)));
            Ok(())
        }
    }
}

pub fn on_result(
    cx: &mut Ctx,
    contact: &mut Contact,
    ToolJob::ToolResult(call): ToolJob,
    answer: Answer,
) -> Result<()> {
    let called = note(cx, contact, *call, answer)?;
    let Some(&mut Burst { ref mut rounds, last_message: answered, .. }) =
        contact.own.exchange.burst_mut()
    else {
        return Ok(());
    };
    if called.outcome != Lookup::Unanswered {
        rounds.results.push(called);
        return call_next(cx, contact);
    }
    // One wait is enough.
    rounds.end();
    let has_others = rounds.results.iter().any(|it| it.outcome != Lookup::Failed);
    let server = &called.call.tool.server.clone();
    rounds.results.push(called);
    let line = cx.say(contact, Phrase::ToolUnanswered { server });
    // With nothing to go on, a model would guess.
    if !has_others {
        let line = Outgoing::plain(contact.place(), line).answering(answered);
        posting::post(cx, contact, line, Plain::Confirmation)?;
        return failure::give_up(cx, contact);
    }
    contact.own.exchange.asides.push(line);
    reply::prepare(cx, contact)
}

/// Journals how a call has ended.
pub fn note(cx: &mut Ctx, contact: &Contact, call: ToolCall, answer: Answer) -> Result<Called> {
    let (outcome, mut text) = match answer {
        Ok(text) if call.effect == Effect::Changes => (Lookup::Done, text),
        Ok(text) => (Lookup::Read, text),
        Err(ModelFailure::Refused(text)) => (Lookup::Failed, text),
        Err(_) => (Lookup::Unanswered, String::new()),
    };
    let what = excerpt(&call.to_string(), SHOWN_CHARACTERS);
    journal::write(cx, contact.id, Happening::LookedUp { what, outcome })?;
    // It is stored again at each step of the reply, so only what a prompt could show is kept.
    let question = contact.own.exchange.being_answered(cx, contact)?;
    extracts::share(
        &cx.config.search_words,
        &mut [&mut text],
        &question,
        prompt::room(cx, contact) / 2,
    );
    Ok(Called { call, outcome, text })
}
