//! Whether it understands what people say: public sets and our own conversations, played through
//! the real mind. `docs/benchmarks.md` gives the method.

mod chat;
mod conversations;
#[path = "../model/mod.rs"]
mod model;
mod public;
mod state;
mod table;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use model::Model;
use table::Table;

#[derive(Parser)]
struct Options {
    /// A folder of public sets, one JSON object a line. Without it, only our own set is played
    data: Option<PathBuf>,
    /// A server on this machine, such as http://127.0.0.1:8080/v1, whose model does the reading, or `built-in`
    #[arg(long)]
    model: Option<String>,
    /// Keeps the model's answers in this file, so that a run can be broken off and taken up again
    #[arg(long)]
    answers: Option<PathBuf>,
    #[arg(long, value_enum, default_value = "held-out")]
    half: Half,
    /// With a model, so many lines of each public set are played
    #[arg(long, default_value_t = 100)]
    sample: usize,
    /// Only the sets whose names hold one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Prints each case that does not end right
    #[arg(long)]
    verbose: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Half {
    Tuning,
    HeldOut,
}

impl Options {
    fn includes(&self, set: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|part| set.contains(part))
    }
}

fn main() -> Result<()> {
    // The built-in model runs in a child process of whichever program asks it.
    #[cfg(feature = "local")]
    if std::env::args().nth(1).is_some_and(|it| it == betimes::model::local::SUBCOMMAND) {
        return betimes_inference::serve();
    }
    let options = Options::parse();
    let mut model =
        Model::new(options.model.as_deref(), options.answers.as_deref(), "memory.extract = false")?;
    let mut table = Table::new(options.verbose);
    conversations::play(&options, &mut model, &mut table)?;
    if let Some(folder) = &options.data {
        public::play(folder, &options, &mut model, &mut table)?;
    }
    table.print();
    model.print_pace();
    Ok(())
}
