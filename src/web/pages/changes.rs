//! The forms that change something, and the one route that they post to.

use axum::{Form, extract::rejection::FormRejection, response::Redirect};
use chrono::{Duration, NaiveDate, NaiveTime};
use maud::{Markup, html};
use serde::Deserialize;

use crate::{
    chat::{Label, PersonId},
    memory::RecordId,
    mind::admin,
    web::{fault::Fault, operations, visit::Visit},
};

const ROUTE: &str = "/memory/change";

#[apply(Label!)]
pub enum Done {
    RemoveFact,
    PauseLoop,
    ResumeLoop,
    CloseLoop,
    ReopenLoop,
    MarkLowSpell,
    RetryExtraction,
    ErasePerson,
    PausePerson,
    ResumePerson,
    BlockPerson,
    UnblockPerson,
    /// What it was for is no longer there, as after the first of two clicks.
    Gone,
}

#[derive(Deserialize)]
pub struct Posted {
    change: Done,
    #[serde(default)]
    group_id: String,
    #[serde(default)]
    id: RecordId,
    from: Option<String>,
    until: Option<String>,
    /// For an erasure, it is sent only if its box was ticked.
    person: Option<PersonId>,
}

pub async fn make(
    visit: Visit,
    posted: Result<Form<Posted>, FormRejection>,
) -> Result<Redirect, Fault> {
    let Form(Posted { change, group_id, id, from, until, person }) = posted?;
    let bot = &visit.bot;
    let scope = async || operations::scope_of(bot, group_id.clone()).await;
    let start_of = |day: Option<String>| {
        let day = day.and_then(|it| it.parse::<NaiveDate>().ok());
        let day = day.filter(|day| (*day - visit.today()).num_days().abs() < 100 * 365);
        day.map(|day| visit.zone().instant(day.and_time(NaiveTime::MIN)))
            .ok_or_else(|| Fault::refusal("no_date", "choose a date"))
    };
    let person = person.ok_or_else(|| Fault::refusal("not_confirmed", "tick the box to confirm"));
    let was_there = match change {
        Done::RemoveFact => {
            let scope = scope().await?;
            bot.request_and_finish(move |cx| admin::remove_fact(cx, scope, id)).await?
        }
        Done::PauseLoop | Done::ResumeLoop => {
            let end = (change == Done::PauseLoop).then(|| start_of(until)).transpose()?;
            if end.is_some_and(|end| end <= visit.now) {
                return Err(Fault::refusal("past_date", "a pause must end tomorrow or later"));
            }
            let scope = scope().await?;
            bot.request(move |cx| admin::pause_follow_up(cx, scope, id, end)).await?
        }
        Done::CloseLoop => {
            let scope = scope().await?;
            bot.request(move |cx| admin::close_follow_up(cx, scope, id)).await?
        }
        Done::ReopenLoop => {
            let scope = scope().await?;
            bot.request(move |cx| admin::reopen_follow_up(cx, scope, id)).await?
        }
        Done::MarkLowSpell => {
            let (scope, from, to) = (scope().await?, start_of(from)?, start_of(until)?);
            let refusal = || {
                Fault::refusal("low_spell", "a low spell begins in the past, and not after its end")
            };
            bot.request(move |cx| admin::mark_low_spell(cx, scope, from, to))
                .await?
                .then_some(true)
                .ok_or_else(refusal)?
        }
        Done::RetryExtraction => bot.request(admin::retry_extraction).await.map(|_| true)?,
        Done::ErasePerson => {
            let person = person?;
            bot.request_and_finish(move |cx| admin::erase_person(cx, person)).await?
        }
        Done::PausePerson | Done::ResumePerson | Done::BlockPerson | Done::UnblockPerson => {
            return restrict(&visit, person?, change).await;
        }
        Done::Gone => false,
    };
    let done = if was_there { change } else { Done::Gone };
    let page = visit.link("/memory", &[("group_id", group_id.as_str()), ("done", done.into())]);
    Ok(Redirect::to(&match done {
        Done::CloseLoop | Done::ReopenLoop => format!("{page}#loop-{id}"),
        _ => page,
    }))
}

async fn restrict(visit: &Visit, person: PersonId, change: Done) -> Result<Redirect, Fault> {
    let order = visit.host.request(move |cx| match change {
        Done::PausePerson | Done::ResumePerson => {
            admin::pause_person(cx, person, change == Done::PausePerson)
        }
        _ => admin::block_person(cx, person, change == Done::BlockPerson),
    });
    order.await?;
    Ok(Redirect::to(
        &visit.link("/people", &[("person", &*person.to_string()), ("done", change.into())]),
    ))
}

/// Of the change that has just been made.
pub fn notice(visit: &Visit) -> Result<Markup, Fault> {
    let done = visit.asked::<Done>("done")?;
    Ok(
        html! { @if let Some(done) = done { p.notice.held[done == Done::Gone] role="status" { (visit.name("done", done)) } } },
    )
}

pub fn form(visit: &Visit, group_id: &str, id: Option<RecordId>, controls: Markup) -> Markup {
    html! {
        form.controls method="post" action=(visit.link_to(ROUTE)) {
            input type="hidden" name="group_id" value=(group_id);
            @if let Some(id) = id { input type="hidden" name="id" value=(id); }
            (controls)
        }
    }
}

pub fn button(visit: &Visit, change: &str) -> Markup {
    html! { button name="change" value=(change) { (visit.name("change", change)) } }
}

pub fn date_input(visit: &Visit, name: &str, label: &str, days_from_now: i64) -> Markup {
    let day = visit.date(visit.now + Duration::days(days_from_now));
    html! { input type="date" name=(name) value=(day) aria-label=(visit.word(label)) required; }
}

/// Nothing, unless extraction has failed.
pub fn retry_notice(visit: &Visit, failure: Option<&str>) -> Markup {
    html! {
        @if let Some(failure) = failure {
            .notice.bad {
                span { (visit.with("memory.failing", failure)) }
                (form(visit, "", None, button(visit, "retry_extraction")))
            }
        }
    }
}

pub fn erase_form(visit: &Visit, person: PersonId, name: &str) -> Markup {
    let controls = html! {
        label.tick { input type="checkbox" name="person" value=(person) required; (visit.with("memory.erase_confirm", name)) }
        (button(visit, "erase_person"))
    };
    html! {
        section.card.danger #erase {
            h2 { (visit.word("memory.erase")) }
            p.quiet { (visit.word("memory.erase_lead")) }
            (form(visit, "", None, controls))
        }
    }
}
