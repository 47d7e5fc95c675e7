//! Who is admitted, and what the others are told.

use super::{
    identity::{ChatMember, person_of},
    knocks,
    posting::Plain,
    safety,
};
use crate::{chat::code, config::Secret, mind::kernel::prelude::*};

/// A message that is longer holds more than a code.
const LONGEST_CLAIM: usize = 200;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    /// Until this rings, a stranger is not told again that they are not admitted.
    TurnedAway(PersonId),
    /// Nor, after a cry for help, whom to call.
    Referred(PersonId),
}

alarm! { Timer:
    Self::TurnedAway(person) => name: (person, "turned-away"), about: Some(person);
    Self::Referred(person) => name: (person, "referred"), about: Some(person)
}

/// That it is gone is all that it means.
pub fn on_timer(_: &mut Ctx, _: Timer, _: Time) -> Result<()> {
    Ok(())
}

/// It goes by the account and the very chat, so a link admits nobody.
pub fn admits(cx: &Ctx, id: MemberId, within: &[GroupId]) -> Result<bool> {
    let listed = roll::of(cx, id.account())?;
    if listed.is_blocked {
        return Ok(false);
    }
    if !id.chat.is_dm() {
        return admits_group(cx, id.chat, within);
    }
    if listed.rank.is_some() {
        return Ok(true);
    }
    for store in cx.household_stores().filter(|_| cx.settings.access.member_dms) {
        for (id, member) in ChatMember::all_of(store, person_of(id.account()))? {
            if admits_group(cx, id.chat, &member.within)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

pub fn admits_group(cx: &Ctx, chat: ChatId, within: &[GroupId]) -> Result<bool> {
    for &group in within.iter().chain(&chat.group()).filter(|_| !chat.is_dm()) {
        if roll::has_group(cx, group)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// An owner code that has made its owner, by a keyed hash.
#[derive(Clone, Serialize, Deserialize)]
struct UsedCode(u64);

record!(UsedCode as "used-code", key: u64 = |it| it.0, about: |_| None);

/// Alone, among a few words, or after the `/start` that Telegram's link sends.
pub fn holds_owner_code(cx: &Ctx, message: &Message) -> bool {
    let is_in = |it: &Secret| code::plain(&message.text).contains(&code::plain(it.expose()));
    message.place.chat.is_dm()
        && message.text.len() <= LONGEST_CLAIM
        && cx.settings.access.owner_code.as_ref().is_some_and(is_in)
}

/// For a message that holds the code. Returns whether it has made them an owner.
pub fn claim(cx: &mut Ctx, account: AccountId) -> Result<bool> {
    let Some(code) = &cx.settings.access.owner_code else { return Ok(false) };
    let used = UsedCode(cx.global.hash(&format!("owner code {}", code::plain(code.expose()))));
    if cx.store.get_or_fail::<UsedCode>(used.0)?.is_some() || roll::of(cx, account)?.is_blocked {
        return Ok(false);
    }
    cx.store.shared().put(&used)?;
    roll::change(cx, account, |it| it.rank = Some(roll::Rank::Owner)).map(|()| true)
}

/// Nothing that they wrote is kept.
pub fn turn_away(cx: &mut Ctx, message: &Message) -> Result<()> {
    let person = person_of(message.from.id);
    let blocked = roll::of(cx, message.from.id)?.is_blocked;
    let (list, id) = match message.place.chat {
        ChatId::Dm(_) => ("people", message.from.id.to_string()),
        ChatId::Group(group) | ChatId::Server(group) => ("groups", group.to_string()),
    };
    if let (ChatId::Group(group), false) = (message.place.chat, blocked) {
        cx.act(Action::GroupRefused { group, within: message.within.clone() });
    }
    let is_told =
        message.place.chat.is_dm() && cx.store.timer(&Timer::TurnedAway(person))?.is_some();
    let asked = !blocked && !is_told && knocks::pass_on(cx, message)?;
    let voice = cx.voice_for(message);
    let (text, purpose, mark) = match safety::help_for_stranger(cx, voice, message) {
        Some(help) => (help, Plain::Referral, Timer::Referred(person)),
        None => (
            voice.say(Phrase::NotAdmitted { list, id: &id, asked }),
            Plain::Refusal,
            Timer::TurnedAway(person),
        ),
    };
    let mut line = Outgoing::plain(message.place, text);
    if let Origin::Interaction(interaction) = &message.origin {
        // Left unanswered, it would show them "thinking…" for a quarter of an hour.
        line.interaction = Some(interaction.clone());
    } else {
        if blocked || !message.place.chat.is_dm() || cx.store.timer(&mark)?.is_some() {
            return Ok(());
        }
        cx.store.set_timer(cx.now + Duration::days(1), mark)?;
    }
    let member = MemberId { person, chat: message.place.chat };
    outbox::enqueue(cx, member, line, purpose)
}

/// Someone who was turned away today hears that they may now write.
pub fn welcome(cx: &mut Ctx, account: AccountId) -> Result<()> {
    let (member, mark) = (MemberId::dm(person_of(account)), Timer::TurnedAway(person_of(account)));
    if cx.store.timer(&mark)?.is_none() {
        return Ok(());
    }
    cx.store.cancel_timer(&mark)?;
    let line = Outgoing::plain(member.chat, cx.voice_in(None, None).say(Phrase::Welcome));
    outbox::enqueue(cx, member, line, Plain::Notice)
}
