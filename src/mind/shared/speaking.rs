//! Which messages are spoken, and paying for that. The runtime makes the sound.

use std::collections::HashMap;

use super::identity::{Contact, VoiceChoice};
use crate::{
    chat::{Form, MediaKind, Voicing},
    mind::kernel::{
        prelude::*,
        usage::{self, Heading},
    },
};

/// In bytes, which is under two minutes in English and in Chinese alike.
const LONGEST: usize = 1500;
/// Failures in a row, after which the server is left alone for a while.
const DOWN_AFTER: u8 = 3;
const SERVER_RESTS: Duration = Duration::minutes(2);
/// Speech for a chat that takes none would be paid for in vain.
const CHAT_RESTS: Duration = Duration::hours(1);
/// After this, the talk has moved on.
const EXTRA_LASTS: Duration = Duration::seconds(90);

/// A message that nothing is lost without: a sticker, or the sound of what has come as text.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extra {
    ExtraUntil(Time),
}

impl Purpose for Extra {
    fn handling(&self) -> Handling {
        let &Self::ExtraUntil(stale) = self;
        Handling::of(SentAs::Interjection).until(stale)
    }
}

/// It is no part of the history.
pub fn on_delivered(_: &mut Ctx, _: Extra, _: super::posting::Delivered) -> Result<()> {
    Ok(())
}

pub fn send_extra(cx: &mut Ctx, member: MemberId, message: Outgoing) -> Result<()> {
    outbox::enqueue(cx, member, message, Extra::ExtraUntil(cx.now + EXTRA_LASTS))
}

/// What has been learned since the start.
#[derive(Default)]
struct Setbacks {
    failures: u8,
    last_failure: Time,
    refused: HashMap<ChatId, Time>,
}

impl Setbacks {
    fn forbid(&self, chat: ChatId, now: Time) -> bool {
        let within = |since: Time, rest| (since..since + rest).contains(&now);
        self.failures >= DOWN_AFTER && within(self.last_failure, SERVER_RESTS)
            || self.refused.get(&chat).is_some_and(|&at| within(at, CHAT_RESTS))
    }
}

pub fn note_message(contact: &mut Contact, message: &Message) {
    let has_voice = message.media.iter().any(|media| media.kind == MediaKind::Voice);
    contact.member.spoke = has_voice && message.forward.is_none();
}

/// Whether this reply goes as a voice message. If so, that has been paid for.
pub fn speaks(cx: &mut Ctx, contact: &Contact, text: &str) -> Result<bool> {
    // Nobody in distress waits for speech, and a number to call must be there to read.
    let is_calm = contact.member.distress_at(cx.now).is_none();
    Ok(is_calm && is_wanted(cx, contact) && !must_be_seen(text) && pay(cx, contact.id, text)?)
}

/// For words that have arrived as text because they had to.
pub fn read_out(cx: &mut Ctx, contact: &Contact, text: &str, markup: Markup) -> Result<()> {
    if !is_wanted(cx, contact) || !pay(cx, contact.id, text)? {
        return Ok(());
    }
    let message = Outgoing { markup, form: Form::Echo, ..Outgoing::plain(contact.place(), text) };
    send_extra(cx, contact.id, message)
}

/// They may have changed what their platform allows.
pub fn try_again_in(cx: &mut Ctx, chat: ChatId) {
    cx.transient_mut::<Setbacks>().refused.remove(&chat);
}

pub fn on_voiced(cx: &mut Ctx, send: SendId, outcome: Voicing) -> Result<()> {
    let (now, queued) = (cx.now, cx.store.get::<QueuedMessage>(send.0)?);
    let setbacks = cx.transient_mut::<Setbacks>();
    match outcome {
        Voicing::Recorded => setbacks.failures = 0,
        Voicing::Refused => {
            setbacks.refused.retain(|_, at| now - *at < CHAT_RESTS);
            setbacks.refused.extend(queued.map(|it| (it.message.place.chat, now)));
        }
        Voicing::Failed { was_free } => {
            (setbacks.failures, setbacks.last_failure) = (setbacks.failures.saturating_add(1), now);
            if let Some(queued) = queued.filter(|_| was_free) {
                budget::correct(cx, budget::Payer::of(Some(queued.member), Priority::Reply), 0)?;
            }
        }
    }
    Ok(())
}

fn is_wanted(cx: &Ctx, contact: &Contact) -> bool {
    let chat = contact.place().chat;
    let is_chosen = match contact.person.voice {
        VoiceChoice::On => true,
        VoiceChoice::Off => false,
        VoiceChoice::Auto => contact.member.spoke,
    };
    is_chosen
        && cx.settings.model.speech.is_some()
        && chat.platform() != Platform::Local
        && !cx.transient::<Setbacks>().is_some_and(|it| it.forbid(chat, cx.now))
}

/// Code, a table, a spoiler, a command, or an address of any kind.
fn must_be_seen(text: &str) -> bool {
    regex::regex!(
        r"[`|]|~~~|(?m)^(    |\t)[^ \t*+0-9-]|(^|[ \n(])/[a-z]|://|\]\(|[A-Za-z0-9]\.[a-z]{2}"
    )
    .is_match(text)
}

/// False if there is too much to say, or nothing, or the caps have no room for it.
fn pay(cx: &mut Ctx, member: MemberId, text: &str) -> Result<bool> {
    let is_fit = text.len() <= LONGEST && text.chars().any(char::is_alphanumeric);
    if !is_fit || !budget::spend_on_speech(cx, member)? {
        return Ok(false);
    }
    let heading =
        Heading { asked: cx.now, purpose: CallPurpose::Speech, person: Some(member.person) };
    usage::note_call(cx, Some(member), heading, Bill::estimated(tokens(text), 0)).map(|()| true)
}
