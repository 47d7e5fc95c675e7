//! The second opinion: a model's word on whether to speak unasked. It can only add care.

mod allowance;
mod question;
mod verdict;

pub use allowance::Log;
pub use question::{
    Course, Deliberation, LOOK_AGAIN, Question, ask, course, disagree, overtaken, verdict,
};
pub use verdict::Verdict;
