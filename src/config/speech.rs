//! The keys of `[model]` that give the companion a voice.

use super::{BadValue, ModelSettings};

/// OpenAI needs a voice to be named, and most other servers know this one of its names.
const USUAL_VOICE: &str = "alloy";

impl ModelSettings {
    /// The settings for a client of the speech server, if speech is on.
    pub fn for_speech(&self) -> Option<Self> {
        let mut settings = self.speech.is_some().then(|| self.clone())?;
        if self.speech_url.is_some() {
            settings.base_url.clone_from(&self.speech_url);
            settings.api_key.clone_from(&self.speech_key);
        }
        Some(settings)
    }

    pub fn voice(&self) -> &str {
        self.voice.as_deref().unwrap_or(USUAL_VOICE)
    }

    pub(super) fn validate_speech(&self) -> Result<(), BadValue> {
        for (key, name) in [("speech", &self.speech), ("voice", &self.voice)] {
            let is_named = name.as_ref().is_none_or(|it| !it.trim().is_empty());
            BadValue::unless(is_named, key, "it must not be empty")?;
        }
        let is_served = self.for_speech().is_none_or(|settings| settings.is_configured());
        BadValue::unless(is_served, "speech", "it needs base_url, api_key or speech_url")?;
        for (key, is_set) in
            [("voice", self.voice.is_some()), ("speech_url", self.speech_url.is_some())]
        {
            BadValue::unless(
                !is_set || self.speech.is_some(),
                key,
                "name the model too, as speech",
            )?;
        }
        let is_used = self.speech_key.is_none() || self.speech_url.is_some();
        BadValue::unless(is_used, "speech_key", "it is only for speech_url")?;
        let is_plain = |key: &str| key.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ');
        let is_plain = self.speech_key.as_ref().is_none_or(|key| is_plain(key.expose()));
        BadValue::unless(is_plain, "speech_key", "a key is one line of plain text")
    }

    /// For a character's own settings: a key goes only to the server that it was written for.
    pub(super) fn keep_speech_key_apart(&mut self, own: &Self, main: &Self) {
        if self.speech_url != main.speech_url || own.speech_key.is_some() {
            self.speech_key.clone_from(&own.speech_key);
            self.speech_key_file.clone_from(&own.speech_key_file);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SERVER: &str = "base_url = 'http://127.0.0.1:1'\napi_key = 'main'\n";
    const OWN_SERVER: &str = "speech = 'tts'\nspeech_url = 'http://127.0.0.1:2'\n";

    fn settings(toml: &str) -> ModelSettings {
        toml::from_str(toml).unwrap()
    }

    #[test]
    fn a_key_goes_only_to_its_own_server() {
        let key = |toml: &str| {
            let key = settings(&format!("{SERVER}{toml}")).for_speech().unwrap().api_key;
            key.map(|it| it.expose().to_owned())
        };
        assert_eq!(key("speech = 'tts'").as_deref(), Some("main"));
        assert_eq!(key(OWN_SERVER), None);
        assert_eq!(key(&format!("{OWN_SERVER}speech_key = 'own'")).as_deref(), Some("own"));
    }

    #[test]
    fn a_setting_that_could_do_nothing_is_named() {
        for (toml, key) in [
            ("speech = 'tts'".to_owned(), "speech"),
            (format!("{SERVER}speech = ' '"), "speech"),
            (format!("{SERVER}voice = 'nova'"), "voice"),
            (format!("{SERVER}speech_url = 'http://127.0.0.1:2'"), "speech_url"),
            (format!("{SERVER}speech = 'tts'\nspeech_key = 'k'"), "speech_key"),
            (format!("{OWN_SERVER}speech_key = \"a\\nb\""), "speech_key"),
        ] {
            assert_eq!(settings(&toml).validate_speech().unwrap_err().key, key, "{toml}");
        }
        assert!(settings(OWN_SERVER).validate_speech().is_ok());
    }
}
