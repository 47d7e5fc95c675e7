//! Which command does what, and the menu of them.

use super::{
    admit,
    answer::{self, Answer},
    arguments::record_id,
    group, link, listen, memory, owner, persona, remind, settings, tool, why,
};
use crate::{
    chat::MenuItem,
    mind::{
        features::{conversation, erasure, export, mirror, outreach},
        shared::prelude::*,
    },
};

/// `/forget confirm`.
pub fn forget(cx: &mut Ctx, contact: &Contact, message: &Message) -> Result<()> {
    let farewell = posting::answer_to(message, cx.say(contact, Phrase::Forgotten));
    erasure::forget(cx, contact.id.person, Some((message, farewell)))
}

pub fn run(cx: &mut Ctx, contact: &mut Contact, message: &Message, command: Command) -> Result<()> {
    if command.name != Some(CommandName::Tool) {
        questions::drop_proposal(cx, contact)?;
    }
    dispatch(cx, contact, message, command)?;
    safety::follow_command(cx, contact, message)
}

fn dispatch(
    cx: &mut Ctx,
    contact: &mut Contact,
    message: &Message,
    command: Command,
) -> Result<()> {
    use CommandName::*;
    let voice = cx.voice(contact);
    let say = |phrase| Answer::open(voice.say(phrase));
    let argument = command.argument;
    let Some(name) = command.name else {
        return answer::send(cx, contact, message, say(Phrase::UnknownCommand));
    };
    let answer = match name {
        _ if name.is_for_owners() && !is_owner(cx, contact)? => say(Phrase::OwnersOnly),
        Start => {
            match card::greeting(cx, contact) {
                Some(greeting) => greet(cx, contact, message, greeting)?,
                None => answer::send(cx, contact, message, say(Phrase::Start))?,
            }
            return outreach::ask_consent_once(cx, contact);
        }
        Help => help(cx, contact)?,
        Privacy => privacy(cx, contact)?,
        Reachout => settings::reachout(cx, contact, argument)?,
        Snooze => settings::snooze(cx, contact, argument)?,
        Quiet => settings::quiet(cx, contact, argument)?,
        Timezone => settings::timezone(cx, contact, argument)?,
        CommandName::Language => settings::language(cx, contact, argument)?,
        CommandName::Voice => settings::voice(cx, contact, argument),
        Remind => match remind::run(cx, contact, message, argument)? {
            Some(answer) => answer,
            None => return Ok(()),
        },
        Undo => Answer::after(cx, contact, Act::Undo(record_id(argument)))?,
        Retry if contact.with(cx, conversation::retry)? => {
            answer::send(cx, contact, message, say(Phrase::Retrying))?;
            return contact.with(cx, conversation::take_turn);
        }
        Retry => say(Phrase::NothingToRetry),
        New => {
            contact.with(cx, conversation::start_afresh)?;
            contact.with(cx, outreach::on_fresh_start)?;
            say(Phrase::FreshStart)
        }
        Remember => Answer::open(memory::remember(cx, contact, argument)?),
        Status => Answer::open(day_words::status(cx, voice)),
        Why => Answer::personal(why::explain(cx, contact)?),
        Memory => match memory::run(cx, contact, message, argument)? {
            Some(answer) => answer,
            None => return Ok(()),
        },
        Export => {
            if cx.is_host() {
                pass_to_those_who_know(cx, contact, message)?;
            }
            let (file, purpose) =
                answer::address(cx, contact, message, Answer::personal(String::new()));
            return export::begin(cx, contact.id, file, purpose);
        }
        Forget => {
            let buttons = vec![voice.button(Phrase::ButtonForget, "/forget confirm")];
            Answer { buttons, ..Answer::personal(voice.say(Phrase::ForgetAsk)) }
        }
        Persona => return persona::run(cx, contact, message, argument),
        CommandName::Link => return link::link(cx, contact, message, argument),
        Unlink => return link::unlink(cx, contact, message),
        Listen => return listen::run(cx, contact, message, argument),
        Group => group::run(cx, contact, message, argument)?,
        Tool => tool::run(cx, contact, argument)?,
        Admit => Answer::open(admit::run(cx, contact, message, argument)?),
        Usage => Answer::personal(owner::usage(cx, contact)?),
        Pause => Answer::personal(owner::pause(cx, contact, argument)?),
        Sticker => {
            let (owner, id) =
                (message.from.id, conversation::stickers::last_from(cx, message.from.id));
            Answer::personal(voice.say(Phrase::StickerId { platform: owner.platform.into(), id }))
        }
    };
    answer::send(cx, contact, message, answer)
}

/// A card's greeting sets the scene that they answer, so in a DM it is a turn of the history.
pub(super) fn greet(
    cx: &mut Ctx,
    contact: &mut Contact,
    message: &Message,
    text: String,
) -> Result<()> {
    let greeting = Outgoing { markup: Markup::Markdown, ..posting::answer_to(message, text) };
    let purpose = if contact.id.chat.is_dm() { Plain::Confirmation } else { Plain::Notice };
    posting::post(cx, contact, greeting, purpose)
}

/// Each character sends its own file.
fn pass_to_those_who_know(cx: &mut Ctx, contact: &Contact, message: &Message) -> Result<()> {
    let mut those = Vec::new();
    for (id, store) in cx.housemates() {
        for person in links::selves(&cx.store, contact.id.person)? {
            those.extend(intake::is_known_to(store, person)?.then(|| id.clone()));
        }
    }
    those.dedup();
    those.iter().for_each(|id| cx.relay(id, Relayed::Incoming(Incoming::Message(message.clone()))));
    Ok(())
}

fn is_owner(cx: &Ctx, contact: &Contact) -> Result<bool> {
    roll::is_owner(cx, contact.there().account())
}

fn help(cx: &Ctx, contact: &Contact) -> Result<Answer> {
    let (voice, is_owner) = (cx.voice(contact), is_owner(cx, contact)?);
    let offered = on_offer(cx.config).filter(|name| !name.is_for_owners() || is_owner);
    let line = |command| format!("/{command} – {}", voice.say(Phrase::Menu { command }));
    let lines: Vec<_> = offered.map(|name| line(name.as_str())).collect();
    Ok(Answer::open(voice.say(Phrase::Help { lines: &lines })))
}

/// The commands as the platforms list them.
pub fn menu(config: &Config) -> Vec<MenuItem> {
    let mut languages = Vec::from_iter(config.phrases.languages());
    languages.sort_by_key(|&language| language != config.settings.persona.language);
    let item = |&name: &CommandName| {
        let describe =
            |language| config.phrases.say(language, Phrase::Menu { command: name.as_str() }, 0);
        MenuItem { name, descriptions: languages.iter().map(|&it| (it, describe(it))).collect() }
    };
    on_offer(config).map(item).collect()
}

fn on_offer(config: &Config) -> impl Iterator<Item = &'static CommandName> {
    let has_choice = config.cast.household().count() > 1;
    CommandName::ALL.iter().filter(move |name| match name {
        CommandName::Persona => has_choice,
        CommandName::Tool => false,
        _ => true,
    })
}

/// The mirror has a phrase of its own, so that it is told of also where `privacy` is replaced.
fn privacy(cx: &Ctx, contact: &Contact) -> Result<Answer> {
    let usual = Phrase::Privacy { model: cx.settings.model.is_configured() };
    let phrases = [usual].into_iter().chain(mirror::notice_for(cx, contact.id)?);
    Ok(Answer::open(Vec::from_iter(phrases.map(|it| cx.voice(contact).say(it))).join("\n")))
}
