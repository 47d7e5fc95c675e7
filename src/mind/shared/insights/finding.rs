//! What a monitor finds, and the terms on which it works.

use crate::mind::kernel::prelude::*;

const MOST_EVIDENCE: usize = 10;

/// The operator may change the first three.
#[derive(Clone, Copy)]
pub struct Charter {
    pub mode: MonitorMode,
    /// The least time between two looks.
    pub period: Duration,
    /// In the monitor's own unit.
    pub threshold: f64,
    /// How long a finding holds without another look.
    pub lasts: Duration,
    /// After one of its insights is raised, no other is for this long.
    pub rest: Duration,
    /// It may be raised with someone who is having a hard time.
    pub caring: bool,
    /// It reads only the latest messages, and so looks at each as it arrives.
    pub immediate: bool,
}

impl Charter {
    pub const HOURLY: Self = Self {
        mode: MonitorMode::On,
        period: Duration::hours(1),
        threshold: 1.0,
        lasts: Duration::days(1),
        rest: Duration::days(7),
        caring: false,
        immediate: false,
    };
    pub const DAILY: Self =
        Self { period: Duration::days(1), lasts: Duration::days(14), ..Self::HOURLY };
    pub const IMMEDIATE: Self = Self {
        period: Duration::zero(),
        lasts: Duration::minutes(45),
        immediate: true,
        ..Self::HOURLY
    };
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub pattern: Pattern,
    /// The first is the one to quote.
    pub evidence: Vec<EpisodeId>,
    /// From 0 to 1. The arbiter ranks by it.
    pub strength: f64,
    /// These three are for its wording.
    pub subject: String,
    pub count: u32,
    pub details: Vec<String>,
    /// What makes it the same finding for ever. `None` for a state, which may pass and return.
    pub identity: Option<String>,
    /// It says that the subject has not come up, and so ends when that does.
    pub is_absence: bool,
    /// The follow-up that raising it closes.
    pub closes: Option<RecordId>,
}

impl Finding {
    pub fn new(
        pattern: Pattern,
        strength: f64,
        evidence: impl IntoIterator<Item = EpisodeId>,
    ) -> Self {
        Self {
            pattern,
            evidence: evidence.into_iter().take(MOST_EVIDENCE).collect(),
            strength: (strength.clamp(0.0, 1.0) * 100.0).round() / 100.0,
            subject: String::new(),
            count: 0,
            details: Vec::new(),
            identity: None,
            is_absence: false,
            closes: None,
        }
    }

    pub fn about(self, subject: &str) -> Self {
        Self { subject: subject.to_owned(), ..self }
    }

    pub fn missing(self, subject: &str) -> Self {
        Self { identity: Some(subject.to_lowercase()), is_absence: true, ..self.about(subject) }
    }

    pub fn counting(self, count: impl TryInto<u32>) -> Self {
        Self { count: count.try_into().unwrap_or(0), ..self }
    }
}
