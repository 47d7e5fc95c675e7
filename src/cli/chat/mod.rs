//! `betimes chat`: the same companion in the terminal, on a clock that can be moved on.

mod calls;
#[cfg(feature = "local")]
mod first_run;
mod screen;

use std::{io::IsTerminal, sync::Arc, time::Duration};

use anyhow::Result;
use chrono::Utc;
use serde::{Deserialize, Serialize};

use self::screen::Screen;
use super::{
    folders::{self, Whose},
    keepers::Keepers,
    threads, timeline,
};
use crate::{
    chat::{PersonaId, Time},
    config::{Access, Config, Source},
    mind::{Event, Mind},
    platform::terminal::{self, Typed},
    runtime::Simulation,
    store::record,
    web::{self, Server},
};

const WELCOME: &str = "Try these three lines:
  /reachout on
  job interview tomorrow at 3pm
  /skip 3d
Then /why shows its reasons, /help lists the commands, and /quit or Ctrl-D leaves.";
const SKIP_USAGE: &str = "Say how far, up to a year, as in /skip 3d or /skip 90m.";
const LONGEST_SKIP: Duration = Duration::from_secs(366 * 24 * 3600);
const LOOK_AT_CLOCK: Duration = Duration::from_millis(250);

/// How far `/skip` has moved this store's clock.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Clock {
    ahead: Duration,
}

impl Clock {
    fn now(&self) -> Time {
        Utc::now() + self.ahead
    }
}

record!(Clock as "clock");

#[derive(clap::Args)]
pub struct Options {
    /// Show each turn's acts, its suggestions, what was pruned and why, and the brief
    #[arg(long)]
    briefs: bool,
    /// Take the built-in models without asking, and download them if need be
    #[cfg(feature = "local")]
    #[arg(long)]
    local: bool,
}

pub fn run(source: &Source, options: &Options) -> Result<()> {
    #[cfg_attr(not(feature = "local"), expect(unused_mut))]
    let mut configs = source.load_all()?;
    let folder = Whose::Chat.folder(&configs[0].settings);
    #[cfg_attr(not(feature = "local"), expect(unused_mut))]
    let mut store = folder.open_or_create()?;
    #[cfg(feature = "local")]
    first_run::choose_model(source, &mut configs, &mut store, options.local)?;
    let configs = Vec::from_iter(configs.into_iter().map(for_the_terminal));
    let settings = &configs[0].settings;
    let is_new_model = super::models::fetch_missing(&settings.local)?;
    let mut clock = store.get_or_default::<Clock>(())?;
    let mut stores = vec![store];
    for config in &configs[1..] {
        stores.push(folders::open_or_create(&folder, &config.cast.me)?);
    }
    let mut keepers = Keepers::start(configs.iter().map(|it| &it.cast.me).zip(&stores), || ())?;
    let token = web::token(&settings.web, &folder)?;
    let server = settings.web.listen.map(|address| Server::bind(address, token));
    let mut screen = Screen::open(&configs, threads::start()?, folder.data_dir, options.briefs)?;
    if let Some(warming_up) = screen.warming_up.take_if(|_| is_new_model) {
        screen.terminal.print("Warming the model up, which is slow only this once");
        screen.threads.block_on(warming_up)?;
    }
    screen.terminal.print(WELCOME);
    match &server {
        Some(Ok(server)) => screen.terminal.print(&format!("Dashboard: {}", server.sign_in_link())),
        // The bot itself may well have the port, and that is no reason not to chat.
        Some(Err(fault)) => screen.terminal.print(&format!("No dashboard: {fault}")),
        None => {}
    }
    let zone = screen.zone;
    let minds = configs.into_iter().map(|it| Mind::new(it, rand::random()).assuming_zone(zone));
    let mut chat = Simulation::start_cast(minds.zip(stores), clock.now(), screen)?;
    let show = |server: Server| server.show(&chat, &chat.outside.threads);
    let mut dashboard = server.and_then(Result::ok).map(show).transpose()?;
    while !keepers.has_one_ended() {
        let typed = match calls::make_waiting(&mut chat)? {
            Typed::NothingYet => chat.outside.terminal.read(LOOK_AT_CLOCK),
            typed => typed,
        };
        chat.run_until(clock.now())?;
        if let Some(dashboard) = &mut dashboard {
            dashboard.catch_up(&mut chat)?;
        }
        let line = match typed {
            Typed::Line(line) => line,
            Typed::NothingYet => continue,
            Typed::End => break,
        };
        let line = line.trim_start_matches('\u{feff}').trim();
        if !std::io::stdin().is_terminal() && !line.is_empty() {
            chat.outside.terminal.print(&format!("> {line}"));
        }
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match word.to_lowercase().as_str() {
            "" => {}
            "/quit" | "/exit" => break,
            "/skip" => skip(&mut chat, &mut clock, rest)?,
            _ => chat.handle(Event::Incoming(terminal::message(line, chat.now())))?,
        }
    }
    keepers.stop()?;
    keepers.back_up_if_quick()
}

fn for_the_terminal(mut config: Config) -> Arc<Config> {
    let Config { settings, cast, .. } = &mut config;
    settings.access = Access { owners: [terminal::PERSON].into(), ..Access::open() };
    settings.answer_at_once();
    // There is one terminal, so `/persona` reaches those with a token of their own too.
    cast.characters.iter_mut().for_each(|it| it.host = PersonaId::default());
    Arc::new(config)
}

fn skip(chat: &mut Simulation<Screen>, clock: &mut Clock, how_far: &str) -> Result<()> {
    let span = humantime::parse_duration(&how_far.to_lowercase()).ok();
    let Some(span) = span.filter(|&span| span <= LONGEST_SKIP) else {
        chat.outside.terminal.print(SKIP_USAGE);
        return Ok(());
    };
    calls::make_all(chat)?;
    clock.ahead += span;
    chat.store.put(clock)?;
    chat.store.commit()?;
    chat.outside.skipping = true;
    chat.run_until(clock.now())?;
    chat.outside.skipping = false;
    let arrived = format!("It is now {}.", timeline::stamp(chat.outside.zone, chat.now()));
    chat.outside.terminal.print(&arrived);
    Ok(())
}
