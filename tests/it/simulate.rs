//! `betimes simulate`.

use serde_json::{Value, json};

use crate::{harness::Bot, stand_ins::Model};

const WEEK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/week.jsonl");
const HELLO: &str = r#"{"at":"2027-03-01T19:04:00Z","from":"ana","text":"hello"}"#;

fn journal(bot: &Bot, scenario: &str, options: &[&str]) -> Vec<Value> {
    let output = bot.output(&[&["simulate", scenario, "--json"], options].concat());
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn sent_as<'a>(journal: &'a [Value], kind: &str) -> Vec<&'a Value> {
    journal.iter().filter(|entry| entry["as"] == kind).collect()
}

fn write_scenario(bot: &Bot, lines: impl IntoIterator<Item = Value>) {
    bot.write("scenario", lines.into_iter().map(|line| format!("{line}\n")).collect::<String>());
}

#[test]
fn the_example_week_keeps_up_with_each_plan_and_leaves_alone_whoever_did_not_say_yes() {
    let bot = Bot::new("");
    let week = journal(&bot, WEEK, &[]);
    let openers = sent_as(&week, "opener");
    let got = |source: &str| {
        Vec::from_iter(
            openers.iter().filter(|it| it["topic"]["source"] == source).map(|it| &it["to"]),
        )
    };
    assert_eq!(got("plan_ahead"), ["ana", "mei"]);
    // Mei tells how it went before she is asked.
    assert_eq!(got("plan"), ["ana"]);
    assert!(openers.iter().all(|it| it["to"] != "bo" && it["topic"]["evidence"][0].is_string()));
    let reminded: Vec<_> = sent_as(&week, "reminder").iter().map(|it| &it["chat"]).collect();
    assert_eq!(reminded, [&Value::Null, &json!("climbing")]);
    assert!(!bot.path("data").exists());
}

#[test]
fn the_seed_decides_the_output() {
    let bot = Bot::new("");
    let play = |seed| bot.output(&["simulate", WEEK, "--seed", seed]);
    let first = play("7");
    assert_eq!(first, play("7"));
    assert_ne!(first, play("8"));
}

#[test]
fn a_malformed_line_is_named_before_any_model_is_called() {
    let model = Model::start();
    let bot = Bot::new(&model.config());
    for (line, cause) in [
        ("hello", "a line looks like"),
        (&HELLO.replace("text", "txt"), "`txt`"),
        (&HELLO.replace(":00Z", ""), "not a time with a zone"),
        (&HELLO.replace("2027", "2026"), "sort the lines"),
    ] {
        bot.write("scenario", format!("{HELLO}\n\n{line}\n"));
        let run = bot.run(&["simulate", "scenario"]);
        assert_eq!((run.code, &*run.stdout), (Some(1), ""), "{run:?}");
        assert!(run.stderr.contains("scenario, line 3") && run.stderr.contains(cause), "{run:?}");
    }
    assert!(model.requests().is_empty());
}

#[test]
fn a_scenario_reads_the_same_however_it_was_saved_and_its_names_were_typed() {
    let bot = Bot::new("");
    bot.write("clean", format!("{HELLO}\n{HELLO}\n"));
    bot.write("typed", format!("\u{feff}{HELLO}\r\n\r\n{}", HELLO.replace("ana", " Ana")));
    assert_eq!(journal(&bot, "typed", &[]), journal(&bot, "clean", &[]));
}

#[test]
fn two_options_guard_the_bill() {
    let model = Model::answering("I see.");
    let bot = Bot::new(&model.config());
    journal(&bot, WEEK, &["--no-model"]);
    assert_eq!(model.calls(), 0);
    journal(&bot, WEEK, &["--max-calls", "1"]);
    assert_eq!(model.calls(), 1);
}

#[test]
fn three_silent_weeks_cost_no_call_beyond_the_few_openers() {
    let model = Model::start();
    let bot = Bot::new(&model.config());
    bot.write("scenario", HELLO.replace("hello", "/reachout on"));
    let weeks = journal(&bot, "scenario", &["--until", "2027-03-23T00:00:00Z"]);
    let openers = sent_as(&weeks, "opener").len();
    assert!((1..=3).contains(&openers), "{openers}");
    assert_eq!(model.requests().len(), openers);
}

#[test]
fn a_group_that_is_silent_every_night_is_never_stirred() {
    let model = Model::start();
    let bot = Bot::new(&format!(
        "{}[memory]\nextract = false\n[groups]\ninterject = true",
        model.config()
    ));
    let said = |day, text| {
        let at = format!("2027-03-0{day}T18:00:00Z");
        json!({"at": at, "from": "bo", "chat": "climbing", "to_bot": true, "text": text})
    };
    let evenings = (2..=6).map(|day| said(day, "I finally sent the overhang route"));
    write_scenario(&bot, [said(1, "/reachout often")].into_iter().chain(evenings));
    let nights = journal(&bot, "scenario", &["--until", "2027-03-12T00:00:00Z"]);
    assert_eq!((sent_as(&nights, "reply").len(), model.requests().len()), (5, 5));
    assert!(sent_as(&nights, "opener").is_empty());
}

#[test]
fn the_host_s_zone_moves_neither_the_persona_nor_a_person_across_a_clock_change() {
    let mut bot = Bot::new("[persona]\ntimezone = \"Europe/Berlin\"");
    let said = |text| json!({"at": "2027-03-12T20:00:00Z", "from": "ana", "text": text});
    write_scenario(&bot, ["/timezone New York", "/remind every day at 8am stretch"].map(said));
    let until = ["--until", "2027-03-15T00:00:00Z"];
    let in_utc = journal(&bot, "scenario", &until);
    let reminded: Vec<_> = sent_as(&in_utc, "reminder").iter().map(|it| &it["at"]).collect();
    assert_eq!(reminded, ["2027-03-13T13:00:00Z", "2027-03-14T12:00:00Z"]);
    bot.set_env("TZ", "Asia/Tokyo");
    assert_eq!(journal(&bot, "scenario", &until), in_utc);
}
