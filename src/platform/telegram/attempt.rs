//! The request that sends one part, which can be made plainer until Telegram takes it.

use serde_json::Value;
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
    chat::{Attachment, Button, Outgoing},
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
            (_, Part::File(_)) => false,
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
    pub fn leave_out_a_detail(&mut self, refusal: &str) -> bool {
        let before = self.details.len();
        self.details.retain(|detail| !detail.is_blamed_by(refusal));
        if before > 0 && self.details.len() == before {
            self.details.remove(0);
        }
        before > 0
    }

    pub async fn send(&self, api: &Api, part: &Part) -> Result<Value, Failure> {
        match part {
            Part::Page(page) => api.send(self.payload(page)).await,
            Part::File(file) => api.send_document(self.form(file)).await,
        }
    }

    fn payload(&self, page: &Page) -> SendMessage {
        let Formatted { mut text, entities, .. } = Formatted::new(page);
        if !self.has(Detail::Entities) && !entities.is_empty() {
            // No longer set as code, an `@name` would notify its owner.
            text = text.replace('@', "@\u{2060}");
        }
        let reply_to = self.message.reply_to.filter(|_| self.has(Detail::Reply));
        let reply_to = reply_to.and_then(|id| id.0.try_into().ok());
        SendMessage {
            message_thread_id: self.topic(),
            entities: self.has(Detail::Entities).then_some(entities),
            reply_parameters: reply_to
                .map(|id| ReplyParameters::new(tg::MessageId(id)).allow_sending_without_reply()),
            reply_markup: self.has(Detail::Buttons).then(|| keyboard(&self.message.buttons).into()),
            ..SendMessage::new(self.chat(), text)
        }
    }

    fn form(&self, file: &Attachment) -> Form {
        let document = multipart::Part::text(file.content.clone()).file_name(file.name.clone());
        let form = Form::new().text("chat_id", self.chat().to_string()).part("document", document);
        match self.topic() {
            Some(topic) => form.text("message_thread_id", topic.to_string()),
            None => form,
        }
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
