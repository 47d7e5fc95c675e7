//! Each format, from its bytes to the episodes that would be stored.

use std::io::{self, Read};

use proptest::{prelude::*, sample::Index, sample::select, test_runner::RngSeed};
use serde_json::{Value, json};

use super::{
    trial::{self, Trial},
    *,
};

const TELEGRAM: &str = include_str!("fixtures/telegram.json");
const DISCORD: &str = include_str!("fixtures/discord.json");
const TRANSCRIPT: &str = include_str!("fixtures/transcript.jsonl");
const EPISODES: &str = include_str!("fixtures/episodes.jsonl");
const ALL: [(&str, &str); 4] = [
    (TELEGRAM, "telegram:101"),
    (DISCORD, "discord:101"),
    (TRANSCRIPT, "telegram:101"),
    (EPISODES, ""),
];
const OF_APPS: [(&str, &str); 4] = [
    (trial::ANDROID, "telegram:101"),
    (trial::IPHONE, "telegram:101"),
    (trial::SILLYTAVERN, "telegram:101"),
    (trial::CHATGPT, "telegram:101"),
];

fn episodes(file: &[u8], person: &str, zone: &str) -> anyhow::Result<Vec<(String, NewEpisode)>> {
    Trial::of(person).zone(zone).placed(file)
}

fn read(file: &str, person: &str) -> Vec<String> {
    let line = |(group_id, NewEpisode { at, speaker, text, .. })| {
        format!("{group_id} {} {speaker:?}: {text}", at.unwrap().format("%m-%d %H:%M"))
    };
    episodes(file.as_bytes(), person, "").unwrap().into_iter().map(line).collect()
}

fn refusal(file: &str) -> String {
    episodes(file.as_bytes(), "telegram:101", "").unwrap_err().to_string()
}

#[test]
fn an_account_gives_the_chats_that_the_person_wrote_in() {
    assert_eq!(
        read(TELEGRAM, "telegram:101"),
        [
            r#"telegram:101 03-01 19:01 Person("Ana"): my cat is Miso"#,
            r#"telegram:101 03-01 19:02 Other(""): 好可爱"#,
            r#"telegram:101 03-01 19:04 Other("Cy"): I moved to Oslo"#,
            r#"telegram:101 02-01 19:30 Person("Ana"): rain tomorrow?"#,
            r#"telegram:101 02-01 19:30 Agent("Weather"): No rain"#,
        ]
    );
    assert_eq!(read(TELEGRAM, "telegram:102").len(), 3);
    assert!(read(TELEGRAM, "discord:101").is_empty());
}

/// Ana's messages in a Telegram chat, each with these fields, as who said what.
fn said_on_telegram(messages: &[Value]) -> Vec<String> {
    let messages = messages.iter().zip(1..).map(|(fields, id)| {
        let mut message = json!({"id": id, "type": "message", "date_unixtime": 60, "from": "Ana",
            "from_id": "user101"});
        message.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        message
    });
    let chat = json!({"name": "Bo", "type": "personal_chat", "id": 102,
        "messages": Vec::from_iter(messages)});
    said(&chat.to_string(), "telegram:101")
}

fn said(file: &str, person: &str) -> Vec<String> {
    let episodes = episodes(file.as_bytes(), person, "").unwrap().into_iter();
    episodes.map(|(_, it)| format!("{:?}: {}", it.speaker, it.text)).collect()
}

#[test]
fn rich_messages_polls_and_links_keep_their_words() {
    let plain = |text| json!({"type": "plain", "text": text});
    let link = json!({"type": "text_link", "href": "https://a.example", "text": plain("Miso")});
    let rich = json!({"rtl": false, "blocks": [
        {"type": "heading", "level": 2, "text": plain("Cats")},
        {"type": "paragraph", "text": {"type": "concat", "text": [plain("mine is "), link]}},
        {"type": "list", "items": [{"content": "text", "text": plain("tuna")}]},
        {"type": "table", "rows": [{"cells": [{"text": plain("age")}, {"text": plain("3")}]}]},
        {"type": "photo", "photo": "photos/1.jpg", "caption": {"text": plain("asleep")}},
    ]});
    assert_eq!(
        said_on_telegram(&[
            json!({"rich_message": rich}),
            json!({"text": "", "poll": {"question": "Tea?"}}),
            json!({"text": ["see ", {"type": "text_link", "text": "this", "href": "http://b"}]}),
        ]),
        [
            "Person(\"Ana\"): Cats\nmine is Miso (https://a.example)\ntuna\nage\n3\nasleep",
            "Person(\"Ana\"): Tea?",
            "Person(\"Ana\"): see this (http://b)",
        ]
    );
}

#[test]
fn in_no_format_is_a_forward_the_sender_s_own_word() {
    let rich = json!({"blocks": [{"type": "paragraph", "text": "I won"}]});
    assert_eq!(
        said_on_telegram(&[
            json!({"text": "look"}),
            json!({"forwarded_from": "Cy", "rich_message": rich}),
            json!({"via_bot": "@quotes", "text": "I think"}),
        ]),
        [r#"Person("Ana"): look"#, r#"Other("Cy"): I won"#, r#"Other("@quotes"): I think"#]
    );

    let forward = r#""content": "", "forwardedMessage": {"content": "I won"}"#;
    let channel = DISCORD.replace(r#""content": "soft ones""#, forward);
    assert_eq!(said(&channel, "discord:101")[1], r#"Other(""): I won"#);

    let (won, look) = (r#"Other("Cy"): I won"#, r#"Person(""): look"#);
    for (turn, expected) in [
        (
            "Forwarded message context (untrusted metadata):\n```json\n{\"from\": \"Cy\"}\n```\n\nI won",
            &[won][..],
        ),
        (
            "[Telegram Ana 2025-03-01 19:00] [Forwarded from Cy at 2025-02-01T10:00:00.000Z]\nI won",
            &[won],
        ),
        ("look\n[Forwarded message from @Cy]\nI won", &[look, won]),
        ("look\n\n[Replying to Bo id:4]\n[Forwarded from Cy]\nI won\n[/Replying]", &[look]),
    ] {
        let entry = json!({"type": "message", "id": "a", "timestamp": "2025-03-01T19:00:00Z",
            "message": {"role": "user", "content": turn}});
        let transcript = format!("{}\n{entry}", TRANSCRIPT.lines().next().unwrap());
        assert_eq!(said(&transcript, "telegram:101"), expected, "{turn}");
    }
}

#[test]
fn an_old_export_needs_its_zone_and_a_wrong_one_makes_no_other_message() {
    let old = r#"{"name": "Bo", "type": "personal_chat", "id": 102, "messages": [
        {"id": 1, "type": "message", "date": "2019-07-01T12:00:07", "from_id": 101, "text": "hi"}]}"#;
    assert!(refusal(old).starts_with("line 2, ") && refusal(old).contains("--timezone"));
    let [berlin, kathmandu] = ["Europe/Berlin", "Asia/Kathmandu"]
        .map(|zone| episodes(old.as_bytes(), "telegram:101", zone).unwrap().remove(0).1);
    assert_eq!(berlin.at, "2019-07-01T10:00:07Z".parse().ok());
    assert_eq!(berlin.identity, kathmandu.identity);
}

#[test]
fn a_channel_gives_only_what_was_said() {
    assert_eq!(
        read(DISCORD, "discord:101"),
        [
            r#"discord:101 03-01 19:00 Person("Ana"): which shoes?"#,
            r#"discord:101 03-01 19:01 Other("bo"): soft ones"#,
            r#"discord:101 03-01 19:03 Agent("Ranks"): Level up!"#,
        ]
    );
}

#[test]
fn a_transcript_loses_its_heartbeats_cron_jobs_tools_and_metadata() {
    assert_eq!(
        read(TRANSCRIPT, "telegram:101"),
        [
            r#"telegram:101 03-01 19:00 Person("Ana"): book the ferry"#,
            r#"telegram:101 03-01 19:01 Agent("assistant"): Booking it."#,
            r#"telegram:101 03-01 20:00 Other("Bo"): me too"#,
            r#"telegram:101 03-01 21:00 Person(""): good night"#,
        ]
    );
}

#[test]
fn an_episode_goes_where_it_asks_unless_a_flag_says_otherwise() {
    assert_eq!(
        read(EPISODES, ""),
        [
            r#"notes 03-01 10:00 Person("Ana"): The boiler was serviced"#,
            r#"shop 03-02 00:00 Agent("assistant"): Desks are back in stock"#,
        ]
    );
    assert!(read(EPISODES, "discord:5").iter().all(|line| line.starts_with("discord:5 ")));
}

#[test]
fn a_bom_crlf_and_blank_lines_change_nothing() {
    for (file, person) in ALL {
        let saved = format!("\u{feff}\r\n{}", file.replace('\n', "\r\n\r\n"));
        assert_eq!(read(&saved, person), read(file, person));
    }
}

#[test]
fn every_format_gives_the_same_however_it_was_saved_or_packed() {
    for (file, person) in ALL.into_iter().chain(OF_APPS) {
        let trial = Trial::of(person).zone("UTC").author("Ana");
        let (clean, marked) = (trial.lines(file), format!("\u{feff}{file}"));
        assert!(!clean.is_empty());
        for (how, bytes) in [
            ("Notepad", marked.replace('\n', "\r\n").into_bytes()),
            ("UTF-16LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            ("UTF-16BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            ("no last line end", file.trim_end().into()),
            ("zstd", trial::zstd(file)),
            ("zip", trial::zip(&[("a/chat.txt", file), ("__MACOSX/a/._chat.txt", "{\0")])),
        ] {
            assert_eq!(trial.lines(bytes), clean, "{how} of {file}");
        }
    }
}

#[test]
fn what_was_attached_in_a_zip_is_not_taken_for_the_export() {
    let trial = Trial::of("telegram:101").zone("UTC").author("Ana");
    for (name, file) in [
        ("_chat.txt", trial::IPHONE),
        ("WhatsApp-Chat mit Bö.txt", trial::ANDROID),
        ("conversations.json", trial::CHATGPT),
        ("conversations-000.json", trial::CHATGPT),
    ] {
        let members = [("a.json", EPISODES), ("b.json", "{"), (name, file), ("1.jpg", "JFIF")];
        assert_eq!(trial.lines(trial::zip(&members)), trial.lines(file), "{name}");
    }

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("WhatsApp Chat with Bo.zip");
    let members =
        [("log.txt", "01/02/25, 10:00 - up"), ("WhatsApp Chat with Bo.txt", trial::ANDROID)];
    std::fs::write(&path, trial::zip(&members)).unwrap();
    assert_eq!(trial.check(&path).unwrap().len(), 1);
}

#[test]
fn what_lies_beside_the_exports_is_taken_for_none() {
    for (file, cause) in [
        (r#"{"power_user": {}, "swipes": true}"#, "has none of their keys"),
        (
            r#"{"members": ["a.png"], "chat_metadata": {}, "chats": ["a"]}"#,
            "has none of their keys",
        ),
        ("[]", "not of ChatGPT's conversations"),
        (r#"[{"episode_body": "hi"}]"#, "one object a line"),
        ("[3/27/R4, 21:41:35] Ana: hi", "a date and a time that can be read"),
    ] {
        let refusal = Trial::of("").refusal(file);
        assert!(refusal.starts_with("it is not a") && refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_damaged_or_swollen_archive_is_refused() {
    let (zip, zstd) = (trial::zip(&[("a.jsonl", EPISODES)]), trial::zstd(EPISODES));
    let (mut changed, mut swollen) = (zip.clone(), zip.clone());
    // The list at a zip's end gives each file's checksum and size.
    let listed = zip.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    changed[listed + 16] ^= 1;
    swollen[listed + 27] = 0x7f;
    for (file, said) in [
        (&zip[..zip.len() - 30], "the zip is cut short or damaged"),
        (&changed, "a.jsonl: "),
        (&swollen, "more than 64 MiB and 200 times its size"),
        (&trial::zip(&[("a.txt", "hello")]), "the zip holds none"),
        (&trial::zip(&[("a.jsonl", &EPISODES[..EPISODES.len() - 9])]), "a.jsonl: line 2: "),
        (
            &trial::zip(&[
                ("conversations-0.json", trial::CHATGPT),
                ("conversations-1.json", "\0"),
            ]),
            "conversations-1.json: ",
        ),
        (&zstd[..zstd.len() - 9], "Zstandard data is cut short or damaged"),
    ] {
        let refusal = Trial::of("").refusal(file);
        assert!(refusal.contains(said), "{refusal}");
    }
    let bomb = trial::zstd(&" ".repeat(1 << 20)).repeat(65);
    let read = io::copy(&mut unpack::zstd(&*bomb, bomb.len() as u64), &mut io::sink());
    assert!(read.unwrap_err().to_string().contains("200 times its size"));
}

#[test]
fn a_refusal_names_the_place_and_the_cause_but_quotes_nobody() {
    let cut = |file: &'static str, at| &file[..file.find(at).unwrap()];
    for (file, said) in [
        (cut(TELEGRAM, "Miso"), "line 12, column 184: the file is cut short"),
        (cut(TRANSCRIPT, "Nothing happened"), "line 8: the line is cut short"),
        (&EPISODES.replace("2025-03-02", "March"), "line 2: at: not a time"),
        (&DISCORD.replace("true", "\"a secret\""), "a string, expected a boolean"),
        (&format!("{DISCORD}{DISCORD}"), "line 12, column 1: trailing characters"),
        ("<html>", "it is not a Telegram, "),
        (r#"{"messages": []}"#, "none of their keys"),
        ("\n", "it is empty"),
        (r#"{"group_id": "notes", "body": "hi"}"#, "line 1: missing field `episode_body`"),
    ] {
        assert!(refusal(file).contains(said), "{}", refusal(file));
    }
}

#[test]
fn an_endless_entry_is_refused_at_the_limit() {
    let endless = || br#"{"about": "#.chain(io::repeat(b'['));
    for read in [
        telegram::read(&mut endless(), None, &mut |_| Ok(())),
        plain::read(&mut endless(), &mut |_| Ok(())),
        chatgpt::read(&mut endless(), &mut |_| Ok(())),
    ] {
        let fault = read.unwrap_err();
        assert!(fault.to_string().contains("larger than 64 MiB"), "{fault}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_chat_export_that_is_cut_anywhere_is_refused(file in select(&ALL[..2]), end: Index) {
        let whole = file.0.trim_end().as_bytes();
        prop_assert!(episodes(&whole[..end.index(whole.len())], file.1, "UTC").is_err());
    }

    /// Nothing is stored before the survey, so it must find every fault that there is.
    #[test]
    fn damage_never_panics_and_never_gets_past_the_survey(
        file in select([&ALL[..], &OF_APPS[..]].concat()),
        edits in prop::collection::vec(
            (any::<Index>(), 0..12_usize, r#"[0-9]{0,20}|[\[\]{}",:\\\n-]|null|\PC{0,3}"#),
            1..4,
        ),
    ) {
        let mut bytes = file.0.as_bytes().to_vec();
        for (place, length, text) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + length), text.bytes());
        }
        let (trial, saved) = (Trial::of(file.1).zone("UTC").author("Ana"), trial::saved(&bytes));
        if let Ok(exports) = trial.check(saved.path()) {
            prop_assert!(trial.read(&exports).is_ok());
        }
    }
}
