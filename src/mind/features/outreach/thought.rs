//! A wish to write to one person, and the timer that holds it.

use std::ops::Range;

use crate::mind::{kernel::happening::Reason, shared::prelude::*};

const PLAN_LIFE: Duration = Duration::hours(48);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thought {
    #[serde(rename = "tie")]
    pub member: MemberId,
    pub reason: Reason,
    pub born: Time,
    pub expires: Time,
    /// The plan that it goes before or after.
    pub plan: Option<RecordId>,
    /// The entry of its timeline that brought them to mind.
    pub prompted_by: Option<u64>,
    /// How often a second opinion has been asked about it.
    pub asked: u8,
}

impl Thought {
    pub fn about_plan(member: MemberId, plan: RecordId, over: Time) -> Self {
        Self { plan: Some(plan), ..Self::during(member, Reason::Happened, over..over + PLAN_LIFE) }
    }

    pub fn during(member: MemberId, reason: Reason, Range { start, end }: Range<Time>) -> Self {
        Self { member, reason, born: start, expires: end, plan: None, prompted_by: None, asked: 0 }
    }

    /// It is tied to no plan and no date.
    pub fn is_small_talk(&self) -> bool {
        self.plan.is_none() && self.reason != Reason::Birthday
    }

    /// It is a wish for a certain day, and worthless after that.
    pub fn is_wish(&self) -> bool {
        matches!(self.reason, Reason::Upcoming | Reason::Birthday)
    }

    /// From 0 at its birth to 1 as it expires.
    pub fn staleness(&self, at: Time) -> f64 {
        ((at - self.born).as_seconds_f64() / (self.expires - self.born).as_seconds_f64())
            .clamp(0.0, 1.0)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Timer {
    /// It may think of this person.
    #[serde(rename = "muse")]
    ConsiderOpener(MemberId),
    /// It looks at a thought: for the first time, or again.
    #[serde(rename = "look")]
    RecheckOpener(Thought),
    /// Their birthday has begun somewhere on earth.
    #[serde(rename = "birthday")]
    Birthday(MemberId),
}

impl Timer {
    pub const THOUGHT: &str = "thought";
    pub const WISH: &str = "wish";

    pub fn member(&self) -> MemberId {
        let (Self::ConsiderOpener(member)
        | Self::Birthday(member)
        | Self::RecheckOpener(Thought { member, .. })) = self;
        *member
    }
}

// One name for small talk, so that a person has a next thought or a pending one, never both.
alarm! { Timer:
    Self::ConsiderOpener(member) =>
        name: (member, Self::THOUGHT, None::<RecordId>), about: Some(member.person);
    Self::RecheckOpener(Thought { member, plan, reason: Reason::Upcoming | Reason::Birthday, .. }) =>
        name: (member, Self::WISH, plan), about: Some(member.person);
    Self::RecheckOpener(Thought { member, plan, .. }) =>
        name: (member, Self::THOUGHT, plan), about: Some(member.person);
    Self::Birthday(member) => name: (member, "birthday"), about: Some(member.person)
}
