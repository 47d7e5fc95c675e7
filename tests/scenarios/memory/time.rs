//! What was true when.

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use betimes::memory::Entity;

#[test]
fn it_knows_where_they_live_now_and_where_they_lived_before() {
    let mut story = remembering("", homes());
    story.tell("I live in Berlin").at(day(30, "10:00")).tell("I moved to Lisbon");
    assert_eq!(
        story.facts(ANA_DM),
        [held("lives_in Berlin", 0, Some(30)), held("lives_in Lisbon", 30, None)]
    );

    story.at(day(40, "10:00")).start_afresh().say(ANA, "where do I live?");
    assert_has(&story.last_prompt(), "True since 2027-03-31: “lives_in Lisbon”");
    assert_has(
        &story.last_prompt(),
        "No longer true (from 2027-03-01 to 2027-03-31): “lives_in Berlin”",
    );
    assert_eq!(
        story.finds(ANA_DM, "where does Ana live", None).0,
        ["lives_in Lisbon", "lives_in Berlin"]
    );
    assert_eq!(
        story.finds(ANA_DM, "where does Ana live", Some(day(10, "00:00"))).0,
        ["lives_in Berlin"]
    );
}

#[test]
fn news_that_arrives_late_falls_into_its_place_and_keeps_when_it_was_learned() {
    let mut story = remembering("", homes());
    story.at(day(30, "10:00")).tell("I moved to Lisbon").at(day(50, "10:00"));
    story.bring("telegram:1", day(0, "10:00"), "I live in Berlin");
    assert_eq!(
        story.facts(ANA_DM),
        [held("lives_in Berlin", 0, Some(30)), held("lives_in Lisbon", 30, None)]
    );

    let berlin = story.store().all::<Fact>(ANA_DM).unwrap().pop().unwrap();
    assert!(
        berlin.learned_at >= day(50, "10:00") && berlin.end_learned_at == Some(berlin.learned_at)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn on_each_day_the_last_home_told_holds_whatever_the_order_of_arrival(
        told in prop::collection::vec(0..3_usize, 1..7)
            .prop_flat_map(|homes| Just(Vec::from_iter((0..).step_by(5).zip(homes))).prop_shuffle()),
    ) {
        let places = ["Berlin", "Lisbon", "Porto"];
        let mut story = remembering("", places.map(|place| fact(place, "lives_in", place)).into());
        story.at(day(0, "10:00")).restart_at(day(60, "10:00"));
        for &(number, home) in &told {
            story.bring("telegram:1", day(number, "10:00"), &format!("my home is {}", places[home]));
        }
        for (number, home) in told {
            let found = story.finds(ANA_DM, "home", Some(day(number + 1, "10:00"))).0;
            prop_assert_eq!(found, [format!("lives_in {}", places[home])]);
        }
    }
}

#[test]
fn a_second_cat_does_not_end_the_first_and_telling_again_adds_no_fact() {
    let mut story =
        remembering("", vec![fact("Miso", "has_pet", "Miso"), fact("Tofu", "has_pet", "tofu")]);
    story.tell("my cat is called Miso").at(day(5, "10:00")).tell("we got another cat, Tofu");
    story.at(day(6, "10:00")).tell("Miso is sulking about it");
    assert_eq!(
        story.facts(ANA_DM),
        [held("Miso is Ana's cat.", 0, None), held("has_pet tofu", 5, None)]
    );
}

#[test]
fn someone_elses_move_does_not_end_their_address() {
    let mut script = homes();
    script[1].2["subject"] = "Mia".into();
    let mut story = remembering("", script);
    story.tell("I live in Berlin").at(day(3, "10:00")).tell("Mia moved to Lisbon");
    assert_eq!(
        story.facts(ANA_DM),
        [held("lives_in Berlin", 0, None), held("lives_in Lisbon", 3, None)]
    );
}

#[test]
fn a_subject_that_is_a_pronoun_or_in_no_line_is_not_taken_for_them() {
    for subject in ["she", "她", "Sam"] {
        let mut script = homes();
        script[1].2["subject"] = subject.into();
        let mut story = remembering("", script);
        story.tell("I live in Berlin").tell("she moved to Lisbon");
        assert_eq!(story.facts(ANA_DM), [held("lives_in Berlin", 0, None)], "{subject}");
    }
}

#[test]
fn a_former_home_told_as_past_does_not_displace_the_present_one() {
    let mut script = homes();
    script[0].2["ended"] = true.into();
    let mut story = remembering("", script);
    story.tell("I moved to Lisbon").at(day(9, "10:00")).tell("I used to live in Berlin");
    assert_eq!(
        story.facts(ANA_DM),
        [("lives_in Berlin".to_owned(), None, Some(0)), held("lives_in Lisbon", 0, None)]
    );
}

#[test]
fn a_stated_date_is_kept_but_never_reaches_back_past_their_last_word_on_it() {
    for (since, began) in [("2027-03-21 12:00", 20), ("2020-01-01", 0)] {
        let mut script = homes();
        script[1].2["since"] = since.into();
        let mut story = remembering("", script);
        story.tell("I live in Berlin").at(day(30, "10:00")).tell("I moved to Lisbon a while ago");
        assert_eq!(
            story.facts(ANA_DM),
            [held("lives_in Berlin", 0, Some(began)), held("lives_in Lisbon", began, None)]
        );
    }
}

#[test]
fn going_shopping_now_is_known_to_be_past_two_days_later() {
    let mut story = remembering("", vec![fact("shopping now", "intends", "shopping")]);
    story
        .tell("going shopping now")
        .at(day(2, "10:00"))
        .start_afresh()
        .say(ANA, "did I mention shopping?");
    assert_has(&story.last_prompt(), "On 2027-03-01, and over by now: “intends shopping”");
    assert_has(&story.last_prompt(), "1 Mar");
    assert_has(&story.last_prompt(), "Ana said: “going shopping now”");
}

#[test]
fn one_hop_shows_how_two_entities_are_linked_and_an_alias_is_the_same_entity() {
    let of_mia = json!({"subject": "Mimi", "relation": "works_at", "object": "Acme", "sentence": "works_at Acme"});
    let alias = json!({"name": "Mia", "kind": "person", "aliases": ["Mimi"]});
    let script = vec![
        fact("sister", "relative", "Mia"),
        ("sister", "entities", alias),
        ("Acme", "facts", of_mia),
    ];
    let mut story = remembering("", script);
    story.tell("my sister Mia, or Mimi to us").tell("Mimi joined Acme");
    assert_eq!(story.store().all::<Entity>(ANA_DM).unwrap().len(), 3);
    assert_eq!(story.finds(ANA_DM, "Acme", None).0, ["works_at Acme", "Mia is Ana's sister."]);
}

#[test]
fn a_chinese_conversation_is_found_by_a_chinese_query() {
    let mut story = remembering("", vec![fact("搬到", "lives_in", "成都")]);
    story.tell("我上周搬到成都了").tell("今天的火锅太辣了").tell("周末想去看电影");
    assert_eq!(story.finds(ANA_DM, "火锅好吃吗", None).1[0], "今天的火锅太辣了");
    assert_eq!(story.finds(ANA_DM, "我住在哪个城市", None).0, ["lives_in 成都"]);
}
