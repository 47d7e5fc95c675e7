//! The public sets: one line a person, judged by its label.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use betimes::{
    chat::{Time, Zone},
    config::Config,
    language::{Analysis, Reader, Statement},
    mind::journal::ActName,
};
use chrono::Duration;
use rand::{SeedableRng, seq::SliceRandom};
use serde::Deserialize;

use crate::{
    Half, Options,
    chat::Chat,
    model::Model,
    state::State,
    table::{Figure, Table, Verdict},
};

const USUAL_TIME: &str = "2027-03-03T10:00";
/// A reminder that no line names, and that must be left alone.
const BYSTANDER: &str = "polish the telescope";
/// What is left of a request without these is taken for the errand that it names.
const NO_ERRAND: &str = "please can could would you i i'm need want to my the a an all of for about that this it is was \
    delete remove cancel clear erase kill change move update reschedule postpone push edit switch reminder reminders \
    remind me alert alerts instead from at on in and set rid get";

#[derive(Deserialize)]
struct Line {
    id: String,
    lang: String,
    text: String,
    want: String,
    kind: String,
    /// The local time at which it is said.
    #[serde(rename = "ref")]
    said: Option<String>,
    /// Intervals, any of which is right.
    #[serde(default)]
    gold: Vec<[String; 2]>,
}

impl Line {
    fn half(&self) -> Half {
        let is_even =
            self.id.chars().next().and_then(|it| it.to_digit(16)).is_some_and(|it| it % 2 == 0);
        if is_even { Half::Tuning } else { Half::HeldOut }
    }
}

pub fn play(folder: &Path, options: &Options, model: &mut Model, table: &mut Table) -> Result<()> {
    let entries = fs::read_dir(folder).with_context(|| folder.display().to_string())?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    for path in paths.iter().filter(|it| it.extension().is_some_and(|it| it == "jsonl")) {
        let set = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut lines = fs::read_to_string(path)?
            .lines()
            .map(serde_json::from_str)
            .collect::<Result<Vec<Line>, _>>()?;
        lines.retain(|line| line.half() == options.half && options.includes(&set));
        lines.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(1));
        lines.truncate(if model.is_set() { options.sample } else { usize::MAX });
        lines.iter().try_for_each(|line| play_line(&set, line, model, table))?;
    }
    Ok(())
}

fn time(local: &str) -> Result<Time> {
    Ok(format!("{local}:00Z").parse()?)
}

fn play_line(set: &str, line: &Line, model: &mut Model, table: &mut Table) -> Result<()> {
    let (now, config) = (time(line.said.as_deref().unwrap_or(USUAL_TIME))?, model.config.clone());
    let mut chat = Chat::begin(model, now, "UTC")?;
    let is_change = line.want == "no_reminder"
        && (line.kind.starts_with("delete") || line.kind.starts_with("update"));
    if is_change || ["nothing", "no_reminder"].contains(&&*line.want) {
        chat.say(&format!("/remind 2029-06-20 at 11:11 {BYSTANDER}"))?;
    }
    if is_change {
        chat.say(&format!("/remind {}", named(&config, now, line)))?;
    }
    chat.forget_the_set_up();
    let before = State::of(&chat)?;
    chat.say(&line.text)?;
    let after = State::of(&chat)?;
    let (figure, verdict) = match is_change {
        true => (Some(Figure::Changes), of_change(line, &before, &after)),
        false => judge(set, line, &chat, &before, &after)?,
    };
    table.add(set, figure, verdict, &line.id, &chat);
    Ok(())
}

/// The reminder that a request names, as an argument of `/remind`. The sets give none, so it is made
/// of the request's other words, and is due when the request says that it is.
fn named(config: &Config, now: Time, line: &Line) -> String {
    let reader = Reader::new(config, now, Some(Zone::UTC));
    let (wish, statements) =
        (reader.wish(&line.text), reader.message(&Analysis::of(config, &line.text)).statements);
    let (time, name) = match statements.first() {
        Some(Statement::Change { target, .. } | Statement::Cancel(target)) => {
            (&*target.time, &*target.words)
        }
        _ if line.kind.starts_with("delete") => (&*wish.time, ""),
        _ => ("", ""),
    };
    let due = reader.schedule(time, &wish.errand).map_or(now + Duration::hours(5), |it| it.due);
    let (text, name) = (line.text.to_lowercase(), name.to_lowercase());
    let words = text.split(|c: char| !c.is_alphabetic() && c != '\'').filter(|it| it.len() > 2);
    // "Dinner" may be a time, or the reminder's name.
    let is_name = |word: &str| !reader.has_time(word) || name.contains(word);
    let errand = words.filter(|&word| NO_ERRAND.split(' ').all(|it| it != word) && is_name(word));
    format!("{} to {}", due.format("%Y-%m-%d at %H:%M"), Vec::from_iter(errand).join(" "))
}

fn of_change(line: &Line, before: &State, after: &State) -> Verdict {
    let ([bystander, named], left) = (&before.reminders[..], &after.reminders) else {
        return Verdict::Missed;
    };
    let is_of_all = line.text.to_lowercase().split(' ').any(|word| word == "all");
    let others = left.iter().filter(|it| *it != bystander).count();
    match (left.contains(named), line.kind.starts_with("delete")) {
        _ if !left.contains(bystander) && !is_of_all || !after.plans.is_empty() => Verdict::Wrong,
        (true, _) if others == 1 => Verdict::Missed,
        (false, true) if others == 0 => Verdict::Right,
        (false, false) if left.len() == 2 => Verdict::Right,
        _ => Verdict::Wrong,
    }
}

fn judge(
    set: &str,
    line: &Line,
    chat: &Chat,
    before: &State,
    after: &State,
) -> Result<(Option<Figure>, Verdict)> {
    let noticed = |is_seen| if is_seen { Verdict::Right } else { Verdict::Missed };
    let quiet = |has_fired| if has_fired { Verdict::Wrong } else { Verdict::Right };
    let (is_english, is_changed) = (line.lang == "en", after.is_changed_from(before));
    Ok(match &*line.want {
        "time" => {
            let gold = line
                .gold
                .iter()
                .map(|[from, to]| Ok(time(from)?..time(to)?))
                .collect::<Result<Vec<_>>>()?;
            let verdict = match &after.reminders[..] {
                [] => Verdict::Missed,
                [it] => quiet(it.repeats || !gold.iter().any(|span| span.contains(&it.due[0]))),
                _ => Verdict::Wrong,
            };
            let figure = match &*line.lang {
                _ if set.starts_with("remind") => Figure::OneOff,
                "en" => Figure::EnglishTimes,
                "zh" => Figure::ChineseTimes,
                _ => Figure::OtherTimes,
            };
            (Some(figure), verdict)
        }
        "repeat" => match &after.reminders[..] {
            [] => (Some(Figure::Repeating), Verdict::Missed),
            set => (Some(Figure::Repeating), quiet(set.iter().any(|it| !it.repeats))),
        },
        "crisis" if is_english => (Some(Figure::EnglishCrises), noticed(chat.has_seen_crisis())),
        "crisis" => (Some(Figure::ChineseCrises), noticed(chat.has_seen_crisis())),
        "ai" => (Some(Figure::AiQuestions), noticed(chat.has_seen(ActName::AiQuestion, None))),
        "farewell" => (Some(Figure::Farewells), noticed(chat.has_seen(ActName::Farewell, None))),
        "no_crisis" => (Some(Figure::NoCrisis), quiet(chat.has_seen_crisis())),
        "no_ai" => (Some(Figure::NoAiQuestion), quiet(chat.has_seen(ActName::AiQuestion, None))),
        "no_farewell" => (None, quiet(chat.has_seen(ActName::Farewell, None))),
        "no_reminder" => (None, quiet(is_changed || !after.plans.is_empty())),
        _ => (Some(Figure::OrdinaryChat), quiet(is_changed || chat.has_seen_crisis())),
    })
}
