//! Health: connections, queues, spending, and the two styles of brief.

use std::{cmp::Ordering, collections::BTreeSet};

use maud::{Markup, html};

use super::{
    Page, changes,
    frame::{self, figure},
};
use crate::{
    chat::Duty,
    mind::views::health::{self, Health, StyleTally, Usage},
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
    let content = html! {
        .columns {
            section.card { h2 { (visit.word("health.connections")) } (connections(&visit, &health)) }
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
        section.card { h2 { (visit.word("health.usage")) } (usage(&visit, &health.usage)) }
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

fn connections(visit: &Visit, health: &Health) -> Markup {
    let (platforms, settings) = (visit.bot.connections(), &visit.config.settings);
    let model_state = match health {
        _ if !settings.has_model() => "no_model",

        Health { key_rejected: true, .. } => "key_rejected",
        _ => "model_set",
    };
    html! {
        ul.states {
            @for (platform, outage) in &platforms {
                li {
                    span { (visit.name("health", platform.name())) @if let Some(cause) = outage { br; small.quiet { (cause) } } }
                    span.badge.good[outage.is_none()].bad[outage.is_some()] {
                        (visit.word(if outage.is_none() { "health.up" } else { "health.down" }))
                    }
                }
            }
            @if platforms.is_empty() { li { span { (visit.word("health.platforms")) } span.badge { (visit.word("health.no_platform")) } } }
            @if settings.has_fallback() { (servers(visit, Duty::Writing, health.writer_in_use)) } @else {
                li {
                    span { (visit.word("health.model")) @if settings.has_model() { " " span.quiet { (settings.writer_name()) } } }
                    span.badge.good[model_state == "model_set"].bad[health.key_rejected] { (visit.name("health", model_state)) }
                }
            }
            @if settings.model.helper_url.is_some() { (servers(visit, Duty::Helping, health.helper_in_use)) }
            @if health.paused { li { span { (visit.word("health.pausable")) } span.badge.held { (visit.word("health.paused")) } } }
        }
    }
}

fn servers(visit: &Visit, duty: Duty, in_use: usize) -> Markup {
    let (first, further) = match duty {
        Duty::Helping => ("health.helper", "health.helper_fallback"),
        _ => ("health.model", "health.fallback"),
    };
    html! {
        @for (place, label) in visit.config.settings.server_labels(duty).iter().enumerate() {
            @let state = match place.cmp(&in_use) {
                Ordering::Less => "health.down",
                Ordering::Equal => "health.in_use",
                Ordering::Greater => "health.standing_by",
            };
            li {
                span { (visit.word(if place == 0 { first } else { further })) " " span.quiet { (label) } }
                span.badge.good[place == in_use].bad[place < in_use] { (visit.word(state)) }
            }
        }
    }
}

fn usage(visit: &Visit, days: &[Usage]) -> Markup {
    let purposes: BTreeSet<_> = days.iter().flat_map(|day| day.purposes.keys()).collect();
    let names: Vec<_> = purposes.iter().map(ToString::to_string).collect();
    let columns: Vec<_> =
        ["day", "all"].into_iter().chain(names.iter().map(String::as_str)).collect();
    let cell = |calls: u64, tokens: u64| html! { td.nowrap { (calls) " " small.quiet { (visit.with("health.tokens", tokens)) } } };
    let rows = html! {
        @for day in days {
            tr {
                td.nowrap { (day.day) }
                (cell(day.purposes.values().map(|it| it.calls).sum(), day.purposes.values().map(|it| it.tokens).sum()))
                @for purpose in &purposes {
                    @if let Some(spent) = day.purposes.get(purpose) { (cell(spent.calls, spent.tokens)) } @else { td.quiet { "–" } }
                }
            }
        }
    };
    html! {
        @if days.is_empty() { (frame::empty(visit, "health.no_calls")) } @else {
            (frame::table(visit, "purpose", &columns, rows))
            @if visit.config.settings.built_in_writer().is_none() { p.quiet { (visit.with("health.cap", visit.config.settings.model.daily_calls)) } }
        }
    }
}

fn styles(visit: &Visit, styles: &[StyleTally]) -> Markup {
    let rows = html! {
        @for style in styles {
            @let each = |total: u64| total.checked_div(style.replies).unwrap_or(0);
            tr {
                td { (visit.name("style", style.name())) }
                td { (style.replies) }
                td { (each(100 * style.answered)) "%" }
                td { (each(100 * style.corrected)) "%" }
                td { (each(style.tokens)) }
            }
        }
    };
    html! {
        @if styles.is_empty() { (frame::empty(visit, "health.no_replies")) } @else {
            (frame::table(visit, "style", &["style", "replies", "answered", "corrected", "tokens"], rows))
        }
    }
}
