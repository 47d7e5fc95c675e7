//! `/usage` and `/pause`, for the bot's owners.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::arguments::is_off;
use crate::mind::{
    features::{
        conversation::styles,
        extraction::{self, Backlog, Tally},
    },
    kernel::{
        money,
        usage::{self, DAYS_KEPT, Spent, Usage},
    },
    shared::prelude::*,
};

/// The dashboard has the rest.
const PEOPLE_SHOWN: usize = 5;
const DAYS_SHOWN: usize = 7;

/// Of all the characters on its token.
pub fn usage(cx: &mut Ctx, contact: &Contact) -> Result<String> {
    let (voice, spent) = (cx.private_voice(contact), budget::spending_of_all(cx, None)?);
    let mut lines = vec![voice.say(Phrase::Usage {
        calls: spent.calls,
        cap: cx.settings.model.daily_calls,
        background: spent.background,
        lifts: &voice.moment(budget::lifts_at(cx)),
        paused: cx.global.paused,
        styles: &styles::comparison(&cx.store, voice)?,
        extraction: extraction_line(cx, voice)?.as_deref(),
    })];
    if let Some(cap) = cx.settings.model.daily_spend {
        let (spent, cap) = (&money::spent_today(cx)?.money.to_string(), &cap.0.to_string());
        lines.push(voice.say(Phrase::UsageSpend { spent, cap }));
    }
    for (by, rows) in tables(cx)?.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        lines.push(format!("\n{}", voice.say(Phrase::UsageHeading { by })));
        lines.extend(rows.iter().map(|(label, spent)| line(cx, voice, label, *spent)));
    }
    Ok(lines.join("\n"))
}

type Rows = Vec<(String, Spent)>;

fn tables(cx: &Ctx) -> Result<[(&'static str, Rows); 4]> {
    let today = budget::today(cx);
    let (mut days, mut purposes) = (BTreeMap::<NaiveDate, Spent>::new(), BTreeMap::new());
    for usage in cx.household_stores().flat_map(|it| it.scan::<Usage>(())) {
        let usage = usage?;
        *days.entry(usage.day).or_default() += usage.total();
        for (purpose, spent) in usage.purposes.into_iter().filter(|_| usage.day == today) {
            *purposes.entry(purpose.to_string()).or_default() += spent;
        }
    }
    days.retain(|&day, _| day + DAYS_KEPT > today);
    let mut people = Rows::new();
    for (person, spent) in
        usage::by_person(cx.household_stores(), today)?.into_iter().take(PEOPLE_SHOWN)
    {
        let known = cx.household_stores().find_map(|it| Person::if_readable(it, person).ok()?);
        let name = known.map(|it| it.name).filter(|it| !it.is_empty());
        people.push((name.unwrap_or_else(|| person.to_string()), spent));
    }
    let month = days
        .keys()
        .next()
        .map(|first| (format!("{first} – {today}"), days.values().copied().sum()));
    let days = days.iter().rev().take(DAYS_SHOWN).map(|(day, spent)| (day.to_string(), *spent));
    Ok([
        ("purpose", purposes.into_iter().collect()),
        ("person", people),
        ("day", days.collect()),
        ("month", month.into_iter().collect()),
    ])
}

fn line(cx: &Ctx, voice: Voice, label: &str, Spent { calls, bill }: Spent) -> String {
    voice.say(Phrase::UsageLine {
        label,
        calls,
        input: bill.input(),
        cached: bill.cached,
        output: bill.output,
        estimated: bill.estimated,
        cost: cx.settings.model.price.map(|_| bill.cost.to_string()).as_deref(),
    })
}

fn extraction_line(cx: &Ctx, voice: Voice) -> Result<Option<String>> {
    let (tally, failure) =
        (cx.store.get_or_default::<Tally>(())?, extraction::cause_of_failure(&cx.store)?);
    let Backlog { waiting, given_up } = Backlog::count(&cx.store)?;
    let line = Phrase::ExtractionLine {
        answers: tally.answers,
        unreadable: tally.unreadable,
        kept: tally.kept,
        dropped: tally.dropped,
        waiting: waiting + given_up,
        given_up,
        failure: failure.as_deref(),
    };
    Ok((tally.answers > 0 || waiting + given_up > 0).then(|| voice.say(line)))
}

pub fn pause(cx: &mut Ctx, contact: &Contact, argument: &str) -> Result<String> {
    cx.global.paused = !is_off(argument);
    notes::leave(cx, Note::HostChanged)?;
    Ok(cx.say(contact, Phrase::PauseSet { paused: cx.global.paused }))
}
