//! Encryption at rest: XChaCha20-Poly1305, with each value bound to its key.

use std::{io::Write, path::Path};

use chacha20::{cipher::consts::U10, hchacha};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, UnboundKey};

use super::{OpenError, files::create_private};

const NONCE_BYTES: usize = 24;
const TAG_BYTES: usize = 16;
const LEAST_KEY_CHARACTERS: usize = 32;

#[derive(Clone)]
pub struct Seal {
    secret: [u8; 32],
    /// Derived apart from the cipher's key, of which it tells nothing.
    pub token: [u8; 32],
}

impl Seal {
    /// The file holds any long random text, so that it survives being copied and pasted.
    pub fn from_file(path: &Path) -> Result<Self, OpenError> {
        if !path.try_exists().map_err(OpenError::io(path))? {
            return Err(OpenError::KeyMissing(path.to_owned()));
        }
        let text = std::fs::read_to_string(path).map_err(OpenError::io(path))?;
        let secret = text.trim_start_matches('\u{feff}').trim();
        if secret.len() < LEAST_KEY_CHARACTERS {
            return Err(OpenError::KeyTooShort(path.to_owned()));
        }
        let key = blake3::derive_key("betimes store seal 1", secret.as_bytes());
        let token = blake3::derive_key("betimes web token 1", secret.as_bytes());
        Ok(Self { secret: key, token })
    }

    pub fn from_file_or_new(path: &Path) -> Result<Self, OpenError> {
        if !path.exists() {
            write_new_key(path).map_err(|cause| OpenError::KeyNotMade(path.to_owned(), cause))?;
        }
        Self::from_file(path)
    }

    pub fn close(&self, key: &str, value: &[u8]) -> Option<Vec<u8>> {
        let nonce: [u8; NONCE_BYTES] = rand::random();
        let (cipher, short_nonce) = self.cipher_for(&nonce)?;
        let mut sealed = [&nonce, value, &[0; TAG_BYTES]].concat();
        let (body, tag) = sealed[NONCE_BYTES..].split_at_mut(value.len());
        let made = cipher.seal_in_place_separate_tag(short_nonce, Aad::from(key), body).ok()?;
        tag.copy_from_slice(made.as_ref());
        Some(sealed)
    }

    /// The same for the same text and key, and of no use without the key.
    pub fn hash(&self, text: &str) -> String {
        let key = blake3::derive_key("betimes keyed hash 1", &self.secret);
        hex::encode(&blake3::keyed_hash(&key, text.as_bytes()).as_bytes()[..16])
    }

    pub fn holds(&self, key: &str, sealed: &[u8], value: &[u8]) -> bool {
        sealed.len() == NONCE_BYTES + value.len() + TAG_BYTES
            && self.open(key, sealed).is_some_and(|held| held == value)
    }

    pub fn open(&self, key: &str, sealed: &[u8]) -> Option<Vec<u8>> {
        let (nonce, body) = sealed.split_first_chunk()?;
        let ((cipher, short_nonce), mut value) = (self.cipher_for(nonce)?, body.to_vec());
        let length = cipher.open_in_place(short_nonce, Aad::from(key), &mut value).ok()?.len();
        value.truncate(length);
        Some(value)
    }

    /// The X of XChaCha20, which ring lacks. The crate that has it, against which this is tested,
    /// makes a backup or a start after a crash half as long again, and a reply a seventh dearer.
    fn cipher_for(&self, nonce: &[u8; NONCE_BYTES]) -> Option<(LessSafeKey, Nonce)> {
        let ((head, tail), mut short_nonce) = (nonce.split_at(16), [0; 12]);
        short_nonce[4..].copy_from_slice(tail);
        let subkey = hchacha::<U10>(&self.secret.into(), head.into());
        let cipher = LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, &subkey).ok()?);
        Some((cipher, Nonce::assume_unique_for_key(short_nonce)))
    }
}

fn write_new_key(path: &Path) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    create_private(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(file, "{}", hex::encode(rand::random::<[u8; 32]>()))?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    std::fs::File::open(folder)?.sync_all()
}

#[cfg(test)]
mod tests {
    use chacha20poly1305::{
        KeyInit, XChaCha20Poly1305,
        aead::{Aead, Payload},
    };

    use super::*;

    #[test]
    fn it_is_plain_xchacha20_poly1305_and_opens_nothing_that_was_changed() {
        let seal = Seal { secret: std::array::from_fn(|place| place as u8), token: [0; 32] };
        let reference = XChaCha20Poly1305::new(&seal.secret.into());
        for length in [0, 1, 64, 1000] {
            let value = vec![b'x'; length];
            let mut sealed = seal.close("note/", &value).unwrap();
            let (nonce, body) = sealed.split_at(NONCE_BYTES);
            let payload = Payload { msg: &value, aad: b"note/" };
            assert_eq!(body, reference.encrypt(nonce.into(), payload).unwrap());
            assert_eq!(seal.open("note/", &sealed), Some(value));

            assert_eq!(seal.open("other/", &sealed), None);
            assert_eq!(seal.open("note/", &sealed[..NONCE_BYTES + 3]), None);
            sealed[NONCE_BYTES] ^= 1;
            assert_eq!(seal.open("note/", &sealed), None);
        }
    }
}
