//! A store whose files have been harmed opens whole, or is refused and can be restored.

use std::{
    collections::BTreeMap,
    env, fs,
    ops::Range,
    path::{Path, PathBuf},
};

use rand::{
    Rng, SeedableRng,
    distr::{Alphanumeric, SampleString},
    seq::IndexedRandom,
};
use rand_chacha::ChaCha8Rng;
use walkdir::WalkDir;

use crate::{
    harness::{Bot, Finished},
    scene::{ANA, Scene},
    stand_ins::{Platform, Telegram},
};

const EPISODE: &str = r#"{"episode_body": "hello", "at": "2024-01-01T10:00:00Z"}"#;
const CHECK: &[&str] = &["check", "--offline"];
const EXPORT: &[&str] = &["export", "out", "--format", "jsonl"];
const IMPORT: &[&str] = &["import", "episodes.jsonl", "--group", "notes"];

/// The files of a data folder.
type Files = BTreeMap<PathBuf, Vec<u8>>;

fn files_under(folder: &Path) -> Files {
    let files = WalkDir::new(folder).into_iter().map(Result::unwrap);
    let files = files.filter(|it| it.file_type().is_file()).map(|it| it.into_path());
    files.map(|file| (file.clone(), fs::read(file).unwrap())).collect()
}

fn put_back(bot: &Bot, files: &Files) {
    fs::remove_dir_all(bot.path("data")).unwrap();
    for (path, bytes) in files {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}

/// A data folder as a stop has left it, with what its store and its latest backup hold.
struct Stopped {
    files: Files,
    stored: String,
    backed_up: String,
}

impl Stopped {
    fn of(bot: &Bot) -> Self {
        let mut files = files_under(&bot.path("data"));
        let (stored, backed_up) = (bot.export(), bot.unseal(bot.backups().last().unwrap()));
        // A kill may fall between a commit and its being counted, and such a commit may be lost
        // unnoticed. The export holds it and has counted it, so the store must be held to it too.
        let count = bot.path("data/store/sled/commits");
        files.insert(count.clone(), fs::read(count).unwrap());
        put_back(bot, &files);
        Self { files, stored, backed_up }
    }
}

/// After a first run, a second, and a third that was killed. Each has a third of the people.
fn three_stops(people: i64) -> (Scene<Telegram>, Vec<Stopped>) {
    let (mut scene, mut stops) = (Scene::<Telegram>::prepare(), Vec::new());
    let (platform, model) = (scene.platform.config(), scene.model.config());
    scene.bot.configure(&format!(
        "[access]\npeople = '*'\n[conversation]\ndebounce_ms = 0\ntyping_pace = false\n\
         [life]\nreply_delay = 'none'\n{platform}{model}daily_calls = 100000"
    ));
    for run in 0..3 {
        scene.start_bot();
        all_write(&scene, 1000 + run * people / 3..1000 + (run + 1) * people / 3);
        match run {
            2 => scene.bot.kill(),
            _ => assert_eq!(scene.bot.terminate(), Some(0)),
        }
        stops.push(Stopped::of(&scene.bot));
    }
    assert!(stops[1].stored == stops[1].backed_up, "a clean stop loses nothing");
    (scene, stops)
}

fn all_write(scene: &Scene<Telegram>, people: Range<i64>) {
    for person in people.clone() {
        scene.platform.dm(person, "my cat is Miso");
    }
    people.for_each(|person| drop(scene.ledger().wait_for_text(person, "Miso")));
}

/// They do not compress, so each is kept in pieces.
fn add_long_values(bot: &Bot) {
    let mut dice = ChaCha8Rng::seed_from_u64(0);
    let line = |_| EPISODE.replace("hello", &Alphanumeric.sample_string(&mut dice, 12_000)) + "\n";
    bot.write("long.jsonl", (0..20).map(line).collect::<String>());
    bot.output(&["import", "long.jsonl", "--group", "long"]);
}

/// Most harm goes to sled's log, which is nearly all of the bytes. Returns what it did.
fn harm(bot: &Bot, dice: &mut impl Rng) -> String {
    let files = Vec::from_iter(files_under(&bot.path("data/store")));
    let log = files.iter().find(|(path, _)| path.ends_with("db"));
    let (path, mut bytes) =
        if dice.random_bool(0.7) { log } else { files.choose(dice) }.unwrap().clone();
    let place = dice.random_range(0..bytes.len());
    match dice.random_range(0..20) {
        0 => return fs::remove_file(&path).map(|()| format!("{path:?} removed")).unwrap(),
        1..7 => bytes.truncate(place),
        _ => bytes[place] ^= 1 << dice.random_range(0..8),
    }
    fs::write(&path, &bytes).unwrap();
    format!("{path:?} at {place} of {}", bytes.len())
}

#[track_caller]
fn assert_refused(Finished { code, stdout, stderr }: Finished, context: &str) {
    let said = stdout + &stderr;
    let is_clear = said.contains("the store is damaged") && said.contains("betimes restore");
    let is_clean = ["panicked", "Corruption", "DiskPtr", "{"].iter().all(|it| !said.contains(it));
    assert!(code == Some(78) && is_clear && is_clean, "{context}: {code:?}: {said}");
}

fn each_opens_whole_or_is_refused_and_restored(people: i64, tries: usize, seed: u64) {
    let (scene, mut stops) = three_stops(people);
    let (bot, mut dice, mut refused) = (&scene.bot, ChaCha8Rng::seed_from_u64(seed), 0);
    put_back(bot, &stops[1].files);
    add_long_values(bot);
    stops.push(Stopped::of(bot));
    bot.write("episodes.jsonl", EPISODE);
    for stop in stops.iter().cycle().take(tries) {
        put_back(bot, &stop.files);
        let (harm, backups) = (harm(bot, &mut dice), files_under(&bot.path("data/backups")));
        let first = bot.run([CHECK, EXPORT].choose(&mut dice).unwrap());
        if first.code == Some(0) {
            assert!(bot.export() == stop.stored, "{harm} went unnoticed");
            continue;
        }
        refused += 1;
        assert_refused(first, &harm);
        assert_refused(
            bot.run([&["run"], CHECK, EXPORT, IMPORT].choose(&mut dice).unwrap()),
            &harm,
        );
        assert!(files_under(&bot.path("data/backups")) == backups, "{harm}");
        bot.output(&["restore"]);
        assert!(bot.export() == stop.backed_up, "{harm} was not restored");
    }
    println!("{} opened whole, and {refused} were refused and restored", tries - refused);
    assert!(refused > 0);
}

#[test]
fn some_harmed_stores_each_open_whole_or_are_refused_and_restored() {
    each_opens_whole_or_is_refused_and_restored(9, 16, 1);
}

#[test]
#[ignore = "takes minutes; SEED chooses the harm"]
fn three_hundred_harmed_stores_each_open_whole_or_are_refused_and_restored() {
    let seed = env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    each_opens_whole_or_is_refused_and_restored(300, 300, seed);
}

pub fn cut_in_half(path: &Path) {
    let bytes = fs::read(path).unwrap();
    let used = bytes.iter().rposition(|&byte| byte != 0).unwrap();
    fs::write(path, &bytes[..used / 2]).unwrap();
}

fn stopped() -> Scene<Telegram> {
    let mut scene = Scene::start();
    scene.talk(ANA, "my cat is Miso");
    assert_eq!(scene.bot.terminate(), Some(0));
    scene
}

#[test]
fn the_command_that_it_names_restores_a_store_cut_in_half_and_keeps_the_damaged_one() {
    let mut scene = stopped();
    cut_in_half(&scene.bot.path("data/store/sled/db"));
    scene.bot.write("episodes.jsonl", EPISODE);
    for command in [CHECK, IMPORT] {
        assert_refused(scene.bot.run(command), command[0]);
    }
    scene.bot.write("out", "earlier");
    assert_refused(scene.bot.run(&["export", "out"]), "export");
    assert_eq!(fs::read_to_string(scene.bot.path("out")).unwrap(), "earlier");

    let said = scene.bot.refuses(&["run"], &["damaged"]);
    let command = Vec::from_iter(said.lines().last().unwrap().split_whitespace().skip(1));
    let done = scene.bot.output(&command);
    let aside = done.split_once("before is in ").unwrap().1.split_once(". It").unwrap().0;
    assert!(Path::new(aside).join("store/sled/db").exists());
    scene.start_bot();
    assert!(scene.prompt_for(ANA, "her name?").contains("my cat is Miso"));
}

#[test]
fn a_store_that_is_gone_is_not_replaced_by_an_empty_one() {
    let bot = &stopped().bot;
    fs::remove_dir_all(bot.path("data/store")).unwrap();
    for command in [CHECK, &["run"]] {
        assert_refused(bot.run(command), "no store");
    }
    bot.output(&["restore"]);
    assert!(bot.export().contains("Miso"));
}

#[test]
fn without_an_automatic_backup_it_asks_for_one_that_was_exported() {
    let bot = &stopped().bot;
    bot.output(&["export", "backup"]);
    fs::remove_dir_all(bot.path("data/backups")).unwrap();
    cut_in_half(&bot.path("data/store/sled/db"));
    bot.refuses(&["run"], &["damaged", "no automatic backup", "FILE"]);
    bot.refuses(&["restore"], &["no automatic backup"]);
    bot.output(&["restore", "backup"]);
    assert!(bot.export().contains("Miso"));
}

#[test]
fn the_store_of_chat_is_guarded_and_restored_too() {
    let bot = Bot::new("");
    bot.run_with_input(&["chat"], "/remember marmalade on Sundays");
    cut_in_half(&bot.path("data/chat/store/sled/db"));
    bot.refuses(&["chat"], &["the store is damaged", "betimes restore --chat"]);
    bot.output(&["restore", "--chat"]);
    assert!(bot.run_with_input(&["chat"], "/memory").stdout.contains("marmalade"));
}
