//! How writing first stands with one person in one chat.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{habit::Habit, raised::Raised, reception::Reception, reply_record::ReplyRecord};
use crate::{
    mind::{kernel::Ctx, shared::MemberState},
    store::Result,
};

pub type Contact = crate::mind::shared::Contact<OutreachState>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OutreachState {
    pub habit: Habit,
    pub record: ReplyRecord,
    pub raised: Raised,
    pub reception: Reception,
}

impl MemberState for OutreachState {
    const KIND: &'static str = "outreach";
}

/// What they said before `/new` is no topic.
pub fn on_fresh_start(_: &mut Ctx, contact: &mut Contact) -> Result<()> {
    contact.own.raised.talk = contact.member.history_from;
    Ok(())
}

pub fn on_hours_removed(_: &mut Ctx, contact: &mut Contact) -> Result<()> {
    contact.own.habit = Habit::default();
    Ok(())
}

pub fn on_zone_moved(contact: &mut Contact, ahead: Duration) -> Result<()> {
    contact.own.habit.move_clock(ahead);
    Ok(())
}
