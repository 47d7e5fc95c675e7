//! What the actor does about actions. It hands all work to tasks, and waits for none.

use tracing::warn;

use super::Actor;
use crate::{
    chat::{GroupId, MessageId, PersonaId, Place, Platform},
    memory::{Scope, search::News},
    mind::{CallId, Event, Recall, Relayed, Request, Scan, SendId, SendRequest, Survey},
    runtime::{
        interpreter::{Driver, Observer},
        stream::Job,
        tasks,
    },
    store::{Result, Store},
};

const REFUSED_GROUPS_KEPT: usize = 10_000;

impl Driver for Actor {
    fn store(&mut self) -> &mut Store {
        &mut self.store
    }

    fn observer(&mut self) -> &mut impl Observer {
        self
    }

    fn send(&mut self, request: SendRequest) {
        self.outbox.push(request);
    }

    fn ask(&mut self, request: Request) {
        self.model_queue.push(request);
    }

    fn recall(&mut self, call: CallId, recall: Recall) -> Result<()> {
        let search = self.search.borrow().clone();
        let recalled = move |found| Some(Event::Recalled { call, found });
        let work = async move { recalled(search.recall_for_reply(recall).await) };
        self.spawn(Job::Call(call), work, recalled(Default::default()));
        Ok(())
    }

    fn embed(&mut self, call: CallId, texts: Vec<String>) {
        let search = self.search.borrow().clone();
        let embedded = move |answer| Some(Event::Embedded { call, answer });
        let work = async move { embedded(search.embed_in_background(&texts).await) };
        self.spawn(Job::Call(call), work, embedded(tasks::own_fault()));
    }

    /// One that is cut off, or fails as a whole, is asked for again by its timer.
    fn survey(&mut self, survey: Survey) {
        let (job, search) = (Job::Survey(survey.scope), self.search.borrow().clone());
        let log = |fault: &_| warn!("the monitors could not look: {fault}");
        let work =
            async move { search.survey(survey).await.inspect_err(log).ok().map(Event::Surveyed) };
        self.spawn(job, work, None);
    }

    fn scan(&mut self, scan: Scan) {
        let failure = Event::Answered { call: scan.call, answer: tasks::own_fault() };
        self.spawn(Job::Call(scan.call), self.long_jobs.clone().scan(scan), Some(failure));
    }

    fn reindex(&mut self, scope: Scope, news: News) {
        self.search.borrow().indexes.tell(scope, news);
    }

    fn relay(&mut self, to: PersonaId, news: Relayed) {
        if let Some(stream) = self.streams.get(&to) {
            stream.relay(news);
        }
    }

    fn rewrite(&mut self) -> Result<()> {
        tokio::spawn(self.stop.clone().run_until_cancelled_owned(self.long_jobs.clone().rewrite()));
        Ok(())
    }
}

impl Observer for Actor {
    fn typing(&mut self, place: Place) {
        if let Some(platform) = self.adapters.get(&place.chat.platform()).cloned() {
            tokio::spawn(async move { tasks::caught("typing", platform.typing(place)).await });
        }
    }

    fn react(&mut self, place: Place, message: MessageId, emoji: String) {
        if let Some(platform) = self.adapters.get(&place.chat.platform()).cloned() {
            tokio::spawn(async move {
                tasks::caught("a reaction", platform.react(place, message, &emoji)).await
            });
        }
    }

    fn overhear(&mut self, platform: Platform) {
        self.adapters.get(&platform).into_iter().for_each(|platform| platform.overhear());
    }

    fn show_status(&mut self, text: String) {
        if self.config().is_host() {
            self.adapters.values().for_each(|platform| platform.show_status(&text));
        }
    }

    fn withdraw(&mut self, send: SendId) {
        self.outbox.withdraw(send);
    }

    fn abandon(&mut self, call: CallId) {
        self.forget(Job::Call(call));
    }

    fn group_refused(&mut self, group: GroupId, within: &[GroupId]) {
        if self.refused_groups.len() < REFUSED_GROUPS_KEPT && self.refused_groups.insert(group) {
            let wider: String =
                within.iter().map(|id| format!(" (or \"{id}\", which holds it)")).collect();
            warn!(
                "addressed in a group that is not admitted; an owner can send /admit there, or add \"{group}\"{wider} to access.groups"
            );
        }
    }
}

impl Actor {
    fn spawn(
        &mut self,
        job: Job,
        work: impl Future<Output = Option<Event>> + Send + 'static,
        failure: Option<Event>,
    ) {
        self.jobs.insert(job, tasks::spawn(&self.stream, job, work, failure));
    }
}
