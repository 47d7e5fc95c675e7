//! For `betimes check`: the helper's own server and each fallback, which would otherwise show a
//! fault only on the day when they are needed.

use std::time::Instant;

use anyhow::Result;

use crate::{
    chat::{Duty, Prompt, Task},
    config::{ModelSettings, ServerOrigin},
    model::Models,
    platform::Finding,
};

pub async fn ask_each(settings: &ModelSettings, hello: &Prompt) -> Result<Vec<Finding>> {
    let (mut findings, mut asked) = (Vec::new(), Vec::new());
    for (duty, task) in [(Duty::Writing, Task::Message), (Duty::Helping, Task::Helper)] {
        let prompt = Prompt { task, ..hello.clone() };
        for server in settings.servers(duty) {
            let (origin, label) = (server.origin, server.label(server.model_for(duty)));
            let what = match origin {
                ServerOrigin::Main => continue,
                ServerOrigin::Helper => "Helper",
                ServerOrigin::Fallback(_) => "Fallback",
            };
            if asked.contains(&(origin, label.clone())) {
                continue;
            }
            let (client, began) = (Models::client_of(&server)?, Instant::now());
            findings.push(match client.ask(&prompt, Vec::new(), &|_| ()).await {
                Ok(_) => {
                    Finding::Fine(format!("{what}: {label} answered in {:.1?}", began.elapsed()))
                }
                Err(failure) => {
                    let advice = origin.with_own_keys(&failure.to_string());
                    Finding::Problem(format!("{what}: {label}: {advice}"))
                }
            });
            asked.push((origin, label));
        }
    }
    Ok(findings)
}
