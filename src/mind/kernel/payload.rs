//! What a feature puts in a queue, to be given back when the work is done.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::store::{Result, StoreError};

/// The kernel stores it unread, and the router offers it to each feature in turn. So it is an enum
/// whose variants have names that no other feature uses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Payload(serde_json::Value);

impl Payload {
    pub fn of(value: &impl Serialize) -> Result<Self> {
        let unfit = |_| StoreError::Unreadable(std::any::type_name_of_val(value).to_owned());
        serde_json::to_value(value).map(Self).map_err(unfit)
    }

    /// `None` if it is of another type.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(&self.0).ok()
    }
}
