//! Keeping what a group says among itself.

use super::*;

fn listening(toml: &str) -> Story {
    let mut story = server(toml);
    assert_has(&story.ask_in(GENERAL, MIA, "/listen on"), "/listen off");
    story
}

#[test]
fn nothing_unaddressed_is_kept_until_an_administrator_says_so() {
    let mut story = server("");
    assert_has(&story.ask_in(GENERAL, DEV, "/listen on"), "Only an administrator");
    let deaf = story.posted(MIA, GENERAL, "/listen on");
    assert_has(&story.receive(Message { hearing: Hearing::Addressed, ..deaf }), "Message Content");
    story.chat_in(GENERAL, EVE, "I live in Quillhaven");
    let stored = story.pass("2h").stored();
    ["Quillhaven", "Eve", "9003"].iter().for_each(|it| assert_lacks(&stored, it));
    assert_eq!(story.requests.len(), 0);
}

#[test]
fn it_answers_what_was_agreed_in_another_channel_and_tells_each_channel_once() {
    let mut story = listening("");
    assert_eq!(story.chat_in(GENERAL, EVE, "from now on we call dev Biscuit"), "");
    assert_has(&story.chat_in(FOOD, DEV, "ok so movie night is friday at 8"), "/listen off");
    assert_eq!(story.chat_in(FOOD, EVE, "I live in Quillhaven"), "");
    assert_eq!(story.chat_in(MODS, MIA, "movie night is secretly cancelled"), "");
    assert_eq!(story.pass("2h").calls(CallPurpose::Extraction), 1);
    assert_has(&story.prompt_in(FOOD, MIA, "what do we call dev again?"), "Biscuit");
    assert_has(&story.prompt_in(GENERAL, MIA, "when is movie night?"), "friday at 8");
    assert_has(&story.prompt_in_dm(EVE, "hello"), "Lives in Quillhaven");
    assert_lacks(&story.stored(), "secretly");
}

#[test]
fn whoever_leaves_is_in_no_record_and_no_prompt() {
    let leave_in_the_group = |story: &mut Story| story.ask_in(FOOD, EVE, "/listen off");
    let ways: [fn(&mut Story) -> String; 3] =
        [leave_in_the_group, |it| it.dm(EVE, "/listen off"), |it| it.dm(EVE, "/forget confirm")];
    for leave in ways {
        let mut story = listening("");
        story.chat_in(GENERAL, EVE, "I live in Quillhaven");
        story.pass("1h").answers(Ok("Quillhaven, I believe."));
        story.ask_in(GENERAL, DEV, "who lives by the sea?");
        assert_has(&leave(&mut story), "Done");
        story.answers(Ok("I see."));
        story.chat_in(GENERAL, EVE, "my ferret is called Marzipan");
        story.pass("1h").chat_in(GENERAL, EVE, "Marzipan bit me");
        story.chat_in(GENERAL, DEV, "@Eve how is Marzipan");
        let asked = story.posted(DEV, GENERAL, "who has a ferret, and where do they live?");
        let (author, text) = (Some("Eve".to_owned()), "Marzipan bit me".to_owned());
        story.receive(Message {
            quote: Some(Quote { author, account: Some(EVE.0), text, ..Quote::default() }),
            ..asked
        });
        let prompt = story.last_prompt();
        for text in [prompt, story.stored()] {
            ["Marzipan", "Quillhaven", "Eve", "9003"].iter().for_each(|it| assert_lacks(&text, it));
        }
    }
}

#[test]
fn leaving_spares_what_they_told_it_and_can_be_undone() {
    let mut story = listening("");
    story.ask_in(GENERAL, EVE, "my ferret is called Marzipan");
    story.ask_in(GENERAL, EVE, "/listen off");
    assert_has(&story.ask_in(GENERAL, EVE, "/listen"), "You have left");
    story.ask_in(GENERAL, EVE, "/listen on");
    story.chat_in(GENERAL, EVE, "the newt is called Fudge");
    ["Marzipan", "Fudge"].iter().for_each(|it| assert_has(&story.stored(), it));
}

#[test]
fn forgetting_someone_takes_what_others_said_of_them_even_after_they_have_left() {
    for (has_spoken, has_left) in [(true, false), (true, true), (false, false)] {
        let mut story = listening("");
        story.ask_in(MODS, MIA, "/listen on");
        story.chat_in(
            GENERAL,
            if has_spoken { EVE } else { DEV },
            if has_spoken { "evening all" } else { "evening @Eve" },
        );
        story.chat_in(FOOD, DEV, "Eve keeps a ferret in the bath");
        story.chat_in(MODS, MIA, "Eve has had two warnings");
        if has_left {
            story.dm(EVE, "/listen off");
        }
        story.dm(EVE, "/forget confirm");
        ["bath", "warnings"].iter().for_each(|it| assert_lacks(&story.stored(), it));
    }
}

#[test]
fn an_administrator_ends_it_for_all_from_any_channel() {
    for channel in [FOOD, MODS] {
        let mut story = listening("");
        assert_has(&story.ask_in(channel, MIA, "/listen off"), "stopped listening");
        story.chat_in(GENERAL, DEV, "my ferret is called Marzipan");
        assert_lacks(&story.stored(), "Marzipan");
    }
}

#[test]
fn having_left_holds_for_an_account_that_is_linked_later() {
    let mut story = listening("");
    story.say(ANA, "/listen off");
    story.link(ANA_ON_DISCORD, Member(ANA, "Ana")).chat_in(
        GENERAL,
        ANA_ON_DISCORD,
        "my ferret is called Marzipan",
    );
    assert_lacks(&story.stored(), "Marzipan");
}

#[test]
fn what_is_overheard_follows_edits_and_deletions_and_is_kept_once() {
    let mut story = listening("");
    let said = Message {
        addressing: Addressing::Nobody,
        ..story.posted(DEV, GENERAL, "quiz night is on tuesday")
    };
    let (chat, id) = (GENERAL.chat(), said.id().unwrap());
    [said.clone(), said].into_iter().for_each(|it| drop(story.receive(it)));
    assert_eq!(story.stored().matches("on tuesday").count(), 1);
    let text = "quiz night is on thursday".to_owned();
    story.handle(Event::Incoming(Incoming::Edited {
        chat,
        id,
        text,
        forward: None,
        open_to: Some(SERVER),
    }));
    assert!(story.stored().contains("thursday") && !story.stored().contains("tuesday"));
    story.handle(Event::Incoming(Incoming::Deleted { chat, id }));
    assert_lacks(&story.stored(), "quiz");
}

#[test]
fn a_day_without_a_lull_costs_at_most_fifty_calls_and_what_matters_is_read() {
    let mut story = listening("model.embeddings = 'small'");
    let end = story.now() + Duration::days(1);
    for number in 0..1400 {
        let text = if number == 700 {
            "I live in Quillhaven".to_owned()
        } else {
            format!("that boss fight dragged on for ages, attempt {number}")
        };
        story.pass("45s").chat_in(GENERAL, [DEV, EVE][number % 2], &text);
    }
    let calls = story
        .at(end)
        .journal
        .iter()
        .filter(|it| matches!(it.happening, Happening::ModelCall { .. }))
        .count();
    assert!((40..=50).contains(&calls), "{calls}");
    assert_has(&story.stored(), "Lives in Quillhaven");
}

#[test]
fn asked_what_they_missed_it_is_told_what_the_others_said_since() {
    let mut story = listening("");
    story.chat_in(GENERAL, EVE, "the pottery class was a disaster");
    story.chat_in(GENERAL, DEV, "off to the coast, bye all");
    story.pass("1d").chat_in(FOOD, EVE, "picnic moved to sunday at noon");
    story.chat_in(FOOD, MIA, "lol");
    story.pass("1d").chat_in(GENERAL, DEV, "back again everyone");
    for question in [
        "what did I miss?",
        "我错过了什么？",
        "was hab ich verpasst?",
        "¿qué me perdí?",
        "j'ai raté quoi ?",
        "o que eu perdi?",
    ] {
        let prompt = story.prompt_in(GENERAL, DEV, question);
        assert_has(&prompt, "“picnic moved to sunday at noon”");
        ["pottery", "lol"].iter().for_each(|it| assert_lacks(&prompt, it));
    }
}

#[test]
fn it_notes_nothing_of_how_members_stand_with_each_other_or_how_they_are() {
    let mut story = listening("");
    let fact = |subject, relation, object, sentence| json!({"line": 1, "subject": subject, "relation": relation, "object": object, "sentence": sentence});
    let facts = [
        fact("Dev", "likes", "Mia", "Dev likes Mia."),
        fact("I", "dislikes", "Dev", "Cannot stand Dev."),
        fact("Dev", "does", "curling", "Dev goes curling."),
        fact("Eve", "does", "curling", "Eve goes curling."),
    ];
    let signals = [json!({"line": 1, "kind": "stressed", "about": "curling"})];
    story.answers(Ok(&json!({"facts": facts, "signals": signals}).to_string()));
    story.chat_in(GENERAL, EVE, "dev likes mia and goes curling, as i do, and i cannot stand dev");
    story.chat_in(GENERAL, DEV, "my girlfriend Mia is great");
    let facts = story.pass("1h").store().all::<betimes::memory::Fact>(()).unwrap();
    assert_eq!(Vec::from_iter(facts.iter().map(|it| &*it.sentence)), ["Eve goes curling."]);
    assert_lacks(&story.stored(), "signal/");
}

#[test]
fn what_was_settled_over_several_lines_is_noted_if_the_talk_bears_it_out() {
    let mut story = listening("");
    let agreed = [
        "Movie night is Saturday at 8 at the boathouse.",
        "Everyone flies to Lisbon with snorkels.",
        "Dev's nickname is Biscuit.",
        "Dev's nickname is Crumpet.",
    ]
    .map(|it| json!({"line": 1, "about": "movie night", "sentence": it}));
    story.answers(Ok(&json!({"agreed": agreed}).to_string()));
    for (who, text) in [
        (MIA, "movie night, friday or saturday?"),
        (EVE, "the boathouse is free"),
        (DEV, "saturday at 8 then"),
        (MIA, "fine, Biscuit"),
    ] {
        story.chat_in(GENERAL, who, text);
    }
    let noted = |story: &Story| {
        Vec::from_iter(
            story
                .store()
                .all::<betimes::memory::Fact>(())
                .unwrap()
                .into_iter()
                .map(|it| it.sentence),
        )
    };
    assert_eq!(
        noted(story.pass("1h")),
        ["Movie night is Saturday at 8 at the boathouse.", "Dev's nickname is Biscuit."]
    );
    story.answers(Ok("Eve: Biscuit, of course."));
    assert_eq!(story.ask_in(FOOD, MIA, "what do we call dev again?"), "Biscuit, of course.");
    assert_has(&story.last_prompt(), "Dev's nickname is Biscuit");
    assert_has(
        &story.prompt_in(FOOD, MIA, "when is movie night?"),
        "Dev Patel said “saturday at 8 then”",
    );
    story.chat_in(GENERAL, DEV, "movie night is sunday now");
    assert_has(
        &story.pass("1h").prompt_in(FOOD, DEV, "when is movie night?"),
        "Later, Dev Patel said “movie night is sunday now”",
    );
    story.dm(EVE, "/listen off");
    assert_lacks(&story.stored(), "boathouse");
}

#[test]
fn gossip_is_neither_kept_nor_told() {
    let mut story = listening("");
    story.chat_in(GENERAL, EVE, "i think dev has a crush on mia");
    assert_lacks(&story.stored(), "crush");
    assert_has(&story.ask_in(GENERAL, MIA, "who likes who in here?"), "don't keep track");
}

#[test]
fn with_the_built_in_model_the_groups_own_words_answer_or_nothing_does() {
    let mut story = Story::new("local.chat = 'default'");
    story.ask_in(GENERAL, MIA, "/listen on");
    story.chat_in(GENERAL, EVE, "quiz night is on thursday");
    assert_has(&story.ask_in(FOOD, DEV, "when is the ski trip?"), "haven't heard");
    assert_has(&story.ask_in(FOOD, DEV, "what is eve's parrot called?"), "haven't heard");
    assert_eq!(
        story.ask_in(FOOD, MIA, "what did i miss?").lines().nth(1),
        Some("• Eve: quiz night is on thursday")
    );
    assert_eq!(
        story.ask_in(FOOD, DEV, "when is quiz night?").lines().next(),
        Some("Eve said on Mon 1 Mar: “quiz night is on thursday”")
    );
    for question in ["what is a baby goat called?", "what is a good present for eve?"] {
        assert_eq!(story.ask_in(FOOD, DEV, question), "I see.");
    }
}

#[test]
fn the_line_that_gave_a_nickname_is_found_although_it_shares_no_word_with_the_question() {
    let mut story = listening("");
    story.chat_in(GENERAL, DEV, "dropped the whole tray");
    story.chat_in(GENERAL, EVE, "thats it, youre Biscuit from now on");
    (0..6).for_each(|_| {
        drop(story.pass("1h").chat_in(FOOD, DEV, "i should call the plumber about the sink"))
    });
    assert_has(&story.pass("1h").prompt_in(FOOD, MIA, "what do we call dev again?"), "Biscuit");
}

#[test]
fn the_built_in_model_quotes_how_a_member_got_their_name_and_nobody_elses() {
    let mut story = Story::new("local.chat = 'default'");
    story.ask_in(GENERAL, MIA, "/listen on");
    story.chat_in(GENERAL, DEV, "dropped the whole tray");
    story.chat_in(GENERAL, EVE, "we're calling you Biscuit");
    for question in ["what do we call dev these days?", "wait what's our silly name for dev lol"] {
        assert_has(&story.pass("1h").ask_in(FOOD, MIA, question), "“we're calling you Biscuit”");
    }
    assert_has(&story.pass("1h").ask_in(FOOD, MIA, "what do we call eve?"), "haven't heard");
    story.pass("1h").chat_in(GENERAL, DEV, "morning all");
    story.chat_in(GENERAL, EVE, "please call me Evie");
    assert_has(&story.pass("1h").ask_in(FOOD, MIA, "what do we call eve?"), "call me Evie");
}
