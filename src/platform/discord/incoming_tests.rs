//! Which of Discord's messages are taken in, and as what.

use serde_json::{Value, from_value, json};

use super::*;
use crate::chat::MediaKind;

fn posted(fields: Value) -> Value {
    let mut posted = json!({
        "id": "1000", "channel_id": "20", "author": user(30), "content": "", "type": 0,
        "timestamp": "2026-01-01T00:00:00Z", "tts": false, "pinned": false, "embeds": [],
        "mention_everyone": false, "mentions": [], "mention_roles": [], "attachments": [],
    });
    posted.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    posted
}

fn user(id: u64) -> Value {
    json!({"id": id.to_string(), "username": format!("user{id}"), "bot": id < 10})
}

fn taken(fields: Value) -> Option<Message> {
    let posted: Posted = from_value(posted(fields)).unwrap();
    let me = Me { user: UserId::new(9), role: Some(RoleId::new(5)) };
    read(&posted, ChatId::Group(ids::group(20_u64)), me).filter(|_| is_from_a_person(&posted))
}

fn by(author: u64, content: &str) -> Value {
    posted(json!({"author": user(author), "content": content}))
}

#[test]
fn a_message_shows_whom_it_is_for() {
    use Addressing::*;
    let (mine, me) = (by(9, "hi"), [user(9)]);
    let sticker = json!([{"id": "1", "name": "wave", "format_type": 1}]);
    for (fields, addressing, text) in [
        (json!({"content": "hi"}), Nobody, "hi"),
        (json!({"content": "@everyone", "mention_everyone": true}), Nobody, "@everyone"),
        (json!({"content": "also", "referenced_message": by(30, "so")}), Nobody, "also"),
        (json!({"content": "no", "referenced_message": by(31, "so")}), Other, "no"),
        (json!({"content": "<@31> hi", "mentions": [user(31)]}), Other, "@user31 hi"),
        (json!({"content": "<@&6> hi", "mention_roles": ["6"]}), Other, "<@&6> hi"),
        (json!({"content": "/roll"}), Other, "/roll"),
        (json!({"content": "<@9>", "mentions": me}), Mention, ""),
        (json!({"content": "<@&5>, hi", "mention_roles": ["5"]}), Mention, "hi"),
        (
            json!({"content": "<@31> <@9> <a:yay:12>", "mentions": [user(9), user(31)]}),
            Mention,
            "@user31 :yay:",
        ),
        (json!({"content": "why?", "type": 19, "referenced_message": mine}), Reply, "why?"),
        (json!({"content": "why?", "mentions": me, "referenced_message": mine}), Reply, "why?"),
        (json!({"sticker_items": sticker, "referenced_message": mine}), Reply, ":wave:"),
        (
            json!({"content": "<@9> a", "mentions": me, "referenced_message": mine}),
            MentionAndReply,
            "a",
        ),
        (json!({"content": "<@!9> /status", "mentions": me}), Direct, "/status"),
        (json!({"content": "/status"}), Direct, "/status"),
    ] {
        let message = taken(fields.clone()).unwrap();
        assert_eq!((message.addressing, message.text.as_str()), (addressing, text), "{fields}");
    }
}

#[test]
fn blanked_messages_bots_and_notices_are_ignored() {
    for fields in [
        json!({}),
        json!({"type": 19, "referenced_message": by(9, "hi")}),
        json!({"content": "/status", "author": user(8)}),
        json!({"content": "/status", "webhook_id": "4"}),
        json!({"content": "/status", "type": 18}),
    ] {
        assert!(taken(fields.clone()).is_none(), "{fields}");
    }
}

#[test]
fn a_reply_quotes_what_it_answers() {
    let quote = |earlier| taken(json!({"content": "why?", "referenced_message": earlier}))?.quote;
    assert_eq!(
        quote(by(9, "tea")),
        Some(Quote { author: None, text: "tea".into(), media: Vec::new() })
    );
    assert_eq!(quote(by(31, "tea")).unwrap().author.as_deref(), Some("user31"));
    assert_eq!(quote(by(31, "")), None);
}

#[test]
fn attachments_are_media_and_embeds_are_not() {
    let file = |mime_type: &str| json!({"id": "1", "filename": "f", "size": 5, "url": "given", "proxy_url": "", "content_type": mime_type});
    let files = ["image/png", "audio/ogg", "application/pdf"].map(file);
    let media = taken(json!({"attachments": files, "embeds": [{"image": {"url": "chosen"}}]}))
        .unwrap()
        .media;
    let seen = Vec::from_iter(media.iter().map(|it| (it.kind, it.reference.as_str())));
    assert_eq!(
        seen,
        [(MediaKind::Photo, "given"), (MediaKind::Voice, "given"), (MediaKind::Other, "")]
    );
}

#[test]
fn only_a_person_s_own_change_is_an_edit() {
    let edited = |update| Some(as_edited(&from_value(update).unwrap())?.content);
    let at = "2026-01-01T00:01:00Z";
    assert_eq!(
        edited(posted(json!({"content": "new", "edited_timestamp": at}))),
        Some("new".into())
    );
    assert_eq!(edited(posted(json!({"content": "a link", "embeds": [{}]}))), None);
    assert_eq!(edited(posted(json!({"author": user(9), "edited_timestamp": at}))), None);
    assert_eq!(edited(json!({"id": "1", "channel_id": "2", "edited_timestamp": at})), None);
}

#[test]
fn a_custom_emoji_is_its_name() {
    let shown = |reaction| emoji(&from_value(reaction).unwrap());
    assert_eq!(shown(json!({"id": "7", "name": "yay"})), ":yay:");
    assert_eq!(shown(json!({"id": null, "name": "👍"})), "👍");
}
