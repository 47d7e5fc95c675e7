//! The lines of `betimes check` about MCP servers.

use futures::future::join_all;

use crate::{
    chat::{Effect, Tool},
    config::Settings,
    platform::Finding,
    tools::{self, Listing},
};

pub async fn findings(settings: &Settings) -> Vec<Finding> {
    let each = settings.tools.mcp.iter().map(async |(name, server)| {
        let table = format!("tools.mcp.{name}");
        match tools::survey(name, server).await {
            Ok(listing) => of_listing(&table, &listing),
            Err(why) => vec![Finding::Problem(format!("{table}: {why}"))],
        }
    });
    let is_unused = !settings.tools.mcp.is_empty() && !settings.model.is_configured();
    let unused =
        is_unused.then(|| Finding::Warning("only a model under [model] calls tools".to_owned()));
    join_all(each).await.into_iter().flatten().chain(unused).collect()
}

fn of_listing(table: &str, Listing { offered, withheld, missing }: &Listing) -> Vec<Finding> {
    let mut findings = vec![match offered.is_empty() {
        true => Finding::Warning(format!(
            "{table} offers nothing; name its tools in read_only or allow"
        )),
        false => Finding::Fine(format!("{table} offers {}", names(offered))),
    }];
    if !withheld.is_empty() {
        findings.push(Finding::Fine(format!(
            "{table} also has, if you allow them: {}",
            names(withheld)
        )));
    }
    if !missing.is_empty() {
        findings
            .push(Finding::Problem(format!("{table} has no tool called {}", missing.join(", "))));
    }
    findings
}

fn names(tools: &[Tool]) -> String {
    let name = |tool: &Tool| match tool.effect {
        Effect::Reads => tool.id.name.escape_debug().to_string(),
        Effect::Changes => format!("{} (asks first)", tool.id.name.escape_debug()),
    };
    Vec::from_iter(tools.iter().map(name)).join(", ")
}
