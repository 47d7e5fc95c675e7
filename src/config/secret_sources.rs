//! Where each token and key comes from: the file itself, a file of its own, or a usual variable.

use std::{
    env,
    path::{Path, PathBuf},
};

use super::{
    Address, BadValue, ModelSettings, PlatformSettings, Secret, Settings, error::read_text,
    personas::OwnTables,
};

pub struct SecretSetting<'a> {
    secret: &'a mut Option<Secret>,
    pub file: &'a mut Option<PathBuf>,
    /// The key that names the file.
    key: String,
    usual_variable: Option<&'static str>,
}

impl<'a> SecretSetting<'a> {
    fn new(
        (secret, file): (&'a mut Option<Secret>, &'a mut Option<PathBuf>),
        key: &str,
        usual_variable: Option<&'static str>,
    ) -> Self {
        Self { secret, file, key: key.to_owned(), usual_variable }
    }
}

pub fn secrets(settings: &mut Settings) -> Vec<SecretSetting<'_>> {
    let Settings { access, discord, telegram, model, web, graph, tools, personas, .. } = settings;
    let mut all = secrets_of(Some(discord), Some(telegram), Some(model));
    all.push(SecretSetting::new((&mut web.token, &mut web.token_file), "web.token_file", None));
    let code = (&mut access.owner_code, &mut access.owner_code_file);
    all.push(SecretSetting::new(code, "access.owner_code_file", None));
    for (name, own) in &mut web.tokens {
        let key = format!("web.tokens.{name}.token_file");
        all.push(SecretSetting::new((&mut own.token, &mut own.token_file), &key, None));
    }
    let password = (&mut graph.password, &mut graph.password_file);
    all.push(SecretSetting::new(password, "graph.password_file", None));
    for (name, server) in &mut tools.mcp {
        let key = format!("tools.mcp.{name}.token_file");
        all.push(SecretSetting::new((&mut server.token, &mut server.token_file), &key, None));
    }
    for (id, table) in &mut personas.0 {
        let OwnTables { discord, telegram, model } = &mut table.extra;
        let model = model.as_mut().map(|it| &mut it.value);
        // The usual variables belong to the default one.
        all.extend(secrets_of(discord.as_mut(), telegram.as_mut(), model).into_iter().map(|it| {
            SecretSetting { key: format!("personas.{id}.{}", it.key), usual_variable: None, ..it }
        }));
    }
    all
}

/// Those that any character can have.
fn secrets_of<'a>(
    discord: Option<&'a mut PlatformSettings>,
    telegram: Option<&'a mut PlatformSettings>,
    model: Option<&'a mut ModelSettings>,
) -> Vec<SecretSetting<'a>> {
    let mut all = Vec::new();
    for (platform, key, variable) in [
        (discord, "discord.token_file", "DISCORD_TOKEN"),
        (telegram, "telegram.token_file", "TELEGRAM_TOKEN"),
    ] {
        let token = platform.map(|it| (&mut it.token, &mut it.token_file));
        all.extend(token.map(|token| SecretSetting::new(token, key, Some(variable))));
    }
    if let Some(model) = model {
        let key = (&mut model.api_key, &mut model.api_key_file);
        all.push(SecretSetting::new(key, "model.api_key_file", Some("OPENAI_API_KEY")));
        let key = (&mut model.speech_key, &mut model.speech_key_file);
        all.push(SecretSetting::new(key, "model.speech_key_file", None));
        let key = (&mut model.embeddings_key, &mut model.embeddings_key_file);
        all.push(SecretSetting::new(key, "model.embeddings_key_file", None));
        let key = (&mut model.helper_key, &mut model.helper_key_file);
        all.push(SecretSetting::new(key, "model.helper_key_file", None));
        for (index, fallback) in model.fallbacks.iter_mut().enumerate() {
            let key = (&mut fallback.api_key, &mut fallback.api_key_file);
            all.push(SecretSetting::new(
                key,
                &format!("model.fallbacks[{index}].api_key_file"),
                None,
            ));
        }
    }
    all
}

/// Each from wherever it is kept.
pub fn fetch_secrets(settings: &mut Settings) -> Result<(), BadValue> {
    for SecretSetting { secret, file, key, usual_variable } in secrets(settings) {
        secret.take_if(|secret| secret.expose().is_empty());
        *secret = match (secret.take(), file) {
            (Some(_), Some(_)) => {
                return Err(BadValue::new(key, "the secret is also set directly; keep one"));
            }
            (None, Some(file)) => Some(read_secret(file, &key)?),
            (written, None) => written.or_else(|| variable(usual_variable?).map(Secret::from)),
        };
    }
    for (name, server) in &mut settings.tools.mcp {
        for (variable, file) in &server.env_files {
            let key = format!("tools.mcp.{name}.env_files.{variable}");
            if server.env.insert(variable.clone(), read_secret(file, &key)?).is_some() {
                return Err(BadValue::new(key, "the variable is also set in env; keep one"));
            }
        }
    }
    let model = &mut settings.model;
    if let (None, Some(url)) = (&model.base_url, variable("OPENAI_BASE_URL")) {
        let bad =
            |problem| BadValue::new("model.base_url", format!("OPENAI_BASE_URL is {problem}"));
        model.base_url = Some(Address::try_from(url).map_err(bad)?);
    }
    Ok(())
}

pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

fn read_secret(path: &Path, key: &str) -> Result<Secret, BadValue> {
    let secret = Secret::from(read_text(path).map_err(|e| BadValue::new(key, e.to_string()))?);
    if secret.expose().is_empty() {
        return Err(BadValue::new(key, format!("{} is empty", path.display())));
    }
    Ok(secret)
}
