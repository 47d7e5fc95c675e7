//! The mirror of a running bot.

use super::{HOSTILE, Neo4j, assert_agree};
use crate::{
    harness::{Bot, wait_until},
    scene::{ANA, BO, Scene},
    stand_ins::{Platform, Telegram},
};

const UP_TO_DATE: &str = "the mirror in Neo4j is up to date";
const WAITS: &str = "the mirror waits";

fn mirroring(neo4j: &Neo4j) -> Scene<Telegram> {
    let scene = Scene::start_with(&neo4j.config("'*'"));
    scene.bot.wait_for_log(UP_TO_DATE);
    scene
}

#[test]
#[ignore = "needs Neo4j, which .ci/run installs"]
fn what_is_said_edited_and_removed_follows_at_once() {
    let neo4j = Neo4j::take_turn();
    let scene = mirroring(&neo4j);
    scene.talk(ANA, "I live in Ghent");
    scene.platform.dm(BO, HOSTILE);
    let is_there = |words: &str| {
        neo4j
            .ask("MATCH (n:Episodic) RETURN n.content AS it")
            .iter()
            .any(|it| it.as_str().unwrap().ends_with(words))
    };
    wait_until("the messages", || is_there("Ghent") && is_there(HOSTILE));

    scene.platform.edit(HOSTILE, "a plain remark");
    wait_until("the edit", || is_there("a plain remark"));
    scene.platform.dm(ANA, "/forget confirm");
    wait_until("the erasure", || !neo4j.holds("Ghent") && !neo4j.holds("101/"));
    scene.settle(BO);
    wait_until("agreement", || scene.bot.output(&["graph", "status"]).contains("sides agree"));
    assert_eq!(scene.bot.log().matches(UP_TO_DATE).count(), 1, "no repair was needed");

    neo4j.empty();
    scene.bot.output(&["graph", "sync"]);
    assert!(neo4j.holds("a plain remark"));
}

#[test]
#[ignore = "needs Neo4j, which .ci/run installs"]
fn an_outage_with_a_forget_and_a_kill_leaves_the_two_sides_in_agreement() {
    let mut neo4j = Neo4j::take_turn();
    let mut scene = mirroring(&neo4j);
    scene.talk(ANA, "I live in Ghent");
    scene.platform.mention(ANA, "marmalade, anyone?");
    scene.talk(BO, "my cat is Miso");
    wait_until("the first words", || {
        ["Ghent", "marmalade", "Miso"].iter().all(|it| neo4j.holds(it))
    });

    (0..4).for_each(|it| scene.platform.dm(ANA, &format!("quince number {it}")));
    neo4j.kill();
    scene.talk(BO, "written during the outage");
    scene.bot.wait_for_log(WAITS);
    scene.platform.dm(ANA, "/forget confirm");
    scene.ledger().wait_for_text(ANA, "erased");
    scene.bot.kill();
    scene.start_bot();
    scene.talk(BO, "written after the kill");
    assert!(scene.bot.run(&["graph", "status"]).stderr.contains("graph.url: nothing answers"));

    let before = scene.bot.log().matches(UP_TO_DATE).count();
    neo4j.start();
    wait_until("the mirror to be back", || scene.bot.log().matches(UP_TO_DATE).count() > before);
    assert_eq!(scene.bot.terminate(), Some(0));
    assert!(assert_agree(&scene.bot).contains("Changes waiting: 0."));
    for theirs in ["Ghent", "marmalade", "quince", "User101", "telegram:101", "telegram_101"] {
        assert!(!neo4j.holds(theirs) && !scene.bot.log().contains(theirs), "{theirs}");
    }
    assert!(["Miso", "during the outage", "after the kill"].iter().all(|it| neo4j.holds(it)));
}

#[test]
#[ignore = "needs Neo4j, which .ci/run installs"]
fn an_outage_while_nothing_is_written_is_followed_by_a_repair() {
    let mut neo4j = Neo4j::take_turn();
    let scene = mirroring(&neo4j);
    scene.talk(ANA, "I live in Ghent");
    scene.settle(ANA);
    wait_until("the message", || neo4j.holds("Ghent"));
    wait_until("the queue", || scene.bot.output(&["graph", "status"]).contains("waiting: 0."));
    neo4j.ask("MATCH (n) DETACH DELETE n");
    neo4j.kill();
    scene.bot.wait_for_log(WAITS);
    neo4j.start();
    wait_until("the repair", || neo4j.holds("Ghent"));
}

#[test]
#[ignore = "needs Neo4j, which .ci/run installs"]
fn the_copy_of_a_character_that_has_left_is_removed() {
    let neo4j = Neo4j::take_turn();
    let bot = Bot::new(&format!("[personas.vlad]\nname = 'Vlad'\n{}", neo4j.config("'*'")));
    bot.write("notes.jsonl", r#"{"group_id": "notes", "episode_body": "bats"}"#);
    bot.output(&["import", "notes.jsonl"]);
    bot.output(&["import", "notes.jsonl", "--persona", "vlad"]);
    bot.output(&["graph", "sync"]);
    assert!(neo4j.holds("vlad__notes"));

    bot.configure(&neo4j.config("'*'"));
    assert!(bot.output(&["graph", "status"]).contains("The two sides differ."));
    bot.output(&["graph", "sync"]);
    assert!(!neo4j.holds("vlad__notes") && neo4j.holds("bats"));
}

#[test]
fn the_bot_answers_while_neo4j_is_down_and_warns_once_the_section_is_gone() {
    let mut scene = Scene::<Telegram>::start_with(&super::settings::nowhere("scopes = '*'"));
    scene.talk(ANA, "hello");
    scene.bot.wait_for_log(WAITS);
    assert_eq!(scene.bot.terminate(), Some(0));

    scene.configure(Telegram::GROUP, "");
    scene.start_bot();
    scene.bot.wait_for_log("which /forget cannot reach");
}
