//! The index of one scope's episodes, and how it follows the store.

use std::{collections::HashMap, ops::Range};

use chrono::Duration;

use super::{News, Terms, postings::Postings, ranking};
use crate::{
    chat::Time,
    config::Config,
    memory::{EmbeddingTable, Episode, EpisodeId, Scope, Vector},
    store::{Result, Store},
};

/// After a silence of this length, a turn is no neighbour of the one before it.
const BREAK: Duration = Duration::hours(6);
/// A turn has at most this many neighbours on either side.
const REACH: u8 = 2;
const LONGEST_LABEL: usize = 24;
/// A name, its terms, and its place in the table.
const SPEAKER_BYTES: usize = 200;

#[derive(Default)]
pub struct EpisodeIndex {
    pub postings: Postings,
    pub embeddings: EmbeddingTable,
    /// In the order of their ids, which is that of time.
    pub entries: Vec<Entry>,
    /// One for each entry.
    pub turns: Vec<Turn>,
    /// Each document's place in `entries`. An episode that changes leaves its old one without.
    pub places: Vec<Option<u32>>,
    /// What a query calls each speaker.
    pub first_names: Vec<Terms>,
    speakers: HashMap<String, u32>,
}

pub struct Entry {
    pub id: EpisodeId,
    pub at: Time,
    /// A row of `embeddings`.
    pub embedding: Option<u32>,
    document: u32,
}

/// What every search reads of every entry. It is kept apart, and small, to fit the processor's cache.
pub struct Turn {
    /// A place in `first_names`.
    pub speaker: u32,
    /// How much it is likely to tell, whatever is asked.
    pub substance: f32,
    pub asks: bool,
    pub tells_when: bool,
    neighbours_before: u8,
    neighbours_after: u8,
}

impl EpisodeIndex {
    pub fn build(store: &Store, config: &Config, scope: Scope) -> Result<Self> {
        let mut index = Self::default();
        for episode in store.scan(scope) {
            index.add(config, &episode?);
        }
        if config.settings.embedder_name().is_some() {
            for vector in store.scan(scope) {
                index.attach(config, vector?);
            }
        }
        index.arrange();
        Ok(index)
    }

    pub fn catch_up(
        &mut self,
        store: &Store,
        config: &Config,
        scope: Scope,
        news: &[News],
    ) -> Result<()> {
        for &news in news {
            match news {
                News::Episode(id) => {
                    store.get((scope, id))?.iter().for_each(|it| self.add(config, it))
                }
                News::Vector(id) => {
                    store.get((scope, id))?.into_iter().for_each(|it| self.attach(config, it))
                }
                News::Facts | News::Erased => {}
            }
        }
        if self.places.len() < self.postings.documents() {
            self.arrange();
        }
        Ok(())
    }

    pub fn place(&self, id: EpisodeId) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&id, |entry| entry.id)
    }

    /// The place itself, and its neighbours.
    #[inline(always)]
    pub fn around(&self, place: usize) -> Range<usize> {
        let turn = &self.turns[place];
        place - usize::from(turn.neighbours_before)..place + usize::from(turn.neighbours_after) + 1
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.postings.bytes()
            + self.entries.capacity() * size_of::<Entry>()
            + self.turns.capacity() * size_of::<Turn>()
            + self.places.capacity() * size_of::<Option<u32>>()
            + self.speakers.len() * SPEAKER_BYTES
            + self.embeddings.bytes()
    }

    fn add(&mut self, config: &Config, episode: &Episode) {
        if episode.withheld {
            return;
        }
        let (words, text) = (&config.search_words, &episode.text);
        let title = episode.brought.as_ref().map_or("", |brought| &brought.name);
        let pictured = episode.photo_line().unwrap_or_default();
        let terms = Terms::of(words, &format!("{title}\n{text}\n{pictured}"));
        let turn = Turn {
            speaker: self.speaker_of(config, episode),
            substance: ranking::substance(text, &terms),
            asks: text.contains(['?', '？']),
            tells_when: words.tells_when(text),
            neighbours_before: 0,
            neighbours_after: 0,
        };
        let document = self.postings.add(terms);
        let entry = Entry { id: episode.id, at: episode.at, embedding: None, document };
        match self.place(episode.id) {
            Ok(place) => (self.entries[place], self.turns[place]) = (entry, turn),
            Err(place) => {
                self.entries.insert(place, entry);
                self.turns.insert(place, turn);
            }
        }
    }

    fn speaker_of(&mut self, config: &Config, episode: &Episode) -> u32 {
        let name = match episode.speaker.name().unwrap_or(&config.settings.persona.name) {
            "" => label(&episode.text).unwrap_or_default(),
            name => name,
        };
        *self.speakers.entry(name.to_owned()).or_insert_with(|| {
            let first_name = name.split_whitespace().next().unwrap_or_default();
            self.first_names.push(Terms::of(&config.search_words, first_name));
            self.first_names.len() as u32 - 1
        })
    }

    fn attach(&mut self, config: &Config, vector: Vector) {
        if let Ok(place) = self.place(vector.episode)
            && config.settings.embedder_name().as_ref() == Some(&vector.model)
        {
            self.entries[place].embedding = Some(self.embeddings.push(&vector.embedding));
        }
    }

    /// An episode may have arrived anywhere in the past, so places and neighbours are counted afresh.
    fn arrange(&mut self) {
        self.places = vec![None; self.postings.documents()];
        for (place, entry) in (0..).zip(&self.entries) {
            self.places[entry.document as usize] = Some(place);
        }
        let sittings = self.entries.chunk_by(|earlier, later| later.at - earlier.at < BREAK);
        let sides = sittings.flat_map(|sitting| (0..sitting.len()).zip((0..sitting.len()).rev()));
        let within_reach = |turns: usize| turns.min(REACH.into()) as u8;
        for (turn, (before, after)) in self.turns.iter_mut().zip(sides) {
            turn.neighbours_before = within_reach(before);
            turn.neighbours_after = within_reach(after);
        }
    }
}

/// The speaker of a transcript's line, such as "Ana: hello".
fn label(text: &str) -> Option<&str> {
    let (label, _) = text.split_once([':', '：'])?;
    (label.len() <= LONGEST_LABEL && label.split_whitespace().count() <= 2).then_some(label)
}
