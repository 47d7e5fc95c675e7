//! `betimes models`, and all that can go wrong before a model runs.

use std::{fs, path::PathBuf};

use super::{
    hub::{Fault::*, Hub, REPOSITORY},
    toy::{self, ANSWER, WINDOW},
};
use crate::harness::Bot;

const PULL: [&str; 2] = ["models", "pull"];

fn with_hub() -> (Bot, Hub) {
    let (bot, hub) = with_hub_down();
    hub.come_up();
    (bot, hub)
}

fn with_hub_down() -> (Bot, Hub) {
    let (mut bot, hub) =
        (Bot::new(&format!("{WINDOW}[local]\nchat = '{REPOSITORY}'")), Hub::down(toy::files()));
    bot.set_env("HF_ENDPOINT", hub.url());
    (bot, hub)
}

fn cached_files(bot: &Bot) -> Vec<PathBuf> {
    let all = walkdir::WalkDir::new(bot.path(".cache/huggingface/hub")).into_iter().flatten();
    all.filter(|it| !it.file_type().is_dir()).map(|it| it.into_path()).collect()
}

fn cached(bot: &Bot, name: &str) -> Option<PathBuf> {
    cached_files(bot).into_iter().find(|it| it.ends_with(name))
}

#[track_caller]
fn fails(bot: &Bot, cause: &str) {
    let run = bot.run(&PULL);
    assert!(run.code == Some(1) && run.stderr.contains(cause), "{run:?}");
}

#[track_caller]
fn converses(bot: &Bot) {
    let chat = bot.run_with_input(&["chat"], "hi\n");
    assert!(chat.stdout.contains(&format!("Wren: {ANSWER}\n")), "{chat:?}");
}

#[test]
fn a_model_is_fetched_once_and_then_needs_no_network() {
    let (bot, hub) = with_hub();
    assert!(bot.output(&["models", "list"]).contains("not fetched"));
    assert!(bot.output(&["check"]).contains("is not on disk") && hub.holdings().requests == 0);

    assert!(bot.output(&PULL).contains("ready"));
    assert_eq!(cached(&bot, "model.safetensors"), None, "the quantised copy is enough");
    let requests = hub.holdings().requests;
    converses(&bot);
    assert!(bot.output(&["check"]).contains("Built-in model: answered"));
    bot.output(&PULL);
    assert_eq!(hub.holdings().requests, requests);
}

#[test]
fn nothing_is_fetched_or_asked_unless_it_is_named() {
    let (bot, hub) = with_hub();
    bot.configure("");
    assert!(bot.run_with_input(&["chat"], "hi\n").stdout.contains("none is set up"));
    bot.refuses(&PULL, &["[local] names no model"]);
    assert!(hub.holdings().requests == 0 && cached_files(&bot).is_empty());
}

#[test]
fn a_download_resumes_where_it_broke_off_also_in_a_later_run() {
    let (bot, hub) = with_hub();
    hub.holdings().faults = [1000, 2000, 0, 0, 0].map(BreaksOffAfter).into();
    fails(&bot, "model.safetensors broke off, and will resume");
    assert!(bot.output(&["models", "list"]).contains("incomplete"));
    converses(&bot);
    assert_eq!(hub.holdings().starts, [0, 1000, 3000, 3000, 3000, 3000]);
}

#[test]
fn what_arrives_damaged_is_fetched_again_but_not_for_ever() {
    let (bot, hub) = with_hub();
    hub.holdings().faults = vec![Damaged; 3];
    fails(&bot, "model.safetensors arrived damaged twice");
    converses(&bot);
    assert_eq!(hub.holdings().starts, [0; 4]);
}

#[test]
fn a_model_that_is_damaged_on_disk_is_fetched_again() {
    let (bot, hub) = with_hub();
    bot.output(&PULL);
    let path = cached(&bot, "model.gguf").unwrap();
    let whole = fs::read(&path).unwrap();
    for damaged in [whole[..100].to_vec(), vec![0; whole.len()]] {
        fs::write(&path, damaged).unwrap();
        converses(&bot);
    }
    assert_eq!(hub.holdings().starts.len(), 3);
}

#[test]
fn each_obstacle_is_named_before_the_weights_are_fetched() {
    let (mut bot, hub) = with_hub_down();
    fails(&bot, "the Hugging Face hub cannot be reached");
    hub.come_up();

    hub.holdings().claimed_size = Some(1 << 60);
    fails(&bot, "GB of disk");
    hub.holdings().files.insert("config.json".into(), br#"{"model_type": "mamba"}"#.into());
    fails(&bot, r#"the family "mamba", and for chat Betimes runs smollm3 and llama"#);
    bot.configure("[local]\nchat = 'toys/parot'");
    fails(&bot, "toys/parot cannot be used: the hub has no such repository");
    bot.set_env("HF_HUB_OFFLINE", "1");
    fails(&bot, "HF_HUB_OFFLINE is set");
    assert!(hub.holdings().starts.is_empty());
}

#[test]
fn a_model_that_is_larger_than_the_memory_is_refused_unread() {
    let bot = Bot::new("[local]\nembeddings = 'huge'");
    fs::create_dir(bot.path("huge")).unwrap();
    bot.write("huge/config.json", r#"{"model_type": "bert"}"#);
    fs::File::create(bot.path("huge/model.safetensors")).unwrap().set_len(1 << 42).unwrap();
    fails(&bot, "GB of memory");
}

#[test]
fn a_folder_or_a_gguf_file_of_their_own_is_run_and_never_removed() {
    let bot = Bot::new(&format!("{WINDOW}[local]\nchat = 'models/parrot'"));
    toy::write_to(&bot.path("models/parrot"));
    converses(&bot);
    fs::copy(cached(&bot, "model.gguf").unwrap(), bot.path("parrot.gguf")).unwrap();
    bot.configure(&format!("{WINDOW}[local]\nchat = 'parrot.gguf'"));
    converses(&bot);

    bot.output(&["models", "remove"]);
    assert!(
        bot.path("parrot.gguf").exists() && bot.path("models/parrot/model.safetensors").exists()
    );
    let whole = fs::read(bot.path("parrot.gguf")).unwrap();
    for (bytes, cause) in [(&whole[..whole.len() - 900], "cut short"), (b"<html>", "no GGUF file")]
    {
        bot.write("parrot.gguf", bytes);
        fails(&bot, cause);
    }
    bot.configure("[local]\nchat = 'parot.gguf'");
    bot.refuses(&PULL, &["line 4", "local.chat", "there is no", "parot.gguf"]);
}

#[test]
fn removing_frees_what_it_fetched_and_leaves_what_another_program_did() {
    let (bot, _hub) = with_hub();
    bot.output(&PULL);
    let theirs = cached(&bot, "config.json").unwrap().with_file_name("README.md");
    fs::write(&theirs, "A parrot.").unwrap();
    assert_eq!(bot.run(&["models", "remove", "chat", "toys/parot"]).code, Some(1));
    assert!(bot.output(&["models", "remove", REPOSITORY]).contains("Removed toys/parrot"));
    assert_eq!(
        Vec::from_iter(cached_files(&bot).into_iter().filter(|it| !it.ends_with("lock"))),
        [theirs]
    );
}

#[test]
fn a_yes_that_came_to_nothing_does_not_keep_them_from_chatting() {
    let (bot, _hub) = with_hub();
    bot.configure("");
    let first = bot.run_with_input(&["chat", "--local"], "hi\n");
    assert!(
        first.code == Some(1) && first.stderr.contains("SmolLM3-3B cannot be used"),
        "{first:?}"
    );
    assert!(bot.run_with_input(&["chat"], "hi\n").stdout.contains("none is set up"));
}
