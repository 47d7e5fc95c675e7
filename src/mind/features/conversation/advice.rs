//! Puts the advisers to work: tells them what was said and how things stand, and keeps what they collect.

use super::{
    exchange::{Burst, Contact},
    styles,
};
use crate::{
    brief::{Brief, Context, Dated, Situation},
    mind::shared::prelude::*,
};

pub fn hear(
    cx: &mut Ctx,
    contact: &mut Contact,
    Heard { episode, analysis }: Heard,
    cues: &Cues,
) -> Result<()> {
    // How their character feels in a story is for the model to see, and no state of theirs.
    let real = story::parted(cx.config, episode).map(|it| Analysis::of(cx.config, it.real));
    let cues = real.as_ref().map_or(*cues, |it| Cues { distress: cues.distress, ..it.cues() });
    let analysis = real.as_ref().unwrap_or(analysis);
    let heard = contact.own.brief.hear(cx.now, &Context::of(cx.config), analysis, &cues);
    styles::note_answer(cx, contact, heard.correction)?;

    for found in heard.collected {
        let (id, name) = (cx.next_record(), contact.person.name.clone());
        let (MemberId { chat, person }, at) = (contact.id, episode.at);
        let (goal, words) = (found.id, found.words);
        let found = Collected { id, chat, person, name, at, episode: episode.id, goal, words };
        history::collect(cx, &found)?;
        journal::write(
            cx,
            contact.id,
            Happening::Collected { goal: found.goal, words: found.words },
        )?;
    }
    Ok(())
}

/// Extraction supplies the feelings that the word lists cannot read, as in other languages.
pub fn on_sensed(cx: &mut Ctx, member: MemberId, said: &Episode, signal: SignalKind) -> Result<()> {
    cx.with_own(member, |cx, contact: &mut Contact| {
        contact.own.brief.learn(&Context::of(cx.config), &said.text, said.at, signal);
        Ok(())
    })
}

pub fn brief(cx: &mut Ctx, contact: &Contact, burst: &Burst) -> Result<Brief> {
    let (voice, life) = (prompt::voice(cx, contact), cx.day.life());
    let mut situation = Situation {
        language: voice.language,
        rapport: contact.member.rapport.at(cx.now),
        distress: contact.member.distress_at(cx.now),
        in_group: !contact.id.chat.is_dm(),
        // In a group it is told of its day only when someone asks.
        doing: day_words::activity(cx, voice.language).filter(|_| contact.id.chat.is_dm()),
        sleepy: life.inner_state(cx.now).is_sleepy(),
        mood: life
            .notable_mood(cx.now)
            .map(|it| it.level)
            .filter(|_| !contact.member.is_after_heavy(cx.now)),
        since_last_talk: contact
            .member
            .replies
            .last()
            .map(|last| burst.began - last)
            .unwrap_or_default(),
        noticed: insights::for_brief(cx, contact, voice.language)?,
        ..Situation::default()
    };
    let dated = |text, at| Dated { text, at, when: voice.appointment(at, contact.id.chat) };
    let dropped = Dropped::by(cx, contact.id)?;
    for open in follow_ups::mentionable(cx, contact.id.in_scope())? {
        match open.kind {
            _ if open.words().is_some_and(|words| dropped.is_touched_by(words)) => {}
            FollowUpKind::Plan { subject, .. } if contact.member.offered == Some(open.id) => {
                situation.follow_up = Some(subject);
            }
            FollowUpKind::Plan { subject, starts, .. } => {
                situation.plans.push(dated(subject, starts))
            }
            FollowUpKind::Promise(promise) => {
                situation
                    .promises
                    .push(dated(follow_ups::errand_text(voice, &promise.errand), promise.due));
            }
            FollowUpKind::Matter(matter)
                if matter.kind == MatterKind::Promise && !matter.theirs =>
            {
                situation.promises.push(dated(matter.text, matter.due.unwrap_or(open.opened)));
            }
            _ => {}
        }
    }
    let style = styles::of(cx, contact.id.person);
    let brief = contact.own.brief.brief(cx.now, &Context::of(cx.config), &situation, style);
    journal::announce(cx, Entry::new(cx.now, Some(contact.id), Happening::Brief(brief.clone())))?;
    Ok(brief)
}

pub fn replied(cx: &Ctx, contact: &mut Contact, brief: &Brief, sent: &str) {
    contact.own.brief.replied(cx.now, &Context::of(cx.config), brief, sent);
}
