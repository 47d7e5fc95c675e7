//! What `betimes check` finds out about the Telegram bot.

use teloxide::payloads::{GetMe, GetWebhookInfo};

use super::{
    api::Api,
    failure::{CANNOT_OVERHEAR, Failure, WEBHOOK_SET},
    wire,
};
use crate::{
    config::Groups,
    platform::{Finding, SendError},
};

const PRIVACY_MODE: &str = "privacy mode is on, so in groups it gets commands and replies but not \
    mentions; send /setprivacy to @BotFather, choose Disable, and add it to its groups again";
const NO_GROUPS: &str =
    "it cannot be added to groups; send /setjoingroups to @BotFather and choose Enable";

pub async fn findings(api: &Api, groups: &Groups) -> Vec<Finding> {
    let me: wire::Me = match api.call(GetMe::new()).await {
        Ok(me) => me,
        Err(failure) => return vec![problem(failure)],
    };
    let mut findings = vec![
        Finding::Fine(format!("signed in as {} (@{})", me.first_name, me.username)),
        Finding::Fine(format!("talk to it at https://t.me/{}", me.username)),
    ];
    match api.call::<wire::Webhook, _>(GetWebhookInfo::new()).await {
        Ok(webhook) if webhook.url.is_empty() => {}
        Ok(_) => findings.push(Finding::Problem(WEBHOOK_SET.to_owned())),
        Err(failure) => findings.push(problem(failure)),
    }
    if !me.can_join_groups {
        findings.push(Finding::Warning(NO_GROUPS.to_owned()));
    } else if !me.can_read_all_group_messages && groups.overhears() {
        findings.push(Finding::Problem(CANNOT_OVERHEAR.to_owned()));
    } else if !me.can_read_all_group_messages {
        findings.push(Finding::Warning(PRIVACY_MODE.to_owned()));
    }
    findings
}

fn problem(failure: Failure) -> Finding {
    Finding::Problem(match failure {
        Failure::Fatal(cure) => cure.to_owned(),
        passing => format!(
            "Telegram is unavailable: {}; check the network, telegram.proxy and telegram.api_url",
            SendError::from(passing).cause()
        ),
    })
}
