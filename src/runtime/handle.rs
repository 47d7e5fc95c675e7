//! The running bot as the web side sees it.

use std::{sync::Arc, time::Duration};

use tokio::{sync::watch, time::timeout};

use super::{Outage, Sandbox, clock, search_service::SearchService, stream::Stream};
use crate::{
    chat::{Bill, ChatId, Platform, Time},
    config::{Config, Settings},
    memory::search::{Found, Query},
    mind::{Recall, Survey, admin, admin::AdminRequest, awareness::Report},
    model::Models,
    store::{self, Store, StoreError},
};

const ACTOR_ANSWERS_WITHIN: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Handle {
    pub sandbox: Sandbox,
    pub(super) stream: Stream,
    pub(super) search: watch::Receiver<Arc<SearchService>>,
    /// `None` for a bot that runs on the real clock and platforms.
    pub(super) simulated_time: Option<watch::Receiver<Time>>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unavailable {
    #[error("the bot is stopping")]
    Stopping,
    #[error("that could not be done; the bot's log says why")]
    Failed,
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Handle {
    pub fn config(&self) -> Arc<Config> {
        self.search_service().config.clone()
    }

    pub fn now(&self) -> Time {
        self.simulated_time.as_ref().map_or_else(clock::now, |time| *time.borrow())
    }

    /// The platforms in use, each with its outage if it is down.
    pub fn connections(&self) -> Vec<(Platform, Option<Outage>)> {
        let (config, mut outages) = (self.config(), self.stream.outages.connections());
        let Settings { discord, telegram, .. } = &config.settings;
        let tokens = [(Platform::Discord, &discord.token), (Platform::Telegram, &telegram.token)];
        let in_use =
            tokens.into_iter().filter(|it| it.1.is_some() && self.simulated_time.is_none());
        in_use.map(|(platform, _)| (platform, outages.remove(&platform))).collect()
    }

    pub fn failing_sends(&self) -> Vec<(ChatId, Outage)> {
        self.stream.outages.sends()
    }

    pub(super) fn models(&self) -> Models {
        self.search_service().models.clone()
    }

    /// How many events wait for the actor.
    pub fn backlog(&self) -> usize {
        self.stream.backlog()
    }

    /// Answers once the request's changes are on disk and can be found.
    pub async fn request<T: Send + 'static>(
        &self,
        request: impl AdminRequest<T>,
    ) -> Result<T, Unavailable> {
        self.stream
            .request(request)
            .await
            .map_err(|_| Unavailable::Stopping)?
            .ok_or(Unavailable::Failed)
    }

    /// For a removal, which may take many steps.
    pub async fn request_and_finish<T: Send + 'static>(
        &self,
        request: impl AdminRequest<T>,
    ) -> Result<T, Unavailable> {
        let answer = self.request(request).await?;
        while self.request(admin::go_on_erasing).await? {}
        Ok(answer)
    }

    /// Reads what is committed, without holding up the actor.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> store::Result<T> + Send + 'static,
    ) -> Result<T, Unavailable> {
        Ok(self.search_service().read(work).await?)
    }

    pub async fn search(&self, query: Query) -> Result<Found, Unavailable> {
        let recall = match self.config().settings.embedder_name() {
            Some(_) => self.request(move |cx| admin::prepare_search(cx, query)).await?,
            None => Recall { query, embed: None },
        };
        let found = self.search_service().search(recall).await?;
        if let bill @ Bill { tokens: 1.., .. } = found.bill {
            self.request(move |cx| admin::book_search(cx, bill)).await?;
        }
        Ok(found)
    }

    pub async fn survey(&self, survey: Survey) -> Result<Report, Unavailable> {
        Ok(self.search_service().survey(survey).await?)
    }

    /// Why it is not healthy, if it is not.
    pub async fn trouble(&self) -> Option<String> {
        match timeout(ACTOR_ANSWERS_WITHIN, self.request(|_| Ok(()))).await {
            Ok(Ok(())) => {
                let down = self.stream.outages.connections().into_iter();
                down.map(|(platform, it)| format!("{} is down: {}", platform.name(), it.cause))
                    .next()
            }
            Ok(Err(stopping)) => Some(stopping.to_string()),
            Err(_) => Some("the actor does not answer".to_owned()),
        }
    }

    fn search_service(&self) -> Arc<SearchService> {
        self.search.borrow().clone()
    }
}
