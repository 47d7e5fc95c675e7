//! How long others wait for a reply while one person's command, or the store's upkeep, is done.

use std::{
    fmt::Write,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use chrono::{TimeDelta, Utc};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::{
    chatter,
    rig::{FIRST_PERSON, REPLY, Rig, milliseconds},
    stand_ins::{Platform, Telegram},
    table::{Target, row, single},
};

const TARGET: Target = Target::AtMost(100.0);
/// They take turns, so that none reaches their cap.
const BYSTANDERS: std::ops::Range<i64> = 10_000..11_000;
const BETWEEN_MESSAGES: Duration = Duration::from_millis(10);
/// A command may be answered in parts, or before its work is done.
const QUIET: Duration = Duration::from_secs(3);
const LONGEST_JOB: Duration = Duration::from_secs(900);

/// `messages` is the length of the longest history.
pub fn behind_commands(messages: i64) -> Result<()> {
    let measure = |name: &str, messages: i64, job: fn(&Rig) -> Result<f64>| {
        let waits = [job(&with_history(messages / 10)?)?, job(&with_history(messages)?)?];
        row(&format!("The longest wait behind {name} with {messages} messages, ms"), waits, TARGET);
        anyhow::Ok(())
    };
    measure("30 × `/export`", messages / 10, |rig| behind(rig, &["/export"; 30], || true))?;
    measure("`/memory remove history`", messages, |rig| backed_up(rig, "/memory remove history"))?;
    measure("`/forget`", messages, erasure)
}

/// Of the store that the running bot has.
pub fn behind_upkeep(rig: &Rig) -> Result<()> {
    single(
        "The longest wait behind its automatic backup, ms",
        backed_up(rig, "/reachout off")?,
        TARGET,
    );
    let bot = &rig.bot;
    let wait = thread::scope(|threads| {
        let export = threads.spawn(|| bot.output(&["export", "backup"]));
        behind(rig, &[], || export.is_finished())
    });
    single("The same, behind `betimes export`", wait?, TARGET);
    single("The same, behind an erasure and its rewrite", erasure(rig)?, TARGET);
    Ok(())
}

fn erasure(rig: &Rig) -> Result<f64> {
    behind(rig, &["/forget confirm"], || rig.bot.log().contains("the store was rewritten"))
}

fn backed_up(rig: &Rig, command: &str) -> Result<f64> {
    let before = rig.bot.backups();
    behind(rig, &[command], || rig.bot.backups() != before)
}

/// The first person gives the commands. Others write, one after the other, until all is done.
fn behind(rig: &Rig, commands: &[&str], is_done: impl Fn() -> bool) -> Result<f64> {
    let answers = || rig.telegram.ledger().sent_to(FIRST_PERSON).len();
    let (began, before) = (Instant::now(), answers());
    commands.iter().for_each(|command| rig.telegram.dm(FIRST_PERSON, command));
    let (mut longest, mut seen, mut last_news) = (Duration::ZERO, before, began);
    for bystander in BYSTANDERS.cycle() {
        let written = Instant::now();
        rig.telegram.dm(bystander, "hey, how's your day going?");
        longest = longest.max(rig.wait_for(1, REPLY)?[0].0 - written);
        let answered = answers();
        let is_unanswered = answered == before && !commands.is_empty();
        if std::mem::replace(&mut seen, answered) != answered || is_unanswered || !is_done() {
            last_news = Instant::now();
        } else if last_news.elapsed() > QUIET {
            break;
        }
        ensure!(began.elapsed() < LONGEST_JOB, "{commands:?} did not end:\n{}", rig.bot.log());
        thread::sleep(BETWEEN_MESSAGES);
    }
    Ok(milliseconds(longest))
}

fn with_history(messages: i64) -> Result<Rig> {
    let (mut lines, mut dice) = (String::new(), ChaCha8Rng::seed_from_u64(0));
    for age in (1..=messages).rev() {
        let (text, at) = (chatter::message(0, &mut dice), Utc::now() - TimeDelta::minutes(age));
        writeln!(lines, "{}", json!({"episode_body": text, "at": at}))?;
    }
    let mut rig = Rig::new();
    rig.configure("");
    rig.bot.write("history.jsonl", lines);
    rig.bot.output(&["import", "history.jsonl", "--person", &Telegram::entry(FIRST_PERSON)]);
    rig.start("");
    rig.talk(&[FIRST_PERSON], Rig::write_on_telegram)?;
    Ok(rig)
}
