//! What a simulation does about one character's actions. All work is done on the spot.

use std::collections::VecDeque;

use super::Outside;
use crate::{
    chat::{Delivery, PersonaId, Time},
    memory::{
        Embeddings, Scope,
        search::{Found, Indexes, News, Query, Reranking},
    },
    mind::{Action, CallId, Event, Mind, Recall, Relayed, Request, Scan, SendRequest, Survey},
    model::TextKind,
    runtime::interpreter::{Driver, Observer},
    store::{Result, Store},
};

pub struct Turn<'a, O> {
    pub id: &'a PersonaId,
    pub mind: &'a mut Mind,
    pub store: &'a mut Store,
    pub indexes: &'a mut Indexes,
    pub outside: &'a mut O,
    pub events: &'a mut VecDeque<(PersonaId, Event)>,
    pub now: Time,
}

impl<O: Outside> Turn<'_, O> {
    pub fn decide(&mut self, event: Event) -> Result<Vec<Action>> {
        if let Event::Reconfigured(config) = &event {
            *self.indexes = Indexes::new(config.clone());
            self.outside.turn_of(config);
        }
        self.mind.handle(self.store, self.now, event)
    }

    pub fn search(&mut self, Recall { query, embed }: Recall) -> Result<Found> {
        let embedded = embed.and_then(|text| self.outside.embed(&[text], TextKind::Query).ok());
        let Embeddings { mut vectors, bill } = embedded.unwrap_or_default();
        let embedding = vectors.pop();
        let (query, reranking) = Reranking::widen(self.mind.config(), Query { embedding, ..query });
        let found = Found { bill, ..self.indexes.search(self.store, &query)? };
        let Some(reranking) = reranking.filter(|_| !found.episodes.is_empty()) else {
            return Ok(found);
        };
        let scores =
            self.outside.rerank(&reranking.query, &reranking.passages(self.mind.config(), &found));
        Ok(reranking.finish(found, &scores.unwrap_or_default()))
    }

    fn report(&mut self, event: Event) {
        self.events.push_back((self.id.clone(), event));
    }
}

impl<O: Outside> Driver for Turn<'_, O> {
    fn store(&mut self) -> &mut Store {
        self.store
    }

    fn observer(&mut self) -> &mut impl Observer {
        self.outside
    }

    fn send(&mut self, mut request: SendRequest) {
        let (send, file) =
            (request.id, request.export.as_ref().zip(request.message.attachment.as_mut()));
        let read = file.map(|(export, file)| export.read(self.store).map(|it| file.content = it));
        let outcome = match read {
            Some(Err(fault)) => {
                self.outside.warn(format!("an export could not be read: {fault}"));
                Some(Delivery::Dropped)
            }
            _ => self.outside.send(self.now, request),
        };
        if let Some(outcome) = outcome {
            self.report(Event::Delivered { send, outcome });
        }
    }

    fn ask(&mut self, request: Request) {
        let call = request.id;
        if let Some(answer) = self.outside.ask(request) {
            self.report(Event::Answered { call, answer });
        }
    }

    fn recall(&mut self, call: CallId, recall: Recall) -> Result<()> {
        self.search(recall).map(|found| self.report(Event::Recalled { call, found }))
    }

    fn embed(&mut self, call: CallId, texts: Vec<String>) {
        let answer = self.outside.embed(&texts, TextKind::Episode);
        self.report(Event::Embedded { call, answer });
    }

    fn survey(&mut self, survey: Survey) {
        self.report(Event::Surveyed(survey.run(self.store, self.mind.config())));
    }

    fn scan(&mut self, scan: Scan) {
        self.report(scan.run(self.store));
    }

    fn reindex(&mut self, scope: Scope, news: News) {
        self.indexes.tell(scope, news);
    }

    fn rewrite(&mut self) -> Result<()> {
        self.store.rewrite()?;
        self.events.push_front((self.id.clone(), Event::Rewritten));
        Ok(())
    }

    fn relay(&mut self, to: PersonaId, news: Relayed) {
        self.events.push_back((to, Event::Relayed(news)));
    }
}
