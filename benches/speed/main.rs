//! The benchmark of speed and size. It reads `/proc`. See `docs/benchmarks.md`.

mod calls;
mod characters;
#[path = "../chatter/mod.rs"]
mod chatter;
mod crowd;
mod dashboard;
mod flood;
mod mirror;
mod prefix;
#[path = "../process/mod.rs"]
mod process;
mod rig;
mod table;
mod traffic;
mod waits;

// Of the end-to-end tests' rig and of the other benchmarks, this uses a part.
#[expect(dead_code, clippy::unwrap_used)]
#[path = "../../tests/it/harness.rs"]
mod harness;
#[expect(dead_code)]
#[path = "../timing/mind.rs"]
mod mind;
#[expect(dead_code, clippy::unwrap_used)]
#[path = "../../tests/it/graph/neo4j.rs"]
mod neo4j;
#[expect(clippy::unwrap_used)]
#[path = "../../tests/it/characters/second_token.rs"]
mod second_token;
#[expect(dead_code)]
#[path = "../served/mod.rs"]
mod served;
#[expect(dead_code, unused_imports, clippy::unwrap_used)]
#[path = "../../tests/it/stand_ins/mod.rs"]
mod stand_ins;
#[expect(dead_code)]
#[path = "../timing/trace.rs"]
mod trace;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Parser, ValueEnum};

use table::{Target, row};

type Seconds = i64;
const HOUR: Seconds = 3600;
const DAY: Seconds = 24 * HOUR;
const CHATS: i64 = 1000;
/// In one person's history.
const MESSAGES: i64 = 50_000;
/// Episodes, entities and facts, to be copied into Neo4j.
const RECORDS: i64 = 300_000;

/// Runs the binary against loopback stand-ins, at the stated sizes and at a tenth of them.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench speed --")]
struct Arguments {
    /// Lines of sender,recipient,unix_seconds, for timing `simulate`
    trace: Option<PathBuf>,
    /// Measure only these
    #[arg(long, value_delimiter = ',', value_name = "PARTS")]
    only: Vec<Part>,
    /// How many people the largest store holds
    #[arg(long, default_value_t = 100_000, value_name = "N", value_parser = clap::value_parser!(i64).range(5000..))]
    people: i64,
    /// Take a tenth of the chats, messages and people, for a quick look
    #[arg(long)]
    small: bool,

    /// Cargo passes this to every benchmark.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Idle,
    Characters,
    Reply,
    Intake,
    Waits,
    Prefix,
    Calls,
    Simulate,
    Crowd,
    BackFill,
    Mirror,
}

fn main() -> Result<()> {
    let Arguments { trace, only, people, small, .. } = Arguments::parse();
    let scaled = |size: i64| if small { size / 10 } else { size };
    table::head();
    for part in Part::value_variants().iter().filter(|it| only.is_empty() || only.contains(it)) {
        match (part, &trace) {
            (Part::Idle, _) => traffic::idle()?,
            (Part::Characters, _) => characters::idle()?,
            (Part::Reply, _) => {
                traffic::reply(scaled(CHATS)).and_then(|()| traffic::slow_provider())?
            }
            (Part::Intake, _) => flood::intake(scaled(CHATS))?,
            (Part::Waits, _) => waits::behind_commands(scaled(MESSAGES))?,
            (Part::Prefix, _) => prefix::share()?,
            (Part::Calls, _) => calls::count()?,
            (Part::Simulate, Some(trace)) => simulate(trace)?,
            (Part::Simulate, None) => eprintln!("`simulate` is timed only if a trace is given"),
            (Part::Crowd, _) => crowd::grow_to(scaled(people))?,
            (Part::BackFill | Part::Mirror, _) if !mirror::is_installed() => {
                eprintln!("Neo4j is measured only once tests/neo4j/install has fetched it")
            }
            (Part::BackFill, _) => mirror::back_fill(scaled(RECORDS))?,
            (Part::Mirror, _) => mirror::overhead(scaled(CHATS))?,
        }
    }
    println!("\nFor search and import, run `cargo bench --bench search` and `--bench import`.");
    Ok(())
}

fn simulate(trace: &Path) -> Result<()> {
    let regulars = trace::at_home(trace::regulars(trace)?);
    let took = |count| mind::play(&regulars[..count], 0).map(|run| run.took.as_secs_f64());
    let seconds = [took(regulars.len().div_ceil(10))?, took(regulars.len())?];
    row(&format!("`simulate` on {} regulars, s", regulars.len()), seconds, Target::AtMost(30.0));
    Ok(())
}
