//! Feeds the inbox in order: in each chat, what was missed comes before what is live.

use futures::{StreamExt, stream::FuturesUnordered};
use serenity::all::{ChannelId, Reaction};
use tokio::{
    sync::mpsc,
    task::JoinHandle,
    time::{Instant, sleep_until},
};
use tracing::warn;

use super::{
    backlog::Backlog,
    directory::Thread,
    failure::Failure,
    handover::{Change, Handover},
    history::{self, Missed},
    ids, incoming,
    intent::ContentIntent,
    interactions::Invocation,
    merge::Histories,
    rest::Rest,
    servers::News,
    session::{Session, Source},
    wire::{Deletion, Posted},
};
use crate::{
    chat::{Bookmark, ChatId, Incoming, Platform},
    platform::{Closed, Inbox},
};

const READS_AT_ONCE: usize = 4;
/// Someone who is writing does not wait for the slow reads of other chats.
const URGENT_READS_AT_ONCE: usize = 2 * READS_AT_ONCE;

/// What the gateway hands over.
pub enum Arrival {
    /// Nothing that happened before it will be replayed.
    NewSession(Session),
    Disconnected,
    /// Comes after all that was replayed.
    Resumed,
    Server(News),
    Thread(Thread),
    Message(Box<Posted>),
    Update(Box<Posted>),
    Deletion(Deletion),
    Reaction(Box<Reaction>),
    /// Finishes once the interaction has been deferred.
    Interaction(JoinHandle<Option<Invocation>>),
}

/// What the mind has been told, and whether that can change.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Disconnected,
    CatchingUp,
    CaughtUp,
}

struct Intake<'a> {
    rest: &'a Rest,
    handover: Handover<'a>,
    backlog: Backlog<Change>,
    histories: Histories,
    standing: Standing,
}

pub async fn run(
    rest: &Rest,
    intent: &ContentIntent,
    inbox: &dyn Inbox,
    bookmarks: Vec<Bookmark>,
    mut arrivals: mpsc::Receiver<Arrival>,
) -> Result<(), Closed> {
    let handover = Handover::new(rest, intent, inbox, bookmarks);
    let mut intake = Intake {
        rest,
        handover,
        backlog: Backlog::default(),
        histories: Histories::default(),
        standing: Standing::Disconnected,
    };
    let mut reads = FuturesUnordered::new();
    loop {
        let may_read = intake.until_a_read_may_begin(reads.len());
        let overdue = intake.histories.overdue();
        tokio::select! {
            biased;
            Some((chat, missed)) = reads.next() => intake.catch_up(chat, missed).await?,
            () = may_read => {
                if let Some(from) = intake.backlog.next(Instant::now()) {
                    let me = intake.handover.session.me;
                    reads.push(async move { (from.chat, history::since(rest, me, &from).await) });
                }
            }
            arrival = arrivals.recv() => {
                let arrival = arrival.ok_or(Closed)?;
                // A read that began before the session may end before the gap does.
                if let Arrival::NewSession(_) = arrival {
                    reads.clear();
                }
                intake.take(arrival).await?;
            }
            chat = overdue => intake.merge(chat).await?,
        }
        if intake.standing == Standing::CatchingUp && intake.backlog.is_read(Instant::now()) {
            intake.stand(Standing::CaughtUp).await?;
        }
    }
}

impl Intake<'_> {
    /// A read that nobody waits for gets only what other calls leave of the rate limit.
    async fn until_a_read_may_begin(&self, under_way: usize) {
        // What was missed cannot be judged before the session has described its servers.
        if let Some(until) =
            self.backlog.rests_until().max(self.handover.session.servers.awaited_until())
        {
            sleep_until(until).await;
        }
        match self.backlog.next_is_urgent() {
            Some(true) if under_way < URGENT_READS_AT_ONCE => {}
            Some(false) if under_way < READS_AT_ONCE => self.rest.limits.until_none_waits().await,
            _ => std::future::pending().await,
        }
    }

    async fn take(&mut self, arrival: Arrival) -> Result<(), Closed> {
        match arrival {
            Arrival::NewSession(session) => {
                self.histories = Histories::default();
                self.backlog.begin(self.handover.begin(session));
                self.stand(Standing::CatchingUp).await
            }
            Arrival::Disconnected => self.stand(Standing::Disconnected).await,
            Arrival::Resumed => self.stand(Standing::CatchingUp).await,
            Arrival::Server(news) => {
                self.handover.session.servers.learn(news);
                Ok(())
            }
            Arrival::Thread(thread) => {
                self.handover.directory.note(thread);
                Ok(())
            }
            Arrival::Message(posted) if incoming::is_from_a_person(&posted) => {
                let (chat, channel) = (incoming::chat(&posted), posted.channel_id);
                self.live(chat, channel, Change::Written(posted, Source::Gateway)).await
            }
            Arrival::Update(posted) if incoming::is_edited(&posted) => {
                let (chat, channel) = (incoming::chat(&posted), posted.channel_id);
                self.live(chat, channel, Change::Edited(posted, Source::Gateway)).await
            }
            Arrival::Message(_) | Arrival::Update(_) => Ok(()),
            Arrival::Deletion(Deletion { guild_id, channel_id, ids }) => {
                let deleted = Change::Deleted(ids.into_iter().map(ids::message).collect());
                match self.handover.directory.chat_in(guild_id, channel_id).await {
                    Some(chat) => self.live(chat, channel_id, deleted).await,
                    None => Ok(()),
                }
            }
            Arrival::Reaction(reaction) => self.handover.reaction(&reaction).await,
            Arrival::Interaction(deferred) => match deferred.await {
                Ok(Some(it)) => {
                    self.live(it.message.place.chat, it.channel, Change::Invoked(it.into())).await
                }
                _ => Ok(()),
            },
        }
    }

    async fn live(&mut self, chat: ChatId, channel: ChannelId, it: Change) -> Result<(), Closed> {
        if let ChatId::Dm(person) = chat {
            self.rest.dm_channels.note(person, channel);
        }
        let admitted = self.backlog.admit(chat, it, Instant::now());
        if admitted.is_empty() {
            self.merge_if_told(chat).await
        } else {
            self.handover.put(chat, admitted).await
        }
    }

    async fn catch_up(
        &mut self,
        chat: ChatId,
        read: Result<Missed, Failure>,
    ) -> Result<(), Closed> {
        if let Err(failure) = &read {
            warn!("could not read what was missed in {chat}: {}", failure.error.cause());
        }
        match read {
            Err(failure) if failure.is_passing() => {
                let held = self.backlog.failed(chat, failure.error.retry_after(), Instant::now());
                self.handover.put(chat, held).await
            }
            read => {
                self.histories.add(chat, read.unwrap_or_default());
                self.merge_if_told(chat).await
            }
        }
    }

    async fn merge_if_told(&mut self, chat: ChatId) -> Result<(), Closed> {
        let is_told =
            self.histories.is_told(chat, self.backlog.held(chat), self.handover.session.began);
        if is_told { self.merge(chat).await } else { Ok(()) }
    }

    async fn merge(&mut self, chat: ChatId) -> Result<(), Closed> {
        let (held, began) = (self.backlog.close(chat), self.handover.session.began);
        let changes = self.histories.merge(chat, held, began);
        self.handover.put(chat, changes).await
    }

    async fn stand(&mut self, standing: Standing) -> Result<(), Closed> {
        let news = match (std::mem::replace(&mut self.standing, standing), standing) {
            (_, Standing::CaughtUp) => Incoming::CaughtUp(Platform::Discord),
            (Standing::CaughtUp, _) => Incoming::FellBehind(Platform::Discord),
            _ => return Ok(()),
        };
        self.handover.inbox.put(news).await
    }
}
