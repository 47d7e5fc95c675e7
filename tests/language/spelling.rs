//! However a word is typed, every list reads it alike.

use betimes::language::{Cue, Reader, Sign, has_word};

use crate::{CONFIG, analysis};

#[test]
fn every_list_reads_a_variant_spelling_as_the_usual_one() {
    let reader = Reader::new(&*CONFIG, <_>::default(), None);
    let read = |text| {
        let (said, guards) = (analysis(text), &CONFIG.guards);
        let interests = CONFIG.life_words.interests_in(text);
        let feelings = (said.distress(), said.shows(Cue::Apology), said.sign(Sign::Undecided));
        (feelings, reader.message(&said), guards.claims_human(text), interests)
    };
    for (typed, usual) in [
        ("sooorry", "sorry"),
        ("I can’t decide", "i cant decide"),
        ("goood niiight", "good night"),
        ("ｓｔｏｐ messa\u{ad}ging me", "stop messaging me"),
        ("我在開會", "我在开会"),
        ("I’m a real\u{a0}person", "i'm a real person"),
        ("喜歡畫畫", "喜欢画画"),
    ] {
        assert_ne!(read(usual), read(""), "{usual}");
        assert_eq!(read(typed), read(usual), "{typed}");
    }
}

#[test]
fn a_name_is_found_with_an_ending_but_not_inside_a_word() {
    for (text, name) in
        [("is that WREN's?", "Wren"), ("ｗｒｅｎ你好", "Wren"), ("さくらちゃん", "さくら")]
    {
        assert!(has_word(text, name), "{text}");
    }
    assert!(!has_word("a wrench", "Wren") && !has_word("hello", " "));
}
