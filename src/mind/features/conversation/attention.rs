//! How a message bears on the companion's day, and how long its reply may therefore wait.

use super::{exchange::Contact, reply};
use crate::{
    chat::Task,
    config::ReplyDelay,
    life::{Address, Interruption, Response},
    mind::shared::prelude::*,
};

/// So that a new bot never looks broken.
const NEWCOMER: Duration = Duration::minutes(30);
const APPRAISED_CHARACTERS: usize = 600;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Appraisal {
    /// With the local estimate, for if the call fails.
    Urgency { estimate: f32 },
}

/// Returns the earliest time for the reply.
pub fn claim(cx: &mut Ctx, contact: &mut Contact, cues: &Cues, said: &Episode) -> Result<Time> {
    let (now, engagement) = (cx.now, contact.member.rapport.at(cx.now).engagement);
    cx.day.change(cx.config, |life, _| {
        life.converse(now, engagement);
        life.treat(now, cues.warmth - cues.hostility);
    });
    let at_once = cues.distress.is_some()
        || contact.person.first_heard.is_some_and(|first| now - first < NEWCOMER);
    // Only where the wait can be long is a model's judgement worth a call.
    let by_model = !at_once && cx.settings.life.reply_delay == ReplyDelay::Real && cx.has_model();
    if by_model && has_hands_full(cx) && !contact.own.exchange.appraising {
        let response = address(cx, contact, Address::default());
        if response.interruption != Interruption::CarriesOn
            || appraise(cx, contact, cues, &said.text)?
        {
            return Ok(response.reply_at);
        }
    }
    let (urgency, distress, waited) = (cues.urgency, cues.distress.is_some(), now - said.at);
    let response =
        address(cx, contact, Address { urgency, distress, waited, ..Address::default() });
    Ok(if at_once { now } else { response.reply_at })
}

fn has_hands_full(cx: &Ctx) -> bool {
    matches!(cx.day.life().doing(cx.now), Doing::Busy { activity, .. } if activity.category.hands_full())
}

/// Adds to what the message shows how they stand with it.
fn address(cx: &mut Ctx, contact: &Contact, message: Address) -> Response {
    let (now, rapport) = (cx.now, contact.member.rapport.at(cx.now));
    let address =
        Address { closeness: rapport.closeness, pestering: rapport.pestering(), ..message };
    cx.day.change(cx.config, |life, context| life.address(now, address, context))
}

/// False if the model may not be asked.
fn appraise(cx: &mut Ctx, contact: &mut Contact, cues: &Cues, text: &str) -> Result<bool> {
    if budget::spend_on_helper(cx, budget::Payer::of(Some(contact.id), Priority::Background))?
        .is_some()
    {
        return Ok(false);
    }
    let system = cx.voice(contact).instruct(Instruction::Urgency);
    let text = prompt::as_text(&excerpt(text, APPRAISED_CHARACTERS));
    let prompt = Prompt::single(Task::Helper, system, text);
    let job = Appraisal::Urgency { estimate: cues.urgency };
    calls::ask(cx, contact.asker(cx.now), CallPurpose::Urgency, job, prompt)?;
    contact.own.exchange.appraising = true;
    Ok(true)
}

/// Without a mark from 0 to 10 in the answer, the local `estimate` serves.
pub fn on_appraised(
    cx: &mut Ctx,
    contact: &mut Contact,
    job: Appraisal,
    answer: Answer,
) -> Result<()> {
    let Appraisal::Urgency { estimate } = job;
    contact.own.exchange.appraising = false;
    if contact.own.exchange.waiting.is_none() {
        return Ok(());
    }
    let first_number = |answer: &str| {
        answer.split(|c: char| !c.is_ascii_digit()).find_map(|n| n.parse::<u8>().ok())
    };
    let mark = answer.ok().as_deref().and_then(first_number).filter(|&mark| mark <= 10);
    let urgency = mark.map_or(estimate, |mark| f32::from(mark) / 10.0);
    let response = address(cx, contact, Address { urgency, ..Address::default() });
    if let Some(burst) = &mut contact.own.exchange.waiting {
        burst.not_before = burst.not_before.min(response.reply_at);
    }
    reply::after_burst(cx, contact)
}
