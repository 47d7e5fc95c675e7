//! What the model is called for, with default settings, over weeks of simulated time.

use std::fmt::Write;

use anyhow::{Result, ensure};
use chrono::{DateTime, TimeDelta, Utc};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::{
    chatter,
    harness::Bot,
    rig::REPLY,
    stand_ins::Model,
    table::{Target, row},
};

const PEOPLE: i64 = 50;
/// Each person has one conversation a day.
const DAYS: i64 = 5;
const MESSAGES_A_DAY: i64 = 3;
const QUIET_DAYS: i64 = 30;

pub fn count() -> Result<()> {
    let alone = [calls_while_idle(PEOPLE / 10)?, calls_while_idle(PEOPLE)?];
    row("Model calls for 50 people: in an idle month", alone, Target::AtMost(0.0));
    let runs = [play(PEOPLE / 10, "on")?, play(PEOPLE, "on")?];
    let each = |figure: fn(&Run) -> f64| runs.each_ref().map(figure);
    let others = each(|run| {
        run.calls(|purpose| !["reply", "reading", "opener", "extraction"].contains(&purpose))
    });
    row("To decide, or for anything else", others, Target::AtMost(0.0));
    let a_turn = each(|run| {
        run.calls(|it| ["reply", "reading"].contains(&it)) / (run.lulls * MESSAGES_A_DAY as f64)
    });
    row("A turn", a_turn, Target::AtMost(2.0));
    row("An opener", each(|run| run.calls_for_each("opener")), Target::AtMost(1.0));
    let a_lull = each(|run| run.calls(|purpose| purpose == "extraction") / run.lulls);
    row("A lull", a_lull, Target::AtMost(1.0));
    Ok(())
}

struct Run {
    journal: Vec<Value>,
    lulls: f64,
}

impl Run {
    fn calls(&self, is_counted: impl Fn(&str) -> bool) -> f64 {
        let calls = self.journal.iter().filter(|entry| entry["kind"] == "model_call");
        calls.filter(|call| call["purpose"].as_str().is_some_and(&is_counted)).count() as f64
    }

    /// The stand-in repeats itself, so most go out in a fixed phrase, after their call.
    fn calls_for_each(&self, kind: &str) -> f64 {
        let sent = self.journal.iter().filter(|entry| entry["as"] == kind).count();
        self.calls(|purpose| purpose == kind) / sent as f64
    }
}

/// Nobody writes any more, and nobody wants to be written to.
fn calls_while_idle(people: i64) -> Result<f64> {
    let mut run = play(people, "off")?;
    let at = |entry: &Value| entry["at"].as_str()?.parse::<DateTime<Utc>>().ok();
    run.journal.retain(|entry| at(entry).is_none_or(|at| at >= day(DAYS)));
    Ok(run.calls(|_| true))
}

fn day(number: i64) -> DateTime<Utc> {
    DateTime::UNIX_EPOCH + TimeDelta::days(21_000 + number)
}

fn play(people: i64, reachout: &str) -> Result<Run> {
    let model = Model::answering(REPLY);
    let bot = Bot::new(&model.config());
    bot.write("scenario", scenario(people, reachout)?);
    let until = day(DAYS + QUIET_DAYS).to_rfc3339();
    let output = bot.output(&["simulate", "scenario", "--json", "--until", &until]);
    let journal = output.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let run = Run { journal, lulls: (people * DAYS) as f64 };
    ensure!(run.calls(|_| true) == model.calls() as f64, "the journal and the model disagree");
    Ok(run)
}

fn scenario(people: i64, reachout: &str) -> Result<String> {
    let (mut lines, mut dice) = (String::new(), ChaCha8Rng::seed_from_u64(0));
    let mut say =
        |at, from, text| writeln!(lines, "{}", json!({"at": at, "from": from, "text": text}));
    for person in 0..people {
        say(day(0), person, format!("/reachout {reachout}"))?;
    }
    for number in 0..DAYS * MESSAGES_A_DAY {
        let evening = day(number / MESSAGES_A_DAY) + TimeDelta::hours(19);
        let at = evening + TimeDelta::minutes(4 * (number % MESSAGES_A_DAY));
        for person in 0..people {
            say(at, person, chatter::message(person, &mut dice))?;
        }
    }
    Ok(lines)
}
