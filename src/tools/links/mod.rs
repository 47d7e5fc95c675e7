//! Reads a link: downloads it within the limits, and has its text taken out.

mod body;
mod charset;
mod public;
mod request;

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use tokio::{
    sync::Semaphore,
    time::{Instant, timeout, timeout_at},
};

use super::{
    Unread,
    text::{self, Format},
};
use body::{Body, Kind};

/// For all redirects and the whole body.
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(15);
/// Each holds a body in memory.
static AT_ONCE: Semaphore = Semaphore::const_new(8);

pub async fn read(url: &str, allowed_hosts: &Arc<BTreeSet<String>>) -> Result<String, Unread> {
    let _turn = timeout(LONGEST_DOWNLOAD, AT_ONCE.acquire()).await.map_err(|_| Unread::Busy)?;
    let deadline = Instant::now() + LONGEST_DOWNLOAD;
    let response = timeout_at(deadline, request::get(url, allowed_hosts)).await;
    let body = Body::download(response.map_err(|_| Unread::Slow)??, deadline).await?;
    let decode = || charset::decode(&body.bytes, &body.content_type, body.kind == Kind::Html);
    let found = match body.kind {
        Kind::Pdf => text::extract(Format::Pdf, &body.bytes).await,
        Kind::Html => text::extract(Format::Html, decode()?.as_bytes()).await,
        Kind::Plain => {
            Some(text::cut(&decode()?)).filter(|it| !it.is_empty()).ok_or(Unread::BlankPage)
        }
    };
    match (found, body.cut_by) {
        (Ok(text), Some(_)) => Ok(text::marked_as_cut(text)),
        (Err(Unread::BlankPage), Some(cause)) => Err(cause),
        (found, _) => found,
    }
}
