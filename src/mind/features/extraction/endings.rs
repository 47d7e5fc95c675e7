//! A death, a break-up or a lost job ends every fact and follow-up that involves the one concerned.

use crate::mind::shared::prelude::*;

/// How far back a name is looked for.
const EPISODES_SEARCHED: usize = 400;

/// What they have told that holds as of this message, each with its object's name.
fn standing(
    cx: &Ctx,
    episode: &Episode,
    is_wanted: impl Fn(Relation) -> bool,
) -> Result<Vec<(Fact, String)>> {
    let facts = cx.store.all_that(episode.scope, |it: &Fact| {
        it.person == episode.person && it.holds_at(episode.at) && is_wanted(it.relation)
    })?;
    facts.into_iter().map(|fact| object_of(cx, &fact).map(|name| (fact, name))).collect()
}

fn object_of(cx: &Ctx, fact: &Fact) -> Result<String> {
    Ok(cx.store.get::<Entity>((fact.scope, fact.object))?.map(|it| it.name).unwrap_or_default())
}

fn is_dear(relation: Relation) -> bool {
    matches!(relation, Relation::HasPet | Relation::Partner | Relation::Relative | Relation::Friend)
}

/// Whether the name is that of a person or an animal in their life.
pub fn is_someone(cx: &Ctx, episode: &Episode, name: &str) -> Result<bool> {
    let is_them = |(fact, object): &(Fact, String)| match fact.relation {
        Relation::Does | Relation::ForNow => {
            Analysis::of(cx.config, &fact.sentence).shows(Cue::Company)
                && fact.sentence.contains(name)
                && name.starts_with(char::is_uppercase)
        }
        relation => is_dear(relation) && has_word(object, name),
    };
    Ok(standing(cx, episode, |_| true)?.iter().any(is_them) || was_introduced(cx, episode, name)?)
}

/// In "my dog pepper and i play frisbee", only hindsight shows which word is a name.
fn was_introduced(cx: &Ctx, episode: &Episode, name: &str) -> Result<bool> {
    let name = name.to_lowercase();
    // "The fountain died" is no loss, although there was "my cat fountain".
    if !episode.text.to_lowercase().starts_with(&name) && !history::is_heavy(cx, episode) {
        return Ok(false);
    }
    let introduces = |earlier: &Episode| {
        let text = earlier.text.to_lowercase();
        let before = text.split_once(&name).filter(|_| has_word(&text, &name));
        before.is_some_and(|it| Analysis::of(cx.config, it.0).shows(Cue::Introduces))
    };
    let earlier = cx.store.scan_back::<Episode>(episode.scope).take(EPISODES_SEARCHED);
    Ok(earlier.collect::<Result<Vec<_>>>()?.iter().any(|it| {
        it.is_theirs() && it.person == episode.person && it.may_be_shown() && introduces(it)
    }))
}

/// "I miss my dog Rex" does not bring him back.
pub fn is_mourned(cx: &Ctx, episode: &Episode, relation: Relation, name: &str) -> Result<bool> {
    Ok(is_dear(relation)
        && standing(cx, episode, |it| it == Relation::Mourns)?
            .iter()
            .any(|(_, gone)| has_word(name, gone)))
}

/// The name behind "my dog died" or "we broke up", if only one fits.
pub fn whom(
    cx: &Ctx,
    episode: &Episode,
    ending: Relation,
    noun: Option<&str>,
) -> Result<Option<String>> {
    let mut known = standing(cx, episode, |relation| match ending {
        Relation::SplitFrom => relation == Relation::Partner,
        Relation::LostJob => relation == Relation::WorksAt,
        _ => is_dear(relation),
    })?;
    if ending == Relation::Mourns {
        known.retain(|(fact, _)| {
            noun.is_some_and(|noun| dropped::holds_all(cx.config, &fact.sentence, noun))
        });
    }
    Ok(known.pop().filter(|_| known.is_empty()).map(|(_, name)| name))
}

/// What the break-up had ended holds again.
pub fn take_back_break_up(cx: &mut Ctx, episode: &Episode) -> Result<()> {
    let latest = standing(cx, episode, |it| it == Relation::SplitFrom)?
        .into_iter()
        .max_by_key(|it| it.0.last_told());
    let Some((break_up, _)) = latest else { return Ok(()) };
    let ended = cx.store.all_that(episode.scope, |it: &Fact| {
        it.ended_by.is_some_and(|by| break_up.episodes.contains(&by))
    })?;
    let mut graph = cx.graph(episode.scope)?;
    ended.into_iter().try_for_each(|fact| graph.restore(&Fact { ended_by: None, ..fact }))?;
    graph.end(&break_up, episode.id)
}

/// "I'm not vegan any more."
pub fn take_back_health(cx: &mut Ctx, episode: &Episode, words: &str) -> Result<()> {
    let mut over = standing(cx, episode, |it| it == Relation::Health)?;
    // Of "peanuts and shellfish", one may still hold.
    over.retain(|(_, object)| dropped::holds_all(cx.config, words, object));
    let mut graph = cx.graph(episode.scope)?;
    over.iter().try_for_each(|(fact, _)| graph.end(fact, episode.id))
}

/// Applies each ending that was told from this episode on.
pub fn mark(cx: &mut Ctx, scope: Scope, from: EpisodeId) -> Result<()> {
    let is_new = |it: &Fact| {
        it.relation.is_ending() && it.holds_at(cx.now) && it.episodes.last() >= Some(&from)
    };
    for ending in cx.store.all_that(scope, is_new)? {
        let Some(&told) = ending.episodes.last() else { continue };
        let name = object_of(cx, &ending)?;
        let concerned = Concerned { ending: &ending, name: &name, told };
        concerned.end_facts(cx)?;
        concerned.end_follow_ups(cx)?;
    }
    Ok(())
}

struct Concerned<'a> {
    ending: &'a Fact,
    name: &'a str,
    told: EpisodeId,
}

impl Concerned<'_> {
    fn is_in(&self, cx: &Ctx, text: &str) -> bool {
        keys::names(cx, text, self.name)
            || self.ending.relation == Relation::LostJob
                && Analysis::of(cx.config, text).shows(Cue::Work)
    }

    fn is_in_any(&self, cx: &Ctx, episodes: &[EpisodeId]) -> Result<bool> {
        let said: Vec<Episode> =
            cx.store.get_each(episodes.iter().map(|&id| (self.ending.scope, id)))?;
        Ok(said.iter().any(|it| self.is_in(cx, &it.text)))
    }

    fn end_facts(&self, cx: &mut Ctx) -> Result<()> {
        use Relation::*;
        let Fact { scope, person, .. } = self.ending;
        let is_earlier = |it: &Fact| it.episodes.last().is_some_and(|&last| last <= self.told);
        let facts = cx.store.all_that(*scope, |it: &Fact| {
            it.person == *person && is_earlier(it) && it.holds_at(cx.now)
        })?;
        let mut ended = Vec::new();
        for fact in facts {
            let is_involved = match fact.relation {
                Mourns | SplitFrom | LostJob | Did | Health | Birthday => false,
                // They may speak of it again when they have met someone new.
                Partner
                    if self.ending.relation == SplitFrom
                        && !self.name.starts_with(char::is_uppercase) =>
                {
                    fact.subject == self.ending.subject
                        && fact.episodes.first() < self.ending.episodes.first()
                }
                WorksAt | WorksAs if self.ending.relation == LostJob => {
                    fact.subject == self.ending.subject
                }
                // Its sentence may leave out with whom they do it.
                Does | Likes | Intends | ForNow => {
                    self.is_in(cx, &fact.sentence) || self.is_in_any(cx, &fact.episodes)?
                }
                _ => self.is_in(cx, &fact.sentence),
            };
            ended.extend(is_involved.then_some(fact));
        }
        // "My dog died" does not say which of two.
        if ended.iter().filter(|it| is_dear(it.relation)).count() > 1
            && !self.name.starts_with(char::is_uppercase)
        {
            ended.retain(|it| !is_dear(it.relation));
        }
        let mut graph = cx.graph(*scope)?;
        ended.iter().try_for_each(|fact| graph.end(fact, self.told))
    }

    /// A reminder is theirs to cancel.
    fn end_follow_ups(&self, cx: &mut Ctx) -> Result<()> {
        for open in follow_ups::open(cx, (self.ending.scope, self.ending.person))? {
            let is_earlier =
                open.episode.map_or(open.opened < self.told.time(), |it| it < self.told);
            let is_involved = open.words().is_some_and(|it| self.is_in(cx, it))
                || self.is_in_any(cx, open.episode.as_slice())?;
            match open.kind {
                _ if !is_earlier || !is_involved => {}
                // The funeral is still on.
                FollowUpKind::Plan { ref subject, .. }
                    if Analysis::of(cx.config, subject).shows(Cue::Ordeal) => {}
                FollowUpKind::Plan { .. } => doubts::set(cx, &open, true)?,
                FollowUpKind::Thread { .. }
                | FollowUpKind::Kept { .. }
                | FollowUpKind::Matter(_) => follow_ups::close(cx, &open),
                FollowUpKind::Promise(_)
                | FollowUpKind::Rung { .. }
                | FollowUpKind::Dropped { .. } => {}
            }
        }
        Ok(())
    }
}
