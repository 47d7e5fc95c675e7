//! Decisions: why it spoke, or kept quiet.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::{
    Page,
    frame::{self, PageNumber},
    names::Names,
};
use crate::{
    mind::{
        journal::{Entry, Happening, Topic},
        views::{Brief, Friction, Outcome, decisions, people},
    },
    web::{charts, visit::Visit},
};

/// Of those whose name matches, so many are shown together.
const NAMESAKES: usize = 20;

pub async fn show(visit: Visit) -> Page {
    let (wanted, page) = (visit.asked::<String>("person")?, PageNumber::of(&visit)?);
    let (outcome, name) = (visit.asked::<Outcome>("outcome")?, wanted.clone());
    let outcomes = outcome.map_or(Outcome::ALL.to_vec(), |outcome| vec![outcome]);
    let read = visit.bot.read(move |store| {
        let Some(name) = name else {
            return decisions::latest(store, None, &outcomes, page.reach());
        };
        let found = name.parse().map_or_else(|_| people::find(store, &name), |id| Ok(vec![id]))?;
        let mut all = Vec::new();
        for &person in found.iter().take(NAMESAKES) {
            all.extend(decisions::latest(store, Some(person), &outcomes, page.reach())?);
        }
        all.sort_by_key(|entry| Reverse(entry.at));
        Ok(all)
    });
    let all = read.await?;
    let entries = page.rows(&all);
    let names = Names::of(&visit, entries.iter().filter_map(|it| it.member).collect()).await?;
    let content = html! {
        form.filters {
            (frame::same_character(&visit))
            (frame::person_input(&visit, wanted.as_deref()))
            label {
                (visit.word("decisions.outcome"))
                select name="outcome" {
                    option value="" { (visit.word("decisions.any")) }
                    @for &it in Outcome::ALL {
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

pub fn decision(visit: &Visit, names: &Names, entry: &Entry) -> Markup {
    let outcome = Outcome::of(&entry.happening);
    html! {
        article.card.decision {
            .heading {
                span.badge.(outcome.map_or("", Outcome::name)) { (visit.name("outcome", outcome)) }
                span.who { @if let Some(member) = entry.member { (names.link(visit, member)) } }
                time.quiet { (visit.moment(entry.at)) }
            }
            (particulars(visit, entry))
        }
    }
}

pub fn particulars(visit: &Visit, entry: &Entry) -> Markup {
    html! {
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
            Happening::ReplyFailed { why, retry_at } => {
                p { (visit.name("setback", why)) }
                p.quiet { (retry_at.map_or(visit.word("decisions.gave_up"), |at| visit.with("decisions.tries_again", visit.moment(at)))) }
            }
            Happening::Act { act, by, outcome, due, .. } => {
                p { (visit.name("act", act)) @if let Some(due) = due { " · " (visit.with("loop.due", visit.moment(*due))) } }
                p.quiet { (visit.name("act_outcome", outcome)) " · " (visit.name("act_by", by)) }
            }
            Happening::Brief(it) => (brief(visit, it)),
            _ => {}
        }
        @if let Some(workings) = &entry.workings {
            details open[matches!(entry.happening, Happening::Sent { .. })] {
                summary { (visit.with("decisions.friction", format!("{:.2} / {:.2}", workings.friction.sum(), Friction::TOO_MUCH))) }
                (friction(visit, workings.friction))
                @if !workings.topics.is_empty() { (topics(visit, &workings.topics)) }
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
        (charts::scale(friction.sum(), Friction::TOO_MUCH, &visit.word("decisions.too_much")))
        p.quiet { (visit.with("decisions.friction_lead", format!("{:.2}", Friction::TOO_MUCH))) }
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
    let rows = brief.suggestions.iter().map(|it| {
        [
            html! { (visit.name("adviser", it.adviser)) },
            html! { (visit.name("class", it.class)) },
            html! { p.text { (it.text) } },
            html! { (it.cut.map_or(visit.word("decisions.kept"), |cut| visit.name("cut", cut))) },
        ]
    });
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
