//! What `betimes check` finds out about the Discord bot.

use serenity::{
    all::{ApplicationId, Permissions},
    http::Route,
};

use super::{
    failure::{Failure, NO_CONTENT_INTENT, TOKEN_REJECTED},
    rest::Rest,
    socket::{Ended, Socket},
    wire::User,
};
use crate::{config::Groups, platform::Finding};

const PERMISSIONS: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::SEND_MESSAGES_IN_THREADS)
    .union(Permissions::READ_MESSAGE_HISTORY)
    .union(Permissions::ADD_REACTIONS)
    .union(Permissions::ATTACH_FILES)
    .union(Permissions::SEND_VOICE_MESSAGES);

const ENDPOINT_SET: &str = "slash commands and buttons go to another server; clear Interactions \
    Endpoint URL on the application's General Information page in the Developer Portal";

pub async fn findings(rest: &Rest, groups: &Groups) -> Vec<Finding> {
    look(rest, groups).await.unwrap_or_else(|failure| vec![problem(&failure)])
}

async fn look(rest: &Rest, groups: &Groups) -> Result<Vec<Finding>, Failure> {
    let me: User = rest.get(Route::UserMe).await?;
    let application = rest.application().await?;
    let mut findings = vec![
        Finding::Fine(format!("signed in as {}", me.name())),
        Finding::Fine(format!("invite it with {}", invite_link(application.id))),
        gateway(rest).await?,
    ];
    if groups.overhears() && !application.may_read_all_messages() {
        findings.push(Finding::Problem(NO_CONTENT_INTENT.to_owned()));
    }
    if application.interactions_endpoint_url.is_some_and(|url| !url.is_empty()) {
        findings.push(Finding::Problem(ENDPOINT_SET.to_owned()));
    }
    Ok(findings)
}

/// It does not sign in there, which would use up one of the day's sessions.
async fn gateway(rest: &Rest) -> Result<Finding, Failure> {
    let cause = match Socket::open(&rest.client, &rest.gateway_url().await?).await {
        Ok(_) => return Ok(Finding::Fine("Discord's gateway answers".to_owned())),
        Err(Ended::Fatal(fatal)) => return Ok(Finding::Problem(fatal.0)),
        Err(ended) => ended.to_string(),
    };
    Ok(Finding::Problem(format!(
        "Discord's gateway is unavailable, so no message would arrive: {cause}; check that the \
         network and discord.proxy let WebSockets through"
    )))
}

fn invite_link(application: ApplicationId) -> String {
    let asked = format!("scope=bot+applications.commands&permissions={}", PERMISSIONS.bits());
    format!("https://discord.com/oauth2/authorize?client_id={application}&{asked}")
}

fn problem(failure: &Failure) -> Finding {
    if failure.is_unauthorized {
        return Finding::Problem(TOKEN_REJECTED.to_owned());
    }
    let cause = failure.error.cause();
    Finding::Problem(format!(
        "Discord is unavailable: {cause}; check the network, discord.proxy and discord.api_url"
    ))
}
