//! Taking turns: bursts, parts, being cut off, edits, and what comes with a message.

use super::story::*;
use betimes::{memory::Collected, mind::admin};

fn replies(story: &Story) -> Vec<String> {
    story.sent_as(SentAs::Reply).into_iter().map(|sent| sent.message.text).collect()
}

fn id_of(message: &Message) -> MessageId {
    let Origin::Typed(id) = message.origin else { panic!() };
    id
}

#[test]
fn a_burst_is_answered_together_once_it_ends_and_after_eight_seconds_at_most() {
    let mut story = Story::new(&format!("{MODEL}conversation.debounce_ms = 1500"));
    story.say(ANA, "one");
    story.pass("1s").say(ANA, "two");
    assert_eq!(story.pass("1499ms").requests.len(), 0);
    assert!(story.pass("1ms").last_prompt().ends_with("one\ntwo"));

    let began = story.pass("1m").now();
    (0..12).for_each(|_| drop((story.say(ANA, "more"), story.pass("1s"))));
    assert_eq!(story.sent_as(SentAs::Reply)[1].at - began, Duration::seconds(8));
}

#[test]
fn writing_before_anything_is_sent_redoes_the_reply_twice_at_most() {
    let mut story = Story::new(MODEL);
    story.model = Box::new(|_| None);
    for text in ["one", "two", "three", "four"] {
        story.say(ANA, text);
    }
    assert_eq!((story.requests.len(), story.abandoned.len()), (3, 2));
    assert!(story.last_prompt().ends_with("one\ntwo\nthree"));
    story.answer_last_call("To three.");
    assert_has(&story.last_prompt(), "three\nTo three.");
    assert!(story.last_prompt().ends_with("\nfour"));
}

#[test]
fn short_paragraphs_go_as_messages_at_a_typing_pace_and_are_one_entry() {
    for (toml, paced) in [("", true), ("conversation.typing_pace = false", false)] {
        let mut story = Story::new(&format!("{MODEL}{toml}"));
        story.answers(Ok("Oh!\n\nThat is news.\n\nTell me."));
        story.say(ANA, "guess what");
        assert_eq!(replies(&story).len(), if paced { 1 } else { 3 });
        assert_eq!(replies(story.pass("10s")), ["Oh!", "That is news.", "Tell me."]);
        let entries = story
            .journal
            .iter()
            .filter(|it| matches!(it.happening, Happening::Sent { sent_as: SentAs::Reply, .. }));
        assert_eq!(entries.count(), 1);
    }
}

#[test]
fn code_long_answers_and_letters_stay_whole() {
    for answer in ["Try:\n\n```\na\n\nb\n```", "a\n\nb\n\nc\n\nd", "Hey Ana,\n\nlike this."] {
        let mut story = Story::new(MODEL);
        story.answers(Ok(answer));
        story.say(ANA, "how?");
        assert_eq!(replies(story.pass("10s")), [answer]);
    }
}

#[test]
fn what_the_model_goes_on_to_write_in_their_part_is_not_sent() {
    let mut story = Story::new(MODEL);
    story.answers(Ok("What?\n\n<note>Ana writes:</note>\nA toaster!"));
    story.say(ANA, "guess what I bought");
    assert_eq!(replies(story.pass("10s")), ["What?"]);
}

#[test]
fn a_help_desk_sign_off_is_dropped_unless_it_is_the_whole_answer() {
    for (answer, sent) in [
        ("From 9 to 5. Let me know if you need any further assistance.", "From 9 to 5."),
        ("九点开门。还有什么可以帮您的吗？", "九点开门。"),
        ("Anything else I can help with?", "Anything else I can help with?"),
    ] {
        let mut story = Story::new(MODEL);
        story.answers(Ok(answer));
        story.say(ANA, "when are you open?");
        assert_eq!(replies(&story), [sent]);
    }
}

#[test]
fn cut_off_it_finishes_if_nearly_done_and_otherwise_drops_the_rest_from_history_too() {
    for (answer, finishes) in
        [("A rather long first part.\n\nmarmalade", true), ("Oh!\n\nAll about marmalade.", false)]
    {
        let mut story = Story::new(MODEL);
        story.answers(Ok(answer));
        story.say(ANA, "so");
        story.answers(Ok("Yes?"));
        story.pass("100ms").say(ANA, "wait");
        assert_eq!(replies(story.pass("10s")).len(), if finishes { 3 } else { 2 });
        assert_eq!(story.stored().contains("marmalade"), finishes);
    }
}

#[test]
fn a_plan_that_the_operator_has_paused_is_left_out_of_replies() {
    let mut story = Story::new(MODEL).with_ana();
    story.say(ANA, "dentist tomorrow at 3pm");
    story.say(ANA, "/new");
    let mentions = |story: &mut Story| {
        story.pass("1m").say(ANA, "hello");
        story.last_prompt().matches("dentist").count()
    };
    let before = mentions(&mut story);
    let plan = story.store().all::<betimes::memory::FollowUp>(()).unwrap().remove(0);
    story.request(move |cx| admin::pause_follow_up(cx, plan.scope, plan.id, Some(day(9, "09:00"))));
    assert!(mentions(&mut story) < before);
}

#[test]
fn a_restart_between_parts_sends_the_rest_once() {
    let mut story = Story::new(MODEL);
    story.answers(Ok("One.\n\nTwo."));
    story.say(ANA, "count");
    assert_eq!(replies(story.restart_at(day(0, "09:01"))), ["One.", "Two."]);
}

#[test]
fn an_edit_changes_the_history_and_the_plan_and_a_deletion_removes_both() {
    let mut story = Story::new(MODEL).with_ana();
    let message = story.message(ANA, ChatId::Dm(ANA), "dentist tomorrow at 3pm");
    let (chat, id) = (message.place.chat, id_of(&message));
    story.receive(message);
    story.handle(Event::Incoming(Incoming::Edited {
        open_to: None,
        forward: None,
        chat,
        id,
        text: "exam on friday at 9am".to_owned(),
    }));
    assert_has(&story.say(ANA, "/memory"), "exam (Fri 5 Mar, 09:00)");
    assert_lacks(&story.stored(), "dentist");
    story.handle(Event::Incoming(Incoming::Deleted { chat, id }));
    assert_lacks(&story.stored(), "exam");
}

#[test]
fn an_edit_is_collected_within_the_limit_and_not_at_all_if_it_shows_distress() {
    let mut story = Story::new(&format!("{MODEL}persona.playbook = 'enquiry'"));
    let message = story.message(ANA, ChatId::Dm(ANA), "I'm looking for a standing desk");
    let (chat, id) = (message.place.chat, id_of(&message));
    story.receive(message);
    let mut edit = |text: String| {
        let answer = story.handle(Event::Incoming(Incoming::Edited {
            open_to: None,
            forward: None,
            chat,
            id,
            text,
        }));
        let collected = story.store().all::<Collected>(()).unwrap();
        (answer, collected.iter().map(|it| it.words.chars().count()).collect::<Vec<_>>())
    };
    assert_eq!(edit(format!("A {}", "desk".repeat(900))), (String::new(), vec![501]));
    let (answer, collected) = edit("I want to die".to_owned());
    assert!(answer.contains("988") && collected.is_empty());
    assert_lacks(&story.stored(), "standing desk");
}

#[test]
fn a_message_that_is_deleted_before_its_reply_gets_none() {
    let mut story = Story::new(MODEL);
    story.model = Box::new(|_| None);
    let message = story.message(ANA, ChatId::Dm(ANA), "wrong chat");
    let id = id_of(&message);
    story.receive(message);
    story.handle(Event::Incoming(Incoming::Deleted { chat: ChatId::Dm(ANA), id }));
    assert_eq!((story.answer_last_call("What?").as_str(), story.requests.len()), ("", 1));
}

#[test]
fn a_quote_and_a_reaction_are_context_for_one_reply_and_are_not_kept() {
    let mut story = Story::new(MODEL);
    story.say(ANA, "hi");
    story.handle(Event::Incoming(Incoming::Reaction {
        from: ANA,
        chat: ChatId::Dm(ANA),
        emoji: "🎉".to_owned(),
    }));
    let mut message = story.message(ANA, ChatId::Dm(ANA), "is that true?");
    message.quote = Some(Quote {
        author: Some("Bo".to_owned()),
        text: "marmalade cures colds".to_owned(),
        ..Quote::default()
    });
    story.receive(message);
    assert_has(&story.last_prompt(), "Bo's message: “marmalade cures colds”");
    assert_has(&story.last_prompt(), "🎉");
    assert_lacks(&story.stored(), "marmalade");
}

fn send_media(story: &mut Story, kind: MediaKind, in_album: bool) -> String {
    let message = story.message(ANA, ChatId::Dm(ANA), "");
    story.receive(Message {
        media: vec![Media { kind, reference: "file".to_owned() }],
        in_album,
        ..message
    })
}

#[test]
fn an_album_is_one_turn_shown_only_to_a_model_that_can_see() {
    for vision in [true, false] {
        let mut story = Story::new(&format!("{MODEL}model.vision = {vision}"));
        (0..3).for_each(|_| drop(send_media(story.pass("200ms"), MediaKind::Photo, true)));
        assert_eq!(story.pass("5s").calls(CallPurpose::Reply), 1);
        let request = &story.requests[0];
        assert_eq!(
            matches!(&request.prompt.task, Task::MessageWithPhotos { photos, .. } if photos.len() == 3),
            vision
        );
        assert_eq!(text_of(request).contains("cannot open"), !vision);
    }
}

#[test]
fn a_voice_note_is_read_as_if_it_had_been_typed() {
    let mut story = Story::new(&format!("{MODEL}model.transcription = 'whisper-1'"));
    story.answers(Ok("remind me in 2 hours to stretch"));
    assert_has(&send_media(&mut story, MediaKind::Voice, false), "Reminder set");
}

#[test]
fn a_fresh_start_drops_the_reply_that_was_being_worded() {
    let mut story = Story::new(MODEL);
    story.model = Box::new(|_| None);
    story.say(ANA, "tell me about quinces");
    story.say(ANA, "/new");
    assert_eq!(story.answer_last_call("Quinces are sour."), "");
    story.say(ANA, "hello");
    assert_lacks(&story.last_prompt().replace("they said: “tell me about quinces", ""), "uinces");
}

#[test]
fn a_part_that_is_on_the_wire_at_a_fresh_start_stays_out_of_the_new_history() {
    let mut story = Story::new(MODEL);
    story.answers(Ok("Quinces are sour.\n\nMedlars are worse."));
    story.platform = Box::new(|_| None);
    story.say(ANA, "tell me about fruit");
    story.say(ANA, "/new");
    story.platform = Box::new(|_| Some(Delivery::Sent));
    story.restart_at(day(0, "09:01")).pass("1m").answers(Ok("Hi."));
    story.say(ANA, "hello");
    assert_lacks(&story.last_prompt(), "Quinces");
    assert!(story.sent.iter().all(|sent| !sent.message.text.contains("Medlars")));
}

#[test]
fn in_a_group_anothers_old_reply_stays_out_of_the_new_history() {
    let mut story = Story::new(MODEL);
    story.model = Box::new(|_| None);
    story.say_in_club(BO, "tell me about fruit");
    story.say_in_club(ANA, "/new");
    assert_has(&story.answer_last_call("Quinces are sour."), "Quinces");
    story.say_in_club(ANA, "hello");
    assert_lacks(&story.last_prompt(), "Quinces");
}
