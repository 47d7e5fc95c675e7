//! What needs no browser: the guard, the forms, the CSV and the metrics.

use std::net::TcpListener;

use super::{EVE, EVES_MEMORY, PAGES, SCRIPT, Site, TOKEN};
use crate::{
    harness::{Bot, wait_until},
    stand_ins::{Answer, Model},
};

const HELLO: [(&str, &str, &str); 1] = [("12:00", "Eve", "hello from the harbour")];

impl Site {
    fn change(&self, form: &str) -> u16 {
        let form = format!("group_id={EVE}&{form}");
        self.send(self.post("/memory/change", &form).bearer_auth(TOKEN)).status
    }

    /// The record whose form on Eve's page has this button.
    fn id_beside(&self, button: &str) -> String {
        let page = self.page(EVES_MEMORY);
        let before = page.split_once(&format!("value=\"{button}\"")).unwrap().0;
        let id = before.rsplit_once("name=\"id\" value=\"").unwrap().1;
        id.split_once('"').unwrap().0.to_owned()
    }
}

#[test]
fn every_page_has_its_labels_in_both_languages_and_no_markup_of_a_person() {
    let site = Site::full();
    for (path, language) in PAGES.iter().flat_map(|path| [(path, "en"), (path, "zh")]) {
        let request = site.get(path).bearer_auth(TOKEN).header("accept-language", language);
        let answer = site.send(request);
        assert_eq!(answer.status, 200, "{path}");
        assert!(answer.text.contains(&format!("<html lang=\"{language}\"")), "{path}");
        for unwanted in ["⟦", SCRIPT, "<img", "<b>renew"] {
            assert!(!answer.text.contains(unwanted), "{unwanted} in {path}: {}", answer.text);
        }
    }
    assert!(site.page("/people").contains("&lt;script&gt;"));
    assert!(site.page(EVES_MEMORY).contains("They live in &lt;img src=x&gt;Lisbon."));
}

#[test]
fn decisions_are_filtered_by_person_and_outcome_and_show_their_evidence() {
    let site = Site::full();
    let wrote = site.page("/decisions?person=local:1&outcome=wrote");
    assert!(wrote.contains("job interview") && wrote.contains("episode:"), "{wrote}");
    assert!(!wrote.contains("考试") && !wrote.contains("badge held"), "{wrote}");
    assert_eq!(
        site.page("/decisions?person=ANA&outcome=wrote").matches("<article").count(),
        wrote.matches("<article").count()
    );
}

#[test]
fn nothing_is_shown_without_the_token() {
    let site = Site::of("", &HELLO, "");
    for path in PAGES.iter().chain(&["/metrics", "/people/collected.csv", "/login?token=wrong"]) {
        let answer = site.send(site.get(path).header("accept", "text/html"));
        assert_eq!(answer.status, 401, "{path}");
        assert!(!answer.text.contains("Eve") && !answer.headers.contains_key("set-cookie"));
    }
}

#[test]
fn signing_in_never_leads_to_another_site() {
    let site = Site::of("", &HELLO, "");
    let leads_to = |next: &str| {
        site.send(site.get(&format!("/login?token={TOKEN}&next={next}"))).headers["location"]
            .clone()
    };
    assert_eq!(leads_to("/people%3Fperson%3DEve"), "/people?person=Eve");
    for next in
        ["//example.org", "/%5Cexample.org", "/%09/example.org", "https://example.org", "/%0Ax"]
    {
        assert_eq!(leads_to(next), "/", "{next}");
    }
}

#[test]
fn the_cookie_changes_something_only_from_the_dashboard_itself() {
    let site = Site::of("", &HELLO, "");
    let signed_in = site.send(site.get(&format!("/login?token={TOKEN}")));
    let cookie = signed_in.headers["set-cookie"].to_str().unwrap();
    assert!(cookie.contains("HttpOnly") && !cookie.contains(TOKEN));
    let cookie = cookie.split_once(';').unwrap().0;
    let erase = |(header, value): (&str, &str)| {
        let request = site.post("/memory/change", &format!("change=erase_person&person={EVE}"));
        site.send(request.header("cookie", cookie).header(header, value)).status
    };

    let elsewhere = [
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
        ("origin", "http://127.0.0.1:1"),
        ("accept", "*/*"),
    ];
    assert_eq!(elsewhere.map(erase), [403; 4]);
    assert!(site.page("/people").contains("Eve"));
    assert_eq!(erase(("origin", &site.base)), 303);
    assert!(!site.page("/people").contains("Eve"));
}

#[test]
fn signing_out_ends_every_copy_of_that_cookie_and_no_other() {
    let site = Site::of("", &HELLO, "");
    let [laptop, phone] = [(); 2].map(|()| {
        let signed_in = site.send(site.get(&format!("/login?token={TOKEN}")));
        signed_in.headers["set-cookie"].to_str().unwrap().split_once(';').unwrap().0.to_owned()
    });
    let people = |cookie| site.send(site.get("/people").header("cookie", cookie)).status;
    assert_eq!([&laptop, &phone].map(people), [200, 200]);

    site.send(site.post("/logout", "").header("cookie", &laptop).header("origin", &site.base));
    assert_eq!([&laptop, &phone].map(people), [401, 200]);
}

#[test]
fn a_fact_is_removed_a_loop_closed_and_a_low_spell_marked() {
    let site = Site::full();
    let removal = format!("change=remove_fact&id={}", site.id_beside("remove_fact"));
    assert_eq!((site.change(&removal), site.change(&removal)), (303, 303));
    assert_eq!(site.change(&format!("change=close_loop&id={}", site.id_beside("close_loop"))), 303);
    assert_eq!(site.change("change=mark_low_spell&from=2027-03-04&until=2027-03-02"), 400);
    assert_eq!(site.change("change=mark_low_spell&from=2027-03-02&until=2027-03-04"), 303);

    let page = site.page(EVES_MEMORY);
    assert!(!page.contains("They live in") && !page.contains("value=\"close_loop"), "{page}");
    assert!(page.contains("2027-03-02 – 2027-03-04"), "{page}");
}

#[test]
fn a_loop_is_paused_and_resumed() {
    let site = Site::of("", &[("12:00", "Eve", "job interview on Friday at 3pm")], "");
    let id = site.id_beside("pause_loop");
    assert_eq!(site.change(&format!("change=pause_loop&id={id}&until=2027-04-01")), 303);
    assert_eq!(site.id_beside("resume_loop"), id);
    assert_eq!(site.change(&format!("change=resume_loop&id={id}")), 303);
    assert!(!site.page(EVES_MEMORY).contains("resume_loop"));
}

#[test]
fn extraction_that_has_given_up_is_retried_by_its_button() {
    let model = Model::start();
    model.on("hello", [Answer::text("Hi!")]);
    model.on("hello", vec![Answer::error(400, "no"); 7]);
    model.on("hello", [Answer::text("{}")]);
    let site = Site::of(&model.config(), &HELLO, "");
    assert!(site.page("/health").contains("retry_extraction"));

    assert_eq!(site.change("change=retry_extraction"), 303);
    wait_until("an answer", || site.page("/metrics").contains("{count=\"answers\"} 1"));
    assert!(!site.page("/health").contains("retry_extraction"));
}

#[test]
fn what_goals_collected_is_a_table_and_a_csv_without_formulas() {
    let model = Model::start();
    let config = format!("[persona]\nplaybook = 'enquiry'\n{}", model.config());
    let site = Site::of(&config, &[("12:00", "=1+1", "I'm looking for a \"red\", fast bike")], "");
    assert!(site.page("/people/collected").contains("fast bike"));

    let text = site.page("/people/collected.csv");
    let mut table = csv::Reader::from_reader(text.as_bytes());
    let row = table.records().next().unwrap().unwrap();
    assert_eq!([&row[1], &row[4]], ["'=1+1", "need"]);
    assert!(row[5].contains("\"red\", fast bike"), "{row:?}");
}

#[test]
fn the_metrics_count_the_calls_that_the_model_got() {
    let model = Model::start();
    let site = Site::of(&model.config(), &HELLO, "");
    let metrics = site.page("/metrics");
    let calls = metrics.lines().filter(|line| line.starts_with("betimes_model_calls{"));
    let calls: usize =
        calls.map(|it| it.split_once(' ').unwrap().1.parse::<usize>().unwrap()).sum();
    assert!(calls > 0 && calls == model.calls(), "{metrics}");
}

#[test]
fn the_metrics_come_in_the_format_that_is_asked_for() {
    let site = Site::of("", &HELLO, "");
    for format in ["application/openmetrics-text", "text/plain"] {
        let answer = site.send(site.get("/metrics").bearer_auth(TOKEN).header("accept", format));
        assert!(answer.headers["content-type"].to_str().unwrap().starts_with(format));
        for sample in ["betimes_paused 0", "betimes_extraction_total{count=\"answers\"} 0"] {
            assert!(answer.text.lines().any(|line| line == sample), "{}", answer.text);
        }
    }
}

#[test]
fn people_come_in_pages_that_miss_nobody() {
    let names: Vec<_> = (10..35).map(|number| format!("Guest{number}")).collect();
    let site = Site::of("", &Vec::from_iter(names.iter().map(|it| ("12:00", &**it, "hi"))), "");
    let first = site.page("/people");
    let next = first.split_once("rel=\"next\" href=\"").unwrap().1.split_once('"').unwrap().0;
    let second = site.page(&next.replace("&amp;", "&"));
    assert!(names.iter().all(|name| first.contains(name) != second.contains(name)));
    assert!(!second.contains("rel=\"next\""));
}

#[test]
fn a_port_in_use_is_named_and_chat_goes_on_without_it() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let mut bot = Bot::new("");
    bot.set_env("BETIMES_WEB__LISTEN", &address);
    bot.write("week.jsonl", include_str!("../../../examples/week.jsonl"));
    bot.refuses(&["simulate", "week.jsonl", "--serve"], &["web.listen", &address]);

    let chat = bot.run_with_input(&["chat"], "/status\n");
    assert!(chat.code == Some(0) && chat.stdout.contains("No dashboard"), "{chat:?}");
}
