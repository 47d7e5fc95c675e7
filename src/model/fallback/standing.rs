//! Whether one server is down, and when it is tried again.

use std::time::{Duration, Instant};

use crate::chat::{Attempt, ModelFailure, Outage, Time};

/// A failure that takes this long is one that nobody else should have to wait for.
pub const SLOW: Duration = Duration::from_secs(10);
/// Fewer are a passing error, after which the next call tries it as usual.
const OUTAGES_IN_A_ROW: u8 = 3;
/// Of prompts that it refused for good, and another server took.
const REFUSALS_IN_A_ROW: u8 = 3;
/// Each is paid for, so a crowd does not all wait until its smaller prompts have failed too.
const OBJECTIONS_IN_A_ROW: u8 = 8;
const FIRST_REST: Duration = Duration::from_secs(30);
const LONGEST_REST: Duration = Duration::from_secs(5 * 60);
const LONGEST_REST_IF_PAID: Duration = Duration::from_secs(30 * 60);
/// One that fails again sooner than this rests longer, so that owners do not hear of every wobble.
const STEADY_AFTER: Duration = Duration::from_secs(5 * 60);

/// By both clocks. The mind's may be simulated, be set back, or have been read before a wait in
/// the queue, so a span is over once either says so.
#[derive(Clone, Copy)]
pub struct Moment {
    pub time: Time,
    pub instant: Instant,
}

impl Moment {
    pub fn after(self, span: Duration) -> Self {
        Self { time: self.time + span, instant: self.instant + span }
    }

    fn has_reached(self, other: Self) -> bool {
        self.time >= other.time || self.instant >= other.instant
    }
}

#[derive(Default)]
pub struct Standing {
    down: Option<Down>,
    /// How often it has gone down or come back.
    changes: u32,
    answers: u64,
    outages: u8,
    refusals: u8,
    objections: u8,
    rest: Duration,
    recovered: Option<Moment>,
}

struct Down {
    cause: ModelFailure,
    is_slow: bool,
    /// `None` if the next call is to try it.
    resting_since: Option<Moment>,
    rest: Duration,
}

/// What a call is to do about the server.
pub enum Turn {
    Ask,
    /// It is down, and this call finds out for all whether it still is.
    Probe,
    Pass(ModelFailure),
}

/// How things stood when a try began. What comes of a try from before a change is stale news.
#[derive(Clone, Copy)]
pub struct Ticket {
    changes: u32,
    answers: u64,
    began: Moment,
    attempt: Attempt,
}

impl Standing {
    /// Why it is down, if it is.
    pub fn fault(&self) -> Option<&ModelFailure> {
        self.down.as_ref().map(|it| &it.cause)
    }

    pub fn outage(&self) -> Option<Outage> {
        let Down { cause, is_slow, resting_since, rest } = self.down.as_ref()?;
        let is_whole = cause.is_outage() && !matches!(cause, ModelFailure::NoSuchModel { .. });
        is_whole
            .then_some(Outage { until: resting_since.as_ref()?.time + *rest, is_slow: *is_slow })
    }

    /// With all of them down, a rest would spare nobody anything but the wait for a slow one.
    pub fn turn(&mut self, now: Moment, are_all_down: bool) -> Turn {
        let Some(down) = self.down.as_mut().filter(|it| it.is_slow || !are_all_down) else {
            return Turn::Ask;
        };
        let rest = if are_all_down { FIRST_REST } else { down.rest };
        if down.resting_since.is_some_and(|since| !now.has_reached(since.after(rest))) {
            return Turn::Pass(down.cause.clone());
        }
        down.resting_since = Some(now);
        Turn::Probe
    }

    pub fn ticket(&self, began: Moment, attempt: Attempt) -> Ticket {
        Ticket { changes: self.changes, answers: self.answers, began, attempt }
    }

    pub fn note(&mut self, ticket: Ticket, failure: Option<&ModelFailure>, took: Duration) {
        use ModelFailure::*;
        if ticket.changes != self.changes {
            return;
        }
        let now = ticket.began.after(took);
        match failure {
            None => self.note_answer(now),
            Some(failure) if failure.is_outage() => {
                self.outages = self.outages.saturating_add(1);
                let is_slow = *failure == TimedOut || took >= SLOW;
                // If others were answered meanwhile, it was that one call which got stuck.
                let is_certain = matches!(failure, KeyRejected(_) | NoSuchModel { .. })
                    || is_slow && ticket.answers == self.answers;
                if is_certain || self.down.is_some() || self.outages >= OUTAGES_IN_A_ROW {
                    self.go_down(failure, is_slow, now);
                }
            }
            Some(failure) => {
                let is_objection = matches!(failure, Objected(_));
                if is_objection && ticket.attempt == Attempt::First {
                    self.objections = self.objections.saturating_add(1);
                }
                if is_objection && self.objections >= OBJECTIONS_IN_A_ROW {
                    self.go_down(failure, false, now);
                } else if let Some(down) = &mut self.down
                    && ticket.attempt != Attempt::Last
                {
                    // The fault may be this prompt's, so the smaller one must get through to it.
                    down.resting_since = None;
                }
            }
        }
    }

    /// Another server has answered what this one refused, so the fault was not the prompt's alone.
    pub fn note_outdone(&mut self, ticket: Ticket, refusal: &ModelFailure, now: Moment) {
        if (ticket.changes, ticket.answers) != (self.changes, self.answers) {
            return;
        }
        self.refusals = self.refusals.saturating_add(1);
        if self.down.is_some() || self.refusals >= REFUSALS_IN_A_ROW {
            self.go_down(refusal, false, now);
        }
    }

    fn note_answer(&mut self, now: Moment) {
        (self.outages, self.refusals, self.objections) = (0, 0, 0);
        self.answers += 1;
        if self.down.take().is_some() {
            (self.changes, self.recovered) = (self.changes + 1, Some(now));
        }
    }

    /// A try that is free and quick is made often. Any other kind is made ever more seldom.
    fn go_down(&mut self, cause: &ModelFailure, is_slow: bool, now: Moment) {
        let is_paid = !cause.cost_nothing() && !cause.is_outage();
        let longer = (self.rest * 2).min(if is_paid { LONGEST_REST_IF_PAID } else { LONGEST_REST });
        let is_relapse = self.recovered.is_some_and(|at| !now.has_reached(at.after(STEADY_AFTER)));
        self.rest = match self.down {
            Some(_) if is_slow || is_paid => longer,
            Some(_) => self.rest.min(LONGEST_REST),
            None if is_relapse => longer,
            None => FIRST_REST,
        };
        let rest = match *cause {
            ModelFailure::Unavailable { retry_after: Some(asked), .. } => {
                self.rest.max(asked.min(LONGEST_REST))
            }
            _ => self.rest,
        };
        self.changes += u32::from(self.down.is_none());
        self.objections = 0;
        self.down = Some(Down { cause: cause.clone(), is_slow, resting_since: Some(now), rest });
    }
}
