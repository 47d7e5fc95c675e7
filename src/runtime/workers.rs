//! Work beside the actor. Model calls are bounded in number, one at a time in a chat, replies first.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::Duration,
};

use tokio::{sync::watch, time::sleep};
use tokio_util::task::AbortOnDropHandle;
use tracing::error;

use super::{asking, courier::Couriers, librarian::Librarian, stream::Stream};
use crate::{
    chat::ChatId,
    config::Config,
    memory::Scope,
    mind::{CallId, Event, Priority, Recall, Request, Survey},
    model::Model,
};

/// The prompt goes out first. An answer within this time would cut the request for typing short,
/// and with it the connection that the reply is about to need.
const BEFORE_TYPING: Duration = Duration::from_millis(100);

pub struct Workers {
    model: Option<Model>,
    most_at_once: usize,
    couriers: Couriers,
    stream: Stream,
    waiting: BTreeMap<(Priority, CallId), Request>,
    running: HashMap<CallId, (Option<ChatId>, AbortOnDropHandle<()>)>,
    librarian: watch::Sender<Arc<Librarian>>,
    /// Searches and embeddings, which the librarian bounds.
    errands: HashMap<CallId, AbortOnDropHandle<()>>,
    surveys: HashMap<Scope, AbortOnDropHandle<()>>,
}

impl Workers {
    pub fn new(
        librarian: watch::Sender<Arc<Librarian>>,
        model: Option<Model>,
        couriers: Couriers,
        stream: Stream,
    ) -> Self {
        let most_at_once = librarian.borrow().config.settings.model.concurrency.get() as usize;
        Self {
            model,
            most_at_once,
            couriers,
            stream,
            waiting: BTreeMap::new(),
            running: HashMap::new(),
            librarian,
            errands: HashMap::new(),
            surveys: HashMap::new(),
        }
    }

    pub fn reconfigure(&mut self, config: &Arc<Config>, model: Option<Model>) {
        self.model = model;
        self.most_at_once = config.settings.model.concurrency.get() as usize;
        match self.librarian().reconfigured(config.clone()) {
            Ok(librarian) => drop(self.librarian.send_replace(librarian)),
            Err(fault) => error!("search keeps its old settings: {fault}"),
        }
    }

    pub fn librarian(&self) -> Arc<Librarian> {
        self.librarian.borrow().clone()
    }

    pub fn recall(&mut self, call: CallId, recall: Recall) {
        let librarian = self.librarian();
        self.run_errand(call, async move {
            Event::Recalled { call, found: librarian.recall_for_reply(recall).await }
        });
    }

    pub fn embed(&mut self, call: CallId, texts: Vec<String>) {
        let librarian = self.librarian();
        self.run_errand(call, async move {
            Event::Embedded { call, answer: librarian.embed_in_background(&texts).await }
        });
    }

    /// One that is cut off, or fails as a whole, is asked for again by its timer.
    pub fn survey(&mut self, survey: Survey) {
        let (scope, librarian, stream) = (survey.scope, self.librarian(), self.stream.clone());
        let pass = tokio::spawn(async move {
            match librarian.survey(survey).await {
                Ok(report) => stream.report(Event::Surveyed(report)).await,
                Err(fault) => error!("the monitors could not look: {fault}"),
            }
        });
        self.surveys.insert(scope, AbortOnDropHandle::new(pass));
    }

    pub fn surveyed(&mut self, scope: Scope) {
        self.surveys.remove(&scope);
    }

    fn run_errand(&mut self, call: CallId, errand: impl Future<Output = Event> + Send + 'static) {
        let stream = self.stream.clone();
        let errand = tokio::spawn(async move { stream.report(errand.await).await });
        self.errands.insert(call, AbortOnDropHandle::new(errand));
    }

    /// The calls are stored, so the next start takes them up.
    pub fn stop(&mut self) {
        self.most_at_once = 0;
        self.running.clear();
        self.errands.clear();
        self.surveys.clear();
    }

    pub fn push(&mut self, request: Request) {
        self.waiting.insert((request.priority, request.id), request);
    }

    /// The call is answered, or no longer wanted.
    pub fn forget(&mut self, call: CallId) {
        self.running.remove(&call);
        self.errands.remove(&call);
        for priority in [Priority::Distress, Priority::Reply, Priority::Background] {
            self.waiting.remove(&(priority, call));
        }
    }

    pub fn dispatch(&mut self) {
        while self.running.len() < self.most_at_once
            && let Some(request) = self.take_next()
        {
            let (id, chat) = (request.id, chat_of(&request));
            let call = run(request, self.model.clone(), self.couriers.clone(), self.stream.clone());
            self.running.insert(id, (chat, AbortOnDropHandle::new(tokio::spawn(call))));
        }
    }

    /// One at a time in a chat. Extraction has none, and so never takes more than one place.
    fn take_next(&mut self) -> Option<Request> {
        let is_busy = |chat| self.running.values().any(|(running, _)| *running == chat);
        let (&key, _) = self.waiting.iter().find(|(_, request)| !is_busy(chat_of(request)))?;
        self.waiting.remove(&key)
    }
}

fn chat_of(request: &Request) -> Option<ChatId> {
    request.place.map(|place| place.chat)
}

async fn run(request: Request, model: Option<Model>, couriers: Couriers, stream: Stream) {
    let courier =
        request.place.and_then(|place| couriers.get(&place.chat.platform())).map(AsRef::as_ref);
    let typing = async {
        let place = request.place.filter(|_| request.priority == Priority::Reply);
        match place.zip(courier) {
            Some((place, courier)) => {
                sleep(BEFORE_TYPING).await;
                courier.keep_typing(place).await;
            }
            None => std::future::pending().await,
        }
    };
    tokio::select! {
        () = typing => {}
        answer = asking::ask_with_media(model.as_ref(), &request.prompt, courier) => {
            stream.report(Event::Answered { call: request.id, answer }).await;
        }
    }
}
