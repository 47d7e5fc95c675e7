//! The `/embeddings` route.

use serde::Deserialize;
use serde_json::json;

use super::{Model, failure};
use crate::{
    chat::ModelFailure,
    config::{ConfigError, ModelSettings},
    memory::Embedding,
};

/// Four times the largest in use.
const MOST_DIMENSIONS: usize = 16_384;

#[derive(Clone)]
pub struct Embedder(Model);

#[derive(Deserialize)]
struct Item {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl Embedder {
    /// `None` if embeddings are off.
    pub fn new(settings: &ModelSettings) -> Result<Option<Self>, ConfigError> {
        let Some(settings) = settings.for_embeddings() else { return Ok(None) };
        Ok(Model::new(&settings)?.map(Self))
    }

    /// One for each text, in their order.
    pub async fn embed(&self, texts: &[String]) -> Result<Vec<Embedding>, ModelFailure> {
        let Model { client, settings, .. } = &self.0;
        let request =
            json!({"model": settings.embeddings, "input": texts, "encoding_format": "float"});
        let call =
            failure::within(settings.timeout, client.embeddings().create_byot(request)).await;
        let body =
            self.0.explained(settings.embeddings.as_deref().unwrap_or_default(), call).await?;
        let mut items = Vec::<Item>::deserialize(&body["data"]).unwrap_or_default();
        items.retain(|item| (1..=MOST_DIMENSIONS).contains(&item.embedding.len()));
        if items.len() != texts.len() {
            let cause = "its answer lacks an embedding; check model.embeddings".to_owned();
            return Err(ModelFailure::Refused(cause));
        }
        items.sort_by_key(|item| item.index);
        Ok(items.iter().map(|item| Embedding::quantise(&item.embedding)).collect())
    }
}
