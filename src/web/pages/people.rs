//! People: finding someone, and how things stand with each.

use maud::{Markup, html};

use super::{
    Page,
    frame::{self, ROWS, figure},
    names::Names,
    person,
};
use crate::{
    chat::{MemberId, PersonId},
    mind::{
        admin::{self, Cause, Quietness},
        views::people::{self, Found, MemberView},
    },
    web::{charts, fault::Fault, visit::Visit},
};

/// Without a name to look for, the count stops this far beyond the page's start.
const COUNTED_AHEAD: usize = 1000;

pub async fn show(visit: Visit) -> Page {
    let wanted = visit.asked::<String>("person")?;
    if let Some(person) = wanted.as_ref().and_then(|it| it.parse::<PersonId>().ok())
        && let Some(page) = person::show(&visit, person).await?
    {
        return Ok(page);
    }
    let (page, now, name) = (visit.asked::<usize>("page")?.unwrap_or(0), visit.now, wanted.clone());
    let read = visit.bot.read(move |store| {
        let Found { people: all, is_all } = match name {
            Some(name) => Found { people: people::find(store, &name)?, is_all: true },
            None => people::first(store, page.saturating_mul(ROWS).saturating_add(COUNTED_AHEAD))?,
        };
        let (page, mut shown) = (page.min(all.len().saturating_sub(1) / ROWS), Vec::new());
        for &person in all.iter().skip(page * ROWS).take(ROWS) {
            let chat = people::chats_of(store, person)?.first().copied();
            shown.push(people::view(store, chat.unwrap_or(MemberId::dm(person)), now)?);
        }
        Ok((all.len(), is_all, page, shown))
    });
    let (count, is_all, page, shown) = read.await?;
    let ids = Vec::from_iter(shown.iter().map(|it| it.id));
    let (names, quiet) = (Names::of(&visit, ids.clone()).await?, why_quiet(&visit, ids).await?);
    let to = |page: usize| visit.here_with("page", &page.to_string());
    let next = ((page + 1) * ROWS < count).then(|| to(page + 1));
    let content = html! {
        form.filters role="search" {
            (frame::same_character(&visit))
            (frame::person_input(&visit, wanted.as_deref()))
            button { (visit.word("memory.search")) }
            a.button.aside href=(visit.link_to("/people/collected")) { (visit.word("collected.title")) }
        }
        @if count == 0 {
            (frame::empty(&visit, if wanted.is_some() { "people.no_match" } else { "people.nobody" }))
        } @else {
            p.count { (visit.with(if is_all { "people.count" } else { "people.at_least" }, count)) @if count > ROWS { " · " (page * ROWS + 1) "–" (page * ROWS + shown.len()) } }
        }
        .columns {
            @for (member, quiet) in shown.iter().zip(&quiet) {
                article.card {
                    .heading {
                        h2 { a href=(visit.link_to_person(member.id.person)) { bdi { (names.person(member.id.person)) } } }
                        (badge(&visit, member, quiet.as_ref()))
                    }
                    p.quiet { (visit.name("health", member.id.chat.platform().name())) " · " bdi { (names.place(&visit, member.id.chat)) } }
                    (habits(&visit, member))
                }
            }
        }
        (frame::pager(&visit, page.checked_sub(1).map(|it| ("frame.back", to(it))), next))
    };
    Ok(frame::page(&visit, "people", content))
}

pub async fn why_quiet(visit: &Visit, ids: Vec<MemberId>) -> Result<Vec<Option<Quietness>>, Fault> {
    let language = visit.language;
    let ask = visit
        .bot
        .request(move |cx| ids.into_iter().map(|id| admin::why_quiet(cx, id, language)).collect());
    Ok(ask.await?)
}

/// It is green only if nothing but the moment stands in the way.
pub fn badge(visit: &Visit, member: &MemberView, quiet: Option<&Quietness>) -> Markup {
    use Cause::*;
    let Some(silence) = quiet.map(|it| it.silence) else { return html! {} };
    let standing = || visit.name("standing_with", silence.cause);
    match silence.cause {
        NeverAsked | NotAnswered | SaidNo | OtherSpeaker => html! { span.badge { (standing()) } },
        Blocked | NotAdmitted | Unreachable => html! { span.badge.bad { (standing()) } },
        Paused | Snoozed | ZoneUnknown | Unanswered | LongGone => html! {
            span.badge.held { (standing()) @if let Some(until) = silence.until { " " (visit.with("life.until", visit.moment(until))) } }
        },
        QuietHours | TooSoon | Busy | Resting | BetterHour | NothingToSay | OnlyPlans | Free => {
            html! { span.badge.good { (visit.name("consent", member.consent)) } }
        }
    }
}

pub fn habits(visit: &Visit, member: &MemberView) -> Markup {
    let hours =
        visit.with("people.hours", member.zone.map_or("UTC".to_owned(), |zone| zone.to_string()));
    html! {
        h3 { (hours) }
        (charts::hours(&hours, &member.hours))
        dl.figures {
            (figure(&visit.word("people.confidence"), format!("{:.0}%", 100.0 * member.confidence)))
            (figure(&visit.word("people.days_seen"), member.days_seen))
            (figure(&visit.word("people.unanswered"), member.unanswered))
            (figure(&visit.word("people.last_heard"), member.last_heard.map_or("–".to_owned(), |at| visit.moment(at))))
        }
    }
}
