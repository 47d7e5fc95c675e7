//! Has a message spoken before it joins its chat's lane, where it would hold up the others.

use std::{convert::Infallible, sync::Arc, time::Duration};

use tokio::time::sleep;
use tracing::warn;

use super::{delivery::Sending, stream::Input, tasks};
use crate::{
    chat::{Form, Recording, Voicing},
    model::Speaker,
    platform::aloud,
};

/// So that quick speech makes no further call to the platform.
const BEFORE_SHOWING: Duration = Duration::from_millis(100);

/// However that ends, the message comes back as [`Input::Recorded`].
pub async fn record(mut sending: Box<Sending>, speaker: Arc<Speaker>) {
    let route = sending.route.clone();
    let recording = tokio::select! {
        biased;
        () = sending.withdrawn.cancelled() => None,
        () = route.stop.cancelled() => None,
        recording = tasks::caught("speech", speak(&sending, &speaker)) => recording.flatten(),
    };
    sending.recording = recording.map(Arc::new);
    route.stream.report(Input::Recorded(sending));
}

async fn speak(sending: &Sending, speaker: &Speaker) -> Option<Recording> {
    let (message, adapter) = (&sending.request.message, &sending.route.adapter);
    let words = Some(aloud(message)).filter(|words| !words.is_empty())?;
    let show = async {
        sleep(BEFORE_SHOWING).await;
        loop {
            tokio::join!(
                adapter.recording(message.place),
                sleep(adapter.typing_shows().mul_f32(0.9))
            );
        }
    };
    let answer = tokio::select! {
        answer = speaker.speak(&words) => answer,
        Some::<Infallible>(never) = show, if message.form == Form::Voice => match never {},
    };
    sending.report(match &answer {
        Ok(_) => Voicing::Recorded,
        Err(failure) => {
            warn!("speech: {failure}");
            Voicing::Failed { was_free: failure.was_free() }
        }
    });
    answer.ok()
}
