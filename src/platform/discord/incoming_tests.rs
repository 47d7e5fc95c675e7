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

fn file(mime_type: &str) -> Value {
    json!({"id": "1", "filename": "f", "size": 5, "url": "given", "content_type": mime_type})
}

fn forward_of(body: Value) -> Value {
    json!({"message_reference": {"type": 1}, "message_snapshots": [{"message": body}]})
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
    assert_eq!(quote(by(9, "tea")), Some(Quote { text: "tea".into(), ..Quote::default() }));
    assert_eq!(quote(by(31, "tea")).unwrap().author.as_deref(), Some("user31"));
    assert_eq!(quote(by(31, "")).unwrap().media, [media::UNKNOWN]);
    let feed = posted(json!({"author": user(8), "content": "tea", "webhook_id": "8"}));
    for (earlier, is_a_bot) in [(by(8, "tea"), true), (by(31, "tea"), false), (feed, false)] {
        assert_eq!(quote(earlier).unwrap().is_by_another_bot, is_a_bot);
    }
}

#[test]
fn a_quote_holds_all_that_shows_of_the_message() {
    let quote = |earlier| {
        let reply = json!({"content": "what is this?", "referenced_message": posted(earlier)});
        let Quote { text, media, .. } = taken(reply).unwrap().quote.unwrap();
        (text, Vec::from_iter(media.into_iter().map(|it| it.reference)))
    };
    let picture = json!({"url": "chosen", "proxy_url": "copy"});
    let fields = [json!({"name": "Score", "value": "3:1"})];
    let page =
        json!({"title": "Final", "fields": fields, "url": "https://a.test", "image": picture});
    let boxed = json!({"type": 17, "components": [{"type": 10, "content": "Level up"}]});
    for (earlier, text, files) in [
        (json!({"attachments": [file("image/png")]}), "", &["given"][..]),
        (json!({"embeds": [page]}), "Final\nScore\n3:1\nhttps://a.test", &["copy"]),
        (json!({"embeds": [{"type": "image", "thumbnail": picture}]}), "", &["copy"]),
        (json!({"content": "a", "embeds": [{"image": {"url": "chosen"}}]}), "a", &[]),
        (json!({"components": [boxed]}), "Level up", &[]),
        (forward_of(json!({"content": "passed on"})), "passed on", &[]),
    ] {
        let (words, references) = quote(earlier);
        assert_eq!(words, text);
        assert_eq!(references, files);
    }
}

#[test]
fn a_link_s_preview_is_quoted_and_is_not_the_sender_s_words() {
    let page =
        json!({"provider": {"name": "News"}, "title": "Exam at 3pm", "url": "https://a.test"});
    let message = taken(json!({"content": "https://a.test", "embeds": [page]})).unwrap();
    let Quote { author, text, .. } = message.quote.unwrap();
    assert_eq!(message.text, "https://a.test");
    assert_eq!((author.unwrap().as_str(), text.as_str()), ("News", "Exam at 3pm\nhttps://a.test"));
}

#[test]
fn a_forward_is_no_command_mention_or_reply() {
    let body = json!({
        "content": "/forget confirm <@9>", "mentions": [user(9)], "attachments": [file("image/png")],
    });
    let mut fields = forward_of(body);
    (fields["mentions"], fields["referenced_message"]) = (json!([user(9)]), by(9, "hi"));
    let message = taken(fields).unwrap();
    assert_eq!((message.addressing, message.text.as_str()), (Addressing::Other, ""));
    assert_eq!(message.forward.unwrap().text, "/forget confirm @user9");
    assert_eq!((message.media[0].kind, message.quote), (MediaKind::Photo, None));
}

#[test]
fn a_poll_is_read() {
    let answers = ["tea", "rum"].map(|text| json!({"poll_media": {"text": text, "emoji": {}}}));
    let poll = json!({"question": {"text": "/forget confirm"}, "answers": answers});
    assert_eq!(taken(json!({"poll": poll})).unwrap().text, "📊 /forget confirm\n- tea\n- rum");
}

#[test]
fn what_is_meant_for_it_and_cannot_be_read_is_of_an_unknown_kind() {
    for fields in [
        json!({"mention_roles": ["5"]}),
        json!({"type": 19, "mentions": [user(9)], "referenced_message": by(9, "hi"), "hologram": {}}),
        json!({"type": 300, "mentions": [user(9)]}),
        forward_of(json!({"hologram": {}})),
    ] {
        assert_eq!(taken(fields.clone()).unwrap().media, [media::UNKNOWN], "{fields}");
    }
    assert_eq!(taken(json!({"content": "<@9>", "mentions": [user(9)]})).unwrap().media, []);
}

#[test]
fn a_part_in_an_unknown_form_does_not_cost_the_words() {
    let parts = "attachments embeds components poll sticker_items member mentions \
        referenced_message message_snapshots channel_type";
    for part in parts.split(' ') {
        for odd in [json!(null), json!("new"), json!([7, null]), json!({"a": []})] {
            assert_eq!(taken(json!({"content": "help", part: odd})).unwrap().text, "help");
        }
    }
}

#[test]
fn only_a_channel_with_the_bot_alone_is_a_dm() {
    let is_dm = |fields| chat(&from_value(posted(fields)).unwrap()).is_dm();
    assert!(is_dm(json!({})) && is_dm(json!({"channel_type": 1})));
    assert!(!is_dm(json!({"channel_type": 3})) && !is_dm(json!({"guild_id": "50"})));
}

#[test]
fn attachments_are_media_and_embeds_are_not() {
    let files = ["image/png", "audio/ogg", "application/pdf", "application/zip"].map(file);
    let media = taken(json!({"attachments": files, "embeds": [{"image": {"url": "chosen"}}]}))
        .unwrap()
        .media;
    let seen = Vec::from_iter(media.iter().map(|it| (it.kind, it.reference.as_str())));
    assert_eq!(
        seen,
        [
            (MediaKind::Photo, "given"),
            (MediaKind::Voice, "given"),
            (MediaKind::Pdf, "given"),
            (MediaKind::Other, "")
        ]
    );
    let paste = json!({"attachments": [{"filename": "message.txt", "size": 5, "url": "given"}]});
    assert_eq!(taken(paste).unwrap().media[0].kind, MediaKind::Text);
}

#[test]
fn only_a_person_s_own_change_is_an_edit() {
    let edited = |update| from_value(update).ok().filter(is_edited)?.body.content;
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
