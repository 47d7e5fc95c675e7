//! Compression. A record is too short to repeat itself, so it is compressed as if it followed a
//! sample of its kind, which has its field names, and then its key, which has its ids.

use std::sync::LazyLock;

use lz4_flex::block::{compress_prepend_size_with_dict, decompress_size_prepended_with_dict};
use rustc_hash::FxHashMap;

/// Each line is a kind and its sample. Stored values point into them, counting from the end, so
/// a sample may only ever be added, or grow at its start. Format 1 points into none.
static SAMPLES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    include_str!("samples.txt").lines().filter_map(|line| line.split_once(' ')).collect()
});

pub fn pack(key: &str, json: &[u8]) -> Vec<u8> {
    compress_prepend_size_with_dict(json, dictionary(key).as_bytes())
}

pub fn unpack(key: &str, packed: &[u8]) -> Option<Vec<u8>> {
    decompress_size_prepended_with_dict(packed, dictionary(key).as_bytes()).ok()
}

fn dictionary(key: &str) -> String {
    let sample = key.split_once('/').and_then(|(kind, _)| SAMPLES.get(kind));
    [sample.unwrap_or(&""), key].concat()
}
