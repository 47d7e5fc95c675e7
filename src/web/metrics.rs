//! `/metrics`: the numbers of the Health and Cost pages, for Prometheus.

use std::sync::atomic::AtomicU64;

use axum::{
    extract::State,
    http::{HeaderMap, header},
    response::IntoResponse,
};
use prometheus_client::{
    encoding::text::encode,
    metrics::{counter::Counter, family::Family, gauge::Gauge},
    registry::Registry,
};

use super::{fault::Fault, pages, visit::header_text};
use crate::{
    chat::{Money, PersonId, Zone},
    mind::views::{
        cost::{self, Spent, Usage},
        decisions, health, troubles,
    },
    runtime::{Handle, Handles},
};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// The same text passes as the older format, which a browser shows and does not download.
const PLAIN: &str = "text/plain; version=0.0.4; charset=utf-8";
/// Each of them is six series for Prometheus to keep.
const MOST_PEOPLE: usize = 100;

type Labels = Vec<(&'static str, String)>;
type Samples<T = u64> = Vec<(Labels, T)>;

type Count = fn(Spent) -> u64;

const AMOUNTS: [(&str, &str, Count); 5] = [
    ("calls", "Model calls", |it| it.calls),
    ("tokens", "All tokens", |it| it.bill.tokens),
    ("cached_tokens", "Cached tokens", |it| it.bill.cached),
    ("output_tokens", "Tokens written", |it| it.bill.output),
    ("estimated_tokens", "Tokens that no provider counted", |it| it.bill.estimated),
];

pub async fn show(
    State(bots): State<Handles>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Fault> {
    let mut readings = Vec::new();
    for bot in bots.all() {
        readings.push(Reading::of(bot).await?);
    }
    let mut text = String::new();
    encode(&mut text, &Metrics::of(readings).registry).expect("a string takes any text");
    let is_asked = header_text(&headers, "accept").is_some_and(|it| it.contains("openmetrics"));
    Ok(([(header::CONTENT_TYPE, if is_asked { OPEN_METRICS } else { PLAIN })], text))
}

/// One character's numbers.
struct Reading {
    bot: Handle,
    health: health::Health,
    troubles: troubles::View,
    days: Vec<Usage>,
    /// Today's alone, so that the series stay few.
    people: Vec<(PersonId, Spent)>,
    opinions_left: u64,
}

impl Reading {
    async fn of(bot: &Handle) -> Result<Self, Fault> {
        let (config, now, handle) = (bot.config(), bot.now(), bot.clone());
        let today = Zone::Named(config.settings.persona.timezone).local(now).date();
        let read = bot.read(move |store| {
            let budget = config.settings.semantic_deliberation.daily_budget;
            Ok(Self {
                bot: handle,
                health: health::view(store)?,
                troubles: troubles::view(store, &config.settings, now)?,
                days: cost::days(store, today)?,
                people: cost::people(store, today)?.into_iter().take(MOST_PEOPLE).collect(),
                opinions_left: decisions::opinions_left(store, budget, now)?.into(),
            })
        });
        Ok(read.await?)
    }

    fn usage<T>(&self, count: impl Fn(Spent) -> T) -> Samples<T> {
        let spent =
            self.days.iter().flat_map(|usage| usage.purposes.iter().map(|it| (usage.day, it)));
        let sample = spent.map(|(day, (purpose, spent))| {
            (vec![("day", day.to_string()), ("purpose", purpose.to_string())], count(*spent))
        });
        sample.collect()
    }

    fn people<T>(&self, count: impl Fn(Spent) -> T) -> Samples<T> {
        self.people
            .iter()
            .map(|(id, spent)| (vec![("person", id.to_string())], count(*spent)))
            .collect()
    }

    fn styles(&self, count: fn(&health::StyleTally) -> u64) -> Samples {
        by("style", self.health.styles.iter().map(|it| (it.name(), count(it))))
    }
}

struct Metrics {
    registry: Registry,
    readings: Vec<Reading>,
}

impl Metrics {
    fn of(readings: Vec<Reading>) -> Self {
        let mut all = Self { registry: Registry::with_prefix("betimes"), readings };
        all.gauge("platform_up", "Whether the platform can be reached", |it| {
            let connections = it.bot.connections().into_iter();
            by("platform", connections.map(|(it, down)| (it.name(), down.is_none().into())))
        });
        all.gauge("queue_length", "What waits in each queue", |it| {
            by("queue", pages::queues(&it.bot, &it.health).map(|(name, it)| (name, it as u64)))
        });
        all.gauge("paused", "Whether an owner has paused it", |it| one(it.health.paused));
        all.gauge("model_key_rejected", "Whether the provider rejected the key", |it| {
            one(it.health.key_rejected)
        });
        all.gauge("second_opinions_left", "Of the budget for 24 hours", |it| one(it.opinions_left));
        all.gauge("model_failing", "1 for each model whose latest call failed", |it| {
            by("model", it.troubles.models.failing.keys().map(|it| (it.into(), 1)))
        });
        all.gauge("cap_reached", "1 for each cap that has stopped a call today", |it| {
            by("cap", it.troubles.caps.iter().map(|it| (it.cap.into(), 1)))
        });
        all.gauge("failing_sends", "Chats to which the latest send failed", |it| {
            one(it.bot.failing_sends().len() as u64)
        });
        for (name, help, count) in AMOUNTS {
            all.gauge(&format!("model_{name}"), &format!("{help} in the persona's day"), |it| {
                it.usage(count)
            });
            all.gauge(&format!("person_{name}"), &format!("{help} today"), |it| it.people(count));
        }
        all.money("model_cost", "Money in the persona's day", |it| it.usage(|it| it.bill.cost));
        all.money("person_cost", "Money today", |it| it.people(|it| it.bill.cost));
        all.counter("extraction", "Extraction's answers, items and failed calls", |it| {
            by("count", it.health.extraction.counts())
        });
        all.counter("brief_replies", "Replies in each style of brief", |it| {
            it.styles(|it| it.replies)
        });
        all.counter("brief_answered", "Those answered within an hour", |it| {
            it.styles(|it| it.answered)
        });
        all.counter("brief_corrected", "Those that were corrected", |it| {
            it.styles(|it| it.corrected)
        });
        all.counter("brief_tokens", "Their estimated tokens", |it| it.styles(|it| it.tokens));
        all
    }

    fn gauge(&mut self, name: &str, help: &str, read: impl Fn(&Reading) -> Samples) {
        let family = Family::<_, Gauge<u64, AtomicU64>>::default();
        for (labels, value) in self.samples(read) {
            family.get_or_create(&labels).set(value);
        }
        self.registry.register(name, help, family);
    }

    /// A character without a price has no samples.
    fn money(&mut self, name: &str, help: &str, read: impl Fn(&Reading) -> Samples<Money>) {
        let family = Family::<_, Gauge<f64, AtomicU64>>::default();
        let if_priced =
            |it: &Reading| it.bot.config().settings.model.price.map_or(Vec::new(), |_| read(it));
        for (labels, money) in self.samples(if_priced) {
            family.get_or_create(&labels).set(money.as_f64());
        }
        self.registry.register(name, help, family);
    }

    /// The encoder adds `_total` to its name.
    fn counter(&mut self, name: &str, help: &str, read: impl Fn(&Reading) -> Samples) {
        let family = Family::<_, Counter>::default();
        for (labels, value) in self.samples(read) {
            family.get_or_create(&labels).inc_by(value);
        }
        self.registry.register(name, help, family);
    }

    /// The default character's have no `persona`, so that adding another breaks no series.
    fn samples<T>(&self, read: impl Fn(&Reading) -> Samples<T>) -> Samples<T> {
        let mut all = Samples::new();
        for reading in &self.readings {
            let config = reading.bot.config();
            let persona = (!config.is_default()).then(|| ("persona", config.cast.me.to_string()));
            for (mut labels, value) in read(reading) {
                labels.extend(persona.clone());
                all.push((labels, value));
            }
        }
        all
    }
}

fn one(value: impl Into<u64>) -> Samples {
    vec![(Labels::new(), value.into())]
}

fn by(label: &'static str, samples: impl IntoIterator<Item = (&'static str, u64)>) -> Samples {
    samples.into_iter().map(|(it, value)| (vec![(label, it.to_owned())], value)).collect()
}
