//! Puts the advisers to work: tells them what was said and how things stand, and keeps what they collect.

use super::{Burst, styles};
use crate::brief::{Brief, Context, Dated, Situation};
use crate::language::Cues;
use crate::{
    config::Config,
    memory::{Collected, Episode, FollowUpKind, MatterKind, SignalKind},
    mind::{
        Ctx, MemberId, awareness,
        contact::Contact,
        day,
        journal::{self, Happening},
        loops, prompt, reminders,
    },
    store::Result,
};

fn context(config: &Config) -> Context<'_> {
    Context::of(config)
}

pub fn hear(cx: &mut Ctx, contact: &mut Contact, episode: &Episode, cues: &Cues) -> Result<()> {
    let said = crate::language::Analysis::of(cx.config, &episode.text);
    let heard = contact.tie.counsel.hear(cx.now, &context(cx.config), &said, cues);
    styles::note_answer(cx, contact, heard.correction)?;
    awareness::heard(cx, episode)?;
    for found in heard.collected {
        let (id, name) = (cx.next_record(), contact.person.name.clone());
        let (MemberId { chat, person }, at) = (contact.id, episode.at);
        let (goal, words) = (found.id, found.words);
        journal::write(
            cx,
            Some(contact.id),
            Happening::Collected { goal: goal.clone(), words: words.clone() },
        )?;
        cx.store.put(&Collected {
            id,
            chat,
            person,
            name,
            at,
            episode: episode.id,
            goal,
            words,
        })?;
    }
    Ok(())
}

/// Extraction supplies the feelings that the word lists cannot read, as in other languages.
pub fn sensed(cx: &mut Ctx, tie: MemberId, said: &Episode, signal: SignalKind) -> Result<()> {
    cx.with_contact(tie, |cx, contact| {
        contact.tie.counsel.learn(&context(cx.config), &said.text, said.at, signal);
        Ok(())
    })
}

pub fn brief(cx: &mut Ctx, contact: &Contact, burst: &Burst) -> Result<Brief> {
    let (voice, life) = (prompt::voice(cx, contact), cx.day.life());
    let mut situation = Situation {
        language: voice.language,
        rapport: contact.tie.rapport.at(cx.now),
        distress: contact.tie.distress_at(cx.now),
        in_group: !contact.id.chat.is_dm(),
        doing: day::words::activity(cx, voice.language),
        sleepy: life.inner_state(cx.now).is_sleepy(),
        mood: life.notable_mood(cx.now).map(|mood| mood.level),
        since_last_talk: contact
            .tie
            .exchange
            .last_reply()
            .map(|last| burst.began - last)
            .unwrap_or_default(),
        noticed: awareness::for_brief(cx, contact, voice.language)?,
        ..Situation::default()
    };
    let dated = |text, at| Dated { text, at, when: voice.appointment(at, contact.id.chat) };
    for open in loops::unpaused(cx, contact.id)? {
        match open.kind {
            FollowUpKind::Plan { subject, .. } if contact.tie.approach.offered == Some(open.id) => {
                situation.follow_up = Some(subject);
            }
            FollowUpKind::Plan { subject, starts, .. } => {
                situation.plans.push(dated(subject, starts))
            }
            FollowUpKind::Promise(promise) => {
                situation
                    .promises
                    .push(dated(reminders::errand_text(voice, &promise.errand), promise.due));
            }
            FollowUpKind::Matter(matter)
                if matter.kind == MatterKind::Promise && !matter.theirs =>
            {
                situation.promises.push(dated(matter.text, matter.due.unwrap_or(open.opened)));
            }
            FollowUpKind::Thread { .. } | FollowUpKind::Kept { .. } | FollowUpKind::Matter(_) => {}
        }
    }
    let style = styles::of(cx, contact.id.person);
    let brief = contact.tie.counsel.brief(cx.now, &context(cx.config), &situation, style);
    journal::write(cx, Some(contact.id), Happening::Brief(brief.clone()))?;
    Ok(brief)
}

pub fn replied(cx: &Ctx, contact: &mut Contact, brief: &Brief, sent: &str) {
    contact.tie.counsel.replied(cx.now, &context(cx.config), brief, sent);
}
