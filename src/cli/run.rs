//! `betimes run`.

use super::folders::Whose;
use std::time::Duration;

use anyhow::Result;
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use crate::{
    config::{ConfigError, Source},
    runtime,
    store::Keeper,
    web::{self, Server},
};

pub const NO_TOKEN: &str = "no platform has a token; set token under [discord] or [telegram], or DISCORD_TOKEN or TELEGRAM_TOKEN";
pub const NOBODY_ADMITTED: &str =
    "[access] admits nobody yet; DM the bot, and it answers with the entry to add";

pub fn run(source: Source) -> Result<()> {
    let config = source.load()?;
    let settings = &config.settings;
    if settings.discord.token.is_none() && settings.telegram.token.is_none() {
        if settings.web.listen.is_none() {
            return Err(ConfigError::new(&source, NO_TOKEN).into());
        }
        warn!("serving HTTP only, because {NO_TOKEN}");
    } else if settings.access.admits_nobody() {
        warn!("{NOBODY_ADMITTED}");
    }
    let folder = Whose::Bot.folder(settings);
    let store = folder.open_or_create()?;
    let token = web::token(&settings.web, &folder)?;
    let server = settings.web.listen.map(|address| Server::bind(address, token)).transpose()?;
    let when_up = |bot| {
        let Some(server) = server else { return Ok(()) };
        info!("listening on http://{}", server.address());
        server.spawn(bot)
    };
    let threads = crate::cli::threads::start()?;
    let (damaged, committed) = (CancellationToken::new(), store.reader());
    let on_damage = damaged.clone();
    let mut keeper = Keeper::start(&store, move || on_damage.cancel())?;
    let serve = runtime::serve(source, config, &folder, store, when_up);
    let served = threads.block_on(damaged.run_until_cancelled(serve));
    threads.shutdown_timeout(Duration::from_millis(500));
    keeper.stop()?;
    served.transpose()?;
    Ok(committed.back_up_if_quick()?)
}
