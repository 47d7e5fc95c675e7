//! What is in every prompt of a DM, and what survives of talk that has scrolled away.

use super::*;

const TOLD: [(&str, &str); 3] = [
    ("btw I'm allergic to peanuts", "Ana is allergic to peanuts."),
    ("my cat Miso is on the keyboard again", "Miso is Ana's cat."),
    ("tom and i split up", "Ana has split up with Tom."),
];

fn number_of(story: &mut Story, words: &str) -> String {
    let list = story.say(ANA, "/memory");
    list.lines().find(|it| it.contains(words)).unwrap().split(' ').next().unwrap().to_owned()
}

fn prompt_for(story: &mut Story, said: &str) -> String {
    story.pass("1m").say(ANA, said);
    story.last_prompt()
}

#[test]
fn the_allergy_the_cat_and_the_break_up_are_there_500_messages_later_and_leave_when_removed() {
    let mut story = remembering("", Vec::new());
    TOLD.iter().for_each(|(said, _)| _ = story.tell(said));
    for number in 0..500 {
        story.at(day(1 + number / 16, "10:00") + Duration::seconds(number % 16 * 30));
        story.say(ANA, &format!("row {number} of the scarf"));
    }
    let prompt = prompt_for(&mut story, "what a day");
    TOLD.iter().for_each(|(_, known)| assert_has(&prompt, known));
    assert!(prompt.len() / BYTES_A_TOKEN <= 4096 - 1024);
    assert_has(
        &prompt_for(&mut story, "satay recipe pls"),
        "Remember: “Ana is allergic to peanuts.”",
    );
    for word in ["peanuts", "Miso", "Tom"] {
        let number = number_of(&mut story, word);
        story.say(ANA, &format!("/memory remove {number}"));
        assert_lacks(&prompt_for(&mut story, "what a week").to_lowercase(), &word.to_lowercase());
    }
}

#[test]
fn it_changes_as_the_facts_do_and_never_reaches_a_group() {
    let mut story = remembering("", homes());
    story
        .tell("I live in Berlin")
        .tell("my dog is called rex")
        .tell("I moved to Lisbon")
        .tell("my dog died")
        .start_afresh();
    story.say(ANA, "hello");
    let system = story.requests.last().unwrap().prompt.system.clone();
    ["Lisbon", "Rex, Ana's dog, has died."].iter().for_each(|it| assert_has(&system, it));
    ["Berlin", "Rex is Ana's dog"].iter().for_each(|it| assert_lacks(&system, it));
    story.say_in_club(ANA, "what do you know about me?");
    assert_lacks(&story.last_prompt(), "Lisbon");
}

#[test]
fn a_subject_to_leave_alone_takes_the_place_of_its_facts() {
    let mut story = remembering("", Vec::new());
    story.tell("tom and i split up").tell("don't bring Tom up").start_afresh();
    let prompt = prompt_for(&mut story, "hello");
    assert_has(&prompt, "Never bring up: “Tom”");
    assert_lacks(&prompt, "split up");
}

#[test]
fn it_is_listed_first_and_told_when_they_ask_even_with_no_model() {
    let mut story = Story::new("memory.extract = true");
    story.say(ANA, "/remember the spare key is under the mat");
    assert_has(&story.say(ANA, "I'm allergic to peanuts"), "keep that in mind");
    assert_has(&story.say(ANA, "what do you know about me?"), "Ana is allergic to peanuts.");
    let list = story.say(ANA, "/memory");
    assert!(list.find("peanuts").unwrap() < list.find("spare key").unwrap(), "{list}");
}

#[test]
fn what_is_said_and_taken_back_at_once_leaves_no_fact() {
    let mut story = Story::new("memory.extract = true");
    story.say(ANA, "I'm allergic to peanuts");
    story.say(ANA, "please forget that");
    assert_lacks(&story.pass("1m").stored(), "peanuts");
}

#[test]
fn talk_that_has_scrolled_away_survives_as_a_dated_summary_until_it_is_removed() {
    let mut story = remembering("", vec![("canoe", "summary", json!("Ana is building a canoe."))]);
    story.tell("started on a canoe");
    assert_lacks(&prompt_for(&mut story, "hello"), "Ana is building");
    (0..60).for_each(|number| {
        _ = story.pass("20s").say(ANA, &format!("{number} {}", "and so on ".repeat(15)))
    });
    assert_has(&prompt_for(&mut story, "hello"), "“Ana is building a canoe.” (told on Mon 1 Mar)");
    story.say(ANA, "/memory forget canoe");
    story.say(ANA, "/memory forget confirm");
    assert_lacks(&prompt_for(&mut story, "hello"), "canoe");
}

#[test]
fn a_removal_takes_a_second_telling_and_what_an_ending_had_ended() {
    let mut story = remembering("", Vec::new());
    story.tell("i'm allergic to peanuts").tell("my peanut allergy is annoying");
    story.tell("my boyfriend Tom cooks").tell("tom and i split up");
    for words in ["peanuts", "split up"] {
        let number = number_of(&mut story, words);
        story.say(ANA, &format!("/memory remove {number}"));
    }
    let list = story.say(ANA, "/memory");
    ["peanut", "Tom"].iter().for_each(|it| assert_lacks(&list, it));
}

#[test]
fn a_summary_goes_with_a_plan_that_only_it_names() {
    let mut story =
        remembering("", vec![("stuck", "summary", json!("Ana is stuck and will miss the viva."))]);
    story.tell("viva on friday").tell("stuck at work all week");
    assert_has(&story.stored(), "will miss the viva");
    let number = number_of(&mut story, "viva");
    story.say(ANA, &format!("/memory remove {number}"));
    assert_lacks(&story.stored(), "will miss the viva");
}
