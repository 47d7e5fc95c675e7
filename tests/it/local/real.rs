//! With real small models, which are downloaded. `.ci/run` runs these.

use std::{env, sync::Once};

use serde_json::json;

use super::configure;
use crate::{
    api::{Api, WEB},
    harness::{Bot, wait_for},
    scene::{ANA, Scene},
    stand_ins::{Discord, Platform, Telegram, Upload},
};

const CHAT: &str =
    "chat = 'HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac'\n";
const SEARCH: &str = "reranker = 'default'
embeddings = 'sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41'\n";
const VOICE: &str = "transcription = 'default'\n";

/// The lines of `[local]` for these models, which are then on disk.
fn fetched(models: &str) -> String {
    static PULL: Once = Once::new();
    let dir = concat!("dir = '", env!("CARGO_TARGET_TMPDIR"), "/models'\n");
    PULL.call_once(|| {
        let mut bot = Bot::new(&format!("[local]\n{dir}{CHAT}{SEARCH}{VOICE}"));
        let is_for_network = |name: &str| {
            ["HF_", "SSL_", "_PROXY"].iter().any(|it| name.to_uppercase().contains(it))
        };
        env::vars()
            .filter(|(name, _)| is_for_network(name))
            .for_each(|(name, value)| bot.set_env(&name, value));
        bot.output(&["models", "pull"]);
    });
    format!("{dir}{models}")
}

#[test]
#[ignore = "downloads models"]
fn a_real_model_answers_from_what_it_was_told_and_a_request_survives_its_reading() {
    let bot = Bot::new(&format!("[model]\nmax_reply_tokens = 60\n[local]\n{}", fetched(CHAT)));
    let lines =
        "What is the capital of France?\n/retry\n/retry\nremind me tomorrow at 4pm to call mum\n";
    let chat = bot.run_with_input(&["chat"], lines);
    assert!(chat.stdout.contains("Paris") && chat.stdout.contains("16:00: call mum"), "{chat:?}");
    assert!(!chat.stderr.contains("WARN"), "{chat:?}");
}

fn a_voice_note_sets_a_reminder<P: Platform>() {
    let mut scene = Scene::<P>::prepare();
    configure(&scene, &fetched(VOICE));
    scene.start_bot();
    scene.platform.upload(ANA, "", &[Upload::VoiceNote]);
    scene.bot.wait_for_log("Opus in Ogg");
    scene.platform.upload(ANA, "", &[Upload::Speech]);
    assert!(scene.ledger().wait_for_text(ANA, "call the doctor").text.contains("Reminder set"));
}

#[test]
#[ignore = "downloads models"]
fn a_real_voice_note_sets_a_reminder_on_either_platform() {
    a_voice_note_sets_a_reminder::<Discord>();
    a_voice_note_sets_a_reminder::<Telegram>();
}

#[test]
#[ignore = "downloads models"]
fn real_embeddings_find_by_meaning_and_the_reranker_finds_the_answer() {
    let mut bot = Bot::new(&format!("{WEB}[local]\n{}", fetched(SEARCH)));
    let api = Api::start(&mut bot);
    let kitten = "Our kitten was sick all night";
    let eiffel = "The Eiffel Tower is 330 metres high";
    for text in
        [kitten, "Taxes are due in April", "How tall you are, tall as the Eiffel Tower", eiffel]
    {
        api.post("episodes", json!({"group_id": "notes", "episode_body": text}));
    }
    let best = |query: &str| api.find("notes", query).into_iter().next();
    // Each search interrupts the embedding of episodes, so that needs a gap.
    let after_a_pause = || {
        std::thread::sleep(std::time::Duration::from_secs(1));
        best("unwell pet")
    };
    assert_eq!(wait_for("the embeddings", after_a_pause), kitten);
    assert_eq!(best("how tall is the Eiffel Tower").unwrap(), eiffel);
}
