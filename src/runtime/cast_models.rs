//! Each character's models and tools, with as few clients and processes as serve them all.

use std::collections::BTreeMap;

use crate::{
    chat::PersonaId,
    config::{Config, ConfigError, Settings},
    model::{Announced, Models},
    tools::Tools,
};

/// All that answers one character's calls.
#[derive(Clone, Default, derive_more::Deref)]
pub struct Services {
    #[deref]
    pub models: Models,
    pub tools: Tools,
}

#[derive(Clone)]
pub struct CastModels(pub(super) BTreeMap<PersonaId, Services>);

impl CastModels {
    /// It starts no process, and fetches nothing.
    pub fn new<'a>(configs: impl IntoIterator<Item = &'a Config>) -> Result<Self, ConfigError> {
        let configs = Vec::from_iter(configs);
        // A built-in model is loaded once for each size of window, so all get the widest.
        let widest = configs.iter().map(|it| it.settings.model.context_tokens()).max();
        let (mut made, mut each) = (Vec::<(Settings, Models)>::new(), BTreeMap::new());
        let announced = Announced::default();
        let tools = configs.first().map(|it| Tools::new(&it.settings.tools)).unwrap_or_default();
        for config in configs {
            let mut settings = config.settings.clone();
            settings.model.context_tokens = widest;
            let is_alike =
                |other: &Settings| other.model == settings.model && other.local == settings.local;
            let models = match made.iter().find(|(other, _)| is_alike(other)) {
                Some((_, models)) => models.clone(),
                None => Models::beside(&settings, &announced)?,
            };
            each.insert(
                config.cast.me.clone(),
                Services { models: models.clone(), tools: tools.clone() },
            );
            made.push((settings, models));
        }
        Ok(Self(each))
    }

    pub fn of(&self, who: &PersonaId) -> Services {
        self.0.get(who).cloned().unwrap_or_default()
    }
}
