//! A disk that fills up, and a clock that jumps.

use chrono::TimeDelta;

use crate::{
    harness::wait_until,
    scene::{ANA, BO, Scene, on_both_platforms},
    stand_ins::{Answer, Platform, Telegram},
};

on_both_platforms!(on_a_full_disk_it_exits_with_the_cause_and_loses_nothing);

fn on_a_full_disk_it_exits_with_the_cause_and_loses_nothing<P: Platform>() {
    let mut scene = Scene::<P>::prepare();
    scene.bot.start_on_a_disk_that_may_fill();
    scene.ledger().wait_for_sign_in();
    scene.talk(ANA, "my cat is Miso");
    scene.bot.fill_the_disk();
    scene.platform.dm(ANA, "is there room?");
    assert_eq!(scene.bot.wait_for_exit(), Some(1));
    assert!(scene.bot.log().contains("is the disk full?"), "{}", scene.bot.log());
    assert_eq!(scene.ledger().times_tried("is there room?"), 0);

    scene.start_bot();
    scene.ledger().wait_for_text(ANA, "is there room?");
    assert!(scene.model.requests_about("is there room?")[0].to_string().contains("Miso"));
}

fn with_a_movable_clock() -> Scene<Telegram> {
    let mut scene = Scene::prepare();
    scene.configure(Telegram::GROUP, "[life]\nreply_delay = 'none'\n[memory]\nretention = '30d'");
    scene.bot.make_its_clock_movable();
    scene.start_bot();
    scene
}

#[test]
fn a_clock_that_is_a_year_ahead_for_a_moment_prunes_nothing_and_sends_no_reminder() {
    let scene = with_a_movable_clock();
    scene.platform.dm(ANA, "/remind in 2d stretch");
    scene.talk(ANA, "my cat is Miso");
    scene.bot.move_its_clock(TimeDelta::days(365));
    scene.talk(ANA, "ahead");
    scene.bot.move_its_clock(TimeDelta::zero());
    assert!(scene.prompt_for(ANA, "back again").contains("Miso"));
    assert_eq!(scene.ledger().times_sent("stretch"), 1);
}

#[test]
fn a_start_under_a_wrong_date_waits_for_the_clock_to_be_set() {
    let mut scene = with_a_movable_clock();
    scene.platform.dm(ANA, "/remind in 2d stretch");
    scene.talk(ANA, "my cat is Miso");
    assert_eq!(scene.bot.terminate(), Some(0));
    scene.bot.move_its_clock(TimeDelta::days(20));
    scene.bot.start();
    scene.bot.wait_for_log("in case the clock is wrong");
    scene.bot.move_its_clock(TimeDelta::zero());
    assert!(scene.prompt_for(ANA, "back again").contains("Miso"));
    assert_eq!(scene.ledger().times_sent("stretch"), 1);
}

#[test]
fn when_a_jump_ahead_lasts_what_fell_due_comes_once_and_talk_goes_on() {
    let scene = with_a_movable_clock();
    scene.platform.dm(ANA, "/remind in 2h stretch");
    scene.talk(ANA, "before");
    scene.bot.move_its_clock(TimeDelta::hours(3));
    wait_until("the reminder", || scene.ledger().times_sent("stretch") == 2);
    scene.talk(ANA, "ahead");

    scene.bot.move_its_clock(TimeDelta::zero());
    let prompt = scene.prompt_for(ANA, "back again");
    assert!(prompt.find("before").unwrap() < prompt.find("back again").unwrap());
    let times = ["stretch", "before", "ahead"].map(|words| scene.ledger().times_sent(words));
    assert_eq!(times, [2, 1, 1]);
}

#[test]
fn when_the_clock_is_set_back_a_reply_that_was_waiting_still_comes() {
    let scene = with_a_movable_clock();
    // The second retry waits four seconds.
    scene.model.on("hello", vec![Answer::error(500, "oops"); 2]);
    scene.platform.dm(ANA, "hello");
    wait_until("two failures", || scene.bot.log().matches("oops").count() == 2);
    scene.talk(BO, "meanwhile");
    scene.bot.move_its_clock(TimeDelta::days(-2));
    scene.ledger().wait_for_text(ANA, "hello");
    scene.talk(ANA, "and now?");
}
