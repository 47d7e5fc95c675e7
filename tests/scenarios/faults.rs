//! A record that cannot be read, and a call that is broken off.

use betimes::{mind::admin, store::Store};
use serde_json::{Value, json};

use super::{long_jobs::quinces, story::*};

const OWNED: &str = "access.owners = ['telegram:2']\n";
const ANAS: &str = "person/telegram:1/";

impl Story {
    fn first_key(&self, kind: &str) -> String {
        self.keys_about(ANA).into_iter().find(|key| key.starts_with(kind)).unwrap()
    }

    /// Sets one field of a stored record, and starts again.
    fn edit(&mut self, key: &str, field: &str, value: Value) -> &mut Self {
        let store: &mut Store = self.store_mut();
        let mut record = store.json(key).unwrap().unwrap();
        *record.pointer_mut(field).unwrap() = value;
        store.put_json(key.to_owned(), &record, None);
        self.restart_at(self.now())
    }
}

fn with_a_mistyped_person() -> Story {
    let mut story = Story::new(&format!("{MODEL}{OWNED}")).with_ana();
    story.say(ANA, "/remind in 10 minutes water the quince");
    story.edit(ANAS, "/record/quiet", json!(7));
    story
}

#[test]
fn what_needs_an_unreadable_record_waits_until_it_is_mended() {
    let mut story = with_a_mistyped_person();
    let said = story.say(ANA, "I keep bees");
    assert_has(&said, "wrong with my notes");
    assert_has(&said, ANAS);
    assert_eq!(story.say(ANA, "and hens"), "");
    assert_has(&story.pass("3h").say(BO, "hello"), "I see.");
    assert_eq!(story.sent_as(SentAs::Reminder), []);

    story.edit(ANAS, "/record/quiet", json!("usual"));
    assert_has(&story.last_prompt(), "I keep bees");
    assert_has(&story.last_prompt(), "and hens");
    assert_has(&story.pass("1h").sent_as(SentAs::Reminder)[0].message.text, "quince");
}

#[test]
fn they_can_still_get_help_and_be_forgotten() {
    let mut story = with_a_mistyped_person();
    assert_has(&story.say(ANA, "I don't want to live anymore"), "988");
    assert_has(&story.pass("1m").say(ANA, "/forget confirm"), "erased");
    assert_lacks(&story.stored(), "quince");
    assert_lacks(&story.stored(), "live anymore");
    assert_has(&story.pass("1m").say(ANA, "hello"), "I see.");
}

#[test]
fn a_reply_whose_record_is_unreadable_holds_up_no_later_one() {
    let mut story = Story::new(MODEL).with_ana();
    story.platform = Box::new(|_| None);
    story.say(ANA, "hello");
    story.platform = Box::new(|_| Some(Delivery::Sent));
    story.edit(&story.first_key("letter/"), "/parts_sent", json!("x"));
    assert_has(&story.say(ANA, "hello again"), "I see.");
}

#[test]
fn an_unreadable_message_goes_with_the_rest_of_a_long_history() {
    let mut story = Story::new(MODEL).with_ana();
    story.import(ANA, quinces());
    story.edit(&story.first_key("episode/"), "/at", json!(7)).say(ANA, "/memory remove history");
    assert_lacks(&story.pass("1s").stored(), "quince");
}

#[test]
fn an_unreadable_message_goes_with_the_rest_of_its_scope() {
    let mut story = Story::new(MODEL).with_ana();
    story.import(ANA, quinces());
    story.edit(&story.first_key("episode/"), "/at", json!(7));
    story.request(|cx| admin::erase_scope(cx, dm(ANA)));
    assert_lacks(&story.pass("1s").stored(), "quince");
}

/// Her only message has been embedded, and one of its records spoiled.
fn with_one_message_and_a_mistyped(kind: &str, field: &str) -> Story {
    let mut story = Story::new(&format!("{MODEL}model.embeddings = 'small'\n")).with_ana();
    story.embedder = |_| Some(vec![1.0, 0.0]);
    story.import(ANA, quinces().take(1));
    assert_has(&story.pass("1h").stored(), "\"vector/");
    story.edit(&story.first_key(kind), field, json!([]));
    story
}

#[test]
fn erasing_a_scope_leaves_no_copy_of_a_message_whichever_is_unreadable() {
    for kind in ["episode/", "vector/", "fingerprint/"] {
        let mut story = with_one_message_and_a_mistyped(kind, "/scope");
        assert_lacks(&story.stored(), "rewritten");
        story.request(|cx| admin::erase_scope(cx, dm(ANA)));
        assert_has(&story.pass("1s").stored(), "rewritten");
        for trace in ["quince", "vector/", "fingerprint/"] {
            assert_lacks(&story.stored(), trace);
        }
    }
}

#[test]
fn removing_a_history_takes_the_embedding_of_an_unreadable_message() {
    let mut story = with_one_message_and_a_mistyped("episode/", "/at");
    story.say(ANA, "/memory remove history");
    assert_lacks(&story.pass("1s").stored(), "vector/");
}

#[test]
fn nobody_waits_for_a_removal_that_has_failed() {
    let mut story = Story::new(MODEL).with_ana();
    story.import(ANA, quinces());
    story.say_in_club(ANA, "hello");
    story.edit("outreach/group:telegram:-7/telegram:1/", "/record/habit", json!(7));
    story.say(ANA, "/memory remove history");
    assert_eq!(story.say(ANA, "and now for medlars"), "");
    assert_has(&story.pass("1m").last_prompt(), "medlars");
    assert_has(&story.say(ANA, "hello"), "I see.");
}

#[test]
fn a_mistyped_field_of_the_global_record_starts_afresh() {
    let mut story = Story::new(MODEL).with_ana();
    assert_has(&story.edit("world/", "/paused", json!("no")).say(ANA, "hello"), "I see.");
}

#[test]
fn a_call_that_is_broken_off_counts_again_until_a_cap_ends_it() {
    let mut story =
        Story::new(&format!("{MODEL}memory.extract = true\nmodel.daily_calls_per_person = 4"));
    story.say(ANA, "I have moved to Quincy");
    story.model = Box::new(|_| None);
    let call = story.until(|it| it.calls(CallPurpose::Extraction) == 1).requests.last().unwrap().id;
    story.handle(Event::Interrupted(call));
    assert_eq!((story.calls(CallPurpose::Extraction), story.abandoned.len()), (2, 0));
    story.handle(Event::Interrupted(call));
    assert_eq!((story.calls(CallPurpose::Extraction), &story.abandoned), (2, &vec![call]));
}
