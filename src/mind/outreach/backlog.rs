//! No opener goes out on a platform that may hold unread messages: one of them may say not to write.

use std::collections::{BTreeMap, VecDeque};

use chrono::Duration;

use crate::{
    chat::{Platform, Time},
    mind::{Ctx, MemberId, alarm::Alarm, letters},
    store::Result,
};

/// A restart forgets who waits, so each has a stored timer as well.
const LOOK_AGAIN: Duration = Duration::minutes(15);

/// The platforms that it is behind on, each with the thoughts that wait for it, the soonest first.
#[derive(Default)]
pub struct Backlogs(BTreeMap<Platform, VecDeque<(Time, Alarm)>>);

impl Backlogs {
    pub fn on(platforms: impl IntoIterator<Item = Platform>) -> Self {
        Self(platforms.into_iter().map(|platform| (platform, VecDeque::new())).collect())
    }

    pub fn may_hold_any_for(&self, tie: MemberId) -> bool {
        self.0.contains_key(&tie.chat.platform())
    }
}

pub fn fell_behind(cx: &mut Ctx, platform: Platform) -> Result<()> {
    cx.backlogs.0.entry(platform).or_default();
    letters::withdraw_openers(cx, platform)
}

/// Has the alarm ring again once the platform has caught up.
pub fn wait(cx: &mut Ctx, tie: MemberId, alarm: Alarm) -> Result<()> {
    let due = cx.now + LOOK_AGAIN;
    if let Some(waiting) = cx.backlogs.0.get_mut(&tie.chat.platform()) {
        while waiting.pop_front_if(|(due, _)| *due <= cx.now).is_some() {}
        waiting.push_back((due, alarm.clone()));
    }
    cx.store.set_timer(due, alarm)
}

pub fn caught_up(cx: &mut Ctx, platform: Platform) -> Result<()> {
    for (due, alarm) in cx.backlogs.0.remove(&platform).unwrap_or_default() {
        // What was in the backlog may have moved or cancelled it.
        let set = cx.store.timer(&alarm)?;
        if set.is_some_and(|set| set.timestamp() == due.timestamp()) {
            cx.store.set_timer(cx.now, alarm)?;
        }
    }
    Ok(())
}
