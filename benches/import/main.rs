//! The import benchmark: messages a second and peak memory, at two sizes. See `docs/benchmarks.md`.
//! It reads `/proc`, and so needs Linux.

mod files;

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};

use files::{CHATS, Format};

/// In a small file, which shows how much of the memory is owed to the store and not to the file.
const FEW_MESSAGES: u64 = 20_000;
/// Linux counts a process's time in hundredths of a second.
const TICKS_A_SECOND: f64 = 100.0;

/// Imports a generated export into a new store, then once more, then a small other one.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench import --")]
struct Arguments {
    /// How many messages
    #[arg(default_values_t = [100_000, 1_000_000])]
    sizes: Vec<u64>,
    /// Only this format [default: each in turn]
    #[arg(long)]
    format: Option<Format>,
    /// Cargo passes this to every benchmark.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

fn main() -> Result<()> {
    let Arguments { sizes, format, .. } = Arguments::parse();
    println!("| Format | Messages | File | Run | A second | A CPU second | Peak memory | Store |");
    println!("|---|---|---|---|---|---|---|---|");
    for &format in Format::value_variants().iter().filter(|&&it| format.is_none_or(|f| f == it)) {
        sizes.iter().try_for_each(|size| measure(format, size / CHATS * CHATS))?;
    }
    Ok(())
}

fn measure(format: Format, messages: u64) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (folder, export) = (folder.path(), folder.path().join("export"));
    fs::write(folder.join("config.toml"), "data_dir = 'data'\nkey_file = 'key'")?;
    for (run, first_chat, messages, added) in [
        ("first", 0, messages, messages),
        ("again", 0, messages, 0),
        ("other chats", CHATS, FEW_MESSAGES, FEW_MESSAGES),
    ] {
        format.write(&export, first_chat, messages / CHATS)?;
        let Cost { wall, cpu, peak_kib } = import(folder, added)?;
        println!(
            "| {format:?} | {messages} | {} MiB | {run} | {:.0} | {:.0} | {} MiB | {} MiB |",
            mebibytes(&export)?,
            messages as f64 / wall,
            messages as f64 / cpu,
            peak_kib >> 10,
            mebibytes(&folder.join("data/store"))?,
        );
        fs::remove_file(&export)?;
    }
    Ok(())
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
    command.args(["import", "export", "--person", "telegram:1"]).current_dir(folder);
    command.args(["--author", "Person 1", "--timezone", "UTC", "--date-order", "dmy"]);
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
