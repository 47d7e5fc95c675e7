//! How much of each request a provider could take from its cache of the one before.

use std::fmt::Write;

use anyhow::{Result, ensure};
use chrono::{DateTime, TimeDelta};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::{
    chatter,
    harness::Bot,
    stand_ins::Model,
    table::{Target, single},
};

const TURNS: usize = 100;

pub fn share() -> Result<()> {
    let (mut lines, mut dice) = (String::new(), ChaCha8Rng::seed_from_u64(0));
    let mut at = DateTime::UNIX_EPOCH + TimeDelta::days(21_000) + TimeDelta::hours(12);
    for _ in 0..TURNS {
        at += TimeDelta::minutes(3);
        writeln!(
            lines,
            "{}",
            json!({"at": at, "from": 0, "text": chatter::message(0, &mut dice)})
        )?;
    }
    let model = Model::start();
    let bot =
        Bot::new(&(model.config() + "[life]\nreply_delay = 'none'\n[memory]\nextract = false"));
    bot.write("scenario", lines);
    bot.output(&["simulate", "scenario", "--until", &(at + TimeDelta::minutes(3)).to_rfc3339()]);
    let requests = Vec::from_iter(model.requests().iter().map(as_read));
    ensure!(requests.len() == TURNS, "{TURNS} turns made {} requests", requests.len());

    let shares = requests.iter().zip(&requests[1..]).map(|(last, next)| {
        let repeated = last.bytes().zip(next.bytes()).take_while(|(a, b)| a == b).count();
        100.0 * repeated as f64 / next.len() as f64
    });
    let name = format!("Share of a request that repeats the last one's start, {TURNS} turns, %");
    single(&name, shares.sum::<f64>() / (TURNS - 1) as f64, Target::AtLeast(80.0));
    Ok(())
}

/// In the order in which a model reads it.
fn as_read(request: &Value) -> String {
    let turns = request["messages"].as_array().into_iter().flatten();
    turns.map(|turn| format!("{}{}", turn["role"], turn["content"])).collect()
}
