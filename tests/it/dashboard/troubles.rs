//! What a running bot's pages say while things go wrong, in a real browser.

use super::{Site, assert_shows};
use crate::{
    scene::ANA,
    stand_ins::{Answer, Hold, Model, Platform, Telegram, Trouble},
};

const GREEN: &str = "document.querySelector('#connections li:last-child .badge.good') !== null";

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn health_names_each_failure_of_the_model_with_since_when_and_what_to_do_until_it_is_over() {
    let model = Model::start();
    let (site, platform) = Site::live(&model, "timeout_ms = 2000\n");
    let browser = site.visit("/health");
    let today = format!("since {}", chrono::Utc::now().format("%Y-"));
    let failures = [
        (
            Answer::error(500, "the rack is on fire"),
            ["status 500: the rack is on fire", "provider's status"],
        ),
        (Answer::error(429, "slow down"), ["status 429: slow down", "Lower model.concurrency"]),
        (Answer::error(404, "The model does not exist"), ["status 404", "It offers: stand-in-2"]),
        (
            Answer::text("late").held_by(&Hold::default()),
            ["no answer within", "raise model.timeout_ms"],
        ),
    ];
    for ((answer, [cause, cure]), person) in failures.into_iter().zip(ANA..) {
        model.rules(move |_| Some(answer.clone()));
        platform.dm(person, "hello");
        site.wait_to_show(&browser, "/health", cure);
        assert_shows(&site.wait_to_show(&browser, "/health", cause), &["model is failing", &today]);
    }
    site.wait_to_show(&browser, "/health", "The model is failing");
    assert_eq!(browser.evaluate(GREEN), false);
    site.wait_to_show(&browser, "/", "The model is failing");

    model.rules(|_| None);
    platform.dm(ANA + 9, "hello again");
    site.wait_to_show(&browser, "/health", "Answered 20");
    assert_eq!(browser.evaluate(GREEN), true);
    assert!(!browser.text("main").contains("The model is failing"));
}

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn health_shows_a_cap_that_is_reached() {
    let model = Model::start();
    let (site, platform) = Site::live(&model, "daily_calls = 0\n");
    platform.dm(ANA, "hello");
    let browser = site.visit("/health");
    let page = site.wait_to_show(&browser, "/health", "Today's calls are used up");
    assert_shows(&page, &["model.daily_calls = 0", "since 20", "Raise that key", "At its cap"]);
}

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn health_shows_sends_that_fail_until_one_arrives() {
    let model = Model::start();
    let (site, platform) = Site::live(&model, "");
    platform.troubles().plan(Telegram::SEND, [Trouble::Status(502); 100]);
    platform.mention(ANA, "hello");
    let browser = site.visit("/health");
    let page = site.wait_to_show(&browser, "/health", "Messages to Telegram are failing");
    assert_shows(&page, &["502", "The Climbing Club", "since 20", "What to do", "Sends fail"]);
    site.go(&browser, "/decisions?outcome=replied");
    assert_eq!(browser.evaluate("document.querySelectorAll('article').length"), 0);

    platform.troubles().end();
    site.wait_to_show(&browser, "/decisions?outcome=replied", "in The Climbing Club");
    site.go(&browser, "/health");
    assert!(!browser.text("main").contains("are failing"), "{}", browser.text("main"));
}

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn a_reply_that_fails_is_not_shown_as_a_reply() {
    let model = Model::start();
    model.rules(|_| Some(Answer::error(404, "The model does not exist")));
    let site = Site::of(&model.config(), &[("12:00", "Eve", "hello")], "");
    let browser = site.visit("/decisions");
    let badges =
        "[...document.querySelectorAll('article .heading .badge')].map(it => it.innerText).join()";
    assert_eq!(browser.evaluate(badges), "Reply failed");
    assert_shows(&browser.text("article"), &["Eve", "does not serve that model", "gave up"]);
}
