//! Life: its state now, today's rhythm, its plans, its daydreams, the last two days and how it lives.

use chrono::{Days, NaiveDate, NaiveTime};
use maud::{Markup, html};

use super::{Page, frame, troubles};
use crate::{
    config::{Portrait, Pursuit, Routine, Sleep},
    mind::views::life::{self, LifeView, Pastime, Stretch},
    web::{charts, visit::Visit},
};

const TONES: [&str; 7] = ["sleep", "work", "meal", "moving", "leisure", "chores", "dream"];
const PLANS_SHOWN: usize = 6;
const ROUTINE_KEYS: [&str; 7] =
    ["bedtime", "wake", "modern", "activities", "interests", "places", "company"];

pub async fn show(visit: Visit) -> Page {
    let Visit { config, language, now, .. } = visit.clone();
    let view = visit.bot.read(move |store| life::view(store, &config, language, now)).await?;
    let Some(view) = view else {
        return Ok(frame::page(&visit, "life", frame::empty(&visit, "life.nothing_yet")));
    };
    let today = visit.today();
    let is_activity = |it: &&Stretch| matches!(it.pastime, Pastime::Activity(..));
    let plans =
        view.stretches.iter().filter(is_activity).filter(|it| it.start > now).take(PLANS_SHOWN);
    let daydreams = view
        .stretches
        .iter()
        .rev()
        .filter(|it| matches!(it.pastime, Pastime::State("daydreaming")));
    let past: Vec<_> = view.stretches.iter().rev().filter(|it| it.end <= now).collect();
    let content = html! {
        (troubles::banner(&visit).await?)
        (state(&visit, &view))
        section.card {
            h2 { (visit.word("life.rhythm")) }
            (rhythm(&visit, &view, today))
            ul.legend { @for tone in TONES { li { i.dot.(tone) {} (visit.word(&format!("tone.{tone}"))) } } }
        }
        .columns {
            section.card { h2 { (visit.word("life.next")) } (list(&visit, plans.collect(), today, "life.no_plans")) }
            section.card {
                h2 { (visit.word("life.daydreams")) }
                (list(&visit, daydreams.take(PLANS_SHOWN).collect(), today, "life.no_daydreams"))
                p.quiet { small { (visit.word("life.daydreams_private")) } }
            }
        }
        section.card {
            h2 { (visit.word("life.timeline")) }
            @if past.is_empty() { (frame::empty(&visit, "life.nothing_yet")) }
            .days {
                @for day in past.chunk_by(|a, b| day_of(&visit, a) == day_of(&visit, b)) {
                    @let date = day_of(&visit, day[0]);
                    div { h3 { (date) } (list(&visit, day.to_vec(), date, "life.nothing_yet")) }
                }
            }
        }
        (routine(&visit, &view.portrait))
    };
    Ok(frame::page(&visit, "life", content))
}

/// For each key of the persona, what was read and what holds.
fn routine(visit: &Visit, read: &Portrait) -> Markup {
    let clock = |time: NaiveTime| time.format("%H:%M").to_string();
    let title = |it: &Pursuit| {
        let place = it.place.iter().map(|place| format!(", {place}"));
        format!("{} ({}{})", it.title, it.category, String::from_iter(place))
    };
    let cells = |Sleep { bedtime, wake },
                 is_modern: bool,
                 activities: &[Pursuit],
                 names: [&[String]; 3]| {
        let [interests, places, company] = names.map(|names| names.join(", "));
        let activities = Vec::from_iter(activities.iter().map(title)).join("; ");
        [clock(bedtime), clock(wake), is_modern.to_string(), activities, interests, places, company]
    };
    let now = Routine::of(&visit.config.settings.persona, read);
    let in_force =
        cells(now.sleep, now.is_modern, now.activities, [now.interests, now.places, now.company]);
    let as_read = cells(
        read.sleep.unwrap_or(Sleep::ORDINARY),
        !read.is_otherworldly,
        &read.activities,
        [&read.interests, &read.places, &read.company],
    );
    let rows = ROUTINE_KEYS.iter().zip(as_read).zip(in_force).map(|((key, read), in_force)| {
        [
            html! { code { (key) } },
            html! { bdi { (read) } },
            html! { @if in_force == read { span.quiet { (visit.word("routine.same")) } } @else { bdi { (in_force) } } },
        ]
    });
    let by = if read.by_model.is_some() { "routine.by_model" } else { "routine.by_lists" };
    html! {
        section.card #routine {
            h2 { (visit.word("routine.title")) }
            (frame::table(visit, "routine", &["key", "read", "in_force"], rows))
            p.quiet { small { (visit.word(by)) " " (visit.word("routine.override")) } }
        }
    }
}

fn state(visit: &Visit, view: &LifeView) -> Markup {
    let mood = f64::from(view.mood);
    html! {
        section.card.hero {
            div {
                p.quiet { bdi { (visit.config.settings.persona.name) } " · " (visit.clock(visit.now)) }
                p.doing { (describe(visit, &view.doing)) }
                @if let Some(until) = view.until { p.quiet { (visit.with("life.until", visit.clock(until))) } }
            }
            .meters {
                (charts::share_meter(&visit.word("life.energy"), view.energy.into()))
                (charts::meter(&visit.word("life.mood"), &format!("{mood:+.2}"), 0.5, 0.5 + mood / 2.0))
                (charts::share_meter(&visit.word("life.sleepiness"), view.sleepiness.into()))
                (charts::share_meter(&visit.word("life.boredom"), view.boredom.into()))
            }
        }
    }
}

fn rhythm(visit: &Visit, view: &LifeView, day: NaiveDate) -> Markup {
    let midnight = |day: NaiveDate| visit.zone().instant(day.and_time(NaiveTime::MIN));
    let title = |it: &Stretch| format!("{} {}", times(visit, it), describe(visit, &it.pastime));
    let day = midnight(day)..midnight(day + Days::new(1));
    charts::rhythm(&visit.word("life.rhythm"), day, visit.now, &view.stretches, title)
}

/// A stretch on another day than `usual` shows its date.
fn list(visit: &Visit, stretches: Vec<&Stretch>, usual: NaiveDate, if_empty: &str) -> Markup {
    html! {
        @if stretches.is_empty() { (frame::empty(visit, if_empty)) }
        ul.stretches {
            @for stretch in stretches {
                li {
                    time { (times(visit, stretch)) }
                    i.dot.(charts::tone(&stretch.pastime)) {}
                    span {
                        (describe(visit, &stretch.pastime))
                        @if day_of(visit, stretch) != usual { " " small.quiet { (day_of(visit, stretch)) } }
                    }
                }
            }
        }
    }
}

fn day_of(visit: &Visit, stretch: &Stretch) -> NaiveDate {
    visit.zone().local(stretch.start).date()
}

fn times(visit: &Visit, stretch: &Stretch) -> String {
    format!("{}–{}", visit.clock(stretch.start), visit.clock(stretch.end))
}

fn describe(visit: &Visit, pastime: &Pastime) -> String {
    match pastime {
        Pastime::Activity(_, title) => title.clone(),
        Pastime::State(state) => visit.name("state", state),
    }
}
