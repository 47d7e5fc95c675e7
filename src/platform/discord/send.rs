//! Sends a part to a Discord channel, or a page as the answer to an interaction.

use serde_json::{Value, json};
use serenity::{
    all::{
        ButtonStyle, ChannelId, CreateActionRow, CreateAllowedMentions, CreateAttachment,
        CreateButton, CreateInteractionResponseFollowup, CreateMessage, EditInteractionResponse,
        MessageReference, MessageReferenceKind, UserId,
    },
    http::{LightMethod, Route},
};

use super::{Discord, failure::Failure, format, ids, rest::request, voice};
use crate::{
    chat::{Button, Interaction, MessageId, Outgoing},
    platform::{
        Part, SendError,
        text::{self, Page, shortened},
    },
};

const LONGEST_LABEL: usize = 80;
const BUTTONS_IN_A_ROW: usize = 5;
const ROWS: usize = 5;
/// Discord refuses a longer list of whom a message may notify.
const MOST_PINGED: usize = 100;

/// A reply needs the permission Read Message History.
const MAY_NOT_REPLY: u32 = 160_002;

/// A file goes with the last page, if there is one.
pub fn parts(message: &Outgoing) -> Vec<Part> {
    let mut parts =
        Vec::from_iter(text::pages(message, &format::MEASURE).into_iter().map(Part::Page));
    parts.extend(message.attachment.clone().filter(|_| parts.is_empty()).map(Part::File));
    parts
}

impl Discord {
    pub(super) async fn send_part(
        &self,
        message: &Outgoing,
        part: &Part,
        nonce: &str,
    ) -> Result<(), SendError> {
        let blank = Page { runs: Vec::new(), is_first: true, is_last: true };
        let body = match part {
            Part::Page(page) => Body::new(message, page),
            Part::File(_) => Body::new(message, &blank),
            Part::Voice(recording) => {
                let (mut fields, file) = voice::message(recording);
                fields["allowed_mentions"] = json!(Body::new(message, &blank).mentions);
                return self.post(message, fields, Some(file), true, nonce).await;
            }
            Part::Sticker(id) => {
                return self.post(message, json!({"sticker_ids": [id]}), None, false, nonce).await;
            }
        };
        let Some(interaction) = &message.interaction else {
            return self.post_page(message, body, nonce).await;
        };
        match self.answer(message, interaction, body.clone(), nonce).await {
            Ok(()) => Ok(()),
            Err(failure) if failure.is_passing() && !failure.is_unauthorized => Err(failure.error),
            // The token lasts 15 minutes. A DM is as private as the answer would have been.
            Err(_) if message.place.chat.is_dm() => self.post_page(message, body, nonce).await,
            Err(failure) => Err(SendError::Refused(failure.error.cause().to_owned())),
        }
    }

    async fn post_page(
        &self,
        message: &Outgoing,
        body: Body,
        nonce: &str,
    ) -> Result<(), SendError> {
        let fields = CreateMessage::new()
            .content(body.content)
            .allowed_mentions(body.mentions)
            .components(body.rows)
            .files(body.file.clone());
        self.post(message, json!(fields), body.file, body.is_first, nonce).await
    }

    async fn post(
        &self,
        message: &Outgoing,
        mut fields: Value,
        file: Option<CreateAttachment>,
        is_first: bool,
        nonce: &str,
    ) -> Result<(), SendError> {
        let (rest, chat) = (&self.rest, message.place.chat);
        (fields["nonce"], fields["enforce_nonce"]) = (json!(nonce), json!(true));
        let post = |channel_id, reply_to: Option<MessageId>| {
            let mut payload = fields.clone();
            if let Some(id) = reply_to {
                payload["message_reference"] = json!(reference(channel_id, id));
            }
            let route = Route::ChannelMessages { channel_id };
            rest.perform(request(LightMethod::Post, route, &payload, file.as_ref()))
        };
        let reply_to = message.reply_to.filter(|_| is_first);
        let outcome = match rest.in_channel(chat, |channel| post(channel, reply_to)).await {
            Err(Failure { code: Some(MAY_NOT_REPLY), .. }) => {
                rest.in_channel(chat, |channel| post(channel, None)).await
            }
            outcome => outcome,
        };
        outcome.map_err(|failure| failure.error)
    }

    /// The first page is an edit, which is safe to repeat. Later ones follow it, as privately.
    async fn answer(
        &self,
        message: &Outgoing,
        Interaction { token }: &Interaction,
        body: Body,
        nonce: &str,
    ) -> Result<(), Failure> {
        let (rest, Body { content, mentions, rows, file, is_first }) = (&self.rest, body);
        let application_id = rest.application_id().await.map_err(Failure::before_sending)?;
        if is_first && self.first_answers.get(token).is_none_or(|first| first == nonce) {
            self.first_answers.insert(token.clone(), nonce.to_owned());
            let edit = EditInteractionResponse::new();
            let edit = edit.content(content).allowed_mentions(mentions).components(rows);
            let edit = file.iter().cloned().fold(edit, EditInteractionResponse::new_attachment);
            let route = Route::WebhookOriginalInteractionResponse { application_id, token };
            return rest.perform(request(LightMethod::Patch, route, &edit, file.as_ref())).await;
        }
        let followup = CreateInteractionResponseFollowup::new()
            .content(content)
            .allowed_mentions(mentions)
            .components(rows)
            .files(file.clone())
            .ephemeral(!message.place.chat.is_dm());
        let route = Route::WebhookFollowupMessages { application_id, token };
        rest.perform(request(LightMethod::Post, route, &followup, file.as_ref())).await
    }
}

/// What the three ways to send a page have in common.
#[derive(Clone)]
struct Body {
    content: String,
    mentions: CreateAllowedMentions,
    rows: Vec<CreateActionRow>,
    file: Option<CreateAttachment>,
    is_first: bool,
}

impl Body {
    fn new(message: &Outgoing, page: &Page) -> Self {
        let pinged = text::pinged(message).take(MOST_PINGED);
        let pinged = pinged.map(|ping| ids::snowflake::<UserId>(ping.person.number));
        let file = message.attachment.as_ref().filter(|_| page.is_last);
        Self {
            content: format::content(page),
            mentions: CreateAllowedMentions::new().users(pinged).replied_user(false),
            rows: if page.is_last { rows(&message.buttons) } else { Vec::new() },
            file: file.map(|it| CreateAttachment::bytes(it.content.as_bytes(), &it.name)),
            is_first: page.is_first,
        }
    }
}

fn rows(buttons: &[Button]) -> Vec<CreateActionRow> {
    let button = |button: &Button| {
        let label = shortened(&button.label, LONGEST_LABEL);
        CreateButton::new(&button.command).label(label).style(ButtonStyle::Secondary)
    };
    let row = |row: &[Button]| CreateActionRow::Buttons(row.iter().map(button).collect());
    buttons.chunks(BUTTONS_IN_A_ROW).take(ROWS).map(row).collect()
}

fn reference(channel: ChannelId, to: MessageId) -> MessageReference {
    MessageReference::new(MessageReferenceKind::Default, channel)
        .message_id(ids::snowflake(to.0))
        .fail_if_not_exists(false)
}
