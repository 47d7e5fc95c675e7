//! One try of a call on one server.

use std::{borrow::Cow, sync::Arc, time::Instant};

use parking_lot::Mutex;
use tokio::{sync::Semaphore, task::JoinHandle};
use tracing::warn;

use super::standing::{Standing, Ticket};
use crate::{
    chat::{ModelResult, Prompt, Role, Task, Turn},
    config::ServerOrigin,
    model::traits::{Chat, OnDraft, Photo},
};

pub struct Server {
    pub label: String,
    /// `None` for the built-in model.
    pub origin: Option<ServerOrigin>,
    pub url: String,
    pub model: String,
    /// Whether that model is also the one that writes there.
    pub writes: bool,
    pub sees: bool,
    pub client: Arc<dyn Chat>,
    pub standing: Mutex<Standing>,
    /// Held by the one reading that is seen through. See [`super::Chain::try_on`].
    pub watch: Arc<Semaphore>,
}

impl Server {
    pub fn is_down(&self) -> bool {
        self.standing.lock().fault().is_some()
    }

    pub async fn ask(
        &self,
        ticket: Ticket,
        prompt: &Prompt,
        photos: &[Photo],
        on_draft: OnDraft<'_>,
    ) -> ModelResult {
        let (began, shown) = (Instant::now(), if self.sees { photos } else { &[] });
        let prompt = self.own_prompt(prompt, shown.len() < photos.len());
        let answer = self.client.ask(&prompt, shown.to_vec(), on_draft).await;
        if let Err(failure) = &answer {
            let advice =
                self.origin.unwrap_or(ServerOrigin::Main).with_own_keys(&failure.to_string());
            warn!("model: {}: {advice}", self.label);
        }
        self.standing.lock().note(ticket, answer.as_ref().err(), began.elapsed());
        answer
    }

    /// The try goes on to its end, and is noted, whether or not anyone still waits for it.
    pub fn ask_apart(
        self: &Arc<Self>,
        ticket: Ticket,
        prompt: &Prompt,
        photos: &[Photo],
        held: impl Send + 'static,
    ) -> JoinHandle<ModelResult> {
        let (server, prompt, photos) = (self.clone(), prompt.clone(), photos.to_vec());
        tokio::spawn(async move {
            let _held = held;
            server.ask(ticket, &prompt, &photos, &|_| ()).await
        })
    }

    fn own_prompt<'a>(&self, prompt: &'a Prompt, lacks_photos: bool) -> Cow<'a, Prompt> {
        let mut own = Cow::Borrowed(prompt);
        match &prompt.task {
            Task::MessageWithPhotos { if_unopened, .. }
                if lacks_photos && prompt.turns.last().is_none_or(|it| it.text != *if_unopened) =>
            {
                own.to_mut().turns.push(Turn { role: Role::User, text: if_unopened.clone() });
            }
            // The name is that of a model on the first server.
            &Task::Opinion { model: Some(_), timeout }
                if self.origin != Some(ServerOrigin::Main) =>
            {
                own.to_mut().task = Task::Opinion { model: None, timeout };
            }
            _ => {}
        }
        own
    }
}
