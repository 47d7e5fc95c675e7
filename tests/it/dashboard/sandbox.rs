//! The Chat page.

use super::{Site, TOKEN, assert_shows, webdriver::ENTER};
use crate::{
    harness::wait_for,
    stand_ins::{Answer, Hold, Model, Platform},
};

impl Site {
    fn say_in_sandbox(&self, form: &str, awaited: &str) -> String {
        assert_eq!(self.send(self.post("/chat", form).bearer_auth(TOKEN)).status, 303);
        wait_for(awaited, || {
            Some(self.page("/chat")).filter(|it| it.contains(awaited) && it.contains("id=\"say\""))
        })
    }
}

#[test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
fn the_operator_talks_to_a_character_and_sees_the_brief_and_the_acts_of_each_turn() {
    let (model, slow) = (Model::start(), Hold::default());
    model.on("awful", [Answer::text("That sounds rough.").held_by(&slow)]);
    let (site, _platform) = Site::live(&model, "[personas.vlad]\n");
    let browser = site.visit("/chat?persona=vlad");
    browser.type_in("[name=text]", &format!("I feel so sad and awful today{ENTER}"));
    browser.wait_for_text("[role=status]", "Waiting for the model");
    slow.release();
    assert_shows(
        &browser.wait_for_text(".talk", "That sounds rough."),
        &["The brief: how it was to reply"],
    );
    assert!(model.requests_about("awful")[0].to_string().contains("You are Vlad"));

    browser.wait_for_text("#say", "Send");
    browser.type_in("#say input", &format!("remind me in 2 hours to <b>stretch</b>{ENTER}"));
    assert_shows(&browser.wait_for_text(".talk", "Set a reminder"), &["Done", "Reminder set"]);
    browser.wait_for_text("#say", "Send");
    browser.click("[value='/skip 1d']");
    browser.wait_for_text(".talk", "⏰ <b>stretch</b>");
    browser.click("[name=clear]");
    browser.wait_for_text(".talk", "Say something");
}

#[test]
fn the_sandbox_keeps_nothing_and_its_calls_are_counted_and_capped() {
    let model = Model::start().counting();
    let (site, platform) = Site::live(&model, "daily_calls = 4\n[memory]\nextract = false\n");
    site.say_in_sandbox("text=marmalade", "You said marmalade");
    assert!(site.page("/cost").contains("The Chat page"));
    for turn in 0..4 {
        site.say_in_sandbox(&format!("text=quince+{turn}"), &format!("quince {turn}"));
    }
    assert!(site.page("/chat").contains("A daily cap was reached"));
    assert_eq!(model.calls(), 4);
    assert!(!site.bot.export().contains("marmalade") && !site.page("/people").contains("<article"));
    assert!(platform.ledger().entries().sent.is_empty());
}
