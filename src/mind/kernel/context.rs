//! Everything at hand while one event is handled.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::Arc,
};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{
    action::Action, broadcast::Broadcast, day::Day, global::GlobalState, own_store::OwnStore,
    voice::Voice,
};
use crate::{
    chat::{Language, Scope, Time, Zone},
    config::{Config, Settings},
    memory::{RecordId, graph::Graph},
    store::{Result, Store},
};

/// What stays in memory from one step to the next.
pub struct MindState {
    pub config: Arc<Config>,
    dice: ChaCha8Rng,
    /// Every step reads it.
    day: Option<Day>,
    transients: HashMap<TypeId, Box<dyn Any + Send>>,
}

impl MindState {
    pub fn new(config: Arc<Config>, seed: u64) -> Self {
        let (day, transients) = Default::default();
        Self { config, dice: ChaCha8Rng::seed_from_u64(seed), day, transients }
    }

    pub fn with<T: Any + Send>(mut self, transient: T) -> Self {
        self.transients.insert(TypeId::of::<T>(), Box::new(transient));
        self
    }

    /// After a step that was undone, the day here may be ahead of the stored one.
    pub fn forget_day(&mut self) {
        self.day = None;
    }
}

/// What the operator, or an agent with the token, has the mind do. It is carried out as one step,
/// and answered once that is committed.
pub trait AdminRequest<T>: FnOnce(&mut Ctx) -> Result<T> + Send + 'static {}

impl<T, F: FnOnce(&mut Ctx) -> Result<T> + Send + 'static> AdminRequest<T> for F {}

pub struct Ctx<'a> {
    pub now: Time,
    pub store: OwnStore<'a>,
    pub config: &'a Config,
    pub settings: &'a Settings,
    pub dice: &'a mut ChaCha8Rng,
    pub global: GlobalState,
    pub day: &'a mut Day,
    transients: &'a mut HashMap<TypeId, Box<dyn Any + Send>>,
    stored_global: Option<GlobalState>,
    actions: Vec<Action>,
    broadcasts: Vec<Broadcast>,
}

impl<'a> Ctx<'a> {
    pub fn begin(state: &'a mut MindState, store: &'a mut Store, now: Time) -> Result<Self> {
        let MindState { config, dice, day, transients } = state;
        let stored_global = store.get_or_fail::<GlobalState>(())?;
        let global = stored_global.clone().unwrap_or_else(|| GlobalState::new(dice.random()));
        let day = match day {
            Some(day) => day,
            None => day.insert(Day::load(store, config, &global, now)?),
        };
        let (store, settings, (actions, broadcasts)) =
            (OwnStore(store), &config.settings, Default::default());
        Ok(Self {
            now,
            store,
            config,
            settings,
            dice,
            global,
            day,
            transients,
            stored_global,
            actions,
            broadcasts,
        })
    }

    pub fn finish(self) -> Result<Vec<Action>> {
        self.day.save(self.store.0)?;
        if self.stored_global.as_ref() != Some(&self.global) {
            self.store.0.put(&GlobalState { changed: self.now, ..self.global })?;
        }
        Ok(self.actions)
    }

    pub fn broadcast(&mut self, broadcast: Broadcast) {
        self.broadcasts.push(broadcast);
    }

    pub fn take_broadcasts(&mut self) -> Vec<Broadcast> {
        std::mem::take(&mut self.broadcasts)
    }

    /// State that a restart forgets. There is one of each type, so a private type keeps it private.
    pub fn transient<T: Any>(&self) -> Option<&T> {
        self.transients.get(&TypeId::of::<T>())?.downcast_ref()
    }

    pub fn transient_mut<T: Any + Send + Default>(&mut self) -> &mut T {
        let held = self.transients.entry(TypeId::of::<T>()).or_insert_with(|| Box::<T>::default());
        held.downcast_mut().expect("each is kept under its own type")
    }

    pub fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn next_id(&mut self) -> u64 {
        self.global.last_id += 1;
        self.global.last_id
    }

    pub fn next_record(&mut self) -> RecordId {
        RecordId(self.next_id())
    }

    pub fn graph(&mut self, scope: Scope) -> Result<Graph<'_>> {
        Graph::open(self.store.0, &mut self.global.last_id, scope, self.now)
    }

    pub fn has_model(&self) -> bool {
        self.settings.has_model()
    }

    pub fn persona_zone(&self) -> Zone {
        Zone::Named(self.settings.persona.timezone)
    }

    pub fn voice_in(&self, language: Option<Language>, zone: Option<Zone>) -> Voice<'a> {
        Voice {
            phrases: &self.config.phrases,
            language: language.unwrap_or(self.settings.persona.language),
            zone,
            now: self.now,
            choice: self.global.hash(&self.global.last_id.to_string()),
        }
    }
}
