//! `betimes simulate`: a scenario played in simulated time, on a throwaway store.

mod stage;

use std::{path::PathBuf, sync::Arc, thread};

use anyhow::{Context, Result, ensure};
use chrono::Duration;

use self::stage::Stage;
use super::scenario::{Scenario, parse_time};
use crate::{
    chat::{Incoming, Time},
    config::{Access, Config, Secret, Source, WebSettings},
    mind::{Event, Mind},
    runtime::Simulation,
    store::Store,
    web::Server,
};

const LOOK_FOR_REQUESTS: std::time::Duration = std::time::Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Options {
    /// JSON Lines, each like {"at":"2027-03-01T19:04:00Z","from":"ana","text":"hello"}
    file: PathBuf,
    /// The same seed and the same model answers give the same output
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// When to stop, as 2027-03-08T00:00:00Z [default: a day after the last line]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    until: Option<Time>,
    /// Print every journal entry as one JSON object a line
    #[arg(long)]
    json: bool,
    /// Show each turn's suggestions, what was pruned and why, and the brief
    #[arg(long)]
    briefs: bool,
    /// Use fixed phrases, whatever model is configured
    #[arg(long)]
    no_model: bool,
    /// Go on with fixed phrases after this many model calls
    #[arg(long, default_value_t = 5000, value_name = "N")]
    max_calls: u32,
    /// Then serve the dashboard on the result, until Ctrl-C
    #[arg(long)]
    serve: bool,
}

pub fn run(source: &Source, options: &Options) -> Result<()> {
    let configs = load(source, !options.no_model && options.max_calls > 0)?;
    let (usual, settings) = (&configs[0], &configs[0].settings);
    let Scenario { lines, names, .. } = Scenario::read(&options.file, usual)?;
    let times = || lines.iter().map(|line| line.message.sent_at);
    let (start, last) =
        (times().next().unwrap_or_default(), times().next_back().unwrap_or_default());
    let end = options.until.unwrap_or(last + Duration::days(1));
    ensure!(end >= start, "--until is before the scenario's first line, at {start}");

    super::models::fetch_missing(&settings.local)?;
    let server = options.serve.then(|| bind(&settings.web)).transpose()?;
    let has_model = configs.iter().any(|it| it.settings.has_model());
    let without_model = if has_model { load(source, false)? } else { Vec::new() };
    let stage = Stage::new(options, names, &configs, without_model)?;
    let cast = configs.iter().zip(0..).map(|(config, place)| {
        (Mind::new(config.clone(), options.seed.wrapping_add(place)), Store::in_memory())
    });
    let mut simulation = Simulation::start_cast(cast, start, stage)?;
    for line in lines.into_iter().take_while(|line| line.message.sent_at <= end) {
        simulation.run_until(line.message.sent_at)?;
        simulation.outside.show_line(&line)?;
        for bot in configs.iter().filter(|it| it.is_host()).map(|it| &it.cast.me) {
            if let Some(message) = line.as_heard_by(bot) {
                simulation.handle_as(bot, Event::Incoming(Incoming::Message(message)))?;
            }
        }
    }
    simulation.run_until(end)?;
    simulation.outside.finish()?;
    server.map_or(Ok(()), |server| serve(server, simulation))
}

fn load(source: &Source, with_models: bool) -> Result<Vec<Arc<Config>>> {
    let mut configs = source.load_all()?;
    for Config { settings, .. } in &mut configs {
        settings.access = Access::open();
        if !with_models {
            (settings.model, settings.local) = Default::default();
        }
    }
    Ok(configs.into_iter().map(Arc::new).collect())
}

/// A throwaway store has no key to derive a token from.
fn bind(settings: &WebSettings) -> Result<Server> {
    let address = settings.listen.context("--serve needs an address in web.listen")?;
    let throwaway = || Secret::from(hex::encode(rand::random::<[u8; 16]>()));
    Ok(Server::bind(address, settings.token.clone().unwrap_or_else(throwaway))?)
}

fn serve(server: Server, mut simulation: Simulation<Stage>) -> Result<()> {
    let link = server.sign_in_link();
    let mut dashboard = server.show(&simulation, &simulation.outside.threads)?;
    eprintln!("Dashboard, until Ctrl-C: {link}");
    loop {
        thread::sleep(LOOK_FOR_REQUESTS);
        dashboard.catch_up(&mut simulation)?;
    }
}
