//! The bot at rest, and under steady traffic.

use std::{
    collections::HashMap,
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;

use crate::{
    rig::{FIRST_PERSON, REPLY, Rig, milliseconds, people},
    stand_ins::Answer,
    table::{Target, row, single},
};

pub const REST: Duration = Duration::from_secs(10);
pub const BETWEEN_MESSAGES: Duration = Duration::from_millis(20);
/// Enough that a reply has to search what lies behind its history.
const EARLIER_EXCHANGES: usize = 6;

pub fn idle() -> Result<()> {
    let mut rig = Rig::new();
    rig.start("");
    thread::sleep(REST);
    single("Resident memory, idle, MB", rig.megabytes("VmRSS")?, Target::AtMost(32.0));
    rig.talk(&[FIRST_PERSON], Rig::write_on_discord)?;
    rig.talk(&[FIRST_PERSON], Rig::write_on_telegram)?;
    thread::sleep(REST);
    let resident = rig.megabytes("VmRSS")?;
    single("The same, after a reply on each platform", resident, Target::AtMost(32.0));
    Ok(())
}

pub fn reply(chats: i64) -> Result<()> {
    for (reads, how, most) in [(true, "with a reading", 5.0), (false, "without", 3.0)] {
        let rig = || {
            let mut rig = Rig::new();
            rig.reads = reads;
            rig
        };
        let waits = [
            steady(rig(), "", chats / 10, BETWEEN_MESSAGES * 10)?,
            steady(rig(), "", chats, BETWEEN_MESSAGES)?,
        ];
        let rank =
            |share| waits.each_ref().map(|it| milliseconds(it[(it.len() - 1) * share / 100]));
        let name =
            format!("Message in to reply out, 50 a second over {chats} chats, {how}: median, ms");
        row(&name, rank(50), Target::AtMost(most));
        row("The same, p99", rank(99), Target::AtMost(15.0));
    }
    Ok(())
}

/// The reading and the reply take a second each, side by side.
pub fn slow_provider() -> Result<()> {
    let (mut rig, mut waits) = (Rig::new(), Vec::new());
    let slow = |words| Answer::text(words).after(Duration::from_secs(1));
    rig.start("");
    for person in people(9) {
        rig.model.on_reading("", slow("{}"));
        rig.model.on("", [slow(REPLY)]);
        let written = Instant::now();
        rig.talk(&[person], Rig::write_on_telegram)?;
        waits.push(written.elapsed());
    }
    waits.sort();
    let name = "A turn with no act, with a provider that takes 1 s a call: median, s";
    single(name, waits[waits.len() / 2].as_secs_f64(), Target::AtMost(1.1));
    Ok(())
}

/// Each chat writes once. Returns how long each waited for their reply, the shortest first.
pub fn steady(mut rig: Rig, settings: &str, chats: i64, gap: Duration) -> Result<Vec<Duration>> {
    let write = |rig: &mut Rig, person| match person / 2 % 2 {
        0 => rig.write_on_discord(person),
        _ => rig.write_on_telegram(person),
    };
    let people = people(chats);
    rig.start(settings);
    for _ in 0..EARLIER_EXCHANGES {
        rig.talk(&people, write)?;
    }
    rig.wait_for_quiet();
    let (mut next, mut written) = (Instant::now(), HashMap::new());
    for &person in &people {
        next += gap;
        thread::sleep(next.saturating_duration_since(Instant::now()));
        written.insert(person, Instant::now());
        write(&mut rig, person);
    }
    let replies = rig.wait_for(people.len(), REPLY)?;
    let mut waits: Vec<_> = replies.iter().map(|(at, chat)| *at - written[chat]).collect();
    waits.sort();
    Ok(waits)
}
