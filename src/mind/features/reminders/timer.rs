//! A reminder's timer, which follows its record.

use crate::mind::shared::prelude::*;

pub const LABEL: &str = "remind";

pub const LATE_AFTER: Duration = Duration::minutes(2);

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    Remind(MemberId, RecordId),
}

alarm!(Timer: Self::Remind(member, id) => name: (LABEL, member, id), about: Some(member.person));

fn timer_of(open: &FollowUp) -> Option<Timer> {
    let member = MemberId::of(open.scope, open.person)?;
    matches!(open.kind, FollowUpKind::Promise(_)).then_some(Timer::Remind(member, open.id))
}

pub fn on_saved(cx: &mut Ctx, open: &FollowUp) -> Result<()> {
    timer_of(open).map_or(Ok(()), |timer| cx.store.set_timer(follow_ups::due(open), timer))
}

pub fn on_closed(cx: &mut Ctx, open: &FollowUp) -> Result<()> {
    timer_of(open).map_or(Ok(()), |timer| cx.store.cancel_timer(&timer))
}

/// When each reminder would be late.
pub fn late_from(store: &Store) -> Result<impl Iterator<Item = Time>> {
    Ok(store.timers::<Timer>(LABEL)?.into_iter().map(|(due, _)| due + LATE_AFTER))
}

/// After downtime, those that are overdue count as just due, and so go ahead of the backlog.
pub fn on_started(cx: &mut Ctx) -> Result<()> {
    let mut overdue = cx.store.timers::<Timer>(LABEL)?;
    overdue.retain(|&(due, _)| due < cx.now);
    overdue.sort_by_key(|&(due, _)| std::cmp::Reverse(due));
    let mut in_order = (0..).map(Duration::microseconds).zip(overdue);
    in_order.try_for_each(|(earlier, (_, timer))| cx.store.set_timer(cx.now - earlier, timer))
}
