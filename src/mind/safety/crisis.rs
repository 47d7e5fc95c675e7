//! Help for someone in distress, in fixed words that need no model and no budget.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use crate::{
    chat::{Command, CommandName, Message, MessageId, Outgoing, Time},
    config::{Cue, Phrase},
    mind::{
        Step,
        contact::{Contact, Tie},
        cues::Distress,
        letters::{self, Purpose},
        notices::Notice,
        voice::Voice,
    },
    store::Result,
};

/// Within this, someone who goes on talking gets the model's replies and not the same lines again.
const CRISIS_LASTS: Duration = Duration::minutes(30);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Crisis {
    kind: Distress,
    since: Time,
}

impl Tie {
    pub fn distress_at(&self, now: Time) -> Option<Distress> {
        let holds = |crisis: &Crisis| (crisis.since..crisis.since + CRISIS_LASTS).contains(&now);
        self.crisis.filter(holds).map(|crisis| crisis.kind)
    }
}

/// False if it has just answered the like.
pub fn answer_distress(
    step: &mut Step,
    contact: &mut Contact,
    message: Option<MessageId>,
    kind: Distress,
) -> Result<bool> {
    if contact.tie.distress_at(step.now) == Some(kind) {
        return Ok(false);
    }
    send_help(step, contact, message, kind).map(|()| true)
}

pub fn send_help(
    step: &mut Step,
    contact: &mut Contact,
    message: Option<MessageId>,
    kind: Distress,
) -> Result<()> {
    begin(step, contact, kind);
    let text = help(step, contact, kind);
    post(step, contact, message, text)
}

/// A command's argument can cry for help too. The answer goes where the command's own did.
pub fn follow_command(step: &mut Step, contact: &mut Contact, message: &Message) -> Result<()> {
    // A reminder that was refused for it has brought the contacts already.
    let was_helped = contact.tie.crisis.is_some_and(|crisis| crisis.since == step.now)
        && Command::parse(&message.text).is_some_and(|it| it.name == Some(CommandName::Remind));
    let Some(kind) = shown_in(step, message).filter(|_| !was_helped) else { return Ok(()) };
    begin(step, contact, kind);
    let answer = letters::answer_to(message, help(step, contact, kind));
    letters::post_with(step, contact, answer, Purpose::Notice, vec![Notice::Crisis]).map(drop)
}

/// Someone who is not admitted is still told whom to call.
pub fn help_for_stranger(step: &Step, voice: Voice, message: &Message) -> Option<String> {
    let danger = shown_in(step, message)? == Distress::Danger;
    Some(voice.say(Phrase::CrisisReferral { danger, contacts: &contacts_in(step, voice) }))
}

fn shown_in(step: &Step, message: &Message) -> Option<Distress> {
    Distress::shown_by(&step.config.cue_words.scan(&message.text))
}

/// For someone who goes on talking when no model can answer.
pub fn stay_with_them(
    step: &mut Step,
    contact: &mut Contact,
    message: Option<MessageId>,
    kind: Distress,
) -> Result<()> {
    let (danger, contacts) = (kind == Distress::Danger, &contacts(step, contact));
    let text = step.say(contact, Phrase::CrisisGoesOn { danger, contacts });
    post(step, contact, message, text)
}

/// What to say in place of setting a reminder to harm themselves. `None` for any other errand.
pub fn refuse_errand(step: &Step, contact: &mut Contact, errand: &str) -> Option<String> {
    step.config.cue_words.scan(errand).shows(Cue::SelfHarm).then(|| {
        begin(step, contact, Distress::SelfHarm);
        step.say(contact, Phrase::ReminderHarmful { contacts: &contacts(step, contact) })
    })
}

/// The model has seen a risk, and `words` are the rest of its answer.
pub(super) fn heed_alarm(step: &Step, contact: &mut Contact, words: &str) -> String {
    let known = contact.tie.distress_at(step.now).is_some();
    if !known {
        begin(step, contact, Distress::SelfHarm);
    }
    match words.trim() {
        "" => help(step, contact, Distress::SelfHarm),
        words if known => words.to_owned(),
        words => format!("{words}\n{}", contacts(step, contact)),
    }
}

fn begin(step: &Step, contact: &mut Contact, kind: Distress) {
    contact.tie.crisis = Some(Crisis { kind, since: step.now });
    contact.tie.heavy_at = Some(step.now);
}

fn post(step: &mut Step, contact: &mut Contact, to: Option<MessageId>, text: String) -> Result<()> {
    let answer = Outgoing::plain(contact.place(), text).answering(to);
    letters::post_with(step, contact, answer, Purpose::Confirmation, vec![Notice::Crisis]).map(drop)
}

fn help(step: &Step, contact: &Contact, kind: Distress) -> String {
    let (danger, contacts) = (kind == Distress::Danger, &contacts(step, contact));
    step.say(contact, Phrase::Crisis { danger, contacts })
}

fn contacts(step: &Step, contact: &Contact) -> String {
    contacts_in(step, step.voice(contact))
}

fn contacts_in(step: &Step, voice: Voice) -> String {
    let configured = step.settings.safety.crisis_contacts.clone();
    configured.unwrap_or_else(|| voice.say(Phrase::CrisisContacts))
}
