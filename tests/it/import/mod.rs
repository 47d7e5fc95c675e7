//! `betimes import`, into a stopped bot and a running one, and the graph's export as Cypher.

mod apps;

use std::fs;

use serde_json::{Value, json};

use crate::{
    harness::{Bot, wait_until},
    scene::{ANA, Scene},
    stand_ins::{Answer, Platform, Telegram},
};

const ACCOUNT: &str = include_str!("../../../src/import/fixtures/telegram.json");
const TRANSCRIPT: &str = include_str!("../../../src/import/fixtures/transcript.jsonl");
const EPISODES: &str = include_str!("../../../src/import/fixtures/episodes.jsonl");
const AS_ANA: [&str; 2] = ["--person", "telegram:101"];

/// Returns what it printed.
#[track_caller]
fn import(bot: &Bot, file: &str, flags: &[&str]) -> String {
    fs::write(bot.path("history"), file).unwrap();
    let run = bot.run(&[&["import", "history"], flags].concat());
    assert_eq!(run.code, Some(0), "{run:?}");
    run.stdout
}

fn stored(bot: &Bot, kind: &str) -> Vec<Value> {
    let (backup, start) = (bot.export(), format!(r#"{{"key":"{kind}/"#));
    let lines = backup.lines().filter(|line| line.starts_with(&start));
    lines.map(|line| serde_json::from_str::<Value>(line).unwrap()["value"].take()).collect()
}

/// A chat in which Ana wrote once a minute.
fn chat_of(messages: i64) -> String {
    let message = |id: i64| {
        let (at, text) = (1_740_000_000 + 60 * id, format!("note number {id}"));
        json!({"id": id, "type": "message", "date_unixtime": at, "from_id": 101, "text": text})
    };
    let messages: Vec<_> = (0..messages).map(message).collect();
    json!({"name": "Bo", "type": "personal_chat", "id": 102, "messages": messages}).to_string()
}

#[test]
fn an_author_is_listed_by_any_name_that_the_export_has_for_them() {
    let nameless = chat_of(2);
    assert!(import(&Bot::new(""), &nameless, &[]).contains("telegram:101  (no name): 2 messages"));
    let named_once = nameless.replacen(r#""from_id""#, r#""from":"Ana","from_id""#, 1);
    assert!(import(&Bot::new(""), &named_once, &[]).contains("telegram:101  Ana: 2 messages"));
}

#[test]
fn it_lists_the_authors_and_then_the_chats_of_the_one_chosen() {
    let bot = Bot::new("");
    let authors = import(&bot, ACCOUNT, &[]);
    assert!(authors.contains("telegram:101  Ana (the account's owner): 3 messages"), "{authors}");
    let nobody = bot.run(&["import", "history", "--person", "telegram:7"]);
    assert!(nobody.code == Some(1) && nobody.stdout == authors, "{nobody:?}");
    assert!(!bot.path("data").exists());

    assert_eq!(
        import(&bot, ACCOUNT, &AS_ANA),
        "Chat \"Bo\": 3 messages, into telegram:101\n\
         Chat \"Weather\": 2 messages, into telegram:101\n\
         Left out: 1 chat in which they did not write.\n\
         Left out: 2 messages without text, or automatic.\n\
         Added 5 messages.\n"
    );
    assert!(stored(&bot, "episode").iter().all(|it| it["scope"] == "dm:telegram:101"));
}

#[test]
fn a_rich_message_is_read_and_a_forward_is_not_theirs() {
    let bot = Bot::new("");
    let rich = r#""rich_message": {"blocks": [{"text": {"type": "plain", "text": "I row"}}]}"#;
    import(&bot, &ACCOUNT.replace(r#""photo": "photos/1.jpg""#, rich), &AS_ANA);
    let forward = "[Forwarded from Cy at 2025-02-01T10:00:00Z] I sail";
    import(&bot, &TRANSCRIPT.replace("good night", forward), &AS_ANA);
    let episodes = stored(&bot, "episode");
    let speaker = |text| episodes.iter().find(|it| it["text"] == text).map(|it| &it["speaker"]);
    assert_eq!(speaker("I row"), Some(&json!({"person": "Ana"})));
    assert_eq!(speaker("I sail"), Some(&json!({"other": "Cy"})));
}

#[test]
fn a_later_and_longer_export_adds_only_what_is_new_whether_or_not_the_bot_runs() {
    let mut scene = Scene::<Telegram>::prepare();
    assert!(import(&scene.bot, &chat_of(600), &AS_ANA).ends_with("Added 600 messages.\n"));
    scene.start_bot();
    scene.talk(ANA, "hello");
    let again = import(&scene.bot, &chat_of(1100), &AS_ANA);
    assert!(again.ends_with("Added 500 messages. Already there: 600.\n"), "{again}");
    // A reply does not wait for an index that is still catching up.
    let mut questions = (1..).map(|tries| format!("what about 1042{}", "?".repeat(tries)));
    wait_until("an imported message to be recalled", || {
        scene.prompt_for(ANA, &questions.next().unwrap()).contains("note number 1042")
    });
}

#[test]
fn an_export_that_is_cut_short_stores_nothing() {
    let (bot, whole) = (Bot::new(""), chat_of(1200));
    fs::write(bot.path("result.json"), &whole[..whole.len() - 200]).unwrap();
    let run = bot.run(&[&["import", "result.json"][..], &AS_ANA].concat());
    assert_eq!(run.code, Some(1));
    assert!(
        run.stderr.contains("result.json: line 1, column ") && run.stderr.contains("cut short")
    );
    assert!(!bot.path("data").exists());
}

#[test]
fn in_a_folder_a_damaged_file_fails_alone() {
    let bot = Bot::new("");
    fs::create_dir_all(bot.path("agent/old")).unwrap();
    for (name, content) in [
        ("agent/old/a.jsonl.reset.1", TRANSCRIPT),
        ("agent/b.jsonl", &EPISODES[..EPISODES.len() - 9]),
        ("agent/sessions.json", "{}"),
    ] {
        fs::write(bot.path(name), content).unwrap();
    }
    let run = bot.run(&["import", "agent"]);
    assert!(run.code == Some(1) && run.stderr.contains("--person or --group"), "{run:?}");
    let run = bot.run(&["import", "agent", "--group", "claw"]);
    assert!(run.code == Some(1) && run.stderr.contains("b.jsonl: line 2: "), "{run:?}");
    assert_eq!(stored(&bot, "episode").len(), 4);
}

#[test]
fn an_import_does_not_bring_back_what_was_forgotten() {
    let scene = Scene::<Telegram>::start();
    scene.talk(ANA, "hello");
    import(&scene.bot, ACCOUNT, &AS_ANA);
    scene.platform.dm(ANA, "/forget confirm");
    scene.ledger().wait_for_text(ANA, "erased everything");
    let again = import(&scene.bot, ACCOUNT, &AS_ANA);
    assert!(
        again.ends_with("Added 0 messages. From before their /forget, or removed: 5.\n"),
        "{again}"
    );
    let kept = scene.bot.export();
    assert!(!kept.contains("Miso") && !kept.contains("habit") && !kept.contains("taught"));
}

#[test]
fn a_transcript_teaches_their_hours_but_not_the_heartbeat_s() {
    let bot = Bot::new("");
    import(&bot, TRANSCRIPT, &AS_ANA);
    let outreach = stored(&bot, "outreach");
    let marks = outreach[0]["record"]["habit"]["lasting"].as_array().unwrap();
    assert_eq!(Vec::from_iter((0..24).filter(|&hour| marks[hour] != 0.0)), [19, 21]);
}

#[test]
fn extraction_is_opt_in_and_counted_first_and_its_graph_exports_as_cypher() {
    let mut scene = Scene::<Telegram>::prepare();
    scene.configure(Telegram::GROUP, "[memory]\nlull = '1s'");
    let fact = json!({"line": 1, "subject": "I", "relation": "has_pet", "object": "O'Malley",
        "sentence": "Ana has a cat, O'Malley"});
    scene.model.on("my cat is O'Malley", [Answer::text(&json!({"facts": [fact]}).to_string())]);
    let line = json!({"group_id": "pets", "speaker": "Ana", "at": "2025-03-01",
        "episode_body": "my cat is O'Malley\n\\o/"});
    let run = |scene: &Scene<_>, flags| import(&scene.bot, &line.to_string(), flags);
    run(&scene, &[]);
    assert!(stored(&scene.bot, "unread").is_empty());
    assert!(run(&scene, &["--extract"]).contains("up to 1 model call."));
    assert!(run(&scene, &["--extract"]).contains("up to 0 model calls."));

    scene.start_bot();
    wait_until("the fact", || !stored(&scene.bot, "fact").is_empty());
    assert_eq!(scene.model.requests_about("O'Malley").len(), 1);
    let export = scene.bot.run(&["export", "graph.cypher", "--format", "cypher"]);
    assert_eq!(export.stdout, "Wrote 4 records to graph.cypher.\n");
    let script = fs::read_to_string(scene.bot.path("graph.cypher")).unwrap();
    let [.., episodes, entities, facts] = script.lines().collect::<Vec<_>>()[..] else {
        panic!("{script}")
    };
    assert!(episodes.contains(r"content: 'Ana: my cat is O\'Malley\n\\o/'"), "{episodes}");
    assert!(entities.contains(r"name: 'O\'Malley'") && entities.contains("group_id: 'pets'"));
    assert!(facts.contains("valid_at: '2025-03-01T00:00:00Z'"), "{facts}");
}
