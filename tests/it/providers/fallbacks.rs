//! What each server is sent, and what the operator sees of them.

use std::{
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use rustix::process::Signal;
use serde_json::json;

use super::pair::*;
use crate::{
    harness::{wait_for, wait_until},
    scene::{ANA, BO},
    stand_ins::{Answer, Model, Platform, Trouble, Upload},
};

fn break_down(model: &Model) {
    model.rules(|_| Some(Answer::error(401, "Who are you?")));
}

#[test]
fn each_server_gets_only_its_own_key_names_and_fields() {
    let (mut pair, helper) = (Pair::prepare(Model::start()), Model::start());
    pair.bot.write("helper-key", "three\n");
    pair.bot.set_env("OPENAI_API_KEY", "one");
    let own = format!(
        "helper = 'small'\nhelper_url = {:?}\nhelper_key_file = 'helper-key'",
        helper.url()
    );
    pair.configure(&format!("{own}\nextra_body.top_k = 3"), "helper = 'tiny'\nextra_body.seed = 4");
    pair.start_bot();
    [&pair.first, &helper].into_iter().for_each(break_down);
    assert!(pair.greet().contains(FROM_SECOND));
    wait_until("the reading", || !pair.second.readings().is_empty());

    let sent = |model: &Model| {
        let all = model.readings().into_iter().chain(model.requests());
        let shown = all.map(|it| json!([it["model"], it["top_k"], it["seed"]]));
        json!([Vec::from_iter(shown), model.troubles().keys()])
    };
    assert_eq!(sent(&helper), json!([[["small", null, null]], ["Bearer three"]]));
    assert_eq!(
        sent(&pair.first),
        json!([[["stand-in", 3, null], ["stand-in", 3, null]], ["Bearer one"]])
    );
    assert_eq!(sent(&pair.second), json!([[["tiny", null, 4], ["spare", null, 4]], []]));
}

#[test]
fn a_redirect_to_another_server_is_a_failure_and_is_not_followed() {
    let (pair, elsewhere) = (Pair::start("api_key = 'one'", "api_key = 'two'"), Model::start());
    let port = elsewhere.url().parse::<reqwest::Url>().unwrap().port().unwrap();
    pair.first.troubles().plan("/completions post", [Trouble::Redirect(port); 2]);
    assert!(pair.greet().contains(FROM_SECOND));
    pair.bot.wait_for_log("redirects to another server");
    assert_eq!(
        (elsewhere.calls(), pair.second.troubles().keys()),
        (0, vec!["Bearer two".to_owned()])
    );
}

#[test]
fn the_helper_and_the_writer_fail_apart() {
    let helper = Model::start();
    let pair = Pair::start(&format!("helper = 'small'\nhelper_url = {:?}", helper.url()), "");
    break_down(&helper);
    pair.all_hear(1000..1010, "nice weather", FROM_FIRST);
    wait_until("the readings", || pair.first.readings().len() == 10);
    pair.owner_has_heard(&["for the helper's work"]);

    helper.rules(|_| None);
    pair.let_time_pass();
    pair.greet();
    pair.ledger().wait_for_text(BO, "I'm back on small");

    [&pair.first, &pair.second].into_iter().for_each(break_down);
    let before = helper.readings().len();
    assert!([pair.greet(), pair.greet()].iter().all(|it| it.contains("can't reach")));
    wait_until("both readings", || helper.readings().len() == before + 2);
    pair.owner_has_heard(&["for the helper's work", "back on small", "All of my models are"]);
}

#[test]
fn a_helper_that_hangs_holds_up_no_reply_and_is_found_out() {
    let helper = Model::start();
    helper.rules(|_| Some(Answer::text("{}").after(Duration::from_secs(600))));
    let own = format!("helper_url = {:?}\nconcurrency = 2\ntimeout_ms = 9000", helper.url());
    let pair = Pair::start(&own, "");
    pair.all_hear(1000..1004, "nice weather", FROM_FIRST);
    pair.bot.wait_for_log("timeout_ms");
    pair.greet();
    pair.owner_has_heard(&["for the helper's work"]);
}

#[test]
fn only_a_server_that_can_see_is_shown_a_photo() {
    for first_sees in [true, false] {
        let pair =
            Pair::start(&format!("vision = {first_sees}"), &format!("vision = {}", !first_sees));
        break_down(&pair.first);
        pair.platform.upload(ANA, "my cat", &[Upload::Photo]);
        pair.ledger().wait_for_text(ANA, FROM_SECOND);
        for (model, sees) in [(&pair.first, first_sees), (&pair.second, !first_sees)] {
            let request = model.requests_about("my cat")[0].to_string();
            let shown = [Upload::PHOTO_AS_DATA_URL, "cannot open"].map(|it| request.contains(it));
            assert_eq!(shown, [sees, !sees], "{request}");
        }
    }
}

#[test]
fn sound_and_embeddings_stay_with_the_first_and_rest_no_writer() {
    let pair = Pair::start("transcription = 'ears'\nembeddings = 'small'", "");
    pair.first.on_sound(vec![Answer::error(401, "Not for audio"); 2]);
    pair.platform.upload(ANA, "", &[Upload::VoiceNote]);
    pair.ledger().wait_for_text(ANA, FROM_FIRST);
    pair.owner_has_heard(&["Not for audio"]);

    break_down(&pair.first);
    pair.platform.upload(ANA, "", &[Upload::VoiceNote]);
    pair.ledger().wait_for_text(ANA, FROM_SECOND);
    pair.all_hear(1000..1005, "nice weather", FROM_SECOND);
    pair.owner_has_heard(&["Not for audio", MOVED]);
    assert_eq!(pair.second.troubles().paths(), ["/v1/chat/completions"]);
}

#[test]
fn characters_with_models_of_their_own_fall_back_and_the_owner_hears_once() {
    let own = Model::start();
    let characters = format!(
        "[personas.vlad]\nmodel.name = 'darker'\n\
         [personas.mira]\nmodel = {{ base_url = {:?}, name = 'hers' }}",
        own.url()
    );
    let pair = Pair::start("", &characters);
    pair.say(1001, "/persona vlad");
    pair.say(1002, "/persona mira");
    break_down(&pair.first);
    let answers =
        || [1000, 1001, 1002].map(|it| pair.say(it, "nice weather").contains(FROM_SECOND));
    assert_eq!(answers(), [true, true, false]);
    pair.owner_has_heard(&[MOVED]);
    break_down(&own);
    assert_eq!(answers(), [true; 3]);
    pair.ledger().wait_for_text(BO, "hers (");
    pair.first.rules(|_| None);
    pair.let_time_pass();
    assert_eq!(answers(), [false, false, true]);
    pair.ledger().wait_for_text(BO, BACK);
    pair.owner_has_heard(&[MOVED, "hers (", BACK]);
}

#[test]
fn the_health_page_shows_which_is_in_use_and_a_reload_starts_afresh() {
    let pair = Pair::start("", "[web]\ntoken = 'the-token-of-this-test'");
    let address = wait_for("the port", || {
        Some(pair.bot.log().split_once("listening on http://")?.1.split_once('\n')?.0.to_owned())
    });
    let states = || {
        let (mut stream, mut page) = (TcpStream::connect(&address).unwrap(), String::new());
        let head = "Authorization: Bearer the-token-of-this-test\r\nConnection: close";
        write!(stream, "GET /health HTTP/1.1\r\nHost: {address}\r\n{head}\r\n\r\n").unwrap();
        stream.read_to_string(&mut page).unwrap();
        ["stand-in (127", "spare (127"].map(|label| {
            let row = page.split_once(label).expect(&page).1.split_once("</li>").unwrap().0;
            ["In use", "Standing by", "Down"].into_iter().find(|it| row.contains(it)).expect(row)
        })
    };
    assert_eq!(states(), ["In use", "Standing by"]);
    break_down(&pair.first);
    pair.greet();
    assert_eq!(states(), ["Down", "In use"]);

    pair.first.rules(|_| None);
    pair.bot.signal(Signal::HUP);
    wait_until("the reload", || states() == ["In use", "Standing by"]);
    assert!(pair.greet().contains(FROM_FIRST));
}

#[test]
fn check_tries_each_server_and_names_the_key_to_mend() {
    let (pair, helper) = (Pair::prepare(Model::start()), Model::start());
    pair.configure(
        &format!("helper = 'small'\nhelper_url = {:?}", helper.url()),
        "helper = 'tiny'",
    );
    let said = pair.bot.output(&["check"]);
    for line in ["Model: stand-in", "Helper: small (", "Fallback: spare (", "Fallback: tiny ("] {
        assert!(said.contains(&format!("ok   {line}")), "{said}");
    }
    [&pair.second, &helper].into_iter().for_each(break_down);
    pair.bot.refuses(&["check"], &["check model.fallbacks[0].api_key", "check model.helper_key"]);
}

#[test]
fn in_simulated_time_the_first_is_tried_again() {
    let pair = Pair::prepare(Model::start());
    pair.configure("", "");
    pair.first.on("early", [Answer::error(401, "Who are you?")]);
    let line =
        |(time, text)| json!({"at": format!("2027-03-01T{time}Z"), "from": "ana", "text": text});
    let lines = [("12:00:00", "early"), ("12:00:10", "soon"), ("12:05:00", "late")].map(line);
    pair.bot.write("talk.jsonl", String::from_iter(lines.map(|it| format!("{it}\n"))));
    let said = pair.bot.output(&["simulate", "talk.jsonl"]);
    assert!(said.matches(FROM_SECOND).count() == 2 && said.contains("You said late"), "{said}");
}
