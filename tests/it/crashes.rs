//! Whenever the process dies, every message that it took in is answered.

use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::{
    harness::wait_until,
    scene::{ANA, CROWD, Scene, on_both_platforms},
    stand_ins::{Answer, Fault, Hold, Platform, Telegram, Trouble},
};

on_both_platforms!(
    killed_while_the_model_thinks,
    killed_before_the_platform_takes_the_reply,
    killed_before_the_platform_confirms_the_reply,
    killed_between_the_parts_of_a_reply,
    sigterm_ends_it_cleanly_in_the_middle_of_its_work,
    sigterm_lets_a_part_arrive_and_leaves_the_next_for_later,
);

fn restart<P: Platform>(scene: &mut Scene<P>) {
    scene.bot.kill();
    scene.start_bot();
}

fn killed_while_the_model_thinks<P: Platform>() {
    let mut scene = Scene::<P>::start();
    scene.model.on("hello", [Answer::text("Never said.").held_by(&Hold::default())]);
    scene.platform.dm(ANA, "hello");
    scene.model.wait_for_request("hello");
    restart(&mut scene);
    scene.ledger().wait_for_text(ANA, "hello");
    scene.settle(ANA);
    assert_eq!(scene.ledger().times_sent("hello"), 1);
}

fn killed_while_sending<P: Platform>(fault: Fault, copies: usize) {
    let mut scene = Scene::<P>::start();
    scene.ledger().plan("hello", fault);
    scene.platform.dm(ANA, "hello");
    wait_until("an attempt", || scene.ledger().times_tried("hello") > 0);
    restart(&mut scene);
    scene.settle(ANA);
    assert_eq!(scene.ledger().times_sent("hello"), copies);
    assert_eq!(scene.model.requests_about("hello").len(), 1);
}

fn killed_before_the_platform_takes_the_reply<P: Platform>() {
    killed_while_sending::<P>(Fault::HangsBeforeAccepting, 1);
}

fn killed_before_the_platform_confirms_the_reply<P: Platform>() {
    killed_while_sending::<P>(Fault::HangsAfterAccepting, P::COPIES_AFTER_A_REPEAT);
}

fn killed_between_the_parts_of_a_reply<P: Platform>() {
    let mut scene = Scene::<P>::start();
    scene.model.on("go on", [Answer::text(&format!("Alpha {}omega", "and so on ".repeat(450)))]);
    scene.ledger().plan("omega", Fault::HangsBeforeAccepting);
    scene.platform.dm(ANA, "go on");
    wait_until("the last part", || scene.ledger().times_tried("omega") > 0);
    // A later step is on disk only after the progress of the earlier parts is.
    scene.settle(CROWD.start);
    restart(&mut scene);
    scene.ledger().wait_for_text(ANA, "omega");
    assert_eq!(scene.ledger().times_tried("Alpha"), 1);
}

#[test]
fn killed_after_the_reply_and_before_telegram_hears_of_it() {
    let mut scene = Scene::<Telegram>::start();
    scene.platform.world().ignores_offsets = true;
    scene.talk(ANA, "hello");
    scene.settle(ANA);
    restart(&mut scene);
    scene.settle(ANA);
    assert!(scene.platform.world().unconfirmed[0].to_string().contains("hello"));
    assert_eq!(scene.ledger().times_sent("hello"), 1);
}

fn sigterm_ends_it_cleanly_in_the_middle_of_its_work<P: Platform>() {
    let mut scene = Scene::<P>::start();
    let (thinking, sending) = (CROWD.start, CROWD.start + 1);
    scene.model.on("ponder", [Answer::text("Never said.").held_by(&Hold::default())]);
    scene.ledger().plan("stuck", Fault::HangsBeforeAccepting);
    scene.platform.dm(thinking, "ponder");
    scene.platform.dm(sending, "stuck");
    scene.model.wait_for_request("ponder");
    wait_until("an attempt", || scene.ledger().times_tried("stuck") > 0);

    assert_eq!(scene.bot.terminate(), Some(0));
    scene.start_bot();
    scene.ledger().wait_for_text(thinking, "ponder");
    scene.ledger().wait_for_text(sending, "stuck");
}

/// The stand-in confirms late enough for the signal to come first, and soon enough for a stop.
const SLOWLY: Duration = Duration::from_secs(5);

fn sigterm_lets_a_part_arrive_and_leaves_the_next_for_later<P: Platform>() {
    let mut scene = Scene::<P>::start();
    scene.model.on("go on", [Answer::text(&format!("Alpha {}omega", "and so on ".repeat(450)))]);
    scene.ledger().entries().confirms_after = SLOWLY;
    scene.platform.dm(ANA, "go on");
    scene.ledger().wait_for_text(ANA, "Alpha");
    assert_eq!(scene.bot.terminate(), Some(0));
    assert_eq!(scene.ledger().entries().attempts.len(), 1);

    scene.ledger().entries().confirms_after = Duration::ZERO;
    scene.start_bot();
    scene.ledger().wait_for_text(ANA, "omega");
    assert_eq!(scene.ledger().times_tried("Alpha"), 1);
}

#[test]
fn sigterm_starts_no_send_that_waits_for_the_rate_limit() {
    let mut scene = Scene::<Telegram>::prepare();
    let config = std::fs::read_to_string(scene.bot.path("config.toml")).unwrap();
    scene.bot.write("config.toml", config.replace("[telegram]", "[telegram]\ncalls_a_second = 1"));
    CROWD.for_each(|person| scene.platform.dm(person, "/status"));
    scene.start_bot();
    wait_until("an attempt", || !scene.ledger().entries().attempts.is_empty());
    scene.bot.signal(Signal::TERM);
    // One may have set out with the signal.
    let most = scene.ledger().entries().attempts.len() + 1;
    assert_eq!(scene.bot.wait_for_exit(), Some(0));
    assert!(scene.ledger().entries().attempts.len() <= most);

    scene.bot.write("config.toml", config);
    scene.start_bot();
    CROWD.for_each(|person| scene.settle(person));
    assert_eq!(scene.ledger().times_sent("for me, and I'm"), CROWD.count());
}

#[test]
fn killed_in_a_rush_as_soon_as_it_has_confirmed_it_all() {
    let mut scene = Scene::<Telegram>::prepare();
    let line = |person, round| format!("line {round} of {person}!");
    for round in 0..5 {
        CROWD.for_each(|person| scene.platform.dm(person, &line(person, round)));
    }
    // It gets no further than signing in until the stand-in knows whom to kill.
    scene.platform.troubles().plan("/getupdates post", [Trouble::Status(502); 20]);
    scene.start_bot();
    let pid = Pid::from_raw(scene.bot.pid().cast_signed()).unwrap();
    let kill = move || kill_process(pid, Signal::KILL).unwrap();
    scene.platform.world().on_all_confirmed = Some(Box::new(kill));
    scene.platform.troubles().end();
    assert_eq!(scene.bot.wait_for_exit(), None);
    scene.start_bot();
    for person in CROWD {
        scene.ledger().wait_for_text(person, &line(person, 4));
        let prompt = scene.model.requests_about(&line(person, 4))[0].to_string();
        let places = (0..5).map(|round| prompt.find(&line(person, round)).unwrap());
        assert!(places.is_sorted(), "{prompt}");
    }
}
