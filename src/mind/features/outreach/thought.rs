//! A wish to write to one person, and the timer that holds it.

use crate::mind::{kernel::happening::Reason, shared::prelude::*};

const PLAN_LIFE: Duration = Duration::hours(48);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thought {
    #[serde(rename = "tie")]
    pub member: MemberId,
    pub reason: Reason,
    pub born: Time,
    pub expires: Time,
    /// The plan that it follows up. Without one it is small talk.
    pub plan: Option<RecordId>,
    /// The entry of its timeline that brought them to mind.
    pub prompted_by: Option<u64>,
    /// How often a second opinion has been asked about it.
    pub asked: u8,
}

impl Thought {
    pub fn about_plan(member: MemberId, plan: RecordId, over: Time) -> Self {
        Self {
            member,
            reason: Reason::Happened,
            born: over,
            expires: over + PLAN_LIFE,
            plan: Some(plan),
            prompted_by: None,
            asked: 0,
        }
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
}

impl Timer {
    pub fn member(&self) -> MemberId {
        let (Self::ConsiderOpener(member) | Self::RecheckOpener(Thought { member, .. })) = self;
        *member
    }
}

// One name for small talk, so that a person has a next thought or a pending one, never both.
alarm! { Timer:
    Self::ConsiderOpener(member) =>
        name: (member, "thought", None::<RecordId>), about: Some(member.person);
    Self::RecheckOpener(Thought { member, plan, .. }) =>
        name: (member, "thought", plan), about: Some(member.person)
}
