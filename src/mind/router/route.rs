//! Giving a payload back to the feature that queued it, which is the one whose type it has.

use serde::de::DeserializeOwned;

use crate::mind::{kernel::Payload, shared::prelude::*};

pub struct Route<'r, 'a, E> {
    cx: &'r mut Ctx<'a>,
    payload: &'r Payload,
    /// Until it is taken.
    event: Option<E>,
    result: Result<()>,
}

impl<'r, 'a, E> Route<'r, 'a, E> {
    pub fn new(cx: &'r mut Ctx<'a>, payload: &'r Payload, event: E) -> Self {
        Self { cx, payload, event: Some(event), result: Ok(()) }
    }

    pub fn to<P: DeserializeOwned>(
        mut self,
        handler: impl FnOnce(&mut Ctx, P, E) -> Result<()>,
    ) -> Self {
        if self.event.is_some()
            && let Some(payload) = self.payload.read()
            && let Some(event) = self.event.take()
        {
            self.result = handler(self.cx, payload, event);
        }
        self
    }

    pub fn or_else(self, handler: impl FnOnce(&mut Ctx, E) -> Result<()>) -> Result<()> {
        self.event.map_or(self.result, |event| handler(self.cx, event))
    }

    /// `key` names the record that held the payload, in case no feature could read it.
    pub fn end(self, key: impl FnOnce() -> String) -> Result<()> {
        self.or_else(|_, _| Err(StoreError::Unreadable(key())))
    }
}

impl Route<'_, '_, Time> {
    /// A timer is over before its feature hears of it, which may set it again.
    pub fn ring<T: Alarm>(self, handler: impl FnOnce(&mut Ctx, T, Time) -> Result<()>) -> Self {
        self.to(|cx, timer: T, due| {
            cx.store.cancel_timer(&timer)?;
            handler(cx, timer, due)
        })
    }
}
