//! What every page has around it, and the pieces that several share.

use axum::{http::StatusCode, response::Html};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{
    chat::Language,
    config::Character,
    web::{
        chosen,
        fault::Fault,
        visit::{Visit, link, link_for},
    },
};

pub const ROWS: usize = 20;
/// The journal holds no more.
const LAST_PAGE: usize = 49;
const STYLE: &str = include_str!("style.css");
const ICON: &str = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><circle cx='8' cy='8' r='7' fill='%23c2571a'/></svg>";
const SECTIONS: [(&str, &str); 8] = [
    ("/", "life"),
    ("/people", "people"),
    ("/decisions", "decisions"),
    ("/opinion", "opinion"),
    ("/memory", "memory"),
    ("/chat", "chat"),
    ("/cost", "cost"),
    ("/health", "health"),
];

/// `section` is also the table of labels that holds the page's title and its lead.
pub fn page(visit: &Visit, section: &str, content: Markup) -> Html<String> {
    let [title, lead] = ["title", "lead"].map(|key| visit.word(&format!("{section}.{key}")));
    titled(visit, &title, html! { (lead) }, content)
}

pub fn titled(visit: &Visit, title: &str, lead: Markup, content: Markup) -> Html<String> {
    let follows_a_change = visit.query.iter().any(|(name, _)| name == "done");
    let is_current = |path: &str| visit.path == path || visit.path.starts_with(&format!("{path}/"));
    let body = html! {
        a.skip href="#content" { (visit.word("frame.skip")) }
        header {
            a.brand href=(visit.link_to("/")) { "Betimes" }
            nav {
                @for (path, section) in SECTIONS {
                    a href=(visit.link_to(path)) aria-current=[is_current(path).then_some("page")] {
                        (visit.word(&format!("{section}.title")))
                    }
                }
            }
            @for other in visit.config.dashboard_words.languages().filter(|&it| it != visit.language) {
                a.language href=(visit.here_with("lang", other.code())) lang=(other.code()) { (visit.config.own_name_of(other)) }
            }
            form method="post" action=(visit.link_to("/logout")) { button.plain { (visit.word("frame.sign_out")) } }
        }
        main #content.settling[follows_a_change] {
            (characters(visit))
            h1 { bdi { (title) } }
            p.lead { (lead) }
            (content)
        }
        footer { (visit.moment(visit.now)) " · " (visit.with("frame.zone", visit.zone())) }
    };
    document(visit, title, body)
}

/// Each leads to the start of the same section, since what this page shows is one character's.
fn characters(visit: &Visit) -> Markup {
    let cast = &visit.config.cast;
    let section = SECTIONS.iter().rev().map(|it| it.0).find(|path| visit.path.starts_with(path));
    html! {
        @if cast.characters.len() > 1 {
            nav.characters aria-label=(visit.word("frame.characters")) {
                @for Character { id, name, .. } in &cast.characters {
                    a href=(link_for(id, section.unwrap_or("/").to_owned())) aria-current=[(*id == cast.me).then_some("true")] { bdi { (name) } }
                }
            }
        }
    }
}

/// For a form that is sent as an address, which replaces that of the page.
pub fn same_character(visit: &Visit) -> Markup {
    html! { @if !visit.config.is_default() { input type="hidden" name=(chosen::PARAMETER) value=(visit.config.cast.me); } }
}

fn document(visit: &Visit, title: &str, body: Markup) -> Html<String> {
    let document = html! {
        (DOCTYPE)
        html lang=(visit.language.code()) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Betimes" }
                link rel="icon" href=(ICON);
                style { (PreEscaped(STYLE)) }
            }
            body { (body) }
        }
    };
    Html(document.into_string())
}

/// Without the token, this is the form for it.
pub fn fault(visit: &Visit, fault: &Fault) -> Html<String> {
    if fault.status != StatusCode::UNAUTHORIZED {
        return page(visit, "fault", explanation(visit, fault));
    }
    let title = visit.word("login.title");
    let body = html! {
        main.login {
            p.brand { "Betimes" }
            form.card method="post" action=(link("/login", &[("next", &visit.way_back)])) {
                h1 { (title) }
                p.quiet { (visit.word("login.lead")) }
                @if visit.path == "/login" { p.notice.bad role="alert" { (visit.word("login.wrong")) } }
                label { (visit.word("login.token")) input type="password" name="token" required autofocus; }
                button.primary { (title) }
            }
        }
    };
    document(visit, &title, body)
}

/// The reason itself is in English, so it is added only for those who read that.
fn explanation(visit: &Visit, fault: &Fault) -> Markup {
    let label = fault.label.unwrap_or(match fault.status {
        StatusCode::NOT_FOUND => "not_found",
        StatusCode::PAYLOAD_TOO_LARGE => "too_long",
        status if status.is_server_error() => "unavailable",
        _ => "bad_request",
    });
    let is_this_page =
        visit.way_back.split('?').next() == Some(&visit.path) && fault.label.is_none();
    html! {
        section.card {
            p role="alert" { (visit.name("fault", label)) }
            @if fault.label.is_none() && visit.language == Language::ENGLISH { p.quiet { (fault.reason) } }
            p.links { a.button href=(if is_this_page { "/" } else { &visit.way_back }) { (visit.word("fault.back")) } }
        }
    }
}

pub fn person_input(visit: &Visit, wanted: Option<&str>) -> Markup {
    html! {
        label {
            (visit.word("frame.person"))
            input type="search" name="person" value=[wanted] placeholder=(visit.word("frame.name_or_id")) maxlength="200";
        }
    }
}

pub fn empty(visit: &Visit, label: &str) -> Markup {
    html! { p.empty { (visit.word(label)) } }
}

/// `columns` are keys of the table `labels`. On a phone each cell bears its own label.
pub fn table(
    visit: &Visit,
    labels: &str,
    columns: &[&str],
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Markup>>,
) -> Markup {
    let headings = Vec::from_iter(columns.iter().map(|it| visit.word(&format!("{labels}.{it}"))));
    html! {
        table {
            thead { tr { @for heading in &headings { th scope="col" { (heading) } } } }
            tbody {
                @for row in rows {
                    tr { @for (heading, cell) in headings.iter().zip(row) { td data-label=(heading) { (cell) } } }
                }
            }
        }
    }
}

pub fn figure(label: &str, value: impl maud::Render) -> Markup {
    html! { div { dt { (label) } dd { (value) } } }
}

/// For lists that are numbered from their newest end.
#[derive(Clone, Copy)]
pub struct PageNumber(usize);

impl PageNumber {
    pub fn of(visit: &Visit) -> Result<Self, Fault> {
        Ok(Self(visit.asked("page")?.unwrap_or(0)))
    }

    /// How many rows to fetch: all up to this page's end, and one to tell whether more follow.
    pub fn reach(self) -> usize {
        (self.0.min(LAST_PAGE) + 1) * ROWS + 1
    }

    pub fn rows<T>(self, all: &[T]) -> &[T] {
        let end = self.reach() - 1;
        &all[(end - ROWS).min(all.len())..end.min(all.len())]
    }

    pub fn links(self, visit: &Visit, fetched: usize) -> Markup {
        let to = |page: usize| visit.here_with("page", &page.to_string());
        let next = (fetched >= self.reach() && self.0 < LAST_PAGE).then(|| to(self.0 + 1));
        pager(visit, self.0.checked_sub(1).map(|page| ("frame.previous", to(page))), next)
    }
}

pub fn pager(visit: &Visit, back: Option<(&str, String)>, next: Option<String>) -> Markup {
    html! {
        @if back.is_some() || next.is_some() {
            nav.pager {
                @if let Some((label, back)) = back { a.button href=(back) { (visit.word(label)) } }
                @if let Some(next) = next { a.button rel="next" href=(next) { (visit.word("frame.next")) } }
            }
        }
    }
}
