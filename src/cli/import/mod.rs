//! `betimes import`: every file is checked whole, and only then stored, a batch at a time.

mod check;
mod graphiti;
mod report;

use super::folders::Whose;
use std::{
    collections::BTreeMap,
    io::{self, IsTerminal, Write},
    path::PathBuf,
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{
    chat::{AccountId, Zone},
    config::{Config, ConfigError, Source},
    import::{AuthorName, DateOrder, Export, Hints, Kind, Route, plain},
    memory::NewEpisode,
    mind::admin::Bring,
    runtime::{ImportClient, ImportRequest, blame},
};
use report::{Tally, counted};

const BATCH_EPISODES: usize = 500;
/// A batch is one step of a running bot's actor, which a reply may have to wait for.
const BATCH_EPISODES_FOR_A_BOT: usize = 100;
/// A batch of long episodes is full sooner.
const BYTES_AN_EPISODE: usize = 2 << 10;

#[derive(clap::Args)]
pub struct Options {
    /// An export from Telegram, DiscordChatExporter, WhatsApp, SillyTavern or ChatGPT, OpenClaw's
    /// store or a transcript, JSON Lines of episodes, or a zip or a folder of these
    #[arg(required_unless_present = "graphiti")]
    path: Option<PathBuf>,
    /// In place of a file, what Graphiti has saved in the Neo4j database under [graph]
    #[arg(long, conflicts_with_all = ["path", "authors", "timezone", "date_order", "extract"])]
    graphiti: bool,
    /// Only this group of Graphiti's [default: each, into the scope of its name]
    #[arg(long, value_name = "GROUP_ID", requires = "graphiti", conflicts_with = "path")]
    from_group: Option<String>,
    /// Whose history it is, such as telegram:123. Without it, the authors are listed
    #[arg(long, value_name = "ID")]
    person: Option<AccountId>,
    /// The person's name in a WhatsApp chat. Give it once for each name that they go by
    #[arg(long = "author", value_name = "NAME", allow_hyphen_values = true)]
    authors: Vec<AuthorName>,
    /// A named scope in place of a person's, for all but Telegram and Discord
    #[arg(long, value_name = "NAME", value_parser = group)]
    group: Option<String>,
    /// The zone of times that were written without one, such as Europe/Berlin or +08:00
    #[arg(long, value_name = "ZONE", value_parser = zone, allow_hyphen_values = true)]
    timezone: Option<Zone>,
    /// How a WhatsApp chat writes dates, if it does not show: dmy, mdy or ymd
    #[arg(long, value_name = "ORDER", value_parser = date_order)]
    date_order: Option<DateOrder>,
    /// Have the helper model read it for facts. The number of calls is stated first
    #[arg(long)]
    extract: bool,
    /// The character whose memory it goes into [default: the one under [persona]]
    #[arg(long, value_name = "NAME")]
    persona: Option<String>,
}

fn group(name: &str) -> Result<String, String> {
    plain::check_group_id(name).map(|()| name.to_owned())
}

fn zone(name: &str) -> Result<Zone, String> {
    let zone = name.parse::<Zone>().or_else(|_| format!("UTC{name}").parse());
    zone.map_err(|_| "write it as Europe/Berlin or +08:00".to_owned())
}

fn date_order(name: &str) -> Result<DateOrder, &'static str> {
    name.parse().map_err(|_| "write dmy for day first, mdy for month first, or ymd for year first")
}

pub fn run(source: &Source, options: Options) -> Result<()> {
    let Options { path, person, authors, group, timezone, date_order, extract, persona, .. } =
        options;
    let config = Arc::new(character(source, persona.as_deref())?);
    let Some(path) = path else {
        let scope = group.or(person.map(|it| it.to_string()));
        return graphiti::run(&config, options.from_group.as_deref(), scope);
    };
    if extract && !(config.settings.has_model() && config.settings.memory.extract) {
        bail!(ConfigError::new(source, "--extract needs a [model], and memory.extract left on"));
    }
    let route = Route { person, group, authors };
    let (exports, refused) = check::all(&path, Hints { zone: timezone, date_order }, &route)?;
    let (job, out) = (Job { exports, route, extract }, &mut io::stdout());
    if job.only_lists() {
        report::authors(out, &job.exports, &job.route)?;
    } else {
        job.announce(out)?;
        let mut client = open(&config)?;
        if extract {
            job.quote(out, &mut client)?;
        }
        let mut tally = Tally::default();
        let size = match client {
            ImportClient::Bot(_) => BATCH_EPISODES_FOR_A_BOT,
            ImportClient::Store(..) => BATCH_EPISODES,
        };
        job.in_batches("Importing", size, |batch| {
            client.request(ImportRequest::Backfill(batch)).map(|it: Vec<_>| tally.add(&it))
        })?;
        if let ImportClient::Store(_, store) = &client {
            store.back_up()?;
        }
        tally.print(out)?;
    }
    ensure!(refused == 0, "{} could not be read, as said above", counted(refused, "file"));
    Ok(())
}

fn open(config: &Arc<Config>) -> Result<ImportClient> {
    let (who, main) = (&config.cast.me, Whose::Bot.folder(&config.settings));
    // Only the default character's store may bring a new key into being.
    if !config.is_default() && !main.key_file.exists() {
        main.open_or_create()?;
    }
    let client = ImportClient::open(&main.of_persona(who), config.clone());
    client.map_err(|fault| blame(who, fault))
}

fn character(source: &Source, meant: Option<&str>) -> Result<Config, ConfigError> {
    let mut configs = source.load_all()?;
    let meant = meant.map(|meant| configs[0].character(meant)).transpose();
    let meant = meant.map_err(|unknown| ConfigError::new("--persona", unknown))?;
    let place = meant.and_then(|meant| configs.iter().position(|it| it.cast.me == meant.id));
    Ok(configs.swap_remove(place.unwrap_or(0)))
}

/// It shows only on a terminal.
fn progress(doing: &'static str, bytes: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg:9} {wide_bar} {bytes}/{total_bytes}, {eta}")?;
    let bar = ProgressBar::new(bytes).with_style(style).with_message(doing);
    Ok(bar.with_finish(ProgressFinish::AndClear))
}

struct Job {
    exports: Vec<Export>,
    route: Route,
    extract: bool,
}

impl Job {
    /// Whether nobody has said yet whose chats these are.
    fn only_lists(&self) -> bool {
        let mut kinds = self.exports.iter().map(|export| export.survey.kind);
        let has_only_names = kinds.clone().all(|kind| kind == Kind::WhatsApp);
        self.route.person.is_none()
            && (kinds.any(|kind| kind.platform().is_some())
                || has_only_names && self.route.group.is_none())
    }

    /// Lists what will be taken, unless the flags do not fit the files.
    fn announce(&self, out: &mut impl Write) -> Result<()> {
        for Export { name, survey, .. } in self.taken() {
            ensure!(
                self.route.scope(survey.kind).is_some() || !survey.needs_a_scope,
                "{name}: not every entry has a group_id; say where it goes, with --person or --group",
            );
        }
        if self.taken().next().is_none() {
            report::authors(out, &self.exports, &self.route)?;
            let has_names = self.exports.iter().any(|it| it.survey.kind == Kind::WhatsApp);
            match (self.route.authors.first(), self.route.person) {
                (Some(author), _) if has_names => bail!("{author} wrote in none of these chats"),
                (_, Some(person)) if !has_names => bail!("{person} wrote in none of these chats"),
                _ => {
                    bail!("a WhatsApp chat has no accounts, so it needs --author and a name in it")
                }
            }
        }
        Ok(report::chats(out, &self.exports, &self.route)?)
    }

    fn taken(&self) -> impl Iterator<Item = &Export> {
        self.exports.iter().filter(|Export { survey, .. }| {
            survey.chats.iter().any(|chat| self.route.takes(survey.kind, chat))
        })
    }

    fn quote(&self, out: &mut impl Write, client: &mut ImportClient) -> Result<()> {
        let mut calls = 0;
        self.in_batches("Counting", BATCH_EPISODES, |batch| {
            client.request(ImportRequest::CountCalls(batch)).map(|it: usize| calls += it)
        })?;
        writeln!(
            out,
            "Extraction takes up to {}. The running bot makes them in the background, within its daily caps.",
            counted(calls, "model call")
        )?;
        if calls > 0 && io::stdin().is_terminal() {
            eprint!("Go on? [y/N] ");
            let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
            ensure!(answer.trim().to_lowercase().starts_with('y'), "nothing was imported");
        }
        Ok(())
    }

    fn in_batches(
        &self,
        doing: &'static str,
        size: usize,
        mut hand_in: impl FnMut(Vec<Bring>) -> Result<()>,
    ) -> Result<()> {
        let bar = progress(doing, self.taken().map(Export::bytes).sum())?;
        let mut batch = Batch::default();
        for export in self.taken() {
            let take = |group_id: &str, episode| {
                batch.add(group_id, episode);
                if batch.is_full(size) { hand_in(batch.take(self.extract)) } else { Ok(()) }
            };
            let read = export.read(&self.route, &|bytes| bar.inc(bytes), take);
            read.with_context(|| format!("while importing {}", export.name))?;
        }
        hand_in(batch.take(self.extract))
    }
}

#[derive(Default)]
struct Batch {
    by_group_id: BTreeMap<String, Vec<NewEpisode>>,
    episodes: usize,
    bytes: usize,
}

impl Batch {
    fn add(&mut self, group_id: &str, episode: NewEpisode) {
        self.episodes += 1;
        self.bytes += episode.text.len() + episode.identity.len();
        self.by_group_id.entry(group_id.to_owned()).or_default().push(episode);
    }

    fn is_full(&self, size: usize) -> bool {
        self.episodes >= size || self.bytes >= size * BYTES_AN_EPISODE
    }

    fn take(&mut self, extract: bool) -> Vec<Bring> {
        let groups = std::mem::take(self).by_group_id.into_iter();
        groups.map(|(group_id, episodes)| Bring { group_id, episodes, extract }).collect()
    }
}
