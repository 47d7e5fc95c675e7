//! Every decision. The mind does no I/O: it gets the time, an event and the store, and
//! returns actions. The same inputs give the same outputs.

mod admission;
mod alarm;
pub mod awareness;
pub mod backfill;
mod bookmarks;
mod brief;
mod budget;
mod calls;
mod clock;
mod commands;
mod contact;
mod conversation;
mod cues;
mod day;
mod decisions;
mod event;
mod groups;
mod intake;
pub mod journal;
mod letters;
mod life;
mod loops;
mod matters;
pub mod mending;
mod moves;
mod notices;
mod opinion;
pub mod orders;
mod outreach;
mod prompt;
mod provider;
mod rapport;
mod reading;
mod remembering;
mod reminders;
mod rush;
mod safety;
mod step;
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
pub use contact::TieId;
pub use event::{Action, CallId, Event, LateWording, LetterId, Parcel, Priority, Request};
pub use remembering::{extraction, recall::Recall};

use crate::{
    chat::{Platform, Time, Zone},
    config::Config,
    store::{Result, Store},
};
use day::Day;
use groups::Rooms;
use outreach::backlog::Backlogs;
use rush::Rush;
use step::Step;

pub struct Mind {
    config: Arc<Config>,
    dice: ChaCha8Rng,
    assumed_zone: Option<Zone>,
    /// Every step reads it, so it is kept at hand between them.
    day: Option<Day>,
    rooms: Rooms,
    rush: Rush,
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
            rush: Rush::default(),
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

    /// Whether messages wait for [`Event::ReadOn`].
    pub fn is_behind(&self) -> bool {
        !self.rush.is_over()
    }

    /// As with [`Mind::handle`], the answer and the actions wait for the commit.
    pub fn obey<O: orders::Order>(
        &mut self,
        store: &mut Store,
        now: Time,
        order: O,
    ) -> Result<(O::Answer, Vec<Action>)> {
        let mut step = Step::begin(self, store, now)?;
        clock::follow(&mut step)?;
        Ok((order.carry_out(&mut step)?, step.finish()?))
    }

    /// Nothing that shows outside may be done about the actions until the store is committed.
    pub fn handle(&mut self, store: &mut Store, now: Time, event: Event) -> Result<Vec<Action>> {
        if let Event::Reconfigured(config) = &event {
            self.config = Arc::clone(config);
        }
        let mut step = Step::begin(self, store, now)?;
        clock::follow(&mut step)?;
        day::catch_up(&mut step)?;
        dispatch(&mut step, event)?;
        step.finish()
    }
}

fn dispatch(step: &mut Step, event: Event) -> Result<()> {
    match event {
        Event::Started => {
            rush::resume(step)?;
            letters::resume(step)?;
            provider::trust_again(step);
            calls::resume(step)?;
            follow_settings(step)
        }
        Event::Reconfigured(_) => {
            provider::trust_again(step);
            follow_settings(step)
        }
        Event::Incoming(incoming) => rush::receive_at_once(step, incoming),
        Event::InARush(incoming) => rush::receive(step, incoming),
        Event::ReadOn => rush::read_on(step),
        Event::Wake => alarm::ring(step),
        Event::Answered { call, answer } => calls::answered(step, call, answer),
        Event::Recalled { call, found } => calls::recalled(step, call, &found),
        Event::Embedded { call, answer } => calls::embedded(step, call, answer),
        Event::Surveyed(report) => awareness::take_report(step, report),
        Event::Rewritten => remembering::rewrite::done(step),
        Event::PartsSent { letter, parts, unconfirmed } => {
            letters::parts_sent(step, letter, parts, unconfirmed)
        }
        Event::Delivered { letter, outcome } => letters::delivered(step, letter, outcome),
    }
}

/// The operator may have mended whatever failed, so it is all tried afresh.
fn follow_settings(step: &mut Step) -> Result<()> {
    step.world.schema_refused = false;
    extraction::retry_failed(step)?;
    remembering::follow_settings(step)?;
    awareness::follow_settings(step)?;
    day::interests::review(step)
}
