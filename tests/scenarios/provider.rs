//! A provider that is down, objects to a word, or takes less than the settings say.

use super::story::*;

const OWNED: &str = "access.owners = ['telegram:2']\n";

fn refusing(toml: &str, failure: ModelFailure, refuses: impl Fn(&str) -> bool + 'static) -> Story {
    let mut story = Story::new(&format!("{MODEL}{toml}"));
    story.model = Box::new(move |request| {
        Some(if refuses(&text_of(request)) {
            Err(failure.clone())
        } else {
            Ok("I see.".to_owned())
        })
    });
    story
}

fn unavailable() -> ModelFailure {
    ModelFailure::Unavailable { cause: String::new(), retry_after: None }
}

fn crowd() -> impl Iterator<Item = AccountId> {
    (100..440).map(|number| AccountId::new(Platform::Telegram, number))
}

#[test]
fn a_refused_turn_is_left_out_from_then_on_whatever_the_provider_calls_it() {
    for failure in [ModelFailure::Objected, ModelFailure::Refused] {
        for fresh_start in [false, true] {
            let mut story = refusing("", failure(String::new()), |it| it.contains("zorblat"));
            story.say(ANA, "my cat is Miso");
            assert_lacks(&story.say(ANA, "what of zorblat and the trams?"), "I see.");
            if fresh_start {
                story.say(ANA, "/new");
            }
            assert_eq!(story.say(ANA, "the trams, then"), "I see.");
            let before = story.requests.len();
            assert_eq!(story.say(ANA, "and my cat, on the trams?"), "I see.");
            assert_eq!(story.requests.len(), before + 1);
            assert_has(&story.last_prompt(), "Miso");
        }
    }
}

#[test]
fn a_refused_word_in_a_note_or_in_its_own_reply_silences_nobody() {
    let objected = || ModelFailure::Objected(String::new());
    let mut story = refusing("", objected(), |it| it.contains("zorblat"));
    story.say(ANA, "my cat is Miso");
    story.say(ANA, "/remember zorblat");
    assert_eq!(story.say(ANA, "hello"), "I see.");
    story.say(ANA, "/remember quince");
    let before = story.requests.len();
    story.say(ANA, "hello again");
    assert_eq!(story.requests.len(), before + 1);
    assert!(["Miso", "quince"].iter().all(|it| story.last_prompt().contains(it)));

    let mut story = Story::new(MODEL);
    story.answers(Ok("zorblat"));
    story.say(ANA, "say something");
    story.model = std::mem::replace(
        &mut refusing("", objected(), |it| it.contains("zorblat")).model,
        Box::new(|_| None),
    );
    for text in ["hello", "hello again", "and again"] {
        assert_eq!(story.say(ANA, text), "I see.");
    }
    assert_has(&story.last_prompt(), "say something");
}

#[test]
fn two_odd_errors_in_a_row_cost_no_history() {
    let mut story = Story::new(MODEL);
    story.say(ANA, "my cat is Miso");
    let refused = || Err(ModelFailure::Refused(String::new()));
    let mut failures = [refused(), refused()].into_iter();
    story.model = Box::new(move |_| failures.next().or(Some(Ok("Hi.".to_owned()))));
    assert_eq!(story.say(ANA, "hello"), "Hi.");
    story.say(ANA, "hello again");
    story.say(ANA, "and again");
    assert_eq!(story.requests.last().unwrap().prompt.turns.len(), 8);
}

#[test]
fn the_owner_hears_when_everything_is_refused_and_no_cap_is_spent() {
    let mut story = refusing(OWNED, ModelFailure::Refused("Forbidden".to_owned()), |_| true);
    assert_lacks(&story.say(ANA, "hello"), "Forbidden");
    assert_has(&story.say(ANA, "hello?"), "keeps refusing my requests. It said: Forbidden");
    assert_has(&story.say(BO, "/usage"), "today: 0 of");
}

#[test]
fn a_wrong_setting_that_has_everything_refused_costs_no_history() {
    let mut story = refusing("", ModelFailure::Refused(String::new()), |_| true);
    assert_has(&story.say(ANA, "my cat is Miso"), "/retry");
    story.answers(Ok("I see."));
    story.say(ANA, "hello");
    story.say(ANA, "hello again");
    assert_has(&story.last_prompt(), "Miso");
}

#[test]
fn a_refused_line_keeps_no_other_from_being_read() {
    let toml = "memory.extract = true";
    let mut story =
        refusing(toml, ModelFailure::Objected(String::new()), |it| it.contains("zorblat"));
    story.say(ANA, "my cat is called Miso");
    story.say(ANA, "remind me in 2 days to zorblat");
    story.pass("1h");
    let read = |it: &&Request| matches!(it.prompt.task, Task::Extraction { .. });
    let mut prompts = story.requests.iter().filter(read).map(text_of);
    assert!(prompts.any(|it| it.contains("Miso") && !it.contains("zorblat")));
    assert_lacks(&story.stored(), "\"unread/");
}

#[test]
fn the_prompt_shrinks_to_the_servers_window() {
    let too_large = ModelFailure::TooLarge(String::new());
    let mut story = refusing("model.context_tokens = 32000", too_large, |it| it.len() > 4000);
    story.say(ANA, "hello");
    for number in 0..60 {
        assert_eq!(story.say(ANA, &format!("{number}: {}", "and so on ".repeat(12))), "I see.");
        assert_has(&story.last_prompt(), &format!("{}: and", (number - 1).max(0)));
    }
    assert_eq!(story.say(ANA, &"at length ".repeat(1000)), "I see.");
    assert!(story.requests.len() <= 65, "{}", story.requests.len());
}

#[test]
fn history_goes_in_blocks_and_grows_with_the_context() {
    let talk = |context: u32| {
        let mut story = Story::new(&format!("{MODEL}model.context_tokens = {context}"));
        for number in 0..200 {
            story.say(ANA, &format!("this is message {number}, about nothing much at all"));
        }
        let goes_on = |pair: &[Request]| {
            let (_, history) = pair[0].prompt.turns.split_last().unwrap();
            pair[1].prompt.turns.starts_with(history)
        };
        let breaks = story.requests.windows(2).filter(|pair| !goes_on(pair)).count();
        (breaks, story.requests[199].prompt.turns.len())
    };
    assert!((1..=6).contains(&talk(4096).0), "{:?}", talk(4096));
    assert_eq!(talk(16_000), (0, 400));
}

#[test]
fn an_outage_spends_nothing_and_all_are_answered_after_it() {
    let mut story = refusing(OWNED, unavailable(), |_| true);
    for person in crowd() {
        story.pass("1s").say(person, "hello");
    }
    assert_has(&story.pass("5m").say(BO, "/usage"), "today: 0 of");
    assert!(story.requests.len() < 40, "{}", story.requests.len());
    story.answers(Ok("Hi!"));
    assert_eq!(story.pass("16m").sent_as(SentAs::Reply).len(), crowd().count());
}

#[test]
fn in_a_long_outage_everyone_hears_that_it_gave_up() {
    let mut story = refusing("", unavailable(), |_| true);
    crowd().take(20).for_each(|person| drop(story.say(person, "hello")));
    let told = |story: &Story, words| {
        story.sent.iter().filter(|it| it.message.text.contains(words)).count()
    };
    story.pass("1h");
    assert_eq!([told(&story, "if it comes back"), told(&story, "stopped trying")], [20, 20]);
    story.answers(Ok("Hi!"));
    assert_has(&story.say(crowd().next().unwrap(), "/retry"), "Hi!");
}

#[test]
fn the_owner_hears_once_of_a_model_that_is_gone() {
    let (name, cause, on_offer) = ("old".to_owned(), String::new(), vec!["new".to_owned()]);
    let mut story = refusing(OWNED, ModelFailure::NoSuchModel { name, cause, on_offer }, |_| true);
    assert_has(&story.say(ANA, "hello"), "Name one of these under [model]: new");
    assert_lacks(&story.say(ANA, "hello?"), "[model]");
}

const FALLBACK: &str = "model.fallbacks = [{ base_url = 'http://127.0.0.1:2', name = 'spare' }]\n";

#[test]
fn a_fallback_gets_the_whole_prompt_that_the_first_refused_in_every_size() {
    for failure in [ModelFailure::Objected, ModelFailure::Refused, ModelFailure::TooLarge] {
        let mut story = Story::new(&format!("{MODEL}{FALLBACK}"));
        story.say(ANA, &format!("my cat is Miso, {}", "and so on ".repeat(100)));
        story.model = Box::new(move |request| {
            let is_last = request.attempt == Attempt::Last;
            Some(is_last.then(|| "Hi.".to_owned()).ok_or_else(|| failure(String::new())))
        });
        for text in ["hello", "hello again"] {
            assert_eq!(story.say(ANA, text), "Hi.");
            assert_has(&story.last_prompt(), "Miso");
        }
        story.answers(Ok("I see."));
        story.say(ANA, "and now?");
        assert!(["Miso", "hello again"].iter().all(|it| story.last_prompt().contains(it)));
    }
}

#[test]
fn the_first_is_not_shown_a_fallbacks_answer_though_their_next_message_crossed_it() {
    let mut story = Story::new(&format!("{MODEL}{FALLBACK}")).with_ana();
    story.say(ANA, "my cat is Miso");
    story.model = Box::new(|request| {
        Some(match (text_of(request).contains("zorblat"), request.attempt) {
            (true, Attempt::Last) => Ok("A zorblat is a tram.".to_owned()),
            (true, _) => Err(ModelFailure::Objected(String::new())),
            (false, _) => Ok("I see.".to_owned()),
        })
    });
    story.platform = Box::new(|_| None);
    story.say(ANA, "what is zorblat?");
    let send = story.sent.last().unwrap().id;
    story.platform = Box::new(|_| Some(Delivery::Sent));
    story.say(ANA, "never mind");
    story.handle(Event::Delivered { send, outcome: Delivery::Sent });
    story.pass("10s");

    let before = story.requests.len();
    assert_eq!(story.say(ANA, "nice weather"), "I see.");
    assert_eq!(story.requests.len(), before + 1);
    assert_has(&story.last_prompt(), "Miso");
}

#[test]
fn what_every_server_objects_to_is_left_out_after_a_bounded_number_of_tries() {
    let objected = ModelFailure::Objected(String::new());
    let mut story = refusing(FALLBACK, objected, |it| it.contains("zorblat"));
    assert_has(&story.say(ANA, "what is zorblat?"), "leave it out");
    assert_has(&story.say(ANA, "never mind"), "I see.");
    assert_eq!(story.requests.len(), 7);
}

#[test]
fn the_caps_count_each_paid_try_and_a_change_is_told_though_its_call_was_given_up() {
    let mut story = Story::new(&format!("{MODEL}{FALLBACK}{OWNED}"));
    story.model = Box::new(|_| None);
    for (paid, answer) in [(0, Ok(Completion::of("Hi."))), (3, Err(ModelFailure::TimedOut))] {
        story.say(ANA, "hello");
        let answer = Detour { paid, ..Detour::default() }.attach_to(answer);
        story.handle(Event::Answered { call: story.requests.last().unwrap().id, answer });
    }
    assert_has(&story.say(BO, "/usage"), "today: 3 of");

    let change = ServerChange { duty: Duty::Writing, failing: vec![], in_use: Some("big".into()) };
    let answer =
        Detour { change: Some(change), ..Detour::default() }.attach_to(Ok(Completion::of("Hi.")));
    let call = story.requests[0].id;
    assert_eq!(story.handle(Event::Answered { call, answer }), "I'm back on big.");
}

#[test]
fn a_script_for_both_sides_is_cut_to_its_own_first_turn() {
    for (answer, sent) in [
        ("Pasta.\nana: thanks!\nWren: any time", "Pasta."),
        ("Wren replies: Pasta.", "Pasta."),
        ("Wren's response in Ana's language:\n\nPasta.", "Pasta."),
        ("Pasta. Wren", "Pasta."),
        ("Hi. I'm Wren", "Hi. I'm Wren"),
        ("Wren: Pasta.\n**Ana:** thanks!", "Pasta."),
        ("<b>Wren</b>: Pasta.", "Pasta."),
        ("Pasta.\n\nAna writes: thanks!", "Pasta."),
        ("Pasta.\nBo：谢谢", "Pasta."),
        ("Pasta.\nUser: thanks!", "Pasta."),
        ("Pasta.\nzed: thanks!\nWren: any time", "Pasta."),
        ("Ana: what's for dinner?\nWren: Pasta.\nAna: thanks!", "Pasta."),
        ("Wren: Pasta.\nWren: With sage.", "Pasta.\nWith sage."),
        ("Pasta.\nuser: thanks!\nassistant: any time", "Pasta."),
        ("Pasta.\n- You: thanks!", "Pasta."),
        ("Host: 10.0.0.1\nUser: admin", "Host: 10.0.0.1\nUser: admin"),
        ("Words:\nCPU: the brain\nAI: what learns", "Words:\nCPU: the brain\nAI: what learns"),
        ("Who brings what:\nAna: rope\nBo: tea", "Who brings what:\nAna: rope\nBo: tea"),
        ("Ana: try pasta.", "try pasta."),
        ("Pasta.\nSauce: sage\nTime: 10:30", "Pasta.\nSauce: sage\nTime: 10:30"),
        ("Like so:\n```\nUser: ana\n```", "Like so:\n```\nUser: ana\n```"),
    ] {
        let mut story = Story::new(MODEL);
        story.say_in_club(BO, "hello");
        story.answers(Ok(answer));
        story.say_in_club(ANA, "what's for dinner?");
        assert_eq!(story.sent[1].message.text, sent);
    }
}
