//! Decisions: why it spoke, or kept quiet.

use maud::{Markup, html};

use super::{
    Page,
    frame::{self, Names, PageNumber},
};
use crate::{
    chat::PersonId,
    mind::{
        journal::{Entry, Happening, Topic},
        views::{Brief, Friction, Outcome, decisions},
    },
    web::{charts, visit::Visit},
};

pub async fn show(visit: Visit) -> Page {
    let (person, page) = (visit.asked::<PersonId>("person")?, PageNumber::of(&visit)?);
    let outcome = visit.asked::<Outcome>("outcome")?;
    let outcomes = outcome.map_or(Outcome::ALL.to_vec(), |outcome| vec![outcome]);
    let all = visit
        .bot
        .read(move |store| decisions::latest(store, person, &outcomes, page.reach()))
        .await?;
    let entries = page.rows(&all);
    let names =
        Names::of(&visit, entries.iter().filter_map(|it| Some(it.member?.person)).collect())
            .await?;
    let content = html! {
        form.filters {
            (frame::same_character(&visit))
            label { (visit.word("frame.person")) input name="person" value=[person] placeholder="telegram:123"; }
            label {
                (visit.word("decisions.outcome"))
                select name="outcome" {
                    option value="" { (visit.word("decisions.any")) }
                    @for it in Outcome::ALL {
                        option value=(it.name()) selected[outcome == Some(it)] { (visit.name("outcome", it)) }
                    }
                }
            }
            button { (visit.word("frame.show")) }
        }
        @if entries.is_empty() { (frame::empty(&visit, "decisions.nothing")) }
        @for entry in entries { (decision(&visit, &names, entry)) }
        (page.links(&visit, all.len()))
    };
    Ok(frame::page(&visit, "decisions", content))
}

fn decision(visit: &Visit, names: &Names, entry: &Entry) -> Markup {
    let outcome = Outcome::of(&entry.happening);
    html! {
        article.card.decision {
            .heading {
                span.badge.(outcome.map_or("", Outcome::name)) { (visit.name("outcome", outcome)) }
                span.who { @if let Some(member) = entry.member { (names.link(visit, member)) } }
                time.quiet { (visit.moment(entry.at)) }
            }
            @match &entry.happening {
                Happening::Sent { text, reason, .. } => {
                    @if !text.is_empty() { blockquote { (text) } }
                    @if let Some(reason) = reason { p.quiet { (visit.with("decisions.thought", visit.name("reason", reason))) } }
                }
                Happening::Held { why, retry_at, reason, .. } => {
                    p { (visit.name("hold", why)) }
                    p.quiet {
                        (visit.with("decisions.thought", visit.name("reason", reason))) " · "
                        (retry_at.map_or(visit.word("decisions.lapsed"), |at| visit.with("decisions.looks_again", visit.moment(at))))
                    }
                }
                Happening::Deliberation { trigger, verdict, cause, applied } => {
                    p { (visit.name("verdict", cause.map_or(verdict.as_str(), |cause| cause.into()))) @if !applied { " · " (visit.word("opinion.no_effect")) } }
                    p.quiet { (visit.name("trigger", trigger)) }
                }
                Happening::LookedUp { what, outcome } => {
                    blockquote { (what) }
                    p.quiet { (visit.name("lookup", outcome)) }
                }
                Happening::Brief(it) => (brief(visit, it)),
                _ => {}
            }
            @if let Some(workings) = &entry.workings {
                details open[outcome == Some(Outcome::Wrote)] {
                    summary { (visit.with("decisions.friction", format!("{:.2}", workings.friction.sum()))) }
                    (friction(visit, workings.friction))
                    @if !workings.topics.is_empty() { (topics(visit, &workings.topics)) }
                }
            }
        }
    }
}

/// Each bar is full at the friction that alone would stop it.
fn friction(visit: &Visit, friction: Friction) -> Markup {
    let terms = [
        ("recent", friction.recent_opener),
        ("absence", friction.absence),
        ("staleness", friction.staleness),
    ];
    html! {
        .meters.three {
            @for (term, value) in terms {
                (charts::meter(&visit.name("decisions", term), &format!("{value:.2}"), 0.0, value / Friction::TOO_MUCH))
            }
        }
    }
}

fn topics(visit: &Visit, topics: &[Topic]) -> Markup {
    html! {
        h3 { (visit.word("decisions.topics")) }
        ol.topics {
            @for topic in topics {
                li {
                    b { (format!("{:.2}", topic.score)) }
                    div {
                        (visit.name("source", topic.source)) ": " q { (topic.quote) } br;
                        small.quiet { (visit.moment(topic.dated)) @for record in &topic.evidence { " · " (record) } }
                    }
                }
            }
        }
    }
}

fn brief(visit: &Visit, brief: &Brief) -> Markup {
    let rows = html! {
        @for suggestion in &brief.suggestions {
            tr {
                td { (visit.name("adviser", suggestion.adviser)) }
                td { (visit.name("class", suggestion.class)) }
                td.text { (suggestion.text) }
                td { (suggestion.cut.map_or(visit.word("decisions.kept"), |cut| visit.name("cut", cut))) }
            }
        }
    };
    html! {
        @if brief.text.is_empty() { p.quiet { (visit.word("decisions.no_brief")) } } @else {
            h3 { (visit.word("decisions.brief")) }
            blockquote { (brief.text) }
        }
        @if !brief.suggestions.is_empty() {
            details {
                summary { (visit.with("decisions.suggestions", brief.suggestions.len())) }
                (frame::table(visit, "decisions", &["adviser", "class", "suggestion", "fate"], rows))
            }
        }
    }
}
