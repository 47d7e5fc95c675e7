//! Carries one message to its platform, part by part, through whatever faults will pass.

use std::{sync::Arc, time::Duration};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;
use tracing::warn;

use super::{
    clock,
    gate::{Gate, Slot},
    long_jobs::LongJobs,
    stream::{Input, Stream},
    tasks,
};
use crate::{
    chat::{Delivery, Form, Outgoing, PersonaId, Recording, SentAs, Voicing},
    mind::{Event, SendRequest},
    platform::{Adapter, Part, SendError, Terms},
};

const PAUSES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(500))
    .with_max_delay(Duration::from_secs(30))
    .without_max_times();
const LONGEST_ASKED_PAUSE: Duration = Duration::from_secs(3600);
/// Until the bot is up and can store a confirmation. Otherwise one that fails at every start
/// would send a copy each time.
const LEFT_OVER_WAITS: Duration = Duration::from_secs(1);
/// An attempt is stored as a possible copy once it has been out for this long. Were it stored
/// beforehand, two crashes could use up a message's attempts without anything being sent.
const ON_THE_WIRE_AFTER: Duration = Duration::from_millis(200);

/// Text may get through where an upload does not.
const MOST_TRIES_BY_VOICE: u8 = 3;

/// What one character's messages to one platform share.
pub struct Route {
    pub sender: PersonaId,
    pub adapter: Arc<dyn Adapter>,
    /// A slot is held for one attempt, and never through a pause.
    pub attempts: Gate,
    pub long_jobs: Arc<LongJobs>,
    pub stream: Stream,
    pub stop: CancellationToken,
}

/// One message on its way. No token cuts off an attempt that is on the wire.
pub struct Sending {
    pub request: SendRequest,
    pub withdrawn: CancellationToken,
    pub give_way: CancellationToken,
    pub route: Arc<Route>,
    /// Goes in place of the pages that hold its words, for as long as the platform may take it.
    pub recording: Option<Arc<Recording>>,
    tries_by_voice: u8,
    /// From the last run, and not yet tried in this one.
    is_left_over: bool,
    parts: usize,
    pauses: ExponentialBackoff,
    paused_until: Option<Instant>,
    /// Held while the attachment has its export in it.
    export_slot: Option<Slot>,
}

impl Sending {
    pub fn new(request: SendRequest, route: Arc<Route>, is_left_over: bool) -> Box<Self> {
        let (withdrawn, give_way, parts, export_slot) = Default::default();
        Box::new(Self {
            request,
            withdrawn,
            give_way,
            route,
            recording: None,
            tries_by_voice: 0,
            is_left_over,
            parts,
            pauses: PAUSES.build(),
            paused_until: is_left_over.then(|| Instant::now() + LEFT_OVER_WAITS),
            export_slot,
        })
    }

    /// One from the last run goes as text: its speech was paid for once, and it is late already.
    pub fn is_to_be_spoken(&self) -> bool {
        matches!(self.request.message.form, Form::Voice | Form::Echo) && !self.is_left_over
    }

    pub fn report(&self, outcome: Voicing) {
        self.route.stream.report(Input::Event(Event::Voiced { send: self.request.id, outcome }));
    }

    pub async fn run(mut self: Box<Self>) {
        let route = self.route.clone();
        let outcome = tasks::caught("a send", self.all_parts(&*route.adapter)).await;
        self.release_export();
        let (chat, id) = (self.request.message.place.chat, self.request.id);
        route.stream.report(match outcome.unwrap_or(Some(Delivery::Dropped)) {
            Some(outcome) => Input::Delivered(chat, id, outcome),
            None => Input::GaveWay(self),
        });
    }

    /// `None` if it has given way.
    async fn all_parts(&mut self, adapter: &dyn Adapter) -> Option<Delivery> {
        self.parts = self.parts_on(adapter).len();
        while self.request.parts_sent < self.parts {
            let outcome = self.next_part(adapter).await?;
            let arrived = matches!(outcome, Delivery::Sent | Delivery::Unknown);
            self.request.parts_sent += match self.recording.take() {
                Some(_) => {
                    adapter.parts(&Outgoing { footer: None, ..self.request.message.clone() }).len()
                }
                None => 1,
            };
            if !arrived || self.request.parts_sent >= self.parts {
                return Some(outcome);
            }
            self.pauses = PAUSES.build();
            self.set_unconfirmed(0);
            let _stopped = self.route.stream.reported().await;
        }
        Some(Delivery::Sent)
    }

    /// They are numbered as for text, so that either form can go on where the other left off.
    fn parts_on(&self, adapter: &dyn Adapter) -> Vec<Part> {
        let (message, voice) = (&self.request.message, self.recording.clone().map(Part::Voice));
        match &message.form {
            Form::Sticker(id) => vec![Part::Sticker(id.clone())],
            Form::Echo => Vec::from_iter(voice),
            Form::Text | Form::Voice => {
                let pages = adapter.parts(message).into_iter().skip(voice.is_some().into());
                voice.into_iter().chain(pages).collect()
            }
        }
    }

    async fn next_part(&mut self, adapter: &dyn Adapter) -> Option<Delivery> {
        let may_repeat = |unconfirmed| adapter.most_copies().is_none_or(|most| unconfirmed < most);
        while may_repeat(self.request.unconfirmed) {
            let [withdrawn, stop, give_way] =
                [&self.withdrawn, &self.route.stop, &self.give_way].map(Clone::clone);
            let ready = tokio::select! {
                biased;
                () = withdrawn.cancelled() => Ok(None),
                () = stop.cancelled() => Ok(None),
                () = give_way.cancelled() => return None,
                ready = self.wait_for_slot(adapter) => ready,
            };
            let slot = match (self.called_off(), ready) {
                (Some(outcome), _) | (_, Err(outcome)) => return Some(outcome),
                (_, Ok(Some(slot))) => slot,
                (_, Ok(None)) => {
                    self.pause(None);
                    continue;
                }
            };
            let before = self.request.unconfirmed;
            let failure = self.attempt(adapter, slot).await.err();
            self.note_outage(failure.as_ref());
            let Some(error) = failure else { return Some(Delivery::Sent) };
            let was_voice = self.note_failure(&error);
            match error {
                // Only text shows whether the bot is shut out.
                SendError::Unreachable(_) | SendError::Refused(_) if self.is_extra() => {
                    return Some(Delivery::Dropped);
                }
                SendError::Unreachable(_) | SendError::Refused(_) if was_voice => {
                    self.set_unconfirmed(before);
                }
                SendError::Unreachable(_) => return Some(Delivery::Unreachable),
                SendError::Refused(_) => return Some(Delivery::Dropped),
                SendError::Unknown(_) if self.is_unasked() => return Some(Delivery::Unknown),
                SendError::Unknown(_) => {
                    self.set_unconfirmed(before + 1);
                    // The last attempt must not be spent on an outage.
                    if !may_repeat(before + 1) && !adapter.is_up().await {
                        self.set_unconfirmed(before);
                    }
                    if may_repeat(self.request.unconfirmed) {
                        self.pause(None);
                    }
                }
                SendError::NotSent { retry_after, .. } => {
                    self.pause(retry_after);
                    if self.request.unconfirmed != before {
                        self.set_unconfirmed(before);
                    }
                }
            }
        }
        Some(Delivery::Unknown)
    }

    /// Someone who has blocked the bot is no fault of the operator's.
    fn note_outage(&self, failure: Option<&SendError>) {
        let chat = self.request.message.place.chat;
        let fault = failure.filter(|it| !(chat.is_dm() && matches!(it, SendError::Unreachable(_))));
        self.route.stream.outages.note_send(chat, fault.map(|it| it.cause().to_owned()));
    }

    /// Returns whether it was a voice message that failed. The next attempt may then be text.
    fn note_failure(&mut self, error: &SendError) -> bool {
        let Outgoing { place, form, .. } = &self.request.message;
        if self.recording.is_none() {
            match form {
                Form::Sticker(id) => warn!("the sticker {id} to {}: {error}", place.chat),
                _ => warn!("a message to {}: {error}", place.chat),
            }
            return false;
        }
        warn!("a voice message to {}: {error}", place.chat);
        if matches!(error, SendError::Unreachable(_) | SendError::Refused(_)) {
            self.report(Voicing::Refused);
        }
        self.tries_by_voice += 1;
        if !matches!(error, SendError::NotSent { .. }) || self.tries_by_voice == MOST_TRIES_BY_VOICE
        {
            self.recording = None;
        }
        true
    }

    /// `None` if a repeat would meet a platform that is down.
    async fn wait_for_slot(&mut self, adapter: &dyn Adapter) -> Result<Option<Slot>, Delivery> {
        let SendRequest { priority, person, unconfirmed, ref export, ref mut message, .. } =
            self.request;
        if let Some(end) = self.paused_until {
            sleep_until(end).await;
            self.paused_until = None;
        }
        if self.is_left_over {
            self.route.stream.reported().await.map_err(|_| Delivery::Postponed)?;
            self.is_left_over = false;
        }
        if unconfirmed > 0 && !adapter.is_up().await {
            return Ok(None);
        }
        if let (Some(export), Some(file), None) =
            (export, &mut message.attachment, &self.export_slot)
        {
            let read = self.route.long_jobs.read_export(priority, person, export.clone()).await;
            let (content, slot) = read.ok_or(Delivery::Dropped)?;
            (file.content, self.export_slot) = (content, Some(slot));
        }
        adapter.wait_for_turn(message.place.chat).await;
        Ok(Some(self.route.attempts.enter(priority, person).await))
    }

    async fn attempt(&mut self, adapter: &dyn Adapter, _slot: Slot) -> Result<(), SendError> {
        if let Some(late) = &self.request.late
            && self.request.parts_sent == 0
            && late.from <= clock::now()
        {
            self.request.message.text.clone_from(&late.text);
        }
        let terms = Terms {
            nonce: nonce(&self.route.sender, &self.request),
            is_unasked: self.is_unasked(),
        };
        let message = &self.request.message;
        let parts = self.parts_on(adapter);
        self.parts = parts.len();
        let Some(part) = parts.get(self.request.parts_sent) else { return Ok(()) };
        let mut send = adapter.send(message, part, &terms);
        if let Ok(result) = timeout(ON_THE_WIRE_AFTER, &mut send).await {
            return result;
        }
        self.request.unconfirmed += 1;
        self.store_progress();
        send.await
    }

    fn called_off(&self) -> Option<Delivery> {
        if self.withdrawn.is_cancelled() || self.request.stale <= clock::now() {
            return Some(Delivery::Dropped);
        }
        // The next start would take an unasked message as one that may have arrived.
        let at_a_stop = if self.is_unasked() { Delivery::Dropped } else { Delivery::Postponed };
        self.route.stop.is_cancelled().then_some(at_a_stop)
    }

    fn pause(&mut self, asked: Option<Duration>) {
        let pause = asked.map(|asked| asked.min(LONGEST_ASKED_PAUSE)).or(self.pauses.next());
        self.paused_until = pause.map(|pause| Instant::now() + pause);
        self.release_export();
    }

    /// Others' exports must not wait for this chat. It is read again for the next attempt.
    fn release_export(&mut self) {
        if let (Some(_slot), Some(file)) =
            (self.export_slot.take(), &mut self.request.message.attachment)
        {
            file.content = String::new();
        }
    }

    fn set_unconfirmed(&mut self, attempts: u32) {
        self.request.unconfirmed = attempts;
        self.store_progress();
    }

    fn store_progress(&self) {
        let SendRequest { id: send, parts_sent: parts, unconfirmed, .. } = self.request;
        self.route.stream.report(Input::Event(Event::PartsSent { send, parts, unconfirmed }));
    }

    fn is_extra(&self) -> bool {
        matches!(self.request.message.form, Form::Echo | Form::Sticker(_))
    }

    fn is_unasked(&self) -> bool {
        matches!(self.request.sent_as, SentAs::Opener | SentAs::Interjection)
    }
}

/// The sender and the time keep it apart from the nonces of another store, or of this one before
/// a restore.
fn nonce(sender: &PersonaId, request: &SendRequest) -> String {
    let name = format!("{} {} {} {sender}", request.id.0, request.posted, request.parts_sent);
    blake3::hash(name.trim_end().as_bytes()).to_hex()[..24].to_owned()
}
