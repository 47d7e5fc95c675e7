//! The operator's stickers on the wire, and how an owner finds their ids.

use serde_json::json;

use crate::{
    harness::wait_for,
    scene::{ANA, CROWD, Scene, on_both_platforms},
    stand_ins::{Discord, Platform, Sent, Telegram},
};

on_both_platforms!(a_sticker_follows_the_reply_that_it_fits, a_refused_sticker_costs_no_text);

const ID: &str = "749054660769218631";

fn start<P: Platform>() -> Scene<P> {
    Scene::start_with(&format!("[[persona.stickers]]\nwords = [\"otters\"]\n{} = {ID:?}", P::NAME))
}

/// Each reply has one chance in three.
fn talk_until<P: Platform, T>(scene: &Scene<P>, found: impl Fn() -> Option<T>) -> T {
    let mut turns = CROWD.cycle().enumerate();
    wait_for("a sticker", || {
        let (turn, person) = turns.next()?;
        scene.talk(person, &format!("I saw {turn} otters"));
        found()
    })
}

fn a_sticker_follows_the_reply_that_it_fits<P: Platform>() {
    let scene = start::<P>();
    let first = || scene.ledger().entries().sent.iter().find(|it| it.sticker.is_some()).cloned();
    let Sent { chat, sticker, .. } = talk_until(&scene, first);
    assert_eq!(sticker.unwrap(), ID);
    assert!(scene.ledger().sent_to(chat)[0].text.contains("otters"));
}

fn a_refused_sticker_costs_no_text<P: Platform>() {
    let mut scene = start::<P>();
    scene.ledger().entries().forbids_stickers = true;
    talk_until(&scene, || scene.bot.log().contains(&format!("the sticker {ID} to")).then_some(()));
    scene.bot.terminate();
    assert!(!scene.bot.export().contains("\"unreachable\":true"));
}

fn an_owner_is_told_the_id<P: Platform>(send_sticker: impl Fn(&P)) {
    let mut scene = Scene::<P>::prepare();
    scene.bot.set_env("BETIMES_ACCESS__OWNERS", format!("[{:?}]", P::entry(ANA)));
    scene.start_bot();
    send_sticker(&scene.platform);
    scene.ledger().wait_for_text(ANA, "You said");
    scene.platform.command(ANA, ANA, "sticker", "");
    scene.ledger().wait_for_text(ANA, &format!("{} = \"{ID}\"", P::NAME));
}

#[test]
fn an_owner_is_told_the_id_on_either_platform() {
    an_owner_is_told_the_id(|it: &Telegram| {
        it.post(ANA, ANA, json!({"sticker": {"file_id": ID, "emoji": "🦦"}}))
    });
    an_owner_is_told_the_id(|it: &Discord| {
        it.post(ANA, ANA, json!({"sticker_items": [{"id": ID, "name": "otter", "format_type": 1}]}))
    });
}
