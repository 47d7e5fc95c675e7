//! One call: of a model, with the photos, the voice note or the list of tools that it needs fetched
//! first; or of what reads a file or a page, or of a tool.

use std::{borrow::Cow, convert::Infallible, time::Duration};

use tokio::time::{sleep, timeout};
use tracing::warn;

use super::Services;
use crate::{
    chat::{Completion, Media, ModelFailure, ModelResult, Prompt, Role, Task, ToolOffer, Turn},
    mind::{Priority, Request},
    model::{OnDraft, Photo},
    platform::{Adapter, Unfetched},
    tools::{self, ToolFailure, Tools, Unread},
};

/// As base64, this stays under the 50 MB that OpenAI takes in a request.
const PHOTO_BYTES_IN_A_CALL: usize = 32 << 20;
const ALL_PHOTOS_WITHIN: Duration = Duration::from_secs(60);
/// The prompt goes out first. An answer within this time would cut the request for typing short,
/// and with it the connection that the reply is about to need.
const BEFORE_TYPING: Duration = Duration::from_millis(100);

/// `platform` is that of the request's chat, if it is connected. It shows typing to someone who waits.
pub async fn call_model(
    services: &Services,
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
        answer = ask(services, request, platform, on_draft) => answer,
        Some::<Infallible>(never) = typing => match never {},
    }
}

async fn ask(
    services: &Services,
    request @ Request { prompt, .. }: &Request,
    platform: Option<&dyn Adapter>,
    on_draft: OnDraft<'_>,
) -> ModelResult {
    // Any other failure would count against a model that is well.
    let refused = |unfetched: Unfetched| {
        warn!("{unfetched}");
        ModelFailure::Refused(unfetched.to_string())
    };
    let Services { models, tools } = services;
    match &prompt.task {
        Task::File(file) => {
            read(tools::read_file(fetch(platform, file).await.map_err(refused)?).await, "file")
        }
        Task::Link(url) => read(tools.read_link(url).await, "link"),
        Task::Tool(call) => match tools.call(&call.tool, call.arguments.clone()).await {
            Ok(text) => Ok(Completion::of(text)),
            Err(ToolFailure::Reported(text)) => Err(ModelFailure::Refused(text)),
            Err(ToolFailure::Broken(cause)) => {
                warn!("tools: {}: {cause}", call.tool);
                Err(ModelFailure::Unavailable { cause, retry_after: None })
            }
        },
        Task::Transcription(note) => {
            models.transcribe(fetch(platform, note).await.map_err(refused)?).await
        }
        Task::Caption(photos) => match open_all(platform, photos).await {
            opened if opened.is_empty() => {
                Err(ModelFailure::Refused("no photo is left".to_owned()))
            }
            opened => models.ask(request.route(), prompt, opened, on_draft).await,
        },
        Task::MessageWithPhotos { photos, if_unopened } => {
            let (opened, mut prompt) =
                (open_all(platform, photos).await, with_tools(tools, prompt).await);
            if opened.len() < photos.len() {
                // The client joins it to the person's last turn.
                prompt.to_mut().turns.push(Turn { role: Role::User, text: if_unopened.clone() });
            }
            models.ask(request.route(), &prompt, opened, on_draft).await
        }
        _ => {
            models
                .ask(request.route(), &*with_tools(tools, prompt).await, Vec::new(), on_draft)
                .await
        }
    }
}

fn read(text: Result<String, Unread>, what: &str) -> ModelResult {
    let text = text.inspect_err(|unread| warn!("a {what} was not read: {unread}"));
    text.map(Completion::of).map_err(|unread| ModelFailure::Refused(unread.to_string()))
}

/// Fills in the offer.
async fn with_tools<'a>(tools: &Tools, prompt: &'a Prompt) -> Cow<'a, Prompt> {
    let Some(offer) = &prompt.tools.offer else { return Cow::Borrowed(prompt) };
    let mut prompt = prompt.clone();
    prompt.tools.offer =
        Some(ToolOffer { tools: tools.list(&offer.servers).await, ..offer.clone() });
    Cow::Owned(prompt)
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
