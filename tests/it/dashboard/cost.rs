//! Tokens and money, beside what the provider counted.

use serde_json::json;

use super::Site;
use crate::{
    scene::{ANA, BO},
    stand_ins::{Answer, Model, Platform},
};

const PRICES: &str = "price = { input = 200, cached = 50, output = 800 }\n";

impl Site {
    /// Of all the samples whose name and labels begin so.
    fn metric(&self, start: &str) -> f64 {
        let (metrics, start) = (self.page("/metrics"), format!("betimes_{start}"));
        let samples = metrics.lines().filter(|line| line.starts_with(&start));
        samples.map(|it| it.rsplit_once(' ').unwrap().1.parse::<f64>().unwrap()).sum()
    }
}

/// The example week with embeddings, an answer that is all reasoning, and a failure.
fn a_week() -> (Site, Model) {
    let model = Model::start().counting();
    let thought = Answer::ending("<think>hm", json!({"finish_reason": "length"}));
    model.on("hello", [thought, Answer::error(500, "no")]);
    let config = format!("{}{PRICES}embeddings = 'small'\nembeddings_price = 20\n", model.config());
    let week = include_str!("../../../examples/week.jsonl");
    (Site::of(&config, &[("12:00", "Eve", "hello")], week), model)
}

/// Input, cached, output, and money.
fn expected(model: &Model) -> ([u64; 3], f64) {
    let it = model.counted();
    assert!(it.embedded > 0 && it.cached > 0);
    let money = (it.prompt - it.cached) * 200 + it.cached * 50 + it.answer * 800 + it.embedded * 20;
    ([it.prompt - it.cached + it.embedded, it.cached, it.answer], money as f64 / 1e6)
}

#[test]
fn the_metrics_match_what_the_provider_counted() {
    let (site, model) = a_week();
    let ([input, cached, output], money) = expected(&model);
    let names = [
        "model_tokens{",
        "model_cached_tokens{",
        "model_output_tokens{",
        "model_estimated_tokens{",
    ];
    assert_eq!(
        names.map(|it| site.metric(it) as u64),
        [input + cached + output, cached, output, 0]
    );
    assert!((site.metric("model_cost{") - money).abs() < 1e-6);
}

#[test]
fn the_metrics_name_a_hundred_people_at_most() {
    let model = Model::start();
    let (site, platform) = Site::live(&model, "");
    platform.ledger().entries().has_no_limits = true;
    for person in 200..305 {
        platform.dm(person, "hello");
        platform.ledger().wait_for(person, "an answer", |_| true);
    }
    assert_eq!(site.page("/metrics").matches("betimes_person_calls{").count(), 100);
}

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn the_cost_page_matches_what_the_provider_counted() {
    let (site, model) = a_week();
    let (browser, (tokens, money)) = (site.visit("/cost?day=2027-03-01"), expected(&model));
    let numbers = |selector: &str| {
        let texts = format!(
            "[...document.querySelectorAll({selector:?})].map(it => +it.innerText.replaceAll(',', ''))"
        );
        serde_json::from_value::<Vec<f64>>(browser.evaluate(&texts)).unwrap()
    };
    let month = numbers("#month dd");
    assert_eq!(month[1..4], tokens.map(|it| it as f64));
    assert!((month[4] - money).abs() < 0.006, "{month:?} against {money}");

    let sum = |selector| numbers(selector).iter().sum::<f64>();
    assert_eq!(sum("#days td[data-label=Cached]"), month[2]);
    let first_day = sum("#days tr:last-child td[data-label=Output]");
    assert_eq!(sum("#purposes td[data-label=Output]"), first_day);
    assert!((1.0..=first_day).contains(&sum("#people td[data-label=Output]")));
    assert!(browser.text("#people").contains("Eve"));
}

#[test]
fn daily_spend_stops_the_calls_and_commands_go_on() {
    let model = Model::start().counting();
    let (site, platform) = Site::live(&model, &format!("{PRICES}daily_spend = 1\n"));
    platform.ledger().entries().has_no_limits = true;
    let is_stopped = (0..40).any(|turn| {
        let (person, text) = (200 + turn, format!("turn {turn}!"));
        platform.dm(person, &text);
        let is_answer =
            |it: &crate::stand_ins::Sent| it.text.contains(&text) || it.text.contains("used up");
        platform.ledger().wait_for(person, "an answer", is_answer).text.contains("used up")
    });
    let calls = model.calls();
    platform.dm(ANA, "anyone there?");
    platform.ledger().wait_for_text(ANA, "used up");
    platform.dm(BO, "/remind in 2h stretch");
    platform.ledger().wait_for_text(BO, "Reminder set");

    assert!(is_stopped && calls > 3 && model.calls() == calls);
    assert!((1.0..1.2).contains(&site.metric("model_cost{")));
    assert!(site.metric("person_cost{person=\"telegram:200\"") > 0.0);
    assert_eq!(site.metric("cap_reached{cap=\"daily_spend\""), 1.0);
    assert!(site.page("/health").contains("model.daily_spend = 1.0000"));
}
