//! Zip and Zstandard, streamed and within limits.

use std::{
    cell::RefCell,
    fs::File,
    io::{self, BufRead, BufReader, Read},
    rc::Rc,
};

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use zip::ZipArchive;

use super::Fault;

const MOST_MEMBERS: usize = 200_000;
/// Chats shrink to a tenth, or at best a fiftieth.
const MOST_GROWTH: u64 = 200;
const ALWAYS_ALLOWED_BYTES: u64 = 64 << 20;
const TOO_LARGE: &str = "it unpacks to more than 64 MiB and 200 times its size";

fn allowance(packed_bytes: u64) -> u64 {
    packed_bytes.saturating_mul(MOST_GROWTH).max(ALWAYS_ALLOWED_BYTES)
}

/// A file within a zip. Nothing is written to disk, so its name is only shown.
pub struct Member {
    archive: Rc<RefCell<ZipArchive<BufReader<File>>>>,
    place: usize,
    pub name: String,
    pub bytes: u64,
}

/// Those that `is_wanted` picks by their names, in the order of these.
pub fn members(file: File, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Member>, Fault> {
    let allowance = allowance(file.metadata()?.len());
    let damaged = |error| Fault::Whole(format!("the zip is cut short or damaged ({error})"));
    let archive = Rc::new(RefCell::new(ZipArchive::new(BufReader::new(file)).map_err(damaged)?));
    let (count, mut members) = (archive.borrow().len(), Vec::new());
    if count > MOST_MEMBERS {
        return Err(Fault::Whole(format!("the zip holds more than {MOST_MEMBERS} files")));
    }
    for place in 0..count {
        let mut open = archive.borrow_mut();
        let entry = open.by_index_raw(place).map_err(damaged)?;
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        if entry.is_file() && is_wanted(&name) {
            let (name, bytes) = (super::name(Some(name)), entry.size());
            members.push(Member { archive: archive.clone(), place, name, bytes });
        }
    }
    if members.iter().fold(0_u64, |sum, it| sum.saturating_add(it.bytes)) > allowance {
        return Err(Fault::Whole(TOO_LARGE.to_owned()));
    }
    members.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(members)
}

impl Member {
    pub fn open<T>(
        &self,
        read: impl FnOnce(&mut dyn Read) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut archive = self.archive.borrow_mut();
        let input = archive.by_index(self.place);
        let input =
            input.map_err(|error| Fault::Whole(format!("{error}; unpack the zip first")))?;
        read(&mut Limited { input, left: self.bytes, excess: "it is larger than the zip says" })
    }
}

struct Limited<R> {
    input: R,
    left: u64,
    excess: &'static str,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.input.read(buffer)?;
        self.left =
            self.left.checked_sub(read as u64).ok_or_else(|| io::Error::other(self.excess))?;
        Ok(read)
    }
}

pub fn zstd(packed: impl Read, bytes: u64) -> impl Read {
    let input =
        Frames { packed: BufReader::new(packed), decoder: FrameDecoder::new(), is_within: false };
    Limited { input, left: allowance(bytes), excess: TOO_LARGE }
}

/// ruzstd's own reader stops after one frame, and compares no checksum.
struct Frames<R> {
    packed: BufReader<R>,
    decoder: FrameDecoder,
    is_within: bool,
}

impl<R: Read> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self { packed, decoder, is_within } = self;
        let damaged = || io::Error::other("its Zstandard data is cut short or damaged");
        while decoder.can_collect() == 0 {
            if !*is_within {
                if packed.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                decoder.reset(&mut *packed).map_err(|_| damaged())?;
                *is_within = true;
            } else if decoder.is_finished() {
                let written = decoder.get_checksum_from_data();
                if written.is_some() && written != decoder.get_calculated_checksum() {
                    return Err(damaged());
                }
                *is_within = false;
            } else {
                let one = BlockDecodingStrategy::UptoBlocks(1);
                decoder.decode_blocks(&mut *packed, one).map_err(|_| damaged())?;
            }
        }
        decoder.read(buffer)
    }
}
