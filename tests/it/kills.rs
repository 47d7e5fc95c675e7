//! SIGKILL at random moments, under traffic on both platforms at once. `KILLS` sets how many.

use std::{env, ops::Range, thread, time::Duration};

use chrono::{NaiveTime, TimeDelta, Utc};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::{
    harness::{Bot, wait_until},
    stand_ins::{Answer, Discord, Model, Platform, Telegram},
};

const TALKERS: Range<i64> = 110..122;
/// They tell of a plan and then keep silent, so all that they get afterwards is openers.
const LISTENERS: Range<i64> = 130..138;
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

/// One platform, and all that people have written on it.
struct Side<P> {
    platform: P,
    written: Vec<(i64, String)>,
    attempts_before: usize,
}

impl<P: Platform> Side<P> {
    fn new() -> Self {
        Self { platform: P::start(), written: Vec::new(), attempts_before: 0 }
    }

    /// On Discord, only a chat that it knows can be read on after a restart.
    fn meet(&mut self) {
        let Self { platform, .. } = self;
        platform.mention(TALKERS.start, "hello");
        TALKERS.for_each(|person| platform.dm(person, "hello"));
        for line in ["/timezone UTC", "/reachout often"] {
            LISTENERS.for_each(|person| platform.dm(person, line));
        }
        let ledger = platform.ledger();
        TALKERS.chain([P::GROUP]).for_each(|chat| drop(ledger.wait_for_text(chat, "hello")));
    }

    fn tell_of_a_plan(&self, listener: i64, hour: i64) {
        self.platform.dm(listener, &format!("interview tomorrow at {hour}:00"));
        self.platform.ledger().wait_for_text(listener, "You said");
    }

    fn write(&mut self, random: &mut impl Rng, in_group: bool) {
        let person = random.random_range(TALKERS);
        let text = format!("note {};", self.written.len());
        match in_group {
            true => self.platform.mention(TALKERS.start, &text),
            false => self.platform.dm(person, &text),
        }
        self.written.push((if in_group { P::GROUP } else { person }, text));
    }

    fn attempts(&self) -> usize {
        self.platform.ledger().entries().attempts.len()
    }

    fn openers(&self) -> usize {
        LISTENERS.map(|person| self.openers_tried(person).len()).sum()
    }

    fn openers_tried(&self, person: i64) -> Vec<String> {
        let entries = self.platform.ledger().entries();
        let theirs = entries.attempts[self.attempts_before..].iter().filter(|it| it.0 == person);
        theirs.map(|(_, text)| text.clone()).collect()
    }

    fn is_answered(&self) -> bool {
        self.written.iter().all(|(_, text)| self.platform.ledger().times_sent(text) > 0)
    }

    fn wait_for_every_answer(&self) {
        for (chat, text) in &self.written {
            self.platform.ledger().wait_for_text(*chat, text);
        }
    }

    fn judge(&self, episodes: &[Value], kills: usize) {
        let ledger = self.platform.ledger();
        let doubled = self.written.iter().filter(|(_, text)| ledger.times_sent(text) > 1).count();
        for person in LISTENERS {
            let is_opener = |episode: &&Value| {
                episode["person"] == P::entry(person) && episode["speaker"]["companion"] == "opener"
            };
            let history = episodes.iter().filter(is_opener);
            let mut history = Vec::from_iter(history.filter_map(|it| it["text"].as_str()));
            // Each has words of its own, and is in the history once.
            for tried in self.openers_tried(person) {
                let place = history.iter().position(|text| tried.starts_with(text));
                history.remove(place.unwrap_or_else(|| panic!("{tried:?} was sent twice")));
            }
        }
        let (name, messages, openers) = (P::NAME, self.written.len(), self.openers());
        println!(
            "{name}: {kills} kills, {messages} messages, {doubled} answered twice, {openers} openers"
        );
        assert!(doubled == 0 || P::COPIES_AFTER_A_REPEAT > 1);
    }
}

fn has_empty_outbox(bot: &Bot) -> bool {
    !bot.export().contains("\"letter/")
}

#[test]
fn every_message_is_answered_no_opener_is_repeated_and_discord_shows_nothing_twice() {
    let kills = env::var("KILLS").map_or(12, |kills| kills.parse().unwrap());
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
    bot.kill();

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
        bot.kill();
    }

    println!("{} openers before the random kills", discord.openers() + telegram.openers());
    for life in 0..kills {
        // A group gets few, since it is allowed six replies a minute.
        discord.write(&mut random, life % 6 == 0);
        telegram.write(&mut random, life % 6 == 3);
        offset += BETWEEN_LIVES;
        bot.move_its_clock(offset);
        // Counting sends finds the moments that matter, however busy the machine is.
        let sends = discord.attempts() + telegram.attempts() + random.random_range(0..6);
        bot.start();
        let mut pauses = 0;
        wait_until("it to send", || {
            pauses += 1;
            if pauses % 40 == 0 {
                discord.write(&mut random, false);
                telegram.write(&mut random, false);
            }
            discord.attempts() + telegram.attempts() >= sends
        });
        // The pause chooses the moment; nothing waits on it.
        let longest = *[1, 10, 100, 400].choose(&mut random).unwrap();
        thread::sleep(Duration::from_millis(random.random_range(0..longest)));
        bot.kill();
    }

    bot.start();
    discord.wait_for_every_answer();
    telegram.wait_for_every_answer();
    assert_eq!(bot.terminate(), Some(0));
    let backup = bot.export();
    let episodes = backup.lines().filter(|line| line.starts_with(r#"{"key":"episode/"#));
    let episodes = Vec::from_iter(
        episodes.map(|line| serde_json::from_str::<Value>(line).unwrap()["value"].take()),
    );
    discord.judge(&episodes, kills);
    telegram.judge(&episodes, kills);
}
