//! `betimes run`.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use super::{
    folders::{self, Whose},
    keepers::Keepers,
};
use crate::{
    chat::PersonaId,
    config::{Config, ConfigError, Snapshot, Source},
    mind,
    runtime::{self, control},
    store::{Folder, OpenError, Store},
    web::{self, Server},
};

pub const NO_TOKEN: &str = "no platform has a token; set discord.token or telegram.token, or DISCORD_TOKEN or TELEGRAM_TOKEN";
pub const NOBODY_ADMITTED: &str = "[access] admits nobody yet; set access.owner_code and DM that to the bot, \
    or DM it first, and it answers with the id to add to access.people";
const NO_OWNER_YET: &str =
    "it has no owner yet; DM it the owner code, which `betimes check` prints";

/// With no bot running, `betimes mcp` holds a store for the length of a call.
const WAIT_FOR_STORE: Duration = Duration::from_secs(15);

pub fn run(source: Source) -> Result<()> {
    let files = Snapshot::take(&source, None);
    let configs = source.load_all()?;
    let settings = &configs[0].settings;
    if !has_a_token(&configs) {
        if settings.web.listen.is_none() {
            return Err(ConfigError::new(&source, NO_TOKEN).into());
        }
        warn!("serving HTTP only, because {NO_TOKEN}");
    }
    let folder = Whose::Bot.folder(settings);
    let stores = configs.iter().map(|it| open_when_free(&folder, &it.cast.me));
    let stores = stores.collect::<Result<Vec<_>>>()?;
    if has_a_token(&configs) && mind::access(&stores[0], &settings.access)?.admits_nobody() {
        warn!(
            "{}",
            if settings.access.owner_code.is_some() { NO_OWNER_YET } else { NOBODY_ADMITTED }
        );
    }
    unreached(&configs)
        .chain(folders::left_behind(&folder, &configs[0]))
        .for_each(|note| warn!("{note}"));
    let token = web::token(&settings.web, &folder)?;
    web::check_tokens(&settings.web, &token)?;
    let server = settings.web.listen.map(|address| Server::bind(address, token)).transpose()?;
    let when_up = |bot| {
        let Some(server) = server else { return Ok(()) };
        info!("listening on http://{}", server.address());
        server.spawn(bot)
    };
    let threads = crate::cli::threads::start()?;
    let damaged = CancellationToken::new();
    let (on_damage, ids) = (damaged.clone(), configs.iter().map(|it| &it.cast.me));
    let mut keepers = Keepers::start(ids.zip(&stores), move || on_damage.cancel())?;
    let cast = configs.into_iter().map(Arc::new).zip(stores).collect();
    let serve = runtime::serve((source, files), cast, &folder, web::answer_mcp, when_up);
    let served = threads.block_on(damaged.run_until_cancelled(serve));
    threads.shutdown_timeout(Duration::from_millis(500));
    keepers.stop()?;
    served.transpose()?;
    keepers.back_up_if_quick()
}

/// Another bot is not waited for.
fn open_when_free(main: &Folder, who: &PersonaId) -> Result<Store> {
    let (folder, began) = (main.of_persona(who), Instant::now());
    loop {
        // Each try waits a while for the lock.
        match folder.open_or_create() {
            Err(OpenError::InUse(_))
                if began.elapsed() < WAIT_FOR_STORE && !control::has_a_bot(&folder) => {}
            opened => return opened.map_err(|fault| runtime::blame(who, fault)),
        }
    }
}

pub fn has_a_token(configs: &[Config]) -> bool {
    configs
        .iter()
        .any(|it| it.settings.discord.token.is_some() || it.settings.telegram.token.is_some())
}

/// A line on each character that has no platform although others have.
pub fn unreached(configs: &[Config]) -> impl Iterator<Item = String> {
    let others = configs.iter().skip(1).filter(|_| has_a_token(configs));
    others.filter(|it| !has_a_token(std::slice::from_ref(it))).map(|it| {
        let (name, id) = (&it.settings.persona.name, &it.cast.me);
        format!(
            "nobody can reach {name}: neither [personas.{id}] nor the default persona has a token"
        )
    })
}
