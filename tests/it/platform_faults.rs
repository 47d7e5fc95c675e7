//! A platform that refuses, throttles, garbles or is not there at all.

use chrono::TimeDelta;

use crate::{
    harness::{Bot, wait_until},
    scene::{ANA, BO, CROWD, Scene, on_both_platforms},
    stand_ins::{Answer, Discord, Fault, Hold, Model, Platform, Telegram, Trouble},
};

on_both_platforms!(
    a_rejected_token_exits_with_78_and_the_cure,
    a_malformed_token_exits_with_78,
    a_429_delays_a_reply_but_keeps_the_order,
    a_garbled_confirmation_does_not_lose_the_reply,
    whatever_befalls_a_send_the_reply_arrives_once,
    an_outage_loses_nothing_and_a_reminder_says_that_it_is_late,
    it_keeps_within_the_rate_limits,
    someone_who_has_blocked_it_is_not_tried_again,
);

fn a_rejected_token_exits_with_78_and_the_cure<P: Platform>() {
    let mut scene = Scene::<P>::prepare();
    scene.ledger().entries().is_token_revoked = true;
    scene.bot.start();
    assert_eq!(scene.bot.wait_for_exit(), Some(78));
    let check = scene.bot.run(&["check"]);
    assert_eq!(check.code, Some(78));
    for said in [scene.bot.log(), check.stdout + &check.stderr] {
        assert!(said.contains(&format!("rejected {}.token;", P::NAME)), "{said}");
        assert!(!said.contains("sesame"), "{said}");
    }
}

fn a_malformed_token_exits_with_78<P: Platform>() {
    let platform = P::start();
    let mut bot = Bot::new(&platform.config().replace("sesame", "open sesame 聊"));
    bot.start();
    assert_eq!(bot.wait_for_exit(), Some(78));
    assert!(bot.log().contains(&format!("{}.token", P::NAME)) && !bot.log().contains("sesame"));
}

fn a_429_delays_a_reply_but_keeps_the_order<P: Platform>() {
    let scene = Scene::<P>::start();
    scene.ledger().plan("hello", Fault::RateLimited);
    scene.platform.dm(ANA, "hello");
    wait_until("an attempt", || scene.ledger().times_tried("hello") > 0);
    scene.platform.dm(ANA, "/status");

    scene.ledger().wait_for_text(ANA, "for me, and I'm");
    assert!(scene.ledger().sent_to(ANA)[0].text.contains("hello"));
    assert_eq!((scene.ledger().times_tried("hello"), scene.ledger().times_sent("hello")), (2, 1));
}

fn a_garbled_confirmation_does_not_lose_the_reply<P: Platform>() {
    let scene = Scene::<P>::start();
    scene.ledger().plan("hello", Fault::FailsAfterAccepting);
    scene.talk(ANA, "hello");
    scene.settle(ANA);
    assert_eq!(scene.ledger().times_tried("hello"), 2);
    assert_eq!(scene.ledger().times_sent("hello"), P::COPIES_AFTER_A_REPEAT);
}

fn whatever_befalls_a_send_the_reply_arrives_once<P: Platform>() {
    let scene = Scene::<P>::start();
    // One at a time: on Telegram, a reply whose fate is twice unknown is not sent a third time.
    for (person, trouble) in CROWD.zip(Trouble::ALL.into_iter().chain([Trouble::Status(403)])) {
        scene.platform.troubles().plan(P::SEND, [trouble]);
        scene.platform.dm(person, &format!("I am {person}"));
        scene.ledger().wait_for_text(person, "May I write first");
        assert_eq!(scene.ledger().times_sent(&format!("I am {person}")), 1);
        assert!(scene.platform.troubles().are_over());
    }
    assert!(!scene.bot.log().contains("sesame") && !scene.bot.log().contains("I am 1"));
}

fn an_outage_loses_nothing_and_a_reminder_says_that_it_is_late<P: Platform>() {
    const ALWAYS: usize = 1000;
    let mut scene = Scene::<P>::prepare();
    scene.bot.make_its_clock_movable();
    scene.start_bot();
    scene.platform.dm(ANA, "/timezone UTC");
    scene.platform.dm(ANA, "/remind in 1h stretch");
    scene.settle(ANA);
    scene.platform.dm(ANA, "/remind in 5 seconds water the fern");
    scene.ledger().wait_for_text(ANA, "water the fern");
    let troubles = scene.platform.troubles();
    troubles.plan(P::SEND, [Trouble::Status(502); ALWAYS]);
    wait_until("many attempts at the reminder", || troubles.left() <= ALWAYS - 3);
    scene.platform.dm(BO, "anyone there?");
    wait_until("many at the reply", || troubles.left() <= ALWAYS - 7);
    scene.bot.move_its_clock(TimeDelta::hours(2));
    wait_until("it to believe the clock", || scene.bot.export().contains("⏰ stretch"));
    troubles.end();

    scene.ledger().wait_for_text(BO, "anyone there?");
    scene.ledger().wait_for_text(ANA, "water the fern (Late, sorry");
}

/// It is down while a message comes, and meets the troubles as it starts again.
fn catches_up_through<P: Platform>(plans: &[(&'static str, &[Trouble])]) {
    let mut scene = Scene::<P>::start();
    scene.talk(ANA, "before");
    scene.bot.kill();
    scene.platform.dm(ANA, "meanwhile");
    let troubles = scene.platform.troubles().clone();
    plans.iter().for_each(|(route, planned)| troubles.plan(route, planned.iter().copied()));
    scene.bot.start();
    wait_until("the troubles to pass", || troubles.are_over());
    scene.ledger().wait_for_text(ANA, "meanwhile");
    scene.settle(ANA);
    assert_eq!(scene.ledger().times_sent("meanwhile"), 1);
    assert!(!scene.bot.log().contains("sesame"));
}

/// Each has a bot of its own, since the pauses after failures in a row would add up.
fn each_trouble_is_overcome<P: Platform>(routes: &[&'static str], troubles: &[Trouble]) {
    std::thread::scope(|threads| {
        for trouble in troubles.chunks(1) {
            let plans = Vec::from_iter(routes.iter().map(|&route| (route, trouble)));
            threads.spawn(move || catches_up_through::<P>(&plans));
        }
    });
}

#[test]
fn whatever_befalls_connecting_to_discord_or_reading_on_nothing_is_lost() {
    each_trouble_is_overcome::<Discord>(&["/ get", "/messages get"], &Trouble::ALL);
}

#[test]
fn what_was_missed_on_discord_is_read_however_long_its_history_fails() {
    catches_up_through::<Discord>(&[("/messages get", &[Trouble::Status(500); 5])]);
}

#[test]
fn on_discord_a_live_message_does_not_overtake_one_that_was_missed() {
    let mut scene = Scene::<Discord>::start();
    scene.talk(ANA, "before");
    scene.bot.kill();
    scene.platform.dm(ANA, "meanwhile");
    scene.platform.troubles().plan("/messages get", [Trouble::Status(500); 7]);
    scene.bot.start();
    scene.bot.wait_for_log("could not read what was missed");
    scene.platform.dm(ANA, "afterwards");
    scene.ledger().wait_for_text(ANA, "afterwards");
    let asked = format!("{:?}", scene.model.requests_about("afterwards")[0]);
    assert!(asked.find("meanwhile").unwrap() < asked.find("afterwards").unwrap());
}

#[test]
fn on_discord_a_missed_mention_is_found_behind_days_of_chatter() {
    let mut scene = Scene::<Discord>::start();
    scene.platform.mention(ANA, "before");
    scene.ledger().wait_for_text(Discord::GROUP, "before");
    scene.bot.kill();
    (0..1300).for_each(|_| scene.platform.say_in_group(BO, "chatter"));
    scene.platform.mention(ANA, "meanwhile");
    (0..150).for_each(|_| scene.platform.say_in_group(BO, "chatter"));
    scene.bot.start();
    scene.ledger().wait_for_text(Discord::GROUP, "meanwhile");
}

#[test]
fn on_discord_a_dm_that_has_seen_only_slash_commands_is_read_on_too() {
    let mut scene = Scene::<Discord>::start();
    scene.platform.command(ANA, ANA, "remember", "the quince");
    wait_until("the note", || scene.bot.export().contains("the quince"));
    scene.bot.kill();
    scene.platform.dm(ANA, "meanwhile");
    scene.bot.start();
    scene.ledger().wait_for_text(ANA, "meanwhile");
}

#[test]
fn whatever_befalls_a_poll_of_telegram_nothing_is_lost() {
    each_trouble_is_overcome::<Telegram>(&["/getupdates post"], &Trouble::ALL);
}

#[test]
#[ignore = "waits out a whole long poll"]
fn a_poll_of_telegram_that_hangs_is_made_again() {
    let scene = Scene::<Telegram>::start();
    scene.talk(ANA, "before");
    scene.platform.troubles().plan("/getupdates post", [Trouble::Hang]);
    scene.talk(ANA, "the last to be polled");
    scene.talk(ANA, "meanwhile");
    assert!(scene.platform.troubles().are_over());
}

fn it_keeps_within_the_rate_limits<P: Platform>() {
    let scene = Scene::<P>::start();
    let chats = [ANA; 8].into_iter().chain(CROWD.flat_map(|person| [person; 3]));
    let asked = chats.inspect(|&person| scene.platform.dm(person, "/status")).count();
    wait_until("every answer", || scene.ledger().entries().sent.len() == asked);
    assert_eq!(scene.ledger().entries().throttled, 0);
}

fn someone_who_has_blocked_it_is_not_tried_again<P: Platform>() {
    let mut scene = Scene::<P>::start();
    let hold = Hold::default();
    scene.model.on("bye", [Answer::text("Farewell.").held_by(&hold)]);
    scene.platform.dm(ANA, "bye");
    scene.model.wait_for_request("bye");
    scene.platform.block(ANA);
    hold.release();
    scene.bot.wait_for_log("may not write there");
    scene.settle(BO);

    scene.bot.kill();
    scene.start_bot();
    scene.talk(ANA, "I am back");
    assert_eq!(scene.ledger().times_tried("Farewell."), 1);
}

fn one_is_unreachable<Down: Platform, Up: Platform>() {
    let (down, up, model) = (Down::down(), Up::start(), Model::start());
    let access = format!("[access]\npeople = {:?}\n", [Down::entry(ANA), Up::entry(ANA)]);
    let tables = [access, down.config(), up.config(), model.config()].concat();
    let mut bot = Bot::new(&format!("{tables}[conversation]\ndebounce_ms = 0"));
    bot.start();
    bot.wait_for_log("trying again");
    up.ledger().wait_for_sign_in();
    up.dm(ANA, "private words");
    up.ledger().wait_for_text(ANA, "private words");

    down.come_up();
    down.ledger().wait_for_sign_in();
    down.dm(ANA, "private words");
    down.ledger().wait_for_text(ANA, "private words");
    assert!(!bot.log().contains("sesame") && !bot.log().contains("private words"));
}

#[test]
fn telegram_works_while_discord_is_unreachable() {
    one_is_unreachable::<Discord, Telegram>();
}

#[test]
fn discord_works_while_telegram_is_unreachable() {
    one_is_unreachable::<Telegram, Discord>();
}
