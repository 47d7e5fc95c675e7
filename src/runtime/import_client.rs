//! Where `betimes import` sends its requests: the running bot, or else the store itself.

use std::{
    io::{self, BufRead, BufReader, Write},
    os::unix::net::UnixStream,
    sync::Arc,
};

use anyhow::{Context, Result};
use chrono::Utc;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt};

use super::{control, stream::Stream};
use crate::{
    config::Config,
    mind::{
        Mind,
        admin::{self, AdminRequest, Adopt, Bring},
    },
    store::{Folder, Store},
};

/// Far above a batch, even one in which every character is escaped.
const MAX_REQUEST_BYTES: u64 = 32 << 20;

/// One line on the socket. The answer is another.
#[derive(Serialize, Deserialize)]
pub enum Request {
    Backfill(Vec<Bring>),
    CountCalls(Vec<Bring>),
    Adopt(Adopt),
}

impl Request {
    fn carry_out(self) -> impl AdminRequest<Value> {
        |cx| {
            Ok(match self {
                Self::Backfill(batch) => json!(admin::backfill(cx, batch)?),
                Self::CountCalls(batch) => json!(admin::count_calls(cx, batch)?),
                Self::Adopt(batch) => json!(admin::adopt(cx, batch)?),
            })
        }
    }
}

pub enum ImportClient {
    Bot(BufReader<UnixStream>),
    Store(Box<Mind>, Store),
}

impl ImportClient {
    pub fn open(folder: &Folder, config: Arc<Config>) -> Result<Self> {
        if let Some(bot) = control::request_import(folder) {
            return Ok(Self::Bot(BufReader::new(bot)));
        }
        Ok(Self::Store(Box::new(Mind::new(config, rand::random())), folder.open_or_create()?))
    }

    /// Answers once the request's changes are on disk.
    pub fn request<T: DeserializeOwned>(&mut self, request: Request) -> Result<T> {
        let answer = match self {
            Self::Bot(bot) => ask(bot, &request).context(
                "the running bot broke off the import; run it again, and nothing is added twice",
            )?,
            Self::Store(mind, store) => {
                // The actions only tell indexes, and there are none. Timers wait for the next start.
                let (answer, _) = mind.carry_out(store, Utc::now(), request.carry_out())?;
                store.commit()?;
                answer
            }
        };
        let answer = answer.context("a stored record that the import needs cannot be read")?;
        Ok(serde_json::from_value(answer)?)
    }
}

fn ask<T: DeserializeOwned>(bot: &mut BufReader<UnixStream>, request: &Request) -> Result<T> {
    let mut answer = String::new();
    let asked = bot.get_mut().write_all(&line(request)?).and_then(|()| bot.read_line(&mut answer));
    // As an `io::Error`, a broken pipe would pass for a closed stdout, which is no failure.
    anyhow::ensure!(asked.is_ok_and(|read| read > 0), "it closed the connection");
    Ok(serde_json::from_str(&answer)?)
}

fn line(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}

/// The bot's side. It takes one request at a time, so a reply never waits for more than one.
pub(super) async fn serve(client: tokio::net::UnixStream, stream: Stream) -> Result<()> {
    let mut client = tokio::io::BufReader::new(client);
    loop {
        let mut request = Vec::new();
        if (&mut client).take(MAX_REQUEST_BYTES).read_until(b'\n', &mut request).await? == 0 {
            return Ok(());
        }
        // serde's own message is dropped, because it may quote what someone wrote.
        let request = serde_json::from_slice(&request).ok();
        let request: Request =
            request.context("its request is cut short, or from another release")?;
        let answer =
            stream.request(request.carry_out()).await.ok().context("the bot is stopping")?;
        client.write_all(&line(&answer)?).await?;
    }
}
