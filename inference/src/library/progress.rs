//! How far a download or a quantisation has come, on standard error.

use std::cell::Cell;

use indicatif::{ProgressBar, ProgressStyle};

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Bar,
    /// For a log: a line at each quarter.
    Lines,
}

pub struct Meter {
    bar: ProgressBar,
    /// The quarters that have had their line, where there is no bar.
    quarters: Option<Cell<u64>>,
}

const STEPS: u64 = 10_000;

impl Progress {
    pub(super) fn begin(self, what: String) -> Meter {
        let bar = if self == Self::Bar { ProgressBar::new(STEPS) } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left")
            .expect("the template is fixed");
        eprintln!("{what}");
        Meter { quarters: bar.is_hidden().then(Cell::default), bar: bar.with_style(style) }
    }
}

impl Meter {
    pub fn show(&self, share: f64) {
        let steps = (share * STEPS as f64) as u64;
        self.bar.set_position(steps);
        let quarter = steps * 4 / STEPS;
        if self
            .quarters
            .as_ref()
            .is_some_and(|told| told.replace(quarter.max(told.get())) < quarter)
        {
            eprintln!("  {}%", quarter * 25);
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
