//! An adapter without its types, so that one actor can hold those of several platforms.

use std::{collections::HashMap, convert::Infallible, sync::Arc};

use async_trait::async_trait;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::{delivery::Sending, stream::Stream};
use crate::{
    chat::{Delivery, Media, Place, Platform},
    platform::{Adapter, Fatal, Opening, Unfetched},
};

pub type Connections = HashMap<Platform, Arc<dyn Connection>>;

#[async_trait]
pub trait Connection: Send + Sync {
    async fn listen(&self, to: Stream, with: Opening, stop: CancellationToken)
    -> Result<(), Fatal>;
    /// `None` if it has given way.
    async fn deliver(&self, sending: &mut Sending) -> Option<Delivery>;
    async fn wait_for_overall_turn(&self);
    async fn fetch(&self, media: &Media) -> Result<Vec<u8>, Unfetched>;
    async fn typing(&self, place: Place);
    async fn keep_typing(&self, place: Place) -> Infallible;
    fn show_status(&self, text: &str);
}

#[async_trait]
impl<A: Adapter> Connection for A {
    async fn listen(
        &self,
        to: Stream,
        with: Opening,
        stop: CancellationToken,
    ) -> Result<(), Fatal> {
        Adapter::listen(self, to, with, stop).await
    }

    async fn deliver(&self, sending: &mut Sending) -> Option<Delivery> {
        sending.all_parts(self).await
    }

    async fn wait_for_overall_turn(&self) {
        Adapter::wait_for_overall_turn(self).await;
    }

    async fn fetch(&self, media: &Media) -> Result<Vec<u8>, Unfetched> {
        Adapter::fetch(self, media).await
    }

    async fn typing(&self, place: Place) {
        Adapter::typing(self, place).await;
    }

    async fn keep_typing(&self, place: Place) -> Infallible {
        loop {
            tokio::join!(Adapter::typing(self, place), sleep(A::TYPING_SHOWS.mul_f32(0.9)));
        }
    }

    fn show_status(&self, text: &str) {
        Adapter::show_status(self, text);
    }
}
