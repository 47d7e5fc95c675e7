//! The import benchmark: messages a second and peak memory, at two sizes. See `docs/import.md`.
//! It reads `/proc`, and so needs Linux.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::Path,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

const CHATS: u64 = 10;
/// In a small file, which shows how much of the memory is owed to the store and not to the file.
const FEW_MESSAGES: u64 = 20_000;
/// Linux counts a process's time in hundredths of a second.
const TICKS_A_SECOND: f64 = 100.0;

/// Imports a generated Telegram account into a new store, then once more, then a small other one.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench import --")]
struct Arguments {
    /// How many messages
    #[arg(default_values_t = [100_000, 1_000_000])]
    sizes: Vec<u64>,
    /// Cargo passes this to every benchmark.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

fn main() -> Result<()> {
    println!("| Messages | File | Run | A second | A CPU second | Peak memory | Store |");
    println!("|---|---|---|---|---|---|---|");
    for size in Arguments::parse().sizes {
        let folder = tempfile::tempdir()?;
        let (folder, messages) = (folder.path(), size / CHATS * CHATS);
        fs::write(folder.join("config.toml"), "data_dir = 'data'\nkey_file = 'key'")?;
        for (run, first_chat, messages, added) in [
            ("first", 0, messages, messages),
            ("again", 0, messages, 0),
            ("other chats", CHATS, FEW_MESSAGES, FEW_MESSAGES),
        ] {
            generate(&folder.join("result.json"), first_chat, messages / CHATS)?;
            let Cost { wall, cpu, peak_kib } = import(folder, added)?;
            println!(
                "| {messages} | {} MiB | {run} | {:.0} | {:.0} | {} MiB | {} MiB |",
                mebibytes(&folder.join("result.json"))?,
                messages as f64 / wall,
                messages as f64 / cpu,
                peak_kib >> 10,
                mebibytes(&folder.join("data/store"))?,
            );
        }
    }
    Ok(())
}

/// The chats cover the same years, so most messages are older than some that came before them.
fn generate(path: &Path, first_chat: u64, each: u64) -> Result<()> {
    let (mut out, mut dice) = (BufWriter::new(File::create(path)?), ChaCha8Rng::seed_from_u64(1));
    let comma = |place| if place == 0 { "" } else { "," };
    write!(out, r#"{{"chats": {{"list": ["#)?;
    for chat in first_chat..first_chat + CHATS {
        let head = format!(r#""name": "Friend {chat}", "type": "personal_chat", "id": {chat}"#);
        write!(out, r#"{}{{{head}, "messages": ["#, comma(chat - first_chat))?;
        let mut at = 1_500_000_000;
        for id in 0..each {
            at += if dice.random_ratio(1, 20) { dice.random_range(0..40_000) } else { 30 };
            let (from, words) = ([1, chat + 2][id as usize % 2], dice.random_range(2..20));
            let words = (0..words).map(|_| format!("w{:x}", dice.random::<u16>()));
            let text = words.collect::<Vec<_>>().join(" ");
            let message = json!({
                "id": id, "type": "message", "date_unixtime": at.to_string(),
                "from": format!("Person {from}"), "from_id": format!("user{from}"),
                "text": text, "text_entities": [{"type": "plain", "text": text}],
            });
            write!(out, "{}{message:#}", comma(id))?;
        }
        write!(out, "]}}")?;
    }
    write!(out, "]}}}}")?;
    Ok(out.flush()?)
}

/// Times are in seconds.
struct Cost {
    wall: f64,
    cpu: f64,
    peak_kib: u64,
}

fn import(folder: &Path, added: u64) -> Result<Cost> {
    let (began, cpu_before, mut peak_kib) = (Instant::now(), children_cpu()?, 0);
    let mut command = Command::new(env!("CARGO_BIN_EXE_betimes"));
    command.args(["import", "result.json", "--person", "telegram:1"]).current_dir(folder);
    let mut process = command.env_clear().stdout(Stdio::piped()).spawn()?;
    while process.try_wait()?.is_none() {
        peak_kib = high_water_mark(process.id()).unwrap_or(peak_kib);
        thread::sleep(Duration::from_millis(10));
    }
    let (wall, cpu) = (began.elapsed().as_secs_f64(), children_cpu()? - cpu_before);
    let said = String::from_utf8(process.wait_with_output()?.stdout)?;
    ensure!(said.contains(&format!("Added {added} messages.")), "the import failed: {said}");
    Ok(Cost { wall, cpu, peak_kib })
}

fn high_water_mark(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}

/// User and system time of the children that have ended: `cutime` and `cstime`.
fn children_cpu() -> Result<f64> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    let fields = stat.rsplit_once(')').context("/proc/self/stat")?.1.split_whitespace();
    fields.skip(13).take(2).map(|ticks| Ok(ticks.parse::<f64>()? / TICKS_A_SECOND)).sum()
}

fn mebibytes(path: &Path) -> Result<u64> {
    let sizes = walkdir::WalkDir::new(path).into_iter().map(|entry| Ok(entry?.metadata()?.len()));
    Ok(sizes.sum::<Result<u64>>()? >> 20)
}
