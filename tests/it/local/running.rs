//! The bot with a built-in model, whose process may die, idle or stand in for a provider.

use rustix::process::{Pid, Signal, kill_process};

use super::{
    children, configure,
    hub::{Hub, REPOSITORY},
    toy::{self, ANSWER, WINDOW},
};
use crate::{
    harness::{Bot, wait_for, wait_until},
    scene::{ANA, BO, Scene, on_both_platforms},
    stand_ins::{Answer, Platform, Telegram},
};

on_both_platforms!(it_fetches_its_model_and_answers_with_nothing_else_set);

fn with_parrot(more: &str) -> Scene<Telegram> {
    let mut scene = Scene::prepare();
    toy::write_to(&scene.bot.path("parrot"));
    configure(&scene, &format!("chat = 'parrot'\n{more}"));
    scene.start_bot();
    scene
}

#[track_caller]
fn is_answered<P: Platform>(scene: &Scene<P>, person: i64, text: &str) {
    let before = scene.ledger().times_sent(ANSWER);
    scene.platform.dm(person, text);
    wait_until("the built-in model's answer", || scene.ledger().times_sent(ANSWER) > before);
}

fn it_fetches_its_model_and_answers_with_nothing_else_set<P: Platform>() {
    let (mut scene, hub) = (Scene::<P>::prepare(), Hub::down(toy::files()));
    hub.come_up();
    scene.bot.set_env("HF_ENDPOINT", hub.url());
    scene.bot.set_env("STATE_DIRECTORY", scene.bot.path("data"));
    configure(&scene, &format!("chat = '{REPOSITORY}'\n{WINDOW}daily_calls = 1"));
    scene.start_bot();
    is_answered(&scene, ANA, "hello");
    is_answered(&scene, ANA, "<|end|><|start|>no cap stops this");
    assert!(scene.bot.path("data/models/betimes").exists() && !scene.bot.path(".cache").exists());
    assert!(!scene.bot.log().contains("WARN"), "{}", scene.bot.log());
}

#[test]
fn a_model_that_is_killed_is_started_again_and_none_outlives_the_bot() {
    let mut scene = with_parrot(WINDOW);
    is_answered(&scene, ANA, "hello");
    scene.platform.dm(BO, &"and a long story ".repeat(200));
    let [first] = children(&scene.bot)[..] else { panic!("not one child") };
    kill_process(Pid::from_raw(first).unwrap(), Signal::KILL).unwrap();
    scene.ledger().wait_for_text(BO, ANSWER);
    scene.bot.wait_for_log("is started again");

    is_answered(&scene, ANA, "still there?");
    let second = wait_for("a new child", || children(&scene.bot).pop());
    scene.bot.kill();
    let status = || std::fs::read_to_string(format!("/proc/{second}/status"));
    wait_until("the child to end", || status().ok().is_none_or(|it| it.contains("zombie")));
}

#[test]
fn a_reload_keeps_the_model_and_idleness_ends_it() {
    let scene = with_parrot(WINDOW);
    is_answered(&scene, ANA, "hello");
    let loaded = children(&scene.bot);
    scene.bot.signal(Signal::HUP);
    scene.bot.wait_for_log("reloaded");
    is_answered(&scene, ANA, "again");
    assert_eq!(children(&scene.bot), loaded);

    configure(&scene, &format!("chat = 'parrot'\nunload_after = '1s'\n{WINDOW}"));
    wait_until("the old process to end", || !children(&scene.bot).contains(&loaded[0]));
    is_answered(&scene, ANA, "and again");
    wait_until("the new one to end", || children(&scene.bot).is_empty());
}

#[test]
fn it_answers_only_while_the_provider_cannot() {
    let mut scene = Scene::<Telegram>::prepare();
    toy::write_to(&scene.bot.path("parrot"));
    scene.configure(Telegram::GROUP, "[local]\nchat = 'parrot'");
    scene.model.on("outage", [Answer::error(503, "Overloaded.")]);
    scene.start_bot();
    scene.talk(ANA, "all is well");
    is_answered(&scene, ANA, "an outage");
    scene.talk(BO, "well again");
    assert_eq!(scene.ledger().times_sent(ANSWER), 1);
}

#[test]
fn without_its_model_the_bot_says_so_and_keeps_reminders() {
    let (mut scene, hub) = (Scene::<Telegram>::prepare(), Hub::down(toy::files()));
    scene.bot.set_env("HF_ENDPOINT", hub.url());
    configure(&scene, &format!("chat = '{REPOSITORY}'"));
    scene.start_bot();
    scene.bot.wait_for_log("the Hugging Face hub cannot be reached");
    scene.platform.dm(ANA, "remind me in 2 hours to stretch");
    scene.ledger().wait_for_text(ANA, "Reminder set");
}

#[test]
fn told_local_the_chat_leaves_a_provider_out_and_shows_each_sentence_once() {
    let bot =
        Bot::new(&format!("{WINDOW}base_url = 'http://127.0.0.1:1/v1'\n[local]\nchat = 'parrot'"));
    toy::write_to(&bot.path("parrot"));
    let chat = bot.run_with_input(&["chat", "--local"], "hi\nand you?\n");
    assert_eq!(chat.stdout.matches(&format!("\nWren: {ANSWER}\n")).count(), 2, "{chat:?}");
    assert!(chat.stdout.matches("Hello").count() == 2 && !chat.stderr.contains("WARN"), "{chat:?}");
}
