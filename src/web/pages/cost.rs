//! Cost: tokens and money by day, and one day's by purpose and by person.

use chrono::NaiveDate;
use maud::{Markup, html};

use super::{
    Page,
    frame::{self, PageNumber, figure},
    names::Names,
};
use crate::{
    chat::MemberId,
    mind::{
        admin,
        views::cost::{self, Spent, Usage},
    },
    web::{charts, fault::Fault, visit::Visit},
};

pub async fn show(visit: Visit) -> Page {
    let (today, page) = (visit.today(), PageNumber::of(&visit)?);
    let day = visit.asked::<NaiveDate>("day")?;
    let read = visit.bot.read(move |store| {
        let days = cost::days(store, today)?;
        let day = day.or(days.first().map(|it| it.day)).unwrap_or(today);
        Ok((days, day, cost::people(store, day)?))
    });
    let (days, day, people) = read.await?;
    let shown = page.rows(&people);
    let names = Names::of(&visit, shown.iter().map(|it| MemberId::dm(it.0)).collect()).await?;
    let purposes = days.iter().filter(|it| it.day == day).flat_map(|it| &it.purposes);
    let purposes =
        purposes.map(|(purpose, spent)| (html! { (visit.name("purpose", purpose)) }, *spent));
    let persons = shown.iter().map(|&(id, spent)| (names.link(&visit, MemberId::dm(id)), spent));
    let dates = days.iter().map(|it| {
        let address = visit.link("/cost", &[("day", it.day.to_string())]);
        (html! { a.nowrap href=(address) aria-current=[(it.day == day).then_some("date")] { (it.day) } }, it.total())
    });
    let month: Spent = days.iter().map(Usage::total).sum();
    let model = &visit.config.settings.model;
    let content = html! {
        .columns {
            section.card #month {
                h2 { (visit.word("cost.month")) }
                (figures(&visit, month))
                @if month.bill.estimated > 0 { p.quiet { small { (visit.with("cost.estimated", grouped(month.bill.estimated))) } } }
                @if model.price.is_none() && model.is_configured() { p.quiet { small { (visit.word("cost.no_price")) } } }
            }
            @if model.is_configured() { section.card #caps { h2 { (visit.word("cost.caps")) } (caps(&visit).await?) } }
        }
        @if days.is_empty() { (frame::empty(&visit, "cost.no_calls")) } @else {
            section.card #purposes { h2 { (visit.with("cost.by_purpose", day)) } (table(&visit, "purpose", purposes)) }
            section.card #people {
                h2 { (visit.with("cost.by_person", day)) }
                @if !shown.is_empty() { (table(&visit, "person", persons)) }
                (page.links(&visit, people.len()))
                p.quiet { small { (visit.word("cost.for_nobody")) } }
            }
            section.card #days { h2 { (visit.word("cost.by_day")) } (table(&visit, "day", dates)) }
        }
    };
    Ok(frame::page(&visit, "cost", content))
}

async fn caps(visit: &Visit) -> Result<Markup, Fault> {
    let (model, today) =
        (&visit.config.settings.model, visit.bot.request(admin::spent_today).await?);
    let (calls, money) = (today.calls, today.money);
    let meter =
        |label, reading: String, share| charts::meter(&visit.word(label), &reading, 0.0, share);
    Ok(html! {
        .meters.three {
            (meter("cost.calls", format!("{calls} / {}", model.daily_calls), f64::from(calls) / f64::from(model.daily_calls.max(1))))
            @if let Some(cap) = model.daily_spend {
                (meter("cost.money", format!("{money} / {}", cap.0), if cap.0.is_zero() { 1.0 } else { money.as_f64() / cap.0.as_f64() }))
            }
        }
        p.quiet { small { (visit.word("cost.caps_lead")) } }
    })
}

/// Each with its label. Money is shown only where there is a price.
fn amounts(visit: &Visit, Spent { calls, bill }: Spent) -> Vec<(&'static str, String)> {
    let counts = [
        ("calls", calls),
        ("input", bill.input()),
        ("cached", bill.cached),
        ("output", bill.output),
    ];
    let money = visit.config.settings.model.price.map(|_| ("money", bill.cost.to_string()));
    counts.into_iter().map(|(label, count)| (label, grouped(count))).chain(money).collect()
}

pub fn figures(visit: &Visit, spent: Spent) -> Markup {
    html! { dl.figures { @for (label, amount) in amounts(visit, spent) { (figure(&visit.name("cost", label), amount)) } } }
}

fn table(visit: &Visit, by: &'static str, rows: impl Iterator<Item = (Markup, Spent)>) -> Markup {
    let columns =
        [by].into_iter().chain(amounts(visit, Spent::default()).into_iter().map(|it| it.0));
    let cells = |(label, spent)| {
        let amounts = amounts(visit, spent).into_iter().map(|it| html! { span.nowrap { (it.1) } });
        Vec::from_iter([label].into_iter().chain(amounts))
    };
    frame::table(visit, "cost", &Vec::from_iter(columns), rows.map(cells))
}

fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}
