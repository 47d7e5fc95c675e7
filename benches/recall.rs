//! The recall benchmark: is what a question needs among ten results? See `docs/benchmarks.md`.

mod served;

use std::{
    collections::{BTreeSet, HashMap},
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use chrono::NaiveDateTime;
use clap::{CommandFactory, Parser};
use futures::future::try_join_all;
use regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use served::{Embeddings, Served};

const RESULTS: usize = 10;
/// The fifth category is of questions that the conversation does not answer.
const LAST_CATEGORY: u8 = 4;

/// Scores search on LoCoMo, beside plain BM25.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench recall --")]
struct Arguments {
    /// LoCoMo's locomo10.json
    data: Option<PathBuf>,
    /// An OpenAI-compatible server for embeddings, such as http://127.0.0.1:8081/v1
    #[arg(long, value_name = "URL")]
    embeddings: Option<String>,
    /// The model to ask it for
    #[arg(long, default_value = "all-MiniLM-L6-v2", value_name = "NAME")]
    model: String,
    /// Also score the built-in embeddings and reranker, which `betimes models pull` has put in this folder
    #[arg(long, value_name = "DIR")]
    built_in: Option<PathBuf>,
    /// Cargo passes this to every benchmark.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

#[derive(Deserialize)]
struct Sample {
    conversation: Map<String, Value>,
    qa: Vec<Labelled>,
}

#[derive(Deserialize)]
struct Labelled {
    question: String,
    evidence: Vec<String>,
    category: u8,
}

#[derive(Deserialize)]
struct Turn {
    speaker: String,
    dia_id: String,
    text: String,
    #[serde(skip)]
    at: NaiveDateTime,
}

struct Conversation {
    turns: Vec<Turn>,
    /// Each with the places of the turns that answer it.
    questions: Vec<(String, BTreeSet<usize>)>,
}

/// How a turn is posted.
type Shape = fn(&Turn) -> Value;

const IN_FULL: Shape = |it| json!({"episode_body": it.text, "speaker": it.speaker, "at": it.at});
const AS_LINES: Shape = |it| json!({"episode_body": it.line(), "name": it.dia_id, "at": it.at});
const UNDATED: Shape = |it| json!({"episode_body": it.line()});

#[tokio::main]
async fn main() -> Result<()> {
    let Arguments { data, embeddings, model, built_in, .. } = Arguments::parse();
    let Some(data) = data else { return Ok(Arguments::command().print_help()?) };
    let all = load(&data).with_context(|| data.display().to_string())?;
    let turns: usize = all.iter().map(|it| it.turns.len()).sum();
    let questions: usize = all.iter().map(|it| it.questions.len()).sum();
    println!("Conversations: {}. Turns: {turns}. Questions: {questions}.\n", all.len());
    println!("{:<44}first half  second half    all", format!("Recall@{RESULTS}, %"));
    print_row("Plain BM25", &Vec::from_iter(all.iter().map(plain_bm25)));
    print_row("Betimes", &betimes(&all, IN_FULL, Models::None).await?);
    print_row("  \"Name: text\", no speaker", &betimes(&all, AS_LINES, Models::None).await?);
    print_row(
        "  \"Name: text\", no speaker, no time",
        &betimes(&all, UNDATED, Models::None).await?,
    );
    if let Some(url) = embeddings {
        let (client, url) =
            (served::client()?, format!("{}/embeddings", url.trim_end_matches('/')));
        let relay = Embeddings::serve(&model, move |body| served::send(client.post(&url), body));
        let recalls = betimes(&all, IN_FULL, Models::Served(&relay.await?)).await?;
        print_row(&format!("Betimes with {model}"), &recalls);
    }
    if let Some(dir) = built_in.map(std::path::absolute).transpose()? {
        print_row(
            "Betimes with its built-in models",
            &betimes(&all, IN_FULL, Models::BuiltIn(&dir)).await?,
        );
    }
    Ok(())
}

#[derive(Clone, Copy)]
enum Models<'a> {
    None,
    Served(&'a Embeddings),
    BuiltIn(&'a Path),
}

/// A batch takes seconds, so it is done once the count of calls has stood still for longer.
async fn wait_for_built_in(served: &Served) -> Result<()> {
    let (client, mut before) = (served::client()?, None);
    loop {
        let metrics = client.get(format!("{}/metrics", served.url)).bearer_auth(served::TOKEN);
        let metrics = metrics.send().await?.error_for_status()?.text().await?;
        let calls: String = metrics.lines().filter(|it| it.contains("embedding")).collect();
        if before.replace(calls.clone()) == Some(calls) {
            return Ok(());
        }
        tokio::time::sleep(Duration::from_secs(15)).await;
    }
}

fn print_row(method: &str, by_conversation: &[Vec<f64>]) {
    let (first, second) = by_conversation.split_at(by_conversation.len() / 2);
    let [first, second, all] = [first, second, by_conversation].map(|part| {
        let recalls = part.concat();
        100.0 * recalls.iter().sum::<f64>() / recalls.len() as f64
    });
    println!("{method:<44}{first:>10.1}{second:>13.1}{all:>7.1}");
}

fn recall(evidence: &BTreeSet<usize>, is_found: impl Fn(usize) -> bool) -> f64 {
    evidence.iter().filter(|&&turn| is_found(turn)).count() as f64 / evidence.len() as f64
}

async fn betimes(all: &[Conversation], shape: Shape, models: Models<'_>) -> Result<Vec<Vec<f64>>> {
    let folder = tempfile::tempdir()?;
    let served = match models {
        Models::None => Served::start(folder.path(), None).await?,
        Models::Served(embeddings) => Served::start(folder.path(), Some(embeddings)).await?,
        Models::BuiltIn(dir) => {
            let local =
                format!("[local]\nembeddings = 'default'\nreranker = 'default'\ndir = {dir:?}");
            Served::start_with(folder.path(), &local).await?
        }
    };
    let told = all.iter().enumerate().map(|(group, it)| tell(&served, group, &it.turns, shape));
    let ids = try_join_all(told).await?;
    let stored = BTreeSet::from_iter(ids.iter().flatten()).len();
    match models {
        Models::None => {}
        Models::Served(embeddings) => embeddings.wait_for(stored).await?,
        Models::BuiltIn(_) => wait_for_built_in(&served).await?,
    }
    let mut recalls = vec![Vec::new(); all.len()];
    for (group, conversation) in all.iter().enumerate() {
        for (question, evidence) in &conversation.questions {
            let search =
                json!({"group_id": group.to_string(), "query": question, "limit": RESULTS});
            let answer = served.post("search", search).await?;
            let found = answer["episodes"].as_array().context("an answer lacks its episodes")?;
            let is_found = |turn: usize| found.iter().any(|it| it["id"] == ids[group][turn]);
            recalls[group].push(recall(evidence, is_found));
        }
    }
    let log = fs::read_to_string(folder.path().join("log"))?;
    ensure!(
        !["embeddings: ", "reranker: "].iter().any(|it| log.contains(it)),
        "a model failed:\n{log}"
    );
    if let Models::Served(embeddings) = models {
        // A search whose embedding fails goes on by keyword, which would spoil this row unseen.
        embeddings.wait_for(stored + recalls.concat().len()).await?;
    }
    Ok(recalls)
}

/// One at a time, since a session's turns share a time and only their arrival orders them.
async fn tell(served: &Served, group: usize, turns: &[Turn], shape: Shape) -> Result<Vec<String>> {
    let mut ids = Vec::new();
    for turn in turns {
        let mut episode = shape(turn);
        episode["group_id"] = group.to_string().into();
        ids.push(String::deserialize(&served.post("episodes", episode).await?["id"])?);
    }
    Ok(ids)
}

/// Lower-case words of the turn's text, k1 = 1.2 and b = 0.75, and nothing else.
fn plain_bm25(Conversation { turns, questions }: &Conversation) -> Vec<f64> {
    let words = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.map(str::to_lowercase).collect()
    };
    let documents: Vec<_> = turns.iter().map(|turn| words(&turn.text)).collect();
    let usual_length = documents.concat().len() as f64 / documents.len() as f64;
    let answer = |(question, evidence): &(String, _)| {
        let mut scores = vec![0.0; documents.len()];
        for word in words(question) {
            let holders = documents.iter().filter(|it| it.contains(&word)).count() as f64;
            let rarity = ((documents.len() as f64 - holders + 0.5) / (holders + 0.5)).ln_1p();
            for (score, document) in scores.iter_mut().zip(&documents) {
                let count = document.iter().filter(|&it| *it == word).count() as f64;
                let damping = 1.2 * (0.25 + 0.75 * document.len() as f64 / usual_length);
                *score += rarity * count * 2.2 / (count + damping);
            }
        }
        let mut ranked = Vec::from_iter(0..documents.len());
        ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        ranked.truncate(RESULTS);
        recall(evidence, |turn| ranked.contains(&turn))
    };
    questions.iter().map(answer).collect()
}

fn load(path: &Path) -> Result<Vec<Conversation>> {
    let samples: Vec<Sample> = serde_json::from_slice(&fs::read(path)?)?;
    samples.into_iter().map(Conversation::read).collect()
}

impl Conversation {
    fn read(Sample { conversation, qa }: Sample) -> Result<Self> {
        let mut turns = Vec::new();
        for session in (1..).map(|number| format!("session_{number}")) {
            let Some(said) = conversation.get(&session) else { break };
            let at = conversation.get(&format!("{session}_date_time")).and_then(Value::as_str);
            let at = NaiveDateTime::parse_from_str(at.unwrap_or_default(), "%I:%M %p on %d %B, %Y")
                .with_context(|| format!("the time of {session}"))?;
            turns.extend(Vec::<Turn>::deserialize(said)?.into_iter().map(|it| Turn { at, ..it }));
        }
        let places: HashMap<_, _> = turns.iter().map(|it| it.dia_id.clone()).zip(0..).collect();
        // Some entries join several ids or misspell one, and a few name no turn.
        let turn_id = Regex::new(r"D:?(\d+):0*(\d+)")?;
        let mut questions = Vec::new();
        for labelled in qa.into_iter().filter(|it| it.category <= LAST_CATEGORY) {
            let ids = labelled.evidence.iter().flat_map(|entry| turn_id.captures_iter(entry));
            let known = ids.filter_map(|id| places.get(&format!("D{}:{}", &id[1], &id[2])));
            questions.push((labelled.question, known.copied().collect::<BTreeSet<_>>()));
        }
        questions.retain(|(_, evidence)| !evidence.is_empty());
        Ok(Self { turns, questions })
    }
}

impl Turn {
    fn line(&self) -> String {
        format!("{}: {}", self.speaker, self.text)
    }
}
