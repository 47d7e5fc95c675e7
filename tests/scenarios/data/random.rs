//! Random stories, with faults at any point, held to the invariants in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};

use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::*;
use crate::mirror::{Copy, EVERY_SCOPE};
use betimes::memory::Episode;

const PEOPLE: [AccountId; 3] = [ANA, BO, CY];
/// `#` becomes a word that shows who said it, and where.
const LINES: [&str; 22] = [
    "hello #",
    "what do you make of #?",
    "# exam tomorrow at 3pm",
    "明天下午三点面试 #",
    "I live in #",
    "I decided to sell #",
    "I'm so stressed about #",
    "in a meeting about # until 3",
    "my grandmother # died and I feel awful",
    "remind me in 2 hours to call #",
    "/remind every day at 9am #",
    "/remember #",
    "/reachout often",
    "/reachout off",
    "/timezone Asia/Tokyo",
    "/snooze 2d",
    "/retry",
    "/new",
    "/memory",
    "/memory remove history",
    "/why",
    "/export",
];

const ARGUMENT: &str =
    r"(remove |correct |cancel |in |UTC|off|[0-9]{1,2}|[0-9]{19,21}|[-+:dhm ]|点|聊|\PC){0,6}";

#[derive(Clone, Debug)]
enum Turn {
    Say {
        who: usize,
        in_group: bool,
        line: &'static str,
    },
    Forget(usize),
    /// The platform brings an earlier message again.
    Repeat(usize),
    Edit(usize),
    Delete(usize),
    Pass(i64),
    /// It is killed, and started again so many minutes later.
    Restart(i64),
    /// The host's clock jumps by so many minutes. The platforms' does not.
    Jump(i64),
    Model(Health),
    Platform(Health),
}

#[derive(Clone, Copy, Debug)]
enum Health {
    Sound,
    Failing,
    Hanging,
}

fn turn() -> impl Strategy<Value = Turn> {
    let minutes = || select(vec![1, 20, 300, 1500, 4000]);
    let health = || select(vec![Health::Sound, Health::Sound, Health::Failing, Health::Hanging]);
    let said = (0..PEOPLE.len(), prop::bool::weighted(0.3), select(&LINES[..]));
    prop_oneof![
        16 => said.prop_map(|(who, in_group, line)| Turn::Say { who, in_group, line }),
        1 => (0..PEOPLE.len()).prop_map(Turn::Forget),
        1 => (0..99_usize).prop_map(Turn::Repeat),
        1 => (0..99_usize).prop_map(Turn::Edit),
        1 => (0..99_usize).prop_map(Turn::Delete),
        8 => minutes().prop_map(Turn::Pass),
        2 => minutes().prop_map(Turn::Restart),
        1 => (minutes(), select(vec![-1, 1])).prop_map(|(by, sign)| Turn::Jump(by * sign)),
        2 => health().prop_map(Turn::Model),
        2 => health().prop_map(Turn::Platform),
    ]
}

struct Play {
    story: Story,
    /// Of the host's clock, against the platforms'.
    skew: Duration,
    said: Vec<Message>,
    /// Each word that marks a line, with who said it and where.
    words: BTreeMap<String, (AccountId, ChatId)>,
    /// Those who have written nothing since their `/forget`.
    gone: BTreeSet<AccountId>,
    erased_words: Vec<String>,
    consenting: BTreeSet<(AccountId, ChatId)>,
    mirror: Copy,
}

impl Play {
    fn new(seed: u64) -> Self {
        let toml = settings(&format!(
            "{EVERY_SCOPE}conversation.debounce_ms = 1500\nlife.reply_delay = 'short'"
        ));
        let story = Story::seeded(&toml, seed, day(0, "09:00")).with_a_note_taker();
        let (skew, said, words, gone, erased_words, consenting, mirror) = Default::default();
        let mut play = Self { story, skew, said, words, gone, erased_words, consenting, mirror };
        for person in [ANA, CY] {
            play.say(person, ChatId::Dm(person), "/timezone UTC");
            play.say(person, ChatId::Dm(person), "/reachout often");
        }
        play
    }

    fn say(&mut self, from: AccountId, chat: ChatId, line: &str) {
        let word = format!("Zq{}x", self.words.len());
        self.words.insert(word.clone(), (from, chat));
        match line {
            "/reachout often" => drop(self.consenting.insert((from, chat))),
            "/reachout off" => drop(self.consenting.remove(&(from, chat))),
            _ => {}
        }
        self.gone.remove(&from);
        let mut message = self.story.pass("11s").message(from, chat, &line.replace('#', &word));
        message.sent_at -= self.skew;
        self.said.push(message.clone());
        self.story.receive(message);
    }

    fn earlier(&self, number: usize) -> (Message, MessageId) {
        let message = self.said[number % self.said.len()].clone();
        let Origin::Typed(id) = message.origin else { unreachable!() };
        (message, id)
    }

    fn take(&mut self, turn: &Turn) {
        let now = self.story.now();
        match *turn {
            Turn::Say { who, in_group, line } => {
                let person = PEOPLE[who];
                let group = if person == CY { GUILD } else { ChatId::Group(CLUB) };
                self.say(person, if in_group { group } else { ChatId::Dm(person) }, line);
            }
            Turn::Forget(who) => {
                let person = PEOPLE[who];
                self.say(person, ChatId::Dm(person), "/forget confirm");
                let theirs = self.words.iter().filter(|(_, (from, _))| *from == person);
                self.erased_words.extend(theirs.map(|(word, _)| word.clone()));
                self.consenting.retain(|(from, _)| *from != person);
                self.gone.insert(person);
            }
            Turn::Repeat(number) => {
                let before = self.story.store().all::<Episode>(()).unwrap().len();
                assert_eq!(self.story.receive(self.earlier(number).0), "", "answered twice");
                assert_eq!(self.story.store().all::<Episode>(()).unwrap().len(), before);
            }
            Turn::Edit(number) => {
                let (Message { place, text, .. }, id) = self.earlier(number);
                let (chat, text) = (place.chat, format!("{text}, I think"));
                self.story.handle(Event::Incoming(Incoming::Edited {
                    open_to: None,
                    forward: None,
                    chat,
                    id,
                    text,
                }));
            }
            Turn::Delete(number) => {
                let (message, id) = self.earlier(number);
                let chat = message.place.chat;
                self.story.handle(Event::Incoming(Incoming::Deleted { chat, id }));
            }
            Turn::Pass(minutes) => drop(self.story.at(now + Duration::minutes(minutes))),
            Turn::Restart(minutes) => drop(self.story.restart_at(now + Duration::minutes(minutes))),
            Turn::Jump(minutes) => {
                self.skew += Duration::minutes(minutes);
                self.story.set_clock(now + Duration::minutes(minutes));
            }
            Turn::Model(Health::Sound) => self.story.model = Box::new(note_taker),
            Turn::Model(Health::Failing) => self.story.answers(Err(ModelFailure::Empty(None))),
            Turn::Model(Health::Hanging) => self.story.model = Box::new(|_| None),
            Turn::Platform(health) => {
                self.story.platform = Box::new(move |_| match health {
                    Health::Sound => Some(Delivery::Sent),
                    Health::Failing => Some(Delivery::Unknown),
                    Health::Hanging => None,
                });
            }
        }
    }

    fn take_and_check(&mut self, turn: &Turn) {
        let (sent, asked) = (self.story.sent.len(), self.story.requests.len());
        let (consented, erased) = (self.consenting.clone(), self.erased_words.clone());
        self.take(turn);
        for opener in self.story.sent[sent..].iter().filter(|it| it.sent_as == SentAs::Opener) {
            let chat = opener.message.place.chat;
            assert!(consented.iter().any(|it| it.1 == chat), "an opener without consent in {chat}");
        }
        for request in &self.story.requests[asked..] {
            let prompt = text_of(request);
            erased.iter().for_each(|word| assert_lacks(&prompt, word));
            // What someone has said in a group may be known in their own DM.
            let is_own = |from, chat: ChatId| {
                !chat.is_dm() && request.place == Some(ChatId::Dm(from).into())
            };
            let quoted = self
                .words
                .iter()
                .filter(|&(word, &(from, chat))| prompt.contains(word) && !is_own(from, chat));
            let mut chats: BTreeSet<_> = quoted.map(|(_, (_, chat))| *chat).collect();
            chats.extend(request.place.map(|place| place.chat));
            assert!(chats.len() <= 1, "one prompt draws on {chats:?}:\n{prompt}");
        }
        if matches!(turn, Turn::Forget(_)) {
            self.check_erasure();
        }
        if matches!(turn, Turn::Pass(_)) {
            self.mirror.catch_up_and_check(&mut self.story);
        }
    }

    fn check_erasure(&self) {
        let stored = self.story.stored();
        // A farewell that is on its way must still name them.
        for line in stored.lines().filter(|line| !line.contains("letter/")) {
            self.gone.iter().for_each(|person| assert_lacks(line, &person.to_string()));
        }
        for line in stored.lines() {
            self.erased_words.iter().for_each(|word| assert_lacks(line, word));
        }
    }

    /// Once every fault has passed, nothing is left owing.
    fn recover(&mut self) {
        for turn in [Turn::Model(Health::Sound), Turn::Platform(Health::Sound), Turn::Restart(1)] {
            self.take_and_check(&turn);
        }
        self.take_and_check(&Turn::Pass(30));
        for line in self.story.stored().lines() {
            for owing in
                [r#""aside/"#, r#""letter/"#, r#""call/"#, r#""waiting":{"#, r#""answering":{"#]
            {
                assert_lacks(line, owing);
            }
            assert_lacks(line.split(r#"","value""#).next().unwrap(), "Zq");
        }
        self.check_erasure();
        self.story.store().audit();
    }

    fn check_waking_early_does_nothing(&mut self) {
        let (stored, asked) = (self.story.stored(), self.story.requests.len());
        assert_eq!(self.story.handle(Event::Wake), "");
        assert!(self.story.stored() == stored && self.story.requests.len() == asked);
    }

    /// An opener that a restart found on its way, and sent again, would have one entry for two.
    fn check_each_opener_has_its_reason(&self, turns: &[Turn]) {
        let has_reason = |entry: &&Entry| {
            matches!(entry.happening, Happening::Sent { reason: Some(_), topic: Some(_), .. })
        };
        let reasons = self.story.journal.iter().filter(has_reason).count();
        let withdrawn = turns.iter().filter(|turn| matches!(turn, Turn::Forget(_))).count();
        assert!((reasons..=reasons + withdrawn).contains(&self.story.openers().len()));
    }

    fn of(seed: u64, turns: &[Turn]) -> Self {
        let mut play = Self::new(seed);
        turns.iter().for_each(|turn| play.take_and_check(turn));
        play.recover();
        play
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(3),
        max_shrink_iters: 150,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_command_with_any_argument_is_answered_at_once(
        arguments in prop::collection::vec(ARGUMENT, CommandName::ALL.len()),
    ) {
        let mut story = Story::new("access.owners = ['telegram:1']").with_ana();
        for (name, argument) in CommandName::ALL.iter().zip(&arguments) {
            let typed = format!("/{} {argument}", name.as_str());
            assert_eq!(Command::parse(&typed).unwrap().argument, argument.trim());
            assert_ne!(story.say(ANA, &typed), "", "{typed}");
        }
    }

    #[test]
    fn any_story_keeps_the_invariants(seed in 0..999_u64, turns in prop::collection::vec(turn(), 1..70)) {
        let mut play = Play::of(seed, &turns);
        play.check_waking_early_does_nothing();
        play.check_each_opener_has_its_reason(&turns);
        if seed.is_multiple_of(4) {
            let again = Play::of(seed, &turns).story;
            assert!(again.sent == play.story.sent && again.stored() == play.story.stored());
        }
    }
}
