//! One person, two accounts.

use super::*;
use crate::gates::FREE;

const FIRST: Member = ANA_ON_DISCORD;
const SECOND: Member = Member(ANA, "Ana");

#[test]
fn a_reminder_that_was_set_on_one_account_is_cancelled_in_words_on_the_other() {
    for (sets, cancels) in [(FIRST, SECOND), (SECOND, FIRST)] {
        let mut story = server("");
        story.dm(sets, "remind me in 2 hours to call the dentist");
        assert_has(
            &story.link(FIRST, SECOND).dm(cancels, "cancel the dentist reminder"),
            "Cancelled",
        );
        assert_eq!(story.sent.last().unwrap().message.place.chat, ChatId::Dm(cancels.0));
        assert_eq!(story.pass("3h").sent_as(SentAs::Reminder), []);
    }
}

#[test]
fn they_share_what_is_known_and_after_parting_each_keeps_what_was_said_on_it() {
    let mut story = server("");
    story.dm(FIRST, "I live in Quillhaven");
    story.pass("1h").dm(SECOND, "i'm allergic to peanuts");
    story.dm(SECOND, "/remember the gate code is tangerine");
    story.link(FIRST, SECOND).dm(SECOND, "I live in Bergen");
    story.pass("1h").dm(SECOND, "remind me in 2 days to water the fern");
    story.dm(FIRST, "my canoe is called Thistle");
    let prompt = story.prompt_in_dm(FIRST, "hello");
    ["Lives in Bergen", "allergic to peanuts", "tangerine"]
        .iter()
        .for_each(|it| assert_has(&prompt, it));
    assert_lacks(prompt.split("<note>").next().unwrap(), "Quillhaven");

    assert_has(&story.dm(SECOND, "/unlink"), "apart again");
    let (first, second) = (["Quillhaven", "Thistle"], ["Bergen", "peanuts", "tangerine", "fern"]);
    for (account, own, other) in [(FIRST, &first[..], &second[..]), (SECOND, &second, &first)] {
        story.dm(account, "/export");
        let file = &story.sent.last().unwrap().message.attachment.as_ref().unwrap().content;
        own.iter().for_each(|it| assert_has(file, it));
        other.iter().for_each(|it| assert_lacks(file, it));
    }
    assert_has(&story.prompt_in_dm(FIRST, "hello"), "Lives in Quillhaven");
    assert_eq!(story.pass("3d").sent_as(SentAs::Reminder)[0].message.place.chat, ChatId::Dm(ANA));
    story.store().audit();
}

#[test]
fn a_long_history_moves_whole_across_a_restart_and_is_edited_afterwards() {
    let mut story = Story::new(MODEL);
    let first = story.message(ANA, ChatId::Dm(ANA), "the gate code is tangerine");
    let (chat, id) = (first.place.chat, first.id().unwrap());
    story.receive(first);
    (0..120).for_each(|it| drop(story.dm(SECOND, &format!("note number {it}"))));
    let code = story.code_for(FIRST);
    story.dm(SECOND, &format!("/link {code}"));
    story.say(FIRST.0, "/link confirm");
    story.say(ANA, "are you there?");
    story.restart_at(story.now() + Duration::minutes(1));
    assert_has(&story.last_prompt(), "are you there?");
    assert_eq!(story.stored().matches("note number").count(), 120);
    assert_lacks(&story.stored(), "episode/dm:telegram:1");
    assert_has(&story.prompt_in_dm(FIRST, "what's the gate code?"), "tangerine");
    story.handle(Event::Incoming(Incoming::Deleted { chat, id }));
    assert_lacks(&story.stored(), "tangerine");
}

#[test]
fn export_and_forget_cover_both_from_either() {
    for asker in [FIRST, SECOND] {
        let mut story = server("");
        story.ask_in(GENERAL, FIRST, "my canoe is called Thistle");
        story.say_in_club(ANA, "my ferret is called Marzipan");
        story.dm(SECOND, "I live in Quillhaven");
        story.link(FIRST, SECOND).pass("1h").dm(SECOND, "remind me in 2 hours to water the fern");
        story.dm(asker, "/export");
        let file = story.sent.last().unwrap().message.attachment.clone().unwrap().content;
        assert_has(&story.dm(asker, "/forget confirm"), "erased");
        for words in ["Thistle", "Marzipan", "Quillhaven", "fern", "discord:9004", "telegram:1"] {
            assert_has(&file, words);
            assert_lacks(&story.stored(), words);
        }
    }
}

/// The openers of three weeks in which Ana writes each noon and each evening.
fn openers(noon: Member, evening: Member) -> Vec<Sent> {
    let mut story = Story::new(FREE);
    for account in [noon, evening] {
        story.dm(account, "/timezone UTC");
        story.dm(account, "/reachout on");
    }
    if noon != evening {
        story.link(noon, evening);
    }
    for number in 0..21 {
        story.at(day(number, "12:00")).dm(noon, "busy day at the pottery studio");
        story.at(day(number, "19:30")).dm(evening, "home again, reading about lighthouses");
    }
    story.openers()
}

#[test]
fn two_accounts_get_no_more_openers_than_one() {
    let (one, two) = (openers(SECOND, SECOND).len(), openers(FIRST, SECOND).len());
    assert!((1..=one).contains(&two), "{two} against {one}");
}

#[test]
fn it_writes_where_they_usually_are_at_that_hour_unless_it_is_blocked_there() {
    let mut story = server("");
    story.dm(FIRST, "/timezone UTC");
    story.link(FIRST, SECOND);
    for number in 0..5 {
        story.at(day(number, "12:00")).dm(FIRST, "hello");
        story.at(day(number, "20:00")).dm(SECOND, "hello");
    }
    story.dm(SECOND, "remind me every day at noon to eat");
    story.dm(FIRST, "remind me every day at 8pm to stretch");
    story.at(day(6, "09:00")).handle(Event::Incoming(Incoming::Blocked(FIRST.0)));
    let rung = story.at(day(6, "13:00")).sent_as(SentAs::Reminder);
    assert_eq!(
        Vec::from_iter(rung.iter().map(|it| it.message.place.chat)),
        [FIRST.0, ANA, ANA].map(ChatId::Dm)
    );
}

#[test]
fn the_stricter_consent_holds_and_limits_follow_them_into_groups() {
    for (first, second, both) in
        [("often", "rarely", "rarely"), ("off", "on", "off"), ("on", "off", "off")]
    {
        let mut story = server("");
        story.dm(FIRST, &format!("/reachout {first}"));
        story.dm(SECOND, &format!("/reachout {second}"));
        story.link(FIRST, SECOND);
        [FIRST, SECOND]
            .iter()
            .for_each(|&it| assert_has(&story.dm(it, "/reachout"), &format!("is {both}")));
    }
    let mut story = server("");
    story.link(FIRST, SECOND).dm(FIRST, "/timezone Tokyo");
    story.say_in_club(ANA, "remind me at 9pm to stretch");
    assert_eq!(story.pass("1d").sent_as(SentAs::Reminder)[0].at, day(0, "12:00"));
}

#[test]
fn a_code_that_will_not_do_gets_its_reason() {
    let mut story = server("");
    let code = story.code_for(FIRST);
    assert_has(&story.dm(FIRST, &format!("/link {code}")), "other account, not from this one");
    assert_has(&story.dm(FIRST, "/link confirm"), "nothing to confirm");
    assert_has(&story.pass("10m").dm(SECOND, &format!("/link {code}")), "expired");

    let code = story.code_for(FIRST);
    assert_has(&story.ask_in(GENERAL, FIRST, &format!("/link {code}")), "private chat");
    assert_has(&story.dm(EVE, &format!("/link {code}")), "used or cancelled");

    let code = story.code_for(FIRST);
    (0..5).for_each(|_| assert_has(&story.dm(EVE, "/link ABCD-EFGH"), "isn't a code"));
    assert_has(&story.dm(EVE, &format!("/link {code}")), "Too many");
    let asked = story.dm(SECOND, &format!("/link  {}", code.to_lowercase().replace('-', " ")));
    assert_has(&asked, "Ana (telegram:1) has sent your code");
    assert_has(&story.dm(DEV, &format!("/link {code}")), "used or cancelled");
    assert_has(&story.dm(SECOND, "/link confirm"), "nothing to confirm");
    assert_has(&story.dm(SECOND, "/unlink"), "linked to no other");
    assert_has(&story.dm(FIRST, "/link confirm"), "are linked");
    let code = story.code_for(DEV);
    assert_has(&story.dm(SECOND, &format!("/link {code}")), "linked already");
}

#[test]
fn either_side_can_call_it_off_before_it_is_confirmed() {
    for who in [FIRST, SECOND] {
        let mut story = server("");
        let code = story.code_for(FIRST);
        story.dm(SECOND, &format!("/link {code}"));
        story.dm(who, "/link cancel");
        assert_has(&story.dm(FIRST, "/link confirm"), "nothing to confirm");
    }
}

#[test]
fn a_link_admits_nobody_and_makes_nobody_an_owner() {
    let mut story = server("access.owners = ['discord:9004']");
    story.link(FIRST, SECOND).dm(SECOND, "remind me in 10 minutes to stretch");
    assert_has(&story.dm(SECOND, "/usage"), "owners");
    story.reconfigure(&format!("{MODEL}access.people = ['discord:9004']"));
    assert_has(&story.dm(SECOND, "hello"), "telegram:1");
    assert_eq!(
        story.pass("1h").sent_as(SentAs::Reminder)[0].message.place.chat,
        ChatId::Dm(FIRST.0)
    );
}

#[test]
fn a_name_and_a_reminders_new_words_go_with_the_account_that_said_them() {
    for (says, other) in [(FIRST, SECOND), (SECOND, FIRST)] {
        let mut story = server("");
        story.dm(says, "call me Kitten");
        story.link(FIRST, SECOND).dm(other, "remind me in 2 hours to stretch");
        story.dm(says, "change that reminder to say take the tablets");
        assert_has(&story.prompt_in_dm(other, "hello"), "friend Kitten");
        story.dm(says, "/unlink");
        assert_has(&story.prompt_in_dm(says, "hello"), "friend Kitten");
        assert_lacks(&story.prompt_in_dm(other, "hello"), "Kitten");
        assert_eq!(
            story.pass("3h").sent_as(SentAs::Reminder)[0].message.place.chat,
            ChatId::Dm(says.0)
        );
    }
}

#[test]
fn their_dm_is_mirrored_only_if_both_accounts_are_listed() {
    for (scopes, is_mirrored) in [("'telegram:1'", false), ("'telegram:1', 'discord:9004'", true)] {
        let mut story =
            server(&format!("graph = {{ url = 'bolt://127.0.0.1:1', scopes = [{scopes}] }}"));
        let notice = story.link(FIRST, SECOND).dm(SECOND, "/privacy");
        assert_eq!(notice.contains("graph database"), is_mirrored, "{scopes}");
    }
}
