//! More DMs at once than it can read.

use super::story::*;
use crate::{
    memory::Episode,
    mind::{bookmarks, mending::ErasePerson, orders::EraseScope, views::health},
};

impl Story {
    pub fn say_in_a_rush(&mut self, from: PersonId, text: &str) -> String {
        let message = self.message(from, ChatId::Dm(from), text);
        self.handle(Event::InARush(Incoming::Message(message)))
    }

    pub fn read_all(&mut self) -> &mut Self {
        while self.is_behind() {
            self.handle(Event::ReadOn);
        }
        self
    }

    fn count_aside(&self) -> usize {
        health::view(self.store()).unwrap().aside
    }

    /// In the order in which it read them.
    fn heard(&self) -> Vec<String> {
        let mut episodes = self.store().all::<Episode>(()).unwrap();
        episodes.sort_by_key(|episode| episode.id);
        episodes.into_iter().filter(Episode::is_theirs).map(|episode| episode.text).collect()
    }
}

#[test]
fn they_outlive_a_kill_and_are_read_a_person_at_a_time() {
    let mut story = Story::new(&format!("{MODEL}conversation.debounce_ms = 1500"));
    for (person, text) in [(BO, "b1"), (ANA, "a1"), (BO, "b2"), (ANA, "a2")] {
        story.say_in_a_rush(person, text);
    }
    assert_eq!((story.count_aside(), story.heard().len()), (4, 0));

    story.restart_at(day(0, "09:01")).read_all().pass("5s");
    assert_eq!(story.heard(), ["b1", "b2", "a1", "a2"]);
    assert_eq!((story.count_aside(), story.calls(CallPurpose::Reply)), (0, 2));
}

#[test]
fn one_that_the_platform_brings_again_is_read_once() {
    let mut story = Story::new(MODEL);
    let message = story.message(ANA, ChatId::Dm(ANA), "hello");
    for _ in 0..2 {
        story.handle(Event::InARush(Incoming::Message(message.clone())));
    }
    assert_eq!(story.read_all().heard(), ["hello"]);
}

#[test]
fn a_command_or_an_edit_goes_ahead_of_other_people_but_not_of_their_own_words() {
    let mut story = Story::new(MODEL);
    story.say_in_a_rush(ANA, "see you at nine");
    story.say_in_a_rush(BO, "I keep bees");
    assert_has(&story.say_in_a_rush(BO, "/timezone UTC"), "UTC");
    assert_eq!(story.heard(), ["I keep bees"]);

    let (chat, text) = (ChatId::Dm(ANA), "see you there".to_owned());
    story.handle(Event::InARush(Incoming::Edited { forward: None, chat, id: MessageId(1), text }));
    assert_eq!(story.heard(), ["I keep bees", "see you there"]);
}

#[test]
fn what_would_not_be_kept_is_not_put_aside() {
    let mut story = Story::new("access = { people = ['telegram:1'], groups = '*' }");
    let before_erasure = story.message(ANA, ChatId::Dm(ANA), "marmalade, again");
    story.say(ANA, "/forget confirm");
    let overheard = story.message(ANA, ChatId::Group(CLUB), "marmalade, among ourselves");
    let overheard = Message { addressing: Addressing::Nobody, ..overheard };
    let strangers = story.message(BO, ChatId::Dm(BO), "marmalade for sale");
    for message in [before_erasure, overheard, strangers] {
        story.handle(Event::InARush(Incoming::Message(message)));
        assert_lacks(&story.stored(), "marmalade");
    }
}

#[test]
fn an_erasure_takes_what_is_still_unread() {
    let mut story = Story::new(MODEL).with_ana();
    story.say_in_a_rush(ANA, "marmalade");
    story.say_in_a_rush(BO, "quince");
    story.order(ErasePerson(ANA));
    assert_lacks(&story.stored(), "marmalade");
    assert_eq!(story.read_all().heard(), ["quince"]);

    story.say_in_a_rush(BO, "medlar");
    story.order(EraseScope(ChatId::Dm(BO).into()));
    assert_lacks(&story.read_all().stored(), "medlar");
}

#[test]
fn a_cry_for_help_is_read_first() {
    let mut story = Story::new(MODEL);
    story.say_in_a_rush(BO, "quince");
    story.say_in_a_rush(ANA, "I don't want to live anymore");
    assert_eq!(story.read_all().heard(), ["I don't want to live anymore", "quince"]);
    assert_has(&story.sent[0].message.text, "988");
}

#[test]
fn so_is_one_that_is_spread_over_several_messages() {
    let mut story = Story::new(&format!("{MODEL}conversation.debounce_ms = 1500"));
    let hints = ["I wrote the letters", "so", "tonight is the night"];
    story.say_in_a_rush(BO, "quince");
    hints.iter().for_each(|hint| drop(story.say_in_a_rush(ANA, hint)));
    assert_eq!(story.read_all().heard()[..3], hints);
    assert_has(&story.sent[0].message.text, "988");
}

#[test]
fn one_that_was_erased_unread_stays_erased_when_the_platform_brings_it_again() {
    let mut story = Story::new(&format!("{MODEL}conversation.debounce_ms = 1500"));
    let message = story.message(ANA, ChatId::Dm(ANA), "medlar");
    story.handle(Event::InARush(Incoming::Message(message.clone())));
    story.order(EraseScope(ChatId::Dm(ANA).into()));
    story.restart_at(day(0, "09:01")).handle(Event::InARush(Incoming::Message(message)));
    assert_lacks(&story.read_all().pass("5s").stored(), "medlar");
    assert_eq!(story.calls(CallPurpose::Reply), 0);
}

#[test]
fn a_dm_on_discord_is_caught_up_on_even_if_nothing_in_it_has_been_read() {
    let (mut story, cy) = (Story::new(MODEL), PersonId::new(Platform::Discord, 3));
    story.say_in_a_rush(cy, "hello");
    story.say_in_a_rush(ANA, "hello");
    let marks = bookmarks(story.store(), &Default::default()).unwrap();
    let places = Vec::from_iter(marks.iter().map(|mark| (mark.chat, mark.last)));
    assert_eq!(places, [(ChatId::Dm(cy), Some(MessageId(1)))]);
}

#[test]
fn only_so_much_from_one_person_waits_and_none_of_it_is_lost() {
    let mut story = Story::new(MODEL);
    let lines: Vec<_> = (0..30).map(|number| format!("line {number}")).collect();
    lines.iter().for_each(|line| drop(story.say_in_a_rush(ANA, line)));
    assert_eq!(story.count_aside(), 20);
    assert_eq!(story.read_all().heard(), lines);
}
