//! Which of Telegram's updates are taken in, and as what.

use serde_json::{Value, from_value, json};

use super::*;
use crate::chat::{Addressing::*, MediaKind};

fn user(id: i64) -> Value {
    json!({"id": id, "is_bot": id == 9, "first_name": "Ana", "language_code": "zh-hans"})
}

fn chat_of(kind: &str) -> Value {
    json!({"id": if kind == "private" { 1 } else { -5 }, "type": kind})
}

#[derive(Default)]
struct Session {
    authors: Authors,
    wordings: Wordings,
}

impl Session {
    fn read(&self, update: Value) -> Option<Incoming> {
        let me =
            from_value(json!({"id": 9, "first_name": "Wren", "username": "wren_bot"})).unwrap();
        let reader = Reader { me: &me, authors: &self.authors, wordings: &self.wordings };
        reader.read(from_value(update).unwrap(), Time::UNIX_EPOCH)
    }
}

fn read(update: Value) -> Option<Incoming> {
    Session::default().read(update)
}

fn update(kind: &str, fields: Value) -> Value {
    let mut message = json!({"message_id": 3, "date": 60, "chat": chat_of(kind), "from": user(1)});
    message.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    json!({"message": message})
}

fn taken(kind: &str, fields: Value) -> Option<Message> {
    read(update(kind, fields)).map(|incoming| match incoming {
        Incoming::Message(message) => message,
        other => panic!("not a message: {other:?}"),
    })
}

#[test]
fn a_text_shows_whom_it_is_for() {
    for (written, addressing, text) in [
        ("which shoes?", Nobody, "which shoes?"),
        ("@Wren_Bot, which shoes?", Mention, "which shoes?"),
        ("so @wren_bot which?", Mention, "so which?"),
        ("你好@wren_bot在吗", Mention, "你好在吗"),
        ("@wren_bot", Mention, ""),
        ("me@wren_bot.example", Nobody, "me@wren_bot.example"),
        ("/status", Direct, "/status"),
        ("/snooze@wren_bot 3d", Direct, "/snooze 3d"),
        ("/remind in 2h ask @bo", Direct, "/remind in 2h ask @bo"),
        ("/status@other_bot @wren_bot", Other, "/status@other_bot @wren_bot"),
        ("/roll", Other, "/roll"),
        ("/roll@wren_bot", Mention, "/roll"),
    ] {
        let message = taken("supergroup", json!({"text": written})).unwrap();
        assert_eq!((message.addressing, message.text.as_str()), (addressing, text), "{written}");
    }
    let to_another = json!({"text": "@wren_bot2 hi", "entities": [{"type": "mention"}]});
    assert_eq!(taken("group", to_another).unwrap().addressing, Other);
}

#[test]
fn a_reply_addresses_and_quotes_but_a_topic_s_root_does_neither() {
    let quote = |author: Option<&str>| {
        Some(Quote { author: author.map(Into::into), text: "tea".into(), media: Vec::new() })
    };
    for (text, to, expected) in [
        ("why?", json!({"from": user(9), "text": "tea"}), (Reply, quote(None))),
        ("@wren_bot why?", json!({"from": user(9)}), (MentionAndReply, None)),
        ("why?", json!({"from": user(2), "caption": "tea"}), (Other, quote(Some("Ana")))),
        ("also", json!({"from": user(1), "text": "tea"}), (Nobody, quote(Some("Ana")))),
        (
            "why?",
            json!({"from": user(9), "text": "tea", "forum_topic_created": {}}),
            (Nobody, None),
        ),
    ] {
        let message = taken("group", json!({"text": text, "reply_to_message": to})).unwrap();
        assert_eq!((message.addressing, message.quote), expected, "{to}");
    }
    let whole = json!({"from": user(9), "text": "tea or rum"});
    let picked = json!({"text": "that", "reply_to_message": whole, "quote": {"text": "tea"}});
    assert_eq!(taken("private", picked).unwrap().quote, quote(None));
}

#[test]
fn only_a_topic_is_a_thread() {
    let thread = |is_topic| {
        let fields = json!({"text": "/help", "message_thread_id": 4, "is_topic_message": is_topic});
        taken("supergroup", fields).unwrap().place.thread
    };
    assert_eq!((thread(true), thread(false)), (Some(ThreadId(4)), None));
}

#[test]
fn every_kind_of_content_keeps_its_words() {
    let new_entity = json!([{"type": "date_time", "offset": 0, "length": 4, "unix_time": 1}]);
    for (fields, expected) in [
        (json!({"text": "noon", "entities": new_entity}), Some(("noon", false))),
        (json!({"photo": [{"file_id": "f"}], "caption": "my cat"}), Some(("my cat", true))),
        (json!({"voice": {"file_id": "f"}}), Some(("", true))),
        (json!({"sticker": {"emoji": "🥲"}}), Some(("🥲", false))),
        (json!({"sticker": {}}), Some(("", true))),
        (json!({"pinned_message": {}}), None),
    ] {
        let message = taken("private", fields);
        assert_eq!(message.as_ref().map(|m| (m.text.as_str(), !m.media.is_empty())), expected);
    }
}

#[test]
fn an_attachment_has_a_kind_and_a_photo_a_sensible_size() {
    let size = |side: u32| json!({"file_id": side.to_string(), "width": side / 2, "height": side});
    let file =
        |mime_type, bytes: u64| json!({"file_id": "f", "mime_type": mime_type, "file_size": bytes});
    for (fields, kind, reference) in [
        (json!({"photo": [size(90), size(1280), size(2560)]}), MediaKind::Photo, "1280"),
        (json!({"photo": [size(4000), size(2560)]}), MediaKind::Photo, "2560"),
        (json!({"document": file("image/png", 5)}), MediaKind::Photo, "f"),
        (json!({"voice": {"file_id": "f"}}), MediaKind::Voice, "f"),
        (json!({"audio": file("audio/mpeg", 5)}), MediaKind::Voice, "f"),
        (json!({"audio": file("audio/mpeg", 3 << 30)}), MediaKind::Other, ""),
        (json!({"animation": {}, "document": file("video/mp4", 5)}), MediaKind::Other, ""),
        (json!({"video_note": {}}), MediaKind::Other, ""),
    ] {
        let Message { media, in_album, .. } = taken("private", fields.clone()).unwrap();
        let seen = Vec::from_iter(media.iter().map(|it| (it.kind, it.reference.as_str())));
        assert_eq!((seen, in_album), (vec![(kind, reference)], false), "{fields}");
    }
    assert!(
        taken("private", json!({"photo": [size(90)], "media_group_id": "7"})).unwrap().in_album
    );
}

#[test]
fn an_edit_is_reported_when_the_words_change() {
    let session = Session::default();
    session.read(update("group", json!({"text": "@wren_bot tea"})));
    let edit = |fields| match session
        .read(json!({"edited_message": update("group", fields)["message"]}))?
    {
        Incoming::Edited { id: MessageId(3), text, .. } => Some(text),
        other => panic!("not the edit: {other:?}"),
    };
    assert_eq!(edit(json!({"text": "@wren_bot tea", "edit_date": 61})), None);
    assert_eq!(edit(json!({"text": "@wren_bot rum", "edit_date": 62})), Some("rum".into()));
    assert_eq!(edit(json!({"message_id": 2, "text": "reacted to"})), None);
    assert_eq!(edit(json!({"message_id": 2, "location": {}, "edit_date": 63})), None);
}

#[test]
fn bots_and_shared_senders_are_ignored() {
    for id in [9, 777_000, 136_817_688, 1_087_968_824] {
        assert!(taken("group", json!({"text": "/help", "from": user(id)})).is_none(), "{id}");
    }
    assert!(taken("group", json!({"text": "/help", "sender_chat": {}})).is_none());
}

#[test]
fn reactions_count_only_on_the_bots_messages() {
    let session = Session::default();
    session.authors.insert((ChatId::Group(group(-5)), MessageId(8)), Author::Bot);
    session.read(update("private", json!({"text": "hi"})));
    let (old, new) = (json!({"emoji": "👍"}), json!({"emoji": "🔥"}));
    let emoji = |kind, id: i64, now: Value| {
        let reaction = json!({
            "chat": chat_of(kind), "message_id": id, "user": user(1),
            "old_reaction": [old], "new_reaction": now,
        });
        match session.read(json!({"message_reaction": reaction}))? {
            Incoming::Reaction { emoji, .. } => Some(emoji),
            other => panic!("not a reaction: {other:?}"),
        }
    };
    assert_eq!(emoji("group", 8, json!([old, new])), Some("🔥".into()));
    assert_eq!(emoji("private", 2, json!([{"custom_emoji_id": "5"}])), Some(":emoji:".into()));
    assert_eq!(emoji("group", 7, json!([new])).or(emoji("private", 3, json!([new]))), None);
    assert_eq!(emoji("private", 2, json!([])).or(emoji("private", 2, json!([old]))), None);
}

#[test]
fn blocking_and_moving_are_reported() {
    let member = |kind, status| {
        let change = json!({"chat": chat_of(kind), "new_chat_member": {"status": status}});
        read(json!({"my_chat_member": change}))
    };
    assert!(matches!(member("private", "kicked"), Some(Incoming::Blocked(p)) if p.number == 1));
    assert!(member("private", "member").or(member("group", "kicked")).is_none());
    let moved = read(update("group", json!({"migrate_to_chat_id": -100})));
    assert!(
        matches!(moved, Some(Incoming::GroupMoved { from, to }) if (from, to) == (group(-5), group(-100)))
    );
}
