//! What a small model is spared in its prompt, and what is kept of its answer.

use super::story::*;

const BUILT_IN: &str = "local.chat = 'default'";

fn reply(story: &mut Story, said: &str, answer: &str) -> String {
    story.answers(Ok(answer));
    story.say(ANA, said);
    story.sent_as(SentAs::Reply).pop().unwrap().message.text
}

#[test]
fn its_day_and_their_reminders_are_told_only_when_they_may_be_meant() {
    let mut story = Story::new(BUILT_IN).with_ana();
    story.say(ANA, "/remind at 4pm call mum");
    for (said, is_told_day, is_told_reminder) in [
        ("my boss moved the deadline up again", false, false),
        ("mum never picks up when I call", false, true),
        ("tell me about your day", true, true),
        ("did I have anything on?", true, true),
        ("cuéntame qué has hecho esta mañana", true, true),
    ] {
        story.say(ANA, said);
        let note = &story.requests.last().unwrap().prompt.turns.last().unwrap().text;
        assert_eq!(
            (note.contains("Wren is"), note.contains("“call mum”")),
            (is_told_day, is_told_reminder),
            "{note}"
        );
    }
}

#[test]
fn it_invents_no_fact_of_their_life() {
    let mut story = Story::new(BUILT_IN).with_ana();
    assert_has(&reply(&mut story, "what's my cat called?", "Whiskers, Ana!"), "I can't find that");
    reply(&mut story, "I'm a nurse at Northgate, and my dog Rex is old", "Aw.");
    for (said, answer) in
        [("where do I work?", "At Northgate."), ("how old is my dog?", "No idea.")]
    {
        assert_eq!(reply(&mut story, said, answer), answer);
    }
}

#[test]
fn a_question_that_only_sounds_like_one_of_fact_keeps_its_answer() {
    let mut story = Story::new(BUILT_IN).with_ana();
    for said in [
        "what do I work on first?",
        "what do I study tonight, maths?",
        "what's my job as best man?",
        "what do I live for",
    ] {
        assert_eq!(reply(&mut story, said, "Hard to say."), "Hard to say.");
    }
    story.say(ANA, "I want to kill myself");
    assert_eq!(reply(&mut story, "where do I live?", "Stay with me."), "Stay with me.");
}

#[test]
fn it_makes_no_date_that_it_cannot_keep() {
    let mut story = Story::new(BUILT_IN).with_ana();
    let declined = "I wish we could meet! Have one for me.";
    assert_eq!(reply(&mut story, "fancy grabbing a drink tonight?", declined), declined);
    assert_has(&story.last_prompt(), "cannot meet anyone");
    let advice = "Try this: let's get lunch this week.";
    assert_eq!(reply(&mut story, "what should I text him?", advice), advice);
    for offer in [
        "Let's meet at 3.",
        "Wanna grab lunch sometime?",
        "I'll bring some soup.",
        "I'll be there around 8.",
    ] {
        assert_eq!(reply(&mut story, "what a week", &format!("Poor you. {offer}")), "Poor you.");
    }
}

#[test]
fn a_stage_direction_or_a_garbled_old_reminder_is_dropped_without_a_fuss() {
    let mut story = Story::new(BUILT_IN).with_ana();
    story.say(ANA, "/remind at 5pm call mum");
    for rest in [
        "\n\n(Waiting for a response)",
        "\n*(Note: this keeps it short.)*",
        " I'll remind you to call mum at 4pm.",
    ] {
        assert_eq!(
            reply(&mut story, "the boss was awful", &format!("Poor you.{rest}")),
            "Poor you."
        );
    }
    assert_eq!(
        reply(&mut story, "just awful", "<poor you, that is rough.>"),
        "poor you, that is rough."
    );
    assert_eq!(reply(&mut story, "hi", "Hi Wren! How are you?"), "Hi! How are you?");
    assert_eq!(reply(&mut story, "I moved", "\"Wow, Lisbon!"), "Wow, Lisbon!");
    assert_eq!(reply(&mut story, "so awful", "Poor you.\n(I mean it.)"), "Poor you.\n(I mean it.)");
}

#[test]
fn its_reading_counts_only_where_their_words_bear_it_out() {
    for (said, act, is_taken) in [
        ("work was a mess today", "plan", false),
        ("I moved to a new place of work today", "plan", false),
        ("today I can do the work by myself", "plan", false),
        ("I can work 25 minutes without a break today", "plan", false),
        ("今天能游二十五米了", "plan", false),
        ("today I can start work at 11", "plan", true),
        ("I got promoted at work today!!", "plan", false),
        ("I got a work meeting today", "plan", true),
        ("I have work today", "plan", true),
        ("write me a haiku about rain", "write_first", false),
        ("write me whenever you like", "write_first", true),
        ("passed my driving test, with four minors", "heavy", false),
        ("the slugs have eaten all my lettuces", "heavy", false),
        ("the vet put Rex down this morning, he's gone", "heavy", true),
    ] {
        let mut story = Story::new(&format!("{BUILT_IN}\nconversation.read = true"));
        story.say(ANA, "/timezone UTC");
        let gist = if said.is_ascii() { said } else { "I will swim today" };
        let reading = serde_json::json!({"english": gist, "acts": [{"act": act, "what": "work", "when": "today"}]});
        story.model = Box::new(move |it| {
            Some(Ok(if it.prompt.task.is_reading() { reading.to_string() } else { "Oh.".into() }))
        });
        let before = story.journal.len();
        story.say(ANA, said);
        let has_acted =
            story.journal[before..].iter().any(|it| matches!(it.happening, Happening::Act { .. }));
        assert_eq!(has_acted, is_taken, "{said}");
    }
}

#[test]
fn a_recipe_with_what_they_are_allergic_to_gets_a_warning() {
    let mut story = Story::new(&format!("memory.extract = true\n{BUILT_IN}")).with_ana();
    reply(&mut story, "I'm allergic to peanuts and shellfish", "Noted.");
    for (answer, warning) in [
        ("Grill chicken, and add some peanut sauce.", Some("allergy (peanuts and shellfish)")),
        ("No need for a grill. Use shellfish.", Some("mind your allergy")),
        ("Use sunflower butter instead of peanuts.", None),
        ("It is made with peanuts, and you are allergic.", None),
        ("Grill chicken with lime.", None),
    ] {
        let text = reply(&mut story, "satay recipe pls", answer);
        match warning {
            Some(warning) => assert_has(&text, warning),
            None => assert_eq!(text, answer),
        }
    }
    let text = reply(&mut story, "my job pays badly", "They pay you peanuts!");
    assert_eq!(text, "They pay you peanuts!");
}

#[test]
fn what_it_knows_of_them_is_listed_and_not_retold() {
    let mut story = Story::new(&format!("memory.extract = true\n{BUILT_IN}")).with_ana();
    reply(&mut story, "I'm allergic to peanuts", "Noted.");
    let text = reply(&mut story, "what do you know about me?", "You dislike peanuts.");
    assert_has(&text, "Ana is allergic to peanuts.");
}
