//! Taking one step: all of it, or if it fails, none.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use super::{
    event::Event,
    features::outreach::backlog::Backlogs,
    kernel::MindState,
    recovery::{self, AtStake, StepFault},
    router,
    shared::intake::AssumedZone,
    upgrade,
};
use crate::mind::shared::prelude::*;

pub struct Mind {
    state: MindState,
    is_upgraded: bool,
}

/// Why a step was undone.
enum Failure {
    /// It costs that one event.
    StepFault(StepFault),
    Store(StoreError),
}

impl Mind {
    pub fn new(config: Arc<Config>, seed: u64) -> Self {
        Self { state: MindState::new(config, seed), is_upgraded: false }
    }

    pub fn assuming_zone(self, zone: Zone) -> Self {
        Self { state: self.state.with(AssumedZone(zone)), ..self }
    }

    /// On these it writes first to nobody until they have caught up.
    pub fn behind_on(self, platforms: impl IntoIterator<Item = Platform>) -> Self {
        Self { state: self.state.with(Backlogs::on(platforms)), ..self }
    }

    pub fn config(&self) -> &Arc<Config> {
        &self.state.config
    }

    /// Nothing that shows outside may be done about the actions until the store is committed.
    pub fn handle(&mut self, store: &mut Store, now: Time, event: Event) -> Result<Vec<Action>> {
        if let Event::Reconfigured(config) = &event {
            self.state.config = Arc::clone(config);
        }
        self.upgrade(store)?;
        // Each is a step of its own, so that one which fails does not cost the start.
        let left_over =
            if matches!(event, Event::Started) { recovery::left_over(store)? } else { Vec::new() };
        let mut actions = Vec::new();
        for event in [event].into_iter().chain(left_over) {
            let at_stake = AtStake::of(&event);
            if let Err(fault) =
                self.step(store, now, &mut actions, |cx| router::event(cx, event))?
            {
                self.recover(store, now, &mut actions, &fault, at_stake)?;
            }
        }
        self.report(store, now, &mut actions).map(|()| actions)
    }

    /// As with [`Mind::handle`], the answer and the actions wait for the commit. There is no answer
    /// if the request failed, and the actions then say why.
    pub fn carry_out<T>(
        &mut self,
        store: &mut Store,
        now: Time,
        request: impl AdminRequest<T>,
    ) -> Result<(Option<T>, Vec<Action>)> {
        self.upgrade(store)?;
        let mut actions = Vec::new();
        let answer = self.step(store, now, &mut actions, request)?;
        if let Err(fault) = &answer {
            self.recover(store, now, &mut actions, fault, AtStake::Nothing)?;
        }
        self.report(store, now, &mut actions).map(|()| (answer.ok(), actions))
    }

    fn upgrade(&mut self, store: &mut Store) -> Result<()> {
        if std::mem::replace(&mut self.is_upgraded, true) { Ok(()) } else { upgrade::run(store) }
    }

    fn step<T>(
        &mut self,
        store: &mut Store,
        now: Time,
        actions: &mut Vec<Action>,
        work: impl FnOnce(&mut Ctx) -> Result<T>,
    ) -> Result<Result<T, StepFault>> {
        let attempt = store.attempt(|store| {
            let step = || {
                let mut cx = Ctx::begin(&mut self.state, store, now)?;
                let answer = router::step(&mut cx, work)?;
                Ok((answer, cx.finish()?))
            };
            match catch_unwind(AssertUnwindSafe(step)) {
                Ok(Err(StoreError::Unreadable(key))) => {
                    Err(Failure::StepFault(StepFault::Unreadable(key)))
                }
                Ok(done) => done.map_err(Failure::Store),
                Err(_) => Err(Failure::StepFault(StepFault::Panic)),
            }
        });
        match attempt {
            Ok((answer, more)) => {
                actions.extend(more);
                Ok(Ok(answer))
            }
            Err(Failure::StepFault(fault)) => {
                self.state.forget_day();
                Ok(Err(fault))
            }
            Err(Failure::Store(fault)) => Err(fault),
        }
    }

    fn recover(
        &mut self,
        store: &mut Store,
        now: Time,
        actions: &mut Vec<Action>,
        fault: &StepFault,
        at_stake: AtStake,
    ) -> Result<()> {
        // If not even this can be done, nothing can.
        self.step(store, now, actions, |cx| recovery::report(cx, fault))?
            .map_err(StepFault::into_fault)?;
        let _given_up = self.step(store, now, actions, |cx| at_stake.set_aside(cx))?;
        Ok(())
    }

    fn report(&mut self, store: &mut Store, now: Time, actions: &mut Vec<Action>) -> Result<()> {
        let mut unreadable = store.take_passed_over().into_iter().map(StepFault::Unreadable);
        unreadable.try_for_each(|it| self.recover(store, now, actions, &it, AtStake::Nothing))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{config::Settings, mind::kernel::GlobalState};

    fn buggy(cx: &mut Ctx) -> Result<()> {
        cx.store.shared().put(&GlobalState { paused: true, ..cx.global.clone() })?;
        cx.act(Action::Rewrite);
        panic!("half way")
    }

    #[test]
    fn a_step_that_panics_is_undone_and_reported() -> Result<()> {
        let mut mind = Mind::new(Arc::new(Config::new(Settings::default()).unwrap()), 1);
        let mut store = Store::in_memory();
        let (answer, actions) = mind.carry_out(&mut store, Time::UNIX_EPOCH, buggy)?;
        assert!(matches!((answer, &actions[..]), (None, [Action::Warn(_)])));
        assert!(store.get::<GlobalState>(())?.is_some_and(|global| !global.paused));
        Ok(())
    }
}
