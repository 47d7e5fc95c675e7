//! `/metrics`: the Health page's numbers, for Prometheus.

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
    mind::views::{decisions, health},
    runtime::Handle,
};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// The same text passes as the older format, which a browser shows and does not download.
const PLAIN: &str = "text/plain; version=0.0.4; charset=utf-8";

type Labels = Vec<(&'static str, String)>;

pub async fn show(
    State(bot): State<Handle>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Fault> {
    let (budget, now) = (bot.config().settings.semantic_deliberation.daily_budget, bot.now());
    let read = bot.read(move |store| {
        Ok((health::view(store)?, decisions::opinions_left(store, budget, now)?))
    });
    let (health, opinions_left) = read.await?;
    let mut all = Registry::with_prefix("betimes");

    let up = bot.connections().into_iter().map(|(it, down)| (it.name(), down.is_none().into()));
    all.register("platform_up", "Whether the platform can be reached", gauges(by("platform", up)));
    let queues = pages::queues(&bot, &health).map(|(name, length)| (name, length as u64));
    all.register("queue_length", "What waits in each queue", gauges(by("queue", queues)));
    for (name, help, value) in [
        ("paused", "Whether an owner has paused it", health.paused.into()),
        ("model_key_rejected", "Whether the provider rejected the key", health.key_rejected.into()),
        ("second_opinions_left", "Of the budget for 24 hours", opinions_left.into()),
    ] {
        all.register(name, help, gauges([(Labels::new(), value)]));
    }

    let days = health.usage.iter().flat_map(|usage| {
        usage.purposes.iter().map(|(purpose, spent)| {
            (vec![("day", usage.day.to_string()), ("purpose", purpose.to_string())], spent)
        })
    });
    let calls = days.clone().map(|(labels, spent)| (labels, spent.calls));
    all.register("model_calls", "Model calls in the persona's day", gauges(calls));
    let tokens = days.map(|(labels, spent)| (labels, spent.tokens));
    all.register("model_tokens", "Estimated tokens in the persona's day", gauges(tokens));

    let extraction = counters(by("count", health.extraction.counts()));
    all.register("extraction", "Extraction's answers, items and failed calls", extraction);
    let styles = |count: fn(&health::StyleTally) -> u64| {
        counters(by("style", health.styles.iter().map(|it| (it.name(), count(it)))))
    };
    all.register("brief_replies", "Replies in each style of brief", styles(|it| it.replies));
    all.register("brief_answered", "Those answered within an hour", styles(|it| it.answered));
    all.register("brief_corrected", "Those that were corrected", styles(|it| it.corrected));
    all.register("brief_tokens", "Their estimated tokens", styles(|it| it.tokens));

    let mut text = String::new();
    encode(&mut text, &all).expect("a string takes any text");
    let is_asked = header_text(&headers, "accept").is_some_and(|it| it.contains("openmetrics"));
    Ok(([(header::CONTENT_TYPE, if is_asked { OPEN_METRICS } else { PLAIN })], text))
}

fn by(
    label: &'static str,
    samples: impl IntoIterator<Item = (&'static str, u64)>,
) -> Vec<(Labels, u64)> {
    samples.into_iter().map(|(it, value)| (vec![(label, it.to_owned())], value)).collect()
}

fn gauges(
    samples: impl IntoIterator<Item = (Labels, u64)>,
) -> Family<Labels, Gauge<u64, AtomicU64>> {
    let family = Family::<_, Gauge<_, _>>::default();
    for (labels, value) in samples {
        family.get_or_create(&labels).set(value);
    }
    family
}

/// The encoder adds `_total` to their names.
fn counters(samples: Vec<(Labels, u64)>) -> Family<Labels, Counter> {
    let family = Family::<_, Counter>::default();
    for (labels, value) in samples {
        family.get_or_create(&labels).inc_by(value);
    }
    family
}
