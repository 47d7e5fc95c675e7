//! The companion's day as the rest of the mind meets it: kept, journalled and put into words.

pub mod interests;
pub mod words;

use crate::life::{self, Context, Life};
use serde::{Deserialize, Serialize};

use super::{
    Action, Ctx,
    alarm::Alarm,
    journal::{self, Happening},
    world::GlobalState,
};
use crate::{
    chat::{PersonId, Time},
    config::{Config, Persona},
    store::{Record, Result, Store},
};
use interests::Interests;

#[derive(Clone, Serialize, Deserialize)]
pub struct Day {
    life: Life,
    interests: Interests,
    /// It differs from what is stored.
    #[serde(skip)]
    changed: bool,
    /// What the platforms were last told to show.
    #[serde(skip)]
    status: Option<String>,
}

impl Record for Day {
    const KIND: &'static str = "day";
    type Key = ();

    fn key(&self) {}

    fn about(&self) -> Option<PersonId> {
        None
    }
}

impl Day {
    pub fn load(store: &Store, config: &Config, world: &GlobalState, now: Time) -> Result<Self> {
        Ok(store.get(())?.unwrap_or_else(|| {
            let interests = Interests::read_locally(config);
            let life = Life::new(world.hash("life"), now, context(config, &interests));
            Self { life, interests, changed: true, status: None }
        }))
    }

    pub fn life(&self) -> &Life {
        &self.life
    }

    pub fn interests<'a>(&'a self, persona: &'a Persona) -> &'a [String] {
        self.interests.in_force(persona)
    }

    /// Not worth a write of its own: it is stored with the next change.
    pub fn overhear(&mut self, now: Time) {
        self.life.overhear(now);
    }

    pub fn change<T>(&mut self, config: &Config, how: impl FnOnce(&mut Life, Context) -> T) -> T {
        self.changed = true;
        how(&mut self.life, context(config, &self.interests))
    }

    pub fn save(&mut self, store: &mut Store) -> Result<()> {
        if !std::mem::take(&mut self.changed) {
            return Ok(());
        }
        let wake = self.life.next_wake();
        if store.timer(&Alarm::Day)? != Some(wake) {
            store.set_timer(wake, Alarm::Day)?;
        }
        store.put(self)
    }
}

fn context<'a>(config: &'a Config, interests: &'a Interests) -> Context<'a> {
    let settings = &config.settings;
    Context {
        persona: &settings.persona,
        settings: &settings.life,
        words: &config.life_words,
        interests: interests.in_force(&settings.persona),
    }
}

/// Lives until now. Every event begins with this, so none sees a day that lags.
pub fn catch_up(cx: &mut Ctx) -> Result<()> {
    let before = cx.day.life.next_wake();
    let happened = cx.day.life.advance(cx.now, context(cx.config, &cx.day.interests));
    if before == cx.day.life.next_wake() && happened.is_empty() && cx.day.status.is_some() {
        return Ok(());
    }
    cx.day.changed = true;
    for happening in happened {
        journal::write(cx, None, for_journal(cx, happening))?;
    }
    let status = words::status_line(cx);
    if cx.day.status.replace(status.clone()).as_ref() != Some(&status) {
        cx.act(Action::ShowStatus(status));
    }
    Ok(())
}

/// Its timer has rung, and must be set again even if the day has not moved.
pub fn rearm(cx: &mut Ctx) {
    cx.day.changed = true;
}

fn for_journal(cx: &Ctx, happening: life::Happening) -> Happening {
    match happening {
        life::Happening::ActivityOver { span, activity } => Happening::Activity {
            category: activity.category,
            title: activity.describe(&cx.config.life_words, cx.settings.persona.language),
            start: span.start,
            end: span.end,
            hands_full: activity.category.hands_full(),
        },
        life::Happening::Slept(span) => Happening::Sleep { start: span.start, end: span.end },
        life::Happening::DaydreamOver(span) => {
            Happening::Daydream { start: span.start, end: span.end }
        }
        life::Happening::PlanChanged { category, change, reason } => {
            Happening::Plan { category, change, reason }
        }
    }
}
