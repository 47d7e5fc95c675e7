//! Health: what is going wrong, connections, queues, and the two styles of brief.

use std::cmp::Ordering;

use maud::{Markup, html};

use super::{
    Page, changes,
    frame::{self, figure},
    troubles,
};
use crate::{
    chat::Duty,
    mind::views::{
        health::{self, Health, StyleTally},
        troubles::{Cap, Service, View},
    },
    runtime::Handle,
    web::visit::Visit,
};

pub fn queues(bot: &Handle, health: &Health) -> impl Iterator<Item = (&'static str, usize)> {
    let mirror =
        bot.config().settings.graph.mirrors_any().then_some(("mirror", health.mirror.records));
    let usual = [
        ("events", bot.backlog()),
        ("inbox", health.deferred),
        ("outbox", health.unsent),
        ("calls", health.calls),
        ("extraction", health.unread),
        ("extraction_given_up", health.given_up),
    ];
    usual.into_iter().chain(mirror)
}

pub async fn show(visit: Visit) -> Page {
    let health = visit.bot.read(health::view).await?;
    let view = troubles::view(&visit).await?;
    let problems = troubles::all(&visit, &view).await?;
    let content = html! {
        (troubles::list(&visit, &problems))
        .columns {
            section.card #connections { h2 { (visit.word("health.connections")) } (connections(&visit, &health, &view)) }
            section.card {
                h2 { (visit.word("health.queues")) }
                dl.figures {
                    @for (queue, length) in queues(&visit.bot, &health) {
                        @let is_cut = if queue == "mirror" { health.mirror.is_incomplete } else { length == health::MOST_COUNTED };
                        @let more = if is_cut { "+" } else { "" };
                        (figure(&visit.name("queue", queue), format!("{length}{more}")))
                    }
                }
            }
        }
        .columns {
            section.card { h2 { (visit.word("health.styles")) } (styles(&visit, &health.styles)) }
            section.card {
                h2 { (visit.word("health.extraction")) }
                dl.figures {
                    @for (name, count) in health.extraction.counts() { (figure(&visit.name("extraction", name), count)) }
                }
                (changes::retry_notice(&visit, health.last_failure.as_deref()))
            }
        }
        p.quiet { (visit.word("health.metrics")) " " a href="/metrics" { "/metrics" } }
    };
    Ok(frame::page(&visit, "health", content))
}

fn connections(visit: &Visit, health: &Health, view: &View) -> Markup {
    let (platforms, settings) = (visit.bot.connections(), &visit.config.settings);
    let failing = Vec::from_iter(visit.bot.failing_sends().iter().map(|it| it.0.platform()));
    html! {
        ul.states {
            @for (platform, outage) in &platforms {
                @let state = match outage {
                    Some(_) => "health.down",
                    None if failing.contains(platform) => "health.sends_fail",
                    None => "health.up",
                };
                li {
                    span { (visit.name("health", platform.name())) }
                    span.badge.(if state == "health.up" { "good" } else { "bad" }) { (visit.word(state)) }
                }
            }
            @if platforms.is_empty() { li { span { (visit.word("health.platforms")) } span.badge { (visit.word("health.no_platform")) } } }
            @if settings.has_fallback() { (servers(visit, Duty::Writing, health.writer_in_use, view)) } @else {
                li {
                    span { (visit.word("health.model")) @if settings.has_model() { " " span.quiet { (settings.writer_name()) } } }
                    @if settings.has_model() { (state(visit, Service::Writer, view)) } @else { span.badge { (visit.word("health.no_model")) } }
                }
            }
            @if settings.model.helper_url.is_some() { (servers(visit, Duty::Helping, health.helper_in_use, view)) }
        }
    }
}

/// It is green only after an answer.
fn state(visit: &Visit, service: Service, view: &View) -> Markup {
    let is_capped = view.caps.iter().any(|it| matches!(it.cap, Cap::DailyCalls | Cap::DailySpend));
    let (tint, state) = match view.models.last_answers.get(&service) {
        _ if view.models.failing.contains_key(&service) => ("bad", visit.word("health.failing")),
        _ if view.is_paused => ("held", visit.word("health.paused")),
        _ if is_capped => ("held", visit.word("health.capped")),
        _ if view.hanging_since.is_some() && service == Service::Writer => {
            ("held", visit.word("health.slow"))
        }
        Some(&at) => ("good", visit.with("health.answered", visit.moment(at))),
        None => ("", visit.word("health.untried")),
    };
    html! { span.badge.(tint) { (state) } }
}

fn servers(visit: &Visit, duty: Duty, in_use: usize, view: &View) -> Markup {
    let (service, first, further) = match duty {
        Duty::Helping => (Service::Helper, "health.helper", "health.helper_fallback"),
        _ => (Service::Writer, "health.model", "health.fallback"),
    };
    html! {
        @for (place, label) in visit.config.settings.server_labels(duty).iter().enumerate() {
            li {
                span { (visit.word(if place == 0 { first } else { further })) " " span.quiet { (label) } }
                @match place.cmp(&in_use) {
                    Ordering::Less => span.badge.bad { (visit.word("health.down")) },
                    Ordering::Equal => span { small.quiet { (visit.word("health.in_use")) } " " (state(visit, service, view)) },
                    Ordering::Greater => span.badge { (visit.word("health.standing_by")) },
                }
            }
        }
    }
}

fn styles(visit: &Visit, styles: &[StyleTally]) -> Markup {
    let rows = styles.iter().map(|style| {
        let each = |total: u64| total.checked_div(style.replies).unwrap_or(0);
        let cells = [
            visit.name("style", style.name()),
            style.replies.to_string(),
            format!("{}%", each(100 * style.answered)),
            format!("{}%", each(100 * style.corrected)),
            each(style.tokens).to_string(),
        ];
        cells.map(|it| html! { (it) })
    });
    html! {
        @if styles.is_empty() { (frame::empty(visit, "health.no_replies")) } @else {
            (frame::table(visit, "style", &["style", "replies", "answered", "corrected", "tokens"], rows))
        }
    }
}
