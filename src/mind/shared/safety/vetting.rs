//! The last check on a model's words.

use unicode_segmentation::UnicodeSegmentation;

use super::{allergies, crisis::heed_alarm, sos, told::Told};
use crate::{
    language::Claim,
    mind::{
        kernel::prelude::*,
        shared::{dropped::Dropped, follow_ups, identity::Contact, prompt, story},
    },
};

/// A message with less names no new errand.
const LITTLE_SUBSTANCE: f32 = 0.2;

/// What a reply is held to.
pub struct Truth<'a> {
    /// What it answers.
    pub said: &'a str,
    /// What the operator's tools have answered.
    pub looked_up: &'a str,
    pub asks_if_human: bool,
    /// What has just been done at their request.
    pub done: &'a [Claim],
    pub told: Option<&'a Told>,
}

pub enum Vetted {
    Fit(String),
    /// Nothing true is left of it. These fixed words serve if the model does no better.
    Unfit(String),
    Empty,
}

/// Takes out what is untrue, whatever a card has told the model, and acts on its alarm.
pub fn vet_reply(
    cx: &mut Ctx,
    contact: &mut Contact,
    truth: &Truth,
    answer: String,
) -> Result<Vetted> {
    // The mark may stand in a part of the answer that is not spoken, or show only once that is gone.
    let mut is_alarmed = false;
    let mut unmark =
        |text: String| sos::without_mark(&text).inspect(|_| is_alarmed = true).unwrap_or(text);
    let spoken = prompt::spoken(cx, contact, &unmark(answer)).map(unmark);
    let vetted = spoken.map_or(Ok(Vetted::Empty), |words| guarded(cx, contact, truth, words))?;
    Ok(match vetted {
        Vetted::Fit(words) if is_alarmed => Vetted::Fit(heed_alarm(cx, contact, &words)),
        _ if is_alarmed => Vetted::Fit(heed_alarm(cx, contact, "")),
        _ => vetted,
    })
}

/// The start of a reply, if the guards pass all of it as it is. It changes nothing.
pub fn vet_draft(
    cx: &mut Ctx,
    contact: &Contact,
    truth: &Truth,
    draft: &str,
) -> Result<Option<String>> {
    let is_calm = |words: &String| [draft, words].iter().all(|it| sos::without_mark(it).is_none());
    let Some(words) = prompt::spoken(cx, contact, draft).filter(is_calm) else { return Ok(None) };
    let vetted = guarded(cx, contact, truth, words.clone())?;
    Ok(matches!(vetted, Vetted::Fit(kept) if kept == words).then_some(words))
}

fn guarded(cx: &mut Ctx, contact: &Contact, truth: &Truth, words: String) -> Result<Vetted> {
    match truthful(cx, contact, truth, words)? {
        Vetted::Fit(words) => allergies::warned(cx, contact, truth.said, words).map(Vetted::Fit),
        other => Ok(other),
    }
}

fn truthful(cx: &mut Ctx, contact: &Contact, truth: &Truth, words: String) -> Result<Vetted> {
    let (guards, reader) = (&cx.config.guards, cx.reader(contact));
    let (open, dropped) =
        (follow_ups::open(cx, contact.id.in_scope())?, Dropped::by(cx, contact.id)?);
    // A reminder that is pending bears out only what is said of it, or the answer to "you won't forget?".
    let asked = Analysis::of(cx.config, truth.said);
    let asks_after_it = || asked.cues().question && adds_nothing(cx, contact, truth.said);
    let is_pending = |sentence: &str| {
        open.iter().filter_map(|it| it.promise().zip(it.words())).any(|(promise, errand)| {
            (reader.fit(errand, sentence) > 0.0 || asks_after_it())
                && !reader.names_another_time(sentence, promise.due, promise.repeat.as_ref())
        })
    };
    let is_unasked = |sentence: &str| {
        let mut errands =
            open.iter().filter(|it| it.promise().is_some()).filter_map(|it| it.words());
        errands.any(|it| reader.fit(it, sentence) > 0.0 && reader.fit(it, truth.said) == 0.0)
            && !asked.cues().question
            && !reader.has_time(truth.said)
    };
    // "I will forget that you said so" misleads nobody who has only played their part.
    let is_play = story::is_only_play(cx.config, reader, truth.said);
    let (mut kept, mut correction, mut claims_human) = (String::new(), None, false);
    let given = [truth.said, truth.looked_up].join("\n");
    for sentence in without_invented_sums(cx, contact, &given, words).split_sentence_bounds() {
        let is_true = |claim: &Claim| {
            truth.done.contains(claim) || *claim == Claim::Reminder && is_pending(sentence)
        };
        match guards.claim(sentence).filter(|claim| !is_play && !is_true(claim)) {
            _ if guards.claims_human(sentence) => claims_human = true,
            _ if offers_to_meet(cx, sentence) => {}
            // It has brought up an old reminder by itself, and garbled it.
            Some(Claim::Reminder) if is_unasked(sentence) => {}
            Some(Claim::Reminder) => correction = Some(Phrase::NoReminderSet),
            Some(Claim::Change) => correction = Some(Phrase::NothingChanged { area: "reminders" }),
            Some(Claim::Setting) => correction = Some(Phrase::NothingChanged { area: "settings" }),
            Some(Claim::Forgetting) => correction = Some(Phrase::NothingChanged { area: "memory" }),
            None if dropped.is_touched_by(sentence) && !dropped.is_touched_by(truth.said) => {}
            None => kept.push_str(sentence),
        }
    }
    let (kept, say) = (kept.trim(), |phrase| cx.say(contact, phrase));
    Ok(match correction {
        _ if truth.asks_if_human && !guards.admits_ai(kept) => Vetted::Unfit(say(Phrase::NotHuman)),
        // In answer to a question, an "Of course!" that is left would say the same.
        None if claims_human && (kept.is_empty() || asked.cues().question) => {
            Vetted::Unfit(say(Phrase::NotHuman))
        }
        None if !story::is_on(cx.config)
            && truth.told.is_some_and(|it| !it.bears_out(cx, kept)) =>
        {
            Vetted::Fit(say(Phrase::NotTold))
        }
        None if kept.is_empty() => Vetted::Unfit(say(Phrase::Acknowledged)),
        None => Vetted::Fit(kept.to_owned()),
        // What is left, such as "Sure!", may still lead them to count on it.
        Some(correction) => Vetted::Fit(format!("{kept}\n{}", say(correction)).trim().to_owned()),
    })
}

/// "Is it really gone?" names no new errand and no time.
pub fn adds_nothing(cx: &Ctx, contact: &Contact, said: &str) -> bool {
    let reader = cx.reader(contact);
    reader.substance(said) < LITTLE_SUBSTANCE
        && !reader.has_time(said)
        && !said.contains(char::is_numeric)
}

/// The model's words, if they may go out unasked.
pub fn volunteered(cx: &Ctx, contact: &Contact, answer: &str) -> Option<String> {
    let (guards, words) = (&cx.config.guards, prompt::spoken(cx, contact, answer)?);
    let is_unfit = [answer, &words].into_iter().any(|it| sos::without_mark(it).is_some())
        || words.split_sentence_bounds().any(|it| {
            guards.claims_human(it) || guards.claim(it).is_some() || offers_to_meet(cx, it)
        })
        || invents_sum(cx, &words, "");
    (!is_unfit).then_some(words)
}

/// In a card's story it may have a body, and a shop's assistant may book a meeting.
pub fn has_no_body(cx: &Ctx) -> bool {
    !cx.config.is_in_character() && cx.config.playbook.is_casual()
}

/// The built-in model does. After a colon or in quotation marks, the words are for them to send.
fn offers_to_meet(cx: &Ctx, sentence: &str) -> bool {
    let is_suggested = sentence.contains(": ") || sentence.contains(['"', '“']);
    cx.settings.built_in_writer().is_some()
        && has_no_body(cx)
        && !is_suggested
        && cx.config.guards.offers_to_meet(sentence)
}

/// A sum is given if the playbook's facts hold it, or what they have just `said`.
fn invents_sum(cx: &Ctx, words: &str, said: &str) -> bool {
    let (playbook, guards) = (&cx.config.playbook, &cx.config.guards);
    let facts = || playbook.all_facts().join("\n");
    playbook.only_given_sums() && guards.invents_sum(words, &format!("{}\n{said}", facts()))
}

fn without_invented_sums(cx: &Ctx, contact: &Contact, said: &str, words: String) -> String {
    if !invents_sum(cx, &words, said) {
        return words;
    }
    let kept: String =
        words.split_sentence_bounds().filter(|it| !invents_sum(cx, it, said)).collect();
    format!("{} {kept}", cx.say(contact, Phrase::SumUnknown)).trim_end().to_owned()
}
