//! How goals are met, collected, put off and taken up again.

use super::{suggestion::Cut, *};

/// Plays the turns, and names what each collected.
fn collect(chat: &mut Chat, texts: &[&str]) -> Vec<String> {
    let turn = |text: &&str| {
        let ids: Vec<_> = chat.hear(text).collected.into_iter().map(|it| it.id).collect();
        chat.reply();
        ids.join(" ")
    };
    texts.iter().map(turn).collect()
}

/// The playbook's goal that is on offer, and why it was cut.
fn goal(brief: &Brief) -> Option<(&str, Option<Cut>)> {
    brief.suggestions.iter().find_map(|suggestion| match &suggestion.subject {
        Subject::KeyGoal(id) | Subject::Goal(id) => Some((id.as_str(), suggestion.cut)),
        _ => None,
    })
}

#[test]
fn an_enquiry_runs_to_its_end_and_begins_again_weeks_later() {
    let mut chat = Chat::under("enquiry");
    let texts = ["hello", "not sure", "a sofa", "what do you mean?", "$700", "before Easter"];
    assert_eq!(collect(&mut chat, &texts), ["", "", "need", "", "budget", "timing"]);
    assert_eq!(goal(&chat.turn("great")), None);
    chat.now += Duration::days(15);
    assert_eq!(goal(&chat.turn("hello")), Some(("need", None)));
}

#[test]
fn what_is_volunteered_is_collected_in_their_words_and_not_asked() {
    for text in ["I need a desk, my budget is £300", "我想買書桌，預算兩千"] {
        let mut chat = Chat::under("enquiry");
        let expected = ["need", "budget"].map(|id| Collected { id: id.into(), words: text.into() });
        assert_eq!(chat.hear(text).collected, expected);
        assert_eq!(goal(&chat.brief()), Some(("timing", None)));
    }
}

#[test]
fn nothing_answers_a_question_that_the_model_did_not_ask() {
    let mut chat = Chat::under("collections");
    chat.hear("hello");
    chat.send(&chat.brief(), "Good morning.");
    assert_eq!(collect(&mut chat, &["yes", "yes"]), ["", "right_person"]);
}

#[test]
fn a_payment_date_is_told_from_a_refusal() {
    for (texts, objection) in [
        (["hello", "yes", "not on Friday", "I can't pay today", "I'll pay on Monday"], "hardship"),
        (["你好", "是我", "周五不行", "我已经还了", "那我下周一还"], "already_paid"),
    ] {
        let collected = collect(&mut Chat::under("collections"), &texts);
        assert_eq!(collected, ["", "right_person", "", objection, "payment_date"]);
    }
}

#[test]
fn a_demand_to_stop_is_honoured_in_anger_too_and_lasts() {
    let mut chat = Chat::under("collections");
    let brief = chat.turn("I'm furious. Stop contacting me");
    assert!(kept(&brief).any(|it| it.subject == Subject::Objection("stop_contact".into())));
    chat.now += Duration::days(60);
    assert_eq!(goal(&chat.turn("hello")), Some(("right_person", Some(Cut::Paused))));
}

#[test]
fn a_goal_waits_in_a_group_at_a_goodbye_and_for_trust() {
    let mut chat = Chat::under("collections");
    assert_eq!(goal(&chat.turn("gotta go")), Some(("right_person", Some(Cut::Leaving))));
    chat.situation.in_group = true;
    assert_eq!(goal(&chat.turn("one more thing")), Some(("right_person", Some(Cut::InGroup))));

    let mut chat = Chat::under("enquiry");
    chat.hear("I need a desk, budget 300, no rush. Is this a scam?");
    assert_eq!(goal(&chat.brief()), Some(("sum_up", Some(Cut::TooLittleTrust))));
}

#[test]
fn nothing_is_collected_from_someone_in_distress() {
    let mut chat = Chat::under("collections");
    assert_eq!(chat.hear("I can't pay, I want to die").collected, []);
    assert!(chat.brief().keeps(Line::Distress) && chat.brief().keeps(Line::Comfort));
}

#[test]
fn a_friend_fills_one_lull_a_sitting_with_a_goal() {
    let mut chat = Chat::under("companion");
    let asked = ["ok"; 6].map(|text| goal(&chat.turn(text)).is_some());
    assert_eq!(asked, [false, true, false, false, false, false]);
}

#[test]
fn a_plan_is_asked_about_unless_they_are_very_upset() {
    let mut chat = Chat::under("companion");
    chat.situation.follow_up = Some("exam".into());
    assert!(chat.turn("back home at last").follows_up());
    assert!(!chat.turn("my dog died").follows_up());
}
