//! The stages of a rewrite, and an export, beside a writer that goes on.

use std::{
    collections::BTreeMap,
    io::{self, Read},
    thread,
};

use betimes::{
    chat::PersonId,
    store::{Folder, Record, Store, StoreError},
};
use rand::{
    Rng, SeedableRng,
    distr::{Alphanumeric, SampleString},
};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

const NOTES: u64 = 2000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Note(u64, String);

impl Record for Note {
    const KIND: &'static str = "note";
    type Key = u64;

    fn key(&self) -> u64 {
        self.0
    }

    fn about(&self) -> Option<PersonId> {
        None
    }
}

/// A store, and what it must hold.
struct Writer {
    store: Store,
    notes: BTreeMap<u64, Note>,
    dice: ChaCha8Rng,
    folder: Folder,
    _dir: TempDir,
}

impl Writer {
    fn new() -> Self {
        let _dir = TempDir::new().unwrap();
        let folder =
            Folder { data_dir: _dir.path().join("data"), key_file: _dir.path().join("key") };
        let (store, dice) = (folder.open_or_create().unwrap(), ChaCha8Rng::seed_from_u64(1));
        let mut writer = Self { store, notes: BTreeMap::new(), dice, folder, _dir };
        writer.commit(NOTES);
        writer
    }

    /// Some of the values lie in pieces.
    fn commit(&mut self, changes: u64) {
        for _ in 0..changes {
            let length = if self.dice.random_bool(0.1) { 9000 } else { 20 };
            let text = Alphanumeric.sample_string(&mut self.dice, length);
            let note = Note(self.dice.random_range(0..NOTES), text);
            if self.dice.random_bool(0.7) {
                self.store.put(&note).unwrap();
                self.notes.insert(note.0, note);
            } else {
                self.store.remove(&note);
                self.notes.remove(&note.0);
            }
        }
        self.store.commit().unwrap();
    }

    fn commit_beside<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> T {
        thread::scope(|threads| {
            let work = threads.spawn(work);
            while !work.is_finished() {
                self.commit(5);
            }
            work.join().unwrap()
        })
    }

    fn assert_whole_after_a_restart(self) {
        drop(self.store);
        assert!(
            self.folder.open().unwrap().all::<Note>(()).unwrap().iter().eq(self.notes.values())
        );
    }
}

#[test]
fn no_commit_is_lost_that_is_made_during_a_stage_or_between_two() {
    let mut writer = Writer::new();
    for _ in 0..3 {
        let rewrite = writer.store.begin_rewrite().unwrap();
        writer.commit(50);
        let copied = writer.commit_beside(|| rewrite.copy()).unwrap();
        writer.commit(50);
        let replaced = writer.store.finish_rewrite(copied).unwrap();
        writer.commit(50);
        writer.commit_beside(|| replaced.delete()).unwrap();
    }
    writer.assert_whole_after_a_restart();
}

#[test]
fn an_export_that_stalls_holds_up_no_commit_or_rewrite_and_is_still_of_one_commit() {
    let mut writer = Writer::new();
    let (reader, mut before) = (writer.store.reader(), Vec::new());
    reader.export(&mut before).unwrap();
    // The store is far more than a pipe holds.
    let ((mut pipe, out), mut exported) = (io::pipe().unwrap(), vec![0]);
    let export = thread::spawn(move || reader.export(out));
    pipe.read_exact(&mut exported).unwrap();

    writer.commit(300);
    writer.store.rewrite().unwrap();
    assert!(!writer.folder.store_path().join("sled").exists() && !export.is_finished());
    writer.commit(300);
    writer.commit_beside(|| pipe.read_to_end(&mut exported)).unwrap();
    export.join().unwrap().unwrap();
    assert!(exported == before);
}

#[test]
fn one_rewrite_runs_at_a_time_and_any_stage_may_be_dropped() {
    let mut writer = Writer::new();
    let rewrite = writer.store.begin_rewrite().unwrap();
    assert!(matches!(writer.store.begin_rewrite(), Err(StoreError::NotRewritten(_))));
    drop(rewrite);
    drop(writer.store.begin_rewrite().unwrap().copy().unwrap());
    writer.commit(50);
    let copied = writer.store.begin_rewrite().unwrap().copy().unwrap();
    drop(writer.store.finish_rewrite(copied).unwrap());
    writer.commit(50);
    writer.store.rewrite().unwrap();
    let is_there = |name| writer.folder.store_path().join(name).exists();
    assert_eq!(["sled", "sled.1", "sled.2"].map(is_there), [false, false, true]);
    writer.assert_whole_after_a_restart();
}

#[test]
fn a_copy_gives_up_once_the_writer_has_stopped() {
    let mut writer = Writer::new();
    let rewrite = writer.store.begin_rewrite().unwrap();
    writer.store = Store::in_memory();
    assert!(matches!(rewrite.copy(), Err(StoreError::Retired)));
    assert!(!writer.folder.store_path().join("sled.1").exists());
    writer.assert_whole_after_a_restart();
}
