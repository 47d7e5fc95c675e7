//! Asking for each platform's token, and trying it.

use std::io::{self, Write};

use anyhow::Result;

use super::files::Files;
use crate::{
    chat::Platform,
    cli::{
        findings::report,
        interview::{Draft, Interview},
    },
    platform::{self, Fatal, Finding},
};

/// Returns the lines that say how to reach the bot.
pub fn ask(interview: &mut Interview, draft: &mut Draft, files: &Files) -> Result<Vec<String>> {
    let platforms: &[Platform] =
        match interview.choose("Platform", ["discord", "telegram", "both"])? {
            "discord" => &[Platform::Discord],
            "telegram" => &[Platform::Telegram],
            _ => &[Platform::Discord, Platform::Telegram],
        };
    let mut links = Vec::new();
    for &platform in platforms {
        links.extend(ask_for_token(interview, draft, files, platform)?);
    }
    Ok(links)
}

fn ask_for_token(
    interview: &mut Interview,
    draft: &mut Draft,
    files: &Files,
    platform: Platform,
) -> Result<Option<String>> {
    let (title, where_from) = match platform {
        Platform::Discord => (
            "Discord",
            "Make an application at https://discord.com/developers/applications, and choose Reset Token on its Bot page.",
        ),
        _ => ("Telegram", "Send /newbot to https://t.me/BotFather, and it gives you a token."),
    };
    let (name, saved) = (platform.name(), files.secret(platform.name()));
    writeln!(io::stdout(), "\n{where_from}")?;
    if saved.is_some() {
        writeln!(io::stdout(), "Enter keeps the one in secrets/{name}.")?;
    }
    loop {
        let Some(token) = interview.ask_secret(&format!("{title} token"))?.or(saved.clone()) else {
            continue;
        };
        draft.set_secret(name, "token", name, token);
        let findings = try_out(interview, draft, platform)?;
        if report(&findings)? == 0 || interview.keeps_it()? {
            return Ok(findings.into_iter().find_map(|it| match it {
                Finding::Fine(text) if text.contains("https://") => {
                    Some(format!("On {title}, {text}"))
                }
                _ => None,
            }));
        }
    }
}

fn try_out(interview: &Interview, draft: &Draft, platform: Platform) -> Result<Vec<Finding>> {
    let mut settings = draft.settings()?;
    match platform {
        Platform::Discord => settings.telegram.token = None,
        _ => settings.discord.token = None,
    }
    Ok(match platform::configured(&settings).next() {
        Some(Ok((_, adapter))) => interview.threads.block_on(adapter.check(&settings.groups)),
        Some(Err(Fatal(problem))) => vec![Finding::Problem(problem)],
        None => Vec::new(),
    })
}
