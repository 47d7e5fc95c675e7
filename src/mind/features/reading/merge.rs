//! The rules' acts and the reading's, as one list.

use super::rules;
use crate::{
    chat::Errand,
    config::Tag,
    language::{Reader, Wish},
    mind::shared::prelude::*,
};

/// Two acts in one of these speak of the same thing.
#[derive(Clone, Copy, PartialEq)]
pub enum Area {
    Calendar,
    Presence,
    Writing,
    Zone,
    Language,
    Name,
    Memory,
    Tool,
    Undo,
    Distress,
    AiQuestion,
    Farewell,
}

pub fn area(act: &Act) -> Area {
    use ActName::*;
    match act.name() {
        Remind | ChangeReminder | SnoozeReminder | FinishReminder | CancelReminder => {
            Area::Calendar
        }
        ListReminders | Plan | MovePlan | CancelPlan => Area::Calendar,
        Away | Back => Area::Presence,
        Reachout | Snooze | Quiet => Area::Writing,
        Timezone => Area::Zone,
        Language => Area::Language,
        CallMe => Area::Name,
        Forget | DropSubject | Correct => Area::Memory,
        UseTool => Area::Tool,
        Undo => Area::Undo,
        Distress => Area::Distress,
        AiQuestion => Area::AiQuestion,
        Farewell => Area::Farewell,
    }
}

pub fn area_of(tag: Tag) -> Option<Area> {
    use Tag::*;
    Some(match tag {
        Yes | No | WhatIf | Other => return None,
        Remind | ChangeReminder | SnoozeReminder | CancelReminder | ListReminders => Area::Calendar,
        Plan | MovePlan | CancelPlan => Area::Calendar,
        Away | Back => Area::Presence,
        StopWriting | PauseWriting | QuietHours | WriteFirst => Area::Writing,
        Timezone => Area::Zone,
        Language => Area::Language,
        CallMe => Area::Name,
        Forget | DropSubject | Correct => Area::Memory,
        Undo => Area::Undo,
        Crisis | Danger | Heavy => Area::Distress,
        AiQuestion => Area::AiQuestion,
        Farewell => Area::Farewell,
    })
}

/// Whether the first leaves no room for the second. A crisis is never hidden, and a turn may well
/// set one reminder and cancel another.
pub fn is_rival(first: &Act, second: &Act) -> bool {
    match (first, second) {
        (Act::Heavy, Act::Crisis(_)) => false,
        (Act::Remind(_), Act::Cancel(_)) | (Act::Cancel(_), Act::Remind(_)) => false,
        (Act::Plan(_), Act::Remind(_)) => false,
        // "Delete that" is one or the other.
        (Act::ForgetLast, Act::Cancel(which)) => *which == Which::named(<_>::default()),
        _ => area(first) == area(second),
    }
}

/// Where both speak of the same thing, the reading wins. Where it only restates what the rules
/// have read whole, their own words are kept, and so is a request to be left alone or a crisis.
pub fn with_reading(reader: Reader, acts: &mut Vec<(Act, By)>, mut read: Vec<Act>) {
    let mut kept = Vec::new();
    // A reminder that the rules have read may go by the plan beside it.
    let has_reminder = acts.iter().any(|(act, _)| matches!(act, Act::Remind(_)));
    for (mut act, by) in acts.drain(..) {
        let is_alike = |other: &Act| std::mem::discriminant(other) == std::mem::discriminant(&act);
        let is_firm = matches!(
            act,
            Act::Crisis(_) | Act::Reachout(Consent::Off) | Act::Snooze(_) | Act::Quiet(_)
        );
        let is_whole = rules::is_whole(reader, &act) || matches!(act, Act::Cancel(_));
        if let Some(place) = read.iter().position(is_alike).filter(|_| is_whole) {
            if let Some((ours, theirs)) = act.which_mut().zip(read.remove(place).which_mut()) {
                sharpen(reader, ours, theirs);
            }
        } else if !(is_firm || has_reminder && matches!(act, Act::Plan(_)))
            && (matches!(act, Act::Unread(_)) || read.iter().any(|it| is_rival(it, &act)))
        {
            continue;
        }
        if is_firm {
            read.retain(|it| !is_rival(&act, it));
        }
        kept.push((act, by));
    }
    // The errand of a reminder is no plan as well.
    let is_errand = |subject: &str| {
        kept.iter().any(|(act, _)| {
            matches!(act, Act::Remind(Wish { errand: Errand::Text(text), .. }) if text.starts_with(subject))
        })
    };
    read.retain(|it| !matches!(it, Act::Plan(plan) if is_errand(&plan.subject)));
    *acts = kept;
    acts.extend(read.into_iter().map(|act| (act, By::Model)));
    // What the model has found a change to was shown to it, and so is no reminder of this turn.
    let is_by_model =
        |act: &Act, by| by == By::Model && matches!(act, Act::Move { .. } | Act::Cancel(_));
    acts.sort_by_key(|(act, by)| match act {
        Act::Crisis(_) | Act::Timezone(_) | Act::Language(_) => 0,
        _ if is_by_model(act, *by) => 1,
        _ => 2,
    });
}

/// The reading may know which is meant where the rules saw only "that reminder".
fn sharpen(reader: Reader, ours: &mut Which, theirs: &Which) {
    if let (Which::Named { target, guess }, Which::Named { target: read, guess: theirs }) =
        (ours, theirs)
    {
        *guess = *theirs;
        if target.words.is_empty() && !target.all && reader.place_in_list(&target.time).is_none() {
            target.words.clone_from(&read.words);
        }
    }
}
