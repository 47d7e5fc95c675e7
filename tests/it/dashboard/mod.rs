//! The dashboard, as `simulate --serve` shows it and as a running bot does.

mod browser;
mod client;
mod cost;
mod people;
mod plans;
mod requests;
mod sandbox;
mod troubles;
mod webdriver;

use reqwest::RequestBuilder;
use serde_json::json;

use crate::{
    harness::{Bot, wait_for},
    stand_ins::{Answer, Model, Platform, Telegram},
};
use client::Client;
use webdriver::Browser;

const TOKEN: &str = "the-token-of-this-test";
const SCRIPT: &str = "<script>document.title='it ran'</script>";
const PLACE: &str = "<img src=x>Lisbon";
/// Who is called [`SCRIPT`]. A scenario's names are numbered as they appear.
const EVE: &str = "local:0";
const EVES_MEMORY: &str = "/memory?group_id=local:0";
const PAGES: [&str; 11] = [
    "/",
    "/people",
    "/people/collected",
    "/decisions",
    "/opinion",
    "/memory",
    EVES_MEMORY,
    "/people?person=local:0",
    "/chat",
    "/cost",
    "/health",
];

struct Site {
    bot: Bot,
    base: String,
    client: Client,
}

impl Site {
    /// `lines` are a time on 1 March 2027, a name and a text. `rest` is more of the scenario.
    fn of(config: &str, lines: &[(&str, &str, &str)], rest: &str) -> Self {
        let mut bot = Bot::new(&format!("[web]\ntoken = {TOKEN:?}\n{config}"));
        let lines = lines.iter().map(|(time, from, text)| {
            let at = format!("2027-03-01T{time}:00Z");
            format!("{}\n", json!({"at": at, "from": from, "text": text}))
        });
        bot.write("scenario.jsonl", String::from_iter(lines) + rest);
        bot.spawn(&["simulate", "scenario.jsonl", "--serve"]);
        let base = wait_for("the link", || {
            Some(bot.log().split_once("Ctrl-C: ")?.1.split_once("/login")?.0.to_owned())
        });
        Self { bot, base, client: Client::new() }
    }

    /// The example week, after Eve has left markup in her name, a fact and a plan.
    fn full() -> Self {
        let (model, moved) = (Model::start(), format!("I moved to {PLACE}"));
        let fact = json!({
            "line": 1, "subject": "I", "relation": "lives_in", "object": PLACE,
            "sentence": format!("They live in {PLACE}."),
        });
        let facts = json!({"facts": [fact]}).to_string();
        model.on("I moved to", [Answer::text("How exciting!"), Answer::text(&facts)]);
        let lines = [
            ("12:00", SCRIPT, moved.as_str()),
            ("14:00", SCRIPT, "/timezone Lisbon"),
            ("14:01", SCRIPT, "remind me on 20 March at 9am to <b>renew</b> my passport"),
        ];
        Self::of(&model.config(), &lines, include_str!("../../../examples/week.jsonl"))
    }

    /// A running bot with Telegram. `more` goes on from the end of the `[model]` table.
    fn live(model: &Model, more: &str) -> (Self, Telegram) {
        let platform = Telegram::start();
        let mut bot = Bot::new(&format!(
            "web.token = {TOKEN:?}\naccess = {{ people = '*', groups = '*' }}\nlife.reply_delay = 'none'\n\
             conversation.debounce_ms = 0\n{}{}{more}",
            platform.config(),
            model.config(),
        ));
        bot.start();
        platform.ledger().wait_for_sign_in();
        let base = wait_for("the address", || {
            Some(bot.log().split_once("listening on ")?.1.split_once('\n')?.0.to_owned())
        });
        (Self { bot, base, client: Client::new() }, platform)
    }

    /// Signed in, and on this page.
    fn visit(&self, path: &str) -> Browser {
        let browser = Browser::start();
        browser.open(&format!("{}/login?token={TOKEN}", self.base));
        self.go(&browser, path);
        browser
    }

    fn go(&self, browser: &Browser, path: &str) {
        browser.open(&format!("{}{path}", self.base));
    }

    /// Loads the page until it shows these words, and returns all that it then shows.
    #[track_caller]
    fn wait_to_show(&self, browser: &Browser, path: &str, words: &str) -> String {
        wait_for(&format!("{words:?} on {path}"), || {
            self.go(browser, path);
            Some(browser.text("main")).filter(|it| it.contains(words))
        })
    }

    fn get(&self, path: &str) -> RequestBuilder {
        self.client.http.get(format!("{}{path}", self.base))
    }

    fn post(&self, path: &str, form: &str) -> RequestBuilder {
        let request = self.client.http.post(format!("{}{path}", self.base));
        request.header("content-type", "application/x-www-form-urlencoded").body(form.to_owned())
    }

    fn send(&self, request: RequestBuilder) -> client::Answer {
        self.client.try_send(request).unwrap()
    }

    #[track_caller]
    fn page(&self, path: &str) -> String {
        let answer = self.send(self.get(path).bearer_auth(TOKEN));
        assert_eq!(answer.status, 200, "{path}: {}", answer.text);
        answer.text
    }
}

#[track_caller]
fn assert_shows(text: &str, all: &[&str]) {
    all.iter().for_each(|words| assert!(text.contains(words), "no {words:?} in:\n{text}"));
}
