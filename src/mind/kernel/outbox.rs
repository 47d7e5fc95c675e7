//! The stored outbox: a message is on disk before it is sent, until its platform has confirmed it.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{
    action::{Action, ExportFile, LateWording, Priority, SendId, SendRequest},
    context::Ctx,
    group_migration,
    notice::Notice,
    payload::Payload,
};
use crate::{
    chat::{MemberId, Outgoing, PersonId, Platform, SentAs, Time},
    store::{Result, record},
};

/// A platform that is down for longer than this loses the message.
const PATIENCE: Duration = Duration::days(7);

/// Why a feature sends a message. It gets this back once the delivery has ended.
pub trait Purpose: Serialize {
    fn handling(&self) -> Handling;
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Handling {
    pub sent_as: SentAs,
    pub priority: Priority,
    /// Not worth sending after this.
    pub stale: Option<Time>,
    pub late: Option<LateWording>,
    pub export: Option<ExportFile>,
}

impl Handling {
    pub fn of(sent_as: SentAs) -> Self {
        let priority = match sent_as {
            SentAs::Reminder => Priority::Reminder,
            SentAs::Reply => Priority::Reply,
            SentAs::Notice => Priority::Notice,
            SentAs::Opener | SentAs::Interjection => Priority::Background,
        };
        Self { sent_as, priority, stale: None, late: None, export: None }
    }

    pub fn until(self, stale: Time) -> Self {
        Self { stale: Some(stale), ..self }
    }

    /// Nobody is waiting for it, so it is better lost than sent twice.
    pub fn is_unasked(&self) -> bool {
        matches!(self.sent_as, SentAs::Opener | SentAs::Interjection)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct QueuedMessage {
    pub id: SendId,
    #[serde(rename = "tie")]
    pub member: MemberId,
    pub message: Outgoing,
    pub purpose: Payload,
    pub handling: Handling,
    #[serde(default)]
    pub notices: Vec<Notice>,
    pub posted: Time,
    parts_sent: usize,
    #[serde(default)]
    unconfirmed: u32,
}

record!(QueuedMessage as "letter", key: u64 = |it| it.id.0, about: |it| Some(it.member.person));

impl QueuedMessage {
    pub fn new(
        cx: &mut Ctx,
        member: MemberId,
        message: Outgoing,
        purpose: impl Purpose,
    ) -> Result<Self> {
        let (id, handling, posted) = (SendId(cx.next_id()), purpose.handling(), cx.now);
        let (purpose, (notices, parts_sent, unconfirmed)) =
            (Payload::of(&purpose)?, Default::default());
        Ok(Self {
            id,
            member,
            message,
            purpose,
            handling,
            notices,
            posted,
            parts_sent,
            unconfirmed,
        })
    }

    pub fn enqueue(self, cx: &mut Ctx) -> Result<SendId> {
        cx.store.shared().put(&self)?;
        self.hand_over(cx)
    }

    fn hand_over(self, cx: &mut Ctx) -> Result<SendId> {
        let Self { id, member, mut message, handling, posted, parts_sent, unconfirmed, .. } = self;
        let Handling { sent_as, priority, stale, late, export } = handling;
        message.place = group_migration::outward(&cx.store, message.place)?;
        if !cx.lives_alone() {
            message.buttons.iter_mut().for_each(|button| button.sign(&cx.config.cast.me));
        }
        let (person, stale) = (member.person, stale.unwrap_or(posted + PATIENCE));
        cx.act(Action::Send(Box::new(SendRequest {
            id,
            person,
            priority,
            message,
            export,
            sent_as,
            posted,
            stale,
            late,
            parts_sent,
            unconfirmed,
        })));
        Ok(id)
    }
}

pub fn enqueue(
    cx: &mut Ctx,
    member: MemberId,
    message: Outgoing,
    purpose: impl Purpose,
) -> Result<()> {
    QueuedMessage::new(cx, member, message, purpose)?.enqueue(cx).map(drop)
}

/// After a restart. False for one that is unasked: that may have arrived.
pub fn send_again(cx: &mut Ctx, id: SendId) -> Result<bool> {
    let queued = cx.store.get::<QueuedMessage>(id.0)?.filter(|it| !it.handling.is_unasked());
    queued.map_or(Ok(false), |queued| queued.hand_over(cx).map(|_| true))
}

pub fn withdraw_all(cx: &mut Ctx, person: PersonId) -> Result<()> {
    for queued in cx.store.all_about::<QueuedMessage>(person)? {
        cx.act(Action::Withdraw(queued.id));
        cx.store.shared().remove(&queued);
    }
    Ok(())
}

/// Their voice messages and stickers in this chat, which may be long in coming.
pub fn withdraw_all_but_text(cx: &mut Ctx, member: MemberId) -> Result<()> {
    for queued in cx.store.all_about::<QueuedMessage>(member.person)? {
        if queued.member == member && !queued.message.form.is_text() {
            cx.act(Action::Withdraw(queued.id));
        }
    }
    Ok(())
}

pub fn withdraw_openers(cx: &mut Ctx, platform: Platform) -> Result<()> {
    for queued in cx.store.all::<QueuedMessage>(())? {
        if queued.message.place.chat.platform() == platform
            && queued.handling.sent_as == SentAs::Opener
        {
            cx.act(Action::Withdraw(queued.id));
        }
    }
    Ok(())
}

pub fn parts_sent(cx: &mut Ctx, id: SendId, parts: usize, unconfirmed: u32) -> Result<()> {
    let Some(queued) = cx.store.get::<QueuedMessage>(id.0)? else { return Ok(()) };
    cx.store.shared().put(&QueuedMessage { parts_sent: parts, unconfirmed, ..queued })
}

/// `None` if its person has been erased since.
pub fn take(cx: &mut Ctx, id: SendId) -> Result<Option<QueuedMessage>> {
    Ok(cx.store.get::<QueuedMessage>(id.0)?.inspect(|queued| cx.store.shared().remove(queued)))
}
