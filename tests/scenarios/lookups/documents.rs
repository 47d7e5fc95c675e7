//! Pages and PDFs.

use super::*;

const LINK: &str = "https://a.example/x";

fn fetched(story: &Story) -> Vec<&str> {
    let links = story.requests.iter().filter_map(|it| match &it.prompt.task {
        Task::Link(url) => Some(url.as_str()),
        _ => None,
    });
    links.collect()
}

/// Many times what a prompt holds, with two clauses deep inside.
fn lease() -> String {
    let filler = "The parties agree to keep the hallway clear at all times. ".repeat(400);
    format!(
        "Lease of 4 Elm Row. {filler}The deposit is £950. {filler}Pets need written consent. {filler}"
    )
}

#[test]
fn a_page_is_read_once_and_its_own_links_never() {
    let mut story = Story::new(MODEL).with_ana();
    finds(&mut story, Ok("Otters hold hands. More at https://b.example/more"));
    story.say(ANA, &format!("what do you think of this? {LINK}"));
    assert_has(&story.last_prompt(), "Otters hold hands");
    assert_lacks(&story.last_prompt(), "could not open");
    assert_has(&story.say(ANA, "/why"), &format!("I looked up {LINK}"));
    story.say(ANA, "which animal was that again?");
    story.say(ANA, "/retry");
    assert_has(&story.last_prompt(), "Otters hold hands");
    assert_eq!((fetched(&story), story.calls(CallPurpose::Reply)), (vec![LINK], 3));
}

#[test]
fn of_a_long_pdf_the_model_sees_what_each_question_is_about() {
    let mut story = Story::new(MODEL).with_ana();
    finds(&mut story, Ok(&lease()));
    attach(&mut story, "how much is the deposit?", MediaKind::Pdf, "there");
    for words in ["4 Elm Row", "deposit is £950", "you see only parts"] {
        assert_has(&story.last_prompt(), words);
    }
    story.say(ANA, "can I keep a pet?");
    assert_has(&story.last_prompt(), "Pets need written consent");
    assert!(story.last_prompt().len() < 3072 * BYTES_A_TOKEN);
}

#[test]
fn what_cannot_be_read_is_said_to_be_so_whatever_the_model_writes() {
    let mut story = Story::new(MODEL).with_ana();
    finds(&mut story, Err(down()));
    assert_eq!(story.say(ANA, LINK), "I see.\nI couldn't open that link.");
    assert_has(&story.last_prompt(), "could not open their link");
    let said = attach(&mut story, "and this?", MediaKind::Pdf, "there");
    assert_eq!(said, "I see.\nI couldn't read that file.");
}

#[test]
fn nothing_is_fetched_if_links_are_off_or_no_reply_can_follow() {
    for toml in ["tools.links = false", "model.daily_calls_per_person = 0"] {
        let mut story = Story::new(&format!("{MODEL}{toml}"));
        story.say(ANA, LINK);
        assert_eq!(fetched(&story), [""; 0], "{toml}");
    }
}

#[test]
fn a_link_that_they_point_at_is_read_unless_a_model_may_have_written_it() {
    for (author, is_by_another_bot, expected) in
        [(Some("Bo"), false, 1), (Some("Mira"), true, 0), (None, false, 0)]
    {
        let mut story = Story::new(MODEL);
        let (author, text) = (author.map(str::to_owned), LINK.to_owned());
        let quote = Some(Quote { author, is_by_another_bot, text, ..Quote::default() });
        let message = story.message(ANA, ChatId::Group(CLUB), "is this true?");
        story.receive(Message { quote, ..message });
        assert_eq!(fetched(&story).len(), expected);
    }
}

#[test]
fn a_heap_of_links_is_read_in_part_and_the_model_knows() {
    let mut story = Story::new(MODEL);
    story.say(ANA, &String::from_iter((0..50).map(|it| format!("{LINK}{it} "))));
    assert_eq!(fetched(&story).len(), 4);
    assert_has(&story.last_prompt(), "could not open");
}

#[test]
fn neither_help_nor_a_reminder_waits_for_a_slow_page() {
    let mut story = Story::new(MODEL).with_ana();
    story.model = Box::new(|_| None);
    assert_has(&story.say(ANA, &format!("remind me in 2 hours to read {LINK}")), "Reminder set");
    assert_has(&story.say(ANA, &format!("i want to die {LINK}")), "findahelpline.com");
}

#[test]
fn a_page_goes_with_its_link() {
    let mut story = Story::new(MODEL);
    finds(&mut story, Ok("Otters hold hands."));
    story.say(ANA, LINK);
    assert_has(&story.stored(), "Otters");
    let (chat, id, text) = (ChatId::Dm(ANA), MessageId(1), "oops, wrong chat".to_owned());
    story.handle(Event::Incoming(Incoming::Edited {
        open_to: None,
        chat,
        id,
        text,
        forward: None,
    }));
    assert_lacks(&story.stored(), "Otters");
    assert_lacks(&story.stored(), LINK);
}

#[test]
fn a_pdf_that_could_not_be_read_is_tried_again_on_a_retry() {
    let mut story = Story::new(MODEL).with_ana();
    finds(&mut story, Err(down()));
    attach(&mut story, "how much is the deposit?", MediaKind::Pdf, "there");
    finds(&mut story, Ok("It is £950."));
    story.say(ANA, "/retry");
    assert_has(&story.last_prompt(), "£950");
}

#[test]
fn the_link_in_a_reminder_is_read_once_they_ask_about_it() {
    let mut story = Story::new(MODEL).with_ana();
    finds(&mut story, Ok("Otters hold hands."));
    story.say(ANA, &format!("remind me in 2 hours to read {LINK}"));
    story.say(ANA, "what does the page say?");
    assert_has(&story.last_prompt(), "Otters hold hands.");
}
