//! The `/embeddings` route.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::json;

use super::{OpenAi, failure, wire};
use crate::{
    chat::{ModelFailure, ModelResult},
    memory::{Embedding, Embeddings},
    model::traits::{Embedder, TextKind},
};

/// Four times the largest in use.
const MOST_DIMENSIONS: usize = 16_384;

#[derive(Deserialize)]
struct Item {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

#[async_trait]
impl Embedder for OpenAi {
    async fn embed(&self, texts: &[String], _: TextKind) -> ModelResult<Embeddings> {
        let Self { client, settings, .. } = self;
        let request =
            json!({"model": settings.embeddings, "input": texts, "encoding_format": "float"});
        let call =
            failure::within(settings.timeout, client.embeddings().create_byot(request)).await;
        let body = self.explained(settings.embeddings.as_deref().unwrap_or_default(), call).await?;
        let mut items = Vec::<Item>::deserialize(&body["data"]).unwrap_or_default();
        items.retain(|item| (1..=MOST_DIMENSIONS).contains(&item.embedding.len()));
        if items.len() != texts.len() {
            let cause = "its answer lacks an embedding; check model.embeddings".to_owned();
            return Err(ModelFailure::Refused(cause));
        }
        items.sort_by_key(|item| item.index);
        let vectors = items.iter().map(|item| Embedding::quantise(&item.embedding)).collect();
        let Embeddings { vectors, bill } = Embeddings::uncounted(vectors, texts);
        let bill = wire::tokens(&body).unwrap_or(bill).at(settings.price_of_embeddings());
        Ok(Embeddings { vectors, bill })
    }
}
