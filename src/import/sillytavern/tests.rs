use serde_json::{Value, json};

use crate::import::trial::{SILLYTAVERN, Trial};

fn in_berlin() -> Trial {
    Trial::of("telegram:101").zone("Europe/Berlin")
}

fn dated(date: &Value) -> String {
    json!({"name": "Ana", "is_user": true, "send_date": date, "mes": "hi"}).to_string()
}

#[test]
fn a_chat_gives_what_was_said_even_if_it_is_hidden_from_the_model() {
    assert_eq!(
        in_berlin().lines(SILLYTAVERN),
        [
            r#"2025-03-14 18:00 Agent("Mira"): Welcome aboard."#,
            r#"2025-03-14 19:04 Person("Ana"): my cat is Miso"#,
            r#"2025-03-14 19:05 Agent("Mira"): A fine name."#,
        ]
    );
}

#[test]
fn every_spelling_of_a_date_gives_the_same_message() {
    let identities = in_berlin().identities(dated(&json!("2025-03-04T18:04:09.000Z")));
    for date in [
        json!(1_741_111_449_000_i64),
        json!(1_741_111_449),
        json!("1741111449000"),
        json!("2025-03-04T19:04:09+01:00"),
        json!("2025-03-04T19:04:09"),
        json!("March 4, 2025 7:04pm"),
        json!("March 4, 2025 7:04\u{202f}PM"),
        json!("2025-3-4 @19h 04m 09s 82ms"),
        json!("2025-3-4@19h04m09s"),
        json!("2025-03-04@19h04m09s082ms"),
    ] {
        let file = dated(&date);
        assert_eq!(in_berlin().lines(&file), [r#"2025-03-04 18:04 Person("Ana"): hi"#], "{date}");
        assert_eq!(in_berlin().identities(&file), identities, "{date}");
    }
}

#[test]
fn a_date_that_leaves_a_doubt_is_refused_with_its_line() {
    let no_zone = Trial::of("telegram:101").refusal(SILLYTAVERN);
    assert!(no_zone.starts_with("line 2: ") && no_zone.contains("--timezone"), "{no_zone}");
    assert!(in_berlin().refusal(dated(&json!("04/03/2025"))).starts_with("line 1: its date is"));
    assert!(in_berlin().refusal(dated(&Value::Null)).starts_with("line 1: it has no send_date"));
}

#[test]
fn the_chosen_swipe_is_kept_with_its_edits() {
    for (shown, chosen, kept) in [
        ("b", 1, "b"),
        ("b, edited", 1, "b, edited"),
        ("a", 1, "b"),
        ("...", 0, "a"),
        ("b", 2, "b"),
    ] {
        let entry = json!({"name": "Mira", "send_date": 1_741_111_449, "mes": shown,
            "swipes": ["a", "b"], "swipe_id": chosen});
        assert_eq!(in_berlin().texts(entry.to_string()), [kept]);
    }
}
