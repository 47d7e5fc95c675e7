//! Puts the advisers to work: tells them what was said and how things stand, and keeps what they collect.

use super::{Burst, styles};
use crate::{
    config::Config,
    memory::{Collected, Episode, LoopKind, MatterKind, SignalKind},
    mind::{
        Step, TieId, awareness,
        brief::{Brief, Context, Dated, Situation},
        contact::Contact,
        cues::Cues,
        day,
        journal::{self, Happening},
        loops, prompt, reminders,
    },
    store::Result,
};

fn context(config: &Config) -> Context<'_> {
    Context { cue_words: &config.cue_words, words: &config.brief_words, playbook: &config.playbook }
}

pub fn hear(step: &mut Step, contact: &mut Contact, episode: &Episode, cues: &Cues) -> Result<()> {
    let heard = contact.tie.counsel.hear(step.now, &context(step.config), &episode.text, cues);
    styles::note_answer(step, contact, heard.correction)?;
    awareness::heard(step, episode)?;
    for found in heard.collected {
        let (id, name) = (step.next_record(), contact.person.name.clone());
        let (TieId { chat, person }, at) = (contact.id, episode.at);
        let (goal, words) = (found.id, found.words);
        journal::write(
            step,
            Some(contact.id),
            Happening::Collected { goal: goal.clone(), words: words.clone() },
        )?;
        step.store.put(&Collected {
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
pub fn sensed(step: &mut Step, tie: TieId, said: &Episode, signal: SignalKind) -> Result<()> {
    step.with_contact(tie, |step, contact| {
        contact.tie.counsel.learn(&context(step.config), said, signal);
        Ok(())
    })
}

pub fn brief(step: &mut Step, contact: &Contact, burst: &Burst) -> Result<Brief> {
    let (voice, life) = (prompt::voice(step, contact), step.day.life());
    let mut situation = Situation {
        language: voice.language,
        rapport: contact.tie.rapport.at(step.now),
        distress: contact.tie.distress_at(step.now),
        in_group: !contact.id.chat.is_dm(),
        doing: day::words::activity(step, voice.language),
        sleepy: life.inner_state(step.now).is_sleepy(),
        mood: life.notable_mood(step.now).map(|mood| mood.level),
        since_last_talk: contact
            .tie
            .exchange
            .last_reply()
            .map(|last| burst.began - last)
            .unwrap_or_default(),
        noticed: awareness::for_brief(step, contact, voice.language)?,
        ..Situation::default()
    };
    let dated = |text, at| Dated { text, at, when: voice.appointment(at, contact.id.chat) };
    for open in loops::unpaused(step, contact.id)? {
        match open.kind {
            LoopKind::Plan { subject, .. } if contact.tie.approach.offered == Some(open.id) => {
                situation.follow_up = Some(subject);
            }
            LoopKind::Plan { subject, starts, .. } => situation.plans.push(dated(subject, starts)),
            LoopKind::Promise(promise) => {
                situation
                    .promises
                    .push(dated(reminders::errand_text(voice, &promise.errand), promise.due));
            }
            LoopKind::Matter(matter) if matter.kind == MatterKind::Promise && !matter.theirs => {
                situation.promises.push(dated(matter.text, matter.due.unwrap_or(open.opened)));
            }
            LoopKind::Thread { .. } | LoopKind::Kept { .. } | LoopKind::Matter(_) => {}
        }
    }
    let style = styles::of(step, contact.id.person);
    let brief = contact.tie.counsel.brief(step.now, &context(step.config), &situation, style);
    journal::write(step, Some(contact.id), Happening::Brief(brief.clone()))?;
    Ok(brief)
}

pub fn replied(step: &Step, contact: &mut Contact, brief: &Brief, sent: &str) {
    contact.tie.counsel.replied(step.now, &context(step.config), brief, sent);
}
