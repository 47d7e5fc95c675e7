//! The local signals on joining in unasked. Each votes from 0 to 1.

use chrono::Duration;

use crate::{chat::Time, mind::shared::rooms::Room};

const ENOUGH: f64 = 0.7;
const LATELY: Duration = Duration::minutes(5);
/// This many messages lately leave no room at all.
const CROWDED: f64 = 12.0;
const RESTED_AFTER: Duration = Duration::hours(1);

pub struct Votes {
    knows_something: f64,
    open_question: f64,
    pace_leaves_room: f64,
    nobody_mid_exchange: f64,
    has_been_quiet: f64,
}

impl Votes {
    pub fn cast(room: &Room, now: Time, knows_something: bool, open_question: bool) -> Self {
        let lately: Vec<_> = room.window.iter().filter(|line| now - line.at < LATELY).collect();
        let mut speakers: Vec<_> = lately.iter().map(|line| line.person).collect();
        speakers.dedup();
        let to_and_fro = matches!(speakers[..], [.., a, _, again] if a == again);
        let mid_exchange = to_and_fro || lately.last().is_some_and(|line| line.for_another);
        let rested = room.last_spoke.map_or(RESTED_AFTER, |at| now - at);
        Self {
            // Even off its own subjects, a model knows something.
            knows_something: if knows_something { 1.0 } else { 0.3 },
            open_question: f64::from(open_question),
            pace_leaves_room: (1.0 - lately.len() as f64 / CROWDED).max(0.0),
            nobody_mid_exchange: f64::from(!mid_exchange),
            has_been_quiet: (rested.as_seconds_f64() / RESTED_AFTER.as_seconds_f64())
                .clamp(0.0, 1.0),
        }
    }

    pub fn all(&self) -> [f64; 5] {
        [
            self.knows_something,
            self.open_question,
            self.pace_leaves_room,
            self.nobody_mid_exchange,
            self.has_been_quiet,
        ]
    }

    /// Room to speak is no reason to: without a question or a subject of its own, the mean falls short.
    pub fn carry(&self) -> bool {
        self.all().iter().sum::<f64>() / 5.0 >= ENOUGH
    }
}
