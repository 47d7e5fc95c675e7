//! The monitors that are on, as the operator has tuned them.

use strum::VariantArray;

use super::{monitor::Monitor, monitors};
use crate::{
    config::{AwarenessSettings, MonitorName},
    mind::shared::{
        insights::{Charter, Charters},
        prelude::*,
    },
};

/// A monitor that is not off, as the operator has tuned it.
pub struct Post<'a> {
    pub name: &'a str,
    pub charter: Charter,
    pub ignore: &'a [String],
    pub monitor: Box<dyn Monitor + 'a>,
}

fn roster(settings: &AwarenessSettings) -> Vec<Post<'_>> {
    let built_in = MonitorName::VARIANTS.iter().map(|name| {
        let (monitor, tuning) = (monitors::named(*name), settings.monitors.get(name));
        let mut charter = monitor.charter();
        if let Some(tuning) = tuning {
            charter.mode = tuning.mode.unwrap_or(charter.mode);
            charter.period = tuning.period.unwrap_or(charter.period);
            charter.threshold = tuning.threshold.unwrap_or(charter.threshold);
        }
        let ignore = tuning.map_or(&[][..], |tuning| &tuning.ignore);
        Post { name: name.into(), charter, ignore, monitor }
    });
    let own = settings.rules.iter().enumerate().map(|(place, (name, rule))| {
        let monitor = Box::new(monitors::OwnRule { place, rule });
        Post { name, charter: monitor.charter(), ignore: &rule.ignore, monitor }
    });
    let is_on = |post: &Post| settings.enabled && post.charter.mode != MonitorMode::Off;
    built_in.chain(own).filter(is_on).collect()
}

/// Nothing personal is noticed in a group.
pub fn posts(config: &Config, scope: Scope) -> Vec<Post<'_>> {
    let mut posts = roster(&config.settings.awareness);
    posts.retain(|post| !scope.is_group() || post.name == <&str>::from(MonitorName::Drift));
    posts
}

pub fn charters(config: &Config) -> Charters {
    let posts = roster(&config.settings.awareness).into_iter();
    Charters(posts.map(|post| (post.name.to_owned(), post.charter)).collect())
}
