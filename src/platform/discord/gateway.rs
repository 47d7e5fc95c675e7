//! The gateway session: heartbeats, resuming, the custom status, and events in their order.
//!
//! serenity's own runner does not serve here. It hands each event to a task of its own, which
//! loses their order; it abandons the session after a missed heartbeat, which loses events;
//! and it reconnects without a growing pause, which can cost the token.

use std::{sync::Arc, time::Duration};

use backon::BackoffBuilder;
use governor::{DefaultDirectRateLimiter, RateLimiter};
use serde_json::{Value, json};
use serenity::{
    all::{ActivityData, Event, GatewayEvent, GatewayIntents, Ready},
    constants::Opcode,
};
use tokio::{
    sync::{mpsc, watch},
    time::{Instant, sleep, sleep_until},
};
use tracing::{info, warn};

use super::{
    failure::{Failure, TOKEN_REJECTED},
    intake::Arrival,
    interactions,
    rest::Rest,
    socket::{Ended, Frame, Payload, Socket},
};
use crate::{
    chat::Platform,
    platform::{Fatal, Inbox, Opening, backoff::BACKOFF, pace::quota, text::shortened},
};

/// Only a connection that lasted this long shows that the trouble is over.
const STEADY_AFTER: Duration = Duration::from_secs(60);
/// Discord takes five changes of status in 20 s.
const BETWEEN_STATUSES: Duration = Duration::from_secs(5);
const LONGEST_STATUS: usize = 128;
/// After this many resumes in a row come to nothing, the session is given up.
const RESUMES_TRIED: u32 = 3;

const INTENTS: GatewayIntents = GatewayIntents::GUILDS
    .union(GatewayIntents::GUILD_MESSAGES)
    .union(GatewayIntents::GUILD_MESSAGE_REACTIONS)
    .union(GatewayIntents::DIRECT_MESSAGES)
    .union(GatewayIntents::DIRECT_MESSAGE_REACTIONS);

/// Message Content is privileged: Discord closes the connection if it has not been granted.
pub fn intents(opening: &Opening) -> GatewayIntents {
    if opening.overhear { INTENTS | GatewayIntents::MESSAGE_CONTENT } else { INTENTS }
}

pub struct Gateway {
    rest: Arc<Rest>,
    intents: GatewayIntents,
    status: watch::Receiver<String>,
    arrivals: mpsc::Sender<Arrival>,
    /// Discord resets the token after 1,000 new sessions in a day; this allows 730.
    new_sessions: DefaultDirectRateLimiter,
    session: Option<Session>,
    socket: Option<Socket>,
}

struct Session {
    id: String,
    sequence: u64,
    resume_url: Option<String>,
    resumes_tried: u32,
}

impl Gateway {
    pub fn new(
        rest: Arc<Rest>,
        intents: GatewayIntents,
        status: watch::Receiver<String>,
        arrivals: mpsc::Sender<Arrival>,
    ) -> Self {
        let new_sessions = RateLimiter::direct(quota(Duration::from_secs(120), 10));
        Self { rest, intents, status, arrivals, new_sessions, session: None, socket: None }
    }

    pub async fn run(&mut self, inbox: &dyn Inbox) -> Fatal {
        let mut pauses = BACKOFF.build();
        loop {
            let began = Instant::now();
            let Err(cause) = self.connect_and_listen(inbox).await;
            self.socket = None;
            match cause {
                Ended::Fatal(fatal) => return fatal,
                Ended::SessionLost => self.session = None,
                Ended::Dropped(_) => {}
            }
            self.hand_over(Arrival::Disconnected).await;
            if began.elapsed() > STEADY_AFTER {
                pauses = BACKOFF.build();
            }
            let pause = pauses.next().unwrap_or_default();
            warn!("no connection to Discord: {cause}; trying again in {pause:.1?}");
            inbox.set_outage(Platform::Discord, Some(cause.to_string()));
            sleep(pause).await;
        }
    }

    pub async fn sign_off(self) {
        if let Some(socket) = self.socket {
            socket.close().await;
        }
    }

    async fn connect_and_listen(
        &mut self,
        inbox: &dyn Inbox,
    ) -> Result<std::convert::Infallible, Ended> {
        let interval = self.connect().await?;
        let mut next_beat = Instant::now() + interval.mul_f64(rand::random());
        let mut next_status = Instant::now();
        let (mut awaits_ack, mut is_ready) = (false, false);
        loop {
            let socket = self.socket.as_mut().ok_or_else(|| Ended::dropped("closed"))?;
            let status = &mut self.status;
            let status_changed = async move {
                sleep_until(next_status).await;
                status.changed().await
            };
            // What has arrived goes first: an acknowledgement may be waiting behind a slow event.
            tokio::select! {
                biased;
                frame = socket.receive(), if awaits_ack || Instant::now() < next_beat => {
                    let Some(event) = self.take(frame?).await else { continue };
                    match event {
                        GatewayEvent::Dispatch(_, event) => {
                            if matches!(event, Event::Ready(_) | Event::Resumed(_)) {
                                is_ready = true;
                                inbox.set_outage(Platform::Discord, None);
                            }
                            self.dispatch(event).await;
                        }
                        GatewayEvent::HeartbeatAck => awaits_ack = false,
                        GatewayEvent::Heartbeat(..) => self.beat().await?,
                        GatewayEvent::InvalidateSession(false) => return Err(Ended::SessionLost),
                        GatewayEvent::Reconnect | GatewayEvent::InvalidateSession(true) => {
                            return Err(Ended::dropped("it asked for a new connection"));
                        }
                        _ => {}
                    }
                }
                () = sleep_until(next_beat) => {
                    if awaits_ack {
                        return Err(Ended::dropped("a heartbeat went unanswered"));
                    }
                    self.beat().await?;
                    (awaits_ack, next_beat) = (true, Instant::now() + interval);
                }
                Ok(()) = status_changed, if is_ready => {
                    let presence = self.presence();
                    self.send(Opcode::PresenceUpdate, presence).await?;
                    next_status = Instant::now() + BETWEEN_STATUSES;
                }
            }
        }
    }

    /// Asks for the old session or a new one, and returns the interval between heartbeats.
    async fn connect(&mut self) -> Result<Duration, Ended> {
        self.session.take_if(|session| session.resumes_tried >= RESUMES_TRIED);
        // Taken, so that an address that fails is not tried again.
        let resume_url = self.session.as_mut().and_then(|session| session.resume_url.take());
        let url = match &resume_url {
            Some(url) => url.clone(),
            None => self.rest.gateway_url().await?,
        };
        let (op, greeting) = self.greeting().await;
        let socket = self.socket.insert(Socket::open(&self.rest.client, &url).await?);
        socket.send(op, greeting).await?;
        if let Some(session) = &mut self.session {
            session.resume_url = resume_url;
            session.resumes_tried += 1;
        }
        Ok(socket.between_heartbeats)
    }

    async fn greeting(&mut self) -> (Opcode, Value) {
        if let Some(Session { id, sequence, .. }) = &self.session {
            let resume =
                json!({"token": self.rest.token.expose(), "session_id": id, "seq": sequence});
            return (Opcode::Resume, resume);
        }
        self.new_sessions.until_ready().await;
        let presence = self.presence();
        let identify = json!({
            "token": self.rest.token.expose(),
            "intents": self.intents,
            "properties": {"os": std::env::consts::OS, "browser": "betimes", "device": "betimes"},
            "presence": presence,
        });
        (Opcode::Identify, identify)
    }

    /// Hands over what is for the intake, and returns any other event.
    async fn take(&mut self, frame: Frame) -> Option<GatewayEvent> {
        if let (Some(session), Some(sequence)) = (&mut self.session, frame.sequence) {
            session.sequence = sequence;
        }
        match frame.payload? {
            Payload::ForIntake(arrival) => self.hand_over(arrival).await,
            Payload::ForGateway(event) => return Some(*event),
        }
        None
    }

    async fn dispatch(&mut self, event: Event) {
        let arrival = match event {
            Event::Ready(event) => self.begin_session(event.ready),
            Event::Resumed(_) => self.resume_session(),
            // Deferred apart from the intake, which may be behind by more than the 3 s allowed.
            Event::InteractionCreate(event) => Arrival::Interaction(tokio::spawn(
                interactions::defer(self.rest.clone(), event.interaction),
            )),
            _ => return,
        };
        self.hand_over(arrival).await;
    }

    async fn hand_over(&mut self, arrival: Arrival) {
        // The intake goes away only together with the gateway.
        let _ = self.arrivals.send(arrival).await;
    }

    fn begin_session(&mut self, ready: Ready) -> Arrival {
        info!("connected to Discord as {}", ready.user.name);
        self.rest.note_application_id(ready.application.id);
        // With `api_url` set, the gateway's address comes only from there.
        let resume_url = self.rest.api_url.is_none().then_some(ready.resume_gateway_url);
        self.session =
            Some(Session { id: ready.session_id, sequence: 1, resume_url, resumes_tried: 0 });
        Arrival::NewSession { me: ready.user.id }
    }

    fn resume_session(&mut self) -> Arrival {
        info!("resumed the session with Discord");
        if let Some(session) = &mut self.session {
            session.resumes_tried = 0;
        }
        // The last change may have gone down with the old connection.
        self.status.mark_changed();
        Arrival::Resumed
    }

    fn presence(&mut self) -> Value {
        let status = shortened(&self.status.borrow_and_update(), LONGEST_STATUS);
        let activities = Vec::from_iter((!status.is_empty()).then(|| ActivityData::custom(status)));
        json!({"since": null, "activities": activities, "status": "online", "afk": false})
    }

    async fn beat(&mut self) -> Result<(), Ended> {
        let sequence = self.session.as_ref().map(|session| session.sequence);
        self.send(Opcode::Heartbeat, json!(sequence)).await
    }

    async fn send(&mut self, op: Opcode, data: Value) -> Result<(), Ended> {
        self.socket.as_mut().ok_or_else(|| Ended::dropped("closed"))?.send(op, data).await
    }
}

impl From<Failure> for Ended {
    fn from(failure: Failure) -> Self {
        if failure.is_unauthorized {
            return Self::Fatal(Fatal(TOKEN_REJECTED.to_owned()));
        }
        Self::dropped(failure.error.cause())
    }
}
