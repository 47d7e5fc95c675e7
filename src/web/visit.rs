//! One request for a page: its character, its language and its clock.

use std::{fmt::Display, sync::Arc};

use axum::{
    extract::{FromRequestParts, Query},
    http::{HeaderMap, Method, request::Parts},
};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    chosen::{self, Chosen},
    fault::Fault,
};
use crate::{
    chat::{Language, PersonId, PersonaId, Time, Zone},
    config::Config,
    runtime::{Handle, Handles},
};

pub const LANGUAGE_COOKIE: &str = "betimes_language";

#[derive(Clone)]
pub struct Visit {
    pub bot: Handle,
    /// It holds who is paused or blocked.
    pub host: Handle,
    pub bots: Handles,
    pub config: Arc<Config>,
    pub language: Language,
    pub now: Time,
    pub path: String,
    /// Without the language and the character.
    pub query: Vec<(String, String)>,
    /// The address itself names the language.
    pub chose_language: bool,
    /// Where to go on to, once they have signed in or read of a fault.
    pub way_back: String,
}

impl Visit {
    pub fn of(bots: &Handles, bot: Handle, request: &Parts) -> Self {
        let config = bot.config();
        let mut query: Vec<(String, String)> =
            Query::try_from_uri(&request.uri).map_or(Vec::new(), |it| it.0);
        let has_labels = |it: &Language| config.dashboard_words.languages().any(|own| own == *it);
        let offered = |tag: &str| Language::from_tag(tag).filter(has_labels);
        let chosen = query.extract_if(.., |(name, _)| name == "lang").find_map(|it| offered(&it.1));
        query.retain(|(name, _)| name != chosen::PARAMETER);
        let accepted =
            header_text(&request.headers, "accept-language").unwrap_or_default().split([',', ';']);
        let earlier =
            cookie(&request.headers, LANGUAGE_COOKIE).into_iter().chain(accepted).find_map(offered);
        let usual = Some(config.settings.persona.language).filter(has_labels).unwrap_or_default();
        Self {
            language: chosen.or(earlier).unwrap_or(usual),
            config,
            now: bot.now(),
            host: bots.host_of(&bot).clone(),
            bots: bots.clone(),
            bot,
            path: request.uri.path().to_owned(),
            query,
            chose_language: chosen.is_some(),
            way_back: way_back(request).and_then(own_address).unwrap_or("/".to_owned()),
        }
    }

    /// The label `table.key`. One that is missing shows as its key, in brackets.
    pub fn word(&self, label: &str) -> String {
        let (table, key) = label.split_once('.').unwrap_or_default();
        let word = self.config.dashboard_words.get(self.language, table, key);
        word.map_or_else(|| format!("⟦{label}⟧"), str::to_owned)
    }

    /// The label with its `{}` filled.
    pub fn with(&self, label: &str, value: impl Display) -> String {
        self.word(label).replacen("{}", &value.to_string(), 1)
    }

    /// The label of an enum's value, by its name in JSON.
    pub fn name(&self, table: &str, value: impl Serialize) -> String {
        self.word(&format!("{table}.{}", serde_json::json!(value).as_str().unwrap_or_default()))
    }

    pub fn zone(&self) -> Zone {
        Zone::Named(self.config.settings.persona.timezone)
    }

    pub fn today(&self) -> NaiveDate {
        self.zone().local(self.now).date()
    }

    pub fn moment(&self, at: Time) -> String {
        self.zone().local(at).format("%Y-%m-%d %H:%M").to_string()
    }

    pub fn date(&self, at: Time) -> String {
        self.zone().local(at).date().to_string()
    }

    pub fn clock(&self, at: Time) -> String {
        self.zone().local(at).format("%H:%M").to_string()
    }

    /// This page's address, with one parameter set, and without the notice of a change.
    pub fn here_with(&self, name: &str, value: &str) -> String {
        let others = self.query.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let others = others.filter(|it| ![name, "done"].contains(&it.0));
        self.link(&self.path, &Vec::from_iter(others.chain([(name, value)])))
    }

    /// The address of another page of the same character.
    pub fn link(&self, path: &str, query: &[(&str, impl Serialize)]) -> String {
        link_for(&self.config.cast.me, link(path, query))
    }

    pub fn link_to(&self, path: &str) -> String {
        link_for(&self.config.cast.me, path.to_owned())
    }

    pub fn link_to_person(&self, person: PersonId) -> String {
        self.link("/people", &[("person", person.to_string())])
    }

    /// A parameter of the address. An empty one counts as absent, as a form leaves it so.
    pub fn asked<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Fault> {
        let filled = self.query.iter().find(|it| it.0 == name && !it.1.trim().is_empty());
        let text = serde_urlencoded::to_string(filled.as_slice()).unwrap_or_default();
        let pairs = serde_urlencoded::from_str::<Vec<(String, T)>>(&text);
        Ok(pairs.map_err(|it| Fault::bad_request(format!("{name}: {it}")))?.pop().map(|it| it.1))
    }
}

/// A page leads back to itself, a form to the page that it was on, and the sign-in to what it was for.
fn way_back(request: &Parts) -> Option<String> {
    let address = match (request.uri.path(), &request.method) {
        ("/login", _) => return Query::<Wanted>::try_from_uri(&request.uri).ok()?.0.next,
        (_, &Method::GET) => request.uri.clone(),
        _ => header_text(&request.headers, "referer")?.parse().ok()?,
    };
    address.path_and_query().map(ToString::to_string)
}

/// The page that someone asked for before they had signed in.
#[derive(Deserialize)]
pub struct Wanted {
    pub next: Option<String>,
}

/// `None` if a browser could take it for an address on another site.
pub fn own_address(address: String) -> Option<String> {
    let is_plain = address.bytes().all(|it| it.is_ascii_graphic() && it != b'\\');
    (is_plain && address.starts_with('/') && !address.starts_with("//")).then_some(address)
}

impl FromRequestParts<Handles> for Visit {
    type Rejection = Fault;

    async fn from_request_parts(request: &mut Parts, bots: &Handles) -> Result<Self, Fault> {
        Ok(Self::of(bots, Chosen::by(bots, &request.uri)?.0, request))
    }
}

/// The address names the character, so that two open pages cannot be confused.
pub fn link_for(who: &PersonaId, address: String) -> String {
    if *who == PersonaId::default() {
        return address;
    }
    let joint = if address.contains('?') { '&' } else { '?' };
    format!("{address}{joint}{}={who}", chosen::PARAMETER)
}

pub fn link(path: &str, query: &[(&str, impl Serialize)]) -> String {
    format!("{path}?{}", serde_urlencoded::to_string(query).unwrap_or_default())
}

pub fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

pub fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let pairs =
        header_text(headers, "cookie")?.split(';').filter_map(|it| it.trim().split_once('='));
    pairs.filter(|pair| pair.0 == name).map(|pair| pair.1).next()
}
