//! When it next thinks of someone.

use rand::Rng;

use super::{restraint, state::Contact, thought::Timer};
use crate::mind::shared::prelude::*;

/// Sooner than this after their message, small talk would only drag out a finished conversation.
const LULL: Duration = Duration::hours(3);

/// After this much silence a lapsed thought has no successor, so a quiet person costs no wakes.
const GONE_AFTER: Duration = Duration::days(30);

/// Sets this person's next-thought timer, in place of any small talk that was pending.
pub fn plan_next(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    plan_from(cx, contact, cx.now + LULL)
}

pub fn plan_after_lapse(cx: &mut Ctx, contact: &Contact, from: Time) -> Result<()> {
    match contact.member.last_heard {
        Some(heard) if cx.now - heard < GONE_AFTER => plan_from(cx, contact, from),
        _ => Ok(()),
    }
}

fn plan_from(cx: &mut Ctx, contact: &Contact, from: Time) -> Result<()> {
    let timer = Timer::ConsiderOpener(contact.id);
    // In a group it only follows up on plans: it never writes just to stir one.
    match restraint::next_small_talk(contact).filter(|_| contact.id.chat.is_dm()) {
        Some(allowed) => cx.store.set_timer(allowed.max(from), timer),
        None => cx.store.cancel_timer(&timer),
    }
}

/// After downtime or a clock jump, everyone's thoughts are due at once. This spreads them out.
pub fn stagger(cx: &mut Ctx, timer: Timer) -> Result<()> {
    let delay = Duration::seconds(cx.dice.random_range(10 * 60..3 * 60 * 60));
    cx.store.set_timer(cx.now + delay, timer)
}
