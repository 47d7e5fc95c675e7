//! Memory: choosing a scope, and searching it.

use maud::{Markup, html};

use super::{
    Page, changes,
    frame::{self, ROWS},
    names::Names,
    scope,
};
use crate::{
    memory::{
        Scope, ScopeInfo,
        search::{Found, Query},
    },
    mind::views::health,
    web::{fault::Fault, operations, visit::Visit},
};

pub async fn show(visit: Visit) -> Page {
    let (group_id, q) = (visit.asked::<String>("group_id")?, visit.asked::<String>("q")?);
    let failure = visit.bot.read(health::cause_of_failure).await?;
    let content = html! {
        (changes::notice(&visit)?)
        (changes::retry_notice(&visit, failure.as_deref()))
        @if let Some(group_id) = &group_id {
            @let scope = operations::scope_of(&visit.bot, group_id.clone()).await?;
            @let names = Names::of_chats(&visit, scope.chat().as_slice()).await?;
            @let name = scope.chat().map_or(group_id.clone(), |it| names.chat(it));
            .heading.section {
                h2 { bdi { (name) } }
                @if let Some(person) = scope.owner() { a href=(visit.link_to_person(person)) { (visit.word("memory.their_page")) } }
                a href=(visit.link_to("/memory")) { (visit.word("memory.all_scopes")) }
            }
            form.filters role="search" {
                (frame::same_character(&visit))
                input type="hidden" name="group_id" value=(group_id);
                label.wide { (visit.word("memory.query")) input type="search" name="q" value=[&q] maxlength="1000"; }
                button.primary { (visit.word("memory.search")) }
            }
            @if let Some(text) = q { (results(&visit, group_id, &visit.bot.search(Query::new(scope, text, ROWS)).await?)) }
            (scope::show(&visit, scope, group_id).await?)
            @if let Some(person) = scope.owner() { (changes::erase_form(&visit, person, &name)) }
        } @else {
            form.filters {
                (frame::same_character(&visit))
                label { (visit.word("memory.scope")) input name="group_id" placeholder="telegram:123" required; }
                button { (visit.word("frame.show")) }
            }
            (scopes(&visit, visit.asked("from")?).await?)
        }
    };
    Ok(frame::page(&visit, "memory", content))
}

async fn scopes(visit: &Visit, from: Option<Scope>) -> Result<Markup, Fault> {
    let scopes: Vec<ScopeInfo> =
        visit.bot.read(move |store| store.scan_from((), from).take(ROWS + 1).collect()).await?;
    let names =
        Names::of_chats(visit, &Vec::from_iter(scopes.iter().filter_map(|it| it.scope.chat())))
            .await?;
    let next =
        scopes.get(ROWS).map(|next| visit.link("/memory", &[("from", next.scope.to_string())]));
    Ok(html! {
        @if scopes.is_empty() { (frame::empty(visit, "memory.no_scopes")) }
        ul.tiles {
            @for info in scopes.iter().take(ROWS) {
                @let (name, kind) = match info.scope.chat() {
                    Some(chat) => (names.chat(chat), if chat.is_dm() { "people.dm" } else { "memory.group" }),
                    None => (info.name.clone(), "memory.named"),
                };
                li { a.card href=(visit.link("/memory", &[("group_id", &info.name)])) { b { bdi { (name) } } small.quiet { (visit.word(kind)) } } }
            }
        }
        (frame::pager(visit, from.map(|_| ("frame.first", visit.link_to("/memory"))), next))
    })
}

fn results(visit: &Visit, group_id: &str, found: &Found) -> Markup {
    html! {
        section.card #results {
            h2 { (visit.word("memory.results")) }
            @if found.episodes.is_empty() && found.facts.is_empty() { (frame::empty(visit, "memory.no_results")) }
            ul.rows {
                @for (fact, _) in &found.facts {
                    li {
                        div { span.badge.good { (visit.word("memory.fact")) } " " (fact.sentence) br; (scope::validity(visit, fact)) }
                        (changes::form(visit, group_id, Some(fact.id), changes::button(visit, "remove_fact")))
                    }
                }
                @for (episode, _) in &found.episodes {
                    @let speaker = episode.speaker.name().unwrap_or(&visit.config.settings.persona.name);
                    li { div { p.text.clamped { (episode.text) } small.quiet { bdi { (speaker) } " " (visit.moment(episode.at)) } } }
                }
            }
        }
    }
}
