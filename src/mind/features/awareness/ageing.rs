//! Matters that become worth a word once enough time has passed.

use super::scene::Scene;
use crate::{memory::Matter, mind::shared::prelude::*};

pub struct Ripe<'s> {
    open: &'s FollowUp,
    pub matter: &'s Matter,
    /// Since it last came up.
    pub idle_days: i64,
}

impl Ripe<'_> {
    pub fn finding(&self, pattern: Pattern, strength: f64) -> Finding {
        let finding = Finding::new(pattern, strength, self.matter.mentions.iter().copied());
        Finding {
            identity: Some(self.open.id.to_string()),
            closes: Some(self.open.id),
            ..finding.missing(&self.matter.text).counting(self.idle_days)
        }
    }
}

impl<'s> Scene<'s, '_> {
    /// Their matters of one kind that have not come up for the threshold's days, and are due.
    pub fn stalled(&self, kind: MatterKind) -> Result<Vec<Ripe<'s>>> {
        self.ripe(|matter, last| {
            let ripens = (last + self.threshold_days()).max(matter.due.unwrap_or(last));
            (matter.kind == kind && matter.theirs).then_some(ripens)
        })
    }

    /// `ripens` is given each matter and when it last came up, and says when it ripens, if ever.
    /// A paused one waits. The monitor is woken for the next that ripens.
    pub fn ripe(&self, ripens: impl Fn(&Matter, Time) -> Option<Time>) -> Result<Vec<Ripe<'s>>> {
        let mut ripe = Vec::new();
        for open in self.follow_ups()?.iter().filter(|open| !follow_ups::has_faded(open, self.now))
        {
            let FollowUpKind::Matter(matter) = &open.kind else { continue };
            let last = matter.mentions.last().map_or(open.opened, |id| id.time());
            match ripens(matter, last).map(|at| at.max(open.paused_until.unwrap_or(at))) {
                Some(at) if at > self.now => self.look_again(at),
                Some(_) => {
                    ripe.push(Ripe { open, matter, idle_days: (self.now - last).num_days() })
                }
                None => {}
            }
        }
        Ok(ripe)
    }
}
