//! The baseline: sled alone, writing the keys and sizes that the bot wrote, as durably.

use std::{
    collections::BTreeMap,
    fs::File,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use regex::Regex;
use serde_json::Value;

/// As many as Telegram hands over at once.
const CHATS_A_COMMIT: u64 = 100;
/// The nonce and the tag.
const SEAL_BYTES: usize = 40;
/// As in `src/store/disk.rs`.
const CACHE_BYTES: u64 = 8 << 20;

type Records = BTreeMap<String, String>;

/// Commits the difference between two exports, between which each chat wrote `rounds` times.
/// What the bot wrote and then overwrote is not in it, which favours sled.
pub fn replay(before: &str, after: &str, rounds: usize) -> Result<Duration> {
    let (before, after) = (records(before)?, records(after)?);
    let folder = tempfile::tempdir()?;
    let tree = sled::Config::new().path(&folder).cache_capacity(CACHE_BYTES).open()?;
    let file = File::open(folder.path().join("db"))?;
    let commit = |batch| -> Result<()> {
        tree.apply_batch(batch)?;
        tree.flush()?;
        Ok(file.sync_data()?)
    };
    let mut stored = sled::Batch::default();
    before.iter().for_each(|(key, value)| stored.insert(key.as_str(), sealed(value)));
    commit(stored)?;

    let batches = batches_between(&before, &after, rounds)?;
    ensure!(!batches.is_empty(), "the bot committed nothing");
    let began = Instant::now();
    batches.into_iter().try_for_each(commit)?;
    Ok(began.elapsed())
}

/// A chat's records of each kind are dealt over the rounds. The few of no chat are left out.
fn batches_between(before: &Records, after: &Records, rounds: usize) -> Result<Vec<sled::Batch>> {
    let (chat, mut batches) = (Regex::new("telegram:([0-9]+)")?, BTreeMap::<_, sled::Batch>::new());
    let changed = after.iter().filter(|(key, value)| before.get(*key) != Some(value));
    let removed = before.iter().filter(|(key, _)| !after.contains_key(*key));
    let mut dealt = BTreeMap::<_, usize>::new();
    for (key, value) in changed.chain(removed) {
        let Some(chat) = chat.captures(key).or_else(|| chat.captures(value)) else { continue };
        let chat = chat[1].parse::<u64>()?;
        let round = dealt.entry((chat, key.split('/').next())).or_default();
        let batch = batches.entry((*round % rounds, chat / CHATS_A_COMMIT)).or_default();
        *round += 1;
        match after.contains_key(key) {
            true => batch.insert(key.as_str(), sealed(value)),
            false => batch.remove(key.as_str()),
        }
    }
    Ok(batches.into_values().collect())
}

fn sealed(value: &str) -> Vec<u8> {
    vec![0; lz4_flex::block::compress_prepend_size(value.as_bytes()).len() + SEAL_BYTES]
}

fn records(export: &str) -> Result<Records> {
    let mut records = Records::new();
    for line in export.lines() {
        let line: Value = serde_json::from_str(line)?;
        records.extend(line["key"].as_str().map(|key| (key.into(), line["value"].to_string())));
    }
    Ok(records)
}
