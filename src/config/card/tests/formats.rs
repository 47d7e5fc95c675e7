//! Containers, the editors' dialects, and files that are no card.

use std::io::{Cursor, Write};

use png::text_metadata::{ITXtChunk, ZTXtChunk};
use zip::{ZipWriter, write::SimpleFileOptions};

use super::*;

fn archive(name: &str, content: &[u8]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [("assets/icon/main.png", &picture(&[])[..]), (name, content)] {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn every_version_loads_from_every_container() {
    let fields =
        json!({ "name": "小林", "description": "{{char}} likes {{user}}.", "tags": "???>>>" });
    let v3 = json!({ "spec": "chara_card_v3", "data": fields }).to_string();
    for json in [fields.to_string(), v2(fields.clone()), format!("\u{feff}{v3}"), v3] {
        let encoded = BASE64_STANDARD.encode(&json);
        let unpadded = encoded.trim_end_matches('=');
        let old = BASE64_STANDARD.encode(r#"{"name": "Old"}"#);
        let mut compressed = ITXtChunk::new("ccv3", &encoded);
        compressed.compressed = true;
        let as_latin1: String = json.bytes().map(char::from).collect();
        let utf16 = "\u{feff}".encode_utf16().chain(json.encode_utf16());
        for bytes in [
            picture(&[("chara", &encoded), ("ccv3", "")]),
            picture(&[("ccv3", "e30="), ("chara", &encoded)]),
            picture(&[("chara", &encoded.replace('+', "-").replace('/', "_"))]),
            picture(&[("chara", &as_latin1)]),
            picture_with([ITXtChunk::new("chara", &json)]),
            utf16.clone().flat_map(u16::to_le_bytes).collect(),
            utf16.flat_map(u16::to_be_bytes).collect(),
            picture(&[("Chara", &encoded)]),
            picture(&[("chara", &old), ("CCV3", unpadded)]),
            picture_with([ZTXtChunk::new("chara", &encoded)]),
            picture_with([ITXtChunk::new("chara", &old), compressed]),
            archive("card.json", json.as_bytes()),
            archive("Mira/card.json", json.as_bytes()),
            [b"\xff\xd8\xff\xe0 a JPEG \xff\xd9", &archive("card.json", json.as_bytes())[..]]
                .concat(),
            json.into_bytes(),
        ] {
            assert_eq!(whole(&load(bytes).unwrap()).persona, "小林 likes Sam.");
        }
    }
}

#[test]
fn each_editors_dialect_gives_the_same_card() {
    let agnai = |attributes| {
        json!({ "kind": "character", "name": "Mira", "description": "The creator's notes",
            "persona": { "kind": "text", "attributes": attributes }, "scenario": "A café.",
            "greeting": "Hi.", "sampleChat": "Mira: Tea?" })
    };
    for dialect in [
        json!({ "char_name": "Mira", "char_persona": "likes: tea, rain", "world_scenario": "A café.",
            "char_greeting": "Hi.", "example_dialogue": "Mira: Tea?", "name": "", "description": "" }),
        json!({ "name": "Mira", "description": ["likes: tea, rain"], "scenario": "A café.",
            "alternate_greetings": "Hi.", "mes_example": ["<START>", "Mira: Tea?"],
            "character_book": [], "personality": {}, "tags": "a, b", "extensions": 0 }),
        json!({ "name": "Mira", "description": "likes: tea, rain", "scenario": "A café.",
            "first_mes": "<img src='a.png'>", "alternate_greetings": [null, "", "Hi."],
            "mes_example": "Mira: Tea?", "character_book": { "entries": [null, { "keys": [null] }] } }),
        json!({ "nickname": false, "name": "Mira", "description": { "likes": ["tea", "rain"] },
            "scenario": "A café.", "first_mes": true, "alternate_greetings": [{ "id": 1, "text": "Hi." }],
            "mes_example": "Mira: Tea?", "character_book": "none", "temperature": 1 }),
        json!({ "name": "Mira", "description": "likes: tea, rain", "scenario": "A café.",
            "first_mes": "Hi.", "alternate_greetings": false, "system_prompt": false,
            "mes_example": "Mira: Tea?", "character_book": false, "lorebook": { "entries": [] } }),
        agnai(json!({ "text": ["likes: tea, rain"] })),
        agnai(json!({ "likes": ["tea", "rain"] })),
    ] {
        let card = load(dialect.to_string()).unwrap();
        let Standing { persona, examples, .. } = whole(&card);
        let read = [card.name(), &persona, &examples.concat(), &card.greeting(&sam()).unwrap()];
        assert_eq!(read, ["Mira", "likes: tea, rain\nA café.", "Mira: Tea?", "Hi."], "{dialect}");
    }
}

#[test]
fn missing_and_null_fields_are_empty_and_half_an_emoji_is_dropped() {
    let card =
        load(r#"{"name": null, "personality": "Shy.\ud83d", "character_book": null}"#).unwrap();
    let expected = Standing { persona: "Shy.".into(), examples: Vec::new(), post_history: None };
    assert_eq!((card.name(), whole(&card), card.greeting(&sam())), ("Mira", expected, None));
}

#[test]
fn what_is_no_card_is_refused_with_the_cause() {
    let empty = picture(&[("chara", "e30=")]);
    let mut altered = empty.clone();
    altered[empty.len() - 17] ^= 1;
    let huge = vec![b' '; (file::MOST_MEBIBYTES << 20) + 1];
    let bytes = |json: Value| json.to_string().into_bytes();
    let book = json!({ "name": "Isles", "description": "Their history", "entries": [] });
    let with_entries = |entries| json!({ "name": "a", "character_book": { "entries": entries } });
    for (bytes, expected) in [
        (picture(&[("Comment", "hi")]), "the picture has no card in it"),
        (picture(&[("chara", "%%")]), "the picture's card is not base64"),
        (picture(&[("chara", "aGk=")]), "the card is no JSON"),
        (picture(&[("chara", "rcc||rccv1||a")]), "the picture's card is encrypted"),
        (empty[..40].to_vec(), "the picture is damaged"),
        (altered, "the picture is damaged"),
        (empty, "this is no character card"),
        (b"\xff\xd8\xff\xe0".to_vec(), "this picture is no PNG"),
        (b"{\xe9}".to_vec(), "this is no PNG, no CHARX, and no JSON in UTF-8"),
        (archive("notes.txt", b""), "the archive has no card.json"),
        (archive("card.json", b"{}")[..60].to_vec(), "the archive cannot be read"),
        (archive("card.json", &huge), "a card may take 32 MiB"),
        (huge, "a card may take 32 MiB"),
        (bytes(json!({ "spec": "lorebook_v3", "data": book })), "this is a lorebook"),
        (bytes(book), "this is a lorebook"),
        (bytes(json!({ "entries": { "0": { "key": ["a"] } } })), "this is a lorebook"),
        (bytes(json!({ "type": "risu", "data": [{ "key": "a" }] })), "this is a lorebook"),
        (bytes(json!({ "name": "A preset", "temperature": 1 })), "this is no character card"),
        (bytes(json!([{ "name": "a" }])), "this is no character card"),
        (
            bytes(json!({ "name": "a", "system_prompt": "b", "input_sequence": "c" })),
            "this is no character card",
        ),
        (
            bytes(json!({ "name": "a", "description": "b", "top_p": 1 })),
            "this is no character card",
        ),
        (
            bytes(json!({ "name": "a", "description": "b", "lorebook": { "entries": [] } })),
            "this is a lorebook",
        ),
        (bytes(json!({ "data": { "scenario": true } })), "this is no character card"),
        (bytes(json!({ "name": "a".repeat(201) })), "a name may have 200"),
        (bytes(json!({ "name": "a", "first_mes": "a".repeat(40_001) })), "a greeting may have"),
        (bytes(json!({ "scenario": "a".repeat(1 << 20) })), "scenario: it is longer than 1 MiB"),
        (bytes(with_entries(json!(vec![0; 20_001]))), "character_book.entries: it cannot be read"),
    ] {
        let error = load(bytes).err().unwrap();
        assert!(error.contains(&format!("Mira.card: {expected}")), "{expected}: {error}");
    }
}
