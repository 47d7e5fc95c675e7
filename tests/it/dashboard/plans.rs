//! Closing and pausing a plan, in a real browser.

use super::{EVES_MEMORY, Site, assert_shows};

fn with_three_plans() -> Site {
    let lines = [
        ("12:00", "Eve", "job interview on Friday at 3pm"),
        ("12:10", "Eve", "I have a dentist appointment on Thursday at 9am"),
        ("12:20", "Eve", "I have an exam on Saturday at 10am"),
    ];
    Site::of("", &lines, "")
}

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn a_double_click_closes_that_plan_alone_and_it_can_be_undone() {
    let site = with_three_plans();
    let browser = site.visit(EVES_MEMORY);
    let open = || site.page(EVES_MEMORY).matches("value=\"close_loop\"").count();
    assert_eq!(open(), 3);
    // The second click comes before the next page does, or after it.
    for (width, pause_ms) in [(1280, 0), (1280, 300), (360, 300)] {
        browser.set_width(width);
        site.go(&browser, EVES_MEMORY);
        browser.double_click("#loops li:nth-child(2) [value=close_loop]", pause_ms);
        assert_shows(&browser.wait_for_text("#loops li:nth-child(2)", "Closed"), &["dentist"]);
        assert_eq!(open(), 2);
        browser.click("[value=reopen_loop]");
        browser.wait_for_text("[role=status]", "back as it was");
        assert_eq!(open(), 3);
    }
}

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn a_pause_until_today_or_a_past_date_is_refused_with_the_reason() {
    let site = with_three_plans();
    let browser = site.visit(EVES_MEMORY);
    let pause_until = |date: &str| {
        browser
            .evaluate(&format!("document.querySelector('#loops [name=until]').value = {date:?}"));
        browser.click("[value=pause_loop]");
    };
    for date in ["2027-03-02", "2026-12-24"] {
        pause_until(date);
        browser.wait_for_text("[role=alert]", "choose tomorrow or a later day");
        browser.click("main a.button");
        assert!(!browser.wait_for_text("#loops", "exam").contains("paused until"));
    }
    pause_until("2027-03-03");
    browser.wait_for_text("#loops", "paused until 2027-03-03");
}
