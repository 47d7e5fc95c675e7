//! The servers besides `[model]`'s own: `[[model.fallbacks]]` and `helper_url`. Each comes to
//! settings of its own, which hold nothing that was written for another provider.

use std::{net::IpAddr, path::PathBuf, time::Duration};

use reqwest::Url;
use serde::{Deserialize, Deserializer};

use super::{
    Address, BadValue, ModelSettings, Provider, Secret, Settings, model::validate_extra_body,
    values::millis,
};
use crate::chat::{Duty, Price};

/// A call may have to wait for each in turn.
const MOST: usize = 8;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FallbackSettings {
    pub base_url: Address,
    /// After loading, also what `api_key_file` held.
    pub api_key: Option<Secret>,
    pub api_key_file: Option<PathBuf>,
    pub name: Option<String>,
    pub helper: Option<String>,
    #[serde(default)]
    pub vision: bool,
    pub proxy: Option<Address>,
    /// Default: `model.price`, so that `model.daily_spend` holds here too.
    pub price: Option<Price>,
    #[serde(default, rename = "timeout_ms", deserialize_with = "some_millis")]
    pub timeout: Option<Duration>,
    #[serde(default)]
    pub extra_body: serde_json::Map<String, serde_json::Value>,
}

fn some_millis<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Duration>, D::Error> {
    millis(input).map(Some)
}

impl FallbackSettings {
    fn validate(&self) -> Result<(), BadValue> {
        validate_server("base_url", &self.base_url)?;
        validate_key("api_key", self.api_key.as_ref())?;
        let is_named = self.name.is_some() || Provider::at(self.base_url.as_str()).is_some();
        BadValue::unless(is_named, "name", "name the model that this server has")?;
        for (key, name) in [("name", &self.name), ("helper", &self.helper)] {
            let has_text = name.as_ref().is_none_or(|it| !it.trim().is_empty());
            BadValue::unless(has_text, key, "it must not be empty")?;
        }
        BadValue::unless(self.timeout != Some(Duration::ZERO), "timeout_ms", "it must be above 0")?;
        validate_extra_body(&self.extra_body)
    }
}

fn validate_server(key: &str, address: &Address) -> Result<(), BadValue> {
    let is_http = address.as_str().starts_with("http");
    BadValue::unless(is_http, key, "a server's address begins with http:// or https://")
}

fn validate_key(key: &str, secret: Option<&Secret>) -> Result<(), BadValue> {
    let is_a_line = secret.is_none_or(|it| !it.expose().contains(char::is_control));
    BadValue::unless(is_a_line, key, "a key is one line of plain text")
}

/// One server, with the settings for its client.
pub struct ModelServer {
    pub origin: ServerOrigin,
    pub settings: ModelSettings,
}

/// Where the configuration names a server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ServerOrigin {
    Main,
    Helper,
    Fallback(usize),
}

impl ServerOrigin {
    /// A failure's advice names the keys of `[model]`. This puts the server's own in their place.
    pub fn with_own_keys(self, advice: &str) -> String {
        let keys = [("base_url", "helper_url"), ("api_key", "helper_key"), ("name", "helper")];
        keys.into_iter().fold(advice.to_owned(), |advice, (key, helpers)| {
            let own = match self {
                Self::Main => return advice,
                Self::Helper => format!("model.{helpers}"),
                Self::Fallback(index) => format!("model.fallbacks[{index}].{key}"),
            };
            advice.replace(&format!("model.{key}"), &own)
        })
    }
}

impl ModelServer {
    pub fn model_for(&self, duty: Duty) -> &str {
        let helper = self.settings.helper.as_deref().filter(|_| duty == Duty::Helping);
        helper.unwrap_or(self.settings.name())
    }

    /// What owners know it by. An address may hold a password, so only its host and port show.
    pub fn label(&self, model: &str) -> String {
        let url = Url::parse(self.settings.url()).ok();
        let host = url.as_ref().and_then(Url::host_str).unwrap_or_default();
        match url.as_ref().and_then(Url::port) {
            Some(port) => format!("{model} ({host}:{port})"),
            None => format!("{model} ({host})"),
        }
    }
}

impl ModelSettings {
    /// In the order in which they are tried. The built-in model is not among them.
    pub fn servers(&self, duty: Duty) -> Vec<ModelServer> {
        if !self.is_configured() {
            return Vec::new();
        }
        let helper = self.helper_server().filter(|_| duty == Duty::Helping);
        let main = ModelServer { origin: ServerOrigin::Main, settings: self.for_main_server() };
        let fallbacks = self.fallbacks.iter().enumerate().map(|it| self.fallback_server(it));
        let mut servers = Vec::<ModelServer>::new();
        for server in helper.into_iter().chain([main]).chain(fallbacks) {
            // A character may write with what it also inherits as a fallback.
            let is_same = |ModelServer { settings: other, .. }: &ModelServer| {
                let own = &server.settings;
                (other.url(), &other.api_key, &other.proxy) == (own.url(), &own.api_key, &own.proxy)
            };
            let model = server.model_for(duty);
            if !servers.iter().any(|it| is_same(it) && it.model_for(duty) == model) {
                servers.push(server);
            }
        }
        servers
    }

    /// With `helper_url`, the helper's name means nothing here.
    pub fn for_main_server(&self) -> Self {
        let helper = self.helper.clone().filter(|_| self.helper_url.is_none());
        Self { helper, helper_url: None, helper_key: None, fallbacks: Vec::new(), ..self.clone() }
    }

    /// Whether any of the writers is shown photos.
    pub fn any_sees(&self) -> bool {
        self.vision || self.fallbacks.iter().any(|it| it.vision)
    }

    fn helper_server(&self) -> Option<ModelServer> {
        let url = self.helper_url.as_ref()?;
        let usual = Provider::at(url.as_str()).map_or(self.name(), |it| it.model);
        let name = Some(self.helper.as_deref().unwrap_or(usual).to_owned());
        let price = self.helper_price.or(self.price);
        let settings = Self { name, price, ..self.elsewhere(url, self.helper_key.as_ref()) };
        Some(ModelServer { origin: ServerOrigin::Helper, settings })
    }

    fn fallback_server(&self, (index, own): (usize, &FallbackSettings)) -> ModelServer {
        let usual = self.elsewhere(&own.base_url, own.api_key.as_ref());
        let settings = Self {
            name: own.name.clone(),
            helper: own.helper.clone(),
            vision: own.vision,
            price: own.price.or(self.price),
            extra_body: own.extra_body.clone(),
            proxy: own.proxy.clone().or_else(|| usual.proxy.clone()),
            timeout: own.timeout.unwrap_or(self.timeout),
            ..usual
        };
        ModelServer { origin: ServerOrigin::Fallback(index), settings }
    }

    /// What holds for another server too.
    fn elsewhere(&self, url: &Address, key: Option<&Secret>) -> Self {
        Self {
            base_url: Some(url.clone()),
            api_key: key.or(self.key_for(url)).cloned(),
            // A proxy would look for it on a machine of its own.
            proxy: self.proxy.clone().filter(|_| !is_this_machine(url)),
            timeout: self.timeout,
            max_reply_tokens: self.max_reply_tokens,
            ..Self::default()
        }
    }

    fn key_for(&self, url: &Address) -> Option<&Secret> {
        self.api_key.as_ref().filter(|_| url.as_str() == self.url())
    }

    /// `self` is a character's table with what it leaves out taken from `main`, and `own` that
    /// table alone. A key and a model's name stay with the server that they were written for.
    pub(super) fn part_servers(&mut self, own: &Self, main: &Self) {
        let has_own_models =
            self.url() != main.url() && (own.name.is_some() || own.helper.is_some());
        if has_own_models {
            self.helper_url.clone_from(&own.helper_url);
        }
        let is_elsewhere = self.helper_url != main.helper_url;
        if has_own_models || is_elsewhere {
            self.helper.clone_from(&own.helper);
            self.helper_price = own.helper_price;
        }
        if is_elsewhere || own.helper_key.is_some() {
            self.helper_key.clone_from(&own.helper_key);
            self.helper_key_file.clone_from(&own.helper_key_file);
        }
        if self.url() != main.url() {
            for fallback in self.fallbacks.iter_mut().filter(|it| it.api_key.is_none()) {
                fallback.api_key = main.key_for(&fallback.base_url).cloned();
            }
            if let (Some(url), None) = (&self.helper_url, &self.helper_key) {
                self.helper_key = main.key_for(url).cloned();
            }
        }
    }

    pub(super) fn validate_servers(&self) -> Result<(), BadValue> {
        let needs_first = "[model] itself needs base_url, api_key or both";
        let is_served = self.is_configured();
        BadValue::unless(is_served || self.fallbacks.is_empty(), "fallbacks", needs_first)?;
        BadValue::unless(is_served || self.helper_url.is_none(), "helper_url", needs_first)?;
        let is_used = self.helper_key.is_none() || self.helper_url.is_some();
        let key = if self.helper_key_file.is_some() { "helper_key_file" } else { "helper_key" };
        BadValue::unless(is_used, key, "it is only for helper_url")?;
        validate_key(key, self.helper_key.as_ref())?;
        self.helper_url.iter().try_for_each(|it| validate_server("helper_url", it))?;
        let too_many = format!("there may be {MOST} at most");
        BadValue::unless(self.fallbacks.len() <= MOST, "fallbacks", &too_many)?;
        self.fallbacks.iter().enumerate().try_for_each(|(index, fallback)| {
            fallback.validate().map_err(|bad| bad.within(&format!("fallbacks[{index}]")))
        })
    }
}

fn is_this_machine(url: &Address) -> bool {
    let address = url.host().trim_matches(['[', ']']).parse::<IpAddr>();
    url.host() == "localhost" || address.is_ok_and(|it| it.is_loopback())
}

impl Settings {
    /// Whether anything can write in the provider's place.
    pub fn has_fallback(&self) -> bool {
        self.model.is_configured()
            && (!self.model.fallbacks.is_empty() || self.local.chat.is_some())
    }

    /// Each server's label in the order in which they are tried, with the built-in model last.
    pub fn server_labels(&self, duty: Duty) -> Vec<String> {
        let served = self.model.servers(duty).into_iter().map(|it| it.label(it.model_for(duty)));
        served.chain(self.local.chat.as_ref().map(ToString::to_string)).collect()
    }
}
