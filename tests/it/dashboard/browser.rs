//! An operator's visit, in a real browser.

use crate::stand_ins::{Answer, Model};

use super::{
    EVES_MEMORY, PAGES, PLACE, SCRIPT, Site, TOKEN, assert_shows,
    webdriver::{Browser, ENTER},
};

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn an_operator_signs_in_looks_around_searches_and_erases_a_person() {
    let (site, browser) = (Site::full(), Browser::start());
    let open = |path: &str| browser.open(&format!("{}{path}", site.base));

    open("/people");
    browser.type_in("[name=token]", &format!("wrong{ENTER}"));
    assert!(!browser.text("[role=alert]").is_empty());
    browser.type_in("[name=token]", &format!("{TOKEN}{ENTER}"));
    assert_eq!(browser.text("#content h1"), "People");

    for (path, width) in PAGES.iter().flat_map(|path| [(path, 360), (path, 1280)]) {
        browser.set_width(width);
        open(path);
        let title = format!("{} · Betimes", browser.text("#content h1"));
        assert_eq!(browser.evaluate("document.title"), title);
        assert_eq!(browser.evaluate("document.querySelectorAll('script, img').length"), 0);
        assert_eq!(browser.evaluate("performance.getEntriesByType('resource').length"), 0);
        let fits = "document.documentElement.scrollWidth <= innerWidth";
        assert_eq!(browser.evaluate(fits), true, "{path} is wider than {width} px");
    }

    browser.click("nav a[href='/people']");
    assert_eq!(browser.text("article h2"), SCRIPT);

    open(EVES_MEMORY);
    browser.type_in("[name=q]", &format!("moved{ENTER}"));
    assert!(browser.text("#results").contains(&format!("I moved to {PLACE}")));

    browser.click("#erase [type=checkbox]");
    browser.click("#erase button");
    assert!(!browser.text("[role=status]").is_empty());
    for path in PAGES.iter().chain(&["/memory?group_id=local:0&q=moved"]) {
        open(path);
        let text = browser.text("main");
        assert!(!text.contains(SCRIPT) && !text.contains("Lisbon"), "{path}: {text}");
    }
    open("/people");
    assert_eq!(browser.text("article h2"), "ana");
}

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn a_deep_link_outlasts_signing_in_and_signing_out_ends_the_visit() {
    let (site, browser) = (Site::full(), Browser::start());
    let link = "/memory?group_id=local:0&q=moved";
    site.go(&browser, link);
    browser.type_in("[name=token]", &format!("wrong{ENTER}"));
    browser.wait_for_text("[role=alert]", "not the token");
    browser.type_in("[name=token]", &format!("{TOKEN}{ENTER}"));
    browser.wait_for_text("#results", "I moved to");
    assert_eq!(browser.evaluate("location.pathname + location.search"), link);

    browser.click("header button");
    browser.wait_for_text("h1", "Sign in");
    site.go(&browser, link);
    assert_eq!(browser.text("h1"), "Sign in");
}

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn a_chinese_page_meets_each_kind_of_error_in_chinese() {
    let site = Site::of("", &[("12:00", "Eve", "job interview on Friday at 3pm")], "");
    let browser = site.visit("/?lang=zh");
    let is_chinese = || {
        browser.wait_for_text("h1", "没有成功");
        let text = browser.text("main");
        assert!(!text.contains(|it: char| it.is_ascii_alphabetic()), "{text}");
    };
    for path in
        ["/nowhere", "/decisions?page=x", "/cost?day=soon", "/memory?group_id=local:0&entity=x"]
    {
        site.go(&browser, path);
        is_chinese();
    }
    site.go(&browser, EVES_MEMORY);
    browser.evaluate("document.querySelector('#loops [name=until]').value = '2020-01-01'");
    browser.click("[value=pause_loop]");
    is_chinese();
}

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn on_a_phone_every_cell_of_the_second_opinions_is_in_view_and_friction_has_a_scale() {
    let model = Model::start();
    let is_opinion = |it: &serde_json::Value| it["model"] == "judge";
    model.rules(move |it| {
        Some(Answer::text(if is_opinion(it) {
            r#"{"verdict": "allow"}"#
        } else {
            "How are you holding up?"
        }))
    });
    let config =
        format!("[semantic_deliberation]\nenabled = true\nmodel = 'judge'\n{}", model.config());
    let lines = [
        ("12:00", "Eve", "/timezone UTC"),
        ("12:01", "Eve", "/reachout on"),
        ("12:02", "Eve", "my grandmother died yesterday"),
    ];
    let site =
        Site::of(&config, &lines, r#"{"at": "2027-03-05T12:00:00Z", "from": "Eve", "text": "hi"}"#);
    let browser = site.visit("/opinion");
    for language in ["zh", "en"] {
        browser.set_width(320);
        site.go(&browser, &format!("/opinion?lang={language}"));
        let cells = "[...document.querySelectorAll('td')]";
        let is_whole = "it => it.getBoundingClientRect().right <= innerWidth && it.scrollWidth <= it.clientWidth + 1";
        assert_eq!(
            browser.evaluate(&format!("{cells}.length >= 5 && {cells}.every({is_whole})")),
            true
        );
    }
    let labels = browser.evaluate("[...document.querySelectorAll('td')].map(it => getComputedStyle(it, '::before').content).join()");
    assert_shows(labels.as_str().unwrap(), &["Why it asked", "Verdict", "Answered"]);

    site.go(&browser, "/decisions?outcome=wrote");
    assert_shows(&browser.text("details"), &["/ 0.60", "0.60 holds back"]);
}
