//! What the mirror should hold, read from the store as that is now.

use std::sync::Arc;

use crate::{
    chat::Time,
    config::Config,
    memory::{
        DatabaseId, Entity, Episode, Fact, Origin, Scope, ScopeInfo,
        graphiti::{Item, Kind, Names, Row, Rows, Uuid},
    },
    mind::{GlobalState, mirror},
    store::{Record, Result, Store},
};

/// Long texts and embeddings fill a batch sooner.
const BATCH_WEIGHT: usize = 4 << 20;

pub struct Source {
    pub names: Names,
    store: Store,
    config: Arc<Config>,
    database: DatabaseId,
    now: Time,
}

#[derive(Default)]
pub struct Batch {
    pub rows: Vec<Row>,
    /// Of the items that are to have no row.
    pub absent: Vec<Uuid>,
    pub last: Option<Item>,
}

impl Source {
    pub fn of(store: &Store, config: &Arc<Config>, database: &DatabaseId) -> Result<Self> {
        let global = store.get_or_fail::<GlobalState>(())?.unwrap_or_default();
        let names = mirror::names(&global, &config.cast.me);
        Ok(Self {
            names,
            store: store.reader(),
            config: config.clone(),
            database: database.clone(),
            now: global.changed,
        })
    }

    /// Each with its name and its `group_id`.
    pub fn mirrored_scopes(&self) -> impl Iterator<Item = Result<(Scope, String, String)>> {
        let with_names = |info: Result<ScopeInfo>| {
            let ScopeInfo { scope, name, .. } = info?;
            Ok(self.rows_of(scope)?.map(|rows| (scope, name, rows.group_id)))
        };
        self.store.scan(()).filter_map(move |info| with_names(info).transpose())
    }

    /// The first `most` beyond `after`.
    pub fn items(
        &self,
        scope: Scope,
        kind: Kind,
        after: Option<Item>,
        most: usize,
    ) -> Result<Vec<(Scope, Item)>> {
        let after = after.map(|it| it.path(scope));
        let keys = match kind {
            Kind::Episode => self.store.key_page::<Episode>(scope, after, most),
            Kind::Entity => self.store.key_page::<Entity>(scope, after, most),
            Kind::Fact => self.store.key_page::<Fact>(scope, after, most),
        };
        Ok(keys?.iter().filter_map(|key| Item::at(key)).collect())
    }

    /// Takes as many of the items as fit.
    pub fn batch(&self, items: &mut impl Iterator<Item = (Scope, Item)>) -> Result<Batch> {
        let (mut batch, mut weight) = (Batch::default(), 0);
        while weight < BATCH_WEIGHT
            && let Some((scope, item)) = items.next()
        {
            batch.last = Some(item);
            match self.row(scope, item)? {
                Some(row) => {
                    weight += row.weight;
                    batch.rows.push(row);
                }
                None => batch.absent.push(self.names.uuid(scope, item)),
            }
        }
        Ok(batch)
    }

    /// `None` if it is gone, or is not to be there.
    pub fn row(&self, scope: Scope, item: Item) -> Result<Option<Row>> {
        let Some(rows) = self.rows_of(scope)? else { return Ok(None) };
        let here = Some(Origin::of(&self.database, &rows.group_id));
        let entity =
            |id| self.store.get::<Entity>((scope, id)).map(|it| it.filter(|it| it.origin != here));
        Ok(match item {
            Item::Episode(id) => match self.store.get::<Episode>((scope, id))? {
                Some(it) if it.origin != here => {
                    rows.episode(&it, self.store.get(it.key())?.as_ref())
                }
                _ => None,
            },
            Item::Entity(id) => entity(id)?.map(|it| rows.entity(&it, self.now)),
            Item::Fact { subject, id } => match self.store.get::<Fact>((scope, subject, id))? {
                Some(it) if it.origin != here => {
                    entity(it.subject)?.and(entity(it.object)?).map(|_| rows.fact(&it))
                }
                _ => None,
            },
        })
    }

    fn rows_of(&self, scope: Scope) -> Result<Option<Rows<'_>>> {
        let (names, settings) = (&self.names, &self.config.settings);
        if !mirror::is_mirrored(&self.store, &settings.graph, scope)? {
            return Ok(None);
        }
        Ok(self.store.get::<ScopeInfo>(scope)?.map(|info| {
            let group_id = names.group_id(scope, &info.name);
            Rows { names, companion: &settings.persona.name, scope, group_id }
        }))
    }
}
