//! Photos, albums and voice notes, from the platform's file server to the model.

mod stickers;
mod voice;

use serde_json::Value;

use crate::{
    scene::{ANA, CROWD, Scene, on_both_platforms},
    stand_ins::{Answer, Platform, Upload},
};

on_both_platforms!(
    a_model_that_can_see_is_shown_the_photo_again_for_a_follow_up,
    otherwise_a_file_is_only_mentioned,
    an_album_is_one_turn,
    a_photo_that_cannot_be_fetched_is_said_to_be_unopened,
    a_voice_note_is_transcribed_and_answered,
    a_voice_note_that_stays_unheard_is_still_answered,
);

const VISION: &str = "vision = true";
const TRANSCRIPTION: &str = "transcription = \"whisper-1\"";
const UNOPENED: &str = "cannot open";

fn photos_in(turn: &Value) -> usize {
    turn.to_string().matches(Upload::PHOTO_AS_DATA_URL).count()
}

/// Sends the files, waits for the answer, and returns the last turn of its prompt.
fn last_turn<P: Platform>(scene: &Scene<P>, from: i64, caption: &str, files: &[Upload]) -> Value {
    scene.platform.upload(from, caption, files);
    scene.ledger().wait_for_text(from, "You said");
    scene.model.requests().pop().unwrap()["messages"].as_array_mut().unwrap().pop().unwrap()
}

fn a_model_that_can_see_is_shown_the_photo_again_for_a_follow_up<P: Platform>() {
    let scene = Scene::<P>::start_with(VISION);
    let turn = last_turn(&scene, ANA, "my cat", &[Upload::Photo]);
    assert_eq!(turn["content"][1]["image_url"]["url"], Upload::PHOTO_AS_DATA_URL);
    assert!(turn.to_string().contains("my cat") && !turn.to_string().contains(UNOPENED), "{turn}");
    assert!(scene.prompt_for(ANA, "what breed is she?").contains(Upload::PHOTO_AS_DATA_URL));
}

fn otherwise_a_file_is_only_mentioned<P: Platform>() {
    let scene = Scene::<P>::start();
    for (person, file) in CROWD.zip([Upload::Photo, Upload::VoiceNote]) {
        let turn = last_turn(&scene, person, "", &[file]);
        assert!(turn["content"].as_str().unwrap().contains(UNOPENED), "{turn}");
    }
    assert_eq!((scene.ledger().entries().downloads, scene.model.recordings().len()), (0, 0));
}

fn an_album_is_one_turn<P: Platform>() {
    let scene = Scene::<P>::start_with(VISION);
    let turn = last_turn(&scene, ANA, "our trip", &[Upload::Photo; 3]);
    assert!(photos_in(&turn) == 3 && turn.to_string().contains("our trip"), "{turn}");
    scene.settle(ANA);
    assert_eq!(scene.model.requests().len(), 2);
}

fn a_photo_that_cannot_be_fetched_is_said_to_be_unopened<P: Platform>() {
    let scene = Scene::<P>::start_with(VISION);
    let faults =
        [(Upload::LostPhoto, "404"), (Upload::EndlessPhoto, "20 MiB"), (Upload::MovedPhoto, "307")];
    for (person, (file, cause)) in CROWD.zip(faults) {
        let turn = last_turn(&scene, person, "look", &[file, Upload::Photo]);
        assert!(photos_in(&turn) == 1 && turn.to_string().contains(UNOPENED), "{turn}");
        scene.bot.wait_for_log(cause);
    }
    assert!(!scene.bot.log().contains("sesame"));
}

fn a_voice_note_is_transcribed_and_answered<P: Platform>() {
    let scene = Scene::<P>::start_with(TRANSCRIPTION);
    scene.model.on_sound([Answer::transcript("I got the job")]);
    let turn = last_turn(&scene, ANA, "", &[Upload::VoiceNote]).to_string();
    assert!(turn.contains("I got the job") && !turn.contains(UNOPENED), "{turn}");

    let [heard] = &scene.model.recordings()[..] else { panic!("not one transcription") };
    assert_eq!(
        [&heard.model, &heard.file_name, &heard.sound],
        ["whisper-1", "voice.ogg", Upload::SOUND]
    );
    assert_eq!(scene.model.requests().len(), 1);
    assert!(!scene.bot.log().contains("the job"));
}

fn a_voice_note_that_stays_unheard_is_still_answered<P: Platform>() {
    let scene = Scene::<P>::start_with(TRANSCRIPTION);
    scene.model.on_sound([Answer::error(400, "Invalid file format."), Answer::transcript(" ")]);
    for (person, file) in CROWD.zip([Upload::LostVoiceNote, Upload::VoiceNote, Upload::VoiceNote]) {
        let turn = last_turn(&scene, person, "", &[file]).to_string();
        assert!(turn.contains(UNOPENED), "{turn}");
    }
    assert_eq!(scene.model.recordings().len(), 2);
    assert!(scene.bot.log().contains("Invalid file format") && !scene.bot.log().contains("sesame"));
}
