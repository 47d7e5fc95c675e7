//! Everything at hand while one event is handled.

use crate::language::Reader;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::{
    Action, MemberId, Mind, contact::Contact, day::Day, groups::Rooms, outreach::backlog::Backlogs,
    voice::Voice, world::GlobalState,
};
use crate::{
    chat::{Language, Time, Zone},
    config::{Config, Phrase, Settings},
    memory::{RecordId, Scope, graph::Graph},
    store::{Result, Store},
};

pub struct Ctx<'a> {
    pub now: Time,
    pub store: &'a mut Store,
    pub config: &'a Config,
    pub settings: &'a Settings,
    pub dice: &'a mut ChaCha8Rng,
    pub assumed_zone: Option<Zone>,
    pub world: GlobalState,
    pub day: &'a mut Day,
    pub rooms: &'a mut Rooms,
    pub backlogs: &'a mut Backlogs,
    stored_world: Option<GlobalState>,
    actions: Vec<Action>,
}

impl<'a> Ctx<'a> {
    pub fn begin(mind: &'a mut Mind, store: &'a mut Store, now: Time) -> Result<Self> {
        let Mind { config, dice, assumed_zone, day, rooms, backlogs } = mind;
        let stored_world = store.get::<GlobalState>(())?;
        let new_world = || GlobalState { seed: dice.random(), ..GlobalState::default() };
        let world = stored_world.clone().unwrap_or_else(new_world);
        let day = match day {
            Some(day) => day,
            None => day.insert(Day::load(store, config, &world, now)?),
        };
        Ok(Self {
            now,
            store,
            world,
            day,
            rooms,
            backlogs,
            stored_world,
            config,
            settings: &config.settings,
            dice,
            assumed_zone: *assumed_zone,
            actions: Vec::new(),
        })
    }

    pub fn finish(self) -> Result<Vec<Action>> {
        self.day.save(self.store)?;
        if self.stored_world.as_ref() != Some(&self.world) {
            self.store.put(&GlobalState { changed: self.now, ..self.world })?;
        }
        Ok(self.actions)
    }

    pub fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn next_id(&mut self) -> u64 {
        self.world.last_id += 1;
        self.world.last_id
    }

    pub fn next_record(&mut self) -> RecordId {
        RecordId(self.next_id())
    }

    pub fn graph(&mut self, scope: Scope) -> Result<Graph<'_>> {
        Graph::open(self.store, &mut self.world.last_id, scope, self.now)
    }

    /// Loads the contact, runs `work` on it and saves it. For an erased one it does nothing.
    pub fn with_contact(
        &mut self,
        tie: MemberId,
        work: impl FnOnce(&mut Self, &mut Contact) -> Result<()>,
    ) -> Result<()> {
        let Some(mut contact) = Contact::load(self.store, tie)? else { return Ok(()) };
        work(self, &mut contact)?;
        contact.save(self.store)
    }

    pub fn has_model(&self) -> bool {
        self.settings.model.is_configured()
    }

    pub fn persona_zone(&self) -> Zone {
        Zone::Named(self.settings.persona.timezone)
    }

    pub fn reader(&self, contact: &Contact) -> Reader<'a> {
        Reader::new(self.config, self.now, contact.person.zone)
    }

    /// How to put things to this person in this chat. A group is not told what zone they are in.
    pub fn voice(&self, contact: &Contact) -> Voice<'a> {
        let zone = contact.person.zone.filter(|_| contact.id.chat.is_dm());
        self.voice_in(contact.person.language(), zone)
    }

    /// For what they alone will see, wherever they asked for it.
    pub fn private_voice(&self, contact: &Contact) -> Voice<'a> {
        self.voice_in(contact.person.language(), contact.person.zone)
    }

    pub fn voice_in(&self, language: Option<Language>, zone: Option<Zone>) -> Voice<'a> {
        Voice {
            phrases: &self.config.phrases,
            language: language.unwrap_or(self.settings.persona.language),
            zone,
            now: self.now,
            choice: self.world.hash(&self.world.last_id.to_string()),
        }
    }

    pub fn say(&self, contact: &Contact, phrase: Phrase) -> String {
        self.voice(contact).say(phrase)
    }
}
