//! What one part of the mind has made known, within a step.

use super::{household, queues};
use crate::mind::{
    acts::undo,
    features::{
        awareness, conversation, embedding, erasure, extraction, groups, linking, mirror, outreach,
        reading, reminders, retention,
    },
    shared::prelude::*,
};

/// Does `work`, and all that follows from it. What a broadcast leads to comes before the next.
pub fn step<T>(cx: &mut Ctx, work: impl FnOnce(&mut Ctx) -> Result<T>) -> Result<T> {
    if let Some(by) = clock::follow(cx) {
        clock_set_back(cx, by)?;
    }
    let (answer, mut waiting) = (work(cx)?, Vec::new());
    loop {
        waiting.extend(cx.take_broadcasts().into_iter().rev());
        let Some(next) = waiting.pop() else { return mirror::on_step(cx).map(|()| answer) };
        broadcast(cx, next)?;
    }
}

fn clock_set_back(cx: &mut Ctx, by: Duration) -> Result<()> {
    conversation::on_clock_set_back(cx, by)?;
    reading::on_clock_set_back(cx, by)?;
    erasure::on_clock_set_back(cx, by)?;
    rewrite::on_clock_set_back(cx, by)?;
    if by > clock::FAR {
        followed::follow(cx, true)?;
        reminders::on_clock_far_back(cx)?;
    }
    Ok(())
}

fn broadcast(cx: &mut Ctx, broadcast: Broadcast) -> Result<()> {
    match broadcast {
        Broadcast::Kept { episode, .. } if episode.overheard => {
            retention::on_kept(cx, &episode)?;
            self_told::on_kept(cx, &episode)?;
            namings::on_kept(cx, &episode)?;
            extraction::rules::on_kept(cx, &episode)?;
            groups::on_kept(cx, &episode)
        }
        Broadcast::Kept { episode, extract } => {
            embedding::on_kept(cx, &episode)?;
            awareness::on_news(cx, episode.scope)?;
            retention::on_kept(cx, &episode)?;
            if extract {
                self_told::on_kept(cx, &episode)?;
                namings::on_kept(cx, &episode)?;
                extraction::rules::on_kept(cx, &episode)?;
                extraction::on_kept(cx, &episode)?;
            }
            Ok(())
        }
        Broadcast::Overheard { scope, episodes } => extraction::on_overheard(cx, scope, &episodes),
        Broadcast::Moved { from, episodes } => extraction::on_moved(cx, from, &episodes),
        Broadcast::LinkAgreed { link, holds: true, then } => linking::join(cx, link, then),
        Broadcast::LinkAgreed { link, holds: false, then } => linking::part(cx, link, then),
        Broadcast::Linked(link) => outreach::on_linked(cx, link),
        Broadcast::Unlinked(link) => outreach::on_unlinked(cx, link),
        Broadcast::LimitsChanged(person) => household::on_limits_changed(cx, person),
        Broadcast::Replied(member) => cx.with_contact(member, outreach::ask_consent_once),
        Broadcast::ReplyHeld { member, took } => reading::on_reply_held(cx, member, took),
        Broadcast::Learned(scope) => {
            outreach::on_learned(cx, scope)?;
            awareness::on_news(cx, scope)
        }
        Broadcast::Sensed { member, said, kind } => {
            conversation::on_sensed(cx, member, &said, kind)
        }
        Broadcast::Erased { scope, episodes } => {
            extraction::on_erased(cx, scope, &episodes)?;
            undo::on_erased(cx, scope, &episodes)?;
            awareness::on_erased(cx, scope, &episodes)
        }
        Broadcast::Trimmed { scope, before } => posted::on_trimmed(cx, scope, before),
        Broadcast::Emptying(scope) => {
            undo::on_emptying(cx, scope)?;
            extraction::on_emptying(cx, scope)
        }
        Broadcast::ScopeErased(scope) => awareness::on_scope_erased(cx, scope),
        Broadcast::Outdated(member) => {
            undo::discard(cx, member)?;
            questions::withdraw(cx, member)?;
            cx.with_own(member, outreach::break_off)?;
            cx.with_own(member, conversation::on_outdated)
        }
        Broadcast::FollowUpSaved(open) => {
            reminders::on_saved(cx, &open)?;
            reminders::on_plan_saved(cx, &open)?;
            outreach::on_saved(cx, &open)
        }
        Broadcast::FollowUpClosed(open) => {
            reminders::on_closed(cx, &open)?;
            shares::on_closed(cx, &open)?;
            outreach::on_closed(cx, &open)
        }
        Broadcast::ConsentChanged(member) => household::on_consent_changed(cx, member),
        Broadcast::SettingsChanged(info, changes) => {
            extraction::on_change(cx, info.scope, changes)?;
            retention::on_change(cx, info.scope, changes)?;
            embedding::on_change(cx, info, changes)
        }
        Broadcast::CutOff(call) => queues::cut_off(cx, &call),
        Broadcast::JobGoesOn { person, number, room } => erasure::go_on(cx, person, number, room),
        Broadcast::TellOwners(text) => posting::tell_owners(cx, text),
    }
}
