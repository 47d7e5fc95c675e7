//! Finds the file and layers it: the usual variables, then the file, then `BETIMES_*`.

use std::{
    env,
    path::{Path, PathBuf},
};

use toml::de::DeTable;

use super::{
    AgentWords, BadValue, Config, ConfigError, Persona, Settings,
    environment::{variable_for, with_overrides},
    error::{line_of, parse_toml, read_text},
    secret_sources::{SecretSetting, fetch_secrets, secrets, variable},
    settings::user_config_dir,
    word_files::on_offer,
};

pub const FILE_NAME: &str = "config.toml";

/// Where the configuration comes from. Without a file, the defaults and the environment serve.
#[derive(Clone, Debug)]
pub struct Source {
    pub file: Option<PathBuf>,
}

impl Source {
    /// The file that is found from any folder.
    pub fn of_user() -> PathBuf {
        user_config_dir().join(FILE_NAME)
    }

    pub fn find(named: Option<PathBuf>) -> Self {
        let usual = [PathBuf::from(FILE_NAME), Self::of_user()];
        Self { file: named.or_else(|| usual.into_iter().find(|path| path.exists())) }
    }

    /// The default character's.
    pub fn load(&self) -> Result<Config, ConfigError> {
        Ok(self.load_all()?.swap_remove(0))
    }

    /// One for each character. The default one is always there, and comes first.
    pub fn load_all(&self) -> Result<Vec<Config>, ConfigError> {
        let (text, settings) = self.read_whole()?;
        self.cast(&text, settings)
    }

    /// For the characters that are running. Also says which changes must wait for a restart.
    pub fn load_again(
        &self,
        running: &Settings,
    ) -> Result<(Vec<Config>, Vec<String>), ConfigError> {
        let (text, written) = self.read_whole()?;
        let mut settings = written.clone();
        let kept = settings.keep_fixed_keys(running);
        // What the next start would refuse is refused now.
        let configs = self.cast(&text, written)?;
        Ok((if kept.is_empty() { configs } else { Config::all(settings)? }, kept))
    }

    fn read_whole(&self) -> Result<(String, Settings), ConfigError> {
        let (text, mut settings) = self.read()?;
        fetch_secrets(&mut settings)
            .and_then(|()| settings.validate())
            .and_then(|()| settings.validate_personas())
            .map_err(|bad| locate(bad, self.path(), &text))?;
        Ok((text, settings))
    }

    fn cast(&self, text: &str, settings: Settings) -> Result<Vec<Config>, ConfigError> {
        let configs = Config::all(settings)?;
        let main = &configs[0];
        main.validate_cast()
            .and_then(|()| main.settings.web.validate(|meant| main.character(meant).map(drop)))
            .map_err(|bad| locate(bad, self.path(), text))?;
        if main.settings.words_dir.is_some() {
            AgentWords::load(&main.settings)?;
        }
        Ok(configs)
    }

    /// Every file that a load would read.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.file.clone());
        if let Ok((_, mut settings)) = self.read() {
            files.extend(secrets(&mut settings).into_iter().filter_map(|it| it.file.clone()));
            files.extend(settings.tools.mcp.values().flat_map(|it| it.env_files.values().cloned()));
            files.extend(settings.words_dir.iter().flat_map(|folder| word_files(folder)));
            for persona in personas(&mut settings) {
                files.extend(persona.playbook_file().map(Path::to_owned));
                files.extend(persona.card.clone());
            }
        }
        files
    }

    fn path(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new(FILE_NAME))
    }

    /// The file's text, and the settings before any other file is read.
    fn read(&self) -> Result<(String, Settings), ConfigError> {
        let text = self.file.as_deref().map(read_text).transpose()?.unwrap_or_default();
        let path = self.path();
        // The file is first read alone, because only then does an error know its line.
        parse_toml::<Settings>(path, &text)?;
        let mut settings = with_overrides(parse_toml(path, &text)?)?;
        let file = std::path::absolute(path).map_err(|e| ConfigError::new(path.display(), e))?;
        make_paths_absolute(&mut settings, file.parent().unwrap_or(&file));
        Ok((text, settings))
    }
}

impl Settings {
    /// Of a text that is not on disk yet.
    pub fn of_draft(text: &str) -> Result<Self, ConfigError> {
        let path = Path::new(FILE_NAME);
        let mut settings = with_overrides(parse_toml(path, text)?)?;
        fetch_secrets(&mut settings).map_err(|bad| locate(bad, path, text))?;
        Ok(settings)
    }
}

/// Those that are there now.
fn word_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = on_offer(Some(folder)).into_iter().map(|it| folder.join(it.code()).read_dir());
    let files = folders.flatten().flatten().flatten().map(|file| file.path());
    files.filter(|path| path.extension().is_some_and(|it| it == "toml"))
}

fn locate(BadValue { key, problem }: BadValue, path: &Path, text: &str) -> ConfigError {
    let variable = variable_for(&key);
    let place = match offset_of(&key, text) {
        _ if env::var_os(&variable).is_some() => variable,
        Some(offset) => line_of(path, text, offset),
        None => path.display().to_string(),
    };
    ConfigError::new(place, format!("{key}: {problem}"))
}

fn offset_of(dotted: &str, text: &str) -> Option<usize> {
    let plain = |name: &str| name.replace(['"', ' '], "").to_lowercase();
    let root = DeTable::parse(text).ok()?;
    let (mut table, mut offset) = (Some(root.get_ref()), None);
    for (depth, name) in dotted.split('.').enumerate() {
        let (name, index) = name
            .strip_suffix(']')
            .and_then(|it| it.split_once('['))
            .map_or((name, None), |(name, index)| (name, index.parse::<usize>().ok()));
        let mut entries = table.into_iter().flatten();
        let Some((_, value)) = entries.find(|(key, _)| plain(key.get_ref()) == plain(name)) else {
            // What a character's table or a list's leaves out is still a fault of that table.
            return offset.filter(|_| {
                depth > 1 && (dotted.starts_with("personas.") || dotted.contains('['))
            });
        };
        let value = index.and_then(|it| value.get_ref().as_array()?.get(it)).unwrap_or(value);
        (table, offset) = (value.get_ref().as_table(), Some(value.span().start));
    }
    offset
}

fn personas(settings: &mut Settings) -> impl Iterator<Item = &mut Persona> {
    let others = settings.personas.0.values_mut().map(|table| &mut table.value);
    [&mut settings.persona].into_iter().chain(others)
}

fn make_paths_absolute(settings: &mut Settings, folder: &Path) {
    let Settings { data_dir, key_file, words_dir, local, .. } = settings;
    *data_dir = full_path(folder, data_dir);
    local.make_paths_absolute(data_dir, |path| full_path(folder, path));
    *key_file = secret_path(folder, key_file);
    *words_dir = words_dir.as_ref().map(|words| full_path(folder, words));
    for persona in personas(settings) {
        persona.card = persona.card.as_ref().map(|card| full_path(folder, card));
        if let Some(playbook) = persona.playbook_file() {
            persona.playbook = full_path(folder, playbook).display().to_string();
        }
    }
    for server in settings.tools.mcp.values_mut() {
        server.make_paths_absolute(folder, |path| full_path(folder, path));
        server.env_files.values_mut().for_each(|file| *file = secret_path(folder, file));
    }
    for SecretSetting { file, .. } in secrets(settings) {
        *file = file.as_ref().map(|file| secret_path(folder, file));
    }
}

fn full_path(folder: &Path, path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}

/// systemd hands over `secrets/discord` as the credential `secrets_discord`. So one file serves
/// both the service, which cannot read that folder, and root at a shell, who has no credentials.
fn secret_path(folder: &Path, path: &Path) -> PathBuf {
    let name = path.to_string_lossy().replace('/', "_");
    let credential = variable("CREDENTIALS_DIRECTORY").map(|dir| Path::new(&dir).join(name));
    credential.filter(|file| file.exists()).unwrap_or_else(|| full_path(folder, path))
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.file {
            Some(file) => file.display().fmt(f),
            None => {
                f.write_str("the defaults (there is no config.toml; `betimes init` writes one)")
            }
        }
    }
}
