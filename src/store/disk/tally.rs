//! What a store must hold. It changes in every batch, at a cost that goes by the batch alone.

/// Before every record, and far from the long pieces, whose pages are dear to write.
pub const KEY: &str = "!";
/// So many are read, or backed up, in a fraction of a second.
pub const FEW_RECORDS: u64 = if cfg!(test) { 5000 } else { 100_000 };

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub commits: u64,
    /// The commits that have erased something on request. A restore keeps the count.
    pub erasures: u64,
    records: u64,
    /// The XOR of every value's first bytes. They are a nonce, drawn afresh for each write and
    /// bound to the rest by the seal, so they stand for it as a hash would.
    digest: u64,
}

impl Tally {
    /// Whether all of it can be read while someone waits.
    pub fn is_small(self) -> bool {
        self.records <= FEW_RECORDS
    }

    pub(super) fn take_in(&mut self, sealed: &[u8]) {
        self.records = self.records.wrapping_add(1);
        self.digest ^= nonce(sealed);
    }

    pub(super) fn take_out(&mut self, sealed: &[u8]) {
        self.records = self.records.wrapping_sub(1);
        self.digest ^= nonce(sealed);
    }

    pub(super) fn has_the_records_of(self, other: Self) -> bool {
        (self.records, self.digest) == (other.records, other.digest)
    }

    pub(super) fn to_bytes(self) -> Vec<u8> {
        [self.commits, self.erasures, self.records, self.digest].map(u64::to_le_bytes).concat()
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let words: [_; 4] = bytes.as_chunks().0.try_into().ok()?;
        let [commits, erasures, records, digest] = words.map(u64::from_le_bytes);
        Some(Self { commits, erasures, records, digest })
    }
}

fn nonce(sealed: &[u8]) -> u64 {
    sealed.first_chunk().copied().map_or(0, u64::from_le_bytes)
}
