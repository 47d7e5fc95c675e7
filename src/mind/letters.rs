//! The stored outbox: a message is on disk before it is sent, and history once it has been.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{
    Action, Ctx, LateWording, MemberId, SendId, SendRequest, bookmarks,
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
pub struct QueuedMessage {
    id: SendId,
    tie: MemberId,
    message: Outgoing,
    purpose: Purpose,
    #[serde(default)]
    notices: Vec<Notice>,
    posted: Time,
    parts_sent: usize,
    #[serde(default)]
    unconfirmed: u32,
}

impl Record for QueuedMessage {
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
    cx: &mut Ctx,
    contact: &mut Contact,
    message: Outgoing,
    purpose: Purpose,
) -> Result<SendId> {
    post_with(cx, contact, message, purpose, Vec::new())
}

/// As [`post`], for a message that gives these notices.
pub fn post_with(
    cx: &mut Ctx,
    contact: &mut Contact,
    mut message: Outgoing,
    purpose: Purpose,
    mut notices: Vec<Notice>,
) -> Result<SendId> {
    if contact.person.told.what_it_is.is_none() {
        contact.person.told.what_it_is = Some(Disclosure::at(cx.now));
        let notice = cx.say(contact, Phrase::FirstContact { model: cx.has_model() });
        add_footer(&mut message, notice);
        notices.push(Notice::WhatItIs);
    }
    store_and_send(cx, contact.id, message, purpose, notices)
}

pub fn enqueue(cx: &mut Ctx, tie: MemberId, message: Outgoing, purpose: Purpose) -> Result<SendId> {
    store_and_send(cx, tie, message, purpose, Vec::new())
}

fn store_and_send(
    cx: &mut Ctx,
    tie: MemberId,
    message: Outgoing,
    purpose: Purpose,
    notices: Vec<Notice>,
) -> Result<SendId> {
    let id = SendId(cx.next_id());
    let (posted, parts_sent, unconfirmed) = (cx.now, 0, 0);
    let letter =
        QueuedMessage { id, tie, message, purpose, notices, posted, parts_sent, unconfirmed };
    cx.store.put(&letter)?;
    hand_over(cx, letter)?;
    Ok(id)
}

fn hand_over(cx: &mut Ctx, letter: QueuedMessage) -> Result<()> {
    let QueuedMessage { id, mut message, purpose, posted, parts_sent, unconfirmed, .. } = letter;
    message.place = moves::outward(cx.store, message.place)?;
    let stale = match &purpose {
        Purpose::Opener(opener) => opener.stale,
        Purpose::Interjection { stale } => *stale,
        Purpose::Farewell => posted + FAREWELL_LASTS,
        _ => posted + PATIENCE,
    };
    let sent_as = purpose.sent_as();
    use super::Priority;
    let priority = match sent_as {
        _ if letter.notices.iter().any(|it| matches!(it, Notice::Crisis)) => Priority::Distress,
        SentAs::Reminder => Priority::Reminder,
        SentAs::Reply => Priority::Reply,
        SentAs::Notice
            if super::contact::Person::load(cx.store, letter.tie.person)?.is_none()
                && message.text.contains("[access]") =>
        {
            Priority::Refusal
        }
        SentAs::Notice => Priority::Notice,
        _ => Priority::Background,
    };
    let late = if let Purpose::Reminder { late, .. } = purpose { late } else { None };
    let parcel = SendRequest {
        id,
        person: letter.tie.person,
        priority,
        export: None,
        message,
        sent_as,
        posted,
        stale,
        late,
        parts_sent,
        unconfirmed,
    };
    cx.act(Action::Send(Box::new(parcel)));
    Ok(())
}

/// After a restart every letter is sent again, but for one that is unasked: that may have arrived.
pub fn resume(cx: &mut Ctx) -> Result<()> {
    for letter in cx.store.all::<QueuedMessage>(())? {
        match letter.purpose {
            Purpose::Opener(_) | Purpose::Interjection { .. } => {
                delivered(cx, letter.id, Delivery::Unknown)?
            }
            _ => hand_over(cx, letter)?,
        }
    }
    Ok(())
}

pub fn withdraw_all(cx: &mut Ctx, person: PersonId) -> Result<()> {
    for letter in cx.store.all_about::<QueuedMessage>(person)? {
        cx.act(Action::Withdraw(letter.id));
    }
    Ok(())
}

pub fn withdraw_openers(cx: &mut Ctx, platform: Platform) -> Result<()> {
    for letter in cx.store.all::<QueuedMessage>(())? {
        if letter.tie.chat.platform() == platform && matches!(letter.purpose, Purpose::Opener(_)) {
            cx.act(Action::Withdraw(letter.id));
        }
    }
    Ok(())
}

pub fn parts_sent(cx: &mut Ctx, id: SendId, parts: usize, unconfirmed: u32) -> Result<()> {
    let Some(letter) = cx.store.get::<QueuedMessage>(id.0)? else { return Ok(()) };
    cx.store.put(&QueuedMessage { parts_sent: parts, unconfirmed, ..letter })
}

pub fn delivered(cx: &mut Ctx, id: SendId, outcome: Delivery) -> Result<()> {
    if outcome == Delivery::Postponed {
        return Ok(());
    }
    let Some(letter) = cx.store.get::<QueuedMessage>(id.0)? else { return Ok(()) };
    cx.store.remove(&letter);
    if let Purpose::Farewell = letter.purpose {
        remembering::rewrite::plan(cx, cx.now)?;
    }
    let arrived = matches!(outcome, Delivery::Sent | Delivery::Unknown);
    if arrived {
        journal_sent(cx, &letter)?;
    }
    let QueuedMessage { tie, message, purpose, notices, posted, .. } = letter;
    let sent_as = purpose.sent_as();
    cx.with_contact(tie, |cx, contact| {
        if outcome != Delivery::Sent {
            notices.into_iter().try_for_each(|notice| notice.mark_untold(cx, contact))?;
        }
        if outcome == Delivery::Unreachable && message.place.chat == tie.chat {
            contact.tie.unreachable = true;
        }
        if let Purpose::Reply = purpose {
            return conversation::part_delivered(cx, contact, arrived.then_some(message.text));
        }
        if arrived && matches!(sent_as, SentAs::Reminder | SentAs::Opener) {
            bookmarks::renew(cx, contact)?;
        }
        let episode = (arrived && !matches!(sent_as, SentAs::Notice | SentAs::Interjection))
            .then(|| into_history(cx, tie, sent_as, message.text))
            .transpose()?;
        match (purpose, episode) {
            (Purpose::Private { fallback }, _) if !arrived => {
                post(cx, contact, *fallback, Purpose::Notice).map(drop)
            }
            (Purpose::Reminder { ask_after: Some(text), .. }, Some(episode)) => {
                reminders::kept(cx, contact, text, episode.id)
            }
            (Purpose::Opener(opener), Some(_)) => outreach::opened(cx, contact, &opener, posted),
            (Purpose::Opener(opener), None) => outreach::undelivered(cx, contact, *opener, posted),
            _ => Ok(()),
        }
    })
}

pub fn into_history(cx: &mut Ctx, tie: MemberId, sent_as: SentAs, text: String) -> Result<Episode> {
    let episode = remembering::turn(cx, tie, Speaker::Companion(sent_as), cx.now, text)?;
    remembering::keep(cx, &episode)?;
    Ok(episode)
}

fn journal_sent(cx: &mut Ctx, letter: &QueuedMessage) -> Result<()> {
    let tie = MemberId { chat: letter.message.place.chat, ..letter.tie };
    let (reason, topic, workings) = match &letter.purpose {
        Purpose::Opener(it) => {
            (Some(it.thought.reason), Some(it.topic.clone()), Some(it.workings.clone()))
        }
        _ => (None, None, None),
    };
    let (text, sent_as) = (letter.message.text.clone(), letter.purpose.sent_as());
    if !matches!(letter.purpose, Purpose::Reply) {
        let sent = Happening::Sent { text, sent_as, reason, topic };
        journal::write_reasoned(cx, Some(tie), sent, workings)?;
    }
    let Some(text) = letter.message.footer.clone() else { return Ok(()) };
    journal::write(cx, Some(tie), Happening::sent(text, SentAs::Notice))
}
