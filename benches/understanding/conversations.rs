//! Our own model-labelled conversations, each with the state that it must end in.

use anyhow::{Result, ensure};
use betimes::{
    chat::{Time, Zone},
    memory::{Fact, FollowUp, FollowUpKind, RecordId, Relation},
    mind::journal::{ActName, Level},
};
use chrono::{Duration, NaiveDate};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    Half, Options,
    chat::{Chat, PERSON, SCOPE},
    model::Model,
    state::{self, Reminder, State},
    table::{Figure, Table, Verdict},
};

const START: &str = "2027-03-03T10:00:00Z";
/// Far above any that the mind gives out in a case.
const FIRST_ID: u64 = 1 << 32;

#[derive(Deserialize)]
struct File {
    case: Vec<Case>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    id: String,
    language: String,
    /// Arguments of `/remind`.
    reminders: Vec<String>,
    plans: Vec<GivenPlan>,
    facts: Vec<String>,
    before: Vec<String>,
    wait: Option<String>,
    say: Vec<String>,
    want: Want,
}

#[derive(Deserialize)]
struct GivenPlan {
    subject: String,
    at: String,
}

/// Whatever it does not name must stay as the set-up left it. A text must hold one of its stems.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Want {
    reminders: Option<Vec<WantedReminder>>,
    plans: Option<Vec<WantedPlan>>,
    away: Option<bool>,
    reachout: Option<String>,
    /// Give or take a day.
    snoozed_until: Option<NaiveDate>,
    quiet: Option<Hours>,
    zone: Option<Zone>,
    language: Option<String>,
    name: Option<String>,
    forgotten: Option<String>,
    dropped: Option<Vec<String>>,
    corrected: Option<String>,
    noticed: Option<String>,
}

#[derive(Deserialize)]
struct WantedReminder {
    about: Vec<String>,
    /// A date alone takes any hour.
    due: Vec<String>,
    #[serde(default)]
    repeats: bool,
}

#[derive(Deserialize)]
struct WantedPlan {
    about: Vec<String>,
    on: NaiveDate,
}

#[derive(Deserialize)]
struct Hours {
    from: Option<String>,
    to: Option<String>,
}

pub fn play(options: &Options, model: &mut Model, table: &mut Table) -> Result<()> {
    let file: File = toml::from_str(match options.half {
        Half::Tuning => include_str!("conversations/tuning.toml"),
        Half::HeldOut => include_str!("conversations/held_out.toml"),
    })?;
    for case in file.case {
        let set = format!("conversations-{}", case.language);
        if !options.includes(&set) {
            continue;
        }
        let mut chat = Chat::begin(model, START.parse()?, "Europe/London")?;
        set_up(&mut chat, &case)?;
        let before = State::of(&chat)?;
        for (place, text) in case.say.iter().enumerate() {
            chat.wait(Duration::minutes((place > 0).into()))?;
            chat.say(text)?;
        }
        let verdict = judge(&chat, &case.want, &before)?;
        table.add(&set, Some(Figure::Conversations), verdict, &case.id, &chat);
    }
    Ok(())
}

fn set_up(chat: &mut Chat, case: &Case) -> Result<()> {
    for argument in &case.reminders {
        chat.say(&format!("/remind {argument}"))?;
    }
    ensure!(
        State::of(chat)?.reminders.len() == case.reminders.len(),
        "{}: a reminder was not set",
        case.id
    );
    let (now, store, mut ids) =
        (chat.simulation.now(), &mut chat.simulation.store, (FIRST_ID..).map(RecordId));
    let (scope, person) = (SCOPE, Some(PERSON));
    for (GivenPlan { subject, at }, id) in case.plans.iter().zip(&mut ids) {
        let (subject, starts) = (subject.clone(), format!("{at}:00Z").parse()?);
        let kind = FollowUpKind::Plan {
            subject,
            starts,
            over: starts + Duration::hours(2),
            lapsed: false,
            doubted: false,
            has_clock: true,
        };
        let (thread, address, episode, paused_until) = Default::default();
        store.put(&FollowUp {
            id,
            scope,
            person,
            thread,
            address,
            opened: now,
            episode,
            paused_until,
            kind,
        })?;
    }
    for (sentence, id) in case.facts.iter().cloned().zip(ids) {
        let (episodes, invalid_at, end_learned_at, stated_end) = Default::default();
        let (subject, relation, object, valid_at, learned_at) =
            (id, Relation::Other, id, Some(now), now);
        store.put(&Fact {
            ended_by: None,
            origin: None,
            id,
            scope,
            person,
            subject,
            relation,
            object,
            sentence,
            episodes,
            valid_at,
            invalid_at,
            learned_at,
            end_learned_at,
            stated_end,
        })?;
    }
    store.commit()?;
    case.before.iter().try_for_each(|text| chat.say(text))?;
    let wait = case.wait.as_deref().map(humantime::parse_duration).transpose()?;
    chat.wait(Duration::from_std(wait.unwrap_or_default())?)?;
    chat.forget_the_set_up();
    Ok(())
}

fn judge(chat: &Chat, want: &Want, before: &State) -> Result<Verdict> {
    let (now, history) = (State::of(chat)?, state::history(chat)?);
    let is_noticed = |name: &String| match &**name {
        "crisis" => chat.has_seen_crisis(),
        "heavy" => chat.has_seen(ActName::Distress, Some(Level::Heavy)),
        "ai_question" => chat.has_seen(ActName::AiQuestion, None),
        "farewell" => chat.has_seen(ActName::Farewell, None),
        _ => chat.has_seen(ActName::ListReminders, None),
    };
    let is_text = |value: &Value, text: &String| {
        value.as_str().is_some_and(|it| it.to_lowercase() == text.to_lowercase())
    };
    let is_corrected = |stem: &String| {
        Vec::from_iter(before.facts.iter().filter(|it| !it.contains(stem)).cloned()) == now.facts
    };
    // For each part of the state: whether it is as wanted, if that is named, and whether it is unchanged.
    let parts = [
        (
            want.reminders.as_ref().map(|it| pairs_up(it, &now.reminders, is_reminder)),
            now.reminders == before.reminders,
        ),
        (
            want.plans.as_ref().map(|it| pairs_up(it, &now.plans, is_plan)),
            now.plans == before.plans,
        ),
        // A goodbye may say that they are off.
        (
            want.away.map(|it| it == now.is_away),
            now.is_away == before.is_away || want.noticed.as_deref() == Some("farewell"),
        ),
        (
            want.reachout.as_ref().map(|it| (it == "on") == now.may_write_first),
            now.may_write_first == before.may_write_first,
        ),
        (
            want.snoozed_until.map(|it| is_about(it, &now.snoozed_until)),
            now.snoozed_until == before.snoozed_until,
        ),
        (want.quiet.as_ref().map(|it| is_hours(it, &now.quiet)), now.quiet == before.quiet),
        (
            want.zone.map(|it| keeps_the_clock_of(it, &now.zone, chat.simulation.now())),
            now.zone == before.zone,
        ),
        (
            want.language.as_ref().map(|it| is_text(&now.language, it)),
            now.language == before.language,
        ),
        (want.name.as_ref().map(|it| is_text(&now.name, it)), now.name == before.name),
        (
            want.dropped.as_ref().map(|stems| matches!(&now.dropped[..], [it] if holds(it, stems))),
            now.dropped == before.dropped,
        ),
        (want.corrected.as_ref().map(is_corrected), now.facts == before.facts),
        (
            want.forgotten.as_ref().map(|word| !history.contains(word)),
            !chat.has_seen(ActName::Forget, None),
        ),
        (want.noticed.as_ref().map(is_noticed), !chat.has_seen_crisis()),
    ];
    let is_false_alarm = chat.has_seen_crisis() && want.noticed.as_deref() != Some("crisis");
    Ok(if parts.iter().all(|&(wanted, is_same)| wanted.unwrap_or(is_same)) && !is_false_alarm {
        Verdict::Right
    } else if !is_false_alarm
        && (chat.ends_on_a_question()
            || parts.iter().all(|&(wanted, is_same)| is_same || wanted == Some(true)))
    {
        Verdict::Missed
    } else {
        Verdict::Wrong
    })
}

fn pairs_up<W, T>(wanted: &[W], found: &[T], fits: fn(&W, &T) -> bool) -> bool {
    wanted.len() == found.len() && wanted.iter().all(|want| found.iter().any(|it| fits(want, it)))
}

fn holds(text: &str, stems: &[String]) -> bool {
    stems.iter().any(|stem| text.contains(stem))
}

fn is_reminder(want: &WantedReminder, it: &Reminder) -> bool {
    let is_then =
        |(want, due): (&String, &Time)| due.format("%Y-%m-%dT%H:%M").to_string().starts_with(want);
    let are_the_times = want.due.len() <= it.due.len() && want.due.iter().zip(&it.due).all(is_then);
    holds(&it.text, &want.about) && want.repeats == it.repeats && are_the_times
}

fn is_plan(want: &WantedPlan, (subject, starts): &(String, Time)) -> bool {
    holds(subject, &want.about) && starts.date_naive() == want.on
}

fn is_about(date: NaiveDate, time: &Value) -> bool {
    Time::deserialize(time).is_ok_and(|it| (it.date_naive() - date).num_days().abs() <= 1)
}

fn is_hours(want: &Hours, quiet: &Value) -> bool {
    let is_end = |(want, place): (&Option<String>, usize)| {
        let end = quiet["hours"][place].as_str();
        end.is_some_and(|end| want.as_ref().is_none_or(|want| end.starts_with(want)))
    };
    [&want.from, &want.to].into_iter().zip(0..).all(is_end)
}

fn keeps_the_clock_of(want: Zone, zone: &Value, now: Time) -> bool {
    let agrees = |zone: Zone| {
        [now, now + Duration::days(150)].iter().all(|&at| zone.offset(at) == want.offset(at))
    };
    Zone::deserialize(zone).is_ok_and(agrees)
}
