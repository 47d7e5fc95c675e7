//! `[[persona.stickers]]`: the operator's stickers, and what each one fits.

use std::num::NonZeroU64;

use serde::Deserialize;
use serde_with::{DisplayFromStr, PickFirst, serde_as};

use super::{BadValue, Cue};
use crate::chat::{Label, Platform};

const MOST: usize = 200;

#[serde_as]
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sticker {
    /// What the person's message must show for it to fit.
    pub when: Vec<StickerMood>,
    /// Or else one of these words or emoji, in their message or in the reply.
    pub words: Vec<String>,
    /// A `file_id`, which holds for one bot only.
    telegram: Option<String>,
    #[serde_as(as = "Option<PickFirst<(_, DisplayFromStr)>>")]
    discord: Option<NonZeroU64>,
}

#[apply(Label!)]
pub enum StickerMood {
    Greeting,
    Farewell,
    Thanks,
    GoodNews,
    Joy,
    Joke,
    Affection,
    Tiredness,
}

impl StickerMood {
    pub fn cue(self) -> Cue {
        match self {
            Self::Greeting => Cue::Greeting,
            Self::Farewell => Cue::Farewell,
            Self::Thanks => Cue::Thanks,
            Self::GoodNews => Cue::GoodNews,
            Self::Joy => Cue::Joy,
            Self::Joke => Cue::Playfulness,
            Self::Affection => Cue::Warmth,
            Self::Tiredness => Cue::Tiredness,
        }
    }
}

impl Sticker {
    pub fn id_on(&self, platform: Platform) -> Option<String> {
        match platform {
            Platform::Telegram => self.telegram.clone(),
            Platform::Discord => self.discord.map(|id| id.to_string()),
            Platform::Local => None,
        }
    }

    pub(super) fn validate_all(stickers: &[Self]) -> Result<(), BadValue> {
        const KEY: &str = "persona.stickers";
        BadValue::unless(stickers.len() <= MOST, KEY, &format!("there may be {MOST} at most"))?;
        let fault = |(sticker, number): (&Self, usize)| Some((number, sticker.fault()?));
        match stickers.iter().zip(1..).find_map(fault) {
            Some((number, fault)) => Err(BadValue::new(KEY, format!("sticker {number} {fault}"))),
            None => Ok(()),
        }
    }

    fn fault(&self) -> Option<&'static str> {
        let is_in_id = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        let is_id = |id: &String| !id.is_empty() && id.bytes().all(is_in_id);
        if self.telegram.is_none() && self.discord.is_none() {
            Some("needs its id, as `telegram` or `discord`; /sticker shows an owner what it is")
        } else if !self.telegram.iter().all(is_id) {
            Some("has no file_id as `telegram`; /sticker shows an owner what it is")
        } else if self.when.is_empty() && self.words.is_empty() {
            Some("needs `when` or `words`, or it would never fit")
        } else if self.words.iter().any(|word| word.trim().is_empty()) {
            Some("has an empty entry in `words`")
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sticker(toml: &str) -> Sticker {
        toml::from_str(toml).unwrap()
    }

    #[test]
    fn a_discord_id_is_a_number_with_or_without_quotes() {
        for toml in ["discord = 749054660769218631", "discord = '749054660769218631'"] {
            assert_eq!(sticker(toml).id_on(Platform::Discord).unwrap(), "749054660769218631");
        }
        for toml in ["discord = 0", "discord = 'wave'"] {
            assert!(toml::from_str::<Sticker>(toml).is_err(), "{toml}");
        }
    }

    #[test]
    fn one_that_could_never_be_sent_is_named_by_its_place() {
        for (toml, words) in [
            ("when = ['joy']", "needs its id"),
            ("when = ['joy']\ntelegram = 'https://t.me/addstickers/x'", "has no file_id"),
            ("discord = 1", "needs `when` or `words`"),
            ("discord = 1\nwords = ['']", "has an empty entry"),
        ] {
            let both = [sticker("discord = 1\nwords = ['tea']"), sticker(toml)];
            let fault = format!("{:?}", Sticker::validate_all(&both).unwrap_err());
            assert!(fault.contains(&format!("sticker 2 {words}")), "{fault}");
        }
    }
}
