//! Tokens a second, by the clock on the wall, with the two taking turns at the same prompts.

use std::{
    io::{BufRead, BufReader, Lines, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
    thread,
    time::Instant,
};

use anyhow::{Context, Result, bail};
use betimes::model::local::SUBCOMMAND;
use betimes_inference::{Choice, Job, Message, Report, Role, Setup, Source, Speaker, Writing};
use serde::Serialize;
use serde_json::{Value, json};

const ROUNDS: usize = 3;
const WRITTEN: usize = 64;
const WINDOW: usize = 4096;

pub struct Counts {
    /// Those of the prompt that were not cached.
    read: usize,
    written: usize,
}

pub trait Writer {
    fn write(&mut self, prompt: &str, most_tokens: usize) -> Result<Counts>;
}

pub struct Rates {
    pub prompt: f64,
    pub writing: f64,
}

/// Nineteen tokens a line. No cache has seen its start.
fn prompt(lines: usize) -> String {
    let line = |day| {
        format!("On day {day} we walked to the harbour, bought some bread and watched the boats.\n")
    };
    format!(
        "{}\n{}Tell this as a long story.",
        rand::random::<u32>(),
        String::from_iter((1..=lines).map(line))
    )
}

pub fn measure<const N: usize>(mut writers: [&mut dyn Writer; N]) -> Result<[Rates; N]> {
    let mut all = [(); N].map(|()| (Vec::new(), Vec::new()));
    for writer in &mut writers {
        writer.write(&prompt(1), 8)?;
    }
    for prompt in (0..ROUNDS).map(|_| prompt(24)) {
        for (writer, (reading, writing)) in writers.iter_mut().zip(&mut all) {
            let began = Instant::now();
            reading.push(writer.write(&prompt, 1)?.read as f64 / began.elapsed().as_secs_f64());
            let began = Instant::now();
            writing.push(
                writer.write(&prompt, WRITTEN)?.written as f64 / began.elapsed().as_secs_f64(),
            );
        }
    }
    Ok(all.map(|(prompt, writing)| Rates {
        prompt: super::median(&prompt),
        writing: super::median(&writing),
    }))
}

pub struct BuiltIn {
    process: Child,
    reports: Lines<BufReader<ChildStdout>>,
}

impl BuiltIn {
    pub fn start(gguf: &Path, dir: &Path) -> Result<Self> {
        let choice = Choice { role: Role::Chat, source: Source::Path(gguf.to_owned()) };
        let setup = Setup { choice, dir: dir.to_owned(), window: WINDOW };
        let mut process = Command::new(env!("CARGO_BIN_EXE_betimes"))
            .arg(SUBCOMMAND)
            .envs(setup.environment(thread::available_parallelism()?.get()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let reports = BufReader::new(process.stdout.take().context("no output")?).lines();
        let mut built_in = Self { process, reports };
        built_in.send(&setup)?;
        built_in.run(&Job::Fetch).map(|_| built_in)
    }

    fn send(&mut self, line: &impl Serialize) -> Result<()> {
        Ok(writeln!(
            self.process.stdin.as_mut().context("no input")?,
            "{}",
            serde_json::to_string(line)?
        )?)
    }

    fn run(&mut self, job: &Job) -> Result<Report> {
        self.send(job)?;
        loop {
            let report: Report = serde_json::from_str(&self.reports.next().context("it ended")??)?;
            if report.is_last() {
                return Ok(report);
            }
        }
    }

    /// It keeps two windows' worth.
    pub fn peak_when_full(&mut self) -> Result<f64> {
        for _ in 0..2 {
            let read = self.write(&prompt(220), 1)?.read;
            anyhow::ensure!(read > WINDOW * 9 / 10, "only {read} tokens were read");
        }
        super::process::megabytes(self.process.id(), "VmHWM")
    }
}

impl Drop for BuiltIn {
    fn drop(&mut self) {
        let _ended = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Writer for BuiltIn {
    fn write(&mut self, prompt: &str, most_tokens: usize) -> Result<Counts> {
        let messages = vec![Message { role: Speaker::User, content: prompt.to_owned() }];
        let writing = Writing {
            messages,
            most_tokens,
            enough_tokens: None,
            schema: None,
            temperature: Some(0.5),
            has_public_prefix: false,
        };
        match self.run(&Job::Write(writing))? {
            Report::Written(it) => {
                Ok(Counts { read: it.prompt_tokens - it.cached_tokens, written: it.answer_tokens })
            }
            other => bail!("{other:?}"),
        }
    }
}

pub struct Server {
    url: String,
    client: reqwest::Client,
    threads: tokio::runtime::Runtime,
}

impl Server {
    pub fn at(url: &str) -> Result<Self> {
        #[expect(deprecated, reason = "it is the one that the binary is built with")]
        let _already_installed = rustls::crypto::ring::default_provider().install_default();
        Ok(Self {
            url: format!("{}/chat/completions", url.trim_end_matches('/')),
            // The server closes a connection that idles while the other takes its turn.
            client: reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build()?,
            threads: tokio::runtime::Builder::new_current_thread().enable_all().build()?,
        })
    }
}

impl Writer for Server {
    fn write(&mut self, prompt: &str, most_tokens: usize) -> Result<Counts> {
        let body = json!({"messages": [{"role": "user", "content": prompt}], "max_tokens": most_tokens, "temperature": 0.5});
        let request = self
            .client
            .post(&self.url)
            .header("content-type", "application/json")
            .body(body.to_string());
        let answer = self
            .threads
            .block_on(async { request.send().await?.error_for_status()?.text().await })?;
        let answer: Value = serde_json::from_str(&answer)?;
        let count =
            |name: &str| answer["timings"][name].as_u64().context("this is not llama.cpp's server");
        Ok(Counts { read: count("prompt_n")? as usize, written: count("predicted_n")? as usize })
    }
}
