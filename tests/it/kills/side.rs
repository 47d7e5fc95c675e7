//! The traffic on one platform, and the judgement of what the bot made of it.

use std::{ops::Range, time::Instant};

use rand::Rng;
use serde_json::Value;

use crate::{
    harness::wait_until,
    stand_ins::{Accepted, Platform},
};

const TALKERS: Range<i64> = 110..122;
const CROWD: Range<i64> = 200..350;
/// They tell of a plan and then keep silent, so all that they get afterwards is openers.
pub const LISTENERS: Range<i64> = 130..138;

struct Note {
    chat: i64,
    text: String,
    at: Instant,
}

/// One platform, and all that people have written on it.
pub struct Side<P> {
    pub platform: P,
    written: Vec<Note>,
    pub attempts_before: usize,
}

impl<P: Platform> Side<P> {
    pub fn new() -> Self {
        Self { platform: P::start(), written: Vec::new(), attempts_before: 0 }
    }

    /// On Discord, only a chat that it knows can be read on after a restart.
    pub fn meet(&mut self) {
        let Self { platform, .. } = self;
        platform.mention(TALKERS.start, "hello");
        TALKERS.for_each(|person| platform.dm(person, "hello"));
        for line in ["/timezone UTC", "/reachout often"] {
            LISTENERS.for_each(|person| platform.dm(person, line));
        }
        let ledger = platform.ledger();
        TALKERS.chain([P::GROUP]).for_each(|chat| drop(ledger.wait_for_text(chat, "hello")));
    }

    pub fn tell_of_a_plan(&self, listener: i64, hour: i64) {
        self.platform.dm(listener, &format!("interview tomorrow at {hour}:00"));
        self.platform.ledger().wait_for_text(listener, "You said");
    }

    pub fn write(&mut self, random: &mut impl Rng, in_group: bool) {
        let person = random.random_range(TALKERS);
        self.write_in(if in_group { P::GROUP } else { person });
    }

    /// More than the rate limit lets it answer in several seconds.
    pub fn write_as_a_crowd(&mut self) {
        CROWD.for_each(|person| self.write_in(person));
    }

    fn write_in(&mut self, chat: i64) {
        let (text, at) = (format!("note {};", self.written.len()), Instant::now());
        match chat == P::GROUP {
            true => self.platform.mention(TALKERS.start, &text),
            false => self.platform.dm(chat, &text),
        }
        self.written.push(Note { chat, text, at });
    }

    pub fn attempts(&self) -> usize {
        self.platform.ledger().entries().attempts.len()
    }

    pub fn openers(&self) -> usize {
        LISTENERS.map(|person| self.openers_tried(person).len()).sum()
    }

    fn openers_tried(&self, person: i64) -> Vec<String> {
        let entries = self.platform.ledger().entries();
        let theirs = entries.attempts[self.attempts_before..].iter().filter(|it| it.0 == person);
        theirs.map(|(_, text)| text.clone()).collect()
    }

    pub fn is_answered(&self) -> bool {
        self.written.iter().all(|note| self.platform.ledger().times_sent(&note.text) > 0)
    }

    /// The first note may be last in a backlog, so patience ends only when nothing is sent.
    pub fn wait_for_every_answer(&self) {
        let ledger = self.platform.ledger();
        for Note { chat, text, .. } in &self.written {
            while ledger.times_sent(text) == 0 {
                let before = self.attempts();
                wait_until(text, || self.attempts() > before || ledger.times_sent(text) > 0);
            }
            ledger.wait_for_text(*chat, text);
        }
    }

    pub fn judge_openers(&self, episodes: &[Value]) {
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
        println!("{}: {} openers", P::NAME, self.openers());
    }

    /// An answer may be sent again only if one of the `kills` came while it was on the wire, or
    /// if the `log` tells of a time-out, as on a machine that stalls.
    pub fn judge_repeats(&self, kills: &[Instant], log: &str) {
        let ledger = self.platform.ledger();
        let accepted = ledger.entries().accepted.clone();
        let (mut repeated, mut doubled, mut most_shown) = (0, 0, 0);
        for Note { chat, text, at } in &self.written {
            let time_outs =
                log.matches(&format!("{}: may have been sent", P::entry(*chat))).count();
            let copies = Vec::from_iter(accepted.iter().filter(|it| it.text.contains(text)));
            for (repeats, pair) in (1..).zip(copies.windows(2)) {
                let since = kills.iter().filter(|&kill| at < kill && *kill < pair[1].arrived);
                assert!(since.count() + time_outs >= repeats, "no kill explains {pair:#?}");
                let sign = self.sign_of_having_moved_on(pair[0], pair[1], &accepted, kills);
                assert!(sign.is_none(), "{pair:#?} was off the wire by the time of {sign:#?}");
            }
            let shown = ledger.times_sent(text);
            let most = if P::COPIES_AFTER_A_REPEAT == 1 { 1 } else { copies.len() };
            assert!((1..=most).contains(&shown), "{text} shows {shown} times");
            repeated += usize::from(copies.len() > 1);
            doubled += usize::from(shown > 1);
            most_shown = most_shown.max(shown);
        }
        let (name, kills, messages) = (P::NAME, kills.len(), self.written.len());
        println!(
            "{name}: {kills} kills, {messages} messages, {repeated} sent again, {doubled} shown again, \
             {most_shown} copies at most"
        );
    }

    /// A send that shows that the bot had stored the confirmation of `first`: the next one in its
    /// chat, or before the kill the answer to something that was written after the confirmation.
    fn sign_of_having_moved_on<'a>(
        &self,
        first: &Accepted,
        again: &Accepted,
        accepted: &'a [Accepted],
        kills: &[Instant],
    ) -> Option<&'a Accepted> {
        let answers_a_later_note = |other: &Accepted| {
            let Some(confirmed) = first.confirmed.get() else { return false };
            let mut later = self.written.iter().filter(|note| note.at > *confirmed);
            !kills.iter().any(|kill| (first.arrived..other.arrived).contains(kill))
                && kills.iter().any(|kill| (other.arrived..again.arrived).contains(kill))
                && later.any(|note| other.text.contains(&note.text))
        };
        let mut between =
            accepted.iter().filter(|it| first.arrived < it.arrived && it.arrived < again.arrived);
        between.find(|other| other.chat == first.chat || answers_a_later_note(other))
    }
}
