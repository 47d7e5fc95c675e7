//! The built-in chat model beside llama.cpp's server, on the same weights. `docs/benchmarks.md`
//! gives the method.

#[path = "../process/mod.rs"]
#[expect(dead_code, reason = "only memory is measured here")]
mod process;
mod rates;
mod turns;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{CommandFactory, Parser};

use rates::{BuiltIn, Server, Writer};

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench local --")]
struct Options {
    /// The model
    gguf: Option<PathBuf>,
    /// llama.cpp's server with that file, on this machine
    #[arg(long, default_value = "http://127.0.0.1:8080/v1")]
    server: String,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Options { gguf, server, .. } = Options::parse();
    let Some(gguf) = gguf else { return Ok(Options::command().print_help()?) };
    ensure!(server.starts_with("http://127.0.0.1:"), "the server must be on 127.0.0.1");
    let (gguf, folder) = (std::path::absolute(gguf)?, tempfile::tempdir()?);
    let dir = folder.path().join("models");

    println!("| Figure | Built in | llama.cpp |\n|---|---|---|");
    let mut built_in = BuiltIn::start(&gguf, &dir)?;
    let [ours, theirs] =
        rates::measure([&mut built_in as &mut dyn Writer, &mut Server::at(&server)?])?;
    println!("| Prompt tokens a second | {:.1} | {:.1} |", ours.prompt, theirs.prompt);
    println!("| Written tokens a second | {:.1} | {:.1} |", ours.writing, theirs.writing);
    println!("| Peak memory, every cache full, MB | {:.0} | |", built_in.peak_when_full()?);
    drop(built_in);

    let local = format!("[local]\nchat = {gguf:?}\ndir = {dir:?}\nunload_after = '10s'");
    let served = format!("[model]\nbase_url = {server:?}\ntimeout_ms = 600000");
    let (ours, theirs) = (turns::play(&local)?, turns::play(&served)?);
    let row = |name: &str, of: fn(&turns::Played) -> f64| {
        println!("| {name} | {:.1} | {:.1} |", of(&ours), of(&theirs))
    };
    row("Message to first sentence, median, s", |it| median(&it.first_sentences));
    row("Message to first sentence, slowest, s", |it| {
        it.first_sentences.iter().copied().fold(0.0, f64::max)
    });
    row("Message to whole reply, median, s", |it| median(&it.whole_replies));
    row("The chat's memory once idle, MB", |it| it.idle_megabytes);
    Ok(())
}

fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}
