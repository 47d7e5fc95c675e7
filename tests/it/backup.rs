//! `export` and `restore`, and the key that the store needs.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::{
    harness::Bot,
    scene::{ANA, Scene},
    stand_ins::Telegram,
};

fn told_of_a_cat() -> Scene<Telegram> {
    let scene = Scene::start();
    scene.talk(ANA, "my cat is Miso");
    scene
}

fn stopped() -> Scene<Telegram> {
    let mut scene = told_of_a_cat();
    assert_eq!(scene.bot.terminate(), Some(0));
    scene
}

fn remembers_the_cat(mut scene: Scene<Telegram>) {
    scene.start_bot();
    assert!(scene.prompt_for(ANA, "her name?").contains("my cat is Miso"));
}

fn restores_after_a_total_loss(scene: Scene<Telegram>) {
    fs::remove_dir_all(scene.bot.path("data")).unwrap();
    scene.bot.output(&["restore", "backup"]);
    remembers_the_cat(scene);
}

fn assert_sealed(bot: &Bot) {
    let backup = String::from_utf8_lossy(&fs::read(bot.path("backup")).unwrap()).into_owned();
    assert!(!backup.contains("Miso") && !backup.contains("telegram"));
    assert_eq!(bot.path("backup").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_backup_of_a_running_bot_is_sealed_and_restores() {
    let mut scene = told_of_a_cat();
    scene.bot.output(&["export", "backup"]);
    assert_sealed(&scene.bot);
    scene.talk(ANA, "still there?");
    scene.bot.kill();
    restores_after_a_total_loss(scene);
}

#[test]
fn a_backup_of_a_killed_bot_is_sealed_and_restores() {
    let mut scene = told_of_a_cat();
    scene.bot.kill();
    scene.bot.output(&["export", "backup"]);
    assert_sealed(&scene.bot);
    restores_after_a_total_loss(scene);
}

#[test]
fn a_clear_backup_restores_without_the_old_key() {
    let scene = stopped();
    scene.bot.output(&["export", "backup", "--format", "jsonl"]);
    fs::remove_file(scene.bot.path("key")).unwrap();
    restores_after_a_total_loss(scene);
}

#[test]
fn a_sealed_backup_needs_its_key_and_can_be_given_a_new_one() {
    let scene = stopped();
    let bot = &scene.bot;
    bot.output(&["export", "backup"]);
    fs::remove_dir_all(bot.path("data")).unwrap();
    fs::rename(bot.path("key"), bot.path("old")).unwrap();
    bot.refuses(&["restore", "backup"], &["is sealed", "is missing"]);
    assert!(!bot.path("key").exists());
    bot.write("key", "another key, of more than 32 characters");
    bot.refuses(&["restore", "backup"], &["another key", "--old-key"]);
    assert!(!bot.path("data").exists());

    bot.output(&["restore", "backup", "--old-key", "old"]);
    fs::remove_file(bot.path("old")).unwrap();
    assert!(bot.unseal(&bot.backups()[0]).contains("Miso"));
    remembers_the_cat(scene);
}

#[test]
fn a_sealed_backup_that_was_cut_or_changed_restores_nothing() {
    let bot = &stopped().bot;
    bot.output(&["export", "backup"]);
    fs::remove_dir_all(bot.path("data")).unwrap();
    let whole = fs::read(bot.path("backup")).unwrap();
    for place in [3, 30, whole.len() / 2, whole.len() - 1] {
        let mut flipped = whole.clone();
        flipped[place] ^= 4;
        for broken in [&flipped, &whole[..place]] {
            bot.write("backup", broken);
            bot.refuses(&["restore", "backup"], &["damaged", "nothing was restored"]);
            assert!(!bot.path("data/store").exists());
        }
    }
}

#[test]
fn restore_never_replaces_a_whole_store_and_makes_none_from_half_a_backup() {
    let scene = stopped();
    let backup = scene.bot.export();
    scene.bot.refuses(&["restore", "export.jsonl"], &["already exists"]);
    assert_eq!(scene.bot.export(), backup);

    fs::remove_dir_all(scene.bot.path("data")).unwrap();
    scene.bot.write("half", backup.trim_end().rsplit_once('\n').unwrap().0);
    scene.bot.refuses(&["restore", "half"], &["cut short"]);
    assert_eq!(fs::read_dir(scene.bot.path("data")).unwrap().count(), 0);
}

#[test]
fn a_failed_export_leaves_the_earlier_backup() {
    let scene = Scene::<Telegram>::prepare();
    scene.bot.write("backup", "earlier");
    scene.bot.refuses(&["export", "backup"], &["no store yet"]);
    assert_eq!(fs::read_to_string(scene.bot.path("backup")).unwrap(), "earlier");
}

#[test]
fn a_missing_or_wrong_key_is_named_and_nothing_is_lost() {
    let scene = stopped();
    let (bot, key) = (&scene.bot, scene.bot.path("key"));
    fs::rename(&key, bot.path("kept")).unwrap();
    for command in [&["run"][..], &["check", "--offline"], &["export", "backup"]] {
        bot.refuses(command, &[key.to_str().unwrap(), "is missing"]);
    }
    assert!(!key.exists());
    bot.write("key", "another key, of more than 32 characters");
    bot.refuses(&["run"], &["is not this store's"]);

    fs::rename(bot.path("kept"), key).unwrap();
    remembers_the_cat(scene);
}

#[test]
fn a_store_from_a_newer_release_is_refused_untouched() {
    let bot = &stopped().bot;
    bot.write("data/store/format.json", r#"{"format": 3, "shape": "unforeseen"}"#);
    let files = || {
        let files = walkdir::WalkDir::new(bot.path("data")).sort_by_file_name().into_iter();
        Vec::from_iter(files.flatten().map(|it| (fs::read(it.path()).ok(), it.into_path())))
    };
    let before = files();
    for command in [&["run"][..], &["check", "--offline"], &["export", "backup"]] {
        bot.refuses(command, &["format 3", "upgrade"]);
    }
    assert!(files() == before);
}

#[test]
fn an_export_replaces_neither_the_key_nor_the_store() {
    let bot = &stopped().bot;
    for needed in ["key", "data/store/format.json", "config.toml"] {
        let before = std::fs::read(bot.path(needed)).unwrap();
        assert!(bot.run(&["export", needed]).stderr.contains("name another file"), "{needed}");
        assert_eq!(std::fs::read(bot.path(needed)).unwrap(), before);
    }
}
