//! The chat commands. They answer at once and, `/retry` aside, call no model.

mod arguments;
pub mod erasure;
mod export;
mod memory;
mod owner;
mod remind;
pub mod settings;
pub mod timezone;
mod why;

use super::{
    Ctx,
    contact::Contact,
    conversation, day,
    letters::{self, Purpose},
    prompt,
};
use crate::{
    chat::{
        Attachment, Button, ChatId, Command, CommandName, Language, Markup, MenuItem, Message,
        Outgoing,
    },
    config::{Config, Phrase},
    store::Result,
};

#[derive(Default)]
struct Answer {
    text: String,
    buttons: Vec<Button>,
    attachment: Option<Attachment>,
    audience: Audience,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Audience {
    #[default]
    Chat,
    /// It holds personal data, so a group must not see it.
    Asker,
}

impl Answer {
    fn open(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// Telegram's menu sends a command without its argument, so the arguments come as buttons.
    fn choice(text: String, command: CommandName, arguments: &[&str]) -> Self {
        let button = |&argument: &&str| Button {
            label: argument.to_owned(),
            command: format!("/{} {argument}", command.as_str()),
        };
        Self { buttons: arguments.iter().map(button).collect(), ..Self::open(text) }
    }

    fn personal(text: String) -> Self {
        Self { text, audience: Audience::Asker, ..Self::default() }
    }
}

pub fn concerns_their_data(command: Command) -> bool {
    matches!(command.name, Some(CommandName::Export | CommandName::Forget))
}

pub fn run(cx: &mut Ctx, contact: &mut Contact, message: &Message, command: Command) -> Result<()> {
    use CommandName::*;
    let voice = cx.voice(contact);
    let say = |phrase| Answer::open(voice.say(phrase));
    let argument = command.argument;
    let Some(name) = command.name else {
        return send(cx, contact, message, say(Phrase::UnknownCommand));
    };
    let answer = match name {
        _ if name.is_for_owners() && !is_owner(cx, contact) => say(Phrase::OwnersOnly),
        Start => {
            match prompt::greeting(cx, contact) {
                Some(greeting) => greet(cx, contact, message, greeting)?,
                None => send(cx, contact, message, say(Phrase::Start))?,
            }
            return settings::ask_consent_once(cx, contact);
        }
        Help => help(cx, contact),
        Privacy => say(Phrase::Privacy { model: cx.has_model() }),
        Reachout => settings::reachout(cx, contact, argument)?,
        Snooze => Answer::personal(settings::snooze(cx, contact, argument)),
        Quiet => Answer::personal(settings::quiet(cx, contact, argument)),
        Timezone => Answer::personal(timezone::run(cx, contact, argument)?),
        CommandName::Language => settings::language(cx, contact, argument),
        Remind => remind::run(cx, contact, argument)?,
        Retry if conversation::retry(cx, contact)? => {
            send(cx, contact, message, say(Phrase::Retrying))?;
            return conversation::take_turn(cx, contact);
        }
        Retry => say(Phrase::NothingToRetry),
        New => {
            conversation::start_afresh(cx, contact)?;
            say(Phrase::FreshStart)
        }
        Remember => Answer::open(memory::remember(cx, contact, argument)?),
        Status => Answer::open(day::words::status(cx, voice)),
        Why => Answer::personal(why::explain(cx, contact)?),
        Memory => memory::run(cx, contact, argument)?,
        Export => {
            let files = export::files(cx, contact)?;
            return files.into_iter().try_for_each(|file| send(cx, contact, message, file));
        }
        Forget => erasure::ask(voice),
        Usage => Answer::personal(owner::usage(cx, contact)?),
        Pause => Answer::personal(owner::pause(cx, contact, argument)),
    };
    send(cx, contact, message, answer)
}

/// A card's greeting sets the scene that they answer, so in a DM it is a turn of the history.
fn greet(cx: &mut Ctx, contact: &mut Contact, message: &Message, text: String) -> Result<()> {
    let greeting = Outgoing { markup: Markup::Markdown, ..letters::answer_to(message, text) };
    let purpose = if contact.id.chat.is_dm() { Purpose::Confirmation } else { Purpose::Notice };
    letters::post(cx, contact, greeting, purpose).map(drop)
}

fn send(cx: &mut Ctx, contact: &mut Contact, message: &Message, answer: Answer) -> Result<()> {
    let (outgoing, purpose) = address(cx, contact, message, answer);
    letters::post(cx, contact, outgoing, purpose).map(drop)
}

/// An interaction's answer is seen by the asker alone. Otherwise a personal one goes by DM.
fn address(cx: &Ctx, contact: &Contact, message: &Message, answer: Answer) -> (Outgoing, Purpose) {
    let Answer { text, buttons, attachment, audience } = answer;
    let outgoing = Outgoing { buttons, attachment, ..letters::answer_to(message, text) };
    if audience == Audience::Chat || contact.id.chat.is_dm() || outgoing.interaction.is_some() {
        return (outgoing, Purpose::Notice);
    }
    let fallback = Box::new(letters::answer_to(message, cx.say(contact, Phrase::DmMeFirst)));
    let by_dm =
        Outgoing { place: ChatId::Dm(contact.id.person).into(), reply_to: None, ..outgoing };
    (by_dm, Purpose::Private { fallback })
}

fn is_owner(cx: &Ctx, contact: &Contact) -> bool {
    cx.settings.access.owners.contains(&contact.id.person)
}

fn help(cx: &Ctx, contact: &Contact) -> Answer {
    let voice = cx.voice(contact);
    let offered =
        CommandName::ALL.iter().filter(|name| !name.is_for_owners() || is_owner(cx, contact));
    let line = |command| format!("/{command} – {}", voice.say(Phrase::Menu { command }));
    let lines: Vec<_> = offered.map(|name| line(name.as_str())).collect();
    Answer::open(voice.say(Phrase::Help { lines: &lines }))
}

/// The commands as the platforms list them.
pub fn menu(config: &Config) -> Vec<MenuItem> {
    let mut languages = Language::ALL;
    languages.sort_by_key(|&language| language != config.settings.persona.language);
    let item = |&name: &CommandName| {
        let describe =
            |language| config.phrases.say(language, Phrase::Menu { command: name.as_str() }, 0);
        MenuItem {
            name,
            descriptions: languages.map(|language| (language, describe(language))).into(),
        }
    };
    CommandName::ALL.iter().map(item).collect()
}
