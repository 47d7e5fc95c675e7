//! Which replies are spoken, and what that costs.

use super::story::*;

const SPEECH: &str = "model.transcription = 'ears'\nmodel.speech = 'mouth'\n";

fn story(more: &str) -> Story {
    Story::new(&format!("{MODEL}{SPEECH}{more}")).with_ana()
}

impl Story {
    fn voice_note(&mut self, from: AccountId, words: &str, reply: &str) -> Message {
        let (words, reply) = (words.to_owned(), reply.to_owned());
        self.model = Box::new(move |request| {
            let is_heard = matches!(request.prompt.task, Task::Transcription(_));
            Some(Ok(if is_heard { words.clone() } else { reply.clone() }))
        });
        let media = vec![Media { kind: MediaKind::Voice, reference: "there".to_owned() }];
        Message { media, ..self.message(from, ChatId::Dm(from), "") }
    }

    /// The forms of all that answers it.
    fn forms_after(&mut self, message: Message) -> Vec<Form> {
        let before = self.sent.len();
        self.receive(message);
        self.pass("10s");
        self.sent[before..].iter().map(|it| it.message.form.clone()).collect()
    }

    fn speak(&mut self, words: &str, reply: &str) -> Vec<Form> {
        let note = self.voice_note(ANA, words, reply);
        self.forms_after(note)
    }

    fn type_in(&mut self, text: &str) -> Vec<Form> {
        let message = self.message(ANA, ChatId::Dm(ANA), text);
        self.forms_after(message)
    }

    /// Ana speaks, and the runtime has this to say of the reply before it delivers it.
    fn speak_with(&mut self, outcome: Voicing) {
        self.platform = Box::new(|_| None);
        assert_eq!(self.speak("how was your day", "Quiet."), [Form::Voice]);
        let send = self.sent.last().unwrap().id;
        self.platform = Box::new(|_| Some(Delivery::Sent));
        self.handle(Event::Voiced { send, outcome });
        self.handle(Event::Delivered { send, outcome: Delivery::Sent });
    }
}

#[test]
fn voice_answers_voice_in_one_message_and_the_history_keeps_the_words() {
    let mut story = story("");
    assert_eq!(story.speak("I saw an otter", "An otter!\n\nWhere was it?"), [Form::Voice]);
    assert_eq!(story.type_in("by the weir"), [Form::Text, Form::Text]);
    assert_has(&story.last_prompt(), "An otter!\n\nWhere was it?");
    assert_eq!(story.calls(CallPurpose::Speech), 1);
}

#[test]
fn a_forwarded_voice_note_is_answered_in_text() {
    let mut story = story("");
    let note = story.voice_note(ANA, "see you there", "Who was that?");
    let forward = Some(Forward { author: None, text: String::new() });
    assert_eq!(story.forms_after(Message { forward, ..note }), [Form::Text]);
}

#[test]
fn each_person_chooses_for_themselves() {
    let mut story = story("");
    assert_has(&story.say(ANA, "/voice loud"), "it is auto");
    assert_eq!(story.sent.last().unwrap().message.buttons.len(), 3);
    story.say(ANA, "/voice ON");
    story.restart_at(story.now());
    assert_eq!(story.type_in("how was your day"), [Form::Voice]);
    story.say(BO, "how was your day");
    assert_eq!(story.sent.last().unwrap().message.form, Form::Text);
    story.say(ANA, "/voice off");
    assert_eq!(story.speak("and the evening", "Quiet."), [Form::Text]);
    story.say(ANA, "/voice auto");
    assert_eq!(story.speak("and the night", "Dark."), [Form::Voice]);
}

#[test]
fn the_choice_holds_with_every_character() {
    let mut story = story("personas.vlad = {}");
    story.say(ANA, "/voice on");
    story.say(ANA, "/persona vlad");
    story.say(ANA, "how was your night");
    let Sent { by, message, .. } = story.sent.last().unwrap();
    assert_eq!((&**by, &message.form), ("Vlad", &Form::Voice));
}

#[test]
fn with_no_speech_model_it_says_so() {
    let mut story = Story::new(&format!("{MODEL}model.transcription = 'ears'")).with_ana();
    assert_has(&story.say(ANA, "/help"), "/voice");
    assert_has(&story.say(ANA, "/voice on"), "no voice here");
    assert_eq!(story.speak("how was your day", "Quiet."), [Form::Text]);
}

#[test]
fn what_must_be_seen_comes_as_text() {
    let mut story = story("");
    let long = "That is a long story. ".repeat(70);
    let seen =
        ["Run `ls`.", "See https://example.org", "Try example.org", "Send /help.", "👍", &long];
    for reply in seen {
        assert_eq!(story.speak("what now", reply), [Form::Text], "{reply}");
    }
    assert_eq!(story.calls(CallPurpose::Speech), 0);
    for reply in ["Tea and/or cake, e.g. at 3.30 p.m.", "Well...maybe", "好的，明天见。"] {
        assert_eq!(story.speak("what now", reply), [Form::Voice], "{reply}");
    }
}

#[test]
fn a_receipt_is_text_first_and_only_one_thing_is_spoken() {
    let mut story = story("");
    assert_eq!(story.speak("remind me in 2 hours to stretch", ""), [Form::Text, Form::Echo]);
    let both =
        story.speak("I had a lovely walk by the river today. Remind me in 3 hours to eat", "Nice.");
    assert_eq!(both, [Form::Text, Form::Voice]);
    story.say(ANA, "/voice on");
    story.pass("4h");
    assert!(story.sent_as(SentAs::Reminder).iter().map(|it| &it.message.form).eq([&Form::Text; 2]));
}

#[test]
fn in_distress_nothing_waits_for_speech() {
    let mut story = story("");
    assert_eq!(story.speak("i want to die", ""), [Form::Text, Form::Echo]);
    assert_has(&story.sent[story.sent.len() - 2].message.text, "findahelpline.com");
    assert_eq!(story.speak("it has been a hard week", "I'm here."), [Form::Text, Form::Echo]);
}

#[test]
fn a_fresh_start_withdraws_a_reply_that_is_being_spoken() {
    let mut story = story("");
    story.platform = Box::new(|sent| sent.message.form.is_text().then_some(Delivery::Sent));
    story.speak("how was your day", "Quiet.");
    story.say(ANA, "/new");
    assert_eq!(story.withdrawn.len(), 1);
}

#[test]
fn speech_counts_against_the_caps_but_leaves_the_last_fifth_to_replies() {
    let mut story = story("model.daily_calls_per_person = 10");
    story.say(ANA, "/voice on");
    let forms =
        Vec::from_iter((0..6).flat_map(|it| story.type_in(&format!("tell me of day {it}"))));
    assert_eq!(forms, [vec![Form::Voice; 4], vec![Form::Text; 2]].concat());
    assert_lacks(&story.say(ANA, "and one more"), "I see.");
}

#[test]
fn a_server_that_keeps_failing_costs_nothing_and_is_left_alone_for_a_while() {
    let mut story = story("access.owners = ['telegram:1']");
    (0..3).for_each(|_| story.speak_with(Voicing::Failed { was_free: true }));
    assert_has(&story.say(ANA, "/usage"), "6 of 2000");
    assert_eq!(story.speak("and the evening", "Long."), [Form::Text]);
    story.pass("2m");
    assert_eq!(story.speak("and the night", "Dark."), [Form::Voice]);
}

#[test]
fn a_chat_that_refuses_voice_gets_text_until_they_ask_again() {
    let mut story = story("");
    story.speak_with(Voicing::Refused);
    assert_eq!(story.speak("and the evening", "Long."), [Form::Text]);
    story.say(ANA, "/voice auto");
    assert_eq!(story.speak("and the night", "Dark."), [Form::Voice]);
}

#[test]
fn the_terminal_stays_text() {
    let (mut story, local) = (story(""), AccountId::new(Platform::Local, 1));
    story.say(local, "/voice on");
    assert_has(&story.say(local, "how was your day"), "I see.");
    assert_eq!(story.calls(CallPurpose::Speech), 0);
}
