//! Stored timers, ordered by time so that a wake costs only what is due.

use chrono::Duration;
use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};

use serde_json::{Value as Json, json};

use super::{Key, Record, Result, Store, record, record::USUAL_KEY_BYTES, spelled_as};
use crate::chat::{PersonId, Time};

const TIMER: &str = "timer";
const FRESH_FOR: Duration = Duration::minutes(2);

/// What a timer is for.
pub trait Alarm: Serialize + DeserializeOwned + Clone + Send + Sync + 'static {
    /// Setting a timer replaces the one of the same name.
    fn spell_name(&self, name: &mut String);
    fn about(&self) -> Option<PersonId>;
}

/// Makes an enum an [`Alarm`], from the name of each variant's timer and whom it is about.
macro_rules! alarm {
    ($type:ty: $($variant:pat => name: $name:expr, about: $about:expr);+) => {
        #[allow(unused_variables, reason = "each half has use for some of the fields")]
        impl $crate::store::Alarm for $type {
            fn spell_name(&self, name: &mut String) {
                match *self { $($variant => $crate::store::Key::spell(&$name, name)),+ }
            }

            fn about(&self) -> Option<$crate::chat::PersonId> {
                match *self { $($variant => $about),+ }
            }
        }
    };
}
pub(crate) use alarm;

#[derive(Clone, Serialize, Deserialize, derive_more::Display)]
pub struct Name(String);

impl Name {
    fn of(alarm: &impl Alarm) -> Self {
        let mut name = String::with_capacity(USUAL_KEY_BYTES);
        alarm.spell_name(&mut name);
        Self(name)
    }
}

spelled_as!("{}": Name);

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

impl Due {
    fn timer_key(&self) -> String {
        format!("{TIMER}/{}", self.name.0)
    }
}

record!(Due as "due", key: (Time, Name) = |it| (it.at, it.name.clone()), about: |_| None);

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
        if let Some(timer) = self.get::<Timer<A>>(Name::of(alarm))? {
            self.remove(&timer.due());
            self.remove(&timer);
        }
        Ok(())
    }

    /// When the timer of this name is due.
    pub fn timer<A: Alarm>(&self, alarm: &A) -> Result<Option<Time>> {
        Ok(self.get::<Timer<A>>(Name::of(alarm))?.map(|timer| timer.at))
    }

    /// Those of this type.
    pub fn timers_about<A: Alarm>(&self, person: PersonId) -> Result<Vec<(Time, A)>> {
        let keys = self.keys_of_kind(person, TIMER, "", usize::MAX)?;
        let timers = keys.iter().filter_map(|key| self.decoded::<Timer<A>>(key).ok()?);
        Ok(timers.map(|timer| (timer.at, timer.alarm)).collect())
    }

    /// The timers whose names begin with `prefix`, each with its time.
    pub fn timers<A: Alarm>(&self, prefix: impl Key) -> Result<Vec<(Time, A)>> {
        self.scan::<Timer<A>>(prefix).map(|timer| timer.map(|it| (it.at, it.alarm))).collect()
    }

    pub fn next_wake(&self) -> Result<Option<Time>> {
        Ok(self.first::<Due>(())?.map(|due| due.at))
    }

    pub fn key_of_next_due(&self, now: Time) -> Result<String> {
        Ok(self.next_due(now)?.map(|due| due.timer_key()).unwrap_or_default())
    }

    /// Takes the next timer off the queue if it is due, and returns it with the time it was set
    /// for. Whoever knows its type then cancels it.
    pub fn take_due<A: DeserializeOwned>(&mut self, now: Time) -> Result<Option<(Time, A)>> {
        let Some(due) = self.next_due(now)? else { return Ok(None) };
        self.remove(&due);
        let timer = self.decoded::<Timer<A>>(&due.timer_key())?;
        Ok(timer.filter(|timer| timer.at == due.at).map(|timer| (timer.at, timer.alarm)))
    }

    /// Moves the next timer to `at` if it is due, whatever it holds.
    pub fn postpone_due(&mut self, now: Time, at: Time) -> Result<()> {
        let Some(due) = self.next_due(now)? else { return Ok(()) };
        self.remove(&due);
        let key = due.timer_key();
        if let Some(Json::Object(mut timer)) = self.json(&key)? {
            timer.insert("at".to_owned(), json!(at));
            self.put_json(key, &timer.into(), None);
            self.put(&Due { at, ..due })?;
        }
        Ok(())
    }

    /// If this is a timer's key, takes that timer off the queue.
    pub(super) fn unqueue(&mut self, key: &str) -> Result<()> {
        if let Some((TIMER, name)) = key.split_once('/')
            && let Some(Timer { at, alarm: IgnoredAny }) =
                self.if_readable(self.decoded(key)).transpose()?.flatten()
        {
            self.remove(&Due { at, name: Name(name.to_owned()) });
        }
        Ok(())
    }

    /// The earliest, but what has just fallen due goes ahead of a backlog: someone may be waiting for it.
    fn next_due(&self, now: Time) -> Result<Option<Due>> {
        let first = self.first::<Due>(())?.filter(|due| due.at <= now);
        if first.as_ref().is_none_or(|first| now - first.at < FRESH_FOR) {
            return Ok(first);
        }
        let fresh = self.scan_from::<Due>((), now - FRESH_FOR).next().transpose()?;
        Ok(fresh.filter(|due| due.at <= now).or(first))
    }
}
