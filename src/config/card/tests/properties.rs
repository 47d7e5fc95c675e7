//! What holds for any card.

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};

use super::*;

fn any_text() -> impl Strategy<Value = String> {
    let marks = [
        "{{char}}",
        "{{user}}",
        "{{",
        "}}",
        "{{random:",
        "<b>",
        ",",
        "<START>",
        "@@",
        "\r\n",
        "。",
        "İ",
        "猫",
        " ",
    ];
    let piece = prop_oneof![select(marks.to_vec()).prop_map(String::from), "[a-c.]{1,4}", "\\PC"];
    prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

fn any_card() -> impl Strategy<Value = Value> {
    let entry = (any_text(), any_text(), any::<bool>()).prop_map(|(key, content, constant)| {
        json!({ "keys": [key], "content": content, "constant": constant })
    });
    (prop::array::uniform6(any_text()), prop::collection::vec(entry, 0..4)).prop_map(
        |([nickname, description, scenario, greeting, examples, last], entries)| {
            json!({
                "name": "Mira", "nickname": nickname, "description": description,
                "scenario": scenario, "first_mes": greeting, "mes_example": examples,
                "post_history_instructions": last, "character_book": { "entries": entries },
            })
        },
    )
}

/// What each part gives a prompt of so many tokens.
fn parts(card: &Card, said: &str, tokens: usize) -> [String; 4] {
    let (occasion, share) = (Occasion { user: "Sam", ..Occasion::default() }, card.share(tokens));
    let Standing { persona, examples, post_history } = card.standing(&occasion, share);
    let lore = card.lore(&Recent { messages: vec![said.into()], replies: None }, &occasion, share);
    [persona, examples.concat(), lore.concat(), post_history.unwrap_or_default()]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_card_reads_alike_in_either_container_and_keeps_to_its_budget(
        fields in any_card(),
        said in any_text(),
        tokens in 0..60_usize,
    ) {
        let plain = load(fields.to_string()).unwrap();
        let pictured = load(picture(&[("chara", &BASE64_STANDARD.encode(v2(fields)))])).unwrap();
        let read = parts(&plain, &said, 4 * tokens);
        prop_assert_eq!(&read, &parts(&pictured, &said, 4 * tokens));
        prop_assert_eq!(plain.greeting(&sam()), pictured.greeting(&sam()));
        prop_assert!(read.concat().len() <= (tokens + 2) * BYTES_A_TOKEN);
    }

    #[test]
    fn a_damaged_picture_is_refused_by_name_or_read_as_it_was(
        fields in any_card(),
        at in any::<Index>(),
        flip in prop::option::of(1..=u8::MAX),
    ) {
        let mut bytes = picture(&[("chara", &BASE64_STANDARD.encode(fields.to_string()))]);
        let (whole, at) = (load(&bytes).unwrap(), at.index(bytes.len()));
        match flip {
            Some(bits) => bytes[at] ^= bits,
            None => bytes.truncate(at),
        }
        match load(bytes) {
            Ok(card) => prop_assert_eq!(parts(&card, "a", 999), parts(&whole, "a", 999)),
            Err(error) => prop_assert!(error.contains("Mira.card: "), "{error}"),
        }
    }
}
