//! One model call, with the photos or the voice note that it needs fetched first.

use std::{convert::Infallible, time::Duration};

use tokio::time::{sleep, timeout};
use tracing::warn;

use crate::{
    chat::{Completion, Media, ModelFailure, ModelResult, Role, Task, Turn},
    mind::{Priority, Request},
    model::{Models, OnDraft, Photo},
    platform::{Adapter, Unfetched},
};

/// As base64, this stays under the 50 MB that OpenAI takes in a request.
const PHOTO_BYTES_IN_A_CALL: usize = 32 << 20;
const ALL_PHOTOS_WITHIN: Duration = Duration::from_secs(60);
/// The prompt goes out first. An answer within this time would cut the request for typing short,
/// and with it the connection that the reply is about to need.
const BEFORE_TYPING: Duration = Duration::from_millis(100);

/// `platform` is that of the request's chat, if it is connected. It shows typing to someone who waits.
pub async fn call_model(
    models: &Models,
    request: &Request,
    platform: Option<&dyn Adapter>,
    on_draft: OnDraft<'_>,
) -> ModelResult {
    let is_awaited = matches!(request.priority, Priority::Distress | Priority::Reply);
    let typing = async {
        let (place, platform) = request.place.zip(platform).filter(|_| is_awaited)?;
        sleep(BEFORE_TYPING).await;
        let again = platform.typing_shows().mul_f32(0.9);
        loop {
            tokio::join!(platform.typing(place), sleep(again));
        }
    };
    tokio::select! {
        answer = ask(models, request, platform, on_draft) => answer,
        Some::<Infallible>(never) = typing => match never {},
    }
}

async fn ask(
    models: &Models,
    Request { prompt, host, .. }: &Request,
    platform: Option<&dyn Adapter>,
    on_draft: OnDraft<'_>,
) -> ModelResult {
    // Any other failure would count against a model that is well.
    let refused = |unfetched: Unfetched| {
        warn!("{unfetched}");
        ModelFailure::Refused(unfetched.to_string())
    };
    match &prompt.task {
        Task::File(file) => {
            match encoding_rs::UTF_8.decode(&fetch(platform, file).await.map_err(refused)?) {
                (text, _, false) => Ok(Completion::of(text)),
                _ => Err(ModelFailure::Refused("the file is not Unicode".to_owned())),
            }
        }
        Task::Transcription(note) => {
            models.transcribe(fetch(platform, note).await.map_err(refused)?).await
        }
        Task::MessageWithPhotos { photos, if_unopened } => {
            let (opened, mut prompt) = (open_all(platform, photos).await, prompt.clone());
            if opened.len() < photos.len() {
                // The client joins it to the person's last turn.
                prompt.turns.push(Turn { role: Role::User, text: if_unopened.clone() });
            }
            models.ask(*host, &prompt, opened, on_draft).await
        }
        _ => models.ask(*host, prompt, Vec::new(), on_draft).await,
    }
}

/// One at a time, so that an album takes no more memory than a call may carry.
async fn open_all(platform: Option<&dyn Adapter>, photos: &[Media]) -> Vec<Photo> {
    let (mut opened, mut room) = (Vec::new(), PHOTO_BYTES_IN_A_CALL);
    let open_each = async {
        for photo in photos {
            match open(platform, photo, &mut room).await {
                Ok(photo) => opened.push(photo),
                Err(unfetched) => warn!("{unfetched}"),
            }
        }
    };
    if timeout(ALL_PHOTOS_WITHIN, open_each).await.is_err() {
        warn!("not all photos were fetched within {} s", ALL_PHOTOS_WITHIN.as_secs());
    }
    opened
}

async fn open(
    platform: Option<&dyn Adapter>,
    photo: &Media,
    room: &mut usize,
) -> Result<Photo, Unfetched> {
    let unfit = |cause: &str| Unfetched(cause.to_owned());
    let bytes = fetch(platform, photo).await?;
    *room =
        room.checked_sub(bytes.len()).ok_or_else(|| unfit("the photos are too large together"))?;
    Photo::new(&bytes).ok_or_else(|| unfit("it is no JPEG, PNG or WebP"))
}

async fn fetch(platform: Option<&dyn Adapter>, media: &Media) -> Result<Vec<u8>, Unfetched> {
    platform
        .ok_or_else(|| Unfetched("its platform is not connected".to_owned()))?
        .fetch(media)
        .await
}
