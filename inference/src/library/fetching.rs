//! Makes a model ready: it is downloaded, checked, and if it is for chat, quantised.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    choice::{Choice, Offer, Source, check_family},
    entry::Entry,
    hub::{NotThere, Remote, Repository},
    ledger::Ledger,
    progress::Progress,
    room::{check_disk, check_memory},
};
use crate::{
    chat::{self, quantise},
    protocol::Role,
    weights::{Weights, files_of_weights, is_weights, read_json},
};

/// Those that a repository has are fetched, with its weights.
const SMALL_FILES: [&str; 8] = [
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "generation_config.json",
    "chat_template.jinja",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "1_Pooling/config.json",
];

pub struct Fetching<'a> {
    pub dir: &'a Path,
    /// The model's own, within `dir`.
    pub folder: &'a Path,
    pub choice: &'a Choice,
    pub progress: Progress,
}

impl Fetching<'_> {
    pub fn run(&self) -> Result<()> {
        match &self.choice.source {
            Source::Path(path) => self.prepare_own(path),
            Source::Hub { repository, revision } => {
                // Mending a damaged file does not move it to a newer revision.
                let revision =
                    revision.clone().or_else(|| fs::read_to_string(self.revision_file()).ok());
                let threads = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
                threads.block_on(async {
                    self.download(&self.open(repository, revision.as_deref()).await?).await
                })
            }
        }
    }

    /// A mirror may hold only the latest revision. For a default, that will do if it has the same weights.
    async fn open(&self, name: &str, revision: Option<&str>) -> Result<Repository> {
        let is_default = *self.choice == Choice::default_for(self.choice.role);
        let absence = match Repository::open(self.dir, name, revision).await {
            Err(absence) if is_default && absence.is::<NotThere>() => absence,
            opened => return opened,
        };
        let (latest, mut hashes) = (Repository::open(self.dir, name, None).await?, Vec::new());
        for name in latest.files.iter().filter(|it| is_weights(it)) {
            hashes.push(latest.describe(name).await?.hash);
        }
        if hashes == Offer::of(self.choice.role).weights { Ok(latest) } else { Err(absence) }
    }

    fn revision_file(&self) -> PathBuf {
        self.folder.join("revision")
    }

    fn is_chat(&self) -> bool {
        self.choice.role == Role::Chat
    }

    fn prepare_own(&self, path: &Path) -> Result<()> {
        ensure!(path.exists(), "there is no such file or folder");
        if path.is_file() {
            ensure!(self.is_chat(), "name the folder that holds config.json and model.safetensors");
            chat::check(path)?;
            return self.record(path, &[path.to_owned()]);
        }
        self.check_config(path)?;
        let weights = files_of_weights(path)?;
        let size = weights.iter().map(|it| Ok(fs::metadata(it)?.len())).sum::<Result<u64>>()?;
        self.check_room(0, size, self.is_chat())?;
        let small = SMALL_FILES.iter().map(|name| path.join(name)).filter(|it| it.exists());
        let mut files = Vec::from_iter(small.chain(weights));
        let model = self.model_of(path)?;
        files.extend(self.is_chat().then(|| model.clone()));
        self.record(&model, &files)
    }

    async fn download(&self, repository: &Repository) -> Result<()> {
        let (snapshot, names) = (repository.snapshot(), &repository.files);
        let ledger = &Ledger::of(self.dir, self.folder);
        let mut wanted =
            Vec::from_iter(names.iter().map(String::as_str).filter(|it| is_weights(it)));
        let gguf = wanted.is_empty().then(|| self.gguf_among(names)).transpose()?;
        match gguf {
            Some(name) => wanted.push(name),
            None => {
                // So that a model which cannot be run costs no more than this.
                repository
                    .fetch(&repository.describe("config.json").await?, ledger, self.progress)
                    .await?;
                self.check_config(&snapshot)?;
                wanted.splice(
                    ..0,
                    SMALL_FILES.into_iter().filter(|small| names.iter().any(|it| it == small)),
                );
            }
        }
        let mut files: Vec<Remote> = Vec::new();
        for name in wanted {
            files.push(repository.describe(name).await?);
        }
        let total =
            |bytes: &dyn Fn(&Remote) -> u64| files.iter().map(bytes).fold(0, u64::saturating_add);
        let is_quantised = self.is_chat() && gguf.is_none();
        self.check_room(
            total(&|it| repository.bytes_to_fetch(it)),
            total(&|it| it.size),
            is_quantised,
        )?;
        for file in &files {
            repository.fetch(file, ledger, self.progress).await?;
        }
        let model = match gguf.map(|name| snapshot.join(name)) {
            Some(file) => chat::check(&file).map(|()| file)?,
            None => self.model_of(&snapshot)?,
        };
        let all = Vec::from_iter(files.iter().map(|it| snapshot.join(&it.name)));
        fs::write(
            self.revision_file(),
            snapshot.file_name().unwrap_or_default().as_encoded_bytes(),
        )?;
        self.record(&model, if is_quantised { std::slice::from_ref(&model) } else { &all })?;
        let spent = files.iter().filter(|it| is_quantised && is_weights(&it.name));
        let spent = Vec::from_iter(spent.flat_map(|it| repository.paths(it)));
        ledger.delete(|path| spent.iter().any(|it| it == path))?;
        Ok(())
    }

    fn gguf_among<'n>(&self, names: &'n [String]) -> Result<&'n str> {
        let all = Vec::from_iter(names.iter().filter(|it| self.is_chat() && it.ends_with(".gguf")));
        match (&all[..], all.iter().find(|it| it.to_uppercase().ends_with("Q4_K_M.GGUF"))) {
            (_, Some(name)) | ([name], _) => Ok(name),
            ([], _) => bail!("the repository has no model.safetensors"),
            _ => bail!("none of its GGUF files is Q4_K_M; download one, and name that file"),
        }
    }

    fn check_config(&self, folder: &Path) -> Result<()> {
        let config: serde_json::Value = read_json(folder, "config.json")?;
        check_family(self.choice.role, config["model_type"].as_str().unwrap_or("unknown"))?;
        if self.is_chat() {
            quantise::Config::read(folder)?;
        }
        Ok(())
    }

    fn check_room(&self, to_fetch: u64, size: u64, is_quantised: bool) -> Result<()> {
        // From 16 bits a weight to 5, with the cached prefix besides.
        let quantised = if is_quantised { size / 3 } else { 0 };
        check_disk(self.folder, to_fetch.saturating_add(quantised))?;
        check_memory(self.choice.role, if is_quantised { quantised } else { size })
    }

    /// What is loaded, for a folder of safetensors.
    fn model_of(&self, folder: &Path) -> Result<PathBuf> {
        if !self.is_chat() {
            return Weights::open(folder).map(|_| folder.to_owned());
        }
        let meter =
            self.progress.begin(format!("Quantising {}, which is done once", self.choice.source));
        let path = self.folder.join("model.gguf");
        let file = File::create(&path)?;
        quantise::quantise(folder, &file, |share| meter.show(share))?;
        file.sync_all()?;
        chat::check(&path).map(|()| path)
    }

    fn record(&self, model: &Path, files: &[PathBuf]) -> Result<()> {
        // It was worked out with other weights.
        let _absent = fs::remove_file(self.folder.join(chat::PREFIX_FILE));
        Entry::new(self.dir, model, files)?
            .write(self.folder)
            .context("its record cannot be written")
    }
}
