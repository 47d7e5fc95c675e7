//! Edits and deletions, carried into the history and into what rests on it.

use super::{documents, exchange::Contact, reply};
use crate::{
    brief,
    language::links,
    mind::shared::{intake::Wording, prelude::*},
};

/// Files and photos stay with their message, and a page with its link.
fn reworded(episode: &Episode, Wording { text, forward }: Wording) -> Episode {
    let before = documents::links_in(episode);
    let now =
        [links(&text), forward.as_ref().map(|it| links(&it.text)).unwrap_or_default()].concat();
    let stays = |it: &&Enclosure| match it {
        Enclosure::Forward(_) => false,
        Enclosure::Page { url, .. } => now.contains(url) || !before.contains(url),
        _ => true,
    };
    let kept = episode.enclosures.iter().filter(stays).cloned();
    let enclosures = forward.map(Enclosure::Forward).into_iter().chain(kept).collect();
    Episode { text: text.trim().to_owned(), enclosures, withheld: false, ..episode.clone() }
}

/// `now` is `None` for a deletion. Returns the message whose words have changed, and whose it is.
pub fn on_changed(
    cx: &mut Ctx,
    chat: ChatId,
    message: MessageId,
    now: Option<Wording>,
    open_to: Option<GroupId>,
) -> Result<Option<(MemberId, EpisodeId)>> {
    let Some(posted) = posted::find(&cx.store, chat, message)? else { return Ok(None) };
    let member = posted.member(&cx.store)?;
    let Some(episode) = cx.store.get::<Episode>((member.scope(), posted.episode))? else {
        return Ok(None);
    };
    let edited = now.map(|wording| reworded(&episode, wording));
    if edited.as_ref().is_some_and(|edited| edited.texts().eq(episode.texts())) {
        return Ok(None);
    }
    // Words that were put in after its channel turned private are not for the whole server.
    let edited = edited.filter(|it| !matches!(it.scope, Scope::Server(_)) || open_to.is_some());
    if episode.overheard {
        forgetting::forget(cx, episode.scope, &[episode.id])?;
        match edited {
            Some(edited) => history::keep(cx, &edited)?,
            None => posted.remove(cx),
        }
        return Ok(None);
    }
    cx.with_own(member, |cx, contact: &mut Contact| {
        let collected =
            cx.store.all_that(member.in_scope(), |it: &Collected| it.episode == episode.id)?;
        // They may quote it.
        contact.own.exchange.asides.clear();
        questions::drop_proposal(cx, contact)?;
        if questions::open(contact).is_some_and(|it| !matches!(it.question, Question::Consent))
            && episode.settled
        {
            questions::close(cx, contact)?;
        }
        match edited {
            Some(edited) => {
                let is_its_plan = |it: &FollowUp| {
                    it.episode == Some(episode.id) && follow_ups::subject(it).is_some()
                };
                let plans = cx.store.all_that(member.in_scope(), is_its_plan)?;
                forgetting::forget(cx, episode.scope, &[episode.id])?;
                follow_plans(cx, contact, &episode, &edited, plans)?;
                read_again(cx, contact, &edited, message, collected)?;
            }
            None => {
                forgetting::forget_with_replies(cx, episode.scope, &[episode.id])?;
                posted.remove(cx);
            }
        }
        let answering = contact.own.exchange.answering.as_ref();
        if answering.is_some_and(|reply| reply.burst.episodes.contains(&posted.episode)) {
            reply::cut_in(cx, contact)?;
            reply::after_burst(cx, contact)?;
        }
        Ok(())
    })?;
    Ok(Some((member, posted.episode)))
}

/// Its plans follow the new words at once. Its reminders wait for the reading.
fn follow_plans(
    cx: &mut Ctx,
    contact: &Contact,
    old: &Episode,
    new: &Episode,
    noted: Vec<FollowUp>,
) -> Result<()> {
    let plans = |said| {
        Vec::from_iter(cx.statements_in(contact, said).into_iter().filter_map(|it| match it {
            Statement::Plan(plan) => Some(plan),
            _ => None,
        }))
    };
    let (before, now) = (plans(old), plans(new));
    if contact.member.unread_from.is_some_and(|first| new.id >= first) {
        return Ok(());
    }
    // A typo that is mended does not bring back a time that has been changed since.
    if before == now && !now.is_empty() {
        return noted.iter().try_for_each(|open| follow_ups::save(cx, open));
    }
    let ahead = Vec::from_iter(now.into_iter().filter(|plan| plan.over > cx.now));
    ahead.iter().try_for_each(|plan| follow_ups::note_plan(cx, contact, new, plan).map(drop))
}

fn read_again(
    cx: &mut Ctx,
    contact: &mut Contact,
    edited: &Episode,
    message: MessageId,
    collected: Vec<Collected>,
) -> Result<()> {
    history::keep(cx, edited)?;
    let cues = story::cues(cx.config, &Analysis::of(cx.config, &edited.text));
    if let Some(words) = brief::collectable(&edited.text, &cues) {
        for earlier in collected {
            history::collect(cx, &Collected { words: words.clone(), ..earlier })?;
        }
    }
    if cues.heavy {
        contact.member.heavy_at = Some(cx.now);
    }
    if let Some(kind) = cues.distress
        && safety::answer_distress(cx, contact, Some(message), kind)?
    {
        reply::drop_all(cx, contact)?;
    }
    Ok(())
}
