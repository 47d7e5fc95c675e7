//! Chat: the operator talks to a character in a sandbox, and sees what lay behind each turn.

use std::time::Duration;

use axum::{
    Form,
    extract::rejection::FormRejection,
    response::{AppendHeaders, IntoResponse, Redirect},
};
use maud::{Markup, html};
use serde::Deserialize;

use super::{decisions, frame};
use crate::{
    mind::{journal::Setback, views::Outcome},
    runtime::sandbox::{Line, Move},
    web::{fault::Fault, visit::Visit},
};

const LONGEST_MESSAGE: usize = 4000;
const LONGEST_SKIP: Duration = Duration::from_secs(30 * 24 * 3600);
/// After this the page comes without the answer, and asks again by itself.
const ANSWER_WITHIN: Duration = Duration::from_secs(3);

#[derive(Deserialize)]
pub struct Posted {
    #[serde(default)]
    text: String,
    clear: Option<String>,
}

pub async fn play(
    visit: Visit,
    posted: Result<Form<Posted>, FormRejection>,
) -> Result<Redirect, Fault> {
    let (Form(Posted { text, clear }), sandbox) = (posted?, &visit.bot.sandbox);
    if clear.is_some() {
        sandbox.clear();
    } else if !text.trim().is_empty() {
        // What a double click sends while the first is being answered is dropped.
        sandbox.play(&visit.bot, read(text.trim())?);
        let mut transcript = sandbox.transcript();
        let answered = async { drop(transcript.wait_for(|it| !it.is_busy).await) };
        let _slow = tokio::time::timeout(ANSWER_WITHIN, answered).await;
    }
    Ok(Redirect::to(&visit.link_to("/chat")))
}

fn read(text: &str) -> Result<Move, Fault> {
    if text.chars().count() > LONGEST_MESSAGE {
        return Err(Fault::refusal("too_long", "the message is too long"));
    }
    let Some(span) = text.strip_prefix("/skip") else { return Ok(Move::Say(text.to_owned())) };
    let span = humantime::parse_duration(span.trim()).ok().filter(|&it| it <= LONGEST_SKIP);
    let span = span.and_then(|it| chrono::Duration::from_std(it).ok());
    span.map(Move::Skip).ok_or_else(|| Fault::refusal("skip", "say how far, up to 30d"))
}

pub async fn show(visit: Visit) -> impl IntoResponse {
    let transcript = visit.bot.sandbox.transcript().borrow().clone();
    let content = html! {
        section.card.talk {
            @if transcript.lines.is_empty() { (frame::empty(&visit, "chat.nothing")) }
            @for it in &transcript.lines { (line(&visit, it)) }
            @if transcript.is_busy {
                p.quiet role="status" tabindex="-1" autofocus { (visit.word("chat.busy")) }
            } @else {
                form.filters #say method="post" action=(visit.link_to("/chat")) {
                    label.wide { (visit.word("chat.message")) input name="text" required autofocus autocomplete="off" maxlength=(LONGEST_MESSAGE); }
                    button.primary { (visit.word("chat.send")) }
                }
            }
            (form(&visit, html! {
                button name="text" value="/skip 1d" disabled[transcript.is_busy] { (visit.word("chat.skip")) }
                button name="clear" value="yes" { (visit.word("chat.clear")) }
            }))
        }
    };
    (
        AppendHeaders(transcript.is_busy.then_some(("refresh", "2"))),
        frame::page(&visit, "chat", content),
    )
}

fn form(visit: &Visit, buttons: Markup) -> Markup {
    html! { form.controls method="post" action=(visit.link_to("/chat")) { (buttons) } }
}

fn line(visit: &Visit, line: &Line) -> Markup {
    html! {
        @match line {
            Line::Said(text) => p.bubble.mine.text { (text) },
            Line::Sent { text, footer, buttons } => .bubble {
                p.text { (text) }
                @if let Some(footer) = footer { p.text.quiet { small { (footer) } } }
                @if !buttons.is_empty() {
                    (form(visit, html! { @for it in buttons { button name="text" value=(it.command) { (it.label) } } }))
                }
            },
            Line::Noted(entry) => {
                @let outcome = Outcome::of(&entry.happening).filter(|&it| it != Outcome::Replied);
                .behind {
                    @if let Some(outcome) = outcome { span.badge.(outcome.name()) { (visit.name("outcome", outcome)) } }
                    (decisions::particulars(visit, entry))
                }
            }
            Line::Unasked { at, is_reminder } => .behind {
                span.badge.wrote { (visit.word(if *is_reminder { "loop.reminder" } else { "outcome.wrote" })) }
                p { (visit.moment(*at)) }
            },
            Line::Refused(refusal) => p.notice.bad { (visit.name("setback", Setback::from(*refusal))) },
            Line::Failed(cause) => p.notice.bad { (cause) },
            Line::Skipped { to } => p.skipped.quiet { (visit.with("chat.skipped", visit.moment(*to))) },
        }
    }
}
