//! Choosing among the topics, with a second opinion where the local signals are unsure.

use super::{
    best_hour::Outlook,
    friction,
    hold::{Stop, hold},
    opener,
    state::Contact,
    thought::Thought,
};
use crate::mind::{
    kernel::happening::{Source, Trigger},
    shared::{
        deliberation::{Course, Question, Verdict},
        prelude::*,
    },
};

const OFFERED: usize = 3;
const MOST_ASKS: u8 = 2;
/// Of the messages behind the best topic, this many are shown.
const MOST_CITED: usize = 3;
/// After this, "how did it go?" may be too late.
const TIME_BOUND_FOR: Duration = Duration::hours(24);
/// About what a fresh topic of their own scores.
const FINE_TOPIC: f64 = 0.65;

/// What waits for a second opinion.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Matter {
    Opener(Shortlist),
}

/// A thought whose moment has come.
#[derive(Clone, Serialize, Deserialize)]
pub struct Shortlist {
    pub thought: Thought,
    pub workings: Workings,
}

pub fn choose(cx: &mut Ctx, contact: &mut Contact, mut list: Shortlist) -> Result<()> {
    list.workings.topics.truncate(OFFERED);
    let Some(best) = list.workings.topics.first().cloned() else {
        return hold_back(cx, contact, list, Stop::for_good(Hold::NothingToSay));
    };
    let others = list.workings.topics[1..].to_vec();
    let trigger = trigger(cx, contact, &list.thought, &best, list.workings.friction.sum());
    match deliberation::course(cx, trigger)? {
        Course::Proceed => opener::request_text(cx, contact, list, best, others),
        Course::Wait => wait(cx, contact, list),
        Course::Shadow(trigger) => {
            let (candidates, messages) =
                (candidates(cx, contact, &list), messages(cx, contact, &best)?);
            // The opener is first in the queue, so that the question cannot delay it.
            opener::request_text(cx, contact, list, best, others)?;
            let question = Question { trigger, candidates, matter: None::<Matter> };
            deliberation::ask(cx, contact, question, &messages).map(drop)
        }
        Course::Ask(trigger) => {
            let (candidates, messages) =
                (candidates(cx, contact, &list), messages(cx, contact, &best)?);
            list.thought.asked += 1;
            let question = Question { trigger, candidates, matter: Some(Matter::Opener(list)) };
            let call = deliberation::ask(cx, contact, question, &messages)?;
            contact.person.openers.under_way = Some(UnderWay::Asking(call));
            Ok(())
        }
    }
}

fn hold_back(cx: &mut Ctx, contact: &mut Contact, list: Shortlist, stop: Stop) -> Result<()> {
    hold(cx, contact, list.thought, stop.with(list.workings))
}

fn wait(cx: &mut Ctx, contact: &mut Contact, list: Shortlist) -> Result<()> {
    let stop = Stop::until(Hold::SecondOpinion, cx.now + deliberation::LOOK_AGAIN);
    hold_back(cx, contact, list, stop)
}

fn trigger(
    cx: &Ctx,
    contact: &Contact,
    thought: &Thought,
    best: &Topic,
    friction: f64,
) -> Option<Trigger> {
    if contact.member.is_after_heavy(cx.now) {
        return Some(Trigger::Heavy);
    }
    let timely_from = match best.source {
        Source::Plan => Some(thought.born),
        Source::Promise => Some(best.dated),
        _ => None,
    };
    if timely_from.is_some_and(|from| cx.now - from > TIME_BOUND_FOR) {
        return Some(Trigger::Stale);
    }
    let votes = [
        friction::vote(friction),
        Outlook::of(contact, cx.now).around(cx.now),
        (best.score / FINE_TOPIC).min(1.0),
        contact.own.habit.answer_rate(),
    ];
    (!friction::is_just_right(friction) && deliberation::disagree(&votes))
        .then_some(Trigger::Disagreement)
}

fn candidates(cx: &Ctx, contact: &Contact, list: &Shortlist) -> Vec<String> {
    let voice = prompt::voice(cx, contact);
    let describe = |topic: &Topic| {
        let (source, dated) = (topic.source.into(), &voice.moment(topic.dated));
        voice.instruct(Instruction::Candidate { source, quote: &topic.quote, dated })
    };
    list.workings.topics.iter().map(describe).collect()
}

fn messages(cx: &Ctx, contact: &Contact, best: &Topic) -> Result<Vec<String>> {
    let cited = best.evidence.iter().filter_map(|evidence| match evidence {
        Evidence::Episode(id) => Some(*id),
        Evidence::Fact(_) | Evidence::Timeline(_) => None,
    });
    let latest = cx.settings.semantic_deliberation.context_messages;
    prompt::transcript(cx, contact, latest, cited.take(MOST_CITED))
}

pub fn on_deliberated(
    cx: &mut Ctx,
    member: MemberId,
    job: Deliberation<Matter>,
    answer: Answer,
) -> Result<()> {
    let verdict = deliberation::verdict(cx, member, job, answer)?;
    let Some((Matter::Opener(list), verdict)) = verdict else { return Ok(()) };
    cx.with_own(member, |cx, contact| judged(cx, contact, list, verdict))
}

fn judged(cx: &mut Ctx, contact: &mut Contact, list: Shortlist, verdict: Verdict) -> Result<()> {
    contact.person.openers.under_way = None;
    let chosen = match verdict {
        Verdict::Allow => list.workings.topics.first(),
        Verdict::Swap(index) => list.workings.topics.get(index),
        Verdict::Wait | Verdict::Skip => None,
    };
    match chosen.cloned() {
        Some(topic) => opener::request_text(cx, contact, list, topic, Vec::new()),
        None if verdict == Verdict::Wait && !is_asked_out(&list.thought) => wait(cx, contact, list),
        None => hold_back(cx, contact, list, Stop::for_good(Hold::SecondOpinion)),
    }
}

/// A question that was overtaken counts too.
pub fn is_asked_out(thought: &Thought) -> bool {
    thought.asked >= MOST_ASKS
}
