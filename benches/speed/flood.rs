//! Everyone writes at once, and the bot is killed the moment that it has confirmed it all.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rustix::process::Signal;

use crate::{
    rig::{Rig, people},
    table::{Target, row},
};

const ROUNDS: usize = 10;

/// Each is in messages a second.
struct Flood {
    read: f64,
    answered: f64,
}

pub fn intake(chats: i64) -> Result<()> {
    let floods = [flood(chats / 10, false)?, flood(chats, false)?];
    let each = |figure: fn(&Flood) -> f64| floods.each_ref().map(figure);
    let name = format!("Messages a second, stored and read, over {chats} chats");
    row(&name, each(|it| it.read), Target::AtLeast(3000.0));
    row("Replies a second, when all write at once", each(|it| it.answered), Target::None);
    let paused = [flood(chats / 10, true)?.read, flood(chats, true)?.read];
    row("Messages a second, with replies waiting for the usual pause", paused, Target::None);
    Ok(())
}

fn flood(chats: i64, debounces: bool) -> Result<Flood> {
    let (mut rig, people) = (Rig::new(), people(chats));
    rig.debounces = debounces;
    rig.start("");
    let began = Instant::now();
    rig.talk(&people, Rig::write_on_telegram)?;
    let answered = rate(&people, began.elapsed());
    rig.wait_for_quiet();

    // Stopped, it cannot begin before they have all written.
    rig.bot.signal(Signal::STOP);
    let writers = people.repeat(ROUNDS);
    writers.iter().for_each(|&person| rig.write_on_telegram(person));
    let began = Instant::now();
    rig.bot.signal(Signal::CONT);
    rig.wait_until_taken_in();
    let read = rate(&writers, began.elapsed());
    rig.bot.kill();

    let kept = rig.bot.export().matches(r#""speaker":{"person""#).count();
    ensure!(kept == people.len() + writers.len(), "it has {kept} of their messages");
    Ok(Flood { read, answered })
}

fn rate(writers: &[i64], time: Duration) -> f64 {
    writers.len() as f64 / time.as_secs_f64()
}
