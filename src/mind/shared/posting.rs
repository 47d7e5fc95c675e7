//! Sending someone a message, and what follows from every delivery.

use super::addresses;
use super::{
    act::Question,
    bookmarks, history,
    identity::{Consent, Contact, Person, person_of},
    journal, questions, speaking,
};
use crate::{
    config::Access,
    mind::kernel::{Disclosure, Payload, prelude::*},
};

/// A message that no feature needs to hear of again.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Plain {
    /// No part of the conversation's history.
    Notice,
    /// The answer to a command in a group, sent by DM. If that fails, the group hears this.
    Private { fallback: Box<Outgoing> },
    /// Fixed words that are a turn of the conversation, as is the line that confirms a request.
    Confirmation,
    /// To a stranger: that they are not admitted.
    Refusal,
    /// To someone in distress who gets no other answer: whom to call.
    Referral,
}

impl Purpose for Plain {
    fn handling(&self) -> Handling {
        let notice = Handling::of(SentAs::Notice);
        match self {
            Self::Notice | Self::Private { .. } => notice,
            Self::Confirmation => Handling::of(SentAs::Reply),
            Self::Refusal => Handling { priority: Priority::Refusal, ..notice },
            Self::Referral => Handling { priority: Priority::Distress, ..notice },
        }
    }
}

/// A plain message that answers `message` where it was written.
pub fn answer_to(message: &Message, text: String) -> Outgoing {
    let answer = Outgoing::plain(message.place, text);
    match &message.origin {
        Origin::Typed(id) => answer.answering(Some(*id)),
        Origin::Interaction(interaction) => {
            Outgoing { interaction: Some(interaction.clone()), ..answer }
        }
        Origin::Button => answer,
    }
}

pub fn add_footer(message: &mut Outgoing, line: String) {
    message.footer = Some(match message.footer.take() {
        Some(earlier) => format!("{earlier}\n{line}"),
        None => line,
    });
}

/// Sends to someone who is admitted. The first message that they get says what it is.
pub fn post(
    cx: &mut Ctx,
    contact: &mut Contact,
    message: Outgoing,
    purpose: impl Purpose,
) -> Result<()> {
    post_with(cx, contact, message, purpose, Vec::new()).map(drop)
}

/// As [`post`], for a message that gives these notices.
pub fn post_with(
    cx: &mut Ctx,
    contact: &mut Contact,
    mut message: Outgoing,
    purpose: impl Purpose,
    mut notices: Vec<Notice>,
) -> Result<SendId> {
    // Help bears no small print.
    let is_help = contact.member.is_being_helped(cx.now)
        || notices.iter().any(|notice| matches!(notice, Notice::Crisis));
    if is_help {
        outbox::withdraw_all_but_text(cx, contact.id)?;
    }
    if contact.person.told.what_it_is.is_none() && !is_help {
        contact.person.told.what_it_is = Some(Disclosure::at(cx.now));
        add_footer(
            &mut message,
            cx.say(contact, Phrase::FirstContact { model: cx.settings.model.is_configured() }),
        );
        notices.push(Notice::WhatItIs);
    }
    let mut queued = QueuedMessage::new(cx, contact.id, message, purpose)?;
    if contact.member.distress_at(cx.now).is_some() && !queued.handling.is_unasked() {
        queued.handling.priority = Priority::Distress;
    }
    // A "yes" from here on answers this message, and no earlier question.
    if matches!(queued.handling.sent_as, SentAs::Opener | SentAs::Reminder) {
        questions::pass_over(cx, contact)?;
    }
    queued.notices = notices;
    queued.enqueue(cx)
}

pub fn tell_owners(cx: &mut Ctx, text: impl Fn(Voice) -> String) -> Result<()> {
    write_to_owners(cx, |voice, dm| Outgoing::plain(dm, text(voice))).map(drop)
}

/// Returns how many there are.
pub fn write_to_owners(cx: &mut Ctx, message: impl Fn(Voice, ChatId) -> Outgoing) -> Result<usize> {
    let Access { owners, blocked, .. } = roll::access(cx.host_store(), &cx.settings.access)?;
    for &account in owners.difference(&blocked) {
        let owner = MemberId { person: person_of(account), chat: ChatId::Dm(account) };
        let person = Person::if_readable(&cx.store, owner.person)?.unwrap_or_default();
        let message = message(cx.voice_in(person.language(cx.config), person.zone), owner.chat);
        outbox::enqueue(cx, owner, message, Plain::Notice)?;
    }
    Ok(owners.difference(&blocked).count())
}

/// A message whose delivery has ended. The feature that sent it puts it in the journal.
pub struct Delivered {
    pub member: MemberId,
    /// Or may have.
    pub arrived: bool,
    pub posted: Time,
    pub text: String,
    markup: Markup,
    footer: Option<String>,
    sent_as: SentAs,
    /// Where it went, which for a private answer is not where it was asked for.
    pub to: MemberId,
    pub place: Place,
}

/// Sees to what does not depend on its purpose.
pub fn settle(
    cx: &mut Ctx,
    queued: QueuedMessage,
    outcome: Delivery,
) -> Result<(Payload, Delivered)> {
    let QueuedMessage { member, message, purpose, handling, notices, posted, .. } = queued;
    let (arrived, sent_as) =
        (matches!(outcome, Delivery::Sent | Delivery::Unknown), handling.sent_as);
    let to = MemberId { chat: message.place.chat, ..member };
    let wrote_first = matches!(sent_as, SentAs::Reminder | SentAs::Opener);
    if outcome != Delivery::Sent || wrote_first {
        cx.with_contact(member, |cx, contact| {
            if outcome != Delivery::Sent {
                notices.into_iter().try_for_each(|notice| mark_untold(cx, contact, notice))?;
            }
            if outcome == Delivery::Unreachable && to.chat.is_dm() == member.chat.is_dm() {
                addresses::note_unreachable(cx, contact, to.chat)?;
            }
            if arrived && wrote_first { bookmarks::renew_at(cx, contact, to.chat) } else { Ok(()) }
        })?;
    }
    let Outgoing { text, markup, footer, place, .. } = message;
    Ok((purpose, Delivered { member, arrived, posted, text, markup, footer, sent_as, to, place }))
}

impl Delivered {
    pub fn journal(&self, cx: &mut Ctx) -> Result<()> {
        if self.arrived {
            journal::write(cx, self.to, Happening::sent(self.text.clone(), self.sent_as))?;
        }
        self.journal_footer(cx)
    }

    pub fn journal_footer(&self, cx: &mut Ctx) -> Result<()> {
        let Some(text) = self.footer.clone().filter(|_| self.arrived) else { return Ok(()) };
        journal::write(cx, self.to, Happening::sent(text, SentAs::Notice))
    }

    /// History holds only what was really sent.
    pub fn keep_in_history(&self, cx: &mut Ctx) -> Result<EpisodeId> {
        let episode = self.as_turn(cx)?;
        history::keep(cx, &episode).map(|()| episode.id)
    }

    pub fn keep_as_fixed_words(&self, cx: &mut Ctx) -> Result<EpisodeId> {
        let episode = Episode { settled: true, ..self.as_turn(cx)? };
        history::keep(cx, &episode).map(|()| episode.id)
    }

    /// A model is told of it in a note. Shown it as words of its own, it would write more of the kind.
    pub fn keep_as_notice(&self, cx: &mut Ctx) -> Result<()> {
        let speaker = Speaker::Companion(SentAs::Notice);
        let episode = Episode { settled: true, speaker, ..self.as_turn(cx)? };
        history::keep(cx, &episode)
    }

    fn as_turn(&self, cx: &mut Ctx) -> Result<Episode> {
        let speaker = Speaker::Companion(self.sent_as);
        history::turn(cx, self.member, self.place, speaker, cx.now, self.text.clone())
    }
}

pub fn on_delivered(cx: &mut Ctx, purpose: Plain, delivered: Delivered) -> Result<()> {
    delivered.journal(cx)?;
    match (purpose, delivered.arrived) {
        (Plain::Private { fallback }, false) => cx.with_contact(delivered.member, |cx, contact| {
            post(cx, contact, *fallback, Plain::Notice)
        }),
        (Plain::Confirmation, true) => cx.with_contact(delivered.member, |cx, contact| {
            delivered.keep_as_fixed_words(cx)?;
            // A reply that is still to come is the one to be spoken.
            match contact.member.is_owed_a_reply {
                true => Ok(()),
                false => speaking::read_out(cx, contact, &delivered.text, delivered.markup),
            }
        }),
        _ => Ok(()),
    }
}

fn mark_untold(cx: &mut Ctx, contact: &mut Contact, notice: Notice) -> Result<()> {
    let Contact { id, person, member, .. } = contact;
    match notice {
        Notice::WhatItIs => person.told.what_it_is = None,
        Notice::AiReminder { before } => {
            person.told.what_it_is = person.told.what_it_is.and(Some(before))
        }
        Notice::Crisis => member.crisis = None,
        Notice::Consent if member.consent == Consent::Off => {
            member.consent = Consent::Unasked;
            person.asked.take_if(|asked| matches!(asked.question, Question::Consent));
        }
        Notice::Consent => {}
        Notice::NoModel => person.told.no_model = false,
        Notice::ZoneWanted => person.told.zone_wanted = false,
        Notice::Paused => person.told.paused = false,
        Notice::Cap => budget::mark_unheard(cx, id.chat)?,
    }
    Ok(())
}
