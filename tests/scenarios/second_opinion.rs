//! The second opinion can only make it more careful, and only so often.

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::story::*;

const ANSWERS: [&str; 7] = [
    r#"{"verdict":"allow"}"#,
    r#"{"verdict":"wait"}"#,
    r#"{"verdict":"skip"}"#,
    r#"{"verdict":"swap","topic":2}"#,
    r#"{"verdict":"swap","topic":99}"#,
    r#"{"verdict":"send it now"}"#,
    "yes",
];
const GRIEF: &str = "my grandmother died last night and I feel awful";

fn settings(keys: &str) -> String {
    format!("{MODEL}semantic_deliberation = {{ enabled = true, {keys} }}")
}

fn is_opinion(request: &Request) -> bool {
    matches!(request.prompt.task, Task::Opinion { .. })
}

fn judge(story: &mut Story, mut verdict: impl FnMut() -> Result<String, ModelFailure> + 'static) {
    story.model =
        Box::new(move |it| Some(if is_opinion(it) { verdict() } else { Ok("I see.".to_owned()) }));
}

fn deliberations(story: &Story) -> Vec<(Time, String, bool)> {
    let read = |entry: &Entry| match &entry.happening {
        Happening::Deliberation { trigger, verdict, cause, applied } => {
            let cause = cause.map(|cause| format!(": {cause:?}")).unwrap_or_default();
            Some((entry.at, format!("{trigger:?} {verdict}{cause}"), *applied))
        }
        _ => None,
    };
    story.journal.iter().filter_map(read).collect()
}

/// Ana is grieving, and has an exam that is over at 13:00. The story ends while her grief is fresh.
fn grieving(keys: &str, answer: Result<&'static str, ModelFailure>) -> Story {
    let mut story = Story::new(&format!("{}{}", super::gates::FREE, settings(keys))).with_ana();
    judge(&mut story, move || answer.clone().map(str::to_owned));
    story.say(ANA, "exam today at 11am");
    story.say(ANA, GRIEF);
    story.say(ANA, "/new");
    story.pass("47h");
    story
}

#[test]
fn each_verdict_does_what_it_says_and_anything_else_means_wait() {
    let live = "shadow_mode = false";
    for (keys, answer, verdicts, sent) in [
        (live, Ok(ANSWERS[0]), vec!["Heavy allow"], 1),
        (live, Ok(ANSWERS[1]), vec!["Heavy wait"; 2], 0),
        (live, Ok(ANSWERS[2]), vec!["Heavy skip"; 2], 0),
        ("shadow_mode = false, veto_enabled = true", Ok(ANSWERS[2]), vec!["Heavy skip"], 0),
        (live, Ok(ANSWERS[4]), vec!["Heavy wait: Unreadable"; 2], 0),
        (live, Ok(ANSWERS[6]), vec!["Heavy wait: Unreadable"; 2], 0),
        (live, Err(ModelFailure::TimedOut), vec!["Heavy wait: NoAnswer"; 2], 0),
        ("veto_enabled = true", Ok(ANSWERS[2]), vec!["Heavy skip"], 1),
        ("shadow_mode = false, daily_budget = 0", Ok(ANSWERS[0]), vec![], 0),
        ("daily_budget = 0", Ok(ANSWERS[1]), vec![], 1),
    ] {
        let story = grieving(keys, answer.clone());
        let asked = deliberations(&story);
        let heard: Vec<_> = asked.iter().map(|it| it.1.as_str()).collect();
        assert_eq!((heard, story.openers().len()), (verdicts, sent), "{keys} {answer:?}");
        assert!(asked.windows(2).all(|pair| pair[1].0 - pair[0].0 >= Duration::minutes(30)));
    }
}

#[test]
fn it_sees_the_last_eight_messages_and_the_candidates_and_may_swap_among_them() {
    let mut story = Story::new(&settings("shadow_mode = false")).with_ana();
    judge(&mut story, || Ok(ANSWERS[3].to_owned()));
    for text in
        ["one", "two", "three", "I have been sorting through her old letters all week", GRIEF]
    {
        story.say(ANA, text);
    }
    story.until(|story| !story.openers().is_empty());
    let request = story.requests.iter().find(|request| is_opinion(request)).unwrap();
    assert_eq!(
        request.prompt.task,
        Task::Opinion { model: None, timeout: std::time::Duration::from_secs(6) }
    );
    let case = text_of(request);
    assert_eq!(case.matches("[Mon 1 Mar").count(), 8);
    let second = case.lines().find(|line| line.starts_with("2. ")).unwrap();
    assert_has(
        story.last_prompt().rsplit("<note>").next().unwrap(),
        second.split(['“', '”']).nth(1).unwrap(),
    );
}

#[test]
fn it_sees_the_exchange_behind_the_topic_however_much_was_said_since() {
    let mut story = Story::new(&settings("context_messages = 2")).with_ana();
    story.answers(Ok("Break a leg."));
    story.say(ANA, "exam today at 11am");
    story.answers(Ok("I see."));
    story.say(ANA, "marmalade");
    story.say(ANA, GRIEF);
    story.say(ANA, "/snooze 5h");
    let is_on_exam = |it: &Request| is_opinion(it) && text_of(it).contains("“exam today");
    story.until(|story| story.requests.iter().any(is_on_exam));
    let case = text_of(story.requests.iter().find(|it| is_on_exam(it)).unwrap());
    assert_has(&case, "Ana: exam today at 11am\n[Mon 1 Mar, 09:00] Wren: Break a leg.");
    assert_lacks(&case, "marmalade");
}

#[test]
fn if_they_write_while_the_question_is_out_its_verdict_sends_nothing() {
    let mut story = Story::new(&settings("shadow_mode = false")).with_ana();
    story.say(ANA, GRIEF);
    story.model = Box::new(|it| (!is_opinion(it)).then(|| Ok("I see.".to_owned())));
    story.until(|story| story.requests.iter().any(is_opinion));
    let call = story.requests.last().unwrap().id;
    story.say(ANA, "hello");
    assert_eq!(story.handle(Event::Answered { call, answer: Ok(Completion::of(ANSWERS[0])) }), "");
    assert_eq!(deliberations(&story), [(story.now(), "Heavy wait: Overtaken".to_owned(), false)]);
}

/// People write at random for a fortnight, some without consent, and the process restarts now and then.
fn bustle(toml: &str, seed: u64, people: i64, jumps: bool) -> Story {
    let mut dice = ChaCha8Rng::seed_from_u64(seed);
    let mut verdicts = ChaCha8Rng::seed_from_u64(seed);
    let mut story = Story::seeded(toml, seed, day(0, "09:00"));
    judge(&mut story, move || Ok(ANSWERS.choose(&mut verdicts).unwrap().to_string()));
    let lines = [
        GRIEF,
        GRIEF,
        "exam tomorrow at 3pm",
        "I started building a canoe in the garage",
        "ok",
        "/snooze 1d",
    ];
    for number in (0..people).filter(|number| number % 4 > 0) {
        story.say(AccountId::new(Platform::Discord, number), "/reachout often");
    }
    for _ in 0..people * 8 {
        story.at(story.now() + Duration::seconds(dice.random_range(1..120_000 / people)));
        story.say(
            AccountId::new(Platform::Discord, dice.random_range(0..people)),
            lines.choose(&mut dice).unwrap(),
        );
        if dice.random_ratio(1, 40) {
            let jump = if jumps { dice.random_range(-30..30) } else { 0 };
            story.restart_at(story.now() + Duration::hours(jump));
        }
    }
    story
}

#[test]
fn shadow_mode_changes_nothing() {
    for seed in 0..3 {
        let (shadowed, plain) =
            (bustle(&settings(""), seed, 8, false), bustle(MODEL, seed, 8, false));
        assert!(
            !deliberations(&shadowed).is_empty() && deliberations(&shadowed).iter().all(|it| !it.2)
        );
        assert_eq!(shadowed.sent, plain.sent);
    }
}

#[test]
fn no_verdict_turns_silence_into_speech_and_no_reply_is_deliberated() {
    for seed in 0..4 {
        let story = bustle(&settings("shadow_mode = false"), seed, 8, false);
        let plain = bustle(MODEL, seed, 8, false);
        assert!(!deliberations(&story).is_empty());
        let replies = |story: &Story| {
            story
                .sent_as(SentAs::Reply)
                .iter()
                .map(|it| (it.at, it.message.place))
                .collect::<Vec<_>>()
        };
        assert_eq!(replies(&story), replies(&plain));
        for number in 0..8 {
            // Up to its first opener, a person's story is the same with and without opinions.
            let chat = ChatId::Dm(AccountId::new(Platform::Discord, number));
            let first = |story: &Story| {
                story.openers().iter().find(|it| it.message.place.chat == chat).map(|it| it.at)
            };
            assert!(
                first(&story).is_none_or(|at| first(&plain).is_some_and(|plain| plain <= at)),
                "{seed} {number}"
            );
        }
        for (index, entry) in story.journal.iter().enumerate() {
            if let Happening::Deliberation { verdict, .. } = &entry.happening {
                let speaks =
                    matches!(story.journal[index + 1].happening, Happening::ModelCall { .. });
                assert_eq!(speaks, verdict == "allow" || verdict == "swap");
            }
        }
    }
}

#[test]
fn no_twenty_four_hours_hold_more_than_forty_requests_through_restarts_and_clock_jumps() {
    let mut busiest = 0;
    for (seed, jumps) in [(0, false), (1, true), (2, true)] {
        let story = bustle(&settings("shadow_mode = false"), seed, 120, jumps);
        let times: Vec<_> = deliberations(&story).into_iter().map(|it| it.0).collect();
        assert_eq!(times.len(), story.calls(CallPurpose::Deliberation));
        let in_day = |&from: &Time| {
            times.iter().filter(|&&at| (from..=from + Duration::days(1)).contains(&at)).count()
        };
        busiest = busiest.max(times.iter().map(in_day).max().unwrap());
    }
    assert!((25..=40).contains(&busiest), "{busiest}");
}
