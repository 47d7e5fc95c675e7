//! Discord's rate limits, and what its answer to a send says of the message.

use std::time::Duration;

use crate::{
    harness::wait_until,
    openers::{OPENER, skip_to_the_opener, with_plans},
    scene::{ANA, CROWD, Scene},
    stand_ins::{Discord, Platform},
};

const LONGER_THAN_ANY_CALL: Duration = Duration::from_secs(12);

#[test]
fn an_opener_that_meets_a_long_rate_limit_is_sent_after_it() {
    let mut scene = with_plans::<Discord>(&[ANA]);
    scene.platform.world().rate_limit.refuses_for = Some(LONGER_THAN_ANY_CALL);
    skip_to_the_opener(&mut scene);
    scene.ledger().wait_for_text(ANA, OPENER);
    assert_eq!(scene.platform.world().rate_limit.refusals, 1);
    assert!(!scene.bot.log().contains("may have been sent"));
}

#[test]
fn once_it_is_told_that_nothing_is_left_it_waits_without_being_refused() {
    let scene = Scene::<Discord>::start();
    scene.platform.world().rate_limit.runs_out_for = Some(LONGER_THAN_ANY_CALL);
    scene.talk(ANA, "the last");
    scene.talk(ANA, "the next");
    assert_eq!(scene.platform.world().rate_limit.refusals, 0);
}

#[test]
fn a_reply_that_waits_for_a_rate_limit_outlasts_a_stop() {
    let mut scene = Scene::<Discord>::start();
    scene.platform.world().rate_limit.refuses_for = Some(Duration::from_secs(900));
    scene.platform.dm(ANA, "hello");
    scene.bot.wait_for_log("not sent: Discord's rate limit");
    assert_eq!(scene.bot.terminate(), Some(0));
    scene.platform.world().rate_limit.lift();
    scene.start_bot();
    wait_until("the reply", || scene.ledger().times_sent("hello") == 1);
}

#[test]
fn a_message_that_discord_confirms_is_sent_once_whatever_the_body_holds() {
    let scene = Scene::<Discord>::start();
    for (person, body) in CROWD.zip([r#"{"id": "1", "type": "new"}"#, r#"{"id": "1", "cont"#, ""]) {
        scene.platform.world().confirmation = Some(body);
        let words = format!("I am {person}");
        scene.talk(person, &words);
        scene.platform.world().confirmation = None;
        scene.settle(person);
        assert_eq!(scene.ledger().times_tried(&words), 1, "{body}");
    }
}
