//! One model call, with the photos or the voice note that it needs fetched first.

use std::time::Duration;

use tokio::time::timeout;
use tracing::warn;

use super::courier::Courier;
use crate::{
    chat::{Media, ModelFailure, Prompt, Role, Task, Turn},
    model::{Model, Photo},
    platform::Unfetched,
};

/// As base64, this stays under the 50 MB that OpenAI takes in a request.
const PHOTO_BYTES_IN_A_CALL: usize = 32 << 20;
const ALL_PHOTOS_WITHIN: Duration = Duration::from_secs(60);

/// For where there is no platform to fetch from.
pub async fn ask_and_log(model: Option<&Model>, prompt: &Prompt) -> Result<String, ModelFailure> {
    ask_with_media(model, prompt, None).await
}

/// A failure's cause is for the operator; the person hears only that there was one.
pub async fn ask_with_media(
    model: Option<&Model>,
    prompt: &Prompt,
    courier: Option<&dyn Courier>,
) -> Result<String, ModelFailure> {
    let answer = match (model, &prompt.task) {
        (_, Task::File(file)) => {
            let bytes = fetch(courier, file).await.inspect_err(|unfetched| warn!("{unfetched}"));
            let bytes = bytes.map_err(|unfetched| ModelFailure::Refused(unfetched.to_string()))?;
            match encoding_rs::UTF_8.decode(&bytes) {
                (text, _, false) => Ok(text.into_owned()),
                _ => return Err(ModelFailure::Refused("the file is not Unicode".to_owned())),
            }
        }
        (None, _) => {
            Err(ModelFailure::Refused("[model] was removed while the call waited".to_owned()))
        }
        (Some(model), Task::Transcription(note)) => match fetch(courier, note).await {
            Ok(sound) => model.transcribe(sound).await,
            Err(unfetched) => {
                warn!("{unfetched}");
                // Any other failure would count against a model that is well.
                return Err(ModelFailure::Refused(unfetched.to_string()));
            }
        },
        (Some(model), Task::MessageWithPhotos { photos, if_unopened }) => {
            let (opened, mut prompt) = (open_all(courier, photos).await, prompt.clone());
            if opened.len() < photos.len() {
                // The client joins it to the person's last turn.
                prompt.turns.push(Turn { role: Role::User, text: if_unopened.clone() });
            }
            model.show_and_ask(&prompt, opened).await
        }
        (Some(model), _) => model.ask(prompt).await,
    };
    answer.inspect_err(|failure| warn!("model: {failure}"))
}

/// One at a time, so that an album takes no more memory than a call may carry.
async fn open_all(courier: Option<&dyn Courier>, photos: &[Media]) -> Vec<Photo> {
    let (mut opened, mut room) = (Vec::new(), PHOTO_BYTES_IN_A_CALL);
    let open_each = async {
        for photo in photos {
            match open(courier, photo, &mut room).await {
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
    courier: Option<&dyn Courier>,
    photo: &Media,
    room: &mut usize,
) -> Result<Photo, Unfetched> {
    let unfit = |cause: &str| Unfetched(cause.to_owned());
    let bytes = fetch(courier, photo).await?;
    *room =
        room.checked_sub(bytes.len()).ok_or_else(|| unfit("the photos are too large together"))?;
    Photo::new(&bytes).ok_or_else(|| unfit("it is no JPEG, PNG or WebP"))
}

async fn fetch(courier: Option<&dyn Courier>, media: &Media) -> Result<Vec<u8>, Unfetched> {
    courier.ok_or_else(|| Unfetched("its platform is not connected".to_owned()))?.fetch(media).await
}
