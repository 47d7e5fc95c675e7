//! What lies under a key. A record is encoded only for the disk: once a commit, however often it
//! was changed, and never in a simulation.

use std::{any::Any, borrow::Cow, sync::Arc};

use serde::de::DeserializeOwned;

use super::{Record, Result, StoreError};

#[derive(Clone)]
pub enum Value {
    Json(Vec<u8>),
    Record(Arc<dyn AnyRecord>),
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
        Self::Json(bytes.into())
    }

    pub fn json(&self, key: &str) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Json(json) => Ok(Cow::from(json)),
            Self::Record(record) => record.encode().map(Cow::from).map_err(unreadable(key)),
        }
    }

    pub fn record<R: Record>(&self, key: &str) -> Result<R> {
        if let Self::Record(record) = self
            && let Some(record) = <dyn Any>::downcast_ref::<R>(&**record)
        {
            return Ok(record.clone());
        }
        self.decode(key)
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
