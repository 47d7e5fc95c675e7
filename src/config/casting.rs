//! A [`Config`] for each character, and the faults that show only with all of them together.

use std::sync::Arc;

use super::{
    Access, BadValue, Cast, Character, Config, ConfigError, Phrases, Settings, SharedWords,
    character,
};
use crate::chat::PersonaId;

impl Config {
    /// The default character's.
    pub fn new(settings: Settings) -> Result<Self, ConfigError> {
        Ok(Self::all(settings)?.swap_remove(0))
    }

    /// One for each character. The default one is always there, and comes first.
    pub fn all(settings: Settings) -> Result<Vec<Self>, ConfigError> {
        let (words, notations) = SharedWords::load(&settings)?;
        let phrases = Phrases::load(settings.words_dir.as_deref(), &settings.persona.name)?;
        let (words, mut configs, mut characters) = (Arc::new(words), Vec::new(), Vec::new());
        for (me, mut own) in settings.of_each() {
            let (playbook, card) = character::load(&mut own, &notations)?;
            let is_own_bot = settings.personas.0.get(&me).is_some_and(|it| it.is_own_bot());
            let host = if is_own_bot { me.clone() } else { PersonaId::default() };
            characters.push(Character { id: me.clone(), name: own.persona.name.clone(), host });
            configs.push(Self {
                phrases: phrases.named(&own.persona.name),
                settings: own,
                playbook: Arc::new(playbook),
                card: card.map(Arc::new),
                cast: Cast { me, characters: Vec::new() },
                words: words.clone(),
            });
        }
        configs.iter_mut().for_each(|it| it.cast.characters.clone_from(&characters));
        Ok(configs)
    }

    /// The same character alone, for one visitor, and with nothing that reaches beyond a model or a link.
    pub fn for_sandbox(&self) -> Self {
        let mut settings = self.settings.clone();
        settings.answer_at_once();
        (settings.access, settings.tools) = (Access::open(), settings.tools.without_servers());
        (settings.model.embeddings, settings.local.embeddings, settings.local.reranker) =
            Default::default();
        Self {
            phrases: self.phrases.named(&settings.persona.name),
            playbook: self.playbook.clone(),
            card: self.card.clone(),
            cast: Cast::alone(&settings.persona.name),
            words: self.words.clone(),
            settings,
        }
    }

    /// What the operator calls it: its key, or the default one's name.
    pub fn key_or_name(&self) -> &str {
        if self.is_default() { &self.settings.persona.name } else { &self.cast.me.0 }
    }

    pub fn is_default(&self) -> bool {
        self.cast.me == PersonaId::default()
    }

    /// Whether it hears the platforms itself.
    pub fn is_host(&self) -> bool {
        self.cast.me == *self.cast.host()
    }

    /// The character that the operator means, by key or else by name. The error lists them all.
    pub fn character(&self, meant: &str) -> Result<&Character, String> {
        let all = &self.cast.characters;
        let by_key = all.iter().skip(1).find(|it| is_same(&it.id.0, meant));
        by_key.or_else(|| all.iter().find(|it| is_same(&it.name, meant))).ok_or_else(|| {
            let known = all.iter().map(|it| if it.id.0.is_empty() { &it.name } else { &it.id.0 });
            let known = Vec::from_iter(known.map(|it| format!("`{it}`"))).join(", ");
            format!("`{meant}` is an unknown persona; use one of {known}")
        })
    }

    /// This needs the names, which cards may give.
    pub(super) fn validate_cast(&self) -> Result<(), BadValue> {
        let all = &self.cast.characters;
        for (place, one) in all.iter().enumerate() {
            for earlier in &all[..place] {
                one.differs_from(earlier).map_err(|bad| bad.within(&table_of(&one.id)))?;
            }
        }
        self.settings.groups.personas().try_for_each(|(group, meant)| {
            let table = group.map_or("groups".to_owned(), |it| format!("groups.\"{it}\""));
            let bad = |problem| {
                BadValue::new("persona", format!("{problem}, or add it under [personas]"))
            };
            self.character(&meant.0).map(drop).map_err(|problem| bad(problem).within(&table))
        })
    }
}

impl Character {
    fn differs_from(&self, other: &Self) -> Result<(), BadValue> {
        let shares_a_token = self.host == other.host;
        let clashes = [
            (&self.name, &other.name, shares_a_token),
            (&self.name, &other.id.0, shares_a_token),
            (&self.id.0, &other.name, shares_a_token || other.id == PersonaId::default()),
        ];
        let clash =
            clashes.into_iter().find(|&(own, theirs, matters)| matters && is_same(own, theirs));
        clash.map_or(Ok(()), |(name, ..)| {
            let other = table_of(&other.id);
            let problem = format!(
                "[{other}] has the same name, `{name}`, so nobody could choose between them; rename one"
            );
            Err(BadValue::new("name", problem))
        })
    }
}

impl Settings {
    /// The settings as each character has them, the default one's first.
    fn of_each(&self) -> impl Iterator<Item = (PersonaId, Self)> {
        let others = self.personas.0.iter().map(|(id, table)| (id.clone(), table.over(id, self)));
        [(PersonaId::default(), self.clone())].into_iter().chain(others)
    }

    pub(super) fn validate_personas(&self) -> Result<(), BadValue> {
        for (id, table) in &self.personas.0 {
            let own = table_of(id);
            table.validate().map_err(|bad| bad.within(&own))?;
            table.over(id, self).validate().map_err(|bad| match bad.key.split_once('.') {
                Some(("persona", key)) => BadValue::new(key, bad.problem).within(&own),
                Some(("model", _)) => bad.within(&own),
                _ => BadValue::new(bad.key, format!("for [{own}], {}", bad.problem)),
            })?;
        }
        self.validate_tokens()
    }

    fn validate_tokens(&self) -> Result<(), BadValue> {
        let main = (PersonaId::default(), [Some(&self.discord), Some(&self.telegram)]);
        let own = self.personas.0.iter().map(|(id, table)| {
            (id.clone(), [table.extra.discord.as_ref(), table.extra.telegram.as_ref()])
        });
        let mut taken: Vec<(&str, &str, String)> = Vec::new();
        for (id, platforms) in [main].into_iter().chain(own) {
            for (name, platform) in ["discord", "telegram"].into_iter().zip(platforms) {
                let Some((platform, token)) =
                    platform.and_then(|it| Some((it, it.token.as_ref()?)))
                else {
                    continue;
                };
                // Discord's adapter takes it with or without this word.
                let token = token.expose().trim_start_matches("Bot ");
                if let Some((.., other)) = taken.iter().find(|it| (it.0, it.1) == (name, token)) {
                    let key = if platform.token_file.is_some() { "token_file" } else { "token" };
                    let problem = format!(
                        "[{other}] has the same token, and one token is one bot; give each its own, or to share the default persona's, leave this table out"
                    );
                    return Err(BadValue::new(key, problem).within(name).within(&table_of(&id)));
                }
                taken.push((name, token, table_of(&id)));
            }
        }
        Ok(())
    }
}

fn table_of(id: &PersonaId) -> String {
    if *id == PersonaId::default() { "persona".to_owned() } else { format!("personas.{id}") }
}

fn is_same(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}
