//! The speed of search in one large scope, over HTTP. It reads `/proc`. See `docs/benchmarks.md`.

mod process;
mod served;

use std::{fs, path::Path, time::Instant};

use anyhow::{Result, ensure};
use chrono::{DateTime, Duration};
use clap::Parser;
use futures::{StreamExt, TryStreamExt, stream};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use process::CpuClock;
use served::{Embeddings, Served};

const QUERIES: usize = 500;
const DIMENSIONS: usize = 384;
const POSTS_AT_ONCE: usize = 128;
const TURNS_IN_A_SITTING: i64 = 40;
const SPEAKERS: [&str; 2] = ["Ana", "Bo"];
const COMMON_WORDS: [&str; 10] = ["the", "I", "and", "to", "a", "it", "you", "of", "was", "my"];

/// Times searches among generated episodes, by keyword and with embeddings.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench search --")]
struct Arguments {
    /// How many episodes the scope holds
    #[arg(long, default_value_t = 100_000, value_name = "N", value_parser = clap::value_parser!(u32).range(1000..))]
    episodes: u32,
    /// Cargo passes this to every benchmark.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

#[tokio::main]
async fn main() -> Result<()> {
    let episodes = Arguments::parse().episodes;
    let folder = tempfile::tempdir()?;
    let (folder, mut dice) = (folder.path(), ChaCha8Rng::seed_from_u64(1));
    let served = Served::start(folder, None).await?;
    let posts = (0..episodes).map(|n| served.post("episodes", episode(n.into(), &mut dice)));
    stream::iter(posts).buffer_unordered(POSTS_AT_ONCE).try_for_each(async |_| Ok(())).await?;
    drop(served);

    println!("Episodes: {episodes}. Queries: {QUERIES}. Times are in ms, memory in MB.\n");
    println!("{:12}{:^24}{:^24}{:^16}", "", "elapsed", "server's CPU", "resident");
    println!("{:12}{}    idle    warm    load", "", "    cold  median     p95".repeat(2));
    measure("keyword", folder, None, &mut dice).await?;
    let embeddings = Embeddings::serve("stand-in", async |request| Ok(embed(&request))).await?;
    let served = Served::start(folder, Some(&embeddings)).await?;
    embeddings.wait_for(episodes as usize).await?;
    drop(served);
    measure("embeddings", folder, Some(&embeddings), &mut dice).await?;
    embeddings.wait_for(episodes as usize + 1 + QUERIES).await
}

/// In a new process, so that the first search builds the index.
async fn measure(
    label: &str,
    folder: &Path,
    embeddings: Option<&Embeddings>,
    dice: &mut ChaCha8Rng,
) -> Result<()> {
    let served = Served::start(folder, embeddings).await?;
    let pid = served.process.id();
    let idle = process::megabytes(pid, "VmRSS")?;
    let (mut elapsed, mut cpu) = (Vec::new(), Vec::new());
    for _ in 0..=QUERIES {
        let (clock, began) = (CpuClock::start(pid)?, Instant::now());
        search(&served, dice).await?;
        elapsed.push(began.elapsed().as_secs_f64() * 1000.0);
        cpu.push(clock.elapsed()?.as_secs_f64() * 1000.0);
    }
    let (warm, load) = (process::megabytes(pid, "VmRSS")?, fs::read_to_string("/proc/loadavg")?);
    let load = load.split(' ').next().unwrap_or_default();
    println!("{label:<12}{}{}{idle:>8.0}{warm:>8.0}{load:>8}", columns(elapsed), columns(cpu));
    Ok(())
}

fn columns(mut times: Vec<f64>) -> String {
    let cold = times.remove(0);
    times.sort_by(f64::total_cmp);
    format!("{cold:>8.0}{:>8.1}{:>8.1}", times[QUERIES / 2], times[QUERIES * 95 / 100])
}

async fn search(served: &Served, dice: &mut ChaCha8Rng) -> Result<()> {
    let words: Vec<_> = (0..dice.random_range(3..=8)).map(|_| word(dice)).collect();
    let frames = [("what about", ""), ("when did Ana", ""), ("what did Bo say of", " in June")];
    let (opening, ending) = frames[dice.random_range(..frames.len())];
    let query = format!("{opening} {}{ending}?", words.join(" "));
    let found = served.post("search", json!({"group_id": "large", "query": query})).await?;
    ensure!(found["episodes"][0].is_object(), "nothing was found for {query:?}");
    Ok(())
}

/// Two people take turns, in three sittings a day. Half of their 4 to 40 words are stop words.
fn episode(number: i64, dice: &mut ChaCha8Rng) -> Value {
    let (sitting, turn) = (number / TURNS_IN_A_SITTING, number % TURNS_IN_A_SITTING);
    let since_2020 = Duration::hours(8 * sitting) + Duration::minutes(turn);
    let at = DateTime::from_timestamp(1_577_836_800, 0).map(|start| start + since_2020);
    let pairs = (0..dice.random_range(2..=20))
        .map(|_| format!("{} {}", COMMON_WORDS.choose(dice).unwrap_or(&""), word(dice)));
    let text = pairs.collect::<Vec<_>>().join(" ") + if dice.random_bool(0.2) { "?" } else { "." };
    json!({"group_id": "large", "speaker": SPEAKERS[turn as usize % 2], "at": at, "episode_body": text})
}

/// One of 50,000 made-up words, by Zipf's law: the commonest is in about a tenth of the episodes.
fn word(dice: &mut ChaCha8Rng) -> String {
    let rank = (10.0 * 5000_f64.powf(dice.random())) as usize;
    let syllables = ["ba", "do", "fu", "ga", "ko", "lu", "ma", "no", "pu", "ro"];
    rank.to_string().bytes().map(|digit| syllables[usize::from(digit - b'0')]).collect()
}

/// The vectors mean nothing, which makes no difference to the time that they take.
fn embed(request: &Value) -> Value {
    let texts = request["input"].as_array().into_iter().flatten();
    let data = texts.enumerate().map(|(index, text)| {
        let mut dice = ChaCha8Rng::from_seed(blake3::hash(text.to_string().as_bytes()).into());
        let embedding: Vec<i8> = (0..DIMENSIONS).map(|_| dice.random()).collect();
        json!({"index": index, "embedding": embedding})
    });
    json!({"data": Vec::from_iter(data)})
}
