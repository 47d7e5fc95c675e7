//! One pass of the monitors over one scope. It only reads, and so can run beside the mind.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{
    roster::{self, Post},
    scene::{Cache, Scene},
};
use crate::mind::shared::prelude::*;

/// Of one monitor, the strongest.
const MOST_FINDINGS: usize = 10;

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

impl Survey {
    /// By every monitor that is not off, whatever its period.
    pub fn whole(config: &Config, scope: Scope, now: Time) -> Self {
        let monitors =
            roster::posts(config, scope).iter().map(|post| post.name.to_owned()).collect();
        Self { scope, now, monitors }
    }

    pub fn run(&self, store: &Store, config: &Config) -> Report {
        let mut posts = roster::posts(config, self.scope);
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
    use super::*;
    use crate::{
        config::{Pattern, Settings},
        memory::{Episode, EpisodeId, Speaker},
        mind::{features::awareness::monitor::Monitor, shared::insights::Charter},
        store::{self, StoreError},
    };

    const SCOPE: Scope = Scope::Named(1);

    struct Failing;

    impl Monitor for Failing {
        fn charter(&self) -> Charter {
            Charter::HOURLY
        }

        fn look(&self, _: &Scene) -> store::Result<Vec<Finding>> {
            Err(StoreError::Unreadable("signal/".to_owned()))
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
            origin: None,
            person: None,
            speaker: Speaker::Person(String::new()),
            at: now,
            text: "I'm exhausted".to_owned(),
            place: None,
            overheard: false,
            weight: None,
            has_attachment: false,
            enclosures: Vec::new(),
            withheld: false,
            settled: false,
            heavy: false,
            brought: None,
        };
        store.put(&episode).unwrap();
        let mut posts = roster::posts(&config, SCOPE);
        for (name, monitor) in
            [("buggy", Box::new(Buggy) as Box<dyn Monitor>), ("failing", Box::new(Failing))]
        {
            posts.insert(0, Post { name, charter: monitor.charter(), ignore: &[], monitor });
        }

        let report = Survey::whole(&config, SCOPE, now).run_by(&posts, &store, &config);
        let failed: Vec<_> = report.failures().map(|(monitor, _)| monitor).collect();
        assert!(failed.contains(&"buggy") && failed.contains(&"failing"), "{failed:?}");
        let found = report.looks.into_iter().flat_map(|look| look.findings).flatten();
        assert_eq!(Vec::from_iter(found.map(|it| it.pattern)), [Pattern::Exhaustion]);
    }
}
