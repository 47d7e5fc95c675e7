//! Backups that are made while the store is being written to.

use std::io::{self, Write};

use super::*;

/// Commits something between any two lines of an export.
struct Meddler<'a> {
    store: &'a mut Store,
    dice: ChaCha8Rng,
    written: Vec<u8>,
}

impl Write for Meddler<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes == b"\n" {
            let length = [3, 9000][self.dice.random_range(0..2)];
            let note = note(ANA, self.dice.random_range(0..800), &noise(length));
            match self.dice.random() {
                true => self.store.put(&note).unwrap(),
                false => self.store.remove(&note),
            }
            self.store.commit().unwrap();
        }
        self.written.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_backup_holds_one_commit_whatever_is_written_meanwhile() {
    let (_dir, folder) = folder();
    let mut store = folder.open_or_create().unwrap();
    for number in (0..700).step_by(2) {
        store.put(&note(ANA, number, &noise(if number % 10 == 0 { 5000 } else { 5 }))).unwrap();
    }
    store.commit().unwrap();
    let (before, reader) = (exported(&store), store.reader());
    let dice = ChaCha8Rng::seed_from_u64(1);
    let mut meddler = Meddler { store: &mut store, dice, written: Vec::new() };
    reader.export(&mut meddler).unwrap();
    assert!(meddler.written == before.as_bytes());
    assert!(exported(&store) != before);
}

#[test]
fn a_backup_that_fails_leaves_the_earlier_one() {
    let (_dir, folder) = folder();
    let mut store = folder.open_or_create().unwrap();
    store.back_up().unwrap();
    let (earlier, obstacle) = (folder.latest_backup(), folder.backups_path().join("draft"));
    store.put(&note(ANA, 1, "later")).unwrap();
    store.commit().unwrap();
    fs::create_dir(&obstacle).unwrap();
    store.back_up().unwrap();
    assert!(earlier.is_some() && folder.latest_backup() == earlier);

    fs::remove_dir(obstacle).unwrap();
    store.back_up().unwrap();
    assert!(folder.latest_backup() != earlier);
}
