//! The `[personas]` section: further characters, and the settings that each comes to.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess},
};

use super::{
    BadValue, ModelSettings, Persona, PlatformSettings, Settings,
    written::{Extra, Written},
};
use crate::chat::PersonaId;

/// Besides the default one. `/persona` has a button for each.
const MOST: usize = 15;
/// A key is a part of a button's 64 bytes.
const LONGEST_KEY: usize = 24;
const CAPS: [&str; 4] =
    ["daily_spend", "daily_calls", "daily_calls_per_person", "daily_calls_per_group"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Personas(pub(super) BTreeMap<PersonaId, PersonaTable>);

pub(super) type PersonaTable = Written<Persona, OwnTables>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct OwnTables {
    pub discord: Option<PlatformSettings>,
    pub telegram: Option<PlatformSettings>,
    pub model: Option<Written<ModelSettings>>,
}

impl Extra for OwnTables {
    const KEYS: &[&str] = &["discord", "telegram", "model"];

    fn read<'de, A: MapAccess<'de>>(&mut self, key: &str, table: &mut A) -> Result<(), A::Error> {
        match key {
            "discord" => self.discord = Some(table.next_value()?),
            "telegram" => self.telegram = Some(table.next_value()?),
            _ => self.model = Some(table.next_value()?),
        }
        Ok(())
    }
}

impl Personas {
    /// Keeps the characters and their platforms as they are in `running`, and says what differed.
    pub(super) fn keep_the_cast(&mut self, running: &Self) -> Vec<String> {
        let added = self.0.extract_if(.., |id, _| !running.0.contains_key(id));
        let mut changes = Vec::from_iter(added.map(|(id, _)| format!("adding [personas.{id}]")));
        for (id, old) in &running.0 {
            let Some(OwnTables { discord, telegram, .. }) =
                self.0.get_mut(id).map(|it| &mut it.extra)
            else {
                changes.push(format!("removing [personas.{id}]"));
                self.0.insert(id.clone(), old.clone());
                continue;
            };
            for (key, new, old) in [
                ("discord", discord, &old.extra.discord),
                ("telegram", telegram, &old.extra.telegram),
            ] {
                if std::mem::replace(new, old.clone()) != *old {
                    changes.push(format!("the change to [personas.{id}.{key}]"));
                }
            }
        }
        changes
    }
}

impl PersonaTable {
    pub(super) fn is_own_bot(&self) -> bool {
        self.extra.discord.is_some() || self.extra.telegram.is_some()
    }

    /// A fault's key is given from inside the table.
    pub(super) fn validate(&self) -> Result<(), BadValue> {
        let OwnTables { discord, telegram, model } = &self.extra;
        for (key, platform) in [("discord", discord), ("telegram", telegram)] {
            let has_token = platform.as_ref().is_none_or(|it| it.token.is_some());
            let cure = "it needs token or token_file; to share the default persona's token, leave the table out";
            BadValue::unless(has_token, key, cure)?;
        }
        let shared = model.iter().filter(|_| !self.is_own_bot());
        match shared.flat_map(|own| CAPS.into_iter().filter(|cap| own.has(cap))).next() {
            Some(cap) => Err(BadValue::new(
                format!("model.{cap}"),
                "characters that share a token share the caps under [model]; set it there",
            )),
            None => Ok(()),
        }
    }

    /// The settings as this character has them.
    pub(super) fn over(&self, id: &PersonaId, main: &Settings) -> Settings {
        let mut settings = Settings { personas: Personas::default(), ..main.clone() };
        settings.persona = self.persona(id, &main.persona);
        if self.is_own_bot() {
            let own = |own: &Option<PlatformSettings>, main| own.as_ref().map(|it| it.over(main));
            settings.discord = own(&self.extra.discord, &main.discord).unwrap_or_default();
            settings.telegram = own(&self.extra.telegram, &main.telegram).unwrap_or_default();
        }
        if let Some(own) = &self.extra.model {
            settings.model = own.over(&main.model);
        }
        settings
    }

    fn persona(&self, id: &PersonaId, main: &Persona) -> Persona {
        let mut persona = self.value.clone();
        if !self.has("language") {
            persona.language = main.language;
        }
        if !self.has("timezone") {
            persona.timezone = main.timezone;
        }
        // A card gives the name once it is loaded.
        if !self.has("name") && persona.card.is_none() {
            let mut letters = id.0.chars();
            let capital = letters.next().map(|it| it.to_ascii_uppercase());
            persona.name = capital.into_iter().chain(letters).collect();
        }
        persona
    }
}

impl PlatformSettings {
    /// The way to the platform is the same for every token.
    fn over(&self, main: &Self) -> Self {
        let own = self.clone();
        Self {
            api_url: own.api_url.or_else(|| main.api_url.clone()),
            proxy: own.proxy.or_else(|| main.proxy.clone()),
            calls_a_second: own.calls_a_second.or(main.calls_a_second),
            ..own
        }
    }
}

impl Written<ModelSettings> {
    fn over(&self, main: &ModelSettings) -> ModelSettings {
        let own = &self.value;
        macro_rules! either {
            ($($field:ident)*; $($renamed:ident as $key:literal)*) => {
                ModelSettings {
                    $($field: if self.has(stringify!($field)) { own } else { main }.$field.clone(),)*
                    $($renamed: if self.has($key) { own } else { main }.$renamed,)*
                }
            };
        }
        let mut model = either! {
            base_url api_key api_key_file proxy name helper vision transcription embeddings
            embeddings_url embeddings_key embeddings_key_file concurrency context_tokens
            speech voice speech_url speech_key speech_key_file
            max_reply_tokens extra_body daily_calls daily_calls_per_person daily_calls_per_group
            helper_url helper_key helper_key_file fallbacks
            price helper_price embeddings_price daily_spend;
            timeout as "timeout_ms"
        };
        // A key goes only to the server that it was written for.
        let is_elsewhere = model.url() != main.url();
        if is_elsewhere || own.api_key.is_some() {
            (model.api_key, model.api_key_file) = (own.api_key.clone(), own.api_key_file.clone());
        }
        if model.embeddings_url != main.embeddings_url || own.embeddings_key.is_some() {
            model.embeddings_key.clone_from(&own.embeddings_key);
            model.embeddings_key_file.clone_from(&own.embeddings_key_file);
        }
        model.part_servers(own, main);
        model.keep_speech_key_apart(own, main);
        model
    }
}

/// In lower case.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Key(PersonaId);

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        persona_key(&key).map(Self).ok_or_else(|| {
            format!(
                "`{key}` cannot be a character's key, which names its folder; use 1 to {LONGEST_KEY} of a-z, 0-9, - and _, and give any other name as name = \"…\""
            )
        })
    }
}

/// The character that this key stands for, if it is fit to be one.
fn persona_key(key: &str) -> Option<PersonaId> {
    let is_plain = key.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it));
    let fits = is_plain && (1..=LONGEST_KEY).contains(&key.len());
    fits.then(|| PersonaId(key.to_ascii_lowercase()))
}

impl<'de> Deserialize<'de> for Personas {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Self::default())
    }
}

impl<'de> de::Visitor<'de> for Personas {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table for each character, such as [personas.vlad]")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut table: A) -> Result<Self, A::Error> {
        while let Some(Key(id)) = table.next_key()? {
            if self.0.insert(id.clone(), table.next_value()?).is_some() {
                let problem =
                    format!("`{id}` is there twice; letter case does not tell keys apart");
                return Err(de::Error::custom(problem));
            }
        }
        if self.0.len() > MOST {
            let problem = format!("there may be {MOST} characters besides the default one");
            return Err(de::Error::custom(problem));
        }
        Ok(self)
    }
}
