//! What only Discord has: the gateway's sessions, roles, threads and interactions.

mod downtime;
mod limits;
mod network;
mod reading;
mod relay;
mod server;

use serde_json::json;

use crate::{
    harness::wait_until,
    scene::{ANA, BO, STRANGER, Scene},
    stand_ins::{Discord, Gateway, Platform, Sent},
};

/// A chat that it knows and one that it does not both write while the connection is broken.
fn nothing_is_lost_or_doubled(mut scene: Scene<Discord>, break_it: fn(&mut Gateway)) {
    scene.start_bot();
    scene.talk(ANA, "before");
    break_it(&mut scene.platform.world().gateway);
    scene.platform.dm(ANA, "meanwhile");
    scene.talk(BO, "first words");
    scene.ledger().wait_for_text(ANA, "meanwhile");
    scene.settle(ANA);
    for words in ["before", "meanwhile", "first words"] {
        assert_eq!(scene.ledger().times_sent(words), 1, "{words}");
    }
    let gateway = &scene.platform.world().gateway;
    assert!(gateway.sessions_begun == 1 && gateway.resumes > 0);
}

#[test]
fn a_dropped_connection_is_resumed() {
    nothing_is_lost_or_doubled(Scene::prepare(), Gateway::drop_connection);
}

#[test]
fn a_connection_that_discord_closes_is_resumed() {
    nothing_is_lost_or_doubled(Scene::prepare(), |gateway| gateway.close_with(4000));
}

#[test]
fn a_connection_that_brings_garbage_is_resumed() {
    nothing_is_lost_or_doubled(Scene::prepare(), |gateway| gateway.send_garbage());
}

#[test]
fn a_missed_heartbeat_is_resumed() {
    let scene = Scene::<Discord>::prepare();
    scene.platform.world().gateway.heartbeat_ms = Some(1000);
    nothing_is_lost_or_doubled(scene, Gateway::go_silent);
}

#[test]
fn a_new_session_reads_what_was_missed_before_what_is_live() {
    let scene = Scene::<Discord>::start();
    scene.talk(ANA, "before");
    scene.settle(Discord::GROUP);
    scene.platform.world().gateway.forget_session();
    scene.platform.dm(ANA, "missed one");
    scene.platform.dm(ANA, "missed two");
    (0..150).for_each(|_| scene.platform.say_in_group(BO, "idle chatter"));
    scene.platform.mention(BO, "on the second page");
    scene.ledger().wait_for_sign_in();
    scene.talk(ANA, "live");

    let answers: String = scene.ledger().sent_to(ANA).into_iter().map(|it| it.text).collect();
    let places = ["before", "missed one", "missed two", "live"].map(|words| answers.find(words));
    assert!(places[0].is_some() && places.is_sorted(), "{answers}");
    scene.ledger().wait_for_text(Discord::GROUP, "on the second page");
    assert_eq!(scene.ledger().times_sent("before"), 1);
}

#[test]
fn a_close_code_that_forbids_reconnecting_exits_with_78() {
    for (code, cure) in [(4004, "Reset Token"), (4011, "shards"), (4014, "Message Content")] {
        let mut scene = Scene::<Discord>::start();
        scene.platform.world().gateway.close_with(code);
        assert_eq!(scene.bot.wait_for_exit(), Some(78));
        assert!(scene.bot.log().contains(cure));
    }
}

#[test]
fn the_custom_status_outlives_a_session_and_sigterm_signs_off() {
    let mut scene = Scene::<Discord>::start();
    let has_status = |discord: &Discord| !discord.world().gateway.status.is_empty();
    wait_until("a status", || has_status(&scene.platform));
    scene.platform.world().gateway.forget_session();
    scene.platform.world().gateway.status.clear();
    scene.ledger().wait_for_sign_in();
    assert!(has_status(&scene.platform));

    assert_eq!(scene.bot.terminate(), Some(0));
    wait_until("the session to end", || !scene.platform.world().gateway.has_session());
}

#[test]
fn with_the_content_intent_it_reads_its_role_and_typed_commands() {
    let mut scene = Scene::<Discord>::prepare();
    scene.platform.world().grants_message_content = true;
    scene.configure(Discord::SERVER, "[groups]\nrespond_to = [\"mention\", \"name\"]");
    scene.start_bot();
    scene.platform.say_in_group(ANA, "/roll");
    scene.platform.say_in_group(ANA, "/status");
    let (content, roles) = (format!("<@&{}> by role", Discord::ROLE), [Discord::ROLE.to_string()]);
    scene.platform.post(Discord::GROUP, ANA, json!({"content": content, "mention_roles": roles}));

    scene.ledger().wait_for_text(Discord::GROUP, "by role");
    let sent = scene.ledger().sent_to(Discord::GROUP);
    assert!(sent.len() == 2 && sent[0].text.contains("for me, and I'm"), "{sent:?}");
}

#[test]
fn a_thread_is_admitted_with_its_channel() {
    let scene = Scene::<Discord>::start();
    scene.platform.mention_in(Discord::THREAD, STRANGER, "in a thread");
    scene.ledger().wait_for_text(Discord::THREAD, "in a thread");
}

#[test]
fn where_it_may_not_reply_it_just_writes() {
    let scene = Scene::<Discord>::start();
    scene.platform.world().forbids_replies = true;
    scene.platform.mention(ANA, "hello");
    assert_eq!(scene.ledger().wait_for_text(Discord::GROUP, "hello").reply_to, None);
}

#[test]
fn every_part_of_a_long_answer_in_a_server_is_ephemeral() {
    let scene = Scene::<Discord>::start();
    for number in 0..16 {
        let fact = format!("fact {number}: {}", "a_".repeat(80));
        scene.platform.command(ANA, Discord::GROUP, "remember", &fact);
    }
    scene.platform.command(ANA, Discord::GROUP, "memory", "");
    let first = scene.ledger().wait_for_text(Discord::GROUP, "What I know");
    let last = scene.ledger().wait_for_text(Discord::GROUP, "/memory remove");
    assert_ne!(first.id, last.id);
    assert!(scene.ledger().sent_to(Discord::GROUP).iter().all(|sent| sent.is_ephemeral));
}

#[test]
fn a_group_dm_is_not_taken_for_the_bot_s_own() {
    let scene = Scene::<Discord>::start();
    scene.platform.command(ANA, ANA, "remember", "I am vegetarian");
    scene.platform.command(ANA, ANA, "forget", "");
    let question = scene.ledger().wait_for_text(ANA, "/forget confirm");
    scene.platform.command(ANA, Discord::GROUP_DM, "memory", "");
    let buttons = vec!["/memory".to_owned()];
    scene.platform.press(ANA, &Sent { chat: Discord::GROUP_DM, buttons, ..question }, "/memory");
    wait_until("both answers", || scene.ledger().sent_to(Discord::GROUP_DM).len() == 2);
    for answer in scene.ledger().sent_to(Discord::GROUP_DM) {
        assert!(answer.is_ephemeral && !answer.text.contains("vegetarian"), "{answer:?}");
    }
    let commands = scene.platform.world().commands.clone();
    assert!(commands.iter().all(|command| command["contexts"] == json!([0, 1])));
}

#[test]
fn a_stranger_s_slash_command_is_not_left_thinking() {
    let mut scene = Scene::<Discord>::prepare();
    scene.configure(Discord::THREAD, "");
    scene.start_bot();
    scene.platform.command(STRANGER, Discord::GROUP, "status", "");
    assert!(scene.ledger().wait_for_text(Discord::GROUP, "private bot").is_ephemeral);
}

#[test]
fn an_expired_interaction_falls_back_to_a_dm_but_never_to_a_channel() {
    let scene = Scene::<Discord>::start();
    scene.platform.world().expires_tokens = true;
    scene.platform.command(ANA, Discord::GROUP, "memory", "");
    scene.bot.wait_for_log("50027");
    scene.platform.command(ANA, ANA, "status", "");
    scene.ledger().wait_for_text(ANA, "for me, and I'm");
    scene.settle(Discord::GROUP);
    assert_eq!(scene.ledger().sent_to(Discord::GROUP).len(), 1);
    assert!(!scene.bot.log().contains("sesame"));
}

#[test]
fn slash_commands_are_localised_and_their_argument_is_optional() {
    let scene = Scene::<Discord>::start_with("[personas.vlad]\nname = \"Vlad\"");
    wait_until("the commands", || !scene.platform.world().commands.is_empty());
    let commands = scene.platform.world().commands.clone();
    let named = |name: &str| commands.iter().find(|it| it["name"] == name).unwrap();
    assert_eq!(named("remind")["options"][0]["required"], false);
    for name in ["persona", "link", "listen", "group"] {
        assert_eq!(named(name)["options"][0]["required"], false, "{name}");
    }
    assert_eq!([&named("status")["options"], &named("unlink")["options"]], [&json!([]); 2]);
    assert!(!named("status")["description_localizations"]["zh-CN"].as_str().unwrap().is_ascii());
}

#[test]
fn check_prints_the_invite_link_and_asks_for_no_intent() {
    let scene = Scene::<Discord>::prepare();
    let check = scene.bot.run(&["check"]);
    assert_eq!(check.code, Some(0), "{check:?}");
    let link = "authorize?client_id=9&scope=bot+applications.commands&permissions=70643622186048";
    for words in ["signed in as Wren", link] {
        assert!(check.stdout.contains(words), "{check:?}");
    }
    assert!(!check.stdout.contains("Message Content"), "{check:?}");
}
