//! The same generated chats, as each program would export them.

use std::{
    fs::File,
    io::{BufWriter, Write},
    ops::Range,
    path::Path,
};

use anyhow::Result;
use chrono::{DateTime, Duration, Utc};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rusqlite::{Connection, params};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Map, json};
use zip::{ZipWriter, write::SimpleFileOptions};

pub const CHATS: u64 = 10;
const MESSAGES_A_CONVERSATION: usize = 100;
/// OpenClaw compresses only its longer entries.
const ENTRIES_FOR_A_COMPRESSED_ONE: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
#[value(rename_all = "lower")]
pub enum Format {
    Telegram,
    WhatsApp,
    SillyTavern,
    ChatGpt,
    OpenClaw,
}

impl Format {
    pub fn write(self, path: &Path, first_chat: u64, each: u64) -> Result<()> {
        let (chats, mut out) =
            (first_chat..first_chat + CHATS, BufWriter::new(File::create(path)?));
        match self {
            Self::Telegram => telegram(&mut out, chats, each),
            Self::WhatsApp => whatsapp(&mut out, chats, each),
            Self::SillyTavern => sillytavern(&mut out, chats, each),
            Self::ChatGpt => chatgpt(&mut out, chats, each),
            Self::OpenClaw => openclaw(path, chats, each),
        }?;
        Ok(out.flush()?)
    }
}

struct Message {
    chat: u64,
    id: u64,
    at: DateTime<Utc>,
    /// The person is 1.
    from: u64,
    text: String,
}

impl Message {
    fn role(&self) -> &str {
        if self.from == 1 { "user" } else { "assistant" }
    }
}

/// The chats cover the same years, so most messages are older than some that came before them.
fn messages(chat: u64, count: u64) -> impl Iterator<Item = Message> {
    let mut dice = ChaCha8Rng::seed_from_u64(chat);
    let mut at = DateTime::UNIX_EPOCH + Duration::seconds(1_500_000_000);
    (0..count).map(move |id| {
        let pause = if dice.random_ratio(1, 20) { dice.random_range(0..40_000) } else { 30 };
        at += Duration::seconds(pause);
        let (from, words) = ([1, chat + 2][id as usize % 2], dice.random_range(2..20));
        let words = Vec::from_iter((0..words).map(|_| format!("w{:x}", dice.random::<u16>())));
        Message { chat, id, at, from, text: words.join(" ") }
    })
}

fn comma(place: u64) -> &'static str {
    if place == 0 { "" } else { "," }
}

fn telegram(out: &mut impl Write, chats: Range<u64>, each: u64) -> Result<()> {
    write!(out, r#"{{"chats": {{"list": ["#)?;
    for (chat, place) in chats.zip(0..) {
        let head = format!(r#""name": "Friend {chat}", "type": "personal_chat", "id": {chat}"#);
        write!(out, r#"{}{{{head}, "messages": ["#, comma(place))?;
        for Message { id, at, from, text, .. } in messages(chat, each) {
            let message = json!({
                "id": id, "type": "message", "date_unixtime": at.timestamp().to_string(),
                "from": format!("Person {from}"), "from_id": format!("user{from}"),
                "text": text, "text_entities": [{"type": "plain", "text": text}],
            });
            write!(out, "{}{message:#}", comma(id))?;
        }
        write!(out, "]}}")?;
    }
    Ok(write!(out, "]}}}}")?)
}

/// One zip, with a file for each chat.
fn whatsapp(out: &mut BufWriter<File>, chats: Range<u64>, each: u64) -> Result<()> {
    let mut zip = ZipWriter::new(out);
    for chat in chats {
        zip.start_file(format!("{chat}/_chat.txt"), SimpleFileOptions::default())?;
        for Message { at, from, text, .. } in messages(chat, each) {
            let at = at.format("%d/%m/%Y, %-I:%M:%S\u{202f}%p");
            zip.write_all(format!("[{at}] Person {from}: {text}\r\n").as_bytes())?;
        }
    }
    zip.finish()?;
    Ok(())
}

fn sillytavern(out: &mut impl Write, chats: Range<u64>, each: u64) -> Result<()> {
    writeln!(out, "{}", json!({"user_name": "unused", "chat_metadata": {}}))?;
    for Message { at, from, text, .. } in chats.flat_map(|chat| messages(chat, each)) {
        let message = json!({
            "name": format!("Person {from}"), "is_user": from == 1, "mes": text,
            "send_date": at.format("%B %-d, %Y %-I:%M%P").to_string(),
            "swipes": ["another", text], "swipe_id": 1,
        });
        writeln!(out, "{message}")?;
    }
    Ok(())
}

fn chatgpt(out: &mut impl Write, chats: Range<u64>, each: u64) -> Result<()> {
    let mut all = chats.flat_map(|chat| messages(chat, each));
    write!(out, "[")?;
    for place in 0.. {
        let (mut mapping, mut last) = (Map::new(), None);
        for it in all.by_ref().take(MESSAGES_A_CONVERSATION) {
            let id = format!("{}-{}", it.chat, it.id);
            let message = json!({
                "author": {"role": it.role()}, "create_time": it.at.timestamp(), "recipient": "all",
                "content": {"content_type": "text", "parts": [it.text]},
            });
            mapping.insert(id.clone(), json!({"parent": last.replace(id), "message": message}));
        }
        if mapping.is_empty() {
            break;
        }
        let conversation = json!({"title": "Talk", "mapping": mapping, "current_node": last});
        write!(out, "{}{conversation}", comma(place))?;
    }
    Ok(write!(out, "]")?)
}

fn openclaw(path: &Path, chats: Range<u64>, each: u64) -> Result<()> {
    let store = Connection::open(path)?;
    store.execute_batch(include_str!("../../src/import/fixtures/openclaw.sql"))?;
    store.execute_batch("BEGIN")?;
    let mut insert = store.prepare("INSERT INTO transcript_events VALUES (?, ?, ?, ?)")?;
    for it in chats.flat_map(|chat| messages(chat, each)) {
        let entry = json!({
            "type": "message", "id": format!("{}-{}", it.chat, it.id), "timestamp": it.at,
            "message": {"role": it.role(), "content": [{"type": "text", "text": it.text}]},
        })
        .to_string();
        let packed = (it.id % ENTRIES_FOR_A_COMPRESSED_ONE == 0)
            .then(|| compress_to_vec(entry.as_bytes(), CompressionLevel::Fastest));
        let plain = packed.is_none().then_some(entry);
        insert.execute(params![it.chat.to_string(), i64::try_from(it.id)?, plain, packed])?;
    }
    Ok(store.execute_batch("COMMIT")?)
}
