//! The adapters that the settings ask for.

use std::sync::Arc;

use super::{Adapter, Fatal, discord::Discord, telegram::Telegram};
use crate::{chat::Platform, config::Settings};

/// One for each platform that has a token.
pub fn configured(
    Settings { discord, telegram, .. }: &Settings,
) -> impl Iterator<Item = Result<(Platform, Arc<dyn Adapter>), Fatal>> {
    let on_discord = move |_| Ok((Platform::Discord, Arc::new(Discord::new(discord)?) as _));
    let on_telegram = move |_| Ok((Platform::Telegram, Arc::new(Telegram::new(telegram)?) as _));
    discord.token.iter().map(on_discord).chain(telegram.token.iter().map(on_telegram))
}
