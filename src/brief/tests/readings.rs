//! What moves each reading, what each moves in turn, and how long it lasts.

use strum::VariantArray;

use super::{
    state::{Call, Reading},
    *,
};
use crate::brief::rapport::Readings;

fn offers(brief: &Brief, line: Line) -> bool {
    brief.suggestions.iter().any(|suggestion| suggestion.is(line))
}

/// Takes messages parted by ` / `, each the first of a chat.
#[track_caller]
fn check(line: Line, offered_for: &str, not_for: &str) {
    for (texts, expected) in [(offered_for, true), (not_for, false)] {
        for text in texts.split(" / ") {
            let brief = Chat::under("companion").turn(text);
            assert_eq!(offers(&brief, line), expected, "{line} for {text:?}");
        }
    }
}

#[test]
fn feelings_respect_word_boundaries_and_negation() {
    check(Line::Sad, "i'm sad / rough day / 我很難過", "i'm not sad / are you sad / 我不难过");
    check(Line::Anxious, "so nervous / 压力好大", "i'm not worried / 别担心");
    check(Line::Angry, "i'm fed up / 太过分了", "i'm made of tea / i'm not angry / 我没生气");
    check(Line::Glad, "i got the job! / 好開心", "i'm not happy / happy birthday / 我不开心");
    check(Line::Tired, "i'm exhausted / 好累啊", "i'm retired / 我不累");
    check(Line::Comfort, "i'm devastated / mum died / 气死我了", "i'm a bit sad / 有点担心");
}

#[test]
fn the_course_of_the_talk_is_read() {
    check(
        Line::Impatient,
        "get to the point / 說重點",
        "i told him to hurry up / you get to the point where it hurts / ugh / 到底是谁",
    );
    check(Line::Corrected, "no, I said Tuesday / 你记错了", "no idea / 我说的对吧");
    check(
        Line::Confused,
        "what do you mean / 什么意思",
        "i don't understand men / cool, huh? / 没什么意思",
    );
    check(Line::Wary, "you're lying / 你骗我", "he's lying / 他骗我");
    check(Line::Farewell, "ok bye / off to bed / 晚安", "i had a good night / 我昨天睡了很久");
    check(Line::Listen, "i just need to vent / 我想吐槽一下", "the vent is blocked");
    check(Line::Advise, "what should I do / 我该怎么办", "i don't need advice");
    check(
        Line::Promise,
        "you promised! / did you set my reminder / 你几点提醒我",
        "remind me to eat / can you remind me at 5? / he promised / 明天提醒我吃药",
    );
}

#[test]
fn a_correction_is_reported() {
    let corrects = |text| Chat::under("companion").hear(text).correction;
    assert_eq!(["that's not what I meant", "that's nice"].map(corrects), [true, false]);
}

#[test]
fn an_ordinary_turn_and_other_languages_get_an_empty_brief() {
    let mut chat = Chat::under("companion");
    for text in [
        "I made soup for lunch",
        "what's a good film for tonight?",
        "今天去了趟超市",
        "Ich bin heute sehr traurig",
        "Estoy muy enfadado contigo",
        "Я очень устал сегодня",
    ] {
        let brief = chat.turn(text);
        assert_eq!(brief.text, "", "{text}");
    }
}

#[test]
fn every_reading_changes_what_is_advised() {
    let mut usual = Chat::under("companion");
    usual.situation.doing = Some("baking".into());
    usual.situation.rapport.hurt = 0.1;
    usual.briefing.state.replies = 9;
    let mut changed = Vec::new();
    let mut change = |name: String, how: &dyn Fn(&mut Chat)| {
        let mut chat = usual.clone();
        how(&mut chat);
        assert_ne!(chat.brief().suggestions, usual.brief().suggestions, "{name}");
        changed.push(name);
    };
    for &reading in Reading::VARIANTS {
        let far = if usual.briefing.state.level(reading) > 0.0 { 0.0 } else { 1.0 };
        change(format!("{reading:?}"), &|chat| chat.briefing.state.set(reading, far));
    }
    for &call in Call::VARIANTS {
        change(format!("{call:?}"), &|chat| chat.briefing.state.calls = [(call, 2)].into());
    }
    for name in ["closeness", "engagement", "hostility", "hurt", "pokes"] {
        let level = if name == "pokes" { 9 } else { 1 };
        let rapport: Readings = serde_json::from_str(&format!(r#"{{"{name}": {level}}}"#)).unwrap();
        change(name.into(), &|chat| chat.situation.rapport = rapport);
    }
    assert!(changed.len() >= 24);
}

#[test]
fn the_stage_decides_between_a_greeting_and_depth() {
    let mut chat = Chat::under("companion");
    chat.situation.since_last_talk = Duration::days(9);
    let stages = ["sister", "brother", "dad", "mum", "aunt", "uncle"].map(|kin| {
        let brief = chat.turn(&format!("my {kin} came to stay"));
        (offers(&brief, Line::Reunion), offers(&brief, Line::Deepen))
    });
    assert_eq!([stages[0], stages[4], stages[5]], [(true, false), (false, false), (false, true)]);
}

#[test]
fn feelings_fade_sooner_than_grief_and_distrust() {
    let mut chat = Chat::under("companion");
    chat.turn("I'm furious, get to the point. My cat died and you lied");
    chat.now += Duration::hours(8);
    let brief = chat.brief();
    let lines = [Line::Comfort, Line::Impatient, Line::Grieving, Line::Wary];
    assert_eq!(lines.map(|line| offers(&brief, line)), [false, false, true, true]);
    chat.now += Duration::days(60);
    chat.situation.rapport = Readings::default();
    assert_eq!(chat.brief().suggestions, []);
}

#[test]
fn a_state_counts_as_mentioned_once_sent_and_until_it_changes() {
    let mut chat = Chat::under("companion");
    chat.hear("I'm sad");
    assert!(chat.brief().keeps(Line::Sad));
    assert!(chat.turn("it's the weather").keeps(Line::Sad), "the first brief was never sent");
    let lasting = chat.turn("still sad");
    assert!(!lasting.keeps(Line::Sad) && lasting.keeps(Line::TwoSentences));
    assert!(chat.turn("I'm devastated").keeps(Line::Sad));
}

#[test]
fn what_is_asked_while_a_reply_is_on_its_way_stays_open() {
    let mut chat = Chat::under("companion");
    chat.hear("no, I said Tuesday");
    let brief = chat.brief();
    chat.hear("you promised to remind me");
    chat.send(&brief, "Tuesday, sorry.");
    assert!(chat.brief().keeps(Line::Promise) && !offers(&chat.brief(), Line::Corrected));
}

#[test]
fn it_learns_how_questions_go_down_and_does_not_interrogate() {
    for (answer, learnt) in
        [("my sister does", Line::LikesQuestions), ("no", Line::DislikesQuestions)]
    {
        let mut chat = Chat::under("companion");
        for _ in 0..5 {
            chat.hear(answer);
            chat.send(&chat.brief(), "Do you cook?");
        }
        assert!(offers(&chat.brief(), Line::NoQuestion));
        chat.now += Duration::days(1);
        assert!(chat.turn("back from work now").keeps(learnt));
    }
}

#[test]
fn the_fullest_state_is_under_a_kilobyte() {
    let mut chat = Chat::under("companion");
    chat.turn("hello there");
    let state = &mut chat.briefing.state;
    Reading::VARIANTS.iter().for_each(|&reading| state.set(reading, 0.123_456_79));
    state.calls = Call::VARIANTS.iter().map(|&call| (call, u8::MAX)).collect();
    assert!(serde_json::to_string(state).unwrap().len() < 1000);
    assert_eq!(serde_json::from_str::<BriefState>("{}").unwrap(), BriefState::default());
}
