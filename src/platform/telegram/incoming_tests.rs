//! Which of Telegram's updates are taken in, and as what.

use serde_json::{Value, from_value, json};

use super::*;
use crate::chat::{Addressing::*, Media, MediaKind};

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
    usernames: Usernames,
}

impl Session {
    fn read(&self, update: Value) -> Option<Incoming> {
        let me =
            from_value(json!({"id": 9, "first_name": "Wren", "username": "wren_bot"})).unwrap();
        let Self { authors, wordings, usernames } = self;
        let reader = Reader { me: &me, authors, wordings, usernames };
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
        ("/me@home @wren_bot hi", Mention, "/me@home hi"),
        ("/roll", Other, "/roll"),
        ("/roll@wren_bot", Mention, "/roll"),
    ] {
        let message = taken("supergroup", json!({"text": written})).unwrap();
        assert_eq!((message.addressing, message.text.as_str()), (addressing, text), "{written}");
    }
    let to_another =
        json!({"text": "@wren_bot2 hi", "entities": [{"type": "mention", "length": 10}]});
    assert_eq!(taken("group", to_another).unwrap().addressing, Other);
}

#[test]
fn a_reply_addresses_and_quotes_but_a_topic_s_root_does_neither() {
    let quote = |author: Option<&str>, number: Option<i64>| {
        Some(Quote {
            account: number.map(|it| AccountId::new(Platform::Telegram, it)),
            author: author.map(Into::into),
            text: "tea".into(),
            ..Quote::default()
        })
    };
    for (text, to, expected) in [
        ("why?", json!({"from": user(9), "text": "tea"}), (Reply, quote(None, None))),
        ("@wren_bot why?", json!({"from": user(9)}), (MentionAndReply, None)),
        ("why?", json!({"from": user(2), "caption": "tea"}), (Other, quote(Some("Ana"), Some(2)))),
        ("also", json!({"from": user(1), "text": "tea"}), (Nobody, quote(Some("Ana"), Some(1)))),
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
    assert_eq!(taken("private", picked).unwrap().quote, quote(None, None));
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

fn rich(blocks: Value) -> Value {
    json!({"rich_message": {"blocks": blocks}})
}

fn paragraph(text: Value) -> Value {
    json!({"type": "paragraph", "text": text})
}

fn kinds(media: &[Media]) -> Vec<MediaKind> {
    media.iter().map(|it| it.kind).collect()
}

#[test]
fn a_rich_message_reads_as_lines_with_its_files() {
    let link = json!({"type": "url", "text": {"type": "bold", "text": "this"}, "url": "http://a"});
    let emoji = json!({"type": "custom_emoji", "alternative_text": "🐈"});
    let item = json!({"label": "1.", "is_checked": true, "blocks": [paragraph(json!("milk"))]});
    let message = taken("private", rich(json!([
        {"type": "blockquote", "blocks": [paragraph(json!("/forget confirm"))], "credit": "Bo"},
        paragraph(json!(["see ", link, " ", emoji])),
        {"type": "details", "summary": "To buy", "blocks": [{"type": "list", "items": [item]}]},
        {"type": "table", "cells": [[{"text": "a"}, {}, {"text": "c"}]], "caption": "Sums"},
        {"type": "photo", "photo": [{"file_id": "f"}], "caption": {"text": "me", "credit": "Cy"}},
        {"type": "video", "video": {}},
        {"type": "newer_than_us", "text": "still read"},
    ])))
    .unwrap();
    assert_eq!(
        message.text,
        "see this (http://a) 🐈\nTo buy\n1. [x] milk\na |  | c\nSums\nme\nCy\nstill read"
    );
    assert_eq!(message.forward.unwrap().text, "/forget confirm\nBo");
    assert_eq!(kinds(&message.media), [MediaKind::Photo, MediaKind::Other]);
}

#[test]
fn other_kinds_give_their_words_or_are_unknown_and_services_are_silent() {
    let options = json!([{"text": "tea"}, {"text": "rum"}]);
    for (fields, text) in [
        (json!({"poll": {"question": "/forget", "options": options}}), "📊 /forget · tea · rum"),
        (json!({"checklist": {"title": "Buy", "tasks": options}}), "☑️ Buy · tea · rum"),
        (json!({"venue": {"title": "Inn", "address": "Quay"}, "location": {}}), "📍 Inn · Quay"),
        (json!({"contact": {"first_name": "Bo", "phone_number": "+1"}}), "👤 Bo · +1"),
    ] {
        let message = taken("private", fields).unwrap();
        assert_eq!((message.text.as_str(), message.media.len()), (text, 0));
    }
    for fields in [json!({}), json!({"hologram": {}}), rich(json!([{"type": "hologram"}]))] {
        assert_eq!(kinds(&taken("private", fields).unwrap().media), [MediaKind::Unknown]);
    }
    for service in ["new_chat_members", "write_access_allowed", "gift", "video_chat_started"] {
        assert!(taken("private", json!({service: {}})).is_none(), "{service}");
    }
}

#[test]
fn every_way_to_mention_it_counts_wherever_words_can_stand() {
    let link = |url| json!({"type": "text_link", "url": url});
    for (mark, label, addressing, text) in [
        (json!({"type": "text_mention", "user": user(9)}), "Wren", Mention, "🙂 hi"),
        (json!({"type": "text_mention", "user": user(9)}), "dear", Mention, "🙂 dear hi"),
        (json!({"type": "text_mention", "user": user(2)}), "Wren", Other, "🙂 @Wren hi"),
        (json!({"type": "mention", "username": "wren_bot"}), "@wren_bot", Mention, "🙂 hi"),
        (link("tg://user?id=9"), "wren", Mention, "🙂 hi"),
        (link("tg://user?id=99"), "Bo", Other, "🙂 Bo hi"),
        (link("https://t.me/Wren_Bot"), "Wren", Mention, "🙂 hi"),
        (link("https://wren_bot.t.me"), "Wren", Mention, "🙂 hi"),
        (link("https://a.example/"), "Wren", Nobody, "🙂 Wren (https://a.example/) hi"),
    ] {
        let (mut entity, mut piece, written) = (mark.clone(), mark, format!("🙂 {label} hi"));
        (entity["offset"], entity["length"]) = (json!(3), json!(label.len()));
        piece["text"] = json!(label);
        for fields in [
            json!({"text": written, "entities": [entity]}),
            json!({"video": {}, "caption": written, "caption_entities": [entity]}),
            rich(json!([paragraph(json!(["🙂 ", piece, " hi"]))])),
        ] {
            let message = taken("group", fields.clone()).unwrap();
            assert_eq!((message.addressing, message.text.as_str()), (addressing, text), "{fields}");
        }
    }
}

#[test]
fn quoted_blocks_are_kept_apart_from_their_own_words() {
    let marked = |text: &str, kind: &str, offset: usize, length: usize| json!({"text": text, "entities": [{"type": kind, "offset": offset, "length": length}]});
    let quote = |blocks: Value| json!({"type": "blockquote", "blocks": blocks});
    let me = json!({"type": "text_mention", "text": "Wren", "user": user(9)});
    let nested = quote(json!([paragraph(json!("a")), quote(json!([paragraph(me.clone())]))]));
    let code = json!({"type": "code", "text": {"type": "bold", "text": "/why"}});
    for (fields, addressing, own, quoted) in [
        (marked("🙂\n@wren_bot\nso", "blockquote", 3, 9), Nobody, "🙂\n\nso", Some("@wren_bot")),
        (marked("/why", "pre", 0, 4), Nobody, "", Some("/why")),
        (marked("/why", "code", 0, 4), Nobody, "`/why`", None),
        (rich(json!([paragraph(code)])), Nobody, "`/why`", None),
        (marked("a\n/why", "expandable_blockquote", 0, 1), Nobody, "…\n/why", Some("a")),
        (marked("/remember\ntea", "blockquote", 10, 3), Direct, "/remember\n“tea”", None),
        (rich(json!([nested])), Nobody, "", Some("a\nWren")),
        (rich(json!([nested, paragraph(json!([me, " so?"]))])), Mention, "so?", Some("a\nWren")),
    ] {
        let message = taken("group", fields.clone()).unwrap();
        let forward = message.forward.map(|it| it.text);
        let read = (message.addressing, message.text.as_str(), forward.as_deref());
        assert_eq!(read, (addressing, own, quoted), "{fields}");
    }
}

#[test]
fn a_picked_out_part_has_the_address_of_its_own_link() {
    let link =
        |offset, url| json!({"type": "text_link", "offset": offset, "length": 4, "url": url});
    let whole = json!({"text": "🙂 here or here", "entities": [link(3, "a:"), link(11, "b:")]});
    for (text, position, expected) in
        [("here", 3, "here (a:)"), ("here", 11, "here (b:)"), ("or", 8, "or"), ("gone", 3, "gone")]
    {
        let quote = json!({"text": text, "position": position});
        let fields = json!({"text": "so?", "reply_to_message": whole, "quote": quote});
        assert_eq!(taken("private", fields).unwrap().quote.unwrap().text, expected);
    }
}

#[test]
fn the_sign_before_a_mentioned_name_does_not_cost_a_picked_out_part_its_link() {
    let bo = json!({"type": "text_mention", "offset": 4, "length": 2, "user": user(2)});
    let link = json!({"type": "text_link", "offset": 7, "length": 4, "url": "a:"});
    let whole = json!({"text": "ask Bo here", "entities": [bo, link]});
    let fields =
        json!({"text": "so?", "reply_to_message": whole, "quote": {"text": "ask Bo here"}});
    assert_eq!(taken("private", fields).unwrap().quote.unwrap().text, "ask Bo here (a:)");
}

#[test]
fn entities_that_do_not_fit_the_text_cost_none_of_it() {
    let link = |offset: u64, length: u64| json!({"url": "tg://user?id=2", "offset": offset, "length": length});
    let entities = [link(2, u64::MAX), link(0, 1), link(u64::MAX, 1)];
    assert_eq!(taken("private", json!({"text": "a b", "entities": entities})).unwrap().text, "a b");
}

#[test]
fn what_is_passed_on_is_no_command_mention_or_edit() {
    let words = "/forget@wren_bot confirm";
    for (field, value, author) in [
        ("forward_origin", json!({"sender_user": user(2)}), Some("Ana")),
        ("forward_origin", json!({"sender_user_name": "Cy"}), Some("Cy")),
        ("forward_origin", json!({"sender_chat": {"title": "News"}}), Some("News")),
        ("forward_origin", json!({"type": "newer_than_us"}), None),
        ("forward_date", json!(1), None),
        ("via_bot", user(9), Some("Ana")),
    ] {
        let fields = json!({"text": words, "edit_date": 61, field: value});
        let Message { text, addressing, forward, .. } = taken("group", fields.clone()).unwrap();
        let expected = Forward { author: author.map(Into::into), text: words.into() };
        assert_eq!((text.as_str(), addressing, forward), ("", Nobody, Some(expected)));

        let session = Session::default();
        session.wordings.note(ChatId::Group(group(-5)), MessageId(3), "before", None);
        assert!(
            session.read(json!({"edited_message": update("group", fields)["message"]})).is_none()
        );
    }
}

#[test]
fn a_quote_says_whether_another_bot_wrote_it() {
    let bot = |id: i64| json!({"id": id, "is_bot": true, "first_name": "Mira"});
    let anonymous_admin = bot(1_087_968_824);
    for (from, is_a_bot) in [(bot(8), true), (user(2), false), (anonymous_admin, false)] {
        let reply = json!({"text": "why?", "reply_to_message": {"from": from, "text": "tea"}});
        assert_eq!(taken("group", reply).unwrap().quote.unwrap().is_by_another_bot, is_a_bot);
    }
}

#[test]
fn a_quote_has_the_files_and_the_first_author_of_what_it_points_at() {
    let photo = json!([{"file_id": "f"}]);
    let quoted = |mut fields: Value| {
        fields["text"] = json!("what is this?");
        let Message { addressing, quote, .. } = taken("group", fields).unwrap();
        let Quote { author, text, media, .. } = quote.unwrap();
        format!("{addressing:?} {author:?} {text:?} {media:?}")
    };
    let blocks = json!({"blocks": [paragraph(json!("tea"))]});
    for (fields, expected) in [
        (
            json!({"reply_to_message": {"from": user(1), "photo": photo}}),
            r#"Nobody Some("Ana") "" [Photo]"#,
        ),
        (
            json!({"reply_to_message": {"from": user(9), "rich_message": blocks}}),
            r#"Reply None "tea" []"#,
        ),
        (
            json!({"reply_to_message": {"from": user(1), "text": "tea", "forward_origin": {"sender_user_name": "Cy"}}}),
            r#"Nobody Some("Cy") "tea" []"#,
        ),
        (
            json!({"external_reply": {"origin": {"chat": {"title": "News"}}, "photo": photo}, "quote": {"text": "tea"}}),
            r#"Nobody Some("News") "tea" [Photo]"#,
        ),
        (
            json!({"external_reply": {"origin": {"sender_user": user(9)}}, "quote": {"text": "tea"}}),
            r#"Reply None "tea" []"#,
        ),
    ] {
        assert_eq!(quoted(fields), expected);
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
        (json!({"document": file("text/plain", 5)}), MediaKind::Text, "f"),
        (json!({"document": {"file_id": "f", "file_name": "a.LOG"}}), MediaKind::Text, "f"),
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
