//! Which act does what, and the receipts of a turn.

use std::collections::VecDeque;

use super::asking;
use super::{deed::Deed, items, memory, plans, reminding, settings, undo};
use crate::{
    language::{Area, Claim},
    mind::{features::conversation, kernel::happening::Outcome, shared::prelude::*},
};

/// Of one turn. The rest are refused with one line.
const MOST_ACTS: usize = 12;

pub fn carry_out(cx: &mut Ctx, contact: &mut Contact, requests: &Requests) -> Result<Receipts> {
    let (mut receipts, mut reversals) = (Receipts::default(), Vec::new());
    let timed = |(act, by): &(Act, By)| (act.clone(), *by, requests.at);
    let mut acts = VecDeque::from_iter(requests.acts.iter().take(MOST_ACTS).map(timed));
    while let Some((act, by, at)) = acts.pop_front() {
        let Some(mut deed) = apply(cx, contact, requests, act.clone(), at)? else { continue };
        let is_zone = matches!(act, Act::Timezone(_));
        let is_answer = is_zone
            && questions::open(contact).is_some_and(|it| matches!(it.question, Question::Zone(_)));
        if is_zone {
            acts.extend(waiting_for_zone(cx, contact, by, &mut receipts)?);
        }
        if let Some(question) = deed.question.take() {
            deed = ask(cx, contact, requests, deed, question, &mut receipts)?;
        }
        let (name, outcome) = (deed.name.unwrap_or(act.name()), deed.outcome);
        let happening =
            Happening::Act { act: name, by, outcome, due: deed.due, level: act.level() };
        journal::write(cx, contact.id, happening)?;
        receipts
            .moments
            .extend(deed.due.and_then(|due| asking::moment_in(cx, contact, &deed.line, due)));
        if !deed.line.is_empty() {
            reversals.append(&mut deed.reversals);
            add(&mut receipts, &act, name, deed, is_answer || by == By::Command);
        }
    }
    if receipts.done.contains(&Claim::Reminder) && !receipts.asks {
        contact.member.reminding = None;
    }
    if requests.acts.len() > MOST_ACTS {
        receipts.lines.push(cx.say(contact, Phrase::TooManyActs { limit: MOST_ACTS }));
    }
    if let Some(number) = undo::keep(cx, contact.id, reversals)? {
        receipts
            .buttons
            .push(cx.voice(contact).button(Phrase::ButtonUndo, format!("/undo {number}")));
    }
    // Where they live, or what is heavy, may still be come back to.
    let is_dealt_with = |act: &Act| match act {
        Act::Timezone(_) | Act::Correct { .. } => false,
        _ => matches!(act, Act::Crisis(_)) || !act.is_observation(),
    };
    if requests.by(is_dealt_with).is_some() {
        requests.said.iter().try_for_each(|it| history::mark(cx, it, |it| it.settled = true))?;
    }
    if requests.includes(&Act::Heavy) {
        requests.said.iter().try_for_each(|it| history::mark(cx, it, |it| it.heavy = true))?;
    }
    if !receipts.done.contains(&Claim::Change) {
        requests.said.iter().try_for_each(|it| doubts::heed(cx, contact, it))?;
    }
    Ok(receipts)
}

/// `None` if it turns out to have been no act: "make that 5", with nothing that it could mean.
fn apply(
    cx: &mut Ctx,
    contact: &mut Contact,
    requests: &Requests,
    act: Act,
    at: Time,
) -> Result<Option<Deed>> {
    Ok(Some(match act {
        Act::Remind(wish) => reminding::set(cx, contact, requests, None, wish, at)?,
        Act::Replace(id, wish) => reminding::set(cx, contact, requests, Some(id), wish, at)?,
        Act::Move { .. } | Act::Reword { .. } | Act::PutOff { .. } | Act::Cancel(_) => {
            return items::apply(cx, contact, act, at);
        }
        Act::Finish(id) => reminding::finish(cx, contact, id)?,
        Act::ListReminders => reminding::list(cx, contact)?,
        Act::Plan(plan) => return plans::note(cx, contact, requests, &plan),

        Act::Away(absence) => settings::away(cx, contact, absence, at),
        Act::Back => settings::back(cx, contact),
        Act::Reachout(Consent::On) if requests.by(|it| matches!(it, Act::Snooze(_))).is_none() => {
            settings::write_again(cx, contact)?
        }
        Act::Reachout(consent) => settings::reachout(cx, contact, consent)?,
        Act::Snooze(until) => settings::snooze(cx, contact, until),
        Act::Quiet(quiet) => settings::quiet(cx, contact, quiet),
        Act::Timezone(zone) => settings::timezone(cx, contact, zone)?,
        Act::Language(language) => settings::language(cx, contact, language),
        Act::CallMe(name) => settings::call_me(cx, contact, &name),

        Act::ForgetLast => memory::forget_last(cx, contact, requests)?,
        Act::Forget { subject, is_confirmed: false } => {
            memory::offer(cx, contact, requests, subject)?
        }
        Act::Forget { subject, is_confirmed: true } => memory::forget(cx, contact, &subject)?,
        Act::ForgetAll => memory::point_to_command(cx, contact),
        Act::DropSubject(subject) => memory::drop_subject(cx, contact, &subject)?,
        Act::Correct { truth, guess } => {
            return memory::correct(cx, contact, requests, &truth, guess);
        }

        Act::UseTool(proposal) => {
            match contact.with(cx, |cx, it| conversation::use_tool(cx, it, *proposal))? {
                true => Deed::done(cx.say(contact, Phrase::ToolBegun), []),
                false => Deed::refused(cx.say(contact, Phrase::ToolLapsed)),
            }
        }

        Act::Undo(number) => undo::undo(cx, contact, number)?,
        Act::NeverMind(_) => Deed::refused(cx.say(contact, Phrase::NeverMind)),
        Act::Unread(area) => {
            let area = match area {
                Area::Reminders => "reminders",
                Area::Settings => "settings",
                Area::Memory => "memory",
            };
            Deed::refused(cx.say(contact, Phrase::NothingChanged { area }))
        }
        Act::Crisis(_) | Act::Heavy | Act::AiQuestion | Act::Farewell => Deed::silent(),
    }))
}

/// A turn gets one question, and none in a crisis. All that needs their zone waits for one answer.
fn ask(
    cx: &mut Ctx,
    contact: &mut Contact,
    requests: &Requests,
    deed: Deed,
    mut question: Question,
    receipts: &mut Receipts,
) -> Result<Deed> {
    if requests.crisis().is_some() || contact.member.is_being_helped(cx.now) {
        return Ok(Deed::refused(String::new()));
    }
    if let (Question::Zone(acts), Some(Asked { question: Question::Zone(earlier), .. })) =
        (&mut question, questions::open(contact).filter(|_| receipts.asks))
    {
        acts.splice(..0, earlier.iter().cloned());
        questions::note(cx, contact, question)?;
        return Ok(Deed { line: String::new(), ..deed });
    }
    if std::mem::replace(&mut receipts.asks, true) {
        return Ok(Deed::refused(cx.say(contact, Phrase::OneAtATime)));
    }
    questions::note(cx, contact, question).map(|()| deed)
}

/// Returns those of this chat. One that was asked for elsewhere is set there, and confirmed here.
fn waiting_for_zone(
    cx: &mut Ctx,
    contact: &mut Contact,
    by: By,
    receipts: &mut Receipts,
) -> Result<Vec<(Act, By, Time)>> {
    let Some(Asked { question: Question::Zone(acts), chat, since, .. }) =
        contact.person.asked.clone()
    else {
        return Ok(Vec::new());
    };
    questions::close(cx, contact)?;
    if chat == contact.id.chat {
        return Ok(acts.into_iter().map(|act| (act, by, since)).collect());
    }
    let requests = Requests {
        acts: acts.into_iter().map(|act| (act, by)).collect(),
        at: since,
        ..<_>::default()
    };
    let is_private = contact.id.chat.is_dm() || by == By::Command;
    cx.in_each_chat(contact, |cx, there| {
        if there.id.chat == chat {
            receipts
                .asides
                .extend(carry_out(cx, there, &requests)?.lines.into_iter().filter(|_| is_private));
        }
        Ok(())
    })?;
    Ok(Vec::new())
}

fn add(receipts: &mut Receipts, act: &Act, name: ActName, deed: Deed, was_awaited: bool) {
    use ActName::*;
    let is_done = deed.outcome == Outcome::Done;
    let claims: &[Claim] = match name {
        _ if !is_done => &[],
        Remind | ListReminders => &[Claim::Reminder],
        ChangeReminder | SnoozeReminder | MovePlan => &[Claim::Reminder, Claim::Change],
        FinishReminder | CancelReminder | CancelPlan | Undo => &[Claim::Change],
        Away | Back | Reachout | Snooze | Quiet | Timezone | Language | CallMe => &[Claim::Setting],
        Forget | DropSubject | Correct => &[Claim::Forgetting],
        Plan | UseTool | Distress | AiQuestion | Farewell => &[],
    };
    receipts.done.extend(claims);
    receipts.buttons.extend(deed.buttons);
    receipts.has_forgotten |= matches!(act, Act::ForgetLast | Act::Forget { .. });
    match name.is_news() && is_done && !was_awaited {
        true => receipts.asides.push(deed.line),
        false => receipts.lines.push(deed.line),
    }
}
