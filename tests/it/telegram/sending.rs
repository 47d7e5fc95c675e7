//! Telegram refuses a detail of a message, or leaves it unconfirmed.

use std::time::Duration;

use chrono::TimeDelta;
use serde_json::json;

use crate::{
    harness::wait_until,
    scene::{ANA, Scene},
    stand_ins::{Answer, Fault, Platform, Telegram, Trouble},
};

const GROUP: i64 = Telegram::GROUP;

fn in_a_topic(scene: &Scene<Telegram>, text: &str) {
    let fields = json!({"text": text, "message_thread_id": 7, "is_topic_message": true});
    scene.platform.post(GROUP, ANA, fields);
}

#[test]
fn a_reminder_whose_topic_was_deleted_is_sent_without_it() {
    let scene = Scene::<Telegram>::start();
    scene.platform.world().refuses.push(("message_thread_id", "message thread not found"));
    in_a_topic(&scene, "/timezone UTC");
    in_a_topic(&scene, "/remind in 2 seconds water the fern");
    let reminder = scene.ledger().wait_for_text(GROUP, "⏰ water the fern");
    assert_eq!((reminder.topic, reminder.pinged.len()), (None, 1));
}

#[test]
fn a_refused_detail_is_left_out_and_the_others_stay() {
    let scene = Scene::<Telegram>::start();
    for (field, words, topic, bold) in [
        ("message_thread_id", "TOPIC_CLOSED", None, 1),
        ("entities", "ENTITIES_TOO_LONG", Some(7), 0),
        ("reply_parameters", "SOMETHING_NEW", Some(7), 1),
        ("message_thread_id", "SOMETHING_ELSE", None, 1),
    ] {
        scene.platform.world().refuses = vec![(field, words)];
        let question = words.to_lowercase().replace('_', " ");
        scene.model.on(&question, [Answer::text(&format!("**So** {question}"))]);
        in_a_topic(&scene, &format!("@wren_bot {question}"));
        let sent = scene.ledger().wait_for_text(GROUP, &question);
        assert_eq!((sent.topic, sent.bold.len()), (topic, bold), "{words}");
    }
}

#[test]
fn a_slow_confirmation_is_waited_for() {
    let scene = Scene::<Telegram>::start();
    scene.ledger().entries().confirms_after = Duration::from_secs(13);
    scene.talk(ANA, "hello");
    scene.settle(ANA);
    assert_eq!(scene.ledger().times_sent("hello"), 1);
}

#[test]
fn a_message_that_is_never_confirmed_shows_twice_at_most() {
    let scene = Scene::<Telegram>::start();
    (0..4).for_each(|_| scene.ledger().plan("hello", Fault::FailsAfterAccepting));
    scene.talk(ANA, "hello");
    scene.settle(ANA);
    assert_eq!(scene.ledger().times_sent("hello"), 2);
}

#[test]
fn restarts_make_no_third_copy() {
    let mut scene = Scene::<Telegram>::start();
    (0..3).for_each(|_| scene.ledger().plan("hello", Fault::HangsAfterAccepting));
    scene.platform.dm(ANA, "hello");
    for copies in 1..=2 {
        wait_until("a copy", || scene.ledger().times_sent("hello") == copies);
        let counted = format!("\"unconfirmed\":{copies}");
        wait_until("it to be counted", || scene.bot.export().contains(&counted));
        scene.bot.kill();
        scene.start_bot();
    }
    scene.settle(ANA);
    assert_eq!(scene.ledger().times_sent("hello"), 2);
}

#[test]
fn an_outage_that_cuts_every_connection_uses_up_no_attempts() {
    let scene = Scene::<Telegram>::start();
    let troubles = scene.platform.troubles();
    troubles.plan(Telegram::SEND, [Trouble::DroppedSocket; 20]);
    troubles.plan("/getme post", [Trouble::DroppedSocket; 20]);
    scene.platform.dm(ANA, "hello");
    wait_until("more calls than a message has attempts", || troubles.left() <= 36);
    troubles.end();
    scene.ledger().wait_for_text(ANA, "hello");
}

#[test]
fn a_slow_bad_gateway_uses_up_no_attempts() {
    let scene = Scene::<Telegram>::start();
    let slow = [502, 503].map(|code| Trouble::SlowStatus(code, Duration::from_millis(10_300)));
    scene.platform.troubles().plan(Telegram::SEND, slow);
    scene.platform.dm(ANA, "hello");
    wait_until("both attempts", || scene.platform.troubles().are_over());
    scene.ledger().wait_for_text(ANA, "hello");
}

#[test]
fn a_gateway_s_timeout_counts_as_a_copy() {
    let scene = Scene::<Telegram>::start();
    (0..4).for_each(|_| scene.ledger().plan("hello", Fault::StatusAfterAccepting(504)));
    scene.talk(ANA, "hello");
    scene.settle(ANA);
    assert_eq!(scene.ledger().times_sent("hello"), 2);
}

#[test]
fn a_reminder_outlasts_being_muted_and_holds_up_no_other_chat() {
    let mut scene = Scene::<Telegram>::prepare();
    scene.bot.make_its_clock_movable();
    scene.start_bot();
    scene.platform.say_in_group(ANA, "/timezone UTC");
    scene.platform.say_in_group(ANA, "/remind in 5 seconds water the fern");
    scene.ledger().wait_for_text(GROUP, "water the fern");
    scene.platform.world().is_muted_in_group = true;
    wait_until("an attempt", || scene.ledger().times_tried("⏰ water the fern") > 0);
    scene.platform.dm(ANA, "/remind in 1h stretch");
    scene.ledger().wait_for_text(ANA, "stretch");
    scene.bot.move_its_clock(TimeDelta::hours(2));
    scene.ledger().wait_for_text(ANA, "⏰ stretch");
    scene.platform.world().is_muted_in_group = false;
    scene.ledger().wait_for_text(GROUP, "water the fern (Late, sorry");
}
