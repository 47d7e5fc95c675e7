//! One scope's graph, facts and follow-ups.

use std::{cmp::Reverse, collections::HashMap};

use maud::{Markup, html};

use super::{
    changes,
    frame::{self, PageNumber},
    insights,
};
use crate::{
    memory::{Entity, Fact, FollowUp, FollowUpKind, RecordId, Scope},
    mind::{admin, views::has_faded},
    web::{
        charts::{self, Neighbour},
        fault::Fault,
        visit::Visit,
    },
};

const NEIGHBOURS: usize = 10;
const ENTITIES_LISTED: usize = 40;
const FOLLOW_UPS_LISTED: usize = 100;

pub async fn show(visit: &Visit, scope: Scope, group_id: &str) -> Result<Markup, Fault> {
    let (entity, page) = (visit.asked("entity")?, PageNumber::of(visit)?);
    let read = visit.bot.read(move |store| {
        let loops = store
            .scan_back::<FollowUp>(scope)
            .take(FOLLOW_UPS_LISTED)
            .collect::<Result<Vec<_>, _>>()?;
        Ok((store.all::<Entity>(scope)?, store.all::<Fact>(scope)?, loops))
    });
    let (entities, mut facts, mut loops) = read.await?;
    loops.retain(|open| !has_faded(open, visit.now));
    // One that has just been closed keeps its place, so that no other slides under the pointer.
    let mut closed = Vec::new();
    if visit.asked::<changes::Done>("done")?.is_some() {
        closed = visit.bot.request(move |cx| admin::lately_closed(cx, scope)).await?;
    }
    let mut loops = Vec::from_iter(
        loops.iter().map(|it| (it, false)).chain(closed.iter().map(|it| (it, true))),
    );
    loops.sort_by_key(|(it, _)| Reverse((it.person, it.id)));
    facts.sort_by_key(|fact| Reverse((fact.valid_at, fact.id)));
    Ok(html! {
        .columns {
            section.card #graph { h2 { (visit.word("memory.graph")) } (graph(visit, entities, &facts, entity)) }
            section.card #loops {
                h2 { (visit.word("memory.loops")) }
                @if loops.is_empty() { (frame::empty(visit, "memory.no_loops")) }
                ul.rows { @for &(it, is_closed) in &loops { (follow_up(visit, group_id, it, is_closed)) } }
            }
        }
        section.card {
            h2 { (visit.word("memory.facts")) }
            (time_line(visit, group_id, page.rows(&facts)))
            (page.links(visit, facts.len()))
        }
        (insights::show(visit, scope, group_id).await?)
    })
}

/// Around the chosen entity, or else the one with the most facts.
fn graph(
    visit: &Visit,
    mut entities: Vec<Entity>,
    facts: &[Fact],
    chosen: Option<RecordId>,
) -> Markup {
    let mut degrees = HashMap::<RecordId, usize>::new();
    for id in facts.iter().flat_map(|fact| [fact.subject, fact.object]) {
        *degrees.entry(id).or_default() += 1;
    }
    entities.sort_by_key(|entity| Reverse(degrees.get(&entity.id).copied()));
    let find = |id| entities.iter().find(|entity| entity.id == id);
    let Some(centre) = chosen.and_then(find).or(entities.first()) else {
        return frame::empty(visit, "memory.no_facts");
    };
    let link = |entity: &Entity| visit.here_with("entity", &entity.id.to_string()) + "#graph";
    let neighbour = |fact: &Fact| {
        let other = match centre.id {
            id if id == fact.subject => find(fact.object)?,
            id if id == fact.object => find(fact.subject)?,
            _ => return None,
        };
        let (relation, has_ended) =
            (visit.name("relation", fact.relation), !fact.holds_at(visit.now));
        Some(Neighbour { name: other.name.clone(), relation, link: link(other), has_ended })
    };
    let neighbours: Vec<_> = facts.iter().filter_map(neighbour).take(NEIGHBOURS).collect();
    html! {
        (charts::neighbourhood(&centre.name, &neighbours))
        p.chips {
            @for entity in entities.iter().take(ENTITIES_LISTED) {
                a.badge.good[entity.id == centre.id] href=(link(entity)) { bdi { (entity.name) } }
            }
        }
    }
}

fn time_line(visit: &Visit, group_id: &str, facts: &[Fact]) -> Markup {
    let earliest = facts.iter().flat_map(|fact| [fact.valid_at, fact.invalid_at]).flatten().min();
    let Some(earliest) = earliest else { return frame::empty(visit, "memory.no_facts") };
    let line = earliest.min(visit.now)..visit.now;
    html! {
        ul.facts {
            li.axis aria-hidden="true" { small.quiet { span { (visit.date(line.start)) } span { (visit.date(line.end)) } } }
            @for fact in facts {
                li {
                    div { (fact.sentence) br; (validity(visit, fact)) }
                    (charts::fact_span(&line, fact.valid_at, fact.invalid_at.filter(|&end| end <= visit.now)))
                    (changes::form(visit, group_id, Some(fact.id), changes::button(visit, "remove_fact")))
                }
            }
        }
    }
}

pub fn validity(visit: &Visit, fact: &Fact) -> Markup {
    html! {
        small.quiet {
            (fact.valid_at.map_or("?".to_owned(), |from| visit.date(from))) " – "
            (fact.invalid_at.map_or(visit.word("memory.still"), |end| visit.date(end))) " · "
            span.nowrap { (visit.with("memory.learned", visit.date(fact.learned_at))) }
        }
    }
}

fn follow_up(visit: &Visit, group_id: &str, open: &FollowUp, is_closed: bool) -> Markup {
    let (kind, due) = match &open.kind {
        FollowUpKind::Thread { .. } => ("thread", None),
        FollowUpKind::Plan { starts, .. } => ("plan", Some(*starts)),
        FollowUpKind::Kept { .. } | FollowUpKind::Rung { .. } => ("kept", None),
        FollowUpKind::Dropped { .. } => ("dropped", None),
        FollowUpKind::Matter(matter) => (matter.kind.into(), matter.due),
        FollowUpKind::Promise(promise) => ("reminder", Some(promise.due)),
    };
    let text = open.words().map_or(visit.word("loop.greeting"), str::to_owned);
    let paused_until = open.paused_until.filter(|_| open.is_paused_at(visit.now));
    let controls = html! {
        @if is_closed {
            (changes::button(visit, "reopen_loop"))
        } @else if paused_until.is_some() {
            (changes::button(visit, "resume_loop"))
        } @else if kind != "reminder" {
            (changes::date_input(visit, "until", "loop.pause_until", 7))
            (changes::button(visit, "pause_loop"))
        }
        @if !is_closed { (changes::button(visit, "close_loop")) }
    };
    html! {
        li id=(format!("loop-{}", open.id)) {
            div {
                span.badge { (visit.name("loop", if is_closed { "closed" } else { kind })) } " "
                @if is_closed { s { (text) } } @else { (text) } br;
                small.quiet {
                    (visit.moment(open.opened))
                    @if let Some(due) = due { " · " (visit.with("loop.due", visit.moment(due))) }
                    @if let Some(until) = paused_until { " · " b { (visit.with("loop.paused", visit.date(until))) } }
                }
            }
            (changes::form(visit, group_id, Some(open.id), controls))
        }
    }
}
