//! The one place that reads the mind's actions, for the real bot and for a simulation alike.

use tracing::warn;

use crate::{
    chat::{GroupId, MessageId, PersonaId, Place, Platform},
    memory::{Scope, search::News},
    mind::{
        Action, CallId, Recall, Relayed, Request, Scan, SendId, SendRequest, Survey, journal::Entry,
    },
    store::{Result, Store},
};

/// Does the work that actions ask for, and hands the mind the events in which that ends.
pub trait Driver {
    fn store(&mut self) -> &mut Store;
    fn observer(&mut self) -> &mut impl Observer;
    fn send(&mut self, request: SendRequest);
    fn ask(&mut self, request: Request);
    fn recall(&mut self, call: CallId, recall: Recall) -> Result<()>;
    fn embed(&mut self, call: CallId, texts: Vec<String>);
    fn survey(&mut self, survey: Survey);
    fn scan(&mut self, scan: Scan);
    fn reindex(&mut self, scope: Scope, news: News);
    fn rewrite(&mut self) -> Result<()>;
    fn relay(&mut self, to: PersonaId, news: Relayed);
}

/// Hears of the actions that need no answer. Each is explained at its [`Action`].
pub trait Observer {
    fn typing(&mut self, _: Place) {}
    fn react(&mut self, _: Place, _: MessageId, _emoji: String) {}
    fn overhear(&mut self, _: Platform) {}
    fn show_status(&mut self, _: String) {}
    fn withdraw(&mut self, _: SendId) {}
    fn abandon(&mut self, _: CallId) {}
    fn journal(&mut self, _: Entry) {}
    fn group_refused(&mut self, _: GroupId, _within: &[GroupId]) {}
    fn warn(&mut self, line: String) {
        warn!("{line}");
    }
}

/// Nothing shows outside until what was decided is on disk.
pub fn commit_and_act(driver: &mut impl Driver, actions: Vec<Action>) -> Result<()> {
    driver.store().commit()?;
    act(driver, actions)
}

/// A search by keyword shows nowhere, so it need not wait for the disk. Returns whether there was one.
pub fn begin_searches(driver: &mut impl Driver, actions: &mut Vec<Action>) -> Result<bool> {
    let is_free =
        |it: &mut Action| matches!(it, Action::Recall { recall, .. } if recall.embed.is_none());
    let searches = Vec::from_iter(actions.extract_if(.., is_free));
    let has_any = !searches.is_empty();
    act(driver, searches).map(|()| has_any)
}

fn act(driver: &mut impl Driver, actions: Vec<Action>) -> Result<()> {
    for action in actions {
        match action {
            Action::Send(request) => driver.send(*request),
            Action::Ask(request) => driver.ask(*request),
            Action::Recall { call, recall } => driver.recall(call, *recall)?,
            Action::Embed { call, texts } => driver.embed(call, texts),
            Action::Survey(survey) => driver.survey(survey),
            Action::Scan(scan) => driver.scan(scan),
            Action::Reindex(scope, news) => driver.reindex(scope, news),
            Action::Rewrite => driver.rewrite()?,
            Action::Typing(place) => driver.observer().typing(place),
            Action::React { place, message, emoji } => {
                driver.observer().react(place, message, emoji)
            }
            Action::Overhear(platform) => driver.observer().overhear(platform),
            Action::Relay { to, news } => driver.relay(to, *news),
            Action::ShowStatus(text) => driver.observer().show_status(text),
            Action::Withdraw(send) => driver.observer().withdraw(send),
            Action::Abandon(call) => driver.observer().abandon(call),
            Action::Journal(entry) => driver.observer().journal(*entry),
            Action::GroupRefused { group, within } => {
                driver.observer().group_refused(group, &within)
            }
            Action::Warn(line) => driver.observer().warn(line),
        }
    }
    Ok(())
}
