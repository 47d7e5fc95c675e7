//! Who is admitted.

use super::story::*;

const CLOSED: &str = "access = { people = [], groups = [] }\n";

#[test]
fn a_stranger_hears_the_entry_to_add_once_a_day_and_nothing_of_theirs_is_kept() {
    let mut story = Story::new(&format!("{MODEL}{CLOSED}"));
    assert_has(&story.say(ANA, "marmalade"), "\"telegram:1\" to access.people");
    assert_eq!(story.pass("23h").say(ANA, "/export"), "");
    assert_eq!(story.say_in_club(ANA, "marmalade"), "");
    assert_lacks(&story.stored(), "marmalade");
    assert_has(&story.pass("1h").say(ANA, "marmalade"), "telegram:1");
    assert_lacks(&story.pass("1d").stored(), "telegram:1");
    assert!(story.requests.is_empty());
}

#[test]
fn a_member_may_dm_for_as_long_as_their_group_is_admitted() {
    let mut story =
        Story::new(&format!("{MODEL}access = {{ people = [], groups = ['telegram:-7'] }}"));
    story.say_in_club(ANA, "hello");
    assert_has(&story.say(ANA, "hello"), "I see.");
    story.reconfigure(&format!("{MODEL}access = {{ people = [], member_dms = false }}"));
    assert_has(&story.say(ANA, "hello"), "private bot");
    story.reconfigure(&format!("{MODEL}{CLOSED}"));
    assert_eq!(story.say(ANA, "hello"), "");
}

#[test]
fn someone_who_is_blocked_hears_nothing_more_but_can_still_take_and_erase_their_data() {
    let mut story = Story::new("").with_ana();
    story.say(ANA, "/remind in 1h stretch");
    story.reconfigure("access.blocked = ['telegram:1']");
    let before = story.sent.len();
    story.say(ANA, "hello");
    assert_eq!(story.pass("7d").sent.len(), before);
    assert_has(&story.say(ANA, "/export"), "everything");
    assert_has(&story.say(ANA, "/forget confirm"), "erased");
}

#[test]
fn a_group_that_becomes_a_supergroup_keeps_its_admission_history_and_reminders() {
    let mut story = Story::new(&format!("{MODEL}access.groups = ['telegram:-7']"));
    story.say_in_club(ANA, "marmalade");
    story.say_in_club(ANA, "/remind in 1h stretch");
    let renumbered = GroupId::new(Platform::Telegram, -1007);
    story.handle(Event::Incoming(Incoming::GroupMoved { from: CLUB, to: renumbered }));
    let message = story.message(ANA, ChatId::Group(renumbered), "hello");
    story.receive(message);
    assert_has(&story.last_prompt(), "marmalade");
    assert_eq!(
        story.pass("1h").sent_as(SentAs::Reminder)[0].message.place.chat,
        ChatId::Group(renumbered)
    );
}
