//! The open plans and related facts that extraction is shown, so that it can end or move them.

use std::cmp::Reverse;

use super::learning;
use crate::{language::Reader, mind::shared::prelude::*};

const MOST_PLANS: usize = 4;
const MOST_FACTS: usize = 4;
const ITEM_CHARACTERS: usize = 90;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    Plan(PersonId, RecordId),
    /// Its subject, and its id.
    Fact(RecordId, RecordId),
}

#[apply(Label!)]
pub enum Change {
    Same,
    Off,
    Moved,
    Ended,
}

impl Item {
    pub fn is_stored(self, cx: &Ctx, scope: Scope) -> bool {
        match self {
            Self::Plan(person, id) => {
                matches!(cx.store.get::<FollowUp>((scope, Some(person), id)), Ok(Some(_)))
            }
            Self::Fact(subject, id) => {
                matches!(cx.store.get::<Fact>((scope, subject, id)), Ok(Some(_)))
            }
        }
    }

    pub fn changes(self) -> &'static [Change] {
        match self {
            Self::Plan(..) => &[Change::Same, Change::Off, Change::Moved],
            Self::Fact(..) => &[Change::Same, Change::Ended],
        }
    }
}

/// Each item with its label, and with the words that it is shown in.
pub fn shown(cx: &Ctx, scope: Scope, lines: &[Episode]) -> Result<Vec<(String, Item, String)>> {
    let (voice, zone) = (cx.voice_in(Some(Language::ENGLISH), None), learning::zone(cx, scope)?);
    let describe = |id: &str, text: &str| {
        let text = &excerpt(text, ITEM_CHARACTERS);
        voice.instruct(Instruction::ReadingItem { id, text, has_rung: false, is_latest: false })
    };
    let mut plans = cx.store.all_that(scope, |it: &FollowUp| {
        matches!(it.kind, FollowUpKind::Plan { lapsed: false, .. })
            && news_of_plan(cx, it, lines).next().is_some()
    })?;
    plans.sort_by_key(follow_ups::ripe_from);
    let mut shown = Vec::new();
    for (number, open) in (1..).zip(plans).take(MOST_PLANS) {
        if let (FollowUpKind::Plan { subject, starts, .. }, Some(person)) =
            (&open.kind, open.person)
        {
            let label = format!("p{number}");
            let words = format!(
                "{} ({})",
                describe(&label, subject),
                zone.local(*starts).format("%a %Y-%m-%d")
            );
            shown.push((label, Item::Plan(person, open.id), words));
        }
    }
    for (number, fact) in (1..).zip(related(cx, scope, lines)?) {
        let label = format!("f{number}");
        let words = describe(&label, &fact.sentence);
        shown.push((label, Item::Fact(fact.subject, fact.id), words));
    }
    Ok(shown)
}

/// Their later lines, but for one that has moved it already and those that say nothing.
fn news_of_plan<'a>(
    cx: &Ctx,
    plan: &FollowUp,
    lines: &'a [Episode],
) -> impl DoubleEndedIterator<Item = &'a Episode> {
    let reader = Reader::new(cx.config, cx.now, None);
    lines.iter().filter(move |it| {
        let is_later = it.is_theirs()
            && it.is_live()
            && it.person == plan.person
            && Some(it.id) > plan.episode;
        is_later
            && (!it.settled || it.at > plan.opened)
            && (reader.substance(&it.text) > 0.0 || reader.has_time(&it.text))
    })
}

/// Those whose object the lines name. The latest come first.
fn related(cx: &Ctx, scope: Scope, lines: &[Episode]) -> Result<Vec<Fact>> {
    let terms = |text: &str| Terms::of(&cx.config.search_words, text);
    let theirs = Vec::from_iter(lines.iter().filter(|it| it.is_theirs()));
    let said = terms(&Vec::from_iter(theirs.iter().map(|it| &*it.text)).join("\n"));
    let named = cx.store.all_that(scope, |it: &Entity| {
        let name = terms(&it.name).0;
        !it.is_its_speaker()
            && 2 * name.iter().filter(|term| said.0.contains(term)).count() >= name.len().max(1)
    })?;
    let mut facts = cx.store.all_that(scope, |it: &Fact| {
        let is_earlier = theirs
            .iter()
            .any(|line| line.person == it.person && it.episodes.last() < Some(&line.id));
        let can_end = it.holds_at(cx.now)
            && !matches!(it.relation, Relation::Did | Relation::Mourns | Relation::Birthday);
        is_earlier
            && can_end
            && named.iter().any(|entity| entity.id == it.object || entity.id == it.subject)
    })?;
    facts.sort_by_key(|it| Reverse(it.last_told()));
    facts.truncate(MOST_FACTS);
    Ok(facts)
}

/// Carries out what the model says of an item, as far as the lines bear it out.
pub fn apply(
    cx: &mut Ctx,
    scope: Scope,
    lines: &[Episode],
    summary: &str,
    (item, change): (Item, Change),
) -> Result<()> {
    match (item, change) {
        (Item::Plan(person, id), _) => {
            let Some(plan) = cx.store.get::<FollowUp>((scope, Some(person), id))? else {
                return Ok(());
            };
            // A small model sums up that they will miss it, and then calls it the same.
            let is_named = follow_ups::subject(&plan)
                .is_some_and(|it| Reader::new(cx.config, cx.now, None).mentions(summary, it));
            match change {
                Change::Same
                    if is_named && Analysis::of(cx.config, summary).calls_something_off() =>
                {
                    change_plan(cx, &plan, lines, Change::Off)
                }
                Change::Same => Ok(()),
                _ => change_plan(cx, &plan, lines, change),
            }
        }
        (Item::Fact(subject, id), Change::Ended) => {
            let fact = cx.store.get::<Fact>((scope, subject, id))?;
            fact.map_or(Ok(()), |fact| end_fact(cx, &fact, lines))
        }
        _ => Ok(()),
    }
}

/// The model says only that it has moved. Our own parser reads where to.
fn change_plan(cx: &mut Ctx, plan: &FollowUp, lines: &[Episode], change: Change) -> Result<()> {
    let member = MemberId::of(plan.scope, plan.person);
    let contact = member.map(|it| Contact::load(&cx.store, it)).transpose()?.flatten();
    let (Some(contact), FollowUpKind::Plan { subject, starts, .. }) = (contact, &plan.kind) else {
        return Ok(());
    };
    let news = Vec::from_iter(news_of_plan(cx, plan, lines).rev());
    let dated = news.iter().find_map(|it| {
        Some((it, cx.reader(&contact).as_of(it.at).plan_within(subject, &it.text)?))
    });
    match (change, dated) {
        _ if news.is_empty() => Ok(()),
        (Change::Moved, Some((_, new))) if (new.starts..new.over).contains(starts) => Ok(()),
        (Change::Moved, Some((said, new))) => {
            follow_ups::note_plan(cx, &contact, said, &new).map(drop)
        }
        _ => doubts::set(cx, plan, true),
    }
}

fn end_fact(cx: &mut Ctx, fact: &Fact, lines: &[Episode]) -> Result<()> {
    // A small model's word alone does not end an allergy or a cat.
    let is_vital =
        matches!(fact.relation, Relation::Health | Relation::HasPet) || fact.relation.is_ending();
    let ends_it = |line: &&Episode| {
        let (said, keys) = (
            Analysis::of(cx.config, &line.text),
            Keys::of(cx, &fact.sentence, learning::speaker_name(cx, line)),
        );
        let is_later = line.is_theirs()
            && line.person == fact.person
            && fact.episodes.first() < Some(&line.id);
        let is_plain = said.shows(Cue::Ceased)
            || fact.relation == Relation::HasPet && history::is_heavy(cx, line);
        is_later && keys.are_in(said.terms()) && (is_plain || !is_vital && !said.cues().question)
    };
    match lines.iter().rfind(ends_it).filter(|it| fact.holds_at(it.at)) {
        Some(line) => cx.graph(fact.scope)?.end(fact, line.id),
        None => Ok(()),
    }
}
