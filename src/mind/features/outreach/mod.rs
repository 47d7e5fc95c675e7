//! Writing first: thought, restraint, gates, friction, the best hour, a topic, wording, a last look.

pub mod backlog;
mod best_hour;
mod choice;
mod considering;
mod friction;
mod gates;
mod habit;
mod hold;
mod opener;
mod outcome;
mod planning;
mod quiet;
mod raised;
mod reply_record;
mod restraint;
mod state;
mod teaching;
mod thought;
mod topics;

pub use best_hour::Outlook;
pub use choice::on_deliberated;
pub use considering::on_timer;
pub use habit::Habit;
pub use opener::on_answer;
pub use outcome::{break_off, on_answered, on_blocked, on_cut_off, on_delivered, on_seen};
pub use planning::{on_closed, on_saved, plan_next};
pub use restraint::ask_consent_once;
pub use state::{OutreachState, on_fresh_start, on_hours_removed, on_zone_moved};
pub use teaching::teach;
pub use thought::Timer;
