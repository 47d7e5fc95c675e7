//! From a topic to a sent message: wording, the last look, and the tally.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{
    Hold, Reason, Shortlist, Thought, Topic, Workings, backlog, gates, hold::hold, plan_next,
    quiet, restraint, topics::Source,
};
use crate::{
    chat::{Markup, Outgoing, PersonId, Place, Time},
    config::{Phrase, Usage},
    memory::{Loop, LoopKind},
    mind::{
        Action, CallId, LetterId, Priority, Step,
        alarm::Alarm,
        awareness, budget,
        calls::{self, Job},
        contact::{Contact, Person},
        letters::{self, Purpose},
        loops,
        opinion::{self, Matter},
        prompt, safety,
        voice::excerpt,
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
    Sending(LetterId),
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

pub fn word(step: &mut Step, contact: &mut Contact, list: Shortlist, topic: Topic) -> Result<()> {
    let Shortlist { thought, workings } = list;
    let reason = topic.insight.map_or(thought.reason, |_| Reason::Noticed);
    let opener =
        Opener { thought: Thought { reason, ..thought }, topic, workings, stale: step.now };
    if !step.has_model() || budget::spend(step, Some(contact.id), Priority::Background)?.is_some() {
        return worded(step, contact, opener, None);
    }
    let prompt = prompt::for_opener(step, contact, &opener.topic)?;
    let call = calls::ask(step, Some(contact), Job::Opener(Box::new(opener)), prompt)?;
    contact.person.openers.under_way = Some(UnderWay::Asking(call));
    Ok(())
}

/// Takes the last look and posts the model's words, or a fixed phrase if it has none that will do.
pub fn worded(
    step: &mut Step,
    contact: &mut Contact,
    mut opener: Opener,
    words: Option<String>,
) -> Result<()> {
    contact.person.openers.under_way = None;
    if let Some(stop) = restraint::permission(step, contact)? {
        return hold(step, contact, opener.thought, stop);
    }
    if step.rush.holds_any_from(contact.id.person) {
        return yield_to_them(step, contact, opener.thought);
    }
    if step.backlogs.may_hold_any_for(contact.id) {
        return backlog::wait(step, contact.id, Alarm::Look(opener.thought));
    }
    let open = closing_loop(step, contact, &opener.topic)?;
    let place = Place {
        thread: open.as_ref().map_or(contact.tie.thread, |open| open.thread),
        ..contact.place()
    };
    let words =
        words.and_then(|words| safety::volunteered(step, contact, &words)).filter(|words| {
            words.chars().count() <= MAX_CHARACTERS && !step.config.guards.plays_on_guilt(words)
        });
    let remark = awareness::words_for(step, contact, opener.topic.insight, Usage::Say)?;
    let mut message = match words {
        Some(words) => Outgoing { markup: Markup::Markdown, ..Outgoing::plain(place, words) },
        None if opener.topic.is_tender(step, contact)? => {
            Outgoing::plain(place, step.say(contact, Phrase::OpenerGentle))
        }
        None => Outgoing::plain(
            place,
            remark.unwrap_or_else(|| fixed_words(step, contact, &opener.topic, open.as_ref())),
        ),
    };
    message = message.answering(contact.tie.seen.latest());
    let notices = Vec::from_iter(safety::remind_of_ai(step, contact, &mut message));
    let quiet_soon = quiet::check(contact, step.now + FRESH_FOR).is_some();
    opener.stale = step.now + if quiet_soon { Duration::seconds(20) } else { FRESH_FOR };
    let purpose = Purpose::Opener(Box::new(opener));
    let letter = letters::post_with(step, contact, message, purpose, notices)?;
    contact.person.openers.under_way = Some(UnderWay::Sending(letter));
    Ok(())
}

fn closing_loop(step: &Step, contact: &Contact, topic: &Topic) -> Result<Option<Loop>> {
    topic.closes.map_or(Ok(None), |id| loops::find(step, contact.id, id))
}

fn fixed_words(step: &Step, contact: &Contact, topic: &Topic, open: Option<&Loop>) -> String {
    let quote = &excerpt(&topic.quote, QUOTED_CHARACTERS);
    let today = step.day.life().today().any(|entry| entry.span.end == topic.dated);
    let phrase = match (open.map(|open| &open.kind), topic.source) {
        (Some(LoopKind::Plan { subject, .. }), _) => Phrase::OpenerPlan { subject },
        (Some(LoopKind::Thread { theirs: true, .. }), _) => Phrase::OpenerTheirQuestion { quote },
        (Some(LoopKind::Thread { .. }), _) | (_, Source::Thread) => {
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
    step.say(contact, phrase)
}

/// Stops an opener that is on its way to this person.
pub fn break_off(step: &mut Step, contact: &mut Contact) -> Result<()> {
    match contact.person.openers.under_way {
        None => {}
        Some(UnderWay::Sending(letter)) => step.act(Action::Withdraw(letter)),
        Some(UnderWay::Asking(call)) => {
            contact.person.openers.under_way = None;
            let thought = match calls::abandon(step, call)? {
                Some(Job::Opener(opener)) => opener.thought,
                Some(Job::Opinion(question)) => match opinion::overtaken(step, contact, *question)?
                {
                    Some(Matter::Opener(shortlist)) => shortlist.thought,
                    _ => return Ok(()),
                },
                _ => return Ok(()),
            };
            return yield_to_them(step, contact, thought);
        }
    }
    Ok(())
}

/// They wrote something that is not read yet. An opener still being worded stops at its last look.
pub fn withdraw(step: &mut Step, person: PersonId) -> Result<()> {
    let under_way = Person::load(step.store, person)?.and_then(|person| person.openers.under_way);
    if let Some(UnderWay::Sending(letter)) = under_way {
        step.act(Action::Withdraw(letter));
    }
    Ok(())
}

fn yield_to_them(step: &mut Step, contact: &mut Contact, thought: Thought) -> Result<()> {
    let again = step.now + gates::CONVERSATION_LOOK;
    if thought.tie != contact.id {
        return step.store.set_timer(again, Alarm::Look(thought));
    }
    hold(step, contact, thought, Hold::TheyWrote.until(again))
}

/// A restart cut its wording short, so the moment is judged again.
pub fn resume(step: &mut Step, contact: &mut Contact, thought: Thought) -> Result<()> {
    contact.person.openers.under_way = None;
    super::stagger(step, Alarm::Look(thought))
}

pub fn opened(step: &mut Step, contact: &mut Contact, opener: &Opener, posted: Time) -> Result<()> {
    let openers = &mut contact.person.openers;
    openers.under_way = None;
    openers.sent.retain(|&sent| step.now - sent < Duration::weeks(1));
    openers.sent.push(step.now);

    let (approach, last_heard) = (&mut contact.tie.approach, contact.tie.last_heard);
    approach.raised.note(step, contact.id.chat, &opener.topic)?;
    approach.habit.note_opener();
    approach.record.note_opener(step.now, last_heard);
    awareness::raised(step, contact, opener.topic.insight)?;
    if let Some(open) = closing_loop(step, contact, &opener.topic)? {
        loops::close(step, &open)?;
    }
    // The question that a conversation ended on is no longer its last word.
    loops::close_where(step, contact.id, |open| matches!(open.kind, LoopKind::Thread { .. }))?;
    match last_heard.filter(|&heard| heard > posted) {
        // The platform was slower to confirm it than they were to answer.
        Some(heard) => super::answered(step, contact, heard),
        None => plan_next(step, contact),
    }
}

pub fn undelivered(
    step: &mut Step,
    contact: &mut Contact,
    opener: Opener,
    posted: Time,
) -> Result<()> {
    contact.person.openers.under_way = None;
    if contact.tie.last_heard.is_some_and(|heard| heard >= posted) {
        return yield_to_them(step, contact, opener.thought);
    }
    if step.backlogs.may_hold_any_for(contact.id) {
        return backlog::wait(step, contact.id, Alarm::Look(opener.thought));
    }
    hold(step, contact, opener.thought, Hold::Undelivered.for_good())
}
