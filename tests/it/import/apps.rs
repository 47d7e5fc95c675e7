//! WhatsApp, SillyTavern, ChatGPT and OpenClaw's store.

use std::{
    fs::{self, File},
    io::Write,
    process::{Command, Stdio},
};

use rusqlite::{Connection, params};
use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{AS_ANA, TRANSCRIPT, import, stored};
use crate::{harness::Bot, scene::Scene, stand_ins::Telegram};

const ANDROID: &str = include_str!("../../../src/import/fixtures/android.txt");
const IPHONE: &str = include_str!("../../../src/import/fixtures/iphone.txt");
const SILLYTAVERN: &str = include_str!("../../../src/import/fixtures/sillytavern.jsonl");
const CHATGPT: &str = include_str!("../../../src/import/fixtures/conversations.json");
const FROM_HER_PHONE: [&str; 6] =
    ["--person", "telegram:101", "--author", "Ana", "--timezone", "Europe/Berlin"];

fn write_zip(bot: &Bot, path: &str, name: &str, content: &str) {
    let mut zip = ZipWriter::new(File::create(bot.path(path)).unwrap());
    zip.start_file(name, SimpleFileOptions::default()).unwrap();
    zip.write_all(content.as_bytes()).unwrap();
    zip.finish().unwrap();
}

#[test]
fn a_whatsapp_chat_names_what_it_needs_and_another_phone_s_export_adds_nothing() {
    let bot = Bot::new("");
    let authors = import(&bot, ANDROID, &[]);
    assert!(authors.contains("--author 'Ana'  3 messages"), "{authors}");
    for (flags, missing) in [(2, "--author"), (4, "--timezone")] {
        let run = bot.run(&[&["import", "history"], &FROM_HER_PHONE[..flags]].concat());
        assert!(run.code == Some(1) && run.stderr.contains(missing), "{run:?}");
    }
    assert!(!bot.path("data").exists());

    assert_eq!(
        import(&bot, ANDROID, &FROM_HER_PHONE),
        "Chat \"history\": 5 messages, into telegram:101\n\
         Left out: 4 messages without text, or automatic.\n\
         Added 5 messages.\n"
    );
    let episodes = stored(&bot, "episode");
    let last = episodes.iter().find(|it| it["text"] == "好可爱").unwrap();
    assert_eq!(last["speaker"], json!({"other": "Bo"}));
    assert_eq!(last["at"], "2025-04-02T10:30:00Z");

    write_zip(&bot, "chat.zip", "_chat.txt", IPHONE);
    let again = bot.output(&[&["import", "chat.zip"][..], &FROM_HER_PHONE].concat());
    assert!(again.ends_with("Added 0 messages. Already there: 5.\n"), "{again}");
}

#[test]
fn unclear_dates_are_asked_about_on_a_terminal_and_elsewhere_refused() {
    let bot = Bot::new("");
    bot.write("chat.txt", "06/07/2025, 12:00 - Ana: hi\n");
    let arguments = [&["import", "chat.txt"][..], &FROM_HER_PHONE].concat();
    let run = bot.run_with_input(&arguments, "2\n");
    assert!(run.code == Some(1) && run.stderr.contains("--date-order mdy"), "{run:?}");
    assert!(!bot.path("data").exists());

    // util-linux's `script` gives a command a terminal.
    let line = format!("\"$BETIMES\" {}", arguments.join(" "));
    let mut script = Command::new("script");
    script.args(["-qec", &line, "/dev/null"]).current_dir(bot.path("")).env_clear();
    script.env("BETIMES", env!("CARGO_BIN_EXE_betimes")).env("HOME", bot.path(""));
    let mut script = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut keys = script.stdin.take().unwrap();
    keys.write_all(b"2\n").unwrap();
    let shown = String::from_utf8(script.wait_with_output().unwrap().stdout).unwrap();
    assert!(shown.contains("2  7 June 2025") && shown.contains("Added 1 message."), "{shown}");
    assert_eq!(stored(&bot, "episode")[0]["at"], "2025-06-07T10:00:00Z");

    let again = bot.output(&[&arguments[..], &["--date-order", "mdy"]].concat());
    assert!(again.ends_with("Already there: 1.\n"), "{again}");
}

#[test]
fn a_folder_of_several_kinds_is_imported_once() {
    let bot = Bot::new("");
    fs::create_dir(bot.path("all")).unwrap();
    write_zip(&bot, "all/chatgpt.zip", "conversations.json", CHATGPT);
    bot.write("all/Mira.jsonl", SILLYTAVERN);
    bot.write("all/Mira - Branch 1.jsonl", SILLYTAVERN);
    bot.write("all/WhatsApp Chat with Bo.txt", ANDROID);
    bot.write("all/shopping.txt", "tea");
    let run = || bot.output(&[&["import", "all"][..], &FROM_HER_PHONE].concat());
    assert!(run().ends_with("Added 11 messages. Already there: 3.\n"));
    assert!(run().ends_with("Added 0 messages. Already there: 14.\n"));
}

#[test]
fn a_fault_after_many_messages_stores_none_of_them() {
    let bot = Bot::new("");
    let (whatsapp, tavern) = (ANDROID.repeat(300), SILLYTAVERN.repeat(300));
    for (file, place) in [
        ([whatsapp.as_bytes(), b"caf\xe9"].concat(), "history: line 3901: "),
        ([tavern.as_bytes(), br#"{"name":"#].concat(), "history: line 1801: "),
    ] {
        bot.write("history", file);
        let run = bot.run(&[&["import", "history"][..], &FROM_HER_PHONE].concat());
        assert!(run.code == Some(1) && run.stderr.contains(place), "{run:?}");
        assert!(!bot.path("data").exists());
    }
}

#[test]
fn a_capture_goes_on_when_openclaw_moves_its_transcripts_into_a_store() {
    let scene = Scene::<Telegram>::start();
    let bot = &scene.bot;
    for folder in ["main/sessions", "main/agent"] {
        fs::create_dir_all(bot.path(folder)).unwrap();
    }
    let capture = || bot.output(&[&["import", "main/sessions"][..], &AS_ANA].concat());
    bot.write("main/sessions/s1.jsonl", TRANSCRIPT);
    assert!(capture().ends_with("Added 4 messages.\n"));

    fs::remove_file(bot.path("main/sessions/s1.jsonl")).unwrap();
    let store = Connection::open(bot.path("main/agent/openclaw-agent.sqlite")).unwrap();
    store.execute_batch(include_str!("../../../src/import/fixtures/openclaw.sql")).unwrap();
    let later = json!({"type": "message", "id": "e17", "timestamp": "2025-03-02T08:00:00Z",
        "message": {"role": "user", "content": "good morning"}})
    .to_string();
    for (entry, seq) in TRANSCRIPT.lines().chain([&*later]).zip(0..) {
        let insert = "INSERT INTO transcript_events VALUES ('s1', ?, ?, NULL)";
        store.execute(insert, params![seq, entry]).unwrap();
    }
    let captured = capture();
    assert!(captured.ends_with("Added 1 message. Already there: 4.\n"), "{captured}");
}
