//! The list of people and one person's page, in a real browser.

use serde_json::json;

use super::{
    Site, assert_shows,
    webdriver::{Browser, ENTER},
};
use crate::{
    scene::{ANA, BO},
    stand_ins::{Model, Platform},
};

fn badge_of(browser: &Browser, name: &str) -> String {
    let card = format!(
        "[...document.querySelectorAll('article')].find(it => it.querySelector('h2').innerText == {name:?})"
    );
    browser
        .evaluate(&format!("{card}.querySelector('.badge').innerText"))
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn people_says_what_stands_in_the_way_of_writing_to_each() {
    let lines = [
        ("12:00", "Never", "/status"),
        ("12:00", "Silent", "hello"),
        ("12:00", "No", "/reachout off"),
        ("12:00", "Snoozer", "/reachout on"),
        ("12:01", "Snoozer", "/snooze 60d"),
        ("12:02", "Ghost", "/timezone UTC"),
        ("12:03", "Ghost", "/reachout often"),
    ];
    let site = Site::of(
        "",
        &lines,
        &json!({"at": "2027-03-28T12:00:00Z", "from": "Keen", "text": "/reachout on"}).to_string(),
    );
    let browser = site.visit("/people");
    assert_eq!(
        ["Never", "Silent", "No", "Snoozer", "Ghost", "Keen"].map(|it| badge_of(&browser, it)),
        [
            "Never asked",
            "Asked, no answer",
            "Said no to openers",
            "Snoozed until 2027-04-30 12:01",
            "Openers unanswered: waiting",
            "Openers: on"
        ]
    );
}

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn someone_who_has_blocked_it_is_shown_so_and_the_operator_pauses_and_blocks_another() {
    let model = Model::start();
    let (site, platform) = Site::live(&model, "");
    for person in [ANA, BO] {
        platform.dm(person, "/reachout on");
        platform.ledger().wait_for_text(person, "write first");
    }
    platform.block(BO);
    let (browser, anas) = (site.visit("/people"), format!("/people?person=telegram:{ANA}"));
    site.wait_to_show(&browser, "/people", "Has blocked it");

    site.go(&browser, &anas);
    browser.click("[value=pause_person]");
    let sentence = browser.wait_for_text(".why", "paused me");
    platform.dm(ANA, "/why");
    platform.ledger().wait_for_text(ANA, &sentence);
    platform.dm(ANA, "marmalade");
    platform.ledger().wait_for_text(ANA, "paused me for now");
    assert!(model.requests_about("marmalade").is_empty());

    browser.click("[value=resume_person]");
    browser.wait_for_text("[role=status]", "no longer paused");
    browser.click("[value=block_person]");
    browser.wait_for_text(".why", "has blocked you");
    platform.dm(ANA, "quince");
    // Updates are read in order, so hers has been by the time that this is answered.
    platform.mention(ANA + 9, "greengage");
    platform.ledger().wait_for_text(-500, "greengage");
    browser.click("[value=unblock_person]");
    browser.wait_for_text("[role=status]", "no longer blocked");
    platform.dm(ANA, "damson");
    platform.ledger().wait_for_text(ANA, "damson");
    assert!(model.requests_about("quince").is_empty());
}

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn a_name_finds_its_matches_with_a_count_and_pages_both_ways() {
    let names = Vec::from_iter((10..35).map(|it| format!("Zoë {it}")).chain(["Max".to_owned()]));
    let site = Site::of("", &Vec::from_iter(names.iter().map(|it| ("12:00", &**it, "hi"))), "");
    let browser = site.visit("/people");
    let shown =
        || browser.evaluate("[...document.querySelectorAll('article h2')].map(it => it.innerText)");
    assert_shows(&browser.text(".count"), &["26"]);

    browser.type_in("[name=person]", &format!("zoe{ENTER}"));
    browser.wait_for_text(".count", "25 · 1–20");
    let first = shown();
    browser.click(".pager [rel=next]");
    browser.wait_for_text(".count", "25 · 21–25");
    let (second, third) = (shown(), browser.evaluate("document.querySelector('[rel=next]')"));
    assert!(
        third.is_null()
            && second.as_array().unwrap().iter().all(|it| !first.as_array().unwrap().contains(it))
    );
    browser.click(".pager a");
    browser.wait_for_text(".count", "1–20");
    assert_eq!(shown(), first);

    site.wait_to_show(&browser, "/people?person=nobody", "Nobody's name or id matches");
}

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn a_persons_page_has_their_reminders_notes_thoughts_acts_and_every_character() {
    let lines = [
        ("12:00", "Eve", "/timezone UTC"),
        ("12:01", "Eve", "/reachout on"),
        ("12:02", "Eve", "/remember I keep bees"),
        ("12:03", "Eve", "remind me every Sunday at 9am to water the fern"),
        ("12:04", "Eve", "job interview on Friday at 3pm"),
    ];
    let in_group = json!({"at": "2027-03-01T13:00:00Z", "from": "Eve", "chat": "Book club", "to_bot": true, "text": "hi"});
    let site = Site::of("[personas.vlad]\n", &lines, &in_group.to_string());
    let browser = site.visit("/people");
    browser.click("article h2 a");
    assert_shows(
        &browser.wait_for_text("#kept", "water the fern"),
        &["Sun 7 Mar, 09:00", "I keep bees"],
    );
    assert_shows(
        &browser.text(".thoughts"),
        &["Their plan", "job interview", "To ask how it went"],
    );
    assert_shows(&browser.text("#others"), &["Vlad", "have not met"]);
    assert_shows(&browser.text("main"), &["Note a plan", "in Book club"]);
    assert_shows(&site.wait_to_show(&browser, "/memory", "Book club"), &["Eve"]);
    assert!(!browser.text(".tiles").contains("local:"));
}

#[test]
fn a_long_list_is_counted_only_so_far_and_still_pages_to_its_end() {
    let names = Vec::from_iter((0..1010).map(|it| format!("Zoë {it}")));
    let site = Site::of("", &Vec::from_iter(names.iter().map(|it| ("12:00", &**it, "/start"))), "");
    assert_shows(&site.page("/people"), &["People: at least 1001 · 1–20"]);
    assert_shows(&site.page("/people?page=999"), &["People: 1010 · 1001–1010"]);
    assert_shows(&site.page("/people?person=zoe"), &["People: 1010 · 1–20"]);
}
