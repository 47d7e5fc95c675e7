//! Slash commands and buttons: publishing them, and catching each use within Discord's 3 s.

use std::sync::Arc;

use backon::Retryable;
use serenity::{
    all::{
        ChannelId, ChannelType, CommandOptionType, CreateCommand, CreateCommandOption,
        CreateInteractionResponse, CreateInteractionResponseMessage, GuildId, Interaction,
        InteractionContext, InteractionId, Member, PartialChannel, User,
    },
    http::{LightMethod, Route},
};
use tracing::warn;

use super::{
    failure::Failure,
    ids,
    rest::{Rest, request},
};
use crate::{
    chat::{self, ChatId, Command, Language, MenuItem, Message, Origin, Sender},
    platform::{backoff::BACKOFF, text::shortened},
};

const LONGEST_DESCRIPTION: usize = 100;

/// One use of a command or a button.
pub struct Invocation {
    pub id: InteractionId,
    pub server: Option<GuildId>,
    pub channel: ChannelId,
    /// Its `within` is left empty, as it takes a call to find out.
    pub message: Message,
}

/// Shows "thinking…" until the answer comes; outside the bot's DM, to the asker alone.
/// `None` if it cannot be answered, in which case Discord tells the person so.
pub async fn defer(rest: Arc<Rest>, interaction: Interaction) -> Option<Invocation> {
    let invocation = invocation(&interaction)?;
    let is_dm = invocation.message.place.chat.is_dm();
    let thinking = CreateInteractionResponseMessage::new().ephemeral(!is_dm);
    let thinking = CreateInteractionResponse::Defer(thinking);
    let route =
        Route::InteractionResponse { interaction_id: invocation.id, token: interaction.token() };
    if let Err(failure) = rest.perform(request(LightMethod::Post, route, &thinking, None)).await {
        warn!("could not acknowledge a command on Discord: {}", failure.error.cause());
        return None;
    }
    Some(invocation)
}

fn invocation(interaction: &Interaction) -> Option<Invocation> {
    let (from, server, channel, is_own_dm, text) = match interaction {
        Interaction::Command(it) => {
            let argument = it.data.options.first().and_then(|option| option.value.as_str());
            let text = format!("/{} {}", it.data.name, argument.unwrap_or_default());
            let from = sender(&it.user, it.member.as_deref(), &it.locale);
            let is_own_dm = is_own_dm(it.guild_id, it.context, it.channel.as_ref());
            (from, it.guild_id, it.channel_id, is_own_dm, text.trim_end().to_owned())
        }
        Interaction::Component(it) => {
            let from = sender(&it.user, it.member.as_ref(), &it.locale);
            let is_own_dm = is_own_dm(it.guild_id, it.context, it.channel.as_ref());
            (from, it.guild_id, it.channel_id, is_own_dm, it.data.custom_id.clone())
        }
        _ => return None,
    };
    Command::parse(&text)?;
    let chat = if is_own_dm { ChatId::Dm(from.id) } else { ChatId::Group(ids::group(channel)) };
    let origin = Origin::Interaction(chat::Interaction { token: interaction.token().to_owned() });
    let message = Message::new(from, chat.into(), origin, chrono::Utc::now(), text);
    Some(Invocation { id: interaction.id(), server, channel, message })
}

/// A group DM, or a DM between two people, has no server either.
fn is_own_dm(
    server: Option<GuildId>,
    context: Option<InteractionContext>,
    channel: Option<&PartialChannel>,
) -> bool {
    server.is_none()
        && context.is_none_or(|context| context == InteractionContext::BotDm)
        && channel.is_none_or(|channel| channel.kind == ChannelType::Private)
}

fn sender(user: &User, member: Option<&Member>, locale: &str) -> Sender {
    let name = member.map_or(user.display_name(), Member::display_name).to_owned();
    Sender { id: ids::person(user.id), name, language: Language::from_tag(locale) }
}

/// Replaces the bot's slash commands, trying until Discord has them or refuses them.
pub async fn publish_menu(rest: &Rest, menu: &[MenuItem]) {
    let commands: Vec<CreateCommand> = menu.iter().filter_map(command).collect();
    let put = || async {
        let route = Route::Commands { application_id: rest.application_id().await? };
        rest.perform(request(LightMethod::Put, route, &commands, None)).await
    };
    let tries = put.retry(BACKOFF).when(Failure::is_passing);
    if let Err(failure) = tries.adjust(|it, pause| pause.max(it.error.retry_after())).await {
        warn!("Discord refused the slash commands: {}", failure.error.cause());
    }
}

fn command(item: &MenuItem) -> Option<CreateCommand> {
    let default = shortened(&item.descriptions.first()?.1, LONGEST_DESCRIPTION);
    let mut command = CreateCommand::new(item.name.as_str())
        .description(&default)
        .contexts(vec![InteractionContext::Guild, InteractionContext::BotDm]);
    let mut option = CreateCommandOption::new(CommandOptionType::String, "text", default);
    for (language, description) in &item.descriptions {
        let description = shortened(description, LONGEST_DESCRIPTION);
        for locale in locales(*language) {
            command = command.description_localized(locale, &description);
            option = option.description_localized(locale, &description);
        }
    }
    Some(if item.name.takes_argument() { command.add_option(option) } else { command })
}

/// Those of Discord's that are in that language.
fn locales(language: Language) -> impl Iterator<Item = &'static str> {
    const ALL: &str = "ar bg cs da de el en-US en-GB es-419 es-ES fi fr he hi hr hu id it ja ko lt \
        nl no pl pt-BR ro ru sv-SE th tr uk vi zh-CN zh-TW";
    ALL.split(' ').filter(move |locale| Language::from_tag(locale) == Some(language))
}
