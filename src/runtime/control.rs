//! The private socket through which `export`, `import`, `mcp` and `graph` reach a bot that holds the store.

use std::{
    fs,
    io::{self, BufRead, BufReader, BufWriter, Write},
    os::unix::{fs::PermissionsExt, net::UnixStream},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use futures::{TryFutureExt, future::BoxFuture};
use serde_json::Value;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{self, UnixListener},
    time::timeout,
};
use tracing::warn;

use super::{
    Handle,
    household::HouseholdInbox,
    import_client,
    mirror::{Pass, Report, Worker},
};
use crate::{
    platform::Inbox,
    store::{self, Folder, Sign, Store, StoreError},
};

const EXPORT: &[u8; 7] = b"export\n";
const IMPORT: &[u8; 7] = b"import\n";
const MEMORY: &[u8; 7] = b"memory\n";
/// Above the longest line that an MCP client may send.
const MAX_CALL_BYTES: u64 = 32 << 20;
const REPAIR: &[u8; 7] = b"repair\n";
const COMPARE: &[u8; 7] = b"status\n";
/// In place of an export's last line.
const DAMAGED: &str = "damaged";
/// A client that stalls must not hold a reader for longer.
const PATIENCE: Duration = Duration::from_secs(3);

/// Carries out a call of `betimes mcp`. What is in one is the web side's business.
pub type Answerer = fn(Handle, Value) -> BoxFuture<'static, Value>;

/// What serves the requests for one persona.
pub(super) struct Desk {
    pub bot: Handle,
    pub inbox: HouseholdInbox,
    pub mirror: Worker,
    pub answer: Answerer,
}

/// Inside the store's own folder, which only its owner can enter.
fn socket_path(folder: &Folder) -> PathBuf {
    folder.store_path().join("control")
}

/// `None` if no bot is listening.
pub fn request_export(folder: &Folder) -> Option<UnixStream> {
    request(folder, EXPORT)
}

/// Copies what the bot sends, and returns the number of records if that is all of them.
pub fn receive_export(bot: UnixStream, mut out: impl Write) -> io::Result<usize> {
    let mut last = String::new();
    for line in BufReader::new(bot).lines() {
        last = line?;
        writeln!(out, "{last}")?;
    }
    out.flush()?;
    store::records_in_backup(&last).ok_or_else(|| match last == DAMAGED {
        true => io::Error::other(StoreError::Damaged(Sign::FoundByTheBot)),
        false => io::Error::other("the running bot broke off the export; its log says why"),
    })
}

/// `None` if no bot is listening.
pub fn request_pass(folder: &Folder, pass: Pass) -> Option<anyhow::Result<Report>> {
    let bot = request(folder, if pass == Pass::Repair { REPAIR } else { COMPARE })?;
    let broken_off = |_| Err("the running bot broke off; its log says why".to_owned());
    let answer: Result<_, String> =
        serde_json::from_reader(BufReader::new(bot)).unwrap_or_else(broken_off);
    Some(answer.map_err(anyhow::Error::msg))
}

pub(super) fn request_import(folder: &Folder) -> Option<UnixStream> {
    request(folder, IMPORT)
}

pub fn has_a_bot(folder: &Folder) -> bool {
    UnixStream::connect(socket_path(folder)).is_ok()
}

/// One call on a connection of its own. `None` if no bot is listening.
pub(super) async fn ask_memory(folder: &Folder, call: &Value) -> Option<Result<Value>> {
    let mut bot = net::UnixStream::connect(socket_path(folder)).await.ok()?;
    let ask = async {
        bot.write_all(MEMORY).await?;
        send(&mut bot, call).await?;
        receive(&mut bot, u64::MAX).await
    };
    let cause = "the bot is stopping, or is of an older release; trying again is safe";
    Some(ask.await.ok().context(cause))
}

async fn answer_memory(
    mut client: net::UnixStream,
    bot: Handle,
    answer: Answerer,
) -> io::Result<()> {
    let call = receive(&mut client, MAX_CALL_BYTES).await?;
    send(&mut client, &answer(bot, call).await).await
}

async fn send(to: &mut net::UnixStream, message: &Value) -> io::Result<()> {
    to.write_all(message.to_string().as_bytes()).await?;
    to.shutdown().await
}

async fn receive(from: &mut net::UnixStream, most_bytes: u64) -> io::Result<Value> {
    let mut message = Vec::new();
    from.take(most_bytes).read_to_end(&mut message).await?;
    Ok(serde_json::from_slice(&message)?)
}

fn request(folder: &Folder, what: &[u8]) -> Option<UnixStream> {
    let mut bot = UnixStream::connect(socket_path(folder)).ok()?;
    bot.write_all(what).ok().map(|()| bot)
}

/// The caller holds the store, so a socket that is already there is a dead one.
pub(super) fn listen(folder: &Folder, desk: Desk) {
    let path = socket_path(folder);
    let _absent = fs::remove_file(&path);
    match bind(&path) {
        Ok(listener) => drop(tokio::spawn(accept(listener, desk))),
        Err(error) => {
            warn!(
                "{}: {error}; `export`, `import`, `mcp` and `graph` will need the bot stopped",
                path.display()
            )
        }
    }
}

fn bind(path: &Path) -> io::Result<UnixListener> {
    let listener = UnixListener::bind(path)?;
    fs::set_permissions(path, fs::Permissions::from_mode(0o600))?;
    Ok(listener)
}

async fn accept(listener: UnixListener, Desk { bot, inbox, mirror, answer }: Desk) {
    while let Ok((mut client, _)) = listener.accept().await {
        let mut request = [0; EXPORT.len()];
        let Ok(Ok(_)) = timeout(PATIENCE, client.read_exact(&mut request)).await else { continue };
        if &request == IMPORT {
            let import = import_client::serve(client, bot.stream.clone());
            tokio::spawn(import.map_err(|error| warn!("an import broke off: {error}")));
        } else if &request == MEMORY {
            let call = answer_memory(client, bot.clone(), answer);
            tokio::spawn(call.map_err(|error| warn!("an MCP call broke off: {}", error.kind())));
        } else if [REPAIR, COMPARE].contains(&&request) {
            let pass = if &request == REPAIR { Pass::Repair } else { Pass::Compare };
            tokio::spawn(make_pass(client, mirror.clone(), pass));
        } else if &request == EXPORT
            && let Ok(client) = client.into_std()
        {
            tokio::spawn(export(client, bot.clone(), inbox.clone()));
        }
    }
}

async fn make_pass(mut client: net::UnixStream, mirror: Worker, pass: Pass) -> io::Result<()> {
    let answer = mirror.make(pass).await.map_err(|fault| format!("{fault:#}"));
    client.write_all(&serde_json::to_vec(&answer)?).await
}

/// It holds everything that came in before it was asked for.
async fn export(client: UnixStream, bot: Handle, inbox: HouseholdInbox) {
    if inbox.stored().await.is_ok() {
        let _stopped = bot.read(|store| export_to(client, store)).await;
    }
}

fn export_to(client: UnixStream, store: &Store) -> store::Result<()> {
    let exported = client
        .set_nonblocking(false)
        .and_then(|()| client.set_write_timeout(Some(PATIENCE)))
        .and_then(|()| store.export(BufWriter::new(&client)));
    if let Err(error) = exported {
        warn!("an export broke off: {error}");
        if Sign::behind(&error).is_some() {
            let _gone = writeln!(&client, "{DAMAGED}");
        }
    }
    Ok(())
}
