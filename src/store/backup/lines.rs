//! The whole store as JSON Lines, unsealed, and back.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, Write},
    path::Path,
};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::sealed::Broken;
use crate::store::{
    OpenError, Record, Store, Value,
    backing::{Entries, Order, overlay, starting_with},
    disk::is_record_key,
    marker::FORMAT,
    record,
};

const RECORDS_A_COMMIT: usize = 1000;
/// Above the largest record, a person's `/export` waiting in the outbox.
const MAX_LINE_BYTES: u64 = 64 << 20;

/// The value stays as it was stored, to the last digit of a float.
#[derive(Serialize, Deserialize)]
struct Entry {
    key: String,
    value: Box<RawValue>,
}

/// The first line, and the last.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Frame {
    Header {
        betimes_format: u32,
        /// How many it has followed. A restore repeats any later ones that it knows of.
        #[serde(default)]
        erasures: u64,
    },
    /// Shows that the file was neither cut short nor changed.
    End { records: usize, checksum: Option<String> },
}

enum Line {
    Record(Entry),
    Frame(Frame),
}

impl Line {
    fn parse(text: &str) -> serde_json::Result<Self> {
        let record = serde_json::from_str(text).map(Self::Record);
        record.or_else(|_| serde_json::from_str(text).map(Self::Frame))
    }
}

/// Of the records alone, so that other line endings change nothing.
#[derive(Default)]
struct Sum {
    records: usize,
    hasher: blake3::Hasher,
}

impl Sum {
    fn add(&mut self, Entry { key, value }: &Entry) {
        self.records += 1;
        self.hasher.update(key.as_bytes()).update(b"\n").update(value.get().as_bytes());
    }

    fn checksum(&self) -> String {
        self.hasher.finalize().to_hex().to_string()
    }
}

impl Store {
    /// Returns the number of records written. Of a damaged store, it writes no last line.
    pub fn export(&self, out: impl Write) -> io::Result<usize> {
        let all = starting_with("");
        let Some(snapshot) = self.home.as_ref().map(|home| home.disk.snapshot()) else {
            return write(self.entries(all, Order::Rising), 0, out);
        };
        let (erasures, pending) = (snapshot.tally.erasures, self.pending.range(all));
        write(overlay(Box::new(snapshot), pending, Order::Rising, Value::clone), erasures, out)
    }
}

pub(super) fn write(entries: Entries, erasures: u64, mut out: impl Write) -> io::Result<usize> {
    write_line(&mut out, &Frame::Header { betimes_format: FORMAT, erasures })?;
    let mut sum = Sum::default();
    for entry in entries {
        let (key, value) = entry.map_err(io::Error::other)?;
        let entry = Entry { value: value.decode(&key).map_err(io::Error::other)?, key };
        sum.add(&entry);
        write_line(&mut out, &entry)?;
    }
    let (records, checksum) = (sum.records, Some(sum.checksum()));
    write_line(&mut out, &Frame::End { records, checksum })?;
    out.flush().map(|()| records)
}

fn write_line(mut out: impl Write, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut out, line)?;
    out.write_all(b"\n")
}

/// The records of one kind in a backup that [`Store::export`] has just written, from its start.
pub fn records_in<R: Record>(mut backup: &File) -> io::Result<impl Iterator<Item = io::Result<R>>> {
    #[derive(Deserialize)]
    struct Typed<R> {
        value: R,
    }
    backup.rewind()?;
    let start = format!(r#"{{"key":"{}"#, record::path::<R>(&()));
    let lines = BufReader::new(backup).lines();
    let of_kind = lines.filter(move |line| line.as_ref().map_or(true, |it| it.starts_with(&start)));
    Ok(of_kind.map(|line| Ok(serde_json::from_str::<Typed<R>>(&line?)?.value)))
}

/// What a backup's last line says. `None` if it is not the last line of a whole one.
pub fn records_in_backup(last_line: &str) -> Option<usize> {
    match serde_json::from_str(last_line) {
        Ok(Frame::End { records, .. }) => Some(records),
        _ => None,
    }
}

/// A backup that is being read.
pub(super) struct Backup<'a> {
    path: &'a Path,
    reader: Box<dyn BufRead>,
    line: usize,
    pub erasures: u64,
}

impl<'a> Backup<'a> {
    pub fn begin(path: &'a Path, reader: Box<dyn BufRead>) -> Result<Self, OpenError> {
        let mut backup = Self { path, reader, line: 0, erasures: 0 };
        match backup.next()? {
            Some(Line::Frame(Frame::Header { betimes_format, .. })) if betimes_format > FORMAT => {
                Err(OpenError::Newer { path: path.to_owned(), format: betimes_format })
            }
            Some(Line::Frame(Frame::Header { erasures, .. })) => Ok(Self { erasures, ..backup }),
            _ => Err(backup.fault("the file is damaged, or not one that `betimes export` wrote")),
        }
    }

    /// Returns the number of records.
    pub fn copy_into(&mut self, store: &mut Store) -> Result<usize, OpenError> {
        let mut sum = Sum::default();
        loop {
            match self.next()? {
                Some(Line::Record(entry)) if is_record_key(&entry.key) => {
                    sum.add(&entry);
                    store.pending.insert(entry.key, Some(Value::from_json(entry.value.get())));
                }
                Some(Line::Frame(Frame::End { records, checksum })) => {
                    break self.check(&sum, records, checksum)?;
                }
                Some(_) => return Err(self.fault("this is not a record")),
                None => return Err(self.fault("the file is cut short")),
            }
            if sum.records % RECORDS_A_COMMIT == 0 {
                store.commit()?;
            }
        }
        if self.next()?.is_some() {
            return Err(self.fault("the file goes on after the backup's end"));
        }
        store.commit()?;
        Ok(sum.records)
    }

    /// Whoever means to edit a backup takes its checksum out.
    fn check(&self, sum: &Sum, records: usize, stated: Option<String>) -> Result<(), OpenError> {
        if sum.records != records {
            return Err(self.fault(format!("found {} records of {records}", sum.records)));
        }
        if stated.is_some_and(|stated| stated != sum.checksum()) {
            return Err(
                self.fault("the checksum does not fit, so a record is damaged or was edited")
            );
        }
        Ok(())
    }

    fn next(&mut self) -> Result<Option<Line>, OpenError> {
        loop {
            self.line += 1;
            let mut bytes = Vec::new();
            match self.reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
                Ok(0) => return Ok(None),
                Ok(_) => {}
                Err(error) if Broken::is(&error) => {
                    return Err(OpenError::BrokenBackup(self.path.to_owned()));
                }
                Err(error) => return Err(self.fault(error.to_string())),
            }
            let damaged = || self.fault("the line is damaged, or not from `betimes export`");
            let text = str::from_utf8(&bytes).map_err(|_| damaged())?;
            let text = text.trim_start_matches('\u{feff}').trim();
            if !text.is_empty() {
                return Line::parse(text).map(Some).map_err(|_| damaged());
            }
        }
    }

    fn fault(&self, problem: impl Into<String>) -> OpenError {
        OpenError::BadBackup {
            path: self.path.to_owned(),
            line: self.line,
            problem: problem.into(),
        }
    }
}
