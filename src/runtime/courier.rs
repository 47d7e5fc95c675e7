//! Carries one message to its platform, part by part, through whatever faults will pass.

use std::{borrow::Cow, collections::HashMap, pin::pin, sync::Arc, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tracing::warn;

use super::{clock, stream::Stream};
use crate::{
    chat::{Delivery, Media, Outgoing, Place, Platform, SentAs},
    mind::{Event, SendRequest},
    platform::{Adapter, Inbox, SendError, Unfetched},
};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const LONGEST_ASKED_PAUSE: Duration = Duration::from_secs(3600);
/// An attempt is stored as a possible copy once it has been out for this long. Were it stored
/// beforehand, two crashes could use up a message's attempts without anything being sent.
const ON_THE_WIRE_AFTER: Duration = Duration::from_millis(200);

pub type Couriers = Arc<HashMap<Platform, Arc<dyn Courier>>>;

/// An adapter, as the outbox and the workers use it.
pub trait Courier: Send + Sync {
    fn deliver<'a>(&'a self, errand: &'a Errand) -> BoxFuture<'a, Delivery>;

    fn fetch<'a>(&'a self, media: &'a Media) -> BoxFuture<'a, Result<Vec<u8>, Unfetched>>;

    fn show_status(&self, text: &str);

    fn typing(&self, place: Place) -> BoxFuture<'_, ()>;

    /// Never ends.
    fn keep_typing(&self, place: Place) -> BoxFuture<'_, ()>;
}

/// Neither token cuts off an attempt that is on the wire.
pub struct Errand {
    pub request: Box<SendRequest>,
    pub withdrawn: CancellationToken,
    pub stop: CancellationToken,
    pub stream: Stream,
}

impl<A: Adapter> Courier for A {
    fn deliver<'a>(&'a self, errand: &'a Errand) -> BoxFuture<'a, Delivery> {
        Box::pin(Sending::new(self, errand).all_parts())
    }

    fn fetch<'a>(&'a self, media: &'a Media) -> BoxFuture<'a, Result<Vec<u8>, Unfetched>> {
        Box::pin(Adapter::fetch(self, media))
    }

    fn show_status(&self, text: &str) {
        Adapter::show_status(self, text);
    }

    fn typing(&self, place: Place) -> BoxFuture<'_, ()> {
        Box::pin(Adapter::typing(self, place))
    }

    fn keep_typing(&self, place: Place) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            loop {
                tokio::join!(Adapter::typing(self, place), sleep(A::TYPING_SHOWS.mul_f32(0.9)));
            }
        })
    }
}

/// One message on its way.
struct Sending<'a, A: Adapter> {
    adapter: &'a A,
    errand: &'a Errand,
    message: Cow<'a, Outgoing>,
    parts: Vec<A::Part>,
    parts_sent: usize,
    /// The attempts at the next part that may have arrived.
    unconfirmed: u32,
}

impl<'a, A: Adapter> Sending<'a, A> {
    fn new(adapter: &'a A, errand: &'a Errand) -> Self {
        let SendRequest { ref message, parts_sent, unconfirmed, .. } = *errand.request;
        let (parts, message) = (adapter.parts(message), Cow::Borrowed(message));
        Self { adapter, errand, message, parts, parts_sent, unconfirmed }
    }

    async fn all_parts(mut self) -> Delivery {
        while self.parts_sent < self.parts.len() {
            let outcome = self.next_part().await;
            let arrived = matches!(outcome, Delivery::Sent | Delivery::Unknown);
            self.parts_sent += 1;
            if !arrived || self.parts_sent == self.parts.len() {
                return outcome;
            }
            self.set_unconfirmed(0).await;
            let _stopped = self.errand.stream.stored().await;
        }
        Delivery::Sent
    }

    async fn next_part(&mut self) -> Delivery {
        let (mut pause, mut usual_pause) = (None, FIRST_PAUSE);
        while !self.may_not_repeat() {
            let is_ready = self.wait_until_ready(pause).await;
            if let Some(outcome) = self.called_off() {
                return outcome;
            }
            pause = Some(usual_pause);
            usual_pause = (usual_pause * 2).min(LONGEST_PAUSE);
            if !is_ready {
                continue;
            }
            self.reword_if_late();
            let before = self.unconfirmed;
            let Err(error) = self.attempt().await else { return Delivery::Sent };
            warn!("a message to {}: {error}", self.message.place.chat);
            match error {
                SendError::Unreachable(_) => return Delivery::Unreachable,
                SendError::Refused(_) => return Delivery::Dropped,
                SendError::Unknown(_) if self.is_unasked() => return Delivery::Unknown,
                SendError::Unknown(_) => {
                    self.set_unconfirmed(before + 1).await;
                    // The last attempt must not be spent on an outage.
                    if self.may_not_repeat() && !self.adapter.is_up().await {
                        self.set_unconfirmed(before).await;
                    }
                }
                SendError::NotSent { retry_after, .. } => {
                    pause = retry_after.map(|asked| asked.min(LONGEST_ASKED_PAUSE)).or(pause);
                    if self.unconfirmed != before {
                        self.set_unconfirmed(before).await;
                    }
                }
            }
        }
        Delivery::Unknown
    }

    /// False if the wait is called off, or if a repeat would meet a platform that is down.
    async fn wait_until_ready(&self, pause: Option<Duration>) -> bool {
        let wait = async {
            if let Some(pause) = pause {
                sleep(pause).await;
            }
            if self.unconfirmed > 0 && !self.adapter.is_up().await {
                return false;
            }
            self.adapter.wait_for_turn(self.message.place.chat).await;
            true
        };
        tokio::select! {
            biased;
            () = self.errand.withdrawn.cancelled() => false,
            () = self.errand.stop.cancelled() => false,
            is_ready = wait => is_ready,
        }
    }

    fn called_off(&self) -> Option<Delivery> {
        let Errand { request, withdrawn, stop, .. } = self.errand;
        if withdrawn.is_cancelled() || request.stale <= clock::now() {
            return Some(Delivery::Dropped);
        }
        // The next start would take an unasked message as one that may have arrived.
        let at_a_stop = if self.is_unasked() { Delivery::Dropped } else { Delivery::Postponed };
        stop.is_cancelled().then_some(at_a_stop)
    }

    fn reword_if_late(&mut self) {
        if let Some(late) = &self.errand.request.late
            && self.parts_sent == 0
            && late.from <= clock::now()
        {
            self.message.to_mut().text.clone_from(&late.text);
            self.parts = self.adapter.parts(&self.message);
        }
    }

    async fn attempt(&mut self) -> Result<(), SendError> {
        let (errand, index) = (self.errand, self.parts_sent);
        let Some(part) = self.parts.get(index) else { return Ok(()) };
        let nonce = nonce(&errand.request, index);
        let mut send = pin!(match self.is_unasked() {
            true => self.adapter.send_unasked(&self.message, part, &nonce).left_future(),
            false => self.adapter.send(&self.message, part, &nonce).right_future(),
        });
        if let Ok(result) = timeout(ON_THE_WIRE_AFTER, &mut send).await {
            return result;
        }
        self.unconfirmed += 1;
        tokio::join!(send, errand.store_progress(index, self.unconfirmed)).0
    }

    async fn set_unconfirmed(&mut self, attempts: u32) {
        self.unconfirmed = attempts;
        self.errand.store_progress(self.parts_sent, attempts).await;
    }

    fn may_not_repeat(&self) -> bool {
        A::MOST_COPIES.is_some_and(|most| self.unconfirmed >= most)
    }

    fn is_unasked(&self) -> bool {
        matches!(self.errand.request.sent_as, SentAs::Opener | SentAs::Interjection)
    }
}

impl Errand {
    async fn store_progress(&self, parts_sent: usize, unconfirmed: u32) {
        let send = self.request.id;
        self.stream.report(Event::PartsSent { send, parts: parts_sent, unconfirmed }).await;
    }
}

/// The time keeps it apart from the nonces of another store, or of this one before a restore.
fn nonce(request: &SendRequest, part: usize) -> String {
    let name = format!("{} {} {part}", request.id.0, request.posted);
    blake3::hash(name.as_bytes()).to_hex()[..24].to_owned()
}
