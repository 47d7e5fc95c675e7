//! What the writer is told, and what is made of its answer.

use super::*;

/// The writer gives this answer to each opener that it is asked for.
fn answering(toml: &str, answer: &'static str) -> Story {
    let mut story = Story::new(&format!("{MODEL}{toml}")).with_ana();
    story.model = Box::new(move |it| {
        Some(Ok(if text_of(it).contains("only SKIP") { answer } else { "I see." }.to_owned()))
    });
    story
}

#[test]
fn it_gets_the_profile_what_was_said_since_and_its_latest_openers() {
    let mut story = answering(RULES, "Any news?");
    story.say(ANA, "I'm allergic to peanuts");
    story.say(ANA, "interview on friday at 3pm, what should I wear?");
    story.at(day(2, "19:00")).say(ANA, "the interview panel has five people");
    story.until(|it| !it.raised_as(Source::Plan).is_empty());
    let prompt = story.last_prompt();
    ["allergic to peanuts", "five people", "You wrote first:</note>\nAny news?", "Ask how it went"]
        .iter()
        .for_each(|it| assert_has(&prompt, it));
    assert_lacks(&prompt, "wear");
}

#[test]
fn it_may_take_another_topic_than_the_best() {
    for (answer, quoted) in
        [("Does the canoe float yet?", "canoe"), ("How are the tomatoes?", "tomatoes")]
    {
        let mut story = answering("", answer);
        story.say(ANA, "finally started building a canoe in the garage");
        story.say(ANA, "planted tomatoes and basil along the fence");
        story.until(|it| !it.openers().is_empty());
        assert_has(&story.say(ANA, "/why"), quoted);
    }
}

#[test]
fn declining_is_journalled_and_costs_one_call() {
    for answer in ["SKIP", "[skip]", "**SKIP** - the exam is over"] {
        let mut story = answering("", answer);
        story.say(ANA, "dentist today at 11am");
        story.until(|it| !it.holds(Hold::Declined).is_empty());
        assert_eq!((story.calls(CallPurpose::Opener), story.openers().len()), (1, 0));
        assert_has(&story.say(ANA, "/why"), "nothing that I had was worth sending");
        assert_eq!(story.pass("3d").raised_as(Source::Plan), []);
    }
    let mut story = answering("", "Did you skip the dentist?");
    story.say(ANA, "dentist today at 11am");
    assert_eq!(story.pass("1d").openers_on("skip").len(), 1);
}

#[test]
fn words_on_the_wrong_side_of_an_event_give_way_to_a_fixed_phrase() {
    for (answer, source, fixed) in [
        ("How did the exam go?", Source::PlanAhead, "ood luck"),
        ("Good luck in the exam!", Source::Plan, "did it go?"),
    ] {
        let mut story = answering("", answer);
        story.say(ANA, "exam on wednesday at 2pm");
        assert_has(&story.pass("5d").raised_as(source)[0].1, fixed);
    }
}

#[test]
fn it_never_asks_after_the_one_who_is_gone() {
    let mut story = answering(RULES, "How is Rex?");
    story.say(ANA, "we had to put rex down");
    assert_eq!(story.each_evening(1..20, "hey").openers_on("Rex"), []);
    assert_eq!(story.raised_as(Source::Care).len(), 2);
}

#[test]
fn after_a_break_up_it_does_not_go_back_to_the_small_talk() {
    let mut story = answering(RULES, "Still into ramen?");
    story.say(ANA, "finally started learning to make ramen");
    story.until(|it| !it.openers_on("ramen").is_empty());
    story.pass("1h").say(ANA, "tom and i split up");
    story.until(|it| !it.raised_as(Source::Care).is_empty());
    assert_lacks(&story.last_prompt(), "Still into ramen?");
    assert_eq!(story.pass("10d").openers_on("ramen").len(), 1);
}

#[test]
fn it_does_not_ask_how_they_are_twice_in_the_same_words() {
    for answer in ["Thinking of you. How are you?", "How is Rex?"] {
        let mut story = answering(RULES, answer);
        story.say(ANA, "we had to put rex down");
        let asked = story.pass("12d").raised_as(Source::Care);
        assert_ne!(asked[0].1, asked[1].1);
    }
}

#[test]
fn the_built_in_model_may_only_ask_how_they_are_after_a_blow() {
    for (answer, is_sent) in [
        ("Thinking of you. How are you holding up?", true),
        ("Thinking of you. How is the search going?", false),
        ("That must be very hard.", false),
    ] {
        let mut story = Story::new(&format!("{RULES}\nlocal.chat = 'default'")).with_ana();
        story.answers(Ok("I see."));
        story.say(ANA, "got laid off today");
        story.answers(Ok(answer));
        story.until(|it| !it.raised_as(Source::Care).is_empty());
        assert_eq!(story.raised_as(Source::Care)[0].1.contains(answer), is_sent, "{answer}");
    }
}

#[test]
fn it_does_not_take_their_parents_for_its_own() {
    let mut story = answering("", "How was dinner with my parents?");
    story.say(ANA, "dinner with my parents on tuesday at 7pm");
    story.until(|it| !it.raised_as(Source::Plan).is_empty());
    assert_has(&story.raised_as(Source::Plan)[0].1, "“dinner with my parents”");
}

#[test]
fn it_does_not_credit_them_with_its_own_day() {
    let mut story = answering("", "Made a stew, just like you said.");
    story.each_evening(0..14, "hey");
    let own_day = story.raised_as(Source::Activity);
    assert!(!own_day.is_empty() && own_day.iter().all(|it| !it.1.contains("you said")));
}

#[test]
fn quotation_marks_from_the_prompt_are_left_out() {
    let mut story = answering("", r#""How did your "interview" go?""#);
    story.say(ANA, "interview on tuesday at 7pm");
    story.until(|it| !it.raised_as(Source::Plan).is_empty());
    assert_eq!(story.raised_as(Source::Plan)[0].1, "How did your interview go?");
}

#[test]
fn the_built_in_model_must_keep_to_the_plan() {
    for (answer, is_sent) in [
        ("Happy with the haircut?", true),
        ("How did it go?", true),
        ("Found your swimsuit?", false),
        ("Does Miso like the haircut?", false),
    ] {
        let mut story = Story::new(&format!("{RULES}\nlocal.chat = 'default'")).with_ana();
        story.answers(Ok("I see."));
        story.say(ANA, "my cat is called Miso");
        story.say(ANA, "haircut on tuesday at 9am");
        story.answers(Ok(answer));
        story.until(|it| !it.raised_as(Source::Plan).is_empty());
        assert_eq!(story.raised_as(Source::Plan)[0].1 == answer, is_sent, "{answer}");
    }
}

#[test]
fn its_day_is_not_told_half_in_english() {
    let mut story = Story::new("").with_ana();
    story.say(ANA, "/language de");
    story.each_evening(0..14, "hallo");
    assert!(story.raised_as(Source::CheckIn).len() > 2);
    assert_eq!([story.raised_as(Source::Activity), story.raised_as(Source::Mood)], [[], []]);
}

#[test]
fn the_built_in_model_does_not_answer_its_own_question() {
    let mut story = Story::new(&format!("{RULES}\nlocal.chat = 'default'")).with_ana();
    story.answers(Ok("I see."));
    story.say(ANA, "haircut on tuesday at 9am");
    story.answers(Ok("How was the haircut? It looks good on you."));
    story.until(|it| !it.raised_as(Source::Plan).is_empty());
    assert_eq!(story.raised_as(Source::Plan)[0].1, "How was the haircut?");
}

#[test]
fn a_memory_is_asked_after_by_name_where_the_built_in_model_is_vague() {
    for (answer, is_sent) in
        [("How is Miso?", true), ("How are you? How are you?", false), ("Pat Miso for me.", false)]
    {
        let mut story = Story::new(&format!("{RULES}\nlocal.chat = 'default'")).with_ana();
        story.answers(Ok("I see."));
        story.say(ANA, "my cat is called Miso");
        story.at(day(3, "09:00")).answers(Ok(answer));
        let sent = story.each_evening(3..12, "hey").raised_as(Source::Memory).remove(0).1;
        let fixed = "I was thinking of what you told me about “Miso”. What's the latest?";
        assert_eq!(sent, if is_sent { answer } else { fixed });
    }
}

#[test]
fn the_built_in_model_does_not_word_its_own_day() {
    let mut story = Story::new("local.chat = 'default'").with_ana();
    story.answers(Ok("Just you."));
    let told = story.each_evening(0..14, "hey").raised_as(Source::Activity);
    assert!(!told.is_empty() && told.iter().all(|it| it.1.ends_with('?')), "{told:?}");
}
