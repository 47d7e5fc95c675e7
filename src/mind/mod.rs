//! Every decision. The mind does no I/O: it gets the time, an event and the store, and
//! returns actions. The same inputs give the same outputs.

pub mod admin_requests;
mod admission;
mod alarm;
pub mod awareness;
pub mod backfill;
mod bookmarks;
mod budget;
mod calls;
mod clock;
mod commands;
mod contact;
mod conversation;
mod cx;
mod day;
mod decisions;
mod deferred;
mod event;
mod groups;
mod intake;
pub mod journal;
mod letters;
mod loops;
mod matters;
pub mod memory_edits;
mod moves;
mod notices;
mod opinion;
mod outreach;
mod prompt;
mod provider;
mod remembering;
mod reminders;
mod safety;
mod usage;
pub mod views;
mod voice;
mod world;

use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub use bookmarks::bookmarks;
pub use clock::Timeline;
pub use commands::menu;
pub use contact::MemberId;
pub use event::{
    Action, CallId, Event, ExportFile, LateWording, Priority, Request, Scan, SendId, SendRequest,
};
pub use remembering::{extraction, recall::Recall};

use crate::{
    chat::{Platform, Time, Zone},
    config::Config,
    store::{Result, Store},
};
use cx::Ctx;
use day::Day;
use groups::Rooms;
use outreach::backlog::Backlogs;

pub struct Mind {
    config: Arc<Config>,
    dice: ChaCha8Rng,
    assumed_zone: Option<Zone>,
    /// Every step reads it, so it is kept at hand between them.
    day: Option<Day>,
    rooms: Rooms,
    backlogs: Backlogs,
}

impl Mind {
    pub fn new(config: Arc<Config>, seed: u64) -> Self {
        Self {
            config,
            dice: ChaCha8Rng::seed_from_u64(seed),
            assumed_zone: None,
            day: None,
            rooms: Rooms::default(),
            backlogs: Backlogs::default(),
        }
    }

    /// Only at a terminal is the person known to be where the host is.
    pub fn assuming_zone(self, zone: Zone) -> Self {
        Self { assumed_zone: Some(zone), ..self }
    }

    /// On these it writes first to nobody until they have caught up.
    pub fn behind_on(self, platforms: impl IntoIterator<Item = Platform>) -> Self {
        Self { backlogs: Backlogs::on(platforms), ..self }
    }

    pub fn config(&self) -> &Arc<Config> {
        &self.config
    }

    /// As with [`Mind::handle`], the answer and the actions wait for the commit.
    pub fn obey<O: admin_requests::AdminRequest>(
        &mut self,
        store: &mut Store,
        now: Time,
        order: O,
    ) -> Result<(O::Answer, Vec<Action>)> {
        let mut cx = Ctx::begin(self, store, now)?;
        clock::follow(&mut cx)?;
        Ok((order.carry_out(&mut cx)?, cx.finish()?))
    }

    /// Nothing that shows outside may be done about the actions until the store is committed.
    pub fn handle(&mut self, store: &mut Store, now: Time, event: Event) -> Result<Vec<Action>> {
        if let Event::Reconfigured(config) = &event {
            self.config = Arc::clone(config);
        }
        let mut cx = Ctx::begin(self, store, now)?;
        clock::follow(&mut cx)?;
        day::catch_up(&mut cx)?;
        dispatch(&mut cx, event)?;
        cx.finish()
    }
}

fn dispatch(cx: &mut Ctx, event: Event) -> Result<()> {
    match event {
        Event::Started => {
            letters::resume(cx)?;
            provider::trust_again(cx);
            calls::resume(cx)?;
            deferred::resume(cx)?;
            follow_settings(cx)
        }
        Event::Reconfigured(_) => {
            provider::trust_again(cx);
            follow_settings(cx)
        }
        Event::Incoming(incoming) => intake::receive(cx, incoming),
        Event::Wake => alarm::ring(cx),
        Event::Answered { call, answer } => calls::answered(cx, call, answer.map(|it| it.text)),
        Event::Recalled { call, found } => calls::recalled(cx, call, &found),
        Event::Embedded { call, answer } => calls::embedded(cx, call, answer),
        Event::Surveyed(report) => awareness::take_report(cx, report),
        Event::Interrupted(_) | Event::Scanned(_) => Ok(()),
        Event::Rewritten => remembering::rewrite::done(cx),
        Event::PartsSent { send, parts, unconfirmed } => {
            letters::parts_sent(cx, send, parts, unconfirmed)
        }
        Event::Delivered { send, outcome } => letters::delivered(cx, send, outcome),
    }
}

/// The operator may have mended whatever failed, so it is all tried afresh.
fn follow_settings(cx: &mut Ctx) -> Result<()> {
    cx.world.schema_refused = false;
    extraction::retry_failed(cx)?;
    remembering::follow_settings(cx)?;
    awareness::follow_settings(cx)?;
    day::interests::review(cx)
}
