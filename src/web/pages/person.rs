//! One person: why it is not writing to them, what it has in mind, and what it keeps for them.

use axum::response::Html;
use maud::{Markup, html};

use super::{changes, cost, decisions, frame, names::Names, people};
use crate::{
    chat::{ChatId, MemberId, PersonId},
    memory::Pin,
    mind::{
        admin::{self, Pending, Quietness, Restriction},
        views::{self, Outcome, people::MemberView},
    },
    web::{
        fault::Fault,
        visit::{Visit, link, link_for},
    },
};

const CHATS_SHOWN: usize = 20;
const DECISIONS_SHOWN: usize = 8;

/// `None` for someone whom this character does not know.
pub async fn show(visit: &Visit, person: PersonId) -> Result<Option<Html<String>>, Fault> {
    let (now, today, language) = (visit.now, visit.today(), visit.language);
    let read = visit.bot.read(move |store| {
        let chats = views::people::chats_of(store, person)?.into_iter().take(CHATS_SHOWN);
        let members = chats.map(|id| views::people::view(store, id, now));
        Ok((
            members.collect::<Result<Vec<_>, _>>()?,
            views::people::notes(store, person)?,
            views::decisions::latest(store, Some(person), Outcome::ALL, DECISIONS_SHOWN)?,
            views::cost::of_person(store, person, today)?,
        ))
    });
    let (members, notes, latest, spent) = read.await?;
    if members.is_empty() {
        return Ok(None);
    }
    let ids = Vec::from_iter(members.iter().map(|it| it.id));
    let names = Names::of(visit, ids.clone()).await?;
    let quiet = people::why_quiet(visit, ids.clone()).await?;
    let ask = visit.bot.request(move |cx| {
        let thoughts =
            ids.iter().map(|&id| admin::thoughts(cx, id)).collect::<Result<Vec<_>, _>>()?;
        Ok((thoughts, admin::reminders(cx, &ids, language)?))
    });
    let (thoughts, reminders) = ask.await?;
    let restriction = visit.host.request(move |cx| admin::restriction(cx, person)).await?;
    let (id, name) = (person.to_string(), names.person(members[0].id.person));
    let content = html! {
        (changes::notice(visit)?)
        .columns {
            @for ((member, quiet), thoughts) in members.iter().zip(&quiet).zip(&thoughts) {
                (chat(visit, &names, member, quiet.as_ref(), thoughts))
            }
            section.card #kept {
                h2 { (visit.word("person.reminders")) }
                (lines(visit, &names, reminders, "person.no_reminders"))
                h2.later { (visit.word("person.notes")) }
                (lines(visit, &names, notes.into_iter().map(|Pin { chat, text, .. }| (chat, text)).collect(), "person.no_notes"))
                h2.later { (visit.word("person.cost")) }
                (cost::figures(visit, spent))
            }
        }
        (other_characters(visit, person).await?)
        (controls(visit, person, restriction))
        .heading.section {
            h2 { (visit.word("person.latest")) }
            a href=(visit.link("/decisions", &[("person", &id)])) { (visit.word("person.all_decisions")) }
        }
        @if latest.is_empty() { (frame::empty(visit, "person.no_decisions")) }
        @for entry in &latest { (decisions::decision(visit, &names, entry)) }
        (changes::erase_form(visit, person, &name))
    };
    let lead = if restriction.is_owner { visit.with("person.owner", &id) } else { id };
    Ok(Some(frame::titled(visit, &name, html! { (lead) }, content)))
}

fn chat(
    visit: &Visit,
    names: &Names,
    member: &MemberView,
    quiet: Option<&Quietness>,
    thoughts: &[Pending],
) -> Markup {
    let group_id = member.id.chat.group().map_or(member.id.person.to_string(), |it| it.to_string());
    html! {
        article.card {
            .heading { h2 { bdi { (names.place(visit, member.id.chat)) } } (people::badge(visit, member, quiet)) }
            @if let Some(quiet) = quiet {
                h3 { (visit.word("person.why")) }
                blockquote.why { (quiet.sentence) }
            }
            @if !thoughts.is_empty() {
                h3 { (visit.word("people.thoughts")) }
                ul.rows.thoughts { @for it in thoughts { (thought(visit, it)) } }
            }
            (people::habits(visit, member))
            p.links { a href=(visit.link("/memory", &[("group_id", &group_id)])) { (visit.word("memory.title")) } }
        }
    }
}

fn thought(visit: &Visit, thought: &Pending) -> Markup {
    html! {
        li {
            @match &thought.about {
                Some((source, words)) => { (visit.name("source", source)) ": " q { (words) } }
                None => (visit.word("person.no_topic")),
            }
            br;
            small.quiet {
                (visit.name("occasion", thought.reason)) " · "
                (visit.with("decisions.looks_again", visit.moment(thought.looks_at))) " · "
                (visit.with("people.expires", visit.moment(thought.expires)))
            }
        }
    }
}

fn lines(visit: &Visit, names: &Names, lines: Vec<(ChatId, String)>, if_none: &str) -> Markup {
    html! {
        @if lines.is_empty() { p.quiet { (visit.word(if_none)) } }
        ul.rows {
            @for (chat, text) in lines {
                li { bdi { (text) } @if !chat.is_dm() { " " bdi.quiet { (names.place(visit, chat)) } } }
            }
        }
    }
}

/// How things stand between them and each of the others.
async fn other_characters(visit: &Visit, person: PersonId) -> Result<Markup, Fault> {
    let (mut rows, language) = (Vec::new(), visit.language);
    for bot in visit.bots.all().iter().filter(|it| it.config().cast.me != visit.config.cast.me) {
        let chats = bot.read(move |store| views::people::chats_of(store, person)).await?;
        let id = chats.first().copied().unwrap_or(MemberId::dm(person));
        rows.push((bot.config(), bot.request(move |cx| admin::why_quiet(cx, id, language)).await?));
    }
    let address = link("/people", &[("person", person.to_string())]);
    Ok(html! {
        @if !rows.is_empty() {
            section.card #others {
                h2 { (visit.word("person.others")) }
                ul.rows {
                    @for (config, quiet) in rows {
                        @let name = html! { bdi { (config.settings.persona.name) } };
                        @match quiet {
                            Some(quiet) => li { a href=(link_for(&config.cast.me, address.clone())) { (name) } ": " q { (quiet.sentence) } },
                            None => li { (name) ": " span.quiet { (visit.word("person.not_met")) } },
                        }
                    }
                }
            }
        }
    })
}

fn controls(visit: &Visit, person: PersonId, restriction: Restriction) -> Markup {
    let Restriction { is_paused, is_blocked, is_blocked_in_file, .. } = restriction;
    let row = |change: &str, effect: &str| {
        let controls = html! {
            input type="hidden" name="person" value=(person);
            (changes::button(visit, change))
            span.quiet { (visit.word(effect)) }
        };
        html! { li { (changes::form(visit, "", None, controls)) } }
    };
    html! {
        section.card #access {
            ul.rows {
                @if is_paused { (row("resume_person", "person.is_paused")) } @else { (row("pause_person", "person.pausing")) }
                @if is_blocked_in_file {
                    li.quiet { (visit.word("person.blocked_in_file")) }
                } @else if is_blocked {
                    (row("unblock_person", "person.is_blocked"))
                } @else {
                    (row("block_person", "person.blocking"))
                }
            }
        }
    }
}
