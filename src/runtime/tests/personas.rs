//! Personas under the real actor.

use super::*;
use crate::{config::Config, runtime::persona::Persona, store::Store};

/// The model's address is never contacted.
const SETTINGS: &str = "model.base_url = 'http://127.0.0.1:1/v1'
access.people = '*'
conversation = { debounce_ms = 0, typing_pace = false }
life.reply_delay = 'none'";

async fn start() -> (Persona, Arc<FakePlatform>) {
    let config = Arc::new(Config::new(toml::from_str(SETTINGS).unwrap()).unwrap());
    let (platform, adapters) = FakePlatform::with_limits(100, 100);
    (Persona::start(config, Store::in_memory(), echo(), adapters).await.unwrap(), platform)
}

/// Waits until something with these words has gone out.
async fn say((persona, platform): &(Persona, Arc<FakePlatform>), text: &str, answer: &str) {
    persona.handle.stream.put(message(1, ChatId::Dm(account(1)), text)).await.unwrap();
    until(|| platform.sent.lock().unwrap().iter().any(|sent| sent.contains(answer))).await;
}

#[tokio::test]
async fn two_run_side_by_side_each_with_its_own_store_and_stop_apart() {
    let (mira, vlad) = (start().await, start().await);
    tokio::join!(say(&mira, "quince", "quince"), say(&vlad, "garlic", "garlic"));
    for ((persona, _), own, other) in [(&mira, "quince", "garlic"), (&vlad, "garlic", "quince")] {
        let stored = persona.handle.stream.with_store(|store| {
            let mut stored = Vec::new();
            store.export(&mut stored)?;
            Ok(String::from_utf8(stored).unwrap())
        });
        let stored = stored.await.unwrap();
        assert!(stored.contains(own) && !stored.contains(other));
    }
    mira.0.run_until(async {}).await.unwrap();
    say(&vlad, "coffin", "coffin").await;
    vlad.0.run_until(async {}).await.unwrap();
}

#[tokio::test]
async fn a_panic_in_a_send_or_a_model_call_leaves_the_chat_working() {
    let bot = start().await;
    // A fixed line takes the reply's place.
    say(&bot, "crash", "").await;
    say(&bot, "boom", "boom").await;
    say(&bot, "quince", "quince").await;
    assert_eq!(bot.1.sent().matches("boom").count(), 1, "it is not tried again");
    bot.0.run_until(async {}).await.unwrap();
}
