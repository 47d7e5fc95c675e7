//! Carries one message to its platform, part by part, through whatever faults will pass.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures::future::BoxFuture;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::warn;

use super::{clock, stream::Stream};
use crate::{
    chat::{Delivery, Media, Place, Platform, SentAs},
    mind::{Event, Parcel},
    platform::{Adapter, Inbox, SendError, Unfetched},
};

const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const LONGEST_ASKED_WAIT: Duration = Duration::from_secs(3600);
/// Each try with an unknown result may be a duplicate. Their waits double, to over an hour in all.
const UNKNOWN_TRIES: u32 = 13;

pub type Couriers = Arc<HashMap<Platform, Arc<dyn Courier>>>;

/// An adapter, as the outbox and the workers use it.
pub trait Courier: Send + Sync {
    fn deliver<'a>(&'a self, errand: &'a Errand) -> BoxFuture<'a, Delivery>;

    fn fetch<'a>(&'a self, media: &'a Media) -> BoxFuture<'a, Result<Vec<u8>, Unfetched>>;

    fn show_status(&self, text: &str);

    fn typing(&self, place: Place) -> BoxFuture<'_, ()>;

    /// Never ends.
    fn keep_typing(&self, place: Place) -> BoxFuture<'_, ()>;
}

pub struct Errand {
    pub parcel: Box<Parcel>,
    pub withdrawn: CancellationToken,
    pub stream: Stream,
}

impl<A: Adapter> Courier for A {
    fn deliver<'a>(&'a self, errand: &'a Errand) -> BoxFuture<'a, Delivery> {
        Box::pin(async move {
            let Errand { parcel, stream, .. } = errand;
            let parts = self.parts(&parcel.message);
            for (index, part) in parts.iter().enumerate().skip(parcel.parts_sent) {
                match send_part(self, errand, index, part).await {
                    Delivery::Sent => {}
                    outcome => return outcome,
                }
                if index + 1 < parts.len() {
                    stream.report(Event::PartsSent { letter: parcel.id, parts: index + 1 }).await;
                    let _stopped = stream.stored().await;
                }
            }
            Delivery::Sent
        })
    }

    fn fetch<'a>(&'a self, media: &'a Media) -> BoxFuture<'a, Result<Vec<u8>, Unfetched>> {
        Box::pin(Adapter::fetch(self, media))
    }

    fn show_status(&self, text: &str) {
        Adapter::show_status(self, text);
    }

    fn typing(&self, place: Place) -> BoxFuture<'_, ()> {
        Box::pin(Adapter::typing(self, place))
    }

    fn keep_typing(&self, place: Place) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            loop {
                tokio::join!(Adapter::typing(self, place), sleep(A::TYPING_SHOWS.mul_f32(0.9)));
            }
        })
    }
}

async fn send_part<A: Adapter>(
    adapter: &A,
    errand: &Errand,
    index: usize,
    part: &A::Part,
) -> Delivery {
    let Errand { parcel, withdrawn, .. } = errand;
    let chat = parcel.message.place.chat;
    let (mut usual_wait, mut unknown) = (FIRST_WAIT, 0);
    while !withdrawn.is_cancelled() && clock::now() < parcel.stale {
        let Err(error) = adapter.send(&parcel.message, part, &nonce(parcel, index)).await else {
            return Delivery::Sent;
        };
        warn!("a message to {chat}: {error}");
        let wait = match error {
            SendError::Unreachable(_) => return Delivery::Unreachable,
            SendError::Refused(_) => return Delivery::Dropped,
            SendError::Unknown(_)
                if matches!(parcel.sent_as, SentAs::Opener | SentAs::Interjection)
                    || unknown == UNKNOWN_TRIES =>
            {
                return Delivery::Unknown;
            }
            SendError::Unknown(_) => {
                unknown += 1;
                FIRST_WAIT * (1 << (unknown - 1))
            }
            SendError::NotSent { retry_after: Some(asked), .. } => asked.min(LONGEST_ASKED_WAIT),
            SendError::NotSent { retry_after: None, .. } => usual_wait,
        };
        usual_wait = (usual_wait * 2).min(LONGEST_WAIT);
        withdrawn.run_until_cancelled(sleep(wait)).await;
    }
    Delivery::Dropped
}

/// The time keeps it apart from the nonces of another store, or of this one before a restore.
fn nonce(parcel: &Parcel, part: usize) -> String {
    let name = format!("{} {} {part}", parcel.id.0, parcel.posted);
    blake3::hash(name.as_bytes()).to_hex()[..24].to_owned()
}
