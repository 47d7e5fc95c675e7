//! What people do on Discord while the bot is not listening.

use chrono::TimeDelta;
use rustix::process::Signal;
use serde_json::json;

use crate::{
    harness::wait_until,
    openers::{OPENER, skip_to_the_opener, with_plans},
    scene::{ANA, BO, CROWD, STRANGER, Scene},
    stand_ins::{Answer, Discord, Hold, Platform, Trouble},
};

/// With no list of people, it knows of a DM only from its store.
fn open_to_all() -> Scene<Discord> {
    let scene = Scene::<Discord>::prepare();
    let (discord, model) = (scene.platform.config(), scene.model.config());
    let rest = "[access]\npeople = \"*\"\n[conversation]\ndebounce_ms = 0";
    scene.bot.configure(&format!("{discord}calls_a_second = 2000\n{model}{rest}"));
    scene
}

fn stop(scene: &mut Scene<Discord>) {
    assert_eq!(scene.bot.terminate(), Some(0));
}

fn times_asked(scene: &Scene<Discord>, chat: i64) -> usize {
    scene.platform.world().histories_asked.iter().filter(|&&asked| asked == chat).count()
}

#[test]
fn someone_last_heard_weeks_ago_is_answered_without_opening_their_dm() {
    let mut scene = open_to_all();
    scene.bot.make_its_clock_movable();
    scene.start_bot();
    scene.talk(ANA, "before");
    stop(&mut scene);
    scene.bot.move_its_clock(TimeDelta::days(29));
    scene.platform.dm(ANA, "meanwhile");
    scene.start_bot();
    scene.ledger().wait_for_text(ANA, "meanwhile");
    assert_eq!(scene.platform.world().dms_opened, [0; 0]);
}

#[test]
fn the_earliest_of_over_a_thousand_chats_is_read_on_in_too_and_last() {
    let (mut scene, people) = (open_to_all(), 1000..2010);
    scene.ledger().entries().has_no_limits = true;
    scene.start_bot();
    for person in people.clone() {
        scene.platform.dm(person, "/reachout off");
        if person % 100 == 9 {
            scene.ledger().wait_for_text(person, "write first");
        }
    }
    stop(&mut scene);
    scene.platform.dm(people.start, "meanwhile");
    scene.start_bot();
    scene.ledger().wait_for_text(people.start, "meanwhile");
    let asked = scene.platform.world().histories_asked.clone();
    let place = |person| asked.iter().position(|&chat| chat == person).unwrap();
    assert!(place(people.end - 1) < place(1500) && place(1500) < place(people.start));
}

#[test]
fn answers_go_ahead_of_the_reading_on_in_other_chats() {
    // Enough that a stall of a busy machine cannot pass for a wrong order.
    const WRITERS: usize = 60;
    let mut scene = open_to_all();
    scene.ledger().entries().has_no_limits = true;
    scene.start_bot();
    (1000..1200).for_each(|person| scene.platform.dm(person, "/reachout off"));
    wait_until("every answer", || scene.ledger().times_sent("won't write first") == 200);
    stop(&mut scene);

    scene.bot.set_env("BETIMES_DISCORD__CALLS_A_SECOND", "20");
    scene.start_bot();
    let reads = || scene.platform.world().histories_asked.len();
    let at_the_start = reads();
    wait_until("the rate limit to be in use", || reads() > at_the_start + 8);
    // So that they reach it together, and all their answers are due at once.
    scene.bot.signal(Signal::STOP);
    (2000..).take(WRITERS).for_each(|person| scene.platform.dm(person, "/timezone Berlin"));
    scene.bot.signal(Signal::CONT);
    let reads_by_answer = |number| {
        wait_until("an answer", || scene.ledger().times_sent("Europe/Berlin") >= number);
        reads()
    };
    let (first, last) = (reads_by_answer(1), reads_by_answer(WRITERS));
    assert!(last - first < WRITERS / 2, "{} reads went between the answers", last - first);
}

#[test]
fn the_first_dm_ever_of_someone_listed_or_of_a_member_is_answered() {
    let mut scene = Scene::<Discord>::start();
    scene.platform.mention(STRANGER, "in the server");
    scene.ledger().wait_for_text(Discord::GROUP, "in the server");
    stop(&mut scene);
    for person in [ANA, STRANGER] {
        scene.platform.dm(person, "first words");
    }
    scene.start_bot();
    for person in [ANA, STRANGER] {
        scene.ledger().wait_for_text(person, "first words");
    }
}

#[test]
fn a_dm_is_opened_once_and_not_at_each_start() {
    let mut scene = Scene::<Discord>::start();
    let listed = || [ANA, BO].into_iter().chain(CROWD);
    wait_until("each DM to be stored", || {
        scene.bot.export().matches("\"dm-channel/").count() == listed().count()
    });
    stop(&mut scene);
    scene.start_bot();
    wait_until("a second look", || listed().all(|person| times_asked(&scene, person) == 2));
    assert_eq!(scene.platform.world().dms_opened.len(), listed().count());
}

#[test]
fn a_new_store_does_not_take_up_what_was_answered_before_it() {
    let mut scene = Scene::<Discord>::start();
    scene.talk(ANA, "long ago");
    stop(&mut scene);
    std::fs::remove_dir_all(scene.bot.path("data")).unwrap();
    scene.start_bot();
    assert!(!scene.prompt_for(ANA, "hello").contains("long ago"));
}

#[test]
fn a_dm_that_was_stored_under_another_token_is_opened_anew() {
    let mut scene = open_to_all();
    scene.start_bot();
    scene.talk(ANA, "before");
    stop(&mut scene);
    scene.platform.world().foreign_dms.insert(ANA);
    scene.platform.dm(ANA, "meanwhile");
    scene.start_bot();
    scene.ledger().wait_for_text(ANA, "meanwhile");
    assert_eq!(scene.platform.world().dms_opened, [ANA]);
}

#[test]
fn nothing_is_stored_of_the_dm_of_a_stranger_or_of_someone_erased() {
    let mut scene = Scene::<Discord>::start();
    scene.talk(ANA, "hello");
    scene.platform.dm(ANA, "/forget confirm");
    scene.ledger().wait_for_text(ANA, "erased everything");
    stop(&mut scene);
    scene.start_bot();
    wait_until("a second look", || times_asked(&scene, ANA) == 2);
    scene.platform.dm(STRANGER, "hello");
    scene.ledger().wait_for_text(STRANGER, "private bot");
    scene.settle(BO);
    stop(&mut scene);
    let kept = scene.bot.export();
    let is_kept = |person| kept.contains(&format!("dm-channel/discord:{person}/"));
    assert_eq!([ANA, STRANGER, BO].map(is_kept), [false, false, true]);
}

#[test]
fn edits_and_deletions_are_caught_up_on() {
    let mut scene = Scene::<Discord>::start();
    for (words, answer) in
        [("my pin is 4711", "One."), ("my cat is Miso", "Two."), ("I row", "Three.")]
    {
        scene.model.on(words, [Answer::text(answer)]);
        scene.platform.dm(ANA, words);
        scene.ledger().wait_for_text(ANA, answer);
    }
    stop(&mut scene);
    scene.platform.delete(&["my pin"]);
    scene.platform.edit("my cat is Miso", "my cat is Mochi");
    scene.start_bot();
    let prompt = scene.prompt_for(ANA, "her name?");
    let held = ["my pin", "Miso", "Mochi", "I row"].map(|words| prompt.contains(words));
    assert_eq!(held, [false, false, true, true], "{prompt}");
}

#[test]
fn a_message_beyond_the_latest_page_does_not_count_as_deleted() {
    let mut scene = Scene::<Discord>::start();
    scene.model.on("apples", [Answer::text("Noted.")]);
    scene.platform.mention(ANA, "apples");
    scene.ledger().wait_for_text(Discord::GROUP, "Noted.");
    stop(&mut scene);
    (0..150).for_each(|_| scene.platform.post(Discord::GROUP, BO, json!({})));
    scene.start_bot();
    scene.settle(Discord::GROUP);
    assert!(scene.model.requests_about("marker")[0].to_string().contains("apples"));
}

fn only_bo_gets_the_opener(scene: &Scene<Discord>) {
    scene.ledger().wait_for_text(BO, OPENER);
    scene.platform.dm(ANA, "/status");
    scene.ledger().wait_for_text(ANA, "for me, and I'm");
    assert_eq!(scene.ledger().times_tried(OPENER), 1);
}

#[test]
fn no_opener_goes_out_until_the_backlog_has_been_read() {
    let shut_out = CROWD.start;
    let mut scene = with_plans::<Discord>(&[ANA, BO]);
    scene.talk(shut_out, "hello");
    scene.platform.world().gateway.go_silent();
    scene.platform.dm(ANA, "/reachout off");
    scene.platform.world().failing_histories.extend([(ANA, 500), (shut_out, 403)]);
    skip_to_the_opener(&mut scene);
    wait_until("many failures", || times_asked(&scene, ANA) > 5);
    assert_eq!(scene.ledger().times_tried(OPENER), 0);

    scene.platform.world().failing_histories.remove(&ANA);
    only_bo_gets_the_opener(&scene);
}

#[test]
fn no_opener_goes_out_while_the_gateway_is_lost_and_one_does_after_a_resume() {
    let (mut scene, hold) = (with_plans::<Discord>(&[ANA, BO]), Hold::default());
    scene.model.on("interview", vec![Answer::text(OPENER).held_by(&hold); 2]);
    let calls = scene.model.calls();
    skip_to_the_opener(&mut scene);
    wait_until("both openers to be worded", || scene.model.calls() == calls + 2);
    scene.platform.troubles().plan("/ get", [Trouble::Status(502); 2]);
    scene.platform.world().gateway.drop_connection();
    scene.platform.dm(ANA, "/reachout off");
    scene.bot.wait_for_log("status 502");
    hold.release();
    only_bo_gets_the_opener(&scene);
    assert_eq!(scene.platform.world().gateway.resumes, 1);
}
