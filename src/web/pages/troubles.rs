//! All that is going wrong just now: each with its cause, since when, and what to do.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::names::Names;
use crate::{
    chat::{ChatId, Platform, Time},
    mind::{
        admin,
        views::troubles::{self, Reached, Service, Trouble, View},
    },
    runtime::Outage,
    web::{fault::Fault, visit::Visit},
};

const CHATS_NAMED: usize = 3;

pub struct Problem {
    pub headline: String,
    cause: String,
    since: Option<Time>,
    cure: String,
}

pub async fn view(visit: &Visit) -> Result<View, Fault> {
    let Visit { config, now, .. } = visit.clone();
    Ok(visit.bot.read(move |store| troubles::view(store, &config.settings, now)).await?)
}

pub async fn all(visit: &Visit, view: &View) -> Result<Vec<Problem>, Fault> {
    let mut all = Vec::new();
    for (platform, outage) in visit.bot.connections() {
        all.extend(outage.map(|it| of_platform(visit, "connection", platform, it)));
    }
    all.extend(of_sends(visit).await?);
    let (failing, bypassed) = (&view.models.failing, &view.models.bypassed);
    for (&service, trouble) in failing {
        all.extend(
            is_its_own(failing, service).then(|| of_model(visit, "failing", service, trouble)),
        );
    }
    for (&service, trouble) in bypassed.iter().filter(|it| !failing.contains_key(it.0)) {
        all.extend(
            is_its_own(bypassed, service).then(|| of_model(visit, "bypassed", service, trouble)),
        );
    }
    if let Some(since) = view.hanging_since.filter(|_| !failing.contains_key(&Service::Writer)) {
        let waited = (visit.now - since).num_seconds();
        all.push(Problem {
            headline: visit.word("trouble.hanging"),
            cause: visit.with("trouble.waited", waited),
            since: Some(since),
            cure: visit.word("cure.timed_out"),
        });
    }
    all.extend(view.caps.iter().map(|it| of_cap(visit, it)));
    if let Some(cap) = visit.config.settings.model.daily_spend {
        let today = visit.bot.request(admin::spent_today).await?;
        all.extend(today.is_for_replies_only.then(|| Problem {
            headline: visit.word("trouble.replies_only"),
            cause: format!("{} / {}", today.money, cap.0),
            since: None,
            cure: visit.word("cure.replies_only"),
        }));
    }
    all.extend(view.is_paused.then(|| Problem {
        headline: visit.word("trouble.paused"),
        cause: String::new(),
        since: None,
        cure: visit.word("cure.paused"),
    }));
    Ok(all)
}

/// The helper is often the very model that writes.
fn is_its_own(all: &BTreeMap<Service, Trouble>, service: Service) -> bool {
    let [own, writers] = [service, Service::Writer].map(|it| all.get(&it).map(|it| &it.cause));
    service != Service::Helper || own != writers
}

fn of_model(visit: &Visit, state: &str, service: Service, trouble: &Trouble) -> Problem {
    let mut cure = visit.name("cure", trouble.ailment);
    if !trouble.on_offer.is_empty() {
        cure = format!("{cure} {}", visit.with("trouble.on_offer", trouble.on_offer.join(", ")));
    }
    Problem {
        headline: visit.with(&format!("trouble.{state}"), visit.name("service", service)),
        cause: format!("{} {}", visit.name("ailment", trouble.ailment), trouble.cause),
        since: Some(trouble.since),
        cure,
    }
}

fn of_cap(visit: &Visit, Reached { cap, limit, since, lifts }: &Reached) -> Problem {
    Problem {
        headline: visit.name("cap", cap),
        cause: format!("model.{cap} = {limit}"),
        since: Some(*since),
        cure: visit.with("cure.cap", visit.moment(*lifts)),
    }
}

fn of_platform(visit: &Visit, kind: &str, platform: Platform, outage: Outage) -> Problem {
    Problem {
        headline: visit.with(&format!("trouble.{kind}"), visit.name("health", platform.name())),
        cause: outage.cause,
        since: Some(outage.since),
        cure: visit.word(&format!("cure.{kind}")),
    }
}

/// One for each platform, with the earliest failure's cause and a few of the chats.
async fn of_sends(visit: &Visit) -> Result<Vec<Problem>, Fault> {
    let mut each = BTreeMap::<Platform, (Outage, Vec<ChatId>)>::new();
    for (chat, outage) in visit.bot.failing_sends() {
        each.entry(chat.platform()).or_insert((outage, Vec::new())).1.push(chat);
    }
    let mut problems = Vec::new();
    for (platform, (outage, chats)) in each {
        let few = Vec::from_iter(chats.iter().copied().take(CHATS_NAMED));
        let names = Names::of_chats(visit, &few).await?;
        let mut named = Vec::from_iter(few.iter().map(|&it| names.chat(it)));
        named.extend((chats.len() > few.len()).then(|| format!("+{}", chats.len() - few.len())));
        let cause = format!("{} ({})", outage.cause, named.join(", "));
        problems.push(of_platform(visit, "sends", platform, Outage { cause, ..outage }));
    }
    Ok(problems)
}

pub fn list(visit: &Visit, problems: &[Problem]) -> Markup {
    html! {
        @for Problem { headline, cause, since, cure } in problems {
            section.card.trouble role="alert" {
                .heading {
                    h2 { (headline) }
                    @if let Some(since) = since { time.quiet { (visit.with("trouble.since", visit.moment(*since))) } }
                }
                @if !cause.is_empty() { p.cause { (cause) } }
                p.cure { b { (visit.word("trouble.cure")) } " " (cure) }
            }
        }
    }
}

/// For the front page.
pub async fn banner(visit: &Visit) -> Result<Markup, Fault> {
    let problems = all(visit, &view(visit).await?).await?;
    Ok(html! {
        @if let Some(first) = problems.first() {
            p.notice.bad role="alert" { span { (first.headline) } a href=(visit.link_to("/health")) { (visit.word("trouble.see")) } }
        }
    })
}
