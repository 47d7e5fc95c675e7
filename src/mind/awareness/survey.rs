//! One pass of the monitors over one scope. It only reads, and so can run beside the mind.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{
    monitor::{Finding, Post, roster},
    scene::{Cache, Scene},
};
use crate::{
    chat::Time,
    config::{Config, MonitorName},
    memory::Scope,
    store::Store,
};

/// Of one monitor, the strongest.
const MOST_FINDINGS: usize = 10;

#[derive(Debug)]
pub struct Survey {
    pub scope: Scope,
    pub now: Time,
    pub(super) monitors: Vec<String>,
}

pub struct Report {
    pub scope: Scope,
    pub(super) at: Time,
    pub(super) looks: Vec<Look>,
}

pub(super) struct Look {
    pub monitor: String,
    /// Or why it failed.
    pub findings: Result<Vec<Finding>, String>,
    pub again: Option<Time>,
}

/// Nothing personal is noticed in a group.
pub(super) fn posts(config: &Config, scope: Scope) -> Vec<Post<'_>> {
    let mut posts = roster(&config.settings.awareness);
    posts.retain(|post| !scope.is_group() || post.name == <&str>::from(MonitorName::Drift));
    posts
}

impl Survey {
    /// By every monitor that is not off, whatever its period.
    pub fn whole(config: &Config, scope: Scope, now: Time) -> Self {
        let monitors = posts(config, scope).iter().map(|post| post.name.to_owned()).collect();
        Self { scope, now, monitors }
    }

    pub fn run(&self, store: &Store, config: &Config) -> Report {
        let mut posts = posts(config, self.scope);
        posts.retain(|post| self.monitors.iter().any(|name| name == post.name));
        self.run_by(&posts, store, config)
    }

    fn run_by(&self, posts: &[Post], store: &Store, config: &Config) -> Report {
        let (&Self { scope, now, .. }, cache) = (self, &Cache::default());
        let mut looks = Vec::new();
        for Post { name, charter, ignore, monitor } in posts {
            let (threshold, again) = (charter.threshold, None.into());
            let scene = Scene { store, config, scope, now, threshold, ignore, cache, again };
            let findings = match catch_unwind(AssertUnwindSafe(|| monitor.look(&scene))) {
                Ok(Ok(mut findings)) => {
                    findings.retain(|finding| !scene.ignores(&finding.subject));
                    findings.sort_by(|a, b| b.strength.total_cmp(&a.strength));
                    findings.truncate(MOST_FINDINGS);
                    Ok(findings)
                }
                Ok(Err(error)) => Err(error.to_string()),
                Err(_) => Err("it panicked".to_owned()),
            };
            looks.push(Look { monitor: (*name).to_owned(), findings, again: scene.again.get() });
        }
        Report { scope, at: now, looks }
    }
}

impl Report {
    /// Each monitor that failed, and why.
    pub fn failures(&self) -> impl Iterator<Item = (&str, &str)> {
        self.looks.iter().filter_map(|it| Some((&*it.monitor, &**it.findings.as_ref().err()?)))
    }
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::{
        chat::PersonId,
        config::{Pattern, Settings},
        memory::{Episode, EpisodeId, Signal, Speaker},
        mind::awareness::monitor::{Charter, Monitor},
        store::{self, Record},
    };

    const SCOPE: Scope = Scope::Named(1);

    #[derive(Clone, Serialize, Deserialize)]
    struct DamagedSignal;

    impl Record for DamagedSignal {
        const KIND: &'static str = Signal::KIND;
        type Key = (Scope, u64);

        fn key(&self) -> Self::Key {
            (SCOPE, 1)
        }

        fn about(&self) -> Option<PersonId> {
            None
        }
    }

    struct Buggy;

    impl Monitor for Buggy {
        fn charter(&self) -> Charter {
            Charter::HOURLY
        }

        fn look(&self, _: &Scene) -> store::Result<Vec<Finding>> {
            panic!("a bug in one monitor")
        }
    }

    #[test]
    fn a_monitor_that_fails_is_named_and_the_others_go_on() {
        let (config, mut store) = (Config::new(Settings::default()).unwrap(), Store::in_memory());
        let now = "2027-03-01T12:00:00Z".parse().unwrap();
        let episode = Episode {
            id: EpisodeId::first_at(now),
            scope: SCOPE,
            person: None,
            speaker: Speaker::Person(String::new()),
            at: now,
            text: "I'm exhausted".to_owned(),
            has_attachment: false,
            enclosures: Vec::new(),
            withheld: false,
            brought: None,
        };
        store.put(&episode).and_then(|()| store.put(&DamagedSignal)).unwrap();
        let mut posts = posts(&config, SCOPE);
        let monitor = Box::new(Buggy);
        posts.insert(0, Post { name: "buggy", charter: Buggy.charter(), ignore: &[], monitor });

        let report = Survey::whole(&config, SCOPE, now).run_by(&posts, &store, &config);
        let failed: Vec<_> = report.failures().map(|(monitor, _)| monitor).collect();
        assert!(failed.contains(&"buggy") && failed.contains(&"stress"), "{failed:?}");
        let found = report.looks.into_iter().flat_map(|look| look.findings).flatten();
        assert_eq!(Vec::from_iter(found.map(|it| it.pattern)), [Pattern::Exhaustion]);
    }
}
