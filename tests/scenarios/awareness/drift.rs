//! Its own voice, over some hundred replies.

use super::*;

const OWNER: &str = "access.owners = ['telegram:2']\n";

fn casual(nth: usize) -> String {
    let opening = ["oh nice", "ha, fair", "hm, go on", "aw, good", "right"][nth % 5];
    format!("{opening}. {}", ["sounds fun", "tell me more", "same here"][nth % 3])
}

fn pompous(nth: usize) -> String {
    let point =
        ["Perhaps consider alternative arrangements", "Possibly prioritise restorative activities"]
            [nth % 2];
    format!(
        "There might be several considerations worth evaluating carefully in this situation:\n- {point}"
    )
}

/// Five replies a day in this voice.
fn speak(story: &mut Story, days: Range<i64>, voice: fn(usize) -> String) {
    let mut nth = 0..;
    story.model = Box::new(move |_| nth.next().map(|nth| Ok(voice(nth))));
    story.days(days, &["the bus was late", "lunch was soup", "my desk wobbles", "a bird sang"]);
}

#[test]
fn a_new_models_voice_is_corrected_and_the_owner_is_told_once() {
    let mut story = Story::new(&format!("{MODEL}{OWNER}model.name = 'old'"));
    speak(&mut story, 0..21, casual);
    story.assert_silent("drift");
    story.reconfigure(&format!("{MODEL}{OWNER}model.name = 'new'"));
    speak(&mut story, 21..35, pompous);

    let found = story.found("drift");
    assert!(
        found.len() == 1 && found[0].iter().all(|it| it.starts_with("There might")),
        "{found:?}"
    );
    assert_has(&story.last_prompt(), "Keep to your own usual voice.");
    let corrections =
        ["Use shorter sentences.", "Use plainer words.", "Do not hedge.", "Write no lists."];
    assert!(corrections.iter().any(|it| story.last_prompt().contains(it)));
    let to_owner: Vec<_> =
        story.sent.iter().filter(|it| it.message.place.chat == ChatId::Dm(BO)).collect();
    assert_eq!(to_owner.len(), 1);
    for words in ["telegram:1", "The model changed: old → new", "See the replies of"] {
        assert_has(&to_owner[0].message.text, words);
    }
}

#[test]
fn a_new_persona_is_meant_to_sound_different() {
    let mut story = Story::new(MODEL);
    speak(&mut story, 0..21, casual);
    story.pass("1h").reconfigure(&format!("{MODEL}persona.description = 'A pompous butler.'"));
    speak(&mut story, 21..42, pompous);
    story.assert_silent("drift");
}

#[test]
fn it_is_silent_without_fifty_replies_to_go_by() {
    let mut story = Story::new(MODEL);
    speak(&mut story, 0..7, casual);
    speak(&mut story, 7..13, pompous);
    story.pass("1d").assert_silent("drift");
}
