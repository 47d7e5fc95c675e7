//! The reasons for which the mind wakes.

use serde::{Deserialize, Serialize};

use super::{
    Ctx, MemberId, conversation, day,
    groups::interjection,
    outreach,
    outreach::Thought,
    remembering::{Chore, rewrite},
    reminders,
};
use crate::{
    chat::{ChatId, GroupId, PersonId},
    memory::{RecordId, Scope},
    store::{self, Key, Result},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Alarm {
    /// Something in its own day begins or ends.
    Day,
    Reply(MemberId),
    Remind(MemberId, RecordId),
    /// It may think of this person.
    Muse(MemberId),
    /// It looks at a thought: for the first time, or again.
    Look(Thought),
    /// A group has paused, and it may join in.
    Lull(GroupId),
    /// Until this rings, a stranger is not told again that they are not admitted.
    TurnedAway(PersonId),
    /// Nor, after a cry for help, whom to call.
    Referred(PersonId),
    Memory(Scope, Chore),
    /// Something has been erased, and its bytes are still on the disk.
    Rewrite,
}

impl Alarm {
    /// The labels of those that end a wait, whatever the time of day.
    pub const WAITS: [&str; 2] = ["reply", "rewrite"];
    pub const REMINDER: &str = "remind";

    fn tie(&self) -> Option<MemberId> {
        match self {
            Self::Day | Self::Lull(_) | Self::Memory(..) | Self::Rewrite => None,
            Self::Reply(tie) | Self::Remind(tie, _) | Self::Muse(tie) => Some(*tie),
            Self::Look(thought) => Some(thought.tie),
            Self::TurnedAway(person) | Self::Referred(person) => Some(MemberId::dm(*person)),
        }
    }
}

impl store::Alarm for Alarm {
    /// Those that are looked up by their label begin with it. The others begin with their chat,
    /// which in a DM spares them a pointer.
    fn spell_name(&self, name: &mut String) {
        match *self {
            Self::Day => "day".spell(name),
            Self::Rewrite => "rewrite".spell(name),
            Self::Reply(tie) => ("reply", tie).spell(name),
            Self::Remind(tie, promise) => (Self::REMINDER, tie, promise).spell(name),
            Self::Lull(group) => (ChatId::Group(group), "lull").spell(name),
            // One name, so that a person has a next thought or a pending one, never both.
            Self::Muse(tie) => (tie, "thought", None::<RecordId>).spell(name),
            Self::Look(Thought { tie, plan, .. }) => (tie, "thought", plan).spell(name),
            Self::TurnedAway(person) => (person, "turned-away").spell(name),
            Self::Referred(person) => (person, "referred").spell(name),
            Self::Memory(scope, chore) => (scope, <&str>::from(chore)).spell(name),
        }
    }

    fn about(&self) -> Option<PersonId> {
        match self {
            Self::Memory(scope, _) => scope.owner(),
            _ => self.tie().map(|tie| tie.person),
        }
    }
}

pub fn ring(cx: &mut Ctx) -> Result<()> {
    let Some((due, alarm)) = cx.store.take_due(cx.now)? else { return Ok(()) };
    match alarm {
        Alarm::Day => {
            day::rearm(cx);
            Ok(())
        }
        Alarm::Reply(tie) => cx.with_contact(tie, conversation::take_turn),
        Alarm::Remind(tie, promise) => {
            cx.with_contact(tie, |cx, contact| reminders::deliver(cx, contact, promise))
        }
        Alarm::Muse(_) | Alarm::Look(_) if outreach::overslept(cx, due) => {
            outreach::stagger(cx, alarm)
        }
        Alarm::Muse(tie) | Alarm::Look(Thought { tie, .. })
            if cx.backlogs.may_hold_any_for(tie) =>
        {
            outreach::backlog::wait(cx, tie, alarm)
        }
        Alarm::Muse(tie) => cx.with_contact(tie, outreach::muse),
        Alarm::Look(thought) => {
            cx.with_contact(thought.tie, |cx, contact| outreach::look(cx, contact, thought))
        }
        Alarm::Lull(group) => interjection::consider(cx, group),
        Alarm::TurnedAway(_) | Alarm::Referred(_) => Ok(()),
        Alarm::Rewrite => rewrite::begin(cx),
        Alarm::Memory(scope, chore) => chore.run(cx, scope, due),
    }
}
