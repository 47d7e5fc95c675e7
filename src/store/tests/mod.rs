//! One contract for both backings, and what only a folder can get wrong.

mod backups;
mod damage;

use std::{collections::BTreeMap, fs, path::Path};

use chrono::DateTime;
use rand::{
    Rng, SeedableRng,
    distr::{Alphanumeric, SampleString},
};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::*;
use crate::chat::{PersonId, Platform, Time};

pub const ANA: PersonId =
    PersonId::first_met_on(crate::chat::AccountId::new(Platform::Telegram, 1));
const BO: PersonId = PersonId::first_met_on(crate::chat::AccountId::new(Platform::Telegram, 12));

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note(PersonId, u64, String);

impl Record for Note {
    const KIND: &'static str = "note";
    type Key = (PersonId, u64);

    fn key(&self) -> Self::Key {
        (self.0, self.1)
    }

    fn about(&self) -> Option<PersonId> {
        Some(self.0)
    }
}

impl Alarm for Note {
    fn spell_name(&self, name: &mut String) {
        self.key().spell(name);
    }

    fn about(&self) -> Option<PersonId> {
        Some(self.0)
    }
}

pub fn note(person: PersonId, number: u64, text: &str) -> Note {
    Note(person, number, text.to_owned())
}

/// Text that does not compress, so that on the disk it is as long as it looks.
pub fn noise(length: usize) -> String {
    Alphanumeric.sample_string(&mut ChaCha8Rng::seed_from_u64(length as u64), length)
}

fn second(n: i64) -> Time {
    DateTime::from_timestamp(n, 0).unwrap()
}

pub fn folder() -> (TempDir, Folder) {
    let dir = TempDir::new().unwrap();
    let folder = Folder { data_dir: dir.path().join("data"), key_file: dir.path().join("key") };
    (dir, folder)
}

fn on_both_backings(check: impl Fn(&mut Store)) {
    check(&mut Store::in_memory());
    let (_dir, folder) = folder();
    check(&mut folder.open_or_create().unwrap());
}

pub fn restore(folder: &Folder, file: &Path) -> Result<Restored, OpenError> {
    Restoration { folder, old_key: None, erase: &mut Store::erase }.of_file(file)
}

/// Its records, without the header.
fn dump(store: &Store) -> String {
    exported(store).split_once('\n').unwrap().1.to_owned()
}

fn exported(store: &Store) -> String {
    let mut bytes = Vec::new();
    store.export(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub fn copy_folder(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
        let target = to.join(entry.path().strip_prefix(from).unwrap());
        match entry.file_type().is_dir() {
            true => fs::create_dir_all(target).unwrap(),
            false => drop(fs::copy(entry.path(), target).unwrap()),
        }
    }
}

pub fn bytes_under(path: &Path) -> Vec<u8> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| bytes_under(&entry.unwrap().path())).collect(),
        Err(_) => fs::read(path).unwrap(),
    }
}

#[test]
fn reads_agree_with_a_plain_map_whatever_is_still_pending() {
    on_both_backings(|store| {
        let mut dice = ChaCha8Rng::seed_from_u64(1);
        let mut expected = BTreeMap::new();
        for _ in 0..400 {
            // Some values span several pieces, and some end at a piece's very edge.
            let length = [3, dice.random_range(3710..3730), 9000][dice.random_range(0..3)];
            let person = [ANA, BO][dice.random_range(0..2)];
            let note = Note(person, dice.random_range(5..45), noise(length));
            match dice.random_range(0..6) {
                0 => {
                    store.commit().unwrap();
                    let reader = store.reader();
                    assert!(reader.all::<Note>(()).unwrap().iter().eq(expected.values()));
                    assert_eq!(reader.get(note.key()).unwrap().as_ref(), expected.get(&note.key()));
                }
                1 | 2 => {
                    store.remove(&note);
                    expected.remove(&note.key());
                }
                _ => {
                    store.put(&note).unwrap();
                    expected.insert(note.key(), note.clone());
                }
            }
            assert_eq!(store.get(note.key()).unwrap().as_ref(), expected.get(&note.key()));
            let mut anas: Vec<_> = expected.values().filter(|n| n.0 == ANA).cloned().collect();
            let some = dice.random_range(0..4);
            let first = store.scan::<Note>(ANA).take(some).map(Result::unwrap);
            assert!(first.eq(anas.iter().take(some).cloned()));
            let last = store.scan_back::<Note>(ANA).take(some).map(Result::unwrap);
            assert!(last.eq(anas.iter().rev().take(some).cloned()));
            assert_eq!(store.all::<Note>(ANA).unwrap(), anas);
            assert_eq!(store.all_about::<Note>(ANA).unwrap(), anas);
            let keys = store.keys(starting_with("note/"), Order::Rising).map(Result::unwrap);
            assert!(keys.eq(expected.keys().map(record::path::<Note>)));
            anas.reverse();
            assert_eq!(store.scan_back(ANA).collect::<Result<Vec<Note>>>().unwrap(), anas);
        }
    });
}

#[test]
fn timers_fire_once_in_order_and_a_name_has_one() {
    on_both_backings(|store| {
        store.set_timer(second(30), note(ANA, 1, "replaced")).unwrap();
        store.set_timer(second(20), note(BO, 1, "first")).unwrap();
        store.commit().unwrap();
        store.set_timer(second(40), note(ANA, 1, "second")).unwrap();
        assert_eq!(store.next_wake().unwrap(), Some(second(20)));
        assert_eq!(store.take_due::<Note>(second(19)).unwrap(), None);
        let due = std::iter::from_fn(|| {
            let due = store.take_due::<Note>(second(99)).unwrap();
            due.inspect(|(_, note)| store.cancel_timer(note).unwrap())
        });
        assert_eq!(due.map(|(_, note)| note.2).collect::<Vec<_>>(), ["first", "second"]);
        assert_eq!(dump(store), dump(&Store::in_memory()));
    });
}

#[test]
fn erasing_a_person_leaves_no_record_timer_or_index() {
    on_both_backings(|store| {
        store.put(&note(BO, 1, "stays")).unwrap();
        let before = dump(store);
        store.put(&note(ANA, 1, "goes")).unwrap();
        store.commit().unwrap();
        store.set_timer(second(5), note(ANA, 2, "goes too")).unwrap();
        store.erase(ANA).unwrap();
        store.commit().unwrap();
        assert_eq!(dump(store), before);
    });
}

#[test]
fn only_what_was_committed_survives_and_none_of_it_is_readable() {
    let (_dir, folder) = folder();
    let mut store = folder.open_or_create().unwrap();
    store.put(&note(ANA, 1, "marmalade")).unwrap();
    store.commit().unwrap();
    store.put(&note(ANA, 2, "never committed")).unwrap();
    drop(store);
    let on_disk = String::from_utf8_lossy(&bytes_under(&folder.data_dir)).into_owned();
    assert!(on_disk.contains("note/telegram:1/") && !on_disk.contains("marmalade"));
    assert_eq!(folder.open().unwrap().all::<Note>(()).unwrap(), [note(ANA, 1, "marmalade")]);
}

#[test]
fn a_store_that_is_not_ours_to_open_is_refused_untouched() {
    let (_dir, folder) = folder();
    let store = folder.open_or_create().unwrap();
    assert!(matches!(folder.open_or_create(), Err(OpenError::InUse(_))));
    drop(store);

    fs::remove_file(&folder.key_file).unwrap();
    assert!(matches!(folder.open_or_create(), Err(OpenError::KeyMissing(_))));
    fs::write(&folder.key_file, "another key of more than thirty-two characters").unwrap();
    assert!(matches!(folder.open_or_create(), Err(OpenError::KeyWrong(_))));

    fs::write(folder.store_path().join("format.json"), r#"{"format":3}"#).unwrap();
    let before = bytes_under(&folder.data_dir);
    assert!(matches!(folder.open_or_create(), Err(OpenError::Newer { format: 3, .. })));
    assert!(bytes_under(&folder.data_dir) == before);
}

#[test]
fn a_backup_restores_whole_or_not_at_all() {
    let mut store = Store::in_memory();
    store.put(&note(ANA, 1, &format!("聊{}", noise(15_000)))).unwrap();
    store.set_timer(second(5), note(BO, 2, "soon")).unwrap();
    let backup = exported(&store);
    let (dir, folder) = folder();
    let file = dir.path().join("backup.jsonl");

    fs::write(&file, backup.trim_end().rsplit_once('\n').unwrap().0).unwrap();
    assert!(restore(&folder, &file).unwrap_err().to_string().contains("cut short"));
    assert!(!folder.has_store());

    fs::write(&file, format!("\u{feff}{}", backup.replace('\n', "\r\n\r\n"))).unwrap();
    restore(&folder, &file).unwrap();
    assert_eq!(exported(&folder.open().unwrap()), backup);
    assert!(matches!(restore(&folder, &file), Err(OpenError::Occupied(_))));
}

#[test]
fn a_backup_that_was_changed_is_refused_unless_its_checksum_is_taken_out() {
    let mut store = Store::in_memory();
    store.put(&note(ANA, 1, "quince")).unwrap();
    let changed = exported(&store).replace("quince", "damson");
    let (dir, folder) = folder();
    let file = dir.path().join("backup.jsonl");

    fs::write(&file, &changed).unwrap();
    assert!(restore(&folder, &file).unwrap_err().to_string().contains("checksum"));
    fs::write(&file, changed.replace(r#""betimes_format":2"#, r#""betimes_format":3"#)).unwrap();
    assert!(matches!(restore(&folder, &file), Err(OpenError::Newer { format: 3, .. })));
    assert!(!folder.has_store());

    fs::write(&file, format!("{}}}", changed.split(r#","checksum""#).next().unwrap())).unwrap();
    restore(&folder, &file).unwrap();
    assert_eq!(folder.open().unwrap().all::<Note>(()).unwrap(), [note(ANA, 1, "damson")]);
}

/// Ana's notes have been erased, and Bo's are there.
fn half_erased(folder: &Folder) -> Store {
    let mut store = folder.open_or_create().unwrap();
    for number in 0..50 {
        store.put(&note(ANA, number, "goes")).unwrap();
        store.put(&note(BO, number, &noise(number as usize * 200))).unwrap();
    }
    store.commit().unwrap();
    store.erase(ANA).unwrap();
    store.commit().unwrap();
    store
}

fn names_ana(folder: &Folder) -> bool {
    String::from_utf8_lossy(&bytes_under(&folder.data_dir)).contains("telegram:1/")
}

#[test]
fn a_rewrite_drops_the_bytes_of_what_was_erased_and_readers_follow_it() {
    let (_dir, folder) = folder();
    let mut store = half_erased(&folder);
    let (before, reader) = (dump(&store), store.reader());
    assert!(names_ana(&folder));
    store.rewrite().unwrap();
    assert!(!names_ana(&folder));
    assert_eq!(dump(&reader), before);

    store.put(&note(BO, 99, "afterwards")).unwrap();
    store.commit().unwrap();
    assert!(dump(&reader).contains("afterwards"));
    assert!(matches!(folder.open(), Err(OpenError::InUse(_))));
    drop((store, reader));
    assert!(dump(&folder.open().unwrap()).contains("afterwards"));
}

#[test]
fn whatever_a_rewrite_that_was_cut_off_has_left_the_next_start_clears_away() {
    let (dir, folder) = folder();
    let mut store = half_erased(&folder);
    let before = dump(&store);
    let [midway, old] = ["midway", "old"].map(|name| dir.path().join(name));
    copy_folder(&folder.store_path().join("sled"), &old);
    let copied = store.begin_rewrite().unwrap().copy().unwrap();
    copy_folder(&folder.data_dir, &midway);
    store.finish_rewrite(copied).unwrap().delete().unwrap();
    drop(store);

    let midway = Folder { data_dir: midway, ..folder.clone() };
    assert!(midway.store_path().join("sled.1").exists());
    assert_eq!(dump(&midway.open().unwrap()), before);
    assert!(!midway.store_path().join("sled.1").exists());

    // The marker has moved on, but the old generation is still there.
    copy_folder(&old, &folder.store_path().join("sled"));
    assert!(names_ana(&folder));
    assert_eq!(dump(&folder.open().unwrap()), before);
    assert!(!names_ana(&folder));
}

#[test]
fn a_rewrite_that_fails_leaves_the_store_in_use() {
    let (_dir, folder) = folder();
    let mut store = half_erased(&folder);
    let (before, obstacle) = (dump(&store), folder.store_path().join("format.draft"));
    fs::create_dir(&obstacle).unwrap();
    assert!(matches!(store.rewrite(), Err(StoreError::NotRewritten(_))));
    assert!(!folder.store_path().join("sled.1").exists());
    assert_eq!(dump(&store), before);

    fs::remove_dir(obstacle).unwrap();
    store.rewrite().unwrap();
    assert!(!names_ana(&folder) && dump(&store) == before);
}

#[test]
fn a_store_whose_data_is_gone_is_not_taken_for_an_empty_one() {
    let (_dir, folder) = folder();
    drop(half_erased(&folder));
    fs::remove_dir_all(folder.store_path().join("sled")).unwrap();
    assert!(matches!(folder.open_or_create(), Err(OpenError::Store(StoreError::Damaged(_)))));
}

#[test]
fn a_start_that_was_cut_off_while_sled_wrote_its_snapshot_loses_nothing() {
    let (_dir, folder) = folder();
    let before = dump(&half_erased(&folder));
    fs::write(folder.store_path().join("sled/snap.0000000000FFFFFF.generating"), "").unwrap();
    assert_eq!(dump(&folder.open().unwrap()), before);
}
