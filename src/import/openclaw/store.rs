//! An agent's SQLite store, which holds the same entries as the transcript files that it replaced.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    time::SystemTime,
};

use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, Row, types::ValueRef};
use serde::Deserialize;

use super::transcript::{Exchange, Session};
use crate::import::{
    Fault, Item, Take,
    json::{self, MAX_ENTRY_BYTES, TOO_LONG},
    unpack,
};

/// The byte of the file's header that is 2 if it keeps a write-ahead log.
const WRITE_VERSION: usize = 18;
const LOG_OUT_OF_REACH: &str = "SQLite cannot open the -wal and -shm files that belong beside it; check that both are there and readable, and that a systemd unit has SecureBits=no-setuid-fixup";

/// It stays in one transaction, so each reading finds the same entries.
pub struct Store {
    connection: Connection,
    path: PathBuf,
    /// When the file last changed, if it is read without locks.
    unlocked_since: Option<SystemTime>,
}

impl Store {
    /// `header` is the start of the file.
    pub fn open(path: &Path, header: &[u8]) -> Result<Self, Fault> {
        let path = path.canonicalize()?;
        // With OpenClaw stopped there is no log. SQLite would make one, or fail where it may not.
        let mut log = path.clone().into_os_string();
        log.push("-wal");
        let is_at_rest = header.get(WRITE_VERSION) == Some(&2) && !Path::new(&log).exists();
        let unlocked_since = is_at_rest.then(|| fs::metadata(&path)?.modified()).transpose()?;
        let bytes = path.as_os_str().as_encoded_bytes().iter();
        let escaped = String::from_iter(bytes.map(|byte| format!("%{byte:02x}")));
        let address = format!("file:{escaped}?immutable={}", u8::from(is_at_rest));
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(address, flags)?;
        let begun = connection
            .execute_batch("PRAGMA trusted_schema = OFF; PRAGMA cache_size = -512; BEGIN");
        let store = Self { connection, path, unlocked_since };
        match begun.and_then(|()| store.has("transcript_events", "event_json")) {
            Ok(true) => Ok(store),
            Ok(false) => {
                Err(Fault::Unknown("it is an SQLite file without OpenClaw's transcript_events"))
            }
            Err(error) => Err(match error.sqlite_error_code() {
                Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => {
                    Fault::Whole(LOG_OUT_OF_REACH.to_owned())
                }
                _ => error.into(),
            }),
        }
    }

    pub fn read(&self, take: Take) -> Result<(), Fault> {
        let read = (self.cold_sessions(take))
            .and_then(|()| self.archived_sessions(take))
            .and_then(|()| self.live_sessions(take));
        match self.unlocked_since {
            Some(since) if fs::metadata(&self.path)?.modified()? != since => {
                Err(Fault::Whole("OpenClaw started while it was read; import it again".to_owned()))
            }
            _ => read,
        }
    }

    /// Tables and columns have been added from version to version.
    fn has(&self, table: &str, column: &str) -> rusqlite::Result<bool> {
        let query = "SELECT count(*) FROM sqlite_schema s, pragma_table_info(s.name) c
            WHERE s.type = 'table' AND s.name = ?1 AND c.name = ?2";
        self.connection.query_row(query, [table, column], |row| row.get(0))
    }

    fn session(&self, id: &str) -> rusqlite::Result<Session> {
        for table in ["session_windows", "sessions"] {
            if self.has(table, "chat_type")? && self.has(table, "session_key")? {
                let query =
                    format!("SELECT session_key, chat_type FROM {table} WHERE session_id = ?1");
                if let Some(row) = self.connection.prepare(&query)?.query([id])?.next()? {
                    let (key, chat): (Option<String>, Option<String>) = (row.get(0)?, row.get(1)?);
                    return Ok(Session::of(&key.unwrap_or_default(), chat.as_deref()));
                }
            }
        }
        Ok(Session::default())
    }

    fn live_sessions(&self, take: Take) -> Result<(), Fault> {
        let packed =
            if self.has("transcript_events", "event_zstd")? { "event_zstd" } else { "NULL" };
        let fits = format!("octet_length(coalesce(event_json, {packed})) <= {MAX_ENTRY_BYTES}");
        let mut entries = self.connection.prepare(&format!(
            "SELECT seq, iif({fits}, event_json, NULL), iif({fits}, {packed}, NULL)
            FROM transcript_events WHERE session_id = ?1 ORDER BY seq"
        ))?;
        self.each_row("SELECT DISTINCT session_id FROM transcript_events ORDER BY 1", |session| {
            let id: String = session.get(0)?;
            let mut exchange = Exchange::new(take, self.session(&id)?);
            let mut rows = entries.query([&id])?;
            while let Some(row) = rows.next()? {
                let seq: i64 = row.get(0)?;
                let read = match (row.get_ref(1)?, row.get_ref(2)?) {
                    (ValueRef::Text(entry) | ValueRef::Blob(entry), _) => exchange.read(entry),
                    (_, ValueRef::Blob(packed)) => {
                        unpacked(packed).and_then(|it| exchange.read(&it))
                    }
                    _ => Err("the entry is missing, or larger than 64 MiB".to_owned()),
                };
                read.map_err(|cause| Fault::At {
                    place: format!("session {id:?}, entry {seq}"),
                    cause,
                })?;
            }
            exchange.finish()
        })
    }

    /// Those that were reset, deleted or pruned. Each is one transcript.
    fn archived_sessions(&self, take: Take) -> Result<(), Fault> {
        let table = "session_transcript_archives";
        if !self.has(table, "archive_blob")? {
            return Ok(());
        }
        self.each_row(
            &format!("SELECT rowid, session_id, session_key, encoding FROM {table}"),
            |row| {
                let (id, key, encoding): (String, String, String) =
                    (row.get(1)?, row.get(2)?, row.get(3)?);
                let mut blob =
                    self.connection.blob_open(MAIN_DB, table, "archive_blob", row.get(0)?, true)?;
                let mut exchange = Exchange::new(take, Session::of(&key, None));
                let (bytes, each) = (blob.len() as u64, |line: &[u8]| exchange.read(line));
                let read = match &*encoding {
                    "zstd" => json::lines(&mut unpack::zstd(blob, bytes), each),
                    _ => json::lines(&mut blob, each),
                };
                read.map_err(|fault| fault.within(&format!("the archive of session {id:?}")))?;
                exchange.finish()
            },
        )
    }

    /// Those that have long been idle. Each is a file of rows, which a backup takes back in.
    fn cold_sessions(&self, take: Take) -> Result<(), Fault> {
        let table = "session_transcript_cold_archives";
        if !self.has(table, "archive_name")? {
            return Ok(());
        }
        self.each_row(
            &format!("SELECT rowid, session_id, archive_name, storage FROM {table}"),
            |row| {
                let (id, name, storage): (String, String, String) =
                    (row.get(1)?, row.get(2)?, row.get(3)?);
                let mut exchange = Exchange::new(take, self.session(&id)?);
                let each = |line: &[u8]| match json::parse_line(line)? {
                    ColdLine { row: Some(ColdRow { event_json: Some(entry) }) } => {
                        exchange.read(entry.as_bytes())
                    }
                    _ => Ok(()),
                };
                let read = if storage == "sqlite" {
                    let blob = self.connection.blob_open(
                        MAIN_DB,
                        table,
                        "archive_blob",
                        row.get(0)?,
                        true,
                    )?;
                    let bytes = blob.len() as u64;
                    json::lines(&mut unpack::zstd(blob, bytes), each)
                } else {
                    let file = self.cold_file(&name).map_err(Fault::Io);
                    file.and_then(|(file, bytes)| json::lines(&mut unpack::zstd(file, bytes), each))
                };
                let place = format!("the cold archive {name:?}");
                match read {
                    // It will not come back, and must not stop the capture of all else.
                    Err(Fault::Io(error)) if error.kind() == io::ErrorKind::NotFound => {
                        take(Item::Note(format!("{place} is missing, and left out")))
                            .map_err(Fault::Whole)
                    }
                    read => read.map_err(|it| it.within(&place)).and_then(|()| exchange.finish()),
                }
            },
        )
    }

    fn cold_file(&self, name: &str) -> io::Result<(File, u64)> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let folder =
            if folder.ends_with("agent") { &folder.with_file_name("sessions") } else { folder };
        let name = Path::new(name).file_name().unwrap_or_default();
        let file = File::open(folder.join("cold").join(name))?;
        file.metadata().map(|it| (file, it.len()))
    }

    fn each_row(
        &self,
        query: &str,
        mut each: impl FnMut(&Row) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut query = self.connection.prepare(query)?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            each(row)?;
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct ColdLine {
    row: Option<ColdRow>,
}

#[derive(Deserialize)]
struct ColdRow {
    event_json: Option<String>,
}

fn unpacked(packed: &[u8]) -> Result<Vec<u8>, String> {
    let mut entry = Vec::new();
    let mut input = unpack::zstd(packed, packed.len() as u64).take(MAX_ENTRY_BYTES + 1);
    match input.read_to_end(&mut entry).map_err(|error| error.to_string())? as u64 {
        ..=MAX_ENTRY_BYTES => Ok(entry),
        _ => Err(TOO_LONG.to_owned()),
    }
}
