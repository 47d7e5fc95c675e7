//! What awareness costs and keeps: quiet scopes, scopes that are no chat, restarts and erasure.

use super::*;
use betimes::{
    memory::{NewEpisode, Provenance, Speaker},
    mind::{admin, admin::Bring},
};

#[test]
fn a_quiet_scope_has_no_timer() {
    let mut story = Story::new("");
    assert_has(&story.days(0..3, &[]).stored(), "timer/dm:telegram:1/watch/");
    assert_lacks(&story.pass("2d").stored(), "timer/dm:telegram:1/watch/");
}

#[test]
fn a_scope_that_is_no_chat_is_watched_and_a_paused_loop_is_left_alone() {
    let thread = json!({"kind": "thread", "text": "the migration"});
    let mut story = taking_notes("", vec![("migration", "loops", thread)]);
    let episode = NewEpisode {
        identity: String::new(),
        speaker: Speaker::Person("Kim".to_owned()),
        at: None,
        text: "the migration is stuck".to_owned(),
        provenance: Provenance { paused_until: Some(day(20, "09:00")), ..Provenance::default() },
    };
    let bring = Bring { group_id: "agent".to_owned(), episodes: vec![episode], extract: true };
    let scope = story.take_in(bring).scope;
    assert!(story.at(day(19, "09:00")).insights("", scope).is_empty());
    let listed = story.at(day(21, "09:00")).insights("", scope);
    assert_eq!(listed[0].summary, "“the migration” has been left open for 20 days.");
    assert_eq!(listed[0].quote, "the migration is stuck");
}

#[test]
fn a_restart_forgets_neither_the_news_nor_what_was_raised() {
    let mut story = Story::new(MODEL);
    story
        .days(0..14, &[])
        .days(14..17, &[STRAIN])
        .restart_at(day(16, "15:00"))
        .say(ANA, SMALL_TALK);
    story.restart_at(day(17, "11:00")).days(17..20, &[]);
    story.assert_raised("stress", &[STRAIN; 3], HOLDING_UP);
}

#[test]
fn an_insight_goes_with_its_evidence_its_scope_or_its_person() {
    let erasures: [fn(&mut Story); 3] = [
        |story| {
            let evidence = story.insights("", ANAS)[0].insight.finding.evidence[1];
            story.request(move |cx| admin::erase_episode(cx, ANAS, evidence));
        },
        |story| assert!(story.request(move |cx| admin::erase_scope(cx, ANAS)) > 0),
        |story| assert!(!story.say(ANA, "/forget confirm").is_empty()),
    ];
    for erase in erasures {
        let mut story = Story::new("");
        assert_has(&story.under_strain().stored(), "\"strain\"");
        erase(&mut story);
        assert_lacks(&story.stored(), "\"strain\"");
        assert_lacks(&story.pass("3h").stored(), "\"strain\"");
    }
}
