//! One dashboard and one API for all.

use serde_json::json;

use super::*;
use crate::{api::WEB, harness::wait_for};

struct Site {
    bot: Bot,
}

impl Site {
    /// `request` is a method and a path.
    #[tokio::main(flavor = "current_thread")]
    async fn ask(&self, request: &str, body: impl ToString) -> (u16, String) {
        let address = wait_for("the address", || {
            Some(self.bot.log().split_once("listening on ")?.1.split_once('\n')?.0.to_owned())
        });
        #[expect(deprecated, reason = "it is the one that the binary is built with")]
        let _already_installed = rustls::crypto::ring::default_provider().install_default();
        let (client, (method, path)) = (
            reqwest::Client::builder().no_proxy().build().unwrap(),
            request.split_once(' ').unwrap(),
        );
        let request =
            client.request(method.parse().unwrap(), address + path).body(body.to_string());
        let answer = request.bearer_auth(WEB.split('\'').nth(1).unwrap()).send().await.unwrap();
        (answer.status().as_u16(), answer.text().await.unwrap())
    }

    fn start() -> Self {
        let mut bot = Bot::new(&format!("{THREE}{WEB}"));
        bot.start();
        let site = Self { bot };
        for (address, persona, word) in
            [("", None, "quince"), ("?persona=Vlad", None, "garlic"), ("", Some("mira"), "saffron")]
        {
            let episode =
                json!({"group_id": "telegram:1", "episode_body": word, "persona": persona});
            assert_eq!(site.ask(&format!("POST /v1/episodes{address}"), episode).0, 200);
        }
        site
    }
}

#[test]
fn a_request_may_name_a_character_in_its_address_or_its_body() {
    let site = Site::start();
    assert_eq!(words_stored(&site.bot), ["quince", "garlic", "saffron"]);
    let search =
        json!({"group_id": "telegram:1", "query": "quince garlic saffron", "persona": "vlad"});
    assert_eq!(words_in(&site.ask("POST /v1/search", &search).1), "garlic");
    assert_eq!(site.ask("POST /v1/search?persona=mira", &search).0, 400);
    assert_eq!(site.ask("DELETE /v1/groups/telegram:1?persona=igor", "").0, 404);
    assert_eq!(site.ask("DELETE /v1/groups/telegram:1?persona=vlad", "").0, 200);
    assert_eq!(words_stored(&site.bot), ["quince", "", "saffron"]);

    let (_, metrics) = site.ask("GET /metrics", "");
    assert!(metrics.contains("betimes_paused{persona=\"mira\"} 0"), "{metrics}");
    assert_eq!(metrics.lines().filter(|it| it.starts_with("betimes_paused")).count(), 3);
    assert_eq!(site.ask("GET /healthcheck", "").0, 200);
}

#[test]
fn every_link_and_form_of_a_page_stays_with_its_character() {
    let site = Site::start();
    for page in [
        "/?",
        "/people?",
        "/people/collected?",
        "/decisions?",
        "/opinion?",
        "/memory?",
        "/memory?group_id=telegram:1&",
        "/health?",
        "/chat?",
        "/cost?",
    ] {
        let (status, html) = site.ask(&format!("GET {page}persona=vlad"), "");
        let (before, rest) = html.split_once("<nav class=\"characters\"").expect(&html);
        let (switch, after) = rest.split_once("</nav>").unwrap();
        assert!(
            status == 200
                && switch.contains("persona=vlad\" aria-current")
                && switch.contains("Wren"),
            "{switch}"
        );
        let html = format!("{before}{after}");
        let addresses = html.split("href=\"/").skip(1).chain(html.split("action=\"/").skip(1));
        for address in addresses.map(|it| it.split('"').next().unwrap()) {
            assert!(
                address == "metrics" || address.matches("persona=vlad").count() == 1,
                "{page}: {address}"
            );
        }
        assert_eq!(
            html.matches("<form").count() - html.matches("method=\"post\"").count(),
            html.matches("name=\"persona\" value=\"vlad\"").count()
        );
    }
}
