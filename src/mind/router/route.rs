//! Giving a payload back to the feature that queued it, which is the one whose type it has.

use serde::de::DeserializeOwned;

use crate::mind::{
    kernel::Payload,
    shared::{Contact, MemberState, prelude::*},
};

pub struct Route<'r, 'a, E> {
    cx: &'r mut Ctx<'a>,
    payload: &'r Payload,
    /// Whom it was for.
    member: Option<MemberId>,
    /// Until it is taken.
    event: Option<E>,
    result: Result<()>,
}

impl<'r, 'a, E> Route<'r, 'a, E> {
    pub fn new(cx: &'r mut Ctx<'a>, payload: &'r Payload, event: E) -> Self {
        Self { cx, payload, member: None, event: Some(event), result: Ok(()) }
    }

    pub fn of_call(cx: &'r mut Ctx<'a>, call: &'r Call, event: E) -> Self {
        Self { member: call.member, ..Self::new(cx, &call.job, event) }
    }

    /// As [`Route::to`], with the member whom it was for.
    pub fn for_member<P: DeserializeOwned>(
        self,
        handler: fn(&mut Ctx, MemberId, P, E) -> Result<()>,
    ) -> Self {
        let member = self.member;
        self.to(|cx, job, event| member.map_or(Ok(()), |it| handler(cx, it, job, event)))
    }

    /// The same with their records, unless they have been erased meanwhile.
    pub fn for_contact<S: MemberState, P: DeserializeOwned>(
        self,
        handler: fn(&mut Ctx, &mut Contact<S>, P, E) -> Result<()>,
    ) -> Self {
        let member = self.member;
        self.to(|cx, job, event| {
            member.map_or(Ok(()), |it| cx.with_own(it, |cx, it| handler(cx, it, job, event)))
        })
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
