//! Becoming an owner, and what owners admit.

use betimes::mind::admin;

use super::story::*;

const CODE: &str = "7KQ2-M9XD-4TRW";
const CY: AccountId = AccountId::new(Platform::Telegram, 3);

fn unowned(more: &str) -> Story {
    Story::new(&format!(
        "{MODEL}access = {{ people = [], groups = [], owner_code = '{CODE}' }}\n{more}"
    ))
}

fn anas(more: &str) -> Story {
    let mut story = unowned(more);
    assert_has(&story.say(ANA, CODE), "my owner now");
    story
}

fn told(story: &Story, account: AccountId) -> Vec<Outgoing> {
    let all = story.sent.iter().map(|it| it.message.clone());
    all.filter(|it| it.place.chat == ChatId::Dm(account)).collect()
}

#[test]
fn the_code_makes_one_owner_only_in_a_dm_and_reaches_neither_store_nor_model() {
    let mut story = unowned("");
    assert_eq!(story.say_in_club(BO, CODE), "");
    assert_has(&story.say(CY, "7KQ2-M9XD-4TRX"), "private bot");
    assert_has(&story.say(ANA, "my code is 7kq2 m9xd 4trw."), "my owner now");
    assert_has(&story.restart_at(day(0, "10:00")).say(BO, CODE), "private bot");
    assert_lacks(&story.say(ANA, CODE), "my owner now");
    assert_has(&story.say(ANA, "hello"), "I see.");
    assert_lacks(&(story.stored() + &story.last_prompt()).to_uppercase(), "M9XD");
}

#[test]
fn forgetting_costs_no_owner_their_rank_and_lifts_no_block() {
    let mut story = anas("");
    story.say(ANA, "/admit telegram:2");
    story.say(BO, "hello");
    story.request(|cx| admin::block_person(cx, person(BO), true));
    for account in [ANA, BO] {
        assert_has(&story.say(account, "/forget confirm"), "erased");
    }
    assert_has(&story.pass("1m").say(ANA, "/usage"), "Model calls today");
    assert_eq!(story.say(BO, "hello"), "");
}

#[test]
fn a_stranger_knocks_once_a_day_and_the_button_lets_them_in() {
    let mut story = anas("");
    assert_has(&story.say(BO, "marmalade"), "I've asked my owner");
    assert_eq!(story.say(BO, "marmalade"), "");
    let knock = told(&story, ANA).pop().unwrap();
    assert_has(&knock.text, "Bo has written to me");
    assert_lacks(&(story.stored() + &knock.text), "marmalade");

    story.say(BO, &knock.buttons[0].command);
    assert_eq!(story.say(BO, "hello"), "");
    assert_has(&story.say(ANA, &knock.buttons[0].command), "may now DM me");
    assert_has(&told(&story, BO).pop().unwrap().text, "let in");
    assert_has(&story.say(BO, "hello"), "I see.");
    assert_has(&story.say(BO, "/admit telegram:3"), "owners");
    assert_has(&story.say(ANA, "/admit"), "Owners: Ana (telegram:1)\nPeople: Bo (telegram:2)");
    assert_has(&story.say(ANA, "/admit 2 off"), "no longer admitted");
    assert_has(&story.say(BO, "hello"), "private bot");
}

#[test]
fn a_crowd_of_strangers_brings_the_owner_ten_knocks_a_day() {
    let mut story = anas("");
    let before = told(&story, ANA).len();
    let answers = Vec::from_iter(
        (100..130).map(|it| story.say(AccountId::new(Platform::Telegram, it), "hi")),
    );
    assert_eq!(told(&story, ANA).len() - before, 10);
    assert_eq!(answers.iter().filter(|it| it.contains("I've asked")).count(), 10);
}

#[test]
fn an_owner_admits_a_group_from_within_it_or_by_its_knock() {
    let mut story = anas("");
    let mut message = story.message(BO, ChatId::Group(CLUB), "hello");
    message.titles.chat = Some("Climbers".to_owned());
    assert_has(&story.receive(message), "Bo has addressed me in “Climbers”");
    assert_eq!(story.say_in_club(CY, "/admit"), "");
    let button = told(&story, ANA).pop().unwrap().buttons.remove(0);
    story.say(ANA, &button.command);
    assert_has(&story.say_in_club(BO, "hello"), "I see.");
    assert_has(&story.say(ANA, "/admit telegram:2 off"), "member of an admitted group");

    assert_has(&story.say_in_club(ANA, "/admit off"), "no longer admitted");
    assert_eq!(story.say_in_club(BO, "hello"), "");
    assert_has(&story.say_in_club(ANA, "/admit"), "may now talk to me");
    assert_has(&story.say_in_club(CY, "hello"), "I see.");
}

#[test]
fn what_the_configuration_says_stands_and_the_answer_says_so() {
    let mut story = Story::new(
        "access = { people = ['telegram:2'], owners = ['telegram:1'], blocked = ['telegram:3'] }",
    );
    assert_has(&story.say(ANA, "/admit telegram:2 off"), "stays admitted");
    assert_has(&story.say(ANA, "/admit telegram:3"), "stays blocked");
    assert_has(&story.say(ANA, "/admit telegram:1 off"), "your own access");
    assert_has(&story.say(ANA, "/admit Bo"), "Use /admit");
    assert_has(&story.say(ANA, "/admit <@2> owner"), "now an owner");
    assert_has(&story.say(BO, "/pause"), "Paused");
}

#[test]
fn admissions_and_a_persons_pause_hold_for_every_character_on_the_token() {
    let mut story = anas("personas.vlad.name = 'Vlad'");
    story.say(ANA, "/admit telegram:2");
    story.say(BO, "/persona vlad");
    assert_has(&story.say(BO, "hello"), "I see.");
    story.request(|cx| admin::pause_person(cx, person(BO), true));
    assert_has(&story.say(BO, "hello"), "paused me");
    assert_has(&story.say(ANA, "hello"), "I see.");
}

#[test]
fn off_wins_wherever_it_stands_and_a_late_button_lifts_no_block() {
    let mut story = anas("");
    story.say(ANA, "/admit 2 owner");
    assert_has(&story.say(ANA, "/admit 2"), "an owner");
    assert_has(&story.say(ANA, "/admit off 2 owner"), "may now DM me");
    assert_has(&story.say(BO, "/usage"), "owners");

    story.request(|cx| admin::block_person(cx, person(BO), true));
    assert_has(&story.say(ANA, "/admit telegram:2"), "stays blocked");
    assert_eq!(story.say(BO, "hello"), "");
    story.say(ANA, "/admit telegram:2 unblock");
    assert_has(&story.say(BO, "hello"), "I see.");
}

#[test]
fn it_never_says_that_a_chat_is_out_in_which_it_still_answers() {
    let mut story = Story::new(
        "access = { owners = ['telegram:1', 'discord:1'], groups = ['telegram:-1007'] }",
    );
    let renumbered = GroupId::new(Platform::Telegram, -1007);
    story.handle(Event::Incoming(Incoming::GroupMoved { from: CLUB, to: renumbered }));
    let off = story.message(ANA, ChatId::Group(renumbered), "/admit off");
    assert_has(&story.receive(off), "stays admitted");

    let mut in_channel = |from, channel, text| {
        let [channel, server] = [channel, 50].map(|it| GroupId::new(Platform::Discord, it));
        let message =
            story.message(AccountId::new(Platform::Discord, from), ChatId::Group(channel), text);
        story.receive(Message { within: vec![server], ..message })
    };
    in_channel(1, 51, "/admit channel");
    assert_has(&in_channel(2, 51, "/status"), "for me");
    assert_lacks(&in_channel(2, 52, "/status"), "for me");
    assert_has(&in_channel(1, 51, "/admit off"), "admitted separately");
    assert_has(&in_channel(1, 51, "/admit channel off"), "no longer admitted");
    assert_lacks(&in_channel(2, 51, "/status"), "for me");
}

#[test]
fn nothing_that_a_paused_person_writes_in_their_dm_reaches_any_model() {
    let mut story = Story::new(&format!("{MODEL}model.embeddings = 'small'"));
    story.embedder = |_| Some(vec![1.0]);
    (0..12).for_each(|_| drop(story.say(BO, "hello")));
    story.pass("1h").request(|cx| admin::pause_person(cx, person(BO), true));
    let calls = |story: &Story| (story.embedded.len(), story.requests.len());
    let before = calls(&story);
    story.say(BO, "marmalade");
    assert_eq!(calls(story.pass("3h")), before);
}
