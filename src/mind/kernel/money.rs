//! How much of `model.daily_spend` is left, for all the characters on one token.

use super::{Ctx, budget, calls::Call, usage::Usage};
use crate::{
    chat::{Amount, Bill, Money},
    store::Result,
};

/// With the prompts of the calls that are under way.
fn today(cx: &Ctx) -> Result<Bill> {
    let mut all = Bill::default();
    for store in cx.household_stores() {
        if let Some(day) = budget::current_day(store, cx.now)? {
            all = all + Usage::on(store, day)?.total().bill;
        }
    }
    Ok(all)
}

pub struct SpentToday {
    pub calls: u32,
    pub money: Money,
    pub is_for_replies_only: bool,
}

pub fn spent_today(cx: &mut Ctx) -> Result<SpentToday> {
    Ok(SpentToday {
        calls: budget::spending_of_all(cx, None)?.calls,
        money: today(cx)?.cost,
        is_for_replies_only: is_for_replies_only(cx)? && !is_gone(cx)?,
    })
}

pub(super) fn is_gone(cx: &Ctx) -> Result<bool> {
    let Some(Amount(cap)) = cx.settings.model.daily_spend else { return Ok(false) };
    Ok(today(cx)?.cost >= cap)
}

/// The last fifth is kept for them.
pub(super) fn is_for_replies_only(cx: &Ctx) -> Result<bool> {
    let Some(Amount(cap)) = cx.settings.model.daily_spend else { return Ok(false) };
    Ok(today(cx)?.cost >= cap.fifths(4))
}

/// A call that would have to queue waits outside the queue while those ahead of it could still
/// write the rest away. So no crowd takes the day further past the cap than one round of calls.
pub(super) fn is_spoken_for(cx: &Ctx) -> Result<bool> {
    let model = &cx.settings.model;
    let Some(Amount(cap)) = model.daily_spend else { return Ok(false) };
    let under_way = cx.household_stores().map(|it| it.count::<Call>(())).sum::<Result<usize>>()?;
    let at_most = Bill::estimated(0, under_way * model.max_reply_tokens.get() as usize);
    // One turn makes two calls.
    let queues = under_way >= (model.concurrency.get() as usize).max(2);
    Ok(queues && (today(cx)? + at_most.at(model.price)).cost >= cap)
}
