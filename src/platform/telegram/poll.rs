//! The long poll: fetch, store, and only then confirm.
//!
//! teloxide's dispatcher confirms an update before it is handled, so a crash would lose it.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use chrono::{TimeDelta, Utc};
use futures::future::join_all;
use serde::de::IgnoredAny;
use teloxide::{
    payloads::{AnswerCallbackQuery, GetMe, GetUpdates, SetMyCommands},
    types::{AllowedUpdate, BotCommand, CallbackQueryId},
};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tracing::{info, warn};

use super::{
    Telegram,
    api::{Api, CANNOT_OVERHEAR, Failure, TOKEN_REJECTED, WEBHOOK_SET},
    incoming::Reader,
    wire,
};
use crate::{
    chat::{Language, MenuItem, Platform, Time},
    platform::{Closed, Fatal, Inbox, Opening, SendError, backoff::Backoff, text::shortened},
};

const POLL_SECONDS: u32 = 25;
/// Keeps a server that does not hold the poll open from being asked in a tight loop.
const BETWEEN_EMPTY_POLLS: Duration = Duration::from_millis(250);
/// After a week of silence the ids restart at random, and an old offset would discard new updates.
const OFFSET_TRUSTED_FOR: TimeDelta = TimeDelta::days(1);
const STOP_SPINNERS_WITHIN: Duration = Duration::from_secs(2);
const LONGEST_DESCRIPTION: usize = 256;

pub async fn listen(
    telegram: &Telegram,
    inbox: impl Inbox,
    opening: &Opening,
) -> Result<(), Fatal> {
    let api = &telegram.api;
    let me: wire::Me = persist_and_tell(&inbox, |_| api.call(GetMe::new())).await?;
    info!("connected to Telegram as @{}", me.username);
    // Not fatal: where it is an admin, it hears everything all the same.
    if opening.overhear && !me.can_read_all_group_messages {
        warn!("{CANNOT_OVERHEAR}");
    }
    let reader = Reader { me: &me, authors: &telegram.authors, wordings: &telegram.wordings };
    tokio::select! {
        ended = poll(api, &reader, &inbox) => ended,
        Err(fatal) = publish_menu(api, &opening.menu) => Err(fatal),
    }
}

async fn poll(api: &Api, reader: &Reader<'_>, inbox: &impl Inbox) -> Result<(), Fatal> {
    let mut stored: Option<(i32, Time)> = None;
    loop {
        let asked_at = Instant::now();
        let updates: Vec<wire::Update> =
            persist_and_tell(inbox, |is_down| api.call(updates_after(stored, is_down))).await?;
        let Some(last) = updates.last().map(|update| update.update_id) else {
            sleep_until(asked_at + BETWEEN_EMPTY_POLLS).await;
            continue;
        };
        if take_in(api, reader, inbox, updates).await.is_err() {
            return Ok(());
        }
        stored = Some((last, Utc::now()));
    }
}

/// After a failure it does not wait for updates, so that the recovery is known at once.
fn updates_after(stored: Option<(i32, Time)>, is_down: bool) -> GetUpdates {
    use AllowedUpdate::{CallbackQuery, EditedMessage, Message, MessageReaction, MyChatMember};
    let trusted = stored.filter(|(_, at)| Utc::now() - *at < OFFSET_TRUSTED_FOR);
    GetUpdates {
        offset: trusted.map(|(id, _)| id.saturating_add(1)),
        limit: None,
        timeout: Some(if is_down { 0 } else { POLL_SECONDS }),
        allowed_updates: Some(vec![
            Message,
            EditedMessage,
            CallbackQuery,
            MessageReaction,
            MyChatMember,
        ]),
    }
}

async fn take_in(
    api: &Api,
    reader: &Reader<'_>,
    inbox: &impl Inbox,
    updates: Vec<wire::Update>,
) -> Result<(), Closed> {
    let (mut presses, mut arrived) = (Vec::new(), Vec::new());
    for update in updates {
        let Some(content) = update.content else {
            warn!("skipped Telegram's update {}, which has an unknown form", update.update_id);
            continue;
        };
        presses.extend(content.callback_query.as_ref().map(|press| press.id.clone()));
        arrived.extend(reader.read(content, Utc::now()));
    }
    // In one go, so that they share a commit.
    for incoming in arrived {
        inbox.put(incoming).await?;
    }
    inbox.stored().await?;

    // Answering only stops a button's spinner, so it may fail, but may not hold up the poll.
    let answer = |id| api.call::<IgnoredAny, _>(AnswerCallbackQuery::new(CallbackQueryId(id)));
    let _ = timeout(STOP_SPINNERS_WITHIN, join_all(presses.into_iter().map(answer))).await;
    Ok(())
}

async fn publish_menu(api: &Api, menu: &[MenuItem]) -> Result<(), Fatal> {
    for language in [None].into_iter().chain(Language::ALL.map(Some)) {
        let publish = || async move {
            match api.call::<IgnoredAny, _>(commands(menu, language)).await {
                Err(Failure::Other(SendError::Refused(cause))) => {
                    warn!("Telegram refused the command menu: {cause}");
                    Ok(IgnoredAny)
                }
                outcome => outcome,
            }
        };
        persist(publish).await?;
    }
    Ok(())
}

/// Without a language, the menu for everyone else: the persona's.
fn commands(menu: &[MenuItem], language: Option<Language>) -> SetMyCommands {
    let command = |item: &MenuItem| {
        let is_wanted = |written_in| language.is_none_or(|language| language == written_in);
        let (_, description) = item.descriptions.iter().find(|(l, _)| is_wanted(*l))?;
        Some(BotCommand::new(item.name.as_str(), shortened(description, LONGEST_DESCRIPTION)))
    };
    SetMyCommands {
        language_code: language.map(|language| language.code().to_owned()),
        ..SetMyCommands::new(menu.iter().filter_map(command))
    }
}

/// As [`persist`], and Telegram counts as down from a failure until the call succeeds.
async fn persist_and_tell<T, F>(inbox: &impl Inbox, call: impl Fn(bool) -> F) -> Result<T, Fatal>
where
    F: Future<Output = Result<T, Failure>>,
{
    let is_down = AtomicBool::new(false);
    persist(|| async {
        let result = call(is_down.swap(true, Ordering::Relaxed)).await;
        let cause = result.is_err().then(|| "its calls fail; the log says why".to_owned());
        inbox.set_outage(Platform::Telegram, cause);
        result
    })
    .await
}

/// Repeats a call, ever more slowly, until it succeeds or only the operator can help.
async fn persist<T, F>(call: impl Fn() -> F) -> Result<T, Fatal>
where
    F: Future<Output = Result<T, Failure>>,
{
    let mut backoff = Backoff::default();
    loop {
        let error = match call().await {
            Ok(result) => return Ok(result),
            Err(Failure::TokenRejected) => return Err(Fatal(TOKEN_REJECTED.to_owned())),
            Err(Failure::WebhookSet) => return Err(Fatal(WEBHOOK_SET.to_owned())),
            Err(passing) => SendError::from(passing),
        };
        let mut pause = backoff.next_pause();
        if let SendError::NotSent { retry_after: Some(asked), .. } = error {
            pause = pause.max(asked);
        }
        warn!("Telegram is unavailable: {}; trying again in {pause:.1?}", error.cause());
        sleep(pause).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_offset_is_not_sent() {
        let offset = |age| updates_after(Some((41, Utc::now() - age)), false).offset;
        assert_eq!((offset(TimeDelta::hours(1)), offset(TimeDelta::days(6))), (Some(42), None));
    }
}
