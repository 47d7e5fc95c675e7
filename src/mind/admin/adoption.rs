//! Taking over a graph that Graphiti has made, with its facts' times as they are.

use super::episodes::{Bring, Brought, Outcome, bring};
use crate::{
    memory::{
        NewEpisode, Origin, ProfileIndex,
        graph::cite,
        graphiti::{Foreign, ForeignEntity, ForeignFact, Item},
        search::News,
    },
    mind::shared::{forgetting::Adopted, prelude::*},
};

#[derive(Serialize, Deserialize)]
pub struct Adopt {
    pub group_id: String,
    pub origin: Option<Origin>,
    pub records: Vec<Foreign>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Adoption {
    Episode,
    Entity,
    Fact,
    /// A fact that was here, whose times have changed there since.
    Redated,
    Known,
    /// It has been erased here, is older than the retention, or is misdated.
    LeftOut,
}

/// Answers for each record, and for each entity that a fact brings with it.
pub fn adopt(cx: &mut Ctx, Adopt { group_id, origin, records }: Adopt) -> Result<Vec<Adoption>> {
    let nothing = Bring { group_id: group_id.clone(), episodes: Vec::new(), extract: false };
    let Brought { scope, .. } = bring(cx, nothing)?;
    let mut adopter = Adopter { cx, group_id, scope, origin, outcomes: Vec::new() };
    for record in records {
        let outcome = match record {
            Foreign::Episode(episode) => match adopter.episode(episode)? {
                Outcome::Added(_) => Adoption::Episode,
                Outcome::Known(_) => Adoption::Known,
                Outcome::Erased | Outcome::Expired | Outcome::Misdated => Adoption::LeftOut,
            },
            Foreign::Fact(fact) => adopter.fact(*fact)?,
            Foreign::Entity { entity, mentions } => {
                let mentions = adopter.episodes(&mentions)?.into_iter().flatten();
                let mentions = Vec::from_iter(mentions.map(|it| it.id));
                if !mentions.is_empty() {
                    adopter.entity(entity, &mentions)?;
                }
                continue;
            }
        };
        adopter.outcomes.push(outcome);
    }
    let Adopter { cx, outcomes, .. } = adopter;
    cx.store.shared().remove_all::<ProfileIndex>(scope)?;
    cx.act(Action::Reindex(scope, News::Facts));
    Ok(outcomes)
}

struct Adopter<'a, 'c> {
    cx: &'a mut Ctx<'c>,
    group_id: String,
    scope: Scope,
    origin: Option<Origin>,
    outcomes: Vec<Adoption>,
}

impl Adopter<'_, '_> {
    fn episode(&mut self, episode: NewEpisode) -> Result<Outcome> {
        let one =
            Bring { group_id: self.group_id.clone(), episodes: vec![episode], extract: false };
        let outcome = bring(self.cx, one)?.outcomes[0];
        if let Outcome::Added(id) = outcome
            && let Some(added) = self.cx.store.get::<Episode>((self.scope, id))?
        {
            self.cx.store.shared().put(&Episode { origin: self.origin, ..added })?;
        }
        Ok(outcome)
    }

    /// One for each that was ever brought, which is `None` if it has been removed since.
    fn episodes(&self, identities: &[String]) -> Result<Vec<Option<Episode>>> {
        let (store, scope) = (&self.cx.store, self.scope);
        let keys = identities.iter().map(|it| (scope, Fingerprint::hash(self.cx, it)));
        let stored =
            |it: Fingerprint| Ok(store.get((scope, it.episode))?.filter(Episode::may_be_shown));
        store.get_each(keys)?.into_iter().map(stored).collect()
    }

    fn entity(
        &mut self,
        ForeignEntity { identity, name, kind }: ForeignEntity,
        mentions: &[EpisodeId],
    ) -> Result<RecordId> {
        let (scope, origin) = (self.scope, self.origin);
        let known = match self.adopted(&identity)? {
            Some(Item::Entity(id)) => self.cx.store.get::<Entity>((scope, id))?,
            _ => None,
        };
        let mut entity = match known {
            Some(known) => known,
            None => {
                let (id, aliases, episodes) = (self.cx.next_record(), Vec::new(), Vec::new());
                self.note(&identity, Item::Entity(id))?;
                self.outcomes.push(Adoption::Entity);
                Entity { id, scope, person: scope.owner(), name, kind, aliases, episodes, origin }
            }
        };
        mentions.iter().for_each(|&it| cite(&mut entity.episodes, it));
        self.cx.store.shared().put(&entity).map(|()| entity.id)
    }

    fn fact(&mut self, foreign: ForeignFact) -> Result<Adoption> {
        if let Some(Item::Fact { subject, id }) = self.adopted(&foreign.telling.identity)? {
            let known = self.cx.store.get((self.scope, subject, id))?;
            return known.map_or(Ok(Adoption::LeftOut), |known| self.redate(known, &foreign));
        }
        let episodes = self.grounds(&foreign)?;
        let Some(first) = episodes.first() else { return Ok(Adoption::LeftOut) };
        let ForeignFact { relation, telling, invalid_at, learned_at, end_learned_at, .. } = foreign;
        // As with our own, a fact of no known beginning holds from when it was told.
        let told_at = Some(first.time()).filter(|&told| invalid_at.is_none_or(|end| told < end));
        let fact = Fact {
            id: self.cx.next_record(),
            scope: self.scope,
            person: self.scope.owner(),
            subject: self.entity(foreign.subject, &episodes)?,
            relation,
            object: self.entity(foreign.object, &episodes)?,
            sentence: telling.text,
            valid_at: foreign.valid_at.or(told_at),
            episodes,
            invalid_at,
            learned_at,
            end_learned_at,
            stated_end: invalid_at,
            ended_by: None,
            origin: self.origin,
        };
        self.note(&telling.identity, Item::Fact { subject: fact.subject, id: fact.id })?;
        self.cx.store.shared().put(&fact).map(|()| Adoption::Fact)
    }

    /// The episodes that a new fact is to rest on, the oldest first. With none, it is left out.
    fn grounds(&mut self, foreign: &ForeignFact) -> Result<Vec<EpisodeId>> {
        let (brought, mut grounds) = (self.episodes(&foreign.episodes)?, Vec::new());
        brought.iter().flatten().for_each(|it| cite(&mut grounds, it.id));
        if !brought.is_empty() {
            return Ok(grounds);
        }
        let holds = foreign.invalid_at.is_none_or(|end| end > self.cx.now);
        Ok(Vec::from_iter(match self.episode(foreign.telling.clone())? {
            Outcome::Added(id) | Outcome::Known(id) => Some(id),
            // A fact that still holds outlives its episodes.
            Outcome::Expired if holds => foreign.telling.at.map(EpisodeId::first_at),
            _ => None,
        }))
    }

    /// Graphiti has ended it since. An end that was learned here stays.
    fn redate(&mut self, known: Fact, foreign: &ForeignFact) -> Result<Adoption> {
        let ForeignFact { invalid_at: end, end_learned_at, .. } = *foreign;
        if end.is_none() || known.invalid_at.is_some_and(|ours| Some(ours) <= end) {
            return Ok(Adoption::Known);
        }
        let ended = Fact { invalid_at: end, stated_end: end, end_learned_at, ..known };
        self.cx.store.shared().put(&ended).map(|()| Adoption::Redated)
    }

    fn adopted(&self, identity: &str) -> Result<Option<Item>> {
        let key = (self.scope, Fingerprint::hash(self.cx, identity));
        Ok(self.cx.store.get::<Adopted>(key)?.map(|it| it.item))
    }

    fn note(&mut self, identity: &str, item: Item) -> Result<()> {
        let adopted =
            Adopted { scope: self.scope, hash: Fingerprint::hash(self.cx, identity), item };
        self.cx.store.shared().put(&adopted)
    }
}
