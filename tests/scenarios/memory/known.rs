//! Extraction ends or moves what it is shown, and an ending marks all that involves the one concerned.

use super::*;

fn holding(story: &Story) -> Vec<String> {
    let facts = story.store().all::<Fact>(ANA_DM).unwrap().into_iter();
    facts.filter(|it| it.holds_at(story.now())).map(|it| it.sentence).collect()
}

#[test]
fn a_plan_is_called_off_or_moved_in_words_that_only_the_model_can_read() {
    for (news, change, asked_on) in [
        ("the singer has lost her voice", "off", None),
        ("singer is ill, try the 18th", "moved", Some(17)),
    ] {
        let mut story =
            remembering("", vec![("singer", "known", json!({"p1": change}))]).with_ana();
        story.answer_openers_in_fixed_words();
        story.tell("gig on saturday").tell(news);
        assert_has(&story.last_prompt(), "Known: p1 “gig” (Sat 2027-03-06)");
        let asked = story.at(day(21, "09:00")).openers_on("did it go");
        let days = Vec::from_iter(asked.iter().map(|it| (it.at - day(0, "00:00")).num_days()));
        assert!(
            days.len() == usize::from(asked_on.is_some())
                && days.iter().all(|&it| Some(it) >= asked_on),
            "{asked:?}"
        );
    }
}

#[test]
fn a_related_fact_is_ended_but_an_allergy_only_if_they_plainly_say_so() {
    let ended = |words| (words, "known", json!({"f1": "ended"}));
    let mut story = remembering(
        "",
        vec![
            fact("play the cello", "does", "cello"),
            ended("attic"),
            ended("satay"),
            ended("grew out"),
        ],
    );
    story.tell("I play the cello").tell("the cello is in the attic for good");
    story.tell("I'm allergic to peanuts").tell("made satay without peanuts");
    assert_eq!(holding(&story), ["Ana is allergic to peanuts."]);
    assert_eq!(holding(story.tell("doctor says I grew out of the peanuts thing")), [""; 0]);
}

#[test]
fn a_death_ends_what_they_did_together_even_if_it_is_learned_afterwards() {
    for pause in ["1m", "2d"] {
        let mut story = remembering(
            "",
            vec![fact("beach", "does", "beach"), fact("beach", "lives_in", "Hove")],
        );
        story.say(ANA, "we go to the beach in Hove with Rex every sunday");
        story.pass(pause).tell("we had to put rex down");
        assert_eq!(
            std::collections::BTreeSet::from_iter(holding(&story)),
            ["Rex has died.", "lives_in Hove"].map(String::from).into()
        );
    }
}

#[test]
fn a_reunion_ends_the_break_up() {
    let mut story = remembering("", Vec::new());
    assert_eq!(
        holding(story.tell("my boyfriend Tom cooks").tell("we broke up")),
        ["Ana has split up with Tom."]
    );
    assert_eq!(holding(story.tell("tom and i are back together")), ["Tom is Ana's boyfriend."]);
}

#[test]
fn an_ending_that_is_forgotten_at_once_ended_nothing() {
    let mut story = remembering("", Vec::new());
    story.tell("my boyfriend Tom cooks").tell("tom and i split up").tell("please forget that");
    assert_eq!(holding(&story), ["Tom is Ana's boyfriend."]);
}

#[test]
fn the_dead_stay_dead_and_a_diet_can_be_taken_back() {
    let mut story = remembering("", Vec::new());
    story
        .tell("I'm vegan")
        .tell("my dog Rex snores")
        .tell("we lost rex today")
        .tell("i miss my dog Rex");
    assert_eq!(holding(story.tell("i'm not vegan anymore")), ["Rex has died."]);
}

#[test]
fn a_passing_state_has_an_end_whatever_the_model_calls_it() {
    let mut story = remembering("", vec![fact("Biscuit", "lives_in", "vet")]);
    assert_eq!(holding(story.tell("Biscuit is staying at the vet")).len(), 1);
    assert_eq!(holding(story.pass("4d")), [""; 0]);
}

#[test]
fn a_phone_that_died_is_not_mourned() {
    let mut story = remembering("", vec![fact("phone", "mourns", "phone")]);
    story.tell("my phone died again").start_afresh().say(ANA, "hello");
    assert_lacks(&story.requests.last().unwrap().prompt.system, "phone");
}

impl Story {
    fn answer_openers_in_fixed_words(&mut self) {
        let mut model = std::mem::replace(&mut self.model, Box::new(|_| None));
        self.model = Box::new(move |it| {
            if text_of(it).contains("only SKIP") {
                Some(Err(ModelFailure::Empty(None)))
            } else {
                model(it)
            }
        });
    }
}
