//! The mirror, against a real Neo4j: back-filling it, and what it costs a reply.

use std::{
    path::Path,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use betimes::{
    chat::Time,
    config::Source,
    memory::{
        EntityKind, NewEpisode, Provenance, Relation, Speaker,
        graphiti::{Foreign, ForeignEntity, ForeignFact},
    },
    mind::admin::{Adopt, Adoption},
    runtime::{ImportClient, ImportRequest},
    store::Folder,
};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{
    chatter,
    harness::Bot,
    neo4j::Neo4j,
    process,
    rig::{Rig, milliseconds},
    table::{Target, row, single},
    traffic::{BETWEEN_MESSAGES, steady},
};

const EPISODES_A_FACT: i64 = 8;
/// Its episodes, the fact, and the entity that is its object.
const RECORDS_A_FACT: i64 = EPISODES_A_FACT + 2;
const FACTS_A_SCOPE: i64 = 100;
const ROUNDS: usize = 5;

pub fn is_installed() -> bool {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/target/neo4j")).exists()
}

pub fn back_fill(records: i64) -> Result<()> {
    // The first warms Java up, as a server that has been running is.
    let [_, tenth, full] = [records / 10, records / 10, records].map(sync_twice);
    let runs = [tenth?, full?];
    let name = format!("Back-filling {records} records into Neo4j, a second");
    row(&name, runs.map(|[first, _]| first.rate), Target::AtLeast(2000.0));
    row("Peak resident memory meanwhile, MB", runs.map(|[first, _]| first.peak), Target::None);
    let name = "Records a second, in a sync that finds nothing to do";
    row(name, runs.map(|[_, again]| again.rate), Target::None);
    Ok(())
}

/// With and without the mirror in turn, since the host's speed drifts.
pub fn overhead(chats: i64) -> Result<()> {
    let (mut alone, mut mirrored) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let neo4j = Neo4j::take_turn();
        for (medians, graph) in [(&mut alone, String::new()), (&mut mirrored, neo4j.config("'*'"))]
        {
            let waits = steady(Rig::new(), &graph, chats, BETWEEN_MESSAGES)?;
            medians.push(milliseconds(waits[waits.len() / 2]));
        }
        let copied = neo4j.ask("MATCH (n:Episodic) RETURN count(n) AS it");
        ensure!(copied[0].as_i64() > Some(chats), "the mirror did not run");
    }
    eprintln!("medians without the mirror: {alone:.2?}, and with it: {mirrored:.2?}");
    let [alone, mirrored] = [alone, mirrored].map(|mut medians| {
        medians.sort_by(f64::total_cmp);
        medians[ROUNDS / 2]
    });
    let name = format!("Message in to reply out, 50 a second over {chats} chats: median, ms");
    single(&name, alone, Target::None);
    single("The same, with every chat mirrored", mirrored, Target::None);
    single("What the mirror adds, %", (mirrored / alone - 1.0) * 100.0, Target::AtMost(10.0));
    Ok(())
}

#[derive(Clone, Copy)]
struct Cost {
    rate: f64,
    peak: f64,
}

fn sync_twice(records: i64) -> Result<[Cost; 2]> {
    let neo4j = Neo4j::take_turn();
    let mut bot = Bot::new("");
    let stored = fill(&bot, records)?;
    // sled takes its snapshot as it opens, which is no part of a sync.
    bot.output(&["check", "--offline"]);
    bot.configure(&neo4j.config("'*'"));
    let costs = [sync(&mut bot, stored)?, sync(&mut bot, stored)?];
    let count = "RETURN COUNT { (n) } + COUNT { ()-[:RELATES_TO]->() } AS it";
    ensure!(neo4j.ask(count) == [stored], "not all arrived:\n{}", bot.log());
    Ok(costs)
}

fn sync(bot: &mut Bot, records: usize) -> Result<Cost> {
    let (began, mut peak) = (Instant::now(), 0.0);
    bot.spawn(&["graph", "sync"]);
    // A process that has ended tells no memory.
    while let Ok(so_far) = process::megabytes(bot.pid(), "VmHWM") {
        peak = so_far;
        thread::sleep(Duration::from_millis(20));
    }
    let rate = records as f64 / began.elapsed().as_secs_f64();
    ensure!(bot.wait_for_exit() == Some(0), "the sync failed:\n{}", bot.log());
    Ok(Cost { rate, peak })
}

/// Returns how many records it has stored, which is a few more than asked for.
fn fill(bot: &Bot, records: i64) -> Result<usize> {
    let config = Arc::new(Source::find(Some(bot.path("config.toml"))).load()?);
    let folder = Folder { data_dir: bot.path("data"), key_file: bot.path("key") };
    let mut store = ImportClient::open(&folder, config)?;
    let (mut dice, mut stored) = (ChaCha8Rng::seed_from_u64(0), 0);
    for scope in 0..records / RECORDS_A_FACT / FACTS_A_SCOPE {
        let records = (0..FACTS_A_SCOPE).flat_map(|day| one_day(scope, day, &mut dice)).collect();
        let batch = Adopt { group_id: format!("scope-{scope}"), origin: None, records };
        stored += store.request::<Vec<Adoption>>(ImportRequest::Adopt(batch))?.len();
    }
    Ok(stored)
}

/// Some talk, and a fact that rests on two of its lines.
fn one_day(person: i64, day: i64, dice: &mut ChaCha8Rng) -> Vec<Foreign> {
    let at = |line| Time::from_timestamp(1_700_000_000 + day * crate::DAY + line * 60, 0);
    let mut said = |line| NewEpisode {
        identity: format!("{day} {line}"),
        speaker: Speaker::Person("Ana".to_owned()),
        at: at(line),
        text: chatter::message(person, dice),
        provenance: Provenance::default(),
    };
    let entity =
        |name: String| ForeignEntity { identity: name.clone(), name, kind: EntityKind::Thing };
    let fact = ForeignFact {
        subject: entity("Ana".to_owned()),
        relation: Relation::Likes,
        object: entity(format!("the pastime of day {day}")),
        episodes: vec![format!("{day} 0"), format!("{day} 1")],
        telling: said(EPISODES_A_FACT),
        valid_at: at(0),
        invalid_at: None,
        learned_at: at(EPISODES_A_FACT).unwrap_or_default(),
        end_learned_at: None,
    };
    let episodes = (0..EPISODES_A_FACT).map(|line| Foreign::Episode(said(line)));
    episodes.chain([Foreign::Fact(Box::new(fact))]).collect()
}
