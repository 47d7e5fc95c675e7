use std::{fs, path::PathBuf};

use rusqlite::{Connection, params};
use serde_json::json;
use tempfile::TempDir;

use crate::import::{
    files_in,
    trial::{self, Trial, zstd},
};

const TRANSCRIPT: &str = include_str!("../fixtures/transcript.jsonl");

/// An agent's folder, with its store held open as by a running OpenClaw.
struct Agent {
    folder: TempDir,
    store: Connection,
}

impl Agent {
    fn new() -> Self {
        // SQLite reads these marks in a path as parts of an address.
        let folder = TempDir::with_prefix("an agent?#%").unwrap();
        for name in ["agent", "sessions/cold"] {
            fs::create_dir_all(folder.path().join(name)).unwrap();
        }
        let store = Connection::open(folder.path().join("agent/openclaw-agent.sqlite")).unwrap();
        store.execute_batch(include_str!("../fixtures/openclaw.sql")).unwrap();
        Self { folder, store }
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("agent/openclaw-agent.sqlite")
    }

    /// Every other entry is compressed.
    fn log(&self, session: &str, transcript: &str) {
        for (entry, seq) in transcript.lines().zip(0..) {
            let (plain, packed) =
                ((seq % 2 == 1).then_some(entry), (seq % 2 == 0).then(|| zstd(entry)));
            let insert = "INSERT INTO transcript_events VALUES (?, ?, ?, ?)";
            self.store.execute(insert, params![session, seq, plain, packed]).unwrap();
        }
    }

    fn lines(&self) -> Vec<String> {
        let found = ana().read(&ana().check(&self.path()).unwrap()).unwrap();
        found.iter().map(|(_, episode)| trial::line(episode)).collect()
    }

    fn refusal(&self) -> String {
        ana().check(&self.path()).err().unwrap().to_string()
    }
}

fn ana() -> Trial {
    Trial::of("telegram:101")
}

fn turn(id: &str, fields: &str) -> String {
    format!(
        r#"{{"type":"message","id":"{id}","timestamp":"2025-03-02T10:00:00Z","message":{{"role":"user",{fields}}}}}"#
    )
}

#[test]
fn each_place_in_the_store_gives_the_episodes_of_the_transcript_file() {
    let rows = TRANSCRIPT.lines().map(|it| json!({"kind": "event", "row": {"event_json": it}}));
    let rows = [json!({"kind": "header"})].into_iter().chain(rows).map(|it| format!("{it}\n"));
    let cold = zstd(&String::from_iter(rows));
    let places = [
        ("archives VALUES ('s', 'agent:main:main', 'zstd', ?)", Some(zstd(TRANSCRIPT))),
        ("archives VALUES ('s', 'agent:main:main', 'identity', ?)", Some(TRANSCRIPT.into())),
        ("cold_archives VALUES ('s', 'gone.jsonl.zst', 'sqlite', ?)", Some(cold.clone())),
        ("cold_archives VALUES ('s', 's.jsonl.zst', 'file', ?)", None),
    ];
    for place in places.into_iter().map(Some).chain([None]) {
        let agent = Agent::new();
        fs::write(agent.folder.path().join("sessions/cold/s.jsonl.zst"), &cold).unwrap();
        if let Some((row, blob)) = place {
            agent.store.execute(&format!("INSERT INTO session_transcript_{row}"), [blob]).unwrap();
        } else {
            agent.log("s", TRANSCRIPT);
        }
        assert_eq!(agent.lines(), ana().lines(TRANSCRIPT));
        let found = ana().read(&ana().check(&agent.path()).unwrap()).unwrap();
        let identities = Vec::from_iter(found.into_iter().map(|(_, it)| it.identity));
        assert_eq!(identities, ana().identities(TRANSCRIPT));
    }
}

#[test]
fn openclaw_writes_on_during_an_import_and_that_waits_for_the_next() {
    let agent = Agent::new();
    agent.log("s", TRANSCRIPT);
    let checked = ana().check(&agent.path()).unwrap();
    agent.log("t", &turn("a", r#""content":"later""#));
    agent.store.execute_batch("BEGIN IMMEDIATE; DELETE FROM transcript_events").unwrap();
    assert_eq!(ana().read(&checked).unwrap().len(), 4);
    assert_eq!(agent.lines().len(), 5);
}

#[test]
fn a_store_at_rest_is_left_as_it_was() {
    let agent = Agent::new();
    agent.log("s", TRANSCRIPT);
    let (path, Agent { folder, store }) = (agent.path(), agent);
    drop(store);
    let before = fs::read(&path).unwrap();
    let checked = ana().check(&path).unwrap();
    assert_eq!(ana().read(&checked).unwrap().len(), 4);
    assert_eq!(fs::read_dir(folder.path().join("agent")).unwrap().count(), 1);
    assert_eq!(fs::read(&path).unwrap(), before);

    let file = fs::File::options().write(true).open(&path).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert!(ana().read(&checked).unwrap_err().to_string().contains("import it again"));
    assert!(ana().refusal(&before[..before.len() / 2]).starts_with("SQLite cannot read it"));
}

#[test]
fn a_log_that_cannot_be_opened_is_named() {
    let agent = Agent::new();
    let (path, Agent { folder: _folder, store }) = (agent.path(), agent);
    drop(store);
    fs::create_dir(path.with_extension("sqlite-wal")).unwrap();
    let refusal = ana().check(&path).err().unwrap().to_string();
    assert!(refusal.contains("the -wal and -shm files"), "{refusal}");
}

#[test]
fn the_session_tells_a_group_and_a_cron_job_from_the_person() {
    let agent = Agent::new();
    let from =
        |id| format!(r#""content":"hi","__openclaw":{{"senderId":"{id}","senderName":"N"}}"#);
    agent.log("a", &[turn("1", &from(101)), turn("2", &from(102))].join("\n"));
    agent.log("b", &turn("3", r#""content":"Sum up the news.""#));
    let sessions = "INSERT INTO session_windows VALUES
        ('a', 'agent:main:telegram:group:-5', 'group'), ('b', 'agent:main:cron:1', NULL)";
    agent.store.execute_batch(sessions).unwrap();
    assert_eq!(
        agent.lines(),
        [r#"2025-03-02 10:00 Person("N"): hi"#, r#"2025-03-02 10:00 Other("N"): hi"#]
    );
}

#[test]
fn a_stranger_s_dm_is_not_the_person_s_on_any_platform() {
    let agent = Agent::new();
    let from = |id, is_owner| {
        turn(
            id,
            &format!(
                r#""content":"{id}","__openclaw":{{"senderId":"{id}","senderIsOwner":{is_owner}}}"#
            ),
        )
    };
    agent.log("a", &[from("U0ANA", true), from("U0BO", false), from("101", false)].join("\n"));
    let said = [r#"Person(""): U0ANA"#, r#"Other(""): U0BO"#, r#"Person(""): 101"#];
    assert_eq!(agent.lines(), said.map(|it| format!("2025-03-02 10:00 {it}")));
}

#[test]
fn turns_that_a_rewrite_has_appended_again_are_read_once() {
    let agent = Agent::new();
    let said = |id, at| turn(id, &format!(r#""content":"hi","timestamp":{at}"#));
    agent.log("a", &[said("1", 10), said("2", 20), said("3", 10), said("4", 20)].join("\n"));
    assert_eq!(agent.lines().len(), 2);
}

#[test]
fn a_missing_archive_is_named_and_the_rest_is_read() {
    let agent = Agent::new();
    agent.log("s", TRANSCRIPT);
    let lose = "INSERT INTO session_transcript_cold_archives VALUES ('t', 'gone', 'file', NULL)";
    agent.store.execute_batch(lose).unwrap();
    assert_eq!(agent.lines(), ana().lines(TRANSCRIPT));
    let notes = &ana().check(&agent.path()).unwrap()[0].survey.notes;
    assert_eq!(notes, &[r#"the cold archive "gone" is missing, and left out"#]);
}

#[test]
fn half_an_emoji_does_not_cost_the_whole_store() {
    let agent = Agent::new();
    agent.log("a", &turn("1", r#""content":"hi\ud83d""#));
    agent.log("b", &turn("2", r#""content":[{"type":"text","text":"hi\ud83d"}]"#));
    assert_eq!(agent.lines(), [r#"2025-03-02 10:00 Person(""): hi"#; 2]);
}

#[test]
fn a_fault_names_the_session_and_the_entry() {
    for (damage, said) in [
        (
            "UPDATE transcript_events SET event_json = '{' WHERE seq = 3",
            r#"session "s", entry 3: "#,
        ),
        (
            "UPDATE transcript_events SET event_zstd = substr(event_zstd, 1, 20) WHERE seq = 4",
            r#"session "s", entry 4: its Zstandard data"#,
        ),
        (
            "INSERT INTO session_transcript_cold_archives VALUES ('t', 'bad', 'sqlite', x'00')",
            r#"the cold archive "bad": "#,
        ),
        ("DROP TABLE transcript_events", "without OpenClaw's transcript_events"),
    ] {
        let agent = Agent::new();
        agent.log("s", TRANSCRIPT);
        agent.store.execute_batch(damage).unwrap();
        assert!(agent.refusal().contains(said), "{}", agent.refusal());
    }
}

#[test]
fn the_folder_of_transcripts_leads_to_the_store_beside_it() {
    let agent = Agent::new();
    let sessions = agent.folder.path().join("sessions");
    for name in ["old.jsonl", "cold/s.jsonl.zst"] {
        fs::write(sessions.join(name), TRANSCRIPT).unwrap();
    }
    assert_eq!(files_in(&sessions).unwrap(), [sessions.join("old.jsonl"), agent.path()]);

    fs::write(agent.path().with_extension("sqlite.lock.sqlite"), "").unwrap();
    assert_eq!(files_in(agent.folder.path()).unwrap(), [agent.path(), sessions.join("old.jsonl")]);
}
