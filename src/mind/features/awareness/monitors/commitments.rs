//! Promises of either side that are due or overdue. The threshold is the hours of notice.

use chrono::Duration;

use super::*;

/// Its own promises are kept even if they named no date.
const UNDATED_DUE_AFTER: Duration = Duration::days(2);
/// Later than this, a mention would only be a reproach.
const OVERDUE_FOR: Duration = Duration::days(7);

pub struct Commitments;

impl Monitor for Commitments {
    fn charter(&self) -> Charter {
        Charter { threshold: 3.0, lasts: OVERDUE_FOR, rest: Duration::zero(), ..Charter::HOURLY }
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let notice = Duration::seconds((scene.threshold * 3600.0) as i64);
        let due = scene.ripe(|matter, last| {
            let due = matter.due.or((!matter.theirs).then(|| last + UNDATED_DUE_AFTER))?;
            // One that was made within the notice needs no mention ahead of its time.
            let ripens = if due - notice > last { due - notice } else { due };
            (matter.kind == MatterKind::Promise && scene.now - due < OVERDUE_FOR).then_some(ripens)
        })?;
        let findings = due.iter().map(|it| match it.matter.theirs {
            true => it.finding(Pattern::TheirPromise, 0.7),
            false => it.finding(Pattern::OwnPromise, 0.9),
        });
        Ok(findings.collect())
    }
}
