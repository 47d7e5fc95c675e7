//! What the local rules read in a text, by the built-in word files.

#![allow(clippy::unwrap_used)]

mod cues;
mod news;
mod recognition;
mod spelling;
mod time;

use std::sync::LazyLock;

use betimes::{config::Config, language::Analysis};

static CONFIG: LazyLock<Config> = LazyLock::new(|| Config::new(<_>::default()).unwrap());

fn analysis(text: &str) -> Analysis<'_> {
    Analysis::of(&*CONFIG, text)
}
