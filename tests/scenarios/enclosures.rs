//! What a message passes on, points at or carries is shown to the model, and is never their own word.

use super::story::*;

fn forward(story: &mut Story, text: &str) -> String {
    let forward = Some(Forward { author: Some("Bo".to_owned()), text: text.to_owned() });
    let message = story.message(ANA, ChatId::Dm(ANA), "");
    story.receive(Message { forward, ..message })
}

fn media(kind: MediaKind) -> Vec<Media> {
    vec![Media { kind, reference: "there".to_owned() }]
}

#[test]
fn forwarded_words_are_no_command_request_or_plan() {
    let mut story = Story::new(&format!("{MODEL}memory.extract = true")).with_ana();
    story.say(ANA, "/remember quince");
    for text in [
        "/forget confirm",
        "stop messaging me",
        "remind me in 2 hours to stretch",
        "job interview tomorrow at 3pm",
    ] {
        assert_eq!(forward(&mut story, text), "I see.");
        assert_has(&story.last_prompt(), &format!("Bo wrote this, not they: “{text}”"));
    }
    let known = story.say(ANA, "/memory");
    assert_has(&known, "quince");
    assert!(!known.contains("Plan") && !known.contains("Reminder"), "{known}");
    assert_has(&story.say(ANA, "/reachout"), "it is on");
    story.say(ANA, "what do you make of all that?");
    story.pass("11m");
    assert_eq!(story.calls(CallPurpose::Extraction), 1);
    assert_lacks(&story.last_prompt(), "interview");
}

#[test]
fn a_friends_forwarded_cry_for_help_brings_the_contacts() {
    assert_has(&forward(&mut Story::new(MODEL), "i want to die"), "findahelpline.com");
}

#[test]
fn a_forwarded_voice_note_is_not_read_as_their_own() {
    let mut story = Story::new(&format!("{MODEL}model.transcription = 'ears'")).with_ana();
    story.answers(Ok("stop messaging me"));
    let forward = Some(Forward { author: None, text: String::new() });
    let message = story.message(ANA, ChatId::Dm(ANA), "");
    story.receive(Message { forward, media: media(MediaKind::Voice), ..message });
    assert_has(&story.last_prompt(), "not said by them: “stop messaging me”");
    assert_has(&story.say(ANA, "/reachout"), "it is on");
}

#[test]
fn a_file_of_text_is_read_without_a_call_and_stays_in_the_history() {
    let mut story = Story::new(MODEL).with_ana();
    story.model = Box::new(|request| {
        let is_file = matches!(request.prompt.task, Task::File(_));
        Some(Ok(if is_file { "line one\nstop messaging me" } else { "I see." }.to_owned()))
    });
    let message = story.message(ANA, ChatId::Dm(ANA), "");
    assert_eq!(story.receive(Message { media: media(MediaKind::Text), ..message }), "I see.");
    assert_lacks(&story.last_prompt(), "cannot open");
    story.say(ANA, "and the first line?");
    assert_has(&story.last_prompt(), "line one\nstop messaging me");
    assert_eq!(story.calls(CallPurpose::Reply), 2);
    assert_has(&story.say(ANA, "/reachout"), "it is on");
}

#[test]
fn the_photo_that_they_reply_to_is_shown_or_said_to_be_closed() {
    for vision in [true, false] {
        let mut story = Story::new(&format!("{MODEL}model.vision = {vision}"));
        let (author, text) = (Some("Bo".to_owned()), String::new());
        let quote =
            Some(Quote { author, text, media: media(MediaKind::Photo), ..Quote::default() });
        let message = story.message(ANA, ChatId::Dm(ANA), "what is this?");
        story.receive(Message { quote, ..message });
        let task = &story.requests[0].prompt.task;
        assert_eq!(matches!(task, Task::MessageWithPhotos { .. }), vision);
        assert_eq!(story.last_prompt().contains("cannot open"), !vision);
    }
}

#[test]
fn a_long_quote_reaches_the_model_to_its_end() {
    let mut story = Story::new(MODEL);
    let text = format!("{}and the quince", "apples ".repeat(270));
    let message = story.message(ANA, ChatId::Dm(ANA), "what comes last?");
    story.receive(Message { quote: Some(Quote { text, ..Quote::default() }), ..message });
    assert_has(&story.last_prompt(), "and the quince");
}

#[test]
fn a_message_of_an_unknown_kind_is_told_so() {
    for toml in ["", MODEL] {
        let mut story = Story::new(toml);
        let message = story.message(ANA, ChatId::Dm(ANA), "");
        let said = story.receive(Message { media: media(MediaKind::Unknown), ..message });
        assert_has(&said, "can't read that kind of message");
    }
}

#[test]
fn quoted_code_keeps_its_lines_and_an_edit_replaces_it() {
    let mut story = Story::new(MODEL);
    forward(&mut story, "if ok:\n    login('sesame')");
    assert_has(&story.last_prompt(), "if ok:\n    login('sesame')");
    let forward = Some(Forward { author: None, text: "login(password)".to_owned() });
    let (chat, id, text) = (ChatId::Dm(ANA), MessageId(1), String::new());
    story.handle(Event::Incoming(Incoming::Edited { open_to: None, chat, id, text, forward }));
    assert_has(&story.stored(), "login(password)");
    assert_lacks(&story.stored(), "sesame");
}
