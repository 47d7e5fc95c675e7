//! Finding the files to import, in a folder or a zip, and opening them as text.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use walkdir::WalkDir;

use super::{
    Fault, Kind,
    openclaw::Store,
    unpack::{self, Member},
};

const OPENCLAW_STORE: &str = "agent/openclaw-agent.sqlite";

/// The path itself, or the files anywhere under it that may be exports, by name. Links within are
/// not followed.
pub fn files_in(path: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_wanted = may_be_text(&name) || name.ends_with(".zip");
        // OpenClaw's other SQLite files include its locks, which a reader could get in the way of.
        let is_wanted = is_wanted || Path::new(OPENCLAW_STORE).ends_with(&name);
        if entry.file_type().is_file() && is_wanted || entry.depth() == 0 && path.is_file() {
            files.push(entry.into_path());
        }
    }
    // A capture that names the folder of transcripts goes on when OpenClaw stops writing there.
    let store = path.with_file_name(OPENCLAW_STORE);
    if path.ends_with("sessions") && store.is_file() {
        files.push(store);
    }
    // The store says which of its cold archives still count, and reads them.
    if files.iter().any(|file| file.ends_with(OPENCLAW_STORE)) {
        files.retain(|file| !file.parent().is_some_and(|it| it.ends_with("sessions/cold")));
    }
    Ok(files)
}

/// An old transcript's name goes on after its extension. macOS keeps a file's attributes in `._`.
fn may_be_text(name: &str) -> bool {
    (name.contains("json") || name.ends_with(".txt")) && !name.starts_with("._")
}

pub enum Source {
    Text(TextFile),
    Store(Store),
}

pub enum TextFile {
    /// A transcript may grow meanwhile. What comes after `bytes` waits for the next import.
    Plain {
        path: PathBuf,
        bytes: u64,
    },
    Zstd {
        path: PathBuf,
        bytes: u64,
    },
    Zipped(Member),
}

impl Source {
    /// One for a file, and for a zip one for each export in it.
    pub fn all_in(path: &Path) -> Result<Vec<(Kind, Self)>, Fault> {
        let (file, mut start) = (File::open(path)?, Vec::new());
        (&file).take(32).read_to_end(&mut start)?;
        let (path, bytes) = (path.to_owned(), file.metadata()?.len());
        let text = match start[..] {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return zipped(file, &path),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => TextFile::Zstd { path, bytes },
            _ if start.starts_with(b"SQLite format 3\0") => {
                // To close it later would take SQLite's locks away.
                drop(file);
                return Ok(vec![(Kind::OpenClaw, Self::Store(Store::open(&path, &start)?))]);
            }
            _ => TextFile::Plain { path, bytes },
        };
        Ok(vec![(text.open(&|_| {}, |input| Kind::of(input))?, Self::Text(text))])
    }

    /// As many as a reading reports.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Text(TextFile::Plain { bytes, .. } | TextFile::Zstd { bytes, .. }) => *bytes,
            Self::Text(TextFile::Zipped(member)) => member.bytes,
            Self::Store(_) => 0,
        }
    }

    /// Its name within a zip.
    pub fn member(&self) -> Option<&str> {
        match self {
            Self::Text(TextFile::Zipped(member)) => Some(&member.name),
            _ => None,
        }
    }
}

/// WhatsApp and ChatGPT pack what was attached beside the chats, and that may be anything.
fn zipped(file: File, path: &Path) -> Result<Vec<(Kind, Source)>, Fault> {
    let base = |name: &str| name.rsplit('/').next().unwrap_or_default().to_lowercase();
    let mut members = unpack::members(file, |name| may_be_text(&base(name)))?;
    // Android names the zip after the chat in it.
    let namesake = base(&path.with_extension("txt").to_string_lossy());
    let is_main = |member: &Member| {
        let name = base(&member.name);
        name == "_chat.txt"
            || name == namesake && name.contains("whatsapp")
            || regex::regex!(r"^conversations(-[0-9]+)?\.json$").is_match(&name)
    };
    let is_named = members.iter().any(is_main);
    members.retain(|member| !is_named || is_main(member));
    let (mut found, mut damaged) = (Vec::new(), None);
    for member in members {
        let (name, text) = (member.name.clone(), TextFile::Zipped(member));
        match text.open(&|_| {}, |input| Kind::of(input)) {
            Ok(kind) => found.push((kind, Source::Text(text))),
            Err(Fault::Unknown(_)) if !is_named => {}
            Err(fault) => damaged = damaged.or(Some(fault.within(&name))),
        }
    }
    if !is_named && found.iter().any(|(kind, _)| *kind == Kind::WhatsApp) {
        found.retain(|(kind, _)| *kind == Kind::WhatsApp);
    } else if let Some(fault) = damaged {
        return Err(fault);
    }
    if found.is_empty() {
        return Err(Fault::Unknown("the zip holds none; a zip within it must be unpacked first"));
    }
    Ok(found)
}

impl TextFile {
    /// `read` gets UTF-8, and `progress` hears of each stretch of bytes that it takes.
    pub fn open<T>(
        &self,
        progress: &dyn Fn(u64),
        read: impl FnOnce(&mut dyn Read) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let decoded = |input: &mut dyn Read| {
            let mut decoder = DecodeReaderBytesBuilder::new();
            read(&mut decoder.utf8_passthru(true).strip_bom(true).build(input))
        };
        let file = |path, bytes| File::open(path).map(|it| Watched(it.take(bytes), progress));
        match self {
            Self::Plain { path, bytes } => decoded(&mut file(path, *bytes)?),
            Self::Zstd { path, bytes } => decoded(&mut unpack::zstd(file(path, *bytes)?, *bytes)),
            Self::Zipped(member) => member.open(|input| decoded(&mut Watched(input, progress))),
        }
    }
}

struct Watched<'a, R>(R, &'a dyn Fn(u64));

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&read| self.1(read as u64))
    }
}
