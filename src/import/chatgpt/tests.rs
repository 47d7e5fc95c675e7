use serde_json::Value;

use crate::import::trial::{CHATGPT, Trial};

fn ana() -> Trial {
    Trial::of("telegram:101")
}

#[test]
fn the_kept_branch_is_read_without_tools_thoughts_and_citations() {
    assert_eq!(
        ana().lines(CHATGPT),
        [
            r#"2025-03-14 19:04 Person(""): my cat is Miso"#,
            r#"2025-03-14 19:05 Agent("ChatGPT"): A name from Japan."#,
            r#"2025-03-15 08:00 Person(""): good morning"#,
        ]
    );
}

#[test]
fn where_no_branch_is_named_the_newest_is_read() {
    let file = CHATGPT.replace(r#""current_node": "a2""#, r#""current_node": null"#);
    assert_eq!(ana().texts(file), ["my dog is Miso", "Good dog.", "good morning"]);
}

#[test]
fn a_conversation_saved_alone_or_renamed_holds_the_same_messages() {
    let mut alone = serde_json::from_str::<Value>(CHATGPT).unwrap()[0].take();
    alone["title"] = "Pets".into();
    assert_eq!(ana().identities(alone.to_string()), ana().identities(CHATGPT)[..2]);
}

#[test]
fn an_empty_conversation_may_come_first() {
    let file = CHATGPT.replacen('[', r#"[{"title": "New chat"},"#, 1);
    assert_eq!(ana().lines(file), ana().lines(CHATGPT));
}

#[test]
fn half_an_emoji_costs_only_itself() {
    let file = CHATGPT.replace("good morning", r"good\ud83d morning").replace("Cats", r"\ud83d");
    assert_eq!(ana().lines(file), ana().lines(CHATGPT));
}

#[test]
fn a_damaged_file_is_refused_with_the_place() {
    for (file, place, cause) in [
        (&CHATGPT[..CHATGPT.find("good morning").unwrap()], "line 14, ", "cut short"),
        (&CHATGPT.replace(r#""parent": "root""#, r#""parent": "a2""#), "line 1", "own ancestor"),
        (&CHATGPT.replace("1741979040.2", "true"), "line 7, ", "expected a time"),
    ] {
        let refusal = ana().refusal(file);
        assert!(refusal.starts_with(place) && refusal.contains(cause), "{refusal}");
    }
}
