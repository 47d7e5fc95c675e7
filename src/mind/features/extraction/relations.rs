//! Putting right the relation that a model gave a fact, where their words show better.

use super::{endings, findings::FoundFact};
use crate::mind::shared::prelude::*;

const CLAUSE_ENDS: [char; 9] = [',', '.', ';', '!', '\n', '，', '。', '；', '！'];

/// `None` if it is no fact about anyone's life.
pub fn checked(cx: &Ctx, said: &Episode, found: &FoundFact) -> Result<Option<Relation>> {
    use Relation::*;
    let (whole, object) =
        (Analysis::of(cx.config, &said.text), Terms::of(&cx.config.search_words, &found.object));
    let mut clauses = said.text.split(CLAUSE_ENDS).map(|it| Analysis::of(cx.config, it));
    let clause = clauses.find(|it| it.terms().overlaps(&object));
    let clause = clause.as_ref().unwrap_or(&whole);
    let is_heavy = history::is_heavy(cx, said);
    Ok(Some(match found.relation {
        Does | Did | Intends | Has | Other if clause.shows(Cue::Task) => return Ok(None),
        relation if endings::is_mourned(cx, said, relation, &found.object)? => return Ok(None),
        Partner if found.ended && is_heavy => SplitFrom,
        // "My phone died."
        Mourns | SplitFrom | LostJob
            if !is_heavy && said.is_live() && !is_known(cx, said, found)? =>
        {
            Did
        }
        Health if whole.shows(Cue::Diet) => Health,
        LivesIn | Health | Has | Does | Other
            if clause.shows(Cue::Passing) && !clause.shows(Cue::Habit) =>
        {
            ForNow
        }
        Has | Does | Other if clause.strength(Cue::Passing) > 0.0 && !clause.shows(Cue::Habit) => {
            ForNow
        }
        relation => relation,
    }))
}

fn is_known(cx: &Ctx, said: &Episode, found: &FoundFact) -> Result<bool> {
    match found.relation {
        Relation::LostJob => Ok(endings::whom(cx, said, found.relation, None)?
            .is_some_and(|it| has_word(&found.object, &it))),
        _ => endings::is_someone(cx, said, &found.object),
    }
}
