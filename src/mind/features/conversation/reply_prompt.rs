//! The prompt for a reply.

use std::collections::HashSet;

use super::group_questions;
use super::{
    acquaintance, background, document_prompt, documents,
    exchange::{Burst, Contact, Extent},
    photos, tool_rounds,
};
use crate::{brief::Brief, chat::Task, mind::shared::prelude::*};

const PHOTO_TOKENS: usize = 300;
/// Two short sentences. A small model is told as much, and writes five.
const ENOUGH_TOKENS: usize = 28;

pub fn of(
    cx: &mut Ctx,
    contact: &mut Contact,
    burst: &Burst,
    brief: &Brief,
    found: &Found,
) -> Result<Prompt> {
    let (voice, is_whole) = (prompt::voice(cx, contact), burst.extent == Extent::Whole);
    let (pending, half) = (burst.read(cx, contact)?, 4 * prompt::eighth(cx, contact));
    // What was read and what was looked up have half of the prompt between them.
    let for_tools = if pending.iter().any(documents::has_any) { half / 2 } else { half };
    let question = &document_prompt::question(&pending);
    let tools = tool_rounds::for_prompt(cx, contact, burst, question, for_tools);
    let of_tools = tools.results.iter().map(|it| tokens(&it.text) + turns::TURN_TOKENS).sum();
    let mut words = pending.clone();
    let read = match is_whole || pending.iter().any(documents::has_any) {
        true => document_prompt::of(cx, contact, &mut words, half.saturating_sub(of_tools))?,
        false => Default::default(),
    };
    let has_documents = !read.text.is_empty();
    let said = words.iter().map(|it| turns::line(voice, it)).collect::<Vec<_>>().join("\n");
    let (profile, reminders) = match is_whole {
        true => {
            let (profile, mut beside) = acquaintance::for_reply(cx, contact, &said)?;
            if !has_documents && tools.results.is_empty() {
                beside.extend(group_questions::beside(cx, contact, &pending, found)?);
            }
            (profile, beside)
        }
        false => Default::default(),
    };
    let (mut notes, photos) = match is_whole {
        true => (
            background::for_reply(cx, contact, burst, &pending, found)?,
            [photos::earlier(cx, contact, burst)?, burst.photos.clone()].concat(),
        ),
        false => (background::least(cx, contact, burst), Vec::new()),
    };
    let with_new = !burst.photos.is_empty();
    if photos.len() > burst.photos.len() {
        notes.push(voice.instruct(Instruction::EarlierPhotos { with_new }));
    }
    notes.extend(read.notes);
    notes.extend((!tools.results.is_empty()).then(|| voice.instruct(Instruction::FromTools)));
    // A card or a trade may call for more, and so does a crisis.
    let is_texting = safety::has_no_body(cx) && contact.member.distress_at(cx.now).is_none();
    let enough =
        is_texting.then_some(if brief.allows_more() || !reminders.is_empty() || has_documents {
            3 * ENOUGH_TOKENS
        } else {
            ENOUGH_TOKENS
        });
    // In a crisis the brief says how to take it.
    let brief =
        if is_whole || contact.member.distress_at(cx.now).is_some() { &*brief.text } else { "" };
    let brief = read.in_place_of_the_brief.as_deref().unwrap_or(brief);
    notes.extend(reminders);
    notes.extend(background::what_holds(cx, contact, burst, &said));
    notes.push(voice.instruct(Instruction::Handover { person: contact.name(), brief }));
    let reserved = photos.len() * PHOTO_TOKENS + of_tools + tokens(&read.text);
    let frame =
        Frame::new(cx, contact, profile.as_deref(), &notes, &said, reserved).led_by(&read.text);
    let turns = match burst.extent {
        Extent::Alone => Vec::new(),
        Extent::HistoryOnly => history(cx, contact, burst, frame.room_for_history)?,
        Extent::Whole => {
            let kept =
                acquaintance::room_for_summaries(cx, contact).min(frame.room_for_history / 4);
            let history = history(cx, contact, burst, frame.room_for_history - kept)?;
            acquaintance::summaries(cx, contact, kept)?.into_iter().chain(history).collect()
        }
    };
    let task = match photos.is_empty() {
        true => Task::Message,
        false => Task::MessageWithPhotos {
            photos,
            if_unopened: prompt::note(&voice.instruct(if with_new {
                Instruction::Attachment
            } else {
                Instruction::EarlierPhotosGone
            })),
        },
    };
    Ok(Prompt { task, enough, tools, ..frame.around(turns) })
}

/// The history begins where it did last time. Once it no longer fits, its older half goes.
fn history(cx: &Ctx, contact: &mut Contact, burst: &Burst, room: usize) -> Result<Vec<Turn>> {
    let (voice, exchange) = (prompt::voice(cx, contact), &contact.own.exchange);
    // What they wrote while memory was being searched gets a reply of its own.
    let is_unanswered =
        |id| [burst].into_iter().chain(&exchange.waiting).any(|it| it.episodes.contains(&id));
    let (mut episodes, mut size) = (Vec::new(), 0);
    for episode in
        turns::backwards(cx, contact, contact.member.history_from.max(exchange.shown_from))
    {
        let mut episode = episode?;
        // Shown its own lists and quotations, the built-in model makes up more of them.
        let is_copied = episode.settled
            && !episode.is_theirs()
            && episode.scope.is_group()
            && cx.settings.built_in_writer().is_some();
        if !is_unanswered(episode.id) && !is_copied {
            extracts::cut_to_their_start(cx, contact, &mut episode);
            size += tokens(&turns::line(voice, &episode)).min(room / 2) + turns::TURN_TOKENS;
            episodes.push(episode);
        }
        if size > room {
            break;
        }
    }
    episodes.reverse();
    // In a group, the reply to another may come after a fresh start has put their question away.
    let mut heard = HashSet::from([Some(contact.id.person)]);
    episodes.retain(|episode| {
        heard.extend(episode.is_theirs().then_some(episode.person));
        episode.speaker != Speaker::Companion(SentAs::Reply) || heard.contains(&episode.person)
    });
    let all = turns::each(voice, &episodes, room / 2);
    if size <= room && turns::tokens_in(&all) <= room {
        return Ok(all.into_iter().flatten().collect());
    }
    // One long message takes the room for a turn, and is no reason to give the history up.
    let is_crowded_out = room < 2 * prompt::eighth(cx, contact);
    if is_crowded_out {
        return Ok(turns::fitting(voice, &episodes, room));
    }
    // Their last exchange stays, if it can.
    let dropped = (episodes.len() - turns::latest_within(&all, room / 2))
        .min(episodes.len().saturating_sub(2));
    if let Some(last_dropped) = dropped.checked_sub(1).map(|last| episodes[last].id) {
        contact.own.exchange.shown_from = last_dropped;
    }
    Ok(turns::fitting(voice, &episodes[dropped..], room))
}
