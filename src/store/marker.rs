//! The small plain file that is read before sled is, so that a refused store stays untouched.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use serde::{Deserialize, Serialize};

use super::{OpenError, Sign, seal::Seal};

/// Raised only by a change that older releases would misread.
pub const FORMAT: u32 = 2;
/// It has no tally, and no checksum here. Its release would write without keeping a tally right.
const UNTALLIED: u32 = 1;
const NAME: &str = "format.json";
const DRAFT: &str = "format.draft";

#[derive(Serialize, Deserialize)]
pub struct Marker {
    format: u32,
    /// Nothing, sealed: it opens only with the right key.
    key_check: String,
    /// How often the store has been rewritten, which names the folder that holds it.
    #[serde(default)]
    pub generation: u64,
    /// Without it, a flipped bit would pass for a wrong key or a newer release.
    checksum: Option<String>,
}

impl Marker {
    pub fn new(seal: &Seal, generation: u64) -> Self {
        let key_check = hex::encode(seal.close(NAME, b"").unwrap_or_default());
        Self { format: FORMAT, key_check, generation, checksum: None }
    }

    pub fn read(folder: &Path) -> Result<Self, OpenError> {
        /// All that a later format's marker is sure to have.
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }

        let path = folder.join(NAME);
        if !path.try_exists().map_err(OpenError::io(&path))? {
            return Err(Sign::Missing(path).into());
        }
        let bytes = fs::read(&path).map_err(OpenError::io(&path))?;
        let Ok(Version { format }) = serde_json::from_slice(&bytes) else {
            return Err(Sign::Changed(path).into());
        };
        let marker = serde_json::from_slice::<Self>(&bytes).ok();
        let is_ours = marker.as_ref().is_some_and(|it| it.checksum == Some(it.sum()));
        match (format, marker) {
            (FORMAT, Some(marker)) if is_ours => Ok(marker),
            (UNTALLIED, Some(marker @ Self { checksum: None, .. })) => Ok(marker),
            (..=FORMAT, _) => Err(Sign::Changed(path).into()),
            _ if is_ours => Err(Sign::OtherFormat(path, format).into()),
            _ => Err(OpenError::Newer { path: folder.to_owned(), format }),
        }
    }

    pub fn is_untallied(&self) -> bool {
        self.format == UNTALLIED
    }

    pub fn fits(&self, seal: &Seal) -> bool {
        hex::decode(&self.key_check).is_ok_and(|check| seal.open(NAME, &check).is_some())
    }

    /// Replaces the marker whole, or not at all, with one of the present format.
    pub fn write(self, folder: &Path) -> io::Result<()> {
        self.draft(folder).and_then(|()| Self::adopt_the_draft(folder))
    }

    pub fn draft(self, folder: &Path) -> io::Result<()> {
        let marker = Self { format: FORMAT, checksum: Some(self.sum()), ..self };
        let mut file = File::create(folder.join(DRAFT))?;
        file.write_all(&serde_json::to_vec(&marker)?)?;
        file.sync_all()
    }

    pub fn adopt_the_draft(folder: &Path) -> io::Result<()> {
        fs::rename(folder.join(DRAFT), folder.join(NAME))
    }

    fn sum(&self) -> String {
        let fields = format!("{FORMAT} {} {}", self.key_check, self.generation);
        hex::encode(&blake3::hash(fields.as_bytes()).as_bytes()[..8])
    }
}
