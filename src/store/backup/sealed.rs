//! A backup's lines, compressed and sealed a block at a time.
//!
//! The file is [`MAGIC`], an id, the id's checksum, and then the blocks, each after its length.
//! A block is bound to the id and to its own number, and an empty one ends the file. So nothing
//! can be changed, moved, left out or taken from another backup unnoticed.

use std::io::{self, Cursor, ErrorKind, Read, Write};

use lz4_flex::block::{compress, decompress};

use crate::store::{Folder, OpenError, seal::Seal};

pub const MAGIC: &str = "Betimes sealed backup 1\n";
const BLOCK_BYTES: usize = 64 << 10;
/// What does not compress grows a little.
const MAX_SEALED_BYTES: usize = 2 * BLOCK_BYTES;
/// The id is nothing, sealed: it is random, and opens only with the right key.
const ID_BYTES: usize = 40;

/// Seals what is written to it. The backup is whole only after [`Sealing::finish`].
pub struct Sealing<W> {
    out: W,
    blocks: Blocks,
    clear: Vec<u8>,
}

pub struct Unsealing<R> {
    input: R,
    blocks: Blocks,
    /// `None` after the last block.
    clear: Option<Cursor<Vec<u8>>>,
}

#[derive(Debug, thiserror::Error)]
#[error("the backup is damaged or cut short")]
pub struct Broken;

struct Blocks {
    seal: Seal,
    id: String,
    count: u64,
}

impl Blocks {
    fn next_name(&mut self) -> String {
        self.count += 1;
        format!("{MAGIC}{} {}", self.id, self.count)
    }
}

impl Folder {
    /// With the store's key. It needs no access to the store, which may be in use.
    pub fn seal_into<W: Write>(&self, out: W) -> Result<Sealing<W>, OpenError> {
        Sealing::begin(self.seal()?, out).map_err(|cause| OpenError::Store(cause.into()))
    }
}

impl<W: Write> Sealing<W> {
    pub(super) fn begin(seal: Seal, mut out: W) -> io::Result<Self> {
        let id = seal.close(MAGIC, b"").ok_or(ErrorKind::InvalidInput)?;
        out.write_all(&[MAGIC.as_bytes(), &id, blake3::hash(&id).as_bytes()].concat())?;
        let blocks = Blocks { seal, id: hex::encode(id), count: 0 };
        Ok(Self { out, blocks, clear: Vec::with_capacity(BLOCK_BYTES) })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        self.write_block()?;
        self.out.flush()
    }

    fn write_block(&mut self) -> io::Result<()> {
        let name = self.blocks.next_name();
        let sealed = self.blocks.seal.close(&name, &compress(&self.clear));
        let sealed = sealed.ok_or(ErrorKind::InvalidInput)?;
        self.clear.clear();
        self.out.write_all(&[&(sealed.len() as u32).to_le_bytes()[..], &sealed].concat())
    }
}

impl<W: Write> Write for Sealing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.clear.len() == BLOCK_BYTES {
            self.write_block()?;
        }
        let taken = bytes.len().min(BLOCK_BYTES - self.clear.len());
        self.clear.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.clear.is_empty() { Ok(()) } else { self.write_block() }
    }
}

impl<R: Read> Unsealing<R> {
    /// `None` if it was sealed with another key.
    pub fn begin(seal: Seal, mut input: R) -> io::Result<Option<Self>> {
        let mut head = [0; MAGIC.len() + ID_BYTES + blake3::OUT_LEN];
        fill(&mut input, &mut head)?;
        let (id, checksum) = head[MAGIC.len()..].split_at(ID_BYTES);
        if blake3::hash(id) != *checksum {
            return Err(Broken.into());
        }
        let fits = seal.open(MAGIC, id).is_some();
        let blocks = Blocks { seal, id: hex::encode(id), count: 0 };
        Ok(fits.then_some(Self { input, blocks, clear: Some(Cursor::default()) }))
    }

    fn read_block(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut length = [0; 4];
        fill(&mut self.input, &mut length)?;
        let length @ ..=MAX_SEALED_BYTES = u32::from_le_bytes(length) as usize else {
            return Err(Broken.into());
        };
        let (mut sealed, name) = (vec![0; length], self.blocks.next_name());
        fill(&mut self.input, &mut sealed)?;
        let packed = self.blocks.seal.open(&name, &sealed).ok_or(Broken)?;
        let clear = decompress(&packed, BLOCK_BYTES).map_err(|_| Broken)?;
        if clear.is_empty() && self.input.read(&mut [0])? > 0 {
            return Err(Broken.into());
        }
        Ok(Some(clear).filter(|clear| !clear.is_empty()))
    }
}

impl<R: Read> Read for Unsealing<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        while let Some(clear) = &mut self.clear {
            if clear.position() < clear.get_ref().len() as u64 {
                return clear.read(bytes);
            }
            self.clear = self.read_block()?.map(Cursor::new);
        }
        Ok(0)
    }
}

fn fill(input: &mut impl Read, bytes: &mut [u8]) -> io::Result<()> {
    input.read_exact(bytes).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof => Broken.into(),
        _ => error,
    })
}

impl Broken {
    pub fn is(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|cause| cause.is::<Self>())
    }
}

impl From<Broken> for io::Error {
    fn from(broken: Broken) -> Self {
        Self::new(ErrorKind::InvalidData, broken)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::tests::{folder, noise};

    const HEAD_BYTES: usize = MAGIC.len() + ID_BYTES + blake3::OUT_LEN;

    fn new_key() -> Seal {
        let (_dir, folder) = folder();
        Seal::from_file_or_new(&folder.key_file).unwrap()
    }

    fn sealed(seal: &Seal, text: &str) -> Vec<u8> {
        let mut file = Vec::new();
        let mut sealing = Sealing::begin(seal.clone(), &mut file).unwrap();
        sealing.write_all(text.as_bytes()).unwrap();
        sealing.finish().unwrap();
        file
    }

    fn opened(seal: &Seal, file: &[u8]) -> io::Result<String> {
        io::read_to_string(Unsealing::begin(seal.clone(), file)?.unwrap())
    }

    /// The head, and then each block with its length.
    fn parts(file: &[u8]) -> Vec<&[u8]> {
        let (head, mut rest) = file.split_at(HEAD_BYTES);
        let mut parts = vec![head];
        while let Some(length) = rest.first_chunk().copied().map(u32::from_le_bytes) {
            parts.extend(rest.split_off(..4 + length as usize));
        }
        parts
    }

    #[test]
    fn any_length_comes_back_and_only_with_its_key() {
        let seal = new_key();
        for length in [0, 1, BLOCK_BYTES - 1, BLOCK_BYTES, 2 * BLOCK_BYTES + 1] {
            let file = sealed(&seal, &noise(length));
            assert!(opened(&seal, &file).unwrap() == noise(length));
            assert!(Unsealing::begin(new_key(), &file[..]).unwrap().is_none());
        }
    }

    #[test]
    fn every_flipped_bit_and_every_cut_is_noticed() {
        let seal = new_key();
        let file = sealed(&seal, "marmalade");
        for place in MAGIC.len()..file.len() {
            assert!(Broken::is(&opened(&seal, &file[..place]).unwrap_err()), "cut at {place}");
            for bit in 0..8 {
                let mut file = file.clone();
                file[place] ^= 1 << bit;
                assert!(Broken::is(&opened(&seal, &file).unwrap_err()), "bit {bit} of {place}");
            }
        }
    }

    #[test]
    fn blocks_cannot_be_moved_left_out_added_or_taken_from_another_backup() {
        let (seal, text) = (new_key(), noise(2 * BLOCK_BYTES));
        let files = [sealed(&seal, &text), sealed(&seal, &text)];
        let ([head, a, b, end], other) = (parts(&files[0]).try_into().unwrap(), parts(&files[1]));
        for parts in [
            &[head, b, a, end][..],
            &[head, a, end],
            &[head, a, b],
            &[head, a, a, b, end],
            &[head, a, b, end, end],
            &[head, a, other[2], end],
        ] {
            assert!(Broken::is(&opened(&seal, &parts.concat()).unwrap_err()));
        }
    }
}
