//! What Discord's adapter says of a message's channel, its author and whom it names; and reactions.

use std::time::Duration;

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use super::{
    discord_script::*,
    rig::{Listening, merged, named, opening, until},
};
use crate::{
    chat::{
        AccountId, GroupId, Incoming, Interaction, MessageId, Moment, Outgoing, Ping, Platform,
        Time,
    },
    platform::{Adapter, Terms},
};

async fn start() -> (Scene, Listening, Connection) {
    let mut scene = Scene::new().await;
    let (inbox, connection) = (scene.listen(opening()), scene.session(0).await);
    (scene, inbox, connection)
}

async fn edit(inbox: &mut Listening) -> Option<GroupId> {
    inbox
        .next(|it| if let Incoming::Edited { open_to, .. } = it { Some(open_to) } else { None })
        .await
}

fn edited(message: Value) -> Value {
    merged(message, json!({"guild_id": "50", "edited_timestamp": "2020-01-01T00:00:00Z"}))
}

#[tokio::test]
async fn a_channel_that_turns_private_is_so_from_its_next_message_edit_command_or_button() {
    let (_scene, mut inbox, mut gateway) = start().await;
    let on = json!({
        "timestamp": "2020-01-01T00:00:00Z", "tts": false, "mention_everyone": false, "type": 0,
        "mentions": [], "mention_roles": [], "attachments": [], "embeds": [], "pinned": false,
    });
    let data = json!({"custom_id": "/status", "component_type": 2});
    let press = json!({"type": 3, "data": data, "message": merged(message(id(1), OPEN, ""), on)});
    // All is sent before any is read, so only the order can tell them apart.
    for first in [10, 20] {
        gateway.say(message(id(first), OPEN, "hi")).await;
        gateway.tell("MESSAGE_UPDATE", edited(message(id(10), OPEN, &format!("{first}")))).await;
        gateway.tell("INTERACTION_CREATE", interaction(first + 1, OPEN, 0, slash("why", ""))).await;
        gateway.tell("INTERACTION_CREATE", interaction(first + 2, OPEN, 0, press.clone())).await;
        gateway.tell("CHANNEL_UPDATE", channel(OPEN, true)).await;
    }
    for expected in [Some(SERVER), None] {
        assert_eq!(inbox.message().await.open_to, expected);
        assert_eq!(edit(&mut inbox).await, expected);
        assert_eq!([inbox.message().await.open_to, inbox.message().await.open_to], [expected; 2]);
    }
}

#[tokio::test]
async fn only_a_public_thread_of_an_open_channel_is_open() {
    let (scene, mut inbox, mut gateway) = start().await;
    let thread = |id: i64, kind: u8, parent: i64| json!({"id": id.to_string(), "type": kind, "parent_id": parent.to_string()});
    scene.script.on("/channels/43", thread(43, 11, OPEN));
    scene.script.on("/channels/45", thread(45, 11, OPEN));
    for (id, kind, parent) in [(40, 11, OPEN), (41, 12, OPEN), (42, 11, PRIVATE)] {
        gateway.tell("THREAD_CREATE", thread(id, kind, parent)).await;
    }
    for (thread, is_open) in [(40, true), (41, false), (42, false), (43, true), (44, false)] {
        gateway.say(message(id(thread), thread, "hi")).await;
        assert_eq!(inbox.message().await.open_to, is_open.then_some(SERVER), "{thread}");
    }
    gateway.tell("MESSAGE_UPDATE", edited(message(id(1), 45, "new"))).await;
    assert_eq!(edit(&mut inbox).await, Some(SERVER));
    gateway.tell("CHANNEL_UPDATE", channel(OPEN, true)).await;
    gateway.say(message(id(50), 40, "hi")).await;
    assert_eq!(inbox.message().await.open_to, None);
}

#[tokio::test]
async fn after_a_lost_session_nothing_of_the_old_one_counts() {
    let (mut scene, mut inbox, mut gateway) = start().await;
    gateway.say(message(id(1), OPEN, "hi")).await;
    assert_eq!(inbox.message().await.open_to, Some(SERVER));
    gateway.close_with(4009).await;
    let mut gateway = scene.connection().await;
    gateway.ready(0).await;
    gateway.say(message(id(2), OPEN, "hi")).await;
    assert_eq!(inbox.message().await.open_to, None);
}

#[tokio::test]
async fn what_was_missed_waits_for_the_server_and_is_judged_by_how_it_is_now() {
    for is_private in [false, true] {
        let mut scene = Scene::new().await;
        let too_new = MessageId::first_on_discord_at(Utc::now() + TimeDelta::minutes(5));
        let history = [message(too_new, OPEN, "ahead"), message(id(1), OPEN, "missed")];
        scene.script.on("/messages", json!(history));
        let (mut inbox, mut gateway) = (scene.listen(after_downtime()), scene.connection().await);
        gateway.ready(0).await;
        tokio::time::sleep(Duration::from_millis(300)).await;
        gateway.describe(is_private).await;
        assert_eq!(inbox.message().await.open_to, (!is_private).then_some(SERVER));
        assert_eq!(inbox.message().await.open_to, None);
    }
}

/// A session whose history has been read, and holds something newer than the session.
async fn overtaken(fresh: &Value) -> (Scene, Listening, Connection) {
    let mut scene = Scene::new().await;
    scene.script.on("/messages", json!([fresh]));
    let (inbox, gateway) = (scene.listen(after_downtime()), scene.session(0).await);
    until(|| !scene.script.calls("/messages").is_empty()).await;
    tokio::time::sleep(Duration::from_millis(100)).await;
    (scene, inbox, gateway)
}

#[tokio::test]
async fn a_message_that_the_history_brings_first_is_judged_once_the_gateway_has_caught_up() {
    let soon = MessageId::first_on_discord_at(Utc::now() + TimeDelta::minutes(5));
    for turns_private in [false, true] {
        let fresh = message(soon, OPEN, "fresh");
        let (_scene, mut inbox, mut gateway) = overtaken(&fresh).await;
        gateway.tell("CHANNEL_UPDATE", channel(OPEN, turns_private)).await;
        gateway.say(merged(fresh, json!({"member": {"nick": "Bo"}}))).await;
        gateway.say(message(MessageId(soon.0 + 1), OPEN, "next")).await;
        let first = inbox.message().await;
        assert_eq!((first.open_to, &*first.from.name), ((!turns_private).then_some(SERVER), "Bo"));
        assert_eq!(inbox.message().await.text, "next");
    }
}

#[tokio::test]
async fn so_is_an_edit_of_a_message_that_was_taken_in_or_missed() {
    let soon = json!({"guild_id": "50", "edited_timestamp": Utc::now() + TimeDelta::minutes(5)});
    for (number, was_missed) in [(0, false), (1, true)] {
        let fresh = merged(message(id(number), OPEN, "reworded"), soon.clone());
        let (_scene, mut inbox, mut gateway) = overtaken(&fresh).await;
        gateway.tell("MESSAGE_UPDATE", fresh).await;
        let open_to =
            if was_missed { inbox.message().await.open_to } else { edit(&mut inbox).await };
        assert_eq!(open_to, Some(SERVER));
    }
}

#[tokio::test]
async fn a_server_that_is_down_does_not_keep_what_was_missed_from_being_read() {
    let mut scene = Scene::new().await;
    scene.script.on("/messages", json!([message(id(1), OPEN, "missed")]));
    let (mut inbox, mut gateway) = (scene.listen(after_downtime()), scene.connection().await);
    gateway.ready(0).await;
    assert_eq!(inbox.message().await.open_to, None);
}

#[tokio::test]
async fn a_command_says_whether_an_administrator_gave_it() {
    let mut scene = Scene::new().await;
    scene.script.on("/messages", json!([message(id(1), OPEN, "/listen on")]));
    scene.script.on("/guilds/50/members/30", json!({"roles": ["60"]}));
    let (mut inbox, mut gateway) = (scene.listen(after_downtime()), scene.session(0).await);
    assert!(inbox.message().await.from_admin);

    for (number, author, role, is_admin) in
        [(2, 30, "60", true), (3, 30, "61", false), (4, 31, "61", true)]
    {
        let who = json!({"author": user(author), "member": {"roles": [role]}});
        gateway.say(merged(message(id(number), OPEN, "/listen on"), who)).await;
        assert_eq!(inbox.message().await.from_admin, is_admin, "{number}");
    }
    for (number, permissions, is_admin) in [(5, 8, true), (6, 32, true), (7, 16 | 8192, false)] {
        let command = interaction(number, OPEN, permissions, slash("group", ""));
        gateway.tell("INTERACTION_CREATE", command).await;
        assert_eq!(inbox.message().await.from_admin, is_admin, "{number}");
    }
}

#[tokio::test]
async fn it_names_the_other_people_whom_the_words_mention() {
    let (scene, mut inbox, mut gateway) = start().await;
    let words = "<@9> ask <@!32> <@31> <@32> <@8> <@30> <@&60> @everyone <@0>";
    let dev = merged(user(32), json!({"member": {"nick": "dev ops"}}));
    // 33 is pinged by a reply.
    let mentions = json!({"mentions": [user(9), user(8), user(30), user(31), dev, user(33)]});
    gateway.say(merged(message(id(1), OPEN, words), mentions)).await;
    let typed = inbox.message().await;
    assert_eq!(typed.text, "ask @dev ops @user31 @dev ops @user8 @user30 <@&60> @everyone <@0>");
    assert_eq!(named(&typed), [(32, "dev ops"), (31, "user31")]);

    scene.script.on("/users/31", user(31));
    let mut command = slash("remind", "<@32>, <@31>, <@34> and <@8> at 9");
    let (users, members) =
        (json!({"32": user(32), "8": user(8)}), json!({"32": {"nick": "dev", "roles": []}}));
    command["data"]["resolved"] = json!({"users": users, "members": members});
    gateway.tell("INTERACTION_CREATE", interaction(2, OPEN, 0, command)).await;
    let invoked = inbox.message().await;
    assert_eq!(invoked.text, "/remind @dev, @user31, <@34> and @user8 at 9");
    assert_eq!(named(&invoked), [(32, "dev"), (31, "user31")]);
}

#[tokio::test]
async fn a_message_and_an_answer_ping_their_people_alone_and_show_their_moments() {
    let scene = Scene::new().await;
    scene.script.on("/@original", json!({}));
    let ping =
        |platform, number| Ping { person: AccountId::new(platform, number), name: "A B".into() };
    let pings = [30, 31, 30].map(|number| ping(Platform::Discord, number));
    let message = Outgoing {
        pings: pings.into_iter().chain([ping(Platform::Telegram, 32)]).collect(),
        moments: vec![Moment { words: "at 9".into(), at: Time::from_timestamp(77, 0).unwrap() }],
        ..Outgoing::plain(chat(OPEN), "@everyone <@&60> at 9")
    };
    let interaction = Some(Interaction { token: "t".into() });
    let terms = Terms { nonce: "n".into(), is_unasked: false };
    for message in [message.clone(), Outgoing { interaction, ..message }] {
        scene.adapter.send(&message, &scene.adapter.parts(&message)[0], &terms).await.unwrap();
        let (_, body) = scene.script.calls("/messages").pop().unwrap();
        assert_eq!(body["content"], r"<@30> <@31> @everyone \<@&60> <t:77:f>");
        let allowed =
            json!({"parse": [], "roles": [], "users": ["30", "31"], "replied_user": false});
        assert_eq!(body["allowed_mentions"], allowed);
    }
}

#[tokio::test]
async fn it_reacts_with_discord_s_own_heart_and_keeps_to_the_channel_s_limit() {
    let scene = Scene::new().await;
    scene.script.on_each("/@me", |_| Some((429, json!({"retry_after": 900.0}))));
    for (channel, number, emoji) in [(OPEN, 1, "❤"), (OPEN, 2, "🎉"), (PRIVATE, 3, "👍")] {
        scene.adapter.react(chat(channel).into(), MessageId(number), emoji).await;
    }
    assert_eq!(
        Vec::from_iter(scene.script.calls("reactions").into_iter().map(|(call, _)| call)),
        [
            "PUT /api/v10/channels/20/messages/1/reactions/%E2%9D%A4%EF%B8%8F/@me",
            "PUT /api/v10/channels/21/messages/3/reactions/%F0%9F%91%8D/@me",
        ]
    );
}

#[tokio::test]
async fn its_own_reaction_in_a_dm_is_nobody_s() {
    let (_scene, mut inbox, mut gateway) = start().await;
    for user in ["9", "30"] {
        let reaction = json!({
            "user_id": user, "channel_id": "70", "message_id": "1", "burst": false, "type": 0,
            "emoji": {"id": null, "name": "👍"},
        });
        gateway.tell("MESSAGE_REACTION_ADD", reaction).await;
    }
    let from = |it| if let Incoming::Reaction { from, .. } = it { Some(from.number) } else { None };
    assert_eq!(inbox.next(from).await, 30);
}
