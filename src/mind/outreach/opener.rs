//! From a topic to a sent message: wording, the last look, and the tally.

use crate::chat::excerpt;
use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{
    Hold, Reason, Shortlist, Thought, Topic, Workings, backlog, gates, hold::hold, plan_next,
    quiet, restraint, topics::Source,
};
use crate::{
    chat::{Markup, Outgoing, Place, Time},
    config::{Phrase, Usage},
    memory::{FollowUp, FollowUpKind},
    mind::{
        Action, CallId, Ctx, Priority, SendId,
        alarm::Alarm,
        awareness, budget,
        calls::{self, Job},
        contact::Contact,
        letters::{self, Purpose},
        loops,
        opinion::{self, Matter},
        prompt, safety,
    },
    store::Result,
};

/// How long an opener may wait for its platform.
const FRESH_FOR: Duration = Duration::minutes(10);
/// More than this is no text message, and a fixed phrase does better.
const MAX_CHARACTERS: usize = 600;
const QUOTED_CHARACTERS: usize = 90;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opener {
    pub thought: Thought,
    pub topic: Topic,
    pub workings: Workings,
    /// Set as it is posted.
    pub stale: Time,
}

/// A person's openers in all their chats.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Openers {
    /// The last week's, the oldest first.
    sent: Vec<Time>,
    pub(super) under_way: Option<UnderWay>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum UnderWay {
    /// The model is giving its opinion, or its words.
    Asking(CallId),
    Sending(SendId),
}

impl Openers {
    /// One that is under way counts as sent just now.
    pub fn latest(&self, now: Time) -> Option<Time> {
        self.under_way.map(|_| now).or(self.sent.last().copied())
    }

    /// From when one more keeps within `most` in any `span`.
    pub fn room_from(&self, most: usize, span: Duration) -> Option<Time> {
        self.sent.iter().rev().nth(most.checked_sub(1)?).map(|&sent| sent + span)
    }
}

pub fn word(cx: &mut Ctx, contact: &mut Contact, list: Shortlist, topic: Topic) -> Result<()> {
    let Shortlist { thought, workings } = list;
    let reason = topic.insight.map_or(thought.reason, |_| Reason::Noticed);
    let opener = Opener { thought: Thought { reason, ..thought }, topic, workings, stale: cx.now };
    if !cx.has_model() || budget::spend(cx, Some(contact.id), Priority::Background)?.is_some() {
        return worded(cx, contact, opener, None);
    }
    let prompt = prompt::for_opener(cx, contact, &opener.topic)?;
    let call = calls::ask(cx, Some(contact), Job::Opener(Box::new(opener)), prompt)?;
    contact.person.openers.under_way = Some(UnderWay::Asking(call));
    Ok(())
}

/// Takes the last look and posts the model's words, or a fixed phrase if it has none that will do.
pub fn worded(
    cx: &mut Ctx,
    contact: &mut Contact,
    mut opener: Opener,
    words: Option<String>,
) -> Result<()> {
    contact.person.openers.under_way = None;
    if let Some(stop) = restraint::permission(cx, contact)? {
        return hold(cx, contact, opener.thought, stop);
    }
    if cx.backlogs.may_hold_any_for(contact.id) {
        return backlog::wait(cx, contact.id, Alarm::Look(opener.thought));
    }
    let open = closing_loop(cx, contact, &opener.topic)?;
    let place = Place {
        thread: open.as_ref().map_or(contact.tie.thread, |open| open.thread),
        ..contact.place()
    };
    let words = words.and_then(|words| safety::volunteered(cx, contact, &words)).filter(|words| {
        words.chars().count() <= MAX_CHARACTERS && !cx.config.guards.plays_on_guilt(words)
    });
    let remark = awareness::words_for(cx, contact, opener.topic.insight, Usage::Say)?;
    let mut message = match words {
        Some(words) => Outgoing { markup: Markup::Markdown, ..Outgoing::plain(place, words) },
        None if opener.topic.is_tender(cx, contact)? => {
            Outgoing::plain(place, cx.say(contact, Phrase::OpenerGentle))
        }
        None => Outgoing::plain(
            place,
            remark.unwrap_or_else(|| fixed_words(cx, contact, &opener.topic, open.as_ref())),
        ),
    };
    message = message.answering(contact.tie.seen.latest());
    let notices = Vec::from_iter(safety::remind_of_ai(cx, contact, &mut message));
    let quiet_soon = quiet::check(contact, cx.now + FRESH_FOR).is_some();
    opener.stale = cx.now + if quiet_soon { Duration::seconds(20) } else { FRESH_FOR };
    let purpose = Purpose::Opener(Box::new(opener));
    let letter = letters::post_with(cx, contact, message, purpose, notices)?;
    contact.person.openers.under_way = Some(UnderWay::Sending(letter));
    Ok(())
}

fn closing_loop(cx: &Ctx, contact: &Contact, topic: &Topic) -> Result<Option<FollowUp>> {
    topic.closes.map_or(Ok(None), |id| loops::find(cx, contact.id, id))
}

fn fixed_words(cx: &Ctx, contact: &Contact, topic: &Topic, open: Option<&FollowUp>) -> String {
    let quote = &excerpt(&topic.quote, QUOTED_CHARACTERS);
    let today = cx.day.life().today().any(|entry| entry.span.end == topic.dated);
    let phrase = match (open.map(|open| &open.kind), topic.source) {
        (Some(FollowUpKind::Plan { subject, .. }), _) => Phrase::OpenerPlan { subject },
        (Some(FollowUpKind::Thread { theirs: true, .. }), _) => {
            Phrase::OpenerTheirQuestion { quote }
        }
        (Some(FollowUpKind::Thread { .. }), _) | (_, Source::Thread) => {
            Phrase::OpenerMyQuestion { quote: &topic.quote }
        }
        (_, Source::Promise) => Phrase::OpenerPromise { quote },
        (_, Source::Activity) => Phrase::OpenerActivity { doing: quote, today },
        (_, Source::Mood) => Phrase::OpenerMood { doing: quote },
        (_, Source::Daydream) => Phrase::OpenerDaydream { quote },
        (_, Source::OwnPromise) => Phrase::OpenerOwnPromise { quote },
        (_, Source::Memory) => Phrase::OpenerMemory { quote },
        (_, Source::Plan | Source::Recent | Source::Matter | Source::Noticed) => {
            Phrase::OpenerRecent { quote }
        }
    };
    cx.say(contact, phrase)
}

/// Stops an opener that is on its way to this person.
pub fn break_off(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    match contact.person.openers.under_way {
        None => {}
        Some(UnderWay::Sending(letter)) => cx.act(Action::Withdraw(letter)),
        Some(UnderWay::Asking(call)) => {
            contact.person.openers.under_way = None;
            let thought = match calls::abandon(cx, call)? {
                Some(Job::Opener(opener)) => opener.thought,
                Some(Job::Opinion(question)) => match opinion::overtaken(cx, contact, *question)? {
                    Some(Matter::Opener(shortlist)) => shortlist.thought,
                    _ => return Ok(()),
                },
                _ => return Ok(()),
            };
            return yield_to_them(cx, contact, thought);
        }
    }
    Ok(())
}

fn yield_to_them(cx: &mut Ctx, contact: &mut Contact, thought: Thought) -> Result<()> {
    let again = cx.now + gates::CONVERSATION_LOOK;
    if thought.tie != contact.id {
        return cx.store.set_timer(again, Alarm::Look(thought));
    }
    hold(cx, contact, thought, Hold::TheyWrote.until(again))
}

/// A restart cut its wording short, so the moment is judged again.
pub fn resume(cx: &mut Ctx, contact: &mut Contact, thought: Thought) -> Result<()> {
    contact.person.openers.under_way = None;
    super::stagger(cx, Alarm::Look(thought))
}

pub fn opened(cx: &mut Ctx, contact: &mut Contact, opener: &Opener, posted: Time) -> Result<()> {
    let openers = &mut contact.person.openers;
    openers.under_way = None;
    openers.sent.retain(|&sent| cx.now - sent < Duration::weeks(1));
    openers.sent.push(cx.now);

    let (approach, last_heard) = (&mut contact.tie.approach, contact.tie.last_heard);
    approach.raised.note(cx, contact.id.chat, &opener.topic)?;
    approach.habit.note_opener();
    approach.record.note_opener(cx.now, last_heard);
    awareness::raised(cx, contact, opener.topic.insight)?;
    if let Some(open) = closing_loop(cx, contact, &opener.topic)? {
        loops::close(cx, &open)?;
    }
    // The question that a conversation ended on is no longer its last word.
    loops::close_where(cx, contact.id, |open| matches!(open.kind, FollowUpKind::Thread { .. }))?;
    match last_heard.filter(|&heard| heard > posted) {
        // The platform was slower to confirm it than they were to answer.
        Some(heard) => super::answered(cx, contact, heard),
        None => plan_next(cx, contact),
    }
}

pub fn undelivered(
    cx: &mut Ctx,
    contact: &mut Contact,
    opener: Opener,
    posted: Time,
) -> Result<()> {
    contact.person.openers.under_way = None;
    if contact.tie.last_heard.is_some_and(|heard| heard >= posted) {
        return yield_to_them(cx, contact, opener.thought);
    }
    if cx.backlogs.may_hold_any_for(contact.id) {
        return backlog::wait(cx, contact.id, Alarm::Look(opener.thought));
    }
    hold(cx, contact, opener.thought, Hold::Undelivered.for_good())
}
