//! The request that sends one part, which can be made plainer until Telegram takes it.

use serde_json::{Value, json};
use telegram_reqwest::multipart::{self, Form};
use teloxide::{
    payloads::SendMessage,
    types::{self as tg, InlineKeyboardButton, InlineKeyboardMarkup, ReplyParameters},
};

use super::{
    api::Api,
    failure::Failure,
    format::Formatted,
    send::{recipient, topic},
};
use crate::{
    chat::{Button, Outgoing},
    platform::{Part, text::Page},
};

/// More would cut their labels short on a phone.
const BUTTONS_IN_A_ROW: usize = 2;

/// What a message can do without, if Telegram will not take it otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Detail {
    Reply,
    Topic,
    Entities,
    Buttons,
}

impl Detail {
    /// The least missed first.
    const ALL: [Self; 4] = [Self::Reply, Self::Topic, Self::Entities, Self::Buttons];

    fn is_blamed_by(self, refusal: &str) -> bool {
        let names: &[&str] = match self {
            // A reply is sent to the topic of the message that it answers.
            Self::Reply => &["replied", "reply message", "topic", "thread"],
            Self::Topic => &["topic", "thread"],
            Self::Entities => &["entit", "user not found"],
            Self::Buttons => &["button", "keyboard", "markup"],
        };
        let refusal = refusal.to_lowercase();
        names.iter().any(|name| refusal.contains(name))
    }
}

/// One way to send a part: where to, and with which of its details.
pub struct Attempt<'a> {
    message: &'a Outgoing,
    moved_to: Option<tg::ChatId>,
    details: Vec<Detail>,
}

impl<'a> Attempt<'a> {
    pub fn new(message: &'a Outgoing, part: &Part) -> Self {
        let has = |detail: &Detail| match (detail, part) {
            (Detail::Topic, _) => message.place.thread.is_some(),
            (Detail::Reply, Part::Voice(_)) => message.reply_to.is_some(),
            (_, Part::File(_) | Part::Voice(_) | Part::Sticker(_)) => false,
            (Detail::Reply, Part::Page(page)) => page.is_first && message.reply_to.is_some(),
            (Detail::Entities, Part::Page(page)) => !Formatted::new(page).entities.is_empty(),
            (Detail::Buttons, Part::Page(page)) => page.is_last && !message.buttons.is_empty(),
        };
        let details = Detail::ALL.into_iter().filter(has).collect();
        Self { message, moved_to: None, details }
    }

    /// False if it has followed a move already.
    pub fn follow_to(&mut self, supergroup: tg::ChatId) -> bool {
        // Message ids start over there, so the old one would quote a stranger's message.
        self.details.retain(|&detail| detail != Detail::Reply);
        self.moved_to.replace(supergroup).is_none()
    }

    /// Those that the refusal blames, or else the least missed. False if there is none left.
    pub fn leave_out_a_detail(&mut self, refusal: &str, part: &Part) -> bool {
        let before = self.details.len();
        self.details.retain(|detail| !detail.is_blamed_by(refusal));
        // It is likelier to be refused for what it is, and must not stray from its topic for that.
        if matches!(part, Part::Voice(_) | Part::Sticker(_)) {
            return self.details.len() < before;
        }
        if before > 0 && self.details.len() == before {
            self.details.remove(0);
        }
        before > 0
    }

    pub async fn send(&self, api: &Api, part: &Part) -> Result<Value, Failure> {
        match part {
            Part::Page(page) => api.send(self.payload(page)).await,
            Part::File(file) => {
                let file = multipart::Part::text(file.content.clone()).file_name(file.name.clone());
                api.upload("SendDocument", self.form().part("document", file)).await
            }
            Part::Voice(recording) => {
                let sound = multipart::Part::bytes(recording.bytes.clone());
                let form = self.form().part("voice", sound.file_name(recording.format.file_name()));
                let seconds = recording.duration.as_secs_f32().ceil();
                api.upload("SendVoice", form.text("duration", seconds.to_string())).await
            }
            Part::Sticker(id) => {
                api.upload("SendSticker", self.form().text("sticker", id.clone())).await
            }
        }
    }

    fn payload(&self, page: &Page) -> SendMessage {
        let Formatted { mut text, entities, .. } = Formatted::new(page);
        if !self.has(Detail::Entities) && !entities.is_empty() {
            // No longer set as code, an `@name` would notify its owner.
            text = text.replace('@', "@\u{2060}");
        }
        SendMessage {
            message_thread_id: self.topic(),
            entities: self.has(Detail::Entities).then_some(entities),
            reply_parameters: self.reply(),
            reply_markup: self.has(Detail::Buttons).then(|| keyboard(&self.message.buttons).into()),
            ..SendMessage::new(self.chat(), text)
        }
    }

    /// What the parts that are no text have in common.
    fn form(&self) -> Form {
        let topic = self.topic().map(|topic| ("message_thread_id", topic.to_string()));
        let reply = self.reply().map(|reply| ("reply_parameters", json!(reply).to_string()));
        let fields = [("chat_id", self.chat().to_string())].into_iter().chain(topic).chain(reply);
        fields.fold(Form::new(), |form, (name, value)| form.text(name, value))
    }

    fn reply(&self) -> Option<ReplyParameters> {
        let id = self.message.reply_to.filter(|_| self.has(Detail::Reply))?.0.try_into().ok()?;
        Some(ReplyParameters::new(tg::MessageId(id)).allow_sending_without_reply())
    }

    fn chat(&self) -> tg::ChatId {
        self.moved_to.unwrap_or(recipient(self.message.place.chat))
    }

    fn topic(&self) -> Option<tg::ThreadId> {
        topic(self.message.place).filter(|_| self.has(Detail::Topic))
    }

    fn has(&self, detail: Detail) -> bool {
        self.details.contains(&detail)
    }
}

fn keyboard(buttons: &[Button]) -> InlineKeyboardMarkup {
    let key = |button: &Button| InlineKeyboardButton::callback(&button.label, &button.command);
    InlineKeyboardMarkup::new(buttons.chunks(BUTTONS_IN_A_ROW).map(|row| row.iter().map(key)))
}
