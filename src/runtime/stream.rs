//! The one bounded stream into the actor.

use std::{collections::BTreeMap, os::unix::net::UnixStream, sync::Arc};

use tokio::sync::{mpsc, oneshot, watch};

use crate::{
    chat::{Incoming, Platform, Time},
    config::Config,
    mind::{Action, Event, Mind, admin_requests::AdminRequest},
    model::Model,
    platform::{Closed, Inbox},
    store::{self, Store},
};

const CAPACITY: usize = 1024;

#[expect(clippy::large_enum_variant, reason = "nearly every input is an event")]
pub enum Input {
    Event(Event),
    /// Answered once everything before it is on disk.
    Barrier(oneshot::Sender<()>),
    Reload(Arc<Config>, Option<Model>),
    Export(UnixStream),
    AdminRequest(Obey),
}

/// Carries out an order, and returns its actions and the way to answer once it is committed.
pub type Obey =
    Box<dyn FnOnce(&mut Mind, &mut Store, Time) -> store::Result<(Vec<Action>, Answer)> + Send>;
pub type Answer = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub struct Stream {
    inputs: mpsc::Sender<Input>,
    outages: watch::Sender<BTreeMap<Platform, String>>,
}

impl Stream {
    pub fn new() -> (Self, mpsc::Receiver<Input>) {
        let (sender, receiver) = mpsc::channel(CAPACITY);
        (Self { inputs: sender, outages: watch::Sender::default() }, receiver)
    }

    pub async fn send(&self, input: Input) -> Result<(), Closed> {
        self.inputs.send(input).await.map_err(|_| Closed)
    }

    pub async fn order<O: AdminRequest>(&self, order: O) -> Result<O::Answer, Closed> {
        let (sender, receiver) = oneshot::channel();
        let obey: Obey = Box::new(move |mind, store, now| {
            let (answer, actions) = mind.obey(store, now, order)?;
            Ok((actions, Box::new(move || drop(answer.map(|answer| sender.send(answer))))))
        });
        self.send(Input::AdminRequest(obey)).await?;
        receiver.await.map_err(|_| Closed)
    }

    pub fn backlog(&self) -> usize {
        CAPACITY - self.inputs.capacity()
    }

    /// The platforms that cannot be reached, each with the cause.
    pub fn outages(&self) -> BTreeMap<Platform, String> {
        self.outages.borrow().clone()
    }

    /// If the actor has stopped, the stored record of the work brings it back at the next start.
    pub async fn report(&self, event: Event) {
        let _stopped = self.send(Input::Event(event)).await;
    }
}

impl Inbox for Stream {
    async fn put(&self, incoming: Incoming) -> Result<(), Closed> {
        self.send(Input::Event(Event::Incoming(incoming))).await
    }

    fn set_outage(&self, platform: Platform, cause: Option<String>) {
        self.outages.send_modify(|outages| {
            outages.remove(&platform);
            outages.extend(cause.map(|cause| (platform, cause)));
        });
    }

    async fn stored(&self) -> Result<(), Closed> {
        let (sender, receiver) = oneshot::channel();
        self.send(Input::Barrier(sender)).await?;
        receiver.await.map_err(|_| Closed)
    }
}
