//! What may be asked for, each as the tasks that it comes to.

use super::{
    hearsay::{self, Hearsay},
    item::{Mentions, Removed},
    job::{self, Task},
    sweep::Sweep,
};
use crate::mind::shared::prelude::*;

/// What they are told once it is done.
#[derive(Clone, Serialize, Deserialize)]
pub struct Confirmation {
    pub member: MemberId,
    pub message: Box<Outgoing>,
}

pub fn remove_fact(cx: &mut Ctx, fact: &Fact, then: Option<Confirmation>) -> Result<()> {
    let object = cx.store.get::<Entity>((fact.scope, fact.object))?;
    let words = object.as_ref().map_or(&fact.sentence, |object| &object.name);
    let terms = |text: &str| Terms::of(&cx.config.search_words, text);
    let (mut sources, mut ended) = (fact.episodes.clone(), Vec::new());
    for other in cx.store.all_that(fact.scope, |it: &Fact| it.person == fact.person)? {
        // It has been told twice, as of "peanuts" and of "peanut".
        if (other.subject, other.relation) == (fact.subject, fact.relation)
            && terms(&other.sentence).covers(&terms(words))
        {
            sources.extend(&other.episodes);
        } else if fact.relation.is_ending()
            && other.ended_by.is_some_and(|it| fact.episodes.contains(&it))
        {
            ended.push(other);
        }
    }
    // To hold again would be untrue, and to stay ended would give it away.
    let mut graph = cx.graph(fact.scope)?;
    ended.iter().try_for_each(|it| graph.remove(it))?;
    let since = sources.iter().min().map_or(fact.learned_at, |first| first.time());
    let removed = Removed { scope: fact.scope, words, since, sources: &sources };
    remove(cx, fact.person, removed, then)
}

pub fn remove(
    cx: &mut Ctx,
    person: Option<PersonId>,
    removed: Removed,
    then: Option<Confirmation>,
) -> Result<()> {
    forgetting::forget_with_replies(cx, removed.scope, removed.sources)?;
    let place =
        MemberId::of(removed.scope, person).map(|it| Task::Place(it, removed.words.to_owned()));
    let tasks =
        place.into_iter().chain([Task::Withhold(Mentions::of(cx, &removed)), Task::Confirm(then)]);
    job::begin(cx, person, vec![removed.scope], tasks)
}

/// These messages alone, with the replies to them and what was learned from them.
pub fn remove_said(cx: &mut Ctx, member: MemberId, said: &[Episode]) -> Result<()> {
    forgetting::forget_with_replies(
        cx,
        member.scope(),
        &Vec::from_iter(said.iter().map(|it| it.id)),
    )?;
    let places = said.iter().map(|it| Task::Place(member, it.text.clone()));
    job::begin(cx, Some(member.person), vec![member.scope()], places.chain([Task::Confirm(None)]))
}

pub fn remove_history(cx: &mut Ctx, then: Confirmation) -> Result<()> {
    let (person, scopes) = (then.member.person, scopes_of(cx, then.member.person)?);
    let [history, learned] = [Sweep::History(person), Sweep::Learned(person)].map(Task::Sweep);
    forgetting::clear_journal(cx, person)?;
    cx.broadcast(Broadcast::Emptying(Scope::Dm(person)));
    job::begin(cx, Some(person), scopes, [history, learned, Task::Confirm(Some(then))])
}

/// Returns the number of episodes.
pub fn erase_scope(cx: &mut Ctx, scope: Scope) -> Result<usize> {
    let count = cx.store.count::<Episode>(scope)?;
    let last = cx.store.last::<Episode>(scope)?.map(|last| last.id);
    let sweeps = last
        .map(|last| Sweep::Episodes(scope, last))
        .into_iter()
        .chain([Sweep::Scope(scope, cx.next_record())]);
    cx.broadcast(Broadcast::Emptying(scope));
    let tasks = sweeps.map(Task::Sweep).chain([Task::PlanRewrite]);
    job::begin(cx, scope.owner(), vec![scope], tasks).map(|()| count)
}

/// With the message in which they asked for it and the answer to that, unless the operator did.
pub fn forget(cx: &mut Ctx, person: PersonId, asked: Option<(&Message, Outgoing)>) -> Result<()> {
    let message = asked.as_ref().map(|&(message, _)| message);
    let mut scopes = scopes_of(cx, person)?;
    scopes.extend(message.map(|it| intake::sender(it).scope()).filter(|it| !scopes.contains(it)));
    let names = hearsay::names_of(cx, person, message)?;
    let groups = scopes.iter().filter(|scope| scope.is_group());
    let mut tasks =
        Vec::from_iter(groups.map(|&scope| Task::Hearsay(Hearsay::new(scope, names.clone()))));
    // Their episodes go first, as any do, so that a group's queues and insights hear of it.
    tasks.extend([Task::Sweep(Sweep::History(person)), Task::Forget(person)]);

    erased::note(cx, person, message)?;
    budget::carry_past_erasure(cx, person)?;
    calls::abandon_all(cx, person)?;
    outbox::withdraw_all(cx, person)?;
    rooms::of_mut(cx).forget(person);
    forgetting::clear_journal(cx, person)?;
    Contact::remove(cx, person)?;
    cx.broadcast(Broadcast::Emptying(Scope::Dm(person)));
    deferred::discard_before(cx, person, message.map_or(Time::MAX_UTC, |it| it.sent_at))?;
    tasks.push(match asked {
        Some((message, farewell)) => Task::Farewell(intake::sender(message), Box::new(farewell)),
        None => Task::PlanRewrite,
    });
    job::begin(cx, Some(person), scopes, tasks)
}

/// Episodes may have been brought into a DM in which they never wrote.
fn scopes_of(cx: &Ctx, person: PersonId) -> Result<Vec<Scope>> {
    let members = ChatMember::all_of(&cx.store, person)?.into_iter();
    Ok(members
        .map(|(id, _)| id.scope())
        .filter(|it| it.is_group())
        .chain([Scope::Dm(person)])
        .collect())
}
