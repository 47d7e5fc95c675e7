//! A bot with two providers, whose owner is Bo, and whose clock the test can move.

use std::{cell::Cell, ops::Range};

use chrono::TimeDelta;
use serde_json::Value;

use crate::{
    harness::{Bot, wait_for},
    scene::BO,
    stand_ins::{Answer, Ledger, Model, Platform, Telegram},
};

pub const FROM_SECOND: &str = "The second speaks.";
pub const FROM_FIRST: &str = "You said";
pub const MOVED: &str = "I've switched to spare";
pub const BACK: &str = "I'm back on stand-in";
pub const HUNDRED: Range<i64> = 1000..1100;

pub struct Pair {
    /// First, so that it stops before its servers do.
    pub bot: Bot,
    pub platform: Telegram,
    pub first: Model,
    pub second: Model,
    ahead: Cell<TimeDelta>,
    last_newcomer: Cell<i64>,
}

pub fn is_reading(request: &Value) -> bool {
    request["response_format"]["json_schema"]["name"] == "reading"
}

impl Pair {
    /// `first` goes on from the end of `[model]`, and `second` from the end of the fallback's table.
    pub fn start(first: &str, second: &str) -> Self {
        let mut pair = Self::prepare(Model::start());
        pair.configure(first, second);
        pair.start_bot();
        pair
    }

    pub fn prepare(first: Model) -> Self {
        let (platform, second) = (Telegram::start(), Model::start());
        platform.ledger().entries().has_no_limits = true;
        second.rules(|request| (!is_reading(request)).then(|| Answer::text(FROM_SECOND)));
        let (ahead, last_newcomer) = (Cell::default(), Cell::new(2000));
        Self { bot: Bot::unconfigured(), platform, first, second, ahead, last_newcomer }
    }

    pub fn configure(&self, first: &str, second: &str) {
        self.bot.configure(&format!(
            "access = {{ people = '*', owners = [{:?}] }}\nlife.reply_delay = 'none'\n\
             memory.extract = false\nconversation = {{ debounce_ms = 0, typing_pace = false }}\n\
             {}calls_a_second = 2000\n{}{first}\n\
             [[model.fallbacks]]\nbase_url = {:?}\nname = 'spare'\n{second}",
            Telegram::entry(BO),
            self.platform.config(),
            self.first.config(),
            self.second.url(),
        ));
    }

    pub fn start_bot(&mut self) {
        self.bot.make_its_clock_movable();
        self.bot.start();
        self.ledger().wait_for_sign_in();
    }

    pub fn ledger(&self) -> &Ledger {
        self.platform.ledger()
    }

    /// A jump of under a minute is believed at once.
    pub fn let_time_pass(&self) {
        self.ahead.set(self.ahead.get() + TimeDelta::seconds(50));
        self.bot.move_its_clock(self.ahead.get());
    }

    /// Returns the first thing that is sent to them after it, but for the question about openers.
    #[track_caller]
    pub fn say(&self, person: i64, text: &str) -> String {
        let before = self.ledger().sent_to(person).len();
        self.platform.dm(person, text);
        let since = || self.ledger().sent_to(person).into_iter().skip(before).map(|it| it.text);
        wait_for("an answer", || since().find(|it| !it.starts_with("May I write first")))
    }

    #[track_caller]
    pub fn greet(&self) -> String {
        self.last_newcomer.set(self.last_newcomer.get() + 1);
        self.say(self.last_newcomer.get(), "nice weather")
    }

    /// All write at once. Each must get these words, and no excuse before them.
    #[track_caller]
    pub fn all_hear(&self, people: Range<i64>, text: &str, words: &str) {
        people.clone().for_each(|person| self.platform.dm(person, text));
        for person in people {
            let sent = self.ledger().wait_for(person, "an answer", |_| true);
            assert!(sent.text.contains(words), "{sent:?}");
        }
    }

    #[track_caller]
    pub fn wait_until_back(&self) {
        wait_for("the first to be tried again", || {
            self.let_time_pass();
            self.greet().contains(FROM_FIRST).then_some(())
        });
    }

    /// What Bo has been told, all of which comes before the answer to his command. Also the calls
    /// that the caps have counted.
    pub fn notices_and_spent(&self) -> (Vec<String>, usize) {
        let is_usage = |text: &String| text.contains("today: ");
        let told = || Vec::from_iter(self.ledger().sent_to(BO).into_iter().map(|it| it.text));
        let before = told().into_iter().filter(is_usage).count();
        self.platform.dm(BO, "/usage");
        let usage = wait_for("the usage", || told().into_iter().filter(is_usage).nth(before));
        let spent = usage.split_once("today: ").unwrap().1.split(' ').next().unwrap();
        (told().into_iter().filter(|it| !is_usage(it)).collect(), spent.parse().unwrap())
    }

    /// The owner has had one notice for each of these, and no other.
    #[track_caller]
    pub fn owner_has_heard(&self, each: &[&str]) {
        let (notices, _) = self.notices_and_spent();
        let fits = notices.iter().zip(each).all(|(notice, words)| notice.contains(words));
        assert!(fits && notices.len() == each.len(), "{notices:#?}");
    }
}
