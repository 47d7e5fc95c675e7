//! SIGKILL and SIGTERM at random moments, under traffic on both platforms at once.

mod side;

use std::{
    thread,
    time::{Duration, Instant},
};

use chrono::{NaiveTime, TimeDelta, Utc};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::{
    harness::{Bot, wait_until},
    stand_ins::{Answer, Discord, Model, Platform, Telegram},
};
use side::{LISTENERS, Side};

/// The hour of the first listener's plan. Each of the others has one an hour later.
const FIRST_PLAN: i64 = 12;
/// Each life of the process begins so much later by its own clock, so that openers fall due.
const BETWEEN_LIVES: TimeDelta = TimeDelta::minutes(20);
const SETTINGS: &str = "
daily_calls = 100000
daily_calls_per_person = 100000
daily_calls_per_group = 100000
[access]
people = '*'
groups = '*'
[conversation]
debounce_ms = 0
[persona]
timezone = 'UTC'
[life]
reply_delay = 'none'
activity_hours = { work = [], training = [], meal = [], grooming = [], commute = [], errands = [], walk = [] }
";

fn has_empty_outbox(bot: &Bot) -> bool {
    !bot.export().contains("\"letter/")
}

/// Ever more seldom, or on a busy machine notes would come faster than they are taken in.
fn is_time_to_write(pauses: usize, first: usize) -> bool {
    pauses >= first && pauses.is_power_of_two()
}

#[test]
fn a_few_kills() {
    kills_lose_nothing_and_repeat_only_what_was_on_the_wire(12);
}

#[test]
#[ignore = "takes minutes"]
fn two_hundred_kills() {
    kills_lose_nothing_and_repeat_only_what_was_on_the_wire(200);
}

#[test]
fn a_few_stops() {
    stops_lose_nothing_and_repeat_nothing(8);
}

#[test]
#[ignore = "takes minutes"]
fn two_hundred_stops() {
    stops_lose_nothing_and_repeat_nothing(200);
}

fn stops_lose_nothing_and_repeat_nothing(stops: usize) {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let (mut discord, mut telegram) = (Side::<Discord>::new(), Side::<Telegram>::new());
    let model = Model::start();
    let tables = [discord.platform.config(), telegram.platform.config(), model.config()];
    let mut bot = Bot::new(&(tables.concat() + SETTINGS));
    bot.start();
    discord.platform.ledger().wait_for_sign_in();
    discord.meet();
    telegram.meet();
    for ledger in [discord.platform.ledger(), telegram.platform.ledger()] {
        ledger.entries().confirms_after = Duration::from_millis(300);
    }
    for life in 0..stops {
        // An answer shows only the last fifty notes of a burst, so they must not pile up for long.
        if life % 10 == 0 {
            discord.wait_for_every_answer();
            telegram.wait_for_every_answer();
        }
        if life % 20 == 1 {
            telegram.write_as_a_crowd();
        }
        // Every other stop comes at a send on the other platform.
        let attempts = |discord: &Side<Discord>, telegram: &Side<Telegram>| {
            if life % 2 == 0 { discord.attempts() } else { telegram.attempts() }
        };
        let sends = attempts(&discord, &telegram) + random.random_range(1..4);
        let mut pauses = 0;
        wait_until("it to send", || {
            for _ in 0..if pauses == 0 || is_time_to_write(pauses, 256) { 8 } else { 0 } {
                discord.write(&mut random, false);
                telegram.write(&mut random, false);
            }
            pauses += 1;
            attempts(&discord, &telegram) >= sends
        });
        // The pause chooses the moment; nothing waits on it.
        thread::sleep(Duration::from_millis(random.random_range(0..400)));
        assert_eq!(bot.terminate(), Some(0));
        bot.start();
    }
    telegram.write(&mut random, false);
    discord.wait_for_every_answer();
    telegram.wait_for_every_answer();
    wait_until("the outbox to empty", || has_empty_outbox(&bot));
    discord.judge_repeats(&[], &bot.log());
    telegram.judge_repeats(&[], &bot.log());
}

fn kills_lose_nothing_and_repeat_only_what_was_on_the_wire(random_kills: usize) {
    let mut kills = Vec::new();
    let mut kill = |bot: &mut Bot| {
        bot.kill();
        kills.push(Instant::now());
    };
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let (mut discord, mut telegram) = (Side::<Discord>::new(), Side::<Telegram>::new());
    let model = Model::start();
    let tables = [discord.platform.config(), telegram.platform.config(), model.config()];
    let mut bot = Bot::new(&(tables.concat() + SETTINGS));
    bot.make_its_clock_movable();
    // Yesterday's, since a message that is older than the bot's clock would teach it another hour.
    let yesterday = Utc::now().with_time(NaiveTime::MIN).unwrap() - TimeDelta::days(1);
    let offset_to = |hour| yesterday + TimeDelta::hours(hour) - Utc::now();
    bot.move_its_clock(offset_to(FIRST_PLAN));
    bot.start();
    discord.platform.ledger().wait_for_sign_in();
    discord.meet();
    telegram.meet();
    // So that openers fall due in many different lives.
    for (listener, hour) in LISTENERS.zip(FIRST_PLAN..) {
        bot.move_its_clock(offset_to(hour + 2));
        discord.tell_of_a_plan(listener, hour);
        telegram.tell_of_a_plan(listener, hour);
    }
    let greetings = (0..1000).map(|number| Answer::text(&format!("Hello, number {number}!")));
    model.on("one short, friendly text", greetings);
    wait_until("the outbox to empty", || has_empty_outbox(&bot));
    discord.attempts_before = discord.attempts();
    telegram.attempts_before = telegram.attempts();
    kill(&mut bot);

    // Quick kills build a backlog, behind which every opener may be lost, as is allowed. So until
    // one has been tried on each platform, a life ends only with that or when it has nothing to send.
    let mut offset = offset_to(25 + FIRST_PLAN);
    while discord.openers() == 0 || telegram.openers() == 0 {
        offset += BETWEEN_LIVES;
        assert!(offset < offset_to(48 + FIRST_PLAN), "no opener came");
        bot.move_its_clock(offset);
        discord.write(&mut random, false);
        telegram.write(&mut random, false);
        bot.start();
        wait_until("openers, or nothing left to send", || {
            (discord.openers() > 0 && telegram.openers() > 0)
                || (discord.is_answered() && telegram.is_answered() && has_empty_outbox(&bot))
        });
        kill(&mut bot);
    }

    println!("{} openers before the random kills", discord.openers() + telegram.openers());
    for life in 0..random_kills {
        // A group gets few, since it is allowed six replies a minute.
        discord.write(&mut random, life % 6 == 0);
        telegram.write(&mut random, life % 6 == 3);
        offset += BETWEEN_LIVES;
        bot.move_its_clock(offset);
        bot.start();
        // An answer shows only the notes that fit a prompt, so they must not pile up for long.
        if life % 10 == 9 {
            discord.wait_for_every_answer();
            telegram.wait_for_every_answer();
        }
        // Counting sends finds the moments that matter, however busy the machine is.
        let sends = discord.attempts() + telegram.attempts() + random.random_range(0..6);
        let mut pauses = 0;
        wait_until("it to send", || {
            pauses += 1;
            if is_time_to_write(pauses, 32) {
                discord.write(&mut random, false);
                telegram.write(&mut random, false);
            }
            discord.attempts() + telegram.attempts() >= sends
        });
        // The pause chooses the moment; nothing waits on it.
        let longest = *[1, 10, 100, 400].choose(&mut random).unwrap();
        thread::sleep(Duration::from_millis(random.random_range(0..longest)));
        kill(&mut bot);
    }

    // Its answer shows that the bot is up, and can be asked for an export.
    telegram.write(&mut random, false);
    bot.start();
    discord.wait_for_every_answer();
    telegram.wait_for_every_answer();
    wait_until("the outbox to empty", || has_empty_outbox(&bot));
    assert_eq!(bot.terminate(), Some(0));
    let backup = bot.export();
    let episodes = backup.lines().filter(|line| line.starts_with(r#"{"key":"episode/"#));
    let episodes = Vec::from_iter(
        episodes.map(|line| serde_json::from_str::<Value>(line).unwrap()["value"].take()),
    );
    discord.judge_openers(&episodes);
    telegram.judge_openers(&episodes);
    discord.judge_repeats(&kills, &bot.log());
    telegram.judge_repeats(&kills, &bot.log());
}
