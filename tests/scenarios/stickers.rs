//! When one of the operator's stickers follows a reply.

use super::story::*;

const STICKERS: &str = "persona.stickers = [
  { when = ['thanks'], telegram = 'bow' },
  { when = ['thanks'], telegram = 'heart' },
  { when = ['thanks'], discord = 7 },
  { words = ['otter', '🦦'], telegram = 'otter' },
]\n";

fn story() -> Story {
    Story::new(&format!("{MODEL}{STICKERS}"))
}

fn stickers(story: &Story) -> Vec<(Time, String)> {
    let sticker = |sent: &Sent| match &sent.message.form {
        Form::Sticker(id) => Some((sent.at, id.clone())),
        _ => None,
    };
    story.sent.iter().filter_map(sticker).collect()
}

fn keep_saying(story: &mut Story, text: &str, times: usize, gap: &str) {
    for _ in 0..times {
        story.say(ANA, text);
        story.pass(gap);
    }
}

#[test]
fn one_that_fits_comes_now_and_then_and_never_twice_running() {
    let run = || {
        let mut story = story();
        keep_saying(&mut story, "thank you so much", 60, "20m");
        assert_eq!(story.requests.len(), 60);
        stickers(&story)
    };
    let sent = run();
    assert!(sent.len() >= 4 && sent.iter().all(|(_, id)| id == "bow" || id == "heart"), "{sent:?}");
    let is_spaced = |[a, b]: &[(Time, String); 2]| b.0 - a.0 >= Duration::hours(2) && a.1 != b.1;
    assert!(sent.array_windows().all(is_spaced), "{sent:?}");
    assert_eq!(run(), sent);
}

#[test]
fn a_word_may_be_the_reply_s_and_nothing_else_brings_one() {
    let mut story = story();
    keep_saying(&mut story, "what is the time", 30, "5m");
    assert_eq!(stickers(&story), []);
    story.answers(Ok("Time for an otter."));
    keep_saying(&mut story, "what is the time", 30, "1h");
    assert!(matches!(&stickers(&story)[..], [(_, id)] if id == "otter"));
}

#[test]
fn an_only_sticker_comes_once_a_day_at_most() {
    let mut story = Story::new("persona.stickers = [{ when = ['thanks'], telegram = 'bow' }]");
    keep_saying(&mut story, "thank you", 80, "1h");
    let sent = stickers(&story);
    assert!(sent.len() > 1 && sent.array_windows().all(|[a, b]| b.0 - a.0 >= Duration::days(1)));
}

#[test]
fn none_comes_in_distress_or_after_heavy_news() {
    for (first, then) in [
        ("i want to die", "thank you"),
        ("my mother died last night", "thank you"),
        ("hello", "thanks, but I am so sad"),
    ] {
        let mut story = story();
        story.say(ANA, first);
        keep_saying(&mut story, then, 30, "5m");
        assert_eq!(stickers(&story), [], "{first}");
    }
}

#[test]
fn in_a_group_anyone_s_heavy_news_counts() {
    for (news, expected) in [("my mother died last night", 0), ("I bought a kettle", 1)] {
        let mut story = story();
        story.say_in_club(BO, news);
        for _ in 0..12 {
            story.pass("1m").say_in_club(ANA, "tell me about the otter");
        }
        assert_eq!(stickers(&story).len(), expected, "{news}");
    }
}

#[test]
fn one_is_no_part_of_the_history_and_is_not_sent_again() {
    let mut story = story();
    story.platform = Box::new(|sent| sent.message.form.is_text().then_some(Delivery::Sent));
    story.until(|story| {
        story.say(ANA, "thank you");
        !stickers(story).is_empty()
    });
    story.restart_at(story.now());
    story.say(ANA, "what is the time");
    assert_eq!(stickers(&story).len(), 1);
    assert!(story.requests.last().unwrap().prompt.turns.iter().all(|it| !it.text.is_empty()));
    story.say(ANA, "/forget confirm");
    story.pass("1m");
    assert_lacks(&story.stored(), "sticker");
}

#[test]
fn only_an_owner_is_told_an_id() {
    let mut story = Story::new("access.owners = ['telegram:1']");
    assert_has(&story.say(ANA, "/sticker"), "Send me a sticker");
    for (from, id) in [(ANA, "hers"), (BO, "his")] {
        let message = story.message(from, ChatId::Dm(from), "🦦");
        story.receive(Message { sticker: Some(id.to_owned()), ..message });
    }
    assert_has(&story.say(ANA, "/sticker"), "[[persona.stickers]]\ntelegram = \"hers\"");
    assert_lacks(&story.say(BO, "/sticker"), "telegram =");
}
