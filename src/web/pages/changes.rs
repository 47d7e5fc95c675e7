//! The forms that change something, and the one route that they post to.

use axum::{Form, extract::rejection::FormRejection, response::Redirect};
use chrono::{Duration, NaiveDate, NaiveTime};
use maud::{Markup, html};
use serde::Deserialize;

use crate::{
    chat::{Label, PersonId},
    memory::RecordId,
    mind::{admin, admin::FollowUpChange},
    web::{fault::Fault, operations, visit::Visit},
};

const ROUTE: &str = "/memory/change";

#[apply(Label!)]
pub enum Done {
    RemoveFact,
    PauseLoop,
    ResumeLoop,
    CloseLoop,
    MarkLowSpell,
    RetryExtraction,
    ErasePerson,
}

#[derive(Deserialize)]
pub struct Posted {
    change: Done,
    #[serde(default)]
    group_id: String,
    #[serde(default)]
    id: RecordId,
    from: Option<NaiveDate>,
    until: Option<NaiveDate>,
    /// Sent only if its box was ticked.
    person: Option<PersonId>,
}

pub async fn make(
    visit: Visit,
    posted: Result<Form<Posted>, FormRejection>,
) -> Result<Redirect, Fault> {
    let Form(Posted { change, group_id, id, from, until, person }) = posted?;
    let bot = &visit.bot;
    let scope = async || operations::scope_of(bot, group_id.clone()).await;
    let start_of = |day: Option<NaiveDate>| {
        let day = day.filter(|day| (*day - visit.now.date_naive()).num_days().abs() < 100 * 365);
        day.map(|day| visit.zone().instant(day.and_time(NaiveTime::MIN)))
            .ok_or_else(|| Fault::bad_request("choose a date"))
    };
    let change_loop = async |how| {
        let scope = scope().await?;
        Ok::<_, Fault>(bot.request(move |cx| admin::change_follow_up(cx, scope, id, how)).await?)
    };
    let was_there = match change {
        Done::RemoveFact => {
            let scope = scope().await?;
            bot.request_and_finish(move |cx| admin::remove_fact(cx, scope, id)).await?
        }
        Done::PauseLoop => change_loop(FollowUpChange::PauseUntil(Some(start_of(until)?))).await?,
        Done::ResumeLoop => change_loop(FollowUpChange::PauseUntil(None)).await?,
        Done::CloseLoop => change_loop(FollowUpChange::Close).await?,
        Done::MarkLowSpell => {
            let (scope, from, to) = (scope().await?, start_of(from)?, start_of(until)?);
            let refusal =
                || Fault::bad_request("a low spell begins in the past, and not after its end");
            bot.request(move |cx| admin::mark_low_spell(cx, scope, from, to))
                .await?
                .then_some(true)
                .ok_or_else(refusal)?
        }
        Done::RetryExtraction => bot.request(admin::retry_extraction).await.map(|_| true)?,
        Done::ErasePerson => {
            let person = person.ok_or_else(|| Fault::bad_request("tick the box to confirm"))?;
            bot.request_and_finish(move |cx| admin::erase_person(cx, person)).await?
        }
    };
    if !was_there {
        return Err(Fault::not_found("record; it may have been removed already"));
    }
    Ok(Redirect::to(
        &visit.link("/memory", &[("group_id", group_id.as_str()), ("done", change.into())]),
    ))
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

pub fn erase_form(visit: &Visit, person: PersonId) -> Markup {
    let controls = html! {
        label.tick { input type="checkbox" name="person" value=(person) required; (visit.with("memory.erase_confirm", person)) }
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
