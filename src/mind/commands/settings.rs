//! The commands for a person's own limits and settings.

use super::{answer::Answer, arguments::is_off};
use crate::mind::shared::{Quiet, VoiceChoice, prelude::*};

pub fn reachout(cx: &mut Ctx, contact: &mut Contact, argument: &str) -> Result<Answer> {
    let paces = [Consent::On, Consent::Off, Consent::Rarely, Consent::Often];
    if let Some(consent) = paces.into_iter().find(|it| argument.eq_ignore_ascii_case(it.into())) {
        return Answer::after(cx, contact, Act::Reachout(consent));
    }
    let usage = Phrase::ReachoutUsage { pace: contact.member.consent.into() };
    Ok(Answer::choice(cx.say(contact, usage), CommandName::Reachout, &paces.map(Into::into)))
}

pub fn snooze(cx: &mut Ctx, contact: &mut Contact, argument: &str) -> Result<Answer> {
    let until =
        if is_off(argument) { Some(None) } else { cx.reader(contact).end(argument).map(Some) };
    personal(cx, contact, until.map(Act::Snooze), Phrase::SnoozeUsage)
}

pub fn quiet(cx: &mut Ctx, contact: &mut Contact, argument: &str) -> Result<Answer> {
    let hours = cx.reader(contact).hours(argument).filter(|(from, to)| from != to);
    let quiet =
        hours.map(|(from, to)| Quiet::Hours(from, to)).or(is_off(argument).then_some(Quiet::Never));
    personal(cx, contact, quiet.map(Act::Quiet), Phrase::QuietUsage)
}

pub fn timezone(cx: &mut Ctx, contact: &mut Contact, argument: &str) -> Result<Answer> {
    let (act, zone) = (
        cx.reader(contact).zone(argument).map(Act::Timezone),
        contact.person.zone.map(|it| it.to_string()),
    );
    personal(cx, contact, act, Phrase::ZoneUsage { zone: zone.as_deref() })
}

fn personal(
    cx: &mut Ctx,
    contact: &mut Contact,
    act: Option<Act>,
    usage: Phrase,
) -> Result<Answer> {
    match act {
        Some(act) => Answer::after(cx, contact, act).map(Answer::for_the_asker),
        None => Ok(Answer::personal(cx.say(contact, usage))),
    }
}

pub fn voice(cx: &mut Ctx, contact: &mut Contact, argument: &str) -> Answer {
    if cx.settings.model.speech.is_none() {
        return Answer::open(cx.say(contact, Phrase::NoVoice));
    }
    let choices = [VoiceChoice::On, VoiceChoice::Off, VoiceChoice::Auto];
    let Some(choice) = choices.into_iter().find(|it| argument.eq_ignore_ascii_case(it.into()))
    else {
        let usage = cx.say(contact, Phrase::VoiceUsage { choice: contact.person.voice.into() });
        return Answer::choice(usage, CommandName::Voice, &choices.map(Into::into));
    };
    contact.person.voice = choice;
    speaking::try_again_in(cx, contact.place().chat);
    Answer::open(cx.say(contact, Phrase::VoiceSet { choice: choice.into() }))
}

pub fn language(cx: &mut Ctx, contact: &mut Contact, argument: &str) -> Result<Answer> {
    if let Some(language) = cx.config.language_named(argument) {
        return Answer::after(cx, contact, Act::Language(language));
    }
    let offered = Vec::from_iter(cx.config.languages().iter().map(Language::code));
    Ok(Answer::choice(cx.say(contact, Phrase::LanguageUsage), CommandName::Language, &offered))
}
