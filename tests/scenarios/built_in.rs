//! A built-in model costs nothing, stands in for a provider, and shows its reply as it forms.

use betimes::mind::admin::preview_reply;

use super::story::*;

const BUILT_IN: &str = "local.chat = 'default'\n";

fn hosts(story: &Story) -> Vec<Host> {
    story.requests.iter().map(|it| it.host).collect()
}

#[test]
fn no_cap_counts_it_and_only_the_pause_stops_it() {
    let caps =
        "model = { daily_calls = 1, daily_calls_per_person = 1 }\naccess.owners = ['telegram:2']";
    let mut story = Story::new(&format!("{BUILT_IN}{caps}"));
    assert_lacks(&story.say(ANA, "hello"), "send it to");
    assert_has(&story.say(ANA, "one more thing"), "I see.");
    assert_lacks(&story.say(ANA, "/privacy"), "provider");
    story.say(BO, "/pause");
    assert_lacks(&story.say(ANA, "and another"), "I see.");
    assert_eq!(hosts(&story), [Host::BuiltIn; 2]);
}

#[test]
fn past_a_cap_it_takes_over_until_the_next_day() {
    let mut story = Story::new(&format!("{MODEL}{BUILT_IN}model.daily_calls_per_person = 1"));
    for text in ["hello", "one more thing"] {
        assert_has(&story.say(ANA, text), "I see.");
    }
    story.pass("1d").say(ANA, "good morning");
    assert_eq!(hosts(&story), [Host::Provider, Host::BuiltIn, Host::Provider]);
}

#[test]
fn a_dead_key_is_reported_and_rested_although_it_has_answered_in_its_place() {
    let mut story = Story::new(&format!("{MODEL}{BUILT_IN}access.owners = ['telegram:1']"));
    story.model = Box::new(|_| None);
    story.say(ANA, "hello");
    let (call, failure) = (story.requests[0].id, ModelFailure::KeyRejected("expired".into()));
    let (failing, in_use) =
        (vec![("big".to_owned(), failure.clone())], Some("built-in".to_owned()));
    let change = Some(ServerChange { duty: Duty::Writing, failing, in_use });
    let detour = Detour { in_use: 1, stood_in_for: Some(failure), change, ..Detour::default() };
    let said =
        story.handle(Event::Answered { call, answer: detour.attach_to(Ok(Completion::of("Hi!"))) });
    assert!(said.contains("Hi!") && said.contains("expired"), "{said}");
    story.say(ANA, "one more thing");
    story.answer_last_call("Go on.");
    story.pass("20m").say(ANA, "and another");
    assert_eq!(hosts(&story), [Host::Provider, Host::BuiltIn, Host::Provider]);
}

#[test]
fn only_what_the_guards_pass_shows_before_a_reply_is_whole() {
    let mut story = Story::new(BUILT_IN);
    story.model = Box::new(|_| None);
    story.say(ANA, "nice weather");
    let call = story.requests[0].id;
    for (draft, shown) in [
        ("Wren: It is. ", Some("It is.")),
        ("It is. I'll remind you at 5. ", None),
        ("I'm a real person. ", None),
        ("[SOS] Stay with me. ", None),
    ] {
        assert_eq!(story.request(move |cx| preview_reply(cx, call, draft)).as_deref(), shown);
    }
    assert_has(&story.answer_last_call("It is."), "It is.");
    assert_eq!(story.request(move |cx| preview_reply(cx, call, "Too late. ")), None);
}
