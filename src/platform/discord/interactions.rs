//! Slash commands and buttons: publishing them, and catching each use within Discord's 3 s.

use std::sync::Arc;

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
    chat::{ChatId, Command, Language, MenuItem, Sender, Time},
    platform::{backoff::Backoff, text::shortened},
};

const LONGEST_DESCRIPTION: usize = 100;

/// One use of a command or a button.
pub struct Invocation {
    pub id: InteractionId,
    pub token: String,
    pub from: Sender,
    pub chat: ChatId,
    pub server: Option<GuildId>,
    pub channel: ChannelId,
    pub text: String,
    pub at: Time,
}

/// Shows "thinking…" until the answer comes; outside the bot's DM, to the asker alone.
/// `None` if it cannot be answered, in which case Discord tells the person so.
pub async fn defer(rest: Arc<Rest>, interaction: Interaction) -> Option<Invocation> {
    let invocation = invocation(interaction)?;
    let thinking = CreateInteractionResponseMessage::new().ephemeral(!invocation.chat.is_dm());
    let thinking = CreateInteractionResponse::Defer(thinking);
    let route =
        Route::InteractionResponse { interaction_id: invocation.id, token: &invocation.token };
    if let Err(failure) = rest.perform(request(LightMethod::Post, route, &thinking, None)).await {
        warn!("could not acknowledge a command on Discord: {}", failure.error.cause());
        return None;
    }
    Some(invocation)
}

fn invocation(interaction: Interaction) -> Option<Invocation> {
    let at = chrono::Utc::now();
    let invocation = match interaction {
        Interaction::Command(it) => {
            let argument = it.data.options.first().and_then(|option| option.value.as_str());
            let text = format!("/{} {}", it.data.name, argument.unwrap_or_default());
            let from = sender(&it.user, it.member.as_deref(), &it.locale);
            let (server, channel, text) = (it.guild_id, it.channel_id, text.trim_end().to_owned());
            let chat = chat(&from, channel, is_own_dm(server, it.context, it.channel.as_ref()));
            Invocation { id: it.id, token: it.token, from, chat, server, channel, text, at }
        }
        Interaction::Component(it) => {
            let from = sender(&it.user, it.member.as_ref(), &it.locale);
            let (server, channel, text) = (it.guild_id, it.channel_id, it.data.custom_id);
            let chat = chat(&from, channel, is_own_dm(server, it.context, it.channel.as_ref()));
            Invocation { id: it.id, token: it.token, from, chat, server, channel, text, at }
        }
        _ => return None,
    };
    Command::parse(&invocation.text).is_some().then_some(invocation)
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

fn chat(from: &Sender, channel: ChannelId, is_own_dm: bool) -> ChatId {
    if is_own_dm { ChatId::Dm(from.id) } else { ChatId::Group(ids::group(channel)) }
}

fn sender(user: &User, member: Option<&Member>, locale: &str) -> Sender {
    let name = member.map_or(user.display_name(), Member::display_name).to_owned();
    Sender { id: ids::person(user.id), name, language: Language::from_tag(locale) }
}

/// Replaces the bot's slash commands, trying until Discord has them or refuses them.
pub async fn publish_menu(rest: &Rest, menu: &[MenuItem]) {
    let commands: Vec<CreateCommand> = menu.iter().filter_map(command).collect();
    let mut backoff = Backoff::default();
    while let Err(failure) = put_commands(rest, &commands).await {
        if !failure.is_passing() {
            return warn!("Discord refused the slash commands: {}", failure.error.cause());
        }
        tokio::time::sleep(backoff.next_pause().max(failure.retry_after().unwrap_or_default()))
            .await;
    }
}

async fn put_commands(rest: &Rest, commands: &[CreateCommand]) -> Result<(), Failure> {
    let route = Route::Commands { application_id: rest.application_id().await? };
    rest.perform(request(LightMethod::Put, route, &commands, None)).await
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
