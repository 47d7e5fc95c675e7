//! One person who sends command after command.

use serde_json::json;

use super::{CRISIS_LINES, CRY, ERASED, place_of, second, simulate, text_of, with_history};
use crate::{
    harness::{Bot, wait_until},
    scene::{ANA, BO, Scene},
    stand_ins::{Platform, Telegram},
};

const EXPORTED: &str = "everything that I keep";

#[test]
fn a_cry_for_help_is_answered_while_another_s_export_is_read() {
    let scene = with_history(["--person", &Telegram::entry(ANA)]);
    scene.platform.dm(ANA, "/export");
    scene.platform.dm(BO, CRY);
    let ledger = scene.ledger();
    assert!(place_of(ledger, BO, CRISIS_LINES) < place_of(ledger, ANA, EXPORTED));
    let (_, export) = ledger.wait_for(ANA, "a file", |it| it.file.is_some()).file.unwrap();
    assert!(export.contains("ballast"));
}

#[test]
fn of_many_exports_three_are_made_and_one_line_refuses_the_rest() {
    let scene = Scene::<Telegram>::start();
    let ledger = scene.ledger();
    // Or it would ask whether it may write first.
    scene.platform.dm(ANA, "/reachout off");
    ledger.wait_for_text(ANA, "won't write first");
    ledger.wait_for_text(ANA, "an AI, not a person");
    let before = ledger.sent_to(ANA).len();

    (0..8).for_each(|_| scene.platform.dm(ANA, "/export"));
    let files = || ledger.sent_to(ANA).iter().filter(|it| it.file.is_some()).count();
    wait_until("three files", || files() >= 3);
    scene.platform.dm(ANA, "/timezone Berlin");
    ledger.wait_for_text(ANA, "Europe/Berlin");

    let mut others = ledger.sent_to(ANA).split_off(before);
    others.retain(|it| it.file.is_none() && !it.text.contains(EXPORTED));
    others.retain(|it| !it.text.contains("Europe/Berlin"));
    assert_eq!((files(), others.len()), (3, 1), "{others:?}");

    scene.platform.dm(ANA, "/forget confirm");
    ledger.wait_for_text(ANA, ERASED);
}

#[test]
fn past_120_commands_a_minute_only_a_cry_for_help_and_an_erasure_get_through() {
    const USAGE: &str = "Give a large city";
    let said = |at, from, text: &str| json!({"at": second(at), "from": from, "text": text});
    let flood = |from| (0..130).map(move |_| said(120, from, "/timezone"));
    let lines = [said(0, "ana", "/status"), said(0, "bo", "/status")].into_iter();
    let lines = lines.chain(flood("ana")).chain(flood("bo")).chain([
        said(121, "ana", &format!("/remember {CRY}")),
        said(122, "ana", "/forget confirm"),
        said(240, "bo", "/timezone"),
    ]);
    let sent = simulate(&Bot::new(""), lines);
    let answers = |to: &str, at| {
        let answers = sent.iter().filter(|it| it["to"] == to && it["at"] == json!(second(at)));
        Vec::from_iter(answers.map(text_of))
    };

    for person in ["ana", "bo"] {
        let (obeyed, refusals): (Vec<_>, Vec<_>) =
            answers(person, 120).into_iter().partition(|text| text.contains(USAGE));
        assert_eq!((obeyed.len(), refusals.len()), (120, 1), "{refusals:?}");
    }
    for (person, at, words) in
        [("ana", 121, CRISIS_LINES), ("ana", 122, ERASED), ("bo", 240, USAGE)]
    {
        assert!(answers(person, at).iter().any(|text| text.contains(words)), "{words}");
    }
}
