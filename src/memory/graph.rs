//! Putting news into its place in time, and taking it out again.

use std::collections::{BTreeSet, HashMap, HashSet};

use chrono::Duration;

use super::{
    Entity, EntityKind, Episode, EpisodeId, Fact, Oneself, ProfileIndex, RecordId, Relation, Scope,
};
use crate::{
    chat::{PersonId, Time},
    store::{Result, Store},
};

const MENTIONS_KEPT: usize = 30;
const ALIASES_KEPT: usize = 8;

/// What one episode says of two entities.
pub struct Telling {
    pub subject: RecordId,
    pub relation: Relation,
    pub object: RecordId,
    pub sentence: String,
    pub since: Option<Time>,
    pub until: Option<Time>,
}

/// One scope's graph, open for changes.
pub struct Graph<'a> {
    store: &'a mut Store,
    last_id: &'a mut u64,
    scope: Scope,
    now: Time,
    entities: Vec<Entity>,
}

impl<'a> Graph<'a> {
    pub fn open(
        store: &'a mut Store,
        last_id: &'a mut u64,
        scope: Scope,
        now: Time,
    ) -> Result<Self> {
        Ok(Self { entities: store.all(scope)?, store, last_id, scope, now })
    }

    /// The entity that goes by this name or one of these aliases, made if there is none.
    pub fn mention(
        &mut self,
        episode: &Episode,
        name: &str,
        kind: EntityKind,
        aliases: &[String],
    ) -> Result<RecordId> {
        self.mention_in(episode.person, episode.id, name, kind, aliases)
    }

    fn mention_in(
        &mut self,
        person: Option<PersonId>,
        episode: EpisodeId,
        name: &str,
        kind: EntityKind,
        aliases: &[String],
    ) -> Result<RecordId> {
        let names = || std::iter::once(name).chain(aliases.iter().map(String::as_str));
        let known = self.entities.iter().position(|entity| {
            entity.person == person && names().any(|name| goes_by(entity, name))
        });
        let index = known.unwrap_or_else(|| {
            let (id, scope) = (self.next_id(), self.scope);
            let (name, aliases, episodes) = (name.to_owned(), Vec::new(), Vec::new());
            self.entities.push(Entity {
                id,
                scope,
                person,
                name,
                kind,
                aliases,
                episodes,
                origin: None,
            });
            self.entities.len() - 1
        });
        let entity = &mut self.entities[index];
        for name in names() {
            if !goes_by(entity, name) && entity.aliases.len() < ALIASES_KEPT {
                entity.aliases.push(name.to_owned());
            }
        }
        if entity.kind == EntityKind::Thing {
            entity.kind = kind;
        }
        cite(&mut entity.episodes, episode);
        entity.origin = None;
        if let Some(person) = person.filter(|_| self.scope.is_group() && entity.is_its_speaker()) {
            self.store.put(&Oneself { scope: self.scope, person, entity: entity.id })?;
        }
        self.store.put(entity).map(|()| entity.id)
    }

    pub fn learn(&mut self, episode: &Episode, telling: Telling) -> Result<()> {
        let mut line = self.line(telling.subject, telling.relation)?;
        let Telling { subject, relation, object, sentence, since, until } = telling;
        let passing = relation.lasts().map(|span| episode.at + span);
        let told = Fact {
            id: self.next_id(),
            scope: self.scope,
            person: episode.person,
            subject,
            relation,
            object,
            sentence,
            episodes: vec![episode.id],
            valid_at: since,
            invalid_at: None,
            learned_at: self.now,
            end_learned_at: None,
            stated_end: until.or(passing),
            ended_by: None,
            origin: None,
        };
        match told.stated_end.filter(|&end| end <= episode.at) {
            Some(end) => place_past(&mut line, told, episode, end),
            None => self.place(&mut line, told, episode),
        }
        self.chain(line)
    }

    /// Something that holds as it is told.
    fn place(&mut self, line: &mut Vec<Fact>, mut told: Fact, episode: &Episode) {
        let is_rival = |fact: &Fact| told.relation.has_one_value() && fact.object != told.object;
        // Whatever date they give, it began after they last said otherwise.
        let rivals = line.iter().filter(|fact| is_rival(fact) && fact.valid_at.is_some());
        let contradicted =
            rivals.flat_map(|fact| &fact.episodes).filter(|&&earlier| earlier < episode.id).max();
        let earliest = contradicted.map(|it| (it.time() + Duration::seconds(1)).min(episode.at));
        let start = Some(told.valid_at.unwrap_or(episode.at)).max(earliest);

        // A rival that was told again later came back after this.
        let mut returns = Vec::new();
        for fact in line.iter_mut().filter(|fact| is_rival(fact) && fact.holds_at(episode.at)) {
            let later = fact.episodes.extract_if(.., |it| *it > episode.id).collect::<Vec<_>>();
            if let Some(first) = later.first().filter(|_| fact.valid_at.is_some()) {
                let (id, valid_at) = (self.next_id(), Some(first.time()));
                returns.push(Fact { id, valid_at, episodes: later, origin: None, ..fact.clone() });
            } else {
                fact.episodes.extend(later);
            }
        }
        line.extend(returns);

        let interrupted = |fact: &Fact| {
            let between = |other: &&Fact| start < other.valid_at && other.valid_at < fact.valid_at;
            line.iter().filter(between).any(is_rival)
        };
        let same = line.iter().position(|fact| {
            let follows = fact.valid_at > start && told.stated_end.is_none() && !interrupted(fact);
            fact.object == told.object && (fact.holds_at(episode.at) || follows)
        });
        match same.map(|index| &mut line[index]) {
            Some(fact) => {
                cite(&mut fact.episodes, episode.id);
                fact.valid_at = fact.valid_at.map(|from| start.map_or(from, |it| it.min(from)));
                fact.stated_end = fact.stated_end.max(told.stated_end);
            }
            None => {
                told.valid_at = start;
                line.push(told);
            }
        }
    }

    /// Takes in another scope's facts as this person's, as far as they rest on episodes that have a `new_id` here.
    pub fn adopt(
        &mut self,
        person: PersonId,
        entities: &[Entity],
        facts: Vec<Fact>,
        new_id: impl Fn(EpisodeId) -> Option<EpisodeId>,
    ) -> Result<()> {
        let entities: HashMap<_, _> = entities.iter().map(|it| (it.id, it)).collect();
        for fact in facts {
            let episodes = Vec::from_iter(fact.episodes.iter().copied().filter_map(&new_id));
            let ends = entities.get(&fact.subject).zip(entities.get(&fact.object));
            let (Some(&last), Some((subject, object))) = (episodes.last(), ends) else { continue };
            let mut mention = |entity: &Entity| {
                let own_id = [person.to_string()];
                let aliases = if entity.is_its_speaker() { &own_id[..] } else { &entity.aliases };
                self.mention_in(Some(person), last, &entity.name, entity.kind, aliases)
            };
            let (subject, object) = (mention(subject)?, mention(object)?);
            let mut line = self.line(subject, fact.relation)?;
            let is_same =
                |it: &&mut Fact| it.object == object && it.invalid_at.or(fact.invalid_at).is_none();
            match line.iter_mut().find(is_same) {
                Some(known) => episodes.into_iter().for_each(|it| cite(&mut known.episodes, it)),
                None => line.push(Fact {
                    scope: self.scope,
                    person: Some(person),
                    subject,
                    object,
                    episodes,
                    id: self.next_id(),
                    ..fact
                }),
            }
            self.chain(line)?;
        }
        Ok(())
    }

    /// Removes what rests on these episodes alone. What that had ended holds again.
    pub fn forget(&mut self, gone: &HashSet<EpisodeId>) -> Result<()> {
        let (mut facts, mut lines) = (self.store.all::<Fact>(self.scope)?, Vec::new());
        for fact in &mut facts {
            let is_revived = fact.ended_by.take_if(|it| gone.contains(it)).is_some();
            if fact.episodes.extract_if(.., |it| gone.contains(it)).count() > 0 || is_revived {
                self.store.put(fact)?;
                lines.push((fact.subject, fact.relation));
            }
        }
        lines.dedup();
        for (subject, relation) in lines {
            self.chain(self.line(subject, relation)?)?;
        }
        facts.retain(|fact| !fact.episodes.is_empty());
        self.drop_mentions(&facts, |mention| gone.contains(&mention))
    }

    /// What it had ended holds again.
    pub fn remove(&mut self, fact: &Fact) -> Result<()> {
        self.store.remove(fact);
        self.chain(self.line(fact.subject, fact.relation)?)
    }

    /// Something else that they said has made it untrue.
    pub fn end(&mut self, fact: &Fact, by: EpisodeId) -> Result<()> {
        self.restore(&Fact { ended_by: Some(by), ..fact.clone() })
    }

    /// Puts back one that was removed.
    pub fn restore(&mut self, fact: &Fact) -> Result<()> {
        self.store.put(fact)?;
        self.chain(self.line(fact.subject, fact.relation)?)
    }

    /// Removes the facts that ended before `cutoff`, and mentions from before it.
    pub fn prune(&mut self, cutoff: Time) -> Result<()> {
        let mut facts = self.store.all::<Fact>(self.scope)?;
        let ended = facts.extract_if(.., |fact| fact.invalid_at.is_some_and(|end| end < cutoff));
        ended.for_each(|fact| self.store.remove(&fact));
        self.drop_mentions(&facts, |mention| mention.time() < cutoff)
    }

    /// `facts` are those that stay.
    fn drop_mentions(&mut self, facts: &[Fact], is_gone: impl Fn(EpisodeId) -> bool) -> Result<()> {
        let linked: BTreeSet<_> = facts.iter().flat_map(|it| [it.subject, it.object]).collect();
        for entity in &mut self.entities {
            let dropped = entity.episodes.extract_if(.., |it| is_gone(*it)).count();
            if entity.episodes.is_empty() && !linked.contains(&entity.id) {
                self.store.remove(entity);
            } else if dropped > 0 {
                self.store.put(entity)?;
            }
        }
        Ok(())
    }

    /// All that is known of one subject in one relation.
    fn line(&self, subject: RecordId, relation: Relation) -> Result<Vec<Fact>> {
        self.store.all_that((self.scope, subject), |fact: &Fact| fact.relation == relation)
    }

    /// Ends each fact of a line where its successor begins, and stores them.
    fn chain(&mut self, mut line: Vec<Fact>) -> Result<()> {
        self.store.remove_all::<ProfileIndex>(self.scope)?;
        line.extract_if(.., |fact| fact.episodes.is_empty()).for_each(|it| self.store.remove(&it));
        line.sort_by_key(|fact| (fact.valid_at, fact.episodes.first().copied(), fact.id));
        let (mut successor, mut own_successor) = (None, None);
        for mut fact in line.into_iter().rev() {
            // Graphiti has settled which of its facts end each other, and some hold side by side.
            let next = if fact.origin.is_some() { own_successor } else { successor };
            let end = [fact.stated_end, fact.ended_by.map(EpisodeId::time), next]
                .into_iter()
                .flatten()
                .min();
            if fact.invalid_at != end {
                (fact.invalid_at, fact.end_learned_at) = (end, end.map(|_| self.now));
            }
            if fact.relation.has_one_value() {
                successor = fact.valid_at.or(successor);
                own_successor = fact.valid_at.filter(|_| fact.origin.is_none()).or(own_successor);
            }
            self.store.put(&fact)?;
        }
        Ok(())
    }

    fn next_id(&mut self) -> RecordId {
        *self.last_id += 1;
        RecordId(*self.last_id)
    }
}

/// Something that is told as over: it ends the fact if that is known, and is history if not.
fn place_past(line: &mut Vec<Fact>, told: Fact, episode: &Episode, end: Time) {
    let same = line.iter_mut().filter(|it| it.object == told.object && it.valid_at <= Some(end));
    match same.max_by_key(|fact| fact.valid_at) {
        Some(fact) if fact.holds_at(end) => {
            fact.stated_end = Some(end);
            cite(&mut fact.episodes, episode.id);
        }
        Some(_) => {}
        None => line.push(Fact { valid_at: told.valid_at.filter(|&from| from < end), ..told }),
    }
}

fn goes_by(entity: &Entity, name: &str) -> bool {
    let name: String = name.chars().flat_map(char::to_lowercase).collect();
    entity.names().any(|known| known.chars().flat_map(char::to_lowercase).eq(name.chars()))
}

/// Keeps the latest, in order.
pub fn cite(episodes: &mut Vec<EpisodeId>, episode: EpisodeId) {
    if let Err(place) = episodes.binary_search(&episode) {
        episodes.insert(place, episode);
    }
    episodes.drain(..episodes.len().saturating_sub(MENTIONS_KEPT));
}
