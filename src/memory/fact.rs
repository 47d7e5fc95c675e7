//! Something that was true for a time.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{EpisodeId, Origin, RecordId, Scope};
use crate::{
    chat::{Label, PersonId, Time},
    store::record,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub id: RecordId,
    pub scope: Scope,
    /// Who told it.
    pub person: Option<PersonId>,
    pub subject: RecordId,
    pub relation: Relation,
    pub object: RecordId,
    pub sentence: String,
    /// The oldest first. Retention may since have removed them.
    pub episodes: Vec<EpisodeId>,
    /// `None` if it was only ever told of as past.
    pub valid_at: Option<Time>,
    pub invalid_at: Option<Time>,
    pub learned_at: Time,
    pub end_learned_at: Option<Time>,
    /// The end that they gave it. A successor may end it sooner, and may itself be erased.
    pub stated_end: Option<Time>,
    /// A message about something else that made it untrue, such as news of a death.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ended_by: Option<EpisodeId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

/// A closed list, so that two tellings of one thing agree. The aliases are what a model writes
/// when its provider cannot hold it to the list.
#[apply(Label!)]
pub enum Relation {
    #[serde(alias = "moved_to", alias = "lived_in")]
    LivesIn,
    #[serde(alias = "works_for", alias = "worked_at")]
    WorksAt,
    WorksAs,
    StudiesAt,
    #[serde(alias = "married_to", alias = "dating")]
    Partner,
    Age,
    Birthday,
    ComesFrom,
    Relative,
    Friend,
    HasPet,
    /// An allergy, a diet or a condition.
    #[serde(alias = "allergic_to")]
    Health,
    #[serde(alias = "owns")]
    Has,
    #[serde(alias = "loves")]
    Likes,
    Dislikes,
    Does,
    Did,
    /// An intention, which is no lasting fact.
    #[serde(alias = "plans_to", alias = "going_to")]
    Intends,
    /// A passing state, such as a stay at the vet.
    ForNow,
    GoingThrough,
    /// The object has died.
    Mourns,
    SplitFrom,
    LostJob,
    /// What a group has settled about the subject.
    Agreed,
    /// A nickname in a group.
    GoesBy,
    #[serde(other)]
    Other,
}

impl Relation {
    /// Moving house ends the old address. A second cat does not end the first.
    pub fn has_one_value(self) -> bool {
        use Relation::*;
        matches!(
            self,
            LivesIn | WorksAt | WorksAs | StudiesAt | Partner | Age | Birthday | ComesFrom
        )
    }

    /// After it was last told. `None` for what holds until they say otherwise.
    pub fn lasts(self) -> Option<Duration> {
        match self {
            Self::Intends => Some(Duration::hours(12)),
            Self::ForNow => Some(Duration::days(3)),
            Self::GoingThrough => Some(Duration::days(45)),
            _ => None,
        }
    }

    /// It ends all that involves its object.
    pub fn is_ending(self) -> bool {
        matches!(self, Self::Mourns | Self::SplitFrom | Self::LostJob)
    }

    /// It is a whole group's, and may draw on what several have said.
    pub fn is_of_a_group(self) -> bool {
        matches!(self, Self::Agreed | Self::GoesBy)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Fact {
    pub fn holds_at(&self, at: Time) -> bool {
        self.valid_at.is_none_or(|from| from <= at) && self.invalid_at.is_none_or(|end| at < end)
    }

    pub fn last_told(&self) -> Time {
        self.episodes.last().map_or(self.learned_at, |episode| episode.time())
    }
}

record! {
    Fact as "fact",
    key: (Scope, RecordId, RecordId) = |it| (it.scope, it.subject, it.id),
    about: |it| it.person
}
