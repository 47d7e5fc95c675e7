//! The timing benchmark: does it write when people are around? See `docs/benchmarks.md`.

mod baselines;
mod mind;
mod routine;
mod score;
mod trace;

use std::{
    fmt::Write,
    path::{Path, PathBuf},
    thread,
};

use anyhow::{Result, anyhow};
use clap::{CommandFactory, Parser};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use baselines::BASELINES;
use score::Score;
use trace::Person;

/// Unix seconds, or a span of seconds. The persona lives in UTC.
type Seconds = i64;
const MINUTE: Seconds = 60;
const HOUR: Seconds = 60 * MINUTE;
const DAY: Seconds = 24 * HOUR;

/// Scores the openers of Betimes and of some simple policies on a trace of real messages.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench timing --")]
struct Arguments {
    /// Lines of sender,recipient,unix_seconds
    trace: Option<PathBuf>,
    /// How many seeds to average
    #[arg(long, default_value_t = 5, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// Cargo passes this to every benchmark.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

fn main() -> Result<()> {
    let Arguments { trace, seeds, .. } = Arguments::parse();
    match trace {
        Some(trace) => report(&trace, seeds),
        None => Ok(Arguments::command().print_help()?),
    }
}

fn report(trace: &Path, seeds: u64) -> Result<()> {
    let home = trace::at_home(trace::regulars(trace)?);
    let messages: usize = home.iter().map(|person| person.times.len()).sum();
    println!("Regulars: {}. Messages: {messages}. Seeds: {seeds}.", home.len());
    let [home, spread] = thread::scope(|scope| {
        let spread = scope.spawn(|| compare("spread", 2.0, &trace::spread(&home), seeds));
        let home = compare("home", 1.7, &home, seeds);
        [home, spread.join().unwrap_or_else(|_| Err(anyhow!("the spread run panicked")))]
    });
    println!("\n{}\n{}", home?, spread?);
    println!("{}", routine::measure(seeds)?);
    Ok(())
}

/// `target` is how many times the best baseline's share it is to meet.
fn compare(setting: &str, target: f64, people: &[Person], seeds: u64) -> Result<String> {
    let (mut ours, mut took) = (Score::default(), 0.0);
    for seed in 0..seeds {
        let run = mind::play(people, seed)?;
        took += run.took.as_secs_f64() / seeds as f64;
        for (person, journal) in people.iter().zip(run.journals) {
            ours.add(person, journal.openers);
        }
    }
    let score = |openers: &dyn Fn(&Person, &mut ChaCha8Rng) -> Vec<Seconds>| {
        let mut score = Score::default();
        for mut dice in (0..seeds).map(ChaCha8Rng::seed_from_u64) {
            people.iter().for_each(|person| score.add(person, openers(person, &mut dice)));
        }
        score
    };
    let as_rare = |scores: &mut dyn Iterator<Item = Score>| {
        let distance = |it: &Score| (it.a_week() - ours.a_week()).abs();
        scores.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
    };
    let timers = BASELINES.map(|(name, policy)| {
        (name, score(&|person, dice| baselines::openers(policy, person, dice)))
    });
    let rare = as_rare(&mut (1..=40).map(|tenths| {
        score(&|person, dice| baselines::rare_timer(f64::from(tenths) / 10.0, person, dice))
    }));
    let ceiling = as_rare(
        &mut (1..=6).map(|hours| score(&|person, dice| baselines::hindsight(hours, person, dice))),
    );
    let mut table = format!("{setting:<16}   met %  night %  a person-week  met % in weeks 2-4\n");
    let rows = timers.iter().map(|(name, score)| (*name, score));
    for (name, score) in
        rows.chain([("equally rare", &rare), ("Betimes", &ours), ("ceiling", &ceiling)])
    {
        writeln!(table, "{name:<16}{score}")?;
    }
    let times_best = |met: fn(&Score) -> f64| {
        met(&ours) / timers.iter().map(|it| met(&it.1)).fold(0.0, f64::max)
    };
    let (all, early, equal) =
        (times_best(Score::met), times_best(Score::met_early), ours.met() / rare.met());
    writeln!(
        table,
        "Met is {all:.2} times the best of the first three, against a target of {target} with at most 0.5% at night."
    )?;
    writeln!(
        table,
        "It is {early:.2} times in weeks 2 to 4, and {equal:.2} times the equally rare timer. A seed took {took:.1} s."
    )?;
    Ok(table)
}
