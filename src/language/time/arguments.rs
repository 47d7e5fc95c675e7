//! The arguments of `/snooze`, `/quiet` and `/timezone`.

use std::{collections::BTreeMap, sync::LazyLock};

use chrono::{FixedOffset, NaiveTime};

use super::{
    Reader,
    amounts::{self, Clock},
    calendar::time_of_day,
    cursor::{Cursor, take},
    when::When,
};
use crate::chat::{Time, Tz, Zone};
use crate::language::words::time::{Cue, Part, letters, narrow};

/// Areas whose last parts are no cities: "US/Central", "Etc/GMT+8".
const AREAS_WITHOUT_CITIES: [&str; 6] = ["Brazil", "Canada", "Chile", "Etc", "Mexico", "US"];

/// By their [`letters`]. Of two zones that end in the same city, the first holds.
static CITIES: LazyLock<BTreeMap<String, Tz>> = LazyLock::new(|| {
    let city = |zone: Tz| {
        let (area, city) = zone.name().rsplit_once('/')?;
        (!AREAS_WITHOUT_CITIES.contains(&area)).then(|| (letters(city), zone))
    };
    Tz::all().rev().filter_map(city).collect()
});

impl Reader<'_> {
    /// The argument of `/snooze`: "3d", "until monday", "两天".
    pub fn end(&self, text: &str) -> Option<Time> {
        let tokens = self.words.scan(text);
        let (mut words, mut when) = (Cursor(&tokens), When::default());
        let is_number = words.len() == 1 && amounts::number(&mut { words }).is_some();
        when.eat_expected(&mut words);
        if is_number || !words.is_only(&[Cue::Filler]) {
            return None;
        }
        // "/snooze monday" is until Monday, whereas "/snooze today" is for today.
        if when.until.is_empty() && self.end_of(&when).is_none() || when.at.clock.is_some() {
            when.until = std::mem::take(&mut when.at);
        }
        self.end_of(&when)
    }

    /// The argument of `/quiet`: "22:00-08:00", "10pm to 8am".
    pub fn hours(&self, text: &str) -> Option<(NaiveTime, NaiveTime)> {
        let tokens = self.words.scan(text);
        let mut words = Cursor(&tokens).skipping(&[Cue::At]);
        let (from, from_part) = hour(&mut words)?;
        words.one_of(&[Cue::Through, Cue::Until, Cue::And]);
        words.eat(Cue::Morrow);
        let (to, to_part) = hour(&mut words)?;
        // A bare start is at night, as in "11-7", unless the end says otherwise: "9-17", "1-3pm".
        let from_part = from_part.or((to.hour <= 12).then_some(Part::Evening));
        let from = NaiveTime::MIN + time_of_day(from, from_part);
        // A bare end is its next passing.
        let parts = to_part.map_or([Part::Morning, Part::Afternoon], |part| [part; 2]);
        let ends = parts.map(|part| NaiveTime::MIN + time_of_day(to, Some(part)));
        let to = ends.into_iter().filter(|&to| to != from).min_by_key(|&to| (to < from, to))?;
        words.is_empty().then_some((from, to))
    }

    /// The argument of `/timezone`: "Asia/Shanghai", "new york", "北京", "UTC+5:30", "+8".
    pub fn zone(&self, text: &str) -> Option<Zone> {
        let text: String = text.trim().chars().map(narrow).collect();
        if let Some(offset) = offset(&text) {
            return Some(Zone::Offset(offset));
        }
        let (city, region) = text.split_once(',').unwrap_or((&text, ""));
        let zone = Zone::Named(self.named_zone(city.trim())?);
        // "Paris, Texas" is not in France.
        let agrees = |region| Zone::Named(region).offset(self.now) == zone.offset(self.now);
        self.named_zone(region.trim()).is_none_or(agrees).then_some(zone)
    }

    fn named_zone(&self, name: &str) -> Option<Tz> {
        let spelled = name.replace(' ', "_");
        let exact = || spelled.parse().ok();
        if name.contains(['/', '+']) {
            return exact();
        }
        let tokens = self.words.scan(name);
        let name = Cursor(&tokens).trimmed(&[Cue::ZoneSuffix]).quote(name);
        self.words.place(name).or_else(|| CITIES.get(&letters(name)).copied()).or_else(exact)
    }
}

fn hour(words: &mut Cursor) -> Option<(Clock, Option<Part>)> {
    let part = take!(words, Part);
    Some((amounts::clock(words).filter(|clock| clock.is_valid())?, part))
}

/// "UTC+8", "GMT-3:30", "+0545", "+5.5".
fn offset(text: &str) -> Option<FixedOffset> {
    let text = text.to_ascii_lowercase().replace(' ', "");
    let text = ["utc", "gmt"].iter().find_map(|name| text.strip_prefix(name)).unwrap_or(&text);
    let (sign, amount) =
        text.strip_prefix('+').map(|it| (1, it)).or(text.strip_prefix('-').map(|it| (-1, it)))?;
    let (hours, minutes) = match amount.split_once([':', '.']) {
        Some((hours, "5")) => (hours, "30"),
        Some((hours, "75")) => (hours, "45"),
        Some(parts) => parts,
        None if amount.len() > 2 => amount.split_at_checked(amount.len() - 2)?,
        None => (amount, "0"),
    };
    let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
    let total = sign * (i32::from(hours) * 60 + i32::from(minutes));
    let is_in_use = [0, 30, 45].contains(&minutes) && (-12 * 60..=14 * 60).contains(&total);
    FixedOffset::east_opt(total * 60).filter(|_| is_in_use)
}
