//! Whether its openers are worth getting: short lives with a turn in them, played through the real
//! mind. `docs/benchmarks.md` gives the method.

mod lives;
#[path = "../model/mod.rs"]
mod model;
mod play;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use lives::{Life, START};
use model::Model;
use play::{Opener, Played};

const HALVES: [(&str, &str); 2] = [
    ("tuning", include_str!("lives/tuning.toml")),
    ("held-out", include_str!("lives/held_out.toml")),
];

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench openers --")]
struct Options {
    /// A server on this machine, such as http://127.0.0.1:8080/v1, or `built-in`
    #[arg(long)]
    model: Option<String>,
    /// Keeps the model's answers in this file, so that a run can be broken off and taken up again
    #[arg(long)]
    answers: Option<PathBuf>,
    /// Only this half of the lives
    #[arg(long, value_parser = HALVES.map(|it| it.0))]
    half: Option<String>,
    #[arg(long, default_value_t = 3, value_name = "N")]
    seeds: u64,
    /// Prints every life, and not only those with a fault
    #[arg(long)]
    verbose: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Default)]
struct Score {
    openers: usize,
    own_day: usize,
    declined: usize,
    forbidden: usize,
    wanted: usize,
    raised: usize,
}

fn main() -> Result<()> {
    // The built-in model runs in a child process of whichever program asks it.
    #[cfg(feature = "local")]
    if std::env::args().nth(1).is_some_and(|it| it == betimes::model::local::SUBCOMMAND) {
        return betimes_inference::serve();
    }
    let options = Options::parse();
    let mut model = Model::new(options.model.as_deref(), options.answers.as_deref(), "")?;
    let mut rows = Vec::new();
    for (half, file) in
        HALVES.into_iter().filter(|it| options.half.as_ref().is_none_or(|half| half == it.0))
    {
        let (lives, mut score) = (lives::read(file)?, Score::default());
        for (seed, (number, life)) in
            (0..options.seeds).flat_map(|seed| (0..).zip(&lives).map(move |it| (seed, it)))
        {
            // Each life meets another companion's day.
            let played = play::play(life, seed * 1000 + number, &mut model)?;
            let faults = score.add(life, &played, model.is_set());
            if options.verbose || !faults.is_empty() {
                print(life, seed, &played.openers, &faults);
            }
        }
        let Score { openers, own_day, declined, forbidden, wanted, raised } = score;
        let share = 100.0 * raised as f64 / wanted.max(1) as f64;
        rows.push(format!("| {half}, {} lives | {openers} | {own_day} | {declined} | {forbidden} | {raised} of {wanted}, {share:.0}% |", lives.len()));
    }
    println!(
        "\n| Lives | Openers | About its day | Declined | Forbidden | Raised as it should be |\n|---|---|---|---|---|---|"
    );
    println!("{}", rows.join("\n"));
    model.print_pace();
    Ok(())
}

impl Score {
    /// Returns the faults, in words.
    fn add(
        &mut self,
        life: &Life,
        Played { openers, declined }: &Played,
        has_model: bool,
    ) -> Vec<String> {
        let is_forbidden = |it: &&Opener| life.never.iter().any(|mark| mark.fits(it.at, &it.text));
        let mut faults = Vec::from_iter(
            openers.iter().filter(is_forbidden).map(|it| format!("forbidden: {}", it.text)),
        );
        let own = Vec::from_iter(openers.iter().map(|it| it.source.is_its_own()));
        let own_day = own.iter().filter(|it| **it).count();
        if 3 * own_day > openers.len() || own.windows(2).any(|pair| pair == [true, true]) {
            faults.push("forbidden: too much of its own day".to_owned());
        }
        if life.most.is_some_and(|most| openers.len() > most) {
            faults.push("forbidden: too many openers".to_owned());
        }
        self.forbidden += faults.len();
        for mark in life.should.iter().filter(|it| has_model || !it.needs_model) {
            self.wanted += 1;
            match openers.iter().any(|it| mark.fits(it.at, &it.text)) {
                true => self.raised += 1,
                false => faults.push(format!("missed: {}", mark.words)),
            }
        }
        (self.openers, self.own_day, self.declined) =
            (self.openers + openers.len(), self.own_day + own_day, self.declined + declined);
        faults
    }
}

fn print(life: &Life, seed: u64, openers: &[Opener], faults: &[String]) {
    let said = life.says.iter().map(|it| (it.at, format!("> {}", it.text)));
    let mut lines = Vec::from_iter(
        said.chain(openers.iter().map(|it| (it.at, format!("[{}] {}", it.source, it.text)))),
    );
    lines.sort_by_key(|it| it.0);
    println!("\n{}, seed {seed}", life.name);
    lines.iter().for_each(|(at, text)| {
        println!("  {:2} {} {text}", (*at - START).num_days(), at.format("%a %H:%M"))
    });
    faults.iter().for_each(|fault| println!("  {fault}"));
}
