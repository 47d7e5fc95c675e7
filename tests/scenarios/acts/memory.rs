//! Forgetting, dropping a subject, and putting a fact right.

use betimes::memory::{Episode, Fact, RecordId, Relation};

use super::*;

#[test]
fn forget_that_removes_the_last_thing_said_at_once_and_for_good() {
    let mut story = Story::new(MODEL).with_ana();
    story.say(ANA, "my cat is called Miso");
    story.say(ANA, "I pawned the trombone");
    assert_has(&story.say(ANA, "please forget that"), "Forgotten");
    assert_has(&story.say(ANA, "undo"), "nothing to undo");
    assert_lacks(&story.stored(), "trombone");
    assert_has(&story.stored(), "Miso");
}

#[test]
fn a_wider_request_shows_what_would_go_and_asks_first() {
    let mut story = Story::new(MODEL).with_ana();
    story.say(ANA, "Tom borrowed my trombone");
    story.say(ANA, "/remember Tom owes me money");
    story.say(ANA, "my cat is called Miso");
    let question = story.say(ANA, "forget what I said about Tom");
    assert_has(&question, "Tom owes me money");
    assert_has(&question, "1 message of yours");
    story.say(ANA, "no");
    assert_has(&story.stored(), "trombone");
    story.say(ANA, "forget what I said about Tom");
    assert_has(&story.say(ANA, "yes"), "Forgotten");
    story.say(ANA, "anyway, how are you?");
    assert_lacks(&story.last_prompt(), "Tom");
    assert_has(&story.last_prompt(), "Miso");
    assert_lacks(&story.stored(), "trombone");
}

#[test]
fn forgetting_a_city_takes_its_name_from_their_zone_and_leaves_the_clock() {
    let mut story = ana();
    assert_has(&story.say(ANA, "I moved to Madrid"), "Europe/Madrid");
    story.say(ANA, "forget what I said about Madrid");
    story.say(ANA, "yes");
    assert_lacks(&story.stored(), "Madrid");
    story.say(ANA, "/remind 1 july at noon swim");
    assert_eq!(story.pass("125d").sent_as(SentAs::Reminder)[0].at, day(122, "10:00"));
}

#[test]
fn only_the_command_erases_everything() {
    let mut story = ana();
    story.say(ANA, "my cat is called Miso");
    assert_has(&story.say(ANA, "forget everything about me"), "/forget confirm");
    story.say(ANA, "yes");
    assert_has(&story.stored(), "Miso");
}

#[test]
fn a_dropped_subject_is_listed_and_stays_out_of_openers_until_they_raise_it() {
    let told = |story: &mut Story| story.say(ANA, "dinner with Tom tomorrow at 7");
    let mut usual = ana();
    told(&mut usual);
    assert_eq!(usual.pass("5d").openers_on("Tom").len(), 1);

    let mut story = ana();
    told(&mut story);
    assert_has(&story.say(ANA, "don't bring Tom up"), "I won't bring up “Tom”");
    assert!(story.pass("5d").openers_on("Tom").is_empty());
    assert_has(&story.say(ANA, "/memory"), "Not to be brought up: Tom");
    story.say(ANA, "Tom rang, and we made up");
    assert_lacks(&story.say(ANA, "/memory"), "Not to be brought up");
}

#[test]
fn a_reply_neither_recalls_nor_mentions_a_dropped_subject() {
    let mut story = Story::new(MODEL).with_ana();
    story.say(ANA, "/remember Tom plays the trombone");
    assert_has(&story.say(ANA, "please don't bring him up"), "Who or what");
    story.say(ANA, "Tom");
    story.answers(Ok("Jazz is great. Does Tom still play?"));
    assert_eq!(story.say(ANA, "I've been listening to jazz"), "Jazz is great.");
    assert_lacks(&story.last_prompt(), "trombone");
}

#[test]
fn forget_that_reaches_past_an_oops_and_to_a_note() {
    let mut story = Story::new(&format!("{READING}conversation.debounce_ms = 1500")).with_ana();
    reads(&mut story, json!({}));
    story.say(ANA, "my cat is called Miso");
    story.pass("1m").say(ANA, "I pawned the trombone");
    story.pass("1m").say(ANA, "oops");
    story.say(ANA, "please forget that");
    story.pass("1m").say(ANA, "/remember the safe is behind the tuba");
    story.pass("1m").say(ANA, "please forget that");
    let stored = story.pass("1m").stored();
    assert!(!stored.contains("trombone") && !stored.contains("tuba") && stored.contains("Miso"));
}

#[test]
fn a_dropped_subject_is_not_lifted_by_one_of_its_words() {
    let mut story = Story::new(MODEL).with_ana();
    story.say(ANA, "don't bring up the row with mum");
    story.answers(Ok("Good luck with it."));
    assert_eq!(story.say(ANA, "cooking with mum is on my list"), "Good luck with it.");
    assert_has(&story.say(ANA, "/memory"), "Not to be brought up");
}

#[test]
fn a_correction_drops_the_fact_that_it_contradicts_and_can_be_undone() {
    let mut story = ana();
    let (id, scope, person) = (RecordId(1000), dm(ANA), Some(person(ANA)));
    story.say(ANA, "Miso slept all day");
    let episodes = vec![story.store().last::<Episode>(scope).unwrap().unwrap().id];
    let (invalid_at, end_learned_at, stated_end) = Default::default();
    let (sentence, valid_at, learned_at) =
        ("Ana has a cat called Miso.".to_owned(), None, story.now());
    let (subject, relation, object) = (id, Relation::HasPet, id);
    let fact = Fact {
        ended_by: None,
        origin: None,
        id,
        scope,
        person,
        subject,
        relation,
        object,
        sentence,
        episodes,
        valid_at,
        invalid_at,
        learned_at,
        end_learned_at,
        stated_end,
    };
    story.store_mut().put(&fact).unwrap();
    assert_has(&story.say(ANA, "no, Miso is my dog"), "Put right");
    let memory = story.say(ANA, "/memory");
    assert!(memory.contains("Miso is my dog") && !memory.contains("cat"), "{memory}");
    story.say(ANA, "undo");
    let memory = story.say(ANA, "/memory");
    assert!(memory.contains("cat called Miso") && !memory.contains("dog"), "{memory}");

    (0..50).for_each(|note| drop(story.pass("1m").say(ANA, &format!("/remember note {note}"))));
    assert_has(&story.say(ANA, "no, Miso is my dog"), "50");
    assert_eq!(last_act(&story), "correct by rules: refused");
}

#[test]
fn a_correction_replaces_a_note_too_and_can_be_undone() {
    let mut story = ana();
    story.say(ANA, "/remember Miso is my cat");
    story.say(ANA, "no, Miso is my dog");
    assert_lacks(&story.say(ANA, "/memory"), "my cat");
    story.say(ANA, "undo");
    assert_has(&story.say(ANA, "/memory"), "my cat");
}
