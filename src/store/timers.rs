//! Stored timers, ordered by time so that a wake costs only what is due.

use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};

use super::{Key, Record, Result, Store, record::USUAL_KEY_BYTES};
use crate::chat::{PersonId, Time};

const TIMER: &str = "timer";

/// What a timer is for.
pub trait Alarm: Serialize + DeserializeOwned + Clone + Send + Sync + 'static {
    /// Setting a timer replaces the one of the same name.
    fn spell_name(&self, name: &mut String);
    fn about(&self) -> Option<PersonId>;
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Name(String);

impl Name {
    fn of(alarm: &impl Alarm) -> Self {
        let mut name = String::with_capacity(USUAL_KEY_BYTES);
        alarm.spell_name(&mut name);
        Self(name)
    }
}

impl Key for Name {
    fn spell(&self, path: &mut String) {
        path.push_str(&self.0);
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Timer<A> {
    at: Time,
    alarm: A,
}

impl<A: Alarm> Record for Timer<A> {
    const KIND: &'static str = TIMER;
    type Key = Name;

    fn key(&self) -> Name {
        Name::of(&self.alarm)
    }

    fn about(&self) -> Option<PersonId> {
        self.alarm.about()
    }
}

/// A timer's place in the queue. It moves often, so it has no pointer, and is erased with its timer.
#[derive(Clone, Serialize, Deserialize)]
struct Due {
    at: Time,
    name: Name,
}

impl Record for Due {
    const KIND: &'static str = "due";
    type Key = (Time, Name);

    fn key(&self) -> Self::Key {
        (self.at, self.name.clone())
    }

    fn about(&self) -> Option<PersonId> {
        None
    }
}

impl<A: Alarm> Timer<A> {
    fn due(&self) -> Due {
        Due { at: self.at, name: self.key() }
    }
}

impl Store {
    pub fn set_timer<A: Alarm>(&mut self, at: Time, alarm: A) -> Result<()> {
        self.cancel_timer(&alarm)?;
        let timer = Timer { at, alarm };
        self.put(&timer.due())?;
        self.put(&timer)
    }

    pub fn cancel_timer<A: Alarm>(&mut self, alarm: &A) -> Result<()> {
        self.take_timer::<A>(Name::of(alarm)).map(drop)
    }

    /// When the timer of this name is due.
    pub fn timer<A: Alarm>(&self, alarm: &A) -> Result<Option<Time>> {
        Ok(self.get::<Timer<A>>(Name::of(alarm))?.map(|timer| timer.at))
    }

    pub fn timers_about<A: Alarm>(&self, person: PersonId) -> Result<Vec<(Time, A)>> {
        Ok(self.all_about::<Timer<A>>(person)?.into_iter().map(|it| (it.at, it.alarm)).collect())
    }

    /// The timers whose names begin with `prefix`, each with its time.
    pub fn timers<A: Alarm>(&self, prefix: impl Key) -> Result<Vec<(Time, A)>> {
        self.scan::<Timer<A>>(prefix).map(|timer| timer.map(|it| (it.at, it.alarm))).collect()
    }

    pub fn next_wake(&self) -> Result<Option<Time>> {
        Ok(self.first_due()?.map(|due| due.at))
    }

    /// Removes the earliest timer if it is due, and returns it with the time it was set for.
    pub fn take_due<A: Alarm>(&mut self, now: Time) -> Result<Option<(Time, A)>> {
        let Some(due) = self.first_due()?.filter(|due| due.at <= now) else { return Ok(None) };
        self.remove(&due);
        Ok(self.take_timer(due.name)?.map(|alarm| (due.at, alarm)))
    }

    pub(super) fn unqueue_timers(&mut self, person: PersonId) -> Result<()> {
        for key in self.keys_about(person, TIMER)? {
            if let Some(Timer { at, alarm: IgnoredAny }) = self.decoded(&key)? {
                self.remove(&Due { at, name: Name(key[TIMER.len() + 1..].to_owned()) });
            }
        }
        Ok(())
    }

    fn first_due(&self) -> Result<Option<Due>> {
        self.scan(()).next().transpose()
    }

    fn take_timer<A: Alarm>(&mut self, name: Name) -> Result<Option<A>> {
        let Some(timer) = self.get::<Timer<A>>(name)? else { return Ok(None) };
        self.remove(&timer.due());
        self.remove(&timer);
        Ok(Some(timer.alarm))
    }
}
