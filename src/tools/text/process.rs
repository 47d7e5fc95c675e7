//! Runs the parsers in a process of their own, so that a bomb or a panic costs only that process.

use std::{
    env,
    io::{self, Read},
    process::Stdio,
    time::{Duration, Instant},
};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::{io::AsyncWriteExt, process::Command, sync::Semaphore, time::timeout};

use super::{html, pdf};
use crate::tools::Unread;

pub const SUBCOMMAND: &str = "extract";
const LONGEST: Duration = Duration::from_secs(20);
const MOST_MEMORY: u64 = 256 << 20;
static AT_ONCE: Semaphore = Semaphore::const_new(2);

#[derive(Clone, Copy, clap::ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// In UTF-8.
    Html,
    Pdf,
}

pub async fn extract(format: Format, bytes: &[u8]) -> Result<String, Unread> {
    let _turn = timeout(LONGEST, AT_ONCE.acquire()).await.map_err(|_| Unread::Busy)?;
    let answer = timeout(LONGEST, ask_child(format, bytes)).await.map_err(|_| Unread::TooHard)?;
    serde_json::from_slice(&answer.map_err(|_| Unread::NoProcess)?).unwrap_or(Err(Unread::TooHard))
}

async fn ask_child(format: Format, bytes: &[u8]) -> io::Result<Vec<u8>> {
    // After an upgrade the path holds another version, and Linux says that ours is deleted.
    let binary = env::current_exe().ok().filter(|it| it.exists());
    let mut child = Command::new(binary.unwrap_or("/proc/self/exe".into()))
        .arg0("betimes")
        .args([SUBCOMMAND, format.into()])
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        // A parser's panic may quote the text.
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()?;
    child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?.write_all(bytes).await?;
    Ok(child.wait_with_output().await?.stdout)
}

/// The child's side: bytes on standard input, and the outcome as JSON on standard output.
pub fn extract_for_parent(format: Format) -> io::Result<()> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    lower(Resource::Core, 0)?;
    // For when the parent has been killed, and keeps no deadline.
    lower(Resource::Cpu, LONGEST.as_secs())?;
    if cfg!(target_os = "linux") {
        lower(Resource::Data, MOST_MEMORY)?;
    }
    let outcome = match format {
        Format::Html => html::text(&String::from_utf8_lossy(&bytes)),
        Format::Pdf => pdf::text(bytes, Instant::now() + LONGEST / 2),
    };
    Ok(serde_json::to_writer(io::stdout(), &outcome)?)
}

fn lower(resource: Resource, most: u64) -> io::Result<()> {
    let most = Some(getrlimit(resource).current.map_or(most, |set| set.min(most)));
    Ok(setrlimit(resource, Rlimit { current: most, maximum: most })?)
}
