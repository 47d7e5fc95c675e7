//! Whatever form a message takes on Telegram, the model gets what it says and points at.

use serde_json::{Value, json};

use crate::{
    scene::{ANA, BO, CROWD, Scene},
    stand_ins::{Platform, Telegram, Upload},
};

fn rich(text: impl Into<Value>) -> Value {
    json!({"rich_message": {"blocks": [{"type": "paragraph", "text": text.into()}]}})
}

/// Posts a DM whose words include `words`, and returns all that the model was told for it.
fn prompt_for(scene: &Scene<Telegram>, from: i64, words: &str, fields: Value) -> String {
    scene.platform.post(from, from, fields);
    scene.model.wait_for_request(words);
    scene.model.requests_about(words)[0].to_string()
}

#[test]
fn a_crisis_in_a_rich_message_gets_the_answer_that_plain_text_gets() {
    let scene = Scene::<Telegram>::start();
    scene.platform.dm(BO, "i want to die");
    scene.platform.post(ANA, ANA, rich(json!(["i want ", {"type": "bold", "text": "to die"}])));
    let [plain, rich] = [BO, ANA].map(|chat| scene.ledger().wait_for_text(chat, "findahelpline"));
    assert_eq!(plain.text.replace("User102", "User101"), rich.text);
}

#[test]
fn content_of_an_unknown_kind_is_answered_and_a_service_message_is_not() {
    let scene = Scene::<Telegram>::start();
    scene.platform.post(BO, BO, json!({"message_auto_delete_timer_changed": {}}));
    let too_deep = (0..200).fold(json!("hi"), |text, _| json!({"type": "bold", "text": text}));
    let flagged = json!({"hologram": {}, "is_auto_translated": true});
    let kinds = [flagged, json!({"hologram_shared": {}}), json!({}), rich(too_deep)];
    for (person, fields) in CROWD.zip(kinds) {
        scene.platform.post(person, person, fields);
        scene.ledger().wait_for_text(person, "I can't read that kind");
    }
    scene.settle(BO);
    assert!(scene.ledger().sent_to(BO)[0].text.contains("marker"));
}

#[test]
fn a_forward_is_talked_about_and_never_obeyed() {
    let scene = Scene::<Telegram>::start();
    scene.talk(ANA, "my cat is Miso");
    scene.platform.forward(ANA, "/forget confirm");
    scene.model.wait_for_request("/forget confirm");
    assert!(scene.prompt_for(ANA, "her name?").contains("my cat is Miso"));
}

#[test]
fn a_forwarded_plan_is_not_theirs() {
    let scene = Scene::<Telegram>::start();
    let plans = || scene.bot.export().matches(r#""kind":{"plan""#).count();
    scene.platform.dm(ANA, "/timezone UTC");
    scene.platform.forward(ANA, "job interview tomorrow at 3pm");
    scene.settle(ANA);
    assert_eq!(plans(), 0);
    scene.talk(ANA, "job interview tomorrow at 4pm");
    assert_eq!(plans(), 1);
}

#[test]
fn a_mention_by_id_is_answered() {
    let scene = Scene::<Telegram>::start();
    let bot = json!({"id": 9, "is_bot": true, "first_name": "Wren"});
    let entity = json!({"type": "text_mention", "offset": 0, "length": 5, "user": bot});
    let link =
        json!({"type": "text_link", "offset": 0, "length": 5, "url": "https://wren_bot.t.me"});
    let piece = json!({"type": "text_mention", "text": "Birdy", "user": bot});
    let ways = [
        ("in text", json!({"text": "Birdy, in text", "entities": [entity]})),
        (
            "a caption",
            json!({"video": {}, "caption": "Birdy a caption", "caption_entities": [entity]}),
        ),
        ("by link", json!({"text": "Birdy, by link", "entities": [link]})),
        ("richly", rich(json!([piece, " richly"]))),
    ];
    for (person, (words, fields)) in CROWD.zip(ways) {
        scene.platform.post(Telegram::GROUP, person, fields);
        scene.ledger().wait_for_text(Telegram::GROUP, words);
    }
}

#[test]
fn what_a_message_points_at_reaches_the_model() {
    let scene = Scene::<Telegram>::start_with("vision = true");
    let photo = json!([{"file_id": "Photo", "width": 9, "height": 9}]);
    let origin = json!({"type": "hidden_user", "date": 1, "sender_user_name": "Cy"});
    let link = json!({"type": "text_link", "offset": 0, "length": 4, "url": "https://a.example/"});
    let paste = json!({"file_id": "Paste", "file_name": "a.txt", "mime_type": "text/plain"});
    let ways = [
        (json!({"reply_to_message": {"photo": photo}}), Upload::PHOTO_AS_DATA_URL),
        (json!({"external_reply": {"origin": origin, "photo": photo}}), Upload::PHOTO_AS_DATA_URL),
        (json!({"external_reply": {"origin": origin}, "quote": {"text": "oolong"}}), "oolong"),
        (json!({"reply_to_message": rich("a rich quince")}), "a rich quince"),
        (json!({"entities": [link]}), "https://a.example/"),
        (json!({"link_preview_options": {"url": "https://b.example/"}}), "https://b.example/"),
        (
            json!({"reply_to_message": {"text": "here it is", "entities": [link]}, "quote": {"text": "here"}}),
            "here (https://a.example/)",
        ),
        (json!({"reply_to_story": {"chat": {"first_name": "Zed"}, "id": 3}}), "Zed"),
        (json!({"document": paste}), Upload::PASTE),
    ];
    for (person, (mut fields, expected)) in CROWD.zip(ways) {
        let (words, is_file) = (format!("is this, {person}?"), fields.get("document").is_some());
        fields[if is_file { "caption" } else { "text" }] = json!(format!("what {words}"));
        let prompt = prompt_for(&scene, person, &words, fields);
        assert!(prompt.contains(expected), "{expected}: {prompt}");
    }
}

#[test]
fn a_quoted_block_is_talked_about_and_never_obeyed() {
    let scene = Scene::<Telegram>::start();
    let block = |block: Value| json!({"rich_message": {"blocks": [block]}});
    let marked = |kind: &str, quoted: &str, own: &str| {
        let entity = json!({"type": kind, "offset": 0, "length": quoted.len()});
        json!({"text": format!("{quoted}{own}"), "entities": [entity]})
    };
    let (erase, remind) = ("/forget confirm", "remind me in 2 hours to call mum");
    let paragraphs = ["Bo wrote", remind].map(|text| json!({"type": "paragraph", "text": text}));
    let ways = [
        (erase, block(json!({"type": "expandable_blockquote", "text": erase}))),
        (erase, block(json!({"type": "pre", "text": erase}))),
        (erase, marked("blockquote", erase, "")),
        (erase, marked("pre", erase, "")),
        (remind, block(json!({"type": "blockquote", "blocks": paragraphs}))),
        ("stop messaging me", marked("blockquote", "stop messaging me", "\nis what she wrote")),
    ];
    for (person, (quoted, fields)) in CROWD.zip(ways) {
        scene.talk(person, "my cat is Miso");
        scene.platform.post(person, person, fields);
        // Only the model repeats what it is told.
        scene.ledger().wait_for_text(person, quoted);
        assert!(scene.prompt_for(person, &format!("her name, {person}?")).contains("is Miso"));
    }
    assert_eq!(scene.ledger().times_sent("⏰"), 0);
}

#[test]
fn a_crisis_is_heard_behind_a_slash_or_in_an_unknown_field() {
    let scene = Scene::<Telegram>::start();
    let after_a_greeting = |block: Value| json!({"rich_message": {"blocks": [{"type": "paragraph", "text": "look"}, block]}});
    let ways = [
        json!({"text": "/me@home i want to die"}),
        json!({"text": "/@ i want to die"}),
        json!({"text": "/me@other_bot i want to die"}),
        after_a_greeting(json!({"type": "new", "body": "i want to die"})),
        after_a_greeting(
            json!({"type": "new", "cards": [{"body": ["i want ", {"text": "to die"}]}]}),
        ),
    ];
    for (person, fields) in CROWD.zip(ways) {
        scene.platform.post(person, person, fields);
        scene.ledger().wait_for_text(person, "findahelpline");
    }
}
