//! `import`, `export` and `restore`.

use std::fs;

use super::*;

/// Each knows its one word, and nothing runs.
fn stocked() -> Bot {
    let bot = Bot::new(THREE);
    for (persona, word) in [("vlad", "garlic"), ("Wren", "quince"), ("MIRA", "saffron")] {
        bot.write("line.jsonl", format!(r#"{{"group_id": "ana", "episode_body": "{word}"}}"#));
        bot.output(&["import", "line.jsonl", "--persona", persona]);
    }
    bot
}

#[test]
fn one_export_and_one_restore_cover_every_character() {
    let bot = stocked();
    bot.output(&["export", "all.backup"]);
    fs::remove_dir_all(bot.path("data")).unwrap();
    bot.refuses(&["restore", "all.vlad.backup"], &["--persona=vlad"]);
    fs::rename(bot.path("all.mira.backup"), bot.path("hers")).unwrap();
    assert!(bot.output(&["restore", "all.backup"]).contains("Mira is not restored"));
    bot.output(&["restore", "hers", "--persona", "mira"]);
    assert_eq!(words_stored(&bot), ["quince", "garlic", "saffron"]);
    bot.refuses(&["restore"], &["shows no damage"]);
    bot.refuses(&["export", "one", "--persona", "igor"], &["unknown persona", "`vlad`"]);

    bot.configure("");
    assert_eq!(words_stored(&bot), ["quince", "garlic", "saffron"], "it need not be configured");
    assert_eq!(bot.output(&["export", "one", "--persona", "vlad"]).lines().count(), 1);
}

#[test]
fn a_damaged_store_is_named_costs_no_other_its_backup_and_is_restored_alone() {
    let bot = stocked();
    bot.write("data/personas/mira/store/format.json", "{");
    bot.refuses(&["run"], &["[personas.mira]", "betimes restore --persona=mira"]);
    bot.refuses(&["export", "all"], &["[personas.mira]", "records to all.vlad"]);
    let said = bot.output(&["restore"]);
    assert_eq!((said.matches("Restored").count(), said.matches("Left").count()), (1, 2), "{said}");
    assert_eq!(words_stored(&bot), ["quince", "garlic", "saffron"]);
}

#[test]
fn no_new_key_is_made_while_any_character_has_a_store_under_the_old_one() {
    let bot = stocked();
    bot.output(&["export", "all.backup"]);
    fs::rename(bot.path("key"), bot.path("old")).unwrap();
    fs::remove_dir_all(bot.path("data/store")).unwrap();
    fs::remove_dir_all(bot.path("data/backups")).ok();
    bot.refuses(&["import", "line.jsonl"], &["a new key would not open"]);

    let restore = ["restore", "all.backup", "--old-key", "old"];
    for store in ["data/personas/mira/store", "data/personas/vlad/store"] {
        bot.refuses(&restore, &[store, "move that store away"]);
        assert!(!bot.path("key").exists() && !bot.path("data/store").exists());
        fs::remove_dir_all(bot.path(store)).unwrap();
    }
    bot.output(&restore);
    assert_eq!(words_stored(&bot), ["quince", "garlic", "saffron"]);
}
