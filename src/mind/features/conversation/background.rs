//! What a reply may draw on besides the history, each thing with its date.

use super::documents::{self, Source};
use super::exchange::{Burst, Contact};
use super::group_notes;
use super::group_questions;
use crate::mind::shared::prelude::*;

/// A plan or a reminder further off than this has no bearing on today's talk.
const IN_SIGHT: Duration = Duration::days(14);
const OVERHEARD_LINES: usize = 6;

/// As much as fits in three eighths of the prompt, the most pressing first. Then the card's notes,
/// which have their own room.
pub fn for_reply(
    cx: &mut Ctx,
    contact: &mut Contact,
    burst: &Burst,
    pending: &[Episode],
    found: &Found,
) -> Result<Vec<String>> {
    let voice = prompt::voice(cx, contact);
    let mut notes = vec![prompt::now(cx, contact)];
    notes.extend(about_the_message(cx, contact, burst, pending));
    let said =
        &Analysis::of(cx.config, Vec::from_iter(pending.iter().map(|it| &*it.text)).join("\n"));
    // What a small model is told, it brings up. So it hears of its day and of reminders only when
    // they may be meant, as far as the word lists of their language can show that.
    let [asks_of_its_day, greets, is_of_them, invites] = said.shows_each([
        Cue::AboutCompanion,
        Cue::Greeting,
        Cue::AboutThemselves,
        Cue::Invitation,
    ]);
    let is_curious = said.cues().question
        || asks_of_its_day
        || said.shows(Cue::AboutPromise)
        || ![Language::ENGLISH, Language::CHINESE]
            .contains(&said.language().unwrap_or(voice.language));
    if cx.config.playbook.is_casual() {
        let is_heavy = contact.member.is_after_heavy(cx.now);
        notes.extend(match () {
            () if asks_of_its_day
                || is_curious && !is_of_them && !invites && contact.id.chat.is_dm() =>
            {
                Some(day_words::for_model(cx, voice, asks_of_its_day, is_heavy))
            }
            () => greets.then(|| {
                voice.instruct(Instruction::Greeted { in_character: cx.config.is_in_character() })
            }),
        });
    }
    let mut from_memory =
        remembered(cx, contact, voice, Some(said.text()).filter(|_| !is_curious))?;
    from_memory.extend(match contact.id.chat {
        ChatId::Dm(_) => [
            self_told::notes(cx, voice, contact.id.person, said)?,
            recall::notes(cx, voice, found)?,
        ]
        .concat(),
        _ => group_notes::for_reply(
            cx,
            contact,
            voice,
            said,
            found,
            group_questions::subject(cx, contact, said)?,
        )?,
    });
    let dropped = Dropped::by(cx, contact.id)?;
    from_memory.retain(|note| !dropped.is_touched_by(note));
    contact.own.exchange.notes.sift(cx, &mut from_memory);
    notes.extend(from_memory);
    let mut room = 3 * prompt::eighth(cx, contact);
    notes.retain(|note| room.checked_sub(tokens(note)).map(|left| room = left).is_some());
    notes.extend(card::lore(cx, contact, pending)?);
    notes.extend(card::post_history(cx, contact));
    Ok(notes)
}

/// What the reply must keep to, however little else it is told.
pub fn what_holds(
    cx: &Ctx,
    contact: &Contact,
    Burst { known, .. }: &Burst,
    said: &str,
) -> Vec<String> {
    let is_invited = contact.member.distress_at(cx.now).is_none()
        && Analysis::of(cx.config, said).shows(Cue::Invitation);
    let notes = [
        (is_invited && safety::has_no_body(cx)).then_some(Instruction::Invited),
        safety::Told::is_asked_for(cx, contact, said).then_some(Instruction::TheirLife),
        (!known.receipts.is_empty()).then_some(Instruction::Receipts { lines: &known.receipts }),
        (known.asks_if_human || known.was_unfit)
            .then_some(Instruction::Truth { asked: known.asks_if_human }),
    ];
    let voice = prompt::voice(cx, contact);
    notes
        .into_iter()
        .flatten()
        .map(|it| voice.instruct(it))
        .chain(prompt::language(cx, contact))
        .collect()
}

/// For a provider that refused more.
pub fn least(cx: &Ctx, contact: &Contact, burst: &Burst) -> Vec<String> {
    let is_unopened = burst.unopened || !burst.photos.is_empty();
    let unopened =
        is_unopened.then(|| prompt::voice(cx, contact).instruct(Instruction::Attachment));
    [prompt::now(cx, contact)]
        .into_iter()
        .chain(unopened)
        .chain(card::post_history(cx, contact))
        .collect()
}

fn about_the_message(
    cx: &Ctx,
    contact: &Contact,
    burst: &Burst,
    pending: &[Episode],
) -> Vec<String> {
    let voice = prompt::voice(cx, contact);
    let lines = rooms::of(cx).lines(contact.place().chat, cx.now, OVERHEARD_LINES);
    let waited = pending.first().filter(|first| cx.now - first.at > turns::STAMP_AFTER);
    let when = waited.map(|first| voice.moment(first.at));
    let quoted = burst
        .quote
        .as_ref()
        .map(|quote| prompt::shortened(&quote.text, 2 * prompt::eighth(cx, contact)));
    let unread = documents::unread(burst, pending);
    let notes = [
        burst.quote.as_ref().zip(quoted.as_deref()).map(|(quote, text)| Instruction::Quote {
            author: quote.author.as_deref(),
            pictured: !quote.media.is_empty(),
            text,
        }),
        (burst.unopened || unread.iter().any(|(_, it)| matches!(it, Source::File(_))))
            .then_some(Instruction::Attachment),
        unread
            .iter()
            .any(|(_, it)| matches!(it, Source::Link(_)))
            .then_some(Instruction::LinkUnread),
        burst.rounds.came_to_nothing().then_some(Instruction::ToolsOutOfReach),
        burst.reaction.as_deref().map(|emoji| Instruction::Reaction { emoji }),
        when.as_deref().map(|when| Instruction::Waited { when }),
        (!lines.is_empty()).then_some(Instruction::Overheard { lines: &lines }),
    ];
    notes.into_iter().flatten().map(|note| voice.instruct(note)).collect()
}

/// With `only_about`, the reminders are those that it speaks of.
fn remembered(
    cx: &mut Ctx,
    contact: &Contact,
    voice: Voice,
    only_about: Option<&str>,
) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    let in_sight = |at: Time| at - voice.now < IN_SIGHT;
    for open in follow_ups::mentionable(cx, contact.id.in_scope())? {
        match &open.kind {
            FollowUpKind::Plan { subject, starts, over, .. } if in_sight(*starts) => {
                let (when, past) = (&voice.appointment(*starts, contact.id.chat), *over <= cx.now);
                notes.push(voice.instruct(Instruction::Plan { subject, when, past }));
            }
            FollowUpKind::Promise(promise) if in_sight(promise.due) => {
                let text = &follow_ups::errand_text(voice, &promise.errand);
                let when = &voice.appointment(promise.due, contact.id.chat);
                let reader = cx.reader(contact);
                if only_about
                    .is_none_or(|said| reader.fit(text, said) > 0.0 || reader.has_time(said))
                {
                    notes.push(voice.instruct(Instruction::Promise { text, when }));
                }
            }
            _ => {}
        }
    }
    for pin in cx.store.scan_back::<Pin>(contact.id.in_scope()) {
        let Pin { text, at, .. } = &pin?;
        notes.push(voice.instruct(Instruction::Pinned { text, when: &voice.moment(*at) }));
    }
    Ok(notes)
}
