//! Second opinion: its verdicts beside what happened, so that an operator can judge it.

use maud::{Markup, html};

use super::{
    Page,
    frame::{self, PageNumber, figure},
    names::Names,
};
use crate::{
    mind::views::decisions::{self, Opinion, Response},
    web::visit::Visit,
};

/// The comparison is over this many of the latest verdicts.
const COMPARED: usize = 200;

pub async fn show(visit: Visit) -> Page {
    let (page, settings) = (PageNumber::of(&visit)?, &visit.config.settings.semantic_deliberation);
    let (budget, now) = (settings.daily_budget, visit.now);
    let read = visit.bot.read(move |store| {
        let opinions = decisions::opinions(store, page.reach().max(COMPARED), now)?;
        Ok((opinions, decisions::opinions_left(store, budget, now)?))
    });
    let (all, left) = read.await?;
    let opinions = page.rows(&all);
    let names = Names::of(&visit, opinions.iter().map(|it| it.member).collect()).await?;
    let mode = match (settings.enabled, settings.shadow_mode, settings.veto_enabled) {
        (false, ..) => "off",
        (_, true, _) => "shadow",
        (.., false) => "on",
        (.., true) => "veto",
    };
    let compared = &all[..all.len().min(COMPARED)];
    let rows = opinions.iter().map(|opinion| row(&visit, &names, opinion));
    let content = html! {
        section.card {
            dl.figures.large {
                (figure(&visit.word("opinion.mode"), visit.name("opinion", mode)))
                (figure(&visit.word("opinion.left"), format!("{left} / {budget}")))
                (figure(&visit.word("opinion.when_allowed"), answered(compared, allows)))
                (figure(&visit.word("opinion.when_against"), answered(compared, objects)))
            }
            p.quiet { (visit.word(if settings.enabled { "opinion.how_to_read" } else { "opinion.how_to_start" })) }
        }
        @if opinions.is_empty() {
            (frame::empty(&visit, "opinion.nothing"))
        } @else {
            section.card { (frame::table(&visit, "opinion", &["at", "trigger", "verdict", "done", "answered"], rows)) }
        }
        (page.links(&visit, all.len()))
    };
    Ok(frame::page(&visit, "opinion", content))
}

fn allows(opinion: &Opinion) -> bool {
    ["allow", "swap"].contains(&opinion.verdict.as_str())
}

fn objects(opinion: &Opinion) -> bool {
    ["wait", "skip"].contains(&opinion.verdict.as_str())
}

/// Of the openers that went out under such a verdict, and have had their day.
fn answered(opinions: &[Opinion], is_such: fn(&Opinion) -> bool) -> String {
    let responses = opinions.iter().filter(|it| is_such(it)).map(|it| it.response);
    let answers = responses.clone().filter(|it| matches!(it, Response::After(_))).count();
    match answers + responses.filter(|&it| it == Response::None).count() {
        0 => "–".to_owned(),
        sent => format!("{answers} / {sent}"),
    }
}

fn row(visit: &Visit, names: &Names, opinion: &Opinion) -> [Markup; 5] {
    [
        html! { (names.link(visit, opinion.member)) br; small.quiet.nowrap { (visit.moment(opinion.at)) } },
        html! { (visit.name("trigger", opinion.trigger)) },
        html! {
            span.badge.good[allows(opinion)].held[!allows(opinion)] { (visit.name("verdict", &opinion.verdict)) }
            @if !opinion.applied { br; small.quiet { (visit.word("opinion.no_effect")) } }
        },
        html! {
            @match opinion.sent.as_deref() {
                Some("") => (visit.word("opinion.joined_in")),
                Some(text) => p.text { q { (text) } },
                None => span.quiet { (visit.word("opinion.not_sent")) },
            }
        },
        html! {
            @match opinion.response {
                Response::After(wait) if wait.num_hours() >= 2 => (visit.with("opinion.after_hours", wait.num_hours())),
                Response::After(wait) => (visit.with("opinion.after", wait.num_minutes())),
                Response::NotYet => (visit.word("opinion.not_yet")),
                Response::None => (visit.word("opinion.no_answer")),
                Response::NothingToAnswer => "–",
            }
        },
    ]
}
