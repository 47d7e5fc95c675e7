//! The stored outbox: a message is on disk before it is sent, and history once it has been.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{
    Action, LateWording, LetterId, Parcel, Step, TieId, bookmarks,
    contact::Contact,
    conversation,
    journal::{self, Happening},
    moves,
    notices::Notice,
    outreach::{self, Opener},
    remembering, reminders,
    safety::Disclosure,
};
use crate::{
    chat::{Delivery, Message, Origin, Outgoing, PersonId, Platform, SentAs, Time},
    config::Phrase,
    memory::{Episode, Speaker},
    store::{Record, Result},
};

/// A platform that is down for longer than this loses the message.
const PATIENCE: Duration = Duration::days(7);
/// It names someone who asked to be forgotten, and must be gone before the store is rewritten.
pub const FAREWELL_LASTS: Duration = Duration::minutes(30);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// No part of the conversation's history.
    Notice,
    /// The answer to `/forget`, and the last record that names them.
    Farewell,
    /// The answer to a command in a group, sent by DM. If that fails, the group hears this.
    Private {
        fallback: Box<Outgoing>,
    },
    /// Fixed words that are a turn of the conversation, as is the line that confirms a request.
    Confirmation,
    /// One part of a reply. The conversation keeps its history and journals it whole.
    Reply,
    Interjection {
        stale: Time,
    },
    Reminder {
        ask_after: Option<String>,
        #[serde(default)]
        late: Option<LateWording>,
    },
    Opener(Box<Opener>),
}

impl Purpose {
    fn sent_as(&self) -> SentAs {
        match self {
            Self::Notice | Self::Farewell | Self::Private { .. } => SentAs::Notice,
            Self::Confirmation | Self::Reply => SentAs::Reply,
            Self::Interjection { .. } => SentAs::Interjection,
            Self::Reminder { .. } => SentAs::Reminder,
            Self::Opener(_) => SentAs::Opener,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Letter {
    id: LetterId,
    tie: TieId,
    message: Outgoing,
    purpose: Purpose,
    #[serde(default)]
    notices: Vec<Notice>,
    posted: Time,
    parts_sent: usize,
    #[serde(default)]
    unconfirmed: u32,
}

impl Record for Letter {
    const KIND: &'static str = "letter";
    type Key = u64;

    fn key(&self) -> u64 {
        self.id.0
    }

    fn about(&self) -> Option<PersonId> {
        Some(self.tie.person)
    }
}

/// A plain message that answers `message` where it was written.
pub fn answer_to(message: &Message, text: String) -> Outgoing {
    let answer = Outgoing::plain(message.place, text);
    match &message.origin {
        Origin::Typed(id) => answer.answering(Some(*id)),
        Origin::Interaction(interaction) => {
            Outgoing { interaction: Some(interaction.clone()), ..answer }
        }
        Origin::Button => answer,
    }
}

pub fn add_footer(message: &mut Outgoing, line: String) {
    message.footer = Some(match message.footer.take() {
        Some(earlier) => format!("{earlier}\n{line}"),
        None => line,
    });
}

/// Sends to someone who is admitted. The first message that they get says what it is.
pub fn post(
    step: &mut Step,
    contact: &mut Contact,
    message: Outgoing,
    purpose: Purpose,
) -> Result<LetterId> {
    post_with(step, contact, message, purpose, Vec::new())
}

/// As [`post`], for a message that gives these notices.
pub fn post_with(
    step: &mut Step,
    contact: &mut Contact,
    mut message: Outgoing,
    purpose: Purpose,
    mut notices: Vec<Notice>,
) -> Result<LetterId> {
    if contact.person.told.what_it_is.is_none() {
        contact.person.told.what_it_is = Some(Disclosure::at(step.now));
        let notice = step.say(contact, Phrase::FirstContact { model: step.has_model() });
        add_footer(&mut message, notice);
        notices.push(Notice::WhatItIs);
    }
    store_and_send(step, contact.id, message, purpose, notices)
}

pub fn enqueue(
    step: &mut Step,
    tie: TieId,
    message: Outgoing,
    purpose: Purpose,
) -> Result<LetterId> {
    store_and_send(step, tie, message, purpose, Vec::new())
}

fn store_and_send(
    step: &mut Step,
    tie: TieId,
    message: Outgoing,
    purpose: Purpose,
    notices: Vec<Notice>,
) -> Result<LetterId> {
    let id = LetterId(step.next_id());
    let (posted, parts_sent, unconfirmed) = (step.now, 0, 0);
    let letter = Letter { id, tie, message, purpose, notices, posted, parts_sent, unconfirmed };
    step.store.put(&letter)?;
    hand_over(step, letter)?;
    Ok(id)
}

fn hand_over(step: &mut Step, letter: Letter) -> Result<()> {
    let Letter { id, mut message, purpose, posted, parts_sent, unconfirmed, .. } = letter;
    message.place = moves::outward(step.store, message.place)?;
    let stale = match &purpose {
        Purpose::Opener(opener) => opener.stale,
        Purpose::Interjection { stale } => *stale,
        Purpose::Farewell => posted + FAREWELL_LASTS,
        _ => posted + PATIENCE,
    };
    let sent_as = purpose.sent_as();
    let late = if let Purpose::Reminder { late, .. } = purpose { late } else { None };
    let parcel = Parcel { id, message, sent_as, posted, stale, late, parts_sent, unconfirmed };
    step.act(Action::Send(Box::new(parcel)));
    Ok(())
}

/// After a restart every letter is sent again, but for one that is unasked: that may have arrived.
pub fn resume(step: &mut Step) -> Result<()> {
    for letter in step.store.all::<Letter>(())? {
        match letter.purpose {
            Purpose::Opener(_) | Purpose::Interjection { .. } => {
                delivered(step, letter.id, Delivery::Unknown)?
            }
            _ => hand_over(step, letter)?,
        }
    }
    Ok(())
}

pub fn withdraw_all(step: &mut Step, person: PersonId) -> Result<()> {
    for letter in step.store.all_about::<Letter>(person)? {
        step.act(Action::Withdraw(letter.id));
    }
    Ok(())
}

pub fn withdraw_openers(step: &mut Step, platform: Platform) -> Result<()> {
    for letter in step.store.all::<Letter>(())? {
        if letter.tie.chat.platform() == platform && matches!(letter.purpose, Purpose::Opener(_)) {
            step.act(Action::Withdraw(letter.id));
        }
    }
    Ok(())
}

pub fn parts_sent(step: &mut Step, id: LetterId, parts: usize, unconfirmed: u32) -> Result<()> {
    let Some(letter) = step.store.get::<Letter>(id.0)? else { return Ok(()) };
    step.store.put(&Letter { parts_sent: parts, unconfirmed, ..letter })
}

pub fn delivered(step: &mut Step, id: LetterId, outcome: Delivery) -> Result<()> {
    if outcome == Delivery::Postponed {
        return Ok(());
    }
    let Some(letter) = step.store.get::<Letter>(id.0)? else { return Ok(()) };
    step.store.remove(&letter);
    if let Purpose::Farewell = letter.purpose {
        remembering::rewrite::plan(step, step.now)?;
    }
    let arrived = matches!(outcome, Delivery::Sent | Delivery::Unknown);
    if arrived {
        journal_sent(step, &letter)?;
    }
    let Letter { tie, message, purpose, notices, posted, .. } = letter;
    let sent_as = purpose.sent_as();
    step.with_contact(tie, |step, contact| {
        if outcome != Delivery::Sent {
            notices.into_iter().try_for_each(|notice| notice.mark_untold(step, contact))?;
        }
        if outcome == Delivery::Unreachable && message.place.chat == tie.chat {
            contact.tie.unreachable = true;
        }
        if let Purpose::Reply = purpose {
            return conversation::part_delivered(step, contact, arrived.then_some(message.text));
        }
        if arrived && matches!(sent_as, SentAs::Reminder | SentAs::Opener) {
            bookmarks::renew(step, contact)?;
        }
        let episode = (arrived && !matches!(sent_as, SentAs::Notice | SentAs::Interjection))
            .then(|| into_history(step, tie, sent_as, message.text))
            .transpose()?;
        match (purpose, episode) {
            (Purpose::Private { fallback }, _) if !arrived => {
                post(step, contact, *fallback, Purpose::Notice).map(drop)
            }
            (Purpose::Reminder { ask_after: Some(text), .. }, Some(episode)) => {
                reminders::kept(step, contact, text, episode.id)
            }
            (Purpose::Opener(opener), Some(_)) => outreach::opened(step, contact, &opener, posted),
            (Purpose::Opener(opener), None) => {
                outreach::undelivered(step, contact, *opener, posted)
            }
            _ => Ok(()),
        }
    })
}

pub fn into_history(step: &mut Step, tie: TieId, sent_as: SentAs, text: String) -> Result<Episode> {
    let episode = remembering::turn(step, tie, Speaker::Companion(sent_as), step.now, text)?;
    remembering::keep(step, &episode)?;
    Ok(episode)
}

fn journal_sent(step: &mut Step, letter: &Letter) -> Result<()> {
    let tie = TieId { chat: letter.message.place.chat, ..letter.tie };
    let (reason, topic, workings) = match &letter.purpose {
        Purpose::Opener(it) => {
            (Some(it.thought.reason), Some(it.topic.clone()), Some(it.workings.clone()))
        }
        _ => (None, None, None),
    };
    let (text, sent_as) = (letter.message.text.clone(), letter.purpose.sent_as());
    if !matches!(letter.purpose, Purpose::Reply) {
        let sent = Happening::Sent { text, sent_as, reason, topic };
        journal::write_reasoned(step, Some(tie), sent, workings)?;
    }
    let Some(text) = letter.message.footer.clone() else { return Ok(()) };
    journal::write(step, Some(tie), Happening::sent(text, SentAs::Notice))
}
