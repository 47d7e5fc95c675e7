//! The monitors, one a file.

mod commitments;
mod decisions;
mod drift;
mod energy;
mod estimates;
mod fatigue;
mod interest;
mod lessons;
mod loops;
mod mode;
mod own_rule;
mod partnership;
mod recovery;
mod relationships;
mod stress;
mod triggers;
mod values;

pub use own_rule::OwnRule;

use super::{
    baseline::{Baseline, distance, median},
    marks::LEAST_HISTORY,
    monitor::Monitor,
    scene::{Said, Scene, WINDOW_DAYS},
};
use crate::{
    config::{Cue, MonitorMode, MonitorName, Pattern, Sign},
    memory::{MatterKind, SignalKind},
    mind::shared::insights::{Charter, Finding},
    store::Result,
};

pub fn named(name: MonitorName) -> Box<dyn Monitor> {
    match name {
        MonitorName::Drift => Box::new(drift::Drift),
        MonitorName::Loops => Box::new(loops::Loops),
        MonitorName::Energy => Box::new(energy::Energy),
        MonitorName::Stress => Box::new(stress::Stress),
        MonitorName::Triggers => Box::new(triggers::Triggers),
        MonitorName::Mode => Box::new(mode::Mode),
        MonitorName::Commitments => Box::new(commitments::Commitments),
        MonitorName::Decisions => Box::new(decisions::Decisions),
        MonitorName::Fatigue => Box::new(fatigue::Fatigue),
        MonitorName::Lessons => Box::new(lessons::Lessons),
        MonitorName::Relationships => Box::new(relationships::Relationships),
        MonitorName::Recovery => Box::new(recovery::Recovery),
        MonitorName::Estimates => Box::new(estimates::Estimates),
        MonitorName::Values => Box::new(values::Values),
        MonitorName::Partnership => Box::new(partnership::Partnership),
        MonitorName::Interest => Box::new(interest::Interest),
    }
}
