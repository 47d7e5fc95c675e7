//! The one stream into the actor. Results go first; what is new is bounded, and takes turns by chat.

use std::{
    sync::{Arc, mpsc},
    time::Duration,
};

use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot, watch};

use super::{delivery::Sending, fair_queue::FairQueue, outages::Outages};
use crate::{
    chat::{ChatId, Delivery, Incoming, Platform, Time},
    config::Config,
    memory::Scope,
    mind::{Action, CallId, Event, Mind, Relayed, SendId, admin::AdminRequest},
    platform::{Closed, Inbox},
    runtime::Services,
    store::{self, Store},
};

/// For what is new. Results are bounded by the work that is under way.
const CAPACITY: usize = 1024;

pub enum Input {
    Event(Event),
    Ended(Job, Option<Event>),
    Delivered(ChatId, SendId, Delivery),
    /// It has made way for something more urgent in its chat.
    GaveWay(Box<Sending>),
    /// Its speech is ready, or will not be.
    Recorded(Box<Sending>),
    Reload(Arc<Config>, Services),
    Step(Step),
    /// Only wakes the actor.
    Nudge,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Job {
    Call(CallId),
    Survey(Scope),
}

/// Returns its actions, and the way to answer once it is committed.
pub type Step =
    Box<dyn FnOnce(&mut Mind, &mut Store, Time) -> store::Result<(Vec<Action>, Answer)> + Send>;
pub type Answer = Box<dyn FnOnce() + Send>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Result,
    New,
}

/// Where an input joins the queue.
enum Position {
    Result,
    /// In order with all else that concerns these chats. A person counts as their DM.
    InTurn(Vec<ChatId>),
    Last,
    /// In order with every relay, and otherwise as soon as can be.
    AmongRelays,
}

type Waiting = (Input, Room);

/// What an input takes up while it waits.
enum Room {
    None,
    New { _place: OwnedSemaphorePermit },
    Relay { _counted: Counted },
}

struct Counted(watch::Sender<usize>);

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}

#[derive(Clone)]
pub struct Stream {
    inputs: mpsc::Sender<(Position, Waiting)>,
    room: Arc<Semaphore>,
    /// How many relays wait.
    relays: watch::Sender<usize>,
    pub outages: Outages,
}

impl Stream {
    pub fn new() -> (Self, Inputs) {
        let ((inputs, arrivals), room) = (mpsc::channel(), Arc::new(Semaphore::new(CAPACITY)));
        let stream = Self { inputs, room, relays: <_>::default(), outages: <_>::default() };
        (stream, Inputs { arrivals, waiting: FairQueue::default() })
    }

    /// If the actor has stopped, the stored record of the work brings it back at the next start.
    pub fn report(&self, input: Input) {
        let _stopped = self.inputs.send((Position::Result, (input, Room::None)));
    }

    /// From another actor, which must not wait. Whoever feeds that one waits in its place.
    pub fn relay(&self, news: Relayed) {
        let position = match &news {
            Relayed::Incoming(incoming) => position_of(incoming),
            Relayed::Spoke(spoken) => Position::InTurn(vec![spoken.place.chat]),
            _ => Position::AmongRelays,
        };
        self.relays.send_modify(|count| *count += 1);
        let room = Room::Relay { _counted: Counted(self.relays.clone()) };
        let _stopped = self.inputs.send((position, (Input::Event(Event::Relayed(news)), room)));
    }

    pub async fn room_for_relays(&self) {
        let mut relays = self.relays.subscribe();
        let _never_closed = relays.wait_for(|&count| count < CAPACITY).await;
    }

    /// Returns once everything reported so far is on disk.
    pub async fn reported(&self) -> Result<(), Closed> {
        self.with_store(|_| Ok(())).await
    }

    /// Has the actor do something quick with its store. An error stops the actor.
    pub async fn with_store<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Store) -> store::Result<T> + Send + 'static,
    ) -> Result<T, Closed> {
        self.step(Position::Result, |_, store, _| Ok((work(store)?, Vec::new()))).await
    }

    /// `None` if it failed, for a reason that is in the log.
    pub async fn request<T: Send + 'static>(
        &self,
        request: impl AdminRequest<T>,
    ) -> Result<Option<T>, Closed> {
        let position = Position::InTurn(Vec::new());
        self.step(position, |mind, store, now| mind.carry_out(store, now, request)).await
    }

    pub fn backlog(&self) -> usize {
        CAPACITY - self.room.available_permits() + *self.relays.borrow()
    }

    async fn step<T: Send + 'static>(
        &self,
        position: Position,
        work: impl FnOnce(&mut Mind, &mut Store, Time) -> store::Result<(T, Vec<Action>)>
        + Send
        + 'static,
    ) -> Result<T, Closed> {
        let (sender, receiver) = oneshot::channel();
        let step: Step = Box::new(move |mind, store, now| {
            let (answer, actions) = work(mind, store, now)?;
            Ok((actions, Box::new(move || drop(sender.send(answer)))))
        });
        self.send(position, Input::Step(step)).await?;
        receiver.await.map_err(|_| Closed)
    }

    async fn send(&self, position: Position, input: Input) -> Result<(), Closed> {
        let room = match position {
            Position::Result => None,
            _ => self.room.clone().acquire_owned().await.ok(),
        };
        let room = room.map_or(Room::None, |_place| Room::New { _place });
        self.inputs.send((position, (input, room))).map_err(|_| Closed)
    }
}

#[async_trait::async_trait]
impl Inbox for Stream {
    async fn put(&self, incoming: Incoming) -> Result<(), Closed> {
        self.send(position_of(&incoming), Input::Event(Event::Incoming(incoming))).await
    }

    fn set_outage(&self, platform: Platform, cause: Option<String>) {
        self.outages.note_connection(platform, cause);
    }

    async fn stored(&self) -> Result<(), Closed> {
        self.step(Position::Last, |_, _, _| Ok(((), Vec::new()))).await
    }
}

fn position_of(incoming: &Incoming) -> Position {
    Position::InTurn(match *incoming {
        Incoming::Message(ref it) => vec![it.place.chat, ChatId::Dm(it.from.id)],
        Incoming::Reaction { from, chat, .. } => vec![chat, ChatId::Dm(from)],
        Incoming::Edited { chat, .. } | Incoming::Deleted { chat, .. } => vec![chat],
        Incoming::Blocked(person) | Incoming::DmOpened { person, .. } => vec![ChatId::Dm(person)],
        Incoming::GroupMoved { from, to } => vec![ChatId::Group(from), ChatId::Group(to)],
        Incoming::FellBehind(_) | Incoming::CaughtUp(_) => return Position::Last,
    })
}

/// The actor's end.
pub struct Inputs {
    arrivals: mpsc::Receiver<(Position, Waiting)>,
    waiting: FairQueue<Rank, ChatId, Waiting>,
}

impl Inputs {
    /// Blocks until there is an input, or for this long. Returns whether there is one.
    pub fn wait(&mut self, patience: Duration) -> bool {
        if self.waiting.is_empty()
            && let Ok(arrival) = self.arrivals.recv_timeout(patience)
        {
            self.queue(arrival);
        }
        !self.waiting.is_empty()
    }

    pub fn pop(&mut self) -> Option<Input> {
        while let Ok(arrival) = self.arrivals.try_recv() {
            self.queue(arrival);
        }
        self.waiting.pop().map(|(input, _room)| input)
    }

    fn queue(&mut self, (position, input): (Position, Waiting)) {
        match position {
            Position::Result => self.waiting.push(Rank::Result, &[], input),
            Position::InTurn(chats) => self.waiting.push(Rank::New, &chats, input),
            Position::Last => self.waiting.push_last(Rank::New, input),
            Position::AmongRelays => {
                let has_earlier = self.waiting.iter().any(|it| matches!(it.1, Room::Relay { .. }));
                match has_earlier {
                    true => self.waiting.push_barrier(Rank::New, input),
                    false => self.waiting.push(Rank::Result, &[], input),
                }
            }
        }
    }
}
