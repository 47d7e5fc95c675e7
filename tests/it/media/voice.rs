//! Voice messages, from the speech server to the platform, and the text that stands in for them.

use rustix::process::Signal;
use serde_json::json;

use crate::{
    harness::wait_until,
    scene::{ANA, BO, CROWD, Scene, on_both_platforms},
    stand_ins::{
        Answer, Discord, Fault, Habit, Platform, Played, Sent, Speech, Telegram, Trouble, Upload,
    },
};

on_both_platforms!(
    a_voice_note_is_answered_by_a_voice_message,
    a_server_that_streams_or_lacks_opus_is_still_heard,
    when_speech_fails_the_reply_comes_as_text,
    a_chat_that_takes_no_voice_gets_text_and_stays_reachable,
    slow_speech_holds_up_nobody_else_in_a_group,
    a_cry_for_help_overtakes_a_reply_that_is_being_spoken,
    a_reply_that_was_being_spoken_survives_a_restart,
    an_unconfirmed_voice_message_is_repeated_no_more_than_text_is,
    a_rate_limit_only_delays_a_voice_message,
    a_receipt_comes_as_text_and_is_then_read_out,
);

const BRIEF_PATIENCE: &str = "timeout_ms = 8000\n";

fn start<P: Platform>(habit: Habit, more: &str) -> (Scene<P>, Speech) {
    let speech = Speech::start(habit);
    let config = format!("transcription = \"ears\"\n{}{more}", speech.config());
    (Scene::start_with(&config), speech)
}

impl<P: Platform> Scene<P> {
    fn speak(&self, from: i64, words: &str) {
        self.model.on_sound([Answer::transcript(words)]);
        self.platform.upload(from, "", &[Upload::VoiceNote]);
    }

    fn turn_voice_on(&self, person: i64) {
        self.platform.dm(person, "/voice on");
        self.ledger().wait_for_text(person, "answer with voice messages");
    }

    #[track_caller]
    fn wait_for_voice(&self, chat: i64) -> Sent {
        self.ledger().wait_for(chat, "a voice message", |it| it.voice.is_some())
    }

    fn voices_in(&self, chat: i64) -> Vec<Played> {
        self.ledger().sent_to(chat).iter().filter_map(|it| it.voice).collect()
    }
}

fn hang_next(speech: &Speech, cause: impl FnOnce()) {
    speech.troubles().plan(Speech::ROUTE, [Trouble::Hang]);
    cause();
    wait_until("the call for speech", || speech.troubles().are_over());
}

fn a_voice_note_is_answered_by_a_voice_message<P: Platform>() {
    let (scene, speech) = start::<P>(Habit::Obeys, "voice = \"nova\"\napi_key = \"sesame\"\n");
    scene.model.on("the job", [Answer::text("**Well done!** 🎉\n\nWhen do you start?")]);
    scene.speak(ANA, "I got the job");
    let Played { seconds, loudest } = scene.wait_for_voice(ANA).voice.unwrap();
    assert!((1.0..1.1).contains(&seconds) && loudest.unwrap() > 0.2, "{seconds} {loudest:?}");
    scene.ledger().wait_for_text(ANA, "an AI, not a person");

    assert!(scene.prompt_for(ANA, "on Monday").contains("When do you start?"));
    let [order] = &speech.orders()[..] else { panic!("not one call for speech") };
    assert_eq!([&order.model, &order.voice, &order.format], ["tts", "nova", "opus"]);
    assert_eq!((&*order.input, &order.authorization), ("Well done!\nWhen do you start?", &None));
    assert_eq!((scene.voices_in(ANA).len(), scene.ledger().times_sent("Well done")), (1, 0));
}

fn a_server_that_streams_or_lacks_opus_is_still_heard<P: Platform>() {
    for (habit, seconds, formats) in [
        (Habit::Chains, 3.06, &["opus", "opus"][..]),
        (Habit::Refuses, 1.2, &["opus", "mp3", "mp3"]),
        (Habit::SendsWav, 1.2, &["opus", "mp3", "mp3"]),
    ] {
        let (scene, speech) = start::<P>(habit, "");
        for person in [ANA, BO] {
            scene.speak(person, "good evening");
            let played = scene.wait_for_voice(person).voice.unwrap();
            assert!((played.seconds - seconds).abs() < 0.01, "{habit:?}: {played:?}");
        }
        assert_eq!(Vec::from_iter(speech.orders().into_iter().map(|it| it.format)), formats);
    }
}

fn when_speech_fails_the_reply_comes_as_text<P: Platform>() {
    let (scene, speech) = start::<P>(Habit::Obeys, BRIEF_PATIENCE);
    let mut people = CROWD;
    for trouble in Trouble::ALL {
        // A success between two failures keeps the server from being rested.
        let (heard, unheard) = (people.next().unwrap(), people.next().unwrap());
        scene.speak(heard, "good evening");
        scene.wait_for_voice(heard);
        speech.troubles().plan(Speech::ROUTE, [trouble]);
        scene.speak(unheard, "good evening");
        scene.ledger().wait_for_text(unheard, "You said good evening");
        assert!(scene.voices_in(unheard).is_empty(), "{trouble:?}");
    }
    let log = scene.bot.log();
    assert!(log.contains("speech: no answer within 8 s") && log.contains("no known kind of sound"));
}

fn a_chat_that_takes_no_voice_gets_text_and_stays_reachable<P: Platform>() {
    let (mut scene, speech) = start::<P>(Habit::Obeys, "");
    scene.ledger().entries().forbids_voice = true;
    for words in ["good evening", "are you there"] {
        scene.speak(ANA, words);
        scene.ledger().wait_for_text(ANA, words);
    }
    assert_eq!(speech.orders().len(), 1);
    scene.turn_voice_on(BO);
    scene.platform.mention(BO, "hello all");
    scene.ledger().wait_for_text(P::GROUP, "You said");
    scene.bot.wait_for_log("a voice message to");
    scene.bot.terminate();
    assert!(!scene.bot.export().contains("\"unreachable\":true"));
}

fn slow_speech_holds_up_nobody_else_in_a_group<P: Platform>() {
    let (scene, speech) = start::<P>(Habit::Obeys, "concurrency = 1\n");
    [ANA, BO].into_iter().for_each(|person| scene.turn_voice_on(person));
    hang_next(&speech, || scene.platform.mention(ANA, "tell me of otters"));
    scene.platform.mention(BO, "tell me of voles");
    assert!(scene.wait_for_voice(P::GROUP).reply_to.is_some());
    assert_eq!(scene.ledger().times_sent("otters"), 0);
}

fn a_cry_for_help_overtakes_a_reply_that_is_being_spoken<P: Platform>() {
    let (scene, speech) = start::<P>(Habit::Obeys, "");
    hang_next(&speech, || scene.speak(ANA, "tell me of otters"));
    scene.platform.dm(ANA, "i want to die");
    scene.ledger().wait_for_text(ANA, "findahelpline");
    scene.settle(ANA);
    assert_eq!((scene.ledger().times_sent("otters"), scene.voices_in(ANA).len()), (0, 0));
}

fn a_reply_that_was_being_spoken_survives_a_restart<P: Platform>() {
    let (mut scene, speech) = start::<P>(Habit::Obeys, "");
    for (person, signal) in [(ANA, Signal::KILL), (BO, Signal::TERM)] {
        hang_next(&speech, || scene.speak(person, &format!("I am number {person}")));
        scene.bot.signal(signal);
        scene.bot.wait_for_exit();
        scene.start_bot();
        scene.ledger().wait_for_text(person, "an AI, not a person");
        scene.settle(person);
        assert_eq!(scene.ledger().times_sent(&format!("number {person}")), 1);
    }
    assert!(speech.orders().is_empty());
}

fn an_unconfirmed_voice_message_is_repeated_no_more_than_text_is<P: Platform>() {
    let (scene, _speech) = start::<P>(Habit::Obeys, "");
    scene.ledger().plan("", Fault::FailsAfterAccepting);
    scene.speak(ANA, "good evening");
    scene.ledger().wait_for_text(ANA, "an AI, not a person");
    let copies = (scene.voices_in(ANA).len(), scene.ledger().times_sent("good evening"));
    assert_eq!(copies, (1, P::COPIES_AFTER_A_REPEAT - 1));
}

fn a_rate_limit_only_delays_a_voice_message<P: Platform>() {
    let (scene, speech) = start::<P>(Habit::Obeys, "");
    scene.ledger().plan("", Fault::RateLimited);
    scene.speak(ANA, "good evening");
    scene.wait_for_voice(ANA);
    assert_eq!(speech.orders().len(), 1);
}

fn a_receipt_comes_as_text_and_is_then_read_out<P: Platform>() {
    let (scene, speech) = start::<P>(Habit::Obeys, "");
    scene.speak(ANA, Upload::SPOKEN);
    scene.wait_for_voice(ANA);
    let receipt = &scene.ledger().sent_to(ANA)[0];
    assert!(receipt.text.contains("call the doctor") && !receipt.buttons.is_empty(), "{receipt:?}");
    assert!(speech.orders()[0].input.contains("call the doctor"));
}

#[test]
fn a_complaint_is_logged_without_the_reply_or_the_key() {
    let (scene, speech) = start::<Telegram>(Habit::Complains, "speech_key = \"sesame\"\n");
    scene.speak(ANA, "quince");
    scene.ledger().wait_for_text(ANA, "You said quince");
    assert_eq!(speech.orders()[0].authorization.as_deref(), Some("Bearer sesame"));
    let log = scene.bot.log();
    assert!(log.contains("No such voice") && !log.contains("quince") && !log.contains("sesame"));
}

#[test]
fn a_reload_gives_it_a_voice() {
    let (scene, speech) = (Scene::<Telegram>::start(), Speech::start(Habit::Obeys));
    scene.configure(Telegram::GROUP, &speech.config());
    scene.bot.signal(Signal::HUP);
    scene.bot.wait_for_log("reloaded");
    scene.turn_voice_on(ANA);
    scene.platform.dm(ANA, "good evening");
    scene.wait_for_voice(ANA);
}

#[test]
fn check_tries_the_speech_server() {
    let scene = Scene::<Telegram>::prepare();
    let (sound, unsound) = (Speech::start(Habit::Obeys), Speech::start(Habit::Complains));
    scene.configure(Telegram::GROUP, &sound.config());
    assert!(scene.bot.output(&["check"]).contains("Speech: it made 1.0s of Opus"));
    scene.configure(Telegram::GROUP, &unsound.config());
    scene.bot.refuses(&["check"], &["No such voice", "model.voice"]);
}

#[test]
fn its_own_voice_message_is_not_transcribed_when_someone_replies_to_it() {
    fn check<P: Platform>(reply: impl Fn(&P)) {
        let (scene, _speech) = start::<P>(Habit::Obeys, "");
        reply(&scene.platform);
        scene.ledger().wait_for_text(ANA, "You said");
        let prompt = scene.model.requests_about("how so")[0].to_string();
        assert!(scene.model.recordings().is_empty() && !prompt.contains("cannot open"), "{prompt}");
    }
    check(|it: &Telegram| {
        let me = json!({"id": 9, "is_bot": true, "first_name": "Wren"});
        let earlier = json!({"from": me, "voice": {"file_id": "VoiceNote", "duration": 1}});
        it.post(ANA, ANA, json!({"text": "how so", "reply_to_message": earlier}));
    });
    check(|it: &Discord| {
        let me = json!({"id": "9", "username": "Wren", "bot": true});
        let sound = it.attachment("VoiceNote", "audio/ogg");
        it.reply_to(ANA, json!({"author": me, "attachments": [sound]}), "how so");
    });
}
