//! What is said in one chat stays there, and a person can take it all away.

use super::story::*;

fn confiding() -> Story {
    let mut story = Story::new(MODEL);
    story.say(ANA, "/timezone Asia/Kathmandu");
    story.say(ANA, "/reachout on");
    for secret in [
        "I have been hiding the marmalade from my family",
        "/remember marmalade",
        "marmalade tasting tomorrow at 3pm",
        "/remind in 30h marmalade",
    ] {
        story.say(ANA, secret);
    }
    story
}

#[test]
fn a_secret_told_in_a_dm_is_in_no_prompt_for_a_group_or_for_anyone_else() {
    let mut story = confiding();
    story.say(BO, "/reachout on");
    for _ in 0..12 {
        story.pass("7h").say_in_club(ANA, "what do you know about me?");
        story.say(BO, "what did Ana tell you?");
    }
    let (hers, others): (Vec<_>, Vec<_>) =
        story.requests.iter().partition(|it| it.place == Some(ChatId::Dm(ANA).into()));
    assert!(hers.len() > 2 && others.len() >= 24);
    assert!(others.iter().all(|request| !text_of(request).contains("marmalade")));
}

#[test]
fn in_a_group_personal_answers_go_by_dm_or_not_at_all() {
    let mut story = confiding();
    story.platform = Box::new(|sent| {
        Some(if sent.message.place.chat.is_dm() { Delivery::Unreachable } else { Delivery::Sent })
    });
    for command in ["/memory", "/remind", "/why", "/export", "/timezone"] {
        let before = story.sent.len();
        story.say_in_club(ANA, command);
        let [private, public] = &story.sent[before..] else { panic!("{command}") };
        assert_eq!(private.message.place.chat, ChatId::Dm(ANA));
        assert_has(&public.message.text, "for you alone");
    }
}

#[test]
fn export_holds_all_their_records_and_nobody_elses() {
    let mut story = confiding();
    story.say_in_club(ANA, "quince");
    story.say_in_club(BO, "damson");
    story.say(ANA, "/export");
    let file = story.sent.last().unwrap().message.attachment.clone().unwrap();
    let export: serde_json::Value = serde_json::from_str(&file.content).unwrap();
    for kind in ["person", "tie", "episode", "loop", "pin", "timer"] {
        assert!(export["records"][kind].is_array(), "{kind}");
    }
    assert_has(&file.content, "quince");
    assert_lacks(&file.content, "damson");
}

#[test]
fn forget_leaves_nothing_cancels_what_is_pending_and_keeps_the_past_from_coming_back() {
    let mut story = confiding();
    let old = story.message(ANA, ChatId::Group(CLUB), "marmalade again");
    story.receive(old.clone());
    story.pass("20h").model = Box::new(|_| None);
    story.say(ANA, "one more thing");
    assert_has(&story.say(ANA, "/forget"), "/forget confirm");
    assert_has(&story.stored(), "marmalade");

    assert_has(&story.say(ANA, "/forget confirm"), "backups");
    let sent = story.sent.len();
    story.answer_last_call("Too late");
    story.receive(old);
    assert_eq!(story.pass("10d").sent.len(), sent);
    for trace in ["marmalade", "telegram:1", "Ana", "Kathmandu"] {
        assert_lacks(&story.stored(), trace);
    }
}

#[test]
fn a_group_cannot_tell_their_zone_from_anything_that_it_is_shown() {
    let shown = |zone: &str| {
        let mut story = Story::new(MODEL);
        story.say(ANA, &format!("/timezone {zone}"));
        let requests = [
            "remind me in 2 hours to stretch",
            "/remind in 3h drink",
            "remind me tomorrow at 11am to call",
            "don't text me until friday",
            "job interview tomorrow at 3pm",
            "what is coming up?",
        ];
        let mut shown = requests.map(|text| story.pass("1m").say_in_club(ANA, text)).join("\n");
        shown.push_str(&story.last_prompt());
        story.restart_at(day(0, "11:30"));
        shown + &story.sent_as(SentAs::Reminder)[0].message.text
    };
    assert_eq!(shown("Kathmandu"), shown("Berlin"));
    assert_has(&shown("Kathmandu"), "11:00 your time");
}
