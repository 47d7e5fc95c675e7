//! The backups that it keeps by itself, and what erasure does to them.

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf};

use chrono::TimeDelta;

use crate::{
    damage::cut_in_half,
    harness::{Bot, wait_for, wait_until},
    scene::{ANA, BO, Scene},
    stand_ins::{Platform, Telegram},
};

const REWRITTEN: &str = "the store was rewritten";

fn two_people() -> Scene<Telegram> {
    let mut scene = Scene::prepare();
    scene.configure(Telegram::GROUP, "[life]\nreply_delay = 'none'");
    scene.bot.make_its_clock_movable();
    scene.start_bot();
    scene.talk(ANA, "I hide the marmalade");
    scene.talk(BO, "my cat is Miso");
    wait_until("the first backup", || !scene.bot.backups().is_empty());
    scene
}

fn on_day(bot: &Bot, day: i64) {
    let before = bot.backups().pop();
    bot.move_its_clock(TimeDelta::days(day));
    let day_of = |file: Option<PathBuf>| Some(file?.file_name()?.to_str()?[..10].to_owned());
    wait_until("the day's backup", || day_of(bot.backups().pop()) > day_of(before.clone()));
}

fn set_aside(bot: &Bot) -> usize {
    let names = fs::read_dir(bot.path("data")).unwrap().map(|it| it.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().starts_with("set-aside")).count()
}

fn lose_the_store(bot: &Bot) {
    fs::remove_file(bot.path("data/store/format.json")).unwrap();
}

#[test]
fn it_keeps_three_days_sealed_and_restores_the_latest_that_is_whole() {
    let mut scene = two_people();
    (1..=4).for_each(|day| on_day(&scene.bot, day));
    assert_eq!(scene.bot.terminate(), Some(0));
    let (bot, backups) = (&scene.bot, scene.bot.backups());
    assert_eq!(backups.len(), 3);
    for backup in &backups {
        assert!(!String::from_utf8_lossy(&fs::read(backup).unwrap()).contains("Miso"));
        assert_eq!(backup.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    bot.refuses(&["restore"], &["already exists"]);

    lose_the_store(bot);
    cut_in_half(&backups[2]);
    let said = bot.output(&["restore"]);
    assert!(said.contains("Passed over") && said.contains(backups[1].to_str().unwrap()), "{said}");
    assert!(bot.export().contains("Miso"));
}

#[test]
fn whoever_is_erased_has_left_them_all_with_the_rewrite_and_one_remains() {
    let mut scene = two_people();
    (1..=2).for_each(|day| on_day(&scene.bot, day));
    scene.platform.dm(ANA, "/forget confirm");
    scene.bot.wait_for_log(REWRITTEN);
    scene.bot.kill();
    let held = Vec::from_iter(scene.bot.backups().iter().map(|it| scene.bot.unseal(it)));
    assert!(!held.is_empty());
    for held in held {
        assert!(held.contains("Miso"));
        assert!(!held.contains("marmalade") && !held.contains(&Telegram::entry(ANA)));
    }
}

#[test]
fn they_follow_an_erasure_even_while_the_rewrite_must_wait() {
    let scene = two_people();
    scene.platform.dm(ANA, "/forget confirm");
    scene.bot.wait_for_log(REWRITTEN);
    scene.platform.dm(BO, "/forget confirm");
    wait_until("a backup without Bo", || {
        let only = wait_for("one backup", || match &scene.bot.backups()[..] {
            [only] => fs::read(only).ok(),
            _ => None,
        });
        scene.bot.write("copy", only);
        !scene.bot.unseal(&scene.bot.path("copy")).contains("Miso")
    });
    assert_eq!(scene.bot.log().matches(REWRITTEN).count(), 1);
}

#[test]
fn an_older_backup_does_not_bring_back_someone_who_was_erased_since() {
    let mut scene = two_people();
    scene.bot.output(&["export", "older"]);
    scene.bot.output(&["export", "older.jsonl", "--format", "jsonl"]);
    scene.platform.dm(ANA, "/forget confirm");
    scene.bot.wait_for_log(REWRITTEN);
    scene.talk(ANA, "back again, with quinces");
    scene.bot.output(&["export", "newer"]);
    scene.bot.kill();

    for (backup, has_her) in [("older", false), ("older.jsonl", false), ("newer", true)] {
        lose_the_store(&scene.bot);
        scene.bot.output(&["restore", backup]);
        let stored = scene.bot.export();
        assert!(stored.contains("Miso") && !stored.contains("marmalade"), "{backup}");
        assert_eq!(stored.contains(&Telegram::entry(ANA)), has_her, "{backup}");
    }
}

#[test]
fn what_a_restore_set_aside_goes_with_the_next_erasure_or_after_a_week() {
    let mut scene = two_people();
    for erases in [true, false] {
        assert_eq!(scene.bot.terminate(), Some(0));
        lose_the_store(&scene.bot);
        scene.bot.output(&["restore"]);
        scene.start_bot();
        scene.settle(BO);
        assert_eq!(set_aside(&scene.bot), 1);
        if erases {
            scene.platform.dm(ANA, "/forget confirm");
        } else {
            scene.bot.kill();
            scene.bot.move_its_clock(TimeDelta::days(8));
            scene.start_bot();
        }
        wait_until("it to go", || set_aside(&scene.bot) == 0);
    }
}

#[test]
fn a_removal_and_an_opt_out_reach_the_backup_without_a_wait() {
    let scene = two_people();
    let wait_until_backed_up = |command: &str| {
        let before = scene.bot.backups().pop();
        scene.platform.dm(ANA, command);
        wait_for("a new backup", || {
            scene.bot.backups().pop().filter(|it| Some(it) != before.as_ref())
        })
    };
    assert!(
        !scene.bot.unseal(&wait_until_backed_up("/memory remove history")).contains("marmalade")
    );
    scene.platform.dm(ANA, "/reachout often");
    scene.ledger().wait_for_text(ANA, "fairly often");
    assert!(
        !scene.bot.unseal(&wait_until_backed_up("/reachout off")).contains(r#""consent":"often""#)
    );
}
