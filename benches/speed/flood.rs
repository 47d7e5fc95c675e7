//! Everyone writes at once, and the bot is killed the moment that it has confirmed it all.

use std::{
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use rustix::process::Signal;

use crate::{
    bare_sled,
    rig::{CHATS, Rig, people},
    table::{Target, row},
};

const ROUNDS: usize = 10;
const ALL_READ: &str = "betimes_queue_length{queue=\"inbox\"} 0";
/// Each look counts what waits, which takes from the reading. So a larger flood gets rarer looks.
const BETWEEN_LOOKS_A_MESSAGE: Duration = Duration::from_micros(20);

/// Each is in messages a second.
struct Flood {
    taken_in: f64,
    bare_sled: f64,
    read: f64,
    answered: f64,
}

pub fn intake() -> Result<()> {
    let floods = [flood(CHATS / 10)?, flood(CHATS)?];
    let each = |figure: fn(&Flood) -> f64| floods.each_ref().map(figure);
    let name = "Messages a second, durably taken in, over 1,000 chats";
    row(name, each(|it| it.taken_in), Target::AtLeast(5000.0));
    row("Bare sled, with the same commits", each(|it| it.bare_sled), Target::None);
    row("Share of bare sled", each(|it| it.taken_in / it.bare_sled), Target::AtLeast(0.25));
    row("Messages a second, taken in and read", each(|it| it.read), Target::None);
    row("Replies a second, when all write at once", each(|it| it.answered), Target::None);
    Ok(())
}

fn flood(chats: i64) -> Result<Flood> {
    let (mut rig, people) = (Rig::new(), people(chats));
    rig.start("");
    let began = Instant::now();
    rig.talk(&people, Rig::write_on_telegram)?;
    let answered = people.len() as f64 / began.elapsed().as_secs_f64();
    rig.wait_for_quiet();
    let before = rig.bot.export();

    // Stopped, it cannot begin before they have all written.
    rig.bot.signal(Signal::STOP);
    let writers = people.repeat(ROUNDS);
    writers.iter().for_each(|&person| rig.write_on_telegram(person));
    let began = Instant::now();
    rig.bot.signal(Signal::CONT);
    rig.wait_until_taken_in();
    let taking_in = began.elapsed();
    rig.bot.kill();
    let after = rig.bot.export();

    let reading = read_the_rest(&mut rig, writers.len().try_into()?)?;
    let kept = rig.bot.export().matches(r#""speaker":{"person""#).count();
    ensure!(kept == people.len() + writers.len(), "it has {kept} of their messages");
    drop(rig);

    let rate = |time: Duration| writers.len() as f64 / time.as_secs_f64();
    let bare_sled = rate(bare_sled::replay(&before, &after, ROUNDS)?);
    Ok(Flood { taken_in: rate(taking_in), bare_sled, read: rate(taking_in + reading), answered })
}

/// The start counts, since it reads while it signs in.
fn read_the_rest(rig: &mut Rig, messages: u32) -> Result<Duration> {
    let began = Instant::now();
    rig.start("");
    while !rig.visit("/metrics")?.0.contains(ALL_READ) {
        thread::sleep(BETWEEN_LOOKS_A_MESSAGE * messages);
    }
    Ok(began.elapsed())
}
