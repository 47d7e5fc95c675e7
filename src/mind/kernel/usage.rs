//! Model calls, their tokens and their cost: by day and purpose, and by day and person.

use std::{collections::BTreeMap, iter::Sum, ops::AddAssign};

use chrono::{Days, NaiveDate, NaiveTime};
use serde::{Deserialize, Serialize};

use super::{
    action::Action,
    context::Ctx,
    happening::{CallPurpose, Entry, Happening},
};
use crate::{
    chat::{BYTES_A_TOKEN, Bill, MemberId, PersonId, Prompt, Time},
    store::{Result, Store, record},
};

pub const DAYS_KEPT: Days = Days::new(30);
/// With each new record of a person's, so that no step removes a whole day's.
const OLD_ONES_REMOVED: usize = 4;

/// The day is the persona's, as it is for the caps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Usage {
    pub day: NaiveDate,
    pub purposes: BTreeMap<CallPurpose, Spent>,
}

record!(Usage as "usage", key: Time = |it| key_of(it.day), about: |_| None);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PersonUsage {
    pub day: NaiveDate,
    pub person: PersonId,
    pub spent: Spent,
}

record! {
    PersonUsage as "person-usage",
    key: (Time, PersonId) = |it| (key_of(it.day), it.person),
    about: |it| Some(it.person)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spent {
    pub calls: u64,
    #[serde(flatten)]
    pub bill: Bill,
}

impl AddAssign for Spent {
    fn add_assign(&mut self, other: Self) {
        (self.calls, self.bill) = (self.calls + other.calls, self.bill + other.bill);
    }
}

impl Sum for Spent {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut sum = Self::default();
        all.for_each(|spent| sum += spent);
        sum
    }
}

impl Usage {
    pub fn on(store: &Store, day: NaiveDate) -> Result<Self> {
        Ok(store.get(key_of(day))?.unwrap_or(Self { day, purposes: BTreeMap::new() }))
    }

    pub fn total(&self) -> Spent {
        self.purposes.values().copied().sum()
    }
}

pub fn key_of(day: NaiveDate) -> Time {
    day.and_time(NaiveTime::MIN).and_utc()
}

/// What a call is booked under.
#[derive(Clone, Copy)]
pub struct Heading {
    pub asked: Time,
    pub purpose: CallPurpose,
    /// `None` for work that is for nobody, or for a whole group.
    pub person: Option<PersonId>,
}

impl Heading {
    pub fn of_nobody(cx: &Ctx, purpose: CallPurpose) -> Self {
        Self { asked: cx.now, purpose, person: None }
    }
}

/// The estimate counts until the provider's own count is known, and for good if it never is.
pub fn note_call(
    cx: &mut Ctx,
    member: Option<MemberId>,
    heading: Heading,
    estimate: Bill,
) -> Result<()> {
    let happening = Happening::ModelCall { purpose: heading.purpose };
    cx.act(Action::Journal(Box::new(Entry::new(cx.now, member, happening))));
    book(cx, heading, |it| Spent { calls: it.calls + 1, bill: it.bill + estimate })
}

pub fn correct(cx: &mut Ctx, heading: Heading, estimate: Bill, bill: Bill) -> Result<()> {
    match estimate == bill {
        true => Ok(()),
        false => book(cx, heading, |it| Spent { bill: it.bill - estimate + bill, ..it }),
    }
}

fn book(cx: &mut Ctx, heading: Heading, change: impl Fn(Spent) -> Spent) -> Result<()> {
    let day = cx.persona_zone().local(heading.asked).date();
    let is_old = |earlier: NaiveDate| earlier + DAYS_KEPT <= day;
    let store = cx.store.shared();
    let mut usage = Usage::on(store, day)?;
    if usage.purposes.is_empty() {
        store.remove_each(&store.all_that((), |it: &Usage| is_old(it.day))?);
    }
    let spent = usage.purposes.entry(heading.purpose).or_default();
    *spent = change(*spent);
    store.put(&usage)?;

    let Some(person) = heading.person else { return Ok(()) };
    let before = store.get::<PersonUsage>((key_of(day), person))?;
    if before.is_none() {
        let oldest = store.scan::<PersonUsage>(()).take(OLD_ONES_REMOVED);
        store.remove_each(oldest.collect::<Result<Vec<_>>>()?.iter().filter(|it| is_old(it.day)));
    }
    store.put(&PersonUsage {
        day,
        person,
        spent: change(before.map(|it| it.spent).unwrap_or_default()),
    })
}

/// Those who took the most come first.
pub fn by_person<'a>(
    stores: impl IntoIterator<Item = &'a Store>,
    day: NaiveDate,
) -> Result<Vec<(PersonId, Spent)>> {
    let mut each = BTreeMap::<PersonId, Spent>::new();
    for own in stores.into_iter().flat_map(|it| it.scan::<PersonUsage>(key_of(day))) {
        let PersonUsage { person, spent, .. } = own?;
        *each.entry(person).or_default() += spent;
    }
    let mut each = Vec::from_iter(each);
    each.sort_by_key(|(_, it)| std::cmp::Reverse((it.bill.cost, it.bill.tokens)));
    Ok(each)
}

pub fn tokens(text: &str) -> usize {
    text.len().div_ceil(BYTES_A_TOKEN)
}

pub fn prompt_tokens(prompt: &Prompt) -> usize {
    tokens(&prompt.system) + prompt.turns.iter().map(|turn| tokens(&turn.text)).sum::<usize>()
}
