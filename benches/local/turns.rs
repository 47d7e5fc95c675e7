//! A conversation through `betimes chat`, timed at its pipes.

use std::{
    fs,
    io::{BufReader, Read, Write},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

/// These fill the caches, and are not timed.
const OPENING: [&str; 2] = ["evening", "just got in from the allotment"];
const MIDDLE: [&str; 7] = [
    "the slugs have had every single one of my lettuces",
    "my neighbour swears by beer traps but it seems a waste of beer",
    "what would you plant instead?",
    "ha, fair",
    "anyway my knee is playing up again after all that digging",
    "did you get up to anything today?",
    "I think I'll just have toast and watch something stupid",
];
/// The chat echoes a line once all that came before it is done.
const MARK: &str = "/skip 0s";

pub struct Played {
    pub first_sentences: Vec<f64>,
    pub whole_replies: Vec<f64>,
    /// With any child process.
    pub idle_megabytes: f64,
}

pub fn play(settings: &str) -> Result<Played> {
    let folder = tempfile::tempdir()?;
    fs::write(
        folder.path().join("config.toml"),
        format!("data_dir = 'data'\nkey_file = 'key'\n{settings}"),
    )?;
    let mut chat = Command::new(env!("CARGO_BIN_EXE_betimes"))
        .arg("chat")
        .current_dir(&folder)
        .env_clear()
        .envs([("USER", "Sam"), ("BETIMES_WEB__LISTEN", "127.0.0.1:0")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (mut keyboard, screen) = chat.stdin.take().zip(chat.stdout.take()).context("no pipes")?;
    let mut screen = BufReader::new(screen).bytes();
    let mut wait_for = |words: &str| {
        let mut seen = Vec::new();
        while !seen.ends_with(words.as_bytes()) {
            seen.push(screen.next().context("the chat ended")??);
        }
        anyhow::Ok(())
    };
    let (mut first_sentences, mut whole_replies) = (Vec::new(), Vec::new());
    for line in OPENING.iter().chain(&MIDDLE) {
        let began = Instant::now();
        writeln!(keyboard, "{line}\n{MARK}")?;
        wait_for("Wren: ")?;
        first_sentences.push(began.elapsed().as_secs_f64());
        wait_for(MARK)?;
        whole_replies.push(began.elapsed().as_secs_f64());
        wait_for("It is now")?;
    }
    thread::sleep(Duration::from_secs(15));
    let mut idle_megabytes = super::process::megabytes(chat.id(), "VmRSS")?;
    for thread in fs::read_dir(format!("/proc/{}/task", chat.id()))? {
        for child in fs::read_to_string(thread?.path().join("children"))?.split_whitespace() {
            idle_megabytes += super::process::megabytes(child.parse()?, "VmRSS").unwrap_or(0.0);
        }
    }
    drop(keyboard);
    chat.wait()?;
    let [first_sentences, whole_replies] =
        [first_sentences, whole_replies].map(|it| it[OPENING.len()..].to_vec());
    Ok(Played { first_sentences, whole_replies, idle_megabytes })
}
