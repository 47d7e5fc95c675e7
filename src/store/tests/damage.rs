//! Each way in which sled's files can lose something without sled saying so.

use std::{path::PathBuf, thread, time::Duration};

use super::*;

fn sled_file(folder: &Folder, name: &str) -> PathBuf {
    folder.store_path().join("sled").join(name)
}

fn with_notes(folder: &Folder, numbers: Range<u64>) -> Store {
    let mut store = folder.open_or_create().unwrap();
    for number in numbers {
        store.put(&note(ANA, number, "marmalade")).unwrap();
    }
    store.commit().unwrap();
    store
}

/// Changes a record, and not the tally.
fn behind_its_back(folder: &Folder, change: impl FnOnce(&sled::Db) -> sled::Result<()>) {
    let tree = loop {
        match sled::open(sled_file(folder, "")) {
            Ok(tree) => break tree,
            Err(error) => assert!(error.to_string().contains("lock"), "{error}"),
        }
        thread::yield_now();
    };
    change(&tree).unwrap();
    tree.flush().unwrap();
}

fn key(number: u64) -> String {
    record::path::<Note>(&(ANA, number))
}

fn sign(opened: Result<Store, OpenError>) -> Sign {
    match opened.err() {
        Some(OpenError::Store(StoreError::Damaged(sign))) => sign,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_store_that_has_gone_back_to_an_earlier_commit_is_refused_for_good() {
    let (_dir, folder) = folder();
    let mut store = with_notes(&folder, 0..5);
    let earlier = fs::read(sled_file(&folder, "db")).unwrap();
    store.put(&note(BO, 1, "the last")).unwrap();
    store.commit().unwrap();
    drop(store);
    fs::write(sled_file(&folder, "db"), earlier).unwrap();
    assert!(matches!(sign(folder.open()), Sign::Behind));
    assert!(matches!(sign(folder.open()), Sign::FoundEarlier));
}

/// Five notes, and a sixth that the witness has not heard of. Returns the log as it was before that.
fn killed_before_the_witness_heard(folder: &Folder) -> Vec<u8> {
    let mut store = with_notes(folder, 0..5);
    let [log, witness] = ["db", "commits"].map(|name| fs::read(sled_file(folder, name)).unwrap());
    store.put(&note(BO, 1, "the last")).unwrap();
    store.commit().unwrap();
    drop(store);
    fs::write(sled_file(folder, "commits"), witness).unwrap();
    log
}

#[test]
fn a_commit_that_a_kill_kept_from_the_witness_is_no_damage() {
    let (_dir, folder) = folder();
    killed_before_the_witness_heard(&folder);
    assert_eq!(folder.open().unwrap().all::<Note>(()).unwrap().len(), 6);
}

#[test]
fn such_a_commit_may_be_lost_since_nothing_has_acted_on_it() {
    let (_dir, folder) = folder();
    let earlier = killed_before_the_witness_heard(&folder);
    fs::write(sled_file(&folder, "db"), earlier).unwrap();
    assert_eq!(folder.open().unwrap().all::<Note>(()).unwrap().len(), 5);
}

#[test]
fn once_such_a_commit_has_been_read_its_loss_is_damage() {
    let (_dir, folder) = folder();
    let earlier = killed_before_the_witness_heard(&folder);
    drop(folder.open_to_read().unwrap());
    fs::write(sled_file(&folder, "db"), earlier).unwrap();
    // sled took a snapshot as it opened, which would give the loss away before the witness could.
    for file in fs::read_dir(sled_file(&folder, "")).unwrap().map(Result::unwrap) {
        if file.file_name().to_string_lossy().starts_with("snap.") {
            fs::remove_file(file.path()).unwrap();
        }
    }
    assert!(matches!(sign(folder.open()), Sign::Behind));
}

#[test]
fn a_record_that_is_lost_or_out_of_date_is_noticed() {
    for is_lost in [true, false] {
        let (_dir, folder) = folder();
        drop(with_notes(&folder, 0..5));
        let mut old = None;
        behind_its_back(&folder, |tree| tree.get(key(2)).map(|value| old = value));
        let mut store = folder.open().unwrap();
        store.put(&note(ANA, 2, "quince")).unwrap();
        store.commit().unwrap();
        drop(store);
        let old = old.filter(|_| !is_lost);
        behind_its_back(&folder, |tree| tree.fetch_and_update(key(2), |_| old.clone()).map(drop));
        assert!(matches!(sign(folder.open()), Sign::Incomplete));
    }
}

#[test]
fn no_flipped_bit_in_the_marker_passes_for_anything_but_damage() {
    let (_dir, folder) = folder();
    with_notes(&folder, 0..5).rewrite().unwrap();
    let path = folder.store_path().join("format.json");
    let whole = fs::read(&path).unwrap();
    for bit in 0..whole.len() * 8 {
        let mut flipped = whole.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        fs::write(&path, flipped).unwrap();
        assert!(matches!(sign(folder.open()), Sign::Changed(_) | Sign::OtherFormat(..)));
    }
    fs::write(&path, whole).unwrap();
    assert_eq!(folder.open().unwrap().all::<Note>(()).unwrap().len(), 5);
}

/// Flips a bit of one record, and leaves the file's size and time as a clean stop did.
fn rot(folder: &Folder, number: u64) {
    let (mut sealed, path) = (None, sled_file(folder, "db"));
    behind_its_back(folder, |tree| tree.get(key(number)).map(|it| sealed = it));
    drop(folder.open().unwrap());
    let (mut bytes, sealed) = (fs::read(&path).unwrap(), sealed.unwrap());
    let changed = path.metadata().unwrap().modified().unwrap();
    let place = bytes.windows(sealed.len()).rposition(|bytes| sealed == bytes).unwrap();
    bytes[place] ^= 1;
    fs::write(&path, bytes).unwrap();
    fs::File::open(&path).unwrap().set_modified(changed).unwrap();
}

#[test]
fn a_large_store_that_has_rotted_unseen_is_caught_by_its_keeper_and_copied_nowhere() {
    // sled writes a batch in a random order, and as it opens it sees rot near the end of its log.
    let unseen = (0..10).find_map(|_| {
        let (dir, folder) = folder();
        with_notes(&folder, 0..disk::FEW_RECORDS + 1).back_up().unwrap();
        let backups = bytes_under(&folder.backups_path());
        rot(&folder, disk::FEW_RECORDS / 2);
        match folder.open() {
            Err(OpenError::Store(StoreError::Damaged(_))) => None,
            opened => Some((dir, folder, backups, opened.unwrap())),
        }
    });
    let (_dir, folder, backups, mut store) = unseen.expect("a large store opens unread");

    let (tell, told) = std::sync::mpsc::channel();
    let mut keeper = Keeper::start(&store, move || tell.send(()).unwrap()).unwrap();
    told.recv_timeout(Duration::from_secs(120)).unwrap();
    assert!(matches!(keeper.stop(), Err(StoreError::Damaged(_))));
    assert!(matches!(store.rewrite(), Err(StoreError::Damaged(_))));
    assert!(bytes_under(&folder.backups_path()) == backups);
}
