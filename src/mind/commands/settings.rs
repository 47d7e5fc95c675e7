//! A person's own limits and settings. Each change returns the line that confirms it.

use super::{Answer, arguments::is_off};
use crate::{
    chat::{ChatId, CommandName, Language, Outgoing, Time},
    config::Phrase,
    mind::{
        Step,
        contact::{Contact, Quiet},
        letters::{self, Purpose},
        notices::Notice,
        outreach::{self, Consent},
    },
    store::Result,
};

pub fn ask_consent_once(step: &mut Step, contact: &mut Contact) -> Result<()> {
    let is_apt = contact.id.chat.is_dm() && contact.tie.distress_at(step.now).is_none();
    if !is_apt || contact.tie.approach.consent != Consent::Unasked {
        return Ok(());
    }
    contact.tie.approach.consent = Consent::Off;
    let voice = step.voice(contact);
    let mut question = Outgoing::plain(contact.place(), voice.say(Phrase::AskConsent));
    question.buttons = vec![
        voice.button(Phrase::ButtonYes, "/reachout on"),
        voice.button(Phrase::ButtonNo, "/reachout off"),
    ];
    letters::post_with(step, contact, question, Purpose::Notice, vec![Notice::Consent]).map(drop)
}

pub(super) fn reachout(step: &mut Step, contact: &mut Contact, argument: &str) -> Result<Answer> {
    let paces = [Consent::On, Consent::Off, Consent::Rarely, Consent::Often];
    if let Some(consent) = paces.into_iter().find(|it| argument.eq_ignore_ascii_case(it.into())) {
        return set_consent(step, contact, consent).map(Answer::open);
    }
    let usage = Phrase::ReachoutUsage { pace: contact.tie.approach.consent.into() };
    Ok(Answer::choice(step.say(contact, usage), CommandName::Reachout, &paces.map(Into::into)))
}

/// A yes holds for the chat that it is given in. A no in a DM holds everywhere.
pub fn set_consent(step: &mut Step, contact: &mut Contact, consent: Consent) -> Result<String> {
    let apply = |step: &mut Step, contact: &mut Contact| {
        if std::mem::replace(&mut contact.tie.approach.consent, consent).is_given()
            && !consent.is_given()
        {
            step.store.back_up_soon();
        }
        outreach::plan_next(step, contact)
    };
    let in_group = !contact.id.chat.is_dm();
    match consent {
        Consent::Off if !in_group => step.in_each_chat(contact, apply)?,
        _ => apply(step, contact)?,
    }
    Ok(step.say(contact, Phrase::Reachout { pace: consent.into(), in_group }))
}

pub fn snooze(step: &Step, contact: &mut Contact, argument: &str) -> String {
    if is_off(argument) {
        contact.person.snoozed_until = None;
        return step.say(contact, Phrase::SnoozeEnded);
    }
    match step.reader(contact).end(argument) {
        Some(until) => set_snooze(step, contact, until),
        None => step.say(contact, Phrase::SnoozeUsage),
    }
}

pub fn set_snooze(step: &Step, contact: &mut Contact, until: Time) -> String {
    contact.person.snoozed_until = Some(until);
    let voice = step.voice(contact);
    match contact.id.chat {
        ChatId::Dm(_) => voice.say(Phrase::Snoozed { until: &voice.moment(until) }),
        // When their Monday begins says where they live.
        ChatId::Group(_) => voice.say(Phrase::SnoozedInGroup),
    }
}

pub fn quiet(step: &Step, contact: &mut Contact, argument: &str) -> String {
    if is_off(argument) {
        contact.person.quiet = Quiet::Never;
        return step.say(contact, Phrase::QuietOff);
    }
    let Some((from, to)) = step.reader(contact).hours(argument).filter(|(from, to)| from != to)
    else {
        return step.say(contact, Phrase::QuietUsage);
    };
    contact.person.quiet = Quiet::Hours(from, to);
    let [from, to] = &[from, to].map(|time| time.format("%H:%M").to_string());
    step.say(contact, Phrase::QuietHours { from, to, zone_known: contact.person.zone.is_some() })
}

pub(super) fn language(step: &Step, contact: &mut Contact, argument: &str) -> Answer {
    let Some(language) = Language::from_tag(argument) else {
        let usage = step.say(contact, Phrase::LanguageUsage);
        return Answer::choice(usage, CommandName::Language, &Language::ALL.map(Language::code));
    };
    contact.person.chosen_language = Some(language);
    Answer::open(step.say(contact, Phrase::LanguageSet))
}
