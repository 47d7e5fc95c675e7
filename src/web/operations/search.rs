//! Finding episodes and facts: by a query, or all the facts that held at a time.

use std::cmp::Reverse;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Caller,
    episodes::{self, public_id},
    page::Page,
};
use crate::{
    chat::Time,
    import::plain,
    memory::{Fact, search::Query},
    web::fault::Fault,
};

const MAX_QUERY_CHARACTERS: usize = 4000;
const USUAL_LIMIT: usize = 10;

#[derive(Deserialize)]
pub struct Search {
    group_id: String,
    query: String,
    limit: Option<usize>,
    offset: Option<usize>,
    #[serde(default, deserialize_with = "plain::time")]
    as_of: Option<Time>,
}

pub async fn search(caller: Caller, search: Search) -> Result<Value, Fault> {
    if search.query.trim().is_empty() || search.query.chars().count() > MAX_QUERY_CHARACTERS {
        return Err(Fault::bad_request(format!(
            "query: it needs 1 to {MAX_QUERY_CHARACTERS} characters"
        )));
    }
    let Page { limit, offset } = Page::new(search.limit.or(Some(USUAL_LIMIT)), search.offset)?;
    let query = Query::new(caller.scope(search.group_id).await?, search.query, limit);
    let found = caller.bot.search(Query { as_of: search.as_of, offset, ..query }).await?;
    let scored = |mut item: Value, score: f32| {
        item["score"] = score.into();
        item
    };
    let episodes = found
        .episodes
        .iter()
        .map(|(it, score)| scored(episodes::describe(&caller.bot, it), *score));
    let facts = found.facts.iter().map(|(fact, score)| scored(describe(fact), *score));
    Ok(json!({"episodes": Vec::from_iter(episodes), "facts": Vec::from_iter(facts)}))
}

#[derive(Deserialize)]
pub struct WhichFacts {
    group_id: String,
    limit: Option<usize>,
    offset: Option<usize>,
    #[serde(default, deserialize_with = "plain::time")]
    as_of: Option<Time>,
}

pub async fn facts(caller: Caller, which: WhichFacts) -> Result<Value, Fault> {
    let page = Page::new(which.limit, which.offset)?;
    let scope = caller.scope(which.group_id).await?;
    let at = which.as_of.unwrap_or_else(|| caller.bot.now());
    let read = caller.bot.read(move |store| store.all_that(scope, |it: &Fact| it.holds_at(at)));
    let mut facts = read.await?;
    facts.sort_by_key(|fact| Reverse((fact.valid_at, fact.id)));
    Ok(page.of("facts", &facts, describe))
}

fn describe(fact: &Fact) -> Value {
    json!({
        "id": fact.id.to_string(),
        "fact": fact.sentence,
        "relation": fact.relation,
        "valid_at": fact.valid_at,
        "invalid_at": fact.invalid_at,
        "learned_at": fact.learned_at,
        "end_learned_at": fact.end_learned_at,
        "episodes": Vec::from_iter(fact.episodes.iter().map(|&id| public_id(fact.scope, id))),
    })
}
