//! What lies under a key. A record is encoded only for the disk: once a commit, however often it
//! was changed, and never in a simulation.

use std::{
    any::Any,
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use serde::de::DeserializeOwned;

use super::{Record, Result, StoreError};

#[derive(Clone)]
pub enum Value {
    Json(Arc<Json>),
    Record(Arc<dyn AnyRecord>),
}

pub struct Json {
    bytes: Vec<u8>,
    decoded: OnceLock<Box<dyn AnyRecord>>,
}

pub trait AnyRecord: Any + Send + Sync {
    fn encode(&self) -> serde_json::Result<Vec<u8>>;
}

impl<R: Record> AnyRecord for R {
    fn encode(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(self)
    }
}

impl Value {
    pub fn from_json(bytes: impl Into<Vec<u8>>) -> Self {
        Self::Json(Arc::new(Json { bytes: bytes.into(), decoded: OnceLock::new() }))
    }

    pub fn json(&self, key: &str) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Json(json) => Ok(Cow::from(&json.bytes)),
            Self::Record(record) => record.encode().map(Cow::from).map_err(unreadable(key)),
        }
    }

    pub fn record<R: Record>(&self, key: &str) -> Result<R> {
        let held = match self {
            Self::Record(record) => Some(&**record),
            Self::Json(json) => json.decoded.get().map(Box::as_ref),
        };
        if let Some(record) = held.and_then(|record| <dyn Any>::downcast_ref::<R>(record)) {
            return Ok(record.clone());
        }
        let record: R = self.decode(key)?;
        // Whoever else holds the value may ask again.
        if let Self::Json(json) = self
            && Arc::strong_count(json) > 1
        {
            json.decoded.get_or_init(|| Box::new(record.clone()));
        }
        Ok(record)
    }

    /// As any type that its JSON fits.
    pub fn decode<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        serde_json::from_slice(&self.json(key)?).map_err(unreadable(key))
    }
}

/// serde's own message is dropped, because it may quote what someone wrote.
fn unreadable(key: &str) -> impl FnOnce(serde_json::Error) -> StoreError {
    |_| StoreError::Unreadable(key.to_owned())
}
