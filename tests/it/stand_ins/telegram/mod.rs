//! A stand-in for Telegram: what people do there.

mod api;
mod members;

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use serde_json::{Value, json};
use tokio::sync::Notify;

use super::{
    Ledger, Platform, Sent, Troubles, Upload,
    server::{Server, merged},
};

const BOT: i64 = 9;
const USERNAME: &str = "wren_bot";

pub struct Telegram {
    server: Server,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    ledger: Ledger,
    world: Mutex<World>,
    news: Notify,
}

#[derive(Default)]
pub struct World {
    /// The updates that the bot has not confirmed.
    pub unconfirmed: Vec<Value>,
    /// Confirmations get lost, as when the bot dies before its next poll.
    pub ignores_offsets: bool,
    pub has_webhook: bool,
    pub is_privacy_mode_on: bool,
    pub is_muted_in_group: bool,
    /// Buttons that still show their spinner.
    pub unanswered_presses: Vec<String>,
    /// What it says to a message that has this field.
    pub refuses: Vec<(&'static str, &'static str)>,
    /// Runs as the last update is confirmed, before the bot has its answer.
    pub on_all_confirmed: Option<Box<dyn FnOnce() + Send>>,
    /// The supergroup that the group has become.
    moved_to: Option<i64>,
    admins: HashSet<i64>,
    /// The bot's, by message.
    reactions: HashMap<i64, String>,
    history: Vec<Value>,
    last_update: i64,
    last_message: i64,
}

impl Shared {
    fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn message(&self, chat: i64, from: i64, fields: Value) -> Value {
        let mut world = self.world();
        world.last_message += 1;
        let date = chrono::Utc::now().timestamp();
        let (id, chat, from) = (world.last_message, chat_object(chat), user(from));
        merged(json!({"message_id": id, "date": date, "chat": chat, "from": from}), fields)
    }
}

impl Telegram {
    pub fn world(&self) -> MutexGuard<'_, World> {
        self.shared.world()
    }

    pub fn post(&self, chat: i64, from: i64, fields: Value) {
        let message = self.shared.message(chat, from, fields);
        self.world().history.push(message.clone());
        self.update("message", message);
    }

    /// In a DM, with someone else's words.
    pub fn forward(&self, from: i64, text: &str) {
        let origin = json!({"type": "hidden_user", "date": 1, "sender_user_name": "Cy"});
        self.post(from, from, json!({"text": text, "forward_origin": origin}));
    }

    pub fn update(&self, kind: &str, content: Value) {
        let mut world = self.world();
        world.last_update += 1;
        let update = json!({"update_id": world.last_update, kind: content});
        world.unconfirmed.push(update);
        self.shared.news.notify_waiters();
    }

    pub fn turn_group_into(&self, supergroup: i64) {
        self.world().moved_to = Some(supergroup);
        self.post(Self::GROUP, 1, json!({"migrate_to_chat_id": supergroup}));
    }
}

impl Platform for Telegram {
    const NAME: &str = "telegram";
    const TOKEN: &str = "9:telegram-sesame";
    const GROUP: i64 = -500;
    const COPIES_AFTER_A_REPEAT: usize = 2;
    const SEND: &str = "/sendmessage post";

    fn down() -> Self {
        Self { server: Server::reserve(), shared: Arc::default() }
    }

    fn come_up(&self) {
        self.server.serve(api::router(self.shared.clone()));
    }

    fn url(&self) -> String {
        format!("http://{}", self.server.address)
    }

    fn ledger(&self) -> &Ledger {
        &self.shared.ledger
    }

    fn troubles(&self) -> &Troubles {
        &self.server.troubles
    }

    fn dm(&self, from: i64, text: &str) {
        self.ledger().entries().blocked_by.remove(&from);
        self.post(from, from, json!({"text": text}));
    }

    fn say_in_group(&self, from: i64, text: &str) {
        let is_private = self.world().is_privacy_mode_on;
        if !is_private || self.world().admins.contains(&BOT) || text.starts_with('/') {
            self.post(Self::GROUP, from, json!({"text": text}));
        }
    }

    fn mention(&self, from: i64, text: &str) {
        let mention = json!({"type": "mention", "offset": 0, "length": USERNAME.len() + 1});
        let fields = json!({"text": format!("@{USERNAME} {text}"), "entities": [mention]});
        self.post(Self::GROUP, from, fields);
    }

    fn mention_as_another_bot(&self, text: &str) {
        self.mention(BOT - 1, text);
    }

    fn reply(&self, from: i64, message: &Sent, text: &str) {
        let fields = json!({"message_id": message.id, "text": message.text});
        let earlier = self.shared.message(message.chat, BOT, fields);
        self.post(message.chat, from, json!({"text": text, "reply_to_message": earlier}));
    }

    fn edit(&self, old: &str, new: &str) {
        let message = self.world().history.iter().find(|it| it["text"] == old).unwrap().clone();
        let change = json!({"text": new, "edit_date": chrono::Utc::now().timestamp()});
        self.update("edited_message", merged(message, change));
    }

    /// Each file is a message of its own, and the first has the caption.
    fn upload(&self, from: i64, caption: &str, files: &[Upload]) {
        let album = (files.len() > 1).then(|| format!("album-{}", self.world().last_update));
        for (index, file) in files.iter().enumerate() {
            let sized = |id: &str, side| json!({"file_id": id, "file_unique_id": "u", "width": side, "height": side});
            let mut fields = match file.is_sound() {
                true => {
                    json!({"voice": {"file_id": file.name(), "duration": 2, "mime_type": "audio/ogg"}})
                }
                false => json!({"photo": [sized("thumbnail", 90), sized(&file.name(), 1280)]}),
            };
            if index == 0 && !caption.is_empty() {
                fields["caption"] = json!(caption);
            }
            if let Some(album) = &album {
                fields["media_group_id"] = json!(album);
            }
            self.post(from, from, fields);
        }
    }

    fn command(&self, from: i64, chat: i64, name: &str, argument: &str) {
        let suffix = if chat == from { String::new() } else { format!("@{USERNAME}") };
        self.post(chat, from, json!({"text": format!("/{name}{suffix} {argument}").trim_end()}));
    }

    fn press(&self, from: i64, message: &Sent, command: &str) {
        assert!(message.buttons.iter().any(|button| button == command), "{message:?}");
        let id = format!("press-{}", self.world().last_update);
        self.world().unanswered_presses.push(id.clone());
        // An old message comes without its content or its date.
        let old = json!({"message_id": message.id, "date": 0, "chat": chat_object(message.chat)});
        let press = json!({"id": id, "from": user(from), "message": old, "chat_instance": "1", "data": command});
        self.update("callback_query", press);
    }

    fn react(&self, from: i64, message: &Sent) {
        let reaction = json!({
            "chat": chat_object(message.chat), "message_id": message.id, "user": user(from),
            "date": chrono::Utc::now().timestamp(),
            "old_reaction": [], "new_reaction": [{"type": "emoji", "emoji": "👍"}],
        });
        self.update("message_reaction", reaction);
    }

    fn block(&self, from: i64) {
        self.ledger().entries().blocked_by.insert(from);
        let member = |status| json!({"user": user(BOT), "status": status, "until_date": 0});
        let change = json!({
            "chat": chat_object(from), "from": user(from), "date": chrono::Utc::now().timestamp(),
            "old_chat_member": member("member"), "new_chat_member": member("kicked"),
        });
        self.update("my_chat_member", change);
    }
}

impl Drop for Telegram {
    fn drop(&mut self) {
        self.ledger().close();
    }
}

fn user(id: i64) -> Value {
    json!({"id": id, "is_bot": id <= BOT, "first_name": format!("User{id}"), "username": format!("user{id}"), "language_code": "en"})
}

fn chat_object(id: i64) -> Value {
    match id {
        1.. => json!({"id": id, "type": "private"}),
        _ => json!({"id": id, "type": "supergroup", "title": "The Climbing Club"}),
    }
}
