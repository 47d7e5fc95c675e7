//! A real model for a benchmark, and the answers that it has given before.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::Write,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use betimes::{
    chat::{Attempt, Completion, Host, Prompt, Route},
    config::Config,
    model::Models,
};

const SETTINGS: &str = "
persona.timezone = 'UTC'
access.people = '*'
conversation = { debounce_ms = 0, typing_pace = false }
life.reply_delay = 'none'
";

pub struct Model {
    pub config: Arc<Config>,
    models: Models,
    threads: tokio::runtime::Runtime,
    /// By a hash of the prompt.
    answers: HashMap<String, String>,
    file: Option<File>,
    times: Vec<Duration>,
}

impl Model {
    /// `settings` are more lines of the configuration.
    pub fn new(model: Option<&str>, answers: Option<&Path>, settings: &str) -> Result<Self> {
        let model = match model {
            None => String::new(),
            Some(url) if url.starts_with("http://127.0.0.1:") => {
                format!("model = {{ base_url = {url:?}, concurrency = 1, timeout_ms = 300000 }}")
            }
            Some("built-in") => "local.chat = 'default'".to_owned(),
            Some(_) => bail!("the model must be on 127.0.0.1, or built-in"),
        };
        let config = Config::new(toml::from_str(&format!("{SETTINGS}{settings}\n{model}"))?)?;
        let file =
            answers.map(|path| File::options().create(true).append(true).open(path)).transpose()?;
        let kept = answers.map(fs::read_to_string).transpose()?.unwrap_or_default();
        Ok(Self {
            models: Models::new(&config.settings)?,
            config: Arc::new(config),
            threads: tokio::runtime::Builder::new_current_thread().enable_all().build()?,
            answers: kept.lines().filter_map(|line| serde_json::from_str(line).ok()).collect(),
            file,
            times: Vec::new(),
        })
    }

    pub fn is_set(&self) -> bool {
        self.config.settings.has_model()
    }

    pub fn ask(&mut self, prompt: &Prompt) -> Result<Completion> {
        let Prompt { task, system, turns, .. } = prompt;
        let shown = format!("Prompt {{ task: {task:?}, system: {system:?}, turns: {turns:?} }}");
        let key = blake3::hash(shown.as_bytes()).to_string();
        if let Some(answer) = self.answers.get(&key) {
            return Ok(Completion::of(answer));
        }
        let host = self.config.settings.built_in_writer().map_or(Host::Provider, |_| Host::BuiltIn);
        let route = Route { host, attempt: Attempt::Last, asked: chrono::Utc::now() };
        let began = Instant::now();
        // A server that is down must not pass for a model that finds nothing.
        let answer = self.threads.block_on(self.models.ask(route, prompt, Vec::new(), &|_| ()))?;
        self.times.push(began.elapsed());
        if let Some(file) = &mut self.file {
            writeln!(file, "{}", serde_json::json!([key, answer.text]))?;
        }
        self.answers.insert(key, answer.text.clone());
        Ok(answer)
    }

    pub fn print_pace(&mut self) {
        self.times.sort();
        if let Some(median) = self.times.get(self.times.len() / 2) {
            println!("\n{} calls, in a median of {median:.1?} each", self.times.len());
        }
    }
}
