//! A photo, after the turn that it came in.

use super::*;

fn with_a_photo() -> Story {
    let mut story = Story::new(&format!("{MODEL}model.vision = true")).with_ana();
    story.model = Box::new(|request| {
        let is_caption = matches!(request.prompt.task, Task::Caption(_));
        Some(Ok(if is_caption { "A heron on a jetty." } else { "I see." }.to_owned()))
    });
    attach(&mut story, "look!", MediaKind::Photo, "there");
    story
}

fn is_shown_for(story: &mut Story, text: &str) -> bool {
    story.say(ANA, text);
    matches!(story.requests.last().unwrap().prompt.task, Task::MessageWithPhotos { .. })
}

#[test]
fn it_stays_in_view_for_three_turns_and_a_line_stays_after() {
    let mut story = with_a_photo();
    let shown = [(); 4].map(|()| is_shown_for(&mut story, "what colour is it?"));
    assert_eq!(shown, [true, true, true, false]);
    assert_has(&story.last_prompt(), "A heron on a jetty.");
    assert_eq!(story.calls(CallPurpose::Caption), 1);
    story.say(ANA, "/new");
    story.pass("20d").say(ANA, "remember that heron?");
    assert_has(&story.last_prompt(), "sent a photo of this: “A heron on a jetty.”");
}

#[test]
fn it_leaves_with_time_a_fresh_start_or_its_message() {
    let deleted = Incoming::Deleted { chat: ChatId::Dm(ANA), id: MessageId(3) };
    let endings: [&dyn Fn(&mut Story) -> String; 3] = [
        &|story| story.pass("13h").say(ANA, "/status"),
        &|story| story.say(ANA, "/new"),
        &|story| story.handle(Event::Incoming(deleted.clone())),
    ];
    for end in endings {
        let mut story = with_a_photo();
        end(&mut story);
        assert!(!is_shown_for(&mut story, "what colour is it?"));
    }
}

#[test]
fn one_that_the_provider_refused_is_not_shown_again() {
    let mut story = Story::new(&format!("{MODEL}model.vision = true")).with_ana();
    story.model = Box::new(|request| match request.prompt.task {
        Task::Message => Some(Ok("I see.".to_owned())),
        _ => Some(Err(ModelFailure::Objected("flagged".to_owned()))),
    });
    assert_eq!(attach(&mut story, "look!", MediaKind::Photo, "there"), "I see.");
    story.say(ANA, "how was your day?");
    assert_eq!(story.requests.len(), 3);
}
