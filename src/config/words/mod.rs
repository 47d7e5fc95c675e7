//! Loads the word files that `language` reads text by.

#[cfg(test)]
mod cue_tests;
#[cfg(test)]
mod time_tests;

use std::path::Path;

use super::{
    ConfigError,
    word_files::{ByLanguage, WordFile},
};
use crate::{
    chat::Language,
    language::{
        Cue, CueFile, GuardFile, Guards, LanguageWords, NewsFile, NewsWords, Notation, Rules,
        SearchWords, TimeWords, Tokenizer,
    },
};

/// Patterns in any file may name the classes of their language's `cues.toml`.
pub type Notations = ByLanguage<Notation>;

/// Besides its own rules, `cues.toml` gives what every other list is compiled with.
pub fn cues(words_dir: Option<&Path>) -> Result<(Tokenizer, Notations, Rules<Cue>), ConfigError> {
    let source = WordFile::new("cues.toml", words_dir);
    let (mut tokenizer, mut rules) = (Tokenizer::default(), Vec::new());
    let files = source.load(|_, it: CueFile| tokenizer.add_variants(&it.variants).map(|()| it))?;
    let notations = source.each(files, |_, file| file.compile(&tokenizer, &mut rules))?;
    WordFile::new("guards.toml", words_dir)
        .load(|_, file: GuardFile| file.questions(&tokenizer).map(|rule| rules.push(rule)))?;
    Ok((tokenizer, notations, Rules::new(rules)))
}

pub fn news(words_dir: Option<&Path>, notations: &Notations) -> Result<NewsWords, ConfigError> {
    let rules = WordFile::new("news.toml", words_dir)
        .load(|language, file: NewsFile| file.compile(&notations[&language]))?;
    Ok(NewsWords::new(rules.into_values().flatten().collect()))
}

pub fn time(words_dir: Option<&Path>, tokenizer: &Tokenizer) -> Result<TimeWords, ConfigError> {
    let mut files = Vec::new();
    let lists = ["time.toml", "statements.toml", "requests.toml"]
        .map(|name| WordFile::new(name, words_dir));
    for source in lists.into_iter().chain([WordFile::open("zones.toml", words_dir)]) {
        let (name, each) = (source.name, source.read_all()?.into_iter());
        files.extend(each.map(|(language, tables)| (format!("{language}/{name}"), tables)));
    }
    TimeWords::new(tokenizer, files).map_err(|(file, problem)| ConfigError::new(file, problem))
}

pub fn guards(words_dir: Option<&Path>, tokenizer: &Tokenizer) -> Result<Guards, ConfigError> {
    let (source, mut rules) = (WordFile::new("guards.toml", words_dir), Vec::new());
    let files = source.load(|_, it: GuardFile| it.compile(tokenizer, &mut rules).map(|()| it))?;
    Ok(Guards::new(tokenizer, &Vec::from_iter(files.into_values()), rules))
}

pub fn languages(
    words_dir: Option<&Path>,
    offered: &[Language],
) -> Result<LanguageWords, ConfigError> {
    let source = WordFile::new("language.toml", words_dir);
    let files = offered.iter().map(|&language| Ok((language, source.read(language)?)));
    files.collect::<Result<Vec<_>, _>>().map(LanguageWords::new)
}

pub fn search(words_dir: Option<&Path>) -> Result<SearchWords, ConfigError> {
    let mut words = SearchWords::default();
    WordFile::new("search.toml", words_dir).load(|_, mut file: toml::Table| {
        // A pattern that is left out must match nothing, and an empty one matches everything.
        for key in ["asks_when", "tells_when"] {
            if let Some(pattern) = file.get_mut(key).filter(|it| it.as_str() == Some("")) {
                *pattern = r"\b\B".into();
            }
        }
        words.add(file.try_into().map_err(|error| error.to_string().trim().replace('\n', " "))?)
    })?;
    Ok(words)
}
