//! What a playbook's goals have collected, as a table and as CSV.

use axum::{http::header, response::IntoResponse};
use maud::html;

use super::{
    Page,
    frame::{self, ROWS},
};
use crate::{
    chat::MemberId,
    memory::{Collected, RecordId, Scope},
    web::{fault::Fault, visit::Visit},
};

const COLUMNS: [&str; 6] = ["at", "name", "person", "chat", "goal", "words"];

pub async fn show(visit: Visit) -> Page {
    // A page begins at a key, so a late one costs no more than the first.
    let (chat, from) = (visit.asked::<Scope>("chat")?, visit.asked("from")?);
    let start = chat.and_then(|chat| MemberId::of(chat, from));
    let id = visit.asked::<RecordId>("id")?.unwrap_or_default();
    let read = visit.bot.read(move |store| {
        store.scan_from::<Collected>((), start.map(|member| (member, id))).take(ROWS + 1).collect()
    });
    let all: Vec<Collected> = read.await?;
    let next = all.get(ROWS).map(|next| {
        let (chat, person) = (("chat", next.chat.to_string()), ("from", next.person.to_string()));
        visit.link("/people/collected", &[chat, person, ("id", next.id.to_string())])
    });
    let rows = all.iter().take(ROWS).map(|it| {
        [
            html! { span.nowrap { (visit.moment(it.at)) } },
            html! { a href=(visit.link_to_person(it.person)) { bdi { (it.name) } } },
            html! { (it.goal) },
            html! { p.text { (it.words) } },
        ]
    });
    let content = html! {
        @if all.is_empty() {
            (frame::empty(&visit, "collected.nothing"))
        } @else {
            p.filters { a.button href=(visit.link_to("/people/collected.csv")) { (visit.word("collected.download")) } }
            section.card { (frame::table(&visit, "collected", &["at", "name", "goal", "words"], rows)) }
        }
        (frame::pager(&visit, start.map(|_| ("frame.first", visit.link_to("/people/collected"))), next))
    };
    Ok(frame::page(&visit, "collected", content))
}

pub async fn download(visit: Visit) -> Result<impl IntoResponse, Fault> {
    let read = visit.bot.read(|store| {
        // Without the mark, Excel misreads everything but ASCII.
        let mut table = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
        table.write_record(COLUMNS).map_err(std::io::Error::from)?;
        for collected in store.scan(()) {
            let Collected { at, name, person, chat, goal, words, .. } = collected?;
            let row = [at.to_rfc3339(), name, person.to_string(), chat.to_string(), goal, words];
            table.write_record(row.map(as_text)).map_err(std::io::Error::from)?;
        }
        Ok(table.into_inner().map_err(csv::IntoInnerError::into_error)?)
    });
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"collected.csv\""),
    ];
    Ok((headers, read.await?))
}

/// A spreadsheet would run a cell that begins like a formula.
fn as_text(cell: String) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula || cell.starts_with(['\t', '\r', '\n']) { format!("'{cell}") } else { cell }
}
