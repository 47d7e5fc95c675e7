//! The first provider fails in each way that is known, while a hundred people write.

use std::time::Duration;

use serde_json::json;

use super::pair::*;
use crate::{
    harness::wait_until,
    scene::ANA,
    stand_ins::{Answer, Model},
};

/// A reading and a reply for each.
const ANSWERED: usize = 200;

/// `wasted` is the most that the caps may count besides the second's answers.
fn falls_back_and_returns(pair: Pair, cause: &str, wasted: usize, mend: impl Fn(&Model)) {
    pair.all_hear(HUNDRED, "nice weather", FROM_SECOND);
    let (notices, spent) = pair.notices_and_spent();
    assert!(
        matches!(&notices[..], [it] if it.contains(MOVED) && it.contains(cause)),
        "{notices:#?}"
    );
    assert!((100..=ANSWERED + wasted).contains(&spent), "{spent}");
    let whole = pair.second.requests().iter().filter(|it| it["model"] == "spare").count();
    assert!(whole >= 100, "{whole}");

    mend(&pair.first);
    pair.wait_until_back();
    pair.all_hear(1100..1110, "fine day", FROM_FIRST);
    // A reading is known by its schema, which a fallback's answers must not have had dropped.
    wait_until("the first to read again", || {
        pair.let_time_pass();
        pair.say(1100, "a calm evening");
        pair.first.readings().iter().any(|it| it.to_string().contains("a calm evening"))
    });
    pair.owner_has_heard(&[MOVED, BACK]);
}

fn always(answer: Answer, cause: &str, wasted: usize) {
    let pair = Pair::start("", "");
    pair.first.rules(move |_| Some(answer.clone()));
    falls_back_and_returns(pair, cause, wasted, |first| first.rules(|_| None));
}

/// Makes a test of each row: the answer to every call, what the owner is told, and what is wasted.
macro_rules! rows {
    ($($name:ident: $answer:expr, $cause:expr, $wasted:expr;)*) => {
        $(#[test] fn $name() { always($answer, $cause, $wasted) })*
    };
}

rows! {
    a_retired_model: Answer::error(400, "Model Not Exist"), "It offers: stand-in-2, other", 0;
    a_dead_key_under_400: Answer::error(400, "API key not valid."), "API key not valid", 0;
    a_dead_key_under_401: Answer::error(401, "Who are you?"), "status 401", 0;
    an_empty_account: Answer::error(402, "Insufficient Balance"), "Insufficient Balance", 0;
    a_402_that_says_when: Answer::error(402, "Too many in flight").retry_after(40), "402", 0;
    a_rate_limit: Answer::error(429, "Slow down"), "Slow down", 0;
    an_outage: Answer::error(503, "Overloaded"), "Overloaded", 0;
    a_gateways_page: Answer::raw(502, "<html>Bad Gateway</html>"), "status 502", 0;
    a_page_under_200: Answer::raw(200, "<html>Sign in to the wifi</html>"), "not JSON", 0;
    a_page_under_403: Answer::raw(403, "<html>Just a moment</html>"), "status 403", 0;
    an_error_in_the_choice:
        Answer::ending("Half a sen", json!({"error": {"code": 502, "message": "upstream died"}})),
        "upstream died", 0;
    an_unknown_400: Answer::error(400, "Unsupported parameter"), "Unsupported parameter", 0;
    a_window_that_nothing_fits: Answer::error(400, "context length exceeded"), "context length", 0;
    roles_that_no_folding_mends: Answer::error(400, "System role not supported"), "role", 0;
    an_objection_to_everything: Answer::error(400, "Content Exists Risk"), "Exists Risk", 40;
    empty_answers: Answer::text(""), "empty", 30;
    nothing_but_reasoning:
        Answer::ending("Okay, the user greets me. I should", json!({"finish_reason": "length"})),
        "reasoning", 30;
}

#[test]
fn a_refused_connection() {
    let mut pair = Pair::prepare(Model::down());
    pair.configure("", "");
    pair.start_bot();
    falls_back_and_returns(pair, "refused", 0, Model::come_up);
}

#[test]
fn a_hang() {
    let pair = Pair::start("timeout_ms = 3000", "timeout_ms = 60000");
    pair.first.rules(|_| Some(Answer::text("Too late.").after(Duration::from_secs(600))));
    falls_back_and_returns(pair, "timeout_ms", 16, |first| {
        assert!(first.calls() <= 20, "only those under way at first wait: {}", first.calls());
        first.rules(|_| None);
    });
}

#[test]
fn what_the_first_can_be_helped_over_stays_with_it() {
    let pair = Pair::start("", "");
    pair.first.rules(|request| match request.to_string() {
        _ if is_reading(request) => None,
        _ if request["messages"][0]["role"] == "system" => {
            Some(Answer::error(400, "System role not supported"))
        }
        text if text.len() > 4000 => Some(Answer::error(400, "context length exceeded")),
        _ => Some(Answer::text("<|channel>thought\nplan<channel|>Pasta.\nUser: thanks!")),
    });
    pair.all_hear(HUNDRED, "nice weather", "Pasta.");
    for number in 0..6 {
        assert!(
            pair.say(ANA, &format!("{number} {}", "and so on ".repeat(50))).starts_with("Pasta.")
        );
    }
    let shown = ["plan", "thanks!"].map(|it| pair.ledger().times_sent(it));
    assert_eq!((pair.second.calls(), shown), (0, [0, 0]));
    pair.owner_has_heard(&[]);
}

#[test]
fn one_objected_message_is_the_seconds_and_the_chat_stays_with_the_first() {
    let pair = Pair::start("", "");
    let objection = || Answer::error(400, "Content Exists Risk");
    pair.first.rules(move |request| request.to_string().contains("zorblat").then(objection));
    pair.second.rules(|_| None);
    pair.say(ANA, "my cat is Miso");
    assert!(pair.say(ANA, "what is zorblat?").contains("zorblat"));
    assert!(pair.second.requests()[0].to_string().contains("Miso"));
    for text in ["never mind", "nice weather"] {
        assert!(pair.say(ANA, text).contains(text));
    }
    let [last] = &pair.first.requests_about("nice weather")[..] else { panic!("it was refused") };
    assert!(last.to_string().contains("Miso") && pair.second.requests().len() == 1, "{last}");
    pair.owner_has_heard(&[]);
}

#[test]
fn with_both_down_the_owner_hears_once_and_people_are_answered_later() {
    let pair = Pair::start("", "");
    pair.first.rules(|_| Some(Answer::error(401, "Who are you?")));
    pair.second.rules(|_| Some(Answer::error(503, "Overloaded")));
    pair.all_hear(1000..1020, "nice weather", "if it comes back");
    let (notices, spent) = pair.notices_and_spent();
    let names_both = |it: &str| it.contains("Who are you?") && it.contains("Overloaded");
    assert!(matches!(&notices[..], [it] if names_both(it)) && spent == 0, "{notices:#?} {spent}");

    pair.second.rules(|request| (!is_reading(request)).then(|| Answer::text(FROM_SECOND)));
    wait_until("all to be answered", || {
        pair.let_time_pass();
        pair.greet();
        (1000..1020)
            .all(|it| pair.ledger().sent_to(it).iter().any(|it| it.text.contains(FROM_SECOND)))
    });
    pair.owner_has_heard(&["All of my models are failing", MOVED]);
}

#[test]
fn whoever_finds_out_that_it_still_hangs_does_not_wait_for_the_time_out() {
    let pair = Pair::start("", "");
    pair.first.rules(|_| Some(Answer::error(401, "Who are you?")));
    pair.greet();
    pair.first.rules(|_| Some(Answer::text("Too late.").after(Duration::from_secs(600))));
    pair.let_time_pass();
    assert!(pair.greet().contains(FROM_SECOND));
    assert_eq!(pair.first.requests().len(), 2);
}
